package expr

import (
	"errors"
	"math"
	"slices"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
)

// CEL has no arithmetic between an integer and a double. But JSON has one type of
// number, so a field of an XR is an integer when it is 2 and a double when it is 1.5.
// Here numbers of different types are calculated as doubles.

var arithmetic = overrides{
	operators.Add:      mixing(traits.Adder.Add),
	operators.Subtract: mixing(traits.Subtractor.Subtract),
	operators.Multiply: mixing(traits.Multiplier.Multiply),
	operators.Divide:   divide,
	operators.Modulo:   modulo,
}

func mixing[Trait any](apply func(Trait, ref.Val) ref.Val) func(a, b ref.Val) ref.Val {
	return func(a, b ref.Val) ref.Val {
		a, b, _ = asOneType(a, b)
		if operand, has := a.(Trait); has {
			return apply(operand, b)
		}
		return types.NoSuchOverloadErr()
	}
}

func asOneType(a, b ref.Val) (_, _ ref.Val, wereMixed bool) {
	if a.Type() == b.Type() || !isNumber(a) || !isNumber(b) {
		return a, b, false
	}
	return a.ConvertToType(types.DoubleType), b.ConvertToType(types.DoubleType), true
}

// Without this error the result would be no number, which compares as false to all.
var errByZero = errors.New("division by zero")

func divide(a, b ref.Val) ref.Val {
	a, b, wereMixed := asOneType(a, b)
	if wereMixed && b.Equal(types.IntZero) == types.True {
		return types.WrapErr(errByZero)
	}
	return mixing(traits.Divider.Divide)(a, b)
}

func modulo(a, b ref.Val) ref.Val {
	if b.Equal(types.IntZero) == types.True {
		return types.WrapErr(errByZero)
	}
	a, b, _ = asOneType(a, b)
	x, isDouble := a.(types.Double)
	if y, bothAre := b.(types.Double); isDouble && bothAre {
		return types.Double(math.Mod(float64(x), float64(y)))
	}
	return mixing(traits.Modder.Modulo)(a, b)
}

// untypeNumbers keeps the type checker from refusing 2 * 1.5, 2 == 2.0 or c ? 1 : 0.5.
// It still refuses a number beside a literal of another kind, as in 'a' + 1.
func (in *instrumenter) untypeNumbers(call ast.CallExpr) {
	name, operands := call.FunctionName(), call.Args()
	if name == operators.Conditional {
		operands = operands[1:]
	} else if arithmetic[name] == nil && name != operators.Equals && name != operators.NotEquals {
		return
	}
	if slices.ContainsFunc(operands, func(e ast.Expr) bool { return e.Kind() == ast.LiteralKind && !isNumber(e.AsLiteral()) }) {
		return
	}
	for _, e := range operands {
		if e.Kind() == ast.LiteralKind {
			in.through(untyped, e)
		}
	}
}

func isNumber(v ref.Val) bool {
	return v.Type() == types.IntType || v.Type() == types.UintType || v.Type() == types.DoubleType
}
