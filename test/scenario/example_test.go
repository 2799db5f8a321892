package scenario

import (
	"bytes"
	"errors"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"text/template"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/functionkyma/function-kyma/internal/composer"
	"github.com/functionkyma/function-kyma/internal/kymafn/known"
	"github.com/functionkyma/function-kyma/internal/kymafn/preview"
	"github.com/functionkyma/function-kyma/internal/kymafn/source"
	"github.com/functionkyma/function-kyma/internal/kymafn/subject"
	"github.com/functionkyma/function-kyma/internal/sim"
)

var update = flag.Bool("update", false, "rewrite the examples' observed.yaml and required.yaml")

// examples lists the folders under example/.
func examples(t testing.TB) []string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(root, "example/*/xr.yaml"))
	if err != nil || files == nil {
		t.Fatalf("cannot find the examples: %v", err)
	}
	for i, file := range files {
		files[i] = filepath.Base(filepath.Dir(file))
	}
	return files
}

// load reads a file of manifests. One that does not exist has none.
func load(t testing.TB, path ...string) []sim.Object {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	return parseAll(t, string(text))
}

// example returns a World that has an example's XR and what that refers to,
// before the first round.
func example(t testing.TB, name string) (*sim.World, *sim.XR) {
	t.Helper()
	w := sim.New()
	for _, o := range load(t, "testdata/examples", name+".plane.yaml") {
		w.Plane.Put(o)
		if o.Text("kind") == "KymaCluster" && o.Text("metadata.labels.role") == "edge" {
			w.Others[o.Text("spec.providerConfigRef.name")] = sim.NewCluster(o.Text("metadata.name"))
		}
	}
	for _, o := range load(t, "testdata/examples", name+".kyma.yaml") {
		w.Kyma.Install(o)
	}

	xr := load(t, root, "example", name, "xr.yaml")[0]
	var steps []sim.Step
	for _, step := range load(t, root, "example", name, "composition.yaml")[0].List("spec.pipeline") {
		if text := step.Text("input.inline.template"); text != "" {
			steps = append(steps, templated(t, text, xr))
		} else {
			steps = append(steps, sim.Step{Function: sharedFunction(t).RunFunction, Input: step.Map("input")})
		}
	}
	return w, w.Add(xr, steps...)
}

// templated stands in for function-go-templating. test/render runs the real one.
func templated(t testing.TB, text string, xr sim.Object) sim.Step {
	t.Helper()
	data := sim.Object{}
	data.Set("observed.composite.resource", xr)
	var out bytes.Buffer
	if err := template.Must(template.New("").Parse(text)).Execute(&out, data); err != nil {
		t.Fatal(err)
	}
	resources := map[string]sim.Object{}
	for _, o := range parseAll(t, out.String()) {
		resources[o.Text("metadata.annotations[gotemplating.fn.crossplane.io/composition-resource-name]")] = o
		o.Set("metadata.annotations", nil)
	}
	return sim.Desire(resources)
}

// Each example settles, and its fixtures are the state in which it does.
func TestExampleFixtures(t *testing.T) {
	for _, name := range examples(t) {
		t.Run(name, func(t *testing.T) {
			r := rendered(t, name)
			golden(t, filepath.Join(root, "example", name, "observed.yaml"), r.Observed)
			golden(t, filepath.Join(root, "example", name, "required.yaml"), r.Required)
		})
	}
}

// rendered plays an example as kymafn render does.
func rendered(t *testing.T, name string) preview.Rendering {
	t.Helper()
	c, err := composer.New()
	if err != nil {
		t.Fatal(err)
	}
	read := func(path ...string) (all []source.Document) {
		for _, o := range load(t, path...) {
			all = append(all, source.Document{Object: o})
		}
		return all
	}
	loader := subject.Loader{
		Known: &known.State{Files: read("testdata/examples", name+".plane.yaml")}, Composition: read(root, "example", name, "composition.yaml")[0],
		// No Function is called at its address.
		Functions: &subject.Functions{Documents: read(root, "example", name, "functions.yaml"), Annotations: map[string]string{"render.crossplane.io/runtime": "Development"}},
	}
	defer loader.Functions.Close()
	s, err := loader.One(t.Context(), read(root, "example", name, "xr.yaml")[0])
	if err != nil {
		t.Fatal(err)
	}
	for i, step := range s.Steps {
		if step.Other != nil {
			s.Steps[i].Other = templated(t, step.Input.Text("inline.template"), s.XR).Function
		}
	}
	player := preview.Player{Composer: c, Known: loader.Known, Now: time.Now()}
	r, err := player.Render(t.Context(), s)
	if err = errors.Join(err, r.Unready); err != nil {
		t.Fatal(err)
	}
	return r
}

func golden(t *testing.T, path string, objects []sim.Object) {
	t.Helper()
	var want []byte
	for _, o := range objects {
		// render makes up a UID for the XR, and ignores what another controls.
		o = o.Copy()
		owners := slices.DeleteFunc(o.List("metadata.ownerReferences"), func(owner sim.Object) bool { return owner["controller"] == true })
		if o.Set("metadata.ownerReferences", nil); len(owners) > 0 {
			o.Set("metadata.ownerReferences", owners)
		}
		want = append(want, sim.Print(o)...)
	}
	// render would take a comment before the first separator for a resource.
	const header = "# Generated by make generate, from a simulation. IDs and credentials are made up.\n"
	want = append([]byte(header), bytes.TrimPrefix(want, []byte("---\n"))...)
	if *update {
		if err := os.WriteFile(path, want, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(want), string(got)); diff != "" {
		t.Errorf("%s is out of date: run make generate, and mind that resource names must not change: -want, +got:\n%s", path, diff)
	}
}
