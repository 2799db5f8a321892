package scenario

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/functionkyma/function-kyma/internal/sim"
)

func withEnvironment(values sim.Object) sim.Object {
	return sim.Object{"apiextensions.crossplane.io/environment": map[string]any(values)}
}

func TestOrderFollowsReferences(t *testing.T) {
	w := sim.New()
	xr := w.Add(app("shop"), services(t, onKyma+`instances:
  a: {`+anOffering+`, parameters: {secret: "${{ bindings.b.secretName }}", cluster: "${{ cluster.id }}"}}
  z: {`+anOffering+`}
bindings: {b: {instance: z, secretName: creds}}`))
	w.Rejections["ServiceInstance shop/z"] = "quota exceeded"
	settleWith(t, w, xr, "ProvisioningFailed", "instances.z: ", "quota exceeded", "bindings.b: waits for instances.z", "instances.a: waits for bindings.b")
	if xr.Ready() {
		t.Error("the XR is ready while entries are withheld")
	}

	clear(w.Rejections)
	settleReady(t, w, xr)
	wantRecord(t, w, "create ServiceInstance shop/z", "create ServiceBinding shop/b", "create ServiceInstance shop/a")
	if diff := cmp.Diff(sim.Object{"secret": "creds", "cluster": sim.ClusterID}, w.Kyma.Objects["ServiceInstance shop/a"].Map("spec.parameters")); diff != "" {
		t.Errorf("-want, +got:\n%s", diff)
	}
}

func TestWhenCreatesAndRetires(t *testing.T) {
	w := sim.New()
	xr := w.Add(app("shop"), services(t, onKyma+`instances:
  a: {`+anOffering+`, when: "${{ xr.spec.?login.orValue(false) }}"}
  after: {`+anOffering+`, dependsOn: [instances.a]}
bindings: {b: {instance: a}}
status: {id: "${{ instances.a.id }}"}`))
	settleReady(t, w, xr)
	wantRecord(t, w, "create ServiceInstance shop/after")

	xr.Object.Set("spec.login", true)
	settleReady(t, w, xr)
	wantRecord(t, w, "create ServiceInstance shop/a", "create ServiceBinding shop/b")

	xr.Object.Set("spec.login", false)
	settleReady(t, w, xr)
	wantRecord(t, w, "delete ServiceBinding shop/b", "delete ServiceInstance shop/a")
	if id := xr.Object.Get("status.id"); id != nil {
		t.Errorf("the status still has the ID %v", id)
	}
}

func TestMissingEnvironmentLosesNothing(t *testing.T) {
	cases := map[string]struct{ reason, input string }{
		"When":       {"A fallback may not delete.", onKyma + `instances: {a: {PLAN, when: "${{ environment.?wanted.orValue(false) }}"}}`},
		"WhenByKey":  {"Nor may a key that is computed.", onKyma + `instances: {a: {PLAN, when: "${{ 'want' + 'ed' in environment }}"}}`},
		"Parameters": {"The last spec stays.", onKyma + `instances: {a: {PLAN, parameters: {size: "${{ environment.size }}"}}}`},
		"Name":       {"The key does not stand in for an unknown name.", onKyma + `instances: {a: {PLAN, name: "${{ environment.name }}"}}`},
		"Cluster":    {"This cluster does not stand in for an unknown one.", `{namespace: shop, cluster: {providerConfigRef: {name: "${{ environment.name }}"}}, instances: {a: {PLAN}}}`},
		"Namespace":  {"The same holds for the namespace.", `{namespace: "${{ environment.name }}", instances: {a: {PLAN}}}`},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			w := sim.New()
			xr := w.Add(app("shop"), services(t, strings.ReplaceAll(tc.input, "PLAN", anOffering)))
			xr.Context = withEnvironment(sim.Object{"wanted": true, "size": 2, "name": "kyma"})
			settleReady(t, w, xr)
			w.Record = nil

			xr.Context = nil
			settleWith(t, w, xr, "InputNotFound", "instances.a: ", "reads environment.")
			if w.Record != nil {
				t.Errorf("%s\nBTP saw %v", tc.reason, w.Record)
			}
		})
	}
}

func TestStatusKeepsItsLastValue(t *testing.T) {
	w := sim.New()
	xr := w.Add(app("shop"), services(t, onKyma+`instances: {a: {`+anOffering+`}}
status: {db: {id: "${{ instances.a.id }}", ready: "${{ instances.a.ready }}"}, region: "${{ environment.region }}", none: "${{ xr.spec.?no }}", fixed: [1]}`))
	xr.Context = withEnvironment(sim.Object{"region": "eu10"})
	settleReady(t, w, xr)
	id := w.Kyma.Objects["ServiceInstance shop/a"].Text("status.instanceID")

	xr.Context, w.Kyma.Failure = nil, "connection refused"
	settle(t, w)
	got := xr.Object.Copy().Map("status")
	delete(got, "conditions")
	if diff := cmp.Diff(string(sim.Print(parse(t, "{db: {id: "+id+", ready: false}, region: eu10, fixed: [1]}"))), string(sim.Print(got))); diff != "" {
		t.Errorf("-want, +got:\n%s", diff)
	}
}

