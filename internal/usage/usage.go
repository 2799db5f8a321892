// Package usage writes and reads Crossplane's Usages, which refuse the delete of
// a resource for as long as another one uses it.
package usage

import (
	"cmp"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/wire"
)

const (
	group = "protection.crossplane.io/"

	labelInUse                = "crossplane.io/in-use"
	annotationDeletionAttempt = "usage.crossplane.io/deletion-attempt-with-policy"
)

// The two kinds of Usage.
var (
	Namespaced    = kube.Ref{APIVersion: group + "v1beta1", Kind: "Usage"}
	ClusterScoped = kube.Ref{APIVersion: group + "v1beta1", Kind: "ClusterUsage"}
)

// An End is a resource of the control plane that a Usage can name.
type End struct {
	// Name is its composition resource name, or some other readable name.
	Name string
	Ref  kube.Ref
	// NoReplay keeps a Usage from repeating, when it goes, a delete that it refused.
	NoReplay bool
}

type spec struct {
	Of             resource  `json:"of"`
	By             *resource `json:"by,omitempty"`
	Reason         string    `json:"reason,omitempty"`
	ReplayDeletion bool      `json:"replayDeletion"`
}

type resource struct {
	APIVersion  string `json:"apiVersion"`
	Kind        string `json:"kind"`
	ResourceRef struct {
		Name      string  `json:"name"`
		Namespace *string `json:"namespace,omitempty"`
	} `json:"resourceRef"`
}

func resourceOf(r kube.Ref) resource {
	out := resource{APIVersion: r.APIVersion, Kind: r.Kind}
	out.ResourceRef.Name = r.Name
	return out
}

// Between returns the Usage of one resource by another.
func Between(by, of End) kube.Manifest {
	// Crossplane looks for the user in the Usage's namespace, and finds a
	// cluster-scoped user from any.
	return manifest(cmp.Or(by.Ref.Namespace, of.Ref.Namespace), of.Ref, spec{By: new(resourceOf(by.Ref)), ReplayDeletion: !of.NoReplay})
}

// Check returns a Usage that has no user. Crossplane removes the in-use label when
// the last Usage of a resource goes, but misses that if two go at the same moment.
// To add this one and remove it again makes Crossplane count once more.
func Check(of kube.Ref) kube.Manifest {
	return manifest(of.Namespace, of, spec{Reason: "function-kyma checks whether anything still uses it"})
}

// Guard returns a Usage that refuses every delete of a resource, and gives the reason.
func Guard(of kube.Ref, reason string) kube.Manifest {
	return manifest(of.Namespace, of, spec{Reason: reason})
}

func manifest(namespace string, of kube.Ref, s spec) kube.Manifest {
	kind := Namespaced
	if namespace == "" {
		kind = ClusterScoped
	}
	if s.Of = resourceOf(of); of.Namespace != namespace {
		s.Of.ResourceRef.Namespace = &of.Namespace
	}
	m := kube.NewManifest(kind.At(namespace, ""))
	m.Metadata.Labels, m.Spec = Labels(of), s
	return m
}

// Labels returns the labels of the Usages by which this function protects a resource.
func Labels(of kube.Ref) map[string]string {
	return map[string]string{stored.LabelUses: stored.Digest(of.Key())}
}

// Is reports whether a resource is a Usage.
func Is(r kube.Ref) bool { return strings.HasPrefix(r.APIVersion, group) }

// Ends returns the two resources of a Usage. By is empty if it has no user, and
// has the Usage's namespace even if it is cluster-scoped.
func Ends(body *structpb.Struct) (by, of kube.Ref) {
	s, namespace := wire.Read[spec](wire.Struct(body, "spec")), wire.String(body, "metadata", "namespace")
	ref := func(r resource) kube.Ref {
		return kube.Ref{APIVersion: r.APIVersion, Kind: r.Kind, Name: r.ResourceRef.Name, Namespace: *cmp.Or(r.ResourceRef.Namespace, &namespace)}
	}
	if s.By != nil {
		by = ref(*s.By)
	}
	return by, ref(s.Of)
}

// InUse reports whether Crossplane has labelled a resource as protected by a Usage.
func InUse(body *structpb.Struct) bool { return kube.Label(body, labelInUse) == "true" }

// DeleteAttempted reports whether a Usage has refused a delete that is still to be replayed.
func DeleteAttempted(body *structpb.Struct) bool {
	policy := kube.Annotation(body, annotationDeletionAttempt)
	return policy != "" && policy != stored.Withdrawn
}

// WithdrawDeletion takes back a delete that a Usage has refused, of a resource
// that is still desired. Crossplane would replay it when the Usage goes, be it
// months later, and delete a database because its last binding was retired.
//
// Server-side apply removes only what is one's own. So the annotation first gets
// a value with which no delete succeeds, and is then left out.
func WithdrawDeletion(m *kube.Manifest, observed *structpb.Struct) {
	if DeleteAttempted(observed) {
		m.Annotate(annotationDeletionAttempt, stored.Withdrawn)
	}
}
