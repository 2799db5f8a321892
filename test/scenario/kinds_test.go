package scenario

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/functionkyma/function-kyma/internal/sim"
)

// shipped adds the XR of a shipped kind. For a claim, that is the one which
// Crossplane would make of it, unless the World has the namespaced form.
func shipped(t testing.TB, w *sim.World, manifest sim.Object) *sim.XR {
	t.Helper()
	xr := manifest.Copy()
	xr["apiVersion"] = "kyma.fn.crossplane.io/v1alpha1"
	xr.Set("metadata.generation", 1)
	if namespace := xr.Text("metadata.namespace"); namespace != "" && w.Pipeline != nil {
		xr["apiVersion"] = namespacedVersion
	} else if namespace != "" {
		w.Plane.Put(xr)
		name := xr.Text("metadata.name")
		xr.Set("spec.claimRef", sim.Object{"apiVersion": xr["apiVersion"], "kind": xr["kind"], "namespace": namespace, "name": name})
		xr.Set("metadata.labels[crossplane.io/claim-name]", name)
		xr.Set("metadata.labels[crossplane.io/claim-namespace]", namespace)
		xr.Set("metadata.namespace", nil)
		xr.Set("metadata.name", namespace+"-"+name)
		xr["kind"] = "X" + xr.Text("kind")
	}
	return w.Add(xr, sim.Step{Function: sharedFunction(t).RunFunction})
}

// teamClaim adds a claim in the namespace team-a.
func teamClaim(t testing.TB, w *sim.World, kind, name, spec string) *sim.XR {
	t.Helper()
	return shipped(t, w, parse(t, "{kind: "+kind+", metadata: {name: "+name+", namespace: team-a}, spec: {"+strings.ReplaceAll(spec, "\t", " ")+"}}"))
}

// production returns a World with the example's KymaCluster, and a database and
// its admin binding in the namespace. Its grant lists no services.
func production(t testing.TB, namespace string) (*sim.World, *sim.XR) {
	t.Helper()
	w := sim.New()
	w.Plane.Put(sim.Secret("crossplane-system", "production-kubeconfig", map[string]string{"kubeconfig": "users: []"}))
	for _, o := range parseAll(t, `
{kind: ServiceInstance, metadata: {name: hana}, spec: {serviceOfferingName: hana-cloud, servicePlanName: hana}}
---
{kind: ServiceInstance, metadata: {name: hana-admin}, spec: {serviceOfferingName: hana-cloud, servicePlanName: admin-api-access}}
---
{kind: ServiceBinding, metadata: {name: hana-admin}, spec: {serviceInstanceName: hana-admin}}`) {
		o["apiVersion"] = "services.cloud.sap.com/v1"
		o.Set("metadata.namespace", namespace)
		w.Kyma.Install(o)
	}
	registered := shipped(t, w, load(t, root, "example/kinds/cluster.yaml")[0])
	registered.Object.Set("spec.grants[0].services", nil)
	settleReady(t, w, registered)
	w.Record = nil
	return w, registered
}

func wantField(t testing.TB, o sim.Object, path, want string) {
	t.Helper()
	got := sim.Object(o.Struct().AsMap()).Get(path)
	if diff := cmp.Diff(parse(t, "v: "+strings.ReplaceAll(want, "\t", " "))["v"], got); diff != "" {
		t.Errorf("%s of %s: -want, +got:\n%s", path, o.Key(), diff)
	}
}

func TestKindExamples(t *testing.T) { eachForm(t, testKindExamples) }

