package scenario

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/functionkyma/function-kyma/apis/v1alpha1"
	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/sim"
)

// A reachingField can name another namespace, cluster or credential.
type reachingField struct {
	kind, path string
	// value is what team-a is not granted, until a KymaCluster for the connection
	// has the grant. An empty connection is the KymaCluster's own, this cluster.
	value, connection, grant string
	// beside sets further fields, or removes them.
	beside map[string]string
}

// composesThere reports whether the claim's own XR would compose in the namespace that the field names.
func (f reachingField) composesThere() bool {
	return strings.HasPrefix(f.kind, "KymaService") && strings.HasSuffix(f.path, ".namespace")
}

// harmlessClaims need no grant.
var harmlessClaims = map[string]string{
	"KymaServiceInstance": "forProvider: {serviceOfferingName: a, servicePlanName: b}",
	"KymaServiceBinding":  "forProvider: {serviceInstanceName: db}",
	"KymaInstanceMapping": "forProvider: {serviceInstanceRef: {name: db}, adminBindingRef: {name: admin}}",
	"ClassClaim":          "classRef: {name: pool}",
}

func reachingFields() []reachingField {
	const namespace = "namespaces: [other, team-a]"
	borrowed := func(more map[string]string) map[string]string {
		more["forProvider.adminBindingRef.namespace"] = "shared"
		return more
	}
	noDatabase := map[string]string{"forProvider.serviceInstanceRef": "null"}
	fields := []reachingField{
		{kind: "KymaServiceInstance", path: "forProvider.namespace", value: "other", grant: namespace},
		{kind: "KymaServiceInstance", path: "forProvider.btpAccessCredentialsSecret", value: "other", grant: "btpAccessCredentialsSecrets: [other]"},
		{kind: "KymaServiceBinding", path: "forProvider.namespace", value: "other", grant: namespace},
		{kind: "KymaServiceBinding", path: "forProvider.serviceInstanceNamespace", value: "other", grant: namespace},
	}
	for _, f := range []reachingField{
		{path: "serviceInstanceRef", value: "{name: db, namespace: other}", grant: namespace, beside: map[string]string{"forProvider.targetNamespace": "team-a"}},
		{path: "adminBindingRef", value: "{name: admin, namespace: other}", grant: namespace},
		{path: "targetNamespace", value: "other", grant: namespace},
		{path: "allNamespaces", value: "true", grant: "allNamespaces: true"},
		{path: "credentialsSecretNamespace", value: "team-a", grant: "credentialsSecretNamespaces: [team-a]"},
		{path: "clusterIdConfigMapRef", value: "{name: id, namespace: other}", grant: "clusterIdConfigMaps: [other/id]"},
		{path: "clusterIdConfigMapRef", value: "{name: id, namespace: team-a}", grant: "clusterIdConfigMaps: [team-a/id]", beside: borrowed(map[string]string{})},
		{path: "adminCredentialsSecretRef", value: "{name: admin, namespace: other}", grant: "adminCredentialsSecrets: [other/admin]", beside: map[string]string{"forProvider.adminBindingRef": "null"}},
		{path: "btpServiceInstanceRef", value: "{name: other}", grant: "databases: [other]", beside: noDatabase},
		{path: "serviceInstanceID", value: "other", grant: "databases: [other]", beside: borrowed(maps.Clone(noDatabase))},
		{path: "cloudFoundry.orgRef", value: "{name: other}", grant: "mappingTargets: [other]"},
		{path: "cloudFoundry.spaceRef", value: "{name: other}", grant: "mappingTargets: [org/other]", beside: map[string]string{"forProvider.cloudFoundry.orgID": "org"}},
		{path: "cloudFoundry.orgID", value: "other", grant: "mappingTargets: [other]", beside: borrowed(map[string]string{})},
		{path: "cloudFoundry.spaceID", value: "other", grant: "mappingTargets: [org/other]", beside: borrowed(map[string]string{"forProvider.cloudFoundry.orgID": "org"})},
		{path: "subaccount.ref", value: "{name: other}", grant: "mappingTargets: [other]"},
		{path: "subaccount.id", value: "other", grant: "mappingTargets: [other]", beside: borrowed(map[string]string{})},
	} {
		f.kind, f.path = "KymaInstanceMapping", "forProvider."+f.path
		fields = append(fields, f)
	}

	type place struct {
		kind, prefix string
		beside       map[string]string
	}
	places := []place{{kind: "KymaServiceInstance"}, {kind: "KymaServiceBinding"}, {kind: "KymaInstanceMapping", prefix: "forProvider."}}
	for _, kind := range []string{"KymaServiceBinding", "ClassClaim"} {
		for _, target := range []string{"deliveries.*.secret.", "deliveries.*.configMap."} {
			beside := map[string]string{target + "name": "copy", "deliveries.*.allowPlaintext": "true"}
			places = append(places, place{kind, target + "cluster.", beside})
			fields = append(fields,
				reachingField{kind: kind, path: target + "namespace", value: "other", grant: namespace, beside: beside},
				reachingField{kind: kind, path: target + "clusterSelector", value: "{matchLabels: {name: other}}", connection: "providerConfigRef: {name: other}", grant: namespace, beside: beside},
			)
		}
	}
	for _, at := range places {
		for name, value := range map[string]string{
			"providerConfigRef":         "{name: other}",
			"kymaConnectionRef":         "{secretRef: {name: other, namespace: other}}",
			"kymaEnvironmentBindingRef": "{name: other}",
			"kymaClusterRef":            "{name: other}",
		} {
			connection := strings.Replace(name, "kymaClusterRef", "providerConfigRef", 1) + ": " + value
			fields = append(fields, reachingField{kind: at.kind, path: at.prefix + name, value: value, connection: connection, grant: namespace, beside: at.beside})
		}
	}
	return fields
}

