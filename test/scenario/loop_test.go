package scenario

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/functionkyma/function-kyma/internal/sim"
)

// queues returns a loop of instances with further fields, which may replace its collection.
func queues(fields string) string {
	if !strings.Contains(fields, "forEach") {
		fields = `forEach: "${{ xr.spec.queues }}", ` + fields
	}
	return "instances: {queue: {" + anOffering + ", " + fields + "}}\n"
}

const queueBindings = "bindings: {queue: {instance: queue}}\n"

func queue(key string) string        { return "ServiceInstance shop/queue-" + key }
func queueBinding(key string) string { return "ServiceBinding shop/queue-" + key }

// with sets the XR's spec.
func (l life) with(spec string) life {
	l.t.Helper()
	l.xr.Object.Set("spec", parse(l.t, spec))
	return l
}

// looping returns the life of an XR that is ready, with an empty record.
func looping(t *testing.T, spec, environment, input string) life {
	t.Helper()
	l := withSources(t).with(spec).given(environment).becomes(input).ready()
	l.Record = nil
	return l
}

// sawInAnyOrder is saw for calls that do not wait for each other.
func (l life) sawInAnyOrder(calls ...string) life {
	l.t.Helper()
	slices.Sort(l.Record)
	return l.saw(slices.Sorted(slices.Values(calls))...)
}

func (l life) shows(path string, want any) life {
	l.t.Helper()
	if diff := cmp.Diff(want, l.xr.Object.Get(path)); diff != "" {
		l.t.Errorf("%s: -want, +got:\n%s", path, diff)
	}
	return l
}

func TestLoopAddsAndRetiresSingleItems(t *testing.T) {
	eachScope(t, func(l life, via string, _ *sim.Cluster) {
		l.with("queues: [orders, mail]").becomes(via+queues("")+queueBindings).ready().
			sawInAnyOrder("create "+queue("orders"), "create "+queue("mail"), "create "+queueBinding("orders"), "create "+queueBinding("mail"))
		l.with("queues: [mail, orders]").ready().saw()
		l.with("queues: [jobs, mail, orders]").ready().saw("create "+queue("jobs"), "create "+queueBinding("jobs"))
		l.with("queues: [jobs, orders]").ready().saw("delete "+queueBinding("mail"), "delete "+queue("mail"))
		if got := strings.Join(l.xr.Warnings, "\n"); strings.Count(got, "of instance-queue[mail]: ItemRemoved") != 1 {
			l.t.Errorf("want one Warning with the item and its cause, got:\n%s", got)
		}
		l.with("queues: []").ready().composes()
	})
}

// The names are a stored format.
func TestLoopResourceNames(t *testing.T) {
	l := looping(t, "queues: [orders]", "", viaKyma+queues("")+queueBindings)
	for _, name := range []string{"instance-queue[orders]", "binding-queue[orders]"} {
		if got := l.xr.Composed()[name].Text("metadata.annotations[kyma.fn.crossplane.io/entry]"); got != name {
			t.Errorf("want %s composed with its name as its entry, got %q", name, got)
		}
	}
}

func TestLoopKeys(t *testing.T) {
	const size = `parameters: {key: "${{ each.key }}", size: "${{ each.value.size }}"}`
	for name, tc := range map[string]struct {
		spec, fields string
		want         map[string]any
	}{
		"Map":         {"queues: {a: {size: 1}, b: {size: 2}}", size, map[string]any{"key": "b", "size": 2.0}},
		"ListOfMaps":  {"queues: [{name: a, size: 1}, {name: b, size: 2}]", `key: "${{ each.value.name }}", ` + size, map[string]any{"key": "b", "size": 2.0}},
		"MapWithAKey": {"queues: {A: {size: 1}, B: {size: 2}}", `key: "${{ each.key.lowerAscii() }}", ` + size, map[string]any{"key": "b", "size": 2.0}},
		"WrittenOut":  {"size: 2", `forEach: {a: {size: 1}, b: {size: "${{ xr.spec.size }}"}}, ` + size, map[string]any{"key": "b", "size": 2.0}},
		"Numbers":     {"queues: [1, 2]", `name: "queue-${{ ['a', 'b'][each.value - 1] }}", parameters: {key: "${{ each.key }}"}`, map[string]any{"key": "2"}},
		"TextIsData":  {`queues: {a: x, b: "${{ 1 }}"}`, `parameters: {text: "${{ each.value }}"}`, map[string]any{"text": "${{ 1 }}"}},
	} {
		t.Run(name, func(t *testing.T) {
			l := begin(t, app("shop")).with(tc.spec).becomes(viaKyma+queues(tc.fields)).ready().sawInAnyOrder("create "+queue("a"), "create "+queue("b"))
			if diff := cmp.Diff(tc.want, l.Kyma.Objects[queue("b")].Map("spec.parameters").Struct().AsMap()); diff != "" {
				t.Errorf("parameters: -want, +got:\n%s", diff)
			}
		})
	}
}

