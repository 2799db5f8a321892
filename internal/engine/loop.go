package engine

import (
	"cmp"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/document"
	"github.com/functionkyma/function-kyma/internal/expr"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// A loop is what came of a looping entry. Each of its items is an entry of its own. The
// looping entry itself has no resources: it stands for the items that are not known.
type loop struct {
	collection
	// off is how sure it is that all items are off, whatever their element. It is Unknown if they are not.
	off lifecycle.Certainty
	// items has those of the elements, and those that stay as they may not have left.
	items []*document.Entry
	byKey map[string]*document.Entry
	// whole is the State of all items together.
	whole State
}

// each is what the expressions of an item see of its element.
type each struct {
	variable *structpb.Value
	// from and guess are as in a collection.
	from  expr.Ref
	guess *expr.Gap
	// hidden is true if the element is not known, and may yet be there.
	hidden bool
}

// loop evaluates a looping entry, and its items.
func (v *evaluation) loop() {
	v.after, v.e.Intent.Loops = v.dependencies(), true
	l := &loop{off: v.loopOff(), byKey: map[string]*document.Entry{}}
	if l.off == lifecycle.Unknown {
		v.await(v.after...)
		v.e.Report(v.blocked)
	}
	// What is wrong with the entry as written is said once, and not for each item.
	faults := len(v.Faults)
	if v.checkUnevaluated(); len(v.Faults) == faults {
		l.collection = v.collect(l.off)
	}
	if l.complete == lifecycle.Unknown {
		l.doubt = cmp.Or(l.doubt, v.whyHeld())
	}
	v.loops[v.d.Name], v.states[v.d.Name] = l, v.standIn(l)

	done := true
	for _, el := range l.elements {
		item := v.item(el, l)
		item.d.After, item.d.Parent = v.d.After, v.d.Parent
		if v.d.Loop.Follows {
			item.d.Parent = v.loops[v.d.Parent.Name].byKey[el.key]
		}
		v.states[item.d.Name] = item.evaluate()
		item.e.Intent.OnlyElementGuessed = item.guessesOnlyElement()
		l.add(item.d)
		done = done && item.e.Intent.Done
	}
	for _, key := range v.ItemKeys(v.d.ID) {
		if !v.HasEntry(stored.Item(v.d.ID, key)) {
			item := v.item(element{key: key}, &loop{})
			if parent := v.d.Parent; parent != nil && wire.Get(parent.Fields, "cluster") != nil {
				// A binding must not take the input's cluster for its instance's.
				item.d.Parent = parent
			}
			if v.states[item.d.Name] = item.unlisted(l); !v.states[item.d.Name].Off {
				l.add(item.d)
			}
		}
	}
	l.whole = v.wholeOf(l)
	if l.off == lifecycle.Sure || l.complete == lifecycle.Sure && done {
		v.e.Finish()
	}
	if l.complete != lifecycle.Sure {
		v.noteUnsureReference()
	}
}

func (v *evaluation) item(el element, of *loop) *evaluation {
	item := v.evaluation(v.d.ItemOf(el.key))
	item.each, item.e.Intent.Loop = &each{variable: el.variable(), from: of.from, guess: of.guess}, v.d.ID
	return item
}

func (v *evaluation) guessesOnlyElement() bool {
	parent, has := v.parent()
	return v.each.guess != nil && v.gaps.OnlyGuesses(*v.each.guess) && (!has || parent.intent.OnlyElementGuessed || parent.intent.Aim.Sure())
}

func (l *loop) add(d *document.Entry) { l.items, l.byKey[d.Item] = append(l.items, d), d }

// loopOff returns how sure it is that the entry's parent, or a when that needs no
// element, leaves out all items.
func (v *evaluation) loopOff() (off lifecycle.Certainty) {
	if parent, has := v.parent(); has && v.d.Loop.Follows {
		off = v.loops[v.d.Parent.Name].off
	} else if parent.Off {
		off = parent.intent.On.Certainty
	}
	return max(off, v.offByItself())
}

// standIn gives the looping entry its Intent. While the collection is not Sure, that
// perhaps means whatever an item could name.
func (v *evaluation) standIn(l *loop) State {
	intent := &v.e.Intent
	if intent.On.Value = l.off != lifecycle.Sure; l.complete != lifecycle.Sure {
		intent.Missing = l.doubt.Message
		if intent.On.Value {
			intent.On.Certainty = lifecycle.Guessed
		}
		v.e.Aim(v.aimWhileOff(v.try(targetFields[v.d.Kind])))
	}
	v.noteSafety(l)
	waits := l.complete == lifecycle.Unknown && l.off == lifecycle.Unknown
	if waits {
		v.e.Report(l.doubt)
		v.noteCover()
	}
	return State{Off: !waits, held: l.complete == lifecycle.Unknown && intent.On.Value, intent: intent, guess: l.gap}
}

// unlisted evaluates an item that has resources, and no element. It is off if it has
// surely left, and held otherwise. It names no target, so the loop's policy and protection
// can keep what it has, and nothing else.
func (v *evaluation) unlisted(l *loop) State {
	intent := &v.e.Intent
	intent.On = lifecycle.Fact[bool]{Certainty: l.complete}
	if v.each.hidden = l.complete != lifecycle.Sure; v.each.hidden {
		intent.Missing = l.doubt.Message
	}
	v.noteSafety(l)
	if l.off == lifecycle.Sure || l.complete == lifecycle.Sure {
		intent.On, intent.Removed = lifecycle.Surely(false), l.off != lifecycle.Sure
		v.e.Finish()
		return State{Off: true}
	}
	v.e.Report(l.doubt)
	if v.noteCover(); v.d.Kind == document.Mappings {
		v.followRotation()
	}
	state := State{held: true, intent: intent, guess: l.gap}
	for _, item := range v.e.Own() {
		if item.Role == lifecycle.Service || item.Role == lifecycle.Copy {
			state.Holders = append(state.Holders, item.End())
		}
	}
	return state
}

// noteSafety gives an Intent that has no element its policy and its protection. What
// needs an element that has surely gone counts as left out, so the stored value holds.
func (v *evaluation) noteSafety(l *loop) {
	gone := l.complete == lifecycle.Sure
	if v.d.Kind == document.Instances {
		const name = "deletionProtection"
		protection := wire.Decode[v1beta1.Protection](v.try([]string{name}), v.d.Path, &v.Faults)
		if !gone || !v.gaps.IsUnset(v.d.Path.Child(name).String()) {
			v.noteProtection(protection)
		}
	}
	v.notePolicyWhileOff(gone)
}

// provideEach makes the variable each. The key is sure, as it is what makes the item this one.
func (v *evaluation) provideEach(use expr.Use) bool {
	if deref(v.each).hidden && use.Ref.InElement() {
		return false
	}
	if v.each == nil || use.Ref.InElement() && wire.Get(v.each.variable.GetStructValue(), "value") == nil {
		v.gaps.Unset = append(v.gaps.Unset, use.Path.String())
	}
	if v.each == nil || len(use.Ref) > 1 && !slices.Contains(document.EachFields, use.Ref[1]) {
		return false
	}
	v.scope.Variables[expr.Each], v.scope.ElementFrom = v.each.variable, v.each.from
	if v.each.guess != nil && use.Ref.InElement() {
		v.gaps.AddGuess(use.Path, *v.each.guess)
	}
	return true
}

// itemKey returns the key of the one item that is needed, or "" if all are.
func (v *evaluation) itemKey(need document.Need) string {
	if need.Index == nil {
		return need.Item
	}
	root := v.scope.Variables[need.Index[0]]
	if need.Index[0] == expr.Each {
		root = deref(v.each).variable
	}
	return wire.String(root.GetStructValue(), need.Index[1:]...)
}

// dependencies lists the entries that this one depends on, with items in place of loops.
func (v *evaluation) dependencies() (after []*document.Entry) {
	for _, need := range v.d.After {
		l, key := v.loops[need.Name], v.itemKey(need)
		switch {
		case l == nil:
			after = append(after, need.Entry)
			continue
		case l.byKey[key] != nil:
			after = append(after, l.byKey[key])
			continue
		case key == "":
			after = append(after, l.items...)
		}
		if !v.states[need.Name].Off {
			after = append(after, need.Entry)
		}
	}
	seen := make(map[*document.Entry]bool, len(after))
	return slices.DeleteFunc(after, func(d *document.Entry) (repeats bool) {
		repeats, seen[d] = seen[d], true
		return repeats
	})
}
