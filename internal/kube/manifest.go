package kube

import (
	"maps"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/wire"
)

// The annotations of Crossplane that this function reads or sets.
const (
	// AnnotationResourceName is how Crossplane tells an XR's resources apart.
	AnnotationResourceName = "crossplane.io/composition-resource-name"
	// AnnotationPollInterval is a provider's poll interval for one resource.
	AnnotationPollInterval = "crossplane.io/poll-interval"
)

// The labels that Crossplane gives an XR, and all that it composes. It takes them off what it deletes.
const (
	LabelComposite      = "crossplane.io/composite"
	LabelClaimName      = "crossplane.io/claim-name"
	LabelClaimNamespace = "crossplane.io/claim-namespace"
)

// CrossplaneFields are those that Crossplane adds to the spec of an XR or a claim.
var CrossplaneFields = []string{
	"crossplane", "claimRef", "resourceRef", "resourceRefs", "environmentConfigRefs", "compositeDeletePolicy",
	"compositionRef", "compositionSelector", "compositionRevisionRef", "compositionRevisionSelector", "compositionUpdatePolicy",
	"writeConnectionSecretToRef", "publishConnectionDetailsTo",
}

// A Manifest is a Kubernetes resource to be desired. Spec and Data hold Go
// values that package wire can encode.
type Manifest struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Metadata   Meta   `json:"metadata"`
	Spec       any    `json:"spec,omitempty"`
	Type       string `json:"type,omitempty"`
	Data       any    `json:"data,omitempty"`
	BinaryData any    `json:"binaryData,omitempty"`
}

// Meta is the metadata of a Manifest.
type Meta struct {
	Name            string            `json:"name,omitempty"`
	Namespace       string            `json:"namespace,omitempty"`
	Labels          map[string]string `json:"labels,omitempty"`
	Annotations     map[string]string `json:"annotations,omitempty"`
	OwnerReferences []OwnerReference  `json:"ownerReferences,omitempty"`
}

// An OwnerReference keeps a resource alive for as long as its owner lives.
type OwnerReference struct {
	APIVersion         string `json:"apiVersion"`
	Kind               string `json:"kind"`
	Name               string `json:"name"`
	UID                string `json:"uid"`
	Controller         *bool  `json:"controller,omitempty"`
	BlockOwnerDeletion *bool  `json:"blockOwnerDeletion,omitempty"`
}

// NewManifest returns a Manifest that has nothing but an identity.
func NewManifest(r Ref) Manifest {
	return Manifest{APIVersion: r.APIVersion, Kind: r.Kind, Metadata: Meta{Name: r.Name, Namespace: r.Namespace}}
}

// Ref returns the Manifest's identity.
func (m Manifest) Ref() Ref {
	return Ref{APIVersion: m.APIVersion, Kind: m.Kind, Namespace: m.Metadata.Namespace, Name: m.Metadata.Name}
}

// Annotate sets one annotation. It copies the map, which the input or another Manifest may share.
func (m *Manifest) Annotate(key, value string) {
	annotations := make(map[string]string, len(m.Metadata.Annotations)+1)
	maps.Copy(annotations, m.Metadata.Annotations)
	annotations[key] = value
	m.Metadata.Annotations = annotations
}

// Annotation returns one annotation of a resource, or "".
func Annotation(body *structpb.Struct, key string) string {
	return wire.String(body, "metadata", "annotations", key)
}

// Label returns one label of a resource, or "".
func Label(body *structpb.Struct, key string) string {
	return wire.String(body, "metadata", "labels", key)
}

// UID returns a resource's UID, or "".
func UID(body *structpb.Struct) string { return wire.String(body, "metadata", "uid") }

// Older reports whether one resource is known to have been created before another.
func Older(a, b *structpb.Struct) bool {
	// An API server writes these in UTC and in whole seconds, so they sort as text.
	created := wire.String(a, "metadata", "creationTimestamp")
	return created != "" && created < wire.String(b, "metadata", "creationTimestamp")
}

// Deleting reports whether a resource is on its way out.
func Deleting(body *structpb.Struct) bool {
	return wire.String(body, "metadata", "deletionTimestamp") != ""
}

// Owners returns a resource's owner references.
func Owners(body *structpb.Struct) []OwnerReference {
	var owners []OwnerReference
	for _, o := range wire.Get(body, "metadata", "ownerReferences").GetListValue().GetValues() {
		owners = append(owners, wire.Read[OwnerReference](o.GetStructValue()))
	}
	return owners
}

// Controller returns the owner that controls a resource, if one does.
func Controller(body *structpb.Struct) (OwnerReference, bool) {
	for _, o := range Owners(body) {
		if o.Controller != nil && *o.Controller {
			return o, true
		}
	}
	return OwnerReference{}, false
}
