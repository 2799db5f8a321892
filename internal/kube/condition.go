package kube

import (
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/wire"
)

// A Condition is a status condition of another controller's resource.
type Condition struct {
	Status  string
	Reason  string
	Message string
	// Current is false if the condition is missing or speaks of an older spec.
	Current bool
	// changed is when the status last did.
	changed string
}

// Since returns when the status last changed, or the zero time.
func (c Condition) Since() time.Time {
	t, _ := time.Parse(time.RFC3339, c.changed)
	return t
}

// True reports whether the condition holds, at whatever generation.
func (c Condition) True() bool { return c.Status == "True" }

// Failed reports whether the condition is false for the current spec.
func (c Condition) Failed() bool { return c.Current && c.Status == "False" }

// ConditionOf reads one condition of a resource. One that does not tell its
// generation counts as current.
func ConditionOf(body *structpb.Struct, conditionType string) Condition {
	for _, v := range wire.Get(body, "status", "conditions").GetListValue().GetValues() {
		c := v.GetStructValue()
		if wire.String(c, "type") != conditionType {
			continue
		}
		seen := wire.Get(c, "observedGeneration").GetNumberValue()
		return Condition{
			Status:  wire.String(c, "status"),
			Reason:  wire.String(c, "reason"),
			Message: wire.String(c, "message"),
			changed: wire.String(c, "lastTransitionTime"),
			Current: seen == 0 || seen >= wire.Get(body, "metadata", "generation").GetNumberValue(),
		}
	}
	return Condition{}
}
