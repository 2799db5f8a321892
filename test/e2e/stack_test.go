//go:build e2e

package e2e

import (
	"fmt"
	"testing"
	"time"

	"github.com/functionkyma/function-kyma/test/controlplane"
	"github.com/functionkyma/function-kyma/test/e2e/kit"
	"github.com/functionkyma/function-kyma/test/fake"
)

// Edits to example/cap-app, and the spec of its XR.
const (
	pollOften    = "pollInterval: 5s"
	unprotected  = "instances: {db: {deletionProtection: null}, hdi: {deletionProtection: null}}"
	onlyHANA     = "{instances: {xsuaa: null, destination: null}, bindings: {xsuaa: null, destination: null}}"
	noContainer  = "{instances: {hdi: null}, bindings: {hdi: null}, status: {databaseSecret: null}}"
	ownClusterID = "mappings: {db: {clusterIdConfigMapRef: {namespace: $NS, name: sap-btp-operator-config}}}"
	onKyma       = "{cluster: $NS, namespace: $NS}"
)

// hanaStack is what the examples with a database make on a cluster.
type hanaStack struct {
	s       *kit.Scenario
	cluster *kit.Cluster
	xr, db  *kit.Resource
	// rest is all that is not the database.
	rest []*kit.Resource
}

func newHANAStack(s *kit.Scenario, c *kit.Cluster, xr *kit.Resource, containerSecret string) hanaStack {
	return hanaStack{s: s, cluster: c, xr: xr, db: c.Instance("$NS-db"), rest: []*kit.Resource{
		c.Instance("admin"), c.Binding("admin"), c.Secret("admin"), c.Instance("hdi"), c.Binding("hdi"), c.Secret(containerSecret),
	}}
}

func (h hanaStack) target() string { return h.cluster.ID + "/$NS" }

// awaitReady returns the database's ID.
func (h hanaStack) awaitReady() string {
	h.s.Eventually(h.xr.Available())
	id := h.db.Field("status.instanceID")
	h.s.Now(h.db.Ready(), h.xr.FieldIs("status.databaseID", id), h.s.Mapped(id, h.target()), h.s.RecordedInOrder(
		"create ServiceInstance admin", "create ServiceBinding admin", "create InstanceMapping "+h.target(),
		"create ServiceInstance hdi", "create ServiceBinding hdi",
	))
	for _, r := range h.rest {
		h.s.Now(r.Exists())
	}
	h.s.Now(func() error {
		if failed := h.s.Record().Failed(); len(failed) > 0 {
			return fmt.Errorf("BTP was called too early:\n%s", failed)
		}
		return nil
	})
	return id
}

// rests checks that three polls and a reconcile of the XR write nothing. An
// InstanceMapping stamps each of its own polls, so it is left out.
func (h hanaStack) rests() {
	s := h.s
	composed := h.xr.Composed("Object", "Secret", "EnvironmentConfig", "Usage", "ClusterUsage", "ProviderConfig", "ServiceInstance", "ServiceBinding")
	var quiet []*kit.Resource
	for _, r := range composed {
		if r.Field("spec.forProvider.manifest.kind") != string(fake.Mapping) {
			quiet = append(quiet, r)
		}
	}
	// Usages are still being put in place when the XR turns ready.
	for _, usage := range h.xr.Composed("Usage", "ClusterUsage") {
		s.Eventually(usage.Ready())
	}
	// The circuit breaker closes five minutes after it opened, and the XR says so.
	if c := h.xr.Condition("Responsive"); c.Status == "False" && time.Since(c.LastTransitionTime.Time) > 3*time.Minute {
		s.Eventually(h.xr.Has("Responsive", "True", ""))
	}
	// Crossplane updates the XR's managedFields one reconcile after its conditions.
	reconciled := h.reconciled()
	h.xr.Touch()
	s.Eventually(reconciled)
	time.Sleep(5 * time.Second)

	reconciled = h.reconciled()
	unchanged := []kit.Check{kit.Unchanged(quiet...), kit.Unchanged(h.rest...), kit.Unchanged(h.db, h.xr), s.NoNewCalls()}
	s.Consistently(16*time.Second, unchanged...)
	s.Eventually(reconciled)
	s.Consistently(2*time.Second, unchanged...)
}

// reconciled checks that the function has been called for the XR since now.
func (h hanaStack) reconciled() kit.Check {
	calls := h.s.FunctionCalls(h.xr)
	return func() error {
		if h.s.FunctionCalls(h.xr) == calls {
			return fmt.Errorf("%s was not reconciled", h.xr)
		}
		return nil
	}
}

func (h hanaStack) deletions() []string {
	return []string{
		"delete ServiceBinding hdi", "delete ServiceInstance hdi", "delete InstanceMapping " + h.target(),
		"delete ServiceBinding admin", "delete ServiceInstance admin",
	}
}

