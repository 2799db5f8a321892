package standin

import (
	"encoding/json"
	"fmt"

	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"

	"github.com/functionkyma/function-kyma/test/fake"
)

// The types mirror the fields of
// https://github.com/SAP/sap-btp-service-operator/tree/main/api/v1 and of the
// InstanceMapping in https://github.com/SAP/crossplane-provider-hana.
var (
	operatorAPI = schema.GroupVersion{Group: "services.cloud.sap.com", Version: "v1"}
	hanaAPI     = schema.GroupVersion{Group: "inventory.hana.orchestrate.cloud.sap", Version: "v1alpha1"}
)

type (
	serviceInstance = object[instanceSpec, operatorStatus]
	serviceBinding  = object[bindingSpec, operatorStatus]
	instanceMapping = object[mappingSpec, mappingStatus]
)

type parametersSource struct {
	SecretKeyRef secretKeyRef `json:"secretKeyRef"`
}

type secretKeyRef struct {
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
	Key       string `json:"key"`
}

// instanceSpec has its fields in the operator's order, on which hashedSpec depends.
type instanceSpec struct {
	Offering          string                     `json:"serviceOfferingName"`
	Plan              string                     `json:"servicePlanName"`
	DataCenter        string                     `json:"dataCenter,omitempty"`
	PlanID            string                     `json:"servicePlanID,omitempty"`
	ExternalName      string                     `json:"externalName,omitempty"`
	Shared            *bool                      `json:"shared,omitempty"`
	Parameters        map[string]any             `json:"parameters,omitzero"`
	ParametersFrom    []parametersSource         `json:"parametersFrom,omitempty"`
	WatchParameters   *bool                      `json:"watchParametersFromChanges,omitempty"`
	CustomTags        []string                   `json:"customTags,omitempty"`
	UserInfo          *authenticationv1.UserInfo `json:"userInfo,omitempty"`
	AccessCredentials string                     `json:"btpAccessCredentialsSecret,omitempty"`
}

type bindingSpec struct {
	InstanceName      string                     `json:"serviceInstanceName"`
	InstanceNamespace string                     `json:"serviceInstanceNamespace,omitempty"`
	ExternalName      string                     `json:"externalName,omitempty"`
	SecretName        string                     `json:"secretName,omitempty"`
	SecretKey         *string                    `json:"secretKey,omitempty"`
	SecretRootKey     *string                    `json:"secretRootKey,omitempty"`
	Parameters        map[string]any             `json:"parameters,omitzero"`
	ParametersFrom    []parametersSource         `json:"parametersFrom,omitempty"`
	UserInfo          *authenticationv1.UserInfo `json:"userInfo,omitempty"`
	Rotation          *rotationPolicy            `json:"credentialsRotationPolicy,omitempty"`
	SecretTemplate    string                     `json:"secretTemplate,omitempty"`
}

type rotationPolicy struct {
	Enabled   bool   `json:"enabled"`
	Frequency string `json:"rotationFrequency,omitempty"`
	TTL       string `json:"rotatedBindingTTL,omitempty"`
}

// operatorStatus is the union of an instance's and a binding's status.
type operatorStatus struct {
	Conditions         []metav1.Condition     `json:"conditions,omitempty"`
	Ready              metav1.ConditionStatus `json:"ready,omitempty"`
	ObservedGeneration int64                  `json:"observedGeneration,omitempty"`
	InstanceID         string                 `json:"instanceID,omitempty"`
	BindingID          string                 `json:"bindingID,omitempty"`
	SubaccountID       string                 `json:"subaccountID,omitempty"`
	OperationURL       string                 `json:"operationURL,omitempty"`
	OperationType      fake.Verb              `json:"operationType,omitempty"`
	HashedSpec         string                 `json:"hashedSpec,omitempty"`
	ForceReconcile     bool                   `json:"forceReconcile,omitempty"`
	Tags               []string               `json:"tags,omitempty"`
	LastRotation       *metav1.Time           `json:"lastCredentialsRotationTime,omitempty"`
}

type mappingSpec struct {
	DeletionPolicy string `json:"deletionPolicy,omitempty"`
	ForProvider    struct {
		DatabaseID  string       `json:"serviceInstanceID"`
		Platform    string       `json:"platform"`
		PrimaryID   string       `json:"primaryID"`
		SecondaryID *string      `json:"secondaryID,omitempty"`
		IsDefault   bool         `json:"isDefault,omitempty"`
		Credentials secretKeyRef `json:"adminCredentialsSecretRef"`
	} `json:"forProvider"`
}

type mappingStatus struct {
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	AtProvider struct {
		Exists   bool         `json:"mappingExists,omitempty"`
		LastSync *metav1.Time `json:"lastSyncTime,omitempty"`
	} `json:"atProvider"`
}

type object[Spec, Status any] struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              Spec   `json:"spec"`
	Status            Status `json:"status,omitzero"`
}

func (o *object[Spec, Status]) DeepCopyObject() runtime.Object { return clone(o) }

type list[Item any] struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata"`
	Items           []Item `json:"items"`
}

func (l *list[Item]) DeepCopyObject() runtime.Object { return clone(l) }

// clone copies through JSON, which spares a code generator.
func clone[T any](in *T) *T {
	out := new(T)
	if err := json.Unmarshal(encode(in), out); err != nil {
		panic(fmt.Errorf("cannot copy %T: %w", in, err))
	}
	return out
}

// encode is for values that are made of JSON types alone.
func encode(v any) []byte {
	text, err := json.Marshal(v)
	if err != nil {
		panic(fmt.Errorf("cannot encode %T: %w", v, err))
	}
	return text
}

func newScheme() (*runtime.Scheme, error) {
	s := runtime.NewScheme()
	register[instanceSpec, operatorStatus](s, operatorAPI, fake.Instance)
	register[bindingSpec, operatorStatus](s, operatorAPI, fake.Binding)
	register[mappingSpec, mappingStatus](s, hanaAPI, fake.Mapping)
	metav1.AddToGroupVersion(s, operatorAPI)
	metav1.AddToGroupVersion(s, hanaAPI)
	return s, clientgoscheme.AddToScheme(s)
}

func register[Spec, Status any](s *runtime.Scheme, api schema.GroupVersion, kind fake.Kind) {
	s.AddKnownTypeWithName(api.WithKind(string(kind)), &object[Spec, Status]{})
	s.AddKnownTypeWithName(api.WithKind(string(kind)+"List"), &list[object[Spec, Status]]{})
}
