package document

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/internal/fault"
)

// A wrapped manifest is checked as an entry. This file has what lets messages speak of the manifest.

// manifestWording names the annotation that sets each field.
var manifestWording = func() map[string]string {
	wording := make(map[string]string, len(controls))
	for annotation, name := range controls {
		wording[name] = "the annotation " + annotation
	}
	return wording
}()

// manifestMoves says where a manifest has each field of its entry.
func manifestMoves(entry *field.Path, spec []string) (moves fault.Moves) {
	metadata := entry.Child("metadata")
	for _, name := range []string{"name", "namespace", "labels", "annotations"} {
		moves = append(moves, fault.Move{From: entry.Child(name), To: metadata.Child(name)})
	}
	for annotation, name := range controls {
		moves = append(moves, fault.Move{From: entry.Child(name), To: metadata.Child("annotations").Key(annotation), Whole: true})
	}
	for _, name := range spec {
		moves = append(moves, fault.Move{From: entry.Child(name), To: entry.Child("spec", name)})
	}
	return moves
}

// Moved returns the path at which the user writes a field of the entry.
func (e *Entry) Moved(path string) string {
	if e.manifestSpec == nil || path == e.Path.String() {
		return path
	}
	return manifestMoves(e.Path, e.manifestSpec).Apply(path)
}

// Restate returns a fault of the entry as one of its manifest, if it has one.
func (e *Entry) Restate(f fault.Fault) fault.Fault {
	f.Path = e.Moved(f.Path)
	inAnnotation := strings.HasPrefix(f.Path, e.Path.Child("metadata", "annotations").String())
	if m := f.Mismatch; m != nil && m.Want == fault.Bool && inAnnotation {
		// An annotation is text, so the quotes must stay.
		f.Message = `must be "true" or "false": write one of the two, in lower case and in quotes`
	}
	return f
}
