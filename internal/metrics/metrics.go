// Package metrics counts what the function answers. Every label has a fixed set of
// values, so none holds a user's text.
package metrics

import (
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/reply"
)

const (
	prefix = "function_kyma_"
	other  = "Other"
)

// spans are the values of the label unready_for, the longest first.
var spans = []struct {
	label   string
	atLeast time.Duration
}{{"6h", 6 * time.Hour}, {"1h", time.Hour}, {"15m", 15 * time.Minute}, {"0", 0}}

var (
	kinds  = []string{lifecycle.KindInstance, lifecycle.KindBinding, lifecycle.KindMapping}
	causes = []lifecycle.Cause{lifecycle.EntryRemoved, lifecycle.TurnedOff, lifecycle.ItemRemoved, lifecycle.Replaced}
)

// Metrics are safe for concurrent use.
type Metrics struct {
	responses, decisions *prometheus.CounterVec
	calls                prometheus.Histogram
}

// New returns Metrics in which each series that an alert reads is 0. Prometheus sees
// no increase in a series that starts at 1.
func New() *Metrics {
	m := &Metrics{
		responses: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: prefix + "responses_total",
			Help: "Responses that Crossplane acts on, by the reason of ServicesReady, and by how long the XR has been unready at least.",
		}, []string{"reason", "unready_for"}),
		decisions: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: prefix + "decisions_total",
			Help: "What those responses do with each composed resource, by action, cause and the kind of its target.",
		}, []string{"action", "cause", "kind"}),
		calls: prometheus.NewHistogram(prometheus.HistogramOpts{
			Name:    prefix + "calls_per_reconcile",
			Help:    "Calls that a step takes to get the resources that it requires.",
			Buckets: prometheus.LinearBuckets(1, 1, plan.MaxCalls),
		}),
	}
	for _, r := range reasons {
		for _, span := range spans {
			m.responses.WithLabelValues(string(r), span.label)
		}
	}
	for _, kind := range kinds {
		for _, cause := range causes {
			m.decisions.WithLabelValues(string(lifecycle.Delete), string(cause), kind)
		}
	}
	return m
}

// Collectors returns what a registry is to gather.
func (m *Metrics) Collectors() []prometheus.Collector {
	return []prometheus.Collector{m.responses, m.decisions, m.calls}
}

// Count counts a Reply, unless Crossplane calls again and discards it.
func (m *Metrics) Count(r reply.Reply) {
	if r.Calls == 0 {
		return
	}
	m.calls.Observe(float64(r.Calls))
	why := reason.Reason(r.Response.GetConditions()[0].GetReason())
	m.responses.WithLabelValues(string(bounded(why, reasons)), unreadyFor(r.Plan, why)).Inc()

	tally := map[[3]string]int{}
	for i, d := range r.Decisions {
		tally[[3]string{string(d.Action), string(d.Cause), bounded(r.Plan.Items[i].Target.Kind, kinds)}]++
	}
	for labels, n := range tally {
		m.decisions.WithLabelValues(labels[:]...).Add(float64(n))
	}
}

func bounded[T ~string](value T, known []T) T {
	if slices.Contains(known, value) {
		return value
	}
	return other
}

// unreadyFor goes by the older of two conditions. Crossplane renews a condition's time with
// its message, and leaves Ready true after a fatal result.
func unreadyFor(p *plan.Plan, why reason.Reason) string {
	var longest time.Duration
	for _, conditionType := range []string{"Ready", reason.ConditionType} {
		if c := kube.ConditionOf(p.XR.Body, conditionType); why != reason.Available && c.Status == "False" && !c.Since().IsZero() {
			longest = max(longest, p.Now.Sub(c.Since()))
		}
	}
	for _, span := range spans {
		if longest >= span.atLeast {
			return span.label
		}
	}
	return spans[len(spans)-1].label
}
