package wire

import (
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/fault"
)

// Describe names a value's type as a message would.
func Describe(v *structpb.Value) fault.Type {
	switch v.GetKind().(type) {
	case *structpb.Value_StringValue:
		return fault.String
	case *structpb.Value_BoolValue:
		return fault.Bool
	case *structpb.Value_NumberValue:
		return fault.Number
	case *structpb.Value_ListValue:
		return fault.Sequence
	case *structpb.Value_StructValue:
		return fault.Map
	}
	return "null"
}

// wanted describes the values that fit a type, or is empty if all do.
func wanted(t reflect.Type) fault.Type {
	switch t.Kind() {
	case reflect.String:
		return fault.String
	case reflect.Bool:
		return fault.Bool
	case reflect.Int, reflect.Int64:
		return fault.Number
	case reflect.Slice:
		return fault.Sequence
	case reflect.Map, reflect.Struct:
		return fault.Map
	case reflect.Pointer:
		if t != valueType {
			return wanted(t.Elem())
		}
	}
	return ""
}

// mismatch returns the fault of a value that does not fit a type. Its advice is for one that is written out.
func mismatch(v *structpb.Value, t reflect.Type, path string) fault.Fault {
	m := &fault.Mismatch{Want: wanted(t), Got: Describe(v), Keys: firstKeys(t)}
	m.Parses = parsesAs(m.Want, v.GetStringValue())
	return fault.Fault{Path: path, Message: m.Say(advice(m, v.GetStringValue())), Mismatch: m}
}

func parsesAs(want fault.Type, text string) bool {
	if want == fault.Bool {
		_, err := strconv.ParseBool(text)
		return err == nil
	}
	var v structpb.Value
	return json.Unmarshal([]byte(text), &v) == nil && Describe(&v) == want
}

// firstKeys leads through the first field of each struct, to show what a map of that type looks like.
func firstKeys(t reflect.Type) []string {
	switch {
	case t == structType || t.Kind() == reflect.Map:
		return []string{"key"}
	case t.Kind() == reflect.Pointer:
		return firstKeys(t.Elem())
	case t.Kind() == reflect.Struct && len(fieldsOf(t)) > 0:
		first := fieldsOf(t)[0]
		return append([]string{first.name}, firstKeys(t.FieldByIndex(first.index).Type)...)
	}
	return nil
}

func advice(m *fault.Mismatch, text string) string {
	switch {
	case m.Want == fault.String && (m.Got == fault.Number || m.Got == fault.Bool):
		return "put it in quotes"
	case m.Want == fault.String:
		return "write one value, or put all of it in quotes"
	case m.Want == fault.Bool && !strings.EqualFold(text, "true") && !strings.EqualFold(text, "false"):
		return "write one of the two, without quotes"
	case m.Want == fault.Map && (strings.Contains(text, ": ") || m.Parses):
		return "write it as YAML, without quotes or '|'"
	case m.Want == fault.Map:
		example := "..."
		for _, key := range slices.Backward(m.Keys) {
			example = "{" + key + ": " + example + "}"
		}
		return "write it with keys, as in " + example
	case m.Want == fault.Sequence && !m.Parses:
		return "put it in [ ]"
	}
	return "leave out the quotes"
}
