package tenancy

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/apis/v1alpha1"
	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/btp"
	"github.com/functionkyma/function-kyma/internal/cluster"
	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/openapi"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// A service is a plan of an offering.
type service struct {
	Offering string `json:"offering"`
	Plan     string `json:"plan"`
}

func (s service) String() string { return s.Offering + "/" + s.Plan }

func serviceOf(spec v1beta1.InstanceSpec) service {
	return service{spec.ServiceOfferingName, spec.ServicePlanName}
}

func specOf(instance *structpb.Struct) v1beta1.InstanceSpec {
	return wire.Read[v1beta1.InstanceSpec](wire.Struct(instance, "spec"))
}

// farReaching are the services whose credentials reach the whole subaccount. A reference
// instance counts too: it stands for a shared instance of a plan that cannot be seen.
var farReaching = []service{
	{anything, "admin-api-access"}, {"xsuaa", "apiaccess"}, {"service-manager", anything}, {"cis", anything}, {"auditlog-management", anything},
	{anything, "reference-instance"},
}

// plainName matches what a wildcard may stand for. The operator puts both names into a
// query as they are, so one with a quote could select any plan.
var plainName = regexp.MustCompile(`^[A-Za-z0-9._-]+$`)

// mustBeNamed reports whether no wildcard covers the plan.
func (s service) mustBeNamed() bool {
	is := func(pattern, name string) bool { return pattern == anything || strings.EqualFold(pattern, name) }
	return slices.ContainsFunc(farReaching, func(far service) bool { return is(far.Offering, s.Offering) && is(far.Plan, s.Plan) })
}

// A rule is one of the services of a grant.
type rule struct {
	v1alpha1.ServiceGrant
	// cluster is as in the grant.
	cluster string
}

func (r rule) covers(s service) bool {
	offering := r.Offering == s.Offering || r.Offering == anything && plainName.MatchString(s.Offering)
	plan := slices.Contains(r.Plans, s.Plan) && s.Plan != anything || slices.Contains(r.Plans, anything) && plainName.MatchString(s.Plan) && !s.mustBeNamed()
	return offering && plan
}

func (r rule) String() string {
	text := r.Offering + "/" + strings.Join(r.Plans, "|")
	if r.Max != nil {
		text += fmt.Sprintf(" (at most %d)", *r.Max)
	}
	return text
}

// An Allowance has the services that a team may use in one namespace of one cluster.
// A nil Allowance allows all.
type Allowance struct {
	p     *plan.Plan
	path  *field.Path
	where string
	rules []rule
}

// AllowanceAt returns the team's Allowance, or why that is not known.
func AllowanceAt(p *plan.Plan, at Place) (a *Allowance, problem *reason.Problem) {
	problem = check(p, func(g *guard) {
		s, namespace := g.site(at.Connection, at.ConnectionPath), cmp.Or(at.Namespace, g.home)
		if s.ownKubeconfig {
			return
		}
		a = &Allowance{p: p, path: at.Path, where: fmt.Sprintf("claims in %s for the namespace %s in %s", g.home, namespace, s)}
		listed, unlisted := false, false
		for _, grant := range s.grants() {
			if !lists(grant.Namespaces, namespace) {
				continue
			}
			listed, unlisted = listed || grant.Services != nil, unlisted || grant.Services == nil
			for _, service := range grant.Services {
				a.rules = append(a.rules, rule{service, grant.cluster})
			}
		}
		// Claims are older than the list, and keep what they had without one.
		if unlisted && p.XR.Requester.Form == inventory.Claim || s.owns(namespace) && !listed {
			a = nil
		}
	})
	return a, problem
}

func (a *Allowance) refuse(what, advice string) *reason.Problem {
	const listed = 12
	var granted []string
	for _, r := range a.rules {
		granted = append(granted, r.String())
	}
	return reason.Problemf(reason.NotGranted, "%s is not granted to %s: %s. They have %s", what, a.where, advice, cmp.Or(reason.List(granted, listed), "no service"))
}

