package model

import (
	"cmp"
	"maps"
	"slices"
)

// A sequence is one test case. All that it needs is in it, so it can be shrunk
// and played again.
type sequence struct {
	// planned has each scene planned before it is played.
	planned bool
	scope   scope
	scenes  []scene
	// abrupt starts the teardown without letting the last scene settle.
	abrupt bool
	// deleteXRs tears down by deleting the XRs, and not by removing all entries.
	deleteXRs bool
}

type scope struct{ namespaced, local bool }

// A scene is what the user means, and what is wrong with the world, for some rounds.
type scene struct {
	// apps has the XRs. The second refers to what the first has.
	apps [2]app
	faults
	// lost says what became of a value in the environment, by its variable.
	lost   map[int]loss
	rounds int
	// probe is the round, from 1, in which knowledge is taken away from the request.
	probe int
	// allowed puts all IDs into the first XR's annotation allow-deletion.
	allowed bool
	// vanishes picks the protected instances that are gone when the scene begins.
	vanishes string
}

type faults struct {
	noEnvironment, clusterDown, noKubeconfig bool
	// typo makes the input invalid.
	typo bool
	// These pick the resources that have the text in their key: the broker
	// rejects them, no controller acts on them, or Crossplane cannot apply them.
	rejected, stalled, unapplied string
}

// An app is an XR with its inputs.
type app struct {
	state              appState
	twoSteps           bool
	cluster, namespace value
	protection         value
	entries            []entry
}

type appState int

const (
	unborn appState = iota
	alive
	deleted
)

var appNames = [2]string{"shop", "team"}

type kind string

const (
	instance kind = "instance"
	binding  kind = "binding"
	mapping  kind = "mapping"
	delivery kind = "delivery"
)

// A field is a field of an entry that an expression can fill.
type field int

const (
	name field = iota // Of a mapping: its targetNamespace.
	namespace
	cluster
	when
	policy
	observeOnly
	parameters
	fieldCount
	// protection is apart from the others, as only generateProtected sets it.
	protection
)

// An id is what the user knows an entry by, whatever its key. Zero is none.
type id int

type entry struct {
	id         id
	kind       kind
	key        string
	step       int
	fields     [fieldCount]value
	protection value
	// of is the instance of a binding or a mapping, or the binding of a delivery.
	of id
	// foreign names an instance that is no entry of this XR, for an entry with no of.
	foreign string
	// admin is a mapping's adminBinding. Without one, it reads a Secret.
	admin id
	// reads is an instance whose ID is among the parameters.
	reads     id
	dependsOn [2]id
	// adminPlan makes an instance one whose bindings can serve as admin.
	adminPlan bool
	// variant changes the fields that can be updated in place.
	variant int
}

func (s scene) clone() scene {
	for i := range s.apps {
		s.apps[i].entries = slices.Clone(s.apps[i].entries)
	}
	s.lost = maps.Clone(s.lost)
	return s
}

// healed returns the scene without its faults.
func (s scene) healed() scene {
	s = s.clone()
	s.faults, s.lost, s.probe, s.vanishes = faults{}, nil, 0, ""
	return s
}

func (s *scene) calm() bool { return s.faults == faults{} && len(s.lost) == 0 }

// values lists the values that are set.
func (a *app) values() []*value {
	all := []*value{&a.cluster, &a.namespace, &a.protection}
	for i := range a.entries {
		all = append(all, &a.entries[i].protection)
		for f := range fieldCount {
			all = append(all, &a.entries[i].fields[f])
		}
	}
	return slices.DeleteFunc(all, func(v *value) bool { return v.is == "" })
}

func (a *app) entry(i id) *entry {
	for n := range a.entries {
		if a.entries[n].id == i {
			return &a.entries[n]
		}
	}
	return nil
}

// label is how the function's entry annotation names the entry.
func (e *entry) label() string { return string(e.kind) + "-" + e.key }

// needs lists the entries that e depends on.
func (e *entry) needs() []id {
	return slices.DeleteFunc([]id{e.of, e.admin, e.reads, e.dependsOn[0], e.dependsOn[1]}, func(i id) bool { return i == 0 })
}

// whens lists the values that can turn e off: its own, and that of its instance.
func (a *app) whens(e *entry) []value {
	var all []value
	if e.fields[when].is != "" {
		all = append(all, e.fields[when])
	}
	if e.of != 0 && e.kind != delivery {
		all = append(all, a.whens(a.entry(e.of))...)
	}
	return all
}

// on reports whether the user means the entry to be on.
func (a *app) on(e *entry) bool {
	return !slices.ContainsFunc(a.whens(e), func(v value) bool { return v.is == "false" })
}

// connection returns the value that gives the entry its cluster.
func (a *app) connection(e *entry) value {
	if e.kind == binding && e.of != 0 {
		e = a.entry(e.of)
	}
	return cmp.Or(e.fields[cluster], a.cluster)
}

// placing lists the values that decide which resource the entry names.
func (a *app) placing(e *entry) []value {
	all := []value{e.fields[name], cmp.Or(e.fields[namespace], a.namespace), a.connection(e)}
	if e.kind == mapping && e.of != 0 {
		all = append(all, a.placing(a.entry(e.of))...)
	}
	return all
}

// remove takes out an entry, those that cannot do without it, and all mention of them.
func (a *app) remove(gone id) {
	a.entries = slices.DeleteFunc(a.entries, func(e entry) bool { return e.id == gone })
	for i := range a.entries {
		e := &a.entries[i]
		for _, ref := range []*id{&e.admin, &e.reads, &e.dependsOn[0], &e.dependsOn[1]} {
			if *ref == gone {
				*ref = 0
			}
		}
	}
	for _, e := range slices.Clone(a.entries) {
		if e.of == gone {
			a.remove(e.id)
		}
	}
}

// valid reports whether the inputs follow docs/input.md, with the whole environment.
func (a *app) valid() bool {
	taken := map[[3]string]bool{}
	for i := range a.entries {
		e := &a.entries[i]
		resource := cmp.Or(e.fields[name].is, e.key)
		if e.kind == mapping {
			// One mapping for each database keeps the targets apart.
			resource = e.foreign + string(rune(e.of))
		}
		for _, claim := range [][3]string{{"key", string(e.kind), e.key}, {"name", string(e.kind), resource}} {
			if taken[claim] {
				return false
			}
			taken[claim] = true
		}
		if e.step > 0 && !a.twoSteps || !a.resolves(e, len(a.entries)) {
			return false
		}
	}
	return !slices.ContainsFunc(a.entries, func(e entry) bool { return !a.offWithWhatItReads(&e) })
}

// resolves reports whether all that e needs is in its step, with no cycle.
func (a *app) resolves(e *entry, depth int) bool {
	return depth > 0 && !slices.ContainsFunc(e.needs(), func(i id) bool {
		needed := a.entry(i)
		return needed == nil || needed.step != e.step || !a.resolves(needed, depth-1)
	})
}

// read lists the entries with which e must share its when.
func (e *entry) read() []id {
	if e.kind == delivery {
		return []id{e.of}
	}
	return slices.DeleteFunc([]id{e.admin, e.reads}, func(i id) bool { return i == 0 })
}

func (a *app) offWithWhatItReads(e *entry) bool {
	for _, i := range e.read() {
		for _, v := range a.whens(a.entry(i)) {
			if !slices.Contains(a.whens(e), v) {
				return false
			}
		}
	}
	return true
}
