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

// localVacancy checks that a local resource is absent, or may be taken over.
func (s Slot) localVacancy(m Managed) (*structpb.Struct, *reason.Problem) {
	target := m.Manifest.Ref()
	existing, fetched := s.e.Require(target)
	switch {
	case !fetched:
		return nil, plan.Fetching(target)
	case existing == nil:
		return nil, m.IfAbsent
	case kube.Deleting(existing):
		return nil, terminating(target)
	}
	if owner, ok := kube.Controller(existing); ok && owner.UID != s.e.XR.UID {
		return nil, reason.Problemf(reason.AlreadyExists, "%s exists and is controlled by %s %s, so it is left alone: use another name, or have that owner let go of it", target, owner.Kind, owner.Name)
	}
	return existing, cmp.Or(ownershipOf(s.e.XR, nil, existing, m.Adopt).taken(m), m.frozen(existing))
}

// leftBehind is the Problem of an Object that an earlier XR of the same name
// still controls. Crossplane fails to apply ours, and does not say why.
func (s Slot) leftBehind(ref kube.Ref) *reason.Problem {
	// A lookup costs a further call, so it is only for an Object that Crossplane has
	// tried to apply and does not observe.
	if s.item != nil || !s.e.XR.Lists(ref) {
		return nil
	}
	body, _ := s.e.Require(ref)
	if controller, ok := kube.Controller(body); ok && controller.UID != s.e.XR.UID && !kube.Deleting(body) {
		return reason.Problemf(reason.Terminating, "%s is left from a deleted %s, and goes once the bindings and mappings that use it have: delete those. Unless it is set to orphan its resource, that goes with it", ref, controller.Kind)
	}
	return nil
}

// remoteVacancy says why an Object that only observes may not start to manage.
func remoteVacancy(o object.Object, m Managed, own ownership) *reason.Problem {
	target := m.Manifest.Ref()
	switch {
	case o.TargetIsAbsent():
		return cmp.Or(m.IfAbsent, m.Gate)
	case o.SawTarget() && kube.Deleting(o.Live):
		return terminating(target)
	case o.SawTarget():
		return cmp.Or(own.taken(m), m.frozen(o.Live))
	case o.Synced.Failed():
		return o.Failure()
	}
	return checking(target)
}

// stillDeleting is the Problem of an Object that was dropped under another key, and
// has not yet seen its target go. It would delete a new one of that name too.
func (s Slot) stillDeleting(own ownership, target kube.Ref) *reason.Problem {
	kind := object.Kind(s.e.XR.Namespaced()).At(s.e.XR.Namespace, "")
	objects, fetched := s.e.RequireAll(kind, managerLabels(own.id, target))
	if !fetched {
		return checking(target)
	}
	for _, body := range objects {
		if o := object.Parse(body); kube.Deleting(body) && o.Manages() && o.Deletes() {
			return reason.Problemf(reason.Terminating, "%s is created once %s has finished deleting one of that name through the ProviderConfig %s: if this lasts, see that Object's conditions, or use another name", target, kube.RefOf(body), o.Config.Name)
		}
	}
	return nil
}

func checking(target kube.Ref) *reason.Problem {
	return reason.Problemf(reason.Provisioning, "checks that %s is not someone else's before creating it", target)
}

// secretVacancy checks that a remote Secret is absent or ours, without reading
// it. A probe does that: an Object for an empty ConfigMap, with a connection detail
// that names our owner mark on the Secret. How its sync fails tells the cases apart.
func (s Slot) secretVacancy(c Cluster, m Managed, own ownership) *reason.Problem {
	target, name := m.Manifest.Ref(), stored.Probe.Of(s.name)
	spec := object.Observing(c.config, kube.NewManifest(kube.ConfigMapRef(target.Namespace, s.e.XR.ChildName(name))))
	spec.Manage(object.Object{}, true, s.e.XR.Namespaced())
	spec.RequireAnnotation(target, stored.OwnerMarkPrefix+own.id)
	s.e.Use(s.e.Declare(name, spec.Manifest(s.e.XR.Namespaced(), c.poll)), c.Needs()...)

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
