//go:build e2e

package e2e

import (
	"fmt"
	"testing"
	"time"

	"github.com/functionkyma/function-kyma/test/controlplane"
	"github.com/functionkyma/function-kyma/test/e2e/kit"
	"github.com/functionkyma/function-kyma/test/fake"
)

// onlyXSUAA leaves one instance and its binding of example/cap-app.
const onlyXSUAA = `
instances: {db: null, admin: null, hdi: null, destination: null}
bindings: {admin: null, hdi: null, destination: null}
mappings: null
status: null`

func TestChangesToAnInstance(t *testing.T) {
	s := kit.New(t)
	s.Connect("$NS", controlplane.RoleManage)
	example := s.Example("cap-app", unprotected, onlyXSUAA)
	xr := example.Create("$NS", onKyma)
	instance, binding := s.Kyma.Instance("xsuaa"), s.Kyma.Binding("xsuaa")
	s.Eventually(xr.Available())
	sameInstance := instance.FieldIs("status.instanceID", instance.Field("status.instanceID"))

	example.Edit("instances: {xsuaa: {servicePlanName: gold}}")
	s.Eventually(xr.Reports("UpdateFailed", "instances.xsuaa", "service plan 'gold'"), xr.Has("Ready", "False", ""))
	example.Edit("instances: {xsuaa: {servicePlanName: broker}}")
	s.Eventually(xr.Available(), instance.FieldIs("spec.servicePlanName", "broker"), instance.Has("Succeeded", "True", "Updated"))

	untouched := kit.Unchanged(instance, binding)
	example.Edit("instances: {xsuaa: {name: renamed}}")
	s.Eventually(xr.Reports("ImmutableFieldChanged", "instances.xsuaa: name cannot change"))
	example.Edit("{instances: {xsuaa: {name: null, serviceOfferingName: destination}}, bindings: {xsuaa: {secretName: other}}}")
	s.Eventually(xr.Reports("ImmutableFieldChanged", "serviceOfferingName cannot change", "secretName cannot change"))
	example.Edit("{instances: {xsuaa: {serviceOfferingName: xsuaa}}, bindings: {xsuaa: {secretName: null}}}")
	s.Eventually(xr.Available())

	s.Now(sameInstance, untouched, s.Kyma.Instance("renamed").Gone(), s.Recorded(fake.Delete),
		s.Recorded(fake.Create, "create ServiceInstance xsuaa", "create ServiceBinding xsuaa"),
		s.Recorded(fake.Update, "update ServiceInstance xsuaa"))
}

func TestTakeoverOfHandwrittenObjects(t *testing.T) {
	s := kit.New(t)
	s.Connect("$NS", controlplane.RoleManage)
	xr := s.ControlPlane.ApplyFile("testdata/handwritten.yaml")
	instance, binding := s.Kyma.Instance("auth"), s.Kyma.Binding("auth")
	s.Eventually(xr.Ready(), instance.Ready(), binding.Ready())
	objects, usage := xr.Composed("Object"), xr.Composed("ClusterUsage")[0]
	same := []kit.Check{
		s.NoNewCalls(), kit.Unchanged(s.Kyma.Secret("auth")),
		instance.FieldIs("status.instanceID", instance.Field("status.instanceID")),
		binding.FieldIs("status.bindingID", binding.Field("status.bindingID")),
	}
	for _, r := range append(objects, instance, binding) {
		same = append(same, r.FieldIs("metadata.uid", r.Field("metadata.uid")), r.FieldIs("metadata.deletionTimestamp", ""))
	}
	const entry = `metadata.annotations.kyma\.fn\.crossplane\.io/entry`
	object := s.ControlPlane.Resource("kubernetes.crossplane.io/v1alpha2", "Object", "$NS-instance")

	// The instance is named by resourceName; the binding is found by its target.
	s.Services("$NS", "instances: {auth: {resourceName: instance, serviceOfferingName: xsuaa, servicePlanName: application}}", "bindings: {auth: {instance: auth}}")
	s.Eventually(xr.Available(), object.FieldIs(entry, "instance"), usage.Gone())
	s.Now(same...)

	usages := xr.Composed("ClusterUsage")
	s.ControlPlane.ApplyFile("testdata/handwritten.yaml")
	s.Eventually(xr.Ready(), object.FieldIs(entry, ""), object.Has("Synced", "True", ""), usage.Ready(), kit.AllGone(usages...))
	s.Consistently(6*time.Second, same...)
}

