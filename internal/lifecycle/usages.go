package lifecycle

import "slices"

// usageRows is the table for Usages. The first row that fits decides.
var usageRows = []row{
	{NotOurs, Leave, func(c *candidate) bool { return c.Earlier[c.item.Name] || c.item.Entry == "" }},
	{Declared, Update, (*candidate).wantedUsage},
	{UserStays, Forget, (*candidate).userStays},
	// Usages in a circle never go.
	{Reversed, Forget, func(c *candidate) bool { return c.kept.leads(c.item.Use.Of, c.item.Use.By) }},
	{UserTerminating, Keep, (*candidate).userTerminating},
	{UserKept, Keep, (*candidate).userKept},
	// If a uses b and b uses c, there is no Usage of c by a. So while a is kept as it
	// is, the Usage of c by b must stay too.
	{InChainOfKept, Keep, func(c *candidate) bool { return c.belowUndeclared[c.item.Use.By] }},
	{NotNeeded, Delete, unneeded},
}

// usages is what the rows for Usages know beyond the view.
type usages struct {
	// wanted are the Uses to have, and wantedBy the entry that asks for each.
	wanted   []Use
	wantedBy map[Use]string
	// kept has the wanted Uses, those of earlier steps, and those kept so far.
	kept graph
	// belowUndeclared holds the keys of what a held or retiring resource uses, directly or not.
	belowUndeclared map[string]bool
}

func (c *candidate) wantedUsage() bool {
	entry, wanted := c.wantedBy[c.item.Use.ends()]
	if wanted {
		c.Entry = entry
	}
	return wanted
}

// userStays is true if the user is left behind for good, so that the Usage would
// keep what it protects for ever.
func (c *candidate) userStays() bool {
	d := c.decided[c.item.Use.By]
	return c.orphaned(c.item.Use.By) || d != nil && d.Row == BindingStays
}

// userTerminating is true from the round in which the user is dropped until it is gone.
func (c *candidate) userTerminating() bool {
	c.User = c.item.Use.By
	user, d := c.byKey[c.User], c.decided[c.User]
	if user == nil || d == nil {
		return c.item.UserExists
	}
	return d.Action.Drops() || d.Action == Leave && !c.Earlier[user.Name]
}

// userKept is true unless the user's entry has stated all that it uses.
func (c *candidate) userKept() bool {
	user, d := c.byKey[c.item.Use.By], c.decided[c.item.Use.By]
	if user == nil || d == nil {
		return false
	}
	stated := d.Action == Update || d.Action == Leave
	return !stated || !c.Complete || c.unfinished() || c.candidate(user).unfinished()
}

// orphaned reports whether a resource is, or is about to be, an orphan in this cluster.
func (v *view) orphaned(key string) bool {
	item, d := v.byKey[key], v.decided[key]
	return v.Orphans[key] || item != nil && d != nil && (item.Anchored || d.Action == Disarm && !item.CanLetGo && item.Target.Kind != KindMapping)
}

// planUses works out the Uses to have. An orphan in this cluster outlives its XR,
// and so would its Usages. It gets none: what uses it uses all that it does instead.
func (v *view) planUses() {
	ofOrphans, undeclared := graph{}, []Use{}
	for _, use := range v.Uses {
		if v.orphaned(use.By) {
			ofOrphans.add(use)
		}
	}
	for _, use := range v.existing {
		if v.orphaned(use.By) {
			ofOrphans.add(use)
		} else if v.undeclared(use.By) {
			undeclared = append(undeclared, use)
		}
	}

	bonds := slices.DeleteFunc(slices.Clone(undeclared), func(use Use) bool { return !v.isBond(use) })
	v.wantedBy, v.kept = make(map[Use]string, len(v.Uses)), graphOf(slices.Concat(bonds, v.EarlierUses))
	for _, use := range withoutCircles(v.Uses, bonds) {
		if !v.orphaned(use.By) {
			v.want(use)
			v.wantBeyond(use, ofOrphans)
		}
	}
	for _, use := range undeclared {
		v.wantBeyond(use, ofOrphans)
		v.wantOfSuccessor(use)
	}
	v.wantNeeds()
	v.wantChecks()
	v.belowUndeclared = graphOf(v.existing).below(undeclared)
}

// isBond reports whether a Use is that of an instance by its binding. That order
// holds whatever the input says: the operator deletes no instance that has a binding.
func (v *view) isBond(use Use) bool {
	by, of := v.byKey[use.By], v.byKey[use.Of]
	return by != nil && of != nil && by.Binds.Kind != "" && by.Binds.Place() == of.Target.Place()
}

// wantOfSuccessor makes a user that is held use the Object to which its target is handed over.
func (v *view) wantOfSuccessor(use Use) {
	of := v.byKey[use.Of]
	if of == nil || of.Target.UID == "" || v.byKey[use.By] == nil {
		return
	}
	for _, next := range v.services[of.Target.Place()] {
		if next != of && next.Target.UID == of.Target.UID && v.Declared[next.Name] && !v.kept.leads(next.Key, use.By) {
			v.want(Use{By: use.By, Of: next.Key, Entry: use.Entry})
		}
	}
}

// undeclared reports whether the user of a Usage is held, retiring or terminating.
func (v *view) undeclared(key string) bool {
	d := v.decided[key]
	if d == nil {
		return v.terminating[key]
	}
	return d.Action != Update && d.Row != BindingStays && !v.Earlier[v.byKey[key].Name]
}

// wantNeeds makes a service that is held use what its spec refers to. It has such a
// Usage unless the apply of that failed, and without one its deletion could hang.
func (v *view) wantNeeds() {
	for _, item := range v.Items {
		if d := v.decided[item.Key]; d == nil || d.Row != Unfinished || item.Role != Service || item.Entry == "" {
			continue
		}
		for _, key := range item.Needs {
			if needed := v.byKey[key]; needed != nil && needed.Entry != "" {
				v.want(Use{By: item.Key, Of: key, Entry: item.Entry})
			}
		}
	}
}

// wantChecks asks for a Usage that checks each in-use label which may be stale.
func (v *view) wantChecks() {
	for _, item := range v.Items {
		if d := v.decided[item.Key]; d != nil && d.Row == UsedByOthers && item.InUse && d.User == "" && !d.InUseChecked {
			v.want(Use{Of: item.Key, Entry: d.Entry})
		}
	}
}

func (v *view) want(use Use) (isNew bool) {
	if _, has := v.wantedBy[use.ends()]; has || use.By == use.Of {
		return false
	}
	v.wanted, v.wantedBy[use.ends()] = append(v.wanted, use), use.Entry
	v.kept.add(use)
	return true
}

// wantBeyond makes a user of an orphan use what that orphan uses.
func (v *view) wantBeyond(use Use, ofOrphans graph) {
	for _, of := range ofOrphans[use.Of] {
		if further := (Use{By: use.By, Of: of, Entry: use.Entry}); v.want(further) {
			v.wantBeyond(further, ofOrphans)
		}
	}
}

func (v *view) noteUsage(item *Item, d Decision) {
	if d.Action == Keep {
		v.kept.add(item.Use)
	}
}

// newUses returns the wanted Uses that have no Usage yet, and that those which stay
// do not imply.
func (v *view) newUses() []Use {
	exists := make(map[Use]bool, len(v.wanted))
	for _, use := range slices.Concat(v.existing, v.EarlierUses) {
		exists[use.ends()] = true
	}
	return v.kept.essential(slices.DeleteFunc(v.wanted, func(use Use) bool { return exists[use.ends()] }))
}
