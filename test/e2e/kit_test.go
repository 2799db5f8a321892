//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/functionkyma/function-kyma/test/controlplane"
	"github.com/functionkyma/function-kyma/test/e2e/kit"
	"github.com/functionkyma/function-kyma/test/fake"
)

func TestKitFindsLeaks(t *testing.T) {
	s := kit.New(t)
	s.AllowPlaintext()
	const manifest = "apiVersion: v1\nkind: %s\nmetadata: {name: %s}\n%s: {password: " + fake.Canary + "}"
	s.Kyma.Apply(fmt.Sprintf(manifest, "Secret", "proper", "stringData"))
	s.Kyma.Apply(fmt.Sprintf(manifest, "ConfigMap", "lasting", "data"))
	s.ControlPlane.Apply(fmt.Sprintf(manifest, "ConfigMap", "passing", "data")).Delete()

	want := []string{
		s.Expand("control-plane: a write to configmaps $NS/passing"),
		s.Expand("kyma: ConfigMap $NS/lasting"),
		s.Expand("kyma: a write to configmaps $NS/lasting"),
	}
	if diff := cmp.Diff(want, s.Leaks()); diff != "" {
		t.Errorf("Leaks(): -want, +got:\n%s", diff)
	}
}

func TestKitActsAsUser(t *testing.T) {
	s := kit.New(t)
	_, err := s.ControlPlane.As("$NS-user").TryApply("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}")
	refused(t, err, "forbidden")
	s.Eventually(func() error {
		if requests := s.ControlPlane.Requests("$NS-user"); !slices.ContainsFunc(requests, controlplane.Request.IsWrite) {
			return fmt.Errorf("the audit log has no write by the user in %v", requests)
		}
		return nil
	})
}

func TestKitCountsFunctionCalls(t *testing.T) {
	s := kit.New(t)
	s.Connect("$NS", controlplane.RoleManage)
	xr := s.Services("$NS", "instances: {destination: {serviceOfferingName: destination, servicePlanName: lite}}").Create("$NS", "{}")
	s.Eventually(xr.Ready(), s.Kyma.Instance("destination").Ready())

	before := s.FunctionCalls(xr)
	s.RestartFunction()
	xr.Touch()
	s.Eventually(func() error {
		if calls := s.FunctionCalls(xr); before == 0 || calls <= before {
			return fmt.Errorf("counted %d calls before the restart, and %d in all", before, calls)
		}
		return nil
	})
	if calls := s.FunctionCalls(s.ControlPlane.Resource(xr.APIVersion, xr.Kind, "$NS-other")); calls != 0 {
		t.Errorf("counted %d calls for an XR that does not exist", calls)
	}
}

// The last edit goes back to the first Composition, whose revision Crossplane renumbers.
func TestKitAwaitsAnEditedComposition(t *testing.T) {
	s := kit.New(t)
	example := s.Example("single-cluster", "{instances: null, bindings: null, mappings: null, status: {databaseID: first}}")
	for i, id := range []string{"second", "third", "first"} {
		example.Edit("status: {databaseID: " + id + "}")
		// With Manual, an XR stays with the revision that it got first.
		xr := example.Create(fmt.Sprint("$NS-", i), "{namespace: $NS, crossplane: {compositionUpdatePolicy: Manual}}")
		s.Eventually(xr.Available())
		s.Now(xr.FieldIs("status.databaseID", id))
	}
}

func TestKitSeesAFlap(t *testing.T) {
	s := kit.New(t)
	example := s.Services("$NS", "cluster: null", "instances: {auth: {"+anXSUAA+"}}")
	xr := example.Create("$NS", "{}")
	steady := xr.NeverFlaps()
	s.Now(steady)

	example.Edit("instances: {other: {observeOnly: true}}")
	s.Eventually(xr.Has("Ready", "False", ""))
	example.Edit("instances: {other: null}")
	s.Eventually(xr.Available())
	s.Eventually(kit.Not(steady, "the flap is not seen"))
}
