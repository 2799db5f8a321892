package convert

import (
	"fmt"
	"strings"
	"testing"

	"github.com/functionkyma/function-kyma/internal/kymafn/source"
	"github.com/functionkyma/function-kyma/internal/sim"
)

const aPlan = "serviceOfferingName: hana-cloud, servicePlanName: hana"

// The manifests of these tests take one line each. Their arguments are YAML in flow style, less the braces.

func instance(metadata, spec string) string {
	return fmt.Sprintf("{apiVersion: services.cloud.sap.com/v1, kind: ServiceInstance, metadata: {%s}, spec: {%s}}", metadata, spec)
}

func binding(metadata, spec string) string {
	return fmt.Sprintf("{apiVersion: services.cloud.sap.com/v1, kind: ServiceBinding, metadata: {%s}, spec: {%s}}", metadata, spec)
}

// mapping maps db-id. The target ends inside forProvider.
func mapping(metadata, spec, target string) string {
	return fmt.Sprintf("{apiVersion: inventory.hana.orchestrate.cloud.sap/v1alpha1, kind: InstanceMapping, metadata: {%s}, spec: {forProvider: "+
		"{serviceInstanceID: db-id, adminCredentialsSecretRef: {namespace: vault, name: admin, key: credentials}, %s}, %s}}", metadata, target, spec)
}

func kymaMapping(forProvider string) string {
	return "{apiVersion: inventory.hana.orchestrate.cloud.sap/v1alpha1, kind: KymaInstanceMapping, metadata: {name: db}, spec: {forProvider: " +
		"{serviceInstanceRef: {namespace: shop, name: db}, adminBindingRef: {namespace: shop, name: admin}, " + forProvider + "}}}"
}

func inObject(metadata, spec, manifest string) string {
	return fmt.Sprintf("{apiVersion: kubernetes.crossplane.io/v1alpha2, kind: Object, metadata: {%s}, spec: {forProvider: {manifest: %s}, %s}}", metadata, manifest, spec)
}

func namespaced(object string) string {
	return strings.Replace(object, "kubernetes.crossplane.io/v1alpha2", "kubernetes.m.crossplane.io/v1alpha1", 1)
}

func composedAs(name string) string {
	return "annotations: {crossplane.io/composition-resource-name: " + name + "}"
}

func via(providerConfig string) string { return "providerConfigRef: {name: " + providerConfig + "}" }

// withStatus adds a status to a manifest.
func withStatus(manifest, status string) string {
	return strings.TrimSuffix(manifest, "}") + ", status: {" + status + "}}"
}

// documents reads manifests as the file in.yaml, in which the nth stands on line n.
func documents(t testing.TB, manifests ...string) []source.Document {
	t.Helper()
	all, err := source.Parse("in.yaml", []byte("--- "+strings.Join(manifests, "\n--- ")))
	if err != nil {
		t.Fatal(err)
	}
	return all
}

// readBack reads YAML as kubectl does.
func readBack(t testing.TB, text string) sim.Object {
	t.Helper()
	value, err := source.ParseValue("out.yaml", []byte(text))
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	fields, _ := value.(map[string]any)
	return fields
}

func converted(t testing.TB, all []source.Document, o Options) sim.Object {
	t.Helper()
	text, _, err := Convert(all, o)
	if err != nil {
		t.Fatal(err)
	}
	return readBack(t, string(text))
}
