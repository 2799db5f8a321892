package scenario

import (
	"context"
	"fmt"
	"strings"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/functionkyma/function-kyma/internal/sim"
)

func byHand(t *testing.T) life {
	return handWritten(t, map[string]sim.Object{"database": dbObject(t, "")})
}

func TestWhenAndOrphanAtOnce(t *testing.T) {
	const fromXR = `when: "${{ xr.spec.wanted }}", deletionPolicy: "${{ xr.spec.policy }}"`
	eachScope(t, func(l life, via string, _ *sim.Cluster) {
		l.Plane.Put(vaultSecret())
		l.xr.Object.Set("spec", sim.Object{"wanted": true, "policy": "Delete"})
		l.becomes(via + dbWith(fromXR) + "bindings: {db: {instance: db, deletionPolicy: '${{ xr.spec.policy }}'}}\nmappings: {db: {" + byID + ", " + fromXR + "}}").ready()
		l.Record = nil
		l.xr.Object.Set("spec", sim.Object{"wanted": false, "policy": "Orphan"})
		l.ready().saw()
	})
	for name, tc := range map[string]struct{ input, reason string }{
		"ObserveOnly":    {dbWith("when: false, observeOnly: true"), "Available"},
		"NewKey":         {"instances: {main: {name: db, when: false, deletionPolicy: Orphan, " + hanaPlan + "}}", "Available"},
		"PolicyNotKnown": {dbWith("when: false, deletionPolicy: '${{ environment.policy }}'"), "InputNotFound"},
		"PolicyMisspelt": {dbWith(`when: false, deletionPolicy: "${{ 'orphan' }}"`), "InvalidInput"},
	} {
		t.Run(name, func(t *testing.T) { grown(t, viaKyma+justDB).becomes(viaKyma + tc.input).reports(tc.reason).saw() })
	}
	t.Run("HandWritten", func(t *testing.T) {
		byHand(t).becomes(viaKyma + dbWith("when: false, resourceName: database, deletionPolicy: Orphan")).ready().saw().composes()
	})
	t.Run("PolicyGoesWithTheField", func(t *testing.T) {
		l := begin(t, app("shop"))
		l.xr.Object.Set("spec.db.policy", "Delete")
		l.becomes(viaKyma + dbWith(`when: "${{ has(xr.spec.db) }}", deletionPolicy: "${{ xr.spec.db.policy }}"`)).ready().saw("create " + shopDB)
		l.xr.Object.Set("spec", sim.Object{})
		l.ready().saw("delete " + shopDB).composes()
	})
}

// A fallback may not delete what the entry is only about to take over, either.
func TestWhenWithAFallbackOnTakeover(t *testing.T) {
	const when = `when: "${{ environment.?db.orValue(false) }}"`
	stack := func(t *testing.T) life { return grown(t, viaKyma+dbAndHDI) }
	for name, tc := range map[string]struct {
		start         func(*testing.T) life
		input, reason string
	}{
		"ByResourceName": {byHand, dbWith("resourceName: database, " + when), "InputNotFound"},
		"ByTarget":       {byHand, dbWith(when), "Retiring"},
		"NameUnknown":    {byHand, dbWith("name: '${{ environment.name }}', " + when), "Retiring"},
		"NamespaceUnknown": {
			func(t *testing.T) life { return grown(t, viaKyma+justDB) },
			"instances: {main: {name: db, namespace: '${{ environment.namespace }}', " + hanaPlan + ", " + when + "}}", "Retiring",
		},
		"WithItsMapping": {stack, strings.NewReplacer("  db: {s", "  main: {name: db, "+when+", s", "instance: db", "instance: main").Replace(dbAndHDI), "InputNotFound"},
		"UnderANewKey": {
			func(t *testing.T) life { return grown(t, viaKyma+justDB+"bindings: {db: {instance: db}}") },
			"instances: {main: {name: db, " + hanaPlan + ", " + when + "}}\nbindings: {main: {name: db, instance: main}}", "Retiring",
		},
	} {
		t.Run(name, func(t *testing.T) {
			l := tc.start(t).becomes(viaKyma + tc.input).reports(tc.reason).saw()
			l.xr.Context = withEnvironment(sim.Object{"db": true, "name": "db", "namespace": "shop"})
			l.ready().saw()
		})
	}
	t.Run("OthersStillRetire", func(t *testing.T) {
		grown(t, viaKyma+justDB).becomes(viaKyma + "instances: {cache: {" + hanaPlan + ", " + when + "}}").ready().saw("delete " + shopDB)
	})
}

