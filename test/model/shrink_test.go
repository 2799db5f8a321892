package model

import (
	"maps"
	"slices"

	"github.com/functionkyma/function-kyma/internal/sim"
)

// shrink makes a sequence simpler for as long as it fails in the same way.
func shrink(q sequence, f sim.Function, kind string) sequence {
	for progress := true; progress; {
		progress = false
		for _, simplify := range simplifications(q) {
			simpler := q
			simpler.scenes = nil
			for _, s := range q.scenes {
				simpler.scenes = append(simpler.scenes, s.clone())
			}
			simplify(&simpler)
			if simpler.equal(q) || !simpler.valid() {
				continue
			}
			if failed := newPlay(simpler, f).run(); failed != nil && failed.kind == kind {
				q, progress = simpler, true
			}
		}
	}
	return q
}

func (q sequence) valid() bool {
	return len(q.scenes) > 0 && !slices.ContainsFunc(q.scenes, func(s scene) bool { return !s.apps[0].valid() || !s.apps[1].valid() })
}

func (q sequence) equal(other sequence) bool {
	return q.abrupt == other.abrupt && q.deleteXRs == other.deleteXRs && slices.EqualFunc(q.scenes, other.scenes, func(a, b scene) bool {
		return a.faults == b.faults && a.rounds == b.rounds && a.probe == b.probe && maps.Equal(a.lost, b.lost) &&
			slices.EqualFunc(a.apps[:], b.apps[:], func(a, b app) bool {
				return a.state == b.state && a.twoSteps == b.twoSteps && a.cluster == b.cluster && a.namespace == b.namespace && slices.Equal(a.entries, b.entries)
			})
	})
}

// simplifications lists changes that each make a sequence simpler or leave it
// as it is, the boldest first.
func simplifications(q sequence) []func(*sequence) {
	var all []func(*sequence)
	for i := range slices.Backward(q.scenes) {
		all = append(all, func(q *sequence) {
			if i < len(q.scenes) {
				q.scenes = slices.Delete(q.scenes, i, i+1)
			}
		})
	}
	for _, change := range appSimplifications(q) {
		all = append(all, func(q *sequence) {
			for i := range q.scenes {
				change(&q.scenes[i].apps)
			}
		})
	}
	for i, s := range q.scenes {
		for _, change := range sceneSimplifications(s) {
			all = append(all, func(q *sequence) {
				if i < len(q.scenes) {
					change(&q.scenes[i])
				}
			})
		}
	}
	return append(all, func(q *sequence) { q.abrupt = false }, func(q *sequence) { q.deleteXRs = false })
}

func sceneSimplifications(s scene) []func(*scene) {
	all := []func(*scene){
		func(s *scene) { s.noEnvironment = false },
		func(s *scene) { s.clusterDown, s.noKubeconfig, s.typo, s.rejected = false, false, false, "" },
		func(s *scene) { s.stalled = "" },
		func(s *scene) { s.unapplied = "" },
		func(s *scene) { s.probe = 0 },
		func(s *scene) { s.rounds = min(s.rounds, 1) },
		func(s *scene) {
			if s.rounds > 1 && s.rounds < untilSettled {
				s.rounds--
			}
		},
	}
	for _, variable := range slices.Sorted(maps.Keys(s.lost)) {
		all = append(all, func(s *scene) { delete(s.lost, variable) })
	}
	return all
}

// appSimplifications are made in all scenes at once, so that they add no edit.
func appSimplifications(q sequence) []func(*[2]app) {
	all := []func(*[2]app){func(apps *[2]app) { apps[1] = app{} }}
	var ids []id
	for _, s := range q.scenes {
		for _, e := range slices.Concat(s.apps[0].entries, s.apps[1].entries) {
			ids = append(ids, e.id)
		}
	}
	slices.Sort(ids)
	ids = slices.Compact(ids)

	inApps := func(change func(*app)) {
		all = append(all, func(apps *[2]app) { change(&apps[0]); change(&apps[1]) })
	}
	for _, i := range slices.Backward(ids) {
		inApps(func(a *app) { a.remove(i) })
	}
	inApps(func(a *app) {
		a.twoSteps = false
		for i := range a.entries {
			a.entries[i].step = 0
		}
	})
	inApps(func(a *app) { a.namespace = value{is: a.namespace.is} })
	inApps(func(a *app) { a.cluster = value{is: a.cluster.is} })
	inApps(func(a *app) {
		if a.cluster.is != "" {
			a.cluster = value{is: viaKyma}
		}
	})
	for _, i := range ids {
		inEntry := func(change func(*entry)) {
			inApps(func(a *app) {
				if e := a.entry(i); e != nil {
					change(e)
				}
			})
		}
		inEntry(func(e *entry) { e.variant = 0 })
		inEntry(func(e *entry) { e.admin = 0 })
		inEntry(func(e *entry) { e.reads = 0 })
		inEntry(func(e *entry) { e.dependsOn = [2]id{} })
		for f := range fieldCount {
			inEntry(func(e *entry) { e.fields[f] = value{} })
			inEntry(func(e *entry) { e.fields[f] = value{is: e.fields[f].is} })
		}
	}
	return all
}
