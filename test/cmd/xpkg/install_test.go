//go:build e2e

package main

import (
	"errors"
	"fmt"
	"log"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/functionkyma/function-kyma/test/controlplane"
	"github.com/functionkyma/function-kyma/test/e2e/kit"
	"github.com/functionkyma/function-kyma/test/fake"
)

const (
	asClaims     = "kyma.fn.crossplane.io/v1alpha1"
	asNamespaced = "kyma.m.fn.crossplane.io/v1alpha1"
	format1      = "1fb600dac3887b2461a9e22940ad20bd70d688e0"
)

func TestMain(m *testing.M) {
	if _, err := controlplane.Isolate(0); err != nil {
		log.Fatal(err)
	}
	m.Run()
}

// publish packs a tree with a binary that make has built, and pushes that to the mirror of ghcr.io.
func publish(t *testing.T, mirror string, r release, binary string) release {
	t.Helper()
	r.out, r.registry = t.TempDir(), "ghcr.io/acme"
	must(0, r.packFunction(t.Context(), runtime.GOARCH, filepath.Join(bin, binary), t.TempDir()))
	must(0, r.packConfiguration(t.Context(), t.TempDir()))
	loopback := r
	loopback.registry = mirror + "/acme"
	for _, args := range loopback.pushes([]string{runtime.GOARCH}) {
		push := exec.CommandContext(t.Context(), r.cli(), args...)
		push.Env = []string{"HOME=" + t.TempDir()}
		must(0, run(push, "push"))
	}
	return r
}

// install runs the commands of docs/install.md for the control plane and for Kyma.
func install(t *testing.T, s *kit.Scenario, r release) {
	t.Helper()
	must(0, r.writeInstallFolder())
	ran := 0
	for _, block := range s.Blocks("install.md", ".out/xpkg/install", r.installFolder(), "deploy/", root+"/deploy/") {
		switch {
		case strings.Contains(block.Text, "deploy/kyma"):
			s.Shell(s.Kyma.Kubeconfig("admin", "system:masters"), block.Text)
		case strings.HasPrefix(block.Text, "kubectl apply"):
			s.Shell(s.AdminKubeconfig(), block.Text)
		default:
			continue
		}
		ran++
	}
	if ran != 3 {
		t.Fatalf("want the page to have three steps with kubectl, got %d", ran)
	}
}

// hasKinds checks that all the XRDs of a tree are served.
func hasKinds(s *kit.Scenario, r release) kit.Check {
	kubeconfig := s.AdminKubeconfig()
	return func() error {
		_, err := s.TryShell(kubeconfig, fmt.Sprintf(`
test "$(kubectl get xrds --output name | wc -l)" = %d
kubectl wait xrds --all --for condition=Established --timeout 0
kubectl get ksi,ksb,kim,ccl`, len(must(filepath.Glob(r.root+"/configuration/*/definition.yaml")))))
		return err
	}
}

// offer registers Kyma, with a database in it, and publishes a class.
func offer(s *kit.Scenario) {
	s.ControlPlane.Apply(fmt.Sprintf("apiVersion: v1\nkind: Secret\nmetadata: {name: kyma}\nstringData: {kubeconfig: %q}", must(s.Kyma.AdminKubeconfig(s.Kyma.Address))))
	s.ControlPlane.Apply(`{apiVersion: ` + asClaims + `, kind: KymaCluster, metadata: {name: production},
  spec: {kymaConnectionRef: {secretRef: {name: kyma, namespace: $NS}}, grants: [{claimNamespaces: [$NS]}]}}`)
	s.ControlPlane.ApplyFile(root + "/example/catalog/xsuaa.yaml")
	s.Kyma.Apply(`
{apiVersion: services.cloud.sap.com/v1, kind: ServiceInstance, metadata: {name: admin}, spec: {serviceOfferingName: hana-cloud, servicePlanName: admin-api-access, parameters: {technicalUser: true}}}
---
{apiVersion: services.cloud.sap.com/v1, kind: ServiceBinding, metadata: {name: admin}, spec: {serviceInstanceName: admin}}`)
}

// claimEachKind returns once an instance, a binding, a mapping and a class claim are ready.
func claimEachKind(s *kit.Scenario, apiVersion, name string) (claims []*kit.Resource) {
	if apiVersion == asNamespaced {
		s.ControlPlane.Resource(asClaims, "KymaCluster", "production").Patch("spec: {grants: [{claimNamespaces: [$NS], services: [{offering: hana-cloud, plans: [hana], max: 2}]}]}")
	}
	const in = "kymaClusterRef: {name: production}, "
	var checks []kit.Check
	for _, c := range [][3]string{
		{"KymaServiceInstance", name, in + "forProvider: {serviceOfferingName: hana-cloud, servicePlanName: hana}"},
		{"KymaServiceBinding", name, in + "forProvider: {serviceInstanceName: " + name + "}"},
		{"KymaInstanceMapping", name, "forProvider: {" + in + "serviceInstanceRef: {name: " + name + "}, adminBindingRef: {name: admin}}"},
		{"ClassClaim", name + "-login", "classRef: {name: xsuaa}"},
	} {
		claim := s.ControlPlane.Apply(fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: %s}, spec: {%s}}", apiVersion, c[0], c[1], c[2]))
		claims, checks = append(claims, claim), append(checks, claim.Available())
	}
	s.Eventually(checks...)
	s.Now(s.Mapped(claims[0].Field("status.atProvider.instanceID"), s.Kyma.ID+"/$NS"), s.ControlPlane.Secret(name+"-binding").Exists())
	return claims
}

