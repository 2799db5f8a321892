package reply

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/functionkyma/function-kyma/internal/btp"
	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
)

// ReasonDeleting is that of the Warning which announces a delete.
const ReasonDeleting = "Deleting"

const preventDeletionAdvice = "To keep it, restore its entry. To delete it and its data, remove its annotation " + inventory.AnnotationPreventDeletion

// announce warns of each service that goes now, and follows those that went earlier.
func (r *rendering) announce(outcome lifecycle.Outcome) {
	for i, item := range r.plan.Items {
		if d := outcome.Decisions[i]; d.Row == lifecycle.Retired {
			r.plan.Warn(plan.Warning{Reason: ReasonDeleting, Message: fmt.Sprintf("Deleting %s of %s: %s", whatGoes(item), item.Entry, d.Cause)})
			r.waits = append(r.waits, reason.Finding{Subject: item.Entry, Problem: *beingDeleted(item)})
		}
	}
	for _, item := range outcome.Gone {
		r.plan.Warn(btp.MadeAnew(r.plan.Observed(item.Name).TargetRef, "is created anew, and the data of instance "+item.Safeguards.ID+" is gone"))
	}
	for _, d := range r.plan.Dropped {
		if d.Body == nil {
			continue
		}
		item := inventory.ItemOf(d.Body)
		if problem := deletionFailure(item); problem != nil {
			r.hold(stored.Ledger, d.Entry, item.TargetRef, problem)
		} else {
			r.waits = append(r.waits, reason.Finding{Subject: d.Entry, About: item.TargetRef, Problem: *beingDeleted(item)})
		}
	}
}

func whatGoes(item *inventory.Item) string {
	switch t := item.Target; {
	case t.Kind == lifecycle.KindMapping:
		return fmt.Sprintf("%s (database %s into %s/%s)", item.TargetRef, t.Name, t.Cluster, cmp.Or(t.Namespace, "*"))
	case item.Seen.ID != "":
		return fmt.Sprintf("%s (%s, with its data)", item.TargetRef, item.Seen.ID)
	}
	return item.TargetRef.String()
}

func beingDeleted(item *inventory.Item) *reason.Problem {
	problem := reason.Problemf(reason.Retiring, "%s is being deleted", item.TargetRef)
	if item.Object.Synced.Failed() {
		problem.Message += ", but " + item.Object.Failure().Message
	}
	return problem
}

// deletionFailure returns the refusal to delete a service that was dropped, or nil.
func deletionFailure(item *inventory.Item) *reason.Problem {
	switch synced := kube.ConditionOf(item.Live, "Synced"); {
	case item.Object.DeleteRefused():
		advice := "It is tried again until it succeeds"
		if inventory.PreventsDeletion(item.Live) {
			advice = preventDeletionAdvice
		}
		return reason.Problemf(reason.DeletionFailed, "the cluster refuses to delete %s (%s). %s", item.TargetRef, reason.Quote(item.Object.Synced.Message), advice)
	case !kube.Deleting(item.Live):
		return nil
	case item.Target.Kind != lifecycle.KindMapping:
		return btp.DeletionRefused(item.Live)
	case synced.Failed():
		return reason.Problemf(reason.DeletionFailed, "provider-hana cannot delete %s (%s). Check the admin credentials", item.TargetRef, reason.Quote(synced.Message))
	}
	return nil
}

// dropped lists the services whose deletion is to be followed. One is listed from the
// round of its retiring mark, so that a single failed apply does not lose track of it.
func (r *rendering) dropped(outcome lifecycle.Outcome) []inventory.Dropped {
	all := slices.Clone(r.plan.Dropped)
	for i, item := range r.plan.Items {
		if outcome.Decisions[i].Retires() {
			all = append(all, inventory.Dropped{Ref: item.Ref, UID: kube.UID(item.Body), Entry: item.Entry})
		}
	}
	slices.SortFunc(all, func(a, b inventory.Dropped) int { return cmp.Compare(a.Key(), b.Key()) })
	return all
}
