package model

import (
	"cmp"
	"slices"

	"github.com/functionkyma/function-kyma/internal/sim"
)

// checkReport runs once the faults have stopped and the world has settled. An
// XR is Available and has all that it names, or there is a cause for it to wait.
func (p *play) checkReport() {
	for i, xr := range p.xrs {
		if xr == nil || p.failure != nil {
			continue
		}
		a := &p.scene.apps[i]
		reason, message := xr.Why()
		if reason != "Available" {
			if !p.mayWait(i) && !p.waitsForProtection(xr) {
				p.fail("waits without a cause", "%s reports %s: %s", appNames[i], reason, message)
			}
			continue
		}
		for n := range a.entries {
			if e := &a.entries[n]; e.kind != delivery && a.on(e) && !p.exists(p.target(a, e, asMeant)) {
				p.fail("available without a resource", "%s is Available, but what %s names does not exist", appNames[i], e.path())
			}
		}
	}
}

// mayWait reports whether one of the documented causes to wait holds.
func (p *play) mayWait(xr int) bool {
	a, hs := &p.scene.apps[xr], p.holders(xr)
	// The operator does not repeat an update that BTP has failed.
	if slices.ContainsFunc(slices.Concat(hs, p.holders(1-xr)), updateFailed) {
		return true
	}
	for i := range a.entries {
		if e := &a.entries[i]; p.guessed(a, e) || p.armsByGuess(a, e, hs) || a.on(e) && e.kind != delivery && (p.lacksReferent(a, e) || p.refused(a, e, hs)) {
			return true
		}
	}
	// What a deleted XR still has of a mapping cannot switch to Orphan, to share it.
	unshared := func(h holder) bool { return p.xrs[1-xr] == nil && p.namer(a, h.target) != nil }
	if p.takesFromOtherStep(a, hs) || slices.ContainsFunc(p.holders(1-xr), unshared) {
		return true
	}
	// What has left the input waits for a binding that stays, or for the other XR.
	return slices.ContainsFunc(hs, func(h holder) bool {
		return (p.namer(a, h.target) == nil || h.Deleting() || h.target.live().Deleting()) && (bindingsOf(h.target) != nil || p.usedByOther(h))
	})
}

func updateFailed(h holder) bool {
	return h.target.live().Condition("Succeeded").Text("reason") == "UpdateFailed"
}

// guessed reports whether the entry would take something away by a value that
// is never sure, even with the whole environment.
func (p *play) guessed(a *app, e *entry) bool {
	return !p.scene.sure(a.placing(e)...) || slices.ContainsFunc([]value{e.fields[when], e.fields[policy], e.fields[observeOnly], a.protectionOf(e)}, func(v value) bool {
		return !p.scene.sure(v) && (v.is == "false" || v.is == "Delete")
	})
}

// armsByGuess reports whether the entry would arm an orphan while it is not sure
// that it is on. A guess changes no policy toward deletion.
func (p *play) armsByGuess(a *app, e *entry, hs holders) bool {
	t := p.target(a, e, asMeant)
	return !p.scene.sure(a.whens(e)...) && e.fields[policy].is != "Orphan" && p.exists(t) && !hs.have(t, func(h holder) bool { return h.armed })
}

// lacksReferent reports whether the entry refers to a resource that it does not
// create, and that is missing or on its way out.
func (p *play) lacksReferent(a *app, e *entry) bool {
	lacks := func(t target) bool { return t.live().Text("status.ready") != "True" || t.live().Deleting() }
	if e.foreign != "" && lacks(p.instanceOf(a, e)) {
		return true
	}
	t := p.target(a, e, asMeant)
	return e.fields[observeOnly].is == "true" && lacks(t) || t.live().Deleting() && bindingsOf(t) != nil
}

func (p *play) instanceOf(a *app, e *entry) target {
	if e.of != 0 {
		return p.target(a, a.entry(e.of), asMeant)
	}
	stated := *e
	stated.kind, stated.fields[name] = instance, value{is: e.foreign}
	return p.target(a, &stated, asMeant)
}

