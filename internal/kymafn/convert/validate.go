package convert

import (
	"slices"
	"strings"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/internal/engine"
	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// anyXR stands for the XR that will get the input. It has a claim, so that an entry needs no namespace.
var anyXR = kube.Manifest{
	APIVersion: "example.org/v1", Kind: "XApp", Metadata: kube.Meta{Name: "app"},
	Spec: map[string]kube.Ref{"claimRef": {APIVersion: "example.org/v1", Kind: "App", Namespace: "namespace-of-the-claim", Name: "app"}},
}

// askFunction has the function itself check the input, and reports each fault at the
// manifest that it comes from.
func (c *converter) askFunction() {
	function, err := engine.New()
	if err != nil {
		c.errors = append(c.errors, err)
		return
	}
	p := plan.New(&fnv1.RunFunctionRequest{Observed: &fnv1.State{Composite: &fnv1.Resource{Resource: wire.Encode(anyXR)}}}, time.Time{})
	// With nothing at the top, a fault in a cluster or a namespace is that of an entry.
	function.Run(p, wire.Encode(written(inputOf(c.entries, defaults{}))), engine.Options{})

	for _, f := range p.Faults {
		i := slices.IndexFunc(c.entries, func(e *entry) bool { return fault.Within(f.Path, e.path()) })
		if i < 0 {
			c.errorf(c.entries[0].outer.At(""), "cannot convert all this at once: the %s %s", f.Path, f.Message)
			continue
		}
		e := c.entries[i]
		at := e.At(e.originOf(strings.TrimPrefix(f.Path, e.path())))
		if e.hasReferences() {
			c.notef(at, "the function refuses the input until you write what the references fill in: %s: %s", f.Path, f.Message)
		} else {
			c.errorf(at, "the function would refuse %s: %s: %s", e.describe(), f.Path, f.Message)
		}
	}
}

// path is the entry's place in the input.
func (e *entry) path() string { return fault.Key(field.NewPath(string(e.kind())), e.key).String() }

// originOf returns the path in the manifest of a field of the entry, such as ".labels.app".
func (e *entry) originOf(path string) string {
	switch {
	case e.mapping != nil:
		return "spec.forProvider" + path
	case slices.ContainsFunc([]string{".name", ".namespace", ".labels", ".annotations"}, func(name string) bool { return fault.Within(path, name) }):
		return "metadata" + path
	}
	return "spec" + path
}
