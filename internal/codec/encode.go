package codec

import (
	"cmp"
	"math"
	"slices"
	"unicode/utf8"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/structpb"
)

// An encoder writes back to front. So a message's length is known by the time
// it has to be written, and nothing is measured beforehand.
type encoder struct {
	buffer []byte
	// start is where the written part of the buffer begins.
	start int
	err   error
}

func (e *encoder) size() int { return len(e.buffer) - e.start }

// room returns an empty slice for exactly n bytes, ahead of what is written.
func (e *encoder) room(n int) []byte {
	if n > e.start {
		larger := make([]byte, 2*len(e.buffer)+n+4096)
		start := len(larger) - e.size()
		copy(larger[start:], e.buffer[e.start:])
		e.buffer, e.start = larger, start
	}
	e.start -= n
	return e.buffer[e.start:e.start]
}

func (e *encoder) prepend(b []byte) { copy(e.room(len(b))[:len(b)], b) }

func (e *encoder) varint(v uint64) { protowire.AppendVarint(e.room(protowire.SizeVarint(v)), v) }

func (e *encoder) tag(number protowire.Number, kind protowire.Type) {
	e.varint(protowire.EncodeTag(number, kind))
}

// enclose makes a field of all that was written since the size was mark.
func (e *encoder) enclose(number protowire.Number, mark int) {
	e.varint(uint64(e.size() - mark))
	e.tag(number, protowire.BytesType)
}

func (e *encoder) text(number protowire.Number, s string) {
	if !utf8.ValidString(s) {
		e.err = errNotUTF8
	}
	protowire.AppendString(e.room(protowire.SizeBytes(len(s))), s)
	e.tag(number, protowire.BytesType)
}

// entry makes a map's entry of the value that was written since mark.
func (e *encoder) entry(number protowire.Number, key string, mark int) {
	e.enclose(entryValue, mark)
	e.text(entryKey, key)
	e.enclose(number, mark)
}

func (e *encoder) message(m protoreflect.Message) {
	if s, ok := m.Interface().(*structpb.Struct); ok {
		e.object(s)
		return
	}
	e.prepend(m.GetUnknown())
	var scalars protoreflect.Message
	m.Range(func(fd protoreflect.FieldDescriptor, v protoreflect.Value) bool {
		switch {
		case !holdsMessages(fd):
			if scalars == nil {
				scalars = m.New()
			}
			scalars.Set(fd, v)
		case fd.IsMap():
			v.Map().Range(func(key protoreflect.MapKey, v protoreflect.Value) bool {
				mark := e.size()
				e.message(v.Message())
				e.entry(fd.Number(), key.String(), mark)
				return true
			})
		case fd.IsList():
			for i := v.List().Len() - 1; i >= 0; i-- {
				e.field(fd.Number(), v.List().Get(i).Message())
			}
		default:
			e.field(fd.Number(), v.Message())
		}
		return true
	})
	if scalars != nil {
		b, err := proto.Marshal(scalars.Interface())
		e.err = cmp.Or(e.err, err)
		e.prepend(b)
	}
}

func (e *encoder) field(number protowire.Number, m protoreflect.Message) {
	mark := e.size()
	e.message(m)
	e.enclose(number, mark)
}

func (e *encoder) object(s *structpb.Struct) {
	for key, v := range s.GetFields() {
		mark := e.size()
		e.value(v)
		e.entry(structFields, key, mark)
	}
}

func (e *encoder) value(v *structpb.Value) {
	mark := e.size()
	switch kind := v.GetKind().(type) {
	case *structpb.Value_StringValue:
		e.text(stringValue, kind.StringValue)
	case *structpb.Value_StructValue:
		e.object(kind.StructValue)
		e.enclose(structValue, mark)
	case *structpb.Value_ListValue:
		for _, item := range slices.Backward(kind.ListValue.GetValues()) {
			mark := e.size()
			e.value(item)
			e.enclose(listValues, mark)
		}
		e.enclose(listValue, mark)
	case *structpb.Value_NumberValue:
		protowire.AppendFixed64(e.room(protowire.SizeFixed64()), math.Float64bits(kind.NumberValue))
		e.tag(numberValue, protowire.Fixed64Type)
	case *structpb.Value_BoolValue:
		e.varint(protowire.EncodeBool(kind.BoolValue))
		e.tag(boolValue, protowire.VarintType)
	case *structpb.Value_NullValue:
		e.varint(uint64(kind.NullValue))
		e.tag(nullValue, protowire.VarintType)
	}
}
