package scenario

import (
	"testing"

	"github.com/functionkyma/function-kyma/internal/sim"
)

// This file is about the items that a loop must not retire.

func TestGuessedCollectionRetiresNothing(t *testing.T) {
	for name, tc := range map[string]struct{ fields, whole, partial, why string }{
		"Missing":    {`forEach: "${{ environment.queues }}"`, "queues: [a, b]", "", "reads environment.queues, which is not there"},
		"Null":       {`forEach: "${{ environment.queues }}"`, "queues: [a, b]", "queues:", "reads environment.queues, which is not there"},
		"Optional":   {`forEach: "${{ environment.?queues }}"`, "queues: [a, b]", "", "reads environment.queues, which is not there"},
		"Fallback":   {`forEach: "${{ environment.?queues.orValue(['a']) }}"`, "queues: [a, b]", "", "reads environment.queues, which is not there"},
		"InAList":    {`forEach: [a, "${{ environment.?extra }}"]`, "extra: b", "", "reads environment.extra, which is not there"},
		"WholeMap":   {`forEach: "${{ environment.queues }}"`, "queues: {a: 1, b: 1}", "queues: {a: 1}", "to remove an item, loop over a list"},
		"Filter":     {`forEach: "${{ environment.queues.filter(q, has(q.name)).map(q, q.name) }}"`, "queues: [{name: a}, {name: b}]", "queues: [{name: a}, {}]", "which is not there"},
		"KeyMissing": {`forEach: "${{ environment.queues }}", key: "${{ each.value.name }}"`, "queues: [{name: a}, {name: b}]", "queues: [{name: a}, {}]", "key reads environment.queues.name"},
		"KeyTwice":   {`forEach: "${{ environment.queues }}", key: "${{ each.value.?name.orValue('a') }}"`, "queues: [{name: a}, {name: b}]", "queues: [{name: a}, {}]", "key reads environment.queues.name"},
		"KeyInText":  {`forEach: "${{ environment.queues }}", key: "${{ each.value.name }}"`, "queues: [{name: a}, {name: b}]", "queues: [{name: a}, b]", "another type"},
		"When":       {`forEach: "${{ environment.queues }}", key: "${{ each.value.name }}", when: "${{ has(each.value.use) }}"`, "queues: [{name: a, use: 1}, {name: b, use: 1}]", "queues: [{name: a, use: 1}, {name: b}]", "reads environment.queues.use"},
		"WhenInJSON": {`forEach: "${{ environment.queues }}", key: "${{ each.value[0] }}", when: "${{ has(json.decode(each.value[1]).use) }}"`, `queues: [[a, '{"use": 1}'], [b, '{"use": 1}']]`, `queues: [[a, '{"use": 1}'], [b, '{}']]`, "which is not there"},
	} {
		t.Run(name, func(t *testing.T) {
			l := looping(t, "a: b", tc.whole, viaKyma+queues(tc.fields)+queueBindings+`deliveries: {all: {dependsOn: [bindings.queue], secretRef: {namespace: vault, name: admin}, secret: {name: copy, namespace: shop}}}`)
			before := len(l.xr.Composed())
			if l.given(tc.partial).reports("InputNotFound", "instances.queue[b]", tc.why).saw(); len(l.xr.Composed()) != before {
				t.Errorf("want the %d composed resources to stay, got %d", before, len(l.xr.Composed()))
			}
			l.given(tc.whole).ready().saw()
		})
	}
	t.Run("FieldLeftOutOfTheXR", func(t *testing.T) {
		looping(t, "queues: [a]", "", viaKyma+queues(`forEach: "${{ xr.spec.?queues }}"`)).
			with("a: b").reports("InputNotFound", "has no value", "orValue([])").saw().
			becomes(viaKyma + queues(`forEach: "${{ xr.spec.?queues.orValue([]) }}"`)).ready().saw("delete " + queue("a"))
	})
	t.Run("LoopOverAGuessedLoop", func(t *testing.T) {
		l := looping(t, "a: b", "queues: [a]", viaKyma+`instances:
  queue: {forEach: "${{ environment.?queues.orValue([]) }}", observeOnly: false, `+anOffering+`}
  topic: {forEach: "${{ instances.queue }}", `+anOffering+`}`)
		l.given("").reports("InputNotFound").saw().given("queues: []").ready().saw("delete ServiceInstance shop/topic-a", "delete "+queue("a"))
	})
}

func TestGuessedCollectionAddsItems(t *testing.T) {
	const fallback = `forEach: "${{ environment.?queues.orValue(['c']) }}", `
	l := looping(t, "a: b", "queues: [a]", viaKyma+queues(fallback+`name: "queue-${{ each.value }}"`)+"mappings: {db: {"+fallback+byID+`, targetNamespace: "${{ each.value }}"}}`)
	if l.given("").reports("InputNotFound", "instances.queue[a]").spares(queue("a")); len(l.Record) != 2 || l.Kyma.Objects[queue("c")] == nil {
		t.Errorf("want only the fallback's instance and mapping created, got %s", l.Record)
	}
	l.given("queues: [c]").ready()
	if l.Kyma.Objects[queue("a")] != nil || l.Kyma.Objects[queue("c")] == nil {
		t.Errorf("want only the item a retired, got %s", l.Record)
	}
}

