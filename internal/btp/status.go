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
	conditionRotating  = "CredRotationInProgress"

	reasonCreateFailed = "CreateFailed"
	reasonBlocked      = "Blocked"
)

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

// unready says why an instance or a binding is not ready, or returns nil.
func unready(live *structpb.Struct, advise adviser) *reason.Problem {
	ref := kube.RefOf(live)
	ready, last := kube.ConditionOf(live, conditionReady), kube.ConditionOf(live, conditionSucceeded)
	// Operators through v0.10.1 write Failed too.
	failed := kube.ConditionOf(live, conditionFailed)
	hasFailed := last.Failed() && strings.HasSuffix(last.Reason, "Failed") || failed.Current && failed.True()
	said := reason.Quote(cmp.Or(last.Message, failed.Message, last.Reason, "the operator has not seen it yet"))

	switch {
	case kube.Deleting(live) && hasFailed && ref.Kind == InstanceKind.Kind:
		return reason.Problemf(reason.DeletionFailed, "BTP cannot delete %s (%s). The delete cannot be called off: once that cause is gone, so is its data", ref, said)
	case kube.Deleting(live) && hasFailed:
		return reason.Problemf(reason.DeletionFailed, "BTP cannot delete %s (%s). It is tried again", ref, said)
	case kube.Deleting(live) && ref.Kind == InstanceKind.Kind:
		return reason.Problemf(reason.Terminating, "%s is being deleted, which can no longer be stopped. %s", ref, cluster.LastChance)
	case kube.Deleting(live):
		return reason.Problemf(reason.Terminating, "%s is being deleted", ref)
	case hasFailed && provisioned(live):
		return reason.Problemf(reason.UpdateFailed, "BTP did not update %s, which works as before (%s). Correct or undo the change", ref, said)
	case hasFailed:
		return reason.Problemf(reason.ProvisioningFailed, "BTP did not create %s (%s). Check the parameters, the plan and the subaccount's entitlements, or %s", ref, said, advise("correct its other fields", "serviceOfferingName", "serviceInstanceName"))
	case rotating(live):
		return nil
	case last.Failed() && secretNameIsTaken(live):
		return reason.Problemf(reason.AlreadyExists, "%s is blocked (%s). To go on, %s", ref, said, advise("set another secretName", "secretName"))
	case goneFromBTP(live):
		return reason.Problemf(reason.ProvisioningFailed, "%s is gone from BTP (%s). Restore it there, or delete it in the cluster to get a new, empty one", ref, reason.Quote(cmp.Or(ready.Message, said)))
	case last.True() && (!last.Current || !ready.Current):
		return reason.Problemf(reason.Provisioning, "%s waits for the operator to see its new spec", ref)
	case !last.True() || !ready.True() || idOf(live) == "":
		return reason.Problemf(reason.Provisioning, "%s is not ready yet (%s)", ref, said)
	}
	return nil
}

func idOf(live *structpb.Struct) string {
	if wire.String(live, "kind") == BindingKind.Kind {
		return wire.String(live, "status", "bindingID")
	}
	return wire.String(live, "status", "instanceID")
}
