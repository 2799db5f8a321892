package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/functionkyma/function-kyma/input/v1beta1"
)

// A ClusterInstanceClass is an entry of the service catalog. A ClassClaim names
// it and gets a Secret to bind.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,categories=kyma,shortName=cic
// +kubebuilder:printcolumn:name=DESCRIPTION,type=string,JSONPath=`.spec.description.short`
// +kubebuilder:printcolumn:name=VARIANT,type=string,JSONPath=`.status.variant`
// +kubebuilder:printcolumn:name=REVISION,type=string,JSONPath=`.status.revision`,priority=1
// +kubebuilder:printcolumn:name=REASON,type=string,JSONPath=`.status.conditions[?(@.type=='ServicesReady')].reason`,priority=1
type ClusterInstanceClass struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec has exactly one of provisioner.services, provisioner.crossplane and
	// pool. By default a change affects only the claims that are not bound yet.
	Spec ClassSpec `json:"spec"`

	// Status tells those who claim the class what it takes and gives.
	Status ClassStatus `json:"status,omitempty"`
}

// ClassSpec is the spec of a ClusterInstanceClass.
//
// +kubebuilder:validation:XValidation:rule="has(self.provisioner) != has(self.pool)",message="set exactly one of provisioner.services, provisioner.crossplane and pool"
type ClassSpec struct {
	// Description presents the class in the catalog.
	Description *Description `json:"description,omitempty"`

	// Provisioner makes something new for each claim.
	Provisioner *Provisioner `json:"provisioner,omitempty"`

	// Pool hands each claim one of the resources that exist.
	Pool *Pool `json:"pool,omitempty"`

	// ClaimUpdatePolicy Automatic moves every claim to the class as it is now. With
	// Manual, a bound claim moves once its classRevision says so.
	// +kubebuilder:validation:Enum=Manual;Automatic
	// +kubebuilder:default=Manual
	ClaimUpdatePolicy string `json:"claimUpdatePolicy,omitempty"`
}

// UpdateAutomatic is the ClaimUpdatePolicy that moves every claim.
const UpdateAutomatic = "Automatic"

// A Description presents a class.
type Description struct {
	// Short is the line that kubectl get prints.
	// +kubebuilder:validation:MaxLength=200
	Short string `json:"short"`
}

// A Provisioner makes something new for each claim.
//
// +kubebuilder:validation:XValidation:rule="has(self.services) != has(self.crossplane)",message="set exactly one of provisioner.services, provisioner.crossplane and pool"
type Provisioner struct {
	// Services makes a stack of BTP services. It has the fields of a Services
	// input, whose expressions can also read parameters, claim.name,
	// claim.namespace and claim.id.
	Services *ServicesProvisioner `json:"services,omitempty"`

	// Crossplane makes a composite resource, whose spec is the claim's parameters.
	Crossplane *CrossplaneProvisioner `json:"crossplane,omitempty"`
}

// A ServicesProvisioner makes a stack of BTP services.
type ServicesProvisioner struct {
	ServicesDocument `json:",inline"`

	// ParameterSchema is the OpenAPI v3 schema of a claim's parameters, as in a
	// CRD. Omitted, the class takes none.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	// +kubebuilder:validation:Type=object
	ParameterSchema v1beta1.JSON `json:"parameterSchema,omitempty"`

	// Publish picks the credentials that a claim gets.
	Publish ClassPublish `json:"publish"`
}

// A ServicesDocument is a Services input that is yet to be evaluated.
type ServicesDocument struct {
	// Cluster runs the BTP operator. Omitted, it is the cluster that Crossplane
	// runs in.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	// +kubebuilder:validation:Type=object
	Cluster v1beta1.JSON `json:"cluster,omitempty"`

	// Namespace in that cluster. Defaults to the claim's.
	Namespace string `json:"namespace,omitempty"`

	// PollInterval is the longest that a change in a remote cluster goes
	// unnoticed. Defaults to 1m.
	PollInterval string `json:"pollInterval,omitempty"`

	// DeletionProtection is the default for the instances: true, false or an
	// expression. A claim with a protected instance cannot be deleted.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	DeletionProtection any `json:"deletionProtection,omitempty"`

	// Instances are BTP service instances, by key.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	// +kubebuilder:validation:Type=object
	Instances v1beta1.JSON `json:"instances,omitempty"`

	// Bindings are BTP service bindings, by key.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	// +kubebuilder:validation:Type=object
	Bindings v1beta1.JSON `json:"bindings,omitempty"`

	// Mappings are HANA Cloud instance mappings, by key.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	// +kubebuilder:validation:Type=object
	Mappings v1beta1.JSON `json:"mappings,omitempty"`

	// Deliveries take credentials elsewhere, by key. Keys that start with claim
	// are reserved.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	// +kubebuilder:validation:Type=object
	Deliveries v1beta1.JSON `json:"deliveries,omitempty"`
}

