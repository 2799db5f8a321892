package plan

import (
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/stored"
)

// A claimState is what is known of a guarded XR's claim.
type claimState int

const (
	claimUnknown claimState = iota
	claimStays
	claimDeleted
)

// findClaim looks the claim up once the XR has a guard. Only then can the XR outlive it.
func (p *Plan) findClaim() {
	if p.XR.Claim.Name == "" || p.Observed(stored.Guard) == nil && p.Observed(stored.ClaimGuard) == nil {
		return
	}
	switch body, fetched := p.Require(p.XR.Claim); {
	case fetched && (body == nil || kube.Deleting(body)):
		p.claim = claimDeleted
	case fetched || p.Observed(stored.ClaimGuard) != nil:
		p.claim = claimStays
	}
}

// ClaimDeleted reports whether the XR's guard has made it outlive its claim.
func (p *Plan) ClaimDeleted() bool { return p.claim == claimDeleted }
