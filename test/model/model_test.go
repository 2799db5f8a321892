// Package model plays seeded sequences of edits and faults in the simulator, and
// judges the function by a model of what the user meant. It knows the function
// only by its documentation, its responses and the format that it stores.
//
//	meant, value, input   what the user means, and the input that says it
//	generate              sequences from a seed
//	play, resource        a sequence in the simulator, and what exists there
//	memory                what the function has had the chance to learn
//	deletion              the rules for each deletion
//	protection            the rules for protected instances
//	knowledge             the rule for single requests
//	ending                the rules for when the faults stop
//	plan                  the rule for kymafn plan
//	situation             what a run must reach
//	walk                  small sequences for classes and templates
//	loop                  sequences and rules for loops
//	sabotage, rows        proof that the rules can fail
//	shrink, story         a failure, made short and told
package model

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"net/netip"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/functionkyma/function-kyma/internal/composer"
	"github.com/functionkyma/function-kyma/internal/sim"
)

var (
	count    = flag.Int("sequences", 2000, "how many sequences to play")
	first    = flag.Int("first", 1, "the first seed")
	only     = flag.Int("seed", 0, "play only this seed")
	survey   = flag.Bool("survey", false, "go on after a failure, and count the failures by kind")
	examples = flag.Int("examples", 1, "how many failures of each kind to shrink and print")
	address  = flag.String("function", "", "judge the function that listens without TLS at this loopback address, such as 127.0.0.1:9443")
)

var modelTime = time.Date(2026, time.June, 1, 0, 0, 0, 0, time.UTC)

// Each situation must come up in one of this many sequences at least.
const rarest = 100

func TestModel(t *testing.T) { testModel(t, generate, *count, situations) }

func testModel(t *testing.T, generate func(seed uint64) sequence, n int, situations []situation) {
	t.Helper()
	// The heap is tiny, so by default most of the time would go to collecting it.
	defer debug.SetGCPercent(debug.SetGCPercent(1000))
	f := function(t)
	from := *first
	if *only != 0 {
		from, n = *only, 1
	}

	began := time.Now()
	r := playAll(f, generate, from, n)
	t.Logf("Played %d sequences in %s", r.played, time.Since(began).Round(time.Millisecond))
	for _, kind := range slices.Sorted(maps.Keys(r.failed)) {
		seeds := slices.Sorted(slices.Values(r.failed[kind]))
		t.Errorf("%s: %d of %d sequences, such as %v", kind, len(seeds), r.played, seeds[:min(len(seeds), 10)])
		for _, seed := range seeds[:min(len(seeds), *examples)] {
			t.Logf("Seed %d, shrunk. Replay it in test/ with: go test ./model -run '^%s$' -seed %[1]d\n%[3]s", seed, t.Name(), story(shrink(generate(uint64(seed)), f, kind), f))
		}
	}
	if r.played < 10*rarest {
		return // Too few to tell what the generator reaches.
	}
	for _, s := range situations {
		t.Logf("%5d reach %s", r.reached[s], s)
		if r.reached[s]*rarest < r.played {
			t.Errorf("too few sequences reach %s", s)
		}
	}
}

type results struct {
	played int
	// failed has the seeds by the kind of failure.
	failed  map[string][]int
	reached map[situation]int
}

func playAll(f sim.Function, generate func(seed uint64) sequence, from, n int) results {
	r := results{failed: map[string][]int{}, reached: map[situation]int{}}
	var (
		mutex   sync.Mutex
		workers sync.WaitGroup
		taken   atomic.Int64
		stop    atomic.Bool
	)
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for !stop.Load() {
				seed := from + int(taken.Add(1)) - 1
				if seed >= from+n {
					return
				}
				p := newPlay(generate(uint64(seed)), f)
				failed := p.run()

				mutex.Lock()
				r.played++
				for s, reached := range p.reached {
					if reached {
						r.reached[s]++
					}
				}
				if failed != nil {
					r.failed[failed.kind] = append(r.failed[failed.kind], seed)
					stop.Store(!*survey)
				}
				mutex.Unlock()
			}
		})
	}
	workers.Wait()
	return r
}

// function returns the function under test: this tree's, or the one at -function.
func function(t *testing.T) sim.Function {
	t.Helper()
	if *address != "" {
		return remote(t)
	}
	c, err := composer.New()
	if err != nil {
		t.Fatal(err)
	}
	return func(_ context.Context, req *fnv1.RunFunctionRequest) (rsp *fnv1.RunFunctionResponse, err error) {
		// A panic is a failure to shrink like any other.
		defer func() {
			if r := recover(); r != nil {
				err = fmt.Errorf("panic: %v\n%s", r, debug.Stack())
			}
		}()
		return c.Respond(req, modelTime, time.Minute), nil
	}
}

func remote(t *testing.T) sim.Function {
	t.Helper()
	if at, err := netip.ParseAddrPort(*address); err != nil || !at.Addr().IsLoopback() {
		t.Fatalf("-function must be a loopback address and a port, not %q", *address)
	}
	conn, err := grpc.NewClient(*address, grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	client := fnv1.NewFunctionRunnerServiceClient(conn)
	// Otherwise a function that does not run would pass for one that fails every sequence.
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
	defer cancel()
	if _, err := client.RunFunction(ctx, &fnv1.RunFunctionRequest{}, grpc.WaitForReady(true)); err != nil {
		t.Fatalf("cannot call the function: %v", err)
	}
	return func(ctx context.Context, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
		return client.RunFunction(ctx, req)
	}
}
