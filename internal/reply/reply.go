// Package reply turns a Plan, and what package lifecycle decides of it, into the
// response.
package reply

import (
	"cmp"
	"errors"
	"slices"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/crossplane/function-sdk-go/response"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// maxCondition is the longest message that a condition may have.
const maxCondition = 30_000

// Options are the server's settings that a response depends on.
type Options struct {
	// TTL is how long a response lasts while the XR is at rest.
	TTL time.Duration
	// MaxRequest is the size of the largest request that the server accepts.
	MaxRequest int
}

// A Reply is a response, and how it came about.
type Reply struct {
	Response *fnv1.RunFunctionResponse
	Plan     *plan.Plan
	// Decisions has one for each of the Plan's Items, unless the response is fatal.
	Decisions []lifecycle.Decision
	// Findings are all that ServicesReady sums up.
	Findings []reason.Finding
	// Calls is how many calls the step took in this reconcile, or 0 if Crossplane calls again.
	Calls int
}

// To returns the Reply to a request, whose Plan is p.
func To(req *fnv1.RunFunctionRequest, p *plan.Plan, o Options) Reply {
	if len(p.Faults) > 0 {
		return fatal(req, p, o)
	}
	outcome := lifecycle.Decide(p.Close())
	r := render(p, outcome)
	if p.CutShort() {
		p.Abstain()
		p.Due(idleTTL)
		outcome = lifecycle.Decide(p.Close())
		r = render(p, outcome)
	}

	findings := append(p.Findings(), r.blocks...)
	slices.SortFunc(r.waits, func(a, b reason.Finding) int {
		return cmp.Or(cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.Message, b.Message))
	})
	all := slices.Concat(findings, r.holds, r.waits)
	summary := *cmp.Or(p.Relayed, new(reason.Summarize(all)))

	call := p.Ask(p.ContextWithNote(r.kept, r.declaredAll))
	rsp := response.To(req, nextLook(p.XR.Body, summary, p.Now, min(o.TTL, cmp.Or(p.DueIn, o.TTL)), p.LookWithin))
	rsp.Desired = &fnv1.State{Composite: composite(req, p.Status, len(findings) == 0, r.holds != nil), Resources: r.resources}
	rsp.Context, rsp.Requirements = call.Context, call.Requirements
	setCondition(rsp, plan.Condition{Type: reason.ConditionType, Holds: summary.Reason == reason.Available, Problem: summary})
	for _, c := range p.Conditions {
		setCondition(rsp, c)
	}
	setStalled(rsp, p, findings, r.holds)
	for _, w := range p.Warnings() {
		response.Warning(rsp, errors.New(w.Message)).TargetCompositeAndClaim().WithReason(w.Reason)
	}

	if checkSize(req, rsp, p, r.grows, o.MaxRequest); len(p.Faults) > 0 {
		return fatal(req, p, o)
	}
	reply := Reply{Response: rsp, Plan: p, Decisions: outcome.Decisions, Findings: all}
	if call.Last {
		reply.Calls = call.Number
	}
	return reply
}

// fatal passes on what earlier steps desired. Crossplane applies and deletes nothing.
func fatal(req *fnv1.RunFunctionRequest, p *plan.Plan, o Options) Reply {
	rsp, message := response.To(req, o.TTL), fault.Clip("invalid input: "+p.Faults.String(), maxCondition)
	response.Fatal(rsp, errors.New(message))
	rsp.Results[0].Reason, rsp.Results[0].Target = new(string(reason.InvalidInput)), fnv1.Target_TARGET_COMPOSITE_AND_CLAIM.Enum()
	problem := reason.Problem{Reason: reason.InvalidInput, Message: message}
	setCondition(rsp, plan.Condition{Type: reason.ConditionType, Problem: problem})
	setCondition(rsp, plan.Condition{Type: conditionStalled, Holds: true, Problem: problem})
	return Reply{Response: rsp, Plan: p, Calls: p.Ask(nil).Number}
}

// composite never calls the XR ready: other steps' resources count too. Held is true if
// a composed resource is to make it unready.
func composite(req *fnv1.RunFunctionRequest, status *structpb.Struct, ready, held bool) *fnv1.Resource {
	earlier := req.GetDesired().GetComposite()
	overruled := held && earlier.GetReady() == fnv1.Ready_READY_TRUE
	if ready && status == nil && !overruled {
		return earlier
	}
	xr := &fnv1.Resource{Resource: earlier.GetResource(), ConnectionDetails: earlier.GetConnectionDetails(), Ready: earlier.GetReady()}
	if status != nil {
		xr.Resource = wire.With(xr.GetResource(), structpb.NewStructValue(status), "status")
	}
	if !ready {
		xr.Ready = fnv1.Ready_READY_FALSE
	} else if overruled {
		xr.Ready = fnv1.Ready_READY_UNSPECIFIED
	}
	return xr
}

func setCondition(rsp *fnv1.RunFunctionResponse, c plan.Condition) {
	set := response.ConditionFalse
	if c.Holds {
		set = response.ConditionTrue
	}
	if condition := set(rsp, c.Type, string(c.Reason)).TargetCompositeAndClaim(); c.Message != "" {
		condition.WithMessage(c.Message)
	}
}
