package v1beta1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// A Delivery takes credentials from one source to a Secret, a ConfigMap or a
// resource of an earlier step.
type Delivery struct {
	DeliverySpec `json:",inline"`
	Loop         `json:",inline"`

	// When is false, the entry counts as left out of the input, and its copies
	// are deleted. Defaults to true.
	When *bool `json:"when,omitempty"`

	// DependsOn lists entries that are ready before the first delivery is made.
	// No expressions.
	DependsOn []string `json:"dependsOn,omitempty"`

	// PollInterval overrides the input's.
	PollInterval string `json:"pollInterval,omitempty"`

	// Binding is the key of the binding whose Secret is delivered. Set this or
	// secretRef. No expressions.
	Binding string `json:"binding,omitempty"`

	// SecretRef names a Secret in the cluster that Crossplane runs in.
	SecretRef *ObjectRef `json:"secretRef,omitempty"`

	// SourceKeys are the keys to read from the binding's Secret. No other leaves
	// its cluster. Defaults to the whole Secret.
	SourceKeys []string `json:"sourceKeys,omitempty"`

	// CredentialsSecretNamespace is where a remote binding's Secret is mirrored
	// for the function to read. Defaults to crossplane-system, or to the
	// namespace of a namespaced composite resource.
	CredentialsSecretNamespace string `json:"credentialsSecretNamespace,omitempty"`

	// Into passes the credentials to a resource that an earlier step desired. No
	// expressions.
	Into *Into `json:"into,omitempty"`
}

// DeliverySpec says which keys are copied, and where to.
type DeliverySpec struct {
	// Keys maps each delivered key to a key of the source, or to a path into a
	// JSON value such as uaa.clientid. Defaults to every key, byte for byte.
	Keys map[string]string `json:"keys,omitempty"`

	// Secret receives the keys.
	Secret *SecretTarget `json:"secret,omitempty"`

	// ConfigMap receives the keys.
	ConfigMap *Target `json:"configMap,omitempty"`

	// AllowPlaintext permits credentials outside a Secret: a Secret sent to
	// another cluster, which passes through a provider-kubernetes Object, or a
	// secret-looking key in a ConfigMap or a field.
	AllowPlaintext bool `json:"allowPlaintext,omitempty"`
}

// A Target is a Secret or a ConfigMap in one cluster or several.
//
// +kubebuilder:validation:XValidation:rule="!(has(self.cluster) && has(self.clusterSelector))",message="set at most one of cluster and clusterSelector"
type Target struct {
	// Name of the copy.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`

	// Namespace of the copy. It must exist. Defaults to the namespace of the
	// claim or of the composite resource.
	// +kubebuilder:validation:MaxLength=63
	Namespace string `json:"namespace,omitempty"`

	// Labels to set on the copy.
	Labels map[string]string `json:"labels,omitempty"`

	// Annotations to set on the copy. Those that steer Crossplane, Kubernetes or
	// this function are refused.
	Annotations map[string]string `json:"annotations,omitempty"`

	// Cluster receives the copy. Omitted, it is the cluster that Crossplane
	// runs in.
	Cluster *Cluster `json:"cluster,omitempty"`

	// ClusterSelector sends a copy to every KymaCluster whose labels match.
	ClusterSelector *metav1.LabelSelector `json:"clusterSelector,omitempty"`
}

// A SecretTarget is a Secret in one cluster or several.
type SecretTarget struct {
	Target `json:",inline"`

	// ServiceBinding lays the Secret out as servicebinding.io asks: with the
	// entries type and provider, and the Secret type servicebinding.io/<type>.
	ServiceBinding bool `json:"serviceBinding,omitempty"`
}

// Into passes credentials to a resource that an earlier step desired.
type Into struct {
	// Resource is its composition resource name.
	Resource string `json:"resource"`

	// Values maps field paths of the resource to keys. In a provider-kubernetes
	// Object, a path that starts outside spec.forProvider.manifest is taken
	// relative to the manifest.
	Values map[string]string `json:"values,omitempty"`

	// Env maps environment variables of a workload's containers to keys. They
	// are set as secretKeyRefs, with a checksum on the pod template.
	Env map[string]string `json:"env,omitempty"`

	// Containers are the containers that receive env, and may name init
	// containers. Defaults to all but those.
	Containers []string `json:"containers,omitempty"`
}
