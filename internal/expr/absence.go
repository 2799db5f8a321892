package expr

import (
	"reflect"
	"slices"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
	"github.com/google/cel-go/interpreter"
	"google.golang.org/protobuf/types/known/structpb"
)

// The context, the environment and the XR's status are supplied by other steps and
// controllers, and can be half there at any moment. In them only what is found is
// sure. This file notices when a result rests on anything else.

// comesAndGoes reports whether a Ref is in one of those three.
func (r Ref) comesAndGoes() bool {
	return r[0] == Context || r[0] == Environment || r[0] == XR && len(r) > 1 && r[1] == "status"
}

// Watched reports whether a Ref is in what comes and goes, or leads there.
func (r Ref) Watched() bool { return r.comesAndGoes() || slices.Equal(r, Ref{XR}) }

// FirstWatched returns the first thing that comes and goes of all that is read, or nil.
func FirstWatched(uses []Use) Ref {
	switch i := slices.IndexFunc(uses, func(use Use) bool { return use.Ref.Watched() }); {
	case i < 0:
		return nil
	case uses[i].Ref.comesAndGoes():
		return uses[i].Ref
	}
	return Ref{XR, "status"}
}

// An activation hands an expression its variables.
type activation struct {
	*Scope
	// absent is the first thing that the expression looked for in vain.
	absent Ref
	// keysOf is the first map of which the result rests on which keys it has.
	keysOf Ref
	// firstWatched is the first thing that comes and goes of all that the expression reads.
	firstWatched Ref
}

func (*activation) Parent() interpreter.Activation { return nil }

func (a *activation) ResolveName(name string) (any, bool) {
	if name == textWatcher {
		return watcherValue{types.NullValue, watcher{at: a.firstWatched, by: a}}, true
	}
	v, ok := a.Variables[name]
	if !ok {
		return nil, false
	}
	if name == Each && a.ElementFrom != nil {
		// It is watched as the part of its collection that it is.
		return types.NewJSONStruct(watcher{at: a.ElementFrom, by: a}, v.GetStructValue()), true
	}
	return watcher{at: Ref{name}, by: a}.NativeToValue(v), true
}

// A watcher shows CEL the value at a place, and all that is in it, so that each
// lookup which misses is noted.
type watcher struct {
	at Ref
	by *activation
}

func (w watcher) NativeToValue(value any) ref.Val {
	v, isJSON := value.(*structpb.Value)
	if !isJSON || w.at == nil || !w.at.Watched() {
		return adapter{}.NativeToValue(value)
	}
	switch k := v.GetKind().(type) {
	case *structpb.Value_StructValue:
		return &watchedMap{Mapper: types.NewJSONStruct(adapter{}, k.StructValue), fields: k.StructValue.GetFields(), watcher: w}
	case *structpb.Value_ListValue:
		return &watchedList{Lister: types.NewJSONList(w, k.ListValue), plain: types.NewJSONList(adapter{}, k.ListValue), watcher: w}
	case *structpb.Value_NullValue:
		// A template writes null for what it has not found.
		w.miss()
	}
	return adapter{}.NativeToValue(v)
}

func (w watcher) child(key string) watcher {
	return watcher{at: append(slices.Clip(w.at), key), by: w.by}
}

func (w watcher) miss() {
	if w.by.absent == nil && w.at.comesAndGoes() {
		w.by.absent = w.at
	}
}

// A watchedMap notes each key that it lacks, and each use of all its keys.
type watchedMap struct {
	traits.Mapper
	watcher
	fields map[string]*structpb.Value
}

func (m *watchedMap) Find(key ref.Val) (ref.Val, bool) {
	name, isText := key.(types.String)
	v, found := m.fields[string(name)]
	if !isText || !found {
		m.child(string(name)).miss()
		return m.Mapper.Find(key)
	}
	return m.child(string(name)).NativeToValue(v), true
}

func (m *watchedMap) Get(key ref.Val) ref.Val {
	if v, found := m.Find(key); found {
		return v
	}
	return m.Mapper.Get(key)
}

func (m *watchedMap) Contains(key ref.Val) ref.Val {
	_, found := m.Find(key)
	return types.Bool(found)
}

func (m *watchedMap) Size() ref.Val               { return m.allKeys().Size() }
func (m *watchedMap) Iterator() traits.Iterator   { return m.allKeys().Iterator() }
func (m *watchedMap) Equal(other ref.Val) ref.Val { return m.allKeys().Equal(other) }
func (m *watchedMap) IsZeroValue() bool           { return m.Size() == types.IntZero }

func (m *watchedMap) ConvertToNative(t reflect.Type) (any, error) {
	return m.allKeys().ConvertToNative(t)
}

func (m *watchedMap) allKeys() traits.Mapper {
	if !m.at.comesAndGoes() {
		// Of the XR's own keys, only this one can be missing.
		m.Find(types.String("status"))
	} else if m.by.keysOf == nil {
		m.by.keysOf = m.at
	}
	return m.Mapper
}

// A watchedList is sure of its length. The maps in it are watched like any other.
type watchedList struct {
	traits.Lister
	watcher
	plain traits.Lister
}

func (l *watchedList) IsZeroValue() bool { return length(l.plain) == 0 }

// nonEmpty passes on the operand of first() and last(), which miss in an empty list.
const nonEmpty = "@nonEmpty"

func missIfEmpty(v ref.Val) ref.Val {
	if l, watched := v.(*watchedList); watched && l.IsZeroValue() {
		l.child("0").miss()
	}
	return v
}

// indexed passes on the operand of a[i]. CEL finds an index out of range by the
// list's size, which would go unnoticed, so it gets the list as a map of positions.
const indexed = "@indexed"

func asPositions(v ref.Val) ref.Val {
	switch v := v.(type) {
	case *watchedList:
		return positions{v}
	case *types.Optional:
		if v.HasValue() {
			return types.OptionalOf(asPositions(v.GetValue()))
		}
	}
	return v
}

type positions struct{ *watchedList }

func (p positions) Find(index ref.Val) (ref.Val, bool) {
	i, err := types.IndexOrError(index)
	if err != nil {
		return types.WrapErr(err), false
	}
	if i < 0 || uint64(i) >= length(p.plain) {
		text, _ := index.ConvertToType(types.StringType).(types.String)
		p.child(string(text)).miss()
		return nil, false
	}
	return p.Get(index), true
}

// unwatched returns a value that can be read without a trace.
func unwatched(v ref.Val) ref.Val {
	switch v := v.(type) {
	case *watchedMap:
		return v.Mapper
	case *watchedList:
		return v.plain
	case positions:
		return v.plain
	}
	return v
}
