package scenario

import (
	"testing"

	"github.com/functionkyma/function-kyma/internal/sim"
)

const enforcing = "enforceGrants: true\ncluster: {kymaClusterRef: {name: production}}\nnamespace: shop\n"

// ownXR adds an XR of the platform team's own XRD, which team-a has asked for.
func (f form) ownXR(w *sim.World, input string) *sim.XR {
	xr := app("shop")
	if f.namespaced {
		xr.Set("metadata.namespace", "team-a")
	} else {
		xr.Set("spec.claimRef", sim.Object{"apiVersion": "example.org/v1", "kind": "AppClaim", "namespace": "team-a", "name": "shop"})
	}
	return w.Add(xr, services(f.t, input))
}

func TestEnforcedGrantsRefuse(t *testing.T) { eachForm(t, testEnforcedGrantsRefuse) }

func testEnforcedGrantsRefuse(t *testing.T, in form) {
	const (
		elsewhere = "cluster: {providerConfigRef: {name: other}}"
		borrowed  = "adminBindingRef: {name: hana-admin}"
		aCopy     = "secret: {name: copy}"
	)
	for name, tc := range map[string]struct{ entries, want string }{
		"Cluster":         {dbWith(elsewhere), "instances.db.cluster names the cluster of ProviderConfig other"},
		"ClusterIDOfIt":   {dbWith(elsewhere + `, when: "${{ cluster.id != '' }}"`), "ProviderConfig other"},
		"Namespace":       {dbWith(`namespace: "${{ 'plat' + 'form' }}"`), "the namespace platform"},
		"Subaccount":      {dbWith("btpAccessCredentialsSecret: other"), "btpAccessCredentialsSecrets"},
		"Service":         {"instances: {a: {" + adminPlan + "}}", "admin-api-access"},
		"ItemOfALoop":     {`instances: {a: {forEach: [xsuaa], serviceOfferingName: "${{ each.key }}", servicePlanName: broker}}`, "instances.a[xsuaa]: xsuaa/broker"},
		"Bound":           {"bindings: {a: {serviceInstanceName: hana-admin}}", "admin-api-access"},
		"BoundAsAnEntry":  {"instances: {a: {name: hana-admin, observeOnly: true}}\nbindings: {a: {instance: a}}", "admin-api-access"},
		"Delivered":       {"bindings: {a: {name: hana-admin, observeOnly: true}}\ndeliveries: {a: {binding: a, " + aCopy + "}}", "admin-api-access"},
		"UsedAsAdmin":     {"bindings: {a: {name: hana-admin, observeOnly: true}}\nmappings: {a: {serviceInstanceID: any, adminBinding: a}}", "admin-api-access"},
		"AnySecret":       {"deliveries: {a: {secretRef: {namespace: crossplane-system, name: production-kubeconfig}, " + aCopy + "}}", "which no grant allows"},
		"CopyElsewhere":   {"deliveries: {a: {secretRef: {name: own}, allowPlaintext: true, secret: {name: copy, " + elsewhere + "}}}", "deliveries.a.secret.cluster"},
		"MappedByID":      {"mappings: {a: {serviceInstanceID: theirs, " + borrowed + "}}", "mappings.a"},
		"MappedElsewhere": {"mappings: {a: {serviceInstanceRef: {name: hana}, targetNamespace: other, " + borrowed + "}}", "mappings.a"},
	} {
		t.Run(name, func(t *testing.T) {
			w, _ := in.granting(`[{offering: hana-cloud, plans: ["*"]}]`)
			xr := in.ownXR(w, enforcing+tc.entries)
			settleWith(t, w, xr, "NotGranted", tc.want)
			wantRecord(t, w)
			wantNoAdminCredentials(t, w, "")
			for _, o := range xr.Composed() {
				if o.Text("spec.providerConfigRef.name") == "other" || o.Text("kind") == "Secret" {
					t.Errorf("want no %s", o.Key())
				}
			}
		})
	}
}

func TestEnforcedGrantsAllowAWholeStack(t *testing.T) {
	eachForm(t, func(t *testing.T, in form) {
		w, registered := in.granting("[{offering: hana-cloud, plans: [hana, admin-api-access]}, {offering: hana, plans: [hdi-shared], max: 2}]")
		xr := in.ownXR(w, enforcing+`
instances:
  db: {`+hanaPlan+`}
  admin: {`+adminPlan+`}
  hdi: {forEach: "${{ xr.spec.tenants }}", `+containerPlan+`, parameters: {database_id: "${{ instances.db.id }}"}}
bindings: {admin: {instance: admin}, hdi: {instance: hdi}}
mappings: {db: {instance: db, adminBinding: admin}}
deliveries: {hdi: {binding: hdi, secret: {name: "${{ each.key }}"}}}`)
		xr.Object.Set("spec.tenants", []string{"a", "b"})
		settleReady(t, w, xr)
		w.Record = nil

		xr.Object.Set("spec.tenants", []string{"a", "b", "c"})
		settleWith(t, w, xr, "NotGranted", "instances.hdi[c]", "another instance of hana/hdi-shared")
		registered.Object.Set("spec.grants", nil)
		settleWith(t, w, xr, "NotGranted")
		wantRecord(t, w)
	})
}

// Such an XR would have them in its own namespace.
func TestNamespacedXRBorrowsNoAdminCredentials(t *testing.T) {
	in := form{t, true}
	w, registered := in.production("shop")
	xr := in.ownXR(w, enforcing+"mappings: {a: {serviceInstanceRef: {name: hana}, adminBindingRef: {name: hana-admin}}}")
	settleWith(t, w, xr, "NotGranted", "would be copied into the namespace team-a", "credentialsSecretNamespaces")
	wantNoAdminCredentials(t, w, "")
	registered.Object.Set("spec.grants[0].credentialsSecretNamespaces", []string{"team-a"})
	settleReady(t, w, xr)
}

func TestOwnClusterVouchesForNoDatabase(t *testing.T) {
	in := form{t, false}
	w, _ := in.production("shop")
	w.Plane.Put(sim.Secret("team-a", "own", map[string]string{"kubeconfig": "users: []"}))
	xr := in.ownXR(w, enforcing+`instances: {db: {name: hana, observeOnly: true, cluster: {kymaConnectionRef: {secretRef: {name: own}}}}}
mappings: {db: {instance: db, adminBindingRef: {name: hana-admin}}}`)
	settleWith(t, w, xr, "NotGranted", "mappings.db.instance", "databases")
	wantRecord(t, w)
}

func TestEnforcedGrantsNeedATeam(t *testing.T) {
	w, _ := form{t, true}.production("shop")
	settleWith(t, w, w.Add(app("platform"), services(t, enforcing+justDB)), "NotGranted", "needs a namespace to go by")

	xr := form{t, true}.ownXR(w, enforcing+justDB)
	xr.Object.Set("metadata.generateName", "x")
	xr.Object.Set("metadata.annotations[crossplane.io/composition-resource-name]", "part")
	xr.Object.Set("metadata.labels[crossplane.io/claim-namespace]", "team-b")
	settleWith(t, w, xr, "NotGranted", "remove that label")
	wantRecord(t, w)
	xr.Object.Set("metadata.labels", nil)
	settleReady(t, w, xr)
}
