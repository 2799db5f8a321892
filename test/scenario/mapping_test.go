package scenario

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/functionkyma/function-kyma/internal/sim"
)

const (
	fromVault = "adminCredentialsSecretRef: {namespace: vault, name: admin}"
	byID      = "serviceInstanceID: db-id, " + fromVault
	intoShop  = "mapping db-id/" + sim.ClusterID + "/shop"
)

func vaultSecret() sim.Object {
	return sim.Secret("vault", "admin", map[string]string{
		"credentials": `{"baseurl": "api.example.org", "uaa": {"url": "https://uaa.example.org", "clientid": "admin", "clientsecret": "` + sim.Canary + `"}}`,
	})
}

func mappingWith(fields string) string { return viaKyma + "mappings: {db: {" + fields + "}}" }

// withSources returns a life in which all that a mapping can refer to exists.
func withSources(t *testing.T) life {
	l := begin(t, app("shop"))
	l.Plane.Put(vaultSecret())
	for _, o := range parseAll(t, `
{apiVersion: account.btp.sap.crossplane.io/v1alpha1, kind: ServiceInstance, metadata: {name: hana}, status: {atProvider: {id: btp-id}}}
---
{apiVersion: account.btp.sap.crossplane.io/v1alpha1, kind: ServiceInstance, metadata: {name: new}}
---
{apiVersion: account.btp.sap.crossplane.io/v1alpha1, kind: Subaccount, metadata: {name: dev}, status: {atProvider: {subaccountGuid: dev-id}}}
---
{apiVersion: cloudfoundry.crossplane.io/v1alpha1, kind: Organization, metadata: {name: org}, status: {atProvider: {id: org-id}}}
---
{apiVersion: cloudfoundry.crossplane.io/v1alpha1, kind: Space, metadata: {name: space}, status: {atProvider: {id: space-id}}}
---
{apiVersion: cloudfoundry.crossplane.io/v1alpha1, kind: Space, metadata: {name: new}}`) {
		l.Plane.Put(o)
	}
	for _, o := range parseAll(t, `
{apiVersion: v1, kind: ConfigMap, metadata: {namespace: operator, name: config}, data: {CLUSTER_ID: helm-id}}
---
{apiVersion: services.cloud.sap.com/v1, kind: ServiceInstance, metadata: {namespace: central, name: db}, spec: {`+hanaPlan+`}}
---
{apiVersion: services.cloud.sap.com/v1, kind: ServiceInstance, metadata: {namespace: central, name: failed}, spec: {`+hanaPlan+`}}
---
{apiVersion: services.cloud.sap.com/v1, kind: ServiceInstance, metadata: {namespace: central, name: admin}, spec: {`+adminPlan+`}}
---
{apiVersion: services.cloud.sap.com/v1, kind: ServiceBinding, metadata: {namespace: central, name: admin}, spec: {serviceInstanceName: admin, secretName: api}}
---
{apiVersion: services.cloud.sap.com/v1, kind: ServiceBinding, metadata: {namespace: central, name: packed}, spec: {serviceInstanceName: admin, secretKey: all}}
---
{apiVersion: services.cloud.sap.com/v1, kind: ServiceBinding, metadata: {namespace: central, name: blocked}, spec: {serviceInstanceName: failed}}`) {
		l.Kyma.Install(o)
	}
	l.Rejections["ServiceInstance central/failed"] = "quota exceeded"
	settle(t, l.World)
	l.Kyma.Objects["ServiceInstance central/db"].Set("status.instanceID", "central-id")
	l.Record = nil
	return l
}

