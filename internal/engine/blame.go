package engine

import (
	"fmt"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/internal/document"
	"github.com/functionkyma/function-kyma/internal/expr"
	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// Checks see an entry once it is evaluated and has its defaults, and their paths tell which
// faults follow from others or from a guess. Only when the run is over does this file turn
// each into a fault of what the user wrote.

// blame restates the faults from the given one on.
func (r *run) blame(first int) {
	if len(r.Faults) <= first {
		return
	}
	found, full := slices.Clone(r.Faults[first:]), r.Faults.Full()
	r.Faults = r.Faults[:first:first]
	for _, f := range found {
		v := r.evaluationAt(f.Path)
		origin := r.originOf(f, v)
		switch {
		case full:
			// To drop one would hide that there are more.
			r.Faults = append(r.Faults, r.restate(f, v, origin))
		case origin == nil || f.Mismatch == nil || !refusesExpression(found, origin):
			r.Faults.Append(r.restate(f, v, origin))
		}
	}
}

// refusesExpression reports whether no expression may stand there, so that to correct it would not help.
func refusesExpression(faults fault.List, o *expr.Origin) bool {
	return slices.ContainsFunc(faults, func(f fault.Fault) bool {
		return f.Message == document.NoExpression && fault.Within(o.Path, f.Path)
	})
}

// evaluationAt returns that of the entry or item which has a field, or nil. Items come after their loops.
func (r *run) evaluationAt(path string) *evaluation {
	for _, v := range slices.Backward(r.evaluations) {
		if v.d.Kind != "" && fault.Within(path, v.d.Path.String()) {
			return v
		}
	}
	return nil
}

func (r *run) originOf(f fault.Fault, v *evaluation) *expr.Origin {
	switch {
	case r.doc == nil || r.options.Literal || v != nil && v.d.Literal:
		return nil
	case v == nil:
		return r.scope.OriginOf(f, structpb.NewStructValue(r.doc.Defaults), r.options.Path)
	}
	loop := deref(v.d.Loop)
	written := wire.With(wire.With(v.d.Fields, loop.ForEach, document.ForEach), loop.Key, document.ItemKey)
	return r.scope.OriginOf(f, structpb.NewStructValue(written), v.d.Path)
}

func (r *run) restate(f fault.Fault, v *evaluation, origin *expr.Origin) fault.Fault {
	if v != nil && v.inheritsNamespace && f.Path == v.d.Path.Child("namespace").String() {
		f.Path = r.options.Path.Child("namespace").String()
		return f
	}
	if origin != nil {
		f = origin.Restate(f)
	}
	if v != nil {
		f = v.d.Restate(f)
	}
	f.Path = r.options.Moves.Apply(f.Path)
	if parameter := parameterBehind(origin); parameter != nil && r.options.Parameters != nil && f.Mismatch == nil {
		return r.ofParameter(f, parameter)
	}
	return f
}

// ofParameter moves a fault from a class, which the claim's owner cannot edit, to the parameter behind it.
func (r *run) ofParameter(f fault.Fault, parameter expr.Ref) fault.Fault {
	path := r.options.Parameters
	for _, key := range parameter[1:] {
		path = fault.Key(path, key)
	}
	if len(parameter) > 1 && wire.Get(r.scope.Variables[expr.Parameters].GetStructValue(), parameter[1:]...) == nil {
		f.Message = fmt.Sprintf("is required, as %s fails without it: %s", f.Path, f.Message)
	} else {
		f.Message = fmt.Sprintf("as read by %s: %s", f.Path, f.Message)
	}
	f.Path = path.String()
	return f
}

// parameterBehind returns the claim's parameter that a class's text reads, if it reads no other.
func parameterBehind(o *expr.Origin) (only expr.Ref) {
	for _, use := range deref(o).Reads {
		if use.Ref[0] != expr.Parameters {
			continue
		}
		if only != nil && !slices.Equal(only, use.Ref) {
			return nil
		}
		only = use.Ref
	}
	return only
}

// asTheUserWrites returns the path by which a message names one of the entry's fields.
func (v *evaluation) asTheUserWrites(path *field.Path) string {
	return v.options.Moves.Apply(v.d.Moved(path.String()))
}
