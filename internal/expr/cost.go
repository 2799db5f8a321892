package expr

import (
	"regexp/syntax"
	"slices"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/overloads"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
)

// CEL charges for a call once it has returned, and looks only at the top level
// of its operands. A few cheap steps can build a list of 2^60 shared items, and
// one call on that never returns. So operands pass through these functions,
// which do nothing but cost what the operand weighs. They cannot be typed.
const (
	weighed = "@weighed"
	// searched is for calls whose work is the product of their operands' lengths.
	searched = "@searched"
	// pattern is for a regular expression, which repeats make far larger than its text.
	pattern = "@pattern"
	// untyped costs nothing, and only hides a type.
	untyped = "@untyped"
)

// bytesPerUnit is how much text costs as much as one value.
const bytesPerUnit = 16

// free lists the calls that do not look into their operands.
var free = []string{
	operators.Conditional, operators.LogicalAnd, operators.LogicalOr, operators.LogicalNot, operators.NotStrictlyFalse,
	operators.Index, operators.OptIndex, operators.OptSelect,
	overloads.Size, overloads.TypeConvertDyn, overloads.TypeConvertType, "or", "orValue", "hasValue", ordered, indexed, nonEmpty,
}

var searches = []string{"indexOf", "lastIndexOf", overloads.Matches}

func identity(name string) cel.EnvOption {
	return cel.Function(name, cel.Overload(name, []*cel.Type{cel.DynType}, cel.DynType, cel.UnaryBinding(func(v ref.Val) ref.Val { return v })))
}

// An instrumenter inserts the calls that order, weigh and watch operands.
type instrumenter struct {
	env     *cel.Env
	factory ast.ExprFactory
	lastID  int64
	// watched is true if the expression reads what comes and goes.
	watched bool
	// bound lists the names that macros have bound, which may hide a variable.
	bound []string
}

func instrument(env *cel.Env, tree *ast.AST, watched bool) {
	in := &instrumenter{env: env, factory: ast.NewExprFactory(), lastID: ast.MaxID(tree), watched: watched}
	ast.PostOrderVisit(tree.Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		if e.Kind() == ast.ComprehensionKind {
			in.bound = append(in.bound, e.AsComprehension().IterVar(), e.AsComprehension().AccuVar())
		}
	}))
	ast.PostOrderVisit(tree.Expr(), ast.NewExprVisitor(in.visit))
}

func (in *instrumenter) visit(e ast.Expr) {
	switch e.Kind() {
	case ast.ComprehensionKind:
		in.through(ordered, e.AsComprehension().IterRange())
	case ast.ListKind:
		in.untype(e.AsList().Elements()...)
	case ast.MapKind:
		for _, entry := range e.AsMap().Entries() {
			in.untype(entry.AsMapEntry().Key(), entry.AsMapEntry().Value())
		}
	case ast.CallKind:
		if in.watched {
			in.watchDecoded(e)
			in.watchPositions(e.AsCall())
		}
		call := e.AsCall()
		if !slices.Contains(free, call.FunctionName()) {
			in.weighOperands(call)
		}
		in.untypeNumbers(call)
	default:
	}
}

// watchPositions makes a lookup in a list that misses leave a trace.
func (in *instrumenter) watchPositions(call ast.CallExpr) {
	switch name := call.FunctionName(); {
	case name == operators.Index || name == operators.OptIndex:
		in.through(indexed, call.Args()[0])
	case call.IsMemberFunction() && (name == "first" || name == "last"):
		in.through(nonEmpty, call.Target())
	}
}

func (in *instrumenter) through(function string, e ast.Expr) {
	in.lastID++
	inner := in.factory.NewUnspecifiedExpr(in.lastID)
	inner.SetKindCase(e)
	e.SetKindCase(in.factory.NewCall(e.ID(), function, inner))
}

// untype hides the type of nested literals, over which the type checker takes seconds.
func (in *instrumenter) untype(parts ...ast.Expr) {
	for _, e := range parts {
		if e.Kind() == ast.ListKind || e.Kind() == ast.MapKind {
			in.through(untyped, e)
		}
	}
}

func (in *instrumenter) weighOperands(call ast.CallExpr) {
	function, operands := weighed, call.Args()
	// A macro appends to its result in place.
	if len(operands) > 0 && operands[0].AsIdent() == in.factory.AccuIdentName() {
		return
	}
	// The target of base64.encode(x) is part of the function's name.
	if call.IsMemberFunction() && !in.env.HasFunction(call.Target().AsIdent()+"."+call.FunctionName()) {
		operands = append(slices.Clip(operands), call.Target())
	}
	if slices.Contains(searches, call.FunctionName()) {
		function = searched
	}
	for _, operand := range operands {
		if operand.Kind() != ast.LiteralKind {
			in.through(function, operand)
		}
	}
	if args := call.Args(); call.FunctionName() == overloads.Matches && len(args) > 0 {
		in.through(pattern, args[len(args)-1])
	}
}

// scales prices the calls that instrument inserts.
type scales struct{}

func (scales) CallCost(function, _ string, args []ref.Val, result ref.Val) *uint64 {
	// Each divisor keeps a call on the largest operand to a fraction of a second.
	squared := func(n, divisor uint64) *uint64 {
		n = min(n, MaxCost)
		return new(1 + n + n*n/divisor)
	}
	switch function {
	case untyped:
		return new(uint64(0))
	case weighed:
		return new(weigh(result, 0))
	case searched:
		return squared(weigh(result, 0), 16)
	case pattern:
		return squared(patternSize(result), 128)
	case overloads.Matches:
		return new(patternSize(args[1]) * weigh(args[0], 0))
	case ordered:
		// Counting the cost of a loop takes CEL the square of its length.
		return squared(length(result), 128)
	case overloads.Size:
		if text, ok := args[0].(types.String); ok {
			return new(weigh(text, 0))
		}
	}
	return nil
}

// patternSize estimates the size of a regular expression once it is compiled.
func patternSize(v ref.Val) uint64 {
	text, _ := v.(types.String)
	re, err := syntax.Parse(string(text), syntax.Perl)
	if err != nil {
		return 0 // The call reports it.
	}
	return states(re)
}

func states(re *syntax.Regexp) uint64 {
	n := uint64(1)
	if re.Op == syntax.OpLiteral {
		n = uint64(len(re.Rune))
	}
	for _, sub := range re.Sub {
		n += states(sub)
	}
	return n * uint64(max(1, re.Min, re.Max))
}

// weigh adds a value's size to sum. It stops once that is past the limit.
func weigh(v ref.Val, sum uint64) uint64 {
	sum++
	switch v := unwatched(v).(type) {
	case types.String:
		return sum + uint64(len(v))/bytesPerUnit
	case types.Bytes:
		return sum + uint64(len(v))/bytesPerUnit
	case *types.Optional:
		if v.HasValue() {
			return weigh(v.GetValue(), sum)
		}
	case traits.Iterable:
		if n := length(v); n > MaxCost {
			return sum + n
		}
		m, isMap := v.(traits.Mapper)
		for it := v.Iterator(); sum <= MaxCost && it.HasNext() == types.True; {
			item := it.Next()
			if sum = weigh(item, sum); isMap {
				sum = weigh(m.Get(item), sum)
			}
		}
	}
	return sum
}

func length(v any) uint64 {
	if sized, ok := v.(traits.Sizer); ok {
		n, _ := sized.Size().(types.Int)
		return uint64(n)
	}
	return 0
}
