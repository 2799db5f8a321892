//go:build e2e

package e2e

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/functionkyma/function-kyma/test/controlplane"
	"github.com/functionkyma/function-kyma/test/e2e/kit"
	"github.com/functionkyma/function-kyma/test/fake"
)

// These scenarios are about the BTP operator's habits.

const (
	anXSUAA   = "serviceOfferingName: xsuaa, servicePlanName: application"
	boundAuth = "{instances: {auth: {" + anXSUAA + "}}, bindings: {auth: {instance: auth}}}"
	nudgePath = `metadata.annotations.kyma\.fn\.crossplane\.io/nudge`
)

// onKymaWith returns an XR that is available with a Composition for the remote cluster.
func onKymaWith(s *kit.Scenario, edits ...string) (*kit.Example, *kit.Resource) {
	s.Connect("$NS", controlplane.RoleManage)
	example := s.Services("$NS", append(edits, pollOften)...)
	xr := example.Create("$NS", "{}")
	s.Eventually(xr.Available())
	return example, xr
}

// turnAway makes BTP answer some calls of the scenario with an HTTP status.
func turnAway(s *kit.Scenario, status int, verb fake.Verb, kind fake.Kind, name string) (mend func()) {
	return s.BTP.Inject(&fake.Fault{Verb: verb, Kind: kind, Namespace: s.Namespace, Name: name, Status: status})
}

func patchStatus(s *kit.Scenario, c *kit.Cluster, r *kit.Resource, status string) {
	s.Now(func() error {
		_, err := c.Kubectl(context.Background(), "patch", strings.ToLower(r.Kind)+"s.services.cloud.sap.com", r.Name, "--namespace", r.Namespace,
			"--subresource", "status", "--type", "merge", "--patch", `{"status": `+status+"}")
		return err
	})
}

func TestSpecThatNeedsNoCall(t *testing.T) {
	eachCluster(t, func(s *kit.Scenario, c *kit.Cluster, example *kit.Example) {
		// The hash has the parameters as the API server writes them.
		example.Edit(boundAuth, `instances: {auth: {customTags: [], parameters: {z: 2592000, a: ["<é>", 1.5, {}]}}}`)
		xr, instance := example.Create("$NS", "{}"), c.Instance("auth")
		s.Eventually(xr.Available())
		nothingElse := s.NoNewCalls()
		settles := func(edit string, applied kit.Check) {
			example.Edit(edit)
			s.Eventually(applied)
			s.Eventually(xr.Available(), xr.Has("Synced", "True", ""))
			s.Consistently(3*time.Second, applied)
			s.Eventually(xr.Available())
		}

		settles("{instances: {auth: {shared: false}}, bindings: {auth: {parametersFrom: []}}}", instance.FieldIs("spec.shared", "false"))
		settles("instances: {auth: {shared: null}}", instance.FieldIs("spec.shared", ""))
		example.Edit("instances: {auth: {parametersFrom: [{secretKeyRef: {name: missing, key: json}}]}}")
		s.Eventually(xr.Reports("UpdateFailed", "missing"))
		settles("instances: {auth: {parametersFrom: null}}", instance.FieldIs("spec.parametersFrom", ""))
		s.Now(nothingElse)
	})
}

func TestUpdateThatBTPTurnsAway(t *testing.T) {
	s := kit.New(t)
	example, xr := onKymaWith(s, "instances: {auth: {"+anXSUAA+"}}")
	mend := turnAway(s, http.StatusBadGateway, fake.Update, fake.Instance, "auth")
	example.Edit("instances: {auth: {servicePlanName: broker}}")
	s.Eventually(xr.Reports("UpdateFailed", "Bad Gateway", "only once", "customTags"))
	mend()

	// It can be bound all the same, and a change that is not sent does not hide the failure.
	example.Edit("{instances: {auth: {shared: false}}, bindings: {auth: {instance: auth}}}")
	s.Eventually(s.Kyma.Binding("auth").Ready(), s.Kyma.Instance("auth").FieldIs("spec.shared", "false"), xr.Reports("UpdateFailed"))
	s.Now(s.Recorded(fake.Update))

	// A throttled update is sent again unasked.
	mend = turnAway(s, http.StatusTooManyRequests, fake.Update, fake.Instance, "auth")
	example.Edit("instances: {auth: {customTags: [again]}}")
	s.Eventually(s.Kyma.Instance("auth").Has("Succeeded", "False", "UpdateInProgress"))
	mend()
	s.Eventually(xr.Available(), s.Recorded(fake.Update, "update ServiceInstance auth"))
}

