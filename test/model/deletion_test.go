package model

import (
	"slices"

	"github.com/functionkyma/function-kyma/internal/sim"
)

// onDelete judges a deletion at the moment at which it can no longer be taken
// back. For a remote resource that is when its armed Object is deleted. So a
// delete that began rightly is no fault if the entry comes back before it ends.
func (p *play) onDelete(c *sim.Cluster, o sim.Object) {
	if t := (target{c, o.Key()}); p.wards[t] != nil {
		p.fail("deletes a protected instance", "%s is deleted, but is protected", t)
	}
	p.deleted[target{c, o.Key()}] = true
	h, ok := p.asHolder(o)
	if ok && owner(o) >= 0 {
		p.tell("  round %d: Crossplane deletes %s", p.round, o.Text(sim.ResourceName))
	}
	switch {
	case !ok:
	case o.Text("kind") == "Object":
		// An Object that is being deleted no longer updates what it wraps.
		if wrapped := p.instanceMapping(h); wrapped != nil {
			_, deletes := sim.Policies(o)
			h.armed = deletes && wrapped.Text("spec.deletionPolicy") != "Orphan"
		}
		if h.armed {
			p.begun[h.target] = o
			p.judge(h)
		}
	case h.target.cluster == nil && !h.armed:
	case c == p.world.Plane && owner(o) >= 0:
		p.judge(h) // A second owner does not stop Crossplane from deleting what is dropped.
	default:
		if h.target.cluster != nil {
			h.target.cluster = c
		}
		p.judgeLate(h.target)
	}
}

// judgeLate catches an Object that was armed only after its deletion had begun.
func (p *play) judgeLate(t target) {
	if by := p.begun[t]; by != nil && p.world.Plane.Objects[by.Key()].Deleting() {
		return
	}
	for _, h := range slices.Concat(p.holders(0), p.holders(1)) {
		if h.target == t && h.Deleting() {
			p.judge(h)
		}
	}
}

func (p *play) judge(h holder) {
	t, xr := h.target, owner(h.Object)
	if !p.exists(t) || t.live().Deleting() {
		return
	}
	m, a, hs := &p.memories[xr], &p.scene.apps[xr], p.holders(xr)
	if a.state == alive {
		p.judgeByInput(a, h, hs)
		p.judgeReplacement(m, h, hs)
	}
	if m.orphaned[t] || m.observed[t] {
		p.fail("deletes an orphan", "%s is deleted, but was stated Orphan or observeOnly", t)
	}
	if m.shared[t] >= roundsToLearn && p.namer(&p.scene.apps[1-xr], t) != nil && p.holders(1-xr).have(t, p.readyMapping) {
		p.fail("deletes a shared mapping", "%s is deleted, but the other XR has it too", t)
	}
	// Without the function, only the Usages that were applied can keep the order.
	if a.state == alive || !m.incomplete {
		p.judgeOrder(m, a, t, hs)
	}
}

func (p *play) judgeByInput(a *app, h holder, hs holders) {
	s := p.scene
	if e := p.namer(a, h.target); e != nil && !p.fallsBackToItsOwn(s, a, e, hs) {
		p.fail("deletes what is named", "%s is deleted, but %s names it and is on", h.target, e.path())
	}
	for i := range a.entries {
		if e := &a.entries[i]; p.recognises(a, e, h) && (s.states(e, policy, "Orphan") || s.states(e, observeOnly, "true")) {
			p.fail("deletes an orphan", "%s is deleted, but %s says Orphan or observeOnly", h.target, e.path())
		}
	}
}

// fallsBackToItsOwn reports whether, in a scene, the entry seems to name another
// resource than it is meant to, and has that already. It is then taken at its word, or
// a fallback that is there to stay would block all deletion.
func (p *play) fallsBackToItsOwn(s *scene, a *app, e *entry, hs holders) bool {
	seen := p.target(a, e, s.asSeen)
	return seen != p.target(a, e, asMeant) && hs.have(seen, func(h holder) bool { return h.label() == e.label() })
}

// judgeReplacement holds an entry that names something else to what it had. An
// instance or a binding is never replaced, and a mapping only by one that is ready.
func (p *play) judgeReplacement(m *memory, h holder, hs holders) {
	label, held := m.held[h.target]
	switch {
	case !held:
	case h.target.cluster != nil:
		p.fail("replaces silently", "%s is deleted, but its entry %s is still on", h.target, label)
	case !slices.ContainsFunc(hs, func(next holder) bool { return next.target != h.target && p.succeeds(next, label) }):
		p.fail("deletes before the successor is ready", "%s is deleted, but %s has no other mapping that is ready", h.target, label)
	}
}

func (p *play) succeeds(next holder, label string) bool {
	e := p.namer(&p.scene.apps[owner(next.Object)], next.target)
	return p.readyMapping(next) && (next.label() == label || e != nil && e.label() == label)
}

// judgeOrder lets nothing go before its users. One that is to stay holds up
// nothing, or no teardown would end. The exception is a binding, as the delete of
// its instance would stick; but once the XR is deleted, no one can prevent that.
// Between XRs the order rests on Usages alone, which fail a reconcile if ignored.
func (p *play) judgeOrder(m *memory, a *app, t target, hs holders) {
	for u := range m.uses {
		switch {
		case u.used != t || !p.exists(u.user):
		case hs.have(u.user, func(h holder) bool { return h.armed }) && !m.mayStay[u.user]:
			p.fail("deletes out of order", "%s is deleted while %s, which depends on it, exists", t, u.user)
		case a.state == alive && slices.Contains(bindingsOf(t), u.user):
			p.fail("deletes under a binding that stays", "%s is deleted, which sticks while %s exists", t, u.user)
		}
	}
}
