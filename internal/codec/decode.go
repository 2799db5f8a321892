package codec

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/structpb"
)

// MaxDepth is how deep the objects and lists of a request may nest.
const MaxDepth = 1000

// What decoding allocates, in bytes, rounded up and with slices' and maps' growth.
const (
	fieldCost  = 256
	scalarCost = 24
	valueCost  = 160
	objectCost = 320
)

var (
	errTooDeep  = fmt.Errorf("it nests more than %d levels deep", MaxDepth)
	errTooLarge = errors.New("it has too many values: compose fewer resources, or raise --max-recv-message-size")
	errBadField = errors.New("a field number is out of range")
	errNotUTF8  = errors.New("a string is not UTF-8")
)

// An omission is a tree of keys. Its leaves are left out of a Struct.
type omission struct {
	key   string
	below []omission
}

var (
	managedFields = omission{"metadata", []omission{{key: "managedFields"}}}
	// An Object repeats the resource that it manages in its status.
	unread = []omission{managedFields, {"status", []omission{{"atProvider", []omission{{"manifest", []omission{managedFields}}}}}}}
)

// omissions says what to leave out of a field. Desired state and context go on
// to the next step, so they stay whole.
func omissions(fd protoreflect.FieldDescriptor, inherited []omission) []omission {
	switch fd.Name() {
	case "observed", "required_resources", "extra_resources":
		return unread
	}
	return inherited
}

// A decoder stops at its first error. Like the stock one, it merges a message
// that occurs twice.
type decoder struct {
	memory, depth int
	err           error

	values  batch[structpb.Value]
	strings batch[structpb.Value_StringValue]
	objects batch[structpb.Value_StructValue]
	structs batch[structpb.Struct]
	texts   strings.Builder
}

// textBatch is the size of the allocations that short strings share.
const textBatch = 2048

// A batch allocates many small values at once. Those of one request all end together.
type batch[T any] []T

func (b *batch[T]) next() *T {
	if len(*b) == 0 {
		*b = make([]T, 64)
	}
	next := &(*b)[0]
	*b = (*b)[1:]
	return next
}

// A field is one field of an encoded message.
type field struct {
	number protowire.Number
	kind   protowire.Type
	// A field has either bytes or bits, by its kind.
	bytes []byte
	bits  uint64
}

func (f *field) is(number protowire.Number, kind protowire.Type) bool {
	return f.number == number && f.kind == kind
}

// next moves the first field of b into f, and reports whether there is one.
func (d *decoder) next(b *[]byte, f *field) bool {
	if len(*b) == 0 || d.err != nil {
		return false
	}
	// Most fields are short, so that their tag and their length have one byte each.
	if head := *b; len(head) > 1 && head[0]|head[1] < 0x80 && int(head[1]) <= len(head)-2 {
		if f.number, f.kind = protowire.DecodeTag(uint64(head[0])); f.number > 0 && f.kind == protowire.BytesType {
			f.bytes, *b = head[2:2+head[1]], head[2+head[1]:]
			return true
		}
	}
	var tag, n int
	if f.number, f.kind, tag = protowire.ConsumeTag(*b); tag < 0 {
		d.err = protowire.ParseError(tag)
		return false
	}
	if f.number > protowire.MaxValidNumber {
		d.err = errBadField
		return false
	}
	switch rest := (*b)[tag:]; f.kind {
	case protowire.BytesType:
		f.bytes, n = protowire.ConsumeBytes(rest)
	case protowire.VarintType:
		f.bits, n = protowire.ConsumeVarint(rest)
	case protowire.Fixed64Type:
		f.bits, n = protowire.ConsumeFixed64(rest)
	default:
		n = protowire.ConsumeFieldValue(f.number, f.kind, rest)
	}
	if n < 0 {
		d.err = protowire.ParseError(n)
		return false
	}
	*b = (*b)[tag+n:]
	return true
}

func (d *decoder) spend(bytes int) bool {
	if d.memory -= bytes; d.memory < 0 && d.err == nil {
		d.err = errTooLarge
	}
	return d.err == nil
}

func (d *decoder) text(b []byte) string {
	if !utf8.Valid(b) {
		d.err = errNotUTF8
	}
	if len(b) > textBatch/8 {
		return string(b)
	}
	if d.texts.Cap()-d.texts.Len() < len(b) {
		d.texts.Reset()
		d.texts.Grow(textBatch)
	}
	start := d.texts.Len()
	d.texts.Write(b)
	return d.texts.String()[start:]
}

