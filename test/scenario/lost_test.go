package scenario

import (
	"slices"
	"strings"
	"testing"

	"github.com/functionkyma/function-kyma/internal/sim"
)

// warned checks that there was one Warning for each text since the last check, in any order.
func (l life) warned(texts ...string) life {
	l.t.Helper()
	matches := len(texts) == len(l.xr.Warnings)
	for _, text := range texts {
		matches = matches && slices.ContainsFunc(l.xr.Warnings, func(w string) bool { return strings.Contains(w, text) })
	}
	if !matches {
		l.t.Errorf("want Warnings with %q, got %q", texts, l.xr.Warnings)
	}
	l.xr.Warnings = nil
	return l
}

func handMadeDB(t *testing.T) sim.Object {
	return parse(t, "{apiVersion: services.cloud.sap.com/v1, kind: ServiceInstance, metadata: {namespace: shop, name: db}, spec: {"+hanaPlan+"}}")
}

// eachKnownInstance runs a test on an XR whose shop/db must not be made anew unasked.
func eachKnownInstance(t *testing.T, test func(l life, c *sim.Cluster, id string)) {
	t.Run("Protected", func(t *testing.T) {
		eachScope(t, func(l life, via string, c *sim.Cluster) { test(l, c, l.protecting(c, via+protectedDB)) })
	})
	t.Run("Imported", func(t *testing.T) {
		eachScope(t, func(l life, via string, c *sim.Cluster) {
			c.Install(handMadeDB(l.t))
			l.protecting(c, via+dbWith("adopt: true"))
			test(l, c, l.protecting(c, via+justDB))
		})
	})
}

func TestLostInstanceIsMadeAnewOnlyIfAllowed(t *testing.T) {
	eachKnownInstance(t, func(l life, c *sim.Cluster, id string) {
		delete(c.Objects, shopDB)
		l.reports("InstanceLost", shopDB, "allow-deletion="+id).isUnready().saw()
		l.allows(id).ready().saw("create " + shopDB)
	})
}

// The annotation that is left behind says nothing of the instance that came next.
func TestNewInstanceIsProtectedInItsTurn(t *testing.T) {
	eachScope(t, func(l life, via string, c *sim.Cluster) {
		l.allows(l.protecting(c, via+protectedDB)).ready()
		delete(c.Objects, shopDB)
		next := l.protecting(c, via+protectedDB)
		delete(c.Objects, shopDB)
		l.reports("InstanceLost", next).saw()
	})
}

func TestLostInstanceMayComeBack(t *testing.T) {
	eachKnownInstance(t, func(l life, c *sim.Cluster, id string) {
		l.Vanish(c, c.Objects[shopDB])
		l.reports("InstanceLost", "apply a ServiceInstance of that name")
		c.Install(handMadeDB(l.t))
		l.ready().saw()
		l.Vanish(c, c.Objects[shopDB])
		l.reports("InstanceLost", id)
	})
}

func TestNamesakeDoesNotPassForALostInstance(t *testing.T) {
	eachKnownInstance(t, func(l life, c *sim.Cluster, id string) {
		delete(c.Objects, shopDB)
		c.Install(handMadeDB(l.t))
		l.reports("InstanceLost", id, "another has its name").isUnready().saw("create " + shopDB)
	})
}

func TestInstanceLostInBTP(t *testing.T) {
	eachKnownInstance(t, func(l life, c *sim.Cluster, id string) {
		sim.LoseInBTP(c.Objects[shopDB])
		l.reports("InstanceLost", id, "gone from BTP").isUnready().saw()
		l.allows(id).reports("ProvisioningFailed", "delete it in the cluster to get a new, empty one")
		delete(c.Objects, shopDB)
		l.ready().saw("create " + shopDB)
	})
}

// The ledger and the protection mark each remember without the other.
func TestLossOfAComposedResource(t *testing.T) {
	for _, name := range []string{"instance-db", "kyma-ledger"} {
		t.Run(name, func(t *testing.T) {
			l := grown(t, viaKyma+protectedDB).becomes(viaKyma + justDB)
			delete(l.Plane.Objects, l.xr.Composed()[name].Key())
			delete(l.Kyma.Objects, shopDB)
			l.reports("InstanceLost").saw()
		})
	}
}

func TestLostInstanceUnderANewKey(t *testing.T) {
	eachScope(t, func(l life, via string, c *sim.Cluster) {
		id := l.protecting(c, via+protectedDB)
		delete(c.Objects, shopDB)
		l.becomes(via+"instances: {main: {name: db, "+hanaPlan+"}}").reports("InstanceLost", id).saw()
	})
}

