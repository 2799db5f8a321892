package census

import (
	"cmp"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// operatorStatus reads the conditions of an instance or a binding. Ready only means provisioned,
// and the last operation is in Succeeded. Generations are ignored, as the operator leaves
// an instance's conditions behind for good after a change that needs no call to BTP.
// See https://github.com/SAP/sap-btp-service-operator/blob/main/api/common/common.go
func operatorStatus(live *structpb.Struct) status {
	ready, last := kube.ConditionOf(live, "Ready"), kube.ConditionOf(live, "Succeeded")
	rotation, shared := kube.ConditionOf(live, "CredRotationInProgress"), kube.ConditionOf(live, "Shared")
	// Operators through v0.10.1 write Failed too.
	failed := kube.ConditionOf(live, "Failed")
	said := reason.Quote(cmp.Or(last.Message, failed.Message, last.Reason, "the operator has not seen it yet"))

	switch fails := last.Status == "False" && strings.HasSuffix(last.Reason, "Failed") || failed.True(); {
	case ready.Reason == "NotFound":
		return statusf(Lost, "it is gone from BTP (%s)", reason.Quote(cmp.Or(ready.Message, said)))
	case fails && ready.True():
		return statusf(Failed, "it works as before, but its last operation has failed (%s)", said)
	case fails:
		return status{Failed, said}
	case last.Reason == "Blocked":
		return statusf(Pending, "the operator blocks it (%s)", said)
	case rotation.True() && rotation.Message != "" && rotation.Message != rotation.Reason:
		return statusf(Failed, "its credentials still work, but it cannot rotate (%s)", reason.Quote(rotation.Message))
	case rotation.True():
		// The old credentials stay valid.
		return status{state: Ready}
	case !ready.True():
		return status{Provisioning, said}
	case !last.True():
		return status{Updating, said}
	case wire.Get(live, "spec", "shared").GetBoolValue() != shared.True() && (strings.HasSuffix(shared.Reason, "Failed") || shared.Reason == "ShareNotSupported"):
		return statusf(Failed, "it works, but is not as shared as its spec says (%s)", reason.Quote(shared.Message))
	}
	return status{state: Ready}
}

// mappingStatus reads the conditions of an InstanceMapping, which stays Ready after a failure.
func mappingStatus(live *structpb.Struct) status {
	switch synced := kube.ConditionOf(live, "Synced"); {
	case synced.Status == "False":
		return statusf(Failed, "provider-hana cannot sync it (%s)", reason.Quote(synced.Message))
	case !kube.ConditionOf(live, "Ready").True():
		return status{Provisioning, "waits for provider-hana to create the mapping"}
	}
	return status{state: Ready}
}
