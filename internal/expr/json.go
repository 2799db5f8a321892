package expr

import (
	"strings"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
	"sigs.k8s.io/json"
)

// decodeJSON is json.decode. Its errors quote at most one character of the text.
func decodeJSON(v ref.Val) ref.Val {
	text, isText := v.(types.String)
	if !isText {
		return types.NewErr("json.decode needs text, and was given a value of type %s: use that without json.decode", v.Type().TypeName())
	}
	// Some editors start a file with a byte order mark.
	source := strings.TrimPrefix(string(text), "\ufeff")
	var decoded any
	err := json.UnmarshalCaseSensitivePreserveInts([]byte(source), &decoded)
	if isSyntax, offset := json.SyntaxErrorOffset(err); isSyntax {
		line := 1 + strings.Count(source[:max(0, offset-1)], "\n")
		return types.NewErr("line %d of the text is not JSON (%s): correct it, and leave out comments and trailing commas", line, err)
	}
	if err != nil {
		return types.NewErr("the text has a number that is too large: put that number in quotes")
	}
	return types.DefaultTypeAdapter.NativeToValue(decoded)
}

// merge is a.merge(b). Maps are merged at any depth. Of anything else, b's wins.
func merge(a, b ref.Val) ref.Val {
	b, given := present(b)
	base, isMap := a.(traits.Mapper)
	overrides, bothAre := b.(traits.Mapper)
	switch {
	case !isMap:
		return types.NewErr("merge needs a map before the dot, and was given a value of type %s: read text with json.decode, and give an optional a default with orValue({})", a.Type().TypeName())
	case !given:
		return a
	case !bothAre:
		return types.NewErr("merge needs a map as its argument, and was given a value of type %s: read text with json.decode", b.Type().TypeName())
	}
	return mergeMaps(base, overrides)
}

func mergeMaps(base, overrides traits.Mapper) ref.Val {
	merged := map[ref.Val]ref.Val{}
	for _, m := range []traits.Mapper{base, overrides} {
		// In order, so that the same Gap is found first each time.
		for _, key := range items(sortedKeys(m).(traits.Lister)) {
			if _, isText := key.(types.String); !isText {
				return types.WrapErr(errKeyType)
			}
			value, given := present(m.Get(key))
			if !given {
				continue
			}
			under, isMap := merged[key].(traits.Mapper)
			if over, bothAre := value.(traits.Mapper); isMap && bothAre {
				if value = mergeMaps(under, over); types.IsError(value) {
					return value
				}
			}
			merged[key] = value
		}
	}
	return types.NewRefValMap(adapter{}, merged)
}

// present unwraps an optional. One that is empty stands for no field at all.
func present(v ref.Val) (ref.Val, bool) {
	if optional, is := v.(*types.Optional); is {
		return optional.GetValue(), optional.HasValue()
	}
	return v, true
}