// Crossplane runs in another namespace than usual, and has no default activation policy.
func TestInstall(t *testing.T) {
	const namespace = "platform"
	s, mirror := kit.OnBareCrossplane(t, namespace)
	r := publish(t, mirror, release{root: root, version: "v0.2.0", namespace: namespace, systemNamespace: namespace}, functionPackage)
	install(t, s, r)
	s.Eventually(hasKinds(s, r))

	offer(s)
	claims := claimEachKind(s, asNamespaced, "db")
	s.Eventually(s.ControlPlane.Apply("{apiVersion: " + asNamespaced + ", kind: GrantReview, metadata: {name: grants}, spec: {}}").Ready())
	if got := s.Shell(s.AdminKubeconfig(), "kubectl get providers,functions --output name | wc -l"); strings.TrimSpace(got) != "3" {
		t.Errorf("want each package installed once, got %s", got)
	}
	deleteByMistake(t, s, r, claims)
}

// deleteByMistake deletes the folder twice, and then does what the refusal says.
func deleteByMistake(t *testing.T, s *kit.Scenario, r release, claims []*kit.Resource) {
	t.Helper()
	steady := []kit.Check{s.NoNewCalls()}
	for _, claim := range claims {
		steady = append(steady, claim.FieldIs("metadata.deletionTimestamp", ""))
	}
	for range 2 {
		_, err := s.TryShell(s.AdminKubeconfig(), "kubectl delete --wait=false --ignore-not-found -k "+r.installFolder())
		if strings.Count(fmt.Sprint(err), "first remove its label") != 7 {
			t.Fatalf("want the deletes of four packages and three runtime configurations refused, got %v", err)
		}
		s.Consistently(5*time.Second, steady...)
	}
	s.Shell(s.AdminKubeconfig(), "kubectl apply -k "+r.installFolder()+`
kubectl label configuration configuration-kyma kyma.fn.crossplane.io/keep-
kubectl delete configuration configuration-kyma --dry-run=server`)
	s.Now(steady...)
}

// firstInstall is how format version 1 was installed. Crossplane's own install makes the policy.
const firstInstall = `
{apiVersion: pkg.crossplane.io/v1, kind: Configuration, metadata: {name: configuration-kyma}, spec: {package: "ghcr.io/acme/configuration-kyma:v0.1.0"}}
---
{apiVersion: apiextensions.crossplane.io/v1alpha1, kind: ManagedResourceActivationPolicy, metadata: {name: default}, spec: {activate: ["*"]}}`

func TestUpgradeOfThePackages(t *testing.T) {
	s, mirror := kit.OnBareCrossplane(t, defaultNamespace)
	tree := t.TempDir()
	unpack := exec.CommandContext(t.Context(), "sh", "-ec", `git archive "$0" | tar -x -C "$1"; ln -s "$2" "$1/.bin"`, format1, tree, bin)
	unpack.Dir = root
	must(0, run(unpack, "unpack format version 1"))
	old := publish(t, mirror, release{root: tree, version: "v0.1.0"}, functionPackage+"-format-1")

	// The Function comes as a dependency. provider-hana never ran without today's manifest.
	s.ControlPlane.ApplyFile(root + "/deploy/packages/provider-kubernetes.yaml")
	s.ControlPlane.ApplyFile(root + "/deploy/packages/provider-hana.yaml")
	s.Shell(s.AdminKubeconfig(), "kubectl apply -k "+tree+"/deploy")
	s.ControlPlane.Apply(firstInstall)
	s.Eventually(hasKinds(s, old))
	offer(s)
	claims := claimEachKind(s, asClaims, "db")
	steady := []kit.Check{s.NoNewCalls()}
	for _, claim := range claims {
		steady = append(steady, claim.Ready())
		for _, composed := range claim.Composed("Object", "InstanceMapping", "Secret", "ConfigMap") {
			steady = append(steady, composed.FieldIs("metadata.uid", composed.Field("metadata.uid")), composed.FieldIs("metadata.deletionTimestamp", ""))
		}
	}

	r := publish(t, mirror, release{root: root, version: "v0.2.0", namespace: defaultNamespace, systemNamespace: defaultNamespace}, functionPackage)

	// Today's function must do with the old XRDs. Only it sets the two conditions.
	class, cluster := s.ControlPlane.Resource(asClaims, "ClusterInstanceClass", "xsuaa"), s.ControlPlane.Resource(asClaims, "KymaCluster", "production")
	s.ControlPlane.Resource("pkg.crossplane.io/v1", "Function", r.functionName()).Patch("spec: {package: " + r.tag(functionPackage) + "}")
	s.Eventually(claims[3].Has("ClassCurrent", "True", ""), cluster.Has("ServicesLimited", "False", ""))
	for _, xr := range []*kit.Resource{class, cluster, claims[0].Composed()[0], claims[1].Composed()[0], claims[2].Composed()[0], claims[3].Composed()[0]} {
		xr.Touch()
		steady = append(steady, xr.Has("Synced", "True", ""))
	}
	s.Eventually(steady...)
	s.Consistently(10*time.Second, steady...)

	install(t, s, r)
	s.Eventually(hasKinds(s, r), func() error {
		if class.Field("status.revision") != "" {
			return nil
		}
		// For a second after a CRD has changed, its old watch still prunes the new fields.
		// Crossplane's cache keeps such a copy until the next edit.
		class.Touch()
		return errors.New("the class shows no revision")
	})
	s.Eventually(steady...)
	s.Consistently(5*time.Second, steady...)

	claimEachKind(s, asNamespaced, "next")
	s.Now(s.Recorded(fake.Delete))
}
