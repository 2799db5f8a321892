//go:build e2e

package e2e

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionkyma/function-kyma/test/e2e/kit"
	"github.com/functionkyma/function-kyma/test/fake"
)

func member(name, labels, secretType string) string {
	return fmt.Sprintf("apiVersion: v1\nkind: Secret\nmetadata: {name: %[1]s, labels: {%s}}\ntype: %s\nstringData: {member: %[1]s, password: %[4]s}", name, labels, secretType, fake.Canary)
}

func TestPoolServesOneClaimPerMember(t *testing.T) {
	const members, claims = 5, 20
	s := kit.New(t)
	dev := newTeam(s, teamNamespace).mayClaim()
	for i := range members {
		s.ControlPlane.Apply(member(fmt.Sprint("db-", i), "pool: test-databases", "Opaque"))
	}
	s.Eventually(s.ControlPlane.ApplyFile(catalog+"pool.yaml", "name: test-database\n", "name: $NS\n", "namespace: databases", "namespace: $NS").Ready())

	var waiting []*kit.Resource
	for i := range claims {
		waiting = append(waiting, dev.claimClass(fmt.Sprint("claim-", i), "$NS", ""))
	}

	// holders reads all Secrets in one request, so that it sees one moment.
	holders := func() map[string]string {
		secrets := &corev1.SecretList{}
		if err := s.ControlPlane.Client.List(t.Context(), secrets, client.InNamespace(s.Expand(teamNamespace))); err != nil {
			t.Fatal(err)
		}
		held := map[string]string{}
		for _, secret := range secrets.Items {
			name := string(secret.Data["member"])
			if held[name] != "" {
				t.Fatalf("%s and %s both have %s", held[name], secret.Name, name)
			}
			held[name] = secret.Name
		}
		return held
	}
	var served []*kit.Resource
	settled := func() error {
		held := slices.Collect(maps.Values(holders()))
		served = nil
		for _, claim := range waiting {
			check := claim.Has("ResourceClaimCreated", "False", "NoClaimableInstances")
			if slices.Contains(held, claim.Name+"-binding") {
				served, check = append(served, claim), bound(claim)
			}
			if err := check(); err != nil {
				return err
			}
		}
		if len(served) != members {
			return fmt.Errorf("%d claims are served, want %d", len(served), members)
		}
		return nil
	}

	s.Eventually(settled)
	leavers := served
	for _, claim := range leavers {
		claim.Delete()
	}
	waiting = slices.DeleteFunc(waiting, func(claim *kit.Resource) bool { return slices.Contains(leavers, claim) })
	s.Eventually(settled, kit.AllGone(leavers...))
}

func TestPoolSelectors(t *testing.T) {
	s := kit.New(t)
	dev := newTeam(s, teamNamespace).mayClaim()
	s.ControlPlane.Apply(member("wrong-label", "tier: gold", "example.org/db"))
	s.ControlPlane.Apply(member("wrong-type", "tier: test", "Opaque"))
	s.ControlPlane.Apply(classManifest("$NS", `
  pool:
    namespace: $NS
    labelSelector: {matchExpressions: [{key: tier, operator: In, values: [test, dev]}]}
    fieldSelector: type=example.org/db`))
	claim := dev.claimClass("db", "$NS", "")
	s.Eventually(claim.Has("ResourceClaimCreated", "False", "NoClaimableInstances"))
	right := s.ControlPlane.Apply(member("right", "tier: dev", "example.org/db"))
	s.Eventually(bound(claim), claim.FieldIs("status.resourceRef.name", "right"), sameKey("member", right, dev.secret("db-binding")))

	// The team may edit its Secret, but cannot pass it off as one of the claim's other resources.
	s.Eventually(func() error {
		// A reconcile that is under way undoes the edit.
		dev.secret("db-binding").Patch("metadata: {annotations: {crossplane.io/composition-resource-name: terms}}")
		return blames(claim, "InvalidInput", `Secret $NS-team/db-binding has the composition resource name "terms"`)()
	})
	dev.secret("db-binding").Delete()
	s.Eventually(bound(claim), sameKey("member", right, dev.secret("db-binding")))

	// A Provisioned Service can be a member too.
	s.ControlPlane.Apply("apiVersion: " + kindsVersion + "\nkind: KymaServiceInstance\nmetadata: {name: auth}\nspec: {forProvider: {serviceOfferingName: xsuaa, servicePlanName: application}}")
	s.ControlPlane.Apply("apiVersion: " + kindsVersion + "\nkind: KymaServiceBinding\nmetadata: {name: auth}\nspec: {forProvider: {serviceInstanceName: auth}}")
	s.ControlPlane.Apply(classManifest("$NS-services", "{pool: {group: kyma.fn.crossplane.io, kind: KymaServiceBinding, namespace: $NS, fieldSelector: spec.forProvider.serviceInstanceName=auth}}"))
	service := dev.claimClass("auth", "$NS-services", "")
	s.Eventually(bound(service), service.FieldIs("status.resourceRef.kind", "KymaServiceBinding"), sameKey("clientsecret", s.ControlPlane.Secret("auth"), dev.secret("auth-binding")))
}
