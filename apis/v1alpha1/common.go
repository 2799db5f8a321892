// Package v1alpha1 holds the kinds that the Configuration ships. Their XRDs and
// field reference are generated from these types. A team's kind has two forms: a
// namespaced composite resource, and a claim, whose composite resource gets an X in front.
//
// +groupName=kyma.fn.crossplane.io
// +versionName=v1alpha1
package v1alpha1

import "github.com/functionkyma/function-kyma/input/v1beta1"

// The API groups of the shipped kinds.
const (
	// Group has the claims and the cluster-scoped kinds.
	Group = "kyma.fn.crossplane.io"
	// NamespacedGroup has the namespaced composite resources.
	NamespacedGroup = "kyma.m.fn.crossplane.io"
)

// A ManagementAction is something that may be done to a resource.
//
// +kubebuilder:validation:Enum="*";Observe;Create;Update;LateInitialize;Delete
type ManagementAction string

// Management says where a resource is and how much of it is managed, in the
// fields that a provider's managed resources have.
//
// +kubebuilder:validation:XValidation:rule="!has(oldSelf.kymaClusterRef) || has(self.kymaClusterRef) && self.kymaClusterRef == oldSelf.kymaClusterRef",message="kymaClusterRef is immutable: to change it, make a new claim, which takes no data along"
type Management struct {
	v1beta1.Cluster `json:",inline"`

	// DeletionPolicy Orphan leaves the resource in the cluster and in BTP when
	// this is deleted. Defaults to Delete.
	// +kubebuilder:validation:Enum=Delete;Orphan
	DeletionPolicy v1beta1.DeletionPolicy `json:"deletionPolicy,omitempty"`

	// ManagementPolicies [Observe] reads an existing resource and never changes
	// it. A list without Delete orphans it. Defaults to ["*"].
	// +kubebuilder:validation:MaxItems=5
	// +kubebuilder:validation:XValidation:rule="self == ['*'] || self == ['Observe'] || 'Observe' in self && 'Create' in self && 'Update' in self",message="use ['*'], ['Observe'], or a list that has Observe, Create and Update"
	ManagementPolicies []ManagementAction `json:"managementPolicies,omitempty"`
}

// Placement names a resource of the BTP operator.
//
// +kubebuilder:validation:XValidation:rule="has(self.name) ? has(oldSelf.name) && self.name == oldSelf.name : !has(oldSelf.name)",message="name is immutable: to change it, make a new claim, which takes no data along"
// +kubebuilder:validation:XValidation:rule="has(self.__namespace__) ? has(oldSelf.__namespace__) && self.__namespace__ == oldSelf.__namespace__ : !has(oldSelf.__namespace__)",message="namespace is immutable: to change it, make a new claim, which takes no data along"
type Placement struct {
	// Name in the cluster. Defaults to the claim's name. To import a resource
	// that exists, name it in the annotation crossplane.io/external-name instead.
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name,omitempty"`

	// Namespace in the cluster. Defaults to the claim's namespace.
	// +kubebuilder:validation:MaxLength=63
	Namespace string `json:"namespace,omitempty"`

	// Labels to set on the resource.
	Labels map[string]string `json:"labels,omitempty"`

	// Annotations to set on the resource.
	Annotations map[string]string `json:"annotations,omitempty"`
}

// Observation is what the BTP operator reports of an instance or a binding.
type Observation struct {
	// Ready is true if the resource is provisioned and its last change succeeded.
	// +optional
	Ready bool `json:"ready"`

	// InstanceID is the instance's ID in BTP.
	InstanceID string `json:"instanceID,omitempty"`

	// OperationURL locates the operation that BTP is running, if there is one.
	OperationURL string `json:"operationURL,omitempty"`

	// OperationType is create, update or delete while an operation is running.
	OperationType string `json:"operationType,omitempty"`

	// Conditions are the operator's own.
	Conditions []OperatorCondition `json:"conditions,omitempty"`
}

// An OperatorCondition is a condition of the BTP operator.
type OperatorCondition struct {
	// Type is Ready for the resource, and Succeeded for its last operation.
	Type string `json:"type"`

	// Status is True, False or Unknown.
	Status string `json:"status"`

	// Reason names the cause in one word.
	Reason string `json:"reason,omitempty"`

	// Message holds the words of the operator or of the service broker.
	Message string `json:"message,omitempty"`
}

// A PublishedSecret makes a resource a servicebinding.io Provisioned Service.
type PublishedSecret struct {
	// Name of the Secret with the credentials, in the claim's namespace.
	Name string `json:"name"`
}
