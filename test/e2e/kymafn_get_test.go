//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/functionkyma/function-kyma/test/e2e/kit"
	"github.com/functionkyma/function-kyma/test/fake"
)

// getRights lets the user $NS-auditor list what kymafn get reads, and $NS-tenant do so only in $NS.
// The last rule is for the XRs.
const getRights = `
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: $NS-get}
rules:
- {verbs: [list], apiGroups: [kubernetes.crossplane.io, kubernetes.m.crossplane.io], resources: [objects, providerconfigs]}
- {verbs: [list], apiGroups: [services.cloud.sap.com], resources: [serviceinstances, servicebindings]}
- {verbs: [list], apiGroups: [inventory.hana.orchestrate.cloud.sap], resources: [instancemappings]}
- {verbs: [list], apiGroups: [apiextensions.crossplane.io], resources: [environmentconfigs]}
- {verbs: [list, get], apiGroups: [""], resources: [configmaps]}
- {verbs: [list], apiGroups: [kyma.fn.crossplane.io, platform.example.org, example.org], resources: ["*"]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: $NS-get}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: $NS-get}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: $NS-auditor}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: get}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: $NS-get}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: $NS-tenant}]`

const getComposition = `
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: $NS-namespaced}
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: Stack}
  pipeline:
  - step: services
    functionRef: {name: function-kyma}
    input:
      apiVersion: kyma.fn.crossplane.io/v1beta1
      kind: Services
      cluster: {kymaConnectionRef: {secretRef: {name: $NS}}}
      pollInterval: 5s
      instances: {db: {name: stock-db, ` + aDatabase + `, deletionPolicy: Orphan}}`

// listsRows checks some columns of the table that kymafn get prints, in order.
func listsRows(s *kit.Scenario, kubeconfig, args, columns string, want ...string) kit.Check {
	return func() error {
		stdout, stderr, code := s.Kymafn(kubeconfig, strings.Fields("get "+args)...)
		var heading, got []string
		for line := range strings.Lines(stdout) {
			cells := strings.Fields(line)
			if heading == nil {
				heading = cells
				continue
			}
			var picked []string
			for column := range strings.FieldsSeq(columns) {
				picked = append(picked, cells[slices.Index(heading, column)])
			}
			got = append(got, strings.ReplaceAll(strings.Join(picked, " "), s.Namespace, "$NS"))
		}
		if diff := cmp.Diff(want, got); diff != "" || code != 0 {
			return fmt.Errorf("kymafn get %s exits with %d: %s-want, +got:\n%s", args, code, stderr, diff)
		}
		return nil
	}
}

func TestKymafnGet(t *testing.T) {
	s := kit.New(t)
	s.ControlPlane.Apply(getRights)
	auditor, tenant := s.ControlPlane.Kubeconfig("$NS-auditor"), s.ControlPlane.Kubeconfig("$NS-tenant")
	connection, _ := register(s, grantTeam)
	claim := newTeam(s, teamNamespace).claim("KymaServiceInstance", "logs",
		"{kymaClusterRef: {name: $NS}, forProvider: {namespace: $NS, serviceOfferingName: destination, servicePlanName: lite}}")
	app := s.Example("cap-app", pollOften, onlyHANA).Create("$NS", onKyma)
	s.ControlPlane.Apply(getComposition)
	stock := s.ControlPlane.Apply("{apiVersion: example.org/v1, kind: Stack, metadata: {name: stock}, spec: {crossplane: {compositionRef: {name: $NS-namespaced}}}}")
	example := s.Services("$NS-local", "cluster: null", protectedDB)
	local := example.Create("$NS-local", "{}")
	s.Eventually(claim.Ready(), app.Available(), local.Available(), stock.Available())

	// The CAP example names the ProviderConfig $NS, and the KymaCluster $NS registers the Secret.
	s.Eventually(listsRows(s, auditor, "-n $NS", "OWNER ENTRY CLUSTER PLAN POLICY PROTECTION STATE",
		"CAPApp/$NS instance-admin $NS admin-api-access Delete - Ready",
		"CAPApp/$NS instance-db $NS hana Orphan Protected Ready",
		"CAPApp/$NS instance-hdi $NS hdi-shared Delete Protected Ready",
		"CAPApp/$NS binding-admin $NS admin-api-access Delete - Ready",
		"CAPApp/$NS binding-hdi $NS hdi-shared Delete - Ready",
		"CAPApp/$NS mapping-db $NS hana Delete - Ready",
		"ClusterStack/$NS-local instance-db control-plane hana Delete Protected Ready",
		"Stack/$NS/stock instance-db $NS hana Orphan - Ready",
		"KymaServiceInstance/$NS-team/logs instance-main $NS lite Delete - Ready",
	))
	localID := s.ControlPlane.Instance("db").Field("status.instanceID")
	s.Now(
		listsRows(s, auditor, "-n $NS-team", "NAMESPACE NAME INSTANCE-ID", "$NS logs "+s.Kyma.Instance("logs").Field("status.instanceID")),
		listsRows(s, auditor, "--cluster $NS/$NS", "NAME", "stock-db", "logs"),
		listsRows(s, tenant, "-n $NS", "NAME", "db", "stock-db"),
	)

	stdout, stderr, _ := s.Kymafn(auditor, "get", "-n", "$NS", "-o", "json")
	var rows []struct{ Entry, InstanceID string }
	if err := json.Unmarshal([]byte(stdout), &rows); err != nil || len(rows) != 9 || strings.Contains(stdout+stderr, fake.Canary) {
		t.Fatalf("want nine rows and no credential, got %v:\n%s%s", err, stdout, stderr)
	}
	for i, instance := range []string{"admin", "$NS-db", "hdi", "admin", "hdi", "$NS-db"} {
		if want := s.Kyma.Instance(instance).Field("status.instanceID"); rows[i].InstanceID != want {
			t.Errorf("want the ID %s for %s, got %s", want, rows[i].Entry, rows[i].InstanceID)
		}
	}

	// A user whose rights end at a namespace never gets a short list without being told.
	for args, wantCode := range map[string]int{"get": 1, "get -n $NS": 0} {
		_, stderr, code := s.Kymafn(tenant, strings.Fields(args)...)
		if code != wantCode || !strings.Contains(stderr, "cannot list Object.kubernetes.crossplane.io") {
			t.Errorf("want %s to exit with %d and to name the Objects, got %d: %s", args, wantCode, code, stderr)
		}
	}

	// An Object stays Ready in an outage, and a protected instance stays without its entry.
	connection.Down()
	example.Edit("instances: {db: null}")
	s.Eventually(
		listsRows(s, tenant, "-n $NS --cluster $NS", "NAME STATE", "stock-db Unreachable"),
		listsRows(s, auditor, "-n $NS --cluster control-plane", "INSTANCE-ID STATE", localID+" Stranded"),
	)
	connection.Up()

	// Only the ledger is left of an instance that someone deletes.
	local.Patch(`metadata: {annotations: {crossplane.io/paused: "true"}}`)
	s.Eventually(local.Has("Synced", "False", "ReconcilePaused"))
	s.ControlPlane.Instance("db").Patch("metadata: {annotations: {services.cloud.sap.com/preventDeletion: null}}")
	s.ControlPlane.Instance("db").Delete()
	s.Eventually(listsRows(s, auditor, "-n $NS --cluster control-plane", "INSTANCE-ID PROTECTION STATE", localID+" Protected Lost"))
}
