package engine

import (
	"slices"

	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/internal/document"
	"github.com/functionkyma/function-kyma/internal/expr"
	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// status sets the XR's status. Unlike an entry it may read entries that are not
// ready. What an entry reads back of such a field is a guess.
func (r *run) status() {
	if r.doc.Status == nil {
		return
	}
	path := r.options.Path.Child("status")
	v := r.evaluation(&document.Entry{ID: stored.StatusEntry, Path: path})
	v.statusFields(r.doc.Status, path, nil)
	v.e.Report(v.blocked)
	v.e.Finish()
}

func (v *evaluation) statusFields(fields *structpb.Struct, path *field.Path, keys []string) {
	for _, key := range wire.Keys(fields) {
		value, at, keys := fields.GetFields()[key], fault.Key(path, key), append(slices.Clip(keys), key)
		if len(value.GetStructValue().GetFields()) > 0 {
			v.statusFields(value.GetStructValue(), at, keys)
			continue
		}
		var gaps expr.Gaps
		off := false
		available := func(use expr.Use) bool {
			if _, readsEntry := document.Referent(use.Ref); !readsEntry {
				return v.available(use)
			}
			// An entry that is off only by a guess may be back in a moment.
			read := v.read(use)
			off = off || read.Off && read.intent.On.Certainty == lifecycle.Sure || read.absent && read.doubt == nil
			if read.loop != nil && (read.absent || !read.Ready) {
				// Only the evaluation shows whether it needs a value that an item lacks.
				gaps.AddGuess(use.Path, expr.Unready(use))
			}
			v.await(v.doc.ByName[read.name])
			return !read.Off && !read.held && !read.unknown && v.provide(read)
		}
		if !v.options.Literal {
			value = v.scope.Eval(value, at, available, &gaps)
		}
		switch {
		case gaps.Unknown != nil && off:
		case gaps.Unknown != nil:
			v.KeepStatus(keys...)
		case !wire.Absent(value):
			v.SetStatus(value, keys...)
		}
	}
}

// ownStatusGuess returns the Gap that makes a read of the XR's status a guess, or nil.
// A field that this input makes from what comes and goes, or from an entry, may hold a
// fallback or what an outage has left of it. That would otherwise come back in the next reconcile as a value that was found.
func (r *run) ownStatusGuess(use expr.Use) *expr.Gap {
	if use.Ref[0] != expr.XR || !use.Ref.Watched() {
		return nil
	}
	read := r.options.Path.Child("status")
	for _, key := range use.Ref[min(2, len(use.Ref)):] {
		read = fault.Key(read, key)
	}
	for _, source := range r.doc.StatusUses {
		_, readsEntry := document.Referent(source.Ref)
		if (source.Ref.Watched() || readsEntry || source.Ref[0] == expr.Cluster) && fault.Overlap(source.Path.String(), read.String()) {
			return new(expr.ReadBack(use.Path, source.Ref))
		}
	}
	if r.statusIsBehind(use.Ref) {
		return new(expr.Behind(use))
	}
	return nil
}

// statusIsBehind reports whether the input is about to change the status field that ref
// reads. What is there may then be the fallback of an earlier input.
func (r *run) statusIsBehind(ref expr.Ref) bool {
	if r.doc.Status == nil {
		return false
	}
	source, keys := structpb.NewStructValue(r.doc.Status), []string{"status"}
	for len(keys)+1 < len(ref) && source.GetStructValue() != nil {
		keys = ref[1 : len(keys)+2]
		source = wire.Get(source.GetStructValue(), keys[len(keys)-1])
	}
	if source == nil {
		return false
	}
	// Many entries may read one field, and each evaluation counts toward the cost limit.
	behind, known := r.behind[source]
	if !known {
		value, evaluated := r.statusValue(source)
		if wire.Absent(value) {
			// The field is about to be removed, unless an earlier step sets it.
			value = wire.Get(r.EarlierXR(), keys...)
		}
		behind = evaluated && !wire.Covers(wire.Get(r.XR.Body, keys...), value)
		r.behind[source] = behind
	}
	return behind
}

// statusValue evaluates a part of the input's status, unless that reads more than the XR.
func (r *run) statusValue(source *structpb.Value) (_ *structpb.Value, evaluated bool) {
	var gaps expr.Gaps
	faults := r.Faults
	value := r.scope.Eval(source, r.options.Path, func(use expr.Use) bool { return use.Ref[0] == expr.XR }, &gaps)
	if !r.scope.Stopped() {
		r.Faults = faults // They are reported when the status is set.
	}
	return value, gaps.Unknown == nil
}
