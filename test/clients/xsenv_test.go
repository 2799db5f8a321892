//go:build clients

// Package clients reads delivered Secrets with the libraries that applications use.
package clients

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/functionkyma/function-kyma/internal/composer"
	"github.com/functionkyma/function-kyma/internal/sim"
	"github.com/functionkyma/function-kyma/test/standin"
)

const (
	issued = `{host: db.example.org, port: 443, pin: "0815", hosts: [a, b], uaa: {clientid: shop, clientsecret: s3cret}}`
	picks  = "keys: {server: host, pin: pin, hosts: hosts, auth: uaa, client: uaa.clientid}"
	picked = `{server: db.example.org, pin: "0815", hosts: [a, b], auth: {clientid: shop, clientsecret: s3cret}, client: shop}`
)

func TestXsenvReadsEachLayout(t *testing.T) {
	const template = `secretTemplate: "stringData: {type: hana, label: hana, tags: '[\"database\"]', server: {{ .credentials.host }}}"`
	for name, tc := range map[string]struct{ layout, delivery, want string }{
		"Whole":           {"", "", issued},
		"Picked":          {"", picks, picked},
		"PickedNumber":    {"", "keys: {number: port}", "{number: 443}"},
		"SourceKeys":      {"", "sourceKeys: [type, label, tags, host, hosts]", "{host: db.example.org, hosts: [a, b]}"},
		"SecretKey":       {"secretKey: all", "", issued},
		"SecretKeyPicked": {"secretKey: all", picks, picked},
		"SecretKeyMoved":  {"secretKey: all", "keys: {other: all}", issued},
		"RootKey": {"secretRootKey: all", "", `{host: db.example.org, port: "443", pin: "0815", hosts: '["a","b"]', uaa: '{"clientid":"shop","clientsecret":"s3cret"}',
  type: hana, label: hana, tags: '["database"]', plan: "", instance_name: "", instance_guid: ""}`},
		"RootKeyPicked": {"secretRootKey: all", picks, picked},
		"BothKeys":      {"secretRootKey: all, secretKey: inner", picks, picked},
		"Template":      {template, "", "{server: db.example.org}"},
	} {
		t.Run(name, func(t *testing.T) {
			root := mount(t, deliver(t, tc.layout, tc.delivery))
			for _, filter := range []string{`{"label": "hana"}`, `{"tag": "database"}`} {
				node := exec.CommandContext(t.Context(), "node", "read.js", filter)
				node.Env = []string{"SERVICE_BINDING_ROOT=" + root}
				out, err := node.CombinedOutput()
				var got sim.Object
				if err != nil || json.Unmarshal(out, &got) != nil {
					t.Fatalf("%s: %v: %s", filter, err, out)
				}
				if diff := cmp.Diff(parse(t, tc.want), got); diff != "" {
					t.Errorf("%s: -want, +got:\n%s", filter, diff)
				}
			}
		})
	}
}

// deliver returns the copy of a remote binding's Secret, which has the operator's layout.
func deliver(t *testing.T, layout, delivery string) map[string][]byte {
	t.Helper()
	function, err := composer.New()
	data, layoutErr := standin.SecretData("{"+layout+"}", "hana", []string{"database"}, parse(t, issued))
	if err = errors.Join(err, layoutErr); err != nil {
		t.Fatal(err)
	}
	texts := map[string]string{}
	for key, value := range data {
		texts[key] = string(value)
	}

	w := sim.New()
	w.Kyma.Install(parse(t, "{apiVersion: services.cloud.sap.com/v1, kind: ServiceInstance, metadata: {name: db, namespace: shop}, spec: {serviceOfferingName: hana, servicePlanName: schema}}"))
	w.Kyma.Install(parse(t, "{apiVersion: services.cloud.sap.com/v1, kind: ServiceBinding, metadata: {name: db, namespace: shop}, spec: {serviceInstanceName: db, "+layout+"}}"))
	err = w.Settle()
	w.Kyma.Put(sim.Secret("shop", "db", texts))
	xr := w.Add(parse(t, "{apiVersion: example.org/v1, kind: App, metadata: {name: shop}}"), sim.Step{
		Function: func(_ context.Context, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
			return function.Respond(req, time.Now(), time.Minute), nil
		},
		Input: parse(t, `{apiVersion: kyma.fn.crossplane.io/v1beta1, kind: Services, cluster: {providerConfigRef: {name: kyma}}, namespace: shop,
  bindings: {db: {observeOnly: true}}, deliveries: {app: {binding: db, secret: {name: copy, namespace: shop, serviceBinding: true}, `+delivery+`}}}`),
	})
	if err = errors.Join(err, w.Settle()); err != nil || !xr.Ready() {
		t.Fatal(err, xr.Object.Condition("ServicesReady"))
	}
	return w.Plane.Objects["Secret shop/copy"].Data()
}

// mount writes a Secret as the kubelet does: each key is a link into a hidden folder.
func mount(t *testing.T, data map[string][]byte) (root string) {
	t.Helper()
	root = t.TempDir()
	dir := filepath.Join(root, "db")
	err := os.MkdirAll(filepath.Join(dir, "..data"), 0o700)
	for key, value := range data {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, "..data", key), value, 0o600), os.Symlink(filepath.Join("..data", key), filepath.Join(dir, key)))
	}
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func parse(t *testing.T, text string) (o sim.Object) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(text), &o); err != nil {
		t.Fatal(err)
	}
	return o
}
