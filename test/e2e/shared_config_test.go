//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/functionkyma/function-kyma/test/controlplane"
	"github.com/functionkyma/function-kyma/test/e2e/kit"
	"github.com/functionkyma/function-kyma/test/fake"
)

func TestSharedProviderConfig(t *testing.T) { inEachForm(t, testSharedProviderConfig) }

func testSharedProviderConfig(t *testing.T, in form) {
	s := kit.New(t)
	dev := in.team(s, teamNamespace)
	// The claims come with their KymaCluster, as they do from Git.
	connection, cluster := register(s, in.grant("$NS"))
	var claims, objects, composed []*kit.Resource
	for _, name := range []string{"a", "b", "c"} {
		claims = append(claims, dev.claim("KymaServiceInstance", name, "{kymaClusterRef: {name: $NS}, forProvider: {namespace: $NS, "+anXSUAA+"}}"))
	}
	for _, claim := range claims {
		s.Eventually(claim.Available())
		objects = append(objects, claim.Composed("Object")...)
	}
	allUse := func(config *kit.Resource) {
		t.Helper()
		for i, claim := range claims {
			s.Eventually(objects[i].FieldIs("spec.providerConfigRef.name", config.Name), claim.Available())
			if own := claim.Composed("ProviderConfig"); own != nil {
				t.Fatalf("%s has %s", claim, own)
			}
		}
	}
	first := cluster.Composed("ProviderConfig", "ClusterProviderConfig")
	allUse(first[0])
	// The KymaCluster's own Objects use its ProviderConfig.
	s.Eventually(watchesInstances(s, connection, map[form]int{asClaims: 1, asNamespaced: 2}[in]))

	// The KymaCluster gets another Secret for the same cluster.
	untouched := s.NoNewCalls()
	s.Connect("$NS-next", controlplane.RoleManage)
	cluster.Patch("spec: {kymaConnectionRef: {secretRef: {name: $NS-next}}}")
	s.Eventually(kit.AllGone(first...), cluster.Available())
	offered := cluster.Composed()
	config := cluster.Composed(map[form]string{asClaims: "ProviderConfig", asNamespaced: "ClusterProviderConfig"}[in])[0]
	allUse(config)
	for _, claim := range claims {
		for _, usage := range claim.Composed("Usage", "ClusterUsage") {
			s.Eventually(usage.Ready())
		}
		composed = append(composed, claim.Composed()...)
	}

	// The claims keep what they need of a deleted KymaCluster, so that they can still delete their instances.
	cluster.Delete()
	s.Eventually(cluster.Gone(), blames(claims[0], "KymaClusterNotFound"))
	s.Consistently(5*time.Second, untouched, config.FieldIs("metadata.deletionTimestamp", ""))
	if err := s.ControlPlane.Secret("$NS-next").TryDelete(); err == nil || !strings.Contains(err.Error(), "in-use") {
		t.Fatalf("want the delete of the kubeconfig refused, got %v", err)
	}
	for _, claim := range claims {
		claim.Delete()
	}
	s.Eventually(kit.Hurry(slices.Concat(composed, offered)...), kit.AllGone(composed...), kit.AllGone(offered...),
		s.RecordedInAnyOrder(fake.Delete, "delete ServiceInstance a", "delete ServiceInstance b", "delete ServiceInstance c"))
}

// watchesInstances checks how many watches of ServiceInstances a connection has open.
func watchesInstances(s *kit.Scenario, c *kit.Connection, want int) kit.Check {
	return func() error {
		stages := map[string]int{}
		for _, r := range s.Kyma.Requests(c.User + `"`) {
			if r.Verb == "watch" && r.Object.Resource == "serviceinstances" {
				stages[r.Stage]++
			}
		}
		if open := stages["ResponseStarted"] - stages["ResponseComplete"]; open != want {
			return fmt.Errorf("want %d open watches, got %d", want, open)
		}
		return nil
	}
}
