package main

import (
	"fmt"
	"strings"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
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

func definitionOf(crd extv1.CustomResourceDefinition) manifest[definitionSpec] {
	v, names := crd.Spec.Versions[0], crd.Spec.Names
	names.ListKind = ""
	xrd := manifest[definitionSpec]{APIVersion: "apiextensions.crossplane.io/v2", Kind: "CompositeResourceDefinition", Spec: definitionSpec{
		Group: crd.Spec.Group, Scope: "Cluster", Names: names,
		Versions: []version{{Name: v.Name, Served: true, Referenceable: true, Columns: v.AdditionalPrinterColumns, Schema: v.Schema}},
	}}
	if crd.Spec.Scope == extv1.NamespaceScoped {
		// Only v1 offers claims. They delete in the background, Crossplane's
		// default: in the foreground, a reconcile that is under way can make a
		// resource again, and the garbage collector then waits for it for ever.
		xrd.APIVersion, xrd.Spec.Scope = "apiextensions.crossplane.io/v1", ""
		xrd.Spec.ClaimNames = &names
		xrd.Spec.Names = extv1.CustomResourceDefinitionNames{
			Kind: "X" + names.Kind, Plural: "x" + names.Plural, Singular: "x" + names.Singular,
			ShortNames: []string{"x" + names.ShortNames[0]}, Categories: names.Categories,
		}
	}
	if crd.Labels != nil {
		xrd.Spec.Metadata = &metadata{Labels: crd.Labels}
	}
	xrd.Metadata.Name = xrd.Spec.Names.Plural + "." + crd.Spec.Group
	xrd.Spec.EnforcedCompositionRef.Name = xrd.Metadata.Name
	return xrd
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
