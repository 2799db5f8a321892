package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/functionkyma/function-kyma/input/v1beta1"
)

// A Grant lets the claims of some namespaces use a cluster. In each of its
// lists, "*" stands for anything.
type Grant struct {
	// ClaimNamespaces are the namespaces whose claims get the grant. In this
	// list and those beside it, "*" stands for anything.
	// +kubebuilder:validation:MinItems=1
	ClaimNamespaces []string `json:"claimNamespaces"`

	Rights `json:",inline"`
}

// Rights are what a grant allows.
type Rights struct {
	// Namespaces are those that the claims may use in the cluster, with every
	// instance and binding in them. Defaults to the one that has the name of the
	// claim's own.
	Namespaces []string `json:"namespaces,omitempty"`

	// Services are what the claims may create, import and bind in those namespaces.
	// Omitted, the namespaced kinds get none, and the claims of
	// kyma.fn.crossplane.io any.
	Services []ServiceGrant `json:"services,omitempty"`

	// AllNamespaces lets a mapping map the whole cluster.
	AllNamespaces bool `json:"allNamespaces,omitempty"`

	// BTPAccessCredentialsSecrets are the values allowed for
	// btpAccessCredentialsSecret, each of which leads to another subaccount.
	BTPAccessCredentialsSecrets []string `json:"btpAccessCredentialsSecrets,omitempty"`

	// CredentialsSecretNamespaces are the values allowed for
	// credentialsSecretNamespace. Whoever can read Secrets there gets the admin
	// credentials.
	CredentialsSecretNamespaces []string `json:"credentialsSecretNamespaces,omitempty"`

	// AdminCredentialsSecrets are the Secrets, as namespace/name, that
	// adminCredentialsSecretRef may name outside the claim's namespace.
	AdminCredentialsSecrets []string `json:"adminCredentialsSecrets,omitempty"`

	// ClusterIDConfigMaps are the ConfigMaps, as namespace/name, that
	// clusterIdConfigMapRef may name besides the cluster's own.
	ClusterIDConfigMaps []string `json:"clusterIdConfigMaps,omitempty"`

	// Databases are the IDs, and the names of provider-btp ServiceInstances, that
	// a mapping may name.
	Databases []string `json:"databases,omitempty"`

	// MappingTargets are the Cloud Foundry orgs and the subaccounts that a mapping
	// may name, by GUID or by the name of the provider's resource. Write org/space
	// to grant one space, and not the whole org.
	MappingTargets []string `json:"mappingTargets,omitempty"`
}

// A ServiceGrant allows some plans of an offering.
type ServiceGrant struct {
	// Offering is a serviceOfferingName, or "*".
	// +kubebuilder:validation:MinLength=1
	Offering string `json:"offering"`

	// Plans are the values allowed for servicePlanName. "*" covers no plan whose
	// credentials reach the whole subaccount, nor reference-instance: name those.
	// +kubebuilder:validation:MinItems=1
	Plans []string `json:"plans"`

	// Max is how many instances of these plans each of the claimNamespaces may have
	// in the cluster. To lower it deletes nothing. Omitted, there is no limit.
	// +kubebuilder:validation:Minimum=0
	Max *int64 `json:"max,omitempty"`

	// ParameterSchema is an OpenAPI v3 schema that an instance's parameters must fit.
	// It sets no default, and rules out parametersFrom.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	// +kubebuilder:validation:Type=object
	ParameterSchema v1beta1.JSON `json:"parameterSchema,omitempty"`
}

// A GrantReview shows a team what its namespace is granted, on which clusters. It
// makes nothing, and follows each change to the grants.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=kyma,shortName=kgr
// +kubebuilder:printcolumn:name=CLUSTERS,type=string,JSONPath=`.status.clusterNames`
type GrantReview struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is empty: write {}.
	Spec GrantReviewSpec `json:"spec"`

	// Status lists the grants.
	Status GrantReviewStatus `json:"status,omitempty"`
}

// GrantReviewSpec is the spec of a GrantReview.
type GrantReviewSpec struct{}

// GrantReviewStatus is the status of a GrantReview.
type GrantReviewStatus struct {
	// ClusterNames has the names of the clusters in one line.
	ClusterNames string `json:"clusterNames,omitempty"`

	// Clusters are the KymaClusters that have a grant for this namespace.
	Clusters []GrantedCluster `json:"clusters,omitempty"`
}

// A GrantedCluster is a KymaCluster as one team may see it.
type GrantedCluster struct {
	// Name goes into kymaClusterRef.
	Name string `json:"name"`

	// Labels are what a clusterSelector can match.
	Labels map[string]string `json:"labels,omitempty"`

	// ControlPlane is true for the cluster that Crossplane runs in.
	ControlPlane bool `json:"controlPlane,omitempty"`

	// Grants are those for this namespace.
	Grants []Rights `json:"grants"`
}
