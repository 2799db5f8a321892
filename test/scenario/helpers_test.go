package scenario

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/functionkyma/function-kyma/internal/sim"
)

// root is the repository's folder.
const root = "../.."

// onKyma starts an input for the namespace shop of a remote cluster.
const onKyma = "cluster: {providerConfigRef: {name: kyma}}\nnamespace: shop\n"

// anOffering is the least that an instance needs.
const anOffering = "serviceOfferingName: xsuaa, servicePlanName: application"

func parseAll(t testing.TB, text string) []sim.Object {
	t.Helper()
	objects, err := sim.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return objects
}

func parse(t testing.TB, text string) sim.Object {
	t.Helper()
	return parseAll(t, text)[0]
}

// services returns a step of this function. The input's type is added.
func services(t testing.TB, input string) sim.Step {
	t.Helper()
	in := parse(t, input)
	in["apiVersion"], in["kind"] = "kyma.fn.crossplane.io/v1beta1", "Services"
	return sim.Step{Function: sharedFunction(t).RunFunction, Input: in}
}

// app returns a cluster-scoped XR.
func app(name string) sim.Object {
	return sim.Object{"apiVersion": "example.org/v1", "kind": "App", "metadata": map[string]any{"name": name}, "spec": map[string]any{}}
}

func settle(t testing.TB, w *sim.World) {
	t.Helper()
	if err := w.Settle(); err != nil {
		t.Fatal(err)
	}
}

func settleReady(t testing.TB, w *sim.World, xrs ...*sim.XR) {
	t.Helper()
	settle(t, w)
	for _, xr := range xrs {
		if reason, message := xr.Why(); !xr.Ready() || reason != "Available" {
			t.Fatalf("%s is not ready: %s: %s", xr.Object.Key(), reason, message)
		}
	}
}

// settleWith settles, and checks that ServicesReady has the reason and that its
// message has each of the parts.
func settleWith(t testing.TB, w *sim.World, xr *sim.XR, reason string, parts ...string) {
	t.Helper()
	settle(t, w)
	got, message := xr.Why()
	if got != reason {
		t.Fatalf("want the reason %s, got %s: %s", reason, got, message)
	}
	for _, part := range parts {
		if !strings.Contains(message, part) {
			t.Errorf("want %q in the message: %s", part, message)
		}
	}
}

// wantRecord checks what BTP has seen since the last check.
func wantRecord(t testing.TB, w *sim.World, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, w.Record, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("what BTP saw: -want, +got:\n%s", diff)
	}
	w.Record = nil
}
