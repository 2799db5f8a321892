package lifecycle

import (
	"cmp"
	"slices"
)

// A Row names a row of the table.
type Row string

// The rows.
const (
	NotOurs         Row = "NotOurs"
	Declared        Row = "Declared"
	Going           Row = "Going"
	HandedOver      Row = "HandedOver"
	NoLongerOurs    Row = "NoLongerOurs"
	Spared          Row = "Spared"
	LocalOrphan     Row = "LocalOrphan"
	ClaimTerms      Row = "ClaimTerms"
	InputIncomplete Row = "InputIncomplete"
	Unfinished      Row = "Unfinished"
	NotSure         Row = "NotSure"
	PerhapsMeant    Row = "PerhapsMeant"
	OtherStepHasIt  Row = "OtherStepHasIt"
	Protected       Row = "Protected"
	Lifted          Row = "Lifted"
	UsedOrphan      Row = "UsedOrphan"
	Used            Row = "Used"
	Bound           Row = "Bound"
	UsedByOthers    Row = "UsedByOthers"
	BindingStays    Row = "BindingStays"
	Undeletable     Row = "Undeletable"
	Harmless        Row = "Harmless"
	NotNeeded       Row = "NotNeeded"
	Retiring        Row = "Retiring"
	Retired         Row = "Retired"
	NoCause         Row = "NoCause"

	UserStays       Row = "UserStays"
	Reversed        Row = "Reversed"
	UserTerminating Row = "UserTerminating"
	UserKept        Row = "UserKept"
	InChainOfKept   Row = "InChainOfKept"
)

type row struct {
	name   Row
	action Action
	// fits may fill in the details of the candidate's Decision.
	fits func(*candidate) bool
}

// resourceRows is the table for all but Usages, the ledger and the guards. The first row that fits decides.
var resourceRows = []row{
	{NotOurs, Leave, (*candidate).notOurs},
	{Declared, Update, func(c *candidate) bool { return c.Declared[c.item.Name] }},

	// An apply that lands just after the instance has gone would create it anew.
	{Going, Forget, (*candidate).going},

	// These make a resource safer to drop, so they need no certainty and wait for nothing.
	{HandedOver, LetGo, (*candidate).handedOver},
	{NoLongerOurs, LetGo, (*candidate).noLongerOurs},
	{Spared, Disarm, (*candidate).spared},

	// Crossplane deletes what is dropped whatever its other owners, so an orphan in
	// this cluster stays composed until the XR goes.
	{LocalOrphan, Keep, func(c *candidate) bool { return c.item.Anchored }},
	{ClaimTerms, Keep, func(c *candidate) bool { return c.item.Role == Terms || c.earlierTerms[c.item.Name] }},
	{InputIncomplete, Keep, func(c *candidate) bool { return !c.Complete }},
	{Unfinished, Keep, (*candidate).unfinished},
	{NotSure, Keep, (*candidate).notSure},
	{PerhapsMeant, Keep, (*candidate).perhapsMeant},
	{OtherStepHasIt, Keep, (*candidate).otherStepHasIt},

	{Protected, Keep, (*candidate).protected},
	// Crossplane deletes what is dropped as it is, so the Safeguards come off a round before.
	{Lifted, Keep, (*candidate).lifted},

	// A Usage stops an orphan's Object from being dropped. Once the Object only observes,
	// its users remove their Usages.
	{UsedOrphan, LetGo, (*candidate).usedOrphan},
	{Used, Keep, (*candidate).used},
	{Bound, Keep, (*candidate).bound},
	// Crossplane's delete would be refused, and fail the whole reconcile.
	{UsedByOthers, Keep, (*candidate).usedByOthers},
	{BindingStays, LetGo, (*candidate).bindingStays},

	{Harmless, Forget, (*candidate).harmless},
	{NotNeeded, Delete, (*candidate).notNeeded},
	// Crossplane's delete would be refused, and fail the whole reconcile.
	{Undeletable, Keep, func(c *candidate) bool { return c.item.Undeletable && c.hasCause() }},
	{Retiring, Mark, func(c *candidate) bool { return c.hasCause() && !c.item.Marked }},
	{Retired, Delete, (*candidate).hasCause},
	{NoCause, Keep, func(*candidate) bool { return true }},
}

