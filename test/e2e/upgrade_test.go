//go:build e2e

package e2e

import (
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/functionkyma/function-kyma/test/controlplane"
	"github.com/functionkyma/function-kyma/test/e2e/kit"
	"github.com/functionkyma/function-kyma/test/fake"
)

// The function of format version 1 makes a stack, and today's takes its place.
// Both examples orphan their database.
func TestUpgrade(t *testing.T) {
	t.Parallel()
	t.Run("OnKyma", func(t *testing.T) {
		s := kit.New(t)
		s.UseFormat1()
		s.Connect("$NS", controlplane.RoleManage)
		// That release does not infer that a container waits for its mapping.
		example := s.Example("cap-app", unprotected, "instances: {hdi: {dependsOn: [mappings.db]}}")
		h := newHANAStack(s, s.Kyma, example.Create("$NS", onKyma), "$NS-db")
		for _, name := range []string{"xsuaa", "destination"} {
			h.rest = append(h.rest, s.Kyma.Instance(name), s.Kyma.Binding(name), s.Kyma.Secret(name))
		}
		h.outlivesUpgrade(example)
	})
	t.Run("OnOneCluster", func(t *testing.T) {
		s := kit.New(t)
		s.UseFormat1()
		example := s.Example("single-cluster")
		newHANAStack(s, s.ControlPlane, example.Create("$NS", "namespace: $NS"), "hdi").outlivesUpgrade(example)
	})
}

func (h hanaStack) outlivesUpgrade(example *kit.Example) {
	s := h.s
	id := h.awaitReady()
	// Usages are still being put in place when the XR turns ready.
	for _, usage := range h.xr.Composed("Usage", "ClusterUsage") {
		s.Eventually(usage.Ready())
	}
	untouched := []kit.Check{
		h.xr.NeverFlaps(), h.xr.Available(), s.NoNewCalls(),
		composesTheSame(h.xr), staysAsItIs(h.xr.Composed()...), staysAsItIs(h.rest...), staysAsItIs(h.db),
	}

	s.RestartFunction()
	// A delete may take more than one reconcile, so today's function gets several.
	for range 3 {
		reconciled := h.reconciled()
		h.xr.Touch()
		s.Eventually(reconciled, h.xr.Has("Synced", "True", ""))
		s.Consistently(4*time.Second, untouched...)
	}

	example.Edit(noContainer)
	s.Eventually(h.xr.Available(), kit.AllGone(h.cluster.Binding("hdi"), h.cluster.Instance("hdi")))
	s.Now(s.Recorded(fake.Delete, "delete ServiceBinding hdi", "delete ServiceInstance hdi"), h.db.Ready(), s.InBTP(id), s.Mapped(id, h.target()))
}

// composesTheSame checks that the XR lists the resources that it lists now.
func composesTheSame(xr *kit.Resource) kit.Check {
	names := func() map[string]bool {
		all := map[string]bool{}
		for _, r := range xr.Composed() {
			all[r.String()] = true
		}
		return all
	}
	before := names()
	return func() error {
		if diff := cmp.Diff(before, names()); diff != "" {
			return fmt.Errorf("what %s composes: -before, +after:\n%s", xr, diff)
		}
		return nil
	}
}

// staysAsItIs checks that none of the resources is renamed in its XR, replaced,
// deleted or given another spec. Unlike kit.Unchanged, it lets their status change.
func staysAsItIs(resources ...*kit.Resource) kit.Check {
	var checks []kit.Check
	for _, r := range resources {
		checks = append(checks, r.FieldIs("metadata.deletionTimestamp", ""))
		for _, path := range []string{"metadata.uid", "metadata.generation", `metadata.annotations.crossplane\.io/composition-resource-name`} {
			checks = append(checks, r.FieldIs(path, r.Field(path)))
		}
	}
	return func() error {
		for _, check := range checks {
			if err := check(); err != nil {
				return err
			}
		}
		return nil
	}
}
