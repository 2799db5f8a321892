package scenario

import (
	"fmt"
	"strings"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/functionkyma/function-kyma/internal/sim"
)

// BenchmarkPerEntry shows that an entry costs as much in a large input as in a small one.
func BenchmarkPerEntry(b *testing.B) {
	for _, shape := range []struct {
		name string
		// requests returns the last call of each round that is to be timed.
		requests func(b *testing.B, entries int) []*fnv1.RunFunctionRequest
	}{
		{"AtRest", func(b *testing.B, n int) []*fnv1.RunFunctionRequest { return last(lifeOf(b, manyEntries(b, n))) }},
		{"Creation", func(b *testing.B, n int) []*fnv1.RunFunctionRequest { return lifeOf(b, manyEntries(b, n)) }},
		{"Retirement", func(b *testing.B, n int) []*fnv1.RunFunctionRequest {
			return lifeOf(b, manyEntries(b, n), parse(b, onKyma))
		}},
		{"Mappings", func(b *testing.B, n int) []*fnv1.RunFunctionRequest { return lifeOf(b, manyMappings(b, n)) }},
		{"SharedMappings", sharedMappings},
		{"Loops", func(b *testing.B, n int) []*fnv1.RunFunctionRequest { return lifeOf(b, manyItems(b, n)) }},
	} {
		for _, entries := range []int{50, 500} {
			b.Run(fmt.Sprint(shape.name, "/", entries), func(b *testing.B) {
				f, requests := sharedFunction(b), shape.requests(b, entries)
				for b.Loop() {
					for _, req := range requests {
						_, _ = f.RunFunction(b.Context(), req) // It has answered each before.
					}
				}
				b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*len(requests)*entries), "µs/entry")
			})
		}
	}
}

func manyMappings(t testing.TB, n int) sim.Object {
	var mappings strings.Builder
	for i := range n {
		fmt.Fprintf(&mappings, "  m%d: {serviceInstanceID: db-id, targetNamespace: team-%[1]d, %s}\n", i, fromVault)
	}
	return parse(t, onKyma+"mappings:\n"+mappings.String())
}

// manyItems has a loop, one that follows it, and one whose items read their counterparts.
func manyItems(t testing.TB, n int) sim.Object {
	keys := make([]string, n/3)
	for i := range keys {
		keys[i] = fmt.Sprint("q", i)
	}
	loop := "forEach: [" + strings.Join(keys, ", ") + "], " + anOffering
	return parse(t, onKyma+queueBindings+"instances: {queue: {"+loop+"}, topic: {"+loop+`, parameters: {queue: "${{ instances.queue[each.key].id }}"}}}`)
}

func sharedMappings(b *testing.B, n int) []*fnv1.RunFunctionRequest {
	w := sim.New()
	w.Plane.Put(vaultSecret())
	input := manyMappings(b, n)
	play(b, w, w.Add(app("first")), input)
	return play(b, w, w.Add(app("second")), input)
}

// lifeOf takes a new XR through the inputs, and returns the requests of the last one.
func lifeOf(b *testing.B, inputs ...sim.Object) (requests []*fnv1.RunFunctionRequest) {
	w := sim.New()
	w.Plane.Put(vaultSecret())
	xr := w.Add(app("shop"))
	for _, input := range inputs {
		requests = play(b, w, xr, input)
	}
	return requests
}

// play returns the last request of each round, until the XR is Available.
func play(b *testing.B, w *sim.World, xr *sim.XR, input sim.Object) (requests []*fnv1.RunFunctionRequest) {
	xr.Steps = []sim.Step{{Function: sharedFunction(b).RunFunction, Input: firstRequest(nil, input).GetInput().AsMap()}}
	for range 50 {
		if err := w.Round(); err != nil {
			b.Fatal(err)
		}
		requests = append(requests, xr.Request)
		if reason, _ := xr.Why(); reason == "Available" {
			return requests
		}
	}
	b.Fatal(xr.Why())
	return nil
}

func last[T any](all []T) []T { return all[len(all)-1:] }
