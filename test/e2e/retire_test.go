//go:build e2e

package e2e

import (
	"testing"

	"github.com/functionkyma/function-kyma/test/controlplane"
	"github.com/functionkyma/function-kyma/test/e2e/kit"
	"github.com/functionkyma/function-kyma/test/fake"
)

// If the Object were dropped, Crossplane's delete would be refused, and no later
// edit would be applied.
func TestRetirementWaitsForAnotherXR(t *testing.T) {
	s := kit.New(t)
	s.Connect("$NS", controlplane.RoleManage)
	owner := s.Example("cap-app", unprotected, pollOften, "{instances: {db: null, admin: null, hdi: null}, bindings: null, mappings: null, status: null}")
	xr, xsuaa := owner.Create("$NS", onKyma), s.Kyma.Instance("xsuaa")
	s.Eventually(xr.Available())
	object := objectOf(t, xr, "xsuaa")
	visitor := s.Services("$NS-visitor", "bindings: {visitor: {serviceInstanceName: xsuaa}}").Create("$NS-visitor", "{}")
	s.Eventually(visitor.Available(), object.FieldIs(`metadata.labels.crossplane\.io/in-use`, "true"))

	owner.Edit("instances: {xsuaa: null}")
	s.Eventually(xr.Reports("Retiring", "xsuaa stays until Object $NS-visitor"))
	owner.Edit("instances: {destination: {deletionPolicy: Orphan}}")
	s.Eventually(objectOf(t, xr, "destination").FieldIs("spec.deletionPolicy", "Orphan"), xr.Has("Synced", "True", ""))
	s.Now(xsuaa.Ready(), s.Recorded(fake.Delete))

	composed := visitor.Composed()
	visitor.Delete()
	s.Eventually(kit.Hurry(composed...), kit.AllGone(composed...), xsuaa.Gone(), xr.Available())
	s.Now(s.Recorded(fake.Delete, "delete ServiceBinding visitor", "delete ServiceInstance xsuaa"))
}

// Crossplane leaves its label behind when two Usages of a resource go at the same moment.
func TestRetirementPassesAStaleLabel(t *testing.T) {
	s := kit.New(t)
	s.Connect("$NS", controlplane.RoleManage)
	example := s.Example("cap-app", unprotected, onlyXSUAA, "bindings: null")
	xr := example.Create("$NS", onKyma)
	s.Eventually(xr.Available())
	object := objectOf(t, xr, "xsuaa")
	object.Patch(`metadata: {labels: {crossplane.io/in-use: "true"}}`)

	example.Edit("instances: null")
	s.Eventually(object.Gone(), xr.Available(), s.Recorded(fake.Delete, "delete ServiceInstance xsuaa"))
}

// A Usage lasts as long as its user, and an orphan in this cluster outlives the XR.
func TestTeardownEndsUnderALocalOrphan(t *testing.T) {
	s := kit.New(t)
	xr := s.Example("single-cluster", "instances: {hdi: {deletionPolicy: Orphan}}").Create("$NS", "namespace: $NS")
	h := newHANAStack(s, s.ControlPlane, xr, "hdi")
	id := h.awaitReady()

	composed := xr.Composed("Secret", "Usage", "ClusterUsage", "InstanceMapping", "ServiceBinding")
	xr.Delete()
	s.Eventually(kit.Hurry(composed...), xr.Gone(), kit.AllGone(composed...), s.ControlPlane.Instance("admin").Gone())
	s.Now(h.db.Ready(), s.InBTP(id), s.ControlPlane.Instance("hdi").Ready(), s.Recorded(fake.Delete,
		"delete ServiceBinding hdi", "delete InstanceMapping "+h.target(), "delete ServiceBinding admin", "delete ServiceInstance admin"))
}

// objectOf returns the XR's Object for the instance of that name.
func objectOf(t *testing.T, xr *kit.Resource, instance string) *kit.Resource {
	t.Helper()
	for _, object := range xr.Composed("Object") {
		if object.Field("spec.forProvider.manifest.kind") == string(fake.Instance) && object.Field("spec.forProvider.manifest.metadata.name") == instance {
			return object
		}
	}
	t.Fatalf("%s has no Object for the instance %s", xr, instance)
	return nil
}
