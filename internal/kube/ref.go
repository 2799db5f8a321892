// Package kube has the parts of Kubernetes resources that all kinds share.
package kube

import (
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/wire"
)

// A Ref identifies a Kubernetes resource.
type Ref struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name"`
}

// RefOf returns the identity of a manifest.
func RefOf(body *structpb.Struct) Ref {
	meta := wire.Struct(body, "metadata")
	return Ref{
		APIVersion: wire.String(body, "apiVersion"),
		Kind:       wire.String(body, "kind"),
		Namespace:  wire.String(meta, "namespace"),
		Name:       wire.String(meta, "name"),
	}
}

// SecretRef identifies a Secret.
func SecretRef(namespace, name string) Ref {
	return Ref{APIVersion: "v1", Kind: "Secret", Namespace: namespace, Name: name}
}

// ConfigMapRef identifies a ConfigMap.
func ConfigMapRef(namespace, name string) Ref {
	return Ref{APIVersion: "v1", Kind: "ConfigMap", Namespace: namespace, Name: name}
}

// At returns the Ref of another resource of the same kind.
func (r Ref) At(namespace, name string) Ref {
	r.Namespace, r.Name = namespace, name
	return r
}

// GroupKind returns the kind and its API group, as in Kind.example.org.
func (r Ref) GroupKind() string {
	if group, _, ok := strings.Cut(r.APIVersion, "/"); ok {
		return r.Kind + "." + group
	}
	return r.Kind
}

// Key is the same for two Refs to one resource, whatever their API versions.
func (r Ref) Key() string {
	// One concatenation, as a request takes thousands of keys.
	if group, _, ok := strings.Cut(r.APIVersion, "/"); ok {
		return r.Kind + "." + group + "/" + r.Namespace + "/" + r.Name
	}
	return r.Kind + "/" + r.Namespace + "/" + r.Name
}

// String names the resource as a message would.
func (r Ref) String() string {
	if r.Namespace == "" {
		return r.Kind + " " + r.Name
	}
	return r.Kind + " " + r.Namespace + "/" + r.Name
}
