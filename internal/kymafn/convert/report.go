package convert

import (
	"fmt"
	"slices"

	"github.com/functionkyma/function-kyma/internal/kymafn/source"
	"github.com/functionkyma/function-kyma/internal/reason"
)

// maxPlaces is how many further places a Note lists.
const maxPlaces = 5

// A Note says what the input leaves out, or what must hold before it is applied. It
// quotes no value but names and IDs.
type Note struct {
	// Places has each place that the Note is about, and at least one.
	Places []source.Position
	Text   string
}

// String returns the Note as a line that starts with its first place.
func (n Note) String() string {
	line := fmt.Sprint(n.Places[0], ": ", n.Text)
	if len(n.Places) == 1 {
		return line
	}
	others := make([]string, len(n.Places)-1)
	for i, at := range n.Places[1:] {
		others[i] = at.String()
	}
	return fmt.Sprintf("%s (also at %s)", line, reason.List(others, maxPlaces))
}

type report struct {
	notes  []Note
	errors []error
}

// notef adds a Note. Equal ones are joined, or those of a large export would bury the rest.
func (r *report) notef(at source.Position, format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	switch i := slices.IndexFunc(r.notes, func(n Note) bool { return n.Text == text }); {
	case i < 0:
		r.notes = append(r.notes, Note{[]source.Position{at}, text})
	case !slices.Contains(r.notes[i].Places, at):
		r.notes[i].Places = append(r.notes[i].Places, at)
	}
}

func (r *report) errorf(at source.Position, format string, args ...any) {
	r.errors = append(r.errors, at.Errorf(format, args...))
}
