//go:build e2e

package e2e

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionkyma/function-kyma/test/controlplane"
	"github.com/functionkyma/function-kyma/test/e2e/kit"
	"github.com/functionkyma/function-kyma/test/fake"
)

// These scenarios follow docs/recovery.md.

const (
	pause        = `metadata: {annotations: {crossplane.io/paused: "true"}}`
	unpause      = "metadata: {annotations: {crossplane.io/paused: null}}"
	noFinalizers = "metadata: {finalizers: null}"
)

func TestDeletedClaimIsTakenBack(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct{ connection, namespace string }{
		"Remote": {"kymaClusterRef: {name: $NS}, ", "$NS"},
		"Local":  {"", teamNamespace},
	} {
		t.Run(name, func(t *testing.T) {
			s := kit.New(t)
			_, cluster := register(s, grantTeam)
			dev := newTeam(s, teamNamespace)
			s.Eventually(cluster.Ready())
			place := "{" + tc.connection + "forProvider: {namespace: " + tc.namespace + ", "
			instance := dev.claim("KymaServiceInstance", "db", place+aDatabase+"}}")
			binding := dev.claim("KymaServiceBinding", "db", place+"serviceInstanceName: db}}")
			s.Eventually(instance.Available(), binding.Available())
			id, holder := instance.Field("status.atProvider.instanceID"), instance.Composed("Object", "ServiceInstance")[0]
			s.Eventually(holder.FieldIs(`metadata.labels.crossplane\.io/in-use`, "true"))

			instance.Delete()
			s.Eventually(instance.Gone(), holder.FieldIs(`metadata.annotations.usage\.crossplane\.io/deletion-attempt-with-policy`, "Background"))
			dev.claim("KymaServiceInstance", "db", place+aDatabase+"}}")
			s.Eventually(instance.Available(), instance.FieldIs("status.atProvider.instanceID", id))

			bindings := binding.Composed()
			binding.Delete()
			s.Eventually(kit.Hurry(bindings...), kit.AllGone(bindings...))
			s.Consistently(10*time.Second, s.InBTP(id), holder.FieldIs("metadata.deletionTimestamp", ""), instance.Available())

			instance.Delete()
			s.Eventually(holder.Gone(), notInBTP(s, id))
		})
	}
}

func notInBTP(s *kit.Scenario, id string) kit.Check {
	return kit.Not(s.InBTP(id), "BTP still has "+id)
}

// Only a binding that was made by hand holds the instance, and BTP refuses its delete.
func TestDeletedClaimComesTooLate(t *testing.T) {
	s := kit.New(t)
	_, cluster := register(s, grantTeam)
	dev := newTeam(s, teamNamespace)
	s.Eventually(cluster.Ready())
	const spec = "{kymaClusterRef: {name: $NS}, forProvider: {namespace: $NS, " + aDatabase + "}}"
	claim := dev.claim("KymaServiceInstance", "db", spec)
	s.Eventually(claim.Available())
	id := claim.Field("status.atProvider.instanceID")
	binding := s.Kyma.Apply("{apiVersion: services.cloud.sap.com/v1, kind: ServiceBinding, metadata: {name: db}, spec: {serviceInstanceName: db}}")
	s.Eventually(binding.Ready())

	claim.Delete()
	s.Eventually(claim.Gone(), s.Kyma.Instance("db").Has("Succeeded", "False", "DeleteFailed"))
	dev.claim("KymaServiceInstance", "db", spec)
	s.Eventually(blames(claim, "Terminating", "can no longer be stopped", "copy that out"))
	s.Now(s.InBTP(id))

	binding.Delete()
	s.Eventually(claim.Available(), notInBTP(s, id))
}

func TestDeletedNamespace(t *testing.T) {
	const spec = "kymaClusterRef: {name: $NS}, deletionProtection: true, forProvider: {namespace: $NS, " + aDatabase + "}"
	deleteNamespace := func(s *kit.Scenario) (claim, xr, namespace *kit.Resource, id string) {
		_, cluster := register(s, grantTeam)
		dev := newTeam(s, teamNamespace)
		s.Eventually(cluster.Ready())
		claim = dev.claim("KymaServiceInstance", "db", "{"+spec+"}")
		s.Eventually(claim.Available())
		id, xr = refusesDelete(s, claim, "ServiceInstance $NS/db"), claim.Composed()[0]

		claim, namespace = s.ControlPlane.Resource(kindsVersion, claim.Kind, "db").In(teamNamespace), s.ControlPlane.Resource("v1", "Namespace", teamNamespace)
		namespace.Delete()
		s.Eventually(xr.Reports("DeletionProtected", "the claim is deleted", id), xr.Has("Synced", "True", ""))
		s.Now(s.InBTP(id), namespace.Exists())
		return claim, xr, namespace, id
	}
	t.Parallel()
	t.Run("Kept", func(t *testing.T) {
		s := kit.New(t)
		claim, xr, namespace, id := deleteNamespace(s)
		ref := claim.Field("spec.resourceRef")
		claim.Patch(noFinalizers)
		s.Eventually(namespace.Gone())

		s.ControlPlane.Apply(newTeam(s, teamNamespace).manifest("KymaServiceInstance", "db", "{resourceRef: "+ref+", "+spec+"}"))
		s.Eventually(claim.Available(), xr.Available(), claim.FieldIs("status.atProvider.instanceID", id))
		refusesDelete(s, claim, id)
		s.Now(s.Recorded(fake.Create, "create ServiceInstance db"), s.Recorded(fake.Delete))
	})
	t.Run("GivenUp", func(t *testing.T) {
		s := kit.New(t)
		_, xr, namespace, id := deleteNamespace(s)
		allow(xr, id)
		s.Eventually(xr.Gone(), namespace.Gone(), notInBTP(s, id))
	})
}

