// Package report prints renderings and plans.
package report

import (
	"cmp"
	"slices"

	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/kymafn/preview"
	"github.com/functionkyma/function-kyma/internal/sim"
)

// renderGroup is that of the resources which crossplane render adds on request.
const renderGroup = "render.crossplane.io/v1beta1"

// Include says what to print besides the XR's status and the composed resources.
type Include struct{ FullXR, Results, Context bool }

// YAML returns what crossplane render would print, given the settled state as observed.
func YAML(r preview.Rendering, include Include) []byte {
	all := []sim.Object{composite(r, include.FullXR)}
	for _, o := range r.Desired {
		all = append(all, asComposed(o, r.XR))
	}
	for _, result := range r.Results {
		if include.Results {
			all = append(all, sim.Object{"apiVersion": renderGroup, "kind": "Result", "step": result.Step, "severity": result.GetSeverity().String(), "message": result.GetMessage()})
		}
	}
	if include.Context {
		all = append(all, sim.Object{"apiVersion": renderGroup, "kind": "Context", "fields": r.Context})
	}
	return sim.Print(all...)
}

func composite(r preview.Rendering, full bool) sim.Object {
	xr := sim.Stub(r.XR.Ref())
	if full {
		xr = r.XR.Copy()
	}
	xr.Set("status", r.XR.Get("status"))
	xr.Set("status.conditions", conditionsOf(r.XR))

	var refs []kube.Ref
	for _, o := range r.Desired {
		ref := o.Ref()
		if r.XR.Ref().Namespace != "" {
			ref.Namespace = ""
		}
		refs = append(refs, ref)
	}
	order := func(r kube.Ref) string { return r.APIVersion + r.Kind + r.Name + r.Namespace }
	slices.SortFunc(refs, func(a, b kube.Ref) int { return cmp.Compare(order(a), order(b)) })
	path := "spec.crossplane.resourceRefs"
	if r.XR.Get("spec.claimRef") != nil {
		path = "spec.resourceRefs"
	}
	if refs != nil {
		xr.Set(path, refs)
	}
	return xr
}

// asComposed adds the metadata of Crossplane's that the simulator does without.
func asComposed(o, xr sim.Object) sim.Object {
	o = o.Copy()
	for _, label := range []string{kube.LabelComposite, kube.LabelClaimName, kube.LabelClaimNamespace} {
		if value := xr.Map("metadata.labels")[label]; value != nil {
			o.Set("metadata.labels["+label+"]", value)
		}
	}
	for _, owner := range o.List("metadata.ownerReferences") {
		if owner["controller"] == true {
			owner["blockOwnerDeletion"] = true
		}
	}
	return o
}

// conditionsOf adds Crossplane's own conditions, and gives all the order and the time that it prints.
func conditionsOf(xr sim.Object) []sim.Object {
	xr = xr.Copy()
	xr.SetCondition("Responsive", true, "WatchCircuitClosed", "")
	xr.SetCondition("Synced", true, "ReconcileSuccess", "")
	conditions := xr.List("status.conditions")
	for _, c := range conditions {
		c["lastTransitionTime"] = "2024-01-01T00:00:00Z"
	}
	rank := map[string]int{"Responsive": -1, "Synced": 1, "Ready": 2}
	slices.SortStableFunc(conditions, func(a, b sim.Object) int { return rank[a.Text("type")] - rank[b.Text("type")] })
	return conditions
}
