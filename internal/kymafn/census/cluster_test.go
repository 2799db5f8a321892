package census

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/functionkyma/function-kyma/internal/sim"
)

func TestClusterNames(t *testing.T) {
	const (
		secret     = "crossplane-system/prod-kubeconfig"
		generated  = "(generated)"
		mapByID    = "mappings: {db: {serviceInstanceID: db-id, adminCredentialsSecretRef: {namespace: vault, name: admin}, "
		envBinding = `{apiVersion: environment.btp.sap.crossplane.io/v1alpha1, kind: KymaEnvironmentBinding, metadata: {name: env},
  spec: {writeConnectionSecretToRef: {namespace: crossplane-system, name: prod-kubeconfig}}}`
	)
	for name, tc := range map[string]struct {
		registers, xr, input string
		want                 []string
	}{
		"Own":                        {xr: "a", input: here + justDB, want: []string{OwnCluster}},
		"ProviderConfig":             {xr: "a", input: viaKyma + justDB, want: []string{"kyma"}},
		"RegisteredProviderConfig":   {registers: "providerConfigRef: {name: kyma}", xr: "a", input: viaKyma + justDB, want: []string{"prod", "kyma"}},
		"RegisteredForNamespacedXRs": {registers: "providerConfigRef: {name: kyma}", xr: "team/a", input: viaKyma + justDB, want: []string{"prod", "kyma"}},
		"NamesakeOfARegistered": {
			registers: "providerConfigRef: {name: kyma}", xr: "team/a",
			input: "cluster: {providerConfigRef: {kind: ProviderConfig, name: kyma}}\n" + justDB, want: []string{"kyma"},
		},
		"Kubeconfig":             {xr: "a", input: viaSecret + justDB, want: []string{secret, "prod-kubeconfig", generated}},
		"KubeconfigOfNamespaced": {xr: "crossplane-system/a", input: viaSecret + justDB, want: []string{secret, "prod-kubeconfig", generated}},
		"RegisteredKubeconfig": {
			registers: "kymaConnectionRef: {secretRef: {name: prod-kubeconfig}}", xr: "a", input: viaSecret + justDB,
			want: []string{"prod", secret, "prod-kubeconfig", generated},
		},
		"RegisteredEnvironmentBinding": {
			registers: "kymaEnvironmentBindingRef: {name: env}", xr: "a", input: "cluster: {kymaClusterRef: {name: prod}}\nnamespace: shop\n" + justDB,
			want: []string{"prod", secret, "prod-kubeconfig", generated},
		},
		"MappingIntoARegisteredID": {
			registers: "providerConfigRef: {name: kyma}", xr: "a", input: here + mapByID + "allNamespaces: true, clusterIdConfigMapRef: {name: registered}}}",
			want: []string{"prod", "kyma", sim.ClusterID},
		},
		"MappingIntoAnotherID": {xr: "a", input: here + mapByID + "allNamespaces: true, clusterIdConfigMapRef: {name: far}}}", want: []string{"far"}},
		"MappingIntoCloudFoundry": {
			xr: "a", input: mapByID + "cloudFoundry: {orgID: org, spaceID: space}}}", want: []string{"cloudfoundry/org", "org"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.Plane.Put(w.parse(envBinding))
			for name, id := range map[string]string{"registered": sim.ClusterID, "far": "far"} {
				w.Plane.Put(w.parse("{apiVersion: v1, kind: ConfigMap, metadata: {namespace: kyma-system, name: " + name + "}, data: {CLUSTER_ID: " + id + "}}"))
			}
			w.Plane.Put(sim.Secret("vault", "admin", map[string]string{
				"credentials": `{"baseurl": "api.example.org", "uaa": {"url": "https://uaa.example.org", "clientid": "admin", "clientsecret": "` + sim.Canary + `"}}`,
			}))
			if tc.registers != "" {
				w.shipped("KymaCluster", "prod", tc.registers)
			}
			w.app(tc.xr, tc.input)

			var got []string
			for _, row := range w.take(Filter{}).Rows {
				got = append(got, row.ClusterNames...)
			}
			for i, name := range slices.Clone(got) {
				if len(w.take(Filter{Cluster: name}).Rows) != 1 {
					t.Errorf("want the row for the cluster %s", name)
				}
				if strings.Contains(name, "provider-config") {
					got[i] = generated
				}
			}
			if diff := cmp.Diff(tc.want, got); diff != "" {
				t.Errorf("-want, +got:\n%s", diff)
			}
		})
	}
}

func TestOwnClusterIDIsOnlyDetail(t *testing.T) {
	w := newWorld(t)
	w.app("a", here+stack)
	w.failures = forbid("ConfigMap kyma-system/sap-btp-operator-config")
	got := w.take(Filter{})
	wantTable(t, "", got.Rows[3:], "ENTRY CLUSTER", []string{"mapping-db id-of-the-control-plane"})
	if diff := cmp.Diff([]string{errForbidden.Error() + ": a mapping into control-plane may show under that cluster's ID"}, got.Notes); diff != "" {
		t.Errorf("notes: -want, +got:\n%s", diff)
	}
}

func TestClusterOfAClaimThatSharesAProviderConfig(t *testing.T) {
	w := newWorld(t)
	w.register()
	w.claim("KymaServiceInstance", "db", "kymaClusterRef: {name: prod}, deletionProtection: true, forProvider: {namespace: shop, "+hanaPlan+"}")
	if got := w.Plane.All("ProviderConfig"); len(got) != 1 {
		t.Fatalf("want one ProviderConfig, got %d", len(got))
	}
	wantTable(t, "with its Object", w.take(Filter{Cluster: "prod"}).Rows, "NAME CLUSTER", []string{"db prod"})

	for _, o := range w.Plane.All("Object") {
		delete(w.Plane.Objects, o.Key())
	}
	wantTable(t, "with only its ledger", w.take(Filter{Cluster: "prod"}).Rows, "NAME CLUSTER STATE", []string{"db prod Unknown"})
}