func wantNothingReached(t *testing.T, xr *sim.XR) {
	t.Helper()
	if composed := xr.Composed(); len(composed) > 0 {
		t.Errorf("want nothing composed, got %v", slices.Collect(maps.Keys(composed)))
	}
	for name, s := range xr.Response.GetRequirements().GetResources() {
		if s.GetKind() != "KymaCluster" && s.GetKind() != "ClusterInstanceClass" && s.GetNamespace() != "team-a" {
			t.Errorf("want nothing read, got a requirement for %s", name)
		}
	}
}

func TestUngrantedFields(t *testing.T) { eachForm(t, testUngrantedFields) }

func testUngrantedFields(t *testing.T, in form) {
	for _, f := range reachingFields() {
		t.Run(f.kind+"/"+f.path, func(t *testing.T) {
			w := in.world(sim.New())
			shipped(t, w, parse(t, "{kind: ClusterInstanceClass, metadata: {name: pool}, spec: {pool: {fieldSelector: a=b}}}"))
			// These grants are close, and must not do: another team's, and the default.
			registered := w.Plane.Put(parse(t, `
apiVersion: kyma.fn.crossplane.io/v1alpha1
kind: KymaCluster
metadata: {name: other, labels: {name: other}}
spec: {grants: [{claimNamespaces: [team-b], `+in.services()+f.grant+`}], `+f.connection+`}`))
			if f.connection == "" {
				registered.Set("spec.grants[1]", parse(t, "{claimNamespaces: [team-a], namespaces: [shared]}"))
			}
			xr := teamClaim(t, w, f.kind, "claim", harmlessClaims[f.kind])
			set := func(path, value string) {
				xr.Object.Set("spec."+strings.ReplaceAll(path, "*", "a"), parse(t, "v: "+value)["v"])
			}
			for path, value := range f.beside {
				set(path, value)
			}
			set(f.path, f.value)

			if in.namespaced && f.composesThere() && strings.HasPrefix(f.path, "deliveries") {
				settleWith(t, w, xr, "InvalidInput", "composes only in its own namespace")
			} else {
				settleWith(t, w, xr, "NotGranted", "ask the platform team")
			}
			wantNothingReached(t, behind(w, xr))

			registered.Set("spec.grants[0].claimNamespaces", []string{"team-a"})
			settle(t, w)
			// No grant lets a namespaced XR compose in another namespace of this cluster.
			if reason, message := xr.Why(); in.namespaced && f.composesThere() {
				settleWith(t, w, xr, "InvalidInput", "composes only in its own namespace")
			} else if reason == "NotGranted" || reason == "InvalidInput" {
				t.Errorf("with the grant: %s: %s", reason, message)
			}
		})
	}
}

