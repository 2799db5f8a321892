// Package btp declares the ServiceInstances and ServiceBindings of the SAP BTP
// operator, and reads their state.
package btp

import (
	"cmp"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/cluster"
	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// Group is the operator's API group.
const Group = inventory.OperatorGroup

// The operator's kinds.
var (
	InstanceKind = kube.Ref{APIVersion: Group + "/v1", Kind: lifecycle.KindInstance}
	BindingKind  = kube.Ref{APIVersion: Group + "/v1", Kind: lifecycle.KindBinding}
)

// Ready only means provisioned. The last operation is in Succeeded.
// See https://github.com/SAP/sap-btp-service-operator/blob/main/api/common/common.go
const (
	conditionReady     = "Ready"
	conditionSucceeded = "Succeeded"
	conditionFailed    = "Failed"
	conditionShared    = "Shared"
	conditionRotating  = "CredRotationInProgress"

	reasonCreateFailed = "CreateFailed"
	reasonUpdateFailed = "UpdateFailed"
	reasonUpdating     = "UpdateInProgress"
	reasonBlocked      = "Blocked"
	// These two stand outside any operation: the operator has no usable credentials; BTP has throttled it.
	reasonCannotCall = "Failed"
	reasonThrottled  = "InProgress"
)

// forceUpdate has the operator send an instance's spec again. It cannot create one.
const forceUpdate = `kubectl patch --subresource status --type merge --patch '{"status": {"forceReconcile": true}}'`

// provisioned reports whether the resource exists in BTP and can be used. The
// old credentials of a binding stay valid while it rotates.
func provisioned(live *structpb.Struct) bool {
	return kube.ConditionOf(live, conditionReady).True() || rotating(live)
}

func rotating(live *structpb.Struct) bool { return kube.ConditionOf(live, conditionRotating).True() }

// failedToCreate reports whether BTP has nothing that a change could harm.
func failedToCreate(live *structpb.Struct) bool {
	return !provisioned(live) && kube.ConditionOf(live, conditionSucceeded).Reason == reasonCreateFailed
}

// secretNameIsTaken reports whether a binding is blocked by someone else's Secret.
func secretNameIsTaken(live *structpb.Struct) bool {
	last := kube.ConditionOf(live, conditionSucceeded)
	return last.Reason == reasonBlocked && (strings.Contains(last.Message, "already taken") || strings.Contains(last.Message, "belongs to another"))
}

// goneFromBTP reports whether the operator has looked for the resource there in vain.
func goneFromBTP(live *structpb.Struct) bool {
	return kube.ConditionOf(live, conditionReady).Reason == "NotFound"
}

// An adviser is plan.Entry's Advise.
type adviser func(edit string, fields ...string) string

// elsewhere is the adviser for a resource that the entry only reads.
func elsewhere(edit string, _ ...string) string { return edit + " where it is declared" }

// DeletionRefused returns the Problem of an instance or a binding that BTP refuses
// to delete, or nil.
func DeletionRefused(live *structpb.Struct) *reason.Problem {
	if problem := unready(live, elsewhere); kube.Deleting(live) && problem.Reason == reason.DeletionFailed {
		return problem
	}
	return nil
}

// Unready says why an instance or a binding is not as its spec says, or returns nil.
func Unready(live *structpb.Struct) *reason.Problem {
	return cmp.Or(unready(live, elsewhere), sharingProblem(live))
}

// A status is what the operator says of an instance or a binding.
type status struct {
	live        *structpb.Struct
	ref         kube.Ref
	ready, last kube.Condition
	failed      bool
	// refused is true if BTP is known to have failed the update to an instance's present spec.
	refused bool
	// said is the operator's message, fit to be quoted.
	said string
}

func statusOf(live *structpb.Struct) status {
	s := status{live: live, ref: kube.RefOf(live), ready: kube.ConditionOf(live, conditionReady), last: kube.ConditionOf(live, conditionSucceeded)}
	if s.ref.Kind == InstanceKind.Kind && s.ready.True() && (!s.last.True() || !s.last.Current) && !kube.Deleting(live) {
		s.catchUp()
	}
	// Operators through v0.10.1 write Failed too.
	failed := kube.ConditionOf(live, conditionFailed)
	s.failed = s.last.Failed() && strings.HasSuffix(s.last.Reason, "Failed") || failed.Current && failed.True()
	s.said = reason.Quote(cmp.Or(s.last.Message, failed.Message, s.last.Reason, "the operator has not seen it yet"))
	return s
}

// unready says why an instance or a binding is not ready, or returns nil.
func unready(live *structpb.Struct, advise adviser) *reason.Problem {
	switch s := statusOf(live); {
	case kube.Deleting(live):
		return s.terminating()
	case rotating(live):
		return s.rotationFailure()
	case s.failed:
		return s.failure(advise)
	case s.last.Failed() && secretNameIsTaken(live):
		return reason.Problemf(reason.AlreadyExists, "%s is blocked (%s). To go on, free that name, or %s", s.ref, s.said, advise("set another secretName", "secretName"))
	case goneFromBTP(live) && s.ref.Kind == InstanceKind.Kind:
		return reason.Problemf(reason.ProvisioningFailed, "%s is gone from BTP (%s). %s, or delete it in the cluster to get a new, empty one", s.ref, reason.Quote(cmp.Or(s.ready.Message, s.said)), ifRestored)
	case goneFromBTP(live):
		return reason.Problemf(reason.ProvisioningFailed, "%s is gone from BTP (%s), and the operator does not take that back. Once its instance is ready, delete it in the cluster, or delete its claim and apply that again, to get new credentials", s.ref, reason.Quote(cmp.Or(s.ready.Message, s.said)))
	case s.last.True() && (!s.last.Current || !s.ready.Current):
		return reason.Problemf(reason.Provisioning, "%s waits for the operator to see its new spec", s.ref)
	case !s.last.True() || !s.ready.True() || idOf(live) == "":
		return reason.Problemf(reason.Provisioning, "%s is not ready yet (%s)", s.ref, s.said)
	}
	return nil
}

// ifRestored is the only way in which the operator takes back that an instance is gone.
const ifRestored = "If BTP has it again, run " + forceUpdate + " on it"

func (s status) terminating() *reason.Problem {
	switch instance := s.ref.Kind == InstanceKind.Kind; {
	case s.failed && instance:
		return reason.Problemf(reason.DeletionFailed, "BTP cannot delete %s (%s). The delete cannot be called off: once that cause is gone, so is its data", s.ref, s.said)
	case s.failed:
		return reason.Problemf(reason.DeletionFailed, "BTP cannot delete %s (%s). It is tried again", s.ref, s.said)
	case instance:
		return reason.Problemf(reason.Terminating, "%s is being deleted, which can no longer be stopped. %s", s.ref, cluster.LastChance)
	}
	return reason.Problemf(reason.Terminating, "%s is being deleted", s.ref)
}

func (s status) failure(advise adviser) *reason.Problem {
	const resend = "change any field or parameter, such as by adding to customTags"
	why := reason.ProvisioningFailed
	if provisioned(s.live) {
		why = reason.UpdateFailed
	}
	switch {
	case s.last.Reason == reasonCannotCall && s.ref.Kind == InstanceKind.Kind:
		return reason.Problemf(why, "the operator cannot call BTP for %s (%s). Mend its credentials in that cluster. To clear this after that, %s", s.ref, s.said, resend)
	case s.last.Reason == reasonCannotCall:
		return reason.Problemf(why, "the operator cannot call BTP for %s (%s). Mend its credentials in that cluster", s.ref, s.said)
	case why == reason.ProvisioningFailed:
		return reason.Problemf(why, "BTP did not create %s (%s). Check the parameters, the plan and the subaccount's entitlements, or %s", s.ref, s.said, advise("correct its other fields", "serviceOfferingName", "serviceInstanceName"))
	case s.updateWasSent():
		return reason.Problemf(why, "BTP did not update %s, which works as before (%s). Correct or undo the change. The operator sends an update only once: to send this one again, %s", s.ref, s.said, resend)
	}
	return reason.Problemf(reason.UpdateFailed, "BTP did not update %s, which works as before (%s). Correct or undo the change", s.ref, s.said)
}

func idOf(live *structpb.Struct) string {
	if wire.String(live, "kind") == BindingKind.Kind {
		return wire.String(live, "status", "bindingID")
	}
	return wire.String(live, "status", "instanceID")
}
