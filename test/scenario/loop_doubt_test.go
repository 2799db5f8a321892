package scenario

import (
	"fmt"
	"strings"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/functionkyma/function-kyma/internal/sim"
)

// This file is about items whose element is missing or guessed. A case named Control plays the
// same story with more knowledge, or without a loop.

func TestStatusOfALoopIsReadBackAsAGuess(t *testing.T) {
	t.Run("Fallback", func(t *testing.T) {
		l := begin(t, app("shop"))
		l.withAdmin(l.Plane).xr.Object.Set("status.names", []any{})
		l.given("names: [admin]").becomes(viaNothing + `instances:
  seen: {forEach: "${{ environment.?names.orValue([]) }}", name: admin, observeOnly: true}
  queue: {forEach: "${{ xr.status.names }}", ` + anOffering + `}
status: {names: "${{ instances.seen.map(k, k) }}"}`).ready().saw("create " + queue("admin"))
		l.given("").settled()
		l.given("names: [admin]").settled().spares(queue("admin"))
	})
	t.Run("Outage", func(t *testing.T) {
		l := looping(t, "dbs: [a]", "", viaKyma+`instances:
  db: {forEach: "${{ xr.spec.dbs }}", `+hanaPlan+`}
  queue: {forEach: "${{ xr.status.?up.orValue([]) }}", `+anOffering+`}
status: {up: "${{ instances.db.filter(k, instances.db[k].ready) }}"}`)
		l.Kyma.Failure = kymaRefuses
		l.settled().Kyma.Failure = ""
		l.settled().spares(queue("a"))
	})
}

func TestGuessedItemMayMeanItsSibling(t *testing.T) {
	for name, first := range map[string]string{"Control": "extra: []", "LessKnown": ""} {
		t.Run(name, func(t *testing.T) {
			l := looping(t, "queues: [old]", "{extra: [], name: orders}", viaKyma+queues(
				`forEach: "${{ xr.spec.queues + environment.?extra.orValue([]) }}", name: "${{ environment.?name.orValue('fallback') }}"`))
			l.with("queues: [new]").given(first).settled().given("extra: []").settled()
			l.given("{extra: [], name: orders}").settled().spares("ServiceInstance shop/orders")
		})
	}
}

func TestPolicyOfARemovedItemWaitsForAnEntry(t *testing.T) {
	for field, values := range map[string]string{"deletionPolicy": "'Orphan' : 'Delete'", "deletionProtection": "true : false"} {
		for name, failure := range map[string]string{"Control": "", "Outage": kymaRefuses} {
			t.Run(field+"/"+name, func(t *testing.T) {
				l := looping(t, "{queues: {a: false}, keep: none}", "", viaKyma+queues(
					field+`: "${{ cluster.id == xr.spec.keep || each.value ? `+values+` }}"`))
				l.Kyma.Failure = failure
				l.settled().with("{queues: {}, keep: " + sim.ClusterID + "}").settled().Kyma.Failure = ""
				l.settled().spares(queue("a"))
			})
		}
	}
}

func TestStartingToLoopKeepsTheMappingAndTheCopy(t *testing.T) {
	const rest = "bindings: {app: {instance: db}}\nmappings: {db: {instance: db, " + fromVault + "}}\n"
	l := looping(t, "a: b", "", viaKyma+justDB+rest+"deliveries: {app: {binding: app, secret: {name: app, namespace: shop}}}")
	mapping := l.mapping(l.Kyma, "shop")
	l.becomes(viaKyma + dbWith(`forEach: "${{ xr.spec.?dbs.orValue([]) }}"`) + rest + `deliveries: {app: {binding: app, secret: {name: "app-${{ each.key }}", namespace: shop}}}`).settled()
	if l.Plane.Objects["Secret shop/app"] == nil {
		t.Error("the binding stays, and its copy is gone")
	}
	l.spares(mapping)
}

const teamLoop = `mappings: {db: {forEach: "${{ %s }}", serviceInstanceID: db-id, targetNamespace: "${{ each.key }}", %s}}` + "\n"

func TestRetiredMakerIsNoItem(t *testing.T) {
	for name, leaves := range map[string]string{"Control": "[a]", "MakerLeaves": "[b]"} {
		t.Run(name, func(t *testing.T) {
			input := viaKyma + fmt.Sprintf(teamLoop, "xr.spec.teams + environment.?extra.orValue([])", fromVault)
			l := looping(t, "teams: [a, b]", "extra: []", input)
			l.with("teams: " + leaves).ready().given("")
			l.becomes(input + dbWith("dependsOn: [mappings.db]")).settled()
			if !l.xr.Ready() || l.Kyma.Objects[shopDB] == nil {
				t.Error("want the XR ready, and what depends on the mappings created")
			}
		})
	}
}

func TestMakerThatIsOffHasNothing(t *testing.T) {
	const when = `, when: "${{ environment.?on_.orValue(false) }}"`
	for name, keys := range map[string][]string{"Control": {"a", "b" + when}, "Maker": {"a" + when, "b"}} {
		t.Run(name, func(t *testing.T) {
			looping(t, "a: b", "on_: true", viaKyma+teams(fromVault, keys...)).given("on_: false").ready().given("").ready()
		})
	}
}

