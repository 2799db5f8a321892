package preview

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"slices"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/kymafn/source"
	"github.com/functionkyma/function-kyma/internal/kymafn/subject"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/sim"
	"github.com/functionkyma/function-kyma/internal/stored"
)

// A Rendering is an XR once it has settled.
type Rendering struct {
	Report
	XR sim.Object
	// Desired is what the pipeline asks for, and Observed how that then looks on the control
	// plane. Required is what else the function has read there. All are sorted.
	Desired, Observed, Required []sim.Object
	// Results are those of the last round, and Context is the pipeline's at its end.
	Results []Result
	Context sim.Object

	// Entries are in the order of creation.
	Entries []Entry
	// Unready has a line for each thing that keeps the XR from becoming ready, or is nil.
	Unready error
}

// A Result is one of a step.
type Result struct {
	Step string
	*fnv1.Result
}

// An Entry is one of an input.
type Entry struct {
	// Name and WaitsFor are as in messages, such as instances.db.
	Name     string
	WaitsFor []string
	// Off is true if when leaves the entry out, and Empty for a loop without items.
	Off, Empty bool
	Targets    []Target
}

// A Target is a resource that an entry manages or reads.
type Target struct {
	kube.Ref
	// Cluster and Detail are as in a Change.
	Cluster, Detail string
	Policy          lifecycle.Policy
	Protected       bool
}

func (a *actor) rendering() (Rendering, error) {
	desired, err := a.Desired()
	if err != nil {
		return Rendering{}, err
	}
	r := Rendering{Report: a.report(), XR: a.Object, Context: sim.From(a.Response.GetContext()), Entries: a.entries(), Unready: a.unready()}
	composed, required := a.Composed(), map[string]sim.Object{}
	for _, name := range slices.Sorted(maps.Keys(desired)) {
		r.Desired = append(r.Desired, desired[name])
		if o := composed[name]; o != nil {
			r.Observed = append(r.Observed, o)
		}
	}
	for _, answer := range a.Request.GetRequiredResources() {
		for _, item := range answer.GetItems() {
			o := sim.From(item.GetResource())
			required[o.Key()] = o
		}
	}
	r.Required = (&sim.Cluster{Objects: required}).All("")
	for i, rsp := range a.responses {
		for _, result := range rsp.GetResults() {
			r.Results = append(r.Results, Result{a.subject.Steps[i].Name, result})
		}
	}
	return r, nil
}

func (a *actor) entries() (entries []Entry) {
	targets := map[string][]Target{}
	for _, item := range a.items() {
		if item.Role != lifecycle.Service && item.Role != lifecycle.Copy && !hasServicesOfItsOwn(item) {
			continue
		}
		h := holding{item, a.w.placeOf(item)}
		t := Target{Ref: item.TargetRef, Cluster: a.clusterName(h.cluster), Detail: describe(sim.From(item.Declared)), Policy: h.policy(), Protected: item.Safeguards.Protected}
		if !item.Manages {
			t.Policy = lifecycle.Observes
		}
		targets[item.Whole] = append(targets[item.Whole], t)
	}

	var all []*plan.Entry
	for _, r := range a.ours {
		all = append(all, r.Plan.Entries()...)
	}
	hasItems := map[string]bool{}
	for _, e := range all {
		hasItems[e.Intent.Loop] = true
	}
	round := func(e *plan.Entry) int { return cmp.Or(a.firstRound[e.ID], math.MaxInt) }
	slices.SortStableFunc(all, func(x, y *plan.Entry) int { return cmp.Compare(round(x), round(y)) })
	for _, e := range all {
		if e.ID != e.Intent.Whole || hasItems[e.ID] || e.ID == stored.StatusEntry || e.ID == stored.ClassEntry && targets[e.ID] == nil {
			continue
		}
		entry := Entry{Name: e.Intent.Subject, Off: e.Intent.On.Certainty != lifecycle.Unknown && !e.Intent.On.Value, Empty: e.Intent.Loops, Targets: targets[e.ID]}
		if aim := e.Intent.Aim; entry.Targets == nil && !entry.Off && !entry.Empty && e.Intent.Policy.Value == lifecycle.Observes {
			entry.Targets = []Target{{Ref: kube.Ref{Kind: aim.Kind, Namespace: aim.Namespace.Value, Name: aim.Name.Value}, Policy: lifecycle.Observes}}
		}
		for _, path := range e.After {
			entry.WaitsFor = append(entry.WaitsFor, path.String())
		}
		entries = append(entries, entry)
	}
	return entries
}

// unready locates each finding at the field that its message starts with, or else at its entry.
func (a *actor) unready() error {
	errs := []error{a.refused}
	findings := a.last().Findings
	explained := slices.ContainsFunc(findings, func(f reason.Finding) bool { return !f.Reason.InProgress() })
	for _, f := range findings {
		step, _ := a.entryOf(f.Subject)
		at := func(path string) source.Position { return a.locate(step, path) }
		path, _, _ := strings.Cut(f.Message, " ")
		switch {
		case f.Reason == reason.ParametersInvalid:
			errs = append(errs, subject.Located(fault.Parse(f.Message), at))
		case f.Reason == reason.Waiting && explained:
		case f.Reason == reason.InputNotFound || f.Reason == reason.NotGranted:
			errs = append(errs, at(path).Errorf("%s: %s: %s", f.Subject, f.Reason, f.Message))
		default:
			errs = append(errs, at(f.Subject).Errorf("%s: %s: %s", f.Subject, f.Reason, f.Message))
		}
	}
	return errors.Join(errs...)
}
