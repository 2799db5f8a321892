//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"testing"
	"time"

	"github.com/functionkyma/function-kyma/test/controlplane"
	"github.com/functionkyma/function-kyma/test/e2e/kit"
	"github.com/functionkyma/function-kyma/test/fake"
)

const grantTeam = "[{claimNamespaces: [$NS-team], namespaces: [$NS]}]"

func TestClaimExamples(t *testing.T) { inEachForm(t, testClaimExamples) }

func testClaimExamples(t *testing.T, in form) {
	s := kit.New(t)
	s.Connect("$NS", controlplane.RoleManage)
	dev := in.team(s, teamNamespace)
	cluster := s.ControlPlane.ApplyFile("../../example/kinds/cluster.yaml",
		"production-kubeconfig", "$NS", "crossplane-system", "$NS", "production", "$NS", "team-a", teamNamespace, "shop", "$NS")
	database, _ := installHANA(s.Kyma)
	apply := func(name string) *kit.Resource {
		return dev.applyExample("kinds/"+name+".yaml", "production", "$NS", "shop", "$NS")
	}
	instance, binding, mapping := apply("instance"), apply("binding"), apply("mapping")

	published := dev.secret("destination-binding")
	s.Eventually(
		cluster.Ready(), cluster.FieldIs("status.clusterID", s.Kyma.ID), instance.Ready(), binding.Ready(), mapping.Ready(),
		binding.FieldIs("status.binding.name", "destination-binding"), mappedTo(s, database, "$NS"),
	)
	s.Now(
		instance.FieldIs("status.atProvider.instanceID", s.Kyma.Instance("destination").Field("status.instanceID")),
		published.FieldIs("type", "servicebinding.io/destination"), sameKey("clientsecret", s.Kyma.Secret("destination"), published),
		prints(s, "get "+in.short("ksi")+" -n $NS-team", "OFFERING PLAN REASON SYNCED READY", "destination lite Available True True"),
		prints(s, "get "+in.short("kim")+" -n $NS-team", "CLUSTER-ID SERVICE-INSTANCE NAMESPACE", s.Kyma.ID),
		prints(s, "get kyma -n $NS-team", "kymaservicebinding", "kymainstancemapping"),
		prints(s, "get crd kymaservicebindings."+path.Dir(string(in))+" --show-labels", "servicebinding.io/provisioned-service=true"),
		prints(s, "explain "+in.short("ksi")+".spec.forProvider.externalName --api-version "+string(in), "name in BTP"),
	)

	before := published.Data()["clientsecret"]
	s.Kyma.Rotate("destination")
	s.Eventually(func() error { return differs(published.Data()["clientsecret"], before) }, sameKey("clientsecret", s.Kyma.Secret("destination"), published))

	// The instance waits for another claim's binding.
	composed := slices.Concat(instance.Composed(), binding.Composed(), mapping.Composed())
	instance.Delete()
	s.Consistently(15*time.Second, s.Kyma.Instance("destination").Ready(), s.Recorded(fake.Delete))
	binding.Delete()
	mapping.Delete()
	s.Eventually(kit.AllGone(instance, binding, mapping, published, s.Kyma.Instance("destination")), kit.AllGone(composed...), mappedTo(s, database))
}

