package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/functionkyma/function-kyma/input/v1beta1"
)

// A KymaServiceBinding gets credentials for an instance of an SAP BTP service,
// and publishes them in its namespace as a servicebinding.io Provisioned Service.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=kyma,shortName=ksb
// +kubebuilder:metadata:labels="servicebinding.io/provisioned-service=true"
// +kubebuilder:printcolumn:name=INSTANCE,type=string,JSONPath=`.spec.forProvider.serviceInstanceName`
// +kubebuilder:printcolumn:name=SECRET,type=string,JSONPath=`.status.binding.name`
// +kubebuilder:printcolumn:name=REASON,type=string,JSONPath=`.status.conditions[?(@.type=='ServicesReady')].reason`
type KymaServiceBinding struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says which instance to bind, and in which cluster. With no
	// connection, that is the cluster that Crossplane runs in.
	Spec BindingSpec `json:"spec"`

	// Status is what is known of the binding.
	Status BindingStatus `json:"status,omitempty"`
}

// BindingSpec is the spec of a KymaServiceBinding.
//
// +kubebuilder:validation:XValidation:rule="has(self.forProvider.serviceInstanceName) || has(self.managementPolicies) && self.managementPolicies == ['Observe']",message="forProvider.serviceInstanceName is required"
type BindingSpec struct {
	Management `json:",inline"`

	// ForProvider describes the ServiceBinding.
	ForProvider BindingParameters `json:"forProvider"`

	// Rotate renews the credentials once whenever it gets a new value, such as a
	// date. That takes an enabled forProvider.credentialsRotationPolicy.
	Rotate string `json:"rotate,omitempty"`

	// Publish shapes the Secret in the claim's namespace.
	Publish *Publish `json:"publish,omitempty"`

	// Deliveries copy the credentials to further Secrets and ConfigMaps, by any
	// name that you give each.
	// +kubebuilder:validation:MaxProperties=32
	// +kubebuilder:validation:XValidation:rule="self.all(k, has(self[k].secret) != has(self[k].configMap))",message="each delivery needs exactly one of secret and configMap"
	Deliveries map[string]v1beta1.DeliverySpec `json:"deliveries,omitempty"`
}

// BindingParameters describe a ServiceBinding.
//
// +kubebuilder:validation:XValidation:rule="!has(oldSelf.serviceInstanceName) || has(self.serviceInstanceName) && self.serviceInstanceName == oldSelf.serviceInstanceName",message="serviceInstanceName is immutable: to change it, make a new claim"
// +kubebuilder:validation:XValidation:rule="has(self.serviceInstanceNamespace) ? has(oldSelf.serviceInstanceNamespace) && self.serviceInstanceNamespace == oldSelf.serviceInstanceNamespace : !has(oldSelf.serviceInstanceNamespace)",message="serviceInstanceNamespace is immutable: to change it, make a new claim"
// +kubebuilder:validation:XValidation:rule="has(self.externalName) ? has(oldSelf.externalName) && self.externalName == oldSelf.externalName : !has(oldSelf.externalName)",message="externalName is immutable: to change it, make a new claim"
// +kubebuilder:validation:XValidation:rule="has(self.secretName) ? has(oldSelf.secretName) && self.secretName == oldSelf.secretName : !has(oldSelf.secretName)",message="secretName is immutable: to change it, make a new claim"
// +kubebuilder:validation:XValidation:rule="has(self.secretKey) ? has(oldSelf.secretKey) && self.secretKey == oldSelf.secretKey : !has(oldSelf.secretKey)",message="secretKey is immutable: to change it, make a new claim"
// +kubebuilder:validation:XValidation:rule="has(self.secretRootKey) ? has(oldSelf.secretRootKey) && self.secretRootKey == oldSelf.secretRootKey : !has(oldSelf.secretRootKey)",message="secretRootKey is immutable: to change it, make a new claim"
type BindingParameters struct {
	Placement           `json:",inline"`
	v1beta1.BindingSpec `json:",inline"`
}

// Publish shapes the Secret in a claim's namespace.
type Publish struct {
	// Enabled false keeps the credentials out of the claim's namespace. Defaults
	// to true.
	Enabled *bool `json:"enabled,omitempty"`

	// SecretName defaults to the claim's name followed by -binding.
	// +kubebuilder:validation:MaxLength=253
	SecretName string `json:"secretName,omitempty"`

	// Keys maps each published key to a key of the binding's Secret, or to a path
	// such as uaa.clientid. Defaults to every key.
	Keys map[string]string `json:"keys,omitempty"`
}

// BindingStatus is the status of a KymaServiceBinding.
type BindingStatus struct {
	// AtProvider is what the BTP operator last reported.
	AtProvider *BindingObservation `json:"atProvider,omitempty"`

	// Binding names the published Secret, once it is there.
	Binding *PublishedSecret `json:"binding,omitempty"`
}

// BindingObservation is what the BTP operator reports of a binding.
type BindingObservation struct {
	Observation `json:",inline"`

	// BindingID is the binding's ID in BTP. A rotation changes it.
	BindingID string `json:"bindingID,omitempty"`

	// SecretName names the operator's own Secret, beside the ServiceBinding.
	SecretName string `json:"secretName,omitempty"`
}