// The Object is paused, so that the binding succeeds before the correction arrives.
func TestBindingThatIsCorrectedTooLate(t *testing.T) {
	s := kit.New(t)
	example, xr := onKymaWith(s, "instances: {auth: {"+anXSUAA+"}}")
	mend := s.BTP.Fail(fake.Create, fake.Binding, s.Namespace, "auth", "not now")
	example.Edit("bindings: {auth: {instance: auth, parameters: {size: 1}}}")
	s.Eventually(xr.Reports("ProvisioningFailed", "not now"))
	var object *kit.Resource
	for _, o := range xr.Composed("Object") {
		if o.Field("spec.forProvider.manifest.kind") == string(fake.Binding) {
			object = o
		}
	}
	object.Patch(pause)
	s.Eventually(object.Has("Synced", "False", "ReconcilePaused"))
	example.Edit("bindings: {auth: {secretName: other, parameters: {size: 2}}}")
	s.Eventually(object.FieldIs("spec.forProvider.manifest.spec.parameters.size", "2"))
	mend()
	s.Eventually(s.Kyma.Binding("auth").Ready())
	object.Patch(unpause)

	s.Eventually(xr.Reports("ImmutableFieldChanged", "secretName"), object.Has("Synced", "True", ""))
	composed := xr.Composed()
	xr.Delete()
	s.Eventually(kit.Hurry(composed...), kit.AllGone(composed...), s.Kyma.Instance("auth").Gone())
}

func TestSharing(t *testing.T) {
	s := kit.New(t)
	example, xr := onKymaWith(s, "instances: {auth: {"+anXSUAA+"}, lite: {serviceOfferingName: destination, servicePlanName: lite}}")
	mend := turnAway(s, http.StatusServiceUnavailable, fake.Share, fake.Instance, "auth")
	example.Edit("instances: {auth: {shared: true}, lite: {shared: true}}")
	s.Eventually(xr.Reports("SharingFailed", "did not share ServiceInstance $NS/auth", "does not support instance sharing", "Remove shared"))
	mend()
	example.Edit("instances: {lite: {shared: null}}")
	s.Eventually(xr.Available(), s.Kyma.Instance("auth").Has("Shared", "True", ""))

	mend = s.BTP.Fail(fake.Unshare, fake.Instance, s.Namespace, "auth", "it has references")
	example.Edit("instances: {auth: {shared: null}}")
	s.Eventually(xr.Reports("SharingFailed", "it has references"))
	mend()
	s.Eventually(xr.Available(), s.Kyma.Instance("auth").Has("Shared", "", ""))
	s.Now(s.Recorded(fake.Update))
}

func TestInstanceThatTheOperatorRecovers(t *testing.T) {
	eachCluster(t, func(s *kit.Scenario, c *kit.Cluster, example *kit.Example) {
		theirs := c.Apply(operatorManifest(fake.Instance, "auth", aDatabase))
		s.Eventually(theirs.Ready())
		id := theirs.Field("status.instanceID")
		mend := vanish(s, theirs)
		nothingElse := s.NoNewCalls()

		example.Edit(boundAuth)
		xr := example.Create("$NS", "{}")
		s.Eventually(xr.Reports("AlreadyExists", id, "BTP had already"), xr.Has("Synced", "True", ""))
		mend()
		composed := xr.Composed("Object")
		xr.Delete()
		s.Eventually(xr.Gone(), kit.AllGone(composed...))
		s.Consistently(5*time.Second, nothingElse, s.InBTP(id), theirs.FieldIs("metadata.deletionTimestamp", ""))

		example.Edit("instances: {auth: {adopt: true}}")
		s.Eventually(example.Create("$NS", "{}").Available())
	})
}

