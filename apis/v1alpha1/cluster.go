package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/functionkyma/function-kyma/input/v1beta1"
)

// A KymaCluster registers a cluster, and says which claims may use what in it.
// Deliveries select it by its labels.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,categories=kyma,shortName=kcl
// +kubebuilder:printcolumn:name=CLUSTER-ID,type=string,JSONPath=`.status.clusterID`
// +kubebuilder:printcolumn:name=REASON,type=string,JSONPath=`.status.conditions[?(@.type=='ServicesReady')].reason`
type KymaCluster struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec has at most one connection. With none, it registers the cluster that
	// Crossplane runs in.
	Spec ClusterSpec `json:"spec"`

	// Status is what is known of the cluster.
	Status ClusterStatus `json:"status,omitempty"`
}

// ClusterSpec is the spec of a KymaCluster.
//
// +kubebuilder:validation:XValidation:rule="[has(self.providerConfigRef), has(self.kymaConnectionRef), has(self.kymaEnvironmentBindingRef)].filter(x, x).size() <= 1",message="set at most one of providerConfigRef, kymaConnectionRef and kymaEnvironmentBindingRef"
type ClusterSpec struct {
	// ProviderConfigRef names a provider-kubernetes ProviderConfig.
	ProviderConfigRef *v1beta1.NameRef `json:"providerConfigRef,omitempty"`

	// KymaConnectionRef names a Secret that holds the cluster's kubeconfig. Its
	// namespace defaults to crossplane-system.
	KymaConnectionRef *v1beta1.KymaConnectionRef `json:"kymaConnectionRef,omitempty"`

	// KymaEnvironmentBindingRef names a provider-btp KymaEnvironmentBinding,
	// whose rotating kubeconfig is used.
	KymaEnvironmentBindingRef *v1beta1.NameRef `json:"kymaEnvironmentBindingRef,omitempty"`

	// ClusterIDConfigMapRef names the ConfigMap that holds CLUSTER_ID, also for
	// the KymaInstanceMappings that name this KymaCluster. Defaults to
	// sap-btp-operator-config in kyma-system.
	ClusterIDConfigMapRef *v1beta1.ObjectRef `json:"clusterIdConfigMapRef,omitempty"`

	// Grants say what claims may use. To revoke one stops changes and deletes
	// nothing.
	Grants []Grant `json:"grants,omitempty"`
}

// ClusterStatus is the status of a KymaCluster.
type ClusterStatus struct {
	// ClusterID is the ID by which BTP knows the cluster.
	ClusterID string `json:"clusterID,omitempty"`
}
