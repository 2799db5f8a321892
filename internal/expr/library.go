package expr

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
	"github.com/google/cel-go/ext"
	"github.com/google/cel-go/interpreter"
	"google.golang.org/protobuf/types/known/structpb"
)

// ordered makes macros visit a map's keys in order. CEL's own order is random,
// and the same request must give the same response.
const ordered = "@ordered"

func library() []cel.EnvOption {
	text, texts := cel.StringType, cel.ListType(cel.StringType)
	return []cel.EnvOption{
		cel.OptionalTypes(),
		cel.CrossTypeNumericComparisons(true),
		ext.Strings(),
		ext.Encoders(),
		cel.Function(jsonDecode, cel.Overload(jsonDecode, []*cel.Type{cel.DynType}, cel.DynType,
			cel.UnaryBinding(func(text ref.Val) ref.Val { return decodeJSON(text, adapter{}) }))),
		cel.Function(decodeWatched, cel.Overload(decodeWatched, []*cel.Type{cel.DynType, cel.DynType}, cel.DynType,
			cel.BinaryBinding(func(text, by ref.Val) ref.Val { return decodeJSON(text, by.(watcherValue).watcher) }))),
		cel.Variable(textWatcher, cel.DynType),
		cel.Function(mergeMaps, cel.MemberOverload("map_merge", []*cel.Type{cel.DynType, cel.DynType}, cel.DynType, cel.BinaryBinding(merger{}.merge))),
		cel.Function(ordered, cel.Overload(ordered, []*cel.Type{cel.DynType}, cel.DynType, cel.UnaryBinding(sortedKeys))),
		cel.Function(indexed, cel.Overload(indexed, []*cel.Type{cel.DynType}, cel.DynType, cel.UnaryBinding(asPositions))),
		cel.Function(nonEmpty, cel.Overload(nonEmpty, []*cel.Type{cel.DynType}, cel.DynType, cel.UnaryBinding(missIfEmpty))),
		identity(weighed),
		identity(searched),
		identity(pattern),
		identity(untyped),

		// CEL counts a call's cost once it has returned, which is too late for
		// the calls whose result can be the square of their arguments.
		cel.Function("replace",
			cel.MemberOverload("string_replace_string_string", []*cel.Type{text, text, text}, text, cel.FunctionBinding(replace)),
			cel.MemberOverload("string_replace_string_string_int", []*cel.Type{text, text, text, cel.IntType}, text, cel.FunctionBinding(replace))),
		cel.Function("join",
			cel.MemberOverload("list_join", []*cel.Type{texts}, text, cel.UnaryBinding(func(l ref.Val) ref.Val { return join(l, types.String("")) })),
			cel.MemberOverload("list_join_string", []*cel.Type{texts, text}, text, cel.BinaryBinding(join))),
	}
}

// overrides take the place of CEL's functions of two operands, by name.
type overrides map[string]func(a, b ref.Val) ref.Val

func (o overrides) decorate(i interpreter.InterpretableV2) (interpreter.InterpretableV2, error) {
	call, isCall := i.(interpreter.InterpretableCall)
	if !isCall || o[call.Function()] == nil {
		return i, nil
	}
	apply := o[call.Function()]
	return interpreter.NewCall(call.ID(), call.Function(), call.OverloadID(), call.Args(), func(args ...ref.Val) ref.Val {
		return apply(args[0], args[1])
	}), nil
}

func sortedKeys(v ref.Val) ref.Val {
	m, ok := v.(traits.Mapper)
	if !ok {
		return v
	}
	keys := items(m)
	slices.SortFunc(keys, func(a, b ref.Val) int {
		return cmp.Or(strings.Compare(a.Type().TypeName(), b.Type().TypeName()), compareAlike(a, b))
	})
	return types.NewRefValList(adapter{}, keys)
}

func compareAlike(a, b ref.Val) int {
	var order types.Int
	if c, ok := a.(traits.Comparer); ok {
		order, _ = c.Compare(b).(types.Int)
	}
	return int(order)
}

func items(v traits.Iterable) []ref.Val {
	var all []ref.Val
	for it := v.Iterator(); it.HasNext() == types.True; {
		all = append(all, it.Next())
	}
	return all
}

func replace(args ...ref.Val) ref.Val {
	text, old, with := string(args[0].(types.String)), string(args[1].(types.String)), string(args[2].(types.String))
	n := strings.Count(text, old)
	if len(args) > 3 && args[3].(types.Int) >= 0 {
		n = min(n, int(args[3].(types.Int)))
	}
	if n*len(with) > maxOutput {
		return types.WrapErr(errTooLarge)
	}
	return types.String(strings.Replace(text, old, with, n))
}

func join(list, separator ref.Val) ref.Val {
	var parts []string
	size, between := 0, string(separator.(types.String))
	for it := list.(traits.Lister).Iterator(); it.HasNext() == types.True; {
		part, ok := it.Next().(types.String)
		if !ok {
			return types.NewErr("join needs a list of strings: convert the elements first, with map(e, string(e))")
		}
		if size += len(part) + len(between) + 1; size > maxOutput {
			return types.WrapErr(errTooLarge)
		}
		parts = append(parts, string(part))
	}
	return types.String(strings.Join(parts, between))
}

// adapter shows protobuf values to CEL without converting what is not read.
// Protobuf knows only doubles, but users expect xr.spec.replicas + 1 to work.
type adapter struct{}

func (a adapter) NativeToValue(value any) ref.Val {
	v, ok := value.(*structpb.Value)
	if !ok {
		return types.DefaultTypeAdapter.NativeToValue(value)
	}
	switch k := v.GetKind().(type) {
	case *structpb.Value_StructValue:
		return types.NewJSONStruct(a, k.StructValue)
	case *structpb.Value_ListValue:
		return types.NewJSONList(a, k.ListValue)
	case *structpb.Value_StringValue:
		return types.String(k.StringValue)
	case *structpb.Value_BoolValue:
		return types.Bool(k.BoolValue)
	case *structpb.Value_NumberValue:
		if n := k.NumberValue; n == math.Trunc(n) && math.Abs(n) <= maxExactInteger {
			return types.Int(n)
		}
		return types.Double(k.NumberValue)
	}
	return types.NullValue
}
