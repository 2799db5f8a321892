package reply

import (
	"maps"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/usage"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// A rendering is the desired state that a Plan and its Decisions add up to.
type rendering struct {
	plan      *plan.Plan
	resources map[string]*fnv1.Resource
	// kept names what is desired by a Decision alone, which a later step may revise.
	kept []string
	// declaredAll is true if every Item is declared by this step or an earlier one.
	declaredAll bool
	// grows is true if anything is created or changed.
	grows bool
	// blocks make the XR unready, and waits do not.
	blocks, waits []reason.Finding
	// holds make it unready through one of the kept resources, so that a later step can
	// still take that back.
	holds []reason.Finding
}

func render(p *plan.Plan, outcome lifecycle.Outcome) *rendering {
	r := &rendering{plan: p, resources: make(map[string]*fnv1.Resource, len(p.Items)), declaredAll: true}
	for i, item := range p.Items {
		r.item(item, outcome.Decisions[i])
		r.explain(item, outcome.Decisions[i])
	}
	for _, use := range outcome.NewUses {
		r.newUsage(use)
	}
	for name, d := range p.Declarations() {
		r.resources[name], r.grows = &fnv1.Resource{Resource: d.Body, Ready: fnv1.Ready_READY_TRUE}, r.grows || !d.Applied
	}
	for _, name := range p.UnreadyNames() {
		if resource := r.resources[name]; resource != nil {
			resource.Ready = fnv1.Ready_READY_FALSE
		}
	}
	r.protect(outcome)
	r.announce(outcome)
	maps.Copy(r.resources, p.EarlierResources())
	return r
}

func (r *rendering) item(item *inventory.Item, d lifecycle.Decision) {
	if d.Action != lifecycle.Update && r.plan.Earlier(item.Name) == nil {
		r.declaredAll = false
	}
	switch d.Action {
	case lifecycle.Leave, lifecycle.Forget, lifecycle.Delete:
	case lifecycle.Update:
		if item.Role == lifecycle.Usage && r.plan.Declarations()[item.Name] == nil {
			r.existingUsage(item, d)
		}
	case lifecycle.Keep:
		r.keep(item, d, r.held(item))
	case lifecycle.Disarm:
		r.keep(item, d, item.Disarmed(r.plan))
	case lifecycle.LetGo:
		r.keep(item, d, item.LettingGo())
	case lifecycle.Mark:
		m := item.AsLastDesired()
		m.Annotate(stored.AnnotationRetiring, string(d.Cause))
		r.keep(item, d, m)
	default:
		// To leave it out would delete it.
		r.plan.Faults.Add(field.NewPath("resources").Key(item.Name), "function-kyma cannot decide what becomes of it: please report this bug")
	}
}

// held returns an Item that stays as it is. A mirror that a team can read is fed only while
// its entry passes the grants, or each rotation would reach a team that has lost them.
func (r *rendering) held(item *inventory.Item) kube.Manifest {
	m := item.AsLastDesired()
	if r.plan.Confined && item.Role == lifecycle.Helper && item.Object.MirrorsInto(item.Ref.Namespace, r.plan.XR.Requester.Namespace) {
		m.Spec = wire.With(wire.Struct(item.Body, "spec"), nil, "connectionDetails")
	}
	return m
}

func (r *rendering) keep(item *inventory.Item, d lifecycle.Decision, m kube.Manifest) {
	if d.InUseChecked {
		m.Annotate(stored.AnnotationInUseChecked, "true")
	}
	// A hand-written resource that no entry has yet gets nothing of ours.
	if d.Entry != "" {
		m = r.plan.AsComposed(item.Name, d.Entry, m, item)
	}
	r.desire(item.Name, m)
	r.kept = append(r.kept, item.Name)
}

func (r *rendering) desire(name string, m kube.Manifest) {
	r.resources[name] = &fnv1.Resource{Resource: wire.Encode(m), Ready: fnv1.Ready_READY_TRUE}
}

func (r *rendering) existingUsage(item *inventory.Item, d lifecycle.Decision) {
	by, byKnown := r.plan.End(item.Use.By)
	of, ofKnown := r.plan.End(item.Use.Of)
	if !byKnown || !ofKnown {
		r.keep(item, d, item.AsLastDesired())
		return
	}
	r.desire(item.Name, r.plan.AsComposed(item.Name, d.Entry, usage.Between(by, of), item))
}

func (r *rendering) newUsage(use lifecycle.Use) {
	by, byKnown := r.plan.End(use.By)
	of, ofKnown := r.plan.End(use.Of)
	var name string
	var m kube.Manifest
	switch {
	case use.By == "":
		name, m = stored.InUseCheck(of.Name), usage.Check(of.Ref)
		r.kept = append(r.kept, name)
	case byKnown && ofKnown:
		name, m = stored.Usage(by.Name, by.Ref, of.Name, of.Ref), usage.Between(by, of)
	default:
		return
	}
	if o := r.plan.Observed(name); o != nil && o.Role != lifecycle.Usage {
		r.misnamed(o, "a Usage")
		return
	}
	r.desire(name, r.plan.AsComposed(name, use.Entry, m, r.plan.Observed(name)))
	r.grows = r.grows || use.By != ""
}

// misnamed adds the fault of a copy to which a team has given the composition resource
// name of another resource. Crossplane would put that one in its place.
func (r *rendering) misnamed(o *inventory.Item, of string) {
	r.plan.Faults.Add(field.NewPath("resources").Key(o.Name), "%s has the composition resource name of %s: restore its annotation %s, or delete it", o.Ref, of, kube.AnnotationResourceName)
}

// hold reports a Finding, and calls a kept resource unready for it.
func (r *rendering) hold(name, subject string, about kube.Ref, problem *reason.Problem) {
	r.holds = append(r.holds, reason.Finding{Subject: subject, About: about, Problem: *problem})
	if resource := r.resources[name]; resource != nil {
		resource.Ready = fnv1.Ready_READY_FALSE
	}
}
