package scenario

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/functionkyma/function-kyma/internal/sim"
)

func containers(limit int) string {
	return fmt.Sprintf("[{offering: hana, plans: [hdi-shared], max: %d}]", limit)
}

func countContainers(w *sim.World) (n int) {
	for _, o := range w.Kyma.All("ServiceInstance") {
		if o.Text("spec.servicePlanName") == "hdi-shared" {
			n++
		}
	}
	return n
}

func TestMax(t *testing.T) {
	eachForm(t, func(t *testing.T, in form) {
		w, registered := in.granting(containers(2))
		registered.Object.Set("spec.grants[0].claimNamespaces", []string{"team-a", "team-b"})
		a, b := order(t, w, "a", "hana/hdi-shared", ""), order(t, w, "b", "hana/hdi-shared", "")
		other := shipped(t, w, parse(t, "{kind: KymaServiceInstance, metadata: {name: theirs, namespace: team-b}, spec: {"+inProduction+planOf("hana/hdi-shared")+"}}}"))
		binding := teamClaim(t, w, "KymaServiceBinding", "a", inProduction+"serviceInstanceName: a}")
		settleReady(t, w, a, b, other, binding)

		// It counts by the cluster, however that is named.
		c := teamClaim(t, w, "KymaServiceInstance", "c", "kymaConnectionRef: {secretRef: {name: production-kubeconfig, namespace: crossplane-system}}, forProvider: {namespace: shop, "+planOf("hana/hdi-shared")+"}")
		settleWith(t, w, c, "NotGranted", "raise the max of hana/hdi-shared (at most 2)", "delete one of shop/a, shop/b")

		// An instance that its binding keeps still counts.
		w.Record = nil
		remove(t, w, a)
		settleWith(t, w, c, "NotGranted")
		remove(t, w, binding)
		settleReady(t, w, c)
		wantRecord(t, w, "delete ServiceBinding shop/a", "delete ServiceInstance shop/a", "create ServiceInstance shop/c")

		grantServices(t, registered, containers(0))
		b.Object.Set("spec.forProvider.parameters", sim.Object{"schema": "B"})
		settleReady(t, w, b, c)
		wantRecord(t, w, "update ServiceInstance shop/b")

		grantServices(t, registered, "[{offering: hana, plans: [hdi-shared]}]")
		if settleReady(t, w, b, c); len(w.Plane.All("ConfigMap")) != 1 {
			t.Errorf("want no ticket without a max, got %v", w.Plane.All("ConfigMap"))
		}
	})
}

func TestNewMaxCountsWhatExists(t *testing.T) {
	eachForm(t, func(t *testing.T, in form) {
		w, registered := in.production("shop")
		a, b := order(t, w, "a", "hana/hdi-shared", ""), order(t, w, "b", "hana/hdi-shared", "")
		settleReady(t, w, a, b)
		grantServices(t, registered, containers(1))
		settleReady(t, w, a, b)
		c := order(t, w, "c", "hana/hdi-shared", "")
		settleWith(t, w, c, "NotGranted")

		// Of several, the largest applies.
		registered.Object.Set("spec.grants[1]", parse(t, `{claimNamespaces: ["*"], namespaces: [shop], services: [{offering: hana, plans: ["*"], max: 3}]}`))
		settleReady(t, w, c)
		settleWith(t, w, order(t, w, "d", "hana/schema", ""), "NotGranted", "at most 3")
	})
}

func TestChangeOfPlanNeedsRoom(t *testing.T) {
	eachForm(t, func(t *testing.T, in form) {
		w, _ := in.granting("[{offering: db, plans: [small], max: 1}, {offering: db, plans: [large], max: 1}]")
		small, large := order(t, w, "small", "db/small", ""), order(t, w, "large", "db/large", "")
		settleReady(t, w, small, large)
		w.Record = nil

		small.Object.Set("spec.forProvider.servicePlanName", "large")
		settleWith(t, w, small, "NotGranted", "another instance of db/large")
		next := order(t, w, "next", "db/small", "")
		settleWith(t, w, next, "NotGranted")
		wantRecord(t, w)

		remove(t, w, large)
		settleReady(t, w, small, next)
		wantRecord(t, w, "delete ServiceInstance shop/large", "update ServiceInstance shop/small", "create ServiceInstance shop/next")
	})
}

