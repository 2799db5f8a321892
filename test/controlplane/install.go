package controlplane

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/functionkyma/function-kyma/test/standin"
)

// The ClusterRoles of deploy/kyma.
const (
	RoleManage  = "function-kyma-manage"
	RoleMap     = "function-kyma-map"
	RoleDeliver = "function-kyma-deliver"
)

func (p *Plane) installCRDs(ctx context.Context) error {
	core, coreErr := parseFiles(os.Getenv(envCoreModule), "cluster", "crds", "*.yaml")
	provider, providerErr := providerKubernetesCRDs()
	operator, operatorErr := standin.OperatorCRDs()
	others, othersErr := standin.ProviderCRDs()
	if err := errors.Join(coreErr, providerErr, operatorErr, othersErr); err != nil {
		return err
	}
	if p.options.Bare != "" {
		provider, others = nil, ""
	}
	return errors.Join(
		p.Kyma.Apply(ctx, operator),
		p.ControlPlane.apply(ctx, slices.Concat(core, provider)),
		p.ControlPlane.Apply(ctx, operator+"\n---\n"+others),
	)
}

func providerKubernetesCRDs() ([]*unstructured.Unstructured, error) {
	crds, err := parseFiles(os.Getenv(envProviderModule), "package", "crds", "*.yaml")
	for _, crd := range crds {
		// The provider runs without its conversion webhook.
		unstructured.RemoveNestedField(crd.Object, "spec", "conversion")
	}
	return crds, err
}

// installProject applies what a user would: the Configuration and deploy/.
func (p *Plane) installProject(ctx context.Context) error {
	for _, file := range []string{"definition.yaml", "composition.yaml"} {
		objects, err := parseFiles(p.Root, "configuration", "*", file)
		if err != nil {
			return err
		}
		if err := p.ControlPlane.apply(ctx, objects); err != nil {
			return err
		}
	}
	deploy := "deploy"
	if _, err := os.Stat(filepath.Join(p.Root, deploy, "kustomization.yaml")); err != nil {
		deploy = "deploy/rbac"
	}
	for c, dir := range map[*Cluster]string{p.ControlPlane: deploy, p.Kyma: "deploy/kyma"} {
		if _, err := c.Kubectl(ctx, "apply", "-k", dir); err != nil {
			return err
		}
	}
	return p.awaitAggregation(ctx)
}

// ConnectionManifests returns a Secret with a kubeconfig under the key
// "kubeconfig", and provider-kubernetes' three kinds of configuration for it.
// All four have the given name.
func ConnectionManifests(namespace, name string, kubeconfig []byte) string {
	return fmt.Sprintf(`
apiVersion: v1
kind: Secret
metadata: {namespace: %[1]q, name: %[2]q}
stringData: {kubeconfig: %[3]q}
---
apiVersion: kubernetes.crossplane.io/v1alpha1
kind: ProviderConfig
metadata: {name: %[2]q}
spec: %[4]s
---
apiVersion: kubernetes.m.crossplane.io/v1alpha1
kind: ClusterProviderConfig
metadata: {name: %[2]q}
spec: %[4]s
---
apiVersion: kubernetes.m.crossplane.io/v1alpha1
kind: ProviderConfig
metadata: {namespace: %[1]q, name: %[2]q}
spec: %[4]s
`, namespace, name, kubeconfig,
		fmt.Sprintf("{credentials: {source: Secret, secretRef: {namespace: %q, name: %q, key: kubeconfig}}}", namespace, name))
}
