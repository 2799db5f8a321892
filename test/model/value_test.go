package model

import "slices"

// A value is what the user means a field to be, and how the input gets there.
// The zero value leaves the field out.
type value struct {
	is string
	// form is nil for a value that is written out.
	form *form
	// The expression reads <root>.v<variable>.
	root     root
	variable int
	fallback string
}

type root string

const (
	spec        root = "xr.spec"
	environment root = "environment"
	pipeline    root = "context"
	status      root = "xr.status"
)

// A form is a way to write an expression. With all its data it gives what is meant.
type form struct {
	// In text, ROOT, VAR, IS and ELSE stand for the parts of the value.
	text string
	// data wraps what is meant as the variable must hold it. Nil is as it is.
	data func(is any) any
	// hollow is the variable with its contents gone. Nil is absent.
	hollow any
	// guessed says that the result rests on which keys a map has. The function
	// cannot tell such a map from one that is half there, even if it is whole.
	guessed bool
}

func inMap(is any) any       { return map[string]any{"x": is} }
func inList(is any) any      { return []any{is} }
func inMapInList(is any) any { return inList(inMap(is)) }

var (
	plain    = &form{text: "ROOT.VAR"}
	optional = &form{text: "ROOT.?VAR"}
	orValue  = &form{text: "ROOT.?VAR.orValue(ELSE)"}
	// byClusterID is for a when. It is wrong while the cluster falls back.
	byClusterID = &form{text: "cluster.id != 'dev-id' ? IS : ELSE", guessed: true}

	emptyMap = map[string]any{}
	forms    = []*form{
		plain, plain, optional, optional, orValue, orValue,
		{text: "ROOT.VAR.?x.orValue(ELSE)", data: inMap, hollow: emptyMap},
		{text: "has(ROOT.VAR) ? ROOT.VAR : ELSE"},
		{text: "has(ROOT.VAR.x) ? IS : ELSE", data: inMap, hollow: emptyMap},
		{text: "has(ROOT.VAR[0].x) ? ROOT.VAR[0].x : ELSE", data: inMapInList, hollow: []any{emptyMap}},
		{text: "ROOT.VAR[?0].orValue(ELSE)", data: inList, hollow: []any{}},
		{text: "'VAR' in ROOT ? ROOT.VAR : ELSE"},
		{text: "size(ROOT.VAR) > 0 ? IS : ELSE", data: inMap, hollow: emptyMap, guessed: true},
		{text: "ROOT.VAR == {} ? ELSE : IS", data: inMap, hollow: emptyMap, guessed: true},
		{text: "ROOT.exists(k, k == 'VAR') ? IS : ELSE", guessed: true},
		{text: "ROOT.VAR.all(k, k != 'x') ? ELSE : IS", data: inMap, hollow: emptyMap, guessed: true},
		{text: "ROOT.VAR.exists(m, has(m.x)) ? IS : ELSE", data: inMapInList, hollow: []any{emptyMap}, guessed: true},
	}
)

// A loss is what happens to a variable.
type loss int

const (
	intact loss = iota
	absent
	hollowed
	null
	wrongType
)

func (s *scene) loss(v value) loss {
	switch l := s.lost[v.variable]; {
	case v.form == nil || v.root == spec:
		return intact
	case s.noEnvironment:
		return absent
	case l >= null && (v.form.data != nil || v.form.guessed):
		return hollowed // These forms would not show the type of the variable.
	default:
		return l
	}
}

// present reports whether the function gets to see all these values as they are meant.
func (s *scene) present(values ...value) bool {
	return !slices.ContainsFunc(values, func(v value) bool { return s.loss(v) != intact })
}

// sure reports whether it can also know that nothing of them is missing.
func (s *scene) sure(values ...value) bool {
	return s.present(values...) && !slices.ContainsFunc(values, func(v value) bool {
		return v.form != nil && v.root != spec && (v.form.guessed || v.fallback == here)
	})
}

// A reading gives the text of a value. "" leaves the field out.
type reading func(value) string

func asMeant(v value) string { return v.is }

// asSeen is what a value comes to if its expression gives any result.
func (s *scene) asSeen(v value) string {
	switch {
	case s.present(v):
		return v.is
	case v.form == optional || s.loss(v) == null:
		return ""
	default:
		return v.fallback
	}
}

// garbled reports whether the function may refuse the app's input.
func (s *scene) garbled(a *app) bool {
	return s.typo || slices.ContainsFunc(a.values(), func(v *value) bool { return s.loss(*v) >= null })
}