// notOurs is true of what an earlier step desires, and of what this function did
// not compose, unless that is a service which an entry may be taking over.
func (c *candidate) notOurs() bool {
	switch {
	case c.Earlier[c.item.Name]:
		return true
	case c.item.Entry != "" || c.Declared[c.item.Name] || c.protection.Safeguards[c.item.Name].Protected:
		return false
	}
	return c.item.Role != Service || c.owners == nil && (!c.item.Manages || c.meantBy(anyIntent) == nil)
}

// going is true of a recorded instance in this cluster that someone else has deleted.
func (c *candidate) going() bool {
	return c.item.Deleting && !c.item.CanLetGo && !c.item.InUse && c.protection.Safeguards[c.item.Name].Pin != ""
}

// handedOver is true of an Object whose target an entry now only observes, or
// that an entry or another step manages through another Object.
func (c *candidate) handedOver() bool {
	if !c.item.CanLetGo || !c.item.Manages || c.item.Role == Helper {
		return false
	}
	if by := c.sparedBy(); by != nil && by.Policy.is(Observes) {
		return c.assignTo(by)
	}
	return c.assignTo(c.successor()) || c.Complete && c.foreignHas(func(ours, theirs string) bool { return ours != "" && ours == theirs })
}

// noLongerOurs is true of an Object that would act on what is not the XR's: another XR has
// adopted its target, or its pin is to come off while its instance is gone.
func (c *candidate) noLongerOurs() bool {
	return c.item.Manages && c.item.Entry != "" && (c.item.AdoptedAway || c.item.Lost && c.protection.Safeguards[c.item.Name].Pin == "")
}

// spared is true of an armed resource that must outlive its entry.
func (c *candidate) spared() bool {
	if !c.item.Armed || c.item.Role != Service {
		return false
	}
	return c.assignTo(c.sparedBy()) || c.item.Entry != "" && (c.item.MustOrphan || c.item.Unvouched())
}

// unfinished is true while the resource's entry is held, or its successor is not
// ready. Any entry may need the shared resources.
func (c *candidate) unfinished() bool {
	if c.item.Shared {
		return !c.allDone
	}
	return slices.ContainsFunc(c.owners, func(owner *Intent) bool { return !owner.Done })
}

// notSure is true if the resource would go only because of a fact of its entry
// that is not Sure: its when, its policy, its protection, or which clusters it selects.
func (c *candidate) notSure() bool {
	for _, owner := range c.owners {
		if owner.On.Certainty != Sure && !owner.On.is(true) || c.item.Role == Service && c.item.Armed && (owner.Policy.Certainty != Sure || owner.ProtectionInDoubt && c.protectable()) {
			return c.because(owner)
		}
	}
	for _, whole := range c.byEntry[c.item.Whole] {
		if c.owners == nil && (!whole.Aim.Sure() || whole.On.Certainty != Sure && !whole.On.is(true)) {
			return c.because(whole)
		}
	}
	return false
}

// perhapsMeant is true while an entry may turn out to mean the resource's target.
// A disarmed one is kept too until that entry is done, to be taken over as it is.
func (c *candidate) perhapsMeant() bool {
	// An entry that has created its guess beside the resource may still mean that.
	for _, id := range c.item.NotMeantBy {
		if i := slices.IndexFunc(c.byEntry[id], (*Intent).guessesTarget); i >= 0 && c.item.Armed {
			return c.because(c.byEntry[id][i])
		}
	}
	return c.item.Manages && c.because(c.meantBy(func(i *Intent) bool {
		return c.item.Armed || !i.Done || i.On.Certainty != Sure
	}))
}

// otherStepHasIt is true until the UIDs show that another step's namesake is another resource.
func (c *candidate) otherStepHasIt() bool {
	return c.item.Armed && c.foreignHas(func(ours, theirs string) bool { return ours == "" || theirs == "" || ours == theirs })
}

