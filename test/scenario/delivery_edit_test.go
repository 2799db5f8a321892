package scenario

import (
	"testing"

	"github.com/functionkyma/function-kyma/internal/sim"
)

func TestDeliveryKeepsAVariableUntilItsNewNameIsThere(t *testing.T) {
	for _, failure := range []string{"", refusedDial} {
		eachEnv(t, func(t *testing.T, c consumption) {
			c.ready()
			c.w.Kyma.Failure = failure
			settle(t, c.w)
			c.input().Set("deliveries.jobs.into.env", sim.Object{"B": "password"})
			hasOne := func() {
				if env := envOf(c.cluster, c.workload(), "containers[0]"); env["A"] != firstPassword && env["B"] != firstPassword {
					t.Errorf("a pod would start without the password: %v", env)
				}
			}
			c.always(hasOne)
			c.w.Kyma.Failure = ""
			c.always(hasOne)
			if env := envOf(c.cluster, c.workload(), "containers[0]"); env["A"] != "placeholder" || env["B"] != firstPassword {
				t.Errorf("want the new name alone, got %v", env)
			}
		})
	}
}

// Crossplane leaves a composed resource where it is, whatever is desired.
func TestDeliveryStaysBesideAWorkloadThatCannotMove(t *testing.T) {
	c := newCourier(t, "jobs: {binding: db, into: {resource: worker, env: {A: password}}}")
	c.earlier["worker"] = workload(t, "jobs")
	c.ready()
	c.earlier["worker"].Set("metadata.namespace", "other")
	c.ready()
	if got := envOf(c.w.Plane, c.Composed()["worker"], "containers[0]")["A"]; got != firstPassword {
		t.Errorf("a pod would start with %q", got)
	}
}

func TestDeliveryRestartsNothingWhenAnOutageEnds(t *testing.T) {
	c := newCourier(t, `
a: {binding: db, into: {resource: worker, env: {A: password}}}
b: {secretRef: {name: mail}, into: {resource: worker, env: {B: token}}}`)
	c.w.Plane.Put(sim.Secret("crossplane-system", "mail", map[string]string{"token": "mail"}))
	c.earlier["worker"] = workload(t, "jobs")
	c.ready()
	c.w.Kyma.Failure = refusedDial
	c.reports("ClusterUnreachable")
	c.input().Set("deliveries.b", nil)
	c.reports("ClusterUnreachable")
	c.w.Kyma.Failure = ""
	c.keeps(c.w.Plane, "Deployment jobs/worker")
}

// A ProviderConfig of that name in the other API group may lead anywhere.
func TestDeliveryRefusesEnvThroughAnotherKindOfObject(t *testing.T) {
	c := newCourier(t, "jobs: {binding: db, allowPlaintext: true, into: {resource: worker, env: {A: password}}}")
	c.earlier["worker"] = wrappedWorkload(t, "jobs")
	c.earlier["worker"]["apiVersion"] = "kubernetes.m.crossplane.io/v1alpha1"
	c.earlier["worker"].Set("metadata.namespace", "team")
	c.reports("InvalidInput", "deliveries.jobs.into.resource", "kubernetes.crossplane.io")
}
