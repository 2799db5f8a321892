package engine

import (
	"cmp"
	"fmt"

	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/internal/document"
	"github.com/functionkyma/function-kyma/internal/expr"
	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// A collection is what a loop runs over.
type collection struct {
	elements []element
	// from is what the elements are taken from, if that comes and goes.
	from expr.Ref
	// guess is the Gap on which the elements rest, if any.
	guess *expr.Gap

	// complete is how sure it is that there are no further elements. Unless it is Sure,
	// doubt says why. If it is Guessed, gap is behind that.
	complete lifecycle.Certainty
	doubt    *reason.Problem
	gap      *expr.Gap
}

// An element is the variable each. One that has left its collection has no value.
type element struct {
	key   string
	value *structpb.Value
}

func (el element) variable() *structpb.Value {
	each := wire.With(nil, el.value, "value")
	if el.key != "" {
		each = wire.With(each, structpb.NewStringValue(el.key), "key")
	}
	return structpb.NewStructValue(each)
}

// collect works out the collection of a looping entry. While the whole loop is off, to
// fail is no fault: what forEach reads has often gone together with the when.
func (v *evaluation) collect(off lifecycle.Certainty) (c collection) {
	switch {
	case v.d.Loop.Follows:
		// In a dependency cycle, which is a fault, the parent may come later.
		c = deref(v.loops[v.d.Parent.Name]).collection
		if !v.admit(len(c.elements)) {
			c = collection{}
		}
	case off == lifecycle.Unknown:
		c = v.ownCollection()
	default:
		v.withoutFaults(func() { c = v.ownCollection() })
		if off == lifecycle.Sure && v.gaps.IsUnset(v.d.Path.Child(document.ForEach).String()) {
			c.complete = lifecycle.Sure
		}
	}
	return c
}

// ownCollection evaluates forEach and key. It has no elements unless all is well.
func (v *evaluation) ownCollection() collection {
	path := v.d.Path.Child(document.ForEach)
	value := v.eval(v.d.Loop.ForEach, path)
	if v.gaps.IsUnknown(path) {
		return collection{}
	}
	c := collection{from: v.d.Loop.Watched, guess: v.gaps.Guess(path), gap: v.gaps.Lacking(path)}
	switch fields := value.GetStructValue(); {
	case wire.Absent(value):
		// Elsewhere a field without a value counts as left out. Here that would delete all items.
		c.guess = cmp.Or(c.guess, new(expr.NoCollection(path)))
	case fields != nil:
		for _, key := range wire.Keys(fields) {
			c.elements = append(c.elements, element{key, fields.GetFields()[key]})
		}
	case value.GetListValue() != nil:
		for _, item := range value.GetListValue().GetValues() {
			c.elements = append(c.elements, element{value: item})
		}
	default:
		return v.invalid(c, path, "must be a list or a map, not %s: for one item, make a list of it", wire.Describe(value))
	}
	if !v.admit(len(c.elements)) {
		return collection{}
	}
	return v.keyed(c)
}

// admit counts a loop's items, and reports whether the input may have them.
func (v *evaluation) admit(items int) bool {
	if total := v.count + items; total > document.MaxEntries {
		v.Faults.Add(v.d.Path, "has %d items, with which the input has %d entries, and the limit is %d: spread them over several composite resources", items, total, document.MaxEntries)
		return false
	}
	v.count += items
	return true
}

// keyed gives each element its key. A key that is a guess makes one of the collection,
// as the item that is really meant would seem to have left.
func (v *evaluation) keyed(c collection) collection {
	path, written := v.d.Path.Child(document.ForEach), v.d.Loop.Key
	if !wire.Absent(written) {
		path = v.d.Path.Child(document.ItemKey)
	}
	seen := make(map[string]string, len(c.elements))
	for i, el := range c.elements {
		which, key := fmt.Sprint("element ", i+1), el.value
		if el.key != "" {
			which, key = fmt.Sprintf("element %q", fault.Clip(el.key, maxQuoted)), structpb.NewStringValue(el.key)
		}
		if !wire.Absent(written) {
			v.gaps, v.each = expr.Gaps{}, &each{variable: el.variable(), from: c.from, guess: c.guess}
			key, v.each = v.eval(written, path), nil
			if v.gaps.IsUnknown(path) {
				return collection{}
			}
			c.guess = cmp.Or(c.guess, v.gaps.Guess(path))
		}
		text, _ := expr.Text(key)
		switch {
		case wire.Absent(key) || key.GetStructValue() != nil || key.GetListValue() != nil:
			return v.invalid(c, path, "%s has %s for a key: set key to a text that tells the items apart, as in key: ${{ each.value.name }}", which, wire.Describe(key))
		case !document.ValidKey.MatchString(text):
			return v.invalid(c, path, "%s has the key %q, which is not valid: set key to an expression that gives %s", which, fault.Clip(text, maxQuoted), document.KeyRule)
		case seen[text] != "":
			return v.invalid(c, path, "%s and %s have the same key %q: remove one, or set key to an expression that tells them apart", seen[text], which, text)
		}
		c.elements[i].key, seen[text] = text, which
	}

	if c.complete, c.gap = lifecycle.Sure, cmp.Or(c.guess, c.gap); c.gap != nil {
		c.complete, c.doubt = lifecycle.Guessed, notFound(c.gap)
	}
	return c
}

// maxQuoted bounds how much of a key a fault repeats.
const maxQuoted = 40

// invalid adds a fault, unless that may follow from a guess, and returns no collection.
func (v *evaluation) invalid(c collection, path *field.Path, format string, args ...any) collection {
	if c.guess == nil {
		v.Faults.Add(path, format, args...)
	}
	return collection{doubt: notFound(c.guess)}
}
