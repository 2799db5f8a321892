//go:build e2e

package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionkyma/function-kyma/test/controlplane"
	"github.com/functionkyma/function-kyma/test/e2e/kit"
	"github.com/functionkyma/function-kyma/test/fake"
)

const (
	aDatabase     = "serviceOfferingName: hana-cloud, servicePlanName: hana"
	protectedDB   = "instances: {db: {" + aDatabase + ", deletionProtection: true}}"
	allowDeletion = "kyma.fn.crossplane.io/allow-deletion"
)

var advisedIDs = regexp.MustCompile(regexp.QuoteMeta(allowDeletion) + `=([0-9a-f,-]+)`)

func allow(r *kit.Resource, ids string) {
	r.Patch(fmt.Sprintf("metadata: {annotations: {%s: %q}}", allowDeletion, ids))
}

// refusesDelete checks the API server's answer to a delete, and returns the IDs in it.
func refusesDelete(s *kit.Scenario, r *kit.Resource, instances ...string) (ids string) {
	answer := fmt.Sprint(r.TryDelete())
	s.Now(func() error {
		for _, part := range append(instances, allowDeletion) {
			if !strings.Contains(answer, s.Expand(part)) {
				return fmt.Errorf("want the delete of %s refused with %q, got: %s", r, part, answer)
			}
		}
		return nil
	})
	return advisedIDs.FindStringSubmatch(answer)[1]
}

// deleteAsAdvised deletes a protected XR or claim by doing what the refusal says.
func deleteAsAdvised(s *kit.Scenario, r *kit.Resource, instances ...string) {
	allow(r, refusesDelete(s, r, instances...))
	s.Eventually(func() error { return r.TryDelete() })
}

// eachCluster runs a scenario with a Composition for a remote cluster, and with one for Crossplane's own.
func eachCluster(t *testing.T, scenario func(s *kit.Scenario, c *kit.Cluster, example *kit.Example)) {
	t.Parallel()
	t.Run("Remote", func(t *testing.T) {
		s := kit.New(t)
		s.Connect("$NS", controlplane.RoleManage)
		scenario(s, s.Kyma, s.Services("$NS", pollOften))
	})
	t.Run("Local", func(t *testing.T) {
		s := kit.New(t)
		scenario(s, s.ControlPlane, s.Services("$NS", "cluster: null"))
	})
}

func TestProtectionOutlastsATypo(t *testing.T) {
	eachCluster(t, func(s *kit.Scenario, c *kit.Cluster, example *kit.Example) {
		example.Edit(protectedDB)
		xr, db := example.Create("$NS", "{}"), c.Instance("db")
		s.Eventually(xr.Available())
		id := refusesDelete(s, xr, "ServiceInstance $NS/db")
		s.Now(db.FieldIs("status.instanceID", id))

		example.Edit("instances: {db: null, database: {" + aDatabase + "}}")
		s.Eventually(xr.Reports("DeletionProtected", "$NS/db ", id), xr.Has("Ready", "False", ""), c.Instance("database").Ready(), xr.Has("Synced", "True", ""))
		s.Now(s.InBTP(id), s.Recorded(fake.Delete))

		allow(xr, id)
		s.Eventually(xr.Available(), db.Gone())
		// The delete of the XR that was refused is not replayed.
		s.Now(s.Recorded(fake.Delete, "delete ServiceInstance db"), xr.FieldIs("metadata.deletionTimestamp", ""))
	})
}

