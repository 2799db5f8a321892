package sim

import (
	"fmt"
	"slices"
)

// InUse is the path of the label that Crossplane sets on what a Usage protects.
const InUse = "metadata.labels[crossplane.io/in-use]"

const (
	compositeLabel  = "metadata.labels[crossplane.io/composite]"
	deletionAttempt = "metadata.annotations[usage.crossplane.io/deletion-attempt-with-policy]"
	preventDeletion = "metadata.annotations[services.cloud.sap.com/preventDeletion]"

	background = "Background"
	foreground = "Foreground"
)

// Delete deletes an XR in the background, as kubectl does. Its functions are no
// longer called, and the garbage collector starts on what it owned in the next
// round. It fails if a Usage protects the XR.
func (w *World) Delete(x *XR) error {
	if err := w.delete(w.Plane, x.Object, background); err != nil {
		return err
	}
	delete(w.Plane.Objects, x.Object.Key())
	w.XRs = slices.DeleteFunc(w.XRs, func(other *XR) bool { return other == x })
	w.deletedXRs[x.Object.Text("metadata.uid")] = true
	return nil
}

// delete starts a deletion, unless Crossplane's webhook refuses it. The API
// server asks that webhook only about resources that have the label.
func (w *World) delete(c *Cluster, o Object, propagation string) error {
	if c == w.Plane && o.Text(InUse) == "true" {
		if usages := w.usagesOf(o); usages != nil {
			o.Set(deletionAttempt, propagation)
			return fmt.Errorf("cannot delete %s, which %s protects", o.Key(), usages[0].Key())
		}
	}
	if o["kind"] == "ServiceInstance" && o.Text(preventDeletion) == "true" {
		return fmt.Errorf(`admission webhook "vserviceinstance.kb.io" denied the request: service instance '%s' is marked with "prevent deletion"`, o.Text("metadata.name"))
	}
	if !o.Deleting() && w.OnDelete != nil {
		w.OnDelete(c, o)
	}
	o.Set("metadata.deletionTimestamp", "2026-01-01T00:00:00Z")
	return nil
}

// collect is the garbage collector. It deletes what only deleted XRs own, and
// tries again in every round. What has another owner only loses the reference.
func (w *World) collect() {
	if len(w.deletedXRs) == 0 {
		return
	}
	for _, o := range w.Plane.All("") {
		owners := o.List("metadata.ownerReferences")
		living := slices.DeleteFunc(slices.Clone(owners), func(owner Object) bool { return w.deletedXRs[owner.Text("uid")] })
		switch _, user := w.Ends(o); {
		case len(living) == len(owners) || o.Deleting():
		case w.Plane.Objects[user] != nil:
			// Crossplane makes the user of a Usage its second owner.
		case len(living) > 0:
			o.Set("metadata.ownerReferences", living)
		default:
			_ = w.delete(w.Plane, o, background)
		}
	}
}

// Ends returns the keys of the resource that a Usage protects and of its user.
// Both are "" for anything else, and so is the user of a Usage that has none.
func (w *World) Ends(usage Object) (of, by string) {
	if kind := usage.Text("kind"); kind != "Usage" && kind != "ClusterUsage" {
		return "", ""
	}
	end := func(ref Object) string {
		if ref == nil {
			return ""
		}
		// A client ignores the namespace for a kind that has none.
		if k := key(ref.Text("kind"), "", ref.Text("resourceRef.name")); w.Plane.Objects[k] != nil {
			return k
		}
		namespace, stated := ref.Get("resourceRef.namespace").(string)
		if !stated {
			namespace = usage.Text("metadata.namespace")
		}
		return key(ref.Text("kind"), namespace, ref.Text("resourceRef.name"))
	}
	return end(usage.Map("spec.of")), end(usage.Map("spec.by"))
}

// usagesOf returns the Usages that protect o. One that is being deleted still does.
func (w *World) usagesOf(o Object) []Object {
	var usages []Object
	name, k := o.Text("metadata.name"), o.Key()
	for _, u := range slices.Concat(w.Plane.All("Usage"), w.Plane.All("ClusterUsage")) {
		if u.Text("spec.of.resourceRef.name") != name {
			continue
		}
		if of, _ := w.Ends(u); of == k {
			usages = append(usages, u)
		}
	}
	return usages
}

// usage is Crossplane's Usage controller.
func (w *World) usage(u Object) {
	of, by := w.Ends(u)
	used := w.Plane.Objects[of]
	if !u.Deleting() {
		if used != nil {
			used.update(InUse, "true")
			u.SetCondition("Ready", true, "Available", "")
		}
		return
	}
	// Crossplane takes this label off what a function drops. So a Usage waits for
	// its user when the XR is deleted, but a dropped one goes at once.
	if u.Text(compositeLabel) != "" && w.Plane.Objects[by] != nil {
		return
	}
	delete(w.Plane.Objects, u.Key())
	if used == nil {
		return
	}
	if w.usagesOf(used) == nil {
		used.Set(InUse, nil)
	}
	if u.Get("spec.replayDeletion") == true && attempted(used) {
		_ = w.delete(w.Plane, used, used.Text(deletionAttempt)) // Another Usage may refuse it again.
	}
}

// attempted reports whether the webhook has noted a refused delete. A replay
// with any other value in the annotation is rejected by the API server.
func attempted(o Object) bool {
	propagation := o.Text(deletionAttempt)
	return propagation == background || propagation == foreground
}
