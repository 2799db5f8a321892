package kit

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionkyma/function-kyma/test/controlplane"
	"github.com/functionkyma/function-kyma/test/fake"
)

// A Scenario is one test's view of the shared control plane.
type Scenario struct {
	// Namespace exists on both clusters. No other scenario's contains it.
	Namespace          string
	ControlPlane, Kyma *Cluster
	// BTP is shared: pass it Namespace to set delays and failures.
	BTP *fake.BTP
	// Timeout is how long Eventually waits without any progress.
	Timeout time.Duration

	t       *testing.T
	applied []*Resource
	// function is the name of the Function that the scenario's examples call.
	function string
}

var (
	scenarios  atomic.Int32
	unfinished atomic.Int32
	notInLabel = regexp.MustCompile(`[^a-z0-9]+`)
)

// New marks the test as parallel and makes its namespaces. If the test fails, it
// logs the state of what was applied and composed, and BTP's record.
func New(t *testing.T) *Scenario {
	t.Helper()
	unfinished.Add(1)
	t.Cleanup(func() { unfinished.Add(-1) })
	t.Parallel()
	return NewAlone(t)
}

// NewAlone is New for a test that would disturb others or be disturbed. Such
// tests run one by one, before the parallel ones.
func NewAlone(t *testing.T) *Scenario {
	t.Helper()
	name := notInLabel.ReplaceAllString(strings.ToLower(strings.TrimPrefix(t.Name(), "Test")), "")
	s := &Scenario{Namespace: fmt.Sprintf("s%03d-%.16s", scenarios.Add(1), name), BTP: plane.BTP, Timeout: 4 * time.Minute, t: t, function: controlplane.FunctionKyma}
	s.ControlPlane = &Cluster{Cluster: plane.ControlPlane, s: s, kube: plane.ControlPlane.Client}
	s.Kyma = &Cluster{Cluster: plane.Kyma, s: s, kube: plane.Kyma.Client}
	s.AddNamespace("$NS")
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(s.dump())
		}
		s.pause()
	})
	return s
}

// pause stops the polling of what a scenario leaves behind, which would slow
// down the others. The canary sweep still finds it.
func (s *Scenario) pause() {
	for _, applied := range s.applied {
		applied.Pause()
	}
}

// Pause stops the reconciles of an XR and of what it has composed.
func (r *Resource) Pause() {
	patch := client.RawPatch(types.MergePatchType, []byte(`{"metadata": {"annotations": {"crossplane.io/paused": "true"}}}`))
	composed := r.descendants()
	if composed == nil {
		return
	}
	for _, r := range append([]*Resource{r}, composed...) {
		if !strings.HasSuffix(r.Kind, "Usage") && r.Kind != "Secret" && !strings.HasSuffix(r.Kind, "ProviderConfig") {
			_ = r.c.Client.Patch(context.Background(), r.stub(), patch) // It may be gone.
		}
	}
}

// AwaitQuiet returns once all other scenarios have ended, so that what follows
// can be held to a deadline. Only one scenario may call it.
func (s *Scenario) AwaitQuiet() {
	for unfinished.Load() > 1 {
		time.Sleep(pollInterval)
	}
}

// AddNamespace makes another namespace, such as "$NS-jobs", on both clusters.
func (s *Scenario) AddNamespace(name string) {
	s.t.Helper()
	for _, c := range plane.Clusters() {
		s.must(c.Apply(s.t.Context(), s.Expand("apiVersion: v1\nkind: Namespace\nmetadata:\n  name: "+name)))
	}
}

// OperatorCredentials returns a Secret that the operator prefers for the scenario's namespace.
func (s *Scenario) OperatorCredentials() string { return plane.OperatorCredentials(s.Namespace) }

// Expand replaces $NS.
func (s *Scenario) Expand(text string) string { return strings.ReplaceAll(text, "$NS", s.Namespace) }

// Record returns the calls that reached BTP for the scenario's namespace.
func (s *Scenario) Record() fake.Record { return s.BTP.Record().In(s.Namespace) }

func (s *Scenario) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}
