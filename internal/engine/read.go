package engine

import (
	"cmp"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/document"
	"github.com/functionkyma/function-kyma/internal/expr"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// This file gives expressions the values of other entries.

// A reading is what an expression reads: an entry, an item of a loop, or the map of all items.
type reading struct {
	State
	name document.Name
	// loop is nil unless the entry loops.
	loop *loop
	// keys lead from the entry's variable to the field that is read, if that is known.
	keys []string
	// absent is true for an item that the map of all lacks. An expression may ask for that.
	absent bool
	// unknown is true if the input has no such entry, or not yet.
	unknown bool
}

func (v *evaluation) read(use expr.Use) reading {
	name, _ := document.Referent(use.Ref)
	r := reading{State: v.states[name], name: name, loop: v.loops[name]}
	d := v.doc.ByName[name]
	if r.unknown = d == nil || d.Awaited != ""; r.unknown {
		return r
	}
	need, fieldName := d.NeedOf(use)
	if fieldName != "" {
		r.keys = []string{fieldName}
	}
	if r.loop == nil {
		return r
	}
	key := v.itemKey(need)
	if key == "" {
		r.State = r.loop.whole
		return r
	}
	if item := r.loop.byKey[key]; item != nil {
		r.State = v.states[item.Name]
	}
	r.doubt = r.presenceGuess()
	switch {
	case r.held:
		r.Off = false
	case r.Off:
		r.State, r.keys, r.absent = State{Ready: true, doubt: r.doubt}, nil, true
	case fieldName != "":
		r.keys = []string{key, fieldName}
	}
	return r
}

// presenceGuess returns the Gap by which it is a guess whether an item is on, or nil.
func (s State) presenceGuess() *expr.Gap {
	if s.intent.On.Certainty == lifecycle.Sure {
		return nil
	}
	return s.guess
}

// guessed returns the Gap that makes what is read a guess, or nil.
func (r reading) guessed() *expr.Gap {
	switch {
	case r.doubt != nil:
		return r.doubt
	case r.intent != nil && !r.intent.Aim.Sure():
		return r.guess
	case r.keys == nil || r.keys[len(r.keys)-1] == "externalName":
		return r.externalName
	}
	return nil
}

// wholeOf sums up a loop's items, so that each reader need not.
func (v *evaluation) wholeOf(l *loop) State {
	rest := v.states[v.d.Name]
	whole := State{Ready: !rest.held, held: rest.held, doubt: rest.presenceGuess()}
	for _, d := range l.items {
		item := v.states[d.Name]
		whole.Ready, whole.held = whole.Ready && (item.Ready || item.Off), whole.held || item.held
		if whole.doubt = cmp.Or(whole.doubt, item.presenceGuess()); !item.Off {
			whole.doubt = cmp.Or(whole.doubt, reading{State: item}.guessed())
		}
	}
	return whole
}

// provide makes an entry's variable, and reports whether it has what is read.
func (r *run) provide(read reading) bool {
	entries := r.scope.Variables[string(read.name.Kind)].GetStructValue().GetFields()
	switch key := read.name.Key; {
	case entries[key] != nil:
	case read.loop == nil:
		entries[key] = variable(read.name.Kind, read.State)
	default:
		items := make(map[string]*structpb.Value, len(read.loop.items))
		for _, d := range read.loop.items {
			if item := r.states[d.Name]; !item.Off && !item.held {
				items[d.Item] = variable(d.Kind, item)
			}
		}
		entries[key] = structpb.NewStructValue(&structpb.Struct{Fields: items})
	}
	return read.keys == nil || wire.Get(entries[read.name.Key].GetStructValue(), read.keys...) != nil
}

func variable(kind document.Kind, s State) *structpb.Value {
	if kind == document.Mappings {
		ids := s.Mapping.IDs
		v := document.MappingVariable{ServiceInstanceID: ids.ServiceInstanceID, Platform: ids.Platform, PrimaryID: ids.PrimaryID, Ready: s.Ready}
		if ids.PrimaryID != "" {
			v.SecondaryID = &ids.SecondaryID
		}
		return wire.Value(v)
	}
	v := document.InstanceVariable{
		ID:           s.Service.ID(),
		Name:         s.Service.Target.Name,
		Namespace:    s.Service.Target.Namespace,
		ExternalName: s.Service.ExternalName(),
		Ready:        s.Ready,
	}
	if kind == document.Bindings {
		return wire.Value(document.BindingVariable{InstanceVariable: v, SecretName: s.Service.SecretName()})
	}
	return wire.Value(v)
}
