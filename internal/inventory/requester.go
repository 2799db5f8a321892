package inventory

import (
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/stored"
)

// A Form is a way to ask for an XR. The zero value has the fewest rights.
type Form int

// The forms.
const (
	// Namespaced is a namespaced XR, or the XR to which one has handed over.
	Namespaced Form = iota
	// Claim is the XR of a claim.
	Claim
	// Platform is any other XR. It is cluster-scoped, so no team can have made it.
	Platform
)

// A Requester says who is asking for an XR. Grants go by it.
type Requester struct {
	Form Form
	// Namespace and Name are those of what the requester has written. The platform has no namespace.
	Namespace, Name string
}

func requesterOf(xr, claim kube.Ref) Requester {
	switch {
	case xr.Namespace != "" || stored.IsNamespacedKind(xr):
		return Requester{Namespaced, xr.Namespace, xr.Name}
	case stored.IsNamespacedKind(claim):
		return Requester{Namespaced, claim.Namespace, claim.Name}
	case claim != kube.Ref{}:
		return Requester{Claim, claim.Namespace, claim.Name}
	}
	return Requester{Form: Platform, Name: xr.Name}
}

// IsTeam reports whether the requester is confined to a namespace.
func (r Requester) IsTeam() bool { return r.Form != Platform }
