//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/functionkyma/function-kyma/test/e2e/kit"
	"github.com/functionkyma/function-kyma/test/fake"
)

// The function's own tests go through every field. These show, for each sort of
// field, that the refusal reaches the claim and that no cluster is touched.
func TestTenancyRefusals(t *testing.T) { inEachForm(t, testTenancyRefusals) }

func testTenancyRefusals(t *testing.T, in form) {
	s := kit.New(t)
	connection, cluster := register(s, in.grant(teamNamespace))
	dev := in.team(s, teamNamespace)
	s.AddNamespace("$NS-victim")
	s.Eventually(cluster.Ready())

	const (
		granted  = "kymaClusterRef: {name: $NS}, "
		instance = "serviceOfferingName: destination, servicePlanName: lite"
		database = "serviceInstanceRef: {name: db}, "
		admin    = "adminBindingRef: {name: admin}"
		binding  = "forProvider: {serviceInstanceName: db}"
	)
	var checks []kit.Check
	var claims []*kit.Resource
	for i, c := range []struct{ kind, field, spec string }{
		{"KymaServiceInstance", "ProviderConfig", "providerConfigRef: {name: $NS}, forProvider: {" + instance + "}"},
		{"KymaServiceInstance", "Secret", "kymaConnectionRef: {secretRef: {name: other, namespace: $NS-victim}}, forProvider: {" + instance + "}"},
		{"KymaServiceInstance", "KymaEnvironmentBinding", "kymaEnvironmentBindingRef: {name: $NS-victim}, forProvider: {" + instance + "}"},
		{"KymaServiceInstance", "forProvider.namespace", "forProvider: {namespace: $NS-victim, " + instance + "}"},
		{"KymaServiceInstance", "forProvider.namespace", granted + "forProvider: {namespace: $NS-victim, " + instance + "}"},
		{"KymaServiceInstance", "btpAccessCredentialsSecret", granted + "forProvider: {btpAccessCredentialsSecret: other, " + instance + "}"},
		{"KymaServiceBinding", "serviceInstanceNamespace", granted + "forProvider: {serviceInstanceName: db, serviceInstanceNamespace: $NS-victim}"},
		{"KymaServiceBinding", "secret.namespace", binding + ", deliveries: {a: {secret: {name: a, namespace: $NS-victim}}}"},
		{"KymaServiceBinding", "configMap.cluster", binding + ", deliveries: {a: {configMap: {name: a, cluster: {providerConfigRef: {name: $NS}}}}}"},
		{"KymaInstanceMapping", "serviceInstanceRef", "forProvider: {" + granted + "serviceInstanceRef: {name: db, namespace: $NS-victim}, " + admin + "}"},
		{"KymaInstanceMapping", "adminBindingRef", "forProvider: {" + granted + database + "adminBindingRef: {name: admin, namespace: $NS-victim}}"},
		{"KymaInstanceMapping", "adminCredentialsSecretRef", "forProvider: {" + database + "adminCredentialsSecretRef: {name: admin, namespace: $NS-victim}}"},
		{"KymaInstanceMapping", "targetNamespace", "forProvider: {" + granted + database + admin + ", targetNamespace: $NS-victim}"},
		{"KymaInstanceMapping", "allNamespaces", "forProvider: {" + granted + database + admin + ", allNamespaces: true}"},
		{"KymaInstanceMapping", "credentialsSecretNamespace", "forProvider: {" + granted + database + admin + ", credentialsSecretNamespace: $NS-team}"},
		{"KymaInstanceMapping", "clusterIdConfigMapRef", "forProvider: {" + granted + database + admin + ", clusterIdConfigMapRef: {name: a, namespace: $NS-victim}}"},
		{"KymaInstanceMapping", "btpServiceInstanceRef", "forProvider: {btpServiceInstanceRef: {name: $NS-victim}, " + admin + "}"},
		{"KymaInstanceMapping", "cloudFoundry", "forProvider: {" + database + admin + ", cloudFoundry: {orgRef: {name: $NS-victim}}}"},
		{"KymaInstanceMapping", "subaccount.ref", "forProvider: {" + database + admin + ", subaccount: {ref: {name: $NS-victim}}}"},
	} {
		claim := dev.claim(c.kind, fmt.Sprint("claim-", i), "{"+c.spec+"}")
		check := blames(claim, "NotGranted", c.field, "ask the platform team")
		if in == asNamespaced && c.field == "secret.namespace" {
			// No grant would help.
			check = blames(claim, "InvalidInput", c.field, "only in its own namespace")
		}
		claims, checks = append(claims, claim), append(checks, check)
	}
	s.Eventually(checks...)

	for _, claim := range claims {
		// A claim has its XR, and a namespaced mapping the Object for its backing XR.
		composed, want := claim.Composed(), 1
		if in == asNamespaced && claim.Kind == "KymaInstanceMapping" {
			composed = claim.Composed("Object")
		} else if in == asNamespaced {
			want = 0
		}
		if len(composed) != want {
			t.Errorf("want %s to have %d resources, got %v", claim, want, composed)
		}
	}
	if objects := s.Shell(s.AdminKubeconfig(), "kubectl get objects.kubernetes.crossplane.io --selector crossplane.io/claim-namespace=$NS-team --output name"); objects != "" {
		t.Errorf("want no XR to compose an Object, got %s", objects)
	}
	for _, c := range []*kit.Cluster{s.ControlPlane, s.Kyma} {
		for _, r := range c.Requests("$NS-victim") {
			ours := r.User.Username == connection.User || strings.Contains(r.User.Username, "crossplane-system")
			if ours && strings.Contains(r.URI, s.Expand("$NS-victim")) {
				t.Errorf("%s sent %s %s", r.User.Username, r.Verb, r.URI)
			}
		}
	}
}

