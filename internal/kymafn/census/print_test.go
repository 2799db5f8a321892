package census

import (
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/functionkyma/function-kyma/internal/inventory"
)

func TestWrite(t *testing.T) {
	mapping := Row{
		Kind: "InstanceMapping", Composite: Resource{APIVersion: "example.org/v1", Kind: "XDB", Name: "db-x1"}, Claim: Resource{Kind: "DB", Namespace: "team", Name: "db"},
		Entry: "mapping-db", Cluster: "prod", ClusterNames: []string{"prod", "c1"}, Name: "db", Offering: "hana-cloud", Plan: "hana", InstanceID: "id",
		Mapping: &inventory.MappingIDs{ServiceInstanceID: "id", Platform: "kubernetes", PrimaryID: "c1"},
		Policy:  Delete, State: Failed, Message: "<stopped>", Composed: Resource{Kind: "Object", Name: "o"},
	}
	forged := Row{Kind: "ServiceInstance", Entry: "a\nb", Cluster: "prod", Name: "db", Protected: true, Imported: true, State: Lost}

	for name, tc := range map[string]struct {
		write func(io.Writer, []Row) error
		rows  []Row
		want  string
	}{
		"EmptyTable": {write: WriteTable, rows: []Row{}},
		"EmptyJSON":  {write: WriteJSON, rows: []Row{}, want: "[]\n"},
		"Table": {write: WriteTable, rows: []Row{mapping, forged}, want: `
OWNER       ENTRY       KIND      CLUSTER  NAMESPACE  NAME  OFFERING    PLAN  INSTANCE-ID  POLICY  PROTECTION  STATE
DB/team/db  mapping-db  mapping   prod     *          db    hana-cloud  hana  id           Delete  -           Failed
-           "a\nb"      instance  prod     -          db    -           -     -            -       Protected   Lost
`},
		"JSON": {write: WriteJSON, rows: []Row{mapping}, want: `
[
  {
    "kind": "InstanceMapping",
    "composite": {
      "apiVersion": "example.org/v1",
      "kind": "XDB",
      "name": "db-x1"
    },
    "claim": {
      "kind": "DB",
      "namespace": "team",
      "name": "db"
    },
    "entry": "mapping-db",
    "cluster": "prod",
    "clusterNames": [
      "prod",
      "c1"
    ],
    "name": "db",
    "offering": "hana-cloud",
    "plan": "hana",
    "instanceID": "id",
    "mapping": {
      "serviceInstanceID": "id",
      "platform": "kubernetes",
      "primaryID": "c1"
    },
    "policy": "Delete",
    "protected": false,
    "imported": false,
    "state": "Failed",
    "message": "<stopped>",
    "composed": {
      "kind": "Object",
      "name": "o"
    }
  }
]
`},
	} {
		t.Run(name, func(t *testing.T) {
			var got strings.Builder
			if err := tc.write(&got, tc.rows); err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(strings.TrimPrefix(tc.want, "\n"), got.String()); diff != "" {
				t.Errorf("-want, +got:\n%s", diff)
			}
		})
	}
}
