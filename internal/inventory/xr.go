package inventory

import (
	"cmp"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// DefaultSystemNamespace is the default of --system-namespace.
const DefaultSystemNamespace = "crossplane-system"

// An XR is the composite resource being reconciled.
type XR struct {
	kube.Ref
	stored.Identity
	UID  string
	Body *structpb.Struct
	// Claim is the XR's claim, or the namespaced XR that has handed over to it. Its name
	// is empty if there is none, which says nothing of the XR's rights.
	Claim     kube.Ref
	Requester Requester
	// System is the namespace, out of the teams' reach, for credentials, terms, locks and tickets.
	System string

	// Allowed holds the IDs in the annotation allow-deletion.
	Allowed map[string]bool
}

func readXR(body *structpb.Struct) XR {
	xr := XR{Ref: kube.RefOf(body), UID: kube.UID(body), Body: body, System: DefaultSystemNamespace, Allowed: map[string]bool{}}
	if !xr.Namespaced() {
		// In a namespaced XR, such a field would be its team's.
		xr.Claim = ClaimOf(body)
	}
	xr.Identity, xr.Requester = stored.IdentityOf(body, xr.Claim), requesterOf(xr.Ref, xr.Claim)
	for id := range strings.FieldsSeq(strings.ReplaceAll(kube.Annotation(body, stored.AnnotationAllowDeletion), ",", " ")) {
		xr.Allowed[id], xr.Allowed[strings.ToLower(id)] = true, true
	}
	return xr
}

// ClaimOf returns what a cluster-scoped XR names as its claim.
func ClaimOf(xr *structpb.Struct) kube.Ref {
	return wire.Read[kube.Ref](wire.Struct(xr, "spec", "claimRef"))
}

// unobserved lists what Crossplane has recorded as the XR's, and does not observe. It has
// either failed to apply such a resource, or someone has removed it.
func (inv *Inventory) unobserved() (refs []kube.Ref) {
	xr := inv.XR.Body
	listed := cmp.Or(wire.Get(xr, "spec", "crossplane", "resourceRefs"), wire.Get(xr, "spec", "resourceRefs")).GetListValue().GetValues()
	if len(listed) <= len(inv.Items) {
		return nil
	}
	for _, v := range listed {
		ref := wire.Read[kube.Ref](v.GetStructValue())
		if ref.Namespace = cmp.Or(inv.XR.Namespace, ref.Namespace); ref.Name != "" && inv.byKey[ref.Key()] == nil {
			refs = append(refs, ref)
		}
	}
	return refs
}

// Namespaced reports whether the XR can compose only in its own namespace.
func (x XR) Namespaced() bool { return x.Namespace != "" }

// HomeNamespace is the namespace of the XR or of its claim, if there is one.
func (x XR) HomeNamespace() string { return x.Requester.Namespace }

// SecretNamespace is where credentials are kept unless the input says otherwise.
func (x XR) SecretNamespace() string { return cmp.Or(x.Namespace, x.System) }

// SystemConfigMaps is the kind and the place of terms, locks and tickets.
func (x XR) SystemConfigMaps() kube.Ref { return kube.ConfigMapRef(x.System, "") }
