package expr

import (
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
)

const mergeMaps = "merge"

// A merger is a.merge(b). Maps are merged at any depth. Of anything else, b's wins. One
// that is strict lets no map take the place of another type.
type merger struct{ strict bool }

func (m merger) merge(a, b ref.Val) ref.Val {
	b, given := present(b)
	base, isMap := a.(traits.Mapper)
	over, bothAre := b.(traits.Mapper)
	switch {
	case !isMap:
		return types.NewErr("merge needs a map before the dot, and was given a value of type %s: read text with json.decode, and give an optional a default with orValue({})", a.Type().TypeName())
	case !given:
		return a
	case !bothAre:
		return types.NewErr("merge needs a map as its argument, and was given a value of type %s: read text with json.decode", b.Type().TypeName())
	}
	return m.maps(base, over)
}

func (m merger) maps(base, over traits.Mapper) ref.Val {
	merged := map[ref.Val]ref.Val{}
	for _, from := range []traits.Mapper{base, over} {
		// In order, so that the same Gap is found first each time.
		for _, key := range items(sortedKeys(from).(traits.Lister)) {
			if _, isText := key.(types.String); !isText {
				return types.WrapErr(errKeyType)
			}
			value, given := present(from.Get(key))
			if !given {
				continue
			}
			under, isMap := merged[key].(traits.Mapper)
			switch inner, isMapToo := value.(traits.Mapper); {
			case isMap && isMapToo:
				value = m.maps(under, inner)
			case isMapToo && m.strict && merged[key] != nil:
				value = types.NoSuchOverloadErr()
			}
			if types.IsError(value) {
				return value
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
