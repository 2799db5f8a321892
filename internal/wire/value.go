// Package wire moves data between Go types and the protobuf Structs that
// Crossplane sends.
//
// It does so directly. A detour through JSON would convert every field, needed
// or not, and would stop at the first fault.
package wire

import (
	"maps"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"
)

// Get returns the value at a path of keys, or nil.
func Get(s *structpb.Struct, path ...string) *structpb.Value {
	var v *structpb.Value
	for _, key := range path {
		v = s.GetFields()[key]
		s = v.GetStructValue()
	}
	return v
}

// String returns the string at a path of keys, or "".
func String(s *structpb.Struct, path ...string) string {
	return Get(s, path...).GetStringValue()
}

// Struct returns the object at a path of keys, or nil.
func Struct(s *structpb.Struct, path ...string) *structpb.Struct {
	return Get(s, path...).GetStructValue()
}

// With returns s with v at a path of keys; a nil v removes the field. It
// copies only the objects along the path, so s is left as it was.
func With(s *structpb.Struct, v *structpb.Value, path ...string) *structpb.Struct {
	if v == nil && Get(s, path...) == nil {
		return s
	}
	fields := make(map[string]*structpb.Value, len(s.GetFields())+1)
	maps.Copy(fields, s.GetFields())
	switch key := path[0]; {
	case len(path) > 1:
		fields[key] = structpb.NewStructValue(With(Struct(s, key), v, path[1:]...))
	case v == nil:
		delete(fields, key)
	default:
		fields[key] = v
	}
	return &structpb.Struct{Fields: fields}
}

// Keys returns an object's keys in order.
func Keys(s *structpb.Struct) []string {
	keys := slices.AppendSeq(make([]string, 0, len(s.GetFields())), maps.Keys(s.GetFields()))
	slices.Sort(keys)
	return keys
}

// Absent reports whether a value is missing, null or not known yet.
func Absent(v *structpb.Value) bool {
	_, null := v.GetKind().(*structpb.Value_NullValue)
	return null || v.GetKind() == nil
}

// Covers reports whether got holds all that want does. Objects in got may have
// more fields, as they do once a server has applied its defaults.
func Covers(got, want *structpb.Value) bool {
	switch w := want.GetKind().(type) {
	case *structpb.Value_StructValue:
		for k, v := range w.StructValue.GetFields() {
			if !Covers(Get(got.GetStructValue(), k), v) {
				return false
			}
		}
		return Absent(got) || got.GetStructValue() != nil
	case *structpb.Value_ListValue:
		return (Absent(got) || got.GetListValue() != nil) && slices.EqualFunc(got.GetListValue().GetValues(), w.ListValue.GetValues(), Covers)
	case *structpb.Value_StringValue:
		// Most values are text, and AsInterface would allocate for each.
		g, isText := got.GetKind().(*structpb.Value_StringValue)
		return isText && g.StringValue == w.StringValue
	}
	return Absent(want) && Absent(got) || !Absent(got) && got.AsInterface() == want.AsInterface()
}

// Same reports whether two values are equal, apart from fields that are null
// or empty on one side and missing on the other.
func Same(a, b *structpb.Value) bool { return Covers(a, b) && Covers(b, a) }

// Measure returns the nesting depth of a value and an upper bound of its size
// on the wire.
func Measure(v *structpb.Value) (depth, size int) {
	// Tags and lengths of the messages around one value, or one key.
	const framing = 10
	size = framing + len(v.GetStringValue())
	for k, child := range v.GetStructValue().GetFields() {
		d, s := Measure(child)
		depth, size = max(depth, d+1), size+framing+len(k)+s
	}
	for _, child := range v.GetListValue().GetValues() {
		d, s := Measure(child)
		depth, size = max(depth, d+1), size+s+1
	}
	return depth, size
}