func TestDeletedNamespaceOfANamespacedKind(t *testing.T) {
	t.Parallel()
	t.Run("Instance", func(t *testing.T) {
		s := kit.New(t)
		register(s, grantOf("{offering: hana-cloud, plans: [hana], max: 1}"))
		const spec = "{deletionProtection: true, " + inGranted + aDatabase + "}}"
		db := asNamespaced.team(s, teamNamespace).claim("KymaServiceInstance", "db", spec)
		s.Eventually(db.Available())
		id, namespace := refusesDelete(s, db, "ServiceInstance $NS/db"), s.ControlPlane.Resource("v1", "Namespace", teamNamespace)

		namespace.Delete()
		s.Eventually(namespace.Gone(), prints(s, "get configmaps -n crossplane-system -l kyma.fn.crossplane.io/counts-for=$NS-team", "No resources found"))
		asNamespaced.team(s, teamNamespace).claim("KymaServiceInstance", "db", spec)
		s.Eventually(db.Available(), db.FieldIs("status.atProvider.instanceID", id))
		refusesDelete(s, db, id)
		s.Now(s.Recorded(fake.Create, "create ServiceInstance db"), s.Recorded(fake.Delete))
	})
	t.Run("ClassClaim", func(t *testing.T) {
		s := kit.New(t)
		register(s, "[]")
		installHANA(s.Kyma)
		s.ControlPlane.ApplyFile(catalog+"hdi-container.yaml", "name: hdi-container", "name: $NS", "production", "$NS", "namespace: databases", "namespace: $NS")
		claim := asNamespaced.team(s, teamNamespace).mayClaim().claimClass("db", "$NS", "")
		s.Eventually(claim.Available())
		id, object := refusesDelete(s, claim, "ServiceInstance $NS-team/db"), claim.Composed("Object")[0]
		backing := s.ControlPlane.Resource(kindsVersion, "XClassClaim", object.Field("spec.forProvider.manifest.metadata.name"))

		namespace := s.ControlPlane.Resource("v1", "Namespace", teamNamespace)
		namespace.Delete()
		s.Eventually(backing.Reports("DeletionProtected", "the claim is deleted", id))
		s.Now(namespace.Exists())
		object.Patch("spec: {managementPolicies: [Observe]}")
		s.Eventually(namespace.Gone())

		asNamespaced.team(s, teamNamespace).mayClaim().claimClass("db", "$NS", "")
		s.Eventually(bound(claim), claim.Available())
		refusesDelete(s, claim, id)
		s.Now(s.InBTP(id))
	})
}

// vanish removes a ServiceInstance, and leaves its instance in BTP. The operator may be about
// to try its delete again, so BTP refuses deletes until mend. Call that once a namesake is
// provisioned: the operator takes one name at a time.
func vanish(s *kit.Scenario, instance *kit.Resource) (mend func()) {
	mend = turnAway(s, http.StatusServiceUnavailable, fake.Delete, fake.Instance, instance.Name)
	instance.Patch("metadata: {annotations: {services.cloud.sap.com/preventDeletion: null}}")
	instance.Delete()
	s.Eventually(instance.Has("Succeeded", "False", "DeleteFailed"))
	instance.Patch(noFinalizers)
	return mend
}

