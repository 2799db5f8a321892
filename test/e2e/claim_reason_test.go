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

const destination = "forProvider: {namespace: $NS, serviceOfferingName: destination, servicePlanName: lite}"

// One mapping meets each cause in turn, and moves on as each is mended.
func TestClaimReasonsOfAMapping(t *testing.T) {
	s := kit.New(t)
	connection, dev := s.Connect("$NS"), newTeam(s, teamNamespace)
	kubeconfig := s.ControlPlane.Secret("$NS").Data()["kubeconfig"]
	ownSecret := func(key string) {
		dev.Apply(fmt.Sprintf("apiVersion: v1\nkind: Secret\nmetadata: {name: kyma, namespace: $NS-team}\nstringData: {%s: %q}", key, kubeconfig))
	}
	mapping := dev.claim("KymaInstanceMapping", "hana", `
  forProvider:
    kymaConnectionRef: {secretRef: {name: kyma}}
    serviceInstanceRef: {name: hana, namespace: $NS}
    adminBindingRef: {name: hana-admin, namespace: $NS}
    clusterIdConfigMapRef: {name: sap-btp-operator-config, namespace: $NS}`)
	// The provider backs off after failures. A touch spares the test that wait.
	retry := func() {
		for _, object := range mapping.Composed("Object") {
			object.Touch()
		}
	}

	s.Eventually(blames(mapping, "KubeconfigNotFound", "Secret "+s.Expand("$NS-team/kyma does not exist"), "create it"))
	ownSecret("config")
	s.Eventually(blames(mapping, "KubeconfigNotFound", "the keys config", "kubeconfigKey"))
	ownSecret("kubeconfig")
	s.Eventually(blames(mapping, "AccessDenied", "cannot get resource", "deploy/kyma"))
	connection.Grant(controlplane.RoleMap, "")
	retry()
	s.Eventually(blames(mapping, "ServiceInstanceNotFound", "correct its name"))

	mend := s.BTP.Fail(fake.Create, fake.Instance, s.Namespace, "hana", "no quota left")
	database, admin := installHANA(s.Kyma)
	s.Eventually(blames(mapping, "ServiceInstanceNotReady", "no quota left"))
	mend()
	s.Eventually(admin.Ready(), blames(mapping, "ClusterIDNotFound", "clusterIdConfigMapRef"))

	uaa := s.Kyma.Secret("hana-admin").Data()["uaa"]
	s.Kyma.Secret("hana-admin").Patch("data: {uaa: null}")
	s.Kyma.Apply("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: sap-btp-operator-config}\ndata: {CLUSTER_ID: " + s.Kyma.ID + "}")
	retry()
	s.Eventually(blames(mapping, "AdminCredentialsIncomplete", "lacks uaa.url", "technicalUser"))
	s.Kyma.Secret("hana-admin").Patch(fmt.Sprintf("stringData: {uaa: %q}", uaa))
	s.Eventually(mapping.Ready(), mappedTo(s, database, "$NS"))
}

func TestClaimReasonsOfAnInstance(t *testing.T) {
	s := kit.New(t)
	s.Connect("$NS", controlplane.RoleManage)
	dev := newTeam(s, teamNamespace)
	cluster := s.ControlPlane.Apply("apiVersion: " + kindsVersion + "\nkind: KymaCluster\nmetadata: {name: $NS}\nspec: {kymaEnvironmentBindingRef: {name: $NS}, grants: " + grantTeam + "}")
	const connection = "kymaEnvironmentBindingRef: {name: $NS}"
	plan := dev.claim("KymaServiceInstance", "plan", "{"+connection+", forProvider: {namespace: $NS, serviceOfferingName: destination, servicePlanName: heavy}}")
	mend := s.BTP.Fail(fake.Create, fake.Instance, s.Namespace, "offering", "the subaccount has no service offering destination")
	offering := dev.claim("KymaServiceInstance", "offering", "{"+connection+", "+destination+"}")

	s.Eventually(blames(plan, "EnvironmentBindingNotFound", "kymaEnvironmentBindingRef"), blames(cluster, "EnvironmentBindingNotFound"))
	s.ControlPlane.Apply(`
apiVersion: environment.btp.sap.crossplane.io/v1alpha1
kind: KymaEnvironmentBinding
metadata: {name: $NS}
spec: {forProvider: {}, writeConnectionSecretToRef: {name: $NS, namespace: $NS}}`)
	s.Eventually(blames(plan, "ProvisioningFailed", "find the service plan 'heavy'", "entitlements"), blames(offering, "ProvisioningFailed", "no service offering"))
	plan.Patch("spec: {forProvider: {servicePlanName: lite}}")
	mend()
	s.Eventually(plan.Ready(), offering.Ready(), cluster.Ready())
}

