package cluster

import (
	"cmp"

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

// Managed is a resource that an entry wants to exist. Whether it is orphaned is in
// the entry's Intent.
type Managed struct {
	Manifest kube.Manifest

	// Gate, if set, stops the resource from being created, but not updated.
	Gate *reason.Problem
	// PolicyStated is false if the entry deletes only by default.
	PolicyStated bool
	// Adopt takes over a resource that is someone else's. Imports is true if a shipped
	// kind does so for its annotation, which cannot be removed.
	Adopt, Imports bool
	// IfAbsent, if set, is the Problem of a resource that is to be taken over, and
	// never created.
	IfAbsent *reason.Problem
	// IfTaken says what to do about one that is not adopted.
	IfTaken string
	// Confined is true if the entry is a team's, and takes nothing that is managed from
	// outside that team's namespace.
	Confined bool
	// Admit, if set, says why an existing resource may not be taken over.
	Admit func(existing *structpb.Struct) *reason.Problem

	// CreationMark, if set, is an annotation for a resource that is created, and not found.
	CreationMark string
	// Protected is true if no earlier owner's Object may stay able to delete it.
	Protected bool

	// HasStatus is true for a resource that reports a Ready condition.
	HasStatus bool
	// Secret names a Secret beside the resource that must exist.
	Secret string
	// Frozen names a field that differs from the existing resource's and cannot
	// change, or returns "". It may be nil.
	Frozen func(existing *structpb.Struct) string
	// Recognize, if set, says whether an existing resource is the one that the XR is known
	// to have had, whatever its marks. If another has taken its place, that is the Problem.
	Recognize func(existing *structpb.Struct) (bool, *reason.Problem)
}

// over returns the manifest to apply over what exists, which may be nil.
func (m Managed) over(existing *structpb.Struct) kube.Manifest {
	if m.CreationMark != "" && (existing == nil || kube.Annotation(existing, m.CreationMark) != "") {
		m.Manifest.Annotate(m.CreationMark, "true")
	}
	return m.Manifest
}

// Manage declares a resource. It creates one only once it is known to be absent,
// takes over one only if it is ours, and never replaces one.
func (s Slot) Manage(c Cluster, m Managed) Outcome {
	if m.Adopt {
		c.Expect(s.e, plan.Expectation{Ref: m.Manifest.Ref(), Spec: m.Manifest.Spec})
	}
	switch {
	case s.refusal != nil:
		return s.Hold(s.refusal)
	case s.item == nil && m.Gate != nil:
		return s.Hold(m.Gate)
	case s.item != nil && s.item.IsObject() && kube.Deleting(s.item.Body):
		return s.Hold(objectTerminating(s.item))
	case c.Local():
		return s.manageLocal(m)
	}
	return s.manageRemote(c, m)
}

// deletes reports whether the resource is to go with its entry. What exists and is
// not armed gets armed only by an entry that is sure; any other gets a Problem.
func (s Slot) deletes(existing *structpb.Struct) (bool, *reason.Problem) {
	arms := existing != nil
	if s.item != nil && s.item.Manages {
		arms = !s.item.Armed
	}
	switch deletes := s.e.Intent.Policy.Value == lifecycle.MayDelete; {
	case !deletes || !arms:
		return deletes, nil
	case !s.e.MayArm():
		return false, s.e.SafeguardGuess()
	}
	// Protection starts only once an instance is seen ready, and must not come after the arming.
	return !s.e.Intent.Protection.Value || inventory.SightingOf(existing).Provisioned, nil
}

func (s Slot) manageLocal(m Managed) Outcome {
	target, existing := m.Manifest.Ref(), s.Live()
	var left *plan.Foreign
	var problem *reason.Problem
	switch {
	case s.item == nil:
		existing, left, problem = s.localVacancy(m)
	case s.item.IsObject():
		problem = s.inOtherCluster("the cluster", s.item.TargetRef)
	default:
		problem = cmp.Or(moved(s.item.Ref, target), m.frozen(existing))
	}
	if problem != nil {
		return s.Hold(problem)
	}

	// Here the controller reference keeps other XRs out, so their marks are stale.
	manifest := ownershipOf(s.e.XR, nil, existing, true).stamp(m.over(existing))
	deletes, guess := s.deletes(existing)
	if deletes {
		manifest.Metadata.OwnerReferences = unanchor(existing)
	} else {
		manifest.Metadata.OwnerReferences = inventory.Anchors(s.e, target.Namespace, s.Live())
	}
	if left != nil {
		left.TakeBack(&manifest)
	} else if s.item == nil {
		usage.WithdrawDeletion(&manifest, existing)
	}
	out := Outcome{Composed: new(s.e.Declare(s.name, manifest)), Declared: true, Existing: existing, Reading: Reading{Live: s.Live(), Problem: guess}}
	s.e.Reach(s.name, true)
	if !s.e.Applied(s.name) || deletes != (stored.AnchorsOf(existing) == nil) {
		out.Problem = cmp.Or(guess, applying(target))
	}
	if m.Secret != "" {
		_, out.SecretProblem = readLocalSecret(s.e, kube.SecretRef(target.Namespace, m.Secret))
	}
	return out
}

// unanchor removes an anchor in two rounds. An earlier XR may have set it, and
// server-side apply removes only what is one's own, so the first round changes it.
func unanchor(existing *structpb.Struct) []kube.OwnerReference {
	anchors := stored.AnchorsOf(existing)
	if anchors == nil || anchors[0].BlockOwnerDeletion != nil {
		return nil
	}
	anchors[0].BlockOwnerDeletion = new(false)
	return anchors
}

func (s Slot) manageRemote(c Cluster, m Managed) Outcome {
	target, o := m.Manifest.Ref(), objectNamed(s.e, s.name)
	if s.item != nil && s.item.Ref.GroupKind() != object.Kind(s.e.XR.Namespaced()).GroupKind() {
		return s.Hold(s.inOtherCluster("the cluster or kind", s.item.Ref))
	}

	// An Object that only observes, or whose target could never be created, is free
	// to aim elsewhere.
	established := o.Manages() && (o.AimsAt(c.connection, target) || !o.NeverCreated())
	if !established && !o.AimsAt(c.connection, target) {
		o = object.Object{}
	}
	if m.Imports && s.movesToTwin(o, m.Protected) {
		m.Adopt, m.IfTaken = false, "delete this claim to finish the move"
	}
	own := ownershipOf(s.e.XR, o.Declared, o.Live, m.Adopt)
	var refusal *reason.Problem
	switch {
	case established:
		if problem := s.unsafeChange(c, m, o); problem != nil {
			return s.Hold(problem)
		}
		if own.rival != "" {
			// AlreadyExists tells users that the XR can go, so it waits until the Object only observes.
			refusal = reason.Problemf(reason.Provisioning, "lets go of %s, which%s", target, own.rival)
		}
	case target.Kind == "Secret" && own.rival != "":
		// It has both marks, and the check below looks only for ours.
		return s.Hold(own.taken(m))
	case target.Kind == "Secret":
		// Even an Object that only observes would show someone else's data.
		if problem := s.secretVacancy(c, m, own); problem != nil {
			return s.Hold(problem)
		}
	default:
		if refusal = remoteVacancy(o, m, own); refusal == nil && m.HasStatus {
			refusal = s.earlierManagers(own, o, m.Confined)
		}
	}

	deletes, guess := s.deletes(o.Live)
	var rival *reason.Problem
	if refusal == nil && target.Kind == lifecycle.KindInstance {
		var theirs bool
		rival, theirs = s.rivalManagers(own, o, m)
		deletes = deletes && !theirs
	}
	manifest := s.objectFor(c, m, own, o, refusal == nil, deletes)
	out := Outcome{Composed: new(s.e.Declare(s.name, manifest)), Declared: true, Existing: o.Live}
	s.e.Reach(s.name, refusal == nil)
	if refusal != nil {
		out.Problem = cmp.Or(s.inTheWay(out.Composed.Ref, manifest), refusal)
		return out
	}
	out.Reading = s.progress(o, m)
	out.Problem = cmp.Or(guess, rival, out.Problem)
	return out
}

// objectFor returns the Object for a resource. Until it may manage, it only observes.
func (s Slot) objectFor(c Cluster, m Managed, own ownership, before object.Object, manages, deletes bool) kube.Manifest {
	target, namespaced := m.Manifest.Ref(), s.e.XR.Namespaced()
	spec := object.Observing(c.config(), own.stamp(m.over(before.Live)))
	if m.HasStatus {
		spec.FollowReadiness()
	}
	if m.Secret != "" {
		spec.RequireSecret(kube.SecretRef(target.Namespace, m.Secret))
	}
	if manages {
		spec.Manage(before, deletes, namespaced)
	} else if !deletes {
		spec.Deletion = spec.Deleting(false, !namespaced).Deletion
	}
	manifest := c.objectWith(spec, namespaced)
	manifest.Metadata.Labels = stored.ManagerLabels(own.id, target)
	return manifest
}

// progress says how far the provider has got with an Object that manages.
func (s Slot) progress(o object.Object, m Managed) Reading {
	r, target := Reading{Live: o.Live}, m.Manifest.Ref()
	// A nudge changes nothing, and must not make the XR unready.
	nudging := kube.Annotation(o.Declared, stored.AnnotationNudge) != kube.Annotation(o.Live, stored.AnnotationNudge) && wire.Covers(wire.Get(o.Live, "spec"), wire.Get(o.Declared, "spec"))
	switch {
	case !s.e.Applied(s.name) || !o.Synced.Current && !nudging:
		r.Problem = applying(target)
	case m.Secret != "" && o.SecretIsAbsent():
		r.SecretProblem = secretAbsent(target.Namespace, m.Secret)
	case o.Synced.Failed():
		r.Problem = o.Failure()
	case o.Live == nil || !o.Synced.True():
		r.Problem = applying(target)
	}
	return r
}

func applying(target kube.Ref) *reason.Problem {
	return reason.Problemf(reason.Provisioning, "%s is being applied", target)
}

// terminating is the Problem of a wanted resource whose deletion has begun.
func terminating(r kube.Ref) *reason.Problem {
	if r.Kind != lifecycle.KindInstance {
		return reason.Problemf(reason.Terminating, "%s is being deleted, and is created anew once it is gone", r)
	}
	return reason.Problemf(reason.Terminating, "%s is being deleted, which can no longer be stopped. %s. It is then created anew, empty", r, LastChance)
}

// LastChance says what is left to do about an instance whose deletion has begun.
const LastChance = "BTP deletes its data once it has no bindings, so copy that out through one that is left"

func objectTerminating(item *inventory.Item) *reason.Problem {
	if item.Armed && !item.Safeguards.Disarmed && kube.Deleting(item.Live) {
		return terminating(item.TargetRef)
	}
	return terminating(item.Ref)
}
