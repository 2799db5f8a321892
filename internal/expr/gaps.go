package expr

import (
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// A Gap is something of the context, the environment or the XR's status that may
// not be there, and a field whose value rests on it.
type Gap struct {
	Use
	kind gapKind
}

type gapKind int

const (
	notThere gapKind = iota
	// someKeys is for a map whose keys count, though some may be missing.
	someKeys
	wrongType
	readBack
	behind
	// looped is for a map with an item for each key, though some may be missing.
	looped
	noCollection
	unready
)

// NoCollection returns the Gap of a forEach that has no value.
func NoCollection(path *field.Path) Gap { return Gap{Use: Use{Path: path}, kind: noCollection} }

// Unready returns the Gap of a field that reads an entry which may lack some values yet.
func Unready(use Use) Gap { return Gap{Use: use, kind: unready} }

// ReadBack returns the Gap of a field that reads the XR's status, where the input itself
// has put what it made from source.
func ReadBack(path *field.Path, source Ref) Gap {
	return Gap{Use: Use{Path: path, Ref: source}, kind: readBack}
}

// Behind returns the Gap of a field that reads the XR's status, where the input itself
// is about to put another value.
func Behind(use Use) Gap { return Gap{Use: use, kind: behind} }

// String says what is missing, and what to do about it.
func (g Gap) String() string {
	switch g.kind {
	case someKeys:
		return fmt.Sprintf("%s rests on which keys %s has, and some may be missing: read one key by its name, and supply that", g.Path, g.Ref)
	case wrongType:
		return fmt.Sprintf("%s reads %s, which has another type than the expression expects: check the step or controller that supplies it", g.Path, g.Ref)
	case readBack:
		return fmt.Sprintf("%s reads a status field that is made from %s, and may hold a fallback: read that directly", g.Path, g.Ref)
	case behind:
		return fmt.Sprintf("%s reads %s, which differs from what this input's status sets: if that lasts, let only one step set it", g.Path, g.Ref)
	case looped:
		return fmt.Sprintf("%s takes its keys from %s, and some may be missing: to remove an item, loop over a list", g.Path, g.Ref)
	case noCollection:
		return fmt.Sprintf("%s has no value: to remove all items, let it be an empty list, as in xr.spec.?queues.orValue([])", g.Path)
	case unready:
		return fmt.Sprintf("%s reads %s, which is not ready", g.Path, g.Ref)
	default:
		return fmt.Sprintf("%s reads %s, which is not there: check the step or controller that supplies it", g.Path, g.Ref)
	}
}

// Gaps tells what an evaluation could not settle.
type Gaps struct {
	// Unknown lists the paths of the fields that have no value yet.
	Unknown []string
	// Missing lists the Gaps that left a field without a value.
	Missing []Gap
	// Unset lists those of the unknown fields that read what the user has not set,
	// such as a field of the XR's spec. Each is a fault too.
	Unset []string

	// awaited lists the fields that read something which may be available later.
	awaited []string
	// guesses holds the Gaps in spite of which a field has a value.
	guesses []guess
}

type guess struct {
	Gap
	// field is the path of the field that the guess is about.
	field string
	// whole is set for a map that was taken whole: only the keys that it lacks are guessed.
	whole *structpb.Value
}

// None reports whether every field has a value that is sure.
func (g *Gaps) None() bool { return g.Unknown == nil && g.guesses == nil }

// IsUnknown reports whether a field, or anything in it, has no value yet.
func (g *Gaps) IsUnknown(path *field.Path) bool {
	if g.Unknown == nil {
		return false
	}
	at := path.String()
	return slices.ContainsFunc(g.Unknown, func(unknown string) bool { return fault.Overlap(unknown, at) })
}

// IsUnset reports whether a field has no value only because of what the user has not set.
func (g *Gaps) IsUnset(path string) bool {
	return slices.Contains(g.Unset, path) && slices.Contains(g.Unknown, path) && !slices.Contains(g.awaited, path) &&
		!slices.ContainsFunc(g.Missing, func(gap Gap) bool { return gap.Path.String() == path })
}

// LeaveOutUnset makes those fields count as left out.
func (g *Gaps) LeaveOutUnset() {
	g.Unknown, g.Unset = slices.DeleteFunc(slices.Clone(g.Unknown), g.IsUnset), nil
}

// Guess returns the Gap by which a field, or anything in it, is only guessed, or nil.
func (g *Gaps) Guess(path *field.Path) *Gap {
	if g.guesses == nil {
		return nil
	}
	return g.guessAt(path.String())
}

func (g *Gaps) guessAt(path string) *Gap {
	for _, guess := range g.guesses {
		if guess.whole == nil && fault.Overlap(guess.field, path) {
			return &guess.Gap
		}
		if key, within := strings.CutPrefix(path, guess.field+"."); guess.whole != nil && within && wire.Absent(wire.Get(guess.whole.GetStructValue(), strings.Split(key, ".")...)) {
			return &Gap{Use: Use{Path: guess.Path, Ref: append(slices.Clip(guess.Ref), key)}}
		}
	}
	return nil
}

// OnlyGuesses reports whether all that is guessed rests on that one Gap.
func (g *Gaps) OnlyGuesses(gap Gap) bool {
	return !slices.ContainsFunc(g.guesses, func(guess guess) bool { return guess.String() != gap.String() })
}

// Lacking returns the Gap by which the map in a field may lack keys, or nil.
func (g *Gaps) Lacking(path *field.Path) *Gap {
	for _, guess := range g.guesses {
		if guess.whole.GetStructValue() != nil && guess.field == path.String() {
			return &Gap{Use: guess.Use, kind: looped}
		}
	}
	return nil
}

// AddGuess notes that a field's value comes from one that is only guessed.
func (g *Gaps) AddGuess(path *field.Path, gap Gap) {
	g.guesses = append(g.guesses, guess{Gap: gap, field: path.String()})
}

// Inherit notes that a field has taken the value of one in other Gaps.
func (g *Gaps) Inherit(path *field.Path, other *Gaps, from *field.Path) {
	if other.IsUnknown(from) {
		g.Unknown, g.Missing = append(g.Unknown, path.String()), append(g.Missing, other.Missing...)
	}
	for _, guess := range other.guesses {
		if rest, _ := strings.CutPrefix(guess.field, from.String()); fault.Within(guess.field, from.String()) {
			guess.field = path.String() + rest
			g.guesses = append(g.guesses, guess)
		}
	}
}

// Excuse returns the faults that do not follow from a guess. The fields of those
// that do count as unknown: their value is missing, which is not the user's fault.
func (g *Gaps) Excuse(faults fault.List) fault.List {
	if g.guesses == nil {
		return faults
	}
	return slices.DeleteFunc(faults, func(f fault.Fault) bool {
		for _, path := range append([]string{f.Path}, f.Given...) {
			if gap := g.guessAt(path); gap != nil {
				g.Unknown, g.Missing = append(g.Unknown, path), append(g.Missing, *gap)
				return true
			}
		}
		return false
	})
}