func TestUnusedStoreOfARetiredMakerGoes(t *testing.T) {
	loop := func(source string) string {
		return viaKyma + fmt.Sprintf(teamLoop, "xr.spec.teams + environment.?extra.orValue([])", source)
	}
	l := withSources(t)
	l.withAdmin(l.Kyma).with("teams: [a, b]").given("extra: []").becomes(loop(fromRef)).ready().with("teams: [b]").ready()
	l.given("").becomes(loop(fromVault)).settled().keepsAdminIn(1)
}

func TestHeldItemsFollowARotation(t *testing.T) {
	for name, input := range map[string]string{
		"Control": teams(fromRef, `a, isDefault: "${{ environment.teams == [] }}"`),
		"Loop":    fmt.Sprintf(teamLoop, "environment.teams", fromRef),
	} {
		t.Run(name, func(t *testing.T) {
			l := begin(t, app("shop"))
			l.withAdmin(l.Kyma).given("teams: [a]").becomes(viaKyma+input).ready().given("").reports("InputNotFound").rotationReaches(l.Kyma, "a")
		})
	}
}

func TestUnreadyItemStopsNoRotation(t *testing.T) {
	l := begin(t, app("shop"))
	l.withAdmin(l.Kyma).with("queues: [a]").becomes(viaKyma + queues("") + fmt.Sprintf(teamLoop, "instances.queue", fromRef)).ready()
	l.Stalled[queue("b")] = true
	l.with("queues: [a, b]").settled().rotationReaches(l.Kyma, "a")
}

func TestGuessedItemIsNotFatal(t *testing.T) {
	const guessed = `forEach: "${{ environment.?names.orValue(['default']) }}"`
	for name, input := range map[string]string{
		"Reads":        "instances: {queue: {forEach: [a], " + anOffering + "}, topic: {" + guessed + ", " + anOffering + `, parameters: {v: "${{ instances.queue[each.key].id }}"}}}`,
		"AdminBinding": "instances: {admin: {forEach: [a], " + adminPlan + "}}\nbindings: {admin: {instance: admin}}\nmappings: {db: {" + guessed + `, serviceInstanceID: id, adminBinding: admin, targetNamespace: "${{ each.key }}"}}`,
		"XRByKey":      queues(guessed + `, parameters: {size: "${{ xr.spec.sizes[each.key] }}"}`),
	} {
		t.Run(name, func(t *testing.T) {
			looping(t, "sizes: {a: 1}", "names: [a]", viaKyma+input).given("").reports("InputNotFound")
		})
	}
}

func TestFoundItemCanBeTurnedOff(t *testing.T) {
	l := looping(t, "a: b", "queues: {a: true, b: true}", viaKyma+queues(`forEach: "${{ environment.queues }}", when: "${{ each.value }}"`))
	l.given("queues: {a: true, b: false}").settled().saw("delete " + queue("b"))
}

func TestWrappedNameIsNoItem(t *testing.T) {
	for name, second := range map[string]string{"Control": "db-1", "Brackets": "db[1]"} {
		t.Run(name, func(t *testing.T) {
			l, manifests := begin(t, app("shop")), map[string]string{"db": wrappedInstance("db", hanaPlan), second: wrappedInstance("two", hanaPlan)}
			l.xr.Steps = []sim.Step{emitting(t, func(*fnv1.State) map[string]string { return manifests }), services(t, viaKyma+"wrap: true")}
			l.ready().Record = nil
			delete(manifests, second)
			l.settled().saw("delete ServiceInstance shop/two")
		})
	}
}

func TestUnreadyBindingItemKeepsOnlyItsInstance(t *testing.T) {
	for name, binding := range map[string]string{
		"Control": "{name: app-a, serviceInstanceName: db}",
		"Loop":    `{forEach: {a: db}, serviceInstanceName: "${{ each.value }}"}`,
	} {
		t.Run(name, func(t *testing.T) {
			l := grown(t, viaKyma+"instances: {db: {"+hanaPlan+"}, old: {"+anOffering+"}}")
			l.Stalled["ServiceBinding shop/app-a"] = true
			l.becomes(viaKyma + justDB + "bindings: {app: " + binding + "}").settled().saw("delete ServiceInstance shop/old")
		})
	}
}

func TestOneUsageForEachItem(t *testing.T) {
	for name, topic := range map[string]string{
		"Control":      `forEach: "${{ xr.spec.queues }}", parameters: {v: "${{ instances.queue[each.key].id }}"}`,
		"LoopOverLoop": `forEach: "${{ instances.queue }}", parameters: {v: "${{ each.value.id }}"}`,
	} {
		t.Run(name, func(t *testing.T) {
			const items = 12
			keys := make([]string, items)
			for i := range keys {
				keys[i] = fmt.Sprint("q", i)
			}
			l := looping(t, "queues: ["+strings.Join(keys, ", ")+"]", "", viaKyma+`instances: {queue: {forEach: "${{ xr.spec.queues }}", `+anOffering+"}, topic: {"+anOffering+", "+topic+"}}")
			if got := len(l.Plane.All("Usage")) + len(l.Plane.All("ClusterUsage")); got > items {
				t.Errorf("want %d Usages, got %d", items, got)
			}
		})
	}
}

