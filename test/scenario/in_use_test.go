package scenario

import (
	"testing"

	"github.com/functionkyma/function-kyma/internal/sim"
)

// A removed entry's Object stays while another XR's Usage protects it, and the XR says
// so. Crossplane could not delete it, and would then apply no other change either.
func TestObjectInUseByAnotherXRIsKept(t *testing.T) {
	l := grown(t, viaKyma+"instances: {db: {"+hanaPlan+"}, logs: {"+hanaPlan+"}}")
	other := l.beside("other", viaKyma+"bindings: {app: {serviceInstanceName: db}}").ready()
	l.Record = nil

	l.becomes(viaKyma+"instances: {logs: {"+hanaPlan+"}}").reports("Retiring", shopDB+" stays until Object other-")
	l.becomes(viaKyma + "instances: {logs: {deletionPolicy: Orphan, " + hanaPlan + "}}").reports("Retiring").saw()
	if got := l.xr.Composed()["instance-logs"].Text("spec.deletionPolicy"); got != "Orphan" {
		t.Errorf("Orphan has not reached the other entry's Object, which has %s", got)
	}

	other.becomes(viaKyma).ready()
	l.ready().saw("delete ServiceBinding shop/app", "delete "+shopDB).composes("instance-logs")
}

// An orphan does not wait for another XR's binding: to let go of it deletes nothing.
func TestOrphanInUseByAnotherXRIsLetGo(t *testing.T) {
	l := grown(t, viaKyma+dbWith("deletionPolicy: Orphan"))
	other := l.beside("other", viaKyma+"bindings: {app: {serviceInstanceName: db}}").ready()
	l.Record = nil
	l.becomes(viaKyma).ready().composes()
	other.ready().saw()
}

func TestHandWrittenUsageKeepsARetiredInstance(t *testing.T) {
	l := grown(t, viaKyma+justDB)
	object := l.xr.Composed()["instance-db"].Text("metadata.name")
	guard := l.Plane.Put(parse(t, `
apiVersion: protection.crossplane.io/v1beta1
kind: ClusterUsage
metadata: {name: guard}
spec:
  reason: production
  of: {apiVersion: kubernetes.crossplane.io/v1alpha2, kind: Object, resourceRef: {name: `+object+`}}`))
	l.ready().becomes(viaKyma).reports("Retiring", "what has a Usage of Object "+object).saw().composes("instance-db")

	guard.Set("metadata.deletionTimestamp", "2026-01-01T00:00:00Z")
	l.ready().saw("delete " + shopDB).composes()
}

// Crossplane leaves its label behind when two Usages of a resource go at the same moment.
func TestStaleInUseLabelHoldsUpNoRetirement(t *testing.T) {
	eachScope(t, func(l life, via string, _ *sim.Cluster) {
		l.becomes(via + justDB).ready().saw("create " + shopDB)
		l.xr.Composed()["instance-db"].Set(sim.InUse, "true")
		l.becomes(via).ready().saw("delete " + shopDB).composes()
	})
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
	t.Run("OrphanWithoutStatus", func(t *testing.T) {
		l := grown(t, viaKyma+justDB+"bindings: {app: {instance: db, deletionPolicy: Orphan}}")
		restored := l.xr.Composed()["binding-app"]
		restored.Set("status", sim.Object{"atProvider": sim.Object{}})
		l.Stalled[restored.Key()] = true
		l.becomes(viaKyma).settled()
		clear(l.Stalled)
		check(l, l.Kyma)
	})
	t.Run("ObserveOnly", func(t *testing.T) {
		eachScope(t, func(l life, via string, c *sim.Cluster) {
			check(l.becomes(via+justDB+binding).ready().becomes(via+"bindings: {app: {observeOnly: true}}"), c)
		})
	})
	t.Run("ObserverWithoutStatus", func(t *testing.T) {
		l := grown(t, viaKyma+justDB+binding).becomes(viaKyma + justDB + "bindings: {app: {observeOnly: true}}").ready()
		for _, restored := range l.xr.Composed() {
			if restored.Text("spec.forProvider.manifest.kind") == "ServiceBinding" {
				restored.Set("status", sim.Object{"atProvider": sim.Object{}})
				l.Stalled[restored.Key()] = true
			}
		}
		l.becomes(viaKyma).settled()
		clear(l.Stalled)
		check(l, l.Kyma)
	})
	t.Run("ObservedAndThenRenamed", func(t *testing.T) {
		l := grown(t, viaKyma+justDB+binding).becomes(viaKyma + justDB + "bindings: {app: {observeOnly: true}}").ready()
		check(l.becomes(viaKyma+justDB+"bindings: {app: {name: next, instance: db}}").ready().becomes(viaKyma), l.Kyma)
	})
	t.Run("FrozenUnderANewKeyAndConnection", func(t *testing.T) {
		l := grown(t, viaKyma+justDB+binding)
		check(l.becomes(viaOther+"instances: {next: {"+hanaPlan+"}}\nbindings: {main: {name: app, instance: next}}"), l.Kyma)
	})
}

// The provider never gets to read the binding, as in a namespace where it has no rights.
func TestObserverThatNeverSawItsBindingKeepsNothing(t *testing.T) {
	l := grown(t, viaKyma+justDB).becomes(viaKyma + justDB + "bindings: {app: {namespace: typo, observeOnly: true}}")
	for l.xr.Composed()["binding-app"] == nil {
		if err := l.Round(); err != nil {
			t.Fatal(err)
		}
	}
	observer := l.xr.Composed()["binding-app"]
	observer.SetCondition("Synced", false, "ReconcileError", `observe failed: cannot get object: servicebindings.services.cloud.sap.com "app" is forbidden: User "crossplane" cannot get resource in the namespace "typo"`)
	l.Stalled[observer.Key()] = true
	l.reports("AccessDenied").becomes(viaKyma).settled().saw("delete " + shopDB)
}

// A ProviderConfig of a deleted XR may still have the name, so that ours is never observed.
func TestUsageOfAnUnappliedUserIsNotRetiring(t *testing.T) {
	l := begin(t, app("shop"))
	l.Plane.Put(sim.Secret("shop", "kyma", map[string]string{"kubeconfig": "kyma"}))
	l.becomes("cluster: {kymaConnectionRef: {secretRef: {namespace: shop, name: kyma}}}\n" + viaNothing + justDB).ready()
	l.Plane.All("ProviderConfig")[0].Set("metadata.ownerReferences[0].uid", "of-another-xr")
	l.ready()
}
