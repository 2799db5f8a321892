package main

import (
	"encoding/json"
	"slices"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// A jsonSchema has the keywords of draft 7 that are needed here.
type jsonSchema struct {
	Schema      string `json:"$schema,omitempty"`
	Comment     string `json:"$comment,omitempty"`
	Ref         string `json:"$ref,omitempty"`
	Title       string `json:"title,omitempty"`
	Description string `json:"description,omitempty"`

	Type      types        `json:"type,omitempty"`
	Const     string       `json:"const,omitempty"`
	Enum      []extv1.JSON `json:"enum,omitempty"`
	MinLength *int64       `json:"minLength,omitempty"`
	MaxLength *int64       `json:"maxLength,omitempty"`
	Pattern   string       `json:"pattern,omitempty"`
	// PatternErrorMessage is what yaml-language-server shows in place of the pattern.
	PatternErrorMessage string `json:"patternErrorMessage,omitempty"`

	Items         *jsonSchema `json:"items,omitempty"`
	Required      []string    `json:"required,omitempty"`
	Properties    fields      `json:"properties,omitempty"`
	PropertyNames *jsonSchema `json:"propertyNames,omitempty"`
	// AdditionalProperties is false or a *jsonSchema.
	AdditionalProperties any `json:"additionalProperties,omitempty"`

	AllOf []*jsonSchema `json:"allOf,omitempty"`
	AnyOf []*jsonSchema `json:"anyOf,omitempty"`
	Not   *jsonSchema   `json:"not,omitempty"`
	If    *jsonSchema   `json:"if,omitempty"`
	Then  *jsonSchema   `json:"then,omitempty"`

	Definitions fields `json:"definitions,omitempty"`
}

type fields map[string]*jsonSchema

// types are the JSON types that a value may have.
type types []string

// MarshalJSON writes a single type without a list, as people do.
func (t types) MarshalJSON() ([]byte, error) {
	if len(t) == 1 {
		return json.Marshal(t[0])
	}
	return json.Marshal([]string(t))
}

var anExpression = &jsonSchema{Type: types{"string"}, Pattern: holdsExpression}

// editorSchema returns a JSON Schema for a file with a Composition, or with an input alone.
// It passes any other document, and the inputs of other functions.
func editorSchema(crd extv1.CustomResourceDefinition) *jsonSchema {
	version, kind := crd.Spec.Versions[0], crd.Spec.Names.Kind
	apiVersion := &jsonSchema{Const: crd.Spec.Group + "/" + version.Name}

	input := asJSONSchema(*version.Schema.OpenAPIV3Schema, top)
	input.Required = append(input.Required, "apiVersion", "kind")
	input.Properties["apiVersion"], input.Properties["kind"] = apiVersion, &jsonSchema{Const: kind}
	input.Properties["metadata"] = &jsonSchema{Type: types{"object", "null"}}

	ifOurs := jsonSchema{
		If:   &jsonSchema{Type: types{"object"}, Required: []string{"apiVersion"}, Properties: fields{"apiVersion": apiVersion}},
		Then: &jsonSchema{Ref: "#/definitions/" + kind},
	}
	file := ifOurs
	file.Schema, file.Comment, file.Title = "http://json-schema.org/draft-07/schema#", inputOrigin, "The "+kind+" input of function-kyma"
	file.Properties = fields{"spec": {Properties: fields{"pipeline": {Items: &jsonSchema{Properties: fields{"input": &ifOurs}}}}}}
	file.Definitions = fields{kind: input}
	return &file
}

func asJSONSchema(s extv1.JSONSchemaProps, at place) *jsonSchema {
	out := &jsonSchema{Description: s.Description, MinLength: s.MinLength, Required: s.Required}
	if s.Type == "" {
		return out
	}
	out.Type = types{s.Type}
	out.describeContent(s, at)

	switch limits := takeLimits(&s); {
	case s.Type != "string" && at.takesExpression():
		out.Type, out.Pattern = append(out.Type, "string"), isExpression
		out.PatternErrorMessage = "Write a value of the type " + s.Type + ", or one ${{ }} expression."
	case limits != nil:
		out.AnyOf = []*jsonSchema{{MaxLength: limits.MaxLength, Pattern: limits.Pattern, Enum: limits.Enum}}
		if at.takesExpression() {
			out.AnyOf = append(out.AnyOf, anExpression)
		}
	}
	if s.Type == "string" && at.fixed {
		out.Not = anExpression
	}
	return out
}

// describeContent adds the fields of an object, the values of a map or the items of a list.
func (j *jsonSchema) describeContent(s extv1.JSONSchemaProps, at place) {
	switch inner := element(&s); {
	case s.Items != nil:
		j.Items = asJSONSchema(*inner, at.element())
	case s.Properties != nil:
		j.Properties, j.AdditionalProperties = fields{}, false
	case inner != nil:
		j.AdditionalProperties = asJSONSchema(*inner, at.element()).orNull()
		fallthrough
	case s.Type == "object":
		j.PropertyNames = &jsonSchema{Not: anExpression}
	}
	for name, field := range s.Properties {
		j.Properties[name] = asJSONSchema(field, at.field(name, field))
		if !slices.Contains(s.Required, name) {
			j.Properties[name].orNull()
		}
	}
	for _, c := range choicesOf(s) {
		j.AllOf = append(j.AllOf, c.inJSONSchema())
	}
}

// orNull allows null, which the function takes for a field that is left out.
func (j *jsonSchema) orNull() *jsonSchema {
	if j.Type != nil {
		j.Type = append(j.Type, "null")
	}
	if j.AnyOf != nil {
		j.AnyOf = append(j.AnyOf, &jsonSchema{Type: types{"null"}})
	}
	return j
}

func (c choice) inJSONSchema() *jsonSchema {
	check := &jsonSchema{Comment: c.message, Not: &jsonSchema{}}
	written := &jsonSchema{Not: &jsonSchema{Type: types{"string", "null"}, Pattern: isExpression}}
	for _, pair := range c.pairs() {
		check.Not.AnyOf = append(check.Not.AnyOf, &jsonSchema{Type: types{"object"}, Required: pair, Properties: fields{pair[0]: written, pair[1]: written}})
	}
	if c.required {
		for _, name := range c.fields {
			check.AnyOf = append(check.AnyOf, &jsonSchema{Required: []string{name}})
		}
	}
	return check
}