func TestLoopAsksWhenForEachItem(t *testing.T) {
	l := looping(t, "queues: {a: true, b: true}", "", viaKyma+queues(`when: "${{ each.value }}"`)+queueBindings)
	l.with("queues: {a: true, b: false}").ready().saw("delete "+queueBinding("b"), "delete "+queue("b"))

	t.Run("CollectionGoesWithTheWhen", func(t *testing.T) {
		l := looping(t, "queues: [a]", "", viaKyma+queues(`when: "${{ has(xr.spec.queues) }}"`)+queueBindings)
		l.with("other: true").ready().saw("delete "+queueBinding("a"), "delete "+queue("a")).composes()
	})
	t.Run("OffByAGuess", func(t *testing.T) {
		input := viaKyma + queues(`when: "${{ has(environment.queues) }}", forEach: "${{ environment.queues }}"`) + queueBindings
		looping(t, "a: b", "", input).given("queues: [a]").ready().saw("create "+queue("a"), "create "+queueBinding("a")).
			given("").reports("InputNotFound", "instances.queue[a]", "environment.queues").saw()
	})
}

func TestLoopsOfEveryKind(t *testing.T) {
	l := looping(t, "namespaces: [a, b]", "", viaKyma+`
instances:
  db: {`+hanaPlan+`}
  admin: {`+adminPlan+`}
bindings:
  admin: {instance: admin}
  app: {forEach: "${{ xr.spec.namespaces }}", instance: db}
mappings:
  db: {forEach: "${{ xr.spec.namespaces }}", instance: db, adminBinding: admin, targetNamespace: "${{ each.value }}"}
deliveries:
  app: {binding: app, secret: {name: "app-${{ each.key }}", namespace: shop}}
  vault: {forEach: "${{ xr.spec.namespaces }}", secretRef: {namespace: vault, name: admin}, secret: {name: "vault-${{ each.key }}", namespace: shop}}`)
	copies := func() (names []string) {
		for _, name := range []string{"app-a", "app-b", "app-c", "vault-a", "vault-b", "vault-c"} {
			if l.Plane.Objects["Secret shop/"+name] != nil {
				names = append(names, name)
			}
		}
		return names
	}
	l.with("namespaces: [b, c]").ready().sawInAnyOrder(
		"create ServiceBinding shop/app-c", "delete ServiceBinding shop/app-a", "create "+l.mapping(l.Kyma, "c"), "delete "+l.mapping(l.Kyma, "a"))
	if diff := cmp.Diff([]string{"app-b", "app-c", "vault-b", "vault-c"}, copies()); diff != "" {
		t.Errorf("copies: -want, +got:\n%s", diff)
	}
}

func TestMappingsFollowALoop(t *testing.T) {
	const input = viaKyma + `
instances:
  db: {forEach: "${{ xr.spec.dbs }}", ` + hanaPlan + `}
  admin: {forEach: "${{ xr.spec.admins }}", ` + adminPlan + `}
bindings: {admin: {instance: admin}}
mappings: {db: {instance: db, adminBinding: admin}}`
	l := looping(t, "{dbs: [a, b], admins: [a, b]}", "", input)
	mapping := "mapping " + l.Kyma.Objects["ServiceInstance shop/db-b"].Text("status.instanceID") + "/" + sim.ClusterID + "/shop"
	l.with("{dbs: [a, b], admins: [a]}").reports("InvalidInput", "mappings.db[b].adminBinding: names bindings.admin, which has no item b").saw()
	l.with("{dbs: [a], admins: [a, b]}").ready().saw("delete "+mapping, "delete ServiceInstance shop/db-b")
}

