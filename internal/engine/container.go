package engine

import (
	"slices"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/document"
	"github.com/functionkyma/function-kyma/internal/hana"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
)

// The broker refuses an HDI container or a schema until its database is mapped into its
// namespace. This file finds the mapping that such an instance has to wait for.

// A mappedScope is a database's ID and a namespace. The namespace is empty for all of them,
// and either is empty while it is not known.
type mappedScope struct{ database, namespace string }

// A cover is a mapping entry that is on, and the cluster that it maps.
type cover struct {
	d *document.Entry
	// cluster is nil while it is not known.
	cluster *connectionKey
}

// noteCover notes what a mapping entry maps, or has mapped while it names nothing.
func (v *evaluation) noteCover() {
	if v.d.Kind != document.Mappings {
		return
	}
	c, aim := cover{d: v.d}, v.e.Intent.Aim
	v.withoutFaults(func() {
		if spec, known := v.clusterSpec(); known {
			c.cluster = new(keyOf(spec))
		}
	})
	note := func(t lifecycle.Target) {
		scope := mappedScope{t.Name, t.Namespace}
		if hana.MayMapNamespaces(t) {
			v.covers[scope] = append(v.covers[scope], c)
		}
	}
	// An ID that is yet to be looked up may be any. One that another entry lacks is not a container's.
	if aim.Name.Value != "" || v.looksDatabaseUp() {
		target := aim.Place()
		target.Cluster = aim.Cluster.Value
		note(target)
	}
	for _, item := range v.e.Own() {
		if aim.Name.Value == "" && item.Target.Kind == lifecycle.KindMapping {
			note(item.Target)
		}
	}
}

func (v *evaluation) looksDatabaseUp() bool {
	fields := v.d.Fields.GetFields()
	return fields["serviceInstanceRef"] != nil || fields["btpServiceInstanceRef"] != nil
}

// awaitMapping makes a container depend on the mappings of its database that cover its namespace.
func (v *evaluation) awaitMapping(in v1beta1.Instance) {
	database, _ := in.Parameters["database_id"].(string)
	if in.ServiceOfferingName != document.ContainerOffering || database == "" || in.ObserveOnly {
		return
	}
	namespace, _ := v.namespace(in.Namespace)
	spec, _ := v.clusterSpec()
	for _, scope := range []mappedScope{{database, namespace}, {database, ""}, {"", namespace}, {}} {
		for _, c := range v.covers[scope] {
			if (c.cluster == nil || *c.cluster == keyOf(spec)) && !slices.Contains(v.after, c.d) {
				v.after = append(v.after, c.d)
			}
		}
	}
}
