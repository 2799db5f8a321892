package btp

import (
	"fmt"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/cluster"
	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
)

// MadeAnew returns the Warning for an instance that is lost, and is not kept from being made anew.
func MadeAnew(target kube.Ref, how string) plan.Warning {
	return plan.Warning{Reason: "InstanceRecreated", Message: fmt.Sprintf("%s %s. Set deletionProtection to be asked first", target, how)}
}

// manage is slot.Manage, but lets no empty instance pass for one that has a Record.
func manage(e *plan.Entry, slot cluster.Slot, m cluster.Managed, r Request) cluster.Outcome {
	if r.Target.Kind != InstanceKind.Kind {
		return slot.Manage(*r.Cluster, m)
	}
	item := slot.Item()
	own, other := recordsOf(e, item, r.Cluster.Target(r.Target))
	m.Protected = e.Intent.Protection.Value || own != nil && own.Protected
	switch {
	case own != nil && e.XR.Allowed[own.ID]:
		// The user has accepted the loss, so even an import may create.
		m.IfAbsent = nil
	case own != nil && binds(e, *own):
		k := known{Record: *own, ref: InstanceKind.At(own.Target.Namespace, own.Target.Name)}
		// A team may be able to edit the ledger in its namespace, and must not get another's instance by it.
		k.vouches = !e.XR.Namespaced() || r.Cluster.Local()
		m.IfAbsent, m.Recognize = k.gone(), k.recognize
		if problem := k.lostIn(item); problem != nil {
			return slot.Hold(problem)
		}
	case other != nil:
		m.IfAbsent = mayStandFor(e, r.Target, *other)
	}
	if item != nil && item.Usurped {
		// Its Object is let go first, so that a namesake is checked like any other resource.
		return slot.Hold(reason.Problemf(reason.Provisioning, "checks whose %s is now", r.Target))
	}
	if problem := checkRecovery(e, item, &m); problem != nil {
		return slot.Hold(problem)
	}
	if m.IfAbsent == nil && item == nil && vanished(e, r.Target) {
		e.Warn(MadeAnew(r.Target, "was deleted, and is created anew. Its data is gone, unless BTP still has the instance"))
	}
	out := slot.Manage(*r.Cluster, m)
	e.Intent.Seen = inventory.SightingOf(out.Existing)
	return out
}

// vanished reports whether the XR had a resource in this cluster at its last reconcile.
// One that it failed to apply is not observed either, but leaves the XR unsynced.
func vanished(e *plan.Entry, target kube.Ref) bool {
	if !slices.Contains(e.Unobserved, target) || kube.ConditionOf(e.XR.Body, "Synced").Status == "False" {
		return false
	}
	body, fetched := e.Require(target)
	return fetched && body == nil
}

// recordsOf returns the Record of the entry's instance. Other is that of an instance which
// is lost or no other entry's, and which this one may mean under a guessed name or through another connection.
func recordsOf(e *plan.Entry, item *inventory.Item, target lifecycle.Target) (own, other *lifecycle.Record) {
	var id string
	if item != nil && item.Manages {
		target, id = item.Target, item.Safeguards.ID
	}
	for i, r := range e.Records {
		samePlace := r.Target.Place() == target.Place()
		switch {
		case samePlace && r.ID == id:
			return &e.Records[i], nil
		case samePlace && r.Target.Cluster == target.Cluster:
			own = &e.Records[i]
		case e.Intent.Aim.MayBeAt(r.Target) && !e.XR.Allowed[r.ID] && (r.Entry == "" || r.Entry == e.ID || !inSight(e, r)):
			other = &e.Records[i]
		}
	}
	return own, other
}

// inSight reports whether a composed resource shows that a recorded instance exists.
func inSight(e *plan.Entry, r lifecycle.Record) bool {
	return slices.ContainsFunc(e.Namesakes(r.Target), func(item *inventory.Item) bool { return item.Seen.ID == r.ID && !item.Lost })
}

// binds reports whether a Record holds in spite of what the entry says.
func binds(e *plan.Entry, r lifecycle.Record) bool {
	return r.Imported || r.Protected && !e.Intent.Lifts()
}

func mayStandFor(e *plan.Entry, target kube.Ref, r lifecycle.Record) *reason.Problem {
	if !e.Intent.Aim.Sure() {
		return e.Guess()
	}
	return reason.Problemf(reason.InstanceLost, "%s does not exist in this cluster, and is not created: an instance of that name (%s) has existed behind another connection. Undo the change of connection, or %s", target, r.ID, acceptLoss(r.ID))
}

func acceptLoss(id string) string {
	return fmt.Sprintf("give up its data and go on with an empty one: annotate the claim or composite resource with %s=%s", stored.AnnotationAllowDeletion, id)
}

// known is an instance that has existed, and that no other may replace.
type known struct {
	lifecycle.Record
	ref kube.Ref
	// vouches is true if the Record is proof enough that the instance is the XR's.
	vouches bool
}

func (k known) lost(format string, args ...any) *reason.Problem {
	return reason.Problemf(reason.InstanceLost, "%s (%s) %s, or %s", k.ref, k.ID, fmt.Sprintf(format, args...), acceptLoss(k.ID))
}

func (k known) gone() *reason.Problem {
	return k.lost("is gone, and is not created anew. If BTP still has the instance, apply a ServiceInstance of that name to get it back")
}

// lostIn says how the instance that an Item manages is lost, or returns nil.
func (k known) lostIn(item *inventory.Item) *reason.Problem {
	switch {
	case item == nil || !item.Manages:
		return nil
	case item.Object.TargetIsAbsent():
		return k.gone()
	case item.Live == nil:
		return nil
	}
	_, problem := k.recognize(item.Live)
	return problem
}

// recognize accepts a ServiceInstance that has come back, once it shows the same ID.
func (k known) recognize(live *structpb.Struct) (bool, *reason.Problem) {
	switch seen := inventory.SightingOf(live); {
	case seen.ID != k.ID && (seen.ID != "" || seen.UID != k.Target.UID):
		return false, k.lost("is gone, and another has its name. Put the old one back in its place")
	case kube.Deleting(live):
		return false, k.lost("is being deleted, which can no longer be stopped. %s. It is not created anew: restore it", cluster.LastChance)
	case goneFromBTP(live):
		return false, k.lost("is gone from BTP. Have SAP restore it. %s", ifRestored)
	}
	return k.vouches, nil
}
