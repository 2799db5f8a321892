package render

import (
	"bytes"
	"encoding/base64"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
)

const (
	// bin is filled by make test.
	bin = "../../.bin"
	// canary is part of every credential in the examples' fixtures.
	canary = "not-a-real-secret"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func glob(t *testing.T, pattern string) []string {
	t.Helper()
	files, err := filepath.Glob(pattern)
	if err != nil || files == nil {
		t.Fatalf("cannot find %s: %v", pattern, err)
	}
	return files
}

func parse(t *testing.T, text []byte) []*unstructured.Unstructured {
	t.Helper()
	var all []*unstructured.Unstructured
	for decoder := yaml.NewYAMLToJSONDecoder(bytes.NewReader(text)); ; {
		o := &unstructured.Unstructured{}
		err := decoder.Decode(o)
		if errors.Is(err, io.EOF) {
			return all
		}
		if check(t, err); o.Object != nil {
			all = append(all, o)
		}
	}
}

func load(t *testing.T, path ...string) []*unstructured.Unstructured {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	check(t, err)
	return parse(t, text)
}

func run(t *testing.T, job Job) (xr *unstructured.Unstructured, composed []*unstructured.Unstructured) {
	t.Helper()
	job.Bin = bin
	out, err := job.Run(t.Context())
	check(t, err)
	all := parse(t, out)
	return all[0], all[1:]
}

func condition(xr *unstructured.Unstructured, conditionType string) (status, message string) {
	conditions, _, _ := unstructured.NestedSlice(xr.Object, "status", "conditions")
	for _, c := range conditions {
		if c := c.(map[string]any); c["type"] == conditionType {
			status, _ = c["status"].(string)
			message, _ = c["message"].(string)
		}
	}
	return status, message
}

func resourceName(o *unstructured.Unstructured) string {
	return o.GetAnnotations()["crossplane.io/composition-resource-name"]
}

func identities(resources []*unstructured.Unstructured) []string {
	var all []string
	for _, o := range resources {
		all = append(all, resourceName(o)+": "+o.GetKind()+" "+o.GetName())
	}
	slices.Sort(all)
	return all
}

// showsCanary finds the canary as it is, and in base64 at any offset.
func showsCanary(o *unstructured.Unstructured) bool {
	text, _ := o.MarshalJSON()
	for offset := range 3 {
		part := canary[offset:]
		if bytes.Contains(text, base64.StdEncoding.AppendEncode(nil, []byte(part[:len(part)/3*3]))) {
			return true
		}
	}
	return bytes.Contains(text, []byte(canary))
}

// waits is what the first pass of some examples must say.
var waits = map[string][]string{
	"cap-app":          {"bindings.admin: waits for instances.admin", "instances.hdi: waits for instances.db", "mappings.db: waits for instances.db, bindings.admin"},
	"existing-mapping": {"mappings.central: waits for provider-kubernetes to look at ServiceInstance databases/central-hana"},
	"single-cluster":   {"bindings.hdi: waits for instances.hdi"},
	"namespaced":       {"bindings.hdi: waits for instances.hdi"},
	"wrap":             {"resources[router]: waits for resources[destination]"},
}

func TestExamples(t *testing.T) {
	schemas := loadSchemas(t)
	for _, file := range glob(t, "../../example/*/xr.yaml") {
		dir := filepath.Dir(file)
		name := filepath.Base(dir)

		t.Run(name+"/settled", func(t *testing.T) {
			t.Parallel()
			xr, composed := run(t, Job{Dir: dir})
			schemas.check(t, composed)
			for _, conditionType := range []string{"ServicesReady", "Ready"} {
				if status, message := condition(xr, conditionType); status != "True" {
					t.Errorf("%s is %q: %s", conditionType, status, message)
				}
			}
			if diff := cmp.Diff(identities(load(t, dir, "observed.yaml")), identities(composed)); diff != "" {
				t.Errorf("-observed, +rendered:\n%s", diff)
			}

			wantNoCredential(t, dir, xr, composed)
		})

		t.Run(name+"/first-pass", func(t *testing.T) {
			t.Parallel()
			xr, composed := run(t, Job{Dir: dir, FirstPass: true})
			schemas.check(t, composed)
			if status, _ := condition(xr, "Ready"); status != "False" {
				t.Errorf("Ready is %q while entries are withheld", status)
			}
			_, message := condition(xr, "ServicesReady")
			if message == "" {
				t.Error("ServicesReady does not say what waits")
			}
			for _, want := range waits[name] {
				if !strings.Contains(message, want) {
					t.Errorf("want %q in ServicesReady: %s", want, message)
				}
			}
		})
	}
}

func wantNoCredential(t *testing.T, dir string, xr *unstructured.Unstructured, composed []*unstructured.Unstructured) {
	t.Helper()
	composition, err := os.ReadFile(filepath.Join(dir, "composition.yaml"))
	check(t, err)
	optedIn := bytes.Contains(composition, []byte("allowPlaintext: true"))
	for _, o := range append(composed, xr) {
		if showsCanary(o) && o.GetKind() != "Secret" && (!optedIn || o == xr) {
			t.Errorf("%s %s shows a credential", o.GetKind(), o.GetName())
		}
	}
}
