// Package fault collects what is wrong with an input, by field path.
package fault

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

const (
	// maxListed keeps the message within what a condition can hold.
	maxListed = 100
	// maxLength bounds one fault, which may quote the user's text.
	maxLength = 300
	// maxSuggested is the longest word worth comparing.
	maxSuggested = 64
)

// A Fault is one thing that the user must fix.
type Fault struct {
	Path    string
	Message string
	// Given are the other fields from whose values the fault follows.
	Given []string
	// Mismatch is set for a value of the wrong type.
	Mismatch *Mismatch
}

// A List collects faults. The zero value is empty.
type List []Fault

// Add records a fault, unless it is already listed or the list is full.
func (l *List) Add(path *field.Path, format string, args ...any) {
	if l.Full() {
		return
	}
	l.Append(Fault{Path: path.String(), Message: fmt.Sprintf(format, args...)})
}

// Append is Add for the faults of another List.
func (l *List) Append(faults ...Fault) {
	for _, f := range faults {
		if !l.Full() && !slices.ContainsFunc(*l, func(other Fault) bool { return other.Path == f.Path && other.Message == f.Message }) {
			*l = append(*l, f)
		}
	}
}

// Given runs checks that depend on further fields of parent. An unknown field
// looks like one that is left out, so Merge drops their faults while one is.
func (l *List) Given(parent *field.Path, fields []string, checks func()) {
	first := len(*l)
	checks()
	for i := first; i < len(*l); i++ {
		for _, name := range fields {
			(*l)[i].Given = append((*l)[i].Given, parent.Child(name).String())
		}
	}
}

// Full reports whether more faults would go unlisted.
func (l List) Full() bool { return len(l) > maxListed }

// Merge adds the faults of other, but none that only follows from a field
// that is faulty already or whose value is unknown.
func (l *List) Merge(other List, unknown []string) {
	for _, f := range *l {
		unknown = append(slices.Clip(unknown), f.Path)
	}
	inDoubt := func(path string) bool {
		return slices.ContainsFunc(unknown, func(p string) bool { return Overlap(path, p) })
	}
	for _, f := range other {
		if !inDoubt(f.Path) && !slices.ContainsFunc(f.Given, inDoubt) && !l.Full() {
			*l = append(*l, f)
		}
	}
}

// String lists the faults, sorted by path.
func (l List) String() string {
	lines := make([]string, len(l))
	for i, f := range l {
		lines[i] = Clip(f.Path, maxLength) + ": " + Clip(f.Message, maxLength)
	}
	slices.Sort(lines)
	if l.Full() {
		lines = append(lines[:maxListed], "and more")
	}
	return strings.Join(lines, "; ")
}

// Parse is the reverse of String.
func Parse(text string) (l List) {
	for line := range strings.SplitSeq(text, "; ") {
		path, message, found := strings.Cut(line, ": ")
		if l == nil || found && !strings.Contains(path, " ") {
			l = append(l, Fault{Path: path, Message: message})
		} else {
			l[len(l)-1].Message += "; " + line
		}
	}
	return l
}

// Within reports whether path is parent or one of its fields.
func Within(path, parent string) bool {
	rest, ok := strings.CutPrefix(path, parent)
	return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

// Overlap reports whether one of two paths is within the other.
func Overlap(a, b string) bool { return Within(a, b) || Within(b, a) }

// Key returns the path of a map's key, in brackets where a dot would mislead.
func Key(parent *field.Path, key string) *field.Path {
	if parent != nil && (key == "" || strings.ContainsAny(key, "./[] ")) {
		return parent.Key(key)
	}
	return parent.Child(key)
}

// Clip shortens text to about limit bytes.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit] + "..."
}

// Suggest returns the end of a message about an unknown word: the known word
// that is nearest, or else all of them.
func Suggest(word string, known []string) string {
	known = slices.Sorted(slices.Values(known))
	if len(known) == 0 {
		return "there are none"
	}
	if near := nearest(strings.ToLower(Clip(word, maxSuggested)), known); near != "" {
		return fmt.Sprintf("did you mean %q?", near)
	}
	return "use one of " + strings.Join(known, ", ")
}

func nearest(word string, known []string) string {
	best, bound := "", len(word)/3+2
	for _, k := range known {
		if max(len(k)-len(word), len(word)-len(k)) >= bound {
			continue
		}
		if d := levenshtein.ComputeDistance(word, strings.ToLower(k)); d < bound && d < len(word) {
			best, bound = k, d
		}
	}
	for _, k := range known {
		if best == "" && len(word) > 3 && strings.Contains(strings.ToLower(k), word) {
			best = k
		}
	}
	return best
}
