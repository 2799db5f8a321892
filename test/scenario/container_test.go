package scenario

import (
	"slices"
	"strings"
	"testing"
)

const containerPlan = "serviceOfferingName: hana, servicePlanName: hdi-shared"

func TestContainerWaitsForItsMapping(t *testing.T) {
	const readsID = `parameters: {database_id: "${{ instances.db.id }}"}`
	for name, tc := range map[string]struct {
		container, mapping string
		waits              bool
	}{
		"DefaultNamespace": {readsID, "instance: db", true},
		"ItsNamespace":     {readsID + ", namespace: team", "instance: db, targetNamespace: team", true},
		"AllNamespaces":    {readsID, "instance: db, allNamespaces: true", true},
		"ItemOfALoop":      {readsID, `instance: db, forEach: [team, shop], targetNamespace: "${{ each.key }}"`, true},
		"ByReference":      {readsID, "serviceInstanceRef: {name: db}", true},
		"SameID":           {"parameters: {database_id: central}", "serviceInstanceID: central", true},
		"WithDependsOn":    {readsID + ", dependsOn: [mappings.db]", "instance: db", true},
		"OtherNamespace":   {readsID, "instance: db, targetNamespace: team", false},
		"OtherCluster":     {readsID + ", cluster: {}", "instance: db", false},
		"OtherDatabase":    {readsID, "serviceInstanceID: central", false},
		"CloudFoundry":     {readsID, "instance: db, cloudFoundry: {orgID: org}", false},
		"MappingIsOff":     {readsID, "instance: db, when: false", false},
		"MappingWaits":     {readsID, "instance: db, dependsOn: [instances.a-container]", false},
	} {
		t.Run(name, func(t *testing.T) {
			// Without the admin binding, no mapping is made.
			l := begin(t, app("shop")).becomes(viaKyma + `
instances:
  a-container: {` + containerPlan + `, ` + tc.container + `}
  admin: {` + adminPlan + `}
  db: {` + hanaPlan + `}
bindings: {admin: {instance: admin}}
mappings: {db: {adminBinding: admin, ` + tc.mapping + `}}`)
			l.Stalled["ServiceBinding shop/admin"] = true
			created := func() bool {
				return slices.ContainsFunc(l.Record, func(call string) bool { return strings.HasSuffix(call, "/a-container") })
			}
			if l.settled(); created() == tc.waits {
				t.Errorf("want the container to wait: %t; BTP saw %s", tc.waits, l.Record)
			}
			clear(l.Stalled)
			if l.ready(); !created() {
				t.Errorf("want the container in the end; BTP saw %s", l.Record)
			}
		})
	}
}

func TestContainerGoesBeforeItsMapping(t *testing.T) {
	l := looping(t, "tenants: [a, b]", "", viaKyma+`
instances:
  db: {`+hanaPlan+`}
  hdi: {forEach: "${{ xr.spec.tenants }}", namespace: "${{ each.key }}", `+containerPlan+`, parameters: {database_id: "${{ instances.db.id }}"}}
mappings:
  db: {forEach: "${{ xr.spec.tenants }}", instance: db, adminCredentialsSecretRef: {namespace: vault, name: admin}, targetNamespace: "${{ each.key }}"}`)
	l.with("tenants: [a, b, c]").ready().saw("create "+l.mapping(l.Kyma, "c"), "create ServiceInstance c/hdi-c")
	l.with("tenants: [a, c]").ready().saw("delete ServiceInstance b/hdi-b", "delete "+l.mapping(l.Kyma, "b"))
}
