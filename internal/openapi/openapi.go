// Package openapi defaults and validates values by a schema, as an API server does a spec.
package openapi

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	kjson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/environment"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/reason"
)

// A Schema is safe for concurrent use.
type Schema struct {
	structure *structural.Structural
	values    validation.SchemaValidator
	rules     *cel.Validator
	// ComparesToOld is true if a rule may be about a change.
	ComparesToOld bool
}

// Compile returns a Schema, or adds what is wrong with it to faults.
func Compile(openAPI v1beta1.JSON, path *field.Path, faults *fault.List) *Schema {
	text, _ := json.Marshal(openAPI) // It came from JSON.
	s := &Schema{}
	if !parse(text, path, faults, func(props *apiextensions.JSONSchemaProps) (err error) {
		if s.structure, err = structural.NewStructural(props); err == nil {
			s.values, _, err = validation.NewSchemaValidator(props)
		}
		return err
	}) {
		return nil
	}

	errs := validateAsSpec(s.structure, path)
	if len(errs) == 0 {
		errs, _ = defaulting.ValidateDefaults(context.Background(), path, s.structure, false, true)
		errs = append(errs, checkRules(s.structure, path)...)
	}
	if len(errs) > 0 {
		add(faults, errs)
		return nil
	}
	s.rules = cel.NewValidator(s.structure, false, celconfig.PerCallLimit)
	s.ComparesToOld = strings.Contains(string(text), cel.OldScopedVarName)
	return s
}

// parse hands a schema to use, and reports whether both have succeeded.
func parse(text []byte, path *field.Path, faults *fault.List, use func(*apiextensions.JSONSchemaProps) error) bool {
	var external extv1.JSONSchemaProps
	var internal apiextensions.JSONSchemaProps
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&external)
	if err == nil {
		err = extv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(&external, &internal, nil)
	}
	if err == nil {
		err = use(&internal)
	}
	if err != nil {
		faults.Add(path, "is not an OpenAPI v3 schema: %s", err)
	}
	return err == nil
}

// validateAsSpec checks a schema one level down. At the root, the library would
// take fields named metadata or kind for those of a resource.
func validateAsSpec(s *structural.Structural, path *field.Path) field.ErrorList {
	if s.Type != "object" {
		return field.ErrorList{field.Invalid(path.Child("type"), s.Type, "must be object")}
	}
	root := &structural.Structural{Generic: structural.Generic{Type: "object"}, Properties: map[string]structural.Structural{"spec": *s}}
	errs := structural.ValidateStructural(path, root)
	for _, e := range errs {
		e.Field = strings.Replace(e.Field, path.Child("properties").Key("spec").String(), path.String(), 1)
	}
	return errs
}

func add(faults *fault.List, errs field.ErrorList) {
	for _, e := range errs {
		faults.Add(field.NewPath(e.Field), "%s", e.ErrorBody())
	}
}

// withIntegers copies values as the library wants them. Neither step can
// fail on JSON.
func withIntegers(given v1beta1.JSON) map[string]any {
	values := map[string]any{}
	if text, _ := json.Marshal(given); given != nil {
		_ = kjson.Unmarshal(text, &values)
	}
	return values
}

// Apply returns a copy of what is given at a path, with its defaults. Before is nil unless it
// is an edit. Noun is what a message calls a field.
func (s *Schema) Apply(given, before v1beta1.JSON, path *field.Path, noun string, faults *fault.List) map[string]any {
	values := withIntegers(given)
	var old any
	if before != nil {
		old = withIntegers(before)
	}

	options := structural.UnknownFieldPathOptions{TrackUnknownFieldPaths: true}
	for _, name := range pruning.PruneWithOptions(values, s.structure, false, options) {
		faults.Add(path.Child(name), "unknown %s: %s", noun, s.Suggest(strings.Split(name, ".")))
	}
	defaulting.PruneNonNullableNullsWithoutDefaults(values, s.structure)
	defaulting.Default(values, s.structure)

	errs := validation.ValidateCustomResource(path, values, s.values)
	errs = append(errs, listtype.ValidateListSetsAndMaps(path, s.structure, values)...)
	if len(errs) == 0 {
		errs, _ = s.rules.Validate(context.Background(), path, s.structure, values, old, celconfig.RuntimeCELCostBudget)
	}
	add(faults, errs)
	return values
}

// Has reports whether the schema allows the field at a path of keys.
func (s *Schema) Has(keys []string) bool {
	_, unknown := s.walk(keys)
	return unknown == ""
}

// Suggest names the field that is nearest to one that the schema lacks.
func (s *Schema) Suggest(keys []string) string {
	at, unknown := s.walk(keys)
	if unknown == "" {
		return "see the schema, which a class has in status.claimParameters"
	}
	return fault.Suggest(unknown, slices.Collect(maps.Keys(at.Properties)))
}

// walk follows keys as far as the schema lists fields.
func (s *Schema) walk(keys []string) (at *structural.Structural, unknown string) {
	at = s.structure
	for _, key := range keys {
		next, ok := at.Properties[key]
		switch {
		case ok:
			at = &next
		case at.XPreserveUnknownFields || at.AdditionalProperties != nil || strings.Contains(key, "["):
			return at, ""
		default:
			return at, key
		}
	}
	return at, ""
}

// checkRules compiles the x-kubernetes-validations of a schema.
func checkRules(s *structural.Structural, path *field.Path) field.ErrorList {
	var errs field.ErrorList
	visitor := structural.Visitor{Structural: func(s *structural.Structural) bool {
		if len(s.XValidations) == 0 {
			return false
		}
		results, err := cel.Compile(s, model.SchemaDeclType(s, false), celconfig.PerCallLimit, environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion()), cel.StoredExpressionsEnvLoader())
		for i, result := range results {
			if result.Error != nil {
				err = fmt.Errorf("%q: %w", s.XValidations[i].Rule, result.Error)
			}
		}
		if err != nil {
			errs = append(errs, field.Invalid(path, field.OmitValueType{}, "cannot compile the rule "+reason.Quote(err.Error())))
		}
		return false
	}}
	visitor.Visit(s)
	return errs
}
