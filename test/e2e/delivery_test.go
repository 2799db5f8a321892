//go:build e2e

package e2e

import (
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/functionkyma/function-kyma/test/controlplane"
	"github.com/functionkyma/function-kyma/test/e2e/kit"
	"github.com/functionkyma/function-kyma/test/fake"
)

// There is no kubelet and no provider-helm: a Deployment or a Release is only stored.

const (
	firstVariable = "spec.template.spec.containers[0].env[0].valueFrom.secretKeyRef"
	podChecksum   = "spec.template.metadata.annotations.*"
)

func TestDeliverSecretHere(t *testing.T) {
	s := kit.New(t)
	kyma := s.Connect("$NS", controlplane.RoleManage)
	xr := applyDeliveryExample(s, "deliver-secret", "BlogWorker", "DB_HOST: host", "DB_HOST: url")
	source, delivered := s.Kyma.Secret("db"), s.ControlPlane.Secret("blog-db")
	worker := s.ControlPlane.Resource("apps/v1", "Deployment", "worker")

	s.Eventually(xr.Ready(), worker.FieldIs(firstVariable+".name", "blog-db"), worker.FieldIs(firstVariable+".key", "DB_HOST"))
	want := map[string]string{"DB_HOST": source.Data()["url"], "DB_PASSWORD": source.Data()["password"]}
	// The workload was created complete, and has not changed since.
	intact := []kit.Check{secretHas(delivered, want), worker.FieldIs("metadata.generation", "1"), delivered.FieldIs("metadata.uid", delivered.Field("metadata.uid"))}
	s.Now(intact...)

	kyma.Down()
	s.Eventually(xr.Has("ServicesReady", "False", "ClusterUnreachable", "deliveries.worker"))
	s.Now(intact...)
	restore := loseSecret(s, "db")
	kyma.Up()
	s.Eventually(xr.Has("ServicesReady", "False", "SecretNotFound", "deliveries.worker"))
	s.Consistently(5*time.Second, intact...)
	restore()

	// A workload that is slow to stop keeps its Secret and its binding.
	worker.Patch("metadata: {finalizers: [example.org/draining]}")
	composed := xr.Composed()
	xr.Delete()
	s.Eventually(xr.Gone())
	s.Consistently(10*time.Second, secretHas(delivered, want), s.Recorded(fake.Delete))
	worker.Patch("metadata: {finalizers: null}")
	s.Eventually(kit.AllGone(composed...), s.Recorded(fake.Delete, "delete ServiceBinding db", "delete ServiceInstance db"))
}

func TestDeliverValuesHere(t *testing.T) {
	s := kit.New(t)
	// The binding is in the control plane too.
	const cluster = "      cluster:\n        providerConfigRef:\n          name: ${{ xr.spec.cluster }}\n"
	xr := applyDeliveryExample(s, "deliver-values", "BlogReport", cluster, "")
	settings := s.ControlPlane.Resource("v1", "ConfigMap", "report-settings")

	// The stand-in's credentials have no host.
	s.Eventually(xr.Has("ServicesReady", "False", "KeyNotFound", `no key "host"`, "password, plan, port"))
	s.Now(settings.Gone())

	applyDeliveryExample(s, "deliver-values", "BlogReport", cluster, "", "databaseHost: host", "databaseHost: url")
	values := []kit.Check{
		settings.FieldIs("data.databaseHost", "https://postgresql-db.example.org"),
		settings.FieldIs("data.databasePort", "443"), settings.FieldIs("data.schedule", "daily"),
	}
	s.Eventually(append(values, xr.Ready())...)

	s.ControlPlane.Secret("db").Patch("data: {url: null}")
	s.Eventually(xr.Has("ServicesReady", "False", "KeyNotFound", `no key "url"`))
	s.Consistently(5*time.Second, values...)

	composed := xr.Composed()
	xr.Delete()
	s.Eventually(kit.AllGone(composed...), s.Recorded(fake.Delete, "delete ServiceBinding db", "delete ServiceInstance db"))
}

