//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/functionkyma/function-kyma/internal/kymafn/preview"
	"github.com/functionkyma/function-kyma/internal/sim"
	"github.com/functionkyma/function-kyma/test/controlplane"
	"github.com/functionkyma/function-kyma/test/e2e/kit"
	"github.com/functionkyma/function-kyma/test/fake"
)

// reviewer returns the kubeconfig of a user who may read all that a plan needs but Secrets, and write nothing.
func reviewer(s *kit.Scenario) string {
	s.ControlPlane.Apply(`
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: $NS-plan}
rules:
- verbs: [get, list]
  apiGroups: [apiextensions.crossplane.io, protection.crossplane.io, kubernetes.crossplane.io, kubernetes.m.crossplane.io, kyma.fn.crossplane.io,
    kyma.m.fn.crossplane.io, services.cloud.sap.com, inventory.hana.orchestrate.cloud.sap, platform.example.org, example.org]
  resources: ["*"]
- {verbs: [get, list], apiGroups: [""], resources: [configmaps, namespaces]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: $NS-plan}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: $NS-plan}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: $NS-reviewer}]`)
	return s.ControlPlane.Kubeconfig("$NS-reviewer")
}

// planIs checks a live plan, both with the right to read Secrets and without. It returns the
// check that BTP then sees just the calls that the plan foretells.
func planIs(t *testing.T, s *kit.Scenario, args []string, want ...string) (foretold kit.Check) {
	t.Helper()
	var calls []string
	for _, kubeconfig := range []string{reviewer(s), s.AdminKubeconfig()} {
		// A new role takes a moment, and so do the last Usages of an XR that is ready.
		s.Within(time.Minute, func() error {
			stdout, stderr, _ := s.Kymafn(kubeconfig, append([]string{"plan", "--output", "json"}, args...)...)
			if strings.Contains(stdout+stderr, fake.Canary) {
				t.Fatal("the plan shows a credential")
			}
			var out struct{ Changes []preview.Change }
			if err := json.Unmarshal([]byte(stdout), &out); err != nil {
				return fmt.Errorf("%w: %s", err, stderr)
			}
			var got []string
			got, calls = linesOf(out.Changes)
			if diff := cmp.Diff(strings.Split(s.Expand(strings.Join(want, "\n")), "\n"), strings.Split(strings.Join(got, "\n"), "\n"), cmpopts.SortSlices(strings.Compare)); diff != "" {
				return fmt.Errorf("the plan: -want, +got:\n%s\n%s", diff, stdout)
			}
			return nil
		})
	}
	earlier := len(s.Record())
	return func() error {
		if diff := cmp.Diff(calls, s.Record()[earlier:].Strings(), cmpopts.SortSlices(strings.Compare)); diff != "" {
			return fmt.Errorf("-planned, +calls to BTP:\n%s", diff)
		}
		return nil
	}
}

