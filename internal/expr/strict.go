package expr

import (
	"slices"

	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
)

// CEL takes a value of the wrong type for one that is absent or different: has(a.b)
// is false if a is a string, and so is "true" == true. So an expression that reads
// what comes and goes first runs in a strict form, in which these are errors. If it
// then works only in the usual form, its result is a guess.

// strictCalls make it an error to compare or merge values of different types.
var strictCalls = overrides{
	operators.Equals: strictlyEqual,
	operators.NotEquals: func(a, b ref.Val) ref.Val {
		equal := strictlyEqual(a, b)
		if equal, ok := equal.(types.Bool); ok {
			return !equal
		}
		return equal
	},
	operators.In: strictlyIn,
	mergeMaps:    merger{strict: true}.merge,
}

func strictlyEqual(a, b ref.Val) ref.Val {
	if !alike(a, b) {
		return types.NoSuchOverloadErr()
	}
	return types.Equal(a, b)
}

func strictlyIn(a, b ref.Val) ref.Val {
	container, ok := b.(traits.Container)
	if !ok {
		return types.NoSuchOverloadErr()
	}
	found := container.Contains(a)
	if list, isList := b.(traits.Lister); isList && found == types.False {
		for _, item := range items(list) {
			if !alike(a, item) {
				return types.NoSuchOverloadErr()
			}
		}
	}
	return found
}

// alike reports whether two values have the same type, as have all their parts that
// stand at the same position or key.
func alike(a, b ref.Val) bool {
	if a.Type() != b.Type() {
		return a == types.NullValue || b == types.NullValue || isNumber(a) && isNumber(b)
	}
	switch a := unwatched(a).(type) {
	case traits.Lister:
		left, right := items(a), items(unwatched(b).(traits.Lister))
		common := min(len(left), len(right))
		return slices.EqualFunc(left[:common], right[:common], alike)
	case traits.Mapper:
		return !slices.ContainsFunc(items(a), func(key ref.Val) bool {
			other, found := unwatched(b).(traits.Mapper).Find(key)
			return found && !alike(a.Get(key), other)
		})
	case *types.Optional:
		other := b.(*types.Optional)
		return !a.HasValue() || !other.HasValue() || alike(a.GetValue(), other.GetValue())
	}
	return true
}