func TestHiddenItemMayMeanALeftover(t *testing.T) {
	const fallback = `forEach: "${{ environment.?queues.orValue([]) }}"`
	before := viaKyma + "instances: {old: {name: queue-a, " + anOffering + "}, db: {" + hanaPlan + "}}"
	t.Run("DefaultName", func(t *testing.T) {
		grown(t, before).becomes(viaKyma+queues(fallback)).reports("Retiring", "whether instances.queue means the same one").saw("delete " + shopDB).
			given("queues: [a]").ready().saw()
	})
	t.Run("AnyName", func(t *testing.T) {
		grown(t, before).becomes(viaKyma + queues(fallback+`, name: "${{ each.value }}"`)).reports("Retiring").saw().
			given("queues: [queue-a]").ready().saw("delete " + shopDB)
	})
	t.Run("InstanceOfAHiddenBinding", func(t *testing.T) {
		grown(t, viaKyma+justDB).becomes(viaKyma+"bindings: {app: {"+fallback+`, serviceInstanceName: "${{ each.value }}"}}`).reports("Retiring", "bindings.app may refer to it").saw()
	})
}

func TestRemovedItemKeepsItsPolicy(t *testing.T) {
	for name, tc := range map[string]struct{ policy, before, after string }{
		"FromItsElement":  {"each.value", "queues: {a: Orphan, b: Delete}", "queues: {}"},
		"InTheSameChange": {"xr.spec.policy", "{queues: [a], policy: Delete}", "{queues: [], policy: Orphan}"},
		"ByItsKey":        {"each.key in xr.spec.keep ? 'Orphan' : 'Delete'", "{queues: [a, b], keep: []}", "{queues: [], keep: [a]}"},
		"BesideAnElement": {"xr.spec.keep || each.value ? 'Orphan' : 'Delete'", "{queues: {a: false}, keep: false}", "{queues: {}, keep: true}"},
	} {
		t.Run(name, func(t *testing.T) {
			eachScope(t, func(l life, via string, c *sim.Cluster) {
				l.with(tc.before).becomes(via + queues(`deletionPolicy: "${{ `+tc.policy+` }}"`)).ready().with(tc.after).ready().spares(queue("a"))
				if c.Objects[queue("a")] == nil || c.Objects[queue("b")] != nil {
					l.t.Errorf("want only the item a to stay; BTP saw %s", l.Record)
				}
			})
		})
	}
	t.Run("NotKnown", func(t *testing.T) {
		l := looping(t, "queues: {a: false}", "keep: false", viaKyma+queues(`deletionPolicy: "${{ environment.keep || each.value ? 'Orphan' : 'Delete' }}"`))
		l.with("queues: {}").given("").reports("InputNotFound", "environment.keep").saw().given("keep: false").ready().saw("delete " + queue("a"))
	})
}

func TestRemovedItemKeepsItsProtection(t *testing.T) {
	eachScope(t, func(l life, via string, c *sim.Cluster) {
		// The default of the top level must not stand in for the element that has gone.
		l.with("queues: {a: true, b: false}").becomes(via + "deletionProtection: false\n" + queues(`deletionProtection: "${{ each.value }}"`)).ready()
		l.Record = nil
		l.with("queues: {}").reports("DeletionProtected", queue("a")).saw("delete " + queue("b"))
		l.xr.Object.Set("metadata.annotations[kyma.fn.crossplane.io/allow-deletion]", c.Objects[queue("a")].Text("status.instanceID"))
		l.ready().saw("delete " + queue("a"))
	})
}

func TestLostItemIsNotMadeAnew(t *testing.T) {
	l := begin(t, app("shop")).given("queues: [a]").becomes(viaNothing + queues(`forEach: "${{ environment.?queues.orValue([]) }}", deletionProtection: true`)).ready()
	l.Record = nil
	delete(l.Plane.Objects, queue("a"))
	l.reports("InstanceLost").given("").reports("InputNotFound", "instances.queue[a]").given("queues: [a]").reports("InstanceLost").saw()
}

func TestEntryStartsAndStopsLooping(t *testing.T) {
	plain := "instances: {queue: {" + anOffering + "}}\n"
	t.Run("SameName", func(t *testing.T) {
		named := viaKyma + "instances: {queue: {name: queue-a, " + anOffering + "}}\nbindings: {queue: {name: queue-a, instance: queue}}"
		grown(t, named).becomes(viaKyma + queues("forEach: [a]") + queueBindings).ready().saw().becomes(named).ready().saw()
	})
	t.Run("NewKeys", func(t *testing.T) {
		keyed := func(key string) string {
			return viaKyma + queues(`forEach: [a], name: "queue-${{ each.value }}", key: `+key)
		}
		grown(t, keyed("x")).becomes(keyed("z")).ready().saw()
	})
	// A rename must not pass for a removal and an addition.
	t.Run("Starts", func(t *testing.T) {
		grown(t, viaKyma+plain).becomes(viaKyma+queues("forEach: [a]")).reports("Retiring", "shop/queue is not what its entry names").saw("create " + queue("a"))
	})
	t.Run("Stops", func(t *testing.T) {
		grown(t, viaKyma+queues("forEach: [a]")).becomes(viaKyma+plain).reports("Retiring", "shop/queue-a is not what its entry names").saw("create ServiceInstance shop/queue")
	})
	t.Run("ItemIsRenamed", func(t *testing.T) {
		grown(t, viaKyma+queues("forEach: [a]")).becomes(viaKyma + queues(`forEach: [a], name: "${{ each.key }}"`)).reports("ImmutableFieldChanged").saw()
	})
	t.Run("LoopIsRemoved", func(t *testing.T) {
		grown(t, viaKyma+queues("forEach: [a]")).becomes(viaKyma).ready().saw("delete " + queue("a"))
	})
}