// Manifests for SAP's providers work with only their apiVersion changed.
func TestClaimsInProviderShape(t *testing.T) {
	s := kit.New(t)
	s.Connect("$NS", controlplane.RoleManage)
	dev := newTeam(s, teamNamespace)
	database, _ := installHANA(s.Kyma)
	s.ControlPlane.Apply(`
apiVersion: environment.btp.sap.crossplane.io/v1alpha1
kind: KymaEnvironmentBinding
metadata: {name: $NS}
spec: {forProvider: {}, writeConnectionSecretToRef: {name: $NS, namespace: $NS}}
---
apiVersion: ` + kindsVersion + `
kind: KymaCluster
metadata: {name: $NS-binding}
spec: {kymaEnvironmentBindingRef: {name: $NS}, grants: ` + grantTeam + `}
---
apiVersion: ` + kindsVersion + `
kind: KymaCluster
metadata: {name: $NS-secret}
spec: {kymaConnectionRef: {secretRef: {name: $NS, namespace: $NS}}, grants: [{claimNamespaces: [$NS-team], namespaces: [$NS, my-app]}]}`)

	instance := dev.claim("KymaServiceInstance", "destination", `
  kymaEnvironmentBindingRef: {name: $NS}
  forProvider: {namespace: $NS, serviceOfferingName: destination, servicePlanName: lite, externalName: destination-service}`)
	mapping := dev.claim("KymaInstanceMapping", "hana", `
  providerConfigRef: {name: default}
  forProvider:
    kymaConnectionRef: {secretRef: {name: $NS, namespace: $NS}, kubeconfigKey: kubeconfig}
    serviceInstanceRef: {name: hana, namespace: $NS}
    adminBindingRef: {name: hana-admin, namespace: $NS}
    targetNamespace: my-app
    isDefault: false`)

	s.Eventually(instance.Ready(), mapping.Ready(), mapping.FieldIs("status.atProvider.hana.ready", "true"), instance.FieldIs("status.atProvider.ready", "true"))
	id := database.Field("status.instanceID")
	s.Now(
		s.Kyma.Instance("destination").FieldIs("spec.externalName", "destination-service"),
		instance.FieldIs(`status.atProvider.conditions[?(@.type=="Succeeded")].reason`, "Created"),
		mapping.FieldIs("status.atProvider.kyma.serviceInstanceName", "hana"), mapping.FieldIs("status.atProvider.kyma.serviceInstanceReady", "true"),
		mapping.FieldIs("status.atProvider.hana.mappingId.serviceInstanceID", id), mapping.FieldIs("status.atProvider.hana.mappingId.primaryID", s.Kyma.ID),
		prints(s, "get kim -n $NS-team", "CLUSTER-ID SERVICE-INSTANCE NAMESPACE SYNCED READY", s.Kyma.ID+" "+id+" my-app True True"),
	)
}

// onEachCluster runs a scenario in each form, for this cluster and for Kyma.
func onEachCluster(t *testing.T, scenario func(t *testing.T, s *kit.Scenario, dev team, target *kit.Cluster, connection string)) {
	inEachForm(t, func(t *testing.T, in form) {
		t.Parallel()
		for name, connection := range map[string]string{"Local": "", "Remote": "kymaClusterRef: {name: $NS},"} {
			t.Run(name, func(t *testing.T) {
				s := kit.New(t)
				target := s.ControlPlane
				if connection != "" {
					register(s, in.grant(teamNamespace))
					target = s.Kyma
				}
				scenario(t, s, in.team(s, teamNamespace), target, connection)
			})
		}
	})
}

func TestClaimNamespaceDeletion(t *testing.T) {
	onEachCluster(t, func(t *testing.T, s *kit.Scenario, dev team, target *kit.Cluster, connection string) {
		hana := dev.mapDatabase(connection)
		s.Eventually(dev.secret("admin-binding").Exists())
		database := target.Instance("hana").In(teamNamespace)
		s.Now(mappedTo(s, database, teamNamespace))

		var composed []*kit.Resource
		for _, claim := range []*kit.Resource{hana.database, hana.admin, hana.binding, hana.mapping} {
			composed = append(composed, claim.Composed()...)
		}

		// The database waits for another claim's mapping.
		hana.database.Delete()
		s.Consistently(10*time.Second, database.Ready(), mappedTo(s, database, teamNamespace))

		namespace := s.ControlPlane.Resource("v1", "Namespace", teamNamespace)
		namespace.Delete()
		s.Eventually(namespace.Gone(), kit.AllGone(composed...), kit.AllGone(database, target.Instance("admin").In(teamNamespace)))
		if record := s.BTP.Record().In(s.Expand(teamNamespace)).To(fake.Delete); len(record) != 4 || len(record.Failed()) > 0 || record[0].Kind != fake.Mapping {
			t.Errorf("want four deletes that succeed, the mapping's first, got:\n%s", record)
		}
	})
}

