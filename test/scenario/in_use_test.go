package scenario

import (
	"testing"

	"github.com/functionkyma/function-kyma/internal/sim"
)

// A removed entry's Object stays while another XR's Usage protects it, and the XR says
// so. Crossplane could not delete it, and would then apply no other change either.
func TestObjectInUseByAnotherXRIsKept(t *testing.T) {
	l := grown(t, viaKyma+"instances: {db: {"+hanaPlan+"}, logs: {"+hanaPlan+"}}")
	l.beside("other", viaKyma+"bindings: {app: {serviceInstanceName: db}}").ready()

	reconcile := func(logs string) error {
		// Crossplane labels what a Usage protects; the simulator only refuses the delete.
		l.xr.Composed()["instance-db"].Set("metadata.labels[crossplane.io/in-use]", "true")
		return l.becomes(viaKyma + "instances: {logs: {" + logs + "}}").xr.Reconcile()
	}
	if err := reconcile(hanaPlan); err != nil {
		t.Errorf("the reconcile fails: %v", err)
	}
	if reason, _ := l.xr.Why(); reason == "Available" {
		t.Error("the XR reports Available, and not what its retired instance waits for")
	}
	if err := reconcile(hanaPlan + ", deletionPolicy: Orphan"); err != nil {
		t.Errorf("the next reconcile fails: %v", err)
	}
	if got := l.xr.Composed()["instance-logs"].Text("spec.deletionPolicy"); got != "Orphan" {
		t.Errorf("Orphan has not reached the other entry's Object, which has %s", got)
	}
}

// The operator cannot delete an instance that has a binding. So a removed instance is
// kept while its binding stays in the cluster, and the XR says why.
func TestInstanceStaysUnderAKeptBinding(t *testing.T) {
	const binding = "bindings: {app: {instance: db}}"
	check := func(l life, c *sim.Cluster) {
		l.t.Helper()
		reason, _ := l.settled().xr.Why()
		if db := c.Objects[shopDB]; db.Get("metadata.deletionTimestamp") != nil {
			l.t.Errorf("the instance's deletion sticks (%s), and the XR reports %s", db.Condition("Succeeded").Text("message"), reason)
		} else if reason == "Available" {
			l.t.Error("the XR reports Available, and not why the instance stays")
		}
	}
	t.Run("Orphan", func(t *testing.T) {
		eachScope(t, func(l life, via string, c *sim.Cluster) {
			check(l.becomes(via+justDB+"bindings: {app: {instance: db, deletionPolicy: Orphan}}").ready().becomes(via), c)
		})
	})
	t.Run("ObserveOnly", func(t *testing.T) {
		eachScope(t, func(l life, via string, c *sim.Cluster) {
			check(l.becomes(via+justDB+binding).ready().becomes(via+"bindings: {app: {observeOnly: true}}"), c)
		})
	})
	t.Run("FrozenUnderANewKeyAndConnection", func(t *testing.T) {
		l := grown(t, viaKyma+justDB+binding)
		check(l.becomes(viaOther+"instances: {next: {"+hanaPlan+"}}\nbindings: {main: {name: app, instance: next}}"), l.Kyma)
	})
}
