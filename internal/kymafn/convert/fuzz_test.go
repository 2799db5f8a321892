package convert

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/kymafn/source"
)

func FuzzConvert(f *testing.F) {
	files, _ := filepath.Glob("testdata/*.yaml")
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(text, true)
	}
	f.Add([]byte(instance("name: db", aPlan+`, parameters: {"${{": [1.5, "yes"]}`)), false)
	f.Fuzz(func(t *testing.T, text []byte, adopt bool) {
		all, err := source.Parse("in.yaml", text)
		if err != nil {
			return
		}
		input, _, err := Convert(all, Options{Adopt: adopt})
		if err != nil {
			return
		}
		if diff := cmp.Diff(v1beta1.Kind, readBack(t, string(input)).Text("kind")); diff != "" {
			t.Errorf("-want, +got:\n%s", diff)
		}
	})
}

// Any text must come back as it was, as a key and as a value.
func FuzzPrint(f *testing.F) {
	for _, text := range []string{"yes", "<<", "1e3", " a\nb", "a\n\n", "a\u2028b\n"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) || strings.Contains(text, "${{") {
			return
		}
		want := v1beta1.Services{Instances: map[string]v1beta1.Instance{"db": {InstanceSpec: v1beta1.InstanceSpec{
			Parameters: v1beta1.JSON{text: []any{text, map[string]any{text: text}}, "last": text},
		}}}}
		printed, err := printInput(want)
		if err != nil {
			t.Fatal(err)
		}
		var got v1beta1.Services
		if err := yaml.Unmarshal(printed, &got); err != nil {
			t.Fatalf("%v in:\n%s", err, printed)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("-want, +got:\n%s", diff)
		}
	})
}
