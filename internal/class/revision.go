package class

import (
	"encoding/json"
	"reflect"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/apis/v1alpha1"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// Revision is equal for equal offers. It starts with a letter, so YAML reads it as text.
func (o Offer) Revision() string {
	const length = 9
	text, _ := json.Marshal(wire.Value(o).AsInterface()) // It came from JSON. The keys come out sorted.
	return "r" + stored.Digest(string(text))[:length]
}

// serves reports whether two offers make the same kind of thing. If not, a claim
// that moved would get credentials for something new, and empty.
func (o Offer) serves(other Offer) bool {
	return (o.Pool == nil) == (other.Pool == nil) && o.kind().GroupKind() == other.kind().GroupKind() && o.Type.Scope == other.Type.Scope &&
		reflect.DeepEqual(o.composition(), other.composition())
}

// composition is what picks the Composition. Under another, Crossplane would delete what
// that does not name.
func (o Offer) composition() (choice v1alpha1.CompositionChoice) {
	if o.Crossplane != nil {
		choice = o.Crossplane.CompositionChoice
	}
	choice.CompositionUpdatePolicy = ""
	return choice
}

// Move changes a claim's terms to its class as that is now, if the claim or the class asks
// for it. Behind is nil if the stored terms are current.
func (c *Catalog) Move(e *plan.Entry, t *Terms, today Class, claim v1alpha1.ClassClaimSpec) (moved bool, behind *reason.Problem) {
	from, to := t.Revision(), today.Revision()
	switch {
	case from == to:
		return false, nil
	case !t.serves(today.Offer):
		return false, reason.Problemf(ClassIncompatible, "the claim stays at revision %s, as the class now makes another kind of thing, or with another Composition: to get that, make a new claim, which starts empty", from)
	case !today.MovesClaims && claim.ClassRevision != to:
		return false, reason.Problemf(ClassChanged, "the claim has revision %s of its class: to move it on, set spec.classRevision to %s", from, to)
	}
	next := *t
	next.Offer, next.Earlier = today.Offer, fromClass(e)
	parameters, invalid := c.Parameters(&next, claim.Parameters)
	if invalid != nil {
		// Under its old terms the claim goes on working.
		return false, reason.Problemf(reason.ParametersInvalid, "the claim stays at revision %s until its parameters fit %s: %s", from, to, invalid.Message)
	}
	if t.Crossplane != nil && claim.ClassRevision != to {
		// Nothing keeps what the provisioned XR's own Composition drops for another value.
		if !wire.Covers(structpb.NewStructValue(parameters), c.defaulted(t.Schema, claim.Parameters)) {
			return false, reason.Problemf(ClassChanged, "the claim stays at revision %s, as a default that it relies on has changed, which may delete something: write the old value in spec.parameters, or accept the new one by setting spec.classRevision to %s", from, to)
		}
	}
	*t = next
	return true, reason.Problemf(reason.Provisioning, "moves to revision %s", to)
}
