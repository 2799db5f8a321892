package sim

import (
	"encoding/json"
	"maps"
	"math"
	"strconv"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"
	kjson "k8s.io/apimachinery/pkg/util/json"
)

// The model test plays millions of rounds. This file does what fieldpath,
// encoding/json and structpb would, without their cost in the common cases.

// cutPath splits the first segment off a field path. The index is that of a
// segment such as "[2]", and otherwise negative.
func cutPath(path string) (field string, index int, rest string) {
	if path[0] == '[' {
		field, rest, _ = strings.Cut(path[1:], "]")
		index = -1
		if field != "" && strings.Trim(field, "0123456789") == "" {
			index = must(strconv.Atoi(field))
		}
		return field, index, strings.TrimPrefix(rest, ".")
	}
	for i := range len(path) {
		switch path[i] {
		case '.':
			return path[:i], -1, path[i+1:]
		case '[':
			return path[:i], -1, path[i:]
		}
	}
	return path, -1, ""
}

// stored returns a deep copy of v, with the types that an API server would
// hand back.
func stored(v any) any {
	switch v := v.(type) {
	case nil, string, bool, int64:
		return v
	case int:
		return int64(v)
	case float64:
		if v == math.Trunc(v) && math.Abs(v) < 1<<53 {
			return int64(v)
		}
		return v
	case Object:
		return stored(map[string]any(v))
	case map[string]any:
		if v == nil {
			return nil
		}
		m := make(map[string]any, len(v))
		for k, item := range v {
			m[k] = stored(item)
		}
		return m
	case []any:
		if v == nil {
			return nil
		}
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = stored(item)
		}
		return list
	}
	var decoded any
	must(0, kjson.Unmarshal(must(json.Marshal(v)), &decoded))
	return decoded
}

// same reports whether two values are the same JSON.
func same(a, b any) bool {
	switch a := a.(type) {
	case nil, string, bool:
		return a == b
	case int64:
		return b == a || b == float64(a)
	case float64:
		i, whole := b.(int64)
		return b == a || whole && float64(i) == a
	case map[string]any:
		b, ok := b.(map[string]any)
		return ok && maps.EqualFunc(a, b, same)
	case []any:
		b, ok := b.([]any)
		if !ok || len(a) != len(b) {
			return false
		}
		for i := range a {
			if !same(a[i], b[i]) {
				return false
			}
		}
		return true
	}
	return same(stored(a), stored(b))
}

// refreshed returns m as a Struct. It shares all that is unchanged with old,
// and is old itself if nothing changed.
func refreshed(old *structpb.Struct, m map[string]any) *structpb.Struct {
	fields, copied := old.GetFields(), false
	if old == nil || len(fields) != len(m) {
		fields, copied = make(map[string]*structpb.Value, len(m)), true
	}
	for k, v := range m {
		was := old.GetFields()[k]
		now := refreshedValue(was, v)
		if now != was && !copied {
			fields, copied = maps.Clone(fields), true
			maps.DeleteFunc(fields, func(k string, _ *structpb.Value) bool { _, kept := m[k]; return !kept })
		}
		if copied {
			fields[k] = now
		}
	}
	if !copied {
		return old
	}
	return &structpb.Struct{Fields: fields}
}

func refreshedValue(old *structpb.Value, v any) *structpb.Value {
	switch v := v.(type) {
	case string:
		if was, ok := old.GetKind().(*structpb.Value_StringValue); ok && was.StringValue == v {
			return old
		}
	case map[string]any:
		if s := refreshed(old.GetStructValue(), v); s != old.GetStructValue() {
			return structpb.NewStructValue(s)
		}
		return old
	case []any:
		was := old.GetListValue().GetValues()
		list, changed := make([]*structpb.Value, len(v)), old.GetListValue() == nil || len(was) != len(v)
		copy(list, was)
		for i, item := range v {
			now := refreshedValue(list[i], item)
			list[i], changed = now, changed || now != list[i]
		}
		if changed {
			return structpb.NewListValue(&structpb.ListValue{Values: list})
		}
		return old
	default:
		if old != nil && same(v, old.AsInterface()) {
			return old
		}
	}
	return must(structpb.NewValue(v))
}
