package expr

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/interpreter"
	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/internal/fault"
)

var (
	errUnknown   = errors.New("the value is not known yet")
	errTooCostly = fmt.Errorf("it costs more than the limit of %d: loop over less, or use smaller values", MaxCost)
)

// An evaluation works out the value of one field.
type evaluation struct {
	*Scope
	path      *field.Path
	available func(Use) bool
	gaps      *Gaps
}

// text evaluates a field's text. An expression that is all of it keeps its type.
func (e *evaluation) text(text string) (*structpb.Value, error) {
	segments, err := scan(unblock(text))
	if err != nil {
		return nil, errUnknown
	}
	var out strings.Builder
	var unknown error
	for _, seg := range segments {
		if !seg.isExpression {
			out.WriteString(seg.text)
			continue
		}
		v, err := e.expression(seg.text, len(segments) > 1)
		switch {
		case errors.Is(err, errUnknown):
			unknown = err
		case err != nil:
			return nil, fmt.Errorf("cannot evaluate ${{ %s }}: %w", fault.Clip(seg.text, quoted), err)
		case len(segments) == 1:
			return v, nil
		}
		out.WriteString(v.GetStringValue())
	}
	return structpb.NewStringValue(out.String()), unknown
}

// expression runs one expression, and notes what its value rests on. To fail for
// what comes and goes is no fault: that could stop the very step that supplies it.
func (e *evaluation) expression(source string, asText bool) (*structpb.Value, error) {
	p := e.program(source)
	known := p.err == nil && !e.stopped && !e.faults.Full()
	earlier := len(e.gaps.guesses)
	for _, use := range p.uses {
		use.Path = e.path
		unset := len(e.gaps.Unset)
		if available := e.available(use); !available {
			if known = false; len(e.gaps.Unset) == unset {
				e.gaps.awaited = append(e.gaps.awaited, e.path.String())
			}
		}
	}
	if !known {
		return nil, errUnknown
	}
	if e.cost > MaxTotalCost {
		e.stopped = true
		return nil, fmt.Errorf("the input's expressions cost more than %d in all: make them do less", MaxTotalCost)
	}

	v, gap, err := e.value(p, asText)
	switch {
	case errors.Is(err, errTooCostly) || errors.Is(err, errTooLarge):
		// The response is fatal now, so no more time goes into expressions.
		e.stopped = true
	case err != nil && gap != nil:
		e.gaps.Missing = append(e.gaps.Missing, *gap)
		return nil, errUnknown
	case err != nil && len(e.gaps.guesses) > earlier:
		// It has read a value that is itself a guess.
		e.gaps.Missing = append(e.gaps.Missing, e.gaps.guesses[earlier].Gap)
		return nil, errUnknown
	case err != nil && strings.HasPrefix(err.Error(), "no such key"):
		return nil, e.unset(p, err)
	case err != nil && strings.HasPrefix(err.Error(), "no such overload"):
		return nil, fmt.Errorf("%w: a value has another type than this takes, so convert it, as with string() or int()", err)
	case gap != nil:
		e.gaps.AddGuess(e.path, *gap)
	case err == nil && e.wholeMap != nil:
		e.gaps.guesses = append(e.gaps.guesses, guess{Gap: *e.gap(e.wholeMap, notThere), field: e.path.String(), whole: v})
	}
	return v, err
}

// unset explains a key that is missing where nothing comes and goes, unless the
// expression has looked for it in a value that is no map at all.
func (e *evaluation) unset(p *program, err error) error {
	advice, sure := "set that field, or give it a default as in xr.spec.?size.orValue(1)", true
	for _, use := range p.uses {
		at, inScalar := e.missing(use.Ref)
		from := e.watchedAs(use.Ref)
		if sure = sure && from == nil; inScalar && e.watchedAs(at) != nil {
			e.gaps.Missing = append(e.gaps.Missing, *e.gap(e.watchedAs(at), wrongType))
			return errUnknown
		}
		switch {
		case use.Ref.InElement() && at != nil:
			advice = "give every element that field, or give it a default as in each.value.?size.orValue(1)"
		case use.Ref[0] == Parameters && at != nil:
			advice = "set that parameter in the claim, or have the class give it a default"
		case slices.Contains(entryVariables, use.Ref[0]) && (at != nil || use.Index != nil):
			advice = "add that item to the loop, or give it a default as in instances.queue[?'orders'].id.orValue('')"
		}
	}
	if sure {
		e.gaps.Unset = append(e.gaps.Unset, e.path.String())
	}
	return fmt.Errorf("%w: %s", err, advice)
}

// watchedAs returns what messages call a Ref that comes and goes, or else nil.
func (e *evaluation) watchedAs(ref Ref) Ref {
	switch {
	case ref.comesAndGoes():
		return ref
	case ref.InElement():
		return e.ElementFrom
	}
	return nil
}

// missing returns the last value on the way to a Ref that leads nowhere, and whether that is no map.
func (e *evaluation) missing(ref Ref) (at Ref, inScalar bool) {
	v := e.Variables[ref[0]]
	for i := 1; i < len(ref); i++ {
		fields := v.GetStructValue()
		if v = fields.GetFields()[ref[i]]; v == nil {
			return ref[:i], fields == nil
		}
	}
	return nil, false
}

// value returns a program's result as JSON, and the Gap that it rests on, if any.
func (e *evaluation) value(p *program, asText bool) (v *structpb.Value, gap *Gap, err error) {
	seen := &activation{Scope: e.Scope, firstWatched: p.firstWatched}
	if p.readsElement && seen.firstWatched == nil {
		seen.firstWatched = e.ElementFrom
	}
	result, lenient, err := e.run(p, seen)
	if _, isOptional := result.(*types.Optional); isOptional {
		e.optionals[p] = true
	}
	if e.wholeMap = nil; err == nil {
		v, err = e.convert(result, 0)
	}
	if err == nil && asText {
		var text string
		text, err = Text(v)
		v = structpb.NewStringValue(text)
	}
	switch {
	case seen.absent != nil:
		gap = e.gap(seen.absent, notThere)
	case seen.keysOf != nil:
		gap = e.gap(seen.keysOf, someKeys)
	case lenient:
		gap = e.gap(seen.firstWatched, wrongType)
	case asText && e.wholeMap != nil:
		gap = e.gap(e.wholeMap, someKeys)
	}
	return v, gap, err
}

func (e *evaluation) gap(ref Ref, kind gapKind) *Gap {
	return &Gap{Use: Use{Ref: ref, Path: e.path}, kind: kind}
}

// run reports as lenient a result that only the program's usual form has given.
func (e *evaluation) run(p *program, variables *activation) (result ref.Val, lenient bool, err error) {
	watched := variables.firstWatched != nil
	if watched {
		if result, err = e.runForm(p.strict, variables); err == nil || errors.Is(err, errTooCostly) {
			return result, false, err
		}
	}
	result, err = e.runForm(p.Program, variables)
	return result, watched && err == nil, err
}

func (e *evaluation) runForm(p cel.Program, variables *activation) (ref.Val, error) {
	v, details, err := p.Eval(variables)
	if errors.As(err, &interpreter.EvalCancelledError{}) {
		return nil, errTooCostly
	}
	if cost := details.ActualCost(); cost != nil {
		e.cost += *cost
	}
	return v, err
}
