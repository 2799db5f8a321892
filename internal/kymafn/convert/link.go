package convert

import (
	"cmp"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/btp"
	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// link has entries name each other by key, where that leads to the very same spec.
func (c *converter) link() {
	byTarget := map[target]*entry{}
	for _, e := range c.entries {
		byTarget[e.target()] = e
	}
	for _, e := range c.entries {
		keyOf := func(kind kube.Ref, ref *v1beta1.ObjectRef) string {
			if ref == nil {
				return ""
			}
			return cmp.Or(byTarget[target{e.cluster, kind.At(ref.Namespace, ref.Name).Key()}], &entry{}).key
		}
		if b := e.binding; b != nil {
			if b.Instance = keyOf(btp.InstanceKind, linkableInstance(e)); b.Instance != "" {
				b.ServiceInstanceName, b.ServiceInstanceNamespace = "", ""
			}
		}
		if m := e.mapping; m != nil {
			if m.Instance = cmp.Or(keyOf(btp.InstanceKind, m.ServiceInstanceRef), c.keyForID(m.ServiceInstanceID)); m.Instance != "" {
				m.ServiceInstanceRef, m.ServiceInstanceID = nil, ""
			}
			if m.AdminBinding = keyOf(btp.BindingKind, m.AdminBindingRef); m.AdminBinding != "" {
				m.AdminBindingRef = nil
			}
		}
	}
}

// linkableInstance returns the instance of a binding, or nil if the binding must go on naming it.
//
// For a linked binding, the function writes serviceInstanceNamespace only if that differs
// from the binding's own. The operator refuses to add or remove the field.
func linkableInstance(e *entry) *v1beta1.ObjectRef {
	stated, own := e.binding.ServiceInstanceNamespace, e.ref.Namespace
	if e.binding.ObserveOnly || stated != "" && (own == "" || own == stated) {
		return nil
	}
	return &v1beta1.ObjectRef{Namespace: cmp.Or(stated, own), Name: e.binding.ServiceInstanceName}
}

// keyForID returns the key of the entry that will have the instance with an ID in BTP, or
// "". An entry that does not take its instance over would come to have another ID.
func (c *converter) keyForID(id string) string {
	db := c.instanceWithID(id)
	if db == nil || db.resourceName == "" && !db.instance.Adopt && !db.instance.ObserveOnly {
		return ""
	}
	return db.key
}

// instanceWithID returns the exported instance that has an ID in BTP, or nil.
func (c *converter) instanceWithID(id string) *entry {
	for _, e := range c.entries {
		if e.instance == nil || id == "" || e.live.Text("status.instanceID") != id {
			continue
		}
		// The operator replaces the ID of an instance whose creation has failed.
		if inventory.SightingOf(wire.Encode(e.live)).Provisioned {
			return e
		}
	}
	return nil
}
