package wire

import (
	"fmt"
	"reflect"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/internal/fault"
)

// Read fills a T from what another system wrote. It skips the fields that T
// lacks and those of an unexpected type.
func Read[T any](s *structpb.Struct) T {
	var out T
	if s != nil {
		decoder{}.decode(structpb.NewStructValue(s), reflect.ValueOf(&out).Elem(), nil)
	}
	return out
}

// Decode fills a T from what a user wrote, and adds a fault for each unknown
// field and wrong type. The faults never quote a value.
func Decode[T any](v *structpb.Value, path *field.Path, faults *fault.List) T {
	var out T
	decoder{faults: faults}.decode(v, reflect.ValueOf(&out).Elem(), path)
	return out
}

// A decoder without faults is lenient, and builds no paths.
type decoder struct{ faults *fault.List }

func (d decoder) decode(v *structpb.Value, into reflect.Value, path *field.Path) {
	if Absent(v) {
		return
	}
	if want := wanted(into.Type()); want != "" && want != Describe(v) {
		if d.faults != nil && !d.faults.Full() {
			d.faults.Append(mismatch(v, into.Type(), path.String()))
		}
		return
	}
	switch into.Kind() {
	case reflect.String:
		into.SetString(v.GetStringValue())
	case reflect.Bool:
		into.SetBool(v.GetBoolValue())
	case reflect.Int, reflect.Int64:
		into.SetInt(int64(v.GetNumberValue()))
	case reflect.Interface:
		into.Set(reflect.ValueOf(v.AsInterface()))
	case reflect.Pointer:
		d.pointer(v, into, path)
	case reflect.Slice:
		d.list(v.GetListValue().GetValues(), into, path)
	case reflect.Map:
		d.dictionary(v.GetStructValue(), into, path)
	case reflect.Struct:
		d.object(v.GetStructValue(), into, path)
	default:
		panic(fmt.Sprintf("cannot decode into a %s", into.Type()))
	}
}

func (d decoder) pointer(v *structpb.Value, into reflect.Value, path *field.Path) {
	switch into.Type() {
	case structType:
		into.Set(reflect.ValueOf(v.GetStructValue()))
	case valueType:
		into.Set(reflect.ValueOf(v))
	default:
		into.Set(reflect.New(into.Type().Elem()))
		d.decode(v, into.Elem(), path)
	}
}

func (d decoder) list(items []*structpb.Value, into reflect.Value, path *field.Path) {
	into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
	for i, item := range items {
		var at *field.Path
		if d.faults != nil {
			at = path.Index(i)
		}
		d.decode(item, into.Index(i), at)
	}
}

func (d decoder) dictionary(s *structpb.Struct, into reflect.Value, path *field.Path) {
	if into.Type().Elem().Kind() == reflect.Interface {
		into.Set(reflect.ValueOf(s.AsMap()))
		return
	}
	into.Set(reflect.MakeMapWithSize(into.Type(), len(s.GetFields())))
	for _, key := range Keys(s) {
		item := reflect.New(into.Type().Elem()).Elem()
		d.decode(s.GetFields()[key], item, d.child(path, key))
		into.SetMapIndex(reflect.ValueOf(key), item)
	}
}

func (d decoder) object(s *structpb.Struct, into reflect.Value, path *field.Path) {
	fields, known := fieldsOf(into.Type()), 0
	for _, f := range fields {
		if v, ok := s.GetFields()[f.name]; ok {
			known++
			d.decode(v, into.FieldByIndex(f.index), d.child(path, f.name))
		}
	}
	if d.faults != nil && known < len(s.GetFields()) {
		Unknown(s, namesOf(fields), path, d.faults)
	}
}

func (d decoder) child(path *field.Path, key string) *field.Path {
	if d.faults == nil {
		return nil
	}
	return fault.Key(path, key)
}

// Unknown adds a fault for each field of s that is not among the known ones.
func Unknown(s *structpb.Struct, known []string, path *field.Path, faults *fault.List) {
	for _, key := range Keys(s) {
		if !faults.Full() && !slices.Contains(known, key) {
			faults.Add(fault.Key(path, key), "unknown field: %s", fault.Suggest(key, known))
		}
	}
}
