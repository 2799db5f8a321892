package engine

import (
	"cmp"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/cluster"
	"github.com/functionkyma/function-kyma/internal/document"
	"github.com/functionkyma/function-kyma/internal/expr"
	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/hana"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/tenancy"
)

func (v *evaluation) mapping() State {
	in := decode[v1beta1.Mapping](v)
	v.validateMapping(&in)
	instance, adminBinding := v.sibling(document.Instances, in.Instance, "instance"), v.sibling(document.Bindings, in.AdminBinding, "adminBinding")
	v.checkMapping(in)
	r := hana.Request{
		Connect:      v.connector(in.PollInterval),
		Instance:     instance,
		AdminBinding: adminBinding,
		Waiting:      v.waiting(),
		Uses:         v.uses(),
		Stores:       &v.adminStores,
		Refused:      v.refused() != nil,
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

func (v *evaluation) connector(pollInterval string) func() (cluster.Cluster, *reason.Problem) {
	return func() (cluster.Cluster, *reason.Problem) {
		c, problem := v.cluster()
		return c.PolledEvery(pollInterval), problem
	}
}

// adminFields say where a mapping's admin credentials come from.
var adminFields = []string{"namespace", "pollInterval", "adminBinding", "adminBindingRef", "adminCredentialsSecretRef", "adminSecretKeys", "credentialsSecretNamespace"}

// followRotation is for an item whose element is not known. Its mapping stays, and needs
// credentials that work. That takes a source which is the same without the element.
func (v *evaluation) followRotation() {
	v.gaps = expr.Gaps{}
	in := leniently[v1beta1.Mapping](v, v.try(adminFields), v.d.Path)
	in.Namespace, _ = v.namespace(in.Namespace)
	r := hana.Request{Connect: v.connector(in.PollInterval)}
	var reachable bool
	v.withoutFaults(func() {
		_, reachable = v.clusterSpec()
		r.AdminBinding = v.sibling(document.Bindings, in.AdminBinding, "adminBinding")
	})
	if reachable && v.gaps.Unknown == nil {
		v.check(func() *reason.Problem { return tenancy.Admin(v.Plan, v.placeIn(in.Namespace), in) })
		r.Refused = v.refused() != nil
		hana.FollowRotation(v.e, in, r)
	}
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
	return v.reserve(key, v.d.Path, func(other occupant) string {
		if v.d.Item != "" && other.loop == v.loopName() {
			return "maps the same database to the same target as " + other.name + ": let the target or the database read each"
		}
		return "maps the same database to the same target as " + other.name + ": remove one of them"
	})
}
