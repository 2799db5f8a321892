package main

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/crossplane/function-sdk-go/logging"
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/functionkyma/function-kyma/internal/sim"
)

// A debugLog keeps each debug line as its message, keys and values.
type debugLog struct {
	logging.Logger
	lines [][]any
}

func (l *debugLog) Debug(message string, keysAndValues ...any) {
	l.lines = append(l.lines, append([]any{message}, keysAndValues...))
}

func newFunction(t *testing.T) (*Function, *debugLog) {
	t.Helper()
	log := &debugLog{Logger: logging.NewNopLogger()}
	f, err := NewFunction(log, time.Minute, 1<<20)
	if err != nil {
		t.Fatal(err)
	}
	return f, log
}

// request has an input without entries. test/scenario tests what is composed.
func request(namespace string) *fnv1.RunFunctionRequest {
	xr := sim.Object{"apiVersion": "example.org/v1", "kind": "App", "metadata": map[string]any{"namespace": namespace, "name": "shop"}}
	return &fnv1.RunFunctionRequest{
		Meta:     &fnv1.RequestMeta{Tag: "a-tag"},
		Input:    sim.Object{"apiVersion": "kyma.fn.crossplane.io/v1beta1", "kind": "Services"}.Struct(),
		Observed: &fnv1.State{Composite: &fnv1.Resource{Resource: xr.Struct()}},
	}
}

func TestPanicBecomesAnError(t *testing.T) {
	f, _ := newFunction(t)
	f.now = func() time.Time { panic(sim.Canary) }
	rsp, err := f.RunFunction(t.Context(), request(""))
	if rsp != nil || status.Code(err) != codes.Internal || strings.Contains(err.Error(), sim.Canary) {
		t.Errorf("want only an internal error, without the panic's value: got %v and %v", rsp, err)
	}
	f.now = time.Now
	if rsp, err := f.RunFunction(t.Context(), request("")); err != nil || rsp.GetConditions()[0].GetReason() != "Available" {
		t.Errorf("the next request must be served: got %v and %v", rsp, err)
	}
}

func TestInputIsHeldToTheServersLimit(t *testing.T) {
	instances := map[string]any{}
	for i := range 200 {
		instances[fmt.Sprint("s", i)] = map[string]any{"serviceOfferingName": "xsuaa", "servicePlanName": "application"}
	}
	req := request("team")
	input := sim.Object(req.GetInput().AsMap())
	input.Set("cluster.providerConfigRef.name", "kyma")
	input.Set("instances", instances)
	req.Input = input.Struct()

	f, _ := newFunction(t)
	rsp, err := f.RunFunction(t.Context(), req)
	if got := sim.Fatal(rsp); err != nil || !strings.Contains(got, "the function accepts 1024") {
		t.Errorf("want a refusal that names the limit of 1 MiB, got %q and %v", got, err)
	}
}

func TestEachCallIsOneDebugLine(t *testing.T) {
	for namespace, name := range map[string]string{"": "App shop", "team": "App team/shop"} {
		f, log := newFunction(t)
		if _, err := f.RunFunction(t.Context(), request(namespace)); err != nil {
			t.Fatal(err)
		}
		want := [][]any{{"Ran function", "tag", "a-tag", "xr", name, "reason", "Available"}}
		if diff := cmp.Diff(want, log.lines); diff != "" {
			t.Errorf("-want, +got:\n%s", diff)
		}
	}
}