func TestKymaClusterSaysWhatIsWrong(t *testing.T) {
	s := kit.New(t)
	connection := s.Connect("$NS")
	cluster := s.ControlPlane.Apply("apiVersion: " + kindsVersion + "\nkind: KymaCluster\nmetadata: {name: $NS}\nspec: {kymaConnectionRef: {secretRef: {name: $NS, namespace: $NS}}, grants: " + grantTeam + "}")
	notReady := cluster.Has("Ready", "False", "")
	after := func(change func(), checks ...kit.Check) {
		t.Helper()
		change()
		for _, object := range cluster.Composed("Object") {
			object.Touch()
		}
		s.Eventually(checks...)
	}

	s.Eventually(notReady, blames(cluster, "AccessDenied", "lacks a right", "configmaps"))
	// The role covers the operator's ConfigMap, but not the granted namespace.
	after(func() { connection.Grant(controlplane.RoleManage, "kyma-system") }, notReady, blames(cluster, "AccessDenied", "lacks a right", "serviceinstances"))
	after(func() { connection.Grant(controlplane.RoleManage, "$NS") }, cluster.Ready(), cluster.FieldIs("status.clusterID", s.Kyma.ID))
	after(connection.Expire, notReady, blames(cluster, "AccessDenied", "rejects the kubeconfig"))
	after(func() { s.ControlPlane.Secret("$NS").Patch("stringData: {kubeconfig: 'not: [a kubeconfig'}") }, notReady, blames(cluster, "KubeconfigInvalid"))
	after(func() { connection.Renew(); connection.Down() }, notReady, blames(cluster, "ClusterUnreachable"))
}

// With credentials that never worked, provider-hana could delete nothing.
func TestClaimCorrectsAMapping(t *testing.T) {
	s := kit.New(t)
	dev := newTeam(s, teamNamespace)
	id, admin := s.BTP.AddDatabase(s.Namespace)
	revoked := strings.Replace(admin, `"clientsecret":"`, `"clientsecret":"revoked-`, 1)
	for name, credentials := range map[string]string{"revoked": revoked, "admin": admin, "moved": admin} {
		dev.Apply(fmt.Sprintf("apiVersion: v1\nkind: Secret\nmetadata: {name: %s, namespace: $NS-team}\nstringData: {credentials: %q}", name, credentials))
	}
	claim := dev.claim("KymaInstanceMapping", "hana", "{forProvider: {serviceInstanceID: typo, adminCredentialsSecretRef: {name: revoked}}}")
	s.Eventually(blames(claim, "MappingFailed"))

	wrong := claim.Composed("InstanceMapping")
	claim.Patch("spec: {forProvider: {serviceInstanceID: " + id + ", adminCredentialsSecretRef: {name: admin}}}")
	s.Eventually(claim.Available(), kit.AllGone(wrong...))

	// The same IDs with another source keep their mapping, and the old Secret goes.
	secrets, nothingElse := claim.Composed("Secret"), s.NoNewCalls()
	claim.Patch("spec: {forProvider: {adminCredentialsSecretRef: {name: moved}}}")
	s.Eventually(claim.Available(), kit.AllGone(secrets...))
	s.Now(nothingElse)
	if len(wrong) != 1 || len(secrets) == 0 || len(s.BTP.Mappings(id)) != 1 {
		t.Errorf("want one mapping and its Secret, got %v, %v and %v", wrong, secrets, s.BTP.Mappings(id))
	}
}
