//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/functionkyma/function-kyma/test/controlplane"
	"github.com/functionkyma/function-kyma/test/e2e/kit"
	"github.com/functionkyma/function-kyma/test/fake"
)

// lacksAdminCredentials checks the Secrets and ConfigMaps that the team can read
// for the password of installHANA's admin binding, and for a kubeconfig.
func (t team) lacksAdminCredentials() kit.Check {
	return func() error {
		var uaa struct{ ClientSecret string }
		var secrets corev1.SecretList
		kubeconfig := t.kubeconfig()
		for text, into := range map[string]any{
			t.s.Kyma.Secret("hana-admin").Data()["uaa"]:                                         &uaa,
			t.s.Shell(kubeconfig, "kubectl get secrets --output json --namespace "+t.namespace): &secrets,
		} {
			if err := json.Unmarshal([]byte(text), into); err != nil {
				return err
			}
		}
		readable := map[string]string{"a ConfigMap": t.s.Shell(kubeconfig, "kubectl get configmaps --output json --namespace "+t.namespace)}
		for _, secret := range secrets.Items {
			readable["Secret "+secret.Name] = fmt.Sprintf("%s", secret.Data)
		}
		for name, text := range readable {
			if strings.Contains(text, uaa.ClientSecret) || strings.Contains(text, "current-context") {
				return fmt.Errorf("%s in %s has the platform team's credentials", name, t.namespace)
			}
		}
		return nil
	}
}

func TestEditRoleGainsNothing(t *testing.T) {
	s := kit.New(t)
	register(s, grantOf("{offering: hana-cloud, plans: [hana], max: 1}"))
	database, _ := installHANA(s.Kyma)
	dev := asNamespaced.team(s, teamNamespace)
	db := dev.claim("KymaServiceInstance", "db", "{deletionProtection: true, "+inGranted+aDatabase+"}}")
	mapping := dev.applyExample("kinds/mapping.yaml", "production", "$NS", "shop", "$NS")
	s.Eventually(db.Available(), mapping.Available(), mappedTo(s, database, "$NS"))
	s.Now(dev.lacksAdminCredentials())
	id := refusesDelete(s, db, "ServiceInstance $NS/db")

	// Of what is composed, the team can touch only the ledger.
	var ledger *kit.Resource
	for _, r := range slices.Concat(db.Composed(), mapping.Composed()) {
		seen := dev.Resource(r.APIVersion, r.Kind, r.Name).In(r.Namespace)
		if r.Kind == "ConfigMap" {
			ledger = seen
			continue
		}
		refused(t, seen.Exists()(), "forbidden")
		refused(t, seen.TryPatch("metadata: {labels: {a: b}}"), "forbidden")
		refused(t, seen.TryDelete(), "forbidden")
	}
	for _, kind := range []string{"objects.kubernetes.m.crossplane.io", "providerconfigs.kubernetes.m.crossplane.io", "usages.protection.crossplane.io", "xkim", "xccl", "kymaclusters"} {
		_, err := s.TryShell(dev.kubeconfig(), "kubectl auth can-i create --namespace $NS-team "+kind)
		refused(t, err, "no\n")
	}

	// Crossplane would delete what an XR lists and does not desire.
	object := db.Composed("Object")[0]
	listing := fmt.Sprintf("crossplane: {resourceRefs: [{apiVersion: %s, kind: Object, name: %s}]}", object.APIVersion, object.Name)
	_, err := dev.TryApply(dev.manifest("GrantReview", "grab", "{"+listing+"}"))
	refused(t, err, "resourceRefs is set by Crossplane")
	refused(t, mapping.TryPatch("spec: {"+listing+"}"), "resourceRefs is set by Crossplane")

	// Neither an edited ledger nor another XR's labels make room under max, or reach the platform team's database.
	untouched := []kit.Check{s.NoNewCalls(), s.InBTP(id), staysAsItIs(database)}
	text, err := json.Marshal(ledger.Get().Object["data"])
	if err != nil {
		t.Fatal(err)
	}
	edited := strings.NewReplacer(`\"db\"`, `\"hana\"`, id, database.Field("status.instanceID")).Replace(string(text))
	if edited == string(text) {
		t.Fatalf("the ledger does not name the instance: %s", text)
	}
	ledger.Patch("data: " + edited)
	second := dev.Apply(strings.Replace(dev.manifest("KymaServiceInstance", "second", "{"+inGranted+aDatabase+"}}"), "metadata: {",
		"metadata: {labels: {crossplane.io/claim-namespace: crossplane-system, crossplane.io/claim-name: db}, ", 1))
	s.Eventually(blames(second, "NotGranted", "raise the max"))
	s.Consistently(10*time.Second, untouched...)
	s.Now(dev.lacksAdminCredentials())
}

// Each block of the teams' pages runs with a team's rights.
func TestTeamPages(t *testing.T) {
	s := kit.New(t)
	s.Connect("$NS", controlplane.RoleManage)
	dev := asNamespaced.team(s, teamNamespace).mayClaim()
	s.ControlPlane.ApplyFile("../../example/kinds/cluster.yaml",
		"production-kubeconfig", "$NS", "crossplane-system", "$NS", "production", "$NS", "team-a", teamNamespace, "shop", "$NS",
		"  grants:\n", "  grants:\n  - {claimNamespaces: [$NS-other], namespaces: [$NS-other]}\n")
	class := s.ControlPlane.ApplyFile(catalog+"xsuaa.yaml", "name: xsuaa", "name: $NS", "production", "$NS")
	installHANA(s.Kyma)
	s.Eventually(class.Ready())

	var printed string
	for _, page := range []string{"app-teams.md", "class-claims.md"} {
		for _, block := range s.Blocks(page, "production", "$NS", "team-a", teamNamespace, "shop", "$NS", "class xsuaa", "class $NS", "name: xsuaa", "name: $NS", "--for condition", "--timeout 4m --for condition") {
			if block.Language == "sh" {
				printed += s.Shell(dev.kubeconfig(), block.Text)
				continue
			}
			s.Eventually(dev.Apply(block.Text).Available())
		}
	}
	printed = strings.Join(strings.Fields(printed), " ")
	for _, want := range []string{"max: 5", "kymaservicebinding.kyma.m.fn.crossplane.io/destination", "Reason: Available", "tokenMinutes", "CURRENT", class.Field("status.revision")} {
		if !strings.Contains(printed, want) {
			t.Errorf("the commands print no %q:\n%s", want, printed)
		}
	}
	if strings.Contains(printed, s.Expand("$NS-other")) || strings.Contains(printed, fake.Canary) {
		t.Errorf("the commands print another team's grant, or a credential:\n%s", printed)
	}
}
