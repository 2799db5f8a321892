package inventory

import (
	"cmp"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/object"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// AnnotationPreventDeletion makes the operator's webhook refuse to delete an instance.
const AnnotationPreventDeletion = OperatorGroup + "/preventDeletion"

func annotation(key string) []string { return []string{"metadata", "annotations", key} }

// Where a composed resource has its Safeguards.
var (
	idPath       = annotation(stored.AnnotationInstanceID)
	disarmedPath = annotation(stored.AnnotationDisarmed)
	preventPath  = annotation(AnnotationPreventDeletion)
	markPath     = annotation(stored.AnnotationProtected)

	remoteMarkPath = object.InManifest(markPath...)
	// Only an Object can be pinned. Crossplane would copy a composed resource's own UID into the XR.
	remotePinPath = object.InManifest("metadata", "uid")
)

// SightingOf reads a ServiceInstance, which may be nil.
func SightingOf(live *structpb.Struct) lifecycle.Sighting {
	id := wire.String(live, "status", "instanceID")
	s := lifecycle.Sighting{UID: kube.UID(live), ID: id, Provisioned: id != "" && kube.ConditionOf(live, "Ready").True(), ProtectedAs: wire.String(live, markPath...)}
	// The operator notes the subaccount only when it sees a creation through. Without hashedSpec,
	// the status is that of an operator too old to tell.
	s.Recovered = s.Provisioned && wire.String(live, "status", "subaccountID") == "" && wire.String(live, "status", "hashedSpec") != "" &&
		kube.Annotation(live, stored.AnnotationCreated) != ""
	return s
}

// PreventsDeletion reports whether the operator refuses to delete a ServiceInstance.
func PreventsDeletion(instance *structpb.Struct) bool {
	return strings.EqualFold(wire.String(instance, preventPath...), "true")
}

// withoutSafeguards splits a composed resource into its Safeguards and the rest.
func withoutSafeguards(body *structpb.Struct) (*structpb.Struct, lifecycle.Safeguards) {
	var s lifecycle.Safeguards
	switch ref := kube.RefOf(body); {
	case stored.EntryOf(body) == "":
	case object.Is(ref):
		mark := wire.String(body, remoteMarkPath...)
		s.ID, s.Pin, s.Protected = cmp.Or(mark, wire.String(body, idPath...)), wire.String(body, remotePinPath...), mark != ""
		if s.Disarmed = wire.String(body, disarmedPath...) == "true"; s.Disarmed {
			body = withDeletion(body, true)
		}
		body = wire.With(wire.With(body, nil, remoteMarkPath...), nil, remotePinPath...)
	case ref.Kind == lifecycle.KindInstance:
		mark := wire.String(body, markPath...)
		s.ID, s.Protected = cmp.Or(mark, wire.String(body, idPath...)), mark != ""
		if s.Disarmed = wire.String(body, disarmedPath...) == "true"; s.Disarmed {
			body = wire.With(body, nil, preventPath...)
		}
	}
	return body, s
}

func withDeletion(body *structpb.Struct, deletes bool) *structpb.Struct {
	o := object.Parse(body)
	spec := object.WithPolicies(wire.Struct(body, "spec"), o.Deleting(deletes, kube.RefOf(body).Namespace == ""))
	return wire.With(body, structpb.NewStructValue(spec), "spec")
}

// WithSafeguards lays Safeguards over a desired instance, or the Object of one.
// Observed is nil if that does not exist yet.
func WithSafeguards(desired *structpb.Struct, want lifecycle.Safeguards, observed *Item) *structpb.Struct {
	observed = cmp.Or(observed, &Item{})
	has := observed.Safeguards
	// Server-side apply removes only what is one's own, and an earlier XR may have set
	// a value too. So one that is to go is emptied first, and left out a round later.
	set := func(path []string, wanted bool, value string, had bool) {
		if wanted {
			desired = wire.With(desired, wire.Value(value), path...)
		} else if had {
			desired = wire.With(desired, wire.Value(""), path...)
		}
	}

	var disarms bool
	if object.Is(kube.RefOf(desired)) {
		if disarms = want.Disarmed && object.Parse(desired).Deletes(); disarms {
			desired = withDeletion(desired, false)
		}
		set(remoteMarkPath, want.Protected, want.ID, has.Protected)
		set(remotePinPath, want.Pin != "", want.Pin, has.Pin != "")
	} else {
		// The user's own preventDeletion must stay when ours goes.
		disarms = want.Protected && !PreventsDeletion(desired) && !observed.Undeletable
		set(preventPath, want.Protected, "true", has.Disarmed && !PreventsDeletion(desired))
		set(markPath, want.Protected, want.ID, has.Protected)
	}
	set(idPath, want.ID != "", want.ID, has.ID != "")
	set(disarmedPath, disarms, "true", has.Disarmed)
	return desired
}
