package scenario

import (
	"slices"
	"testing"

	"github.com/functionkyma/function-kyma/internal/sim"
)

// A claim with admin credentials of its own may name any ID. These are worthless.
const ownAdmin = "adminCredentialsSecretRef: {name: own}"

func giveOwnAdmin(w *sim.World, namespace string) {
	w.Plane.Put(sim.Secret(namespace, "own", map[string]string{"baseurl": "api.example.org", "uaa": `{"url": "https://uaa.example.org", "clientid": "x", "clientsecret": "wrong"}`}))
}

// centralHANA is what production grants.
const centralHANA = "kymaClusterRef: {name: production}, serviceInstanceRef: {name: hana, namespace: shop}, adminBindingRef: {name: hana-admin, namespace: shop}"

func TestUngrantedMappingNeverGetsGrantedCredentials(t *testing.T) {
	eachForm(t, testUngrantedMappingNeverGetsGrantedCredentials)
}

func testUngrantedMappingNeverGetsGrantedCredentials(t *testing.T, in form) {
	w, _ := in.production("shop")
	giveOwnAdmin(w, "team-a")
	xr := teamClaim(t, w, "KymaInstanceMapping", "m", "forProvider: {kymaClusterRef: {name: production}, serviceInstanceID: other-db, cloudFoundry: {orgID: other-org}, "+ownAdmin+"}")
	settleWith(t, w, xr, "MappingFailed")

	xr.Object.Set("spec.forProvider", parse(t, "{"+centralHANA+"}"))
	settleReady(t, w, xr)
	if slices.Contains(w.Record, "create mapping other-db/other-org/") {
		t.Errorf("want the granted mapping alone, got %q", w.Record)
	}
}

func TestMappingWithoutWorkingCredentialsSharesNothing(t *testing.T) {
	eachForm(t, testMappingWithoutWorkingCredentialsSharesNothing)
}

func testMappingWithoutWorkingCredentialsSharesNothing(t *testing.T, in form) {
	w, _ := in.production("shop")
	giveOwnAdmin(w, "team-b")
	id := w.Kyma.Objects["ServiceInstance shop/hana"].Text("status.instanceID")
	w.Plane.Objects["KymaCluster production"].Set("spec.grants[0].mappingTargets", []string{"org"})
	stranger := shipped(t, w, parse(t, "{kind: KymaInstanceMapping, metadata: {name: m, namespace: team-b}, spec: {forProvider: {serviceInstanceID: "+id+", cloudFoundry: {orgID: org}, "+ownAdmin+"}}}"))
	settleWith(t, w, stranger, "MappingFailed")

	// Its deletion never ends, and must hold up no one.
	backing := behind(w, stranger)
	w.Stalled[backing.Object.Key()] = true
	w.XRs = slices.DeleteFunc(w.XRs, func(x *sim.XR) bool { return x == stranger || x == backing })
	w.Plane.All("InstanceMapping")[0].Set("spec.deletionPolicy", "Delete")
	w.Plane.All("InstanceMapping")[0].Set("metadata.deletionTimestamp", "2026-01-01T00:00:00Z")
	xr := teamClaim(t, w, "KymaInstanceMapping", "m", "forProvider: {"+centralHANA+", cloudFoundry: {orgID: org}}")
	settleReady(t, w, xr)
	for _, o := range behind(w, xr).Composed() {
		if o.Text("kind") == "InstanceMapping" {
			wantField(t, o, "spec.deletionPolicy", "Delete")
		}
	}
}

func TestGrantForOneSpace(t *testing.T) { eachForm(t, testGrantForOneSpace) }

func testGrantForOneSpace(t *testing.T, in form) {
	for _, tc := range []struct{ grant, target, reason string }{
		{"org/a", "{orgID: org, spaceID: a}", "Available"},
		{"org/a", "{orgID: org, spaceID: b}", "NotGranted"},
		{"org/a", "{orgID: org}", "NotGranted"},
		{"org", "{orgID: org, spaceID: b}", "Available"},
		{"org", "{orgID: org, spaceRef: {name: b}}", "NotGranted"},
		{"org/b", "{orgID: org, spaceRef: {name: b}}", "TargetNotFound"},
	} {
		w, registered := in.production("shop")
		registered.Object.Set("spec.grants[0].mappingTargets", []string{tc.grant})
		xr := teamClaim(t, w, "KymaInstanceMapping", "m", "forProvider: {"+centralHANA+", cloudFoundry: "+tc.target+"}")
		settle(t, w)
		if reason, message := xr.Why(); reason != tc.reason {
			t.Errorf("%s with a grant of %s: want %s, got %s: %s", tc.target, tc.grant, tc.reason, reason, message)
		}
	}
}
