package engine

import (
	"cmp"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/btp"
	"github.com/functionkyma/function-kyma/internal/document"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/tenancy"
	"github.com/functionkyma/function-kyma/internal/usage"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// This file holds each entry to the team's grants, if the input enforces them.

// enforce decides whether grants hold for the input.
func (r *run) enforce() {
	if r.doc.EnforcesGrants {
		r.options.Hold = cmp.Or(r.options.Hold, tenancy.Enforceable(r.XR))
		r.options.Admit = func(target *field.Path, kymaCluster, namespace string) *reason.Problem {
			return tenancy.Selected(r.Plan, target, kymaCluster, namespace)
		}
	}
	r.Confined = (r.options.Confined || r.doc.EnforcesGrants) && r.XR.Requester.IsTeam()
}

// refused returns why the entry may reach nothing at all, or nil.
func (v *evaluation) refused() *reason.Problem { return cmp.Or(v.options.Hold, v.refusal) }

// check runs a check of package tenancy. An entry that is not known in full cannot be
// checked, and so reaches nothing either.
func (v *evaluation) check(run func() *reason.Problem) {
	if !v.Confined {
		return
	}
	if v.refusal = v.holdIfIncomplete(); v.refusal == nil {
		v.refusal = run()
	}
}

// placeIn returns the entry's cluster and namespace, for the checks.
func (v *evaluation) placeIn(namespace string) tenancy.Place {
	if !v.Confined {
		return tenancy.Place{}
	}
	at := v.connectionPlace()
	at.Namespace, _ = v.namespace(namespace)
	return at
}

func (v *evaluation) connectionPlace() tenancy.Place {
	at := tenancy.Place{ConnectionPath: v.d.Path.Child("cluster"), Path: v.d.Path}
	if instance, follows := v.followsInstance(); follows {
		at.Connection, at.ConnectionPath = instance.place.Connection, instance.place.ConnectionPath
		return at
	}
	if at.Connection, _ = v.clusterSpec(); wire.Get(v.d.Fields, "cluster") == nil {
		at.ConnectionPath = v.options.Path.Child("cluster")
	}
	return at
}

// checkInstance returns what limits an instance that is granted.
func (v *evaluation) checkInstance(at tenancy.Place, in v1beta1.Instance) (allowance *tenancy.Allowance, quota tenancy.Quota) {
	v.check(func() (problem *reason.Problem) {
		if problem = tenancy.Instance(v.Plan, at, in.InstanceSpec); problem == nil {
			allowance, problem = tenancy.AllowanceAt(v.Plan, at)
		}
		if problem == nil {
			quota, problem = allowance.Order(v.e, in)
		}
		return problem
	})
	return allowance, quota
}

// takeTicket holds an instance until its grant has room for it.
func (v *evaluation) takeTicket(quota tenancy.Quota, r *btp.Request) (tickets []usage.End) {
	if r.Hold == nil {
		tickets, r.Hold = quota.Take(v.e, r.Target)
	}
	return tickets
}

// mayBindInstance returns why the team may not have credentials of an instance, or nil.
func (v *evaluation) mayBindInstance(at tenancy.Place, instance btp.Service) *reason.Problem {
	if !v.Confined {
		return nil
	}
	at.Namespace = instance.Target.Namespace
	allowance, problem := tenancy.AllowanceAt(v.Plan, at)
	if problem != nil {
		return problem
	}
	return allowance.Bind(v.e, instance)
}

// mayRead returns why no other entry may read a binding that exists, or nil. Checked is the
// instance that the entry names. The binding may be on another, as it may only be observed.
func (v *evaluation) mayRead(at tenancy.Place, binding btp.Service, checked kube.Ref) *reason.Problem {
	if !v.Confined || binding.Live == nil || binding.Cluster == nil {
		return nil
	}
	spec := wire.Read[v1beta1.BindingSpec](wire.Struct(binding.Live, "spec"))
	instance := btp.InstanceKind.At(cmp.Or(spec.ServiceInstanceNamespace, binding.Target.Namespace), spec.ServiceInstanceName)
	allowance, problem := tenancy.AllowanceAt(v.Plan, at)
	switch {
	case problem != nil || allowance == nil || instance == checked:
		return problem
	case checked.Name != "":
		return cmp.Or(binding.Problem, reason.Problemf(reason.Provisioning, "%s is being applied", binding.Target))
	}
	if problem := tenancy.Binding(v.Plan, at, spec); problem != nil {
		return problem
	}
	return v.mayBindInstance(at, btp.ReadInstance(v.e, *binding.Cluster, instance.Namespace, instance.Name))
}

func (v *evaluation) checkMapping(in v1beta1.Mapping) {
	at := v.placeIn(in.Namespace)
	v.check(func() *reason.Problem {
		var database *tenancy.Database
		if instance, has := v.parent(); has && v.d.Parent.Kind == document.Instances {
			// An instance whose move is refused is mapped where it is.
			database = &tenancy.Database{Place: instance.place, ID: instance.Service.ID()}
			database.Namespace = cmp.Or(instance.Service.Target.Namespace, database.Namespace)
		}
		return tenancy.Mapping(v.Plan, at, in, database)
	})
}
