package engine

import (
	"cmp"

	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/btp"
	"github.com/functionkyma/function-kyma/internal/document"
	"github.com/functionkyma/function-kyma/internal/expr"
	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/usage"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// An evaluation turns one entry of the input into its Intent and its resources.
type evaluation struct {
	*run
	d *document.Entry
	e *plan.Entry
	// each is set for an item of a loop.
	each *each
	// after lists the entries and items that this one depends on.
	after []*document.Entry
	gaps  expr.Gaps
	// guess is the first Gap on which the entry's when or its target rests.
	guess *expr.Gap
	// blocked is the first reason, other than a Gap, for which the entry is held.
	blocked *reason.Problem
	// refusal is why the grants let the entry reach nothing.
	refusal *reason.Problem
	// waitsForForeignInstance is true while an instance that is no entry is not ready.
	waitsForForeignInstance bool
	// inheritsNamespace is true if the entry's namespace is the one at the top of the input.
	inheritsNamespace bool
	// connecting guards against a cluster whose expression reads cluster.id.
	connecting bool
	// connection is the entry's cluster field, which is evaluated only once.
	connection struct {
		spec             *v1beta1.Cluster
		known, evaluated bool
	}
}

func (r *run) evaluation(d *document.Entry) *evaluation {
	v := &evaluation{run: r, d: d, e: r.Entry(d.ID, d.Path)}
	v.e.Wording = d.Wording
	r.evaluations = append(r.evaluations, v)
	return v
}

func (v *evaluation) evaluate() State {
	defer v.noteUnsureReference()
	v.after = v.dependencies()
	if v.off() {
		return v.leaveOut()
	}
	if v.e.Intent.On.Certainty == lifecycle.Unknown && v.Faults == nil && v.Unanswered() {
		defer v.awaitWhen()
	}
	v.await(v.after...)
	var state State
	switch v.d.Kind {
	case document.Instances:
		state = v.instance()
	case document.Bindings:
		state = v.binding()
	case document.Mappings:
		state = v.mapping()
	case document.Deliveries:
		state = v.delivery()
	}
	for _, d := range v.after {
		v.e.After = append(v.e.After, d.Path)
	}
	if v.d.Unready {
		// This holds up no other entry: the template may be waiting for one of them.
		v.e.Report(reason.Problemf(reason.Waiting, "an earlier step calls it not ready"))
		v.e.Unready(v.e.Intent.Slot)
	}
	state.intent, state.guess = &v.e.Intent, v.guess
	return state
}

// await holds the entry while a template has yet to emit one that it needs. That may as
// well be a mistake in the template, so nothing is retired meanwhile.
func (v *evaluation) await(needed ...*document.Entry) {
	for _, d := range needed {
		if d != nil && d.Awaited != "" {
			v.blocked, v.Listed = cmp.Or(v.blocked, &reason.Problem{Reason: reason.InputNotFound, Message: d.Awaited}), false
		}
	}
}

// finish calls the entry done, unless it waits for another: what it uses is then
// not known in full.
func (v *evaluation) finish() {
	if v.waiting() == nil && !v.waitsForForeignInstance {
		v.e.Finish()
	}
}

// checkUnevaluated finds the faults in what an entry has written out. They are
// worth knowing before the day on which its when turns true.
func (v evaluation) checkUnevaluated() {
	v.gaps = expr.Gaps{}
	switch v.d.Kind {
	case document.Instances:
		v.validateInstance(new(checkOnly[v1beta1.Instance](v.run, v.d.Fields, v.d.Path, &v.gaps)))
	case document.Bindings:
		v.validateBinding(new(checkOnly[v1beta1.Binding](v.run, v.d.Fields, v.d.Path, &v.gaps)))
	case document.Mappings:
		v.validateMapping(new(checkOnly[v1beta1.Mapping](v.run, v.d.Fields, v.d.Path, &v.gaps)))
	case document.Deliveries:
		v.validateDelivery(checkOnly[v1beta1.Delivery](v.run, v.d.Fields, v.d.Path, &v.gaps))
	}
}

func (v *evaluation) eval(value *structpb.Value, path *field.Path) *structpb.Value {
	if v.d.Literal {
		return value
	}
	before := v.Faults
	value = v.scope.Eval(value, path, v.available, &v.gaps)
	if guess := deref(v.each).guess; guess != nil && len(v.Faults) > len(before) && !v.scope.Stopped() {
		// The item may be there only by a fallback.
		v.blocked, v.Faults = reason.Problemf(reason.InputNotFound, "%s. Without it, %s", guess, v.Faults[len(before):]), before
	}
	return value
}

// available provides what an expression is about to read, or refuses it. The values
// of another entry are as sure as what they come from.
func (v *evaluation) available(use expr.Use) bool {
	switch use.Ref[0] {
	case expr.Cluster:
		return v.provideClusterID(use.Path)
	case expr.Each:
		return v.provideEach(use)
	}
	if _, readsEntry := document.Referent(use.Ref); !readsEntry {
		if gap := v.ownStatusGuess(use); gap != nil {
			v.gaps.AddGuess(use.Path, *gap)
		}
		return v.scope.Variables[use.Ref[0]] != nil
	}
	read := v.read(use)
	if read.Off {
		v.needsEntryThatIsOff(read.State, use.Path, "reads "+use.Ref[:2].String()+leftOutByWhen)
	}
	if read.held {
		v.blocked = cmp.Or(v.blocked, read.loop.doubt)
	}
	if gap := read.guessed(); gap != nil {
		v.gaps.AddGuess(use.Path, *gap)
	}
	return read.Ready && v.provide(read)
}

const leftOutByWhen = ", which when leaves out: give this entry the same when"

// needsEntryThatIsOff is a fault, unless a missing value may be why one of the two
// entries is on and the other off.
func (v *evaluation) needsEntryThatIsOff(other State, path *field.Path, message string) {
	gap := cmp.Or(v.gaps.Guess(v.d.Path.Child("when")), deref(v.each).guess)
	if other.intent.On.Certainty != lifecycle.Sure {
		gap = other.guess
	} else {
		v.gaps.Unset = append(v.gaps.Unset, path.String())
	}
	if gap == nil && v.e.Intent.On.Certainty != lifecycle.Unknown {
		v.Faults.Add(path, "%s", message)
		return
	}
	v.blocked = cmp.Or(v.blocked, notFound(gap), v.whyHeld())
}

// decode evaluates the entry's fields, as far as they can be.
func decode[T any](v *evaluation) (in T) {
	value := v.eval(structpb.NewStructValue(v.d.Fields), v.d.Path)
	var faults fault.List
	in = wire.Decode[T](value, v.d.Path, &faults)
	v.Faults.Append(v.gaps.Excuse(faults)...)
	return in
}

// validate reports the faults that check finds, unless they only follow from
// what is unknown, guessed or already reported.
func (v *evaluation) validate(check func(*fault.List)) {
	var faults fault.List
	if check(&faults); faults != nil {
		faults = v.gaps.Excuse(faults)
		v.Faults.Merge(faults, v.gaps.Unknown)
	}
}

// namespace applies the defaults to the entry's namespace.
func (v *evaluation) namespace(own string) (namespace string, known bool) {
	path := v.d.Path.Child("namespace")
	if own == "" && !v.gaps.IsUnknown(path) {
		v.gaps.Inherit(path, &v.defaultGaps, v.options.Path.Child("namespace"))
	}
	if v.gaps.IsUnknown(path) {
		return "", false
	}
	v.inheritsNamespace = own == "" && v.defaults.Namespace != ""
	return cmp.Or(own, v.defaults.Namespace, v.XR.HomeNamespace()), true
}

// waiting names the entries that this one depends on and are not ready.
func (v *evaluation) waiting() *reason.Problem {
	var names []string
	for _, d := range v.after {
		if state := v.states[d.Name]; !state.Ready && !state.Off && !v.mayBind(d) {
			names = append(names, d.Path.String())
		}
	}
	if names == nil {
		return nil
	}
	const listed = 5
	return reason.Problemf(reason.Waiting, "waits for %s", reason.List(names, listed))
}

// mayBind reports whether the entry is a binding, and the other an instance that can be bound as it is.
func (v *evaluation) mayBind(other *document.Entry) bool {
	return v.d.Kind == document.Bindings && other.Kind == document.Instances && v.states[other.Name].Service.Bindable
}

// holdIfIncomplete says why the entry's spec is not known in full, or returns nil.
func (v *evaluation) holdIfIncomplete() *reason.Problem {
	if refusal := v.refused(); refusal != nil {
		return refusal
	}
	if v.gaps.Unknown == nil && v.Faults == nil && v.blocked == nil {
		return nil
	}
	return v.whyHeld()
}

// whyHeld explains an entry that is known to be held.
func (v *evaluation) whyHeld() *reason.Problem {
	if len(v.gaps.Missing) > 0 {
		return notFound(&v.gaps.Missing[0])
	}
	return cmp.Or(v.blocked, v.waiting(), reason.Problemf(reason.Waiting, "waits for the values of its expressions"))
}

func notFound(gap *expr.Gap) *reason.Problem {
	if gap == nil {
		return nil
	}
	return &reason.Problem{Reason: reason.InputNotFound, Message: gap.String()}
}

// uses lists the resources of the entries that this one depends on.
func (v *evaluation) uses() []usage.End {
	var used []usage.End
	for _, d := range v.after {
		used = append(used, v.states[d.Name].Holders...)
	}
	return used
}

// sibling returns the state of the instance or binding that a field names. Of a loop,
// that is the item with this one's key.
func (v *evaluation) sibling(kind document.Kind, key, fieldName string) *btp.Service {
	if key == "" {
		return nil
	}
	name, message := document.Name{Kind: kind, Key: key}, leftOutByWhen
	l := v.loops[name]
	if l != nil && l.byKey[v.d.Item] != nil {
		name.Item = v.d.Item
	} else if l != nil {
		message = ", which has no item " + v.d.Item + ": give both entries the same forEach and key"
	}
	state := v.states[name]
	if state.held {
		v.blocked = cmp.Or(v.blocked, l.doubt)
	} else if state.Off && (l == nil || v.each != nil) {
		v.needsEntryThatIsOff(state, v.d.Path.Child(fieldName), "names "+string(kind)+"."+key+message)
	}
	return &state.Service
}
