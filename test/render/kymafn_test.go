package render

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/functionkyma/function-kyma/internal/sim"
)

// With no fixture, kymafn gets to what the real CLI prints with them.
func TestKymafnEqualsTheRealCLI(t *testing.T) {
	for _, file := range glob(t, "../../example/*/xr.yaml") {
		dir := filepath.Dir(file)
		t.Run(filepath.Base(dir), func(t *testing.T) {
			t.Parallel()
			want, err := Job{Bin: bin, Dir: dir}.Run(t.Context())
			check(t, err)
			required := []string{"--required-resources", filepath.Join(dir, "required.yaml")}
			ways := [][]string{required, append(required, "--observed-resources", filepath.Join(dir, "observed.yaml"))}
			// The clusters that a selector matches cannot be made up.
			if filepath.Base(dir) != "deliver-secret-remote" {
				ways = append(ways, nil)
			}
			for _, flags := range ways {
				got, err := Job{Bin: bin, Dir: dir, Kymafn: append([]string{"render"}, flags...)}.Run(t.Context())
				check(t, err)
				if diff := cmp.Diff(string(want), string(got)); diff != "" {
					t.Errorf("with %q: -crossplane, +kymafn:\n%s", flags, diff)
				}
			}
			// A plan with changes exits with an error.
			_, err = Job{Bin: bin, Dir: dir, Kymafn: append([]string{"plan"}, ways[1]...)}.Run(t.Context())
			check(t, err)
		})
	}
}

func TestSamplesKeepTheirSpecThroughKymafn(t *testing.T) {
	for _, file := range samples(t, "../../testdata/samples") {
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			input, err := exec.CommandContext(t.Context(), filepath.Join(bin, "kymafn"), "convert", file, "--namespace", "shop").Output()
			check(t, err)
			dir := t.TempDir()
			check(t, os.CopyFS(dir, os.DirFS("../../example/single-cluster")))
			composition := load(t, dir, "composition.yaml")[0]
			sim.Object(composition.Object).Set("spec.pipeline[0].input", parse(t, input)[0].Object)
			check(t, os.WriteFile(filepath.Join(dir, "composition.yaml"), manifests(t, composition), 0o600))

			_, composed := run(t, Job{Dir: dir, Kymafn: []string{"render"}})
			if diff := cmp.Diff(specs(load(t, file)), specs(composed)); diff != "" {
				t.Errorf("-sample, +rendered:\n%s", diff)
			}
		})
	}
}

// specs returns those of the instances and bindings.
func specs(all []*unstructured.Unstructured) map[string]any {
	found := map[string]any{}
	for _, o := range all {
		if o.GroupVersionKind().Group == "services.cloud.sap.com" {
			if o.GetNamespace() == "" {
				o.SetNamespace("shop")
			}
			found[sim.Object(o.Object).Key()] = o.Object["spec"]
		}
	}
	return found
}

// The function's image must not pay for the command.
func TestFunctionLinksNothingOfKymafn(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "go", "-C", "../..", "list", "-deps", ".").Output()
	check(t, err)
	for _, name := range []string{"/internal/kymafn", "/internal/sim", "auth/oidc", "progressbar"} {
		if bytes.Contains(out, []byte(name)) {
			t.Errorf("the function imports %s", name)
		}
	}
}
