package cluster

import (
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/object"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/usage"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// A Slot is the composed resource through which an entry reaches its target.
type Slot struct {
	e    *plan.Entry
	name string
	// item is nil until the resource is created.
	item *inventory.Item
	// refusal, if set, is why the entry may not have the resource that it has found.
	refusal *reason.Problem
}

// An Outcome is the state of a managed resource.
type Outcome struct {
	// Composed is nil while the slot is empty.
	Composed *usage.End
	// Declared is false if the entry is held, and has left the slot as it is.
	Declared bool
	// Existing is what the entry has found where it has declared its resource, or nil.
	Existing *structpb.Struct
	Reading
}

// Locate finds the slot of an instance or a binding. That is the one in which the
// entry manages something already, even under another name: a rename is refused,
// and must not pass for a removal and an addition. The cluster is nil while it is
// not known.
func Locate(e *plan.Entry, c *Cluster, target kube.Ref) Slot {
	own := slices.DeleteFunc(e.Own(), func(item *inventory.Item) bool {
		return item.Name != e.ID && (item.Role != lifecycle.Service || item.TargetRef.Kind != target.Kind) || watchesOtherBinding(item, target)
	})
	managing := slices.DeleteFunc(slices.Clone(own), func(item *inventory.Item) bool { return !item.Manages })
	if len(managing) > 0 {
		i := slices.IndexFunc(managing, func(item *inventory.Item) bool { return item.TargetRef.Key() == target.Key() })
		return slotOf(e, managing[max(i, 0)])
	}
	if c != nil {
		if slot, found := c.takeOver(e, target); found {
			return slot
		}
	}
	// A composed resource cannot change its kind, so an Object is no slot in this cluster.
	if len(own) > 0 && (c == nil || !c.Local()) {
		return slotOf(e, own[0])
	}
	return emptySlot(e, e.ID)
}

// watchesOtherBinding reports whether an Object observes a binding that exists, and is
// not the target. It must not be aimed elsewhere: it may be all that tells us that this
// binding blocks the deletion of an instance.
func watchesOtherBinding(item *inventory.Item, target kube.Ref) bool {
	return !item.Manages && item.Live != nil && item.Binds.Kind != "" && item.TargetRef.Key() != target.Key()
}

// Find returns the slot of a copy: the one of that name, or else any in which the
// XR manages the same target.
func (c Cluster) Find(e *plan.Entry, name string, target kube.Ref) Slot {
	item := e.Observed(name)
	if item != nil && (item.Entry == e.ID || item.Entry == "") {
		return slotOf(e, item)
	}
	if slot, found := c.takeOver(e, target); found {
		return slot
	}
	own := e.Own()
	if i := slices.IndexFunc(own, func(item *inventory.Item) bool { return item.TargetRef.Key() == target.Key() }); i >= 0 {
		return slotOf(e, own[i])
	}
	return emptySlot(e, name)
}

// takeOver finds the resource in which the XR manages the target, whichever entry
// has it. So an entry whose key changes keeps its resource.
func (c Cluster) takeOver(e *plan.Entry, target kube.Ref) (slot Slot, found bool) {
	for _, item := range e.Namesakes(inventory.TargetOf(c.connection, target)) {
		if item.Object.Connection != c.connection || item.TargetRef.Key() != target.Key() || e.Desired(item.Name) {
			continue
		}
		if !e.MayTake(item) {
			return Slot{e: e, refusal: e.Guess()}, true
		}
		return slotOf(e, item), true
	}
	return Slot{}, false
}

func slotOf(e *plan.Entry, item *inventory.Item) Slot { return Slot{e: e, name: item.Name, item: item} }

// emptySlot avoids a name that is in use. A resource keeps its name when its entry
// gets another key, and the old key may then be used again.
func emptySlot(e *plan.Entry, name string) Slot {
	for e.Observed(name) != nil {
		name = stored.Variant(name)
	}
	return Slot{e: e, name: name}
}

// Name returns the slot's composition resource name.
func (s Slot) Name() string { return s.name }

// Item returns what is in the slot, or nil.
func (s Slot) Item() *inventory.Item { return s.item }

// Live returns what is known to exist in the slot, however old.
func (s Slot) Live() *structpb.Struct {
	if s.item == nil {
		return nil
	}
	return s.item.Live
}

// Managed returns the target that the slot's resource manages, if it does.
func (s Slot) Managed() (target kube.Ref, manages bool) {
	if s.item == nil {
		return kube.Ref{}, false
	}
	return s.item.TargetRef, s.item.Manages
}

// objectNamed returns the observed Object of that name, or the zero value.
func objectNamed(e *plan.Entry, name string) object.Object {
	if item := e.Observed(name); item != nil {
		return item.Object
	}
	return object.Object{}
}

// In reports whether what is in the slot, if anything, is reached through c.
func (s Slot) In(c Cluster) bool { return s.item == nil || s.item.Object.Connection == c.connection }

// Hold declares nothing for the slot, and returns its state with the reason.
func (s Slot) Hold(why *reason.Problem) Outcome {
	out := Outcome{Reading: Reading{Live: s.Live(), Problem: why}}
	if s.item != nil {
		s.e.Reach(s.name, false)
		out.Composed = new(s.item.End())
	}
	return out
}

// ReaderOf returns the composition resource name of the Object through which an
// entry only observes its target. The dry run of an Object that once sent a spec
// would fail without one, so no such Object is used for it.
func ReaderOf(e *plan.Entry, target kube.Ref) string {
	for _, item := range e.Own() {
		reads := !item.Manages && item.Role == lifecycle.Service && item.TargetRef.Kind == target.Kind && wire.Get(item.Declared, "spec") == nil
		if reads && !watchesOtherBinding(item, target) {
			return item.Name
		}
	}
	if e.Observed(e.ID) == nil {
		return e.ID
	}
	return emptySlot(e, stored.Reader.Of(e.ID)).name
}
