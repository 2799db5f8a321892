package document

import (
	"slices"
	"strings"

	"github.com/functionkyma/function-kyma/internal/expr"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// order sorts the entries, and reports each cycle.
func (d *parser) order() {
	const visiting, done = 1, 2
	marks := make(map[*Entry]int, len(d.Entries))
	var ordered, trail []*Entry
	var visit func(e *Entry)
	visit = func(e *Entry) {
		switch marks[e] {
		case visiting:
			d.cycle(append(slices.Clone(trail[slices.Index(trail, e):]), e))
		case 0:
			if e.Awaited != "" {
				return
			}
			marks[e], trail = visiting, append(trail, e)
			for _, other := range e.After {
				visit(other.Entry)
			}
			marks[e], trail, ordered = done, trail[:len(trail)-1], append(ordered, e)
		}
	}

	for _, first := range d.precedence() {
		for _, e := range d.Entries {
			if first(e) {
				visit(e)
			}
		}
	}
	d.Entries = ordered
}

// precedence says which entries go first where their dependencies allow it. Two waits
// show only once the entries are evaluated: that of a binding which names an instance of
// this input by serviceInstanceName, and that of a container for its database's mapping.
func (d *parser) precedence() []func(*Entry) bool {
	late := map[*Entry]bool{}
	var isLate func(e *Entry) bool
	isLate = func(e *Entry) bool {
		if _, seen := late[e]; !seen {
			late[e] = false // This ends a cycle.
			late[e] = e.mayBeContainer() || slices.ContainsFunc(e.After, func(n Need) bool { return isLate(n.Entry) })
		}
		return late[e]
	}
	containers := slices.ContainsFunc(d.Entries, (*Entry).mayBeContainer)
	return []func(*Entry) bool{
		// An instance that depends on a binding would bring that in, ahead of the instance which it names.
		func(e *Entry) bool { return e.Kind == Instances && !isLate(e) && len(e.After) == 0 },
		func(e *Entry) bool { return e.Kind == Instances && !isLate(e) },
		func(e *Entry) bool { return e.Kind == Mappings && containers && !isLate(e) },
		func(e *Entry) bool { return e.Kind == Mappings && containers },
		func(e *Entry) bool { return e.Kind == Instances },
		func(*Entry) bool { return true },
	}
}

// ContainerOffering is that of HDI containers and schemas, which live in a database.
const ContainerOffering = "hana"

func (e *Entry) mayBeContainer() bool {
	offering := wire.String(e.Fields, "serviceOfferingName")
	return e.Kind == Instances && (offering == ContainerOffering || !e.Literal && expr.Contains(offering))
}

func (d *parser) cycle(entries []*Entry) {
	if d.faults.Full() {
		return
	}
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = e.Path.String()
	}
	d.faults.Add(entries[0].Path, "is in a dependency cycle: remove a dependsOn or a reference from %s", strings.Join(names, " -> "))
}
