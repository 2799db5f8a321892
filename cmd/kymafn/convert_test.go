package main

import (
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const manifestsToConvert = `apiVersion: services.cloud.sap.com/v1
kind: ServiceBinding
metadata: {name: app, annotations: {helm.sh/resource-policy: keep}}
spec: {serviceInstanceName: db}
---
apiVersion: v1
kind: Secret
metadata: {name: db}
stringData: {password: not-a-real-secret}
`

func TestConvertPrintsOnlyTheInputOnStandardOutput(t *testing.T) {
	const input = `apiVersion: kyma.fn.crossplane.io/v1beta1
kind: Services
cluster:
  providerConfigRef:
    name: kyma
namespace: shop
bindings:
  app:
    serviceInstanceName: db
    adopt: true
    annotations:
      helm.sh/resource-policy: keep
`
	path := file(t, "app.yaml", manifestsToConvert)
	for name, tc := range map[string]struct {
		args []string
		file string
	}{
		"NoFile": {nil, "<stdin>"},
		"Dash":   {[]string{"-"}, "<stdin>"},
		"File":   {[]string{path}, path},
		"Folder": {[]string{filepath.Dir(path)}, path},
	} {
		t.Run(name, func(t *testing.T) {
			got := kymafn(t, manifestsToConvert, append([]string{"convert", "-n", "shop", "--provider-config", "kyma", "--adopt"}, tc.args...)...)
			want := result{0, input, tc.file + ":6: skipped Secret db: there is no entry for this kind (v1)\n"}
			if diff := cmp.Diff(want, got, cmp.AllowUnexported(result{})); diff != "" {
				t.Errorf("-want, +got:\n%s", diff)
			}
		})
	}
}

func TestConvertFails(t *testing.T) {
	for name, tc := range map[string]struct {
		stdin string
		want  []string
	}{
		"Empty":      {"", []string{"cannot find anything to convert"}},
		"OtherKinds": {"{apiVersion: apps/v1, kind: Deployment}", []string{"<stdin>:1: skipped Deployment", "cannot find anything to convert"}},
		"BadYAML":    {manifestsToConvert + "\tdata:", []string{"<stdin>:10: cannot read this as YAML"}},
		"BadField":   {"apiVersion: services.cloud.sap.com/v1\nkind: ServiceBinding\nmetadata: {name: app}\nspec:\n  serviceInstanceName: db\n  secretName: App", []string{"<stdin>:6: ", "is not a valid name"}},
	} {
		t.Run(name, func(t *testing.T) {
			if got := kymafn(t, tc.stdin, "convert").want(t, exitError, tc.want...); got.out != "" {
				t.Errorf("want nothing on standard output, got:\n%s", got.out)
			}
		})
	}
}
