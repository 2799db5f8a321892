package subject

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/google/uuid"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/kymafn/source"
	"github.com/functionkyma/function-kyma/internal/sim"
)

const (
	annotationLastApplied  = "kubectl.kubernetes.io/last-applied-configuration"
	annotationExternalName = "crossplane.io/external-name"
)

// claimFields are the fields of a claim's spec that its XR does not get.
var claimFields = []string{"crossplane", "resourceRef", "compositeDeletePolicy", "writeConnectionSecretToRef"}

// applied returns the XR as it is once kubectl has applied it or its claim.
func applied(written sim.Object, now existing, kind kube.Ref) sim.Object {
	isClaim := kind.Kind != written.Text("kind")
	xr := now.xr.Copy()
	switch {
	case xr != nil:
	case isClaim:
		// Crossplane's own suffix is random.
		xr = sim.Stub(kind.At("", written.Ref().Name+"-xxxxx"))
	default:
		xr = written.Copy()
	}
	xr.Set("apiVersion", kind.APIVersion)
	if !isClaim && xr["status"] == nil {
		xr.Set("status", written["status"])
	}

	spec := sim.Object{}
	maps.Copy(spec, written.Copy().Map("spec"))
	if isClaim {
		maps.DeleteFunc(spec, func(name string, _ any) bool { return slices.Contains(claimFields, name) })
	}
	unpin(xr, now.written)
	for _, name := range kube.CrossplaneFields {
		spec.Set(name, merged(xr.Map("spec")[name], spec[name]))
	}
	xr.Set("spec", spec)
	applyMetadata(xr, written, now.written)

	if ref := written.Ref(); isClaim {
		xr.Set("spec.claimRef", ref)
		xr.Set(label(kube.LabelClaimName), ref.Name)
		xr.Set(label(kube.LabelClaimNamespace), ref.Namespace)
		// Crossplane lets no claim change this.
		if name := now.xr.Get(annotation(annotationExternalName)); name != nil {
			xr.Set(annotation(annotationExternalName), name)
		}
	}
	if xr.Text(label(kube.LabelComposite)) == "" {
		xr.Set(label(kube.LabelComposite), xr.Ref().Name)
	}
	if ref := xr.Ref(); xr.Text("metadata.uid") == "" {
		// This is the UID that crossplane render makes up.
		seed := strings.Join([]string{schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind).String(), ref.Namespace, ref.Name}, "\x00")
		xr.Set("metadata.uid", uuid.NewSHA1(uuid.Nil, []byte(seed)).String())
	}
	return xr
}

func label(key string) string      { return "metadata.labels[" + key + "]" }
func annotation(key string) string { return "metadata.annotations[" + key + "]" }

// merged lays the fields of one map over those of another. Any other value replaces the old one.
func merged(old, given any) any {
	fields, isMap := old.(map[string]any)
	if over, ok := given.(map[string]any); isMap && ok {
		fields = maps.Clone(fields)
		maps.Copy(fields, over)
		return fields
	}
	if given == nil {
		return old
	}
	return given
}

// pins are the fields that hold an XR to a revision.
var pins = []string{"compositionUpdatePolicy", "compositionRevisionSelector"}

// unpin removes the pins of kubectl's last apply. Before is the XR or the claim as it is now.
func unpin(xr, before sim.Object) {
	last := machinery(lastApplied(before))
	for _, name := range pins {
		if last[name] != nil {
			delete(machinery(xr), name)
		}
	}
}

// checkPins refuses to guess at a pin that the file lacks. It goes only if the tool that
// has applied it is the one that applies the file.
func checkPins(written source.Document, before sim.Object) error {
	for _, name := range pins {
		if machinery(written.Object)[name] == nil && (appliedServerSide(before, "spec", name) || appliedServerSide(before, "spec", "crossplane", name)) {
			return written.At("spec").Errorf("cannot tell whether this edit removes %s, and so which revision applies: write that field out, or add the Composition's file to the arguments", name)
		}
	}
	return nil
}

// applyMetadata keeps the labels and annotations that others have set, and removes those
// that only the last apply had.
func applyMetadata(xr, written, before sim.Object) {
	last := lastApplied(before)
	for _, section := range []string{"labels", "annotations"} {
		path := "metadata." + section
		maps.DeleteFunc(xr.Map(path), func(key string, _ any) bool {
			return last.Map(path)[key] != nil || appliedServerSide(before, "metadata", section, key)
		})
		xr.Set(path, merged(xr.Get(path), written.Get(path)))
	}
}

func lastApplied(o sim.Object) (last sim.Object) {
	_ = json.Unmarshal([]byte(o.Text(annotation(annotationLastApplied))), &last) // Only kubectl's client-side apply sets it.
	return last
}

// appliedServerSide reports whether a tool such as Flux has applied a field.
func appliedServerSide(o sim.Object, keys ...string) bool {
	return slices.ContainsFunc(o.List("metadata.managedFields"), func(m sim.Object) bool {
		byCrossplane := strings.HasPrefix(m.Text("manager"), "apiextensions.crossplane.io/")
		return m.Text("operation") == "Apply" && !byCrossplane && m.Get("fieldsV1[f:"+strings.Join(keys, "][f:")+"]") != nil
	})
}
