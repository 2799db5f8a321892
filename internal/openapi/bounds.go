package openapi

import (
	"bytes"
	"encoding/json"
	"errors"
	"regexp"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/fault"
)

// Bounds limit some values, and leave the rest free. Unlike a Schema they need
// no types, and set no defaults.
type Bounds struct{ values validation.SchemaValidator }

// CompileBounds returns Bounds, or adds what is wrong with them to faults.
func CompileBounds(openAPI v1beta1.JSON, path *field.Path, faults *fault.List) *Bounds {
	text, _ := json.Marshal(openAPI) // It came from JSON.
	schema := &spec.Schema{}
	if !parse(text, path, faults, func(props *apiextensions.JSONSchemaProps) error {
		if bytes.Contains(text, []byte(`"x-kubernetes-validations":`)) {
			return errors.New("x-kubernetes-validations is not supported here, so use keywords such as maximum and enum")
		}
		return validation.ConvertJSONSchemaPropsWithPostProcess(props, schema, tighten)
	}) {
		return nil
	}
	return &Bounds{validation.NewSchemaValidatorFromOpenAPI(schema)}
}

// tighten gives a node the type that its keywords imply. A maximum says nothing of text, so
// "128" would pass it, and a broker may read that as a number. It refuses what would go unchecked.
func tighten(s *spec.Schema) error {
	switch {
	case s.Ref.String() != "":
		return errors.New("$ref is not supported, so write the schema out")
	case len(s.Type) > 0:
	case s.Properties != nil || s.Required != nil || s.AdditionalProperties != nil:
		s.Type = []string{"object"}
	case s.Items != nil || s.MaxItems != nil || s.MinItems != nil:
		s.Type = []string{"array"}
	case s.Maximum != nil || s.Minimum != nil || s.MultipleOf != nil:
		s.Type = []string{"number"}
	case s.Pattern != "" || s.MaxLength != nil || s.MinLength != nil:
		s.Type = []string{"string"}
	}
	_, err := regexp.Compile(s.Pattern)
	return err
}

// Check adds a fault for each of the values at a path that is out of bounds.
func (b *Bounds) Check(values v1beta1.JSON, path *field.Path, faults *fault.List) {
	add(faults, validation.ValidateCustomResource(path, withIntegers(values), b.values))
}