// linesOf words each change, and each call to BTP that it stands for.
func linesOf(changes []preview.Change) (lines, calls []string) {
	for _, c := range changes {
		words := []string{string(c.Action), c.Kind, c.Name, c.Cause}
		if c.Kind == string(fake.Mapping) {
			_, words[2], _ = strings.Cut(c.Detail, " into ")
		}
		calling := c.Action == preview.Create || c.Action == preview.Delete
		for _, f := range c.Fields {
			// The keys of a Secret that cannot be read are made up.
			if c.Kind != "Secret" {
				words, calling = append(words, f.Path), calling || strings.HasPrefix(f.Path, "spec.")
			}
		}
		lines = append(lines, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
		if calling && c.Kind != "Secret" {
			calls = append(calls, strings.ToLower(words[0])+" "+words[1]+" "+words[2])
		}
	}
	return lines, calls
}

func TestPlanOfARenameAndARemoval(t *testing.T) {
	s := kit.New(t)
	s.Connect("$NS", controlplane.RoleManage)
	example := s.Example("cap-app", pollOften, noContainer, "deliveries: {app: {binding: xsuaa, secret: {name: copy, namespace: $NS}}}")
	xr := example.Create("$NS", onKyma)
	s.Eventually(xr.Available())
	planIs(t, s, []string{example.Draft()})

	foretold := planIs(t, s, []string{example.Draft(`
instances: {destination: null, routes: {serviceOfferingName: destination, servicePlanName: lite}, xsuaa: {servicePlanName: broker}}
bindings: {destination: null, routes: {instance: routes}}
deliveries: {app: {keys: {ID: clientid}}}`)},
		"Create ServiceInstance routes", "Create ServiceBinding routes", "Update ServiceInstance xsuaa spec.servicePlanName",
		"Delete ServiceBinding destination EntryRemoved", "Delete ServiceInstance destination EntryRemoved", "Update Secret copy")
	example.Edit()
	s.Eventually(xr.Available(), foretold)

	foretold = planIs(t, s, []string{example.Draft("{instances: {db: null}, mappings: null, deliveries: null, status: null}")},
		"Delete InstanceMapping "+s.Kyma.ID+"/$NS EntryRemoved", "Delete Secret copy EntryRemoved", "Refuse ServiceInstance $NS-db DeletionProtected")
	example.Edit()
	s.Eventually(xr.Reports("DeletionProtected"), foretold, s.ControlPlane.Secret("copy").Gone())
	s.Consistently(5*time.Second, foretold)
}

func TestPlanOnOneCluster(t *testing.T) {
	s := kit.New(t)
	example := s.Example("single-cluster", "bindings: {hdi: {credentialsRotationPolicy: {enabled: true}}}")
	xr := example.Create("$NS", "namespace: $NS")
	s.Eventually(xr.Available())
	planIs(t, s, []string{example.Draft()})

	foretold := planIs(t, s, []string{example.Draft("{instances: {hdi: {when: false, deletionPolicy: Orphan}, admin: {customTags: [a]}}}")},
		"Delete ServiceBinding hdi TurnedOff", "Orphan ServiceInstance hdi", "Update ServiceInstance admin spec.customTags")
	example.Edit()
	s.Eventually(xr.Available(), foretold)
}

func TestPlanOfAClaim(t *testing.T) { inEachForm(t, testPlanOfAClaim) }

func testPlanOfAClaim(t *testing.T, in form) {
	s := kit.New(t)
	s.Connect("$NS", controlplane.RoleManage)
	claim := func(offering, plan string) string {
		return fmt.Sprintf(`{apiVersion: %s, kind: KymaServiceInstance, metadata: {name: auth, namespace: $NS},
  spec: {kymaConnectionRef: {secretRef: {name: $NS}}, forProvider: {serviceOfferingName: %s, servicePlanName: %s}}}`, in, offering, plan)
	}
	foretold := planIs(t, s, []string{s.File("claim.yaml", claim("xsuaa", "application"))}, "Create ServiceInstance auth")
	s.Eventually(s.ControlPlane.Apply(claim("xsuaa", "application")).Available(), foretold)

	if _, stderr, code := s.Kymafn(reviewer(s), "plan", s.File("claim.yaml", claim("hana", "schema"))); code != 1 || !strings.Contains(stderr, "claim.yaml:2: spec.forProvider") {
		t.Errorf("want the refusal of the API server, got exit code %d: %s", code, stderr)
	}
	foretold = planIs(t, s, []string{s.File("claim.yaml", claim("xsuaa", "broker"))}, "Update ServiceInstance auth spec.servicePlanName")
	s.Eventually(s.ControlPlane.Apply(claim("xsuaa", "broker")).Available(), foretold)
}

// exported returns a file with resources as kubectl get prints them.
func exported(s *kit.Scenario, resources ...*kit.Resource) string {
	var all []sim.Object
	for _, r := range resources {
		all = append(all, r.Get().Object)
	}
	return s.File("export.yaml", string(sim.Print(all...)))
}

func converted(t *testing.T, s *kit.Scenario, args ...string) string {
	t.Helper()
	input, stderr, code := s.Kymafn("", append([]string{"convert"}, args...)...)
	if code != 0 {
		t.Fatal(stderr)
	}
	return input
}

func TestPlanOfATakeover(t *testing.T) {
	s := kit.New(t)
	s.Connect("$NS", controlplane.RoleManage)
	xr := s.ControlPlane.ApplyFile("testdata/handwritten.yaml")
	s.Eventually(xr.Ready(), s.Kyma.Instance("auth").Ready(), s.Kyma.Binding("auth").Ready())

	// The Composition stays the hand-written one until Edit.
	example := s.Services("$NS-draft")
	example.Rename("$NS")
	planIs(t, s, []string{example.Draft()}, "Delete ServiceInstance auth NoLongerComposed", "Delete ServiceBinding auth NoLongerComposed")

	foretold := planIs(t, s, []string{example.Draft(converted(t, s, exported(s, xr.Composed("Object")...)))}, "Adopt ServiceInstance auth", "Adopt ServiceBinding auth")
	example.Edit()
	s.Eventually(xr.Available())
	s.Consistently(5*time.Second, foretold)
	planIs(t, s, []string{example.Draft()})
}

// These are the steps of docs/migration.md, with the real Helm.
func TestMoveFromAHelmRelease(t *testing.T) {
	s := kit.New(t)
	s.Connect("$NS", controlplane.RoleManage)
	release := func(values string, args ...string) string {
		out, err := helm(t, values, append(args, "--namespace", s.Namespace, "--kubeconfig", s.Kyma.Kubeconfig("admin", "system:masters"))...)
		if err != nil {
			t.Fatal(err)
		}
		return out
	}
	release("keep: false", "install", "shop", "testdata/chart")
	instance, binding := s.Kyma.Instance("shop"), s.Kyma.Binding("shop")
	s.Eventually(instance.Ready(), binding.Ready())

	release("keep: true", "upgrade", "shop", "testdata/chart")
	example := s.Services("$NS", converted(t, s, s.File("manifest.yaml", release("", "get", "manifest", "shop")), "--adopt", "--namespace", "$NS", "--provider-config", "$NS"))
	xrFile := s.File("xr.yaml", "{apiVersion: example.org/v1, kind: ClusterStack, metadata: {name: $NS}, spec: {}}")
	foretold := planIs(t, s, []string{xrFile, example.Draft(), "--remote-resources", exported(s, instance, binding)}, "Adopt ServiceInstance shop", "Adopt ServiceBinding shop")
	xr := example.Create("$NS", "{}")
	s.Eventually(xr.Available())

	release("moved: true", "upgrade", "shop", "testdata/chart")
	release("", "uninstall", "shop")
	s.Consistently(5*time.Second, foretold, xr.Available(), instance.FieldIs("metadata.deletionTimestamp", ""), binding.FieldIs("metadata.deletionTimestamp", ""))
	planIs(t, s, []string{example.Draft()})
}
