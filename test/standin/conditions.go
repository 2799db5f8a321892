package standin

import (
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	conditionReady     = "Ready"
	conditionSucceeded = "Succeeded"
	conditionShared    = "Shared"
	conditionRotating  = "CredRotationInProgress"

	reasonNotFound = "NotFound"
)

// wording has the stem of each verb's reasons, and its past participle.
var wording = map[Verb]struct{ stem, done string }{
	Create: {"Create", "created"},
	Update: {"Update", "updated"},
	Delete: {"Delete", "deleted"},
}

// A report writes the operator's conditions for one generation of a resource.
type report struct {
	*operatorStatus
	kind       Kind
	generation int64
}

func (r report) begun(verb Verb, url string) {
	r.OperationType, r.OperationURL = verb, url
	r.lastOperation(metav1.ConditionFalse, wording[verb].stem+"InProgress", fmt.Sprintf("%s is being %s", r.kind, wording[verb].done))
}

func (r report) succeeded(verb Verb) {
	r.Ready, r.SubaccountID = metav1.ConditionTrue, subaccountID
	r.lastOperation(metav1.ConditionTrue, wording[verb].stem+"d", fmt.Sprintf("%s was %s", r.kind, wording[verb].done))
}

// failed leaves Ready alone: it only says that the resource was provisioned.
func (r report) failed(verb Verb, err error) {
	r.lastOperation(metav1.ConditionFalse, wording[verb].stem+"Failed", fmt.Sprintf("%s %s failed: %v", r.kind, verb, err))
}

// lost replaces all conditions, as the operator does when BTP answers 404.
func (r report) lost() {
	if !r.isLost() {
		r.Ready, r.Conditions = metav1.ConditionFalse, nil
		r.set(conditionReady, metav1.ConditionFalse, reasonNotFound, fmt.Sprintf("%s %s not found", r.kind, r.InstanceID))
	}
}

func (r report) isLost() bool {
	ready := meta.FindStatusCondition(r.Conditions, conditionReady)
	return ready != nil && ready.Reason == reasonNotFound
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

func (s *operatorStatus) isReady() bool { return s.Ready == metav1.ConditionTrue }
