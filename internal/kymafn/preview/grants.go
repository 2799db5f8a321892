package preview

import (
	"slices"
	"strings"

	"github.com/functionkyma/function-kyma/apis/v1alpha1"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/sim"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// grantAll makes a made-up KymaCluster grant all that a wildcard can.
func (w *world) grantAll(kymaCluster sim.Object) {
	all := []string{"*"}
	rights := v1alpha1.Rights{
		Namespaces: all, AllNamespaces: true, BTPAccessCredentialsSecrets: all, CredentialsSecretNamespaces: all,
		AdminCredentialsSecrets: all, ClusterIDConfigMaps: all, Databases: all, MappingTargets: all,
	}
	forClaims := v1alpha1.Grant{ClaimNamespaces: all, Rights: rights}
	rights.Services = []v1alpha1.ServiceGrant{{Offering: "*", Plans: all}}
	kymaCluster.Set("spec.grants", []v1alpha1.Grant{forClaims, {ClaimNamespaces: all, Rights: rights}})
	w.generous = append(w.generous, kymaCluster.Key())
}

// grant adds a plan that must be named to the made-up KymaClusters, and reports whether any lacked it.
func (w *world) grant(service v1alpha1.ServiceGrant) (added bool) {
	const path = "spec.grants[1].services"
	entry := sim.From(wire.Encode(service))
	for _, key := range w.generous {
		o := w.Plane.Objects[key]
		if !slices.ContainsFunc(o.List(path), func(has sim.Object) bool { return wire.Same(wire.Value(has), wire.Value(entry)) }) {
			o.Set(path, append(o.List(path), entry))
			added = true
		}
	}
	return added
}

// giveService makes a made-up instance one that may be bound.
func (w *world) giveService(at place, service v1alpha1.ServiceGrant) (given bool) {
	o := at.now()
	if o == nil || o.Text("spec.serviceOfferingName") != "" || len(service.Plans) == 0 {
		return false
	}
	o.Set("spec.serviceOfferingName", strings.ReplaceAll(service.Offering, "*", "made-up"))
	o.Set("spec.servicePlanName", strings.ReplaceAll(service.Plans[0], "*", "made-up"))
	w.assume("%s%s is of a service that is granted", o.Key(), w.in(at.cluster))
	return true
}

// register makes up a KymaCluster for a connection that a claim names itself.
func (w *world) register(e plan.Expectation) bool {
	o := sim.Stub(e.At("", "made-up-"+stored.Digest(string(sim.Print(sim.From(wire.Encode(e.Spec)))))))
	if w.Known.Live != nil || w.Plane.Objects[o.Key()] != nil {
		return false
	}
	o.Set("spec", e.Spec)
	w.grantAll(o)
	w.enter(w.Plane, o)
	w.assume("a KymaCluster grants what is asked for")
	return true
}
