package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/functionkyma/function-kyma/input/v1beta1"
)

// A KymaServiceInstance is an instance of an SAP BTP service, made by the BTP
// operator of a Kyma cluster.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=kyma,shortName=ksi
// +kubebuilder:printcolumn:name=OFFERING,type=string,JSONPath=`.spec.forProvider.serviceOfferingName`
// +kubebuilder:printcolumn:name=PLAN,type=string,JSONPath=`.spec.forProvider.servicePlanName`
// +kubebuilder:printcolumn:name=INSTANCE-ID,type=string,JSONPath=`.status.atProvider.instanceID`,priority=1
// +kubebuilder:printcolumn:name=REASON,type=string,JSONPath=`.status.conditions[?(@.type=='ServicesReady')].reason`
type KymaServiceInstance struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says which instance is wanted, and in which cluster. With no
	// connection, that is the cluster that Crossplane runs in.
	Spec InstanceSpec `json:"spec"`

	// Status is what is known of the instance.
	Status InstanceStatus `json:"status,omitempty"`
}

// InstanceSpec is the spec of a KymaServiceInstance.
//
// +kubebuilder:validation:XValidation:rule="has(self.forProvider.serviceOfferingName) && has(self.forProvider.servicePlanName) || has(self.managementPolicies) && self.managementPolicies == ['Observe']",message="forProvider.serviceOfferingName and forProvider.servicePlanName are required"
type InstanceSpec struct {
	Management `json:",inline"`

	// DeletionProtection makes the API server refuse to delete this, and keeps the
	// instance from being made anew if it is lost. Left out, the instance stays as
	// protected as it is: only false, or the annotation
	// kyma.fn.crossplane.io/allow-deletion with its ID, lifts the protection.
	DeletionProtection *bool `json:"deletionProtection,omitempty"`

	// ForProvider describes the ServiceInstance.
	ForProvider InstanceParameters `json:"forProvider"`
}

// InstanceParameters describe a ServiceInstance.
//
// +kubebuilder:validation:XValidation:rule="!has(oldSelf.serviceOfferingName) || has(self.serviceOfferingName) && self.serviceOfferingName == oldSelf.serviceOfferingName",message="serviceOfferingName is immutable: to change it, make a new claim, which takes no data along"
// +kubebuilder:validation:XValidation:rule="has(self.btpAccessCredentialsSecret) ? has(oldSelf.btpAccessCredentialsSecret) && self.btpAccessCredentialsSecret == oldSelf.btpAccessCredentialsSecret : !has(oldSelf.btpAccessCredentialsSecret)",message="btpAccessCredentialsSecret is immutable: to change it, make a new claim, which takes no data along"
type InstanceParameters struct {
	Placement            `json:",inline"`
	v1beta1.InstanceSpec `json:",inline"`
}

// InstanceStatus is the status of a KymaServiceInstance.
type InstanceStatus struct {
	// AtProvider is what the BTP operator last reported.
	AtProvider *Observation `json:"atProvider,omitempty"`
}