// ClassPublish picks the credentials that a claim gets.
type ClassPublish struct {
	// Binding is a key of bindings.
	Binding string `json:"binding"`
}

// A CrossplaneProvisioner makes a composite resource.
//
// +kubebuilder:validation:XValidation:rule="!(has(self.compositionRef) && has(self.compositionSelector))",message="set at most one of compositionRef and compositionSelector"
type CrossplaneProvisioner struct {
	// CompositeResourceDefinition names the XRD. Its composite resources must
	// have spec.writeConnectionSecretToRef or status.binding.name.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	CompositeResourceDefinition string `json:"compositeResourceDefinition"`

	CompositionChoice `json:",inline"`
}

// A CompositionChoice is passed on to a composite resource.
type CompositionChoice struct {
	// CompositionRef names the Composition to use.
	CompositionRef *v1beta1.NameRef `json:"compositionRef,omitempty"`

	// CompositionSelector picks the Composition by its labels.
	CompositionSelector *CompositionSelector `json:"compositionSelector,omitempty"`

	// CompositionUpdatePolicy says whether the composite resources follow new
	// revisions of their Composition. Defaults to the XRD's.
	// +kubebuilder:validation:Enum=Automatic;Manual
	CompositionUpdatePolicy string `json:"compositionUpdatePolicy,omitempty"`
}

// A CompositionSelector picks a Composition.
type CompositionSelector struct {
	// MatchLabels are the labels that the Composition must have.
	MatchLabels map[string]string `json:"matchLabels"`
}

// A Pool is a set of Secrets or of Provisioned Services. A member serves one claim.
//
// +kubebuilder:validation:XValidation:rule="has(self.labelSelector) || has(self.fieldSelector)",message="set labelSelector or fieldSelector, or every resource of the kind would be handed out"
type Pool struct {
	// Group is the members' API group. Omitted, they are Secrets.
	Group string `json:"group,omitempty"`

	// Kind of the members. Defaults to Secret. Any other kind must name its
	// Secret in status.binding.name.
	Kind string `json:"kind,omitempty"`

	// Version of that kind. Defaults to the one that is stored.
	Version string `json:"version,omitempty"`

	// Namespace of the members. Omitted, whoever can make a matching resource in
	// any namespace adds to the pool.
	Namespace string `json:"namespace,omitempty"`

	// LabelSelector picks members by their labels.
	LabelSelector *metav1.LabelSelector `json:"labelSelector,omitempty"`

	// FieldSelector picks members by any of their fields, as in
	// type=example.org/db,metadata.name!=spare.
	FieldSelector string `json:"fieldSelector,omitempty"`
}

// ClassStatus is the status of a ClusterInstanceClass.
type ClassStatus struct {
	// Variant is services, crossplane or pool.
	Variant string `json:"variant,omitempty"`

	// Revision changes with what the class promises.
	Revision string `json:"revision,omitempty"`

	// ClaimParameters describes the parameters that a claim may set.
	ClaimParameters *ClaimParameters `json:"claimParameters,omitempty"`

	// InstanceType is the kind of resource that stands behind a claim.
	InstanceType *InstanceType `json:"instanceType,omitempty"`

	// ObservedGeneration is the generation that this status describes.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
}

// ClaimParameters describes the parameters of a class.
type ClaimParameters struct {
	// OpenAPIV3Schema defaults and validates them.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	// +kubebuilder:validation:Type=object
	OpenAPIV3Schema v1beta1.JSON `json:"openAPIV3Schema,omitempty"`
}

// An InstanceType is the kind of resource that stands behind a claim.
type InstanceType struct {
	// Group is its API group, and empty for a Secret.
	Group string `json:"group,omitempty"`

	// Version is its API version.
	Version string `json:"version"`

	// Kind is its kind.
	Kind string `json:"kind"`

	// Scope is that of a provisioner's XRD.
	Scope string `json:"scope,omitempty"`

	// WritesConnectionSecret is true if the credentials come through
	// spec.writeConnectionSecretToRef, and not through status.binding.
	WritesConnectionSecret bool `json:"writesConnectionSecret,omitempty"`
}