func TestRefusedDeleteIsReported(t *testing.T) {
	eachCluster(t, func(s *kit.Scenario, c *kit.Cluster, example *kit.Example) {
		const kept = "kept: {" + aDatabase + ", annotations: {services.cloud.sap.com/preventDeletion: 'true'}}"
		example.Edit("instances: {busy: {" + aDatabase + "}, " + kept + "}")
		xr := example.Create("$NS", "{}")
		s.Eventually(xr.Available())
		mend := s.BTP.Fail(fake.Delete, fake.Instance, s.Namespace, "busy", "a backup is running")

		example.Edit("instances: {busy: null, kept: null, next: {" + aDatabase + "}}")
		s.Eventually(xr.Reports("DeletionFailed", "a backup is running", "prevent deletion"), c.Instance("next").Ready(), xr.Has("Synced", "True", ""))

		mend()
		example.Edit("instances: {" + kept + "}")
		s.Eventually(xr.Available(), c.Instance("busy").Gone())
		s.Now(c.Instance("kept").Ready(), c.Instance("kept").FieldIs("metadata.deletionTimestamp", ""))
	})
}

// Crossplane drops events when it has too many, so this runs alone.
func TestWarnings(t *testing.T) {
	s := kit.NewAlone(t)
	_, cluster := register(s, grantTeam)
	dev := newTeam(s, teamNamespace)
	s.Eventually(cluster.Ready())
	remote := dev.claim("KymaServiceInstance", "remote", "{kymaClusterRef: {name: $NS}, forProvider: {namespace: $NS, "+aDatabase+"}}")
	local := dev.claim("KymaServiceInstance", "local", "{forProvider: {"+aDatabase+"}}")
	example := s.Services("$NS", "instances: {db: {"+aDatabase+"}}")
	xr := example.Create("$NS", "{}")
	s.Eventually(remote.Available(), local.Available(), xr.Available())

	example.Edit("instances: null")
	s.Eventually(xr.Warned("Deleting", "ServiceInstance $NS/db ", "EntryRemoved"))
	s.Kyma.Instance("remote").Delete()
	s.ControlPlane.Instance("local").In(teamNamespace).Delete()
	for _, claim := range []*kit.Resource{remote, local} {
		s.Eventually(claim.Warned("InstanceRecreated", "is created anew"), claim.Composed()[0].Warned("InstanceRecreated"), claim.Available())
	}
}

// A namespaced XR has no line of defence but its disarmed Object.
func TestProtectedInstanceOutlivesANamespacedXR(t *testing.T) {
	s := kit.New(t)
	s.Connect("$NS", controlplane.RoleManage)
	xr := s.Example("namespaced", noContainer, "{mappings: null, bindings: null, instances: {admin: null, db: {deletionPolicy: Delete, deletionProtection: true}}}").Create("$NS", "kubeconfigSecret: $NS")
	s.Eventually(xr.Available())
	id, objects := refusesDelete(s, xr, "$NS/$NS-db"), xr.Composed("Object")

	s.ControlPlane.Resource("v1", "Namespace", "$NS").Delete()
	s.Eventually(xr.Gone(), kit.AllGone(objects...))
	s.Now(s.InBTP(id), s.Kyma.Instance("$NS-db").Ready(), s.Recorded(fake.Delete))
}

func TestRollbackDeletesNothing(t *testing.T) {
	s := kit.New(t)
	s.UseFormat1()
	s.RestartFunction()
	s.Connect("$NS", controlplane.RoleManage)
	const leftover = "instances: {leftover: {" + aDatabase + ", deletionProtection: true}}"
	example := s.Services("$NS", protectedDB, leftover, "instances: {local: {cluster: {}, "+aDatabase+", deletionProtection: true}}")
	xr := example.Create("$NS", "{}")
	s.Eventually(xr.Available())
	example.Edit("instances: {leftover: null}")
	s.Eventually(xr.Reports("DeletionProtected"))
	untouched := []kit.Check{s.NoNewCalls(), staysAsItIs(s.Kyma.Instance("db"), s.Kyma.Instance("leftover"), s.ControlPlane.Instance("local"))}

	s.RollBackFunction()
	xr.Touch()
	s.Eventually(xr.Reports("InvalidInput", "deletionProtection"))
	example.Edit("instances: {db: {deletionProtection: null}, local: {deletionProtection: null}}")
	s.Eventually(xr.Available(), func() error { return xr.TryDelete(client.DryRunAll) })
	s.Consistently(10*time.Second, untouched...)
}
