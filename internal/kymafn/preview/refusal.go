package preview

import (
	"cmp"
	"slices"
	"strings"

	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
)

// refusals adds a line for each thing that still stands in the way once the play rests.
func (p *planner) refusals() {
	if p.refused != nil {
		c := p.change(Refuse, p.Object.Ref(), "", string(reason.DeletionFailed))
		c.Detail = "Crossplane applies nothing, as it " + strings.ReplaceAll(p.refused.Error(), "\n", ", and ")
		p.Changes = append(p.Changes, c)
		// Another XR of the fleet may let go of what is to be dropped.
		for _, item := range p.items() {
			if p.desired[item.Name] == nil {
				p.w.note(p.alters, item)
			}
		}
	}
	findings := p.last().Findings
	// An entry that only waits for one that is refused is no news.
	explained := slices.ContainsFunc(findings, func(f reason.Finding) bool { return !f.Reason.InProgress() })
	for _, f := range findings {
		switch {
		case slices.Contains(troubles, f.Reason):
			p.warnings = append(p.warnings, f.Subject+": "+f.Message)
		case f.Reason == reason.Retiring && !p.keeps(f.About):
		case f.Reason != reason.Waiting || !explained:
			p.refuse(f)
		}
	}
}

// keeps reports whether the XR still manages a resource.
func (p *planner) keeps(ref kube.Ref) bool { return p.holdingOf(ref) != nil }

func (p *planner) holdingOf(ref kube.Ref) *holding {
	for _, h := range p.after {
		if h.TargetRef.Key() == ref.Key() {
			return h
		}
	}
	return nil
}

func (p *planner) refuse(f reason.Finding) {
	ref, entry := f.About, f.Subject
	if _, e := p.entryOf(f.Subject); e != nil {
		entry = e.ID
		if ref.Name == "" {
			ref = targetOf(e)
		}
	}
	if ref.Kind == "" {
		ref = p.Object.Ref()
	}
	c := p.change(Refuse, ref, entry, string(f.Reason))
	if h := p.holdingOf(f.About); h != nil {
		c.Entry, c.Cluster = cmp.Or(h.Entry, h.Name), p.clusterName(h.cluster)
		p.w.note(p.alters, h.Item)
	}
	for _, item := range p.items() {
		if item.Entry == entry {
			p.w.note(p.alters, item)
		}
	}
	c.Detail = f.Message
	p.Changes = append(p.Changes, c)
}

// entryOf finds the entry that messages call by a name, and its step.
func (a *actor) entryOf(name string) (step int, _ *plan.Entry) {
	for step, r := range a.ours {
		for _, e := range r.Plan.Entries() {
			if e.Intent.Subject == name {
				return step, e
			}
		}
	}
	return len(a.replies) - 1, nil
}

// targetOf returns what an entry names, as far as that is known.
func targetOf(e *plan.Entry) kube.Ref {
	aim := e.Intent.Aim
	if aim.Kind == lifecycle.KindMapping {
		return kube.Ref{Kind: aim.Kind}
	}
	for _, item := range e.Own() {
		// An item whose element is missing names nothing, and stands for what it has.
		if e.Intent.Loop != "" && aim.Kind == "" && item.Role == lifecycle.Service {
			return item.TargetRef
		}
	}
	return kube.Ref{Kind: aim.Kind, Namespace: aim.Namespace.Value, Name: aim.Name.Value}
}
