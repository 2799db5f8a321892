package kube

import (
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/wire"
)

// The actions that managementPolicies can list.
const (
	ActionAll            = "*"
	ActionObserve        = "Observe"
	ActionCreate         = "Create"
	ActionUpdate         = "Update"
	ActionLateInitialize = "LateInitialize"
	ActionDelete         = "Delete"
)

const deletionOrphan = "Orphan"

// Policies say what the provider of a Crossplane managed resource may do.
type Policies struct {
	// Management allows everything while it is empty.
	Management []string `json:"managementPolicies,omitempty"`
	// Deletion exists only in cluster-scoped kinds.
	Deletion string `json:"deletionPolicy,omitempty"`
}

func (p Policies) allowsAll() bool {
	return len(p.Management) == 0 || slices.Contains(p.Management, ActionAll)
}

// Allows reports whether managementPolicies include an action.
func (p Policies) Allows(action string) bool {
	return p.allowsAll() || slices.Contains(p.Management, action)
}

// ObserveOnly reports whether the provider only reads.
func (p Policies) ObserveOnly() bool { return slices.Equal(p.Management, []string{ActionObserve}) }

// Deletes reports whether deleting the managed resource deletes what it manages.
// A list that names Delete overrules deletionPolicy.
func (p Policies) Deletes() bool {
	if p.allowsAll() {
		return p.Deletion != deletionOrphan
	}
	return p.Allows(ActionDelete)
}

// Deleting returns the Policies with deletion turned on or off. What else they
// forbid stays forbidden, as far as Crossplane supports the combination.
func (p Policies) Deleting(deletes, clusterScoped bool) Policies {
	var out Policies
	if clusterScoped {
		out.Deletion = deletionOrphan
		if deletes {
			out.Deletion = ActionDelete
		}
	}
	creates, updates := p.Allows(ActionCreate), p.Allows(ActionUpdate)
	switch {
	case p.Management == nil && clusterScoped:
	case updates && (deletes || creates && clusterScoped):
		out.Management = []string{ActionAll}
	case updates && creates:
		out.Management = []string{ActionObserve, ActionCreate, ActionUpdate, ActionLateInitialize}
	case p.Deletes() == deletes:
		out.Management = p.Management
	case deletes && creates:
		out.Management = append(slices.Clip(p.Management), ActionDelete)
	case deletes:
		out.Management = []string{ActionObserve, ActionDelete}
	case creates:
		out.Management = slices.DeleteFunc(slices.Clone(p.Management), func(action string) bool { return action == ActionDelete })
	default:
		// With Observe alone, the resource would no longer count as managed by us.
		out.Management = []string{ActionObserve, ActionLateInitialize}
	}
	return out
}

// SetIn returns a managed resource's spec with these Policies.
func (p Policies) SetIn(spec *structpb.Struct) *structpb.Struct {
	for name, v := range wire.Encode(p).GetFields() {
		spec = wire.With(spec, v, name)
	}
	return spec
}
