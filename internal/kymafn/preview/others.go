package preview

import (
	"slices"
	"strings"
	"time"

	"github.com/functionkyma/function-kyma/internal/hana"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/object"
	"github.com/functionkyma/function-kyma/internal/sim"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/usage"
)

// playOthers does what the simulator leaves out: what other XRs do in answer, the
// controllers of other kinds, and the operator's rotations.
func (w *world) playOthers() {
	for key := range w.foreign {
		if o := w.Plane.Objects[key]; o != nil {
			w.yield(o)
		}
	}
	for _, a := range w.actors {
		for _, o := range a.Composed() {
			w.becomeReady(o)
		}
	}
	for _, c := range w.Clusters() {
		for _, binding := range c.All(lifecycle.KindBinding) {
			w.rotate(place{c, binding.Key()})
		}
	}
}

// yield disarms another XR's resource where the function would, in that XR's next reconcile.
func (w *world) yield(o sim.Object) {
	switch ref := o.Ref(); {
	case ref.Kind == lifecycle.KindMapping && o.Text("metadata.labels["+stored.LabelMapping+"]") != "":
		if slices.ContainsFunc(w.Plane.All(ref.Kind), func(ours sim.Object) bool {
			return !w.foreign[ours.Key()] && sim.MappingOf(ours) == sim.MappingOf(o) && ours.Condition("Ready").Text("status") == "True"
		}) {
			o.Set("spec.deletionPolicy", "Orphan")
		}
	case object.Is(ref):
		parsed := object.Parse(o.Struct())
		for _, c := range w.remotes() {
			target := c.Objects[parsed.Target.String()]
			if all, disputed := stored.Adopters(parsed.Declared, target.Struct()); target.Text("metadata.uid") == kube.UID(parsed.Live) && len(all) > len(disputed) {
				o.Set("spec.managementPolicies", []string{kube.ActionObserve})
			}
		}
	}
}

// becomeReady stands in for the controller of a kind that the simulator does not know.
func (w *world) becomeReady(o sim.Object) {
	ref := o.Ref()
	passive := ref.APIVersion == "v1" || strings.HasSuffix(ref.Kind, "Config")
	if passive || o["status"] != nil || isService(ref) || object.Is(ref) || usage.Is(ref) || w.provide(o) {
		return
	}
	o.SetCondition("Ready", true, "Available", "")
	if stored.EntryOf(o.Struct()) == stored.ClassEntry {
		o.Set("status.binding.name", ref.Name)
		w.assume("%s becomes ready, and what it composes in turn is not shown", ref)
	}
}

// provide gives a resource of another provider the ID that a mapping reads. It reports
// whether that is of such a kind.
func (w *world) provide(o sim.Object) bool {
	field := hana.IDFieldOf(o.Ref())
	if field != "" {
		o.Set("status.atProvider."+field, w.Plane.ID(o.Key()))
		o.SetCondition("Ready", true, "Available", "")
	}
	return field != ""
}

// rotate finishes a rotation that is under way, or that the function has asked for.
func (w *world) rotate(at place) {
	binding := at.now()
	id, _, _ := strings.Cut(binding.Text("metadata.annotations["+stored.AnnotationRotating+"]"), " ")
	asked := id != "" && id == binding.Text("status.bindingID")
	if w.rotated[at] || !asked && binding.Condition("CredRotationInProgress").Text("status") != "True" {
		return
	}
	w.Rotate(at.cluster, binding)
	binding.Set("status.lastCredentialsRotationTime", w.Now.UTC().Format(time.RFC3339))
	secret := place{at.cluster, sim.SecretOf(binding).Key()}
	w.rotated[at], w.complete[secret], w.blind[secret] = true, false, false
}
