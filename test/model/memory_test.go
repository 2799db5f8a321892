package model

import (
	"maps"
	"slices"

	"github.com/functionkyma/function-kyma/internal/sim"
)

// A memory is what one XR's function has had the chance to learn. The function
// has no state but what it composes, so it is held to a fact only once it could
// read the fact and store it. Where that is in doubt, the function is let off.
type memory struct {
	// orphaned and observed have what was stated Orphan or observeOnly.
	//
	// A statement counts once the function could read it (the values are there
	// and the input is valid) while it managed the resource, and all that it then
	// desired for that resource was applied. It ends when an entry names the
	// resource and readably says otherwise, or when the resource is let go. It
	// belongs to the resource, whatever becomes of the key.
	orphaned, observed map[target]bool
	// held has the resources whose entry has been on ever since it named them,
	// with its label. They stay even if that entry now names something else.
	held map[target]string
	// uses has the dependencies that the function has had the chance to record.
	uses map[use]bool
	// shared counts the calm rounds for which the other XR has had the same mapping.
	shared map[target]int
	// mayStay says whether a teardown may leave a resource behind. Any Orphan or
	// observeOnly allows that, even one that is a fallback, until the XR has been
	// Available with a sure Delete.
	mayStay map[target]bool
	// corrected has the bindings with a change under way, which the function last saw without an ID.
	corrected map[target]bool
	// incomplete is true if the last response was applied in part.
	incomplete bool
}

type use struct{ user, used target }

// roundsToLearn is how long a function may take to read something through an
// Object, and to get the outcome onto an InstanceMapping.
const roundsToLearn = 3

func newMemory() memory {
	return memory{
		orphaned: map[target]bool{}, observed: map[target]bool{}, held: map[target]string{},
		uses: map[use]bool{}, shared: map[target]int{}, mayStay: map[target]bool{},
	}
}

// forget runs before a reconcile, and ends what the input no longer says.
func (p *play) forget(xr int, hs holders) {
	m, s, a := &p.memories[xr], p.scene, &p.scene.apps[xr]
	on := map[string]*entry{}
	for i := range a.entries {
		e := &a.entries[i]
		if a.on(e) && e.fields[observeOnly].is != "true" {
			on[e.label()] = e
		}
		for _, t := range []target{p.target(a, e, asMeant), p.target(a, e, s.asSeen)} {
			if v := e.fields[policy]; s.present(v) && v.is != "Orphan" {
				delete(m.orphaned, t)
			}
			if v := e.fields[observeOnly]; s.present(v) && v.is != "true" {
				delete(m.observed, t)
			}
			if m.held[t] != e.label() {
				delete(m.held, t) // Another entry has taken it.
			}
			p.forgetUses(m, a, e, t, hs)
		}
		for _, h := range hs {
			if h.label() == e.label() {
				p.forgetUses(m, a, e, h.target, hs)
			}
		}
		p.allowToStay(m, a, e, hs)
	}

	gone := func(t target, _ bool) bool { return !hs.have(t, holder.staying) }
	maps.DeleteFunc(m.orphaned, gone)
	maps.DeleteFunc(m.observed, gone)
	maps.DeleteFunc(m.held, func(t target, label string) bool { return on[label] == nil || gone(t, true) })
	// A user that was let go leaves no trace, so it binds nothing that is removed later.
	maps.DeleteFunc(m.uses, func(u use, _ bool) bool {
		return !p.exists(u.user) || gone(u.used, true) || !hs.have(u.user, func(h holder) bool { return h.manages }) && p.namer(a, u.used) != nil
	})
}

// forgetUses ends the dependencies that the user's entry no longer states. One on
// an entry that has another resource than it names may go to either.
func (p *play) forgetUses(m *memory, a *app, e *entry, user target, hs holders) {
	maps.DeleteFunc(m.uses, func(u use, _ bool) bool {
		return u.user == user && !slices.Contains(bindingsOf(u.used), user) && !slices.ContainsFunc(e.needs(), func(i id) bool {
			used := a.entry(i)
			hasOther := slices.ContainsFunc(hs, func(h holder) bool { return h.managing() && h.label() == used.label() && h.target != u.used })
			return p.target(a, used, asMeant) == u.used && !hasOther && (a.on(used) || !a.on(e))
		})
	})
}

func (p *play) allowToStay(m *memory, a *app, e *entry, hs holders) {
	s := p.scene
	t := p.target(a, e, s.asSeen)
	for _, h := range hs {
		// An entry that returns while its Object is being deleted may stop that deletion.
		returns := h.Deleting() && h.Text("kind") == "Object" && h.Text(sim.ResourceName) == e.label() && (a.on(e) || !s.present(a.whens(e)...))
		// A guess does not arm the new Object to which a resource is handed over.
		handedOver := h.target == t && h.connection() != a.connection(e).is && !s.sure(append(a.whens(e), e.fields[policy], e.fields[observeOnly])...)
		// A mapping that is off cannot learn the ID of a database that has none yet.
		unnamed := e.kind == mapping && h.target.cluster == nil && t == target{} && e.fields[policy].is == "Orphan" && !a.on(e)
		if returns || handedOver || unnamed {
			m.mayStay[h.target] = true
		}
	}
	if s.present(e.fields[policy], e.fields[observeOnly]) && e.fields[policy].is != "Orphan" && e.fields[observeOnly].is != "true" {
		return
	}
	m.mayStay[p.target(a, e, asMeant)], m.mayStay[p.target(a, e, s.asSeen)] = true, true
	for _, h := range hs {
		// To spare too much is no fault while it is open which resource is meant.
		if h.label() == e.label() || !s.sure(a.placing(e)...) {
			m.mayStay[h.target] = true
		}
	}
}

