package class

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"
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
	"github.com/functionkyma/function-kyma/internal/expr"
	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/wire"
)

var parametersPath = field.NewPath("spec", "parameters")

// noParameters is the schema of a class that takes none.
var noParameters = v1beta1.JSON{"type": "object"}

// A schema defaults and validates parameters as an API server would a spec.
type schema struct {
	structure *structural.Structural
	values    validation.SchemaValidator
	rules     *cel.Validator
	// comparesToOld is true if a rule may be about a change.
	comparesToOld bool
}

// compile returns a schema, or adds what is wrong with it to faults.
func (c *Catalog) compile(openAPI v1beta1.JSON, path *field.Path, faults *fault.List) *schema {
	text, _ := json.Marshal(openAPI) // It came from JSON.
	digest := stored.Digest(string(text))
	if s, ok := c.schemas.Get(digest); ok {
		return s
	}

	var external extv1.JSONSchemaProps
	var internal apiextensions.JSONSchemaProps
	s := &schema{}
	decoder := json.NewDecoder(strings.NewReader(string(text)))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&external)
	if err == nil {
		err = extv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(&external, &internal, nil)
	}
	if err == nil {
		s.structure, err = structural.NewStructural(&internal)
	}
	if err == nil {
		s.values, _, err = validation.NewSchemaValidator(&internal)
	}
	if err != nil {
		faults.Add(path, "is not an OpenAPI v3 schema: %s", err)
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
	s.comparesToOld = strings.Contains(string(text), cel.OldScopedVarName)
	c.schemas.Add(digest, s)
	return s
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

// Parameters returns a claim's parameters with the class's defaults, or says
// what is wrong with them. It notes them in the terms if the next ones are to be
// compared with them.
func (c *Catalog) Parameters(t *Terms, given v1beta1.JSON) (*structpb.Struct, *reason.Problem) {
	var faults fault.List
	var values map[string]any
	if depth, _ := wire.Measure(wire.Value(given)); depth > expr.MaxDepth {
		faults.Add(parametersPath, "is nested more than %d levels deep: flatten it", expr.MaxDepth)
	} else if s := c.compile(t.Schema, field.NewPath("class", "schema"), &faults); s != nil {
		var before v1beta1.JSON
		if t.Bound {
			before = t.Accepted
		}
		if values = s.apply(given, before, &faults); s.comparesToOld {
			t.Accepted = values
		}
	}
	if t.Crossplane != nil {
		// A schema that preserves unknown fields would let these through.
		for _, name := range crossplaneFields {
			if _, set := values[name]; set {
				faults.Add(parametersPath.Child(name), "belongs to Crossplane, and only the class can set it: remove it")
			}
		}
	}
	if faults != nil {
		return nil, &reason.Problem{Reason: ParametersInvalid, Message: faults.String()}
	}
	return wire.Encode(values), nil
}

// withIntegers copies parameters as the library wants them. Neither step can
// fail on JSON.
func withIntegers(given v1beta1.JSON) map[string]any {
	values := map[string]any{}
	if text, _ := json.Marshal(given); given != nil {
		_ = kjson.Unmarshal(text, &values)
	}
	return values
}

func (s *schema) apply(given, before v1beta1.JSON, faults *fault.List) map[string]any {
	values := withIntegers(given)
	var old any
	if before != nil {
		old = withIntegers(before)
	}

	options := structural.UnknownFieldPathOptions{TrackUnknownFieldPaths: true}
	for _, name := range pruning.PruneWithOptions(values, s.structure, false, options) {
		faults.Add(parametersPath.Child(name), "unknown parameter: %s", s.suggest(strings.Split(name, ".")))
	}
	defaulting.PruneNonNullableNullsWithoutDefaults(values, s.structure)
	defaulting.Default(values, s.structure)

	errs := validation.ValidateCustomResource(parametersPath, values, s.values)
	errs = append(errs, listtype.ValidateListSetsAndMaps(parametersPath, s.structure, values)...)
	if len(errs) == 0 {
		errs, _ = s.rules.Validate(context.Background(), parametersPath, s.structure, values, old, celconfig.RuntimeCELCostBudget)
	}
	add(faults, errs)
	return values
}

// has reports whether the schema allows the field at a path of keys.
func (s *schema) has(keys []string) bool {
	_, unknown := s.walk(keys)
	return unknown == ""
}

// suggest names the field that is nearest to one that the schema lacks.
func (s *schema) suggest(keys []string) string {
	at, unknown := s.walk(keys)
	if unknown == "" {
		return "see the class's status.claimParameters"
	}
	return fault.Suggest(unknown, slices.Collect(maps.Keys(at.Properties)))
}

// walk follows keys as far as the schema lists fields.
func (s *schema) walk(keys []string) (at *structural.Structural, unknown string) {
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
