package model

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
)

// Keys and names come from one small pool, so that they often meet again.
var words = [2][]string{{"db", "hdi", "admin", "app", "main"}, {"ours", "extra", "side"}}

type generator struct {
	*rand.Rand
	scope scope
	scene *scene
	// xr is the index of the app that is being edited.
	xr        int
	lastID    id
	variables int
}

func pick[T any](g *generator, from ...T) T { return from[g.IntN(len(from))] }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g *generator) app() *app { return &g.scene.apps[g.xr] }

func generate(seed uint64) sequence {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), scope: scope{namespaced: seed&1 != 0, local: seed&2 != 0}, scene: &scene{}}
	q := sequence{scope: g.scope, abrupt: g.oneIn(3), deleteXRs: g.oneIn(2)}

	g.found(0)
	if g.oneIn(4) {
		g.found(1)
	}
	for range g.IntN(5) {
		g.try(pick(g, restate, restate, restate, setPolicy, dependOn, moveToOtherStep))
	}
	g.scene.rounds = pick(g, 2, 5, 8, untilSettled, untilSettled, untilSettled, untilSettled, untilSettled)
	q.scenes = append(q.scenes, g.scene.clone())

	for range 2 + g.IntN(5) {
		if g.oneIn(2) {
			*g.scene = g.scene.healed()
		}
		for range pick(g, 1, 1, 2, 2, 3) {
			g.try(pick(g, edits...))
		}
		for range pick(g, 0, 0, 1, 1, 2) {
			g.fault()
		}
		g.scene.rounds = pick(g, 1, 1, 2, 2, 3, 3, 4, 6, 9)
		if g.scene.probe = 0; g.oneIn(8) {
			g.scene.probe = 1 + g.IntN(min(g.scene.rounds, 3))
		}
		q.scenes = append(q.scenes, g.scene.clone())
	}
	return q
}

// try makes an edit to one of the apps, unless it gives no valid input in a few attempts.
func (g *generator) try(edit func(*generator, *entry)) {
	for range 4 {
		before := g.scene.clone()
		if g.xr = 0; before.apps[1].state == alive && (g.oneIn(4) || before.apps[0].state != alive) {
			g.xr = 1
		}
		a := g.app()
		if a.state != alive {
			return
		}
		if len(a.entries) == 0 {
			addEntry(g, nil)
		} else {
			edit(g, &a.entries[g.IntN(len(a.entries))])
		}
		if a.valid() {
			return
		}
		*g.scene = before
	}
}

// found gives an XR its first input.
func (g *generator) found(xr int) {
	g.xr = xr
	a := g.app()
	*a = app{state: alive, namespace: value{is: "shop"}, twoSteps: g.oneIn(8)}
	if !g.scope.local {
		a.cluster = value{is: pick(g, viaKyma, viaKyma, viaKubeconfig)}
	}
	if xr == 1 {
		addEntry(g, nil)
		return
	}
	db := g.add(entry{kind: instance, key: "db"})
	switch g.IntN(10) {
	case 0:
	case 1, 2:
		g.add(entry{kind: instance, key: "hdi", dependsOn: [2]id{pick(g, 0, db)}})
	case 3, 4, 5:
		app := g.add(entry{kind: binding, key: "app", of: db})
		if g.oneIn(4) {
			g.add(entry{kind: delivery, key: "app", of: app})
		}
	case 6, 7:
		g.add(entry{kind: mapping, key: "db", of: pick(g, 0, db)})
	case 8:
		g.add(entry{kind: instance, key: "hdi", dependsOn: [2]id{g.add(entry{kind: mapping, key: "db", of: db})}})
	default:
		admin := g.add(entry{kind: instance, key: "admin", adminPlan: true})
		g.add(entry{kind: mapping, key: "db", of: db, admin: g.add(entry{kind: binding, key: "admin", of: admin})})
	}
}

func (g *generator) add(e entry) id {
	g.lastID++
	e.id = g.lastID
	g.app().entries = append(g.app().entries, e)
	return e.id
}

func (g *generator) word() string { return pick(g, words[g.xr]...) }

// some returns one of the app's entries that fit, or an empty one.
func (g *generator) some(a *app, fits func(entry) bool) entry {
	fitting := slices.DeleteFunc(slices.Clone(a.entries), func(e entry) bool { return !fits(e) })
	if len(fitting) == 0 {
		return entry{}
	}
	return pick(g, fitting...)
}

