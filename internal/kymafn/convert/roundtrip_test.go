package convert

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	gocmp "github.com/google/go-cmp/cmp"

	"github.com/functionkyma/function-kyma/internal/btp"
	"github.com/functionkyma/function-kyma/internal/composer"
	"github.com/functionkyma/function-kyma/internal/kymafn/source"
	"github.com/functionkyma/function-kyma/internal/sim"
)

const (
	clusterXR    = "{apiVersion: example.org/v1, kind: App, metadata: {name: shop}}"
	namespacedXR = "{apiVersion: example.org/v1, kind: App, metadata: {name: shop, namespace: shop}}"
)

// play gives an XR the input as its only step, and wants it to become ready.
func play(t *testing.T, w *sim.World, xr *sim.XR, input sim.Object) {
	t.Helper()
	function, err := composer.New()
	if err != nil {
		t.Fatal(err)
	}
	xr.Steps = []sim.Step{{Input: input, Function: func(_ context.Context, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
		return function.Respond(req, time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC), time.Minute), nil
	}}}
	settle(t, w)
	if reason, message := xr.Why(); reason != "Available" || !xr.Ready() {
		t.Fatalf("the XR is not ready: %s: %s\n%s", reason, message, sim.Print(input))
	}
}

func settle(t *testing.T, w *sim.World) {
	t.Helper()
	if err := w.Settle(); err != nil {
		t.Fatal(err)
	}
}

// wantRecord checks what BTP has seen since the last check, in any order.
func wantRecord(t *testing.T, w *sim.World, want ...string) {
	t.Helper()
	if diff := gocmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(w.Record))); diff != "" {
		t.Errorf("what BTP saw: -want, +got:\n%s", diff)
	}
	w.Record = nil
}

// exportOf is what kubectl get prints.
func exportOf(t *testing.T, objects ...sim.Object) []source.Document {
	t.Helper()
	all, err := source.Parse("export.yaml", sim.Print(objects...))
	if err != nil {
		t.Fatal(err)
	}
	return all
}

// wantSameSpecs converts plain manifests, and compares them with what the function then declares.
func wantSameSpecs(t *testing.T, all []source.Document) {
	t.Helper()
	w, want := sim.New(), map[string]sim.Object{}
	for _, d := range all {
		if o := d.Copy(); strings.HasPrefix(o.Text("apiVersion"), "services.cloud.sap.com/") {
			o.Set("metadata.namespace", cmp.Or(o.Text("metadata.namespace"), "shop"))
			want[o.Key()] = withoutMarks(o)
		}
	}
	for _, o := range want {
		namespace := cmp.Or(o.Text("spec.serviceInstanceNamespace"), o.Text("metadata.namespace"))
		if name := o.Text("spec.serviceInstanceName"); name != "" && want["ServiceInstance "+namespace+"/"+name] == nil {
			w.Kyma.Install(readBack(t, instance("namespace: "+namespace+", name: "+name, aPlan)))
		}
	}

	xr, got := w.Add(readBack(t, clusterXR)), map[string]sim.Object{}
	play(t, w, xr, converted(t, all, Options{Namespace: "shop", ProviderConfig: "kyma"}))
	for _, o := range xr.Composed() {
		if manages, _ := sim.Policies(o); manages && o.Text("kind") == "Object" {
			got[o.Map("spec.forProvider.manifest").Key()] = withoutMarks(o.Map("spec.forProvider.manifest"))
		}
	}
	if diff := gocmp.Diff(want, got); diff != "" {
		t.Errorf("-want, +got:\n%s", diff)
	}
}

// withoutMarks returns a manifest without its API version, the function's marks and forceRotate.
func withoutMarks(o sim.Object) sim.Object {
	o = o.Struct().AsMap()
	delete(o, "apiVersion")
	annotations := o.Map("metadata.annotations")
	maps.DeleteFunc(annotations, func(key string, _ any) bool {
		return strings.Contains(key, "kyma.fn.crossplane.io/") || key == btp.AnnotationForceRotate
	})
	if len(annotations) == 0 {
		o.Set("metadata.annotations", nil)
	}
	return o
}

// The samples are our own, and those in $FUNCTION_KYMA_SAMPLES.
func TestSamplesKeepTheirSpecs(t *testing.T) {
	for _, dir := range strings.Fields("../../../testdata/samples " + os.Getenv("FUNCTION_KYMA_SAMPLES")) {
		files, _ := filepath.Glob(filepath.Join(dir, "*.yaml"))
		if files == nil {
			t.Fatalf("cannot find samples in %s", dir)
		}
		for _, file := range files {
			t.Run(filepath.Base(file), func(t *testing.T) {
				all, err := source.Reader{}.Read(file)
				if err != nil {
					t.Fatal(err)
				}
				wantSameSpecs(t, all)
			})
		}
	}
}

