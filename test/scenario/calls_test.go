package scenario

import (
	"context"
	"fmt"
	"strings"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/proto"

	"github.com/functionkyma/function-kyma/internal/sim"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// counted notes the most calls that the XR's step takes in one reconcile.
func counted(xr *sim.XR) (most *int) {
	most, calls, function := new(0), 0, xr.Steps[0].Function
	var observed *fnv1.State
	xr.Steps[0].Function = func(ctx context.Context, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
		if req.GetObserved() != observed {
			observed, calls = req.GetObserved(), 0
		}
		calls++
		*most = max(*most, calls)
		return function(ctx, req)
	}
	return most
}

// Each instance is looked up under the ID of the one before, so each takes a call of its own.
func chainOfLookups(t *testing.T, w *sim.World, length int, more ...string) *sim.XR {
	return w.Add(app("shop"), chainStep(t, w, length, more...))
}

func chainStep(t *testing.T, w *sim.World, length int, more ...string) sim.Step {
	entries, name := append([]string{"i0: {observeOnly: true}"}, more...), "i0"
	for i := 1; i < length; i++ {
		entries = append(entries, fmt.Sprintf(`i%d: {observeOnly: true, name: "${{ instances.i%d.id }}"}`, i, i-1))
	}
	for range length {
		instance := w.Plane.Install(parse(t, "{"+operatorKind+"ServiceInstance, metadata: {name: "+name+", namespace: shop}, spec: {"+anOffering+"}}"))
		settle(t, w)
		name = instance.Text("status.instanceID")
	}
	return services(t, viaNothing+"instances: {"+strings.Join(entries, ", ")+"}")
}

// The simulation fails a reconcile that would take a seventh call, as Crossplane does.
func TestNoInputTakesASeventhCall(t *testing.T) {
	for length := 1; length <= 16; length++ {
		t.Run(fmt.Sprint(length), func(t *testing.T) {
			w := sim.New()
			w.Prefill = true
			xr := chainOfLookups(t, w, length)
			most := counted(xr)
			for range length {
				if err := xr.Reconcile(); err != nil {
					t.Fatal(err)
				}
				if left := xr.Response.GetContext().GetFields()["kyma.fn.crossplane.io/calls"]; left != nil {
					t.Errorf("the next step gets %v", left)
				}
			}
			if want := min(length+1, 6); !xr.Ready() || *most != want {
				t.Errorf("want the XR ready with at most %d calls in a reconcile, got %d and %v", want, *most, xr.Object.Condition("ServicesReady"))
			}
		})
	}
}

// Crossplane before 2.4 starts each reconcile without answers.
func TestALongChainWaitsWithoutPrefill(t *testing.T) {
	w := sim.New()
	settleReady(t, w, chainOfLookups(t, w, 5))
	w = sim.New()
	settleWith(t, w, chainOfLookups(t, w, 6), "Waiting", "waits for Crossplane to look up")
}

// A long chain of the shipped kinds, which must do without prefill.
func TestLocalClassDeliversThroughAnEnvironmentBinding(t *testing.T) {
	eachForm(t, func(t *testing.T, in form) {
		w := in.world(sim.New())
		w.Plane.Put(sim.Secret("crossplane-system", "edge", map[string]string{"kubeconfig": "users: []"}))
		for _, o := range parseAll(t, `
{apiVersion: environment.btp.sap.crossplane.io/v1alpha1, kind: KymaEnvironmentBinding, metadata: {name: edge},
  spec: {writeConnectionSecretToRef: {name: edge, namespace: crossplane-system}}}
---
{apiVersion: kyma.fn.crossplane.io/v1alpha1, kind: KymaCluster, metadata: {name: production}, spec: {}}
---
{apiVersion: kyma.fn.crossplane.io/v1alpha1, kind: KymaCluster, metadata: {name: edge},
  spec: {kymaEnvironmentBindingRef: {name: edge}, grants: [{claimNamespaces: [team-a]}]}}`) {
			w.Plane.Put(o)
		}
		for _, o := range []string{
			"ServiceInstance, metadata: {name: hana, namespace: databases}, spec: {" + hanaPlan + "}",
			"ServiceInstance, metadata: {name: hana-admin, namespace: databases}, spec: {" + adminPlan + "}",
			"ServiceBinding, metadata: {name: hana-admin, namespace: databases}, spec: {serviceInstanceName: hana-admin}",
		} {
			w.Plane.Install(parse(t, "{"+operatorKind+o+"}"))
		}
		shipped(t, w, load(t, root, "example/catalog/hdi-container.yaml")[0])
		settleReady(t, w, teamClaim(t, w, "ClassClaim", "db", `classRef: {name: hdi-container},
  deliveries: {edge: {allowPlaintext: true, secret: {name: db, cluster: {kymaClusterRef: {name: edge}}}}}`))
	})
}

// cutShort returns a request as the sixth call, which lacks one of its answers.
func cutShort(req *fnv1.RunFunctionRequest, key string) *fnv1.RunFunctionRequest {
	req = proto.CloneOf(req)
	delete(req.GetRequiredResources(), key)
	req.Context = wire.With(req.GetContext(), wire.Value(map[string]any{"number": 5, "limit": 6, "repeat": "{}"}), "kyma.fn.crossplane.io/calls")
	return req
}

func wantNothingChanged(t *testing.T, req *fnv1.RunFunctionRequest, rsp *fnv1.RunFunctionResponse) {
	t.Helper()
	observed, desired := req.GetObserved().GetResources(), rsp.GetDesired().GetResources()
	for name := range desired {
		if observed[name] == nil && req.GetDesired().GetResources()[name] == nil {
			t.Errorf("it creates %s", name)
		}
	}
	for name, was := range observed {
		if desired[name] == nil || req.GetDesired().GetResources()[name] == nil && !wire.Covers(wire.Get(was.GetResource(), "spec"), wire.Get(desired[name].GetResource(), "spec")) {
			t.Errorf("it drops or changes %s", name)
		}
	}
	if rsp.GetDesired().GetComposite().GetReady() != fnv1.Ready_READY_FALSE {
		t.Error("the XR may turn ready")
	}
}

// Crossplane applies that response, so it must not act on what it has not seen.
func TestACallThatIsCutShortChangesNothing(t *testing.T) {
	tried := 0
	for _, name := range examples(t) {
		t.Run(name, func(t *testing.T) {
			w, xr := example(t, name)
			for round := 0; round < 12 && !xr.Ready(); round++ {
				if err := w.Round(); err != nil {
					t.Fatal(err)
				}
				for key := range xr.Response.GetRequirements().GetResources() {
					req := cutShort(xr.Request, key)
					wantNothingChanged(t, req, respond(t, sharedFunction(t), req))
					tried++
				}
			}
		})
	}
	if tried == 0 {
		t.Error("no example requires anything")
	}
}

// Its Namespace is the last lookup, and the orphan's anchor.
func TestALongChainAdoptsNoOrphanWithoutItsAnchor(t *testing.T) {
	w := sim.New()
	w.Prefill = true
	w.Plane.Put(parse(t, "{apiVersion: v1, kind: Namespace, metadata: {name: shop}}"))
	w.Plane.Install(parse(t, dbManifest))
	xr := chainOfLookups(t, w, 4, `db: {`+hanaPlan+`, adopt: true, deletionPolicy: Orphan, labels: {a: "${{ instances.i3.id }}"}}`)
	w.Record = nil
	for i := 0; i < 5 && xr.Composed()["instance-db"] == nil; i++ {
		reconcile(t, xr)
	}
	if xr.Composed()["instance-db"] == nil {
		t.Fatal("want the instance adopted")
	}
	remove(t, w, xr)
	wantRecord(t, w)
}

// The same edit lifts the protection, and orphans by an expression at the end of the chain.
func TestProtectionWaitsForThePolicy(t *testing.T) {
	t.Run("SameKey", func(t *testing.T) { testProtectionWaitsForThePolicy(t, "db") })
	t.Run("NewKey", func(t *testing.T) { testProtectionWaitsForThePolicy(t, "main") })
}

func testProtectionWaitsForThePolicy(t *testing.T, key string) {
	for length := 1; length <= 12; length++ {
		w := sim.New()
		w.Prefill = true
		w.Plane.Put(parse(t, "{apiVersion: v1, kind: Namespace, metadata: {name: shop}}"))
		edited := chainStep(t, w, length, fmt.Sprintf(`%s: {name: db, %s, deletionProtection: false, deletionPolicy: "${{ instances.i%d.id != '' ? 'Orphan' : 'Delete' }}"}`, key, hanaPlan, length-1))
		xr := w.Add(app("shop"), services(t, viaNothing+dbWith("deletionProtection: true")))
		settleReady(t, w, xr)
		w.Record, xr.Steps[0] = nil, edited
		for round := 0; w.Delete(xr) != nil; round++ {
			if err := w.Round(); err != nil || round > 10 {
				t.Fatalf("length %d: the protection stays: %v", length, err)
			}
		}
		settle(t, w)
		wantRecord(t, w)
	}
}

func TestAPolicyWithoutAValueKeepsTheProtection(t *testing.T) {
	w := sim.New()
	xr := w.Add(app("shop"), services(t, onKyma+dbWith("deletionProtection: true")))
	settleReady(t, w, xr)
	xr.Steps[0] = services(t, onKyma+dbWith(`deletionProtection: false, deletionPolicy: "${{ environment.policy }}"`))
	if settleWith(t, w, xr, "InputNotFound"); w.Delete(xr) == nil {
		t.Error("want the delete refused")
	}
}

func TestAnObservedEntryThatIsOffLiftsTheProtection(t *testing.T) {
	eachScope(t, func(l life, via string, c *sim.Cluster) {
		l.protecting(c, via+protectedDB)
		l.becomes(via + "deletionProtection: false\ninstances: {db: {when: false, observeOnly: true}}").ready().deleted().saw()
	})
}

func TestACallThatIsCutShortLeavesAnEarlierStepsStore(t *testing.T) {
	l := begin(t, app("shop"))
	l.withAdmin(l.Kyma).becomes(viaKyma+teams(fromRef, "a"), viaKyma+teams(fromRef, "c"))
	for range 5 {
		if err := l.Round(); err != nil {
			t.Fatal(err)
		}
		for key := range l.xr.Response.GetRequirements().GetResources() {
			req := cutShort(l.xr.Request, key)
			desired := respond(t, sharedFunction(t), req).GetDesired().GetResources()
			for name := range req.GetDesired().GetResources() {
				if desired[name] == nil && l.xr.Response.GetDesired().GetResources()[name] != nil {
					t.Errorf("the first step's %s is left out", name)
				}
			}
		}
	}
}
