package convert

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/expr"
	"github.com/functionkyma/function-kyma/internal/sim"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// written returns the input as JSON values, in which the function finds no expression
// but those that stand for the values as they are.
func written(input v1beta1.Services) map[string]any {
	// Unlike encoding/json, wire keeps "parameters: {}", which the operator tells from none.
	tree := sim.Object(wire.Encode(input).AsMap())
	// It rounds large integers, though.
	exact := func(section, key string, parameters v1beta1.JSON) {
		if fields, _ := tree.Map(section)[key].(map[string]any); parameters != nil {
			fields["parameters"] = map[string]any(parameters)
		}
	}
	for key, in := range input.Instances {
		exact(expr.Instances, key, in.Parameters)
	}
	for key, in := range input.Bindings {
		exact(expr.Bindings, key, in.Parameters)
	}
	for name, value := range tree {
		tree[name] = escaped(value)
	}
	return tree
}

func escaped(value any) any {
	switch value := value.(type) {
	case string:
		return strings.ReplaceAll(value, "${{", "$${{")
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = escaped(item)
		}
		return items
	case map[string]any:
		if slices.ContainsFunc(slices.Collect(maps.Keys(value)), expr.Contains) {
			// A key has no escape, but an expression may yield the whole map, and JSON is valid CEL.
			return "${{ " + asJSON(value) + " }}"
		}
		fields := make(map[string]any, len(value))
		for key, item := range value {
			fields[key] = escaped(item)
		}
		return fields
	}
	return value
}

func asJSON(value any) string {
	text, _ := json.Marshal(value) // All values were read as JSON.
	return string(text)
}
