// Package known answers what exists, from files and from a control plane, and says when
// it cannot tell.
package known

import (
	"context"
	"slices"
	"sync"

	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/kymafn/live"
	"github.com/functionkyma/function-kyma/internal/kymafn/source"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/object"
	"github.com/functionkyma/function-kyma/internal/sim"
)

// A ControlPlane is read as a live.Client is.
type ControlPlane interface {
	Get(ctx context.Context, ref kube.Ref) (sim.Object, error)
	List(ctx context.Context, kind kube.Ref, labels map[string]string) ([]sim.Object, error)
}

// A State is all that is known. It is safe for concurrent use.
type State struct {
	// Live is nil if there are only files.
	Live ControlPlane
	// Files are resources of the control plane. They take the place of the live ones.
	Files []source.Document
	// Remote, if set, returns resources of another cluster. Among them are all the instances
	// and bindings there that no Object shows.
	Remote func(cluster string) []source.Document

	objects, usages index
}

// guessable are the kinds that a plan can do without, if it may not read them.
var guessable = []string{"Secret", "Namespace", object.KindProviderConfig, object.KindClusterProviderConfig}

// Get returns a copy of a resource of the control plane. If that has no Object, sure says
// whether the resource is known not to exist.
func (s *State) Get(ctx context.Context, ref kube.Ref) (_ source.Document, sure bool, _ error) {
	if d := Find(s.Files, ref); d.Object != nil || s.Live == nil {
		return d, d.Object != nil, nil
	}
	o, err := s.Live.Get(ctx, ref)
	if live.Forbidden(err) && slices.Contains(guessable, ref.Kind) {
		return source.Document{}, false, nil
	}
	return source.Document{Object: o.Copy()}, true, err
}

// List returns copies of the resources of a kind that have all the labels. Sure says
// whether there are no others.
func (s *State) List(ctx context.Context, kind kube.Ref, labels map[string]string) (found []source.Document, sure bool, _ error) {
	given := map[string]bool{}
	for _, d := range s.Files {
		if ref := d.Ref(); ref.GroupKind() == kind.GroupKind() && (kind.Namespace == "" || inNamespace(ref, kind.Namespace)) {
			if d = as(d, kind); d.HasLabels(labels) {
				found = append(found, d)
			}
			given[d.Key()] = true
		}
	}
	if s.Live == nil {
		return found, false, nil
	}
	all, err := s.Live.List(ctx, kind, labels)
	if live.Forbidden(err) && slices.Contains(guessable, kind.Kind) {
		return found, false, nil
	}
	for _, o := range all {
		if !given[o.Key()] {
			found = append(found, source.Document{Object: o.Copy()})
		}
	}
	return found, true, err
}

// Find returns a copy of the document that has a resource, or one without an Object.
func Find(documents []source.Document, ref kube.Ref) source.Document {
	for _, d := range documents {
		if has := d.Ref(); has.Name == ref.Name && has.GroupKind() == ref.GroupKind() && inNamespace(has, ref.Namespace) {
			return as(d, ref)
		}
	}
	return source.Document{}
}

// inNamespace takes a manifest without a namespace for one in any.
func inNamespace(ref kube.Ref, namespace string) bool {
	return ref.Namespace == "" || ref.Namespace == namespace
}

// as returns a copy of a document as an API server would serve it for a request.
func as(d source.Document, asked kube.Ref) source.Document {
	d.Object = d.Copy()
	d.Set("apiVersion", asked.APIVersion)
	namespaced := slices.Contains([]string{"Secret", "ConfigMap", lifecycle.KindInstance, lifecycle.KindBinding}, asked.Kind)
	if namespaced && d.Ref().Namespace == "" && asked.Namespace != "" {
		d.Set("metadata.namespace", asked.Namespace)
	}
	return d
}

// ObjectsAt returns the Objects that have seen a resource of that kind, namespace and
// name, in whatever cluster. They must not be changed.
func (s *State) ObjectsAt(ctx context.Context, key string) ([]sim.Object, error) {
	return s.objects.lookup(ctx, s, key, func(o sim.Object) string { return o.Map("status.atProvider.manifest").Key() }, object.Kind(false), object.Kind(true))
}

// UsagesOf returns the Usages of the resources with a name. They must not be changed.
func (s *State) UsagesOf(ctx context.Context, name string) ([]sim.Object, error) {
	return s.usages.lookup(ctx, s, name, func(o sim.Object) string { return o.Text("spec.of.resourceRef.name") }, usageKinds...)
}

var usageKinds = []kube.Ref{
	{APIVersion: "protection.crossplane.io/v1beta1", Kind: "Usage"},
	{APIVersion: "protection.crossplane.io/v1beta1", Kind: "ClusterUsage"},
	{APIVersion: "apiextensions.crossplane.io/v1beta1", Kind: "Usage"},
}

// An index lists its kinds once, however many XRs ask.
type index struct {
	once  sync.Once
	byKey map[string][]sim.Object
	err   error
}

// lookup returns what it has found along with the first error.
func (i *index) lookup(ctx context.Context, s *State, key string, keyOf func(sim.Object) string, kinds ...kube.Ref) ([]sim.Object, error) {
	i.once.Do(func() {
		i.byKey = map[string][]sim.Object{}
		for _, kind := range kinds {
			all, _, err := s.List(ctx, kind, nil)
			if i.err == nil || live.Forbidden(i.err) && err != nil {
				i.err = err
			}
			for _, d := range all {
				i.byKey[keyOf(d.Object)] = append(i.byKey[keyOf(d.Object)], d.Object)
			}
		}
	})
	return i.byKey[key], i.err
}
