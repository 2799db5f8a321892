package subject

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/apis/v1alpha1"
	"github.com/functionkyma/function-kyma/configuration"
	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/kymafn/source"
	"github.com/functionkyma/function-kyma/internal/openapi"
	"github.com/functionkyma/function-kyma/internal/sim"
)

var (
	definitionKind  = kube.Ref{APIVersion: "apiextensions.crossplane.io/v2", Kind: "CompositeResourceDefinition"}
	compositionKind = kube.Ref{APIVersion: "apiextensions.crossplane.io/v1", Kind: "Composition"}
	classClaimKind  = kube.Ref{APIVersion: v1alpha1.Group + "/v1alpha1", Kind: "XClassClaim"}
	revisionKind    = kube.Ref{APIVersion: "apiextensions.crossplane.io/v1", Kind: "CompositionRevision"}
)

// shipped has the XRDs and the Compositions of the shipped kinds.
var shipped = sync.OnceValue(func() (all []source.Document) {
	// They are part of the binary, and a test reads each.
	files, _ := fs.Glob(configuration.Files, "*/*.yaml")
	for _, file := range files {
		text, _ := configuration.Files.ReadFile(file)
		documents, _ := source.Parse("configuration/"+file, text)
		all = append(all, documents...)
	}
	return all
})

// A definition is an XRD. It has no Object if that is not known.
type definition struct{ source.Document }

// definitionOf finds the XRD of an XR's or a claim's kind.
func definitionOf(kind kube.Ref, among []source.Document) definition {
	for _, d := range among {
		if d.Text("kind") == definitionKind.Kind && strings.HasPrefix(kind.APIVersion, d.Text("spec.group")+"/") &&
			(kind.Kind == d.Text("spec.names.kind") || kind.Kind == d.Text("spec.claimNames.kind")) {
			return definition{d}
		}
	}
	return definition{}
}

// namespaced reports whether the XRs have a namespace. That is the default of version 2.
func (d definition) namespaced() bool {
	scope := d.Text("spec.scope")
	return scope == "Namespaced" || scope == "" && d.Text("apiVersion") == definitionKind.APIVersion
}

// Admit gives a resource of a shipped kind its defaults, and checks it as an API server would.
func Admit(d source.Document) error { return definitionOf(d.Ref(), shipped()).admit(d, nil) }

// admit gives the spec its defaults, and checks it. Before is nil unless it is an edit.
func (d definition) admit(written source.Document, before sim.Object) error {
	if d.Object == nil {
		return nil
	}
	_, version, _ := strings.Cut(written.Text("apiVersion"), "/")
	i := slices.IndexFunc(d.List("spec.versions"), func(v sim.Object) bool { return v.Text("name") == version })
	if i < 0 {
		return written.At("apiVersion").Errorf("the XRD at %s has no version %s: correct apiVersion", d.At(""), version)
	}
	at := fmt.Sprintf("spec.versions[%d].schema.openAPIV3Schema.properties.spec", i)
	if d.Map(at) == nil {
		return nil
	}
	var faults fault.List
	schema := openapi.Compile(v1beta1.JSON(d.Map(at)), field.NewPath(at), &faults)
	if schema == nil {
		return Located(faults, d.At)
	}

	// The XRD does not list the fields that Crossplane adds.
	own := func(o sim.Object) v1beta1.JSON {
		spec := maps.Clone(o.Map("spec"))
		maps.DeleteFunc(spec, func(name string, _ any) bool {
			return slices.Contains(kube.CrossplaneFields, name) && d.Map(at + ".properties")[name] == nil
		})
		return v1beta1.JSON(spec)
	}
	for name, value := range schema.Apply(own(written.Object), own(before), field.NewPath("spec"), "field", &faults) {
		written.Set("spec["+name+"]", value)
	}
	return Located(faults, written.At)
}

// Located returns an error with a line for each fault, which starts with its file and line.
func Located(faults fault.List, at func(path string) source.Position) error {
	faults = slices.Clone(faults)
	slices.SortStableFunc(faults, func(a, b fault.Fault) int { return at(a.Path).Line - at(b.Path).Line })
	var errs []error
	for _, f := range faults {
		errs = append(errs, at(f.Path).Errorf("%s", fault.List{f}))
	}
	return errors.Join(errs...)
}
