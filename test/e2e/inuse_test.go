//go:build e2e

package e2e

import (
	"testing"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionkyma/function-kyma/test/e2e/kit"
	"github.com/functionkyma/function-kyma/test/fake"
)

// When one of a resource's two Usages goes, a race in Crossplane can remove its in-use label,
// without which no Usage holds it. These scenarios remove the label themselves.

// deleteUnlabelled deletes a resource as if no Usage held it, nor any of the others.
func deleteUnlabelled(s *kit.Scenario, r *kit.Resource, others ...*kit.Resource) {
	// A Usage's next poll brings the label back. Crossplane may repeat a refused delete first, so the resource may be gone.
	s.Eventually(func() error {
		for _, held := range append(others, r) {
			if err := held.TryPatch("metadata: {labels: {crossplane.io/in-use: null}}"); client.IgnoreNotFound(err) != nil {
				return err
			}
		}
		return client.IgnoreNotFound(r.TryDelete())
	})
}

// outlivesItsXR deletes an XR without its in-use labels, and checks that its instance stays.
func outlivesItsXR(s *kit.Scenario, xr, instance *kit.Resource) {
	id := instance.Field("status.instanceID")
	// These show that the garbage collector has come by.
	ledger, objects := xr.Composed("EnvironmentConfig", "ConfigMap")[0], xr.Composed("Object")

	deleteUnlabelled(s, xr, xr.Composed()...)
	s.Eventually(xr.Gone(), ledger.Gone(), kit.AllGone(objects...))
	s.Consistently(10*time.Second, s.InBTP(id), instance.FieldIs("metadata.deletionTimestamp", ""))
}

func TestProtectionOutlastsALostLabel(t *testing.T) {
	eachCluster(t, func(s *kit.Scenario, c *kit.Cluster, example *kit.Example) {
		example.Edit(protectedDB)
		xr := example.Create("$NS", "{}")
		s.Eventually(xr.Available())
		refusesDelete(s, xr, "ServiceInstance $NS/db")

		outlivesItsXR(s, xr, c.Instance("db"))
		s.Now(s.Recorded(fake.Delete))
	})
}

func TestClaimProtectionOutlastsALostLabel(t *testing.T) {
	onEachCluster(t, func(_ *testing.T, s *kit.Scenario, dev team, target *kit.Cluster, connection string) {
		claim := dev.claim("KymaServiceInstance", "db", "{"+connection+" deletionProtection: true, forProvider: {"+aDatabase+"}}")
		s.Eventually(claim.Available())
		refusesDelete(s, claim, "ServiceInstance $NS-team/db")

		xr, db := claim, target.Instance("db").In(teamNamespace)
		if dev.form == asClaims {
			xr = claim.Composed("XKymaServiceInstance")[0]
			deleteUnlabelled(s, claim)
		}
		outlivesItsXR(s, xr, db)
		s.Eventually(claim.Gone())
		s.Now(db.Ready(), db.FieldIs("metadata.deletionTimestamp", ""))
	})
}

// This follows docs/recovery.md.
func TestMappingOutlivesItsCredentials(t *testing.T) {
	s := kit.New(t)
	hana := newTeam(s, teamNamespace).mapDatabase("")
	database, admin := s.ControlPlane.Instance("hana").In(teamNamespace), hana.binding.Composed("ServiceBinding")[0]
	mapping, composed := hana.mapping.Composed("InstanceMapping")[0], hana.mapping.Composed()

	// The pause makes the mapping lose the race against the binding.
	mapping.Patch(pause)
	hana.mapping.Delete()
	hana.binding.Delete()
	s.Eventually(hana.mapping.Gone(), hana.binding.Gone())
	s.Now(admin.Exists())
	deleteUnlabelled(s, admin)
	s.Eventually(admin.Gone())
	mapping.Patch(unpause)
	s.Eventually(mapping.Has("Synced", "False", "", "Unauthorized"))

	mapping.Patch("spec: {deletionPolicy: Orphan}")
	s.Eventually(kit.Hurry(composed...), kit.AllGone(composed...))
	s.Now(database.Ready(), mappedTo(s, database, teamNamespace))
}