func TestDeliverValuesThere(t *testing.T) {
	s := kit.New(t)
	s.AllowPlaintext()
	kyma := s.Connect("$NS", controlplane.RoleManage)
	s.ControlPlane.ApplyFile("testdata/helm-release.yaml")
	xr := applyDeliveryExample(s, "deliver-values-remote", "BlogChart", "db.host: host", "db.host: url")
	s.Eventually(xr.Ready())

	const password = "spec.forProvider.values.db.password"
	release, source := xr.Composed("Release")[0], s.Kyma.Secret("db")
	first := source.Data()["password"]
	s.Now(release.FieldIs(password, first), release.FieldIs("spec.forProvider.values.replicas", "2"), release.FieldIs("metadata.generation", "1"))

	s.Kyma.Rotate("db")
	s.Eventually(release.FieldIs("metadata.generation", "2"))
	rotated := []kit.Check{release.FieldIs(password, source.Data()["password"]), release.FieldIs("metadata.generation", "2")}
	s.Now(rotated...)

	kyma.Down()
	s.Eventually(xr.Has("ServicesReady", "False", "ClusterUnreachable", "deliveries.chart"))
	s.Consistently(5*time.Second, rotated...)
	for _, place := range s.Leaks() {
		if !strings.Contains(strings.ToLower(place), "release") {
			t.Errorf("want the password only in the Release, but it is in %s", place)
		}
	}
	kyma.Up()

	composed := xr.Composed()
	xr.Delete()
	s.Eventually(kit.AllGone(composed...), s.Kyma.Instance("db").Gone())
}

func TestDeliverLeavesAForeignSecret(t *testing.T) {
	s := kit.New(t)
	s.Connect("$NS").Grant(controlplane.RoleDeliver, "$NS")
	// Only the foreign Secret has the canary, so the search for leaks is for it.
	foreign := s.Kyma.Apply(fmt.Sprintf("apiVersion: v1\nkind: Secret\nmetadata: {name: taken}\nstringData: {password: %s}", fake.Canary))
	untouched := kit.Unchanged(foreign)
	want := map[string]string{".metadata": "{}", "tls.crt": "one\ntwo\n", "binary": "\x00\xff\xfe", "empty": "", "digits": "007"}
	source := "apiVersion: v1\nkind: Secret\nmetadata: {name: source}\ndata:\n"
	for key, value := range want {
		source += fmt.Sprintf("  %q: %q\n", key, base64.StdEncoding.EncodeToString([]byte(value)))
	}
	s.ControlPlane.Apply(source)

	xr := s.ControlPlane.ApplyFile("testdata/delivery-foreign.yaml")
	refusal := xr.Has("ServicesReady", "False", "AlreadyExists", "deliveries.far", "Secret $NS/taken")
	s.Eventually(refusal, secretHas(s.ControlPlane.Secret("copy"), want))
	s.Consistently(12*time.Second, untouched)
	s.Eventually(refusal)
	if places := s.Leaks(); places != nil {
		t.Errorf("the foreign Secret shows in %v", places)
	}

	foreign.Delete()
	s.Eventually(xr.Ready(), secretHas(s.Kyma.Secret("taken"), want))
	composed := xr.Composed()
	xr.Delete()
	s.Eventually(kit.AllGone(composed...), s.Kyma.Secret("taken").Gone())
	s.Now(secretHas(s.ControlPlane.Secret("source"), want))
}

func TestDeliverRotation(t *testing.T) {
	s := kit.New(t)
	s.AllowPlaintext()
	s.AddNamespace("$NS-jobs")
	s.Kyma.Apply(`
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: $NS-deployments}
rules: [{apiGroups: [apps], resources: [deployments], verbs: ["*"]}]`)
	s.Connect("$NS", controlplane.RoleManage, s.Expand("$NS-deployments")).Grant(controlplane.RoleDeliver, "$NS-jobs")
	xr := s.ControlPlane.ApplyFile("testdata/delivery-rotation.yaml")
	near := s.ControlPlane.Resource("apps/v1", "Deployment", "near")
	beside, far := s.Kyma.Resource("apps/v1", "Deployment", "beside"), s.Kyma.Resource("apps/v1", "Deployment", "far").In("$NS-jobs")
	workloads := []*kit.Resource{near, beside, far}
	s.Eventually(xr.Ready(), near.FieldIs(firstVariable+".name", "copy"), beside.FieldIs(firstVariable+".name", "db"), far.Exists())

	source, made := s.Kyma.Secret("db"), s.Kyma.Secret(far.Field(firstVariable+".name")).In("$NS-jobs")
	delivered := func() []kit.Check {
		data := source.Data()
		return []kit.Check{
			secretHas(s.ControlPlane.Secret("copy"), data),
			secretHas(made, map[string]string{"CLIENT_SECRET": data["clientsecret"]}),
			s.Kyma.Resource("v1", "ConfigMap", "settings").In("$NS-jobs").FieldIs("data.client", data["clientid"]),
		}
	}
	s.Now(delivered()...)
	var before []string
	var once []kit.Check
	for _, w := range workloads {
		s.Now(w.FieldIs("metadata.generation", "1"))
		before, once = append(before, w.Field(podChecksum)), append(once, w.FieldIs("metadata.generation", "2"))
	}
	// Crossplane can write stale conditions back while the XR is still busy.
	s.Consistently(10*time.Second, delivered()...)
	s.Eventually(xr.Ready())
	const readySince = `status.conditions[?(@.type=="Ready")].lastTransitionTime`
	steady, old := xr.FieldIs(readySince, xr.Field(readySince)), source.Data()["password"]

	s.Kyma.Rotate("db")
	s.Eventually(once...)
	if source.Data()["password"] == old {
		t.Fatal("the workloads changed before the credentials did")
	}
	s.Eventually(delivered()...)
	s.Consistently(15*time.Second, slices.Concat(once, delivered(), []kit.Check{steady})...)
	for i, w := range workloads {
		if now := w.Field(podChecksum); before[i] == "" || now == "" || now == before[i] {
			t.Errorf("%s: want another checksum than %q, got %q", w, before[i], now)
		}
	}
}

