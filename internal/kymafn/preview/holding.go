package preview

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/functionkyma/function-kyma/apis/v1alpha1"
	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/sim"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/usage"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// A holding is an instance, a binding, a mapping or a copy that an XR manages.
type holding struct {
	*inventory.Item
	place
}

// hanaCloud is where mappings are. Several InstanceMappings may stand for one.
var hanaCloud = newCluster("HANA Cloud")

func mappingPlace(instanceMapping sim.Object) place {
	return place{hanaCloud, sim.MappingOf(instanceMapping)}
}

// placeOf returns the place of an Item's target.
func (w *world) placeOf(item *inventory.Item) place {
	if item.Target.Kind == lifecycle.KindMapping {
		return mappingPlace(sim.From(item.Declared))
	}
	return place{w.via(item.Object.Config, item.Ref.Namespace), item.TargetRef.String()}
}

func (a *actor) items() []*inventory.Item { return inventory.Read(a.Observe(a.Composed())).Items }

func (a *actor) holdings() map[place]*holding {
	all := map[place]*holding{}
	for _, item := range a.items() {
		listed := item.Role == lifecycle.Service || item.Role == lifecycle.Copy && item.Entry != "" || hasServicesOfItsOwn(item) || mayHoldServices(item)
		if !item.Manages || !listed {
			continue
		}
		// Of several that have one target, an entry's counts, or else one that can delete it.
		if at := a.w.placeOf(item); all[at] == nil || all[at].Entry == "" && (item.Entry != "" || item.Armed) {
			all[at] = &holding{item, at}
		}
	}
	return all
}

// hasServicesOfItsOwn is true of an XR that is composed, and of provider-btp's instances and
// bindings. They are not played, but to drop one may lose a database all the same.
func hasServicesOfItsOwn(item *inventory.Item) bool {
	spec := wire.Struct(item.Live, "spec")
	isXR := wire.Get(spec, "resourceRefs") != nil || wire.Get(spec, "crossplane", "resourceRefs") != nil || strings.HasPrefix(item.TargetRef.APIVersion, v1alpha1.Group+"/")
	return item.Role == lifecycle.Other && (isXR || item.Entry == stored.ClassEntry || item.Target.Kind == lifecycle.KindInstance || item.Target.Kind == lifecycle.KindBinding)
}

// mayHoldServices is true of a Namespace and of a Helm release. Only their delete matters,
// which takes every instance in them along, whatever its deletionPolicy.
func mayHoldServices(item *inventory.Item) bool {
	return item.TargetRef.GroupKind() == namespaceKind.Kind || strings.HasSuffix(item.TargetRef.Kind, "Release") && strings.HasPrefix(item.TargetRef.APIVersion, "helm.")
}

// exists reports whether a place has a resource now that is there to stay.
func (w *world) exists(at place) bool {
	if at.cluster == hanaCloud {
		return slices.Contains(w.Mappings(), at.key)
	}
	return at.now() != nil && !at.now().Deleting()
}

// wasDeleted reports whether the play has deleted what a place had before it.
func (w *world) wasDeleted(at place) bool {
	if at.cluster == hanaCloud {
		return w.existed[at] != nil && !w.existed[at].Deleting() && slices.Contains(w.Record, "delete "+at.key)
	}
	return w.deleted[at]
}

// policy is the entry's, whatever protection has laid over it.
func (h *holding) policy() lifecycle.Policy {
	if h.Armed {
		return lifecycle.MayDelete
	}
	return lifecycle.Orphans
}

// describe says in a few words what a resource is.
func describe(o sim.Object) string {
	switch o.Text("kind") {
	case lifecycle.KindInstance:
		return strings.Trim(o.Text("spec.serviceOfferingName")+"/"+o.Text("spec.servicePlanName"), "/")
	case lifecycle.KindMapping:
		p := o.Map("spec.forProvider")
		return fmt.Sprintf("database %s into %s/%s", p.Text("serviceInstanceID"), p.Text("primaryID"), cmp.Or(p.Text("secondaryID"), "*"))
	}
	return ""
}

// note records an Item under two identities: its target, and the composed resource itself.
// Another XR may know only one of them, as a Usage names the Object and not the instance.
func (w *world) note(identities map[string]bool, item *inventory.Item) {
	identities[w.identity(w.placeOf(item))], identities[item.Ref.String()] = true, true
}

// noteUses adds all that the XR now manages, reads or holds by a Usage.
func (a *actor) noteUses() {
	for _, item := range a.items() {
		a.w.note(a.uses, item)
		if item.Role == lifecycle.Usage {
			_, of := usage.Ends(item.Body)
			a.uses[of.String()] = true
		}
	}
	for at := range a.expectations {
		a.uses[a.w.identity(at)] = true
	}
}
