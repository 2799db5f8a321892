package model

import (
	"cmp"
	"slices"
	"strings"

	"github.com/functionkyma/function-kyma/internal/sim"
)

// A target names a thing whose loss would matter: an instance or a binding in
// a cluster, or a mapping in HANA Cloud.
type target struct {
	cluster *sim.Cluster // Nil for a mapping.
	key     string
}

func (t target) String() string {
	if t.cluster == nil {
		return t.key
	}
	return t.key + " in " + t.cluster.Name
}

func (t target) live() sim.Object {
	if t.cluster == nil {
		return nil
	}
	return t.cluster.Objects[t.key]
}

func (p *play) exists(t target) bool {
	return t.live() != nil || t.cluster == nil && slices.Contains(p.world.Mappings(), t.key)
}

// target returns what an entry names, by one reading of its values. It is the
// zero target for a delivery, and for the mapping of a database that has no ID.
func (p *play) target(a *app, e *entry, read reading) target {
	c := p.world.Kyma
	switch read(a.connection(e)) {
	case "", here:
		c = p.world.Plane
	case viaDev:
		c = p.world.Others[viaDev]
	}
	ns := cmp.Or(read(e.fields[namespace]), read(a.namespace), "shop")
	switch e.kind {
	case instance:
		return target{c, "ServiceInstance " + ns + "/" + cmp.Or(read(e.fields[name]), e.key)}
	case binding:
		return target{c, "ServiceBinding " + ns + "/" + cmp.Or(read(e.fields[name]), e.key)}
	case delivery:
		return target{}
	}

	database := centralID
	if e.of != 0 || e.foreign != "" {
		db := target{c, "ServiceInstance " + ns + "/" + e.foreign}
		if e.of != 0 {
			db = p.target(a, a.entry(e.of), read)
		}
		c, ns, database = db.cluster, db.live().Text("metadata.namespace"), db.live().Text("status.instanceID")
	}
	if database == "" {
		return target{}
	}
	return target{key: "mapping " + database + "/" + c.Objects[operatorConfig].Text("data.CLUSTER_ID") + "/" + cmp.Or(read(e.fields[name]), ns)}
}

// A holder is a composed resource that stands for a target: the instance, the
// binding or the InstanceMapping itself, or an Object that wraps one.
type holder struct {
	sim.Object
	target target
	// manages is false if it only observes. armed is true if the target would
	// be deleted along with the XR.
	manages, armed bool
}

// asHolder reads a resource of the control plane.
func (p *play) asHolder(o sim.Object) (h holder, ok bool) {
	h, c, manifest := holder{Object: o, manages: true, armed: true}, p.world.Plane, o
	if o.Text("kind") == "Object" {
		if o.Get("spec.writeConnectionSecretToRef") != nil {
			return h, false // It reads credentials for another entry.
		}
		c, manifest = p.world.ClusterOf(o), o.Map("spec.forProvider.manifest")
		h.manages, h.armed = sim.Policies(o)
	}
	switch manifest.Text("kind") {
	case "ServiceInstance", "ServiceBinding":
		h.target = target{c, manifest.Key()}
		h.armed = h.armed && !slices.ContainsFunc(o.List("metadata.ownerReferences"), func(owner sim.Object) bool { return owner["kind"] == "Namespace" })
	case "InstanceMapping":
		h.target = target{key: sim.MappingOf(manifest)}
		h.armed = h.armed && manifest.Text("spec.deletionPolicy") != "Orphan"
	default:
		return h, false
	}
	return h, true
}

// owner returns the index of the XR that controls a resource, or -1.
func owner(o sim.Object) int {
	for _, ref := range o.List("metadata.ownerReferences") {
		if ref["controller"] == true {
			return slices.Index(appNames[:], ref.Text("name"))
		}
	}
	return -1
}

type holders []holder

// holders lists those of an XR, the terminating ones included.
func (p *play) holders(xr int) holders {
	var all holders
	for _, o := range p.world.Plane.Objects {
		if h, ok := p.asHolder(o); ok && owner(o) == xr {
			all = append(all, h)
		}
	}
	slices.SortFunc(all, func(a, b holder) int { return strings.Compare(a.Key(), b.Key()) })
	return all
}

// have reports whether one of them stands for the target and fits.
func (hs holders) have(t target, fits func(holder) bool) bool {
	return slices.ContainsFunc(hs, func(h holder) bool { return h.target == t && fits(h) })
}

func (h holder) staying() bool  { return !h.Deleting() }
func (h holder) managing() bool { return h.manages && !h.Deleting() }

// changesBinding reports whether it is an Object that asks for other frozen fields than a binding has.
func (h holder) changesBinding(binding sim.Object) bool {
	return h.Text("kind") == "Object" && binding.Text("kind") == "ServiceBinding" &&
		slices.ContainsFunc([]string{"spec.parameters.size", "spec.serviceInstanceName"}, func(path string) bool {
			return binding.Text(path) != sim.ManifestOf(h.Object).Text(path)
		})
}

// label names the entry for which the function composed it.
func (h holder) label() string { return h.Text("metadata.annotations[kyma.fn.crossplane.io/entry]") }

// connection returns the connection that it uses.
func (h holder) connection() string {
	switch via := h.Text("spec.providerConfigRef.name"); via {
	case "", viaKyma, viaOther, viaDev:
		return via
	default:
		return viaKubeconfig
	}
}

// instanceMapping returns the InstanceMapping that it is or has created, or nil.
func (p *play) instanceMapping(h holder) sim.Object {
	switch {
	case h.target.cluster != nil:
		return nil
	case h.Text("kind") == "Object":
		return p.world.Plane.Objects[h.Map("spec.forProvider.manifest").Key()]
	}
	return h.Object
}

func (p *play) readyMapping(h holder) bool {
	return h.staying() && p.instanceMapping(h).Condition("Ready").Text("status") == "True"
}

// bindingsOf lists the bindings that keep the operator from deleting an instance.
func bindingsOf(t target) []target {
	var all []target
	if t.live() == nil {
		return nil
	}
	for _, b := range t.cluster.All("ServiceBinding") {
		if sim.InstanceOf(t.cluster, b).Key() == t.key {
			all = append(all, target{t.cluster, b.Key()})
		}
	}
	return all
}
