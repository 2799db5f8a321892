package scenario

import (
	"fmt"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/functionkyma/function-kyma/internal/sim"
)

// manyEntries returns an input whose entries are instances and their bindings.
func manyEntries(t testing.TB, n int) sim.Object {
	t.Helper()
	var instances, bindings strings.Builder
	for i := range n {
		if i%2 == 0 {
			fmt.Fprintf(&instances, "  s%d: {%s, parameters: {xsappname: '${{ xr.metadata.name }}-%[1]d'}}\n", i/2, anOffering)
		} else {
			fmt.Fprintf(&bindings, "  s%d: {instance: s%[1]d}\n", i/2)
		}
	}
	return parse(t, onKyma+"instances:\n"+instances.String()+"bindings:\n"+bindings.String())
}

func withParameters(t testing.TB, parameters map[string]any) sim.Object {
	t.Helper()
	input := parse(t, onKyma+"instances: {a: {"+anOffering+"}}")
	input.Map("instances.a")["parameters"] = parameters
	return input
}

func nestedLevels(n int) map[string]any {
	if n == 1 {
		return map[string]any{"a": true}
	}
	return map[string]any{"a": nestedLevels(n - 1)}
}

func numbered(n int, format string) map[string]any {
	m := make(map[string]any, n)
	for i := range n {
		m[fmt.Sprint("k", i)] = fmt.Sprintf(format, i)
	}
	return m
}

func TestInputAtTheLimitsWorks(t *testing.T) {
	for name, input := range map[string]sim.Object{"Entries": manyEntries(t, 500), "Depth": withParameters(t, nestedLevels(64))} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := sim.New()
			xr := w.Add(app("shop"), sim.Step{Function: newFunction(t).RunFunction, Input: firstRequest(nil, input).GetInput().AsMap()})
			settleReady(t, w, xr)
			if want := len(input.Map("instances")) + len(input.Map("bindings")); len(w.Record) != want {
				t.Errorf("want %d resources created, got %d", want, len(w.Record))
			}
			if size := proto.Size(xr.Response); size > 4<<20 {
				t.Errorf("the response has %d bytes", size)
			}
		})
	}
}

type excess struct {
	input func() sim.Object
	want  string
}

func pastTheLimits(t testing.TB) map[string]excess {
	parameters := func(m map[string]any) func() sim.Object {
		return func() sim.Object { return withParameters(t, m) }
	}
	expression := func(source string) func() sim.Object { return parameters(map[string]any{"x": "${{ " + source + " }}"}) }
	tree := "[1]" + strings.Repeat(".map(a, [a, a])", 60)
	loops := strings.Repeat("[0, 1, 2, 3, 4, 5, 6, 7, 8, 9].all(a, ", 9) + "true" + strings.Repeat(")", 9)
	// These are within the limits, and all are compiled before one proves too costly.
	dense := numbered(400, "${{ %4d"+strings.Repeat("+[1][0]", 8)+" }}")
	dense["z"] = "${{ " + loops + " }}"
	const costly = "it costs more than the limit of 100000"
	return map[string]excess{
		"Entries":        {func() sim.Object { return manyEntries(t, 501) }, "input: has 501 entries, and the limit is 500"},
		"Depth":          {parameters(nestedLevels(65)), "instances.a.parameters: is nested 65 levels deep, and the limit is 64"},
		"GreatDepth":     {parameters(nestedLevels(3000)), "instances.a.parameters: is nested 3000 levels deep"},
		"Response":       {parameters(map[string]any{"x": strings.Repeat("x", 4<<20)}), "input: the response would have"},
		"Input":          {parameters(map[string]any{"x": strings.Repeat("x", 9<<20)}), "input: is larger than"},
		"Expressions":    {parameters(numbered(2001, "${{ %d }}")), "input: may have 2000 different expressions"},
		"Length":         {expression(strings.Repeat("1+", 2048) + "1"), "it is longer than 4096 characters"},
		"Loops":          {expression(loops), costly},
		"LoopsAfterMany": {parameters(dense), costly},
		"Comparison":     {expression(tree + " == " + tree), costly},
		"Format":         {expression("'%s'.format(" + tree + ")"), costly},
		"Text":           {expression("['x']" + strings.Repeat(".map(a, a + a)", 60)), costly},
		"Output":         {expression(tree), "the result is larger than the 4 MiB"},
		"TotalCost":      {parameters(numbered(100, "${{ "+strings.Repeat("[0, 1, 2, 3, 4, 5, 6, 7, 8, 9].all(a, ", 4)+"true)))) }}%d")), "cost more than 1000000 in all"},
		"Faults":         {func() sim.Object { return numbered(50_000, "%d") }, "and more"},
	}
}

func TestInputPastTheLimitsIsRefused(t *testing.T) {
	for name, tc := range pastTheLimits(t) {
		t.Run(name, func(t *testing.T) {
			rsp := respond(t, newFunction(t), firstRequest(app("shop"), tc.input()))
			if got := sim.Fatal(rsp); !strings.Contains(got, tc.want) {
				t.Errorf("want %q in the fatal result: %.500s", tc.want, got)
			}
			if size := proto.Size(rsp); size > 64<<10 {
				t.Errorf("the refusal has %d bytes", size)
			}
		})
	}
}

// Observed Usages are part of every later request. So an input with many dependencies
// is either refused, or makes few enough Usages for the request to fit the server.
func TestAcceptedInputFitsARequest(t *testing.T) {
	const maxRequest = 16 << 20 // The default of --max-recv-message-size.
	// The simulator stores no managedFields, finalizers or resourceRefs. These are the bytes
	// that they add for each resource, by test/bench/stored.go.
	stored := map[string]int{"Object": 4607, "ClusterUsage": 2076}
	input := func(dependencies int) string {
		text := viaKyma + "instances:\n"
		for i := range 500 {
			var after []string
			for j := max(0, i-dependencies); j < i; j++ {
				after = append(after, fmt.Sprint("instances.s", j))
			}
			text += fmt.Sprintf("  s%d: {%s, dependsOn: [%s]}\n", i, anOffering, strings.Join(after, ", "))
		}
		return text
	}

	// The instances are made first, as one after the other would take thousands of rounds.
	l := grown(t, input(0)).becomes(input(9))
	for range 2 {
		if err := l.xr.Reconcile(); err != nil {
			t.Fatal(err)
		}
	}
	size := proto.Size(l.xr.Request)
	for _, o := range l.xr.Composed() {
		size += stored[o.Text("kind")]
	}
	if size > maxRequest {
		t.Errorf("the input is accepted and makes %d Usages, so a request has %d KiB, and the server takes %d", len(l.Plane.All("ClusterUsage")), size>>10, maxRequest>>10)
	}
}

// Dependencies that no others imply each need a Usage. The entries are created level
// by level, so the refusal must come before the first is.
func TestInputThatCouldNeverFitIsRefusedUpFront(t *testing.T) {
	text, first := viaKyma+"instances:\n", []string{}
	for i := range 20 {
		text, first = text+fmt.Sprintf("  a%d: {%s}\n", i, anOffering), append(first, fmt.Sprint("instances.a", i))
	}
	for i := range 400 {
		text += fmt.Sprintf("  b%d: {%s, dependsOn: [%s]}\n", i, anOffering, strings.Join(first, ", "))
	}
	begin(t, app("shop")).becomes(text).reports("InvalidInput", "the function accepts 16384", "use fewer dependencies").saw().composes()
}
