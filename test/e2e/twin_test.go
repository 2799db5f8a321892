//go:build e2e

package e2e

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/functionkyma/function-kyma/test/e2e/kit"
	"github.com/functionkyma/function-kyma/test/fake"
)

// moveScript returns the nth procedure of docs/namespaced.md, for a twin. It runs as it does
// when it is pasted into a shell, which goes on after a failure.
func moveScript(s *kit.Scenario, n int, twin string, replacements ...string) string {
	return "set +e\n" + s.Blocks("namespaced.md", append(replacements, "team-a", teamNamespace, "twin.yaml", s.File("twin.yaml", twin))...)[n].Text
}

func TestClaimsMoveToTheirTwins(t *testing.T) {
	const (
		instanceSpec = "{deletionProtection: true, " + inGranted + aDatabase + "}}"
		bindingSpec  = "{" + inGranted + "serviceInstanceName: db}}"
		mappingSpec  = "{forProvider: {kymaClusterRef: {name: $NS}, serviceInstanceRef: {name: db, namespace: $NS}, adminBindingRef: {name: hana-admin, namespace: $NS}}}"
	)
	s := kit.New(t)
	register(s, asNamespaced.grant("$NS"))
	installHANA(s.Kyma)
	dev := newTeam(s, teamNamespace)
	instance, binding, mapping := dev.claim("KymaServiceInstance", "db", instanceSpec), dev.claim("KymaServiceBinding", "db", bindingSpec), dev.claim("KymaInstanceMapping", "db", mappingSpec)
	s.Eventually(instance.Available(), binding.Available(), mapping.Available())
	id, untouched := instance.Field("status.atProvider.instanceID"), s.NoNewCalls()
	old := slices.Concat(instance.Composed("Object"), binding.Composed("Object"), mapping.Composed("Object", "InstanceMapping"))

	dev = dev.in(asNamespaced)
	twin := func(kind string) *kit.Resource {
		return dev.Resource(string(asNamespaced), kind, "db").In(teamNamespace)
	}
	// A twin without the annotation takes nothing over.
	if _, err := s.TryShell(dev.kubeconfig(), moveScript(s, 0, dev.manifest("KymaServiceInstance", "db", instanceSpec), "--timeout 5m", "--timeout 3s")); err == nil {
		t.Fatal("want the move to fail")
	}
	s.Now(instance.Available(), instance.FieldIs("spec.deletionProtection", "true"))

	s.Shell(dev.kubeconfig(), moveScript(s, 0, importOf(dev.manifest("KymaServiceInstance", "db", instanceSpec), "db")))
	s.Shell(dev.kubeconfig(), moveScript(s, 0, importOf(dev.manifest("KymaServiceBinding", "db", bindingSpec), "db"), "kubectl patch", "# kubectl patch", "ksi", "ksb"))
	s.Eventually(dev.claim("KymaInstanceMapping", "db", mappingSpec).Available())
	mapping.Delete()

	s.Eventually(kit.Hurry(old...), kit.AllGone(old...), twin("KymaServiceBinding").Available(), sameKey("uaa", s.Kyma.Secret("db"), dev.secret("db-binding")))
	s.Consistently(10*time.Second, untouched, twin("KymaServiceInstance").FieldIs("status.atProvider.instanceID", id), mappedTo(s, s.Kyma.Instance("db"), "$NS"))
	refusesDelete(s, twin("KymaServiceInstance"), id)
}

func TestClassClaimMovesToItsTwin(t *testing.T) {
	s := kit.New(t)
	register(s, "[]")
	installHANA(s.Kyma)
	s.ControlPlane.ApplyFile(catalog+"hdi-container.yaml", "name: hdi-container", "name: $NS", "production", "$NS", "namespace: databases", "namespace: $NS")
	dev := newTeam(s, teamNamespace).mayClaim()
	const extra = "deliveries: {user: {keys: {USER: user}, secret: {name: user}}}"
	claim := dev.claimClass("db", "$NS", extra)
	s.Eventually(bound(claim), claim.Available())
	untouched := []kit.Check{kit.Unchanged(dev.secret("db-binding")), s.NoNewCalls()}
	container, xr := s.Kyma.Instance("db").In(teamNamespace), claim.Composed()[0]
	id := container.Field("status.instanceID")

	dev = dev.in(asNamespaced)
	s.Shell(s.AdminKubeconfig(), moveScript(s, 1, dev.manifest("ClassClaim", "db", "{classRef: {name: $NS}, "+extra+"}")))
	twin := dev.Resource(string(asNamespaced), "ClassClaim", "db").In(teamNamespace)
	s.Eventually(claim.Gone(), bound(twin), twin.Available())
	s.Consistently(10*time.Second, append(untouched, s.InBTP(id))...)
	if record := s.BTP.Record().In(s.Expand(teamNamespace)); len(record) != len(record.To(fake.Create)) || strings.Count(record.String(), "ServiceInstance") != 1 {
		t.Errorf("want only the claim's creates, got:\n%s", record)
	}

	twin.Patch("spec: {deliveries: null}")
	s.Eventually(dev.secret("user").Gone(), twin.Available())
	deleteAsAdvised(s, twin, id)
	s.Eventually(kit.AllGone(twin, xr, container))
}
