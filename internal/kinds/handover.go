package kinds

import (
	"cmp"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/apis/v1alpha1"
	"github.com/functionkyma/function-kyma/internal/cluster"
	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// All that a namespaced XR composes lands in its team's namespace. A mapping and a class claim
// hold what a team must not have: admin credentials, terms and locks. So they hand over to a
// backing XR, of the cluster-scoped kind that a claim has, and stand to it as its claim.

// BackingKind returns the kind to which an XR hands over, if it does.
func BackingKind(xr kube.Ref) (_ kube.Ref, handsOver bool) {
	kind := stored.AsClaim(xr).At("", "")
	kind.Kind = "X" + kind.Kind
	return kind, stored.IsNamespacedKind(xr) && (xr.Kind == "KymaInstanceMapping" || xr.Kind == "ClassClaim")
}

// BackingLabels are those of the XR behind a claim, or behind its namespaced twin.
func BackingLabels(claim kube.Ref) map[string]string {
	return map[string]string{kube.LabelClaimName: claim.Name, kube.LabelClaimNamespace: claim.Namespace}
}

func (*Adapter) handOverMapping(p *plan.Plan) {
	handOver(p, wire.FieldNames[v1alpha1.MappingStatus]())
}

func (*Adapter) handOverClassClaim(p *plan.Plan) {
	handOver(p, wire.FieldNames[v1alpha1.ClassClaimStatus](), conditionMatched, conditionValidated, conditionClaimed, ConditionCurrent)
}

// handOver declares the backing XR, and passes on those fields and conditions of its status.
func handOver(p *plan.Plan, statusFields []string, conditions ...string) {
	e := p.Entry(stored.BackingEntry, specPath)
	ref, backing, problem := findBacking(p)
	for _, name := range statusFields {
		if v := wire.Get(cmp.Or(backing, p.XR.Body), "status", name); v != nil {
			p.SetStatus(v, name)
		}
	}
	for _, conditionType := range conditions {
		if c := kube.ConditionOf(backing, conditionType); c.Status == "True" || c.Status == "False" {
			p.Conditions = append(p.Conditions, plan.Condition{Type: conditionType, Holds: c.True(), Problem: problemOf(c)})
		}
	}
	if e.Report(problem) {
		return
	}

	m := kube.NewManifest(ref)
	m.Metadata.Labels, m.Spec = BackingLabels(p.XR.Ref), wire.With(teamsSpec(p.XR.Body), wire.Value(p.XR.Ref), "claimRef")
	if ids := kube.Annotation(p.XR.Body, stored.AnnotationAllowDeletion); ids != "" {
		m.Annotate(stored.AnnotationAllowDeletion, ids)
	}
	_, problem = cluster.DeclareAnywhere(e, stored.BackingEntry, m, false)
	if !e.Report(cmp.Or(problem, lagging(p.XR, ref, backing))) {
		p.Relayed = new(problemOf(kube.ConditionOf(backing, reason.ConditionType)))
		// After a fatal result the backing XR has the generation of before, and Flux would wait for this one.
		if slices.Contains(statusFields, "observedGeneration") {
			p.SetStatus(wire.Get(p.XR.Body, "metadata", "generation"), "observedGeneration")
		}
		if !kube.ConditionOf(backing, "Ready").True() {
			e.Report(p.Relayed)
		}
	}
	e.Finish()
	p.Listed = true
}

func problemOf(c kube.Condition) reason.Problem {
	return reason.Problem{Reason: reason.Reason(c.Reason), Message: c.Message}
}

// teamsSpec returns a spec without Crossplane's fields, by which a team could choose what its XR does.
func teamsSpec(xr *structpb.Struct) *structpb.Struct {
	spec := wire.Struct(xr, "spec")
	for _, name := range kube.CrossplaneFields {
		spec = wire.With(spec, nil, name)
	}
	return spec
}

// findBacking returns the XR that names this one as its claim. Its body is nil if it is yet
// to be made. An Object takes over whatever has its name, so that name must be free.
func findBacking(p *plan.Plan) (kube.Ref, *structpb.Struct, *reason.Problem) {
	kind, _ := BackingKind(p.XR.Ref)
	ref := kind.At("", p.XR.ChildName(stored.BackingEntry))
	if own := p.Observed(stored.BackingEntry); own != nil && own.TargetRef.GroupKind() == kind.GroupKind() {
		ref.Name = own.TargetRef.Name
	}
	named, fetched := p.Require(ref)
	labelled, listed := p.RequireAll(kind, BackingLabels(p.XR.Ref))
	if !fetched || !listed {
		return ref, nil, plan.Fetching(ref)
	}
	candidates := append([]*structpb.Struct{named}, labelled...)
	of := func(claim kube.Ref) int {
		return slices.IndexFunc(candidates, func(xr *structpb.Struct) bool { return inventory.ClaimOf(xr).Key() == claim.Key() })
	}
	switch own, twins := of(p.XR.Ref), of(stored.Predecessor(p.XR.Ref)); {
	case own >= 0:
		return kube.RefOf(candidates[own]), candidates[own], nil
	case twins >= 0:
		return ref, nil, reason.Problemf(reason.AlreadyExists, "a claim of %s has this name, and %s is its: have that moved here, or use another name", v1alpha1.Group, kube.RefOf(candidates[twins]))
	case named != nil:
		return ref, nil, reason.Problemf(reason.AlreadyExists, "%s is not this resource's, so it is left alone: use another name", ref)
	}
	return ref, nil, nil
}

// lagging says why the backing XR's conditions do not speak of the XR's spec, or returns nil.
func lagging(xr inventory.XR, ref kube.Ref, backing *structpb.Struct) *reason.Problem {
	own, passed := wire.Value(teamsSpec(xr.Body)), wire.Value(teamsSpec(backing))
	synced, services := kube.ConditionOf(backing, "Synced"), kube.ConditionOf(backing, reason.ConditionType)
	switch {
	case kube.Deleting(backing):
		return reason.Problemf(reason.Terminating, "%s is being deleted, and is created anew once it is gone", ref)
	case wire.Covers(passed, own) && !wire.Same(passed, own):
		return reason.Problemf(reason.Provisioning, "waits for %s to drop what was removed here. If this lasts, the move from a claim lacks its last step: tell the platform team", ref)
	case synced.Failed() && services.Reason != string(reason.InvalidInput):
		return reason.Problemf(reason.SyncFailed, "%s cannot sync (%s). Tell the platform team", ref, reason.Quote(synced.Message))
	case !wire.Same(passed, own) || !services.Current:
		return reason.Problemf(reason.Provisioning, "is being passed on to %s", ref)
	}
	return nil
}
