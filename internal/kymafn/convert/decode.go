package convert

import (
	"strings"

	"google.golang.org/protobuf/types/known/structpb"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/kymafn/source"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// decode reads the field at a path, less those of its own fields that are ignored.
func decode[T any](r *report, d source.Document, path string, ignored ...string) T {
	value := wire.Value(d.Get(path))
	for _, name := range ignored {
		delete(value.GetStructValue().GetFields(), name)
	}
	var faults fault.List
	out := wire.Decode[T](value, field.NewPath(path), &faults)
	r.addFaults(d, faults)
	return out
}

// noteUnknownFields finds what stands beside spec or in metadata, as after a slip of indentation.
func (r *report) noteUnknownFields(d source.Document) {
	var faults fault.List
	wire.Unknown(bodyOf(d), []string{"apiVersion", "kind", "metadata", "spec", "status"}, nil, &faults)
	wire.Unknown(wire.Struct(bodyOf(d), "metadata"), wire.FieldNames[metav1.ObjectMeta](), field.NewPath("metadata"), &faults)
	r.addFaults(d, faults)
}

// addFaults makes an error of each fault but an unknown field, which a newer operator may have.
func (r *report) addFaults(d source.Document, faults fault.List) {
	for _, f := range faults {
		// A list that is full may hide a worse fault.
		if strings.HasPrefix(f.Message, "unknown field") && !faults.Full() {
			r.notef(d.At(f.Path), "left out %s: %s", f.Path, f.Message)
		} else {
			r.errorf(d.At(f.Path), "%s: %s", f.Path, f.Message)
		}
	}
}

func bodyOf(d source.Document) *structpb.Struct { return wire.Encode(d.Object) }