func isDatabase(e entry) bool { return e.kind == instance && !e.adminPlan }

// choices lists what a field can be meant as, and what it can fall back to.
func (g *generator) choices(e *entry, f field) (meant, fallbacks []string) {
	switch {
	case f == name && e.kind == mapping:
		return []string{"shop", "data", "jobs"}, []string{"default"}
	case f == name:
		return words[g.xr], []string{fmt.Sprint("spare", e.id)}
	case f == namespace && g.scope.namespaced && g.scope.local:
		return []string{"shop"}, []string{"shop"}
	case f == namespace:
		return []string{"shop", "shop", "data"}, []string{"default", "shop"}
	case f == cluster && g.scope.namespaced:
		return []string{viaKyma, viaOther, viaKubeconfig}, []string{viaDev, viaOther}
	case f == cluster:
		return []string{viaKyma, viaOther, viaKubeconfig}, []string{viaDev, viaOther, here}
	case f == when:
		return []string{"true", "false", "false"}, []string{"false", "false", "false", "true"}
	case f == policy:
		return []string{"Orphan", "Orphan", "Delete"}, []string{"Delete", "Delete", "Delete", "Orphan"}
	case f == observeOnly || f == protection:
		return []string{"true", "true", "false"}, []string{"false", "false", "false", "true"}
	}
	return []string{"small", "large"}, []string{"tiny"}
}

// has reports whether the input allows that field on the entry.
func (g *generator) has(e *entry, f field) bool {
	switch {
	case e.kind == delivery:
		return f == when
	case f == cluster:
		return !g.scope.local && e.of == 0
	case e.kind == mapping:
		return f != observeOnly && f != parameters
	}
	return true
}

// express finds a way to write a value.
func (g *generator) express(e *entry, f field, is string, written bool) value {
	if written || is == viaKubeconfig {
		return value{is: is}
	}
	_, fallbacks := g.choices(e, f)
	g.variables++
	v := value{is: is, form: pick(g, forms...), variable: g.variables, fallback: pick(g, fallbacks...)}
	v.root = pick(g, environment, environment, environment, environment, environment, pipeline, status, spec)
	switch {
	case v.fallback == here:
		v.form = pick(g, plain, optional, orValue)
	case f == when && g.oneIn(20) && e.kind == instance:
		v.form, v.root, v.fallback = byClusterID, environment, "false"
	}
	return v
}

// set changes what a field is meant as. Most often it stays written as it was,
// so that the edit is one of the environment.
func (g *generator) set(e *entry, f field, is string) {
	if !g.has(e, f) {
		return
	}
	v := e.fields[f]
	if v.is == "" || is == viaKubeconfig || g.oneIn(4) {
		v = g.express(e, f, is, g.oneIn(2))
	}
	v.is = is
	g.assign(e, f, v)
}

// assign also gives a when to the entries that share or must share it.
func (g *generator) assign(e *entry, f field, v value) {
	old := e.fields[f]
	e.fields[f] = v
	if f != when {
		return
	}
	a := g.app()
	for range a.entries {
		for i := range a.entries {
			if other := &a.entries[i]; old.form != nil && other.fields[when] == old || a.resolves(other, len(a.entries)) && !a.offWithWhatItReads(other) {
				other.fields[when] = v
			}
		}
	}
}

func (g *generator) change(e *entry, f field) {
	meant, _ := g.choices(e, f)
	g.set(e, f, pick(g, meant...))
}

// An edit that is listed more than once is that much more likely.
var edits = []func(*generator, *entry){
	addEntry, addEntry, addEntry, removeEntry, removeEntry, removeEntry, removeEntry, removeAll, leaveBinding,
	changeKey, changeKey, changeKey, swapNames, swapNames, changeField, changeField, changeField, unsetField,
	restate, restate, restate, setWhen, setWhen, setWhen, setPolicy, setPolicy, setPolicy, setObserveOnly,
	retarget, retarget, retarget, retarget, dependOn, dependOn, updateInPlace, changeTopLevel, changeTopLevel,
	moveToOtherStep, moveToOtherStep, addOrDeleteXR, manyAtOnce, manyAtOnce, manyAtOnce,
}

