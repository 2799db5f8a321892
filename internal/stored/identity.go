package stored

import (
	"cmp"
	"io/fs"
	"path"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/apis/v1alpha1"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// An Identity is what an XR's owner marks and generated names are made from. It
// holds nothing generated, so an XR that is restored from Git has the same one.
type Identity struct {
	// Owner is the value of the XR's owner marks.
	Owner string

	// stem and seed are the readable and the unique part of generated names.
	stem, seed string
}

// IdentityOf returns the Identity of an XR. The claim's name is empty if it has none.
func IdentityOf(xr *structpb.Struct, claim kube.Ref) Identity {
	self := kube.RefOf(xr)
	named := self
	if claim.Name != "" {
		named = Predecessor(claim)
	}
	id := Identity{stem: named.Name, seed: path.Join(named.GroupKind(), named.Namespace, named.Name)}
	id.Owner = id.seed

	// An XR that another XR composes has a generated name, so it goes by its place
	// in that one. This is not for a claim's XR: a claim's annotations reach its XR,
	// and could so give it another team's identity. So could a place such as "../x",
	// or the labels of a namespaced kind, which its team writes.
	place := kube.Annotation(xr, kube.AnnotationResourceName)
	if fs.ValidPath(place) && place != "." && claim.Name == "" && wire.String(xr, "metadata", "generateName") != "" {
		namespace := cmp.Or(kube.Label(xr, kube.LabelClaimNamespace), self.Namespace)
		if IsNamespacedKind(self) {
			namespace = self.Namespace
		}
		id.Owner = path.Join(self.GroupKind(), namespace, cmp.Or(kube.Label(xr, kube.LabelClaimName), kube.Label(xr, kube.LabelComposite)), place)
	}
	return id
}

// IsNamespacedKind reports whether a resource is of a shipped namespaced kind.
func IsNamespacedKind(r kube.Ref) bool {
	return strings.HasPrefix(r.APIVersion, v1alpha1.NamespacedGroup+"/")
}

// AsClaim returns the claim that is the twin of a resource of a namespaced kind. Any
// other comes back as it is.
func AsClaim(r kube.Ref) kube.Ref {
	if IsNamespacedKind(r) {
		r.APIVersion = v1alpha1.Group + strings.TrimPrefix(r.APIVersion, v1alpha1.NamespacedGroup)
	}
	return r
}

// Predecessor returns the claim whose identity a resource shares, or else the resource. A
// ClassClaim moves to its twin with its XR, so that what this has composed keeps its names.
func Predecessor(r kube.Ref) kube.Ref {
	if r.Kind == "ClassClaim" {
		return AsClaim(r)
	}
	return r
}

// GroupOfOwner returns the API group in the value of an owner mark.
func GroupOfOwner(owner string) string {
	groupKind, _, _ := strings.Cut(owner, "/")
	_, group, _ := strings.Cut(groupKind, ".")
	return group
}

// ChildName returns the name in the control plane for a composition resource name.
func (id Identity) ChildName(resourceName string) string {
	return Name(id.stem+"-"+resourceName, id.seed, resourceName)
}
