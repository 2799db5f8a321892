package fault

import "k8s.io/apimachinery/pkg/util/validation/field"

// A Move says where the user writes a field, if the function has it elsewhere. A claim and
// a wrapped manifest become entries, but have another shape.
type Move struct {
	From, To *field.Path
	// Whole is true if To is one value, so that a path within From ends there too.
	Whole bool
}

// Moves are tried in order.
type Moves []Move

// Apply returns the path at which the user writes a field.
func (moves Moves) Apply(path string) string {
	for _, m := range moves {
		switch from := m.From.String(); {
		case !Within(path, from):
		case m.Whole:
			return m.To.String()
		default:
			return m.To.String() + path[len(from):]
		}
	}
	return path
}