// protected makes an instance ours again that another step has had meanwhile.
func (c *candidate) protected() bool {
	if !c.protection.Safeguards[c.item.Name].Protected {
		return false
	}
	c.Entry = cmp.Or(c.Entry, c.item.Name)
	return true
}

func (c *candidate) lifted() bool {
	was, next := c.item.Safeguards, c.protection.Safeguards[c.item.Name]
	return was.Protected && !next.Protected || was.Disarmed && !next.Disarmed
}

func (c *candidate) usedOrphan() bool {
	return c.item.CanLetGo && c.item.Manages && !c.item.Armed && (c.stillWanted[c.item.Key] || c.labelledByOthers())
}

// used is true while one of our Usages names the resource, or another resource's
// spec does. A resource outlives its Usages by a round: they would refuse its delete.
func (c *candidate) used() bool {
	var used bool
	c.User, used = c.users[c.item.Key]
	return used
}

// bound is true of an armed instance that a binding or an entry still refers to.
// The operator does not delete an instance that has a binding, and tries for ever.
func (c *candidate) bound() bool {
	if !c.item.Armed {
		return false
	}
	t := c.item.Target
	for _, ref := range slices.Concat(c.references[t.Place()], c.references[Target{Kind: t.Kind, Name: t.Name}], c.references[Target{Kind: t.Kind}]) {
		if c.leadsTo(ref.instance, c.item) {
			c.User = ref.by
			return true
		}
	}
	return false
}

// usedByOthers is true while Crossplane's label says that a Usage protects the
// resource. If no such Usage was found, the label may be stale, and is checked once.
func (c *candidate) usedByOthers() bool {
	check := c.checks[c.item.Key]
	if !c.item.InUse && check == nil {
		return false
	}
	c.User = c.item.UsedBy
	c.InUseChecked = c.User == "" && (c.item.InUseChecked || check != nil && check.InForce)
	return true
}

// bindingStays is true of a binding that is left behind on an instance which we may
// still delete. Its Object is our only way to know that it blocks that delete.
func (c *candidate) bindingStays() bool {
	if c.item.Armed || !c.item.CanLetGo || c.meantBy(func(i *Intent) bool { return i.Aim.UID != "" }) != nil {
		return false
	}
	if c.item.Binds == AnyInstance {
		return !c.item.Unreadable && c.deletesIn[c.item.Target.Cluster]
	}
	return slices.ContainsFunc(c.services[c.item.Binds.Place()], func(instance *Item) bool {
		return instance.Armed && instance.Entry != "" && c.leadsTo(c.item.Binds, instance)
	})
}

func (c *candidate) harmless() bool {
	return c.item.Role != Other && (!c.item.Armed || c.item.CanLetGo && c.item.Safeguards.Disarmed)
}

func (c *candidate) notNeeded() bool {
	if c.item.Role == Helper {
		c.Cause = Unneeded
		return true
	}
	c.Cause = c.cause()
	return c.item.Role == Copy && c.Cause != ""
}

func (c *candidate) hasCause() bool {
	c.Cause = c.cause()
	return c.item.Role == Service && c.Cause != ""
}

// cause is why the resource's entry no longer asks for it, or "". The rows before
// have seen to it that the input is complete, and that entry done and Sure.
func (c *candidate) cause() Cause {
	switch wholes := c.byEntry[c.item.Whole]; {
	case c.owners == nil && wholes == nil:
		return EntryRemoved
	case c.owners == nil && !slices.ContainsFunc(wholes, (*Intent).off):
		return ItemRemoved
	case !slices.ContainsFunc(c.owners, func(owner *Intent) bool { return !owner.off() }):
		if slices.ContainsFunc(wholes, func(whole *Intent) bool { return whole.Removed }) {
			return ItemRemoved
		}
		return TurnedOff
	case slices.ContainsFunc(c.owners, func(owner *Intent) bool { return owner.Loops || owner.Entry == c.item.Loop }):
		// The entry has started or stopped looping, and nothing may have taken the resource's place.
		return ""
	case c.item.Role == Copy || c.item.Target.Kind == KindMapping:
		// An instance or a binding is never replaced.
		return Replaced
	}
	return ""
}
