// Package object has all that this function knows of provider-kubernetes: how to
// write an Object and its ProviderConfig, and how to read what an Object reports.
package object

import (
	"cmp"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// ManifestPath starts the field paths that lead into an Object's manifest.
const ManifestPath = "spec.forProvider.manifest."

const (
	clusterGroup    = "kubernetes.crossplane.io/"
	namespacedGroup = "kubernetes.m.crossplane.io/"

	// v1alpha1Policy is what older Objects have in place of managementPolicies.
	v1alpha1Policy = "managementPolicy"
)

var v1alpha1Policies = map[string][]string{
	kube.ActionObserve:    {kube.ActionObserve},
	"ObserveCreateUpdate": {kube.ActionObserve, kube.ActionCreate, kube.ActionUpdate},
	"ObserveDelete":       {kube.ActionObserve, kube.ActionDelete},
}

// Kind is the kind of the Objects that a namespaced or a cluster-scoped XR composes.
func Kind(namespaced bool) kube.Ref {
	if namespaced {
		return kube.Ref{APIVersion: namespacedGroup + "v1alpha1", Kind: "Object"}
	}
	return kube.Ref{APIVersion: clusterGroup + "v1alpha2", Kind: "Object"}
}

// Is reports whether a resource is an Object.
func Is(r kube.Ref) bool {
	return r.Kind == "Object" && (strings.HasPrefix(r.APIVersion, clusterGroup) || strings.HasPrefix(r.APIVersion, namespacedGroup))
}

// An Object is what an Object says. The zero value stands for any other resource.
type Object struct {
	Spec
	// Connection is what the XR knows the cluster by. That is Config, unless it is a shared one.
	Connection Config
	// Declared is the manifest, and Target its identity.
	Declared *structpb.Struct
	Target   kube.Ref
	// Live is the target as the provider last saw it. It outlasts failures, so it
	// may be old.
	Live *structpb.Struct
	// OldStatus is true while the status is from another connection. Live is nil then.
	OldStatus bool
	Synced    kube.Condition
	Ready     bool
}

// Parse reads a resource that may be an Object.
func Parse(body *structpb.Struct) Object {
	ref := kube.RefOf(body)
	if !Is(ref) {
		return Object{}
	}
	o := Object{Spec: wire.Read[Spec](wire.Struct(body, "spec")), Synced: kube.ConditionOf(body, "Synced"), Ready: kube.ConditionOf(body, "Ready").True()}
	o.Config, o.Connection = o.Config.Defaulted(strings.HasPrefix(ref.APIVersion, namespacedGroup)), connectionOf(body, o.Config)
	if policies := v1alpha1Policies[wire.String(body, "spec", v1alpha1Policy)]; policies != nil {
		o.Management = policies
	}
	o.Declared, o.Target = o.ForProvider.Manifest, kube.RefOf(o.ForProvider.Manifest)
	o.Target.Name = cmp.Or(o.Target.Name, ref.Name)
	if live := wire.Struct(body, "status", "atProvider", "manifest"); kube.RefOf(live).Key() == o.Target.Key() && !o.TargetIsAbsent() {
		o.Live = live
	}
	if kube.Annotation(body, stored.AnnotationOldStatus) != "" && !o.SawTarget() {
		o.Live, o.OldStatus = nil, true
	}
	return o
}

// StandsFor notes on an Object that uses a shared Config what its Connection is.
func StandsFor(m *kube.Manifest, shared, connection Config) {
	m.Annotate(stored.AnnotationStandsFor, shared.Name+"="+connection.Name)
}

func connectionOf(body *structpb.Struct, config Config) Config {
	// The annotation can outlast the use of its ProviderConfig, as after a restore.
	if shared, own, _ := strings.Cut(kube.Annotation(body, stored.AnnotationStandsFor), "="); own != "" && shared == config.Name {
		config = Config{Kind: KindProviderConfig, Name: own}
	}
	return config.Defaulted(strings.HasPrefix(wire.String(body, "apiVersion"), namespacedGroup))
}

// LeavesOldStatus reports whether, once next is applied, the status may be that of a namesake
// in another cluster. An Object that manages changes its connection only for the same resource.
func (o Object) LeavesOldStatus(next *structpb.Struct) bool {
	if o.OldStatus || o.Target.Kind == "" {
		return o.OldStatus
	}
	config := wire.Read[Config](wire.Struct(next, "spec", "providerConfigRef"))
	return connectionOf(next, config) != o.Connection && !Parse(next).Manages()
}

// Manages reports whether this is an Object that does more than observe.
func (o Object) Manages() bool { return o.Target.Kind != "" && !o.ObserveOnly() }

// AimsAt reports whether the Object reaches that target through that connection.
func (o Object) AimsAt(connection Config, target kube.Ref) bool {
	return o.Connection == connection && o.Target.Key() == target.Key()
}
