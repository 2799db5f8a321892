package cluster

import (
	"cmp"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/object"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// unsafeChange says why an Object that manages a resource may not be updated.
func (s Slot) unsafeChange(c Cluster, m Managed, o object.Object) *reason.Problem {
	if problem := moved(o.Target, m.Manifest.Ref()); problem != nil {
		return problem
	}
	if o.Connection != c.connection {
		if problem := s.otherCluster(c, m, o); problem != nil {
			return problem
		}
	}
	handWritten := kube.Label(s.item.Body, stored.LabelManages) == ""
	if handWritten && !o.Deletes() && s.e.Intent.Policy.Value == lifecycle.MayDelete && !m.PolicyStated {
		return reason.Problemf(reason.DeletionPolicyRequired, "the hand-written Object %s orphans its resource, and this entry would delete it: set %s to Orphan or Delete", s.item.Ref.Name, s.e.Word("deletionPolicy"))
	}
	if o.NeverCreated() {
		return nil
	}
	if !o.Allows(kube.ActionUpdate) && !wire.Same(wire.Value(m.Manifest.Spec), wire.Get(o.Declared, "spec")) {
		return reason.Problemf(reason.ImmutableFieldChanged, "the managementPolicies of Object %s allow no update, so %s stays as it is: give the entry the spec in that Object, or add Update to them with kubectl edit", s.item.Ref.Name, o.Target)
	}
	return m.frozen(cmp.Or(o.Live, o.Declared))
}

// otherCluster looks through a changed connection. If that shows the very same
// resource, the cluster is the same, and only the way there has changed.
func (s Slot) otherCluster(c Cluster, m Managed, o object.Object) *reason.Problem {
	changed := s.inOtherCluster("the cluster", o.Target)
	if o.Target.Kind == "Secret" {
		m.Gate = changed
		return s.secretVacancy(c, m, ownershipOf(s.e.XR, nil, nil, false))
	}
	r := c.Read(s.e, Query{Name: stored.NewConnection.Of(s.name), Target: o.Target, IfAbsent: changed})
	if r.Problem != nil && r.Problem != changed {
		why := reason.ImmutableFieldChanged
		if r.Problem.Reason.InProgress() {
			why = r.Problem.Reason
		}
		return reason.Problemf(why, "the cluster cannot change, so %s stays as it is until the new connection shows that it leads there too: %s", o.Target, r.Problem.Message)
	}
	if uid := kube.UID(r.Live); uid == "" || uid != kube.UID(o.Live) {
		return changed
	}
	return nil
}

func (m Managed) frozen(existing *structpb.Struct) *reason.Problem {
	if m.Frozen == nil {
		return nil
	}
	if name := m.Frozen(existing); name != "" {
		return immutable(name, kube.RefOf(existing))
	}
	return nil
}

// moved is the Problem of a target that is not the one that exists, or nil.
func moved(from, to kube.Ref) *reason.Problem {
	switch {
	case from.GroupKind() != to.GroupKind():
		return immutable("the cluster or kind", from)
	case from.Name != to.Name:
		return immutable("name", from)
	case from.Namespace != to.Namespace:
		return immutable("namespace", from)
	}
	return nil
}

func immutable(what string, existing kube.Ref) *reason.Problem {
	return reason.Problemf(reason.ImmutableFieldChanged, "%s cannot change, so %s stays as it is: undo the change, or %s", what, existing, replacement(existing))
}

// inOtherCluster is the Problem of a changed cluster. A claim can gain a kymaClusterRef, but not lose it again.
func (s Slot) inOtherCluster(what string, existing kube.Ref) *reason.Problem {
	if !s.e.IsFixed("kymaClusterRef") {
		return immutable(what, existing)
	}
	return reason.Problemf(reason.ImmutableFieldChanged, "%s cannot change, so %s stays as it is. If the KymaCluster was changed, have that undone. If kymaClusterRef was added, set deletionPolicy to Orphan, so that no data is lost, then delete the claim and apply it as it was", what, existing)
}

func replacement(existing kube.Ref) string {
	if existing.Kind != lifecycle.KindInstance {
		return "add another entry or claim with a new name and then remove this one"
	}
	return "add another entry or claim with a new name, which starts empty. To remove this one then deletes its data, unless its deletionPolicy is Orphan"
}