func TestStackOnKyma(t *testing.T) {
	s := kit.New(t)
	s.Connect("$NS", controlplane.RoleManage)
	xr := s.Example("cap-app", pollOften).Create("$NS", onKyma)
	h := newHANAStack(s, s.Kyma, xr, "$NS-db")
	h.rest = append(h.rest, s.Kyma.Instance("xsuaa"), s.Kyma.Secret("xsuaa"), s.Kyma.Instance("destination"), s.Kyma.Secret("destination"))
	id := h.awaitReady()
	s.Now(
		xr.FieldIs("status.databaseSecret", "$NS-db"),
		s.Kyma.Instance("hdi").FieldIs("spec.parameters.database_id", id),
		s.Kyma.Instance("xsuaa").FieldIs("spec.parameters.oauth2-configuration.refresh-token-validity", "2592000"),
	)
	h.rests()

	composed := xr.Composed()
	deleteAsAdvised(s, xr, "ServiceInstance $NS/$NS-db", "ServiceInstance $NS/hdi")
	s.Within(2*s.Timeout, xr.Gone(), kit.AllGone(composed...), kit.AllGone(h.rest...))
	s.Now(h.db.Ready(), s.InBTP(id), s.Mapped(id), s.RecordedInOrder(h.deletions()...), s.RecordedInAnyOrder(fake.Delete, append(h.deletions(),
		"delete ServiceBinding xsuaa", "delete ServiceInstance xsuaa", "delete ServiceBinding destination", "delete ServiceInstance destination")...))
}

func TestStackOnOneCluster(t *testing.T) {
	s := kit.New(t)
	example := s.Example("single-cluster")
	xr := example.Create("$NS", "namespace: $NS")
	h := newHANAStack(s, s.ControlPlane, xr, "hdi")
	id := h.awaitReady()
	if objects := xr.Composed("Object", "ProviderConfig"); objects != nil {
		t.Errorf("want nothing of provider-kubernetes, got %v", objects)
	}
	h.rests()

	composed := xr.Composed("Secret", "Usage", "ClusterUsage", "InstanceMapping")
	deleteInForeground(s, xr)
	s.Eventually(kit.Hurry(composed...), xr.Gone(), kit.AllGone(composed...), kit.AllGone(h.rest...))
	s.Now(h.db.Ready(), s.InBTP(id), s.Mapped(id), s.Recorded(fake.Delete, h.deletions()...))

	example.Edit(noContainer, "{mappings: null, bindings: null, instances: {admin: null}}")
	nothingElse := s.NoNewCalls()
	example.Create("$NS", "namespace: $NS")
	s.Eventually(xr.Available(), xr.FieldIs("status.databaseID", id))
	xr.Delete()
	s.Eventually(xr.Gone(), h.db.FieldIs("metadata.ownerReferences[*].kind", "Namespace"))
	s.Now(nothingElse, h.db.Ready())
}

func TestStackInNamespace(t *testing.T) {
	s := kit.New(t)
	s.Connect("$NS", controlplane.RoleManage)
	xr := s.Example("namespaced", pollOften, "instances: {db: {deletionPolicy: Delete}}").Create("$NS", "kubeconfigSecret: $NS")
	h := newHANAStack(s, s.Kyma, xr, "hdi")
	h.awaitReady()
	h.rests()

	composed, kubeconfig := xr.Composed(), s.ControlPlane.Secret("$NS")
	deleteInForeground(s, xr)
	// As when the whole namespace is deleted: the kubeconfig must go last.
	refused(t, kubeconfig.TryDelete(), "in-use")
	s.Eventually(kit.Hurry(composed...), xr.Gone(), kit.AllGone(composed...), kit.AllGone(h.rest...), kit.AllGone(h.db, kubeconfig))
	s.Now(
		s.RecordedInOrder(h.deletions()...),
		s.RecordedInOrder("delete InstanceMapping "+h.target(), "delete ServiceInstance $NS-db"),
		s.RecordedInAnyOrder(fake.Delete, append(h.deletions(), "delete ServiceInstance $NS-db")...),
	)
}

func TestStackRetiresInOrder(t *testing.T) {
	s := kit.New(t)
	s.Connect("$NS", controlplane.RoleManage)
	example := s.Example("cap-app", unprotected, onlyHANA)
	xr := example.Create("$NS", onKyma)
	h := newHANAStack(s, s.Kyma, xr, "$NS-db")
	id := h.awaitReady()

	// Slow deletions show whether the next one waits.
	s.BTP.SetDelay(s.Namespace, 4*time.Second)
	retired := xr.Composed("InstanceMapping", "Secret", "ClusterUsage")
	example.Edit(noContainer, "{mappings: null, bindings: null, instances: {admin: null}}")
	s.Eventually(xr.Reports("Retiring"))
	s.Eventually(xr.Available(), kit.AllGone(h.rest...), kit.AllGone(retired...))
	s.Now(s.Recorded(fake.Delete, h.deletions()...), h.db.Ready(), xr.FieldIs("status.databaseID", id), s.Mapped(id))
	if left := xr.Composed(); len(left) != 1 {
		t.Errorf("want only the database's Object, got %v", left)
	}
}

// deleteInForeground pauses the XR first. Crossplane lets a reconcile that is
// under way make again what a foreground deletion has just removed.
func deleteInForeground(s *kit.Scenario, xr *kit.Resource) {
	xr.Patch(pause)
	s.Eventually(xr.Has("Synced", "False", "ReconcilePaused"))
	xr.Delete(kit.Foreground)
	xr.Patch(unpause)
}