func TestReadingALoop(t *testing.T) {
	input := func(reader string) string {
		return viaKyma + `instances:
  queue: {forEach: "${{ xr.spec.queues }}", when: "${{ each.key != 'off' }}", ` + anOffering + `}
  reader: {` + anOffering + `, ` + reader + `}`
	}
	for name, tc := range map[string]struct {
		reader string
		want   any
		// waitsForB is true if the reader depends on that item.
		waitsForB bool
	}{
		"OneItem":       {`parameters: {v: "${{ instances.queue['a'].name }}"}`, "queue-a", false},
		"ByXR":          {`parameters: {v: "${{ instances.queue[xr.spec.main].name }}"}`, "queue-a", false},
		"All":           {`parameters: {v: "${{ instances.queue.map(k, instances.queue[k].name) }}"}`, []any{"queue-a", "queue-b"}, true},
		"AbsentItem":    {`parameters: {v: "${{ instances.queue[?'c'].name.orValue('none') }}"}`, "none", false},
		"ItemThatIsOff": {`parameters: {v: "${{ has(instances.queue.off) }}"}`, false, false},
		"DependsOnAll":  {`dependsOn: [instances.queue]`, nil, true},
		"DependsOnB":    {`dependsOn: ["instances.queue['b']"]`, nil, true},
		"DependsOnA":    {`dependsOn: ["instances.queue[a]", "instances.queue[c]"]`, nil, false},
	} {
		t.Run(name, func(t *testing.T) {
			l := begin(t, app("shop")).with("{queues: [a, b, 'off'], main: a}").becomes(input(tc.reader))
			l.Stalled[queue("b")] = true
			if l.settled(); (l.Kyma.Objects["ServiceInstance shop/reader"] == nil) != tc.waitsForB {
				t.Errorf("want the reader to wait for b: %t; BTP saw %s", tc.waitsForB, l.Record)
			}
			clear(l.Stalled)
			if diff := cmp.Diff(tc.want, l.ready().Kyma.Objects["ServiceInstance shop/reader"].Get("spec.parameters.v")); diff != "" {
				t.Errorf("what it read: -want, +got:\n%s", diff)
			}
		})
	}
	t.Run("NoSuchItem", func(t *testing.T) {
		begin(t, app("shop")).with("queues: [a]").becomes(input(`parameters: {v: "${{ instances.queue['c'].id }}"}`)).
			reports("InvalidInput", "instances.reader.parameters.v", "no such key: c: add that item to the loop")
	})
}

// Otherwise two loops of n items would need n times n Usages.
func TestItemDependsOnItsCounterpartAlone(t *testing.T) {
	for _, link := range []string{`parameters: {v: "${{ instances.queue[each.key].id }}"}`, `parameters: {v: "${{ instances.queue[each.value].id }}"}`, `dependsOn: ["instances.queue[each.key]"]`} {
		l := looping(t, "queues: [a, b, c]", "", viaKyma+`instances:
  queue: {forEach: "${{ xr.spec.queues }}", `+anOffering+`}
  topic: {forEach: "${{ xr.spec.queues }}", `+anOffering+`, `+link+`}`)
		if got := len(l.Plane.All("Usage")) + len(l.Plane.All("ClusterUsage")); got != 3 {
			t.Errorf("%s: want a Usage for each pair, got %d", link, got)
		}
		l.with("queues: [a, c]").ready().saw("delete ServiceInstance shop/topic-b", "delete "+queue("b"))
	}
}

func TestStatusReadsALoop(t *testing.T) {
	l := looping(t, "queues: [a]", "", viaKyma+queues("")+`status:
  ready: "${{ instances.queue.filter(k, instances.queue[k].ready) }}"
  ids: "${{ instances.queue.map(k, instances.queue[k].id != '') }}"
  first: "${{ instances.queue['a'].name }}"`)
	l.Stalled[queue("b")] = true
	l.with("queues: [a, b]").settled().shows("status.ready", []any{"a"}).shows("status.ids", []any{true}).shows("status.first", "queue-a")
	clear(l.Stalled)
	l.ready().shows("status.ids", []any{true, true})
	l.with("queues: [b]").ready().shows("status.ready", []any{"b"}).shows("status.first", nil)
}

func TestLoopInAClass(t *testing.T) {
	const services = `
  provisioner:
    services:
      instances:
        main: {` + anOffering + `}
        queue: {forEach: "${{ parameters.queues }}", ` + anOffering + `}
      bindings: {main: {instance: main}, queue: {instance: queue}}
      publish: {binding: %s}
      parameterSchema: {type: object, properties: {queues: {type: array, items: {type: string}}}}`
	w := sim.New()
	class := addClass(t, w, fmt.Sprintf(services, "queue"))
	settleWith(t, w, class, "InvalidInput", "publish.binding: bindings.queue loops")
	editClass(t, class, "provisioner.services.publish.binding", "main")
	claim := shipped(t, w, parse(t, "{kind: XClassClaim, metadata: {name: app}, spec: {classRef: {name: class}, parameters: {queues: [a, b]}, claimRef: {apiVersion: kyma.fn.crossplane.io/v1alpha1, kind: ClassClaim, namespace: shop, name: app}}}"))
	settleReady(t, w, class, claim)
	w.Record = nil
	claim.Object.Set("spec.parameters.queues", []any{"b"})
	settleReady(t, w, claim)
	wantRecord(t, w, "delete "+queueBinding("a"), "delete "+queue("a"))
}