func TestObserveOnlyChangesNothing(t *testing.T) {
	for name, header := range map[string]string{"Remote": onKyma, "Local": "namespace: shop\n"} {
		t.Run(name, func(t *testing.T) {
			w := sim.New()
			there := map[string]*sim.Cluster{"Remote": w.Kyma, "Local": w.Plane}[name]
			xr := w.Add(app("shop"), services(t, header+"instances: {theirs: {observeOnly: true}}\nbindings: {b: {instance: theirs}}"))
			settleWith(t, w, xr, "ServiceInstanceNotFound", "ServiceInstance shop/theirs does not exist")

			theirs := there.Install(parse(t, "{apiVersion: services.cloud.sap.com/v1, kind: ServiceInstance, metadata: {name: theirs, namespace: shop}, spec: {"+anOffering+"}}"))
			want := theirs.Copy().Map("metadata")
			settleReady(t, w, xr)
			xr.Steps[0] = services(t, header)
			settleReady(t, w, xr)
			wantRecord(t, w, "create ServiceInstance shop/theirs", "create ServiceBinding shop/b", "delete ServiceBinding shop/b")
			if diff := cmp.Diff(want, theirs.Map("metadata")); diff != "" {
				t.Errorf("-want, +got:\n%s", diff)
			}
		})
	}
}

func TestExpiredKubeconfigIsNamed(t *testing.T) {
	w, xr := example(t, "existing-mapping")
	settleReady(t, w, xr)
	w.Record = nil
	later := sharedFunction(t)
	later.now = func() time.Time { return time.Date(3000, 1, 1, 0, 0, 0, 0, time.UTC) }
	xr.Steps[0].Function = later.RunFunction
	settleWith(t, w, xr, "KubeconfigExpired", "expired at 2999-01-01T00:00:00Z", "KymaEnvironmentBinding production")
	wantRecord(t, w)
}

func TestLegacyXRUsesItsClaimsNamespace(t *testing.T) {
	w, object := sim.New(), app("shop-x7k2p")
	object.Set("spec.claimRef", parse(t, "{apiVersion: example.org/v1, kind: AppClaim, namespace: team, name: shop}"))
	w.Plane.Put(sim.Secret("team", "kyma", map[string]string{"kubeconfig": "token: " + sim.Canary}))
	xr := w.Add(object, services(t, "cluster: {kymaConnectionRef: {secretRef: {name: kyma}}}\ninstances: {a: {"+anOffering+"}}"))
	settleReady(t, w, xr)
	wantRecord(t, w, "create ServiceInstance team/a")
	got := []string{xr.Composed()["instance-a"].Text("apiVersion"), xr.Response.GetConditions()[0].GetTarget().String()}
	if diff := cmp.Diff([]string{"kubernetes.crossplane.io/v1alpha2", "TARGET_COMPOSITE_AND_CLAIM"}, got); diff != "" {
		t.Errorf("-want, +got:\n%s", diff)
	}
}

func TestMappingSourcesAndTargets(t *testing.T) {
	const provided = `
{apiVersion: account.btp.sap.crossplane.io/v1alpha1, kind: ServiceInstance, metadata: {name: db}, status: {atProvider: {id: btp-db}}}
---
{apiVersion: account.btp.sap.crossplane.io/v1alpha1, kind: Subaccount, metadata: {name: sub}, status: {atProvider: {subaccountGuid: sub-id}}}
---
{apiVersion: cloudfoundry.crossplane.io/v1alpha1, kind: Organization, metadata: {name: org}, status: {atProvider: {id: org-id}}}
---
{apiVersion: cloudfoundry.crossplane.io/v1alpha1, kind: Space, metadata: {name: space}, status: {atProvider: {id: space-id}}}`
	cases := map[string]struct{ fields, want string }{
		"Namespace":     {"serviceInstanceID: db", "db/" + sim.ClusterID + "/shop"},
		"AllNamespaces": {"serviceInstanceID: db, allNamespaces: true", "db/" + sim.ClusterID + "/"},
		"ProviderBTP":   {"btpServiceInstanceRef: {name: db}, targetNamespace: jobs", "btp-db/" + sim.ClusterID + "/jobs"},
		"Org":           {"serviceInstanceID: db, cloudFoundry: {orgID: o}", "db/o/"},
		"Space":         {"serviceInstanceID: db, cloudFoundry: {orgRef: {name: org}, spaceRef: {name: space}}", "db/org-id/space-id"},
		"Subaccount":    {"serviceInstanceID: db, subaccount: {ref: {name: sub}}", "db/sub-id/"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			w := sim.New()
			for _, o := range parseAll(t, provided) {
				w.Plane.Put(o)
				w.Stalled[o.Key()] = true
			}
			w.Plane.Put(sim.Secret("crossplane-system", "admin", map[string]string{"baseurl": "h", "uaa": `{"url": "u", "clientid": "i", "clientsecret": "` + sim.Canary + `"}`}))
			settleReady(t, w, w.Add(app("shop"), services(t, onKyma+"mappings: {m: {adminCredentialsSecretRef: {name: admin}, "+tc.fields+"}}")))
			wantRecord(t, w, "create mapping "+tc.want)
		})
	}
}

