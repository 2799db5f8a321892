package lifecycle

import (
	"cmp"
	"slices"
)

// A Record says that an instance has existed, and is protected or imported. It
// outlives both the entry and the instance.
type Record struct {
	// ID is the instance's ID in BTP.
	ID string `json:"id"`
	// Entry is the ID of the entry that has the instance. It is empty while none has.
	Entry string `json:"entry,omitempty"`
	// Target is where the instance was last seen with that ID.
	Target    Target `json:"target"`
	Protected bool   `json:"protected,omitempty"`
	Imported  bool   `json:"imported,omitempty"`
}

// A Sighting is what a ServiceInstance says of itself.
type Sighting struct {
	UID string `json:"uid,omitempty"`
	// ID may still change until the instance is provisioned.
	ID          string `json:"id,omitempty"`
	Provisioned bool   `json:"provisioned,omitempty"`
	// Recovered is true if the operator was to create the instance, and has found it in BTP.
	Recovered bool `json:"recovered,omitempty"`
	// Stranger is true if the Object that shows it has had another instance, and cannot have
	// made this one, which is older than the Object. Its kubeconfig has changed clusters.
	Stranger bool `json:"stranger,omitempty"`
	// ProtectedAs is the ID in its protection mark.
	ProtectedAs string `json:"protectedAs,omitempty"`
}

// Safeguards are laid over the composed resource that manages an instance. An Item
// is read as if it had none, so no other row has to know of them.
type Safeguards struct {
	// ID is that of the instance which the resource stands for.
	ID string
	// Pin is a UID. With one, an apply can update the instance, but never create it.
	Pin       string
	Protected bool
	// Disarmed is true if only the Safeguards keep a drop from deleting the instance.
	Disarmed bool
}

// A Protection is what becomes of an XR's Records.
type Protection struct {
	// Records are to be stored, sorted by ID.
	Records []Record
	// Safeguards has those of each resource that is to manage an instance, by
	// composition resource name.
	Safeguards map[string]Safeguards
	// Stranded lists the protected instances that no entry asks for any more.
	Stranded []Record
	// Unlifted lists the entries whose instance stays protected only as their policy is a guess.
	Unlifted []*Intent
	// Unheld is true if no composed resource manages the instance of some Record.
	Unheld bool
	// Gone lists the Items whose instance is lost, and is made anew.
	Gone []*Item
}

// A holder is a composed resource that manages an instance, or is about to.
type holder struct {
	name   string
	target Target
	seen   Sighting
	// item is nil for an instance in this cluster that is only now taken over.
	item *Item
	// entry is the ID of the entry that still asks for the instance, or "".
	entry string
	// These are what the input says of the instance.
	protects, lifts, imports, vouches bool
	// declaredBy is nil if no entry declares the resource.
	declaredBy *Intent
}

// protect works out the Records and the Safeguards. It comes before the table.
func (v *view) protect() {
	p := Protection{Safeguards: map[string]Safeguards{}}
	records := map[Target][]*Record{}
	for _, r := range v.Records {
		records[r.Target.Place()] = append(records[r.Target.Place()], &r)
	}
	held := map[*Record]bool{}
	for _, h := range v.holders() {
		place := h.target.Place()
		old := h.recordAmong(records[place])
		record := v.update(old, h, held[old])
		if record != old {
			records[place] = append(records[place], record)
		}
		held[old], held[record] = true, true
		p.Safeguards[h.name] = v.safeguards(record, h)
		if record.Protected && h.declaredBy != nil && h.declaredBy.liftsButForAGuess() {
			p.Unlifted = append(p.Unlifted, h.declaredBy)
		}
		if h.item != nil && h.entry != "" && h.lost() && p.Safeguards[h.name].ID != h.item.Safeguards.ID {
			p.Gone = append(p.Gone, h.item)
		}
	}
	for _, list := range records {
		for _, r := range list {
			if !held[r] {
				v.updateUnheld(r)
			}
			if r.Protected || r.Imported && (r.Entry != "" || held[r] || !v.Complete || v.awaited(r)) {
				p.Records, p.Unheld = append(p.Records, *r), p.Unheld || !held[r]
			}
		}
	}
	slices.SortFunc(p.Records, func(a, b Record) int { return cmp.Compare(a.ID, b.ID) })
	p.Stranded = slices.DeleteFunc(slices.Clone(p.Records), func(r Record) bool {
		return !r.Protected || r.Entry != "" || !v.Complete || v.awaited(&r)
	})
	v.protection = p
}

