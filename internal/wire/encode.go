package wire

import (
	"fmt"
	"reflect"

	"google.golang.org/protobuf/types/known/structpb"
)

// Encode turns a Go struct or map into a Struct.
func Encode(v any) *structpb.Struct { return Value(v).GetStructValue() }

// Value turns a Go value into a Value, following its JSON tags. Unlike
// encoding/json, omitempty omits only zero values: an empty list or map stays.
func Value(v any) *structpb.Value { return encode(reflect.ValueOf(v)) }

func encode(v reflect.Value) *structpb.Value {
	switch v.Kind() {
	case reflect.Invalid:
		return structpb.NewNullValue()
	case reflect.String:
		return text(v.String())
	case reflect.Bool:
		return structpb.NewBoolValue(v.Bool())
	case reflect.Int, reflect.Int64:
		return structpb.NewNumberValue(float64(v.Int()))
	case reflect.Float64:
		return structpb.NewNumberValue(v.Float())
	case reflect.Pointer, reflect.Interface:
		switch {
		case v.IsNil():
			return structpb.NewNullValue()
		case v.Type() == structType:
			return structpb.NewStructValue(v.Interface().(*structpb.Struct))
		case v.Type() == valueType:
			return v.Interface().(*structpb.Value)
		}
		return encode(v.Elem())
	case reflect.Slice:
		items := make([]*structpb.Value, v.Len())
		for i := range items {
			items[i] = encode(v.Index(i))
		}
		return structpb.NewListValue(&structpb.ListValue{Values: items})
	case reflect.Map:
		fields := make(map[string]*structpb.Value, v.Len())
		for it := v.MapRange(); it.Next(); {
			fields[it.Key().String()] = encode(it.Value())
		}
		return object(fields)
	case reflect.Struct:
		fields := map[string]*structpb.Value{}
		for _, f := range fieldsOf(v.Type()) {
			if fv := v.FieldByIndex(f.index); !f.omitEmpty || !fv.IsZero() {
				fields[f.name] = encode(fv)
			}
		}
		return object(fields)
	default:
		panic(fmt.Sprintf("cannot encode a %s", v.Type()))
	}
}

// text and object make a Value in one allocation, where structpb takes two and three.
// A response is mostly these.
func text(s string) *structpb.Value {
	v := &struct {
		structpb.Value
		kind structpb.Value_StringValue
	}{}
	v.Kind, v.kind.StringValue = &v.kind, s
	return &v.Value
}

func object(fields map[string]*structpb.Value) *structpb.Value {
	v := &struct {
		structpb.Value
		kind structpb.Value_StructValue
		body structpb.Struct
	}{}
	v.Kind, v.kind.StructValue, v.body.Fields = &v.kind, &v.body, fields
	return &v.Value
}