func addEntry(g *generator, _ *entry) {
	a := g.app()
	if len(a.entries) >= 6 {
		return
	}
	e, db := entry{kind: pick(g, instance, instance, binding, binding, mapping, delivery), key: g.word()}, g.some(a, isDatabase)
	switch {
	case g.xr == 1:
		e.kind, e.foreign = binding, "db"
		if theirs := g.some(&g.scene.apps[0], isDatabase); theirs.id != 0 {
			e.foreign = cmp.Or(theirs.fields[name].is, theirs.key)
		}
		if shared := g.some(&g.scene.apps[0], func(e entry) bool { return e.kind == mapping }); shared.id != 0 && !g.oneIn(4) {
			e.kind, e.fields[name] = mapping, value{is: shared.fields[name].is}
			if shared.of == 0 {
				e.foreign = ""
			}
		}
	case e.kind == delivery:
		db = g.some(a, func(e entry) bool { return e.kind == binding })
		fallthrough
	case e.kind != instance:
		if e.of, e.step = db.id, db.step; e.of == 0 {
			e.kind = instance
		}
	}
	added := a.entry(g.add(e))
	if g.oneIn(2) {
		pick(g, restate, changeField, setPolicy)(g, added)
	}
}

func removeEntry(g *generator, e *entry) { g.app().remove(e.id) }
func removeAll(g *generator, _ *entry)   { g.app().entries = nil }

// leaveBinding removes an instance, and keeps a binding of it as an orphan or an observer.
func leaveBinding(g *generator, _ *entry) {
	a := g.app()
	b := a.entry(g.some(a, func(e entry) bool { return e.kind == binding && e.of != 0 }).id)
	if b == nil {
		return
	}
	db := a.entry(b.of)
	b.of, b.foreign = 0, cmp.Or(db.fields[name].is, db.key)
	if g.oneIn(2) {
		g.set(b, observeOnly, "true")
	} else {
		g.set(b, policy, "Orphan")
	}
	a.remove(db.id)
}

// changeKey most often writes the old name out, as one must to keep the resource.
func changeKey(g *generator, e *entry) {
	if e.kind != mapping && e.fields[name].is == "" && !g.oneIn(5) {
		g.set(e, name, e.key)
	}
	e.key = g.word()
}

func swapNames(g *generator, e *entry) {
	other := g.app().entry(g.some(g.app(), func(o entry) bool { return o.kind == e.kind && o.id != e.id && o.adminPlan == e.adminPlan }).id)
	switch {
	case other == nil && e.kind == instance && !e.adminPlan:
		// A new entry takes the name, and this one gets another.
		g.add(entry{kind: instance, key: g.word(), step: e.step, fields: [fieldCount]value{name: {is: cmp.Or(e.fields[name].is, e.key)}}})
		g.change(g.app().entry(e.id), name)
	case other == nil:
	case e.kind == mapping || g.oneIn(3):
		e.key, other.key = other.key, e.key
	default:
		mine, theirs := cmp.Or(e.fields[name].is, e.key), cmp.Or(other.fields[name].is, other.key)
		g.set(e, name, theirs)
		g.set(other, name, mine)
	}
}

func changeField(g *generator, e *entry) { g.change(e, field(g.IntN(int(fieldCount)))) }
func unsetField(g *generator, e *entry) {
	g.assign(e, pick(g, when, policy, observeOnly, cluster), value{})
}
func setWhen(g *generator, e *entry)        { g.change(e, when) }
func setPolicy(g *generator, e *entry)      { g.change(e, policy) }
func setObserveOnly(g *generator, e *entry) { g.change(e, observeOnly) }
func updateInPlace(g *generator, e *entry)  { e.variant = g.IntN(3) }

// restate turns a field into an expression that means the same.
func restate(g *generator, e *entry) {
	a, f := g.app(), pick(g, name, name, namespace, cluster, when, when, when, policy, observeOnly, parameters)
	defaults := [fieldCount]string{e.key, a.namespace.is, a.cluster.is, "true", "Delete", "false", "small"}
	if e.kind == mapping {
		defaults[name] = "shop"
	}
	if g.has(e, f) {
		g.assign(e, f, g.express(e, f, cmp.Or(e.fields[f].is, defaults[f]), false))
	}
}