func TestLostInstance(t *testing.T) {
	eachCluster(t, func(s *kit.Scenario, c *kit.Cluster, example *kit.Example) {
		example.Edit(protectedDB)
		xr, db := example.Create("$NS", "{}"), c.Instance("db")
		s.Eventually(xr.Available())
		id := db.Field("status.instanceID")

		// The XR must not put the operator's annotation back meanwhile.
		xr.Patch(pause)
		s.Eventually(xr.Has("Synced", "False", "ReconcilePaused"))
		mend := vanish(s, db)
		xr.Patch(unpause)
		s.Eventually(xr.Reports("InstanceLost", id, "apply a ServiceInstance"), xr.Has("Ready", "False", ""))
		s.Consistently(10*time.Second, db.Gone())
		c.Apply("{apiVersion: services.cloud.sap.com/v1, kind: ServiceInstance, metadata: {name: db}, spec: {" + aDatabase + "}}")
		s.Eventually(xr.Available(), db.FieldIs(`metadata.annotations.kyma\.fn\.crossplane\.io/protected`, id))
		mend()

		s.BTP.Lose(id)
		db.Touch()
		s.Eventually(xr.Reports("InstanceLost", id, "gone from BTP"))
		s.Now(s.Recorded(fake.Create, "create ServiceInstance db"))
		allow(xr, id)
		s.Eventually(xr.Reports("ProvisioningFailed", "delete it in the cluster"))
		s.Eventually(func() error { return db.TryDelete() })
		s.Eventually(xr.Available(), s.Recorded(fake.Create, "create ServiceInstance db", "create ServiceInstance db"))
		s.Now(db.FieldIs("status.instanceID", refusesDelete(s, xr)))
	})
}

// loseControlPlane removes an XR and what it composes so that no controller acts on it.
// It returns them as a backup has them.
func loseControlPlane(s *kit.Scenario, xr *kit.Resource) (backup []*unstructured.Unstructured) {
	objects, usages := xr.Composed("Object"), xr.Composed("Usage", "ClusterUsage")
	all := append(xr.Composed(), xr)
	for _, r := range all {
		backup = append(backup, r.Get())
	}
	for _, r := range append(objects, xr) {
		r.Patch(pause)
		s.Eventually(r.Has("Synced", "False", "ReconcilePaused"))
	}
	s.Eventually(func() error {
		for _, r := range slices.Concat(usages, all) {
			if client.IgnoreNotFound(r.TryDelete()) == nil {
				_ = r.TryPatch(noFinalizers) // It may be gone.
			}
		}
		return kit.AllGone(all...)()
	})
	return backup
}

const withBinding = "bindings: {db: {instance: db}}"

func TestRestoreFromGit(t *testing.T) {
	s := kit.New(t)
	s.Connect("$NS", controlplane.RoleManage)
	example := s.Services("$NS", protectedDB, withBinding)
	xr := example.Create("$NS", "{}")
	s.Eventually(xr.Available())
	id, nothingElse := s.Kyma.Instance("db").Field("status.instanceID"), s.NoNewCalls()

	loseControlPlane(s, xr)
	// The protection is found on the instance, even if Git does not have it.
	example.Edit("instances: {db: {deletionProtection: null}}")
	example.Create("$NS", "{}")
	s.Eventually(xr.Available())
	refusesDelete(s, xr, id)
	s.Now(nothingElse)
}

func TestRestoreFromBackup(t *testing.T) {
	s := kit.New(t)
	s.Connect("$NS", controlplane.RoleManage)
	xr := s.Services("$NS", protectedDB, withBinding, "deletionProtection: true", "instances: {lost: {"+aDatabase+"}}").Create("$NS", "{}")
	s.Eventually(xr.Available())
	id := s.Kyma.Instance("lost").Field("status.instanceID")

	backup := loseControlPlane(s, xr)
	s.Kyma.Instance("lost").Delete()
	s.Eventually(s.Kyma.Instance("lost").Gone())
	nothingElse := s.NoNewCalls()

	var paused []*kit.Resource
	for _, o := range backup {
		for _, field := range []string{"ownerReferences", "uid", "resourceVersion", "managedFields"} {
			unstructured.RemoveNestedField(o.Object, "metadata", field)
		}
		pauses := o.GetKind() == "Object" || o.GetKind() == xr.Kind
		if pauses {
			_ = unstructured.SetNestedField(o.Object, "true", "metadata", "annotations", "crossplane.io/paused") // A string can be set.
		}
		if restored := s.ControlPlane.Restore(o); pauses {
			paused = append(paused, restored)
		}
	}
	for _, r := range paused {
		r.Patch(unpause)
	}
	s.Eventually(xr.Reports("InstanceLost", id), xr.Has("Synced", "True", ""))
	refusesDelete(s, xr, "$NS/db", "$NS/lost")
	s.Now(nothingElse, s.Kyma.Binding("db").Ready())

	// What the restore has written must not keep the protection from being lifted.
	allow(xr, id)
	s.Eventually(xr.Available(), kit.Not(s.Kyma.Instance("lost").Gone(), "the lost instance is not made anew"))
	composed := xr.Composed()
	deleteAsAdvised(s, xr, "$NS/db", "$NS/lost")
	s.Eventually(kit.Hurry(composed...), xr.Gone(), s.Kyma.Instance("db").Gone())
}
