package report

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/functionkyma/function-kyma/internal/kymafn/preview"
)

func TestTextOfAFleet(t *testing.T) {
	plan := func(xr string, changes ...preview.Change) preview.Plan {
		for i := range changes {
			changes[i].Kind, changes[i].Namespace, changes[i].Name, changes[i].Entry = "ServiceInstance", xr, "db", "instance-db"
		}
		return preview.Plan{Report: preview.Report{Name: "App " + xr, Assumed: []string{"the same for all"}}, Changes: changes}
	}
	create, drop := preview.Change{Action: preview.Create}, preview.Change{Action: preview.Delete, Cause: "TurnedOff"}
	plans := []preview.Plan{plan("a", create, drop), plan("b"), plan("c", create, drop), plan("d"), plan("e", create)}
	const want = `2 XRs have the same plan, shown for the first: App a, App c
  + Create ServiceInstance a/db [instance-db]
  - Delete ServiceInstance a/db [instance-db]: TurnedOff
  - Delete ServiceInstance c/db [instance-db]: TurnedOff

2 XRs have no changes: App b, App d

App e:
  + Create ServiceInstance e/db [instance-db]

Assumed:
  the same for all

Plan for 5 XRs: 3 to create, 2 to delete.
`
	if diff := cmp.Diff(want, Text(plans, false)); diff != "" {
		t.Errorf("-want, +got:\n%s", diff)
	}
	if got := Text(plans, true); !strings.Contains(got, "\x1b[31m- Delete\x1b[0m") {
		t.Errorf("want a red Delete in %q", got)
	}
}
