package census

import (
	"cmp"
	"slices"

	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
)

// A Row is one instance, binding or mapping. Scripts rely on its JSON: add, never rename.
type Row struct {
	// Kind is ServiceInstance, ServiceBinding or InstanceMapping.
	Kind string `json:"kind"`
	// Composite is the XR. It is empty if that was deleted without its composed resources.
	Composite Resource `json:"composite,omitzero"`
	// Claim is that of the XR, or of the XR that composes it. Without the right to
	// read XRs, only its namespace and name are known.
	Claim Resource `json:"claim,omitzero"`
	Entry string   `json:"entry,omitempty"`

	// Cluster and Namespace are, for a mapping, what its database is mapped to.
	Cluster string `json:"cluster"`
	// ClusterNames has each name by which the cluster is known, Cluster first.
	ClusterNames []string `json:"clusterNames"`
	Namespace    string   `json:"namespace,omitempty"`
	Name         string   `json:"name"`

	// These three are the instance's for a binding, and the database's for a mapping.
	Offering   string `json:"offering,omitempty"`
	Plan       string `json:"plan,omitempty"`
	InstanceID string `json:"instanceID,omitempty"`
	// Mapping has the IDs by which HANA Cloud knows a mapping.
	Mapping *inventory.MappingIDs `json:"mapping,omitempty"`

	// Policy is empty where the control plane does not hold it.
	Policy    Policy `json:"policy,omitempty"`
	Protected bool   `json:"protected"`
	Imported  bool   `json:"imported"`
	State     State  `json:"state"`
	// Message says why the State is not Ready.
	Message string `json:"message,omitempty"`

	// Composed is the resource in the control plane that the Row was read from.
	Composed Resource `json:"composed,omitzero"`
}

// A Resource names a resource of the control plane.
type Resource struct {
	APIVersion string `json:"apiVersion,omitempty"`
	Kind       string `json:"kind,omitempty"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name"`
}

// A Policy says what becomes of a resource when its entry or its XR goes.
type Policy string

// The policies.
const (
	Delete  Policy = "Delete"
	Orphan  Policy = "Orphan"
	Observe Policy = "Observe"
)

// rowKinds are the kinds that have Rows, in the order in which an XR's are listed.
var rowKinds = []string{lifecycle.KindInstance, lifecycle.KindBinding, lifecycle.KindMapping}

// owner is what a user has applied to get the Row: the claim, or else the XR.
func (r Row) owner() Resource { return cmp.Or(r.Claim, r.Composite) }

func compareRows(a, b Row) int {
	x, y := a.owner(), b.owner()
	return cmp.Or(
		cmp.Compare(x.Namespace, y.Namespace), cmp.Compare(x.Name, y.Name), cmp.Compare(x.Kind, y.Kind),
		cmp.Compare(slices.Index(rowKinds, a.Kind), slices.Index(rowKinds, b.Kind)), cmp.Compare(a.Entry, b.Entry),
		cmp.Compare(a.Cluster, b.Cluster), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name),
		cmp.Compare(a.InstanceID, b.InstanceID), cmp.Compare(a.Composed.Name, b.Composed.Name),
	)
}
