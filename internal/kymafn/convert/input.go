package convert

import "github.com/functionkyma/function-kyma/input/v1beta1"

// defaults are the cluster and the namespace at the top of the input.
type defaults struct {
	cluster   connection
	namespace string
}

// sharedBy returns what all entries have in common. An entry without a namespace takes
// that of the claim, and one at the top would move it.
func sharedBy(entries []*entry) (d defaults) {
	clusters, namespaces := map[connection]bool{}, map[string]bool{}
	for _, e := range entries {
		if e.needsCluster() {
			d.cluster, clusters[e.cluster] = e.cluster, true
		}
		if e.mapping == nil {
			d.namespace, namespaces[e.ref.Namespace] = e.ref.Namespace, true
		}
	}
	if len(clusters) > 1 {
		d.cluster = connection{}
	}
	if len(namespaces) > 1 {
		d.namespace = ""
	}
	return d
}

// inputOf returns the input, in which an entry states only what differs from the top.
func inputOf(entries []*entry, top defaults) v1beta1.Services {
	input := v1beta1.Services{Defaults: v1beta1.Defaults{Cluster: top.cluster.spec(), Namespace: top.namespace}}
	input.APIVersion, input.Kind = v1beta1.APIVersion, v1beta1.Kind
	for _, e := range entries {
		own := v1beta1.Defaults{Namespace: unless(e.ref.Namespace, top.namespace)}
		if e.needsCluster() {
			own.Cluster = unless(e.cluster, top.cluster).spec()
		}
		switch name := unless(e.ref.Name, e.key); {
		case e.instance != nil:
			e.instance.Name, e.instance.Defaults = name, own
			input.Instances = with(input.Instances, e.key, *e.instance)
		case e.binding != nil:
			e.binding.Name, e.binding.Defaults = name, own
			input.Bindings = with(input.Bindings, e.key, *e.binding)
		default:
			e.mapping.Cluster = own.Cluster
			input.Mappings = with(input.Mappings, e.key, *e.mapping)
		}
	}
	return input
}

// unless returns a value, or the zero value if it is the default anyway.
func unless[T comparable](value, byDefault T) (zero T) {
	if value == byDefault {
		return zero
	}
	return value
}

// with sets a key in a map that may be nil, as an empty one would be printed.
func with[T any](m map[string]T, key string, value T) map[string]T {
	if m == nil {
		m = map[string]T{}
	}
	m[key] = value
	return m
}
