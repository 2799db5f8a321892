package document

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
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

// onlyFor has the annotations whose field only one kind of entry has, and the kind of its manifest.
var onlyFor = map[string]string{ControlProtection: btp.InstanceKind.Kind, ControlRotate: btp.BindingKind.Kind}

// wrap turns the operator manifests that earlier steps desired into entries.
func (d *parser) wrap() {
	for _, name := range d.plan.EarlierNames() {
		manifest := d.plan.Earlier(name)
		as, ok := wrappable[kube.RefOf(manifest).GroupKind()]
		if !ok || stored.EntryOf(manifest) != "" {
			continue
		}
		e := wrapped(Name{Kind: as.kind, Key: name})
		e.manifestSpec, e.Wording = as.spec, manifestWording
		e.Unready = d.plan.EarlierResources()[name].GetReady() == fnv1.Ready_READY_FALSE
		d.plan.Withdraw(name)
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
		d.annotate(e, kube.RefOf(manifest).Kind, wire.Decode[*structpb.Struct](wire.Get(manifest, "metadata", "annotations"), e.Path.Child("metadata", "annotations"), d.faults))
		d.add(e)
	}
}

func wrapped(name Name) *Entry {
	return &Entry{Name: name, ID: name.Key, Path: field.NewPath("resources").Key(name.Key), Literal: true}
}

// awaited returns an entry for a key that no step has. A template may emit its manifest only
// once another is ready, which a fatal result would keep from ever happening.
func (d *parser) awaited(name Name, from *field.Path, advice string) *Entry {
	e := wrapped(name)
	e.Awaited = fmt.Sprintf("%s waits for %s.%s, which neither this input nor an earlier step has. If no template is to emit it, correct the key: %s", from, name.Kind, name.Key, advice)
	d.ByName[name] = e
	return e
}

func (d *parser) annotate(e *Entry, kind string, annotations *structpb.Struct) {
	for _, key := range wire.Keys(annotations) {
		value := annotations.GetFields()[key]
		domain, _, _ := strings.Cut(key, "/")
		switch name := controls[key]; {
		case cmp.Or(onlyFor[key], kind) != kind:
			d.faults.Add(e.Path.Child("metadata", "annotations").Key(key), "is only for a %s: remove it here", onlyFor[key])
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
		if _, isText := v.GetKind().(*structpb.Value_StringValue); !isText {
			return v
		}
		return wire.Value(strings.Fields(strings.ReplaceAll(text, ",", " ")))
	case "rotate", "deletionPolicy":
		return v
	}
	return cmp.Or(map[string]*structpb.Value{"true": wire.Value(true), "false": wire.Value(false)}[text], v)
}
