package inventory

import (
	"cmp"
	"sync"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// DefaultSecretNamespace holds a cluster-scoped XR's credentials.
const DefaultSecretNamespace = "crossplane-system"

// An XR is the composite resource being reconciled.
type XR struct {
	kube.Ref
	stored.Identity
	UID  string
	Body *structpb.Struct
	// Claim is the XR's claim. Its name is empty if there is none.
	Claim kube.Ref

	listed func() map[kube.Ref]bool
}

func readXR(body *structpb.Struct) XR {
	claim := wire.Read[kube.Ref](wire.Struct(body, "spec", "claimRef"))
	return XR{
		Ref: kube.RefOf(body), Identity: stored.IdentityOf(body, claim), UID: kube.UID(body), Body: body, Claim: claim,
		listed: sync.OnceValue(func() map[kube.Ref]bool { return resourceRefs(body) }),
	}
}

func resourceRefs(xr *structpb.Struct) map[kube.Ref]bool {
	all := map[kube.Ref]bool{}
	for _, v := range cmp.Or(wire.Get(xr, "spec", "crossplane", "resourceRefs"), wire.Get(xr, "spec", "resourceRefs")).GetListValue().GetValues() {
		all[kube.Ref{Kind: wire.String(v.GetStructValue(), "kind"), Name: wire.String(v.GetStructValue(), "name")}] = true
	}
	return all
}

// Namespaced reports whether the XR can compose only in its own namespace.
func (x XR) Namespaced() bool { return x.Namespace != "" }

// HomeNamespace is the namespace of the XR or of its claim, if there is one.
func (x XR) HomeNamespace() string { return cmp.Or(x.Namespace, x.Claim.Namespace) }

// SecretNamespace is where credentials are kept unless the input says otherwise.
func (x XR) SecretNamespace() string { return cmp.Or(x.Namespace, DefaultSecretNamespace) }

// Lists reports whether Crossplane has recorded a resource as one of the XR's.
func (x XR) Lists(r kube.Ref) bool { return x.listed()[kube.Ref{Kind: r.Kind, Name: r.Name}] }
