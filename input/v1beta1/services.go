// Package v1beta1 holds the input of a pipeline step that calls this function.
//
// Crossplane never installs the input's CRD, so no API server defaults or
// validates these types. The function does both itself.
//
// +groupName=kyma.fn.crossplane.io
// +versionName=v1beta1
package v1beta1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// The input's type.
const (
	APIVersion = "kyma.fn.crossplane.io/v1beta1"
	Kind       = "Services"
)

// JSON is the user's own data, passed on as written.
type JSON map[string]any

// Services declares SAP BTP services and where their credentials go. A value
// may hold CEL expressions inside ${{ }} unless its description says otherwise.
//
// +kubebuilder:object:root=true
// +kubebuilder:storageversion
// +kubebuilder:resource:categories=crossplane,path=services
type Services struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Defaults   `json:",inline"`
	Protection `json:",inline"`

	// Wrap takes over the plain ServiceInstance and ServiceBinding manifests
	// that earlier steps desired, as if they were entries. No expressions.
	Wrap bool `json:"wrap,omitempty"`

	// EnforceGrants holds all that the entries name to the grants of the claim's or
	// the composite resource's namespace, as for a shipped kind. No expressions.
	EnforceGrants bool `json:"enforceGrants,omitempty"`

	// Instances are BTP service instances, by key.
	Instances map[string]Instance `json:"instances,omitempty"`

	// Bindings are BTP service bindings, by key.
	Bindings map[string]Binding `json:"bindings,omitempty"`

	// Mappings are HANA Cloud instance mappings, by key.
	Mappings map[string]Mapping `json:"mappings,omitempty"`

	// Deliveries take credentials to workloads, by key.
	Deliveries map[string]Delivery `json:"deliveries,omitempty"`

	// Status is merged into the composite resource's status. A field keeps its
	// last value while its expression waits.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	// +kubebuilder:validation:Type=object
	Status JSON `json:"status,omitempty"`
}

// Defaults are set at the top of the input. Any entry may override them.
type Defaults struct {
	// Cluster runs the BTP operator. Omitted or empty, it is the cluster that
	// Crossplane runs in.
	Cluster *Cluster `json:"cluster,omitempty"`

	// Namespace in that cluster. Defaults to the namespace of the claim or of
	// the composite resource.
	Namespace string `json:"namespace,omitempty"`

	// PollInterval is the longest that a change in a remote cluster goes
	// unnoticed, as a Go duration. Defaults to 1m.
	PollInterval string `json:"pollInterval,omitempty"`
}

// Entry holds the fields that every kind of entry has.
type Entry struct {
	Defaults `json:",inline"`
	Loop     `json:",inline"`

	// When is false, the entry counts as left out of the input, and what it
	// created is retired. Defaults to true.
	When *bool `json:"when,omitempty"`

	// DependsOn lists entries, such as mappings.db, that are ready before this
	// one is created and are deleted after it. No expressions.
	DependsOn []string `json:"dependsOn,omitempty"`
}

// A DeletionPolicy says what happens in BTP when an entry is retired or its
// composite resource is deleted.
type DeletionPolicy string

// The deletion policies.
const (
	DeletionDelete DeletionPolicy = "Delete"
	DeletionOrphan DeletionPolicy = "Orphan"
)

// A NameRef names a cluster-scoped resource.
type NameRef struct {
	// Name of the resource.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
}

// An ObjectRef names a namespaced resource.
type ObjectRef struct {
	// Name of the resource.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`

	// Namespace of the resource. Defaults to the namespace of what refers to it.
	// +kubebuilder:validation:MaxLength=63
	Namespace string `json:"namespace,omitempty"`
}