// Plain entries become a loop whose collection is a lasting fallback, with names that fit.
func TestEntryBecomesAGuessedLoop(t *testing.T) {
	grown(t, viaKyma+"instances: {queue: {name: queue-a, "+anOffering+"}}").
		becomes(viaKyma + queues(`forEach: "${{ environment.?queues.orValue(['a']) }}"`)).ready().saw()
}

func TestCopyKeepsAnnotationsWhileHeld(t *testing.T) {
	l := looping(t, "a: b", "names: [a]", viaKyma+`deliveries: {d: {forEach: "${{ environment.names }}", secretRef: {namespace: vault, name: admin}, secret: {name: "c-${{ each.key }}", namespace: shop, annotations: {x.io/y: z}}}}`)
	if l.given("").settled(); l.Plane.Objects["Secret shop/c-a"].Text("metadata.annotations[x.io/y]") != "z" {
		t.Error("the annotation has gone")
	}
}

func TestItemWhosePolicyNeedsItsCluster(t *testing.T) {
	l := looping(t, "queues: {a: kyma}", "", viaKyma+queues(`cluster: {providerConfigRef: {name: "${{ each.value }}"}}, when: "${{ !has(xr.spec.gone) }}",
		deletionPolicy: "${{ cluster.id == 'prod' ? 'Orphan' : 'Delete' }}"`))
	l.with("queues: {}").reports("InputNotFound").saw()
	l.with("{queues: {a: kyma}, gone: true}").ready().saw("delete " + queue("a")).with("queues: {}").ready()
}

func TestStatusOfAnEntryIsReadBackAsAGuess(t *testing.T) {
	l := looping(t, "a: b", "", viaKyma+`instances:
  db: {`+hanaPlan+`}
  queue-a: {when: "${{ xr.status.?up.orValue(false) }}", `+anOffering+`}
status: {up: "${{ instances.db.ready }}"}`)
	l.Kyma.Failure = kymaRefuses
	l.settled().Kyma.Failure = ""
	l.settled().spares(queue("a"))
}

func TestGuessedItemLiftsNoProtection(t *testing.T) {
	for name, blip := range map[string]string{"Control": "queues: []", "LessKnown": ""} {
		t.Run(name, func(t *testing.T) {
			l := looping(t, "protect: [a]", "queues: [a]", viaKyma+queues(
				`forEach: "${{ environment.?queues.orValue(['a']) }}", deletionProtection: "${{ each.key in xr.spec.protect }}"`))
			l.given("queues: []").reports("DeletionProtected").with("protect: []").reports("DeletionProtected")
			l.given(blip).settled().given("queues: []").settled().spares(queue("a"))
		})
	}
}

func TestGuessedItemArmsNoOrphan(t *testing.T) {
	eachScope(t, func(l life, via string, _ *sim.Cluster) {
		l.with("keep: [a]").given("queues: [a]").becomes(via + queues(
			`forEach: "${{ environment.?queues.orValue(['a']) }}", deletionPolicy: "${{ each.key in xr.spec.keep ? 'Orphan' : 'Delete' }}"`)).ready()
		l.given("queues: []").ready().with("keep: []").ready().given("").settled().given("queues: []").settled().spares(queue("a"))
	})
}

func TestHiddenElementIsNotAbsent(t *testing.T) {
	for name, keeps := range map[string]string{"Has": "has(each.value.keep)", "Optional": "each.value.?keep.orValue(false)", "OptionalValue": "each.?value.?keep.orValue(false)"} {
		t.Run(name, func(t *testing.T) {
			l := looping(t, "use: true", "queues: [{name: a, keep: false}]", viaKyma+queues(
				`when: "${{ xr.spec.use }}", forEach: "${{ environment.queues }}", key: "${{ each.value.name }}", deletionPolicy: "${{ `+strings.Replace(keeps, "has(each.value.keep)", "has(each.value.keep) && each.value.keep", 1)+` ? 'Orphan' : 'Delete' }}"`))
			l.with("use: false").given("").settled().given("queues: [{name: a, keep: true}]").settled().spares(queue("a"))
		})
	}
}

func TestLoopsShareAStoreAcrossSteps(t *testing.T) {
	eachScope(t, func(l life, via string, c *sim.Cluster) {
		second := strings.Replace(fmt.Sprintf(teamLoop, "xr.spec.more", fromRef), "{db:", "{more:", 1)
		l.withAdmin(c).with("{teams: [a, b], more: [c]}").becomes(via+fmt.Sprintf(teamLoop, "xr.spec.teams", fromRef), via+second).ready()
		l.undisturbed(func() { l.with("{teams: [], more: [c, a]}") }, "c").ready().rotationReaches(c, "c", "a")
		l.undisturbed(func() { l.becomes(via, via+teams(fromRef, "c")) }, "c").ready().rotationReaches(c, "c")
		l.becomes(via).ready().keepsAdminIn(0).composes()
	})
}
