package cluster

import (
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/apis/v1alpha1"
	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/object"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/usage"
)

// movesToTwin reports whether a namespaced kind of a claim's namespace has imported the
// claim's resource, and keeps it as well as the claim does. A claim that has imported that
// itself must then stop adopting it back, or its delete would take it from under the twin.
func (s Slot) movesToTwin(ours object.Object, protected bool) bool {
	search := s.e.XR.Search()
	if search.Namespace = s.e.XR.HomeNamespace(); search.Namespace == "" || s.e.XR.Namespaced() {
		return false
	}
	protected = protected && !s.e.XR.Allowed[inventory.SightingOf(ours.Live).ID]
	keeps := func(body *structpb.Struct) bool {
		twin, going := object.Parse(body), kube.Deleting(body) || usage.DeleteAttempted(body)
		return twin.Manages() && kube.UID(twin.Live) == kube.UID(ours.Live) && !going && (!protected || inventory.ItemOf(body).Safeguards.Protected)
	}
	adopters, _ := stored.Adopters(ours.Declared, ours.Live)
	return slices.ContainsFunc(adopters, func(id string) bool {
		if owner, _ := stored.MarkOf(ours.Live, id); stored.GroupOfOwner(owner) != v1alpha1.NamespacedGroup {
			return false
		}
		// Crossplane applies only a response whose lookups were answered.
		bodies, _ := search.Objects(s.e, id, ours.Target, ours.Live)
		return slices.ContainsFunc(bodies, keeps)
	})
}