func TestMappingIsMadeAndRemovedFromEachSource(t *testing.T) {
	const kyma = "/" + sim.ClusterID
	for name, tc := range map[string]struct{ fields, platform, want string }{
		"LiteralID":        {byID, "kubernetes", "db-id" + kyma + "/shop"},
		"ProviderBTP":      {"btpServiceInstanceRef: {name: hana}, " + fromVault, "kubernetes", "btp-id" + kyma + "/shop"},
		"OwnNamespace":     {"serviceInstanceRef: {namespace: central, name: db}, " + fromVault, "kubernetes", "central-id" + kyma + "/central"},
		"AdminBindingRef":  {"serviceInstanceID: db-id, adminBindingRef: {namespace: central, name: admin}", "kubernetes", "db-id" + kyma + "/shop"},
		"PackedBinding":    {"serviceInstanceID: db-id, adminBindingRef: {namespace: central, name: packed}", "kubernetes", "db-id" + kyma + "/shop"},
		"ListedKeys":       {"serviceInstanceID: db-id, adminBindingRef: {namespace: central, name: admin}, adminSecretKeys: [baseurl, uaa]", "kubernetes", "db-id" + kyma + "/shop"},
		"TargetNamespace":  {byID + ", targetNamespace: jobs", "kubernetes", "db-id" + kyma + "/jobs"},
		"AllNamespaces":    {byID + ", allNamespaces: true", "kubernetes", "db-id" + kyma + "/"},
		"OtherConfigMap":   {byID + ", clusterIdConfigMapRef: {namespace: operator, name: config}", "kubernetes", "db-id/helm-id/shop"},
		"Org":              {byID + ", cloudFoundry: {orgID: o}", "cloudfoundry", "db-id/o/"},
		"Space":            {byID + ", cloudFoundry: {orgID: o, spaceID: s}", "cloudfoundry", "db-id/o/s"},
		"SpaceByReference": {byID + ", cloudFoundry: {orgRef: {name: org}, spaceRef: {name: space}}", "cloudfoundry", "db-id/org-id/space-id"},
		"Subaccount":       {byID + ", subaccount: {id: s}", "subaccount-api-access", "db-id/s/"},
		"SubaccountByRef":  {byID + ", subaccount: {ref: {name: dev}}", "subaccount-api-access", "db-id/dev-id/"},
	} {
		t.Run(name, func(t *testing.T) {
			l := withSources(t).becomes(mappingWith(tc.fields)).ready().saw("create mapping " + tc.want)
			spec := l.Plane.All("InstanceMapping")[0].Map("spec.forProvider")
			if spec.Text("platform") != tc.platform || spec.Get("secondaryID") == "" {
				t.Errorf("want the platform %s and no empty secondaryID, got %v", tc.platform, spec)
			}
			l.becomes(viaKyma).ready().saw("delete mapping " + tc.want).composes()
		})
	}
}

func TestMappingSaysWhatIsMissing(t *testing.T) {
	const byBinding = "serviceInstanceID: db-id, adminBindingRef: {namespace: central, name: "
	for name, tc := range map[string]struct{ fields, reason, message string }{
		"NoInstance":      {"serviceInstanceRef: {name: typo}, " + fromVault, "ServiceInstanceNotFound", "ServiceInstance shop/typo"},
		"FailedInstance":  {"serviceInstanceRef: {namespace: central, name: failed}, " + fromVault, "ServiceInstanceNotReady", "quota exceeded"},
		"NoBTPInstance":   {"btpServiceInstanceRef: {name: typo}, " + fromVault, "ServiceInstanceNotFound", "ServiceInstance typo"},
		"NewBTPInstance":  {"btpServiceInstanceRef: {name: new}, " + fromVault, "ServiceInstanceNotReady", "ServiceInstance new"},
		"NoBinding":       {byBinding + "typo}", "ServiceBindingNotFound", "ServiceBinding central/typo"},
		"BlockedBinding":  {byBinding + "blocked}", "ServiceBindingNotReady", "service instance is not ready"},
		"NoListedKey":     {byBinding + "admin}, adminSecretKeys: [typo]", "AdminCredentialsIncomplete", "lacks a listed key"},
		"NoSecret":        {"serviceInstanceID: db-id, adminCredentialsSecretRef: {name: typo}", "AdminCredentialsIncomplete", "Secret crossplane-system/typo"},
		"NoSubaccount":    {byID + ", subaccount: {ref: {name: typo}}", "TargetNotFound", "Subaccount typo"},
		"NoSpaceIsNotAll": {byID + ", cloudFoundry: {orgID: o, spaceRef: {name: new}}", "TargetNotFound", "Space new is not ready"},
	} {
		t.Run(name, func(t *testing.T) {
			l := withSources(t).becomes(mappingWith(tc.fields)).reports(tc.reason, "mappings.db", tc.message).saw()

			// The same mistake in an edit leaves the mapping that works.
			l.becomes(mappingWith(byID)).ready().saw("create " + intoShop)
			l.becomes(mappingWith(tc.fields)).reports(tc.reason).saw()
		})
	}
}

func TestMappingIsReplacedNewBeforeOld(t *testing.T) {
	eachScope(t, func(l life, via string, c *sim.Cluster) {
		l.becomes(via + dbAndHDI).ready()
		l.Record = nil
		old := l.mapping(c, "shop")
		c.Objects["ConfigMap kyma-system/sap-btp-operator-config"].Set("data.CLUSTER_ID", "new-id")
		l.ready().saw("create "+strings.Replace(old, sim.ClusterID, "new-id", 1), "delete "+old)
	})
}

