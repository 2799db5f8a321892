package inventory

import (
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/object"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// AsLastDesired rebuilds what was desired from what is observed, leaving out
// what Crossplane, the API server and the controllers have added.
func (i *Item) AsLastDesired() kube.Manifest {
	m := kube.NewManifest(i.Ref)
	m.Metadata.Labels = lasting(wire.Struct(i.Body, "metadata", "labels"))
	m.Metadata.Annotations = lasting(wire.Struct(i.Body, "metadata", "annotations"))
	m.Metadata.OwnerReferences = stored.AnchorsOf(i.Body)
	if spec := wire.Struct(i.Body, "spec"); spec != nil {
		// The BTP operator's webhook stamps userInfo, and refuses a stale one.
		m.Spec = i.asBound(wire.With(spec, nil, "userInfo"))
	}
	if data := wire.Struct(i.Body, "data"); data != nil {
		m.Data = data
	}
	if data := wire.Struct(i.Body, "binaryData"); data != nil {
		m.BinaryData = data
	}
	m.Type = wire.String(i.Body, "type")
	return m
}

func lasting(s *structpb.Struct) map[string]string {
	var out map[string]string
	for key, v := range s.GetFields() {
		if !lasts(key) {
			continue
		}
		if out == nil {
			out = map[string]string{}
		}
		out[key] = v.GetStringValue()
	}
	return out
}

// lasts is false for the labels and annotations that others set, and for those
// that only hold for as long as each round's decision renews them.
func lasts(key string) bool {
	switch key {
	case kube.AnnotationPollInterval:
		return true
	case stored.AnnotationRetiring, stored.AnnotationInUseChecked,
		stored.AnnotationProtected, stored.AnnotationDisarmed, stored.AnnotationInstanceID,
		"kubectl.kubernetes.io/last-applied-configuration", OperatorGroup + "/forceRotate":
		return false
	}
	domain, _, _ := strings.Cut(key, "/")
	return domain != "crossplane.io" && domain != "usage.crossplane.io"
}

// Disarmed returns a service as last desired, but so that to drop it deletes nothing.
func (i *Item) Disarmed(l Lookup) kube.Manifest {
	m, spec := i.AsLastDesired(), i.asBound(wire.Struct(i.Body, "spec"))
	switch {
	case i.Target.Kind == lifecycle.KindMapping:
		// The InstanceMapping itself must go with its Object, so it is the one to orphan.
		orphaning := MappingSpecOf(i.Declared).Deleting(false, true).SetIn(wire.Struct(i.Declared, "spec"))
		if m.Spec = orphaning; i.IsObject() {
			m.Spec = object.WithTargetSpec(spec, orphaning)
		}
	case i.IsObject():
		m.Spec = object.WithPolicies(spec, i.Object.Deleting(false, i.Ref.Namespace == ""))
	default:
		m.Metadata.OwnerReferences = Anchors(l, i.Ref.Namespace, i.Body)
	}
	return m
}

// LettingGo returns an Object as last desired, but only observing.
func (i *Item) LettingGo() kube.Manifest {
	m := i.AsLastDesired()
	m.Spec = object.WithPolicies(i.asBound(wire.Struct(i.Body, "spec")), kube.Policies{Management: []string{kube.ActionObserve}})
	return m
}

// Anchors returns the owner references that make a resource of this cluster an
// orphan. Existing is nil if it does not exist yet. There are none until Crossplane
// has looked up its Namespace.
func Anchors(l Lookup, namespace string, existing *structpb.Struct) []kube.OwnerReference {
	if anchors := stored.AnchorsOf(existing); anchors != nil {
		return anchors
	}
	body, _ := l.Require(kube.Ref{APIVersion: "v1", Kind: "Namespace", Name: namespace})
	if kube.UID(body) == "" {
		return nil
	}
	return []kube.OwnerReference{stored.Anchor(namespace, kube.UID(body))}
}
