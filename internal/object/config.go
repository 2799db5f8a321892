package object

import "github.com/functionkyma/function-kyma/internal/kube"

type providerConfigSpec struct {
	Credentials credentialsSource `json:"credentials"`
}

type credentialsSource struct {
	Source    string        `json:"source"`
	SecretRef *secretKeyRef `json:"secretRef,omitempty"`
}

type secretKeyRef struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	Key       string `json:"key"`
}

// KubeconfigConfig returns a ProviderConfig that uses a kubeconfig in a Secret.
func KubeconfigConfig(secret kube.Ref, key string, namespaced bool) kube.Manifest {
	return providerConfig(credentialsSource{Source: "Secret", SecretRef: &secretKeyRef{Namespace: secret.Namespace, Name: secret.Name, Key: key}}, namespaced)
}

// OwnClusterConfig returns a ProviderConfig that reaches the provider's own cluster.
func OwnClusterConfig(namespaced bool) kube.Manifest {
	return providerConfig(credentialsSource{Source: "InjectedIdentity"}, namespaced)
}

func providerConfig(source credentialsSource, namespaced bool) kube.Manifest {
	m := kube.NewManifest(configKind(namespaced))
	m.Spec = providerConfigSpec{source}
	return m
}

func configKind(namespaced bool) kube.Ref {
	if namespaced {
		return kube.Ref{APIVersion: namespacedGroup + "v1alpha1", Kind: KindProviderConfig}
	}
	return kube.Ref{APIVersion: clusterGroup + "v1alpha1", Kind: KindProviderConfig}
}

// Ref identifies the ProviderConfig of an Object in that namespace, or in none. It
// is empty for a ClusterProviderConfig, which this function never composes.
func (c Config) Ref(namespace string) kube.Ref {
	if c.Kind == KindClusterProviderConfig {
		return kube.Ref{}
	}
	return configKind(namespace != "").At(namespace, c.Name)
}