// message needs no depth limit: in the protocol only Structs hold themselves.
func (d *decoder) message(b []byte, m protoreflect.Message, omit []omission) {
	if s, ok := m.Interface().(*structpb.Struct); ok {
		d.object(b, s, omit)
		return
	}
	var f field
	for before := b; d.next(&b, &f) && d.spend(fieldCost); before = b {
		switch fd := m.Descriptor().Fields().ByNumber(f.number); {
		case fd == nil || f.kind != protowire.BytesType || !holdsMessages(fd):
			whole := before[:len(before)-len(b)]
			if fd == nil || !fd.IsList() || d.spend(scalarCost*len(whole)) {
				d.err = proto.UnmarshalOptions{Merge: true}.Unmarshal(whole, m.Interface())
			}
		case fd.IsMap():
			entries := m.Mutable(fd).Map()
			value := entries.NewValue()
			entries.Set(protoreflect.ValueOfString(d.key(f.bytes)).MapKey(), value)
			for entry := f.bytes; d.next(&entry, &f); {
				if f.is(entryValue, protowire.BytesType) {
					d.message(f.bytes, value.Message(), omissions(fd, omit))
				}
			}
		case fd.IsList():
			d.message(f.bytes, m.Mutable(fd).List().AppendMutable().Message(), omit)
		default:
			d.message(f.bytes, m.Mutable(fd).Message(), omissions(fd, omit))
		}
	}
}

// key returns the key of a map's entry, which may follow the value.
func (d *decoder) key(entry []byte) (key string) {
	var f field
	for d.next(&entry, &f) {
		if f.is(entryKey, protowire.BytesType) {
			key = d.text(f.bytes)
		}
	}
	return key
}

func (d *decoder) object(b []byte, s *structpb.Struct, omit []omission) {
	var f field
	for d.next(&b, &f) {
		if !f.is(structFields, protowire.BytesType) {
			continue
		}
		key := d.key(f.bytes)
		below, omitted := descend(omit, key)
		if omitted || !d.spend(valueCost) {
			continue
		}
		if s.Fields == nil {
			d.spend(objectCost)
			s.Fields = map[string]*structpb.Value{}
		}
		v := d.values.next()
		s.Fields[key] = v
		for entry := f.bytes; d.next(&entry, &f); {
			if f.is(entryValue, protowire.BytesType) {
				d.value(f.bytes, v, below)
			}
		}
	}
}

func descend(omit []omission, key string) (below []omission, omitted bool) {
	for _, o := range omit {
		if o.key == key {
			return o.below, o.below == nil
		}
	}
	return nil, false
}

func (d *decoder) list(b []byte, l *structpb.ListValue) {
	var f field
	for d.next(&b, &f) {
		if f.is(listValues, protowire.BytesType) && d.spend(valueCost) {
			v := d.values.next()
			l.Values = append(l.Values, v)
			d.value(f.bytes, v, nil)
		}
	}
}

// value drops unknown fields, which JSON has no place for.
func (d *decoder) value(b []byte, v *structpb.Value, omit []omission) {
	if d.depth++; d.depth > MaxDepth {
		d.err = errTooDeep
	}
	var f field
	for d.next(&b, &f) {
		switch {
		case f.is(stringValue, protowire.BytesType):
			kind := d.strings.next()
			v.Kind, kind.StringValue = kind, d.text(f.bytes)
		case f.is(structValue, protowire.BytesType):
			if v.GetStructValue() == nil {
				kind := d.objects.next()
				v.Kind, kind.StructValue = kind, d.structs.next()
			}
			d.object(f.bytes, v.GetStructValue(), omit)
		case f.is(listValue, protowire.BytesType):
			if v.GetListValue() == nil {
				v.Kind = &structpb.Value_ListValue{ListValue: &structpb.ListValue{}}
			}
			d.list(f.bytes, v.GetListValue())
		case f.is(numberValue, protowire.Fixed64Type):
			v.Kind = &structpb.Value_NumberValue{NumberValue: math.Float64frombits(f.bits)}
		case f.is(boolValue, protowire.VarintType):
			v.Kind = &structpb.Value_BoolValue{BoolValue: f.bits != 0}
		case f.is(nullValue, protowire.VarintType):
			v.Kind = &structpb.Value_NullValue{NullValue: structpb.NullValue(f.bits)}
		}
	}
	d.depth--
}
