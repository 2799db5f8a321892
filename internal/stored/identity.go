package stored

import (
	"cmp"
	"path"

	"google.golang.org/protobuf/types/known/structpb"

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
		named = claim
	}
	id := Identity{stem: named.Name, seed: path.Join(named.GroupKind(), named.Namespace, named.Name)}
	id.Owner = id.seed

	// An XR that another XR composes has a generated name, so it goes by its place
	// in that one. This is not for a claim's XR: a claim's annotations reach its XR,
	// and could so give it another team's identity.
	place := kube.Annotation(xr, kube.AnnotationResourceName)
	if place != "" && claim.Name == "" && wire.String(xr, "metadata", "generateName") != "" {
		label := func(key string) string { return kube.Label(xr, "crossplane.io/"+key) }
		id.Owner = path.Join(self.GroupKind(), cmp.Or(label("claim-namespace"), self.Namespace), cmp.Or(label("claim-name"), label("composite")), place)
	}
	return id
}

// ChildName returns the name in the control plane for a composition resource name.
func (id Identity) ChildName(resourceName string) string {
	return Name(id.stem+"-"+resourceName, id.seed, resourceName)
}
