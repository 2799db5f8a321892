package metrics

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/functionkyma/function-kyma/internal/composer"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/sim"
)

// A bench is an XR in the simulation, whose responses are counted.
type bench struct {
	*testing.T
	*sim.World
	xr       *sim.XR
	registry *prometheus.Registry
	now      time.Time
}

func newBench(t *testing.T) *bench {
	function, err := composer.New()
	if err != nil {
		t.Fatal(err)
	}
	m, b := New(), &bench{T: t, World: sim.New(), registry: prometheus.NewPedanticRegistry()}
	b.registry.MustRegister(m.Collectors()...)
	b.xr = b.Add(sim.Object{"apiVersion": "example.org/v1", "kind": "App", "metadata": map[string]any{"name": "shop"}}, sim.Step{
		Function: func(_ context.Context, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
			r := function.Reply(req, b.now, time.Minute)
			m.Count(r)
			return r.Response, nil
		},
	})
	return b
}

func (b *bench) input(instances map[string]any) {
	b.xr.Steps[0].Input = sim.Object{"apiVersion": "kyma.fn.crossplane.io/v1beta1", "kind": "Services", "namespace": "shop", "instances": instances}
}

func (b *bench) must(err error) {
	if b.Helper(); err != nil {
		b.Fatal(err)
	}
}

// series returns each series as its name, its labels' values and its value.
func (b *bench) series() (all []string) {
	families, err := b.registry.Gather()
	b.must(err)
	for _, family := range families {
		for _, m := range family.GetMetric() {
			words := []string{strings.TrimPrefix(family.GetName(), prefix)}
			for _, label := range m.GetLabel() {
				words = append(words, label.GetValue())
			}
			all = append(all, fmt.Sprint(strings.Join(words, " "), " = ", m.GetCounter().GetValue()+m.GetHistogram().GetSampleSum()))
		}
	}
	return all
}

func (b *bench) want(series ...string) {
	b.Helper()
	all := b.series()
	for _, s := range series {
		if !slices.Contains(all, s) {
			b.Errorf("want %s among %q", s, slices.DeleteFunc(slices.Clone(all), func(s string) bool { return strings.HasSuffix(s, "= 0") }))
		}
	}
}

var aDatabase = map[string]any{"db": map[string]any{"serviceOfferingName": "hana-cloud", "servicePlanName": "hana"}}

func TestOnlyTheLastCallCounts(t *testing.T) {
	b := newBench(t)
	b.input(aDatabase)
	b.must(b.xr.Reconcile())
	b.want("calls_per_reconcile = 2", "responses_total Provisioning 0 = 1", "responses_total Waiting 0 = 0")
}

func TestADeleteCountsOnce(t *testing.T) {
	b := newBench(t)
	b.input(aDatabase)
	b.must(b.Settle())
	b.want("decisions_total Delete EntryRemoved ServiceInstance = 0")
	b.input(map[string]any{})
	b.must(b.Settle())
	b.want("decisions_total Delete EntryRemoved ServiceInstance = 1", "decisions_total Mark EntryRemoved ServiceInstance = 1")
}

func TestUnreadyFor(t *testing.T) {
	b := newBench(t)
	b.input(map[string]any{"db": map[string]any{}})
	since := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	for _, after := range []time.Duration{-time.Minute, 14 * time.Minute, time.Hour, 5 * time.Hour, 100 * time.Hour} {
		b.xr.Object.Set("status.conditions", []any{map[string]any{"type": reason.ConditionType, "status": "False", "lastTransitionTime": since.Format(time.RFC3339)}})
		b.now = since.Add(after)
		b.must(b.xr.Reconcile())
	}
	b.want("responses_total InvalidInput 0 = 2", "responses_total InvalidInput 15m = 0", "responses_total InvalidInput 1h = 2", "responses_total InvalidInput 6h = 1")
}

func TestAnEarlierStepAddsNoLabel(t *testing.T) {
	b := newBench(t)
	b.input(map[string]any{})
	b.xr.Context = sim.Object{"kyma.fn.crossplane.io/steps": []any{map[string]any{"findings": []any{map[string]any{"reason": sim.Canary, "message": "a"}}}}}
	b.must(b.xr.Reconcile())
	b.want("responses_total Other 0 = 1")
}

func TestEveryReasonIsALabel(t *testing.T) {
	source, err := os.ReadFile("../reason/reason.go")
	declared := regexp.MustCompile(`Reason = "(\w+)"`).FindAllSubmatch(source, -1)
	if declared == nil {
		t.Fatal("found no reasons", err)
	}
	for _, match := range declared {
		if r := reason.Reason(match[1]); r != reason.NoEditNeeded && !slices.Contains(reasons, r) {
			t.Errorf("%s would count as %s", r, other)
		}
	}
}

func TestAlertsReadSeriesThatExist(t *testing.T) {
	rules, err := os.ReadFile("../../deploy/prometheus/alerts.yaml")
	selectors := regexp.MustCompile(prefix+`(\w+)\{(.*?)\}`).FindAllStringSubmatch(string(rules), -1)
	if selectors == nil {
		t.Fatal("found no selectors", err)
	}
	all := newBench(t).series()
	for _, selector := range selectors {
		pattern := "^" + selector[1]
		for _, value := range regexp.MustCompile(`=~?"(.*?)"`).FindAllStringSubmatch(selector[2], -1) {
			pattern += ".* (" + value[1] + ")"
		}
		if !slices.ContainsFunc(all, regexp.MustCompile(pattern+" ").MatchString) {
			t.Errorf("%s selects no series of a function that has just started", selector[0])
		}
	}
}
