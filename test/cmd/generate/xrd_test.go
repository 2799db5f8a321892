package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	"sigs.k8s.io/yaml"
)

func shippedXRDs(t *testing.T) []manifest[definitionSpec] {
	t.Helper()
	files, err := filepath.Glob("../../../configuration/*/definition.yaml")
	if err != nil || len(files) == 0 {
		t.Fatalf("cannot find the XRDs: %v", err)
	}
	xrds := make([]manifest[definitionSpec], len(files))
	for i, file := range files {
		text, err := os.ReadFile(file)
		if err == nil {
			err = yaml.UnmarshalStrict(text, &xrds[i])
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return xrds
}

// Crossplane accepts an XRD whose CRD the API server then refuses, as for a
// rule that costs too much.
func TestTheXRDsMakeValidCRDs(t *testing.T) {
	for _, xrd := range shippedXRDs(t) {
		v := xrd.Spec.Versions[0]
		crd := &extv1.CustomResourceDefinition{Spec: extv1.CustomResourceDefinitionSpec{
			Group: xrd.Spec.Group, Names: xrd.Spec.Names, Scope: extv1.ClusterScoped,
			Versions: []extv1.CustomResourceDefinitionVersion{{Name: v.Name, Served: true, Storage: true, Schema: v.Schema, AdditionalPrinterColumns: v.Columns}},
		}}
		crd.Name = xrd.Metadata.Name
		wantValid(t, crd)
	}
}

// wantValid checks a CRD as the API server does.
func wantValid(t *testing.T, crd *extv1.CustomResourceDefinition) {
	t.Helper()
	extv1.SetDefaults_CustomResourceDefinition(crd)
	var internal apiextensions.CustomResourceDefinition
	if err := extv1.Convert_v1_CustomResourceDefinition_To_apiextensions_CustomResourceDefinition(crd, &internal, nil); err != nil {
		t.Fatal(err)
	}
	for _, err := range validation.ValidateCustomResourceDefinition(t.Context(), &internal) {
		t.Errorf("%s: %v", crd.Name, err)
	}
}

func TestAFieldNeedsADescription(t *testing.T) {
	schema := &extv1.JSONSchemaProps{Properties: map[string]extv1.JSONSchemaProps{
		"spec": {Description: "Spec is\nwanted.", Properties: map[string]extv1.JSONSchemaProps{"size": {Type: "integer"}}},
	}}
	if err := polish(schema); err == nil || !strings.Contains(err.Error(), "spec.size has no description") {
		t.Errorf("want an error that names spec.size, got %v", err)
	}
}
