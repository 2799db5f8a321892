package lifecycle

import "slices"

// An Input is all that Decide knows.
type Input struct {
	// Items are sorted by name.
	Items []*Item
	// Intents are those of this step and of the earlier steps of this function.
	Intents []*Intent
	// Complete is true if the Intents are all that those steps have, and every
	// lookup has been answered. Only then has an entry without one been removed.
	Complete bool

	// Declared holds the composition resource names that this step's entries have
	// declared, and Earlier those that earlier steps of any function desire.
	Declared, Earlier map[string]bool
	// Uses are what this step's entries ask for, and EarlierUses the Usages among
	// what earlier steps desire.
	Uses, EarlierUses []Use
	// EarlierTargets are those of the services that steps of other functions are
	// about to start managing.
	EarlierTargets []Target
	// Orphans holds the keys of the resources that are declared with an anchor.
	Orphans map[string]bool

	// Records are those that are stored, and Allowed holds the IDs in the XR's
	// annotation allow-deletion.
	Records []Record
	Allowed map[string]bool
	// GuardsClaim is true if the XR has a claim that can have a guard now.
	GuardsClaim bool
	// Terminating is true while a service that was dropped earlier may still exist.
	Terminating bool
}

// An Action is what the response does with an Item.
type Action string

// The actions.
const (
	// Leave says nothing of it: it is another step's.
	Leave Action = "Leave"
	// Update desires it as its entry has declared it.
	Update Action = "Update"
	// Keep desires it as it was last desired.
	Keep Action = "Keep"
	// Disarm keeps it, and changes it so that to drop it deletes nothing.
	Disarm Action = "Disarm"
	// LetGo keeps an Object, and makes it only observe.
	LetGo Action = "LetGo"
	// Mark keeps it with the retiring mark. A step cannot know that it is the last, so
	// a later one gets a round in which to desire the resource, which clears the mark.
	Mark Action = "Mark"
	// Forget drops it, which deletes nothing else.
	Forget Action = "Forget"
	// Delete drops it, and with it its target.
	Delete Action = "Delete"
)

// Drops reports whether the response leaves the Item out.
func (a Action) Drops() bool { return a == Forget || a == Delete }

// A Cause is why a target is deleted.
type Cause string

// The causes.
const (
	// EntryRemoved is for an entry that has left the input.
	EntryRemoved Cause = "EntryRemoved"
	// TurnedOff is for an entry whose when is surely false.
	TurnedOff Cause = "TurnedOff"
	// ItemRemoved is for an item that has left its loop, or a cluster that a selector no longer matches.
	ItemRemoved Cause = "ItemRemoved"
	// Replaced is for a mapping or a copy whose successor is ready.
	Replaced Cause = "Replaced"
	// Unneeded is for a helper or a Usage.
	Unneeded Cause = "Unneeded"
)

// A Decision is what becomes of one Item, and why.
type Decision struct {
	Action Action
	// Row is the row of the table that fitted.
	Row Row
	// Cause is set if the action is Mark or Delete.
	Cause Cause
	// Entry is the ID of the entry that has the Item from now on.
	Entry string
	// About is the Intent that the row speaks of, if any.
	About *Intent
	// User is the key or the name of what still uses the Item, if the row knows one.
	User string
	// InUseChecked is what the Item's field of that name is to be from now on.
	InUseChecked bool
}

// Retires reports whether the Decision deletes a service, or is about to.
func (d Decision) Retires() bool { return d.Row == Retiring || d.Row == Retired }

// An Outcome is what Decide returns.
type Outcome struct {
	// Decisions has one for each Item, in their order.
	Decisions []Decision
	// NewUses are the Usages to be created.
	NewUses []Use
	Protection
	// Guards lists those of the ledger and the guards that the XR is to have.
	Guards []Role
}

// Decide gives each Item the action of the first row that fits it. Usages, the ledger
// and the guards go last, as theirs depends on what becomes of the others.
func Decide(in Input) Outcome {
	v := newView(in)
	v.protect()
	out := Outcome{Decisions: make([]Decision, len(in.Items)), Protection: v.protection}
	for i, item := range in.Items {
		if item.Role != Usage && !item.Role.guards() {
			out.Decisions[i] = v.decide(item, resourceRows)
			v.decided[item.Key] = &out.Decisions[i]
		}
	}
	v.planUses()
	v.planGuards()
	for i, item := range in.Items {
		if item.Role == Usage {
			out.Decisions[i] = v.decide(item, usageRows)
			v.noteUsage(item, out.Decisions[i])
		} else if item.Role.guards() {
			out.Decisions[i] = v.decide(item, guardRows)
		}
	}
	out.NewUses, out.Guards = v.newUses(), v.guards
	return out
}

func (v *view) decide(item *Item, rows []row) Decision {
	c := v.candidate(item)
	for _, r := range rows {
		if r.fits(c) {
			c.Action, c.Row = r.action, r.name
			return c.Decision
		}
		c.Decision = Decision{Entry: c.Entry}
	}
	return Decision{}
}

// Withheld returns the Intents that may not start to manage their target yet, each
// with the leftover that is the reason. An entry whose target is only Guessed may
// really mean that one. If it created its guess, that would count as Sure from then
// on, and the resource that it really means would be deleted. There is no leftover if
// the reason is another entry that names the same target, perhaps with another policy.
//
// The caller takes back what they have declared in their Slot, before Decide.
func Withheld(in Input) map[*Intent]*Item {
	guesses := slices.DeleteFunc(slices.Clone(in.Intents), func(i *Intent) bool {
		return !i.Manages || !in.Declared[i.Slot] || i.Sure() && !i.Aim.Fallback && i.Policy.Certainty == Sure
	})
	if len(guesses) == 0 {
		return nil
	}
	v, withheld := newView(in), map[*Intent]*Item{}
	leftovers := v.leftovers()
	for _, intent := range guesses {
		if v.hasRival(intent) {
			withheld[intent] = nil
		}
		if slot := v.byName[intent.Slot]; intent.Aim.Sure() || slot != nil && slot.Manages && slot.Entry == intent.Entry {
			continue
		}
		if i := slices.IndexFunc(leftovers, func(item *Item) bool {
			return intent.PerhapsMeans(item) && !slices.Contains(item.NotMeantBy, intent.Entry) && !v.keptByLoop(item, intent)
		}); i >= 0 {
			withheld[intent] = leftovers[i]
		}
	}
	return withheld
}
