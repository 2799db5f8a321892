package convert

import (
	"cmp"
	"slices"
	"strings"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/btp"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/stored"
)

// noteHandover says what must be done, or must hold, for an entry to get its resource
// and for the earlier owner to let go without deleting it.
func (c *converter) noteHandover(e *entry) {
	at, res := e.outer.At(""), e.resource()
	if stored.EntryOf(bodyOf(e.outer)) != "" || stored.OwnersOf(bodyOf(e.Document)) != nil {
		c.notef(at, "this function manages this already: edit the input or the claim that has it, as the result lacks its expressions, dependencies and deliveries. Use --adopt only to move it to another XR")
	}
	if e.mapping != nil {
		c.noteOldMapping(e)
		return
	}
	if e.ref.Namespace == "" {
		c.notef(e.At("metadata"), "this has no namespace, so its entry gets that of the claim or of a namespaced XR: to choose one, pass --namespace")
	}
	if e.inNamespacedObject() {
		c.notef(at, "only a namespaced XR can use the ProviderConfig of this Object: any other would look for one of kubernetes.crossplane.io")
	}
	if res.ObserveOnly {
		return
	}
	if e.inObject {
		c.noteOldObject(e)
	} else if e.resourceName == "" {
		c.notePlain(e)
	}
	c.noteOwners(e)
	if e.instance != nil && res.Adopt && res.DeletionPolicy != v1beta1.DeletionOrphan && !isTrue(e.instance.DeletionProtection) {
		c.notef(at, "an adopted instance is deleted with its entry or its XR: if it holds data, add deletionProtection: true")
	}
}

func (c *converter) noteOldObject(e *entry) {
	at, adopts := e.outer.At(""), e.resource().Adopt
	const letGo = "make the Object orphan its resource before you delete it, or it deletes what was adopted"
	switch {
	case adopts && e.resourceName != "":
		c.notef(at, "if another XR composes this Object, %s", letGo)
	case adopts:
		c.notef(at, "unless the same XR composes this Object, %s", letGo)
	case e.resourceName != "":
		return
	case e.exported():
		c.notef(at, "no XR composes this Object: pass --adopt, and %s", letGo)
	default:
		c.notef(at, "this Object has no composition resource name. If the XR composes it, it is found by its ProviderConfig, namespace and name. If not, pass --adopt, and %s", letGo)
	}
	if !e.policies.Allows(kube.ActionCreate) || !e.policies.Allows(kube.ActionUpdate) {
		c.notef(at, "this Object may not create or may not update its resource, and that holds only where the same XR composes it: any other entry does both")
	}
}

func (c *converter) notePlain(e *entry) {
	at, adopts := e.At(""), e.resource().Adopt
	if !adopts && e.exported() {
		c.notef(at, "this comes from a cluster, and the function leaves alone what exists: pass --adopt to take it over")
	}
	if (adopts || e.exported()) && e.cluster == (connection{}) {
		c.notef(at, "the entry is for Crossplane's own cluster: if the resource is in another, pass --provider-config, or a second one is created")
	}
	if !adopts {
		return
	}
	applied := e.appliedBy()
	for _, t := range applied {
		if !e.sparedBy(t) {
			c.notef(at, "%s deletes what was adopted once it no longer has it: first roll it out with the annotation %s: %s", t.name, t.keep, t.keepValue)
		}
	}
	// A chart need not set any label, and Helm adds its marks only when it installs.
	if applied == nil && !e.exported() && !e.sparedBy(helm) {
		c.notef(at, "if this is in a Helm release, Helm deletes what was adopted once it no longer has it: first roll it out with the annotation %s: %s", helm.keep, helm.keepValue)
	}
}

// appliedBy lists the tools that have marked a manifest.
func (m manifest) appliedBy() (found []tool) {
	marked := map[string]bool{}
	for _, path := range []string{"metadata.labels", "metadata.annotations"} {
		for key, value := range m.Map(path) {
			text, _ := value.(string)
			t, _ := toolOf(key, text)
			marked[t.name] = true
		}
	}
	for _, t := range tools {
		if marked[t.name] {
			found = append(found, t)
		}
	}
	return found
}

func (m manifest) sparedBy(t tool) bool { return strings.Contains(m.annotation(t.keep), t.keepValue) }

// noteOwners names the owners and finalizers of others, which an entry cannot declare.
func (c *converter) noteOwners(e *entry) {
	for _, owner := range kube.Owners(bodyOf(e.Document)) {
		isTheXR := !e.inObject && e.resourceName != "" && isTrue(owner.Controller)
		if !isTheXR && !stored.IsAnchor(owner) {
			c.notef(e.At("metadata.ownerReferences"), "left out the owner %s %s: while the resource has that reference, it may be deleted with its owner", owner.Kind, owner.Name)
		}
	}
	finalizers, _ := e.Get("metadata.finalizers").([]any)
	if slices.ContainsFunc(finalizers, func(name any) bool { return name != btp.Group+"/sap-btp-finalizer" }) {
		c.notef(e.At("metadata.finalizers"), "left out the finalizers, as an entry cannot declare any")
	}
}

func (c *converter) noteOldMapping(e *entry) {
	at := e.outer.At("")
	if ref := e.mapping.AdminCredentialsSecretRef; ref != nil {
		c.notef(e.At("spec.forProvider.adminCredentialsSecretRef"), "the entry reads Secret %s/%s, so keep that. To follow a binding's rotations, write adminBinding in its place", ref.Namespace, ref.Name)
	}
	if e.policies.ObserveOnly() || e.ownPolicies().ObserveOnly() {
		c.notef(at, "a mapping has no observeOnly: its entry never deletes it, but may create it")
	}
	switch {
	case e.ref.Kind == kymaMappingKind.Kind:
		// Its own policy does not reach the InstanceMapping, which the garbage collector deletes.
		child := cmp.Or(e.live.Text("status.atProvider.childResources.instanceMappingName"), "that it owns")
		c.notef(at, "a KymaInstanceMapping is not taken over: keep it until the entry is ready, and set deletionPolicy: Orphan on the InstanceMapping %s before you delete it, or HANA Cloud loses the mapping", child)
	case e.resourceName == "":
		c.notef(at, "unless the same XR composes this, wait until the entry is ready, and set deletionPolicy: Orphan on the InstanceMapping before you delete it, or HANA Cloud loses the mapping")
	case e.inObject && !e.inNamespacedObject():
		c.notef(at, "this Object cannot become an InstanceMapping, and the entry waits for it: set deletionPolicy: Orphan on the InstanceMapping in it, and then delete the Object")
	}
}
