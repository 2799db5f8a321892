package fake

// The bodies of the two APIs, as far as the controllers use them. See client/sm in
// https://github.com/SAP/sap-btp-service-operator, and internal/clients/hanacloud in
// https://github.com/SAP/crossplane-provider-hana.

// The labels by which the operator finds its resources again, and that of the subaccount.
const (
	LabelCluster    = "_clusterid"
	LabelNamespace  = "_namespace"
	LabelName       = "_k8sname"
	LabelSubaccount = "subaccount_id"
)

// The states of an Operation.
const (
	InProgress = "in progress"
	Succeeded  = "succeeded"
	Failed     = "failed"
)

// A List is one page, which here has all the items.
type List[T any] struct {
	Items []T `json:"items"`
}

// An Offering is a service of the catalog.
type Offering struct {
	ID   string   `json:"id"`
	Tags []string `json:"tags"`
}

// A Plan is one of an Offering.
type Plan struct {
	ID         string `json:"id"`
	OfferingID string `json:"service_offering_id"`
}

// A Resource is an instance or a binding, in a request or in an answer.
type Resource struct {
	ID            string              `json:"id,omitempty"`
	Name          string              `json:"name,omitempty"`
	Labels        map[string][]string `json:"labels,omitempty"`
	Parameters    map[string]any      `json:"parameters,omitempty"`
	Ready         bool                `json:"ready,omitempty"`
	LastOperation *Operation          `json:"last_operation,omitempty"`

	PlanID string `json:"service_plan_id,omitempty"`
	Shared *bool  `json:"shared,omitempty"`

	InstanceID  string         `json:"service_instance_id,omitempty"`
	Credentials map[string]any `json:"credentials,omitempty"`
}

// A Renaming moves a binding out of the way of its successor.
type Renaming struct {
	Name   string        `json:"name,omitempty"`
	Labels []LabelChange `json:"labels"`
}

// A LabelChange without Values removes the label.
type LabelChange struct {
	Key    string   `json:"key"`
	Values []string `json:"values,omitempty"`
}

// An Operation is the state of an asynchronous call.
type Operation struct {
	ID    string `json:"id"`
	Type  Verb   `json:"type"`
	State string `json:"state"`
	// The operator takes a binding's failure from Description, and an instance's from Errors.
	Description string     `json:"description,omitempty"`
	Errors      *errorBody `json:"errors,omitempty"`
}

// Mappings are those of one database.
type Mappings struct {
	Mappings []MappingTarget `json:"mappings"`
}

// A MappingTarget is what a database is mapped to.
type MappingTarget struct {
	Platform    string  `json:"platform"`
	PrimaryID   string  `json:"primaryID"`
	SecondaryID *string `json:"secondaryID,omitempty"`
	IsDefault   bool    `json:"isDefault"`
}
