package engine

import (
	"cmp"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/cluster"
	"github.com/functionkyma/function-kyma/internal/document"
	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/hana"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
)

func (v *evaluation) mapping() State {
	in := decode[v1beta1.Mapping](v)
	v.validateMapping(&in)
	r := hana.Request{
		Connect: func() (cluster.Cluster, *reason.Problem) {
			c, problem := v.cluster()
			return c.PolledEvery(in.PollInterval), problem
		},
		Instance:     v.sibling(document.Instances, in.Instance, "instance"),
		AdminBinding: v.sibling(document.Bindings, in.AdminBinding, "adminBinding"),
		Waiting:      v.waiting(),
		Uses:         v.uses(),
		Stores:       &v.adminStores,
		Refused:      v.options.Hold != nil,
		Known:        v.mappingFacts(in),
		Occupy:       func(ids hana.IDs) *reason.Problem { return v.occupyMapping(ids.Digest()) },
	}
	v.e.Intent.Policy, r.Hold = v.policy(in.DeletionPolicy, false), v.holdIfIncomplete()
	if v.gaps.None() && in.CloudFoundry == nil && in.Subaccount == nil {
		r.Hold = cmp.Or(r.Hold, v.occupyMapping(v.asWritten(in)))
	}

	m := hana.Map(v.e, in, r)
	if in.CloudFoundry == nil && in.Subaccount == nil {
		v.noteCover()
	}
	for _, problem := range m.Problems {
		v.e.Report(problem)
	}
	if m.Problems == nil && !m.Mapped {
		v.e.Report(v.whyHeld())
	}
	if !m.Switching {
		v.finish()
	}
	return State{Ready: m.Problems == nil && m.Mapped, Holders: m.Holders, Mapping: m}
}

func (v *evaluation) validateMapping(in *v1beta1.Mapping) {
	own := in.Defaults
	var known bool
	if in.Namespace, known = v.namespace(in.Namespace); !known {
		in.Namespace = "unknown"
	}
	v.validate(func(faults *fault.List) {
		v.validateDefaults(own, v.d.Path, faults)
		hana.Validate(*in, v.XR, v.d.Path, faults)
	})
}

// asWritten is equal for two entries that are written alike, before their IDs are known.
func (v *evaluation) asWritten(in v1beta1.Mapping) string {
	database, config := deref(in.ServiceInstanceRef), deref(in.ClusterIDConfigMapRef)
	instance, _ := v.parent()
	namespace := cmp.Or(in.TargetNamespace, instance.Service.Target.Namespace, database.Namespace, in.Namespace)
	if in.AllNamespaces {
		namespace = ""
	}
	return stored.Digest(
		in.Instance, deref(v.d.Parent).Item, in.ServiceInstanceID, deref(in.BTPServiceInstanceRef).Name, database.Name, cmp.Or(database.Namespace, in.Namespace),
		keyOf(cmp.Or(in.Cluster, v.defaults.Cluster)).String(), config.Namespace, config.Name, namespace,
	)
}

func (v *evaluation) occupyMapping(key string) *reason.Problem {
	return v.reserve(key, v.d.Path, func(other string) string {
		return "maps the same database to the same target as " + other + ": remove one of them"
	})
}
