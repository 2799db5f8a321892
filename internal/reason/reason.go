// Package reason has the words in which the function says why an XR is not ready.
package reason

import (
	"fmt"
	"strings"

	"github.com/functionkyma/function-kyma/internal/fault"
)

// ConditionType is the one condition that says why an XR is not ready.
const ConditionType = "ServicesReady"

// ConditionLimited says whether all of a KymaCluster's grants list services.
const ConditionLimited = "ServicesLimited"

// A Reason is a reason of ServicesReady. Users rely on them: add, never rename.
type Reason string

// The reasons. docs/troubleshooting.md explains each.
const (
	Available    Reason = "Available"
	InvalidInput Reason = "InvalidInput"

	NotGranted                 Reason = "NotGranted"
	KubeconfigNotFound         Reason = "KubeconfigNotFound"
	KubeconfigExpired          Reason = "KubeconfigExpired"
	KubeconfigInvalid          Reason = "KubeconfigInvalid"
	EnvironmentBindingNotFound Reason = "EnvironmentBindingNotFound"
	KymaClusterNotFound        Reason = "KymaClusterNotFound"
	ProviderConfigNotFound     Reason = "ProviderConfigNotFound"
	ClusterUnreachable         Reason = "ClusterUnreachable"
	AccessDenied               Reason = "AccessDenied"
	OperatorNotInstalled       Reason = "OperatorNotInstalled"

	DeletionProtected Reason = "DeletionProtected"
	InstanceLost      Reason = "InstanceLost"

	AlreadyExists              Reason = "AlreadyExists"
	ImmutableFieldChanged      Reason = "ImmutableFieldChanged"
	DeletionPolicyRequired     Reason = "DeletionPolicyRequired"
	ProvisioningFailed         Reason = "ProvisioningFailed"
	UpdateFailed               Reason = "UpdateFailed"
	SharingFailed              Reason = "SharingFailed"
	RotationFailed             Reason = "RotationFailed"
	RotationOverdue            Reason = "RotationOverdue"
	RotationPolicyRequired     Reason = "RotationPolicyRequired"
	DeletionFailed             Reason = "DeletionFailed"
	SyncFailed                 Reason = "SyncFailed"
	MappingFailed              Reason = "MappingFailed"
	ServiceInstanceNotFound    Reason = "ServiceInstanceNotFound"
	ServiceInstanceNotReady    Reason = "ServiceInstanceNotReady"
	ServiceBindingNotFound     Reason = "ServiceBindingNotFound"
	ServiceBindingNotReady     Reason = "ServiceBindingNotReady"
	SecretNotFound             Reason = "SecretNotFound"
	KeyNotFound                Reason = "KeyNotFound"
	ClusterIDNotFound          Reason = "ClusterIDNotFound"
	TargetNotFound             Reason = "TargetNotFound"
	AdminCredentialsIncomplete Reason = "AdminCredentialsIncomplete"
	PlaintextNotAllowed        Reason = "PlaintextNotAllowed"
	InputNotFound              Reason = "InputNotFound"

	Provisioning Reason = "Provisioning"
	Terminating  Reason = "Terminating"
	Waiting      Reason = "Waiting"
	Retiring     Reason = "Retiring"

	// ParametersInvalid is of a ClassClaim, and NoEditNeeded of the condition Stalled.
	ParametersInvalid Reason = "ParametersInvalid"
	NoEditNeeded      Reason = "NoEditNeeded"
)

// TakesAnEdit reports whether the reason lasts until the XR, its claim or its Composition is edited.
func (r Reason) TakesAnEdit() bool {
	switch r {
	case InvalidInput, ParametersInvalid, ImmutableFieldChanged, DeletionProtected, DeletionPolicyRequired, RotationPolicyRequired, PlaintextNotAllowed:
		return true
	default:
		return false
	}
}

// rank orders reasons from cause to consequence.
func (r Reason) rank() int {
	switch r {
	case NotGranted, KubeconfigNotFound, KubeconfigExpired, KubeconfigInvalid, EnvironmentBindingNotFound,
		KymaClusterNotFound, ProviderConfigNotFound, ClusterUnreachable, AccessDenied, OperatorNotInstalled:
		return 0
	case DeletionProtected, InstanceLost:
		return 1
	case Provisioning, Terminating:
		return 3
	case Waiting:
		return 4
	case Retiring:
		return 5
	default:
		return 2
	}
}

// InProgress reports whether the reason passes without anyone's help.
func (r Reason) InProgress() bool { return r.rank() >= Provisioning.rank() }

// A Problem is why something is not ready, and what to do about it. Its
// message never holds a credential.
type Problem struct {
	Reason  Reason `json:"reason"`
	Message string `json:"message"`
}

// Problemf returns a Problem with a formatted message.
func Problemf(r Reason, format string, args ...any) *Problem {
	return &Problem{Reason: r, Message: fmt.Sprintf(format, args...)}
}

// Quote bounds another system's message and makes it one line.
func Quote(message string) string {
	const limit = 600
	return strings.TrimRight(strings.Join(strings.Fields(fault.Clip(message, limit)), " "), ". ")
}
