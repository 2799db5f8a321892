package metrics

import (
	"github.com/functionkyma/function-kyma/internal/class"
	"github.com/functionkyma/function-kyma/internal/reason"
)

// reasons are the values of the label reason. A response can also repeat one that it
// has read, from an earlier step or from a backing XR.
var reasons = []reason.Reason{
	reason.Available, reason.InvalidInput, reason.NotGranted, reason.KubeconfigNotFound, reason.KubeconfigExpired,
	reason.KubeconfigInvalid, reason.EnvironmentBindingNotFound, reason.KymaClusterNotFound, reason.ProviderConfigNotFound,
	reason.ClusterUnreachable, reason.AccessDenied, reason.OperatorNotInstalled, reason.DeletionProtected, reason.InstanceLost,
	reason.AlreadyExists, reason.ImmutableFieldChanged, reason.DeletionPolicyRequired, reason.ProvisioningFailed, reason.UpdateFailed,
	reason.SharingFailed, reason.RotationFailed, reason.RotationOverdue, reason.RotationPolicyRequired, reason.DeletionFailed,
	reason.SyncFailed, reason.MappingFailed, reason.ServiceInstanceNotFound, reason.ServiceInstanceNotReady,
	reason.ServiceBindingNotFound, reason.ServiceBindingNotReady, reason.SecretNotFound, reason.KeyNotFound, reason.ClusterIDNotFound,
	reason.TargetNotFound, reason.AdminCredentialsIncomplete, reason.PlaintextNotAllowed, reason.InputNotFound, reason.Provisioning,
	reason.Terminating, reason.Waiting, reason.Retiring, reason.ParametersInvalid, class.PooledResourceNotFound, class.PoolTooLarge,
	class.DefinitionNotFound, class.DefinitionNotValid, class.DefinitionNotReady, class.ClassDoesNotExist, class.ClassNotReady,
	class.NoClaimableInstances, class.ResourceNotReady, other,
}
