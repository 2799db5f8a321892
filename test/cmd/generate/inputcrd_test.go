package main

import (
	"os"
	"testing"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"
)

// What the schemas accept is tested in package render, with the Crossplane CLI.
func TestTheInputsCRDIsValid(t *testing.T) {
	var crd extv1.CustomResourceDefinition
	text, err := os.ReadFile("../../../package/input/kyma.fn.crossplane.io_services.yaml")
	if err == nil {
		err = yaml.UnmarshalStrict(text, &crd)
	}
	if err != nil {
		t.Fatal(err)
	}
	wantValid(t, &crd)
}