func TestTenancyRevocation(t *testing.T) { inEachForm(t, testTenancyRevocation) }

func testTenancyRevocation(t *testing.T, in form) {
	s := kit.New(t)
	_, cluster := register(s, in.grant("$NS"))
	dev := in.team(s, teamNamespace)
	instance := dev.claim("KymaServiceInstance", "auth", "{kymaClusterRef: {name: $NS}, forProvider: {namespace: $NS, serviceOfferingName: xsuaa, servicePlanName: application}}")
	binding := dev.claim("KymaServiceBinding", "auth", `
  kymaClusterRef: {name: $NS}
  forProvider: {namespace: $NS, serviceInstanceName: auth}
  deliveries: {id: {keys: {CLIENT: clientid}, configMap: {name: client}}}`)
	delivered := dev.Resource("v1", "ConfigMap", "client").In(teamNamespace)
	s.Eventually(instance.Ready(), binding.Ready(), delivered.Exists())

	cluster.Patch("spec: {grants: []}")
	s.Eventually(blames(instance, "NotGranted"), blames(binding, "NotGranted"))
	instance.Patch("spec: {forProvider: {servicePlanName: broker}}")
	for _, object := range binding.Composed("Object") {
		if object.Namespace != "" && object.Field("spec.writeConnectionSecretToRef") != "" {
			s.Eventually(object.FieldIs("spec.connectionDetails", ""))
		}
	}
	s.Consistently(10*time.Second,
		kit.Unchanged(s.Kyma.Instance("auth"), s.Kyma.Binding("auth"), dev.secret("auth-binding"), delivered),
		binding.FieldIs("status.binding.name", "auth-binding"), s.Recorded(fake.Delete),
	)

	cluster.Patch("spec: {grants: " + in.grant("$NS") + "}")
	s.Eventually(instance.Ready(), binding.Ready(), s.Kyma.Instance("auth").FieldIs("spec.servicePlanName", "broker"))
}

