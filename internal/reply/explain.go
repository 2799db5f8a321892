package reply

import (
	"cmp"

	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/reason"
)

// explain says why an Item that no entry declares is still there. An entry that is
// held has said so itself, and what stays for good is no news.
func (r *rendering) explain(item *inventory.Item, d lifecycle.Decision) {
	if d.Row == lifecycle.NotSure {
		r.blocks = append(r.blocks, reason.Finding{Subject: d.About.Subject, About: item.TargetRef, Problem: reason.Problem{Reason: reason.InputNotFound, Message: d.About.Missing}})
	} else if d.Row == lifecycle.Undeletable {
		r.hold(item.Name, item.Entry, item.TargetRef, reason.Problemf(reason.DeletionFailed, "the operator refuses to delete %s, which is marked with \"prevent deletion\". %s", item.TargetRef, preventDeletionAdvice))
	} else if problem := r.waitsFor(item, d); problem != nil {
		r.waits = append(r.waits, reason.Finding{Subject: cmp.Or(item.Entry, item.Name), About: item.TargetRef, Problem: *problem})
	}
}

func (r *rendering) waitsFor(item *inventory.Item, d lifecycle.Decision) *reason.Problem {
	retiring := func(format string, args ...any) *reason.Problem {
		return reason.Problemf(reason.Retiring, "%s "+format, append([]any{item.TargetRef}, args...)...)
	}
	switch d.Row {
	case lifecycle.HandedOver:
		return retiring("is being handed over to %s", cmp.Or(d.About, &lifecycle.Intent{Subject: "another step"}).Subject)
	case lifecycle.NoLongerOurs:
		return retiring("is no longer this composite resource's, and is let go")
	case lifecycle.Spared, lifecycle.UsedOrphan:
		return retiring("is being orphaned")
	case lifecycle.PerhapsMeant:
		return perhapsMeant(item, d.About)
	case lifecycle.OtherStepHasIt:
		return retiring("stays until it is known whether another step's resource of that name is the same one")
	case lifecycle.Lifted:
		return retiring("is no longer protected")
	case lifecycle.Used:
		if item.Role == lifecycle.Service && item.Manages {
			return retiring("stays until %s no longer uses it", r.nameOf(d.User))
		}
	case lifecycle.Bound:
		return retiring("stays while %s may refer to it. Once that is removed it is deleted, with its data: to keep it, restore its entry", r.nameOf(d.User))
	case lifecycle.UsedByOthers:
		return retiring("stays until %s no longer uses it", cmp.Or(d.User, "what has a Usage of "+item.Ref.String()))
	case lifecycle.Retiring:
		return retiring("is about to be deleted (%s)", d.Cause)
	case lifecycle.UserTerminating:
		return reason.Problemf(reason.Retiring, "%s is being deleted, and what it uses goes after it", item.User)
	case lifecycle.NoCause:
		return retiring("is not what its entry names, and stays: give it an entry of its own, or delete %s by hand, and its data with it", item.Ref)
	default:
	}
	return nil
}

func perhapsMeant(item *inventory.Item, by *lifecycle.Intent) *reason.Problem {
	if by.Manages && by.Aim.Sure() && by.Aim.UID != "" && by.Aim.UID == item.Target.UID {
		return reason.Problemf(reason.ImmutableFieldChanged, "%s is also what %s means, so it stays: restore this entry with deletionPolicy Orphan, and then remove it", item.TargetRef, by.Subject)
	}
	problem := reason.Problemf(reason.Retiring, "%s stays until it is known whether %s means the same one", item.TargetRef, by.Subject)
	if by.Missing != "" {
		problem.Message += " (" + by.Missing + ")"
	}
	return problem
}

// nameOf names what a key stands for. Any other text comes back as it is.
func (r *rendering) nameOf(key string) string {
	if item := r.plan.WithKey(key); item != nil {
		return item.TargetRef.String()
	}
	if end, known := r.plan.End(key); known {
		return end.Ref.String()
	}
	return key
}