// harmlessFields name nothing beyond a namespace that another field names. Those that
// choose a service have their own tests.
var harmlessFields = strings.Fields(`
	deletionPolicy deletionProtection managementPolicies classRef classRevision parameters rotate publish.enabled publish.secretName publish.keys
	forProvider.name forProvider.labels forProvider.annotations forProvider.externalName forProvider.parameters
	forProvider.parametersFrom.secretKeyRef.name forProvider.parametersFrom.secretKeyRef.key forProvider.watchParametersFromChanges
	forProvider.serviceOfferingName forProvider.servicePlanName forProvider.servicePlanID forProvider.dataCenter forProvider.shared forProvider.customTags
	forProvider.serviceInstanceName forProvider.secretName forProvider.secretKey forProvider.secretRootKey forProvider.secretTemplate
	forProvider.credentialsRotationPolicy.enabled forProvider.credentialsRotationPolicy.rotationFrequency forProvider.credentialsRotationPolicy.rotatedBindingTTL
	forProvider.adminSecretKeys forProvider.isDefault KymaInstanceMapping/providerConfigRef
	deliveries.*.keys deliveries.*.allowPlaintext deliveries.*.secret.serviceBinding
	deliveries.*.secret.name deliveries.*.secret.labels deliveries.*.secret.annotations
	deliveries.*.configMap.name deliveries.*.configMap.labels deliveries.*.configMap.annotations`)

// references are checked as a whole, so their fields are pinned here.
var references = map[reflect.Type][]string{
	reflect.TypeFor[v1beta1.NameRef]():           {"name"},
	reflect.TypeFor[v1beta1.ObjectRef]():         {"name", "namespace"},
	reflect.TypeFor[v1beta1.AdminSecretRef]():    {"name", "namespace", "key"},
	reflect.TypeFor[v1beta1.ProviderConfigRef](): {"name", "kind"},
	reflect.TypeFor[v1beta1.KymaConnectionRef](): {"secretRef", "kubeconfigKey"},
}

// A new field of a claim must be checked by package tenancy and listed in
// reachingFields, or be found harmless.
func TestEveryClaimFieldIsClassified(t *testing.T) {
	for reference, want := range references {
		if diff := cmp.Diff(want, fieldPaths(reference, "")); diff != "" {
			t.Errorf("the fields of %s have changed: -want, +got:\n%s", reference, diff)
		}
	}
	for kind, spec := range map[string]reflect.Type{
		"KymaServiceInstance": reflect.TypeFor[v1alpha1.InstanceSpec](),
		"KymaServiceBinding":  reflect.TypeFor[v1alpha1.BindingSpec](),
		"KymaInstanceMapping": reflect.TypeFor[v1alpha1.MappingSpec](),
		"ClassClaim":          reflect.TypeFor[v1alpha1.ClassClaimSpec](),
	} {
		for _, path := range fieldPaths(spec, "") {
			checked := slices.ContainsFunc(reachingFields(), func(f reachingField) bool { return f.kind == kind && f.path == path })
			if !checked && !slices.Contains(harmlessFields, path) && !slices.Contains(harmlessFields, kind+"/"+path) {
				t.Errorf("%s's spec.%s is in neither reachingFields nor harmlessFields", kind, path)
			}
		}
	}
}

func fieldPaths(of reflect.Type, prefix string) []string {
	var paths []string
	for f := range of.Fields() {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		inner, path := f.Type, prefix+name
		if inner.Kind() == reflect.Map && inner.Elem().Kind() == reflect.Struct {
			inner, path = inner.Elem(), path+".*"
		} else if inner.Kind() == reflect.Pointer || inner.Kind() == reflect.Slice {
			inner = inner.Elem()
		}
		switch {
		case f.Anonymous:
			paths = append(paths, fieldPaths(inner, prefix)...)
		case inner.Kind() != reflect.Struct || references[inner] != nil || inner.Name() == "LabelSelector":
			paths = append(paths, path)
		default:
			paths = append(paths, fieldPaths(inner, path+".")...)
		}
	}
	return paths
}

func TestOwnKubeconfig(t *testing.T) { eachForm(t, testOwnKubeconfig) }

func testOwnKubeconfig(t *testing.T, in form) {
	for kubeconfig, reason := range map[string]string{
		"users: [{user: {token: " + sim.Canary + "}}]":        "Available",
		"users: [{user: {}}, {user: {exec: {command: sh}}}]":  "NotGranted",
		"{users: [{user: {tokenFile: /token}}], Users: []}":   "NotGranted",
		"users: [{user: {auth-provider: {name: oidc}}}]":      "NotGranted",
		"clusters: [{cluster: {certificate-authority: /ca}}]": "NotGranted",
		"users: [{user: {client-key: /tls.key}}]":             "NotGranted",
		"users: [{user: {token: " + sim.Canary + "}, broken}": "KubeconfigInvalid",
	} {
		w := in.world(sim.New())
		w.Plane.Put(sim.Secret("team-a", "own", map[string]string{"kubeconfig": kubeconfig}))
		xr := teamClaim(t, w, "KymaServiceInstance", "db", "kymaConnectionRef: {secretRef: {name: own}}, forProvider: {namespace: anywhere, serviceOfferingName: a, servicePlanName: b}")
		settleWith(t, w, xr, reason)
		if _, message := xr.Why(); strings.Contains(message, sim.Canary) {
			t.Errorf("the message has the token: %s", message)
		}
	}
}

