package lifecycle

import "slices"

// A view indexes an Input, so that no row has to search it.
type view struct {
	Input
	byName, byKey map[string]*Item
	// services lists the instances, bindings and mappings by their Place.
	services map[Target][]*Item
	// deletesIn holds the connections through which we have an armed instance.
	deletesIn map[string]bool
	// foreign lists, by Place, the targets that steps of other functions manage.
	foreign map[Target][]Target

	byEntry map[string][]*Intent
	// bySlot holds the Intent that has found its target in another entry's Item.
	bySlot map[string]*Intent
	// byPlace lists the Intents that are Sure of their Place, and inDoubt the
	// others, by kind.
	byPlace map[Target][]*Intent
	inDoubt map[string][]*Intent
	// naming is byPlace for instances, and has the entries that are off too.
	naming  map[Target][]*Intent
	allDone bool

	earlierTerms map[string]bool
	// existing lists what our Usages stand for, and terminating holds the keys of
	// those of their users that are still being deleted.
	existing    []Use
	terminating map[string]bool
	// users has the key of one user for each key that is used.
	users map[string]string
	// stillWanted holds the keys of which an entry asks for a Usage.
	stillWanted map[string]bool
	// references lists, by Place, what refers to an instance by its name.
	references map[Target][]reference
	// checks holds the Usages that check an in-use label, by the key that they protect.
	checks map[string]*Item

	// decided holds the Decisions on all but Usages, by key.
	decided    map[string]*Decision
	protection Protection
	guards     []Role
	usages
}

type reference struct {
	instance Target
	// by is the key of a binding, or the subject of an entry.
	by string
}

func newView(in Input) *view {
	v := &view{
		Input: in, allDone: true,
		byName: make(map[string]*Item, len(in.Items)), byKey: make(map[string]*Item, len(in.Items)), services: map[Target][]*Item{},
		deletesIn: map[string]bool{}, foreign: map[Target][]Target{},
		byEntry: make(map[string][]*Intent, len(in.Intents)), bySlot: map[string]*Intent{}, byPlace: map[Target][]*Intent{}, inDoubt: map[string][]*Intent{},
		earlierTerms: map[string]bool{}, terminating: map[string]bool{}, users: map[string]string{}, stillWanted: map[string]bool{},
		naming: map[Target][]*Intent{}, references: map[Target][]reference{}, checks: map[string]*Item{}, decided: make(map[string]*Decision, len(in.Items)),
	}
	for _, item := range in.Items {
		v.addItem(item)
	}
	for _, target := range in.EarlierTargets {
		v.addForeign(target)
	}
	for _, intent := range in.Intents {
		v.addIntent(intent)
	}
	for _, use := range slices.Concat(in.Uses, in.EarlierUses) {
		v.users[use.Of], v.stillWanted[use.Of] = use.By, true
	}
	return v
}

func (v *view) addItem(item *Item) {
	v.byName[item.Name], v.byKey[item.Key] = item, item
	for _, key := range item.Needs {
		v.users[key] = item.Key
	}
	switch {
	case item.Role == Usage && item.Entry != "" && item.Use.By == "":
		v.existing, v.checks[item.Use.Of] = append(v.existing, item.Use), item
	case item.Role == Usage && item.Entry != "":
		v.existing, v.users[item.Use.Of] = append(v.existing, item.Use), item.Use.By
		v.terminating[item.Use.By] = item.UserExists
	case item.Role == Service:
		v.services[item.Target.Place()] = append(v.services[item.Target.Place()], item)
		if item.Entry != "" && item.Armed && item.Target.Kind == KindInstance {
			v.deletesIn[item.Target.Cluster] = true
		}
		if item.Entry == "" && item.Manages && !v.Declared[item.Name] {
			v.addForeign(item.Target)
		}
	}
	v.addReference(item.Binds, item.Key)
}

func (v *view) addForeign(t Target) { v.foreign[t.Place()] = append(v.foreign[t.Place()], t) }

func (v *view) addIntent(intent *Intent) {
	v.byEntry[intent.Entry] = append(v.byEntry[intent.Entry], intent)
	v.allDone = v.allDone && intent.Done
	if item := v.byName[intent.Slot]; item != nil && item.Entry != intent.Entry {
		v.bySlot[intent.Slot] = intent
	}
	for _, name := range intent.EarlierTerms {
		v.earlierTerms[name] = true
	}
	v.addReference(intent.Instance, intent.Subject)
	if aim := intent.Aim; aim.Kind == KindInstance && !aim.NameInDoubt() {
		v.naming[aim.Place()] = append(v.naming[aim.Place()], intent)
	}

	switch aim := intent.Aim; {
	case intent.keepsNothing():
	case !aim.NameInDoubt():
		v.byPlace[aim.Place()] = append(v.byPlace[aim.Place()], intent)
	default:
		v.inDoubt[aim.Kind] = append(v.inDoubt[aim.Kind], intent)
	}
}

func (v *view) addReference(instance Target, by string) {
	if instance.Kind != "" {
		v.references[instance.Place()] = append(v.references[instance.Place()], reference{instance, by})
	}
}

// leadsTo reports whether a reference may be to an instance of its name. Through
// another connection it may, unless we have an instance of that name there too.
func (v *view) leadsTo(ref Target, instance *Item) bool {
	return ref.Cluster == instance.Target.Cluster || !slices.ContainsFunc(v.services[ref.Place()], func(other *Item) bool {
		return other.Target.Cluster == ref.Cluster && other.Target.UID != instance.Target.UID
	})
}