func testKindExamples(t *testing.T, in form) {
	w, registered := in.production("shop")
	registered.Object.Set("spec", load(t, root, "example/kinds/cluster.yaml")[0]["spec"])
	instance := shipped(t, w, load(t, root, "example/kinds/instance.yaml")[0])
	binding := shipped(t, w, load(t, root, "example/kinds/binding.yaml")[0])
	mapping := shipped(t, w, load(t, root, "example/kinds/mapping.yaml")[0])
	settleReady(t, w, instance, binding, mapping)

	id := func(key string) string { return w.Kyma.Objects[key].Text("status.instanceID") }
	database := id("ServiceInstance shop/hana")
	wantField(t, registered.Object, "status.clusterID", sim.ClusterID)
	wantField(t, instance.Object, "status.atProvider.instanceID", id("ServiceInstance shop/destination"))
	wantField(t, binding.Object, "status.binding", "{name: destination-binding}")
	wantField(t, w.Plane.Objects["Secret team-a/destination-binding"], "type", "servicebinding.io/destination")
	wantField(t, mapping.Object, "status.atProvider", `{
		kyma: {serviceInstanceID: `+database+`, clusterID: `+sim.ClusterID+`, serviceInstanceName: hana, serviceInstanceReady: true},
		hana: {ready: true, mappingId: {serviceInstanceID: `+database+`, primaryID: `+sim.ClusterID+`, secondaryID: shop}}}`)

	// An outage changes no ID and unbinds no workload.
	w.Kyma.Failure = "observe failed: cannot get object: dial tcp: connection refused"
	for _, xr := range []*sim.XR{registered, instance, binding, mapping} {
		settleWith(t, w, xr, "ClusterUnreachable")
	}
	wantField(t, instance.Object, "status.atProvider.ready", "false")
	wantField(t, instance.Object, "status.atProvider.instanceID", id("ServiceInstance shop/destination"))
	wantField(t, binding.Object, "status.binding", "{name: destination-binding}")
	wantField(t, mapping.Object, "status.atProvider.kyma.clusterID", sim.ClusterID)
	wantField(t, mapping.Object, "status.atProvider.hana.ready", "true")
}

// These names are stored in users' clusters, so they must never change.
func TestKindResourceNames(t *testing.T) {
	t.Run("OwnProviderConfigs", func(t *testing.T) {
		w, registered := production(t, "shop")
		f := &fleet{w, t, registered}
		f.neglect()
		xrs := f.oneOfEachKind()
		settleReady(t, w, xrs...)
		f.register()
		wantNames(t, w, "testdata/kind-names.yaml", append([]*sim.XR{f.registered}, xrs...))
	})
	t.Run("SharedProviderConfig", func(t *testing.T) {
		w, registered := production(t, "shop")
		wantNames(t, w, "testdata/kind-names-shared.yaml", (&fleet{w, t, registered}).oneOfEachKind())
	})
}

func wantNames(t *testing.T, w *sim.World, file string, xrs []*sim.XR) {
	t.Helper()
	settleReady(t, w, xrs...)
	var names []sim.Object
	for _, xr := range xrs {
		composed := map[string]any{}
		for name, o := range xr.Composed() {
			composed[name] = o.Key()
		}
		names = append(names, sim.Object{xr.Object.Key(): composed})
	}
	golden(t, file, names)
}

func TestClaimManagementFields(t *testing.T) {
	const base = "kymaClusterRef: {name: production}, forProvider: {namespace: shop, serviceOfferingName: hana-cloud, servicePlanName: hana"
	for name, c := range map[string]struct {
		spec, imports string
		reason        string
		// policies are the Object's managementPolicies and deletionPolicy.
		policies string
	}{
		"managed":                 {spec: base + "}", reason: "Available", policies: "[['*'], Delete]"},
		"orphaned":                {spec: base + "}, deletionPolicy: Orphan", reason: "Available", policies: "[['*'], Orphan]"},
		"policies without Delete": {spec: base + "}, managementPolicies: [Observe, Create, Update]", reason: "Available", policies: "[['*'], Orphan]"},
		"someone else's":          {spec: base + ", name: hana}", reason: "AlreadyExists", policies: "[[Observe], null]"},
		"imported":                {spec: base + "}", imports: "hana", reason: "Available", policies: "[['*'], Delete]"},
		"imported to observe":     {spec: base + "}, managementPolicies: [Observe]", imports: "hana", reason: "Available", policies: "[[Observe], null]"},
	} {
		t.Run(name, func(t *testing.T) {
			w, _ := production(t, "shop")
			xr := teamClaim(t, w, "KymaServiceInstance", "db", c.spec)
			if c.imports != "" {
				xr.Object.Set("metadata.annotations[crossplane.io/external-name]", c.imports)
			}
			settleWith(t, w, xr, c.reason)
			spec := xr.Composed()["instance-main"].Map("spec")
			wantField(t, sim.Object{"policies": []any{spec["managementPolicies"], spec["deletionPolicy"]}}, "policies", c.policies)
			if c.imports != "" {
				wantRecord(t, w)
			}
		})
	}
}