// The operator leaves each of these faults in the status, or does not look again.
func TestHealing(t *testing.T) {
	heals := func(name string, scenario func(s *kit.Scenario, example *kit.Example, xr *kit.Resource)) {
		t.Run(name, func(t *testing.T) {
			s := kit.New(t)
			example, xr := onKymaWith(s, boundAuth)
			scenario(s, example, xr)
			instance, binding := s.Kyma.Instance("auth"), s.Kyma.Binding("auth")
			s.Eventually(xr.Available(), instance.FieldIs(nudgePath, ""), instance.FieldIs("spec.shared", ""),
				binding.FieldIs(nudgePath, ""), binding.FieldIs("spec.credentialsRotationPolicy", ""))
		})
	}
	t.Parallel()
	heals("Throttled", func(s *kit.Scenario, _ *kit.Example, xr *kit.Resource) {
		defer turnAway(s, http.StatusTooManyRequests, fake.Read, fake.Binding, "auth")()
		s.Kyma.Binding("auth").Touch()
		s.Eventually(xr.Reports("Provisioning", "Operation in progress"))
	})
	heals("Credentials", func(s *kit.Scenario, example *kit.Example, xr *kit.Resource) {
		nothingElse := s.NoNewCalls()
		credentials := s.Kyma.Apply(strings.Replace(s.OperatorCredentials(), "sm_url:", "typo:", 1))
		s.Eventually(func() error {
			s.Kyma.Instance("auth").Touch()
			s.Kyma.Binding("auth").Touch()
			return xr.Reports("UpdateFailed", "cannot call BTP for ServiceInstance", "cannot call BTP for ServiceBinding")()
		})
		credentials.Delete()
		s.Eventually(s.Kyma.Binding("auth").Has("Succeeded", "True", ""), xr.Reports("UpdateFailed", "customTags"), nothingElse)
		example.Edit("instances: {auth: {customTags: [mended]}}")
	})
	heals("NotFound", func(s *kit.Scenario, _ *kit.Example, xr *kit.Resource) {
		mend := turnAway(s, http.StatusNotFound, fake.Read, fake.Instance, "auth")
		s.Kyma.Instance("auth").Touch()
		s.Eventually(xr.Reports("ProvisioningFailed", "is gone from BTP", `{"forceReconcile": true}`))
		mend()
		patchStatus(s, s.Kyma, s.Kyma.Instance("auth"), `{"forceReconcile": true}`)
	})
	heals("BindingNotFound", func(s *kit.Scenario, _ *kit.Example, xr *kit.Resource) {
		mend := turnAway(s, http.StatusNotFound, fake.Read, fake.Binding, "auth")
		s.Kyma.Binding("auth").Touch()
		s.Eventually(xr.Reports("ProvisioningFailed", "is gone from BTP", "delete it in the cluster"))
		mend()
		s.Kyma.Binding("auth").Delete()
	})
	heals("Parameters", func(s *kit.Scenario, example *kit.Example, xr *kit.Resource) {
		example.Edit("instances: {auth: {parametersFrom: [{secretKeyRef: {name: parameters, key: json}}]}}")
		s.Eventually(xr.Reports("UpdateFailed", "parameters"))
		s.Kyma.Apply(`{apiVersion: v1, kind: Secret, metadata: {name: parameters}, stringData: {json: '{"size": 1}'}}`)
		s.Eventually(s.Recorded(fake.Update, "update ServiceInstance auth"))
	})
	heals("SecretName", func(s *kit.Scenario, example *kit.Example, xr *kit.Resource) {
		taken := s.Kyma.Apply("{apiVersion: v1, kind: Secret, metadata: {name: second}}")
		example.Edit("bindings: {second: {instance: auth}}")
		s.Eventually(xr.Reports("AlreadyExists", "already taken"))
		taken.Delete()
	})
	heals("Secret", func(s *kit.Scenario, _ *kit.Example, _ *kit.Resource) {
		s.Kyma.Secret("auth").Delete()
		s.Eventually(s.Kyma.Secret("auth").Exists())
	})
}
