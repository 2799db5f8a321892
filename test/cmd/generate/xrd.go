package main

import (
	"fmt"
	"strings"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/functionkyma/function-kyma/apis/v1alpha1"
)

type metadata struct {
	Name        string            `json:"name,omitempty"`
	Labels      map[string]string `json:"labels,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
}

type manifest[T any] struct {
	APIVersion string   `json:"apiVersion"`
	Kind       string   `json:"kind"`
	Metadata   metadata `json:"metadata"`
	Spec       T        `json:"spec"`
}

type definitionSpec struct {
	Group                  string                               `json:"group"`
	Scope                  string                               `json:"scope,omitempty"`
	Names                  extv1.CustomResourceDefinitionNames  `json:"names"`
	ClaimNames             *extv1.CustomResourceDefinitionNames `json:"claimNames,omitempty"`
	EnforcedCompositionRef metadata                             `json:"enforcedCompositionRef"`
	Metadata               *metadata                            `json:"metadata,omitempty"`
	Versions               []version                            `json:"versions"`
}

type version struct {
	Name          string                                 `json:"name"`
	Served        bool                                   `json:"served"`
	Referenceable bool                                   `json:"referenceable"`
	Columns       []extv1.CustomResourceColumnDefinition `json:"additionalPrinterColumns"`
	Schema        *extv1.CustomResourceValidation        `json:"schema"`
}

// hasClaim is false for the one team's kind that is younger than the namespaced form.
func hasClaim(crd extv1.CustomResourceDefinition) bool {
	return crd.Spec.Scope == extv1.NamespaceScoped && crd.Spec.Names.Kind != "GrantReview"
}

// definitionsOf returns the XRD of each form of a kind, by its folder.
func definitionsOf(crd extv1.CustomResourceDefinition) map[string]manifest[definitionSpec] {
	names := crd.Spec.Names
	names.ListKind = ""
	if crd.Spec.Scope != extv1.NamespaceScoped {
		return map[string]manifest[definitionSpec]{names.Plural: definition(crd, definitionSpec{Group: v1alpha1.Group, Scope: "Cluster", Names: names})}
	}
	namespaced := definitionSpec{Group: v1alpha1.NamespacedGroup, Scope: "Namespaced", Names: names}
	// kubectl fails for a category with a kind that a team may not list. The category kyma
	// has such kinds, and Crossplane lets no XRD change its names.
	namespaced.Names.Categories = append([]string{"mkyma"}, names.Categories...)
	if !hasClaim(crd) {
		return map[string]manifest[definitionSpec]{"namespaced-" + names.Plural: definition(crd, namespaced)}
	}
	// The claim has the same kind and plural, so only a short name tells kubectl which is meant.
	namespaced.Names.ShortNames = []string{"m" + names.ShortNames[0]}

	// Only v1 offers claims. They delete in the background, Crossplane's
	// default: in the foreground, a reconcile that is under way can make a
	// resource again, and the garbage collector then waits for it for ever.
	claim := definition(crd, definitionSpec{Group: v1alpha1.Group, ClaimNames: &names, Names: extv1.CustomResourceDefinitionNames{
		Kind: "X" + names.Kind, Plural: "x" + names.Plural, Singular: "x" + names.Singular,
		ShortNames: []string{"x" + names.ShortNames[0]}, Categories: names.Categories,
	}})
	claim.APIVersion = "apiextensions.crossplane.io/v1"
	return map[string]manifest[definitionSpec]{names.Plural: claim, "namespaced-" + names.Plural: definition(crd, namespaced)}
}

func definition(crd extv1.CustomResourceDefinition, spec definitionSpec) manifest[definitionSpec] {
	v, name := crd.Spec.Versions[0], metadata{Name: spec.Names.Plural + "." + spec.Group}
	spec.Versions = []version{{Name: v.Name, Served: true, Referenceable: true, Columns: v.AdditionalPrinterColumns, Schema: v.Schema}}
	if spec.EnforcedCompositionRef = name; crd.Labels != nil {
		spec.Metadata = &metadata{Labels: crd.Labels}
	}
	return manifest[definitionSpec]{APIVersion: "apiextensions.crossplane.io/v2", Kind: "CompositeResourceDefinition", Metadata: name, Spec: spec}
}

type compositionSpec struct {
	CompositeTypeRef struct {
		APIVersion string `json:"apiVersion"`
		Kind       string `json:"kind"`
	} `json:"compositeTypeRef"`
	Mode     string `json:"mode"`
	Pipeline []step `json:"pipeline"`
}

type step struct {
	Step        string   `json:"step"`
	FunctionRef metadata `json:"functionRef"`
}

// compositionOf has one step and no input: the function knows the kind.
func compositionOf(xrd manifest[definitionSpec]) manifest[compositionSpec] {
	spec := compositionSpec{Mode: "Pipeline", Pipeline: []step{{Step: "kyma", FunctionRef: metadata{Name: "function-kyma"}}}}
	spec.CompositeTypeRef.APIVersion = xrd.Spec.Group + "/" + xrd.Spec.Versions[0].Name
	spec.CompositeTypeRef.Kind = xrd.Spec.Names.Kind
	return manifest[compositionSpec]{APIVersion: "apiextensions.crossplane.io/v1", Kind: "Composition", Metadata: xrd.Metadata, Spec: spec}
}

// polish makes a schema read well in kubectl explain, and refuses a field that
// has no description.
func polish(root *extv1.JSONSchemaProps) error {
	root.Description = oneLine(root.Description)
	for _, name := range []string{"apiVersion", "kind", "metadata"} {
		delete(root.Properties, name)
	}
	return polishFields(root, "")
}

func polishFields(s *extv1.JSONSchemaProps, path string) error {
	if inner := element(s); inner != nil {
		inner.Description = ""
		return polishFields(inner, path)
	}
	for name, field := range s.Properties {
		if field.Description == "" {
			return fmt.Errorf("%s.%s has no description", path, name)
		}
		// Go comments start with the Go name.
		field.Description = oneLine(field.Description)
		if first, rest, _ := strings.Cut(field.Description, " "); strings.EqualFold(first, name) {
			field.Description = name + " " + rest
		}
		if err := polishFields(&field, path+"."+name); err != nil {
			return err
		}
		s.Properties[name] = field
	}
	return nil
}

// element returns the schema of a list's items or of a map's values, or nil.
func element(s *extv1.JSONSchemaProps) *extv1.JSONSchemaProps {
	switch {
	case s.Items != nil:
		return s.Items.Schema
	case s.AdditionalProperties != nil:
		return s.AdditionalProperties.Schema
	}
	return nil
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
