// Package engine takes a Services input through its entries in order. For each
// it evaluates the expressions, checks the result, works out what it waits for,
// and hands it to the package of its kind.
package engine

import (
	"maps"

	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/internal/btp"
	"github.com/functionkyma/function-kyma/internal/document"
	"github.com/functionkyma/function-kyma/internal/expr"
	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/hana"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/tenancy"
	"github.com/functionkyma/function-kyma/internal/usage"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// environmentKey is where function-environment-configs puts the environment.
const environmentKey = "apiextensions.crossplane.io/environment"

// An Engine is safe for concurrent use.
type Engine struct{ compiler *expr.Compiler }

// New returns an Engine.
func New() (*Engine, error) {
	compiler, err := expr.NewCompiler()
	return &Engine{compiler: compiler}, err
}

// Compiler returns the compiler whose cache the Engine uses.
func (g *Engine) Compiler() *expr.Compiler { return g.compiler }

// Options say where an input comes from.
type Options struct {
	document.Options
	// Variables are further variables for expressions.
	Variables map[string]*structpb.Value
	// Moves say where the user writes the fields of an input that was built from something else.
	Moves fault.Moves
	// Parameters, if set, is where the user writes the variable of that name.
	Parameters *field.Path
	// Hold, if set, is why no cluster may be reached. All that exists stays.
	Hold *reason.Problem
	// Confined holds each entry to the team's grants, as enforceGrants does.
	Confined bool
	// Import is btp.Request's, for every instance and binding.
	Import string
	// Admit is delivery.Request's, for every delivery. It may be nil.
	Admit func(target *field.Path, kymaCluster, namespace string) *reason.Problem
}

// A State is what came of one entry.
type State struct {
	// Off is true if when leaves the entry out.
	Off   bool
	Ready bool
	// Holders are what a Usage must name to keep the entry from being deleted.
	Holders []usage.End

	// Service is set for an instance or a binding, and Mapping for a mapping.
	Service btp.Service
	Mapping hana.Mapping

	// intent is the entry's, and guess the first Gap on which its when or its target rests.
	intent *lifecycle.Intent
	guess  *expr.Gap
	// place is where an instance is, if grants hold for it.
	place tenancy.Place
	// externalName is the Gap on which the name in BTP rests, if any.
	externalName *expr.Gap

	// held is true for items of which it is not known whether their loop has them.
	held bool
	// doubt is the Gap by which it is a guess that the loop has them, or lacks them.
	doubt *expr.Gap
}

// States holds what came of each entry.
type States map[document.Name]State

// run is one pass over one input.
type run struct {
	*plan.Plan
	options Options
	scope   *expr.Scope
	doc     *document.Document
	states  States
	loops   map[document.Name]*loop
	// evaluations has one for each entry and item so far, and count is what the limit counts.
	evaluations []*evaluation
	count       int

	defaults    document.TopLevel
	defaultGaps expr.Gaps
	connections map[connectionKey]connection
	occupants   map[string]occupant
	adminStores hana.Stores
	// instances finds an instance entry by its target.
	instances map[string]*document.Entry
	// covers finds the mapping entries by what they map.
	covers map[mappedScope][]cover
	// behind remembers the results of statusIsBehind, by the part of the input's status.
	behind map[*structpb.Value]bool
}

// Run adds an input's entries to a Plan.
func (g *Engine) Run(p *plan.Plan, input *structpb.Struct, o Options) States {
	earlier := len(p.Faults)
	r := g.start(p, input, o)
	defer r.blame(earlier)
	if r.doc == nil {
		return nil
	}
	r.enforce()
	p.Listed = r.options.Hold == nil
	r.readDefaults()
	r.noteEarlierTargets()
	// All entries are added first, so that each can tell a resource of a later one
	// from one whose entry has left.
	for _, d := range r.doc.Entries {
		if r.evaluation(d); d.Loop == nil {
			r.count++
		}
	}
	for _, v := range r.evaluations[:len(r.doc.Entries)] {
		if v.d.Loop != nil {
			v.loop()
		} else {
			r.states[v.d.Name] = v.evaluate()
		}
	}
	p.Outlook = r.outlook()
	r.status()
	return r.states
}

// Check finds the faults of an input that show without evaluating anything. It
// returns the entries that the input has.
func (g *Engine) Check(p *plan.Plan, input *structpb.Struct, o Options) map[document.Name]*document.Entry {
	earlier := len(p.Faults)
	r := g.start(p, input, o)
	defer r.blame(earlier)
	if r.doc == nil {
		return nil
	}
	r.defaults = checkOnly[document.TopLevel](r, r.doc.Defaults, o.Path, &r.defaultGaps)
	r.checkDefaults()
	for _, d := range r.doc.Entries {
		r.evaluation(d).checkUnevaluated()
	}
	return r.doc.ByName
}

func (g *Engine) start(p *plan.Plan, input *structpb.Struct, o Options) *run {
	r := &run{
		Plan:        p,
		options:     o,
		scope:       g.compiler.NewScope(&p.Faults),
		states:      States{},
		loops:       map[document.Name]*loop{},
		covers:      map[mappedScope][]cover{},
		connections: map[connectionKey]connection{},
		occupants:   map[string]occupant{},
		instances:   map[string]*document.Entry{},
		behind:      map[*structpb.Value]bool{},
	}
	object := func(s *structpb.Struct) *structpb.Value {
		if s == nil {
			s = &structpb.Struct{Fields: map[string]*structpb.Value{}}
		}
		return structpb.NewStructValue(s)
	}
	r.scope.Variables = map[string]*structpb.Value{
		expr.XR:          object(p.XR.Body),
		expr.Context:     object(p.Context()),
		expr.Environment: object(wire.Struct(p.Context(), environmentKey)),
		expr.Instances:   object(nil),
		expr.Bindings:    object(nil),
		expr.Mappings:    object(nil),
	}
	maps.Copy(r.scope.Variables, o.Variables)
	r.doc = document.Parse(p, r.scope, input, o.Options)
	return r
}

func (r *run) readDefaults() {
	v := structpb.NewStructValue(r.doc.Defaults)
	if !r.options.Literal {
		v = r.scope.Eval(v, r.options.Path, func(use expr.Use) bool {
			if gap := r.ownStatusGuess(use); gap != nil {
				r.defaultGaps.AddGuess(use.Path, *gap)
			}
			_, readsEntry := document.Referent(use.Ref)
			return !readsEntry && use.Ref[0] != expr.Cluster
		}, &r.defaultGaps)
	}
	var faults fault.List
	r.defaults = wire.Decode[document.TopLevel](v, r.options.Path, &faults)
	r.Faults.Append(r.defaultGaps.Excuse(faults)...)
	r.checkDefaults()
}

func (r *run) checkDefaults() {
	var faults fault.List
	r.validateDefaults(r.defaults.Defaults, r.options.Path, &faults)
	faults = r.defaultGaps.Excuse(faults)
	r.Faults.Merge(faults, r.defaultGaps.Unknown)

	// A faulty default counts as unknown, or every entry would repeat its fault.
	for _, f := range r.Faults {
		r.defaultGaps.Unknown = append(r.defaultGaps.Unknown, f.Path)
	}
}

// checkOnly decodes what is written out, and notes the rest as unknown.
func checkOnly[T any](r *run, fields *structpb.Struct, path *field.Path, gaps *expr.Gaps) T {
	return wire.Decode[T](r.scope.Skip(structpb.NewStructValue(fields), path, gaps), path, &r.Faults)
}

// outlook counts what the entries that are on will compose. An entry is created only
// once those before it are, so the response alone would show that too late.
func (r *run) outlook() (o plan.Outlook) {
	var uses []lifecycle.Use
	for _, v := range r.evaluations {
		if v.d.Loop != nil || r.states[v.d.Name].Off {
			continue
		}
		o.Resources++
		for _, other := range v.after {
			if !r.states[other.Name].Off {
				uses = append(uses, lifecycle.Use{By: v.d.ID, Of: other.ID})
			}
		}
	}
	// To find the implied ones takes time, which is worth it only if they are many.
	if o.Usages = len(uses); o.Usages > document.MaxEntries {
		o.Usages = len(lifecycle.Essential(uses))
	}
	return o
}