// holders lists those that entries declare first: theirs is the say on an instance
// that is being handed over from one Object to another.
func (v *view) holders() []*holder {
	var all []*holder
	declared := map[string]bool{}
	for _, i := range v.Intents {
		if i.Aim.Kind != KindInstance || !i.Manages {
			continue
		}
		h := &holder{name: i.Slot, target: i.Aim.Place(), seen: i.Seen, item: v.byName[i.Slot], entry: i.Entry, imports: i.Imports, vouches: i.Vouches, declaredBy: i}
		h.target.Cluster, h.protects, h.lifts = i.Aim.Cluster.Value, i.Protection.is(true), i.Lifts()
		all, declared[i.Slot] = append(all, h), true
	}
	for _, item := range v.Items {
		if item.Target.Kind != KindInstance || !item.Manages || declared[item.Name] || item.Entry == "" && !v.leftByOtherStep(item) {
			continue
		}
		h := &holder{name: item.Name, target: item.Target, seen: item.Seen, item: item}
		v.candidate(item).hear(h)
		all = append(all, h)
	}
	for _, h := range all {
		if h.item != nil && h.item.Usurped || h.seen.unvouched(h.stored().ID) && !h.vouches {
			h.seen = Sighting{}
		}
	}
	return all
}

// leftByOtherStep reports whether a hand-written resource has a protected instance, and
// no earlier step desires it. That step has taken it from us, Safeguards and all.
func (v *view) leftByOtherStep(item *Item) bool {
	return !v.Earlier[item.Name] && slices.ContainsFunc(v.Records, func(r Record) bool {
		return r.Protected && (r.ID == item.Seen.ID || r.Target.UID == item.Target.UID && item.Target.UID != "")
	})
}

// hear notes what the entries say of an instance that none of them declares. Like a
// policy, protection belongs to the instance that an entry names. To lift it takes
// certainty, and to ask for it does not.
func (c *candidate) hear(h *holder) {
	for _, owner := range c.owners {
		if !owner.off() && (!owner.Done || owner.PerhapsMeans(c.item)) {
			h.entry = owner.Entry
		}
		h.lifts = h.lifts || owner.Lifts() && !owner.Aim.NameInDoubt() && owner.names(c.item)
	}
	if c.Earlier[c.item.Name] {
		h.entry = c.item.Entry
	}
	asks := func(i *Intent) bool { return i.Protection.is(true) && !i.Policy.is(Observes) }
	named := c.meantBy(func(i *Intent) bool { return i.surelyNames(c.item) }) != nil
	h.protects = slices.ContainsFunc(c.naming[c.item.Target.Place()], func(i *Intent) bool { return asks(i) && i.PerhapsMeans(c.item) }) ||
		!named && slices.ContainsFunc(c.owners, asks)
	h.lifts = (h.lifts || c.liftedAt(c.item.Target)) && !c.awaitsPolicy()
}

// awaitsPolicy is true of an instance that is to be an orphan, or may be. It must become one
// before it loses its protection.
func (c *candidate) awaitsPolicy() bool {
	waits := func(i *Intent) bool {
		// That Object lets go in this round, after which an entry that is off could lift nothing.
		lettingGo := i.off() && c.item.CanLetGo && i.Policy.is(Observes)
		return i.Policy.Certainty == Unknown || i.guessesDelete() || i.spares() && !lettingGo
	}
	return c.item.Armed && (slices.ContainsFunc(c.owners, waits) || c.meantBy(func(i *Intent) bool { return waits(i) && i.names(c.item) }) != nil)
}

// liftedAt reports whether an entry that has reached exactly this target lifts its protection.
func (v *view) liftedAt(t Target) bool {
	return slices.ContainsFunc(v.naming[t.Place()], func(i *Intent) bool {
		return i.Lifts() && i.Aim.Sure() && !i.Aim.Fallback && i.Aim.At(t)
	})
}

func (h *holder) stored() Safeguards {
	if h.item == nil {
		return Safeguards{}
	}
	return h.item.Safeguards
}

