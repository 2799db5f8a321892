package model

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/functionkyma/function-kyma/internal/sim"
)

// A walk is a sequence for what the main model leaves out: classes and templates. Its
// edits are valid and never ask for a deletion. So its rules are that no result is fatal,
// and that nothing which holds data is deleted.
type walk struct {
	*rand.Rand
	world    *sim.World
	function sim.Function
	told     []string
}

// walks plays one walk for every ten sequences. Start returns the walk's next edit.
func walks(t *testing.T, start func(*walk) (edit func() string)) {
	t.Helper()
	f := function(t)
	for seed := *first; seed < *first+*count/10; seed++ {
		w := &walk{Rand: rand.New(rand.NewPCG(uint64(seed), 1)), world: sim.New(), function: f}
		w.world.OnDelete = func(_ *sim.Cluster, o sim.Object) {
			if kind := o.Text("kind"); kind == "ServiceInstance" || kind == "Backup" {
				t.Fatalf("Seed %d deletes %s after:\n%s", seed, o.Key(), strings.Join(w.told, "\n"))
			}
		}
		if err := w.play(start(w)); err != nil {
			t.Fatalf("Seed %d fails (%v) after:\n%s", seed, err, strings.Join(w.told, "\n"))
		}
	}
}

func (w *walk) play(edit func() string) error {
	for range 5 {
		rounds := 1 + w.IntN(8)
		w.told = append(w.told, fmt.Sprintf("%s, for %d rounds", edit(), rounds))
		for range rounds {
			if err := w.world.Round(); err != nil {
				return err
			}
			for _, xr := range w.world.XRs {
				if fatal := sim.Fatal(xr.Response); fatal != "" {
					return errors.New(fatal)
				}
			}
		}
	}
	return w.world.Settle()
}

func object(format string, args ...any) sim.Object {
	objects, err := sim.Parse(fmt.Appendf(nil, format, args...))
	if err != nil {
		panic(err)
	}
	return objects[0]
}

const aPlan = "serviceOfferingName: hana-cloud, servicePlanName: hana"

// What a class no longer names stays until the claim goes.
func TestModelOfClasses(t *testing.T) {
	walks(t, func(w *walk) func() string {
		const ours = "apiVersion: kyma.fn.crossplane.io/v1alpha1"
		step := sim.Step{Function: w.function}
		class := w.world.Add(object("{%s, kind: ClusterInstanceClass, metadata: {name: class}}", ours), step)
		claim := w.world.Add(object("{%[1]s, kind: XClassClaim, metadata: {name: db}, spec: {classRef: {name: class}, claimRef: {%[1]s, kind: ClassClaim, namespace: team, name: db}}}", ours), step)
		generation := 0
		return func() string {
			if terms := claim.Composed()["terms"]; terms != nil && w.IntN(2) == 0 {
				delete(w.world.Plane.Objects, terms.Key())
				if w.IntN(2) == 0 {
					delete(w.world.Plane.Objects, class.Object.Key())
					return "the terms and the class are deleted"
				}
				return "the terms are deleted"
			}
			w.world.Plane.Objects[class.Object.Key()] = class.Object
			generation++
			extra := fmt.Sprint("extra", w.IntN(3))
			class.Object.Set("metadata.generation", generation)
			class.Object.Set("spec.provisioner.services", object("{instances: {db: {%[1]s}, %[2]s: {%[1]s}}, bindings: {db: {instance: db}}, publish: {binding: db}}", aPlan, extra))
			return "the class has db and " + extra
		}
	})
}

// An instance moves between an entry and hand-written Objects before and after the step.
func TestModelOfTemplates(t *testing.T) {
	walks(t, func(w *walk) func() string {
		xr := w.world.Add(object("{apiVersion: example.org/v1, kind: App, metadata: {name: shop}}"))
		template := sim.Desire(map[string]sim.Object{"database": object(`
apiVersion: kubernetes.crossplane.io/v1alpha2
kind: Object
spec:
  providerConfigRef: {name: kyma}
  forProvider:
    manifest: {apiVersion: services.cloud.sap.com/v1, kind: ServiceInstance, metadata: {namespace: shop, name: db}, spec: {%s}}`, aPlan)})
		backup := sim.Desire(map[string]sim.Object{"backup-db": object(
			"{apiVersion: example.org/v1, kind: Backup, metadata: {name: db, annotations: {kyma.fn.crossplane.io/entry: instance-db}}}")})
		step := func(instances string) sim.Step {
			const input = "{apiVersion: kyma.fn.crossplane.io/v1beta1, kind: Services, cluster: {providerConfigRef: {name: kyma}}, namespace: shop, instances: {%s}}"
			return sim.Step{Function: w.function, Input: object(input, instances)}
		}
		pipelines := []struct {
			told  string
			steps []sim.Step
		}{
			{"an entry has it", []sim.Step{step("db: {" + aPlan + "}")}},
			{"a newer release has it, with a kind that this one does not know", []sim.Step{step("db: {" + aPlan + "}"), backup}},
			{"an earlier template has it", []sim.Step{template, step("")}},
			{"a later template has it", []sim.Step{step(""), template}},
		}
		return func() string {
			next := pipelines[w.IntN(len(pipelines))]
			xr.Steps, w.world.Kyma.Failure = next.steps, ""
			if w.IntN(3) == 0 {
				w.world.Kyma.Failure = "observe failed: dial tcp: connection refused"
				return next.told + ", and the cluster is down"
			}
			return next.told
		}
	})
}

// An entry comes and goes, under either key, while the operator refuses to delete its instance.
func TestModelOfPreventDeletion(t *testing.T) {
	walks(t, func(w *walk) func() string {
		xr := w.world.Add(object("{apiVersion: example.org/v1, kind: App, metadata: {name: shop}}"))
		cluster := []string{"{}", "{providerConfigRef: {name: kyma}}"}[w.IntN(2)]
		const entry = ": {name: db, annotations: {services.cloud.sap.com/preventDeletion: 'true'}, " + aPlan + "}"
		return func() string {
			instances := []string{"", "db" + entry, "main" + entry}[w.IntN(3)]
			xr.Steps = []sim.Step{{Function: w.function, Input: object(
				"{apiVersion: kyma.fn.crossplane.io/v1beta1, kind: Services, cluster: %s, namespace: shop, instances: {%s}}", cluster, instances)}}
			return "the instances are {" + instances + "} in the cluster " + cluster
		}
	})
}