func TestItemsCountTowardTheLimit(t *testing.T) {
	respondTo := func(items int) string {
		xr, keys := app("shop"), make([]any, items)
		for i := range keys {
			keys[i] = i
		}
		xr.Set("spec.queues", keys)
		return sim.Fatal(respond(t, sharedFunction(t), firstRequest(xr, parse(t, viaKyma+queues("")+queueBindings))))
	}
	if got := respondTo(250); got != "" {
		t.Errorf("want 500 items accepted, got: %s", got)
	}
	if got := respondTo(251); !strings.Contains(got, "bindings.queue: has 251 items, with which the input has 502 entries, and the limit is 500") {
		t.Errorf("want 502 items refused, got: %s", got)
	}
}

func TestLoopFaults(t *testing.T) {
	for name, tc := range map[string]struct{ input, want string }{
		"SameKey":        {queues("forEach: [a, b, a]"), `instances.queue.forEach: element 1 and element 3 have the same key "a"`},
		"SameWrittenKey": {queues("forEach: [a, b], key: x"), `instances.queue.key: element 1 and element 2 have the same key "x"`},
		"NoKey":          {queues("forEach: [{name: a}]"), "instances.queue.forEach: element 1 has a map for a key: set key"},
		"BadKey":         {queues("forEach: {Team A: 1}"), `instances.queue.forEach: element "Team A" has the key "Team A", which is not valid`},
		"Scalar":         {queues("forEach: a"), "instances.queue.forEach: must be a list or a map, not a string"},
		"Null":           {queues("forEach: "), "instances.queue.forEach: is empty"},
		"Unset":          {queues(""), "instances.queue.forEach: cannot evaluate ${{ xr.spec.queues }}: no such key: queues"},
		"KeyAlone":       {dbWith("key: a"), "instances.db.key: only an entry with a forEach"},
		"EachAlone":      {dbWith(`name: "${{ each.key }}"`), "instances.db.name: only the items of a loop have the variable each"},
		"EachInForEach":  {queues(`forEach: "${{ each.value }}"`), "instances.queue.forEach: only the items of a loop"},
		"EachField":      {queues(`forEach: [a], name: "${{ each.name }}"`), "instances.queue.name: unknown field each.name: write each.key, each.value or each.value.name"},
		"ElementField":   {queues(`forEach: {a: {}}, name: "${{ each.value.name }}"`), "instances.queue[a].name: cannot evaluate ${{ each.value.name }}: no such key: name: give every element"},
		"SaidOnce":       {queues("forEach: [a, b], paramters: {}"), "instances.queue.paramters: unknown field"},
		"WithoutItems":   {queues("forEach: [], paramters: {}"), "instances.queue.paramters: unknown field"},
		"OneName":        {queues("forEach: [a, b], name: x"), "instances.queue[b]: ServiceInstance shop/x is also the target of instances.queue[a]"},
		"ResourceName":   {queues("forEach: [a], resourceName: x"), "instances.queue.resourceName: cannot name all items"},
		"TwoLoops":       {queues("forEach: [a]") + "bindings: {b: {instance: queue, forEach: [x]}}", "bindings.b.forEach: the entry follows the loop of instances.queue"},
		"Into":           {queues("forEach: [a]") + queueBindings + "deliveries: {d: {binding: queue, into: {resource: app, env: {A: a}}}}", "deliveries.d.into: names one resource"},
		"AdminLoops":     {queues("forEach: [a]") + queueBindings + "mappings: {m: {serviceInstanceID: id, adminBinding: queue}}", "mappings.m.adminBinding: bindings.queue loops, and this entry does not"},
		"FieldOfAll":     {queues("forEach: [a]") + `status: {id: "${{ instances.queue.id }}"}`, "status.id: instances.queue loops, so only its items have that field"},
		"FieldOfItem":    {queues("forEach: [a]") + `status: {id: "${{ instances.queue.a.ID }}"}`, `status.id: unknown field instances.queue.a.ID: did you mean "id"?`},
		"ItemOfNoLoop":   {justDB + `bindings: {b: {instance: db, dependsOn: ["instances.db[a]"]}}`, "bindings.b.dependsOn[0]: instances.db does not loop"},
		"ItemByValue":    {queues("forEach: [a]") + `bindings: {b: {instance: queue, dependsOn: ["instances.queue[each.value]"]}}`, "bindings.b.dependsOn[0]: each.value is no item's key"},
		"OwnItems":       {queues(`forEach: [a], dependsOn: ["instances.queue[a]"]`), "instances.queue: is in a dependency cycle"},
	} {
		t.Run(name, func(t *testing.T) {
			wantFaults(t, respond(t, sharedFunction(t), firstRequest(app("shop"), parse(t, viaKyma+tc.input))), tc.want)
		})
	}
}
