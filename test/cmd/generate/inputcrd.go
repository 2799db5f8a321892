package main

import (
	"slices"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// inputCRD returns the CRD of the input as it is written, with its expressions.
// controller-gen's describes it as it is once they are evaluated.
func inputCRD(evaluated extv1.CustomResourceDefinition) manifest[extv1.CustomResourceDefinitionSpec] {
	spec := evaluated.Spec.DeepCopy()
	root := spec.Versions[0].Schema.OpenAPIV3Schema
	allowExpressions(root, top)
	root.Properties["apiVersion"] = extv1.JSONSchemaProps{Type: "string"}
	root.Properties["kind"] = extv1.JSONSchemaProps{Type: "string"}
	root.Properties["metadata"] = extv1.JSONSchemaProps{Type: "object"}
	return manifest[extv1.CustomResourceDefinitionSpec]{APIVersion: evaluated.APIVersion, Kind: evaluated.Kind, Metadata: metadata{Name: evaluated.Name}, Spec: *spec}
}

func allowExpressions(s *extv1.JSONSchemaProps, at place) {
	for name, field := range s.Properties {
		// The function takes null for a field that is left out.
		field.Nullable = !slices.Contains(s.Required, name)
		allowExpressions(&field, at.field(name, field))
		s.Properties[name] = field
	}
	if inner := element(s); inner != nil {
		inner.Nullable = s.AdditionalProperties != nil
		allowExpressions(inner, at.element())
	}
	for _, c := range choicesOf(*s) {
		s.AllOf = append(s.AllOf, c.inCRD()...)
	}
	s.XValidations = nil

	switch {
	case s.Type == "":
	case s.Type == "string" && at.fixed:
		s.Not = &extv1.JSONSchemaProps{Pattern: holdsExpression}
	case !at.takesExpression():
	case s.Type == "string":
		if limits := takeLimits(s); limits != nil {
			s.AnyOf = []extv1.JSONSchemaProps{*limits, {Pattern: holdsExpression}}
		}
	default:
		// A field of a CRD has one type or none, and without one it must keep unknown
		// fields. Each of the other checks still applies to a value of its own type.
		s.Type, s.Format, s.Pattern, s.XPreserveUnknownFields = "", "", isExpression, new(true)
		s.XListType, s.XListMapKeys, s.XMapType = nil, nil, nil
	}
}

// takeLimits removes and returns the limits of a string that an expression's text may break, if it has any.
func takeLimits(s *extv1.JSONSchemaProps) *extv1.JSONSchemaProps {
	if s.MaxLength == nil && s.Pattern == "" && s.Enum == nil {
		return nil
	}
	limits := &extv1.JSONSchemaProps{MaxLength: s.MaxLength, Pattern: s.Pattern, Enum: s.Enum}
	s.MaxLength, s.Pattern, s.Enum = nil, "", nil
	return limits
}

// inCRD returns the checks for a choice. None applies to a value that is no object.
func (c choice) inCRD() []extv1.JSONSchemaProps {
	var checks []extv1.JSONSchemaProps
	// A pattern passes what is no string, and a limit on fields what is no object. So
	// together these pass an expression, and neither a plain string nor a filled object.
	unwritten := extv1.JSONSchemaProps{Pattern: isExpression, MaxProperties: new(int64(0))}
	for _, pair := range c.pairs() {
		var either extv1.JSONSchemaProps
		for _, name := range pair {
			either.AnyOf = append(either.AnyOf, extv1.JSONSchemaProps{Properties: map[string]extv1.JSONSchemaProps{name: unwritten}})
		}
		checks = append(checks, either)
	}
	if c.required {
		var some extv1.JSONSchemaProps
		for _, name := range c.fields {
			some.AnyOf = append(some.AnyOf, extv1.JSONSchemaProps{Required: []string{name}})
		}
		checks = append(checks, some)
	}
	return checks
}