func TestTakeoverNeedsAdopt(t *testing.T) {
	s := kit.New(t)
	s.Connect("$NS", controlplane.RoleManage)
	instance := s.Kyma.Apply(operatorManifest(fake.Instance, "xsuaa", "serviceOfferingName: xsuaa, servicePlanName: broker"))
	s.Eventually(instance.Ready())
	sameInstance, untouched, noCalls := instance.FieldIs("status.instanceID", instance.Field("status.instanceID")), kit.Unchanged(instance), s.NoNewCalls()

	example := s.Example("cap-app", unprotected, onlyXSUAA)
	xr, visitor := example.Create("$NS", onKyma), example.Create("$NS-visitor", onKyma)
	s.Eventually(xr.Reports("AlreadyExists", "instances.xsuaa", "adopt"), visitor.Reports("AlreadyExists"))
	composed := visitor.Composed()
	visitor.Delete()
	s.Eventually(visitor.Gone(), kit.AllGone(composed...))
	s.Now(untouched, noCalls, s.Kyma.Binding("xsuaa").Gone())

	example.Edit("instances: {xsuaa: {adopt: true}}")
	s.Eventually(xr.Available(), instance.FieldIs("spec.servicePlanName", "application"))
	example.Edit("instances: {xsuaa: {adopt: null, servicePlanName: apiaccess}}")
	s.Eventually(xr.Available(), instance.FieldIs("spec.servicePlanName", "apiaccess"))
	s.Now(sameInstance, s.Recorded(fake.Delete), s.Recorded(fake.Create, "create ServiceInstance xsuaa", "create ServiceBinding xsuaa"))
}

func TestTakeoverOfOwnOrphan(t *testing.T) {
	s := kit.New(t)
	s.Connect("$NS", controlplane.RoleManage)
	example := s.Example("namespaced", "{instances: {admin: null, hdi: null}, bindings: null, mappings: null}")
	xr, db := example.Create("$NS", "kubeconfigSecret: $NS"), s.Kyma.Instance("$NS-db")
	s.Eventually(xr.Available())
	id, composed := xr.Field("status.databaseID"), xr.Composed()
	xr.Delete()
	s.Eventually(xr.Gone(), kit.AllGone(composed...))
	s.Now(db.Ready())

	example.Create("$NS", "{kubeconfigSecret: $NS, memoryGB: 64}")
	s.Eventually(xr.Available(), xr.FieldIs("status.databaseID", id), db.FieldIs("spec.parameters.data.memory", "64"))
	s.Now(s.InBTP(id), s.Recorded(fake.Create, "create ServiceInstance $NS-db"), s.Recorded(fake.Delete))
}

// The database is someone else's, and the kubeconfig may only map.
func TestSharedMapping(t *testing.T) {
	s := kit.New(t)
	s.Connect("$NS", controlplane.RoleMap)
	s.ControlPlane.Apply(`
apiVersion: environment.btp.sap.crossplane.io/v1alpha1
kind: KymaEnvironmentBinding
metadata: {name: $NS}
spec:
  forProvider: {}
  writeConnectionSecretToRef: {namespace: $NS, name: $NS}`)
	db := s.Kyma.Apply(operatorManifest(fake.Instance, "central-hana", "serviceOfferingName: hana-cloud, servicePlanName: hana"))
	s.Kyma.Apply(operatorManifest(fake.Instance, "admin", anAdminAPI))
	admin := s.Kyma.Apply(operatorManifest(fake.Binding, "central-hana-admin", "serviceInstanceName: admin, secretName: admin-api, secretRootKey: credentials"))
	s.Eventually(db.Ready(), admin.Ready())
	id, target, untouched := db.Field("status.instanceID"), s.Kyma.ID+"/$NS", kit.Unchanged(db, admin)

	example := s.Example("existing-mapping", "mappings: {central: {serviceInstanceRef: {namespace: $NS}, adminBindingRef: {namespace: $NS}}}")
	create := func(name string) *kit.Resource {
		xr := example.Create(name, "{environmentBinding: $NS, namespace: $NS}")
		s.Eventually(xr.Available(), xr.FieldIs("status.databaseID", id), xr.FieldIs("status.clusterID", s.Kyma.ID))
		return xr
	}
	remove := func(xr *kit.Resource) []*kit.Resource {
		composed, mapping := xr.Composed(), xr.Composed("InstanceMapping")[0]
		xr.Delete()
		s.Eventually(xr.Gone(), mapping.Gone())
		return composed
	}
	first, second, third := create("$NS-first"), create("$NS-second"), create("$NS-third")
	steady := second.NeverFlaps()
	composed := append(remove(third), remove(first)...)
	s.Eventually(second.Composed("InstanceMapping")[0].FieldIs("spec.deletionPolicy", "Delete"))
	s.Now(steady, second.Available(), s.Mapped(id, target), s.Recorded(fake.Delete))

	composed = append(composed, remove(second)...)
	s.Eventually(kit.AllGone(composed...))
	s.Now(untouched, s.Mapped(id), s.RecordedInOrder("create InstanceMapping "+target, "delete InstanceMapping "+target))
}

