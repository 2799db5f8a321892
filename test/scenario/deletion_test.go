package scenario

import (
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/functionkyma/function-kyma/internal/sim"
)

func TestEveryDeleteIsAnnouncedOnce(t *testing.T) {
	eachScope(t, func(l life, via string, c *sim.Cluster) {
		id := l.protecting(c, via+dbAndHDI)
		l.warned().becomes(via+dbWith("when: false")).ready().warned(
			"Deleting "+shopDB+" ("+id+", with its data) of instance-db: TurnedOff",
			"ServiceInstance shop/hdi", "ServiceInstance shop/admin", "ServiceBinding shop/hdi of binding-hdi: EntryRemoved",
			"ServiceBinding shop/admin", "(database "+id+" into kubernetes/"+sim.ClusterID+"/shop)",
		)
		l.ready().warned().composes()
	})
}

func TestTwoStepsAnnounceADeleteOnce(t *testing.T) {
	l := grown(t, viaKyma+justDB, viaKyma)
	l.becomes(viaKyma, viaKyma+"pollInterval: 2m").ready().warned(shopDB)
}

func TestAnnouncementReachesTheClaim(t *testing.T) {
	l := grown(t, viaKyma+justDB).becomes(viaKyma)
	for range 2 {
		if err := l.Round(); err != nil {
			t.Fatal(err)
		}
	}
	if results := l.xr.Response.GetResults(); len(results) != 1 || results[0].GetTarget() != fnv1.Target_TARGET_COMPOSITE_AND_CLAIM {
		t.Errorf("want one result for the XR and its claim, got %v", results)
	}
}

func TestOrphanIsNotAnnounced(t *testing.T) {
	grown(t, viaKyma+dbWith("deletionPolicy: Orphan")).becomes(viaKyma).ready().warned()
}

func TestBrokersRefusalIsReported(t *testing.T) {
	eachScope(t, func(l life, via string, c *sim.Cluster) {
		l.protecting(c, via+justDB)
		l.Undeletable[shopDB] = "a backup is running"
		l.becomes(via).reports("DeletionFailed", shopDB, "a backup is running").isUnready()
		l.becomes(via + "instances: {logs: {" + anOffering + "}}").reports("DeletionFailed").saw("create ServiceInstance shop/logs")
		clear(l.Undeletable)
		l.ready().saw("delete " + shopDB).warned(shopDB).composes("instance-logs")
	})
}

func TestOperatorsRefusalIsReported(t *testing.T) {
	const preventDeletion = "annotations: {services.cloud.sap.com/preventDeletion: 'true'}"
	refused := func(l life, via string, c *sim.Cluster) life {
		l.protecting(c, via+dbWith(preventDeletion))
		l.becomes(via+"instances: {logs: {"+anOffering+"}}").reports("DeletionFailed", shopDB, "prevent deletion", "To keep it, restore its entry")
		return l.isUnready().saw("create ServiceInstance shop/logs")
	}
	t.Run("AnnotationRemoved", func(t *testing.T) {
		eachScope(t, func(l life, via string, c *sim.Cluster) {
			refused(l, via, c)
			c.Objects[shopDB].Set("metadata.annotations[services.cloud.sap.com/preventDeletion]", nil)
			l.ready().saw("delete " + shopDB)
		})
	})
	t.Run("EntryRestored", func(t *testing.T) {
		eachScope(t, func(l life, via string, c *sim.Cluster) {
			refused(l, via, c).becomes(via + "instances: {db: {" + hanaPlan + "}, logs: {" + anOffering + "}}").ready().saw()
		})
	})
}

// The Object that is being deleted has the name of the earlier key.
func TestEntryIsRestoredAfterAKeyChange(t *testing.T) {
	const fields = "{name: db, annotations: {services.cloud.sap.com/preventDeletion: 'true'}, " + hanaPlan + "}"
	l := grown(t, viaKyma+"instances: {db: "+fields+"}").becomes(viaKyma + "instances: {main: " + fields + "}").ready()
	l.becomes(viaKyma).reports("DeletionFailed", "To keep it, restore its entry")
	l.becomes(viaKyma + "instances: {main: " + fields + "}").ready().saw().composes("instance-main")
}