func TestClaimManagement(t *testing.T) {
	onEachCluster(t, func(t *testing.T, s *kit.Scenario, dev team, target *kit.Cluster, connection string) {
		live := target.Instance("auth").In(teamNamespace)

		first := dev.claim("KymaServiceInstance", "auth", "{"+connection+" deletionPolicy: Orphan, forProvider: {serviceOfferingName: xsuaa, servicePlanName: application}}")
		s.Eventually(first.Ready())
		id := live.Field("status.instanceID")
		first.Patch("spec: {forProvider: {servicePlanName: broker}}")
		s.Eventually(live.Has("Succeeded", "True", "Updated"), first.Ready())

		observer := dev.claim("KymaServiceInstance", "observer", "{"+connection+" managementPolicies: [Observe], forProvider: {name: auth}}")
		s.Eventually(observer.Ready(), observer.FieldIs("status.atProvider.instanceID", id))
		observer.Delete()
		first.Delete()
		s.Eventually(kit.AllGone(first, observer))

		second := dev.claim("KymaServiceInstance", "second", "{"+connection+" forProvider: {name: auth, serviceOfferingName: xsuaa, servicePlanName: broker}}")
		s.Eventually(blames(second, "AlreadyExists", "external-name"))
		second.Patch("metadata: {annotations: {crossplane.io/external-name: auth}}")
		s.Eventually(second.Ready(), second.FieldIs("status.atProvider.instanceID", id))
		if record := s.BTP.Record().In(s.Expand(teamNamespace)).To(fake.Create, fake.Delete); len(record) != 1 {
			t.Errorf("want one create and no delete, got:\n%s", record)
		}

		second.Delete()
		s.Eventually(kit.AllGone(second, live))
	})
}

func differs(got, before string) error {
	if got == before {
		return errors.New("the credentials are as before")
	}
	return nil
}

// The steps of docs/platform-teams.md, with the InstanceMapping that
// provider-hana's own KymaInstanceMapping would have made.
func TestClaimTakesOverAMapping(t *testing.T) {
	s := kit.New(t)
	id, admin := s.BTP.AddDatabase(s.Namespace)
	s.ControlPlane.Apply(fmt.Sprintf("apiVersion: v1\nkind: Secret\nmetadata: {name: admin}\nstringData: {credentials: %q}", admin))
	old := s.ControlPlane.Apply(`
apiVersion: inventory.hana.orchestrate.cloud.sap/v1alpha1
kind: InstanceMapping
metadata: {name: $NS}
spec:
  forProvider:
    serviceInstanceID: ` + id + `
    platform: kubernetes
    primaryID: ` + s.ControlPlane.ID + `
    adminCredentialsSecretRef: {name: admin, namespace: $NS, key: credentials}`)
	s.Eventually(old.Ready())

	xr := s.ControlPlane.Apply(`
apiVersion: ` + kindsVersion + `
kind: XKymaInstanceMapping
metadata: {name: $NS}
spec:
  forProvider: {serviceInstanceID: ` + id + `, adminCredentialsSecretRef: {name: admin, namespace: $NS}, allNamespaces: true}`)
	s.Eventually(xr.Ready(), xr.FieldIs("status.atProvider.hana.mappingId.primaryID", s.ControlPlane.ID))
	old.Patch("spec: {deletionPolicy: Orphan}")
	old.Delete()
	s.Eventually(old.Gone())
	if record := s.Record().To(fake.Create, fake.Delete); len(record) != 1 || len(s.BTP.Mappings(id)) != 1 {
		t.Errorf("want the one mapping created once and never deleted, got:\n%s", record)
	}
}
