package v1beta1

// A Mapping makes a HANA Cloud database usable from a namespace, a cluster, a
// Cloud Foundry org or space, or a subaccount.
type Mapping struct {
	Entry       `json:",inline"`
	MappingSpec `json:",inline"`

	// Instance is the key of the database's instance. No expressions.
	Instance string `json:"instance,omitempty"`

	// AdminBinding is the key of a binding of an admin-api-access instance. No
	// expressions.
	AdminBinding string `json:"adminBinding,omitempty"`

	// ProviderConfigRef is passed on to provider-hana's InstanceMapping.
	ProviderConfigRef *NameRef `json:"providerConfigRef,omitempty"`

	// DeletionPolicy Orphan leaves the mapping in HANA Cloud when the entry or
	// the composite resource goes. Defaults to Delete.
	// +kubebuilder:validation:Enum=Delete;Orphan
	DeletionPolicy DeletionPolicy `json:"deletionPolicy,omitempty"`

	// ResourceName is the composition resource name. Set it to that of a
	// hand-written InstanceMapping to take it over in place. No expressions.
	ResourceName string `json:"resourceName,omitempty"`
}

// MappingSpec names one database, one source of admin credentials and one target.
type MappingSpec struct {
	// ServiceInstanceRef names the database's ServiceInstance in the cluster.
	ServiceInstanceRef *ObjectRef `json:"serviceInstanceRef,omitempty"`

	// ServiceInstanceID is the database's ID.
	ServiceInstanceID string `json:"serviceInstanceID,omitempty"`

	// BTPServiceInstanceRef names the database's provider-btp ServiceInstance.
	BTPServiceInstanceRef *NameRef `json:"btpServiceInstanceRef,omitempty"`

	// AdminBindingRef names a ServiceBinding of an admin-api-access instance in
	// the cluster.
	AdminBindingRef *ObjectRef `json:"adminBindingRef,omitempty"`

	// AdminCredentialsSecretRef names a Secret with the admin API's credentials
	// in the cluster that Crossplane runs in. Any known layout will do.
	AdminCredentialsSecretRef *AdminSecretRef `json:"adminCredentialsSecretRef,omitempty"`

	// AdminSecretKeys are the keys to read from a remote admin binding's Secret.
	// Defaults to the whole Secret.
	AdminSecretKeys []string `json:"adminSecretKeys,omitempty"`

	// ClusterIDConfigMapRef names the ConfigMap that holds CLUSTER_ID. Defaults
	// to sap-btp-operator-config in kyma-system.
	ClusterIDConfigMapRef *ObjectRef `json:"clusterIdConfigMapRef,omitempty"`

	// TargetNamespace is the namespace that may use the database. Defaults to
	// the database's namespace.
	// +kubebuilder:validation:MaxLength=63
	TargetNamespace string `json:"targetNamespace,omitempty"`

	// AllNamespaces maps the whole cluster instead of one namespace.
	AllNamespaces bool `json:"allNamespaces,omitempty"`

	// CloudFoundry maps an org or a space instead of a namespace.
	CloudFoundry *CloudFoundryTarget `json:"cloudFoundry,omitempty"`

	// Subaccount gives a subaccount API access instead of mapping a namespace.
	Subaccount *SubaccountTarget `json:"subaccount,omitempty"`

	// IsDefault makes this the target's default database. It cannot change.
	IsDefault bool `json:"isDefault,omitempty"`

	// CredentialsSecretNamespace is where the admin credentials are kept for
	// provider-hana. Defaults to crossplane-system, or to the namespace of a
	// namespaced composite resource.
	// +kubebuilder:validation:MaxLength=63
	CredentialsSecretNamespace string `json:"credentialsSecretNamespace,omitempty"`
}

// An AdminSecretRef names a Secret with the admin API's credentials.
type AdminSecretRef struct {
	ObjectRef `json:",inline"`

	// Key holds the credentials as JSON. Omitted, all keys are searched.
	Key string `json:"key,omitempty"`
}

// A CloudFoundryTarget is an org, or a space in it.
//
// +kubebuilder:validation:XValidation:rule="has(self.orgID) != has(self.orgRef)",message="set exactly one of orgID and orgRef"
// +kubebuilder:validation:XValidation:rule="!(has(self.spaceID) && has(self.spaceRef))",message="set at most one of spaceID and spaceRef"
type CloudFoundryTarget struct {
	// OrgID is the org's GUID.
	OrgID string `json:"orgID,omitempty"`

	// OrgRef names a provider-cloudfoundry Organization.
	OrgRef *NameRef `json:"orgRef,omitempty"`

	// SpaceID is the space's GUID. Without a space, the whole org is mapped.
	SpaceID *string `json:"spaceID,omitempty"`

	// SpaceRef names a provider-cloudfoundry Space.
	SpaceRef *NameRef `json:"spaceRef,omitempty"`
}

// A SubaccountTarget is a BTP subaccount.
//
// +kubebuilder:validation:XValidation:rule="has(self.id) != has(self.ref)",message="set exactly one of id and ref"
type SubaccountTarget struct {
	// ID is the subaccount's GUID.
	ID string `json:"id,omitempty"`

	// Ref names a provider-btp Subaccount.
	Ref *NameRef `json:"ref,omitempty"`
}
