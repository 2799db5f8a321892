//go:build e2e

package e2e

import (
	"fmt"
	"testing"

	"github.com/functionkyma/function-kyma/test/e2e/kit"
	"github.com/functionkyma/function-kyma/test/fake"
)

func operatorManifest(kind fake.Kind, name, spec string) string {
	return fmt.Sprintf("apiVersion: services.cloud.sap.com/v1\nkind: %s\nmetadata: {name: %s}\nspec: {%s}", kind, name, spec)
}

// These two use no function. They hold the stand-ins and the real controllers to the same habits.
func TestOperatorAlone(t *testing.T) {
	s := kit.New(t)
	mend := s.BTP.Fail(fake.Create, fake.Instance, s.Namespace, "auth", "quota exceeded")
	instance := s.Kyma.Apply(operatorManifest(fake.Instance, "auth", "serviceOfferingName: xsuaa, servicePlanName: application"))
	binding := s.Kyma.Apply(operatorManifest(fake.Binding, "auth", "serviceInstanceName: auth, credentialsRotationPolicy: {enabled: true}"))
	secret := s.Kyma.Secret("auth")
	s.Eventually(instance.Has("Succeeded", "False", "CreateFailed", "quota exceeded"), binding.Has("Succeeded", "False", "Blocked"))
	mend()
	s.Eventually(instance.Ready(), binding.Ready(), secret.Exists(), binding.FieldIs("spec.userInfo.username", "admin"))

	instance.Patch("spec: {servicePlanName: gold}")
	s.Eventually(instance.Has("Succeeded", "False", "UpdateFailed", "service plan 'gold'"), instance.Ready())
	refused(t, binding.TryPatch("spec: {secretName: other}"), "updating service bindings is not supported")

	before := secret.Data()["clientsecret"]
	s.Kyma.Rotate("auth")
	s.Eventually(kit.Not(binding.FieldIs("status.lastCredentialsRotationTime", ""), "the binding has not rotated"), binding.Ready(), binding.Has("CredRotationInProgress", "", ""))
	if secret.Data()["clientsecret"] == before {
		t.Error("a rotation left the credentials as they were")
	}
	secret.Delete()
	binding.Touch()
	s.Eventually(secret.Exists())

	rival := s.Kyma.Apply(operatorManifest(fake.Binding, "rival", "serviceInstanceName: auth, secretName: auth"))
	s.Eventually(rival.Has("Succeeded", "False", "Blocked", "belongs to another binding"))
	rival.Delete()
	s.Eventually(rival.Gone(), secret.Gone())

	instance.Delete()
	s.Eventually(instance.Has("Succeeded", "False", "DeleteFailed", "still has bindings"))
	// The credentials from before the rotation go with their binding.
	binding.Delete()
	s.Eventually(kit.AllGone(instance, binding))
	s.Now(s.Recorded(fake.Delete, "delete ServiceInstance auth (failed)", "delete ServiceBinding auth", "delete ServiceInstance auth"))
}

// The mapping is wrapped in an Object, as for a namespaced XR, so this also
// shows that deploy/rbac suffices for provider-kubernetes' own identity.
func TestProviderHANAAlone(t *testing.T) {
	s := kit.New(t)
	database, credentials := s.BTP.AddDatabase(s.Namespace)
	container := s.ControlPlane.Apply(operatorManifest(fake.Instance, "hdi",
		"serviceOfferingName: hana, servicePlanName: hdi-shared, parameters: {database_id: "+database+"}"))
	s.Eventually(container.Has("Succeeded", "False", "CreateFailed", "is not mapped"))

	admin := fmt.Sprintf("apiVersion: v1\nkind: Secret\nmetadata: {name: admin}\nstringData: {credentials: %q}", credentials)
	secret := s.ControlPlane.Apply(admin)
	object := s.ControlPlane.ApplyFile("testdata/wrapped-mapping.yaml", "$DATABASE", database, "$CLUSTER", s.ControlPlane.ID)
	mapping := s.ControlPlane.Resource("inventory.hana.orchestrate.cloud.sap/v1alpha1", "InstanceMapping", "$NS")
	s.Eventually(object.Ready(), mapping.Ready(), container.Ready())
	refused(t, mapping.TryPatch("spec: {forProvider: {primaryID: other}}"), "immutable")

	container.Delete()
	s.Eventually(container.Gone())
	secret.Delete()
	object.Delete()
	s.Eventually(mapping.Has("Synced", "False", "", "cannot get admin credentials"))
	s.ControlPlane.Apply(admin)
	s.Eventually(kit.AllGone(object, mapping))
	s.Now(s.Recorded(fake.Delete, "delete ServiceInstance hdi", "delete InstanceMapping "+s.ControlPlane.ID+"/$NS"))
}
