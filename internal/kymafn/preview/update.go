package preview

import (
	"slices"
	"strconv"
	"strings"

	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/sim"
	"github.com/functionkyma/function-kyma/internal/stored"
)

// differences lists what changes of a resource that stays. Old is nil if it is adopted.
func (p *planner) differences(old, next *holding) (fields []Field) {
	live := p.w.existed[next.place]
	if old != nil && !old.IsObject() {
		// This one is without the Safeguards, as want is.
		live = sim.From(old.Declared)
	}
	want := sim.From(inventory.ItemOf(p.desired[next.Name].Struct()).Declared)
	patched := p.desired[next.Name].Get("spec.references") != nil
	if next.cluster != hanaCloud && !patched && p.refused == nil {
		fields = slices.DeleteFunc(changedFields(live, want, appliedBefore(old, next, live), compared...), func(f Field) bool { return p.unknowable(next, f, live, want) })
	}
	if p.w.rotated[next.place] && kube.Annotation(live.Struct(), stored.AnnotationRotatedFor) != kube.Annotation(want.Struct(), stored.AnnotationRotatedFor) {
		fields = append(fields, Field{Path: "rotate"})
	}
	if old != nil && old.policy() != next.policy() && !p.leftBehind(next) {
		fields = append(fields, Field{"deletionPolicy", string(old.policy()), string(next.policy())})
	}
	if was := old != nil && old.Safeguards.Protected; was != next.Safeguards.Protected {
		fields = append(fields, Field{"deletionProtection", strconv.FormatBool(was), strconv.FormatBool(!was)})
	}
	return fields
}

// appliedBefore tells the fields that go once they are no longer declared. Those that
// someone else has set, such as Helm, stay.
func appliedBefore(old, next *holding, live sim.Object) func(keys []string) bool {
	manager := "apiextensions.crossplane.io/composed"
	if next.IsObject() {
		manager = "provider-kubernetes/" + next.Ref.Name
	}
	if old != nil && old.IsObject() && old.Ref == next.Ref {
		declared := sim.From(old.Declared)
		return func(keys []string) bool { return at(declared, keys) != nil }
	}
	return func(keys []string) bool {
		return appliedBy(manager, live, keys, keys[0] == "spec" || old != nil && !old.IsObject())
	}
}

// unknowable reports whether a field only seems to differ: it is the frequency that has made
// a binding rotate, or a copy has it from credentials that are made up.
func (p *planner) unknowable(h *holding, f Field, live, want sim.Object) bool {
	if strings.HasSuffix(f.Path, ".rotationFrequency") {
		return kube.Annotation(live.Struct(), stored.AnnotationRotating) != ""
	}
	if !strings.HasPrefix(f.Path, "data") && !strings.HasPrefix(f.Path, "binaryData") {
		return false
	}
	for at, e := range p.expectations {
		if e.Copier == h.Whole && p.w.blind[at] && !p.remade[h.Ref.String()] {
			inBoth := leaves(live, compared...)[f.Path].value != nil && leaves(want, compared...)[f.Path].value != nil
			return inBoth || !e.Picks
		}
	}
	return false
}
