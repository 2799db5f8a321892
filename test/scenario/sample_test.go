package scenario

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/functionkyma/function-kyma/internal/sim"
)

// sampleFiles lists our own plain manifests, and those in $FUNCTION_KYMA_SAMPLES.
func sampleFiles(t *testing.T) []string {
	t.Helper()
	var all []string
	for _, dir := range []string{filepath.Join(root, "testdata/samples"), os.Getenv("FUNCTION_KYMA_SAMPLES")} {
		if dir == "" {
			continue
		}
		files, err := filepath.Glob(filepath.Join(dir, "*.yaml"))
		if err != nil || files == nil {
			t.Fatalf("cannot find samples in %s: %v", dir, err)
		}
		all = append(all, files...)
	}
	return all
}

var sectionOfKind = map[string]string{"ServiceInstance": "instances", "ServiceBinding": "bindings"}

func asEntries(t *testing.T, manifests []sim.Object) []sim.Step {
	t.Helper()
	step := services(t, onKyma)
	for i, m := range manifests {
		if section := sectionOfKind[m.Text("kind")]; section != "" {
			entry := m.Copy().Map("spec")
			maps.Copy(entry, m.Map("metadata"))
			step.Input.Set(fmt.Sprintf("%s.sample%d", section, i), entry)
		}
	}
	return []sim.Step{step}
}

func asWrapped(t *testing.T, manifests []sim.Object) []sim.Step {
	t.Helper()
	resources := map[string]sim.Object{}
	for i, m := range manifests {
		resources[fmt.Sprint("sample", i)] = m
	}
	return []sim.Step{sim.Desire(resources), services(t, onKyma+"wrap: true")}
}

func TestSamplesKeepTheirSpec(t *testing.T) {
	for _, file := range sampleFiles(t) {
		for way, steps := range map[string]func(*testing.T, []sim.Object) []sim.Step{"entries": asEntries, "wrapped": asWrapped} {
			t.Run(filepath.Base(file)+"/"+way, func(t *testing.T) {
				w, manifests := sim.New(), load(t, file)
				xr := w.Add(app("shop"), steps(t, manifests)...)
				if strings.Contains(string(sim.Print(manifests...)), "/forceRotate") {
					settleWith(t, w, xr, "InvalidInput", "annotations[services.cloud.sap.com/forceRotate]", "set it once with kubectl annotate")
					return
				}
				supplyInstances(t, w, xr, manifests)
				settleReady(t, w, xr)
				wantDeclared(t, xr, manifests)
			})
		}
	}
}

// wantDeclared checks that the XR has an Object with each instance and binding, as it is.
func wantDeclared(t *testing.T, xr *sim.XR, manifests []sim.Object) {
	t.Helper()
	declared := map[string]sim.Object{}
	for _, o := range xr.Composed() {
		if o.Text("spec.managementPolicies[0]") == "*" {
			declared[o.Map("spec.forProvider.manifest").Key()] = o.Map("spec.forProvider.manifest")
		}
	}
	for _, want := range manifests {
		if sectionOfKind[want.Text("kind")] == "" {
			continue
		}
		want.Set("apiVersion", "services.cloud.sap.com/v1")
		want.Set("metadata.namespace", cmp.Or(want.Text("metadata.namespace"), "shop"))
		if diff := gocmp.Diff(want.Struct().AsMap(), withoutMarks(declared[want.Key()]).Struct().AsMap()); diff != "" {
			t.Errorf("%s: -want, +got:\n%s", want.Key(), diff)
		}
	}
}

// supplyInstances creates the instances that a sample binds but does not
// declare, once the condition has asked for them.
func supplyInstances(t *testing.T, w *sim.World, xr *sim.XR, manifests []sim.Object) {
	t.Helper()
	settle(t, w)
	for _, m := range manifests {
		if m.Text("kind") != "ServiceBinding" {
			continue
		}
		namespace := cmp.Or(m.Text("spec.serviceInstanceNamespace"), m.Text("metadata.namespace"), "shop")
		instance := plainInstance(t, "name: "+m.Text("spec.serviceInstanceName")+", namespace: "+namespace, "")
		if w.Kyma.Objects[instance.Key()] == nil {
			settleWith(t, w, xr, "ServiceInstanceNotFound", instance.Key()+" does not exist")
			w.Kyma.Install(instance)
		}
	}
}

func withoutMarks(manifest sim.Object) sim.Object {
	for _, path := range []string{"metadata.labels", "metadata.annotations"} {
		maps.DeleteFunc(manifest.Map(path), func(key string, _ any) bool { return strings.Contains(key, "kyma.fn.crossplane.io/") })
		if len(manifest.Map(path)) == 0 {
			manifest.Set(path, nil)
		}
	}
	return manifest
}
