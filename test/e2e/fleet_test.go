//go:build e2e && rounds

package e2e

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/functionkyma/function-kyma/test/controlplane"
	"github.com/functionkyma/function-kyma/test/e2e/kit"
)

var roundsFleet = flag.Int("fleet", 1000, "How many claims make the fleet. 0 leaves it out.")

const (
	ourClaim       = "apiVersion: " + kindsVersion + "\nkind: KymaServiceInstance"
	templatedClaim = "apiVersion: example.org/v1\nkind: TemplatedInstance"
)

// Each batch of claims is deleted before the next, so that all find the same control plane.
func TestRoundsClaims(t *testing.T) {
	s := kit.NewAlone(t)
	s.Timeout = time.Hour
	s.BTP.SetDelay(s.Namespace, 0)
	_, registered := register(s, "[{claimNamespaces: [$NS], services: [{offering: destination, plans: [lite]}]}]")
	s.ControlPlane.ApplyFile("testdata/templated.yaml")
	s.AddReplica()
	s.Eventually(registered.Ready())

	// Crossplane starts a kind's controller and watches on first use.
	order(s, "warm-templated", templatedClaim, 3).remove()
	order(s, "warm", ourClaim, 3).remove()

	theirs := order(s, "templated", templatedClaim, *roundsClaims)
	theirs.remove()
	ours := order(s, "ours", ourClaim, *roundsClaims)
	fmt.Printf("claims=%d vs_templating=%.2f\n", *roundsClaims, ours.took.Seconds()/theirs.took.Seconds())
	small := ours.costs()
	if *roundsFleet == 0 {
		return
	}
	ours.remove()

	large := order(s, "fleet", ourClaim, *roundsFleet).costs()
	fmt.Printf("claims=%d vs_%d: time=%.2f cpu=%.2f memory=%.2f control_plane_requests=%.2f kyma_requests=%.2f\n", *roundsFleet, *roundsClaims,
		large.seconds/small.seconds, large.cpu/small.cpu, large.memory/small.memory, large.planeRequests/small.planeRequests, large.kymaRequests/small.kymaRequests)
}

// A batch is claims that were applied one right after the other, and are all ready.
type batch struct {
	s      *kit.Scenario
	name   string
	claims []*kit.Resource
	took   time.Duration
	// spent is what each process took meanwhile.
	spent consumption
}

func order(s *kit.Scenario, name, kind string, count int) batch {
	b, before, start := batch{s: s, name: name}, s.Consumption(), time.Now()
	for i := range count {
		b.claims = append(b.claims, s.ControlPlane.Apply(fmt.Sprintf(`
%s
metadata: {name: %s-%04d}
spec:
  kymaClusterRef: {name: $NS}
  forProvider: {namespace: $NS, serviceOfferingName: destination, servicePlanName: lite}`, kind, name, i)))
	}
	for _, claim := range b.claims {
		s.Eventually(claim.Ready())
	}
	b.took, b.spent = time.Since(start), since(s, before)
	if !strings.HasPrefix(name, "warm") {
		fmt.Printf("batch=%s claims=%d all_ready_s=%.1f cpu_ms_per_claim: %s\n", name, count, b.took.Seconds(), b.spent.each(float64(count)))
	}
	return b
}

func (b batch) remove() {
	var composed []*kit.Resource
	for _, claim := range b.claims {
		composed = append(composed, claim.Composed()...)
		claim.Delete()
	}
	for _, r := range composed {
		b.s.Eventually(r.Gone())
	}
}

// costs are those of one claim.
type costs struct {
	// seconds and cpu are until it is ready. Cpu and memory are the function's.
	seconds, cpu, memory float64
	// planeRequests and kymaRequests are those of a minute at rest.
	planeRequests, kymaRequests float64
}

// awaitRest waits for Crossplane's circuit breakers, which a busy start opens for five minutes.
func (b batch) awaitRest() {
	start := time.Now()
	for _, claim := range b.claims {
		b.s.Eventually(claim.Composed("XKymaServiceInstance")[0].Has("Responsive", "True", ""))
	}
	// The last short TTLs run out.
	time.Sleep(30 * time.Second)
	fmt.Printf("batch=%s rests_after_s=%.0f\n", b.name, time.Since(start).Seconds())
}

// costs watches the batch at rest.
func (b batch) costs() costs {
	s, count := b.s, float64(len(b.claims))
	b.awaitRest()
	requests := func(c *kit.Cluster) float64 {
		return float64(s.LogLines(c.Name+"-audit", `"stage":"ResponseComplete"`))
	}
	onPlane, onKyma := requests(s.ControlPlane), requests(s.Kyma)
	start, before := time.Now(), s.Consumption()
	time.Sleep(*roundsRest)
	resting := since(s, before)
	onPlane, onKyma = requests(s.ControlPlane)-onPlane, requests(s.Kyma)-onKyma
	claimMinutes := count * time.Since(start).Minutes()

	c := costs{seconds: b.took.Seconds() / count, planeRequests: onPlane / claimMinutes, kymaRequests: onKyma / claimMinutes}
	var calls []int
	for _, replica := range []string{controlplane.FunctionKyma, controlplane.FunctionReplica} {
		c.cpu += b.spent[replica].CPU.Seconds() / count
		c.memory += float64(resting[replica].PeakMemory) / count
		calls = append(calls, s.LogLines(replica, "XKymaServiceInstance "+b.name+"-"))
	}
	fmt.Printf("batch=%s calls_by_replica=%v peak_mib: %s\n", b.name, calls, resting.peaks())
	fmt.Printf("batch=%s at rest, per claim and minute: control_plane_requests=%.1f kyma_requests=%.1f cpu_ms: %s\n", b.name, c.planeRequests, c.kymaRequests, resting.each(claimMinutes))
	return c
}

// consumption has the processor time of a period, and the peak memory until its end.
type consumption map[string]controlplane.Consumption

func since(s *kit.Scenario, before consumption) consumption {
	now := s.Consumption()
	for name, c := range now {
		c.CPU -= before[name].CPU
		now[name] = c
	}
	return now
}

// each lists the milliseconds of processor time for each of so many units.
func (c consumption) each(units float64) string {
	return c.list(func(of controlplane.Consumption) float64 { return of.CPU.Seconds() * 1000 / units }, "%s=%.1f")
}

func (c consumption) peaks() string {
	return c.list(func(of controlplane.Consumption) float64 { return float64(of.PeakMemory >> 20) }, "%s=%.0f")
}

// list puts the process with the most first.
func (c consumption) list(figure func(controlplane.Consumption) float64, format string) string {
	names := slices.SortedFunc(maps.Keys(c), func(a, b string) int { return cmp.Compare(figure(c[b]), figure(c[a])) })
	for i, name := range names {
		names[i] = fmt.Sprintf(format, name, figure(c[name]))
	}
	return strings.Join(names, " ")
}
