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

// ClusterConfigKind is the kind that namespaced Objects can use from any namespace.
var ClusterConfigKind = kube.Ref{APIVersion: namespacedGroup + "v1alpha1", Kind: KindClusterProviderConfig}

// ConfigKind returns the kind ProviderConfig for the Objects of a scope.
func ConfigKind(namespaced bool) kube.Ref {
	if namespaced {
		return kube.Ref{APIVersion: namespacedGroup + "v1alpha1", Kind: KindProviderConfig}
	}
	return kube.Ref{APIVersion: clusterGroup + "v1alpha1", Kind: KindProviderConfig}
}

// KubeconfigConfig returns a configuration that uses a kubeconfig in a Secret.
func KubeconfigConfig(config, secret kube.Ref, key string) kube.Manifest {
	return providerConfig(config, credentialsSource{Source: "Secret", SecretRef: &secretKeyRef{Namespace: secret.Namespace, Name: secret.Name, Key: key}})
}

// OwnClusterConfig returns a namespaced ProviderConfig that reaches the provider's own cluster.
func OwnClusterConfig() kube.Manifest {
	return providerConfig(ConfigKind(true), credentialsSource{Source: "InjectedIdentity"})
}

func providerConfig(config kube.Ref, source credentialsSource) kube.Manifest {
	m := kube.NewManifest(config)
	m.Spec = providerConfigSpec{source}
	return m
}

// ConfigOf returns how an Object of that scope names a configuration.
func ConfigOf(r kube.Ref, namespaced bool) Config {
	return Config{Kind: r.Kind, Name: r.Name}.Defaulted(namespaced)
}

// Ref identifies the configuration of an Object in that namespace, or in none.
func (c Config) Ref(namespace string) kube.Ref {
	if c.Kind == KindClusterProviderConfig {
		return ClusterConfigKind.At("", c.Name)
	}
	return ConfigKind(namespace != "").At(namespace, c.Name)
}
