package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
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

// Crossplane refuses any change to an XRD's names, and so the whole upgrade of the Configuration.
func TestReleasedXRDsKeepTheirNames(t *testing.T) {
	var got []string
	for _, xrd := range shippedXRDs(t) {
		for _, names := range []*extv1.CustomResourceDefinitionNames{&xrd.Spec.Names, xrd.Spec.ClaimNames} {
			if names != nil {
				got = append(got, fmt.Sprint(xrd.Spec.Group, " ", *names))
			}
		}
	}
	for released := range strings.Lines(releasedNames) {
		if !slices.Contains(got, strings.TrimSpace(released)) {
			t.Errorf("want %sin:\n%s", released, strings.Join(got, "\n"))
		}
	}
}

const releasedNames = `kyma.fn.crossplane.io {kymaclusters kymacluster [kcl] KymaCluster  [kyma]}
kyma.fn.crossplane.io {clusterinstanceclasses clusterinstanceclass [cic] ClusterInstanceClass  [kyma]}
kyma.fn.crossplane.io {kymaserviceinstances kymaserviceinstance [ksi] KymaServiceInstance  [kyma]}
kyma.fn.crossplane.io {xkymaserviceinstances xkymaserviceinstance [xksi] XKymaServiceInstance  [kyma]}
kyma.fn.crossplane.io {kymaservicebindings kymaservicebinding [ksb] KymaServiceBinding  [kyma]}
kyma.fn.crossplane.io {xkymaservicebindings xkymaservicebinding [xksb] XKymaServiceBinding  [kyma]}
kyma.fn.crossplane.io {kymainstancemappings kymainstancemapping [kim] KymaInstanceMapping  [kyma]}
kyma.fn.crossplane.io {xkymainstancemappings xkymainstancemapping [xkim] XKymaInstanceMapping  [kyma]}
kyma.fn.crossplane.io {classclaims classclaim [ccl] ClassClaim  [kyma]}
kyma.fn.crossplane.io {xclassclaims xclassclaim [xccl] XClassClaim  [kyma]}
kyma.m.fn.crossplane.io {kymaserviceinstances kymaserviceinstance [mksi] KymaServiceInstance  [mkyma kyma]}
kyma.m.fn.crossplane.io {kymaservicebindings kymaservicebinding [mksb] KymaServiceBinding  [mkyma kyma]}
kyma.m.fn.crossplane.io {kymainstancemappings kymainstancemapping [mkim] KymaInstanceMapping  [mkyma kyma]}
kyma.m.fn.crossplane.io {classclaims classclaim [mccl] ClassClaim  [mkyma kyma]}
kyma.m.fn.crossplane.io {grantreviews grantreview [kgr] GrantReview  [mkyma kyma]}
`
