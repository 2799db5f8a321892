//go:build e2e

package e2e

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/functionkyma/function-kyma/test/e2e/kit"
	"github.com/functionkyma/function-kyma/test/standin"
)

// kcp does not run here: the chart goes to a plain API server that has its CRDs.

const (
	chart        = "../../deploy/kcp"
	agentAccount = "system:serviceaccount:kcp-system:api-syncagent"
)

func helm(t *testing.T, values string, args ...string) (string, error) {
	t.Helper()
	if values != "" {
		args = append(args, "--values", "-")
	}
	cmd := exec.CommandContext(t.Context(), "helm", args...)
	var stderr bytes.Buffer
	cmd.Env, cmd.Stdin, cmd.Stderr = []string{"HOME=" + t.TempDir()}, strings.NewReader(values), &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("cannot run helm %v: %w: %s", args, err, &stderr)
	}
	return string(out), nil
}

func TestKCPChartRenders(t *testing.T) {
	t.Parallel()
	const catalogRelease = "{apis: {create: false}, rbac: {create: false}, catalogWorkspace: {create: true, readers: [%s]}}"
	for values, want := range map[string]string{
		"{}": "APIExport:2 APIResourceSchema:10 ClusterRole:4",
		"{apis: {endpointSlices: true}, tenant: {controllers: [{kind: User, name: a}]}}": "APIExport:2 APIExportEndpointSlice:2 APIResourceSchema:10 ClusterRole:4 ClusterRoleBinding:1",
		fmt.Sprintf(catalogRelease, "{kind: User, name: a}"):                             "ClusterRole:1 ClusterRoleBinding:1",
	} {
		out, err := helm(t, values, "template", chart)
		if err != nil {
			t.Fatal(err)
		}
		kinds := map[string]int{}
		for doc := range strings.SplitSeq(out, "\n---\n") {
			var o struct{ Kind string }
			if err := yaml.Unmarshal([]byte(doc), &o); err != nil {
				t.Fatal(err)
			}
			kinds[o.Kind]++
		}
		if diff := cmp.Diff("map["+want+"]", fmt.Sprint(kinds)); diff != "" {
			t.Errorf("%s: -want, +got:\n%s", values, diff)
		}
	}

	for values, want := range map[string]string{
		"{tenant: {controllers: [{kind: ServiceAccount, name: a}]}}":   "tenant.controllers[0].namespace is required",
		"{catalog: {controllers: [{kind: Group, name: a}]}}":           "catalog.controllers[0].kind must be User",
		"{tenant: {consumers: [a]}}":                                   "must have a kind and a name",
		"{tenant: {identitySecretRef: {name: a}}}":                     "tenant.identitySecretRef.namespace is required",
		fmt.Sprintf(catalogRelease, "{kind: ServiceAccount, name: a}"): "catalogWorkspace.readers[0].namespace is required",
		fmt.Sprintf(catalogRelease, ""):                                "catalogWorkspace.readers is required",
	} {
		_, err := helm(t, values, "template", chart)
		refused(t, err, want)
	}
}