// To remove an annotation takes server-side apply, which the simulation only plays.
func TestDeliverAnnotations(t *testing.T) {
	s := kit.New(t)
	s.AllowPlaintext()
	s.Connect("$NS").Grant(controlplane.RoleDeliver, "$NS")
	s.ControlPlane.Apply("{apiVersion: v1, kind: Secret, metadata: {name: source}, stringData: {host: example.org}}")
	const source = "secretRef: {name: source, namespace: $NS}"
	example := s.Services("$NS", `
deliveries:
  here: {`+source+`, secret: {name: copy, namespace: $NS, annotations: {reload: "true"}}}
  there: {`+source+`, allowPlaintext: true, secret: {name: copy, namespace: $NS, annotations: {reload: "true"}, cluster: {providerConfigRef: {name: $NS}}}}`)
	xr := example.Create("$NS", "{}")
	const ours, theirs = "metadata.annotations.reload", "metadata.annotations.seen"
	here, there := s.ControlPlane.Secret("copy"), s.Kyma.Secret("copy")
	s.Eventually(xr.Ready(), here.FieldIs(ours, "true"), there.FieldIs(ours, "true"))

	here.Patch("metadata: {annotations: {seen: once}}")
	there.Patch("metadata: {annotations: {seen: once}}")
	example.Edit("deliveries: {here: {secret: {annotations: null}}, there: {secret: {annotations: null}}}")
	s.Eventually(xr.Ready(), here.FieldIs(ours, ""), there.FieldIs(ours, ""), here.FieldIs(theirs, "once"), there.FieldIs(theirs, "once"))
}

// applyDeliveryExample runs an example's Composition for a ClusterStack. Its HANA
// schema, which would need a mapped database, becomes a PostgreSQL instance.
func applyDeliveryExample(s *kit.Scenario, name, kind string, replacements ...string) *kit.Resource {
	s.ControlPlane.ApplyFile("../../example/"+name+"/composition.yaml", append(replacements,
		"name: "+name, "name: $NS",
		"platform.example.org/v1alpha1", "example.org/v1", "kind: "+kind, "kind: ClusterStack",
		"serviceOfferingName: hana", "serviceOfferingName: postgresql-db", "servicePlanName: schema", "servicePlanName: standard",
		"kind: Services", "kind: Services\n      pollInterval: 5s",
	)...)
	return s.ControlPlane.Apply(`
apiVersion: example.org/v1
kind: ClusterStack
metadata: {name: $NS}
spec: {cluster: $NS, namespace: $NS, crossplane: {compositionRef: {name: $NS}}}`)
}

// secretHas checks a Secret's whole content, and shows none of it.
func secretHas(secret *kit.Resource, want map[string]string) kit.Check {
	return func() error {
		if err := secret.Exists()(); err != nil {
			return err
		}
		if got := secret.Data(); !maps.Equal(want, got) {
			return fmt.Errorf("%s has other data; its keys: -want, +got:\n%s", secret, cmp.Diff(slices.Sorted(maps.Keys(want)), slices.Sorted(maps.Keys(got))))
		}
		return nil
	}
}
