package main

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// The introduction has ' for a backtick.
var introduction = strings.ReplaceAll(`<!-- Generated from apis/ by make generate. -->
# Field reference of the shipped kinds

| Form | API version | Category |
|---|---|---|
| Namespaced | 'kyma.m.fn.crossplane.io/v1alpha1' | 'mkyma', 'kyma' |
| Claim, with the same fields | 'kyma.fn.crossplane.io/v1alpha1' | 'kyma' |
| Cluster-scoped, and the composite resource of each claim, which has an X in front of its kind | 'kyma.fn.crossplane.io/v1alpha1' | 'kyma' |

The descriptions call both of the first two forms a claim. Crossplane adds its own fields to each kind, and 'kubectl explain' shows them all.
`, "'", "`")

// A page lists the fields of an object once, and refers back to it after that.
type page struct {
	text bytes.Buffer
	kind string
	seen []listed
	// input is the schema of the Services input.
	input *extv1.JSONSchemaProps
}

type listed struct {
	kind, path string
	fields     map[string]extv1.JSONSchemaProps
}

func reference(crds []extv1.CustomResourceDefinition, input *extv1.JSONSchemaProps) []byte {
	p := page{input: input}
	p.text.WriteString(introduction)
	// The kinds that users meet first hold the shared objects.
	order := []string{"KymaServiceInstance", "KymaServiceBinding", "KymaInstanceMapping", "KymaCluster", "GrantReview", "ClassClaim"}
	rank := func(crd extv1.CustomResourceDefinition) uint { return uint(slices.Index(order, crd.Spec.Names.Kind)) }
	for _, crd := range slices.SortedStableFunc(slices.Values(crds), func(a, b extv1.CustomResourceDefinition) int { return cmp.Compare(rank(a), rank(b)) }) {
		schema := crd.Spec.Versions[0].Schema.OpenAPIV3Schema
		p.kind = crd.Spec.Names.Kind
		fmt.Fprintf(&p.text, "\n## %s\n\n%s %s\n\n| Field | Type | Description |\n|---|---|---|\n", p.kind, schema.Description, forms(crd))
		p.fields(schema, "")
	}
	return p.text.Bytes()
}

func forms(crd extv1.CustomResourceDefinition) string {
	short := crd.Spec.Names.ShortNames[0]
	if hasClaim(crd) {
		return fmt.Sprintf("Namespaced, with the short name `m%s`, or a claim, with `%[1]s`.", short)
	}
	return fmt.Sprintf("%s, with the short name `%s`.", map[extv1.ResourceScope]string{extv1.NamespaceScoped: "Namespaced", extv1.ClusterScoped: "Cluster-scoped"}[crd.Spec.Scope], short)
}

func (p *page) fields(s *extv1.JSONSchemaProps, prefix string) {
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		field, path := s.Properties[name], prefix+name
		kind, inner, innerPath := p.typeOf(name, field), &field, path
		if e := element(&field); e != nil {
			kind, inner, innerPath = "map of "+e.Type, e, path+".<key>"
			if field.Items != nil {
				kind, innerPath = "list of "+e.Type, path+"[]"
			}
		}
		if slices.Contains(s.Required, name) && !strings.HasPrefix(path, "status") {
			kind += ", required"
		}

		text := strings.NewReplacer("<", "&lt;", "|", `\|`, "*", `\*`).Replace(field.Description)
		for _, rule := range field.XValidations {
			// The way out is the same for every immutable field.
			message, _, _ := strings.Cut(rule.Message, ": to change it")
			text += " Rule: " + strings.ReplaceAll(message, "*", `\*`) + "."
		}
		before := slices.IndexFunc(p.seen, func(l listed) bool { return reflect.DeepEqual(l.fields, inner.Properties) })
		if before >= 0 {
			text += fmt.Sprintf(" Fields as in %s's `%s`.", p.seen[before].kind, p.seen[before].path)
		}
		fmt.Fprintf(&p.text, "| `%s` | %s | %s |\n", path, kind, text)
		if before < 0 {
			if len(inner.Properties) > 1 {
				p.seen = append(p.seen, listed{p.kind, innerPath, inner.Properties})
			}
			p.fields(inner, innerPath+".")
		}
	}
}

// typeOf names a field's type. One that a class shares with the input has none in
// the XRD, as it may also be an expression.
func (p *page) typeOf(name string, field extv1.JSONSchemaProps) string {
	if shared := p.input.Properties[name].Type; field.Type == "" && shared != "" {
		return shared + " or expression"
	}
	return cmp.Or(field.Type, "any")
}
