package sim

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// MappingOf names the mapping in HANA Cloud that an InstanceMapping stands for,
// as the Record does.
func MappingOf(o Object) string {
	p := o.Map("spec.forProvider")
	return "mapping " + p.Text("serviceInstanceID") + "/" + p.Text("primaryID") + "/" + p.Text("secondaryID")
}

// Mappings lists the mappings that HANA Cloud has, sorted.
func (w *World) Mappings() []string { return slices.Sorted(maps.Keys(w.mapped)) }

// Map gives HANA Cloud the mapping of an InstanceMapping.
func (w *World) Map(o Object) { w.mapped[MappingOf(o)] = true }

// mapping is provider-hana. Resources with the same IDs share one mapping.
func (w *World) mapping(o Object) {
	id, ref := MappingOf(o), o.Map("spec.forProvider.adminCredentialsSecretRef")
	var admin Object
	err := json.Unmarshal(w.Plane.Objects[key("Secret", ref.Text("namespace"), ref.Text("name"))].Data()[ref.Text("key")], &admin)

	switch {
	case o.Deleting() && !allows(o, "Delete"):
		delete(w.Plane.Objects, o.Key())
	case err != nil || !w.AnyCredentials && !strings.Contains(admin.Text("uaa.clientsecret"), Canary) || admin.Text("baseurl") == "":
		o.SetCondition("Synced", false, "ReconcileError", "connect failed: cannot get admin credentials")
	case o.Deleting():
		w.record("delete", id)
		delete(w.mapped, id)
		delete(w.Plane.Objects, o.Key())
	case !w.mapped[id]:
		w.record("create", id)
		w.mapped[id] = true
		o.SetCondition("Ready", false, "Creating", "")
	default:
		o.SetCondition("Ready", true, "Available", "")
		o.SetCondition("Synced", true, "ReconcileSuccess", "")
	}
}
