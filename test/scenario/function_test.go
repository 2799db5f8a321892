package scenario

import (
	"context"
	"sync"
	"testing"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/testing/protocmp"

	"github.com/functionkyma/function-kyma/internal/composer"
	"github.com/functionkyma/function-kyma/internal/sim"
)

// A function is the function under test, with a clock that a test may replace.
type function struct {
	composer *composer.Composer
	now      func() time.Time
}

func (f function) RunFunction(_ context.Context, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
	return f.composer.Respond(req, f.now(), time.Minute), nil
}

// today is long after any time in the simulation.
var today = time.Date(2026, time.June, 1, 0, 0, 0, 0, time.UTC)

var sharedComposer = sync.OnceValues(composer.New)

// sharedFunction saves the time that it takes to set up CEL and compile expressions.
func sharedFunction(t testing.TB) function { return functionOf(t, sharedComposer) }

// newFunction is for a test that needs empty caches, or would flood the shared ones.
func newFunction(t testing.TB) function { return functionOf(t, composer.New) }

func functionOf(t testing.TB, get func() (*composer.Composer, error)) function {
	t.Helper()
	c, err := get()
	if err != nil {
		t.Fatal(err)
	}
	return function{composer: c, now: func() time.Time { return today }}
}

// firstRequest is Crossplane's first call for an XR.
func firstRequest(xr, input sim.Object) *fnv1.RunFunctionRequest {
	input["apiVersion"], input["kind"] = "kyma.fn.crossplane.io/v1beta1", "Services"
	return &fnv1.RunFunctionRequest{Input: input.Struct(), Observed: &fnv1.State{Composite: &fnv1.Resource{Resource: xr.Struct()}}}
}

// respond calls the function, and checks that it leaves the request alone.
func respond(t testing.TB, f function, req *fnv1.RunFunctionRequest) *fnv1.RunFunctionResponse {
	t.Helper()
	before := proto.Clone(req)
	rsp, err := f.RunFunction(t.Context(), req)
	if err != nil {
		t.Fatal(err)
	}
	if !proto.Equal(before, req) {
		t.Fatalf("the request was changed: -before, +after:\n%s", cmp.Diff(before, req, protocmp.Transform()))
	}
	return rsp
}

// settledRequest is the last request of an example that has settled.
func settledRequest(t testing.TB, name string) *fnv1.RunFunctionRequest {
	t.Helper()
	w, xr := example(t, name)
	settleReady(t, w, xr)
	return xr.Request
}