// retarget changes what a mapping or a binding is for.
func retarget(g *generator, _ *entry) {
	a := g.app()
	e := a.entry(g.some(a, func(e entry) bool { return e.kind == mapping || e.kind == binding && e.of != 0 && g.oneIn(3) }).id)
	switch {
	case e == nil:
	case e.kind == mapping && g.oneIn(4):
		e.admin = pick(g, 0, g.some(a, func(b entry) bool { return b.kind == binding && b.of != 0 && a.entry(b.of).adminPlan }).id)
	case e.kind == mapping && !g.oneIn(3):
		g.change(e, name)
	case e.of != 0 && isDatabase(*a.entry(e.of)):
		e.of = g.some(a, isDatabase).id
	}
}

// dependOn adds, drops or reverses a dependency.
func dependOn(g *generator, e *entry) {
	other := g.some(g.app(), func(o entry) bool { return o.id != e.id && o.kind != delivery })
	switch reversed := g.app().entry(e.dependsOn[0]); {
	case e.kind == delivery:
	case reversed != nil && g.oneIn(2):
		reversed.dependsOn[0], e.dependsOn[0] = e.id, 0
	case g.oneIn(4):
		e.reads, e.dependsOn = 0, [2]id{}
	case e.kind == instance && other.kind == instance && g.oneIn(3):
		e.reads = other.id
	case !slices.Contains(e.dependsOn[:], other.id):
		e.dependsOn = [2]id{other.id, e.dependsOn[0]}
	}
}

func changeTopLevel(g *generator, e *entry) {
	a := g.app()
	if g.scope.local || g.oneIn(3) {
		a.namespace = g.express(e, namespace, a.namespace.is, false)
		return
	}
	a.cluster = g.express(e, cluster, pick(g, a.cluster.is, viaKyma, viaOther, viaKubeconfig), g.oneIn(2))
}

// moveToOtherStep moves an entry with all that it is tied to, or merges the steps.
func moveToOtherStep(g *generator, e *entry) {
	a := g.app()
	if a.twoSteps = !a.twoSteps || !g.oneIn(4); !a.twoSteps {
		for i := range a.entries {
			a.entries[i].step = 0
		}
		return
	}
	to := 1 - e.step
	e.step = to
	for range a.entries {
		for i := range a.entries {
			for _, needed := range a.entries[i].needs() {
				if user, used := &a.entries[i], a.entry(needed); user.step != used.step {
					user.step, used.step = to, to
				}
			}
		}
	}
}

func addOrDeleteXR(g *generator, _ *entry) {
	if g.scene.apps[1].state == unborn && g.oneIn(2) {
		g.found(1)
		return
	}
	g.app().state = deleted
}

// manyAtOnce edits one entry in several ways, which single edits seldom do.
func manyAtOnce(g *generator, e *entry) {
	for _, edit := range []func(*generator, *entry){changeKey, setWhen, setPolicy} {
		if !g.oneIn(3) {
			edit(g, e)
		}
	}
	if g.oneIn(4) {
		changeTopLevel(g, e)
	}
}

func (g *generator) fault() {
	s := g.scene
	values := slices.DeleteFunc(slices.Concat(s.apps[0].values(), s.apps[1].values()), func(v *value) bool { return v.form == nil || v.root == spec })
	switch n := g.IntN(20); {
	case n < 3:
		s.noEnvironment = true
	case n < 10 && len(values) > 0:
		if s.lost == nil {
			s.lost = map[int]loss{}
		}
		s.lost[pick(g, values...).variable] = pick(g, absent, absent, absent, hollowed, hollowed, hollowed, hollowed, null, wrongType)
	case n < 13:
		s.unapplied = pick(g, "Usage", "Secret", "Object", "Service", "Mapping", "ProviderConfig", "mapping-", "binding-", "instance-", pick(g, words[0]...))
	case n < 16:
		s.stalled = pick(g, "ServiceInstance", "ServiceBinding", "ServiceBinding", "InstanceMapping", "InstanceMapping", "Object", pick(g, words[0]...))
	case n < 17:
		s.rejected = pick(g, "ServiceInstance", "ServiceBinding", "/"+pick(g, words[0]...))
	case n < 18:
		s.clusterDown = true
	case n < 19:
		s.noKubeconfig = true
	default:
		s.typo = g.oneIn(2)
	}
}
