package plan

import (
	"maps"
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// Crossplane repeats a call until two responses in a row have the same requirements, and
// fails the reconcile after six. Each answer can lead to a further requirement, so the sixth
// response repeats those of the fifth. It declares nothing, as it lacks answers, and the
// next reconcile starts with the answers that this one has got to.

// MaxCalls is how often Crossplane calls a step in one reconcile, at most.
const MaxCalls = 6

// callsKey holds a callNote in the context, and only between two calls of one step.
const callsKey = stored.Prefix + "calls"

type callNote struct {
	// Number counts the calls so far, and Limit is that of the last.
	Number int `json:"number"`
	Limit  int `json:"limit"`
	// Asked is a digest of the keys that were required. Repeat has the requirements
	// themselves, in the call before the last.
	Asked  string `json:"asked"`
	Repeat string `json:"repeat,omitempty"`
}

// A Call is what a response says to get its answers.
type Call struct {
	Requirements *fnv1.Requirements
	Context      *structpb.Struct
	// Number is 1 for the first call of a reconcile. Last is true if no other is needed or allowed.
	Number int
	Last   bool
}

// Ask returns the Call for a response with that context.
func (p *Plan) Ask(context *structpb.Struct) Call {
	before := wire.Read[callNote](wire.Struct(p.Context(), callsKey))
	c := Call{Context: wire.With(context, nil, callsKey), Number: before.Number + 1, Last: true}
	if len(p.Requirements) > 0 {
		c.Requirements = &fnv1.Requirements{Resources: p.Requirements}
	}
	if before.Number == 0 && !p.unanswered {
		return c
	}

	next := callNote{Number: c.Number, Limit: before.Limit, Asked: stored.Digest(slices.Sorted(maps.Keys(p.Requirements))...)}
	switch repeated := new(fnv1.Requirements); {
	case next.Asked == before.Asked:
		return c
	case before.Repeat != "" && protojson.Unmarshal([]byte(before.Repeat), repeated) == nil:
		c.Requirements = repeated
		return c
	case before.Number == 0 && p.answered:
		// Crossplane has handed in the last reconcile's answers, and may have called once with older ones.
		next.Limit = MaxCalls - 1
	case before.Number == 0:
		next.Limit = MaxCalls
	}
	if next.Number == next.Limit-1 {
		text, _ := protojson.Marshal(c.Requirements) // It holds only text that was decoded.
		next.Repeat = string(text)
	}
	c.Context, c.Last = wire.With(context, wire.Value(next), callsKey), false
	return c
}

// CutShort reports whether Crossplane will apply this response though it lacks an answer.
func (p *Plan) CutShort() bool {
	return p.unanswered && wire.String(p.Context(), callsKey, "repeat") != ""
}

// Abstain holds every entry. What they have declared may rest on an answer that is missing.
func (p *Plan) Abstain() {
	for name := range p.declared {
		// An admin store that this step has joined is still the earlier step's.
		if earlier := p.req.GetDesired().GetResources()[name]; kube.Annotation(earlier.GetResource(), stored.AnnotationAdminSource) != "" {
			p.earlier[name] = earlier
		}
	}
	clear(p.declared)
	p.uses, p.warnings, p.Relayed = nil, nil, nil
	for _, e := range p.entries {
		e.uses, e.Intent.Slot, e.Intent.Manages, e.Intent.Done = nil, "", false, false
	}
	if p.ownFindings() == nil && p.entries != nil {
		p.entries[0].Report(reason.Problemf(reason.Waiting, "waits for Crossplane to look up more than one reconcile allows"))
	}
}
