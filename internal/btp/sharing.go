package btp

import (
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// The outcome of a share is in the condition Shared alone.
const (
	reasonShareFailed   = "ShareFailed"
	reasonUnshareFailed = "UnShareFailed"
	reasonShareRefused  = "ShareNotSupported"
)

// sharingProblem says why an instance is not as shared as its spec says, or returns nil.
func sharingProblem(live *structpb.Struct) *reason.Problem {
	wanted, shared := wire.Get(live, "spec", "shared").GetBoolValue(), kube.ConditionOf(live, conditionShared)
	switch ref, said := kube.RefOf(live), reason.Quote(shared.Message); {
	case wanted == shared.True():
		return nil
	case shared.Reason == reasonShareRefused:
		return reason.Problemf(reason.SharingFailed, `BTP refuses to share %s (%s). Remove shared. The operator never tries again, unless you run kubectl edit --subresource status on it and remove the condition Shared`, ref, said)
	case shared.Reason == reasonShareFailed:
		return reason.Problemf(reason.SharingFailed, "BTP did not share %s (%s). It is tried again", ref, said)
	case shared.Reason == reasonUnshareFailed:
		return reason.Problemf(reason.SharingFailed, "BTP did not stop sharing %s (%s). Remove the instances that refer to it, or set shared again", ref, said)
	case wanted:
		return reason.Problemf(reason.Provisioning, "%s is being shared", ref)
	default:
		return reason.Problemf(reason.Provisioning, "%s is still shared", ref)
	}
}

// checkSharing keeps an instance from being created that the operator would update for
// ever, and warns of one that exists.
func (c *care) checkSharing(in v1beta1.Instance) {
	const fault = "has both shared and watchParametersFromChanges, with which the operator updates it for ever: remove one of them"
	if !isTrue(in.Shared) || !isTrue(in.WatchParametersFromChanges) {
		return
	}
	ref := c.m.Manifest.Ref()
	if c.item != nil && c.item.Manages {
		c.e.Warn(plan.Warning{Reason: "UpdatesForEver", Message: ref.String() + " " + fault})
	} else if c.m.IfAbsent == nil {
		c.m.IfAbsent = reason.Problemf(reason.InvalidInput, "%s is not created, as it %s", ref, fault)
	}
}
