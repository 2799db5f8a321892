package plan

import (
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// contextKey holds a note from each earlier step of this function.
const contextKey = stored.Prefix + "steps"

// A note lets a later step of this function decide again. A step cannot tell a
// retired resource from a later step's, so only the last one knows all the Intents.
type note struct {
	// Step tells the steps apart. Crossplane hands a step its own context again
	// when it repeats the call with required resources.
	Step     string              `json:"step"`
	Intents  []*lifecycle.Intent `json:"intents,omitempty"`
	Complete bool                `json:"complete,omitempty"`
	Findings []reason.Finding    `json:"findings,omitempty"`
	Warnings []Warning           `json:"warnings,omitempty"`
	// Kept names what the step desires by a decision, and not for an entry.
	Kept []string `json:"kept,omitempty"`
}

// stepID is equal for all calls of one step. Two steps that wrap may have the same
// input, but are not handed the same resources.
func (p *Plan) stepID() string {
	// An input that was just decoded can be encoded again.
	input, _ := proto.MarshalOptions{Deterministic: true}.Marshal(p.req.GetInput())
	parts, handed := []string{string(input)}, p.req.GetDesired().GetResources()
	for _, name := range slices.Sorted(maps.Keys(handed)) {
		parts = append(parts, name, stored.EntryOf(handed[name].GetResource()))
	}
	return stored.Digest(parts...)
}

// inherit reads the notes of earlier steps, and takes back what the last of those
// has only kept.
func (p *Plan) inherit() {
	// The last step decides on these even if one in between has dropped the context.
	for _, name := range []string{stored.Ledger, stored.Guard, stored.ClaimGuard} {
		if stored.EntryOf(p.Earlier(name)) == stored.ProtectionEntry {
			p.Withdraw(name)
		}
	}
	notes := wire.Get(p.Context(), contextKey).GetListValue().GetValues()
	if len(notes) == 0 {
		return
	}
	own := p.stepID()
	var kept []string
	for _, v := range notes {
		if wire.String(v.GetStructValue(), "step") != own {
			n := wire.Read[note](v.GetStructValue())
			n.Intents = slices.DeleteFunc(n.Intents, func(i *lifecycle.Intent) bool { return i == nil })
			p.inherited, kept = append(p.inherited, n), n.Kept
		}
	}
	for _, n := range p.inherited {
		for _, intent := range n.Intents {
			if (intent.Withheld || intent.Manages) && !intent.Aim.Sure() {
				p.guessingEarlier = append(p.guessingEarlier, intent)
			}
		}
	}
	for _, name := range kept {
		// A step in between may have made the resource its own. A hand-written one has
		// no annotation of ours to tell that by.
		earlier, item := p.Earlier(name), p.Observed(name)
		if stored.EntryOf(earlier) != "" || item != nil && proto.Equal(earlier, wire.Encode(item.AsLastDesired())) {
			p.Withdraw(name)
		}
	}
}

// answerGuesses tells the entries of earlier steps that may mean an Item that it is
// this step's, and so no leftover.
func (p *Plan) answerGuesses(m *kube.Manifest, item *inventory.Item) {
	var ids []string
	for _, intent := range p.guessingEarlier {
		if intent.PerhapsMeans(&item.Item) {
			ids = append(ids, intent.Entry)
		}
	}
	if ids != nil {
		m.Annotate(stored.AnnotationNotMeantBy, strings.Join(ids, "\n"))
	}
}

// EarlierGuesses says, by composition resource name, why earlier steps are not sure
// of what they manage.
func (p *Plan) EarlierGuesses() map[string]string {
	guesses := map[string]string{}
	for _, n := range p.inherited {
		for _, intent := range n.Intents {
			guesses[intent.Slot] = intent.Missing
		}
	}
	return guesses
}

// ContextWithNote returns the pipeline's context with this step's note in it. A lone
// step leaves none if it has nothing to report, guesses nothing, and has declared all
// that exists: a later step would have nothing to decide.
func (p *Plan) ContextWithNote(kept []string, declaredAll bool) *structpb.Struct {
	own := note{Intents: p.intents(), Complete: p.complete(), Findings: p.ownFindings(), Warnings: p.warnings, Kept: kept}
	guesses := slices.ContainsFunc(own.Intents, func(i *lifecycle.Intent) bool { return i.Missing != "" })
	if p.inherited == nil && declaredAll && own.Findings == nil && !guesses {
		return wire.With(p.Context(), nil, contextKey)
	}
	own.Step = p.stepID()
	return wire.With(p.Context(), wire.Value(append(slices.Clip(p.inherited), own)), contextKey)
}
