package cluster

import (
	"cmp"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/object"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
)

// localVacancy checks that a local resource is absent, or may be taken over. Left is
// set if it is to be taken back from a deleted XR.
func (s Slot) localVacancy(m Managed) (existing *structpb.Struct, left *plan.Foreign, _ *reason.Problem) {
	target := m.Manifest.Ref()
	existing, fetched := s.e.Require(target)
	switch {
	case !fetched:
		return nil, nil, plan.Fetching(target)
	case existing == nil:
		return nil, nil, m.IfAbsent
	}
	if left = s.e.ForeignOf(existing); left != nil && !left.Abandoned && !kube.Deleting(existing) {
		return nil, nil, s.inOtherHands(target, left)
	}
	own := ownershipOf(s.e.XR, nil, existing, m.Adopt)
	problem := m.refusal(existing, own)
	if problem == nil && m.Confined {
		problem = s.reachedByOutsider(own, existing)
	}
	return existing, left, problem
}

// refusal says why an entry may not start to manage a resource that exists.
func (m Managed) refusal(existing *structpb.Struct, own ownership) *reason.Problem {
	if m.Recognize != nil {
		known, problem := m.Recognize(existing)
		if problem != nil {
			return problem
		}
		own.marked = own.marked || known
	}
	if kube.Deleting(existing) {
		return terminating(m.Manifest.Ref())
	}
	if problem := own.taken(m); problem != nil || m.Admit == nil {
		return cmp.Or(problem, m.frozen(existing))
	}
	return cmp.Or(m.Admit(existing), m.frozen(existing))
}

// inTheWay is the Problem of an Object that has the name of ours, and that another XR of the
// same identity controls or has left. Crossplane fails to apply ours, and does not say why.
func (s Slot) inTheWay(ref kube.Ref, ours kube.Manifest) *reason.Problem {
	switch f := s.e.LeftBehind(ref); {
	case f == nil:
	case !f.Abandoned:
		return s.inOtherHands(ref, f)
	case f.ManagesOther(ours):
		return reason.Problemf(reason.Terminating, "%s is left from the deleted %s, and stands for %s. Once nothing uses that it goes, with its data unless it is orphaned or protected. To keep it, delete this, which waits for it, and apply this with the name, namespace and connection of before", ref, f.Controller.Kind, f.Target())
	}
	return nil
}

func (s Slot) inOtherHands(ref kube.Ref, f *plan.Foreign) *reason.Problem {
	advice := s.e.Advise("use another name", "name") + ", or have that owner let go of it"
	switch {
	case !f.Known:
		return plan.Fetching(f.Controller)
	case f.Claim.Name != "" && f.Claim == s.e.XR.Claim:
		advice = "that is left from an earlier claim of this name. To get it back, delete this claim, which has made nothing of its own, and have the platform team apply it with spec.resourceRef set to that"
	}
	return reason.Problemf(reason.AlreadyExists, "%s exists and is controlled by %s, so it is left alone: %s", ref, f.Controller.At("", f.Controller.Name), advice)
}

// remoteVacancy says why an Object that only observes may not start to manage.
func remoteVacancy(o object.Object, m Managed, own ownership) *reason.Problem {
	switch {
	case o.TargetIsAbsent():
		return cmp.Or(m.IfAbsent, m.Gate)
	case o.SawTarget():
		return m.refusal(o.Live, own)
	case o.Synced.Failed():
		return o.Failure()
	}
	return checking(m.Manifest.Ref())
}

func checking(target kube.Ref) *reason.Problem {
	return reason.Problemf(reason.Provisioning, "checks that %s is not someone else's before creating it", target)
}

// secretVacancy checks that a remote Secret is absent or ours, without reading
// it. A probe does that: an Object for an empty ConfigMap, with a connection detail
// that names our owner mark on the Secret. How its sync fails tells the cases apart.
func (s Slot) secretVacancy(c Cluster, m Managed, own ownership) *reason.Problem {
	target, name := m.Manifest.Ref(), stored.Probe.Of(s.name)
	spec := object.Observing(c.config(), kube.NewManifest(kube.ConfigMapRef(target.Namespace, s.e.XR.ChildName(name))))
	spec.Manage(object.Object{}, true, s.e.XR.Namespaced())
	spec.RequireAnnotation(target, stored.OwnerMarkPrefix+own.id)
	s.e.Use(s.e.Declare(name, c.objectWith(spec, s.e.XR.Namespaced())), c.Needs()...)

	switch o := objectNamed(s.e, name); {
	case !s.e.Applied(name):
	case o.SecretIsAbsent():
		return m.Gate
	case o.KeyIsAbsent():
		return own.taken(m)
	case o.Synced.Failed():
		return o.Failure()
	case o.Synced.Current && o.Synced.True() && o.Ready:
		return nil
	}
	return checking(target)
}