func TestClaimTextIsNotEvaluated(t *testing.T) { eachForm(t, testClaimTextIsNotEvaluated) }

func testClaimTextIsNotEvaluated(t *testing.T, in form) {
	w := in.world(sim.New())
	xr := teamClaim(t, w, "KymaServiceInstance", "db", `forProvider: {serviceOfferingName: a, servicePlanName: b, parameters: {text: "${{ xr.kind }}", validity: 2592000}}`)
	settleReady(t, w, xr)
	wantField(t, w.Plane.Objects["ServiceInstance team-a/db"], "spec.parameters", `{text: "${{ xr.kind }}", validity: 2592000}`)
}

func TestClaimFaultsNameTheClaimsFields(t *testing.T) {
	eachForm(t, testClaimFaultsNameTheClaimsFields)
}

func testClaimFaultsNameTheClaimsFields(t *testing.T, in form) {
	w := in.world(sim.New())
	xr := teamClaim(t, w, "KymaServiceBinding", "db", `
		forProvider: {serviceInstanceName: db, credentialsRotationPolicy: {enabled: true, rotationFrequency: 30d}},
		deliveries: {jobs: {keys: {PASSWORD: password}, configMap: {name: db}}}`)
	settleWith(t, w, xr, "InvalidInput", "spec.forProvider.credentialsRotationPolicy.rotationFrequency: ", "spec.deliveries.jobs.keys.PASSWORD: ")
}

func TestPublishing(t *testing.T) { eachForm(t, testPublishing) }

func testPublishing(t *testing.T, in form) {
	for publish, want := range map[string]string{
		"{}":               "db-binding: .metadata host password plan port provider type uaa user",
		"{enabled: false}": "",
		"{secretName: own, keys: {id: uaa.clientid}}": "own: .metadata id provider type",
	} {
		w := in.world(sim.New())
		teamClaim(t, w, "KymaServiceInstance", "db", "forProvider: {serviceOfferingName: a, servicePlanName: b}")
		xr := teamClaim(t, w, "KymaServiceBinding", "db", "forProvider: {serviceInstanceName: db}, publish: "+publish)
		settleReady(t, w, xr)
		got := xr.Object.Text("status.binding.name")
		if got != "" {
			got += ": " + strings.Join(slices.Sorted(maps.Keys(w.Plane.Objects["Secret team-a/"+got].Data())), " ")
		}
		if got != want {
			t.Errorf("publish: %s gives %q, want %q", publish, got, want)
		}
	}
}

// A typo must not pass an empty database off as the imported one.
func TestImportCreatesNothing(t *testing.T) { eachForm(t, testImportCreatesNothing) }

func testImportCreatesNothing(t *testing.T, in form) {
	for _, connection := range []string{"", "kymaClusterRef: {name: production}, "} {
		w, registered := in.production("shop")
		registered.Object.Set("spec.grants[0].namespaces", nil)
		xr := teamClaim(t, w, "KymaServiceInstance", "db", connection+"forProvider: {"+hanaPlan+"}")
		xr.Object.Set("metadata.annotations[crossplane.io/external-name]", "hanna")
		settleWith(t, w, xr, "ServiceInstanceNotFound", "team-a/hanna", "crossplane.io/external-name")
		wantRecord(t, w)
	}
}

func TestRegisteredClusterIDServesEveryMapping(t *testing.T) {
	l := withSources(t)
	l.Plane.Put(parse(t, `
apiVersion: kyma.fn.crossplane.io/v1alpha1
kind: KymaCluster
metadata: {name: helm}
spec:
  providerConfigRef: {name: kyma}
  clusterIdConfigMapRef: {namespace: operator, name: config}
  grants: [{claimNamespaces: [team-a], namespaces: [central]}]`))
	l.becomes("cluster: {kymaClusterRef: {name: helm}}\nnamespace: shop\nmappings: {db: {" + byID + "}}").ready().saw("create mapping db-id/helm-id/shop")

	claim := teamClaim(t, l.World, "KymaInstanceMapping", "db", `forProvider: {kymaClusterRef: {name: helm},
		serviceInstanceRef: {name: db, namespace: central}, adminBindingRef: {name: admin, namespace: central}}`)
	settleReady(t, l.World, claim)
	l.saw("create mapping central-id/helm-id/central")
}
