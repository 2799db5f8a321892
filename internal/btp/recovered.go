package btp

import (
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/cluster"
	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
)

// recovered returns the Problem of an instance that the operator has found in BTP when it
// was to create one, or nil. It compares only names, so that may be anyone's database.
func recovered(live *structpb.Struct) *reason.Problem {
	seen := inventory.SightingOf(live)
	if !seen.Recovered {
		return nil
	}
	return reason.Problemf(reason.AlreadyExists, "%s stands for an instance that BTP had already (%s), perhaps of another offering, so it is neither changed, bound nor deleted. If it is the right one, set adopt on its entry (a claim imports it with the annotation crossplane.io/external-name). If not, remove that entry or claim, and use another name", kube.RefOf(live), seen.ID)
}

// older returns the Problem of an Object that shows a namesake which it cannot have created.
func older(item *inventory.Item) *reason.Problem {
	return reason.Problemf(reason.AlreadyExists, "%s stands for an older instance (%s) than it did before (%s), so that is not deleted. If it is the right one, set adopt on its entry (a claim imports it with the annotation crossplane.io/external-name). If the kubeconfig is for the wrong cluster, put the right one back before you change anything else", item.TargetRef, item.Seen.ID, item.Safeguards.ID)
}

// checkRecovery returns the Problem of an instance that the XR manages and has only come upon, and keeps
// it from taking a recovered one over. The creation mark goes from one that is adopted, or known by its ID.
func checkRecovery(e *plan.Entry, item *inventory.Item, m *cluster.Managed) *reason.Problem {
	manages, vouches := item != nil && item.Manages, e.Intent.Vouches
	refusal := func(problem *reason.Problem) *reason.Problem {
		if problem != nil && e.Intent.Imports && e.Intent.ProtectionInDoubt {
			// The advice to set adopt would not help: the entry has that, and waits for its protection.
			return e.SafeguardGuess()
		}
		return problem
	}
	switch {
	case !vouches && manages && item.Seen.Stranger && !hasAnotherOwner(item):
		return refusal(older(item))
	case !vouches && manages && item.Unvouched():
		return refusal(recovered(item.Live))
	case !vouches && (!manages || !item.Seen.Recovered):
		m.CreationMark = stored.AnnotationCreated
		if m.Recognize == nil {
			m.Recognize = func(existing *structpb.Struct) (bool, *reason.Problem) { return false, refusal(recovered(existing)) }
		}
	case manages && kube.Annotation(item.Live, stored.AnnotationCreated) != "":
		// An earlier XR may have set it, and server-side apply removes only what is one's own.
		m.Manifest.Annotate(stored.AnnotationCreated, "")
	}
	return nil
}

// hasAnotherOwner reports whether the instance has another XR's mark. It is then let go, which is better than held.
func hasAnotherOwner(item *inventory.Item) bool {
	ours := stored.OwnersOf(item.Declared)
	return slices.ContainsFunc(stored.OwnersOf(item.Live), func(id string) bool { return !slices.Contains(ours, id) })
}
