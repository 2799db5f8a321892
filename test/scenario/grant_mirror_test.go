package scenario

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/functionkyma/function-kyma/internal/sim"
)

// readable returns the data of the Secrets in team-a.
func readable(w *sim.World) map[string]string {
	all := map[string]string{}
	for _, secret := range w.Plane.All("Secret") {
		if secret.Text("metadata.namespace") == "team-a" {
			all[secret.Key()] = fmt.Sprintf("%s", secret.Data())
		}
	}
	return all
}

func TestRevokedTeamMissesARotation(t *testing.T) {
	eachForm(t, func(t *testing.T, in form) {
		w, registered := in.granting(anyService)
		binding := teamClaim(t, w, "KymaServiceBinding", "db", inProduction+"name: hana-admin}, managementPolicies: [Observe]")
		settleReady(t, w, binding)
		grants := registered.Object.Get("spec.grants")
		registered.Object.Set("spec.grants", nil)
		settleWith(t, w, binding, "NotGranted")
		before := readable(w)
		w.Rotate(w.Kyma, w.Kyma.Objects["ServiceBinding shop/hana-admin"])
		settle(t, w)
		if diff := cmp.Diff(before, readable(w)); diff != "" {
			t.Errorf("the team's Secrets have changed:\n%s", diff)
		}

		registered.Object.Set("spec.grants", grants)
		settleReady(t, w, binding)
		if published := "Secret team-a/db-binding"; readable(w)[published] == before[published] {
			t.Error("want the rotation to arrive once the grant is back")
		}
	})
}

// withNamesakes adds another cluster for team-a, which has a namesake of production's database.
func withNamesakes(t *testing.T, w *sim.World) *sim.Cluster {
	dev := sim.NewCluster("dev")
	w.Others["dev"] = dev
	w.Plane.Put(parse(t, `{apiVersion: kyma.fn.crossplane.io/v1alpha1, kind: KymaCluster, metadata: {name: dev},
  spec: {providerConfigRef: {name: dev}, grants: [{claimNamespaces: [team-a], namespaces: [shop], services: [{offering: hana-cloud, plans: [hana]}]}]}}`))
	dev.Install(parse(t, "{"+operatorKind+"ServiceInstance, metadata: {name: hana, namespace: shop}, spec: {"+hanaPlan+"}}"))
	return dev
}

// observingNamesake returns a binding that observes a harmless namesake of production's admin binding.
func observingNamesake(t *testing.T, in form) (*sim.World, *sim.Cluster, *sim.XR) {
	w, _ := in.granting("[{offering: hana-cloud, plans: [hana]}]")
	dev := withNamesakes(t, w)
	dev.Install(parse(t, "{"+operatorKind+"ServiceBinding, metadata: {name: hana-admin, namespace: shop}, spec: {serviceInstanceName: hana}}"))
	binding := teamClaim(t, w, "KymaServiceBinding", "db", "providerConfigRef: {name: dev}, forProvider: {namespace: shop, name: hana-admin}, managementPolicies: [Observe]")
	settleReady(t, w, binding)
	return w, dev, binding
}

// switchToProduction lets the XR reconcile some times before provider-kubernetes looks there.
func switchToProduction(t *testing.T, binding *sim.XR, times int) {
	binding.Object.Set("spec.providerConfigRef", nil)
	binding.Object.Set("spec.kymaClusterRef.name", "production")
	for range times {
		reconcile(t, binding)
	}
}

func wantRefusedInProduction(t *testing.T, w *sim.World, binding *sim.XR) {
	t.Helper()
	settleWith(t, w, binding, "NotGranted", "admin-api-access")
	for name, data := range readable(w) {
		if strings.Contains(data, "baseurl") || strings.Contains(data, base64.StdEncoding.EncodeToString([]byte("admin-api-access"))) {
			t.Errorf("%s has production's admin credentials", name)
		}
	}
}

func TestANamesakeVouchesForNoBinding(t *testing.T) {
	for times := range 5 {
		eachForm(t, func(t *testing.T, in form) {
			w, _, binding := observingNamesake(t, in)
			switchToProduction(t, binding, times)
			wantRefusedInProduction(t, w, binding)
		})
	}
}

// An Object's status outlasts its target.
func TestADeletedNamesakeVouchesForNoBinding(t *testing.T) {
	eachForm(t, func(t *testing.T, in form) {
		w, dev, binding := observingNamesake(t, in)
		delete(dev.Objects, "ServiceBinding shop/hana-admin")
		settle(t, w)
		switchToProduction(t, binding, 4)
		for _, o := range binding.Composed() {
			w.Stalled[o.Key()] = o.Text("spec.forProvider.manifest.kind") == "ServiceBinding" && o.Text("spec.providerConfigRef.name") != "dev"
		}
		settle(t, w)
		clear(w.Stalled)
		wantRefusedInProduction(t, w, binding)
	})
}
