package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/functionkyma/function-kyma/input/v1beta1"
)

// A ClassClaim gets a service of a ClusterInstanceClass, and publishes its
// credentials in its namespace as a servicebinding.io Provisioned Service.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=kyma,shortName=ccl
// +kubebuilder:metadata:labels="servicebinding.io/provisioned-service=true"
// +kubebuilder:printcolumn:name=CLASS,type=string,JSONPath=`.spec.classRef.name`
// +kubebuilder:printcolumn:name=SECRET,type=string,JSONPath=`.status.binding.name`
// +kubebuilder:printcolumn:name=CURRENT,type=string,JSONPath=`.status.conditions[?(@.type=='ClassCurrent')].status`
// +kubebuilder:printcolumn:name=REASON,type=string,JSONPath=`.status.conditions[?(@.type=='ServicesReady')].reason`
type ClassClaim struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec names the class and its parameters.
	Spec ClassClaimSpec `json:"spec"`

	// Status says what the claim holds.
	Status ClassClaimStatus `json:"status,omitempty"`
}

// ClassClaimSpec is the spec of a ClassClaim.
type ClassClaimSpec struct {
	// ClassRef names the ClusterInstanceClass. To claim it takes the RBAC verb
	// claim on it.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="classRef is immutable: to change it, make a new claim, which takes no data along"
	ClassRef v1beta1.NameRef `json:"classRef"`

	// ClassRevision moves the claim to its class as that is now, if the class has
	// this status.revision. Any other value changes nothing.
	ClassRevision string `json:"classRevision,omitempty"`

	// Parameters must fit the schema in the class's status.claimParameters.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	// +kubebuilder:validation:Type=object
	Parameters v1beta1.JSON `json:"parameters,omitempty"`

	// Rotate renews the credentials once whenever it gets a new value, such as a
	// date. The class must give its binding a rotation policy.
	Rotate string `json:"rotate,omitempty"`

	// Publish shapes the Secret in the claim's namespace.
	Publish *Publish `json:"publish,omitempty"`

	// Deliveries copy the credentials to further Secrets and ConfigMaps, by any
	// name that you give each.
	// +kubebuilder:validation:MaxProperties=32
	// +kubebuilder:validation:XValidation:rule="self.all(k, has(self[k].secret) != has(self[k].configMap))",message="each delivery needs exactly one of secret and configMap"
	Deliveries map[string]v1beta1.DeliverySpec `json:"deliveries,omitempty"`
}

// ClassClaimStatus is the status of a ClassClaim.
type ClassClaimStatus struct {
	// Binding names the published Secret, once it is there.
	Binding *PublishedSecret `json:"binding,omitempty"`

	// ProvisionedResourceRef is the composite resource or the ServiceBinding that
	// was made for the claim.
	ProvisionedResourceRef *ResourceRef `json:"provisionedResourceRef,omitempty"`

	// ResourceRef is the pool's member, or else the Secret that the credentials
	// come from.
	ResourceRef *ResourceRef `json:"resourceRef,omitempty"`

	// ObservedGeneration is the generation that this status describes.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
}

// A ResourceRef identifies a resource.
type ResourceRef struct {
	// APIVersion is its group and version.
	APIVersion string `json:"apiVersion"`

	// Kind is its kind.
	Kind string `json:"kind"`

	// Namespace is its namespace, if it has one.
	Namespace string `json:"namespace,omitempty"`

	// Name is its name.
	Name string `json:"name"`
}
