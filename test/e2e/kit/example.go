package kit

import (
	"encoding/json"
	"os"
	"path/filepath"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/functionkyma/function-kyma/test/controlplane"
)

// An Example is a scenario's own Composition, most often a copy of one under example/.
type Example struct {
	s               *Scenario
	composition, xr *unstructured.Unstructured
}

// Example applies an example's XRD, and its Composition under the name $NS,
// after making edits as Edit does.
func (s *Scenario) Example(name string, edits ...string) *Example {
	s.t.Helper()
	dir := filepath.Join(plane.Root, "example", name)
	read := func(file string) *unstructured.Unstructured {
		text, err := os.ReadFile(filepath.Join(dir, file))
		s.must(err)
		return s.parse(string(text))
	}
	s.ControlPlane.ApplyFile(filepath.Join(dir, "xrd.yaml"))
	e := &Example{s: s, composition: read("composition.yaml"), xr: read("xr.yaml")}
	e.composition.SetName(s.Namespace)
	e.xr.SetNamespace("")
	e.Edit(edits...)
	return e
}

// Services applies a Composition for a ClusterStack, after making edits as Edit does. Its
// one step starts without entries, and uses the ProviderConfig and the namespace $NS.
func (s *Scenario) Services(name string, edits ...string) *Example {
	s.t.Helper()
	e := &Example{s: s, xr: s.parse("{apiVersion: example.org/v1, kind: ClusterStack, spec: {}}"), composition: s.parse(`
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: ClusterStack}
  pipeline:
  - step: services
    input:
      apiVersion: kyma.fn.crossplane.io/v1beta1
      kind: Services
      cluster: {providerConfigRef: {name: $NS}}
      namespace: $NS`)}
	e.composition.SetName(name)
	e.Edit(edits...)
	return e
}

func (s *Scenario) parse(text string) *unstructured.Unstructured {
	s.t.Helper()
	objects, err := controlplane.Parse(text)
	s.must(err)
	return objects[0]
}

// Edit merges YAML into the input of the last step, and applies the Composition.
// A null removes a field. An XR that is created afterwards gets the edited one.
func (e *Example) Edit(edits ...string) {
	e.s.t.Helper()
	e.Draft(edits...)
	e.apply(e.composition.Object)
}

// Draft is Edit, but it only writes the Composition to a file. The next Edit applies it.
func (e *Example) Draft(edits ...string) (path string) {
	e.s.t.Helper()
	steps, _, err := unstructured.NestedSlice(e.composition.Object, "spec", "pipeline")
	e.s.must(err)
	last, _ := steps[len(steps)-1].(map[string]any)
	last["functionRef"] = map[string]any{"name": e.s.function}
	for _, edit := range edits {
		last["input"] = e.merge(last["input"], edit)
	}
	e.s.must(unstructured.SetNestedSlice(e.composition.Object, steps, "spec", "pipeline"))
	text, err := yaml.Marshal(e.composition.Object)
	e.s.must(err)
	return e.s.File("composition.yaml", string(text))
}

// Rename makes the next Edit apply the Composition under another name.
func (e *Example) Rename(name string) { e.composition.SetName(name) }

// Create applies the example's XR under a name, with YAML merged into its spec.
func (e *Example) Create(name, spec string) *Resource {
	e.s.t.Helper()
	xr := e.xr.DeepCopy()
	xr.SetName(name)
	xr.Object["spec"] = e.merge(e.merge(xr.Object["spec"], spec), "crossplane: {compositionRef: {name: "+e.composition.GetName()+"}}")
	return e.apply(xr.Object)
}

func (e *Example) merge(into any, text string) (merged any) {
	e.s.t.Helper()
	patch, err := yaml.YAMLToJSON([]byte(text))
	e.s.must(err)
	document, err := json.Marshal(into)
	e.s.must(err)
	document, err = jsonpatch.MergePatch(document, patch)
	e.s.must(err)
	e.s.must(json.Unmarshal(document, &merged))
	return merged
}

func (e *Example) apply(object map[string]any) *Resource {
	e.s.t.Helper()
	text, err := yaml.Marshal(object)
	e.s.must(err)
	return e.s.ControlPlane.Apply(string(text))
}
