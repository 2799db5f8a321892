package census

import (
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/btp"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/reason"
)

// operatorStatus words the function's verdict on an instance or a binding as a State.
func operatorStatus(live *structpb.Struct) status {
	switch problem, ready := btp.Unready(live), kube.ConditionOf(live, "Ready"); {
	case problem == nil:
		return status{state: Ready}
	case ready.Reason == "NotFound":
		return status{Lost, problem.Message}
	case kube.ConditionOf(live, "Succeeded").Reason == "Blocked":
		return status{Pending, problem.Message}
	case !problem.Reason.InProgress():
		return status{Failed, problem.Message}
	case ready.True():
		return status{Updating, problem.Message}
	default:
		return status{Provisioning, problem.Message}
	}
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
