//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/functionkyma/function-kyma/test/controlplane"
	"github.com/functionkyma/function-kyma/test/e2e/kit"
	"github.com/functionkyma/function-kyma/test/fake"
)

// This scenario leaves function-kyma out. When it fails, the fault is in the
// control plane, the stand-ins or the roles.

func TestHandwrittenMapAndDeliverRoles(t *testing.T) {
	s := kit.New(t)
	kyma := s.Connect("$NS", controlplane.RoleMap)
	wrap := func(name, policy, manifest string) *kit.Resource {
		return s.ControlPlane.Apply(fmt.Sprintf(`
apiVersion: kubernetes.m.crossplane.io/v1alpha1
kind: Object
metadata: {name: %s}
spec:
  providerConfigRef: {kind: ProviderConfig, name: $NS}
  managementPolicies: [%q]
  forProvider: {manifest: {%s}}`, name, policy, manifest))
	}
	const (
		spec     = "serviceOfferingName: destination, servicePlanName: lite"
		instance = "apiVersion: services.cloud.sap.com/v1, kind: ServiceInstance, metadata: {namespace: $NS, name: %s}, spec: {" + spec + "}"
	)
	s.Kyma.Apply(operatorManifest(fake.Instance, "theirs", spec))
	observed := wrap("observed", "Observe", fmt.Sprintf(instance, "theirs"))
	config := wrap("config", "Observe", "apiVersion: v1, kind: ConfigMap, metadata: {namespace: kyma-system, name: sap-btp-operator-config}")
	created := wrap("created", "*", fmt.Sprintf(instance, "ours"))
	delivered := wrap("delivered", "*", "apiVersion: v1, kind: Secret, metadata: {namespace: $NS, name: delivered}")
	s.Eventually(
		observed.Ready(), observed.Has("Synced", "True", ""),
		config.Has("Synced", "True", ""), config.FieldIs("status.atProvider.manifest.data.CLUSTER_ID", s.Kyma.ID),
		created.Has("Synced", "False", "", "forbidden"), delivered.Has("Synced", "False", "", "forbidden"),
	)

	kyma.Grant(controlplane.RoleDeliver, "$NS")
	s.Eventually(delivered.Ready(), s.Kyma.Secret("delivered").Exists(), s.Kyma.Instance("ours").Gone())
}

func sameKey(key string, source, duplicate *kit.Resource) kit.Check {
	return func() error {
		for _, secret := range []*kit.Resource{source, duplicate} {
			if err := secret.Exists()(); err != nil {
				return err
			}
		}
		if want := source.Data()[key]; want == "" || duplicate.Data()[key] != want {
			return fmt.Errorf("%s does not have %s of %s", duplicate, key, source)
		}
		return nil
	}
}

func refused(t *testing.T, err error, message string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), message) {
		t.Fatalf("want a refusal with %q, got %v", message, err)
	}
}