// refused reports whether the entry asks for a change that cannot be made in
// place. That may stem from a fallback that created another resource than was meant.
func (p *play) refused(a *app, e *entry, hs holders) bool {
	t := p.target(a, e, asMeant)
	if e.kind == mapping {
		return false
	}
	if slices.ContainsFunc(hs, func(h holder) bool { return h.label() == e.label() && h.manages && h.target != t }) {
		return true
	}
	live := t.live()
	if live == nil || e.kind == instance {
		return false
	}
	instanceKey := "ServiceInstance " + cmp.Or(live.Text("spec.serviceInstanceNamespace"), live.Text("metadata.namespace")) + "/" + live.Text("spec.serviceInstanceName")
	return instanceKey != p.instanceOf(a, e).key || live.Text("spec.parameters.size") != e.fields[parameters].is
}

// takesFromOtherStep reports whether an entry names a resource that an entry of
// the other step has, or that is composed under its key. That may be refused as
// invalid, as only entries of one step can pass a resource on.
func (p *play) takesFromOtherStep(a *app, hs holders) bool {
	for _, giver := range a.entries {
		for _, taker := range a.entries {
			if taker.step != giver.step && hs.have(p.target(a, &taker, p.scene.asSeen), func(h holder) bool {
				return h.label() == giver.label() || h.Text(sim.ResourceName) == giver.label()
			}) {
				return true
			}
		}
	}
	return false
}

func (p *play) usedByOther(h holder) bool {
	for _, u := range p.world.Plane.Objects {
		if of, _ := p.world.Ends(u); of != "" && of == h.Key() && owner(u) != owner(h.Object) {
			return true
		}
	}
	return false
}

// checkTeardown runs once all entries or all XRs are gone and the world has
// settled. What is left was to be orphaned, or is blocked by a binding that stays.
func (p *play) checkTeardown() {
	for i, m := range p.memories {
		// An XR that is deleted while its Usages are missing goes in no order.
		if p.failure != nil || p.scene.apps[i].state == deleted && m.incomplete {
			return
		}
	}
	blocked := p.blocked()
	for _, t := range p.survivors() {
		if !blocked[t] && bindingsOf(t) == nil && (t.live().Deleting() || !p.mayStay(t)) {
			p.fail("teardown leaves a resource", "%s is left, but was not to be orphaned", t)
		}
	}
	if len(blocked) > 0 {
		return // Its Object, its Usages and its connection are left with it.
	}
	for _, o := range p.world.Plane.All("") {
		h, isHolder := p.asHolder(o)
		localOrphan := isHolder && h.target.live() != nil && o.Text("kind") != "Object" && !o.Deleting()
		if o.Get(sim.ResourceName) != nil && !localOrphan {
			p.fail("teardown does not end", "%s is left", o.Key())
		}
	}
}

func (p *play) survivors() []target {
	var all []target
	for _, c := range p.world.Clusters() {
		for _, o := range slices.Concat(c.All("ServiceBinding"), c.All("ServiceInstance")) {
			all = append(all, target{c, o.Key()})
		}
	}
	for _, key := range p.world.Mappings() {
		all = append(all, target{key: key})
	}
	return all
}

func (p *play) mayStay(t target) bool {
	first, known := p.memories[0].mayStay[t]
	second, knownToo := p.memories[1].mayStay[t]
	// A mapping is set to Orphan until the function has seen its credentials work.
	return first || second || t.cluster == nil && !known && !knownToo
}

// blocked returns the instances that are to go but have a binding, and all that they use. An XR
// that keeps one must say so. A binding counts too if its XR went just as a correction came too late.
func (p *play) blocked() map[target]bool {
	blocked, users := map[target]bool{}, map[string]bool{}
	for i, xr := range p.xrs {
		for _, h := range p.holders(i) {
			live := h.target.live()
			tooLate := xr == nil && h.Deleting() && p.memories[i].corrected[h.target] && h.changesBinding(live) && live.Text("status.bindingID") != ""
			if !h.armed || bindingsOf(h.target) == nil && !tooLate {
				continue
			}
			blocked[h.target], users[h.Key()] = true, true
			if xr == nil || h.Deleting() {
				continue
			}
			if reason, _ := xr.Why(); reason == "Available" {
				p.fail("keeps without saying why", "%s is Available, but keeps %s for a binding that stays", appNames[i], h.target)
			}
		}
	}
	for known := 0; known < len(users); {
		known = len(users)
		for _, u := range p.world.Plane.Objects {
			if of, by := p.world.Ends(u); users[by] {
				users[of] = true
			}
		}
	}
	for key := range users {
		if h, ok := p.asHolder(p.world.Plane.Objects[key]); ok {
			blocked[h.target] = true
		}
	}
	return blocked
}
