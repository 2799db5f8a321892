//go:build e2e && rounds

package e2e

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/functionkyma/function-kyma/test/controlplane"
	"github.com/functionkyma/function-kyma/test/e2e/kit"
)

// These are measurements, which make bench-rounds runs. They fail only if
// something never gets ready.

var (
	roundsClaims = flag.Int("claims", 100, "How many claims to apply at once.")
	roundsRest   = flag.Duration("rest", 2*time.Minute, "How long to watch at rest.")
)

func TestRoundsStack(t *testing.T) {
	s := newInstantScenario(t)
	s.ControlPlane.ApplyFile("../../example/cap-app/xrd.yaml")
	s.ControlPlane.ApplyFile("../../example/cap-app/composition.yaml")
	// Crossplane starts a kind's controller and watches on first use.
	for _, name := range []string{"first", "second"} {
		s.AddNamespace("$NS-" + name)
		s.BTP.SetDelay(s.Expand("$NS-"+name), 0)
		start := time.Now()
		xr := s.ControlPlane.ApplyFile("../../example/cap-app/xr.yaml",
			"name: shop", "name: $NS-"+name, "namespace: shop", "namespace: $NS-"+name, "cluster: kyma", "cluster: $NS")
		s.Eventually(xr.Ready())
		fmt.Printf("stack=%s ready_s=%.1f calls=%d\n", name, time.Since(start).Seconds(), s.FunctionCalls(xr))
		if name == "second" {
			reportRest(s, "stack", xr)
		}
	}
}

// Each XR has the CAP stack. They are paused once they are ready, so that their polls
// do not take the two cores from the API server.
func TestRoundsPlan(t *testing.T) {
	s := newInstantScenario(t)
	s.Timeout = 30 * time.Minute
	example := s.Example("cap-app")
	const batch = 10
	for first := 0; first < *roundsClaims; first += batch {
		var xrs []*kit.Resource
		for i := first; i < min(first+batch, *roundsClaims); i++ {
			name := s.Expand(fmt.Sprint("$NS-", i))
			s.AddNamespace(name)
			s.BTP.SetDelay(name, 0)
			xrs = append(xrs, example.Create(name, "{cluster: $NS, namespace: "+name+"}"))
		}
		for _, xr := range xrs {
			s.Eventually(xr.Available())
			xr.Pause()
		}
	}
	edited := example.Draft("{instances: {destination: null}, bindings: {destination: null}}")
	for _, user := range []string{"admin", "reviewer"} {
		kubeconfig := reviewer(s)
		if user == "admin" {
			kubeconfig = s.ControlPlane.Kubeconfig(user, "system:masters")
		}
		start := time.Now()
		stdout, stderr, code := s.Kymafn(kubeconfig, "plan", edited)
		if want := fmt.Sprintf("Plan for %d XRs: %d to delete.", *roundsClaims, 2**roundsClaims); code != 3 || !strings.Contains(stdout, want) {
			t.Fatalf("want %q, got exit code %d:\n%s%s", want, code, stdout, stderr)
		}
		fmt.Printf("xrs=%d user=%s plan_s=%.1f\n", *roundsClaims, user, time.Since(start).Seconds())
	}
}

func newInstantScenario(t *testing.T) *kit.Scenario {
	t.Helper()
	s := kit.NewAlone(t)
	s.Timeout = 10 * time.Minute
	s.BTP.SetDelay(s.Namespace, 0)
	s.Connect("$NS", controlplane.RoleManage)
	return s
}

// reportRest watches a ready XR. Crossplane sends its applies at every
// reconcile; only one that changes a resourceVersion is a write.
func reportRest(s *kit.Scenario, label string, xr *kit.Resource) {
	// The last Usages and conditions follow readiness.
	time.Sleep(20 * time.Second)
	resources := append(xr.Composed(), xr)
	versions := func() (all []string) {
		for _, r := range resources {
			all = append(all, r.Get().GetResourceVersion())
		}
		return all
	}
	// Each reconcile applies the XR's status once.
	reconciles := func() int {
		return len(slices.DeleteFunc(s.ControlPlane.Requests(xr.Name), func(r controlplane.Request) bool {
			return r.Verb != "patch" || r.Object.Name != xr.Name || r.Object.Subresource != "status" || r.Object.Resource != strings.ToLower(xr.Kind)+"s"
		}))
	}

	before, calls, rounds := versions(), s.FunctionCalls(xr), reconciles()
	time.Sleep(*roundsRest)
	calls, rounds = s.FunctionCalls(xr)-calls, reconciles()-rounds
	var written []string
	for i, version := range versions() {
		if version != before[i] {
			written = append(written, resources[i].Kind+"/"+resources[i].Name)
		}
	}
	fmt.Printf("rest=%s seconds=%.0f reconciles=%d calls=%d resources=%d written=%d %v\n", label, roundsRest.Seconds(), rounds, calls, len(resources), len(written), written)
}