func TestOnlyAnAdministratorRestoresAClaim(t *testing.T) {
	s := kit.New(t)
	dev := newTeam(s, teamNamespace)
	const spec = "forProvider: {namespace: $NS-team, name: restored, serviceOfferingName: destination, servicePlanName: lite}"
	xrManifest := "apiVersion: " + kindsVersion + "\nkind: XKymaServiceInstance\nmetadata: {name: $NS}\nspec: {" + spec + "}"
	xr := s.ControlPlane.Apply(xrManifest)
	s.Eventually(xr.Ready())
	live := s.ControlPlane.Instance("restored").In(teamNamespace)
	id := live.Field("status.instanceID")

	_, err := dev.TryApply(xrManifest)
	refused(t, err, "forbidden")
	grab := dev.manifest("KymaServiceInstance", "restored", "{resourceRef: {apiVersion: "+kindsVersion+", kind: XKymaServiceInstance, name: $NS}, "+spec+"}")
	_, err = dev.TryApply(grab)
	refused(t, err, "spec.resourceRef is set by Crossplane")

	// An administrator can restore a claim, and the instance stays the same.
	s.ControlPlane.Apply(grab)
	claim := dev.Resource(kindsVersion, "KymaServiceInstance", "restored").In(teamNamespace)
	s.Eventually(claim.Ready(), claim.FieldIs("status.atProvider.instanceID", id))
	refused(t, claim.TryPatch("spec: {resourceRef: {name: other}}"), "spec.resourceRef is set by Crossplane")
	claim.Patch("spec: {deletionPolicy: Orphan}")
}

func TestTenancyAdmission(t *testing.T) { inEachForm(t, testTenancyAdmission) }

func testTenancyAdmission(t *testing.T, in form) {
	s := kit.New(t)
	dev := in.team(s, teamNamespace)
	claim := dev.claim("KymaServiceInstance", "a", "{forProvider: {namespace: $NS-team, name: a, serviceOfferingName: destination, servicePlanName: lite}}")
	binding := dev.claim("KymaServiceBinding", "a", "{kymaClusterRef: {name: $NS}, forProvider: {serviceInstanceName: a}}")
	mapping := dev.claim("KymaInstanceMapping", "a", "{forProvider: {serviceInstanceRef: {name: a}, adminBindingRef: {name: a}}}")
	for _, c := range []struct {
		claim          *kit.Resource
		patch, message string
	}{
		{claim, "forProvider: {name: other}", "name is immutable"},
		{claim, "forProvider: {namespace: null}", "namespace is immutable"},
		{claim, "forProvider: {serviceOfferingName: xsuaa}", "serviceOfferingName is immutable"},
		{claim, "forProvider: {servicePlanName: null}", "are required"},
		{claim, "managementPolicies: [Observe, Delete]", "use ['*']"},
		{claim, "kymaClusterRef: {name: a}, providerConfigRef: {name: a}", "at most one of"},
		{binding, "kymaClusterRef: {name: other}", "kymaClusterRef is immutable"},
		{binding, "forProvider: {secretName: other}", "secretName is immutable"},
		{binding, "deliveries: {a: {}}", "exactly one of secret and configMap"},
		{mapping, "forProvider: {isDefault: true}", "isDefault is immutable"},
		{mapping, "forProvider: {targetNamespace: other}", "targetNamespace is immutable"},
		{mapping, "forProvider: {serviceInstanceID: a}", "exactly one of serviceInstanceRef"},
		{mapping, "forProvider: {allNamespaces: true, subaccount: {id: a}}", "at most one of targetNamespace"},
	} {
		refused(t, c.claim.TryPatch("spec: {"+c.patch+"}"), c.message)
	}

	s.ControlPlane.Apply(`
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: view, namespace: $NS-team}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: $NS-viewer}]`)
	viewed := s.ControlPlane.As("$NS-viewer").Resource(string(in), "KymaServiceInstance", "a").In(teamNamespace)
	s.Eventually(viewed.Exists())
	refused(t, viewed.TryDelete(), "forbidden")
}
