package document

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/btp"
	"github.com/functionkyma/function-kyma/internal/expr"
	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/wire"
)

var wrappable = map[string]struct {
	kind Kind
	spec []string
}{
	btp.InstanceKind.GroupKind(): {Instances, wire.FieldNames[v1beta1.InstanceSpec]()},
	btp.BindingKind.GroupKind():  {Bindings, wire.FieldNames[v1beta1.BindingSpec]()},
}

var metadataFields = wire.FieldNames[metav1.ObjectMeta]()

// lastApplied is on a manifest that was exported from a cluster.
const lastApplied = "kubectl.kubernetes.io/last-applied-configuration"

// The annotations by which a plain manifest sets an entry's fields.
const (
	ControlDeletionPolicy = stored.Prefix + "deletion-policy"
	ControlProtection     = stored.Prefix + "deletion-protection"
	ControlAdopt          = stored.Prefix + "adopt"
	ControlObserveOnly    = stored.Prefix + "observe-only"
	ControlRotate         = stored.Prefix + "rotate"
	ControlDependsOn      = stored.Prefix + "depends-on"
)

// controls has the field that each of them sets.
var controls = map[string]string{
	ControlDeletionPolicy: "deletionPolicy", ControlProtection: "deletionProtection", ControlAdopt: "adopt",
	ControlObserveOnly: "observeOnly", ControlRotate: "rotate", ControlDependsOn: "dependsOn",
}

// wrap turns the operator manifests that earlier steps desired into entries.
func (d *parser) wrap() {
	for _, name := range d.plan.EarlierNames() {
		manifest := d.plan.Earlier(name)
		as, ok := wrappable[kube.RefOf(manifest).GroupKind()]
		if !ok || stored.EntryOf(manifest) != "" {
			continue
		}
		d.plan.Withdraw(name)
		e := &Entry{Name: Name{as.kind, name}, ID: name, Path: field.NewPath("resources").Key(name), Literal: true}
		if depth, _ := wire.Measure(wire.Get(manifest, "spec")); depth > expr.MaxDepth+1 {
			d.faults.Add(e.Path.Child("spec"), "is nested more than %d levels deep: flatten it", expr.MaxDepth)
			continue
		}

		// A manifest that was exported from a cluster has userInfo.
		spec := wire.With(wire.Decode[*structpb.Struct](wire.Get(manifest, "spec"), e.Path.Child("spec"), d.faults), nil, "userInfo")
		wire.Unknown(spec, as.spec, e.Path.Child("spec"), d.faults)
		for _, key := range as.spec {
			e.Fields = wire.With(e.Fields, wire.Get(spec, key), key)
		}
		wire.Unknown(wire.Struct(manifest, "metadata"), metadataFields, e.Path.Child("metadata"), d.faults)
		for _, key := range []string{"name", "namespace", "labels"} {
			e.Fields = wire.With(e.Fields, wire.Get(manifest, "metadata", key), key)
		}
		d.annotate(e, wire.Decode[*structpb.Struct](wire.Get(manifest, "metadata", "annotations"), e.Path.Child("metadata", "annotations"), d.faults))
		d.add(e)
	}
}

func (d *parser) annotate(e *Entry, annotations *structpb.Struct) {
	for _, key := range wire.Keys(annotations) {
		value := annotations.GetFields()[key]
		domain, _, _ := strings.Cut(key, "/")
		switch name := controls[key]; {
		case name != "":
			e.Fields = wire.With(e.Fields, control(name, value), name)
		case strings.HasPrefix(key, stored.Prefix):
			d.faults.Add(e.Path.Child("metadata", "annotations").Key(key), "unknown annotation: %s", fault.Suggest(key, slices.Collect(maps.Keys(controls))))
		case key != lastApplied && domain != "crossplane.io" && !strings.HasSuffix(domain, ".fn.crossplane.io"):
			e.Fields = wire.With(e.Fields, value, "annotations", key)
		}
	}
}

// control gives an annotation's text the type of its field.
func control(name string, v *structpb.Value) *structpb.Value {
	text := v.GetStringValue()
	switch name {
	case "dependsOn":
		return wire.Value(strings.Fields(strings.ReplaceAll(text, ",", " ")))
	case "rotate":
		return v
	}
	return cmp.Or(map[string]*structpb.Value{"true": wire.Value(true), "false": wire.Value(false)}[text], v)
}
