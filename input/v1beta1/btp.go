package v1beta1

// An Instance is a ServiceInstance of the BTP operator.
type Instance struct {
	Entry        `json:",inline"`
	Resource     `json:",inline"`
	Protection   `json:",inline"`
	InstanceSpec `json:",inline"`
}

// Protection is set on an instance, or at the top of the input for all its instances.
type Protection struct {
	// DeletionProtection keeps an instance from being deleted, and from being made
	// anew if it is lost. Left out, an instance stays as protected as it is: only
	// false, or the annotation kyma.fn.crossplane.io/allow-deletion on the
	// composite resource, lifts the protection.
	DeletionProtection *bool `json:"deletionProtection,omitempty"`
}

// A Binding is a ServiceBinding of the BTP operator.
type Binding struct {
	Entry       `json:",inline"`
	Resource    `json:",inline"`
	BindingSpec `json:",inline"`

	// Instance is the key of the instance to bind. Set this or
	// serviceInstanceName. No expressions.
	Instance string `json:"instance,omitempty"`

	// Rotate renews the credentials once whenever it gets a new value, such as a
	// date. That takes an enabled credentialsRotationPolicy.
	Rotate string `json:"rotate,omitempty"`
}

// Resource holds the fields that instances and bindings share.
type Resource struct {
	// Name in the cluster. Defaults to the entry's key, or in a loop to
	// <entry's key>-<item's key>.
	Name string `json:"name,omitempty"`

	// Labels to set on the resource.
	Labels map[string]string `json:"labels,omitempty"`

	// Annotations to set on the resource.
	Annotations map[string]string `json:"annotations,omitempty"`

	// DeletionPolicy Orphan leaves the resource in the cluster and in BTP when
	// the entry or the composite resource goes. Defaults to Delete.
	// +kubebuilder:validation:Enum=Delete;Orphan
	DeletionPolicy DeletionPolicy `json:"deletionPolicy,omitempty"`

	// ObserveOnly reads an existing resource and never changes or deletes it.
	ObserveOnly bool `json:"observeOnly,omitempty"`

	// Adopt takes over an existing resource that is someone else's.
	Adopt bool `json:"adopt,omitempty"`

	// ResourceName is the composition resource name. Set it to that of a
	// hand-written Object to take it over in place. No expressions.
	ResourceName string `json:"resourceName,omitempty"`
}

// InstanceSpec mirrors ServiceInstanceSpec, less userInfo, of
// https://github.com/SAP/sap-btp-service-operator/blob/main/api/v1/serviceinstance_types.go
type InstanceSpec struct {
	// ServiceOfferingName is the service, such as hana-cloud. It cannot change
	// once the instance is provisioned.
	ServiceOfferingName string `json:"serviceOfferingName,omitempty"`

	// ServicePlanName is the offering's plan. A change updates the instance in
	// place.
	ServicePlanName string `json:"servicePlanName,omitempty"`

	// ServicePlanID picks one of several plans that have the same name.
	ServicePlanID string `json:"servicePlanID,omitempty"`

	// DataCenter picks one of several offerings that have the same name.
	DataCenter string `json:"dataCenter,omitempty"`

	// ExternalName is the instance's name in BTP, of at most 100 characters.
	// Defaults to its name in the cluster.
	ExternalName string `json:"externalName,omitempty"`

	// Shared lets other environments use the instance through the plan
	// reference-instance.
	Shared *bool `json:"shared,omitempty"`

	// Parameters go to the service broker. They are not kept secret: pass
	// passwords through parametersFrom.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	// +kubebuilder:validation:Type=object
	Parameters JSON `json:"parameters,omitempty"`

	// ParametersFrom adds top-level parameters from Secrets in the instance's
	// namespace.
	ParametersFrom []ParametersSource `json:"parametersFrom,omitempty"`

	// WatchParametersFromChanges updates the instance when one of those Secrets
	// changes.
	WatchParametersFromChanges *bool `json:"watchParametersFromChanges,omitempty"`

	// CustomTags are added to the tags in the Secrets of the instance's bindings.
	CustomTags []string `json:"customTags,omitempty"`

	// BTPAccessCredentialsSecret names the operator's Secret for another
	// subaccount.
	BTPAccessCredentialsSecret string `json:"btpAccessCredentialsSecret,omitempty"`
}

// BindingSpec mirrors ServiceBindingSpec, less userInfo, of
// https://github.com/SAP/sap-btp-service-operator/blob/main/api/v1/servicebinding_types.go
// Once bound, only the rotation policy and secretTemplate can change.
type BindingSpec struct {
	// ServiceInstanceName names the ServiceInstance to bind.
	ServiceInstanceName string `json:"serviceInstanceName,omitempty"`

	// ServiceInstanceNamespace is that instance's namespace. Defaults to the
	// binding's.
	ServiceInstanceNamespace string `json:"serviceInstanceNamespace,omitempty"`

	// ExternalName is the binding's name in BTP, of at most 100 characters.
	// Defaults to its name in the cluster.
	ExternalName string `json:"externalName,omitempty"`

	// SecretName names the Secret that receives the credentials, beside the
	// binding. Defaults to the binding's name.
	SecretName string `json:"secretName,omitempty"`

	// SecretKey stores the credentials as JSON under this one key.
	SecretKey *string `json:"secretKey,omitempty"`

	// SecretRootKey stores the credentials and the instance's details as JSON
	// under this one key.
	SecretRootKey *string `json:"secretRootKey,omitempty"`

	// SecretTemplate is a Go template from which the operator makes the Secret.
	SecretTemplate string `json:"secretTemplate,omitempty"`

	// Parameters go to the service broker. They are not kept secret: pass
	// passwords through parametersFrom.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	// +kubebuilder:validation:Type=object
	Parameters JSON `json:"parameters,omitempty"`

	// ParametersFrom adds top-level parameters from Secrets in the binding's
	// namespace.
	ParametersFrom []ParametersSource `json:"parametersFrom,omitempty"`

	// CredentialsRotationPolicy has the operator replace the credentials
	// regularly.
	CredentialsRotationPolicy *RotationPolicy `json:"credentialsRotationPolicy,omitempty"`
}

// A ParametersSource is a JSON object in a Secret.
type ParametersSource struct {
	// SecretKeyRef locates the JSON object.
	SecretKeyRef SecretKeyRef `json:"secretKeyRef"`
}

// A SecretKeyRef names one key of a Secret.
type SecretKeyRef struct {
	// Name of the Secret.
	Name string `json:"name"`

	// Key in the Secret.
	Key string `json:"key"`
}

// A RotationPolicy says how often a binding's credentials are replaced.
type RotationPolicy struct {
	// Enabled turns rotation on.
	Enabled *bool `json:"enabled"`

	// RotationFrequency is the time between rotations, as a Go duration such as
	// 720h. The operator defaults it to 72h.
	RotationFrequency string `json:"rotationFrequency,omitempty"`

	// RotatedBindingTTL is how long the old credentials stay valid, as a Go
	// duration. The operator defaults it to 48h.
	RotatedBindingTTL string `json:"rotatedBindingTTL,omitempty"`
}