func TestOtherInstanceIsMadeAnewWithAWarning(t *testing.T) {
	eachScope(t, func(l life, via string, c *sim.Cluster) {
		l.protecting(c, via+justDB)
		l.warned()
		delete(c.Objects, shopDB)
		l.ready().saw("create " + shopDB).warned("InstanceRecreated: " + shopDB)
	})
}

func TestFailedApplyIsNoLoss(t *testing.T) {
	l := begin(t, app("shop"))
	l.Unapplied = func(sim.Object) bool { return true }
	for range 3 {
		l.becomes(viaNothing + justDB).settled()
	}
	l.Unapplied = nil
	l.ready().warned()
}

func TestImportedClaimIsNotMadeAnew(t *testing.T) {
	w, _ := production(t, "shop")
	l := life{World: w, t: t, xr: teamClaim(t, w, "KymaServiceInstance", "db", "kymaClusterRef: {name: production}, forProvider: {namespace: shop, "+hanaPlan+"}")}
	l.xr.Object.Set("metadata.annotations[crossplane.io/external-name]", "hana")
	id := l.ready().xr.Object.Text("status.atProvider.instanceID")
	delete(w.Kyma.Objects, "ServiceInstance shop/hana")
	l.reports("InstanceLost", id).isUnready().saw()
	l.allows(id).ready().saw("create ServiceInstance shop/hana")
}

func TestLostInstanceBehindANewConnection(t *testing.T) {
	for name, via := range map[string]string{"Local": viaNothing, "Remote": viaOther} {
		t.Run(name, func(t *testing.T) {
			l := grown(t, viaKyma+protectedDB)
			delete(l.Kyma.Objects, shopDB)
			l.reports("InstanceLost").becomes(via+"instances: {main: {name: db, "+hanaPlan+"}}").reports("InstanceLost", "another connection").saw()
		})
	}
}

// The annotation names the lost instance, and says nothing of what has its name now.
func TestAcceptedLossLeavesANamesakeAlone(t *testing.T) {
	eachScope(t, func(l life, via string, c *sim.Cluster) {
		id := l.protecting(c, via+protectedDB)
		delete(c.Objects, shopDB)
		c.Install(handMadeDB(l.t))
		l.reports("InstanceLost").allows(id).reports("AlreadyExists").warned()
		l.allows("").becomes(via).ready().saw("create " + shopDB)
	})
	t.Run("WithoutAnEntry", func(t *testing.T) {
		l := begin(t, app("shop"))
		id := l.protecting(l.Kyma, viaKyma+protectedDB)
		delete(l.Kyma.Objects, shopDB)
		l.beside("other", viaKyma+protectedDB).ready()
		l.becomes(viaKyma).reports("DeletionProtected").allows(id).ready().saw("create " + shopDB)
	})
}

func TestLostLeftoverIsNotMadeOnlyToBeDeleted(t *testing.T) {
	l := begin(t, app("shop"))
	id := l.protecting(l.Kyma, viaKyma+protectedDB)
	delete(l.Kyma.Objects, shopDB)
	l.reports("InstanceLost").becomes(viaKyma).allows(id).ready().saw().warned().composes()
}

// A team may edit the ConfigMaps of its namespace.
func TestEditedLedgerAdoptsNothing(t *testing.T) {
	l := begin(t, inNamespace(app("shop"), "team-a"))
	theirs := l.Kyma.Install(handMadeDB(t))
	l.becomes(viaKyma + "deletionProtection: true\ninstances: {own: {" + anOffering + "}, db: {" + hanaPlan + "}}").reports("AlreadyExists")
	ledger := l.xr.Composed()["kyma-ledger"]
	ownID := l.Kyma.Objects["ServiceInstance shop/own"].Text("status.instanceID")
	forge := strings.NewReplacer(ownID, theirs.Text("status.instanceID"), `"own"`, `"db"`, "instance-own", "instance-db")
	ledger.Set("data[ledger.json]", forge.Replace(ledger.Text("data[ledger.json]")))
	l.reports("AlreadyExists")
}

func TestDeletedInstanceIsLostOnceItGoes(t *testing.T) {
	eachKnownInstance(t, func(l life, c *sim.Cluster, id string) {
		l.Stalled[shopDB] = true
		c.Objects[shopDB].Set("metadata.annotations[services.cloud.sap.com/preventDeletion]", nil)
		c.Objects[shopDB].Set("metadata.deletionTimestamp", "2026-01-01T00:00:00Z")
		l.reports("InstanceLost", id, "can no longer be stopped")
		if o := l.xr.Composed()["instance-db"]; o["kind"] == "ServiceInstance" {
			l.t.Error("the instance is still applied, which may create it anew")
		}
		clear(l.Stalled)
		l.reports("InstanceLost", "is gone").saw("delete " + shopDB)
	})
}
