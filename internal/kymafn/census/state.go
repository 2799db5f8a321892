package census

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/functionkyma/function-kyma/internal/btp"
	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
)

// A State says in one word how a resource is. Scripts rely on them: add, never rename.
type State string

// The states.
const (
	Ready State = "Ready"
	// Pending is for a resource that its entry has not started to create.
	Pending      State = "Pending"
	Provisioning State = "Provisioning"
	Updating     State = "Updating"
	// Failed is for the last operation. A resource whose update has failed still works.
	Failed State = "Failed"
	// Unreachable and Paused say that all else is as it was last seen.
	Unreachable State = "Unreachable"
	Paused      State = "Paused"
	// NotFound is for an observed resource that does not exist.
	NotFound State = "NotFound"
	// Unmanaged is for a resource that exists, and that the XR leaves alone.
	Unmanaged State = "Unmanaged"
	// Stranded is for a protected instance that no entry asks for any more.
	Stranded State = "Stranded"
	// Retiring is for a resource whose deletion is decided, and has not begun.
	Retiring       State = "Retiring"
	Deleting       State = "Deleting"
	DeletionFailed State = "DeletionFailed"
	// Lost is for a protected or imported instance that is gone, and for anything that is gone from BTP.
	Lost State = "Lost"
	// Unknown is for an instance of which nothing but its Record is left.
	Unknown State = "Unknown"
)

// A status is a State and its reason. The zero value says nothing, so that the next check can.
type status struct {
	state   State
	message string
}

func statusf(s State, format string, args ...any) status {
	return status{s, fmt.Sprintf(format, args...)}
}

var gone = status{Lost, "it is gone, and is not created anew"}

// connectionFailures are the reasons for which an Object learns nothing of its target.
var connectionFailures = []reason.Reason{reason.ClusterUnreachable, reason.AccessDenied, reason.KubeconfigInvalid, reason.KubeconfigNotFound, reason.ProviderConfigNotFound}

// statusOf returns what matters most about a service. Its Record may be nil.
func statusOf(x *composite, item *inventory.Item, record *lifecycle.Record) status {
	s := cmp.Or(loss(item, record), deletion(item), retirement(x, item), outage(item), standing(item), health(item))
	if s.state == Ready && item.Manages && record != nil && record.Protected && record.Entry == "" {
		return status{Stranded, "it is protected, and stays, though no entry asks for it"}
	}
	return s
}

func loss(item *inventory.Item, record *lifecycle.Record) status {
	switch seen := item.Seen; {
	case record == nil:
	case item.Object.TargetIsAbsent():
		return gone
	case item.Live != nil && seen.ID != record.ID && (seen.ID != "" || seen.UID != record.Target.UID):
		return status{Lost, "it is gone, and another instance has its name"}
	}
	return status{}
}

// goesWithIt reports whether to delete the composed resource deletes its target, protection included.
func goesWithIt(item *inventory.Item) bool {
	return item.Armed && !item.Safeguards.Disarmed && !item.Undeletable
}

func deletion(item *inventory.Item) status {
	isMapping, synced := item.Target.Kind == lifecycle.KindMapping, kube.ConditionOf(item.Live, "Synced")
	// To delete an InstanceMapping that orphans leaves the mapping in HANA Cloud.
	switch begun := kube.Deleting(item.Live) && (!isMapping || item.Armed); {
	case !begun && !item.Deleting:
		return status{}
	case !begun && !goesWithIt(item):
		return statusf(Unmanaged, "%s is being deleted, and leaves it as it is", item.Ref)
	case item.Object.DeleteRefused():
		return statusf(DeletionFailed, "the cluster refuses to delete it (%s)", reason.Quote(item.Object.Synced.Message))
	case outage(item) != status{}:
		return status{Deleting, "it is being deleted, but " + outage(item).message}
	case begun && isMapping && synced.Failed():
		return statusf(DeletionFailed, "provider-hana cannot delete it (%s)", reason.Quote(synced.Message))
	case begun && !isMapping && btp.DeletionRefused(item.Live) != nil:
		return status{DeletionFailed, btp.DeletionRefused(item.Live).Message}
	}
	return status{Deleting, "it is being deleted"}
}

func retirement(x *composite, item *inventory.Item) status {
	if cause := kube.Annotation(item.Body, stored.AnnotationRetiring); cause != "" {
		return statusf(Retiring, "it is about to be deleted: %s", reason.Quote(cause))
	}
	if x.deleted && goesWithIt(item) {
		return status{Retiring, "its XR is deleted, and it follows once nothing uses it"}
	}
	return status{}
}

// outage reads Synced, as an Object stays Ready and keeps its last view of the target through any failure.
func outage(item *inventory.Item) status {
	switch synced := kube.ConditionOf(item.Body, "Synced"); {
	case synced.Reason == "ReconcilePaused":
		return statusf(Paused, "%s is paused", item.Ref)
	case !item.IsObject() || synced.Status != "False":
		return status{}
	}
	if failure := item.Object.Failure(); slices.Contains(connectionFailures, failure.Reason) {
		return status{Unreachable, failure.Message}
	}
	return status{}
}

// standing is for a resource that the entry asks for, and does not manage.
func standing(item *inventory.Item) status {
	switch o := item.Object; {
	case item.Manages && item.Seen.Stranger:
		return status{Unmanaged, "its connection now shows another instance of this name, which is not deleted unless its entry adopts it"}
	case item.Manages && item.Unvouched():
		return status{Unmanaged, "the operator has recovered an instance that BTP had already, so it is left alone until its entry adopts it"}
	case item.Manages:
	case observes(item) && o.TargetIsAbsent():
		return status{NotFound, "it does not exist, and its entry only observes it"}
	case observes(item):
	case item.Live != nil:
		return status{Unmanaged, "it exists, and the XR does not manage it: see the XR's condition " + reason.ConditionType}
	case o.TargetIsAbsent():
		return status{Pending, "it does not exist yet: if this lasts, see the XR's condition " + reason.ConditionType}
	case !o.Synced.Failed():
		return status{Pending, "waits for provider-kubernetes to check that the name is free"}
	}
	return status{}
}

// health is what the controllers say of a resource in a cluster that can be reached.
func health(item *inventory.Item) status {
	o := item.Object
	switch {
	case o.Synced.Failed() && !o.SecretIsAbsent():
		return status{Failed, o.Failure().Message}
	case item.Live == nil && observes(item):
		return status{Pending, "waits for provider-kubernetes to look at it"}
	case item.Live == nil:
		return status{Provisioning, "waits for provider-kubernetes to create it"}
	}

	s := operatorStatus(item.Live)
	if item.Target.Kind == lifecycle.KindMapping {
		s = mappingStatus(item.Live)
	}
	switch {
	case s.state != Ready:
		// A binding has no Secret until it is ready, so that is no failure yet.
	case o.SecretIsAbsent():
		return statusf(Failed, "its Secret %s does not exist", o.SecretName())
	case item.IsObject() && !o.Synced.Current:
		return status{Updating, "waits for provider-kubernetes to apply a change"}
	}
	return s
}