func TestKCPChartInstalls(t *testing.T) {
	s := kit.New(t)
	crds, err := standin.KCPCRDs()
	if err != nil {
		t.Fatal(err)
	}
	s.Kyma.Apply(crds)
	admin, err := s.Kyma.AdminKubeconfig(s.Kyma.Address)
	kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
	if err = errors.Join(err, os.WriteFile(kubeconfig, admin, 0o600)); err != nil {
		t.Fatal(err)
	}
	release := func(values string) {
		t.Helper()
		if _, err := helm(t, values, "upgrade", "--install", "apis", chart, "--kubeconfig", kubeconfig, "--namespace", s.Namespace); err != nil {
			t.Fatal(err)
		}
	}
	const values = `
tenant:
  controllers: [{kind: ServiceAccount, name: api-syncagent, namespace: kcp-system}]
  identitySecretRef: {name: identity, namespace: kcp-system}`
	release(values + "\n  claimSecrets: true")
	for _, name := range []string{"apibindings", "publishedresources", "syncagent-rbac"} {
		if _, err := s.Kyma.Kubectl(t.Context(), "apply", "--validate=strict", "-f", "example/kcp/"+name+".yaml"); err != nil {
			t.Fatal(err)
		}
	}

	export := func(c *kit.Cluster, name string) *kit.Resource {
		return c.Resource("apis.kcp.io/v1alpha2", "APIExport", name)
	}
	tenant, catalog := export(s.Kyma, "kyma.fn.crossplane.io"), export(s.Kyma, "catalog.kyma.fn.crossplane.io")
	schemaOf := func(export *kit.Resource, resource string) string {
		schemas := strings.Fields(export.Field(`spec.resources[?(@.group=="kyma.fn.crossplane.io")].schema`))
		return schemas[slices.IndexFunc(schemas, func(schema string) bool { return strings.Contains(schema, "."+resource+".") })]
	}
	pinned := schemaOf(tenant, "classclaims")
	s.Now(
		tenant.FieldIs(`spec.resources[?(@.group=="kyma.fn.crossplane.io")].name`, "classclaims kymainstancemappings kymaservicebindings kymaserviceinstances"),
		tenant.FieldIs(`spec.resources[?(@.group=="kyma.m.fn.crossplane.io")].name`, "classclaims grantreviews kymainstancemappings kymaservicebindings kymaserviceinstances"),
		tenant.FieldIs("spec.permissionClaims[*].resource", "secrets"), tenant.FieldIs("spec.permissionClaims[0].verbs[*]", "get list watch create update patch delete"),
		tenant.FieldIs("spec.identity.secretRef.name", "identity"), catalog.FieldIs("spec.permissionClaims", ""),
		s.Kyma.Resource("apis.kcp.io/v1alpha1", "APIResourceSchema", pinned).FieldIs("spec.versions[0].schema.properties.spec.properties.resourceRef", ""),
		s.Kyma.Resource("apis.kcp.io/v1alpha1", "APIResourceSchema", schemaOf(catalog, "clusterinstanceclasses")).FieldIs("spec.scope", "Cluster"),
	)

	// The agent may write its own export, and no other. It adds its claims to those that are there.
	agent := s.Kyma.As(agentAccount)
	refused(t, export(agent, catalog.Name).TryPatch("metadata: {labels: {a: b}}"), "forbidden")
	updateAsAgent := func() error {
		claims := strings.Trim(tenant.Field("spec.permissionClaims"), "[]")
		return export(agent, tenant.Name).TryPatch(`
spec:
  permissionClaims: [{resource: secrets, verbs: ["*"]}, {resource: namespaces, verbs: ["*"]}, {resource: events, verbs: ["*"]}, ` + claims + `]
  resources:
  - {group: kyma.fn.crossplane.io, name: kymaserviceinstances, schema: v1234.kymaserviceinstances.kyma.fn.crossplane.io, storage: {crd: {}}}`)
	}
	refused(t, updateAsAgent(), "Duplicate value")
	release(values)
	s.Now(updateAsAgent)

	// A tenant accepts each of those claims, with the same verbs.
	binding := s.Kyma.Resource("apis.kcp.io/v1alpha2", "APIBinding", "kyma")
	for _, field := range []string{"spec.permissionClaims[*].resource", "spec.permissionClaims[*].verbs"} {
		s.Now(binding.FieldIs(field, tenant.Field(field)))
	}
	for _, resource := range []string{"kymaservicebindings", "classclaims"} {
		s.Now(s.Kyma.Resource("syncagent.kcp.io/v1alpha1", "PublishedResource", resource+".kyma.fn.crossplane.io").FieldIs("spec.related[0].watch", `{"bySelector":{}}`))
	}

	release(values + "\napis: {endpointSlices: true}")
	s.Now(
		tenant.FieldIs("spec.permissionClaims[*].resource", "secrets namespaces events"),
		s.Kyma.Resource("apis.kcp.io/v1alpha1", "APIExportEndpointSlice", tenant.Name).Exists(),
	)
	if got, other := schemaOf(tenant, "kymaserviceinstances"), schemaOf(tenant, "classclaims"); !strings.HasPrefix(got, "v1234.") || other != pinned {
		t.Errorf("want the agent's schema kept and ours for the rest, got %s and %s", got, other)
	}
}

func TestKCPAgentCarriesAClaim(t *testing.T) {
	s := kit.New(t)
	s.ControlPlane.ApplyFile("../../example/kcp/syncagent-claims-rbac.yaml")
	agent := team{Cluster: s.ControlPlane.As(agentAccount), s: s, namespace: "$NS-workspace", form: asClaims}
	s.Eventually(agent.Resource(kindsVersion, "ClassClaim", "none").Gone())
	s.Shell(s.ControlPlane.Kubeconfig(agentAccount), `
kubectl create namespace $NS-workspace
for kind in ksi ksb kim ccl; do kubectl auth can-i watch $kind --all-namespaces; done`)
	agent.claim("KymaServiceInstance", "auth", "{forProvider: {"+anXSUAA+"}}")
	s.Eventually(agent.claim("KymaServiceBinding", "auth", "{forProvider: {serviceInstanceName: auth}}").Available(), agent.secret("auth-binding").Exists())
	_, err := agent.TryApply("{apiVersion: " + kindsVersion + ", kind: XKymaServiceInstance, metadata: {name: $NS}, spec: {forProvider: {" + anXSUAA + "}}}")
	refused(t, err, "forbidden")
}
