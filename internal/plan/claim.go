package plan

import (
	"cmp"

	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// A claimState is what is known of a guarded XR's claim.
type claimState int

const (
	claimUnknown claimState = iota
	claimGuarded
	claimDeleted
)

// findClaim looks the claim up once the XR has a guard. Only then can the XR outlive it.
func (p *Plan) findClaim() {
	if p.XR.Claim.Name == "" || p.Observed(stored.Guard) == nil && p.Observed(stored.ClaimGuard) == nil {
		return
	}
	body, fetched := p.Require(p.XR.Claim)
	// A new claim of that name has an XR of its own.
	another := cmp.Or(wire.String(body, "spec", "resourceRef", "name"), p.XR.Name) != p.XR.Name
	switch {
	case fetched && (body == nil || kube.Deleting(body) || another):
		p.claim = claimDeleted
	case p.Observed(stored.ClaimGuard) != nil:
		p.claim = claimGuarded
	// Crossplane copies a claim's in-use label to its XR, and takes it away again with the claim's
	// guard, unless the XR's own guard has set it first.
	case fetched && p.GuardInForce(stored.Guard):
		p.claim = claimGuarded
	}
}

// ClaimDeleted reports whether the XR's guard has made it outlive its claim.
func (p *Plan) ClaimDeleted() bool { return p.claim == claimDeleted }
