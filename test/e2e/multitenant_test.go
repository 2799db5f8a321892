//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"testing"

	"github.com/functionkyma/function-kyma/test/controlplane"
	"github.com/functionkyma/function-kyma/test/e2e/kit"
)

func TestTenantsComeAndGo(t *testing.T) {
	s := kit.New(t)
	s.Connect("$NS", controlplane.RoleManage)
	for _, tenant := range []string{"$NS-a", "$NS-b", "$NS-c"} {
		s.AddNamespace(tenant)
	}
	target := func(tenant string) string { return s.Kyma.ID + "/$NS-" + tenant }
	life := func(verb, tenant string) []string {
		return []string{verb + " InstanceMapping " + s.Expand(target(tenant)), verb + " ServiceInstance hdi", verb + " ServiceBinding hdi"}
	}
	// saw checks all calls for a tenant's namespace. One that came too early would be marked as failed.
	saw := func(tenant string, want ...string) kit.Check {
		return func() error {
			if got := s.BTP.Record().In(s.Expand("$NS-" + tenant)).Strings(); !slices.Equal(got, want) {
				return fmt.Errorf("tenant %s: want the calls %q, got %q", tenant, want, got)
			}
			return nil
		}
	}

	xr := s.Example("multitenant", pollOften).Create("$NS", "{cluster: $NS, namespace: $NS, tenants: [$NS-a, $NS-b]}")
	s.Within(2*s.Timeout, xr.Available(), xr.FieldIs("status.readyTenants[*]", "$NS-a $NS-b"))
	id := s.Kyma.Instance("$NS-db").Field("status.instanceID")
	s.Now(
		s.Mapped(id, target("a"), target("b")), saw("a", life("create", "a")...), saw("b", life("create", "b")...),
		s.Kyma.Instance("xsuaa").FieldIs("spec.parameters.xsappname", "$NS"),
		s.Kyma.Instance("xsuaa").FieldIs("spec.parameters.scopes[0].name", "$XSAPPNAME.Order"),
		s.Kyma.Secret("hdi").In("$NS-b").Exists(),
	)
	for _, name := range []string{"xsuaa", "saas-registry", "service-manager", "auditlog"} {
		s.Now(s.Kyma.Secret(name).Exists())
	}

	// The database's record has the mappings of all tenants.
	shared := len(s.Record())
	xr.Patch("spec: {tenants: [$NS-c, $NS-a, $NS-b]}")
	s.Eventually(xr.Available(), xr.FieldIs("status.readyTenants[*]", "$NS-a $NS-b $NS-c"))

	// The first tenant is the one for whose mapping the admin credentials were copied.
	xr.Patch("spec: {tenants: [$NS-c, $NS-b]}")
	deletions := life("delete", "a")
	slices.Reverse(deletions)
	s.Within(2*s.Timeout, kit.Hurry(xr.Composed()...), saw("a", append(life("create", "a"), deletions...)...), s.Mapped(id, target("b"), target("c")), xr.Available())
	s.Now(
		saw("b", life("create", "b")...), saw("c", life("create", "c")...),
		xr.FieldIs("status.readyTenants[*]", "$NS-b $NS-c"), s.Kyma.Secret("hdi").In("$NS-a").Gone(),
	)
	if got, want := s.Record()[shared:].Strings(), []string{life("create", "c")[0], life("delete", "a")[0]}; !slices.Equal(got, want) {
		t.Errorf("beside the tenants' own: want the calls %q, got %q", want, got)
	}
}
