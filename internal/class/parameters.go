package class

import (
	"encoding/json"

	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/expr"
	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/openapi"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/wire"
)

var parametersPath = field.NewPath("spec", "parameters")

// noParameters is the schema of a class that takes none.
var noParameters = v1beta1.JSON{"type": "object"}

// compile is openapi.Compile with a cache.
func (c *Catalog) compile(openAPI v1beta1.JSON, path *field.Path, faults *fault.List) *openapi.Schema {
	text, _ := json.Marshal(openAPI) // It came from JSON.
	digest := stored.Digest(string(text))
	s, ok := c.schemas.Get(digest)
	if ok {
		return s
	}
	if s = openapi.Compile(openAPI, path, faults); s != nil {
		c.schemas.Add(digest, s)
	}
	return s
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
		if values = s.Apply(given, before, parametersPath, "parameter", &faults); s.ComparesToOld {
			t.Accepted = values
		}
	}
	if t.Crossplane != nil {
		// A schema that preserves unknown fields would let these through.
		for _, name := range kube.CrossplaneFields {
			if _, set := values[name]; set {
				faults.Add(parametersPath.Child(name), "belongs to Crossplane, and only the class can set it: remove it")
			}
		}
	}
	if faults != nil {
		return nil, &reason.Problem{Reason: reason.ParametersInvalid, Message: faults.String()}
	}
	return wire.Encode(values), nil
}

// defaulted returns the parameters that a schema knows, with its defaults, whether or not they are valid.
func (c *Catalog) defaulted(schema, given v1beta1.JSON) *structpb.Value {
	var ignored fault.List
	s := c.compile(schema, field.NewPath("class", "schema"), &ignored)
	if s == nil {
		return nil
	}
	return wire.Value(s.Apply(given, nil, parametersPath, "parameter", &ignored))
}