func TestMappingRefusesChanges(t *testing.T) {
	l := withSources(t).becomes(mappingWith(byID)).ready().saw("create " + intoShop)
	l.becomes(mappingWith(byID+", isDefault: true")).reports("ImmutableFieldChanged", "isDefault")
	l.becomes(mappingWith(byID)).ready().saw()
}

// adminSecretOf returns the Secret that an InstanceMapping reads.
func adminSecretOf(w *sim.World, mapping sim.Object) sim.Object {
	ref := mapping.Map("spec.forProvider.adminCredentialsSecretRef")
	return w.Plane.Objects["Secret "+ref.Text("namespace")+"/"+ref.Text("name")]
}

func (l life) wantAdmin(part string) {
	l.t.Helper()
	if got := adminSecretOf(l.World, l.Plane.All("InstanceMapping")[0]).Data()["credentials"]; !strings.Contains(string(got), part) {
		l.t.Errorf("want %q in the mapping's credentials: %s", part, got)
	}
}

func TestMappingMovesToOtherCredentials(t *testing.T) {
	const fromBinding = "adminBindingRef: {name: admin, namespace: central}"
	l := withSources(t).becomes(mappingWith(byID)).ready().saw("create " + intoShop)
	composed := len(l.xr.Composed())
	l.becomes(mappingWith(byID + ", credentialsSecretNamespace: other")).ready().saw()
	if secret := adminSecretOf(l.World, l.Plane.All("InstanceMapping")[0]); secret.Text("metadata.namespace") != "other" || len(l.xr.Composed()) != composed {
		t.Errorf("want one Secret in the new namespace, got %s among %d resources", secret.Key(), len(l.xr.Composed()))
	}

	// Only the old database's credentials can delete its mapping.
	old := l.Plane.All("InstanceMapping")[0]
	l.Stalled[old.Key()] = true
	l.becomes(mappingWith("serviceInstanceID: next, " + fromBinding)).reports("Retiring")
	if got := adminSecretOf(l.World, old).Data()["credentials"]; !strings.Contains(string(got), `"clientid":"admin"`) {
		t.Errorf("the old mapping has the credentials %s", got)
	}
	clear(l.Stalled)
	l.ready().saw("create mapping next/"+sim.ClusterID+"/shop", "delete "+intoShop).wantAdmin("client-of-admin")
}

func TestHeldMappingFollowsARotation(t *testing.T) {
	input := strings.Replace(dbAndHDI, "adminBinding: admin}", `adminBinding: admin, targetNamespace: "${{ instances.db.namespace }}"}`, 1)
	l := grown(t, viaKyma+input)
	l.Rejections[shopDB] = "memory cannot shrink"
	l.becomes(viaKyma + strings.Replace(input, hanaPlan, hanaPlan+", parameters: {memory: 1}", 1)).reports("UpdateFailed")
	l.Rotate(l.Kyma, l.Kyma.Objects["ServiceBinding shop/admin"])
	l.reports("UpdateFailed").wantAdmin(sim.Canary + "-1")
}

func TestSharedMappingGoesWithItsLastXR(t *testing.T) {
	for name, leaves := range map[string]int{"OlderLeavesFirst": 0, "NewerLeavesFirst": 1} {
		t.Run(name, func(t *testing.T) {
			older := withSources(t).becomes(mappingWith(byID)).ready()
			both := []life{older, older.beside("newer", mappingWith(byID)).ready().saw("create " + intoShop)}
			both[leaves].becomes(viaKyma).ready().saw()
			both[1-leaves].ready().becomes(viaKyma).ready().saw("delete " + intoShop)
		})
	}
	t.Run("OlderIsHeld", func(t *testing.T) {
		older := withSources(t).becomes(mappingWith(byID)).ready()
		older.becomes(mappingWith("serviceInstanceRef: {name: typo}, " + fromVault)).reports("ServiceInstanceNotFound")
		older.beside("newer", mappingWith(byID)).ready()
		older.becomes(viaKyma).ready().saw("create " + intoShop)
	})
}

func TestMappingFollowsARotation(t *testing.T) {
	eachScope(t, func(l life, via string, c *sim.Cluster) {
		l.becomes(via + dbAndHDI).ready()
		admin := c.Objects["ServiceBinding shop/admin"]
		for _, step := range []func(){func() { l.StartRotation(admin) }, func() { l.Rotate(c, admin) }} {
			step()
			for range 4 {
				if err := l.Round(); err != nil || !l.xr.Ready() {
					l.t.Fatalf("Ready flapped: %v, %v", err, l.xr.Object.Condition("ServicesReady"))
				}
			}
		}
		l.wantAdmin(sim.Canary + "-1")
	})
}

