package lifecycle

import (
	"cmp"
	"slices"
	"strings"
)

// In these tests an Item's name is its key too, and an entry has the Item of its own name.

type change[T any] func(*T)

func changed[T any](v *T, changes []change[T]) *T {
	for _, c := range changes {
		c(v)
	}
	return v
}

func inShop(name string) Target {
	return Target{Kind: KindInstance, Cluster: "kyma", Namespace: "shop", Name: name, UID: "uid-of-" + name}
}

// instance returns an armed Object that has the retiring mark. Without an Intent it
// is deleted, so in a test of any other outcome, one row is all that saves it.
func instance(name string, changes ...change[Item]) *Item {
	return changed(&Item{
		Name: name, Key: name, Entry: name, Whole: name, Role: Service, Target: inShop(name),
		Manages: true, Armed: true, CanLetGo: true, Marked: true,
	}, changes)
}

func bindingOf(instance string) change[Item] {
	return func(i *Item) { i.Target.Kind, i.Binds = KindBinding, inShop(instance) }
}

func ofEntry(id string) change[Item] {
	return func(i *Item) {
		i.Entry = id
		i.Whole, _, _ = strings.Cut(id, " ")
	}
}

func as(role Role, kind string) change[Item] {
	return func(i *Item) { i.Role, i.Target.Kind = role, kind }
}

func handWritten(i *Item) { i.Entry, i.Whole = "", "" }
func unmarked(i *Item)    { i.Marked = false }
func disarmed(i *Item)    { i.Armed = false }
func observer(i *Item)    { i.Manages, i.Armed = false, false }
func local(i *Item)       { i.CanLetGo = false }
func anchored(i *Item)    { i.CanLetGo, i.Armed, i.Anchored = false, false, true }
func inUse(i *Item)       { i.InUse = true }

func provisioned(i *Item) {
	i.Seen = Sighting{UID: i.Target.UID, ID: "id-of-" + i.Name, Provisioned: true}
}

func safeguarded(i *Item) {
	provisioned(i)
	i.Safeguards = Safeguards{ID: i.Seen.ID, Pin: i.Seen.UID, Protected: true, Disarmed: true}
}

func protectedRecord(name string) Record {
	return Record{ID: "id-of-" + name, Entry: name, Target: inShop(name), Protected: true}
}

// usage returns a Usage of the user's entry.
func usage(by, of string, changes ...change[Item]) *Item {
	name, entry := by+" uses "+of, cmp.Or(by, of)
	return changed(&Item{Name: name, Key: name, Entry: entry, Whole: entry, Role: Usage, Use: use(by, of)}, changes)
}

func use(by, of string) Use { return Use{By: by, Of: of, Entry: cmp.Or(by, of)} }

// entry returns the Intent of an entry that is Sure and done, and that names the
// instance of its own name. It has declared nothing.
func entry(id string, changes ...change[Intent]) *Intent {
	i := &Intent{Entry: id, Subject: id, On: Surely(true), Policy: Surely(MayDelete), Done: true}
	i.Whole, _, _ = strings.Cut(id, " ")
	naming(id)(i)
	return changed(i, changes)
}

func naming(name string) change[Intent] {
	return func(i *Intent) {
		i.Aim = Aim{Kind: KindInstance, Cluster: Surely("kyma"), Namespace: Surely("shop"), Name: Surely(name)}
	}
}

// managing makes the entry declare a slot, in which it has seen a UID.
func managing(slot, uid string) change[Intent] {
	return func(i *Intent) { i.Slot, i.Manages, i.Aim.UID = slot, true, uid }
}

func ofKind(kind string) change[Intent] { return func(i *Intent) { i.Aim.Kind = kind } }
func policy(p Policy) change[Intent]    { return func(i *Intent) { i.Policy.Value = p } }

func off(i *Intent)           { i.On.Value = false }
func held(i *Intent)          { i.Done = false }
func guessedWhen(i *Intent)   { i.On.Certainty = Guessed }
func guessedPolicy(i *Intent) { i.Policy.Certainty = Guessed }
func guessedName(i *Intent)   { i.Aim.Name.Certainty = Guessed }
func confirmed(i *Intent)     { i.Aim.Fallback = true }
func unknownName(i *Intent)   { i.Aim.Name = Fact[string]{} }

// A world is an Input in short.
type world struct {
	items      []*Item
	intents    []*Intent
	uses       []Use
	earlier    string
	incomplete bool
	records    []Record
	allowed    string
}

func (w world) input() Input {
	in := Input{Items: w.items, Intents: w.intents, Uses: w.uses, Complete: !w.incomplete, Declared: map[string]bool{}, Earlier: map[string]bool{w.earlier: true}}
	in.Records, in.Allowed = w.records, map[string]bool{w.allowed: w.allowed != ""}
	for _, intent := range w.intents {
		in.Declared[intent.Slot] = intent.Manages
	}
	return in
}

func (w world) decisionOn(name string) Decision {
	return Decide(w.input()).Decisions[slices.IndexFunc(w.items, func(i *Item) bool { return i.Name == name })]
}

// active returns a world in which each of the instances has an entry that manages it.
func active(names ...string) (w world) {
	for _, name := range names {
		w.items, w.intents = append(w.items, instance(name)), append(w.intents, entry(name, managing(name, "uid-of-"+name)))
	}
	return w
}

func (w world) with(items ...*Item) world {
	w.items = slices.Concat(w.items, items)
	return w
}

func (w world) meaning(intents ...*Intent) world {
	w.intents = slices.Concat(w.intents, intents)
	return w
}

func (w world) wanting(uses ...Use) world {
	w.uses = uses
	return w
}

func (w world) recording(records ...Record) world {
	w.records = records
	return w
}

func having(items ...*Item) world { return world{items: items} }
