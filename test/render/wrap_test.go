package render

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

// The samples have templates of the BTP operator in them, which must pass untouched.
var otherDelimiters = map[string]any{"left": "<<<", "right": ">>>"}

func manifests(t *testing.T, objects ...*unstructured.Unstructured) []byte {
	t.Helper()
	var text []byte
	for _, o := range objects {
		one, err := yaml.Marshal(o)
		check(t, err)
		text = append(append(text, "---\n"...), one...)
	}
	return text
}

// The real function-go-templating emits each sample file, and wrap takes it over.
func TestSamplesThroughATemplate(t *testing.T) {
	schemas := loadSchemas(t)
	for _, file := range samples(t, "../../testdata/wrap") {
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			emitted, want := load(t, file), map[string]any{}
			for _, o := range emitted {
				name := strings.ToLower(o.GetKind()) + "-" + o.GetName()
				want[name] = o.Object["spec"]
				check(t, unstructured.SetNestedField(o.Object, name, "metadata", "annotations", "gotemplating.fn.crossplane.io/composition-resource-name"))
			}
			template := manifests(t, emitted...)
			dir := wrapExample(t, template)
			check(t, os.WriteFile(filepath.Join(dir, "required.yaml"), referents(emitted, want), 0o600))

			if bytes.Contains(template, []byte("forceRotate")) {
				if _, err := (Job{Bin: bin, Dir: dir, FirstPass: true}).Run(t.Context()); err == nil || !strings.Contains(err.Error(), "would rotate for ever") {
					t.Errorf("want forceRotate refused, got %v", err)
				}
				return
			}

			// Bindings come in a second pass, once their instances are ready.
			_, composed := run(t, Job{Dir: dir, FirstPass: true})
			for _, o := range composed {
				o.Object["status"] = parse(t, fmt.Appendf(nil, readyInstance, "any", "any"))[0].Object["status"]
			}
			check(t, os.WriteFile(filepath.Join(dir, "observed.yaml"), manifests(t, composed...), 0o600))
			_, composed = run(t, Job{Dir: dir})

			got := checkedSpecs(t, schemas, composed)
			if diff := gocmp.Diff(want, got); diff != "" {
				t.Errorf("specs: -want, +got:\n%s", diff)
			}
		})
	}
}

// The real function-go-templating runs the two snippets of the docs, and calls its instance not ready.
func TestTemplateOfTheDocsReadsTheInstanceID(t *testing.T) {
	page, err := os.ReadFile("../../docs/input.md")
	check(t, err)
	snippets := regexp.MustCompile("(?s)```text\n({{.*?)\n```").FindAllSubmatch(page, -1)
	const template = `
apiVersion: services.cloud.sap.com/v1
kind: ServiceInstance
metadata: {name: db, annotations: {gotemplating.fn.crossplane.io/composition-resource-name: db, gotemplating.fn.crossplane.io/ready: "%s"}}
spec: {serviceOfferingName: hana-cloud, servicePlanName: hana}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: ids, namespace: shop, annotations: {gotemplating.fn.crossplane.io/composition-resource-name: ids, gotemplating.fn.crossplane.io/ready: "True"}}
data:
  %s
  annotated: "%s"`
	job := func(ready string) Job {
		dir := t.TempDir()
		check(t, os.CopyFS(dir, os.DirFS("../../example/wrap")))
		composition := load(t, dir, "composition.yaml")[0]
		inputOf(composition, 0)["inline"] = map[string]any{"template": fmt.Sprintf(template, ready, bytes.ReplaceAll(snippets[0][1], []byte("\n"), []byte("\n  ")), snippets[1][1])}
		inputOf(composition, 1)["status"] = map[string]any{"databaseID": "${{ instances.db.id }}"}
		check(t, os.WriteFile(filepath.Join(dir, "composition.yaml"), manifests(t, composition), 0o600))
		return Job{Bin: bin, Dir: dir, Kymafn: []string{"render"}}
	}

	xr, composed := run(t, job("Unspecified"))
	id, _, _ := unstructured.NestedString(xr.Object, "status", "databaseID")
	ids := composed[slices.IndexFunc(composed, func(o *unstructured.Unstructured) bool { return o.GetKind() == "ConfigMap" })]
	if diff := gocmp.Diff(map[string]any{"database_id": id, "annotated": id}, ids.Object["data"]); diff != "" || id == "" {
		t.Errorf("with the ID %q: -want, +got:\n%s", id, diff)
	}
	if _, err := job("False").Run(t.Context()); err == nil || !strings.Contains(err.Error(), "an earlier step calls it not ready") {
		t.Errorf("want the XR unready, got %v", err)
	}
}

// checkedSpecs returns the specs of all but Usages, by composition resource name.
func checkedSpecs(t *testing.T, schemas schemas, composed []*unstructured.Unstructured) map[string]any {
	t.Helper()
	got := map[string]any{}
	for _, o := range composed {
		if strings.HasPrefix(o.GetAPIVersion(), "services.cloud.sap.com/") {
			schemas.check(t, []*unstructured.Unstructured{o})
		}
		if o.GetKind() != "Usage" {
			got[resourceName(o)] = o.Object["spec"]
		}
	}
	return got
}

// referents returns a ready instance for each that the manifests bind and do not declare.
func referents(emitted []*unstructured.Unstructured, specs map[string]any) (required []byte) {
	for _, o := range emitted {
		spec, _ := o.Object["spec"].(map[string]any)
		if name, ok := spec["serviceInstanceName"].(string); ok && specs["serviceinstance-"+name] == nil {
			namespace, _ := spec["serviceInstanceNamespace"].(string)
			required = fmt.Appendf(required, readyInstance, cmp.Or(namespace, o.GetNamespace(), "portal"), name)
		}
	}
	return required
}

// wrapExample copies the example with another template, for Crossplane's own cluster.
func wrapExample(t *testing.T, template []byte) (dir string) {
	t.Helper()
	dir = t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS("../../example/wrap")))
	composition := load(t, dir, "composition.yaml")[0]
	first := inputOf(composition, 0)
	first["inline"], first["delims"] = map[string]any{"template": string(template)}, otherDelimiters
	delete(inputOf(composition, 1), "cluster")
	check(t, os.WriteFile(filepath.Join(dir, "composition.yaml"), manifests(t, composition), 0o600))
	return dir
}

func inputOf(composition *unstructured.Unstructured, step int) map[string]any {
	return composition.Object["spec"].(map[string]any)["pipeline"].([]any)[step].(map[string]any)["input"].(map[string]any)
}