func TestFallbackMovesNothing(t *testing.T) {
	for name, input := range map[string]string{
		"Space":     mappingWith(byID + `, cloudFoundry: {orgID: org, spaceID: "${{ environment.?name }}"}`),
		"Target":    mappingWith(byID + `, targetNamespace: "${{ environment.?name }}"`),
		"Default":   "cluster: {providerConfigRef: {name: kyma}}\nnamespace: ${{ environment.?name.orValue('shop') }}\nmappings: {db: {" + byID + "}}",
		"Remote":    viaKyma + `deliveries: {a: {secretRef: {namespace: vault, name: admin}, allowPlaintext: true, secret: {name: copy, cluster: {providerConfigRef: {name: kyma}}, namespace: "${{ environment.?name.orValue('shop') }}"}}}`,
		"Delivered": viaKyma + `deliveries: {a: {secretRef: {namespace: vault, name: admin}, secret: {name: copy, namespace: "${{ environment.?name.orValue('shop') }}"}}}`,
	} {
		t.Run(name, func(t *testing.T) {
			l := withSources(t)
			l.xr.Context = withEnvironment(sim.Object{"name": "team"})
			l.becomes(input).ready()
			l.Record, l.xr.Context = nil, nil
			l.reports("InputNotFound", "reads environment.name").saw()
			if l.Plane.Objects["Secret shop/copy"] != nil || l.Kyma.Objects["Secret shop/copy"] != nil {
				t.Error("the credentials went to the fallback's namespace")
			}

			// With nothing to lose, the fallback applies.
			l.becomes(viaKyma).ready().becomes(input).ready()
		})
	}
}

func TestFallbackElsewhereStopsNoMove(t *testing.T) {
	into := func(namespace string) string {
		return viaKyma + "pollInterval: ${{ environment.?poll.orValue('1m') }}\nmappings: {db: {" + byID + ", targetNamespace: " + namespace + "}}\n" +
			"deliveries: {a: {secretRef: {namespace: vault, name: admin}, secret: {name: copy, namespace: " + namespace + "}}}"
	}
	withSources(t).becomes(into("a")).ready().becomes(into("b")).ready()
}

func TestFallbackSwitchesNoAlternative(t *testing.T) {
	for _, key := range []string{"basic", "small"} {
		l := begin(t, app("shop"))
		l.xr.Context = withEnvironment(sim.Object{"prod": true})
		l.becomes(viaKyma + `instances:
  prod: {name: db, ` + hanaPlan + `, when: "${{ environment.?prod.orValue(false) }}"}
  ` + key + `: {name: db, serviceOfferingName: hana-cloud, servicePlanName: free, when: "${{ !environment.?prod.orValue(false) }}"}`).ready().saw("create " + shopDB)
		l.xr.Context = nil
		l.reports("InputNotFound").saw()
		l.xr.Context = withEnvironment(sim.Object{"prod": false})
		l.ready().saw("update " + shopDB)
	}
}

func TestFallbackSelectsNoOtherClusters(t *testing.T) {
	c := newCourier(t, `jobs: {binding: db, allowPlaintext: true, secret: {name: copy, namespace: jobs, clusterSelector: {matchLabels: {stage: "${{ environment.?stage.orValue('dev') }}"}}}}`)
	for _, stage := range []string{"prod", "dev"} {
		c.w.Others[stage] = sim.NewCluster(stage)
		c.w.Plane.Put(parse(t, strings.ReplaceAll("{apiVersion: kyma.fn.crossplane.io/v1alpha1, kind: KymaCluster, metadata: {name: $, labels: {stage: $}}, spec: {providerConfigRef: {name: $}}}", "$", stage)))
	}
	c.Context = withEnvironment(sim.Object{"stage": "prod"})
	c.ready()
	c.Context = nil
	c.keeps(c.w.Others["prod"], "Secret jobs/copy")
	c.reports("InputNotFound", "reads environment.stage")
	wantDelivered(t, c.w.Others["dev"], "jobs/copy", nil)
}

