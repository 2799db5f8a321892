package scenario

import (
	"testing"

	"github.com/functionkyma/function-kyma/internal/object"
	"github.com/functionkyma/function-kyma/internal/sim"
)

// These tests reach one kubeconfig in two ways, and so through two ProviderConfigs.

// alias registers production's Secret under a name that sorts before it.
func (f *fleet) alias() *sim.XR { return f.registerAs("alias") }

func TestAliasComesAndGoesUnnoticed(t *testing.T) {
	eachFleet(t, func(f *fleet) {
		grantServices(f.t, f.registered, anyService)
		binding := f.claim("KymaServiceBinding", "db", "serviceInstanceName: hana")
		binding.xr.Object.Set("spec.deliveries", parse(f.t, "all: {secret: {name: copy, namespace: shop, clusterSelector: {}}, allowPlaintext: true}"))
		binding.ready()
		f.OnDelete = func(c *sim.Cluster, o sim.Object) {
			if c == f.Kyma && o.Text("kind") != "ConfigMap" {
				f.t.Errorf("%s is deleted", o.Key())
			}
		}

		alias := f.alias()
		binding.ready()
		remove(f.t, f.World, alias)
		binding.ready()
		f.wantConfigs("production")
	})
}

func TestTwoDeliveriesToOneSecretThroughAnAlias(t *testing.T) {
	eachFleet(t, func(f *fleet) {
		grantServices(f.t, f.registered, anyService)
		f.alias()
		binding := f.claim("KymaServiceBinding", "db", "serviceInstanceName: hana")
		binding.xr.Object.Set("spec.deliveries", parse(f.t, `
one: {secret: {name: copy, namespace: shop, cluster: {kymaClusterRef: {name: production}}}, allowPlaintext: true}
two: {secret: {name: copy, namespace: shop, cluster: {kymaClusterRef: {name: alias}}}, allowPlaintext: true}`))
		binding.reports("InvalidInput", "deliveries.one", "deliveries.two")
	})
}

func TestClassNamesOneConnectionInTwoWays(t *testing.T) {
	eachFleet(t, func(f *fleet) {
		settle(f.t, f.World)
		addClass(f.t, f.World, `{provisioner: {services: {cluster: {kymaClusterRef: {name: production}}, namespace: shop, instances: {a: {`+anOffering+`}},
 bindings: {a: {instance: a, cluster: {kymaConnectionRef: {secretRef: {name: production-kubeconfig, namespace: crossplane-system}}}}}, publish: {binding: a}}}}`)
		settleReady(f.t, f.World, teamClaim(f.t, f.World, "ClassClaim", "c", "classRef: {name: class}"))
	})
}

func TestClaimIsTakenBackThroughAnAlias(t *testing.T) {
	eachFleet(t, func(f *fleet) {
		f.alias()
		db := f.database("db").ready()
		binding := f.claim("KymaServiceBinding", "db", "serviceInstanceName: db").ready()
		db.deleted()
		f.Record = nil

		db.xr = teamClaim(f.t, f.World, "KymaServiceInstance", "db", "kymaClusterRef: {name: alias}, forProvider: {namespace: shop, "+hanaPlan+"}")
		db.ready().saw()
		binding.deleted().saw("delete ServiceBinding shop/db")
		db.ready().deleted().saw("delete ServiceInstance shop/db")
	})
}

// After a restore from a backup, no apply of ours removes the annotation.
func TestStaleStandsForIsIgnored(t *testing.T) {
	eachFleet(t, func(f *fleet) {
		db := f.database("db").ready()
		before := object.Parse(db.xr.Composed()["instance-main"].Struct())

		moved := db.xr.Composed()["instance-main"].Copy()
		moved.Set("spec.providerConfigRef.name", "other")
		if after := object.Parse(moved.Struct()); before.Connection == before.Config || after.Connection.Name != "other" {
			f.t.Errorf("want the connection to follow the ProviderConfig, got %v and then %v", before.Connection, after.Connection)
		}
	})
}