func TestValuesSurvive(t *testing.T) {
	for name, parameters := range map[string]string{
		"None":       "{}",
		"Empty":      `{a: null, b: "", c: [], d: {}, e: [null, {}]}`,
		"Numbers":    "{a: 2592000, b: 9007199254740993, c: 1.5, d: 1.0e+21, e: -0.0000001}",
		"LikeOthers": `{a: ["yes", "n", "007", "1e3", "1_000", "0x1F", "1:20", "~", "null", "2026-12-01", "=", "<<"], "on": 1, "3": 2}`,
		"Text":       `{a: "Größe 数 🙂", b: "one\ntwo\n\n", c: [" one\ntwo", "\none", "one \ntwo", "\tone\n"], d: "a\r\nb\u2028c", e: "# x: y"}`,
		"Openers":    `{a: "${{ xr }}", b: "$${{ xr }}", c: "$$${{${{", d: "${namespace} {{ .x }} $"}`,
		"OpenerKey":  `{outer: {"${{ a }}": ["}}", "${{", "<ü\"'\n", 1, 1.5, null, true, {}], "$${{": {b: "$${{"}}}`,
	} {
		t.Run(name, func(t *testing.T) {
			all := documents(t,
				instance("name: db, annotations: {a: '${{ a }}', b: ''}", aPlan+", customTags: ['${{'], parameters: "+parameters),
				binding("name: app", `serviceInstanceName: db, secretTemplate: "a: ${{ .b }}\n  c\n", parameters: `+parameters))
			wantSameSpecs(t, all)
			if strings.Contains(parameters, "${{") {
				return
			}
			// The function gets numbers as floats, so only the file can show that they are exact.
			if diff := gocmp.Diff(all[0].Map("spec.parameters"), converted(t, all, Options{}).Map("instances.db.parameters")); diff != "" {
				t.Errorf("-want, +got:\n%s", diff)
			}
		})
	}
}

func adminSecret() sim.Object {
	return sim.Secret("vault", "admin", map[string]string{
		"credentials": `{"baseurl": "api.example.org", "uaa": {"url": "https://uaa.example.org", "clientid": "a", "clientsecret": "` + sim.Canary + `"}}`,
	})
}

func TestSwitchFromHandWrittenResources(t *testing.T) {
	var (
		db       = instance("name: shop-db, namespace: shop", aPlan+", parameters: {data: {memory: 32}, note: '${{ x }}'}")
		logs     = instance("name: logs, namespace: shop", aPlan+", shared: false, parameters: {}")
		app      = binding("name: app, namespace: shop", "serviceInstanceName: shop-db, serviceInstanceNamespace: shop")
		job      = binding("name: job, namespace: shop", "serviceInstanceName: shop-db, secretKey: all")
		theirs   = instance("name: theirs, namespace: shop", aPlan)
		intoShop = "platform: kubernetes, secondaryID: shop, primaryID: " + sim.ClusterID
	)
	for name, tc := range map[string]struct {
		xr       string
		composed map[string]string
		// deleted is what goes with the XR's entries, bar the mapping under the name access.
		deleted []string
	}{
		"Objects": {clusterXR, map[string]string{
			"database": inObject("", via("kyma")+", deletionPolicy: Orphan", db),
			"logs":     strings.Replace(inObject("", via("kyma")+", managementPolicy: ObserveCreateUpdate", logs), "v1alpha2", "v1alpha1", 1),
			"app":      inObject("", via("kyma"), app),
			"job":      inObject("", via("kyma")+", managementPolicies: [Observe, Create, Delete]", job),
			"look":     inObject("", via("kyma")+", managementPolicies: [Observe]", job),
			"theirs":   inObject("", via("kyma")+", managementPolicies: [Observe]", theirs),
			"access":   mapping("", "", intoShop),
			"org":      mapping("", "deletionPolicy: Orphan", "platform: cloudfoundry, primaryID: org-id"),
		}, []string{"ServiceBinding shop/app", "ServiceBinding shop/job"}},
		"NamespacedObjects": {namespacedXR, map[string]string{
			"database": namespaced(inObject("", "managementPolicies: [Observe, Create, Update], providerConfigRef: {kind: ProviderConfig, name: kyma}", db)),
			"job":      namespaced(inObject("", "providerConfigRef: {kind: ProviderConfig, name: kyma}", job)),
			"access":   namespaced(inObject("", "providerConfigRef: {kind: ClusterProviderConfig, name: plane}", mapping("name: shop-access", "", intoShop))),
		}, []string{"ServiceBinding shop/job"}},
		"Plain": {
			clusterXR, map[string]string{"database": db, "job": job, "access": mapping("", "", intoShop)},
			[]string{"ServiceBinding shop/job", "ServiceInstance shop/shop-db"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := sim.New()
			w.Others["plane"] = w.Plane
			w.Plane.Put(adminSecret())
			w.Kyma.Install(readBack(t, theirs))
			xr := composeByHand(t, w, tc.xr, tc.composed)
			mappings := w.Mappings()

			input := converted(t, exportOf(t, slices.Collect(maps.Values(xr.Composed()))...), Options{})
			if diff := gocmp.Diff("shop-db", input.Text("mappings.access.instance")); diff != "" {
				t.Errorf("the mapping's instance: -want, +got:\n%s", diff)
			}
			play(t, w, xr, input)
			wantRecord(t, w)

			// The policies are the old ones, too.
			play(t, w, xr, sim.Object{"apiVersion": input["apiVersion"], "kind": input["kind"]})
			deleted := []string{"delete " + mappings[slices.IndexFunc(mappings, func(m string) bool { return strings.Contains(m, sim.ClusterID) })]}
			for _, key := range tc.deleted {
				deleted = append(deleted, "delete "+key)
			}
			wantRecord(t, w, deleted...)
		})
	}
}

