//go:build e2e

package e2e

import (
	"testing"
	"time"

	"github.com/functionkyma/function-kyma/test/e2e/kit"
	"github.com/functionkyma/function-kyma/test/fake"
)

// When one of a resource's two Usages goes, a race in Crossplane can remove its in-use label,
// without which no Usage holds it. These scenarios remove the label themselves.

// deleteUnlabelled deletes a resource as if no Usage held it, nor any of the others.
func deleteUnlabelled(s *kit.Scenario, r *kit.Resource, others ...*kit.Resource) {
	// A Usage's next poll brings the label back.
	s.Eventually(func() error {
		for _, held := range append(others, r) {
			if err := held.TryPatch("metadata: {labels: {crossplane.io/in-use: null}}"); err != nil {
				return err
			}
		}
		return r.TryDelete()
	})
}

func TestProtectionOutlastsALostLabel(t *testing.T) {
	eachCluster(t, func(s *kit.Scenario, c *kit.Cluster, example *kit.Example) {
		example.Edit(protectedDB)
		xr, db := example.Create("$NS", "{}"), c.Instance("db")
		s.Eventually(xr.Available())
		id := refusesDelete(s, xr, "ServiceInstance $NS/db")
		// These show that the garbage collector has come by.
		collected := xr.Composed("EnvironmentConfig", "Object")

		deleteUnlabelled(s, xr, xr.Composed()...)
		s.Eventually(xr.Gone(), kit.AllGone(collected...))
		s.Consistently(10*time.Second, s.InBTP(id), db.FieldIs("metadata.deletionTimestamp", ""), s.Recorded(fake.Delete))
	})
}

// This follows docs/recovery.md.
func TestMappingOutlivesItsCredentials(t *testing.T) {
	s := kit.New(t)
	dev := newTeam(s, teamNamespace)
	instance := dev.claim("KymaServiceInstance", "hana", "{forProvider: {"+aDatabase+"}}")
	dev.claim("KymaServiceInstance", "admin", "{forProvider: {serviceOfferingName: hana-cloud, servicePlanName: admin-api-access, parameters: {technicalUser: true}}}")
	binding := dev.claim("KymaServiceBinding", "admin", "{forProvider: {serviceInstanceName: admin}}")
	claim := dev.claim("KymaInstanceMapping", "hana", "{forProvider: {serviceInstanceRef: {name: hana}, adminBindingRef: {name: admin}}}")
	s.Eventually(instance.Ready(), binding.Ready(), claim.Ready())
	database, admin := s.ControlPlane.Instance("hana").In(teamNamespace), binding.Composed("ServiceBinding")[0]
	mapping, composed := claim.Composed("InstanceMapping")[0], claim.Composed()

	// The pause makes the mapping lose the race against the binding.
	mapping.Patch(pause)
	claim.Delete()
	binding.Delete()
	s.Eventually(claim.Gone(), binding.Gone())
	deleteUnlabelled(s, admin)
	s.Eventually(admin.Gone())
	mapping.Patch(unpause)
	s.Eventually(mapping.Has("Synced", "False", "", "Unauthorized"))

	mapping.Patch("spec: {deletionPolicy: Orphan}")
	s.Eventually(kit.Hurry(composed...), kit.AllGone(composed...))
	s.Now(database.Ready(), mappedTo(s, database, teamNamespace))
}