// These deliveries compose nothing of their own.
func TestFallbackTakesNothingFromAWorkload(t *testing.T) {
	for _, into := range []string{"values: {spec.host: host}", "env: {A: token}"} {
		c := newCourier(t, `jobs: {when: "${{ environment.?mail.orValue(false) }}", secretRef: {name: mail, namespace: jobs}, into: {resource: worker, `+into+"}}")
		c.w.Plane.Put(sim.Secret("jobs", "mail", map[string]string{"token": "t", "host": "mail.example.org"}))
		c.earlier["worker"] = workload(t, "jobs")
		c.ready()
		c.Context = withEnvironment(sim.Object{"mail": true})
		c.ready()
		c.Context = nil
		c.keeps(c.w.Plane, "Deployment jobs/worker")
		c.reports("InputNotFound")
	}
}

// Whether the entry is on shows only once CLUSTER_ID is read, which a fatal result would prevent.
func TestValuesOfAnEntryThatMayBeOff(t *testing.T) {
	const input = "namespace: shop\ninstances: {db: {when: \"${{ cluster.id %s 'production' }}\", name: '${{ xr.spec.size }}', " + anOffering + "}}"
	w, shop := sim.New(), app("shop")
	shop.Set("spec.size", 1)
	xr := w.Add(shop, services(t, fmt.Sprintf(input, "==")))
	settleReady(t, w, xr)

	xr.Steps = []sim.Step{services(t, fmt.Sprintf(input, "!="))}
	settleWith(t, w, xr, "InvalidInput", "instances.db.name: must be a string")
}

// An entry with a wrong name may mean any instance, however long its when takes.
func TestWrongNameDeletesNothingWhileWhenWaits(t *testing.T) {
	for where, top := range map[string]string{"Remote": onKyma, "Local": "namespace: shop\n"} {
		t.Run(where, func(t *testing.T) {
			w, shop := sim.New(), app("shop")
			shop.Set("spec.number", 4711)
			xr := w.Add(shop, services(t, top+"instances: {db: {name: '4711', "+anOffering+"}}"))
			settleReady(t, w, xr)
			w.Record = nil

			xr.Steps = []sim.Step{services(t, top+`instances:
  gate: {observeOnly: true}
  main: {when: "${{ instances.gate.id != '' }}", name: '${{ xr.spec.number }}', `+anOffering+"}")}
			settleWith(t, w, xr, "InvalidInput", "instances.main.name")
			wantRecord(t, w)
		})
	}
}

// A runner that answers no requirement applies the response in which faults are excused.
func TestExcusedFaultLiftsNoProtection(t *testing.T) {
	const (
		top   = onKyma + "deletionProtection: false\n"
		waits = `when: "${{ instances.gate.id != '' }}", ` + anOffering
	)
	for name, entries := range map[string]string{
		"InTheProtection": `db: {deletionProtection: "${{ 'yes' }}", ` + waits + "}",
		"UnderANewKey":    "db: {when: false, " + anOffering + `}, main: {name: db, deletionProtection: true, externalName: "${{ 1 }}", ` + waits + "}",
	} {
		t.Run(name, func(t *testing.T) {
			w := sim.New()
			xr := w.Add(app("shop"), services(t, top+"instances: {db: {deletionProtection: true, "+anOffering+"}}"))
			settleReady(t, w, xr)

			step := services(t, top+"instances: {gate: {observeOnly: true, cluster: {}}, "+entries+"}")
			run := step.Function
			step.Function = func(ctx context.Context, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
				req.RequiredResources = nil
				return run(ctx, req)
			}
			xr.Steps = []sim.Step{step}
			settle(t, w)
			if err := w.Delete(xr); err == nil {
				t.Error("want the delete of the XR refused")
			}
		})
	}
}
