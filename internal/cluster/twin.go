package cluster

import (
	"slices"

	"github.com/functionkyma/function-kyma/apis/v1alpha1"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/object"
	"github.com/functionkyma/function-kyma/internal/stored"
)

// movesToTwin reports whether a namespaced kind of a claim's namespace has imported the
// claim's resource, and still manages it. A claim that has imported that itself must then
// stop adopting it back, or its delete would take the resource from under the twin.
func (s Slot) movesToTwin(ours object.Object) bool {
	if s.e.XR.Namespaced() {
		return false
	}
	search := s.e.XR.Search()
	search.Namespace = s.e.XR.HomeNamespace()
	adopters, _ := stored.Adopters(ours.Declared, ours.Live)
	return slices.ContainsFunc(adopters, func(id string) bool {
		if owner, _ := stored.MarkOf(ours.Live, id); stored.GroupOfOwner(owner) != v1alpha1.NamespacedGroup {
			return false
		}
		// Crossplane applies only a response whose lookups were answered.
		bodies, _ := search.Objects(s.e, id, ours.Target, ours.Live)
		for _, body := range bodies {
			if twin := object.Parse(body); twin.Manages() && kube.UID(twin.Live) == kube.UID(ours.Live) {
				return true
			}
		}
		return false
	})
}
