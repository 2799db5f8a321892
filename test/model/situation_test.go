package model

import "slices"

// A situation is one in which the function must keep a resource that it could
// take for a leftover. A run counts them, as a generator that no longer reaches
// one would otherwise pass unnoticed.
type situation string

const (
	heldEntry       situation = "an entry that cannot be applied"
	disarming       situation = "Orphan or observeOnly for an armed resource"
	factsNotSure    situation = "a when or a policy that is not sure"
	perhapsMeant    situation = "a new key whose target is not sure"
	awaitsSuccessor situation = "a mapping that waits for its successor"
	terminatingUser situation = "a leftover whose user is terminating"
	usedByOtherXR   situation = "a leftover that another XR uses"
	stayingBinding  situation = "a leftover with a binding that stays"
	localOrphan     situation = "a leftover that is a local orphan"
)

var situations = []situation{heldEntry, disarming, factsNotSure, perhapsMeant, awaitsSuccessor, terminatingUser, usedByOtherXR, stayingBinding, localOrphan}

func (p *play) noteSituations(xr int, hs holders) {
	m, s, a := &p.memories[xr], p.scene, &p.scene.apps[xr]
	note := func(what situation, holds bool) {
		if holds {
			p.reached[what] = true
		}
	}
	for _, h := range hs {
		if !h.managing() || !p.exists(h.target) {
			continue
		}
		if e := p.namer(a, h.target); e != nil {
			note(heldEntry, !s.present(e.fields[parameters]) || !s.present(a.placing(e)...))
			note(disarming, h.armed && (s.states(e, policy, "Orphan") || s.states(e, observeOnly, "true")))
			note(factsNotSure, !s.sure(append(a.whens(e), e.fields[policy], e.fields[observeOnly])...))
			note(perhapsMeant, h.label() != e.label() && !s.sure(a.placing(e)...))
			continue
		}
		_, held := m.held[h.target]
		note(heldEntry, held && h.target.cluster != nil)
		note(awaitsSuccessor, held && h.target.cluster == nil)
		note(usedByOtherXR, p.xrs[1-xr] != nil && p.usedByOther(h))
		note(localOrphan, h.target.cluster == p.world.Plane && m.orphaned[h.target])
		for u := range m.uses {
			if u.used == h.target {
				note(terminatingUser, hs.have(u.user, holder.Deleting))
				note(stayingBinding, (m.orphaned[u.user] || m.observed[u.user]) && slices.Contains(bindingsOf(u.used), u.user))
			}
		}
	}
}
