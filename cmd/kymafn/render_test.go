package main

import (
	"encoding/base64"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const (
	examples = "../../example/"
	anXR     = "{apiVersion: example.org/v1, kind: App, metadata: {name: shop}, spec: {size: 2}}"
	aPlan    = "serviceOfferingName: hana-cloud, servicePlanName: hana"
	onKyma   = "cluster: {providerConfigRef: {name: kyma}}\nnamespace: shop\n"
	// firstLine is where the input starts in the file of a composition.
	firstLine = 12
)

// composition writes a Composition for anXR whose one step has that input.
func composition(t *testing.T, input string) string {
	t.Helper()
	return file(t, "composition.yaml", `apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: app}
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: App}
  pipeline:
  - step: services
    functionRef: {name: function-kyma}
    input:
      apiVersion: kyma.fn.crossplane.io/v1beta1
      kind: Services
      `+strings.ReplaceAll(input, "\n", "\n      "))
}

func TestTreeAndMermaid(t *testing.T) {
	input := composition(t, onKyma+`instances:
  app: {`+aPlan+`, parameters: {of: "${{ instances.db.id }}"}, deletionProtection: true}
  db: {name: central, observeOnly: true}
  spare: {`+aPlan+`, when: false}
bindings: {app: {instance: app, deletionPolicy: Orphan}}`)
	for output, want := range map[string]string{
		"tree": `App shop
├── instances.spare, which when leaves out
├── instances.db
│   └── ServiceInstance shop/central in kyma (only observed)
├── instances.app, waits for instances.db
│   └── ServiceInstance shop/app in kyma (hana-cloud/hana, protected)
└── bindings.app, waits for instances.app
    └── ServiceBinding shop/app in kyma (Orphan)
`,
		"mermaid": `flowchart LR
  n1["instances.db<br>ServiceInstance shop/central in kyma"]
  n2["instances.app<br>ServiceInstance shop/app in kyma"]
  n3["bindings.app<br>ServiceBinding shop/app in kyma"]
  n1 --> n2
  n2 --> n3
`,
	} {
		got := kymafn(t, anXR, "render", "-", input, "--output", output).want(t, 0)
		if diff := cmp.Diff(want, got.out); diff != "" {
			t.Errorf("%s: -want, +got:\n%s", output, diff)
		}
		const assumed = "Assumed:\n  ProviderConfig kyma exists, and reaches a cluster with the BTP operator\n  ServiceInstance shop/central in kyma exists, is ready, and has a made-up ID\n"
		if diff := cmp.Diff(assumed, got.err); diff != "" {
			t.Errorf("%s: -want, +got:\n%s", output, diff)
		}
	}
}

func TestRenderMakesUpWhatIsOnlyReferredTo(t *testing.T) {
	for name, tc := range map[string]struct {
		input string
		want  []string
	}{
		"AdminSecretAndOtherProviders": {
			"mappings: {db: {btpServiceInstanceRef: {name: db}, cloudFoundry: {orgRef: {name: org}}, adminCredentialsSecretRef: {name: admin, key: json}}}",
			[]string{"serviceInstanceID: 00000000-0000-0000-0000-", "Organization org exists", "Secret crossplane-system/admin exists, with made-up admin credentials"},
		},
		"KeysOfANewBinding": {
			onKyma + "instances: {db: {" + aPlan + "}}\nbindings: {db: {instance: db, secretRootKey: all}}\n" +
				"deliveries: {app: {binding: db, keys: {A: uaa.clientid, B: queue.url}, secret: {name: app, namespace: shop}}}",
			[]string{"A: " + base64.StdEncoding.EncodeToString([]byte("client-of-db")), "B: " + base64.StdEncoding.EncodeToString([]byte("made-up-queue.url")), "has the key queue.url"},
		},
		"ListedKeys": {
			onKyma + "bindings: {db: {observeOnly: true}}\ndeliveries: {app: {binding: db, sourceKeys: [region], configMap: {name: app, namespace: shop}}}",
			[]string{"region: made-up-region", "ServiceBinding shop/db in kyma exists"},
		},
		"PathIntoAListedKey": {
			onKyma + "bindings: {db: {observeOnly: true}}\n" +
				"deliveries: {app: {binding: db, sourceKeys: [uaa, clientid], keys: {A: uaa.zone, B: clientid}, configMap: {name: app, namespace: shop}}}",
			[]string{"A: made-up-uaa.zone", "B: made-up-clientid"},
		},
		"SecretOfTheControlPlane": {
			"deliveries: {app: {secretRef: {name: smtp}, keys: {HOST: server}, configMap: {name: app, namespace: shop}}}",
			[]string{"HOST: made-up-server", "Secret crossplane-system/smtp exists"},
		},
	} {
		t.Run(name, func(t *testing.T) { kymafn(t, anXR, "render", "-", composition(t, tc.input)).want(t, 0, tc.want...) })
	}
}

func TestRenderKnowsTheShippedKinds(t *testing.T) {
	for path, want := range map[string]string{
		"kinds/instance.yaml": "name: destination-instance-main-", "kinds/review.yaml": "kind: GrantReview", "kinds/binding.yaml": "name: destination-binding",
		"kinds/mapping.yaml": "kind: InstanceMapping", "kinds/cluster.yaml": "clusterID: 00000000-", "catalog/xsuaa.yaml": "variant: services",
	} {
		kymafn(t, "", "render", examples+path).want(t, 0, want)
	}
	kymafn(t, "", "render", examples+"catalog/claim.yaml", "-e", examples+"catalog").want(t, 0, "token-validity: 3600", "crossplane.io/claim-name: login")
	kymafn(t, "", "render", examples+"catalog/claim.yaml").want(t, exitError, "ClusterInstanceClass xsuaa does not exist, as --required-resources lacks it")

	const claim = `{apiVersion: kyma.fn.crossplane.io/v1alpha1, kind: KymaServiceInstance, metadata: {name: db, namespace: team-b},
  spec: {%s: {name: production}, forProvider: {` + aPlan + `}}}`
	kymafn(t, fmt.Sprintf(claim, "providerConfigRef"), "render", "-").want(t, 0, "a KymaCluster grants what is asked for")
	kymafn(t, fmt.Sprintf(claim, "kymaClusterRef"), "render", "-", "-e", examples+"kinds/cluster.yaml").want(t, exitError, "<stdin>:2: ", "NotGranted")
	kymafn(t, fmt.Sprintf(claim, "kymaClusterRef"), "render", "-").want(t, 0, "kind: XKymaServiceInstance")

	// No wildcard covers this plan.
	kymafn(t, "", "render", edited(t, examples+"kinds/instance.yaml", "lite", "admin-api-access")).want(t, 0, "grants what is asked for")
	kymafn(t, "", "render", examples+"kinds/binding.yaml", "-e", examples+"kinds/cluster.yaml").want(t, 0, "is of a service that is granted")
	container := edited(t, examples+"kinds/instance.yaml", "destination\n    servicePlanName: lite", "hana\n    servicePlanName: hdi-shared")
	kymafn(t, "", "render", container, "-e", examples+"kinds/cluster.yaml").want(t, 0, "state: Admitted")
}

func TestRenderTakesTheXRDAndTheContext(t *testing.T) {
	xr := "{apiVersion: platform.example.org/v1alpha1, kind: CAPApp, metadata: {name: shop}, spec: {cluster: kyma, namespace: shop}}"
	args := []string{"render", "-", examples + "cap-app/composition.yaml", "--xrd", examples + "cap-app/xrd.yaml"}
	kymafn(t, xr, args...).want(t, 0, "memory: 32")
	kymafn(t, strings.Replace(xr, "namespace", "\n  namspace", 1), args...).want(t, exitError, `<stdin>:2: spec.namspace: unknown field: did you mean "namespace"?`)

	const environment = "apiextensions.crossplane.io/environment="
	input := composition(t, onKyma+"instances:\n  db: {"+aPlan+`, parameters: {region: "${{ environment.region }}"}}`)
	inFile := environment + file(t, "env.yaml", "\ufeffregion: eu\r\n")
	kymafn(t, anXR, "render", "-", input, "--context-files", inFile).want(t, 0, "region: eu")
	kymafn(t, anXR, "render", "-", input, "--context-files", inFile, "--context-values", environment+`{"region": "us", "a": 1}`, "-c").want(t, 0, "region: us", "kind: Context")
	kymafn(t, anXR, "render", "-", input).want(t, exitError, fmt.Sprintf("composition.yaml:%d: instances.db: InputNotFound", firstLine+3))
}

func TestFaultsHaveFileAndLine(t *testing.T) {
	// The fault in app shows only once db is ready.
	input := composition(t, onKyma+"instances:\n  db: {"+aPlan+"}\n  app:\n    name: ${{ instances.db.id + '_' }}\n    serviceOfferingName: hana\n    servicePlanName: schema")
	for _, command := range []string{"render", "plan"} {
		if got := kymafn(t, anXR, command, "-", input).want(t, exitError, fmt.Sprintf("composition.yaml:%d: instances.app.name: ", firstLine+5)); got.out != "" {
			t.Errorf("%s prints a result despite the fault: %s", command, got.out)
		}
	}

	claim, class := examples+"catalog/claim.yaml", examples+"catalog/xsuaa.yaml"
	kymafn(t, "", "render", edited(t, claim, "scopes:", "scope:"), "-e", class).want(t, exitError, `claim.yaml:8: spec.parameters.scope: unknown parameter: did you mean "scopes"?`)
	kymafn(t, "", "render", claim, "-e", edited(t, class, "instance: auth", "instance: oauth")).want(t, exitError, "xsuaa.yaml:27: spec.provisioner.services.bindings.auth.instance: unknown key")
}

// edited returns a copy of a file with one replacement.
func edited(t *testing.T, path, old, with string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil || !strings.Contains(string(text), old) {
		t.Fatalf("cannot replace %q in %s: %v", old, path, err)
	}
	return file(t, filepath.Base(path), strings.Replace(string(text), old, with, 1))
}

func TestWrongArguments(t *testing.T) {
	xr, input := file(t, "xr.yaml", anXR), composition(t, onKyma)
	for want, args := range map[string][]string{
		"there is no Composition for App shop":        {"render", xr},
		"there is no XR or claim":                     {"render", input},
		"give one XR and one Composition":             {"render", xr, xr, input},
		"use --output tree":                           {"render", xr, input, "-o", "tree"},
		"this Composition is for App.example.org":     {"render", examples + "cap-app/xr.yaml", input},
		"this is not the XRD of App.example.org":      {"render", xr, input, "--xrd", examples + "cap-app/xrd.yaml"},
		"missing.yaml: no such file":                  {"plan", xr, input, "-o", "missing.yaml"},
		"there is no kubeconfig":                      {"plan", input},
		"cannot load the kubeconfig":                  {"plan", xr, input, "--kubeconfig", "missing"},
		"none of the observed resources is composed":  {"plan", xr, input, "-o", examples + "namespaced/observed.yaml"},
		"either from --observed-resources or from a ": {"plan", xr, input, "-o", xr, "--context", "prod"},
	} {
		kymafn(t, "", args...).want(t, exitError, want)
	}
}

func BenchmarkRenderOfTheCAPExample(b *testing.B) {
	args := []string{"render", examples + "cap-app/xr.yaml", examples + "cap-app/composition.yaml"}
	for b.Loop() {
		if code := run(b.Context(), args, streams{nil, io.Discard, io.Discard}); code != 0 {
			b.Fatal(code)
		}
	}
}