func TestRevokedGrant(t *testing.T) { eachForm(t, testRevokedGrant) }

func testRevokedGrant(t *testing.T, in form) {
	w, registered := in.production("shop")
	var xrs []*sim.XR
	for _, name := range []string{"instance", "binding", "mapping"} {
		xrs = append(xrs, shipped(t, w, load(t, root, "example/kinds", name+".yaml")[0]))
	}
	settleReady(t, w, xrs...)
	w.Record = nil
	var before []map[string]sim.Object
	for _, xr := range xrs {
		before = append(before, map[string]sim.Object{})
		for name, o := range behind(w, xr).Composed() {
			before[len(before)-1][name] = o.Copy()
		}
	}

	registered.Object.Set("spec.grants", nil)
	xrs[0].Object.Set("spec.forProvider.servicePlanName", "other")
	for i, xr := range xrs {
		settleWith(t, w, xr, "NotGranted")
		after := behind(w, xr).Composed()
		if mirroring := "binding-of-delivery-claim"; in.namespaced && before[i][mirroring] != nil {
			// The mirror is in the team's namespace, and is no longer fed.
			before[i][mirroring].Set("spec.connectionDetails", nil)
			before[i][mirroring], after[mirroring] = before[i][mirroring].Map("spec"), after[mirroring].Map("spec")
		}
		if diff := cmp.Diff(before[i], after); diff != "" {
			t.Errorf("%s changed: -before, +after:\n%s", xr.Object.Key(), diff)
		}
	}
	wantRecord(t, w)

	// The team can still save its instance before it deletes the claim.
	xrs[0].Object.Set("spec.deletionPolicy", "Orphan")
	settle(t, w)
	remove(t, w, xrs[1], xrs[0])
	wantRecord(t, w, "delete ServiceBinding shop/destination")
}

func TestAClusterScopedXRWithoutAClaimIsUnrestricted(t *testing.T) {
	w := sim.New()
	settleReady(t, w, shipped(t, w, parse(t, `{kind: XKymaServiceInstance, metadata: {name: db}, spec: {
    providerConfigRef: {name: any}, forProvider: {namespace: any, btpAccessCredentialsSecret: any, serviceOfferingName: a, servicePlanName: b}}}`)))
	wantRecord(t, w, "create ServiceInstance any/db")
}

func TestUngrantedClusterHoldsUpNoOther(t *testing.T) {
	eachForm(t, testUngrantedClusterHoldsUpNoOther)
}

func testUngrantedClusterHoldsUpNoOther(t *testing.T, in form) {
	w, registered := in.production("shop")
	registered.Object.Set("metadata.labels.env", "prod")
	xr := teamClaim(t, w, "KymaServiceBinding", "db", `kymaClusterRef: {name: production}, forProvider: {namespace: shop, serviceInstanceName: hana},
		deliveries: {all: {allowPlaintext: true, secret: {name: copy, namespace: shop, clusterSelector: {matchLabels: {env: prod}}}}}`)
	settleReady(t, w, xr)

	w.Others["new"] = sim.NewCluster("new")
	joined := w.Plane.Put(parse(t, "{apiVersion: kyma.fn.crossplane.io/v1alpha1, kind: KymaCluster, metadata: {name: new, labels: {env: prod}}, spec: {providerConfigRef: {name: new}}}"))
	wantPasswords := func(want ...string) {
		t.Helper()
		var got []string
		for _, secret := range []sim.Object{w.Plane.Objects["Secret team-a/db-binding"], w.Kyma.Objects["Secret shop/copy"], w.Others["new"].Objects["Secret shop/copy"]} {
			got = append(got, strings.TrimPrefix(string(secret.Data()["password"]), sim.Canary))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("the published Secret and the two copies: -want, +got:\n%s", diff)
		}
	}
	w.Rotate(w.Kyma, w.Kyma.Objects["ServiceBinding shop/db"])
	settleWith(t, w, xr, "NotGranted", "KymaCluster new")
	wantPasswords("-1", "-1", "")

	joined.Set("spec.grants", registered.Object.Get("spec.grants"))
	settleReady(t, w, xr)
	joined.Set("spec.grants", nil)
	w.Rotate(w.Kyma, w.Kyma.Objects["ServiceBinding shop/db"])
	settleWith(t, w, xr, "NotGranted", "KymaCluster new")
	wantPasswords("-2", "-2", "-1")
}