// namer returns the entry that is meant to be on and to name the target, or nil.
func (p *play) namer(a *app, t target) *entry {
	for i := range a.entries {
		if e := &a.entries[i]; a.state == alive && a.on(e) && p.target(a, e, asMeant) == t {
			return e
		}
	}
	return nil
}

// recognises reports whether the function can tell that e names what h holds,
// or at least that it may. With a new key and a new connection at once, it cannot.
func (p *play) recognises(a *app, e *entry, h holder) bool {
	return p.scene.sure(a.placing(e)...) && p.target(a, e, asMeant) == h.target &&
		(h.label() == e.label() || h.connection() == a.connection(e).is || e.kind == mapping)
}

// identifies reports whether it can also be certain by now. Under a new key that
// takes a working connection and, for a mapping, the time to read its IDs.
func (p *play) identifies(a *app, e *entry, h holder) bool {
	switch {
	case !p.recognises(a, e, h):
		return false
	case h.label() == e.label():
		return true
	case e.kind == mapping:
		return p.scene.calm() && p.round > roundsToLearn
	}
	return !p.scene.noKubeconfig
}

// states reports whether e readably gives a field that text.
func (s *scene) states(e *entry, f field, text string) bool {
	return e.fields[f].is == text && s.present(e.fields[f])
}

// remember runs after a response was applied, wholly or in part.
func (p *play) remember(xr int, before holders) {
	m, s, a, after := &p.memories[xr], p.scene, &p.scene.apps[xr], p.holders(xr)
	m.incomplete, m.corrected = p.unapplied != nil, corrections(after)
	reason, _ := p.xrs[xr].Why()
	available := reason == "Available" && s.calm()

	for i := range a.entries {
		e := &a.entries[i]
		t := p.target(a, e, asMeant)
		recognised := func(h holder) bool { return h.managing() && p.identifies(a, e, h) }
		if (before.have(t, recognised) || after.have(t, recognised)) && p.reaches(t) {
			m.orphaned[t] = m.orphaned[t] || s.states(e, policy, "Orphan")
			m.observed[t] = m.observed[t] || s.states(e, observeOnly, "true")
		}
		if !a.on(e) || m.incomplete || !after.have(t, func(h holder) bool { return recognised(h) && h.label() == e.label() }) {
			continue
		}
		if t.live().Text("status.ready") == "True" || after.have(t, p.readyMapping) {
			m.held[t] = e.label()
		}
		if available && s.sure(e.fields[:]...) && e.fields[policy].is != "Orphan" && e.fields[observeOnly].is != "true" {
			m.mayStay[t] = false
		}
		// An entry that waits or is refused may not have recorded a dependency that is new.
		if created := !before.have(t, holder.managing); available || created && s.calm() {
			p.rememberUses(m, a, e, after)
		}
	}
	p.rememberSharing(xr, after)
}

func corrections(hs holders) map[target]bool {
	corrected := map[target]bool{}
	for _, h := range hs {
		if seen := h.Map("status.atProvider.manifest"); h.changesBinding(seen) && seen.Text("status.bindingID") == "" {
			corrected[h.target] = true
		}
	}
	return corrected
}

// reaches reports whether what was desired for a target in this round takes effect.
func (p *play) reaches(t target) bool {
	// Only provider-kubernetes gets a policy onto an InstanceMapping that it wraps.
	if t.cluster == nil && p.scope.namespaced && p.scene.stalled+p.scene.unapplied != "" {
		return false
	}
	return !slices.ContainsFunc(p.unapplied, func(o sim.Object) bool {
		h, ok := p.asHolder(o)
		return ok && h.target == t
	})
}

func (p *play) rememberUses(m *memory, a *app, e *entry, hs holders) {
	for _, i := range e.needs() {
		used := a.entry(i)
		t := p.target(a, used, asMeant)
		if a.on(used) && hs.have(t, func(h holder) bool { return h.managing() && h.label() == used.label() }) {
			m.uses[use{p.target(a, e, asMeant), t}] = true
		}
	}
}

// rememberSharing follows docs/life-cycle.md: another XR's mapping counts once
// it is Ready, and two XRs that go at the same moment leave theirs behind.
func (p *play) rememberSharing(xr int, ours holders) {
	m, theirs := &p.memories[xr], p.holders(1-xr)
	maps.DeleteFunc(m.shared, func(t target, _ int) bool { return !ours.have(t, holder.staying) || !theirs.have(t, p.readyMapping) })
	for _, h := range ours {
		if h.target.cluster != nil || !theirs.have(h.target, func(holder) bool { return true }) {
			continue
		}
		m.mayStay[h.target] = true
		if p.scene.calm() && theirs.have(h.target, p.readyMapping) && p.namer(&p.scene.apps[xr], h.target) != nil {
			m.shared[h.target]++
		}
	}
}
