package lifecycle

import (
	"math/big"
	"slices"
)

// A graph lists, for each user, what it uses.
type graph map[string][]string

func graphOf(uses []Use) graph {
	g := graph{}
	for _, use := range uses {
		g.add(use)
	}
	return g
}

func (g graph) add(use Use) { g[use.By] = append(g[use.By], use.Of) }

// leads reports whether a chain of Uses goes from one resource to the other.
func (g graph) leads(from, to string) bool {
	seen := map[string]bool{}
	var reaches func(string) bool
	reaches = func(at string) bool {
		first := !seen[at]
		seen[at] = true
		return at == to || first && slices.ContainsFunc(g[at], reaches)
	}
	return slices.ContainsFunc(g[from], reaches)
}

// below returns all that the Uses lead to.
func (g graph) below(uses []Use) map[string]bool {
	reached := map[string]bool{}
	var visit func(string)
	visit = func(at string) {
		if !reached[at] {
			reached[at] = true
			for _, next := range g[at] {
				visit(next)
			}
		}
	}
	for _, use := range uses {
		visit(use.Of)
	}
	return reached
}

// withoutCircles returns the Uses but for those by which something that is used in a
// firm Use would in turn use its user.
func withoutCircles(uses, firm []Use) []Use {
	if len(firm) == 0 {
		return uses
	}
	g, used := graphOf(slices.Concat(uses, firm)), map[string]bool{}
	for _, use := range firm {
		used[use.Of] = true
	}
	return slices.DeleteFunc(slices.Clone(uses), func(use Use) bool { return used[use.By] && g.leads(use.Of, use.By) })
}

// Essential returns the Uses that no chain of the others implies. If c uses b and
// b uses a, then a outlives c without a Usage between the two.
func Essential(uses []Use) []Use {
	return graphOf(uses).essential(uses)
}

// essential returns those of the graph's Uses that no chain in it implies.
func (g graph) essential(uses []Use) []Use {
	bits := map[string]int{}
	bit := func(key string) int {
		if _, has := bits[key]; !has {
			bits[key] = len(bits)
		}
		return bits[key]
	}

	// The sets have a bit for each resource: all that one reaches, and what it reaches
	// in two steps or more.
	type sets struct{ all, indirect big.Int }
	reached := map[string]*sets{}
	var reach func(string) *sets
	reach = func(from string) *sets {
		if s := reached[from]; s != nil {
			return s
		}
		s := &sets{}
		reached[from] = s
		for _, next := range g[from] {
			s.indirect.Or(&s.indirect, &reach(next).all)
			s.all.SetBit(&s.all, bit(next), 1)
		}
		s.all.Or(&s.all, &s.indirect)
		return s
	}
	return slices.DeleteFunc(slices.Clone(uses), func(use Use) bool { return reach(use.By).indirect.Bit(bit(use.Of)) == 1 })
}
