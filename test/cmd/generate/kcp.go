package main

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// resourceSchemaSpec mirrors APIResourceSchemaSpec of apis.kcp.io/v1alpha1.
type resourceSchemaSpec struct {
	Group    string                              `json:"group"`
	Names    extv1.CustomResourceDefinitionNames `json:"names"`
	Scope    extv1.ResourceScope                 `json:"scope"`
	Versions []resourceVersion                   `json:"versions"`
}

type resourceVersion struct {
	Name         string                                 `json:"name"`
	Served       bool                                   `json:"served"`
	Storage      bool                                   `json:"storage"`
	Columns      []extv1.CustomResourceColumnDefinition `json:"additionalPrinterColumns"`
	Schema       *extv1.JSONSchemaProps                 `json:"schema"`
	Subresources extv1.CustomResourceSubresources       `json:"subresources"`
}

// chartFiles returns what the kcp chart holds of the XRDs, by path in the chart:
// a schema for each kind that it exports, and the pins that name them.
func chartFiles(xrds []manifest[definitionSpec]) (map[string]any, error) {
	files := map[string]any{}
	pins := map[string]map[string]string{"tenant": {}, "catalog": {}}
	for _, xrd := range xrds {
		export := "tenant"
		if xrd.Spec.Names.Kind == "ClusterInstanceClass" {
			export = "catalog"
		} else if xrd.Spec.Scope == "Cluster" {
			continue
		}
		schema, err := resourceSchemaOf(xrd.Spec)
		if err != nil {
			return nil, err
		}
		group, resource := schema.Spec.Group, schema.Spec.Names.Plural
		files["schemas/"+group+"_"+resource+".yaml"] = schema
		pins[export][group+"/"+resource] = schema.Metadata.Name
	}
	files["pins.yaml"] = pins
	return files, nil
}

func resourceSchemaOf(xrd definitionSpec) (manifest[resourceSchemaSpec], error) {
	v := xrd.Versions[0]
	spec := resourceSchemaSpec{Group: xrd.Group, Names: *cmp.Or(xrd.ClaimNames, &xrd.Names), Scope: extv1.NamespaceScoped}
	if xrd.Scope == "Cluster" {
		spec.Scope = extv1.ClusterScoped
	}
	spec.Names.ListKind = spec.Names.Kind + "List"

	// Of all that Crossplane adds, tenants need the conditions.
	schema := v.Schema.OpenAPIV3Schema.DeepCopy()
	schema.Properties["status"].Properties["conditions"] = conditionsSchema()
	spec.Versions = []resourceVersion{{
		Name: v.Name, Served: true, Storage: true, Schema: schema,
		Subresources: extv1.CustomResourceSubresources{Status: &extv1.CustomResourceSubresourceStatus{}},
		Columns: append(slices.Clone(v.Columns),
			extv1.CustomResourceColumnDefinition{Name: "READY", Type: "string", JSONPath: ".status.conditions[?(@.type=='Ready')].status"},
			extv1.CustomResourceColumnDefinition{Name: "AGE", Type: "date", JSONPath: ".metadata.creationTimestamp"}),
	}}

	// A schema cannot change, so other content needs another name. That must
	// start with a letter, and the chart knows its own schemas by this form.
	content, err := json.Marshal(spec)
	hash := sha256.Sum256(content)
	return manifest[resourceSchemaSpec]{APIVersion: "apis.kcp.io/v1alpha1", Kind: "APIResourceSchema", Spec: spec, Metadata: metadata{
		Name: fmt.Sprintf("h%x.%s.%s", hash[:5], spec.Names.Plural, spec.Group),
		// Workspaces use the old schema until their binding has moved on.
		Annotations: map[string]string{"helm.sh/resource-policy": "keep"},
	}}, err
}

func conditionsSchema() extv1.JSONSchemaProps {
	text := extv1.JSONSchemaProps{Type: "string"}
	return extv1.JSONSchemaProps{
		Description: "conditions say whether the resource is ready, and if not, why.",
		Type:        "array", XListType: new("map"), XListMapKeys: []string{"type"},
		Items: &extv1.JSONSchemaPropsOrArray{Schema: &extv1.JSONSchemaProps{
			Type: "object", Required: []string{"type", "status"},
			Properties: map[string]extv1.JSONSchemaProps{
				"type": text, "status": text, "reason": text, "message": text,
				"lastTransitionTime": {Type: "string", Format: "date-time"},
				"observedGeneration": {Type: "integer", Format: "int64"},
			},
		}},
	}
}
