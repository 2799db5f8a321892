package reply

import (
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
)

// conditionStalled is what kstatus, and so Flux, takes for a failure. It is needed as a
// fatal result leaves Ready as it was.
const conditionStalled = "Stalled"

// setStalled reports the first Finding that takes an edit. Crossplane never removes a condition,
// so it is set to false in an XR that has had it from this function, and left out of any other.
func setStalled(rsp *fnv1.RunFunctionResponse, p *plan.Plan, findings, holds []reason.Finding) {
	// A later step may take a hold back, so that counts only once the XR has shown it.
	shown := reason.Reason(kube.ConditionOf(p.XR.Body, reason.ConditionType).Reason)
	holds = slices.DeleteFunc(slices.Clone(holds), func(f reason.Finding) bool { return f.Reason != shown })
	stalling := slices.DeleteFunc(slices.Concat(findings, holds), func(f reason.Finding) bool { return !f.Reason.TakesAnEdit() })
	switch before := reason.Reason(kube.ConditionOf(p.XR.Body, conditionStalled).Reason); {
	case p.Relayed != nil && p.Relayed.Reason.TakesAnEdit():
		setCondition(rsp, plan.Condition{Type: conditionStalled, Holds: true, Problem: *p.Relayed})
	case len(stalling) > 0:
		setCondition(rsp, plan.Condition{Type: conditionStalled, Holds: true, Problem: reason.Summarize(stalling)})
	case before.TakesAnEdit() || before == reason.NoEditNeeded:
		setCondition(rsp, plan.Condition{Type: conditionStalled, Problem: reason.Problem{Reason: reason.NoEditNeeded}})
	}
}