// composeByHand returns a settled XR of those resources, whose mappings have the ID of shop-db.
func composeByHand(t *testing.T, w *sim.World, manifest string, composed map[string]string) *sim.XR {
	t.Helper()
	xr, id := w.Add(readBack(t, manifest)), ""
	for range 2 {
		resources := map[string]sim.Object{}
		for name, text := range composed {
			if id != "" || !strings.Contains(text, "db-id") {
				resources[name] = readBack(t, strings.Replace(text, "db-id", id, 1))
			}
		}
		xr.Steps = []sim.Step{sim.Desire(resources)}
		settle(t, w)
		for _, c := range w.Clusters() {
			id = cmp.Or(id, c.Objects["ServiceInstance shop/shop-db"].Text("status.instanceID"))
		}
	}
	w.Record = nil
	return xr
}

func TestAdoptWhatExists(t *testing.T) {
	manifests := []string{
		instance("name: db, namespace: shop, labels: {app.kubernetes.io/managed-by: Helm}", aPlan+", customTags: [], parameters: {memory: 32}"),
		instance("name: db, namespace: blog", aPlan+", parameters: {}"),
		binding("name: app, namespace: blog", "serviceInstanceName: db, serviceInstanceNamespace: shop"),
		binding("name: app, namespace: shop", "serviceInstanceName: db, serviceInstanceNamespace: shop, secretName: db"),
	}
	for name, tc := range map[string]struct {
		providerConfig string
		exported       bool
	}{"Files": {"kyma", false}, "Export": {"kyma", true}, "FilesInOwnCluster": {"", false}, "ExportOfOwnCluster": {"", true}} {
		t.Run(name, func(t *testing.T) {
			w, all := sim.New(), documents(t, manifests...)
			c := map[string]*sim.Cluster{"kyma": w.Kyma, "": w.Plane}[tc.providerConfig]
			for _, d := range all {
				c.Install(d.Object)
			}
			settle(t, w)
			if w.Record = nil; tc.exported {
				all = exportOf(t, c.All("")...)
			}
			play(t, w, w.Add(readBack(t, clusterXR)), converted(t, all, Options{ProviderConfig: tc.providerConfig, Adopt: true}))
			wantRecord(t, w)
		})
	}
}

// provider-hana makes an InstanceMapping for its KymaInstanceMapping, and the entry must mean the same.
func TestKymaMappingKeepsItsIDs(t *testing.T) {
	for forProvider, target := range map[string]string{"": "", "targetNamespace: blog": ", secondaryID: blog"} {
		w := sim.New()
		w.Plane.Put(adminSecret())
		w.Plane.Put(sim.Secret("vault", "kyma", map[string]string{"kubeconfig": "kyma"}))
		db := w.Kyma.Install(readBack(t, instance("name: db, namespace: shop", aPlan)))
		w.Kyma.Install(readBack(t, instance("name: api, namespace: shop", "serviceOfferingName: hana-cloud, servicePlanName: admin-api-access")))
		w.Kyma.Install(readBack(t, binding("name: admin, namespace: shop", "serviceInstanceName: api")))
		settle(t, w)
		child := mapping("name: db-mapping", "", "platform: kubernetes, primaryID: "+sim.ClusterID+target)
		w.Plane.Put(readBack(t, strings.Replace(child, "db-id", db.Text("status.instanceID"), 1)))
		settle(t, w)
		w.Record = nil

		all := documents(t, kymaMapping("kymaConnectionRef: {secretRef: {namespace: vault, name: kyma}}, "+forProvider))
		play(t, w, w.Add(readBack(t, clusterXR)), converted(t, all, Options{}))
		wantRecord(t, w)
	}
}