// With an open circuit breaker and no watch, a rotation waits for the provider's
// poll, its jitter and the TTL, one after the other.
func TestRotationFitsThePollInterval(t *testing.T) {
	for _, interval := range []time.Duration{time.Second, 10 * time.Second, time.Minute, time.Hour} {
		l := grown(t, viaKyma+"pollInterval: "+interval.String()+dbAndHDI)
		l.xr.Object.SetCondition("Responsive", false, "WatchCircuitOpen", "")
		l.ready()
		objects := l.Plane.All("Object")
		reader := objects[slices.IndexFunc(objects, func(o sim.Object) bool { return o.Get("spec.writeConnectionSecretToRef") != nil })]
		poll, err := time.ParseDuration(reader.Text("metadata.annotations[crossplane.io/poll-interval]"))
		if worst := poll + poll/10 + l.xr.Response.GetMeta().GetTtl().AsDuration(); err != nil || worst > interval+5*time.Second {
			t.Errorf("at an interval of %s a rotation may take %s (%v)", interval, worst, err)
		}
	}
}

// provider-hana could not delete it, and has nothing to delete.
func TestMappingThatNeverWorkedGoes(t *testing.T) {
	const wrong = "serviceInstanceID: wrong, adminCredentialsSecretRef: {namespace: vault, name: own}"
	l := withSources(t)
	giveOwnAdmin(l.World, "vault")
	l.becomes(mappingWith(wrong)).reports("MappingFailed").becomes(viaKyma).ready().composes()
	l.becomes(mappingWith(wrong)).reports("MappingFailed").becomes(mappingWith(byID)).ready().saw("create " + intoShop)

	// Once the credentials are mended, it is a mapping like any other.
	l.becomes(mappingWith(wrong)).reports("MappingFailed")
	l.Plane.Objects["Secret vault/own"]["data"] = vaultSecret()["data"]
	created := "mapping wrong/" + sim.ClusterID + "/shop"
	l.ready().becomes(viaKyma).ready().saw("create "+created, "delete "+intoShop, "delete "+created)
}

// Crossplane applies in no order, and provider-hana would fail on a missing Secret.
func TestMappingComesAfterItsSecret(t *testing.T) {
	l := withSources(t)
	for _, input := range []string{byID, byID + ", credentialsSecretNamespace: other"} {
		l.becomes(mappingWith(input))
		for range 6 {
			before := maps.Clone(l.Plane.Objects)
			if err := l.Round(); err != nil {
				t.Fatal(err)
			}
			for _, mapping := range l.Plane.All("InstanceMapping") {
				if key := adminSecretOf(l.World, mapping).Key(); before[key] == nil {
					t.Errorf("%s came together with the mapping that reads it", key)
				}
			}
		}
		l.ready()
	}
}

// A mapping's Secret stays for as long as the InstanceMapping names it, also when a
// change of key and source is applied only in part. Without it the mapping could not be deleted.
func TestMappingRenameSurvivesAPartialApply(t *testing.T) {
	l := begin(t, inNamespace(app("shop"), "shop"))
	l.Plane.Put(vaultSecret())
	l.becomes(mappingWith(byID)).ready()
	l.becomes(viaKyma + "mappings: {main: {" + strings.Replace(byID, "name: admin", "name: admin, key: credentials", 1) + "}}")

	// The simulator applies all or nothing, so the mapping's Object is put back as it was.
	objects := l.Plane.All("Object")
	mapping := objects[slices.IndexFunc(objects, func(o sim.Object) bool { return o.Text("spec.forProvider.manifest.kind") == "InstanceMapping" })].Copy()
	l.Stalled[mapping.Key()] = true
	for range 2 { // The first only makes the new source's Secret.
		if err := l.Round(); err != nil {
			t.Fatal(err)
		}
	}
	l.Plane.Put(mapping)
	clear(l.Stalled)

	l.becomes(viaKyma).settled()
	if stuck := l.Plane.All("InstanceMapping"); stuck != nil {
		reason, _ := l.xr.Why()
		t.Errorf("the XR stays %s, as the mapping's deletion sticks: %s", reason, stuck[0].Condition("Synced").Text("message"))
	}
}

// A mapping may get its first key back while the key that it leaves waits for a value.
// The input is valid, although both entries have a claim on one composition resource name.
func TestMappingTakesItsFirstKeyBack(t *testing.T) {
	l := withSources(t).becomes(mappingWith(byID)).ready()
	l.becomes(viaKyma + "mappings: {a: {" + byID + "}}").ready()
	l.becomes(viaKyma + "mappings: {db: {" + byID + "}, a: {targetNamespace: '${{ environment.team }}', " + byID + "}}").reports("InputNotFound")
}