func TestWrapAfterATemplate(t *testing.T) {
	s := kit.New(t)
	s.Connect("$NS", controlplane.RoleManage)
	xr := s.Example("wrap").Create("$NS", onKyma)
	s.Eventually(xr.Available())
	s.Now(s.Kyma.Secret("router").Exists(), s.Kyma.Secret("backend").Exists(), s.ControlPlane.Instance("destination").Gone(),
		s.RecordedInAnyOrder(fake.Create, "create ServiceInstance destination", "create ServiceBinding router", "create ServiceBinding backend"))

	xr.Patch("spec: {consumers: [backend]}")
	s.Eventually(xr.Available(), s.Kyma.Binding("router").Gone())
	// When one of two Usages goes, Crossplane may take the in-use label off a moment later,
	// until it looks at the other again.
	s.Consistently(5*time.Second, xr.Available())
	composed := xr.Composed()
	s.Eventually(kit.Hurry(composed...), objectOf(t, xr, "destination").FieldIs(`metadata.labels.crossplane\.io/in-use`, "true"))
	xr.Delete()
	s.Eventually(xr.Gone(), kit.AllGone(composed...), s.Kyma.Instance("destination").Gone())
	s.Now(s.Recorded(fake.Delete, "delete ServiceBinding router", "delete ServiceBinding backend", "delete ServiceInstance destination"))
}

// Each step would cost the instance if its Object were simply deleted.
func TestTakeoverBetweenEntries(t *testing.T) {
	s := kit.New(t)
	s.Connect("$NS", controlplane.RoleManage)
	s.Connect("$NS-other", controlplane.RoleManage)
	example := s.Example("cap-app", unprotected, onlyXSUAA)
	xr, instance := example.Create("$NS", onKyma), s.Kyma.Instance("xsuaa")
	s.Eventually(xr.Available())
	sameInstance, usage := instance.FieldIs("metadata.uid", instance.Field("metadata.uid")), xr.Composed("ClusterUsage")[0]
	object := s.ControlPlane.Resource("kubernetes.crossplane.io/v1alpha2", "Object", usage.Field("spec.of.resourceRef.name"))

	s.Eventually(usage.Ready())
	refused(t, object.TryDelete(), "in-use")
	s.Eventually(object.FieldIs(`metadata.annotations.usage\.crossplane\.io/deletion-attempt-with-policy`, ""))
	example.Edit("bindings: null")
	s.Eventually(xr.Available(), usage.Gone())
	s.Consistently(5*time.Second, object.FieldIs("metadata.deletionTimestamp", ""))

	example.Edit(`
cluster: {providerConfigRef: {name: $NS-other}}
instances:
  xsuaa: null
  renamed: {name: xsuaa, serviceOfferingName: xsuaa, servicePlanName: broker}`)
	s.Eventually(xr.Available(), object.Gone(), instance.FieldIs("spec.servicePlanName", "broker"))

	object = xr.Composed("Object")[0]
	example.Edit("instances: {renamed: {observeOnly: true}}")
	s.Eventually(xr.Available(), object.Gone())
	composed := xr.Composed()
	xr.Delete()
	s.Eventually(xr.Gone(), kit.AllGone(composed...))
	s.Now(sameInstance, instance.Ready(), s.Recorded(fake.Delete, "delete ServiceBinding xsuaa"))
}

// The control plane stands in for another Kyma cluster.
func TestKubeconfigOfAnotherCluster(t *testing.T) {
	s := kit.New(t)
	kyma := s.Connect("$NS", controlplane.RoleManage)
	namesake := s.ControlPlane.Apply("{apiVersion: services.cloud.sap.com/v1, kind: ServiceInstance, metadata: {name: auth}, spec: {" + anXSUAA + ", externalName: theirs}}")
	s.Eventually(namesake.Ready())
	time.Sleep(time.Second) // An age is in whole seconds.
	xr := s.Services("$NS", "instances: {auth: {"+anXSUAA+"}}").Create("$NS", "{}")
	s.Eventually(xr.Available())
	object := xr.Composed("Object")[0]

	other, err := s.ControlPlane.AdminKubeconfig(s.ControlPlane.Address)
	if err != nil {
		t.Fatal(err)
	}
	s.ControlPlane.Secret("$NS").Patch(fmt.Sprintf("stringData: {kubeconfig: %q}", other))
	object.Touch()
	s.Eventually(xr.Reports("AlreadyExists", "put the right one back"), object.FieldIs("spec.deletionPolicy", "Orphan"))
	kyma.Renew()
	object.Touch()
	s.Eventually(xr.Available(), object.FieldIs("spec.deletionPolicy", "Delete"))
	s.Now(namesake.Ready(), s.Recorded(fake.Delete))
}
