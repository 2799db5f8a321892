package scenario

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/apis/v1alpha1"
	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/engine"
	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/sim"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// readAll returns the text of the files that match, by their path in the repository.
func readAll(t *testing.T, patterns ...string) map[string]string {
	t.Helper()
	texts := map[string]string{}
	for _, pattern := range patterns {
		paths, err := fs.Glob(os.DirFS(root), pattern)
		if err != nil || paths == nil {
			t.Fatalf("cannot find %s: %v", pattern, err)
		}
		for _, path := range paths {
			text, err := os.ReadFile(filepath.Join(root, path))
			if err != nil {
				t.Fatal(err)
			}
			texts[path] = string(text)
		}
	}
	return texts
}

func manual(t *testing.T) map[string]string {
	return readAll(t, "README.md", "docs/*.md", "example/README.md", "example/*/README.md")
}

func strictly[T any](spec *structpb.Value, faults *fault.List) {
	wire.Decode[T](spec, field.NewPath("spec"), faults)
}

var specChecks = map[string]func(*structpb.Value, *fault.List){
	"KymaServiceInstance":  strictly[v1alpha1.InstanceSpec],
	"KymaServiceBinding":   strictly[v1alpha1.BindingSpec],
	"KymaInstanceMapping":  strictly[v1alpha1.MappingSpec],
	"KymaCluster":          strictly[v1alpha1.ClusterSpec],
	"ClusterInstanceClass": strictly[v1alpha1.ClassSpec],
	"ClassClaim":           strictly[v1alpha1.ClassClaimSpec],
}

// Each YAML block parses. One of our own kinds, or a part of a Services input,
// has no fault either.
func TestYAMLInTheDocs(t *testing.T) {
	checker, err := engine.New()
	if err != nil {
		t.Fatal(err)
	}
	inputs := 0
	for path, text := range manual(t) {
		for _, block := range regexp.MustCompile("(?s)( *)```yaml(\n.*?)```").FindAllStringSubmatch(text, -1) {
			yaml := strings.ReplaceAll(block[2], "\n"+block[1], "\n")
			if strings.HasPrefix(yaml, "\n- ") {
				yaml = "pipeline:" + yaml
			}
			objects, err := sim.Parse([]byte(yaml))
			if err != nil {
				t.Errorf("%s: %v in:\n%s", path, err, yaml)
			}
			for _, o := range objects {
				inputs += len(inputsIn(o))
				faults := faultsIn(t, checker, o)
				if faults != nil {
					t.Errorf("%s: %s in:\n%s", path, faults, yaml)
				}
			}
		}
	}
	if inputs == 0 {
		t.Error("found no Services input to check")
	}
}

func faultsIn(t *testing.T, checker *engine.Engine, o sim.Object) fault.List {
	t.Helper()
	var faults fault.List
	if check := specChecks[o.Text("kind")]; check != nil {
		check(wire.Get(o.Struct(), "spec"), &faults)
	}
	if o.Text("kind") == "ClusterInstanceClass" {
		w := sim.New()
		settleReady(t, w, shipped(t, w, o))
	}
	for _, input := range inputsIn(o) {
		if input["deliveries"] != nil && input["bindings"] == nil {
			input.Set("bindings.db.serviceInstanceName", "db")
		}
		p := plan.New(firstRequest(app("shop"), input), time.Time{})
		checker.Check(p, input.Struct(), engine.Options{})
		faults = append(faults, p.Faults...)
	}
	return faults
}

func inputsIn(o sim.Object) []sim.Object {
	candidates := []sim.Object{o}
	for _, step := range slices.Concat(o.List("pipeline"), o.List("spec.pipeline")) {
		candidates = append(candidates, step.Map("input"))
	}
	return slices.DeleteFunc(candidates, func(c sim.Object) bool {
		isPart := c["kind"] == nil && slices.ContainsFunc([]string{"instances", "bindings", "mappings", "deliveries"}, func(name string) bool { return c[name] != nil })
		return c["kind"] != v1beta1.Kind && !isPart
	})
}

func TestLinksInTheDocs(t *testing.T) {
	pages := manual(t)
	for path, text := range pages {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`).FindAllStringSubmatch(text, -1) {
			target := path
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(path), link[1])
			}
			heading := regexp.MustCompile(`(?im)^#+ ` + strings.ReplaceAll(link[2], "-", `[^a-z\n]+`) + `$`)
			if _, err := os.Stat(filepath.Join(root, target)); err != nil || link[2] != "" && !heading.MatchString(pages[target]) {
				t.Errorf("%s has the dead link %s", path, link[0])
			}
		}
	}
}

func TestEveryReasonIsDocumented(t *testing.T) {
	pages := manual(t)
	documented := pages["docs/troubleshooting.md"] + pages["docs/class-claims.md"] + pages["docs/platform-teams.md"] + pages["docs/gitops.md"]
	reasons := 0
	for _, source := range readAll(t, "internal/*/*.go") {
		for _, reason := range regexp.MustCompile(`\bReason = "(\w+)"`).FindAllStringSubmatch(source, -1) {
			if reasons++; !strings.Contains(documented, "`"+reason[1]+"`") {
				t.Errorf("the reason %s is not documented", reason[1])
			}
		}
	}
	if reasons == 0 {
		t.Error("found no reasons")
	}
}
