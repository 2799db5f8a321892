package inventory

import (
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/apis/v1alpha1"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/object"
	"github.com/functionkyma/function-kyma/internal/stored"
)

// A Search finds the Objects through which the owners of a remote resource manage it.
type Search struct {
	// Namespaced is the scope of the XR that searches. Namespace, if set, limits the search.
	Namespaced bool
	Namespace  string
	// BothScopes looks in the other scope too, where an owner mark does not tell which.
	BothScopes bool
}

// Search returns the XR's Search in all namespaces. To ask for a kind of Object that is not
// activated fails every reconcile, and only the shipped namespaced kinds can count on both.
func (x XR) Search() Search {
	return Search{Namespaced: x.Namespaced(), BothScopes: x.Requester.Form == Namespaced && (stored.IsNamespacedKind(x.Ref) || !x.Namespaced())}
}

// Objects lists those of one owner for a target. Live is that target, with its owner marks.
func (s Search) Objects(l Lookup, owner string, target kube.Ref, live *structpb.Struct) (all []*structpb.Struct, fetched bool) {
	scopes := []bool{s.Namespaced}
	switch mark, _ := stored.MarkOf(live, owner); {
	case stored.GroupOfOwner(mark) == v1alpha1.NamespacedGroup:
		scopes = []bool{true}
	case stored.GroupOfOwner(mark) == v1alpha1.Group:
		scopes = []bool{false}
	case s.BothScopes && mark != "":
		scopes = []bool{false, true}
	}
	fetched = true
	for _, namespaced := range scopes {
		kind := object.Kind(namespaced)
		if namespaced {
			kind.Namespace = s.Namespace
		}
		found, answered := l.RequireAll(kind, stored.ManagerLabels(owner, target))
		all, fetched = append(all, found...), fetched && answered
	}
	return all, fetched
}
