package expr

import (
	"math"
	"slices"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
	"github.com/google/cel-go/interpreter"
)

// CEL has no arithmetic between an integer and a double. But JSON has one type of
// number, so a field of an XR is an integer when it is 2 and a double when it is 1.5.
// Here numbers of different types are calculated as doubles.

var arithmetic = map[string]func(a, b ref.Val) ref.Val{
	operators.Add:      operator(traits.Adder.Add),
	operators.Subtract: operator(traits.Subtractor.Subtract),
	operators.Multiply: operator(traits.Multiplier.Multiply),
	operators.Divide:   operator(traits.Divider.Divide),
	operators.Modulo: func(a, b ref.Val) ref.Val {
		x, isDouble := a.(types.Double)
		if y, bothAre := b.(types.Double); isDouble && bothAre {
			return types.Double(math.Mod(float64(x), float64(y)))
		}
		return operator(traits.Modder.Modulo)(a, b)
	},
}

func operator[Trait any](apply func(Trait, ref.Val) ref.Val) func(a, b ref.Val) ref.Val {
	return func(a, b ref.Val) ref.Val {
		if operand, has := a.(Trait); has {
			return apply(operand, b)
		}
		return types.NoSuchOverloadErr()
	}
}

func mixedArithmetic(i interpreter.InterpretableV2) (interpreter.InterpretableV2, error) {
	call, isCall := i.(interpreter.InterpretableCall)
	if !isCall || arithmetic[call.Function()] == nil {
		return i, nil
	}
	calculate := arithmetic[call.Function()]
	return interpreter.NewCall(call.ID(), call.Function(), call.OverloadID(), call.Args(), func(args ...ref.Val) ref.Val {
		a, b := args[0], args[1]
		mixed := a.Type() != b.Type() && isNumber(a) && isNumber(b)
		if divides := call.Function() == operators.Modulo || call.Function() == operators.Divide && mixed; divides && b.Equal(types.IntZero) == types.True {
			// The result would be no number, which compares as false to all.
			return types.NewErr("division by zero")
		}
		if mixed {
			a, b = a.ConvertToType(types.DoubleType), b.ConvertToType(types.DoubleType)
		}
		return calculate(a, b)
	}), nil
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
