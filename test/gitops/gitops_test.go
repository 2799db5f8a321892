package gitops

import (
	"os"
	"path/filepath"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

const root = "../.."

func TestEveryKindHasACheck(t *testing.T) {
	checks, err := Checks(root)
	files, _ := filepath.Glob(root + "/configuration/*/definition.yaml")
	if err != nil || files == nil {
		t.Fatal(err, files)
	}
	for _, file := range files {
		var xrd struct {
			Spec struct {
				Group             string
				Names, ClaimNames struct{ Kind string }
			}
		}
		text, err := os.ReadFile(file)
		if err != nil || yaml.Unmarshal(text, &xrd) != nil {
			t.Fatal("cannot read", file, err)
		}
		for _, kind := range []string{xrd.Spec.Names.Kind, xrd.Spec.ClaimNames.Kind} {
			if kind != "" && checks[xrd.Spec.Group+"_"+kind] == "" {
				t.Errorf("%s.%s has no health check", kind, xrd.Spec.Group)
			}
		}
	}
}

// TestGitOpsSeesAnInvalidEdit in test/e2e has the conditions that Crossplane really sets.
func TestVerdicts(t *testing.T) {
	const ready = `{type: Ready, status: "True"}, `
	services := func(status, reason string) string {
		return `{type: ServicesReady, status: "` + status + `", reason: ` + reason + `}, `
	}
	for conditions, want := range map[string]string{
		"":                                     "Current Progressing",
		ready + services("True", "Available"):  "Current Healthy",
		ready + services("False", "Retiring"):  "Current Progressing",
		ready + services("Unknown", "Unknown"): "Current Progressing",
		`{type: Ready, status: "False"}, ` + services("False", "Provisioning"):              "InProgress Progressing",
		`{type: Ready, status: "False"}, ` + services("False", "NotGranted"):                "InProgress Degraded",
		`{type: Ready, status: "False"}, ` + services("True", "Available"):                  "InProgress Progressing",
		ready + services("False", "InvalidInput") + `{type: Stalled, status: "True"}`:       "Failed Degraded",
		ready + services("True", "Available") + `{type: Synced, status: "False"}`:           "Current Degraded",
		ready + services("True", "Available") + `{type: Synced, reason: ReconcilePaused}`:   "Current Suspended",
		ready + services("False", "InvalidInput") + `{type: Synced, observedGeneration: 1}`: "Current Progressing",
	} {
		text, err := yaml.YAMLToJSON([]byte("{apiVersion: kyma.m.fn.crossplane.io/v1alpha1, kind: ClassClaim, metadata: {generation: 2}, status: {conditions: [" + conditions + "]}}"))
		o := &unstructured.Unstructured{}
		if err != nil || o.UnmarshalJSON(text) != nil {
			t.Fatal("cannot parse", conditions)
		}
		if got, err := Verdicts(root, o); got != want {
			t.Errorf("%s: want %s, got %s and the error %v", conditions, want, got, err)
		}
	}
}