// uncovered returns why no rule covers an instance's offering and plan, or nil. Which names an instance that exists.
func (a *Allowance) uncovered(spec v1beta1.InstanceSpec, which string) *reason.Problem {
	switch s := serviceOf(spec); {
	case !slices.ContainsFunc(a.rules, func(r rule) bool { return r.covers(s) }):
		a.p.Expect(plan.Expectation{Ref: cluster.KymaCluster, Else: reason.NotGranted, Service: &v1alpha1.ServiceGrant{Offering: s.Offering, Plans: []string{s.Plan}}})
		return a.refuse(reason.Quote(s.String())+which, fmt.Sprintf("ask the platform team to add {offering: %s, plans: [%s]} to the services of a KymaCluster's grant", reason.Quote(s.Offering), reason.Quote(s.Plan)))
	case spec.ServicePlanID != "":
		return a.refuse("a servicePlanID"+which, "it cannot be checked, so name the plan by servicePlanName alone")
	}
	return nil
}

// Use returns why an instance that exists may not be bound or taken over, or nil.
func (a *Allowance) Use(instance *structpb.Struct) *reason.Problem {
	if a == nil {
		return nil
	}
	which := ", which " + kube.RefOf(instance).String() + " has,"
	if inventory.SightingOf(instance).Recovered {
		return a.refuse("a plan that cannot be checked"+which, "the operator has found that instance in BTP, so use another name, or ask the platform team to adopt it")
	}
	return a.uncovered(specOf(instance), which)
}

// Bind is Use for an instance that may not have been seen yet.
func (a *Allowance) Bind(e *plan.Entry, instance btp.Service) *reason.Problem {
	switch {
	case a == nil:
		return nil
	case instance.Live != nil:
		if len(a.rules) > 0 && instance.Cluster != nil && specOf(instance.Live).ServiceOfferingName == "" {
			instance.Cluster.Expect(e, plan.Expectation{Ref: instance.Target, Service: &a.rules[0].ServiceGrant})
		}
		return a.Use(instance.Live)
	case a.rules == nil:
		return a.refuse("a binding", "ask the platform team to add the instance's offering and plan to the services of a KymaCluster's grant")
	}
	return cmp.Or(instance.Problem, reason.Problemf(reason.Waiting, "waits for the plan of %s", instance.Target))
}

// Order returns the Quota under which an entry may have an instance, or why it may not.
func (a *Allowance) Order(e *plan.Entry, in v1beta1.Instance) (Quota, *reason.Problem) {
	if a == nil || in.ObserveOnly {
		return Quota{}, nil
	}
	problem := a.uncovered(in.InstanceSpec, "")
	for _, item := range e.Own() {
		// After a change that the broker refuses, the spec would have one plan and BTP another.
		if item.Manages && item.Target.Kind == lifecycle.KindInstance && item.Live != nil && (serviceOf(specOf(item.Live)).mustBeNamed() || item.Unvouched() && in.Adopt) {
			problem = cmp.Or(problem, a.Use(item.Live))
		}
	}
	if problem != nil {
		return Quota{}, problem
	}
	rules, problem := a.fitting(in.InstanceSpec)
	switch {
	case len(rules) == 0:
		return Quota{}, problem
	case slices.ContainsFunc(rules, func(r rule) bool { return r.Max == nil }):
		return Quota{}, nil
	}
	return Quota{allowance: a, service: serviceOf(in.InstanceSpec), rules: rules}, nil
}

// fitting returns the rules that allow an instance, and why the first other one that covers it does not.
func (a *Allowance) fitting(spec v1beta1.InstanceSpec) (fit []rule, problem *reason.Problem) {
	for _, r := range a.rules {
		if !r.covers(serviceOf(spec)) {
			continue
		}
		refusal := a.parameters(r, spec)
		if problem = cmp.Or(problem, refusal); refusal == nil {
			fit = append(fit, r)
		}
	}
	return fit, problem
}

func (a *Allowance) parameters(r rule, spec v1beta1.InstanceSpec) *reason.Problem {
	if r.ParameterSchema == nil {
		return nil
	}
	var faults fault.List
	bounds := openapi.CompileBounds(r.ParameterSchema, field.NewPath("parameterSchema"), &faults)
	switch s := serviceOf(spec).String(); {
	case bounds == nil:
		return a.refuse(s, fmt.Sprintf("ask the platform team to mend its grant (%s)", faults))
	case len(spec.ParametersFrom) > 0:
		return a.refuse(s+" with parametersFrom", "that cannot be checked against the grant's parameterSchema, so write the values into parameters, or ask the platform team for a grant without one")
	default:
		if bounds.Check(spec.Parameters, a.path.Child("parameters"), &faults); faults != nil {
			return a.refuse(s+" with these parameters", fmt.Sprintf("change them (%s), or ask the platform team to widen the grant's parameterSchema", reason.Quote(faults.String())))
		}
	}
	return nil
}
