// Package kit is what end-to-end scenarios are written with:
//
//	s := kit.New(t)
//	s.Connect("$NS", controlplane.RoleManage)
//	xr := s.ControlPlane.ApplyFile("testdata/stack.yaml")
//	s.Eventually(xr.Ready(), s.Kyma.Instance("db").Ready())
//	xr.Delete()
//	s.Eventually(xr.Gone(), s.Kyma.Instance("db").Gone())
//
// All scenarios share one control plane and run in parallel. Each has a
// namespace on both clusters, for which $NS stands in every name and YAML text;
// put it in the names of cluster-scoped resources too. What a scenario leaves
// stays until the control plane stops. A helper that fails ends the test.
//
// ClusterStack and the namespaced Stack (example.org/v1) are there for all. They
// take any spec and any status.values.
package kit

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"testing"
	"time"

	"github.com/functionkyma/function-kyma/test/controlplane"
)

var (
	keepLogs   = flag.Bool("keep-logs", false, "Keep the logs under .out even if all scenarios pass.")
	reconciles = flag.Int("reconciles", 0, "Crossplane's --max-concurrent-reconciles. 0 leaves its default.")
)

var plane *controlplane.Plane

// Main starts the control plane, runs the scenarios, searches for leaked
// credentials and exits. It is all that TestMain has to call.
func Main(m *testing.M) {
	flag.Parse()
	if err := run(m); err != nil {
		fmt.Fprintln(os.Stderr, "FAIL:", err)
		os.Exit(1)
	}
}

func run(m *testing.M) error {
	if _, err := controlplane.Isolate(0); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	var err error
	if plane, err = controlplane.Start(ctx, controlplane.Options{Name: "e2e", BTPDelay: time.Second, Reconciles: *reconciles}); err != nil {
		return err
	}
	result := make(chan error, 1)
	go func() { result <- runScenarios(ctx, m) }()
	select {
	case err = <-result:
	case <-ctx.Done():
		err = context.Cause(ctx)
	}
	keep := err != nil || *keepLogs
	if keep {
		fmt.Fprintln(os.Stderr, "Logs are in", plane.LogDir)
	}
	return errors.Join(err, plane.Stop(keep))
}

func runScenarios(ctx context.Context, m *testing.M) error {
	if err := installXRDs(ctx); err != nil {
		return err
	}
	var failed error
	if m.Run() != 0 {
		failed = errors.New("scenarios failed")
	}
	return errors.Join(failed, plane.Err(), sweep(ctx))
}

func installXRDs(ctx context.Context) error {
	text, err := os.ReadFile("testdata/xrds.yaml")
	if err != nil {
		return fmt.Errorf("cannot read XRDs: %w", err)
	}
	return plane.ControlPlane.Apply(ctx, string(text))
}

// OnBareCrossplane starts a control plane for one test, which Isolate must precede. Nothing
// is installed on it, and Crossplane runs in that namespace.
func OnBareCrossplane(t *testing.T, namespace string) (_ *Scenario, registry string) {
	t.Helper()
	var err error
	if plane, err = controlplane.Start(t.Context(), controlplane.Options{Name: "e2e-" + namespace, BTPDelay: time.Second, Bare: namespace}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := errors.Join(plane.Err(), sweep(context.Background())); err != nil {
			t.Error(err)
		}
		if t.Failed() {
			t.Log("Logs are in", plane.LogDir)
		}
		if err := plane.Stop(t.Failed() || *keepLogs); err != nil {
			t.Error(err)
		}
	})
	return NewAlone(t), plane.Registry
}