// recordAmong finds the holder's Record among those of its kind, namespace and name.
func (h *holder) recordAmong(records []*Record) *Record {
	for _, fits := range []func(*Record) bool{
		func(r *Record) bool { return r.ID != "" && (r.ID == h.stored().ID || r.ID == h.seen.ID) },
		func(r *Record) bool { return r.Target.Cluster == h.target.Cluster },
	} {
		if i := slices.IndexFunc(records, fits); i >= 0 {
			return records[i]
		}
	}
	return nil
}

// replaces reports whether the instance that was seen is another than the one with that ID.
func (s Sighting) replaces(id string) bool { return s.ID != "" && s.ID != id }

// unvouched reports whether it was found and not made, and is not the one with that ID.
func (s Sighting) unvouched(id string) bool { return (s.Recovered || s.Stranger) && s.ID != id }

// lost reports whether the instance that the holder stood for is gone, or goes with its Object.
func (h *holder) lost() bool {
	return h.stored().ID != "" && (h.seen.replaces(h.stored().ID) || h.item.CanLetGo && h.item.Deleting && h.item.Armed && !h.stored().Disarmed)
}

// update returns the Record of a holder's instance, or nil if it has no ID yet. That is
// a new Record if there is none, or if the old one has made way. Shared is true if
// another holder has had its say on the old one.
func (v *view) update(r *Record, h *holder, shared bool) *Record {
	if shared && r != nil {
		return r
	}
	if r != nil && (h.lifts && !h.protects || v.Allowed[r.ID]) {
		r.Protected = false
	}
	if r != nil && h.seen.Provisioned && h.seen.replaces(r.ID) && !v.binding(r) {
		r.Imported, r = false, nil
	}
	if r == nil {
		r = &Record{Target: h.target}
		if h.seen.Provisioned || h.seen.ProtectedAs == h.seen.ID {
			r.ID = h.seen.ID
		}
	}
	if h.seen.ID == r.ID && h.seen.UID != "" {
		r.Target, r.Target.UID = h.target, h.seen.UID
	}
	// An instance that is taken over brings its protection along, as after a restore from Git.
	inherits := (h.item == nil || !h.item.Manages) && h.seen.ProtectedAs == r.ID && !h.lifts
	if r.Entry = h.entry; r.ID != "" {
		r.Protected = r.Protected || (h.protects || inherits) && !v.Allowed[r.ID]
		r.Imported = r.Imported || h.imports
	}
	return r
}

// binding reports whether a Record forbids another instance in its place.
func (v *view) binding(r *Record) bool { return (r.Protected || r.Imported) && !v.Allowed[r.ID] }

func (v *view) safeguards(r *Record, h *holder) Safeguards {
	if v.binding(r) {
		// An Object must not delete a namesake, and its pin would keep it from going at all.
		namesake := h.item != nil && h.item.Usurped
		return Safeguards{ID: r.ID, Pin: r.Target.UID, Protected: r.Protected, Disarmed: r.Protected || namesake}
	}
	switch leaving := h.item != nil && h.item.Deleting; {
	case h.seen.Provisioned && !leaving:
		return Safeguards{ID: h.seen.ID}
	case h.lost():
		return Safeguards{}
	}
	return Safeguards{ID: h.stored().ID}
}

// updateUnheld updates the Record of an instance that is lost, or only observed.
func (v *view) updateUnheld(r *Record) {
	entry := ""
	for _, i := range v.naming[r.Target.Place()] {
		own := i.Entry == r.Entry && i.Aim.fits(r.Target)
		if own && i.Lifts() {
			r.Protected = false
		}
		if !i.off() && (own || i.Aim.At(r.Target)) {
			entry = i.Entry
		}
	}
	if v.Allowed[r.ID] || v.liftedAt(r.Target) {
		r.Protected = false
	}
	unsure := slices.ContainsFunc(v.byEntry[r.Entry], func(i *Intent) bool { return !i.off() && (i.Aim.NameInDoubt() || i.Aim.Kind == "" && !i.Done) })
	if entry != "" || v.Complete && !unsure {
		r.Entry = entry
	}
}

// awaited reports whether an entry may turn out to mean the recorded instance. That
// entry then says what is wrong, if anything is.
func (v *view) awaited(r *Record) bool {
	return slices.ContainsFunc(slices.Concat(v.naming[r.Target.Place()], v.inDoubt[KindInstance]), func(i *Intent) bool {
		return i.On.is(true) && i.Aim.fits(r.Target) && (!i.Done || i.Aim.UID == r.Target.UID)
	})
}
