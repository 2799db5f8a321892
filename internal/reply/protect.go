package reply

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/functionkyma/function-kyma/internal/btp"
	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/usage"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// protectionSubject stands for the entry in findings on the XR as a whole.
const protectionSubject = "deletionProtection"

// protect lays the Safeguards over the instances, and desires the ledger and the guards.
func (r *rendering) protect(outcome lifecycle.Outcome) {
	settled := r.safeguard(outcome)
	protected := slices.DeleteFunc(slices.Clone(outcome.Records), func(r lifecycle.Record) bool { return !r.Protected })
	for _, role := range outcome.Guards {
		switch role {
		case lifecycle.Ledger:
			r.own(stored.Ledger, inventory.Ledger{Records: outcome.Records, Dropped: r.dropped(outcome)}.Manifest(r.plan.XR))
		case lifecycle.Guard:
			r.own(stored.Guard, usage.Guard(r.plan.XR.Ref, refusal(protected)))
		default:
			r.own(stored.ClaimGuard, usage.Guard(r.plan.XR.Claim, refusal(protected)))
		}
	}

	// A later step needs this one's Intents for a Record that no resource stands for.
	r.declaredAll = r.declaredAll && settled && !outcome.Unheld

	for _, s := range outcome.Stranded {
		r.hold(stored.Ledger, protectionSubject, btp.InstanceKind.At(s.Target.Namespace, s.Target.Name), reason.Problemf(reason.DeletionProtected,
			"%s is protected, and stays, though no entry asks for it. To keep it, restore its entry, or give another the name %s. To give it up, which deletes its data unless its deletionPolicy is Orphan, annotate the claim or composite resource with %s",
			describe(s), s.Target.Name, allowance(s)))
	}
	// The entry itself stays ready, so that nothing waits for it.
	for _, i := range outcome.Unlifted {
		r.hold(stored.Ledger, i.Subject, btp.InstanceKind.At(i.Aim.Namespace.Value, i.Aim.Name.Value), reason.Problemf(reason.InputNotFound, "%s. Until then the instance stays protected", i.WhySafeguarded()))
	}
	if r.plan.ClaimDeleted() {
		r.withoutClaim(protected)
	}
	// Whoever sees the XR ready must be able to count on the refusal, or on its end.
	switch guarded := slices.Contains(outcome.Guards, lifecycle.Guard); {
	case guarded && protected == nil:
		r.hold(stored.Guard, protectionSubject, r.plan.XR.Ref, reason.Problemf(reason.Provisioning, "is being lifted"))
	case guarded && (!settled || !r.guardsInForce()):
		r.hold(stored.Guard, protectionSubject, r.plan.XR.Ref, reason.Problemf(reason.Provisioning, "is being put in force"))
	}
}

// safeguard reports whether each instance is observed as protected as it is to be.
func (r *rendering) safeguard(outcome lifecycle.Outcome) (settled bool) {
	settled = true
	want := maps.Clone(outcome.Safeguards)
	for i, item := range r.plan.Items {
		if outcome.Decisions[i].Action == lifecycle.LetGo || item.Safeguards != (lifecycle.Safeguards{}) && want[item.Name] == (lifecycle.Safeguards{}) {
			want[item.Name] = lifecycle.Safeguards{}
		}
	}
	for name, s := range want {
		item := r.plan.Observed(name)
		settled = settled && s.Protected == (item != nil && item.Safeguards.Protected)
		if resource := r.resources[name]; resource != nil {
			resource.Resource = inventory.WithSafeguards(resource.GetResource(), s, item)
		}
	}
	return settled
}

// own desires the ledger or a guard. Only the last step knows all that belongs in them.
func (r *rendering) own(name string, m kube.Manifest) {
	o := r.plan.Observed(name)
	if o != nil && (o.Ref.GroupKind() != m.Ref().GroupKind() || o.Ref.Namespace != m.Metadata.Namespace) {
		r.misnamed(o, "a "+m.Kind)
		return
	}
	r.desire(name, r.plan.AsComposed(name, stored.ProtectionEntry, m, o))
	r.kept = append(r.kept, name)
	r.declaredAll = r.declaredAll && o != nil && wire.Same(wire.Get(o.Body, "data"), wire.Get(r.resources[name].GetResource(), "data"))
}

func (r *rendering) guardsInForce() bool {
	p := r.plan
	return p.GuardInForce(stored.Guard) && (p.XR.Claim.Name == "" || p.ClaimDeleted() || p.GuardInForce(stored.ClaimGuard))
}

// withoutClaim is for an XR that has outlived its claim, as when the claim's namespace is deleted.
func (r *rendering) withoutClaim(protected []lifecycle.Record) {
	xr := r.plan.XR
	// Nothing can be created in a namespace that is being deleted, and to try fails every reconcile.
	maps.DeleteFunc(r.resources, func(name string, resource *fnv1.Resource) bool {
		return r.plan.Observed(name) == nil && wire.String(resource.GetResource(), "metadata", "namespace") == xr.Claim.Namespace
	})
	if protected != nil {
		// A claim that is being deleted passes no annotation on.
		r.hold(stored.Ledger, protectionSubject, r.plan.XR.Ref, reason.Problemf(reason.DeletionProtected,
			"the claim is deleted, and %s stays for %s. To keep that, bind a new claim to it. To delete it, with its data unless its deletionPolicy is Orphan, annotate %s, not the claim, with %s",
			xr.Ref, describe(protected...), xr.Ref, allowance(protected...)))
	}
}

// refusal is what the API server tells someone who deletes the XR or its claim.
func refusal(protected []lifecycle.Record) string {
	if protected == nil {
		return "Deletion protection is being lifted. Try again in a moment"
	}
	return fmt.Sprintf("Deletion protection holds %s. To delete this, and with it that data unless its deletionPolicy is Orphan, first annotate it with %s", describe(protected...), allowance(protected...))
}

func describe(records ...lifecycle.Record) string {
	const listed = 5
	names := make([]string, len(records))
	for i, r := range records {
		names[i] = btp.InstanceKind.At(r.Target.Namespace, r.Target.Name).String()
	}
	slices.Sort(names)
	return reason.List(names, listed)
}

// allowance is the annotation that lifts the protection, as kubectl annotate takes it.
func allowance(records ...lifecycle.Record) string {
	ids := make([]string, len(records))
	for i, r := range records {
		ids[i] = r.ID
	}
	return stored.AnnotationAllowDeletion + "=" + strings.Join(ids, ",")
}