func plainInstance(t *testing.T, metadata, spec string) sim.Object {
	t.Helper()
	return parse(t, "{apiVersion: services.cloud.sap.com/v1, kind: ServiceInstance, metadata: {"+metadata+"}, spec: {"+anOffering+", "+spec+"}}")
}

func TestWrapFollowsControlAnnotations(t *testing.T) {
	w := sim.New()
	xr := w.Add(app("shop"), sim.Desire(map[string]sim.Object{
		"first": plainInstance(t, `name: z, annotations: {kyma.fn.crossplane.io/deletion-policy: Orphan, team: a, kubectl.kubernetes.io/last-applied-configuration: "{}"}`,
			`parameters: {a: "${{ xr.metadata.name }}"}, userInfo: {username: someone}`),
		"second": plainInstance(t, "name: a, annotations: {kyma.fn.crossplane.io/depends-on: instances.first}", ""),
	}), services(t, onKyma+"wrap: true"))
	settleReady(t, w, xr)
	wantRecord(t, w, "create ServiceInstance shop/z", "create ServiceInstance shop/a")

	manifest := xr.Composed()["first"].Map("spec.forProvider.manifest")
	got := []any{
		manifest.Get("spec.parameters.a"), manifest.Get("spec.userInfo"), manifest.Get("metadata.annotations.team"),
		manifest.Get("metadata.annotations[kubectl.kubernetes.io/last-applied-configuration]"),
	}
	if diff := cmp.Diff([]any{"${{ xr.metadata.name }}", nil, "a", nil}, got); diff != "" {
		t.Errorf("a manifest is data, less what a cluster added: -want, +got:\n%s", diff)
	}

	xr.Steps = xr.Steps[1:]
	settleReady(t, w, xr)
	wantRecord(t, w, "delete ServiceInstance shop/a")
}

func TestWrapNamesFaultsInManifests(t *testing.T) {
	w := sim.New()
	xr := w.Add(app("shop"), sim.Desire(map[string]sim.Object{
		"a": plainInstance(t, "name: a, namepsace: dev, annotations: {kyma.fn.crossplane.io/deletionPolicy: Orphan}", "paramters: {}"),
	}), services(t, onKyma+"wrap: true"))
	settle(t, w)
	wantFaults(t, xr.Response,
		`resources[a].metadata.annotations[kyma.fn.crossplane.io/deletionPolicy]: unknown annotation: did you mean "kyma.fn.crossplane.io/deletion-policy"?`,
		`resources[a].metadata.namepsace: unknown field: did you mean "namespace"?`,
		`resources[a].spec.paramters: unknown field: did you mean "parameters"?`)
}

// After a restart Crossplane has six calls to fetch all requirements, so they
// must not be discovered one link of a chain at a time.
func TestALongChainOfLocalBindings(t *testing.T) {
	input := "namespace: shop\ninstances: {db: {" + anOffering + "}}\nbindings:\n  b0: {instance: db}\n"
	for i := 1; i < 8; i++ {
		input += fmt.Sprintf("  b%d: {instance: db, parameters: {after: '${{ bindings.b%d.id }}'}}\n", i, i-1)
	}
	w := sim.New()
	settleReady(t, w, w.Add(app("shop"), services(t, input)))
}

// A remote entry that waited for its Usages' targets would cost a call per link.
func TestALongChainOfObservedEntries(t *testing.T) {
	input := "instances:\n  i0: {name: i0, %[1]s}\n"
	for i := range 8 {
		input += fmt.Sprintf("  i%d: {%%[1]s, namespace: '${{ instances.i%d.namespace }}'}\n", i+1, i)
	}
	grown(t, viaKyma+fmt.Sprintf(input, hanaPlan)).beside("reader", viaKyma+fmt.Sprintf(input, "observeOnly: true")).ready().saw()
}