// laggingTickets makes functions share one list of tickets, which is renewed only now and then.
func laggingTickets(random *rand.Rand) func(sim.Function) sim.Function {
	var cached *fnv1.Resources
	return func(run sim.Function) sim.Function {
		return func(ctx context.Context, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
			for key, answer := range req.GetRequiredResources() {
				if strings.Contains(key, "counts-for") {
					if cached == nil || random.IntN(6) == 0 {
						cached = answer
					}
					req.RequiredResources[key] = cached
				}
			}
			return run(ctx, req)
		}
	}
}

// Claims of both forms race, in any order, with a list of tickets that lags behind as an informer does.
func TestMaxHoldsWhenClaimsRace(t *testing.T) {
	for seed := range uint64(25) {
		random := rand.New(rand.NewPCG(seed, 0))
		limit := 1 + random.IntN(3)
		w, _ := form{t, true}.granting(containers(limit))
		var claims []*sim.XR
		lagging := laggingTickets(random)
		for i := range 6 {
			claim := order(t, form{t, i%2 == 0}.world(w), fmt.Sprint("c", i), "hana/hdi-shared", "")
			claim.Steps[0].Function = lagging(claim.Steps[0].Function)
			claims = append(claims, claim)
		}
		for range 200 {
			reconcile(t, claims[random.IntN(len(claims))])
			if random.IntN(4) == 0 {
				w.Act()
			}
		}
		for _, claim := range claims {
			claim.Steps[0].Function = sharedFunction(t).RunFunction
		}
		if settle(t, w); countContainers(w) != limit {
			t.Fatalf("seed %d: want %d instances, got %d", seed, limit, countContainers(w))
		}
	}
}

func TestAnObservedInstanceGivesItsPlaceUp(t *testing.T) {
	eachForm(t, func(t *testing.T, in form) {
		w, _ := in.granting(containers(1))
		first := order(t, w, "a", "hana/hdi-shared", "")
		settleReady(t, w, first)
		first.Object.Set("spec.managementPolicies", []string{"Observe"})
		settleReady(t, w, first, order(t, w, "b", "hana/hdi-shared", ""))
	})
}

func TestGrowingTakesAPlaceUnderTheLowerMax(t *testing.T) {
	const large = "{offering: hana-cloud, plans: [hana], max: 1}"
	for small, grown := range map[string]int{"max: 3,": 0, "": 1} {
		eachForm(t, func(t *testing.T, in form) {
			w, _ := in.granting("[" + large + ", {offering: hana-cloud, plans: [hana], " + small + " parameterSchema: {properties: {memory: {maximum: 32}}}}]")
			var xrs []*sim.XR
			for _, name := range []string{"a", "b", "c"} {
				xrs = append(xrs, order(t, w, name, "hana-cloud/hana", "parameters: {memory: 32}"))
			}
			resize := func(memory int) {
				for _, xr := range xrs {
					xr.Object.Set("spec.forProvider.parameters.memory", memory)
				}
			}
			settleReady(t, w, xrs...)
			w.Record = nil
			resize(512)
			if settleWith(t, w, xrs[2], "NotGranted", "raise the max"); len(w.Record) != grown {
				t.Errorf("want %d to grow, got %q", grown, w.Record)
			}
			resize(32)
			settleReady(t, w, xrs...)
		})
	}
}

func TestGrowingFromUnderNoRuleTakesAPlace(t *testing.T) {
	const services = "[{offering: db, plans: [a], max: 1, parameterSchema: {properties: {memory: {minimum: 256}}}}, {offering: db, plans: [a], max: 3, parameterSchema: {properties: {memory: {maximum: 64}}}}]"
	w, registered := form{t, false}.granting(services)
	a, b := order(t, w, "a", "db/a", "parameters: {memory: 64}"), order(t, w, "b", "db/a", "parameters: {memory: 64}")
	settleReady(t, w, a, b)
	grantServices(t, registered, strings.Replace(services, "64", "32", 1))
	w.Record = nil
	b.Object.Set("spec.forProvider.parameters.memory", 512)
	settleWith(t, w, b, "NotGranted", "raise the max")
	wantRecord(t, w)
}

func TestGrowingIntoARuleThatIsFull(t *testing.T) {
	w, _ := form{t, false}.granting("[{offering: db, plans: [a, b], max: 1}, {offering: db, plans: [a], max: 1, parameterSchema: {properties: {memory: {maximum: 32}}}}]")
	settleReady(t, w, order(t, w, "large", "db/b", ""))
	small := order(t, w, "small", "db/a", "parameters: {memory: 32}")
	settleReady(t, w, small)
	w.Record = nil
	small.Object.Set("spec.forProvider.parameters.memory", 512)
	settleWith(t, w, small, "NotGranted", "raise the max")
	wantRecord(t, w)
}