// leftovers lists the services and copies that no entry has for sure, and that can be lost.
func (v *view) leftovers() []*Item {
	var all []*Item
	for _, item := range v.Items {
		managed := item.Manages && !item.Anchored && (item.Role == Service || item.Role == Copy && item.Entry != "")
		if managed && !v.Declared[item.Name] && !v.Earlier[item.Name] && v.candidate(item).namedByOwner() == nil {
			all = append(all, item)
		}
	}
	return all
}

// hasRival reports whether another entry that is on names the target that this one does.
// One that observes it, and has got as far as to look, is no rival: it is another step's.
func (v *view) hasRival(intent *Intent) bool {
	return slices.ContainsFunc(v.byPlace[intent.Aim.Place()], func(other *Intent) bool {
		same := other.Aim.Cluster.is(intent.Aim.Cluster.Value) || other.Aim.UID != "" && other.Aim.UID == intent.Aim.UID
		return same && other.Entry != intent.Entry && other.On.is(true) && !other.Looks
	})
}

// A candidate is an Item on its way through the table.
type candidate struct {
	*view
	item *Item
	// owners are the Intents of the Item's entry. Two steps may each have one.
	owners []*Intent
	Decision
}

func (v *view) candidate(item *Item) *candidate {
	c := &candidate{view: v, item: item, Decision: Decision{Entry: item.Entry}}
	if taker := v.bySlot[item.Name]; taker != nil {
		c.Entry = taker.Entry
	} else if item.Entry == "" && v.byEntry[item.Name] != nil {
		// The entry names the hand-written resource in its resourceName.
		c.Entry = item.Name
	}
	if c.owners = v.byEntry[c.Entry]; c.owners == nil && item.Loop != "" && v.byEntry[item.Whole] == nil {
		// The entry has stopped looping. That is a rename, and no removal of its items.
		c.owners = v.byEntry[item.Loop]
	}
	return c
}

// keptByLoop reports whether an Item is of a sibling of the Intent's item, in a loop
// that is not sure of its items. All those stay until it is, whatever the sibling creates.
// By then the sibling must be sure of its target too, so it may guess at nothing else.
func (v *view) keptByLoop(item *Item, of *Intent) bool {
	return of.OnlyElementGuessed && item.Loop == of.Loop && slices.ContainsFunc(v.byEntry[of.Loop], func(loop *Intent) bool { return loop.On.Certainty != Sure })
}

// because notes the Intent that makes a row fit, and reports whether there is one.
func (c *candidate) because(i *Intent) bool {
	c.About = i
	return i != nil
}

// assignTo notes the Intent behind a change to the resource, and reports whether there
// is one. A hand-written resource becomes that entry's, or the next round would drop it.
func (c *candidate) assignTo(i *Intent) bool {
	if i != nil && c.Entry == "" {
		c.Entry = i.Entry
	}
	return c.because(i)
}

func anyIntent(*Intent) bool { return true }

// meantBy returns the first Intent that perhaps means the Item and passes the test.
func (c *candidate) meantBy(test func(*Intent) bool) *Intent {
	if c.item.Role != Service && c.item.Role != Copy {
		return nil
	}
	for _, intents := range [][]*Intent{c.byPlace[c.item.Target.Place()], c.inDoubt[c.item.Target.Kind]} {
		for _, i := range intents {
			if test(i) && i.PerhapsMeans(c.item) && (!i.givesUp() || c.protectable()) {
				return i
			}
		}
	}
	return nil
}

// protectable is false once the user has allowed the deletion of the Item's instance.
func (c *candidate) protectable() bool { return !c.Allowed[c.item.Seen.ID] }

// namedByOwner returns the Item's own entry if that still names its target.
func (c *candidate) namedByOwner() *Intent {
	if i := slices.IndexFunc(c.owners, func(owner *Intent) bool { return owner.surelyNames(c.item) }); i >= 0 {
		return c.owners[i]
	}
	return nil
}

// sparedBy returns the Intent whose policy forbids the deletion of the Item's
// target. A policy belongs to what its entry names. It also covers what the entry
// still has under an earlier name, unless another entry names that now.
func (c *candidate) sparedBy() *Intent {
	if owner := c.namedByOwner(); owner != nil {
		if owner.spares() {
			return owner
		}
		return nil
	}
	if by := c.meantBy(func(i *Intent) bool { return i.spares() && i.names(c.item) }); by != nil {
		return by
	}
	i := slices.IndexFunc(c.owners, (*Intent).spares)
	if i < 0 || c.meantBy(func(other *Intent) bool { return other.surelyNames(c.item) }) != nil {
		return nil
	}
	return c.owners[i]
}

// successor returns the Intent that manages the Item's target through another Item, as
// the UIDs show. An Object that has never seen its target has no UID. It goes by the
// name then, unless its own entry still names that target.
func (c *candidate) successor() *Intent {
	unseen := c.item.Target.UID == "" && c.namedByOwner() == nil
	return c.meantBy(func(i *Intent) bool {
		return i.Manages && i.Aim.UID != "" && (i.Aim.UID == c.item.Target.UID || unseen && i.Aim.Sure())
	})
}

// foreignHas reports whether a step of another function manages a namesake of the
// Item's target whose UID passes the test, while no entry wants the Item any more.
func (c *candidate) foreignHas(test func(ours, theirs string) bool) bool {
	return c.item.Entry != "" && c.cause() != "" && slices.ContainsFunc(c.foreign[c.item.Target.Place()], func(t Target) bool {
		return test(c.item.Target.UID, t.UID)
	})
}

// labelledByOthers reports whether Crossplane's in-use label stems from no Usage of ours.
func (c *candidate) labelledByOthers() bool {
	_, ours := c.users[c.item.Key]
	return c.item.InUse && !ours
}
