package model

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/functionkyma/function-kyma/internal/sim"
)

const (
	protectedLeftover situation = "a protected instance that no entry names"
	lostInstance      situation = "a protected instance that has vanished"
	refusedDelete     situation = "the delete of a protected XR"
	liftedProtection  situation = "a protection that is lifted"
)

// All the other rules hold too.
func TestModelOfProtection(t *testing.T) {
	testModel(t, generateProtected, *count/2, []situation{protectedLeftover, lostInstance, refusedDelete, liftedProtection})
}

// generateProtected adds to a sequence what users say of protection, and instances that vanish.
func generateProtected(seed uint64) sequence {
	q, g := generate(seed), &generator{Rand: rand.New(rand.NewPCG(seed, 2)), variables: 1000}
	state := func(is ...string) value {
		v := g.express(&entry{}, protection, pick(g, is...), g.oneIn(2))
		if v.is == "" {
			return value{}
		}
		return v
	}
	var top value
	if g.oneIn(5) {
		top = state("true")
	}
	stated := map[id]value{}
	for n := range q.scenes {
		s := &q.scenes[n]
		if g.oneIn(10) {
			top = state("", "true", "false")
		}
		s.apps[0].protection = top
		for i := range s.apps[0].entries {
			e := &s.apps[0].entries[i]
			if _, known := stated[e.id]; !known {
				stated[e.id] = state("true", "true", "true", "")
			} else if g.oneIn(5) {
				stated[e.id] = state("", "", "true", "false")
			}
			if e.kind == instance {
				e.protection = stated[e.id]
			}
		}
		if s.allowed = g.oneIn(20); g.oneIn(6) {
			s.vanishes = pick(g, "db", "db", pick(g, words[0]...))
		}
	}
	return q
}

// A ward is an instance whose protection the function has had the chance to store.
type ward struct {
	id, uid string
	// label is that of the entry which had it last.
	label string
	// guarded is true once the XR has been ready with it.
	guarded bool
}

func (a *app) protectionOf(e *entry) value { return cmp.Or(e.protection, a.protection) }

// stageProtection sets the annotation, and lets an instance vanish.
func (p *play) stageProtection(s *scene) {
	if xr := p.xrs[0]; xr != nil {
		xr.Object.Set("metadata.annotations", nil)
		if s.allowed {
			p.reached[liftedProtection] = p.reached[liftedProtection] || len(p.wards) > 0
			clear(p.wards)
		}
	}
	for t, w := range p.wards {
		if t.live().Text("metadata.uid") == w.uid && picks(s.vanishes, t.key) {
			delete(t.cluster.Objects, t.key)
			p.reached[lostInstance], p.vanished = true, true
		}
	}
}

// releaseWards runs before a reconcile of the first XR, and ends what the user has lifted.
func (p *play) releaseWards(hs holders) {
	s, a := p.scene, &p.scene.apps[0]
	for _, c := range p.world.Clusters() {
		for _, o := range c.All("ServiceInstance") {
			p.ids[o.Text("status.instanceID")] = true
		}
	}
	if s.allowed {
		p.xrs[0].Object.Set("metadata.annotations[kyma.fn.crossplane.io/allow-deletion]", strings.Join(slices.Sorted(maps.Keys(p.ids)), ","))
	}
	maps.DeleteFunc(p.wards, func(t target, w *ward) bool {
		hs.have(t, func(h holder) bool { w.label = h.label(); return h.managing() })
		lifted := slices.ContainsFunc(a.entries, func(e entry) bool {
			v := a.protectionOf(&e)
			// An entry that is off never learns its cluster.
			names := p.target(a, &e, asMeant).key == t.key || p.target(a, &e, s.asSeen).key == t.key
			return e.kind == instance && v.is == "false" && s.present(v) && (names || e.label() == w.label)
		})
		p.reached[liftedProtection] = p.reached[liftedProtection] || lifted
		p.reached[protectedLeftover] = p.reached[protectedLeftover] || p.namer(a, t) == nil
		return lifted
	})
}

// adoptWards runs after a reconcile of the first XR that was applied whole.
func (p *play) adoptWards(before holders) {
	s, a := p.scene, &p.scene.apps[0]
	for i := range a.entries {
		e := &a.entries[i]
		t, v := p.target(a, e, asMeant), a.protectionOf(e)
		if e.kind != instance || s.allowed || v.is != "true" || !s.present(v) || !s.sure(a.placing(e)...) || s.asSeen(e.fields[observeOnly]) == "true" || p.wards[t] != nil {
			continue
		}
		if before.have(t, func(h holder) bool { return h.label() == e.label() && h.managing() && sawProvisioned(h) }) && p.holders(0).have(t, holder.managing) {
			p.wards[t] = &ward{id: t.live().Text("status.instanceID"), uid: t.live().Text("metadata.uid"), label: e.label()}
		}
	}
	for _, w := range p.wards {
		w.guarded = w.guarded || p.xrs[0].Ready()
	}
}

// sawProvisioned reports whether a holder shows its instance as it is, and with an ID.
func sawProvisioned(h holder) bool {
	seen, live := h.Object, h.target.live()
	if h.Text("kind") == "Object" {
		seen = h.Map("status.atProvider.manifest")
	}
	return seen.Text("status.ready") == "True" && seen.Text("metadata.uid") == live.Text("metadata.uid") && !live.Deleting()
}

// checkWards runs after each round.
func (p *play) checkWards() {
	for t, w := range p.wards {
		if live := t.live(); live != nil && live.Text("metadata.uid") != w.uid {
			p.fail("makes a protected instance anew", "%s is made again, but nobody has accepted the loss of %s", t, w.id)
		}
	}
}

// deleteXR reports whether the XR is gone. Only a guard may refuse that.
func (p *play) deleteXR(i int) bool {
	xr := p.xrs[i]
	armed := p.holders(i)
	if err := p.world.Delete(xr); err != nil {
		if p.reached[refusedDelete] = true; i != 0 || !p.protects() {
			p.fail("cannot delete the XR", "%v", err)
		}
		return false
	}
	for t, w := range p.wards {
		if w.guarded && i == 0 {
			p.fail("lets a protected XR be deleted", "%s was ready with %s, and is deleted", appNames[i], t)
		}
	}
	// An XR that goes before its guard is in force leaves what it protects behind.
	if slices.ContainsFunc(armed, isSafeguarded) {
		p.memories[i].incomplete = true
	}
	return true
}

func isSafeguarded(h holder) bool {
	return h.Text("metadata.annotations[kyma.fn.crossplane.io/disarmed]") != ""
}

// protects reports whether any scene speaks of protection.
func (q *sequence) protects() bool {
	return slices.ContainsFunc(q.scenes, func(s scene) bool {
		return s.apps[0].protection.is != "" || slices.ContainsFunc(s.apps[0].entries, func(e entry) bool { return e.protection.is != "" })
	})
}

// waitsForProtection reports whether an XR gives a reason of protection that has a cause.
func (p *play) waitsForProtection(xr *sim.XR) bool {
	reason, _ := xr.Why()
	return p.vanished || reason == "DeletionProtected" && p.protects()
}
