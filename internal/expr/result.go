package expr

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
	"google.golang.org/protobuf/types/known/structpb"
)

const (
	// MaxDepth bounds the nesting of an input and of an expression's result.
	MaxDepth = 64
	// maxOutput bounds what all expressions of one request yield, in bytes.
	maxOutput = 4 << 20
	// valueOverhead is charged for each value, so that empty ones count too.
	valueOverhead = 16
	// maxExactInteger is the largest integer that a protobuf number holds.
	maxExactInteger = 1 << 53
)

var (
	errTooLarge = errors.New("the result is larger than the 4 MiB that Crossplane accepts: let it give less")
	errInexact  = errors.New("the number cannot be passed on exactly: convert it with string()")
	errKeyType  = errors.New("a map's keys must be strings: convert them with string()")
)

// convert turns a result into JSON. An empty optional becomes nil.
func (s *Scope) convert(v ref.Val, depth int) (*structpb.Value, error) {
	if s.output += valueOverhead; s.output > maxOutput {
		return nil, errTooLarge
	}
	if depth > MaxDepth {
		return nil, fmt.Errorf("the result is nested more than %d levels deep: flatten it", MaxDepth)
	}
	if m, isWatched := v.(*watchedMap); isWatched {
		v, s.wholeMap = m.Mapper, m.at
	}
	switch v := v.(type) {
	case types.String:
		if s.output += len(v); s.output > maxOutput {
			return nil, errTooLarge
		}
		return structpb.NewStringValue(string(v)), nil
	case types.Bool:
		return structpb.NewBoolValue(bool(v)), nil
	case types.Null:
		return structpb.NewNullValue(), nil
	case types.Int:
		return number(float64(v), -maxExactInteger <= v && v <= maxExactInteger)
	case types.Uint:
		return number(float64(v), v <= maxExactInteger)
	case types.Double:
		return number(float64(v), !math.IsNaN(float64(v)) && !math.IsInf(float64(v), 0))
	case *types.Optional:
		if !v.HasValue() {
			return nil, nil
		}
		return s.convert(v.GetValue(), depth)
	case traits.Mapper:
		return s.convertMap(v, depth)
	case traits.Lister:
		return s.convertList(v, depth)
	}
	return nil, fmt.Errorf("a value of type %s is not JSON: convert it with string()", v.Type().TypeName())
}

func number(n float64, exact bool) (*structpb.Value, error) {
	if !exact {
		return nil, errInexact
	}
	return structpb.NewNumberValue(n), nil
}

func (s *Scope) convertList(l traits.Lister, depth int) (*structpb.Value, error) {
	list := &structpb.ListValue{}
	for it := l.Iterator(); it.HasNext() == types.True; {
		item, err := s.convert(it.Next(), depth+1)
		if err != nil {
			return nil, err
		}
		if item != nil {
			list.Values = append(list.Values, item)
		}
	}
	return structpb.NewListValue(list), nil
}

func (s *Scope) convertMap(m traits.Mapper, depth int) (*structpb.Value, error) {
	fields := map[string]*structpb.Value{}
	for _, key := range items(sortedKeys(m).(traits.Lister)) {
		name, ok := key.(types.String)
		if !ok {
			return nil, errKeyType
		}
		s.output += len(name)
		item, err := s.convert(m.Get(key), depth+1)
		if err != nil {
			return nil, err
		}
		if item != nil {
			fields[string(name)] = item
		}
	}
	return structpb.NewStructValue(&structpb.Struct{Fields: fields}), nil
}

// Text returns a value as it appears inside text: a string as it is, and
// anything else as JSON.
func Text(v *structpb.Value) (string, error) {
	switch k := v.GetKind().(type) {
	case *structpb.Value_NullValue:
		return "", errors.New("it has no value to put into the text, but null: test for that, as in x == null ? '' : x")
	case nil:
		return "", errors.New("it has no value to put into the text: give it one with orValue()")
	case *structpb.Value_StringValue:
		return k.StringValue, nil
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v.AsInterface())
	return strings.TrimSuffix(text.String(), "\n"), err
}
