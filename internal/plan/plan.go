// Package plan collects what the entries of one request ask for: their Intents,
// the resources that they declare, and what they want Crossplane to look up.
//
// Entries only ever add to a Plan. What becomes of a resource that they do not
// declare is for package lifecycle to decide.
package plan

import (
	"cmp"
	"maps"
	"slices"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/usage"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// MaxResponse is the size of the largest response that Crossplane accepts.
const MaxResponse = 4 << 20

// A Plan is what one step asks for. It never changes the request.
type Plan struct {
	*inventory.Inventory
	// Now tells whether a kubeconfig has expired, and whether a nudge or a rotation is due.
	Now time.Time
	// Faults make the response fatal, so that Crossplane changes nothing.
	Faults fault.List
	// Listed is true once the Plan has an Entry for all that the step's input has.
	// Until then, no resource counts as one whose entry was removed.
	Listed bool
	// Confined is true if a team's grants hold for the entries.
	Confined bool
	// SharesConfigs is true if the XR may use the ProviderConfigs of its KymaClusters.
	SharesConfigs bool
	// Outlook is what the input will compose once no entry waits any more.
	Outlook Outlook
	// LookWithin, if set, is how soon the next reconcile must come even while the
	// XR's circuit breaker drops the events that would bring one.
	LookWithin time.Duration
	// DueIn, if set, is how soon there is something to do that no event will tell of.
	DueIn time.Duration

	Requirements map[string]*fnv1.ResourceSelector
	// Status is nil if the step sets no field of the XR's status.
	Status     *structpb.Struct
	Conditions []Condition
	// Relayed, if set, is another XR's ServicesReady, which this XR repeats word for word.
	Relayed *reason.Problem
	// Fixed lists, by the ID of an entry, its fields that the API server lets no one edit.
	Fixed map[string][]string
	// Expected lists what the input takes to exist.
	Expected []Expectation

	req *fnv1.RunFunctionRequest
	// earlier is what earlier steps desire, less what this one has withdrawn.
	earlier   map[string]*fnv1.Resource
	inherited []note
	// guessingEarlier lists the entries of earlier steps that are about to create a guess.
	guessingEarlier []*lifecycle.Intent

	entries  []*Entry
	byID     map[string]*Entry
	declared map[string]*Declaration
	uses     []lifecycle.Use
	ends     map[string]usage.End
	// leftBehind holds, by key, what the XR refers to and another XR controls.
	leftBehind map[string]*Foreign
	claim      claimState
	warnings   []Warning
	// unanswered is true if Crossplane has yet to answer a requirement.
	unanswered, answered bool
}

// An Outlook counts composed resources.
type Outlook struct{ Resources, Usages int }

// A Warning tells of something that happens once, and cannot be undone.
type Warning struct {
	Reason  string `json:"reason"`
	Message string `json:"message"`
}

// A Condition is one of the XR's besides ServicesReady.
type Condition struct {
	Type  string
	Holds bool
	reason.Problem
}

// New starts the Plan for a request.
func New(req *fnv1.RunFunctionRequest, now time.Time) *Plan {
	p := &Plan{
		Inventory:    inventory.Read(req.GetObserved()),
		Now:          now,
		Requirements: map[string]*fnv1.ResourceSelector{},
		req:          req,
		earlier:      maps.Clone(req.GetDesired().GetResources()),
		byID:         map[string]*Entry{},
		declared:     make(map[string]*Declaration, len(req.GetObserved().GetResources())),
		ends:         map[string]usage.End{},
	}
	p.inherit()
	p.findLeftBehind()
	return p
}

// Due asks for a reconcile once that time has passed.
func (p *Plan) Due(in time.Duration) {
	in = in.Truncate(time.Second) + time.Second
	p.DueIn = min(cmp.Or(p.DueIn, in), in)
}

// Context returns the pipeline's context.
func (p *Plan) Context() *structpb.Struct { return p.req.GetContext() }

// Entries returns this step's entries, in the order in which they were added.
func (p *Plan) Entries() []*Entry { return p.entries }

// HasEntry reports whether this step has an entry with that ID.
func (p *Plan) HasEntry(id string) bool { return p.byID[id] != nil }

// Desired reports whether this step has declared a name, or an earlier one desires it.
func (p *Plan) Desired(name string) bool { return p.declared[name] != nil || p.earlier[name] != nil }

// Earlier returns the resource of that name that earlier steps desired, or nil.
func (p *Plan) Earlier(name string) *structpb.Struct { return p.earlier[name].GetResource() }

// EarlierNames lists the resources that earlier steps desired.
func (p *Plan) EarlierNames() []string { return slices.Sorted(maps.Keys(p.earlier)) }

// Withdraw takes an earlier step's resource out of the desired state.
func (p *Plan) Withdraw(name string) { delete(p.earlier, name) }

// Withdrawn reports whether Withdraw has taken out the resource of that name.
func (p *Plan) Withdrawn(name string) bool {
	return p.earlier[name] == nil && p.req.GetDesired().GetResources()[name] != nil
}

// Amend replaces the body of an earlier step's resource.
func (p *Plan) Amend(name string, body *structpb.Struct) {
	old := p.earlier[name]
	p.earlier[name] = &fnv1.Resource{Resource: body, Ready: old.GetReady(), ConnectionDetails: old.GetConnectionDetails()}
}

// EarlierXR returns the XR as earlier steps desire it.
func (p *Plan) EarlierXR() *structpb.Struct { return p.req.GetDesired().GetComposite().GetResource() }

// SetStatus sets one field of the XR's status, beside those of earlier steps.
func (p *Plan) SetStatus(v *structpb.Value, path ...string) {
	if p.Status == nil {
		p.Status = wire.Struct(p.EarlierXR(), "status")
	}
	p.Status = wire.With(p.Status, v, path...)
}

// KeepStatus gives a field of the XR's status the value that it has now.
// Crossplane would remove one that is left out.
func (p *Plan) KeepStatus(path ...string) {
	if v := wire.Get(wire.Struct(p.XR.Body, "status"), path...); v != nil {
		p.SetStatus(v, path...)
	}
}

// Warn adds a Warning, unless this step or an earlier one has given it already.
func (p *Plan) Warn(w Warning) {
	given := slices.ContainsFunc(p.inherited, func(n note) bool { return slices.Contains(n.Warnings, w) })
	if !given && !slices.Contains(p.warnings, w) {
		p.warnings = append(p.warnings, w)
	}
}

// Warnings returns this step's Warnings.
func (p *Plan) Warnings() []Warning { return p.warnings }

// Findings returns what the entries of this step and of earlier ones have reported.
func (p *Plan) Findings() []reason.Finding {
	var all []reason.Finding
	for _, n := range p.inherited {
		all = append(all, n.Findings...)
	}
	return append(all, p.ownFindings()...)
}

func (p *Plan) ownFindings() []reason.Finding {
	var all []reason.Finding
	for _, e := range p.entries {
		for _, problem := range e.problems {
			all = append(all, reason.Finding{Subject: e.Intent.Subject, Problem: problem})
		}
	}
	return all
}
