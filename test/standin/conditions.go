package standin

import (
	"cmp"
	"fmt"
	"net/http"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/functionkyma/function-kyma/test/fake"
)

const (
	conditionReady     = "Ready"
	conditionSucceeded = "Succeeded"
	conditionShared    = "Shared"
	conditionRotating  = "CredRotationInProgress"

	// noVerb is for what happens outside any operation.
	noVerb fake.Verb = ""
)

// stems start each verb's reasons.
var stems = map[fake.Verb]string{fake.Create: "Create", fake.Update: "Update", fake.Delete: "Delete"}

// A report writes the operator's conditions for one generation of a resource.
type report struct {
	*operatorStatus
	kind       fake.Kind
	generation int64
}

func (r report) begun(verb fake.Verb, url string) outcome {
	r.OperationType, r.OperationURL = verb, url
	r.inProgress(verb)
	return polling
}

func (r report) inProgress(verb fake.Verb) {
	message := "Operation in progress"
	if verb != noVerb {
		message = fmt.Sprintf("%s is being %sd", r.kind, verb)
	}
	r.lastOperation(metav1.ConditionFalse, stems[verb]+"InProgress", message)
}

func (r report) succeeded(verb fake.Verb) {
	r.Ready = metav1.ConditionTrue
	r.lastOperation(metav1.ConditionTrue, stems[verb]+"d", fmt.Sprintf("%s was %sd", r.kind, verb))
}

// failed leaves Ready alone: it only says that the resource was provisioned. A
// call that was throttled counts as in progress.
func (r report) failed(verb fake.Verb, err error) (outcome, error) {
	if hasStatus(err, http.StatusTooManyRequests) {
		r.inProgress(verb)
	} else {
		r.lastOperation(metav1.ConditionFalse, stems[verb]+"Failed", err.Error())
	}
	return retrying, nil
}

// ended reports how an operation has ended in BTP.
func (r report) ended(op fake.Operation) {
	if op.State == fake.Succeeded {
		r.succeeded(op.Type)
		return
	}
	r.lastOperation(metav1.ConditionFalse, stems[op.Type]+"Failed", fmt.Sprintf("%s %s failed: %s", r.kind, op.Type, op.Description))
}

// recovered takes up a resource that BTP has already. Unlike a creation, it leaves subaccountID out.
func (r report) recovered(collection string, found *fake.Resource) outcome {
	op := cmp.Or(found.LastOperation, &fake.Operation{Type: fake.Create, State: fake.Succeeded})
	if found.Ready {
		r.Ready = metav1.ConditionTrue
	}
	if op.State == fake.InProgress {
		return r.begun(op.Type, collection+"/"+found.ID+"/operations/"+op.ID)
	}
	r.ended(*op)
	return outcome{}
}

// lost replaces all conditions, as the operator does when BTP answers 404.
func (r report) lost(id string) {
	if r.condition(conditionReady).Reason != "NotFound" || len(r.Conditions) > 1 {
		r.Conditions = nil
	}
	r.Ready = metav1.ConditionFalse
	r.set(conditionReady, metav1.ConditionFalse, "NotFound", id+" not found for this cluster or namespace")
}

func (r report) blocked(message string) {
	r.lastOperation(metav1.ConditionFalse, "Blocked", message)
}

func (r report) lastOperation(status metav1.ConditionStatus, reason, message string) {
	r.ObservedGeneration = r.generation
	r.set(conditionSucceeded, status, reason, message)
	if r.isReady() {
		r.set(conditionReady, metav1.ConditionTrue, "Provisioned", "")
		return
	}
	r.Ready = metav1.ConditionFalse
	r.set(conditionReady, metav1.ConditionFalse, "NotProvisioned", "")
}

func (r report) set(conditionType string, status metav1.ConditionStatus, reason, message string) {
	meta.SetStatusCondition(&r.Conditions, metav1.Condition{
		Type: conditionType, Status: status, Reason: reason, Message: message, ObservedGeneration: r.generation,
	})
}

func (s *operatorStatus) condition(conditionType string) metav1.Condition {
	return *cmp.Or(meta.FindStatusCondition(s.Conditions, conditionType), &metav1.Condition{})
}

func (s *operatorStatus) isReady() bool { return s.Ready == metav1.ConditionTrue }
