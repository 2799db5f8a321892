package sim

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Act lets each controller but that of the XRs take one step.
func (w *World) Act() {
	w.collect()
	for _, c := range w.Clusters() {
		for _, k := range c.keys("") {
			if o := c.Objects[k]; o != nil && !w.Stalled[k] && (w.Inert == nil || !w.Inert(c, o)) {
				w.ActOn(c, o)
			}
		}
	}
}

// ActOn lets the controller of one resource take one step.
func (w *World) ActOn(c *Cluster, o Object) {
	switch group, _, _ := strings.Cut(o.Text("apiVersion"), "/"); {
	case o.Text("kind") == "Object" && strings.HasPrefix(group, "kubernetes."):
		w.object(o)
	case o.Text("kind") == "InstanceMapping":
		w.mapping(o)
	case group == "protection.crossplane.io":
		w.usage(o)
	case group == "services.cloud.sap.com":
		w.service(c, o)
	case c == w.Plane && w.Pipeline != nil && w.Pipeline(o) != nil:
		w.composite(o)
	case o.Deleting() && (!isProviderConfig(o) || !w.configInUse(o.Key())):
		delete(c.Objects, o.Key())
	}
}

// ConnectionSecret returns an empty Secret where a resource has its connection details.
func ConnectionSecret(o Object) Object {
	ref := o.Map("spec.writeConnectionSecretToRef")
	return Secret(cmp.Or(ref.Text("namespace"), o.Text("metadata.namespace")), ref.Text("name"), nil)
}

func isProviderConfig(o Object) bool { return strings.HasSuffix(o.Text("kind"), "ProviderConfig") }

func providerConfigKey(o Object) string {
	if kind := o.Text("spec.providerConfigRef.kind"); kind == "ClusterProviderConfig" {
		return key(kind, "", o.Text("spec.providerConfigRef.name"))
	}
	return key("ProviderConfig", o.Text("metadata.namespace"), o.Text("spec.providerConfigRef.name"))
}

// connectFailure says why an Object has no connection, or returns "". A
// ProviderConfig that no XR has ever desired is taken to exist.
func (w *World) connectFailure(o Object) string {
	k := providerConfigKey(o)
	if w.Plane.Objects[k] == nil && w.desiredConfigs[k] {
		return fmt.Sprintf("connect failed: cannot get provider config: %s not found", k)
	}
	ref := w.Plane.Objects[k].Map("spec.credentials.secretRef")
	if ref != nil && w.Plane.Objects[key("Secret", ref.Text("namespace"), ref.Text("name"))] == nil {
		return fmt.Sprintf("connect failed: cannot get credentials secret: Secret %q not found", ref.Text("name"))
	}
	return ""
}

// configInUse stands for the finalizer that provider-kubernetes keeps on a
// ProviderConfig while an Object names it.
func (w *World) configInUse(k string) bool {
	return slices.ContainsFunc(w.Plane.All("Object"), func(o Object) bool { return providerConfigKey(o) == k })
}

// ClusterOf returns the cluster that a provider-kubernetes Object reaches.
func (w *World) ClusterOf(o Object) *Cluster {
	if w.Route != nil {
		return w.Route(o)
	}
	name, config := o.Text("spec.providerConfigRef.name"), w.Plane.Objects[providerConfigKey(o)]
	if config.Text("spec.credentials.source") == "InjectedIdentity" {
		return w.Plane
	}
	if ref := config.Map("spec.credentials.secretRef"); ref != nil {
		name = string(w.Plane.Objects[key("Secret", ref.Text("namespace"), ref.Text("name"))].Data()[ref.Text("key")])
	}
	return cmp.Or(w.Others[name], w.Kyma)
}

// object is provider-kubernetes. As there, a failure changes only Synced.
func (w *World) object(o Object) {
	if err := w.sync(o, w.ClusterOf(o)); err != nil {
		o.SetCondition("Synced", false, "ReconcileError", err.Error())
		return
	}
	o.SetCondition("Synced", true, "ReconcileSuccess", "")
}

// Policies reports whether a provider-kubernetes Object writes its target, and
// whether it deletes the target when it is deleted itself.
func Policies(o Object) (manages, deletes bool) {
	return allows(o, "Create") || allows(o, "Update"), allows(o, "Delete")
}

// allows reports whether a managed resource's policies let its provider take an action.
func allows(o Object, action string) bool {
	policies, _ := o.Get("spec.managementPolicies").([]any)
	if o.Text("spec.managementPolicy") == "ObserveCreateUpdate" {
		policies = []any{"Observe", "Create", "Update"}
	}
	if policies == nil || slices.Contains(policies, "*") {
		return action != "Delete" || o.Text("spec.deletionPolicy") != "Orphan"
	}
	return slices.Contains(policies, any(action))
}

// ManifestOf returns what an Object declares. A manifest without a name gets the Object's.
func ManifestOf(o Object) Object {
	manifest := o.Map("spec.forProvider.manifest")
	if manifest.Text("metadata.name") == "" {
		named := Object{}
		maps.Copy(named, manifest.Copy())
		named.Set("metadata.name", o.Text("metadata.name"))
		return named
	}
	return manifest
}

func (w *World) sync(o Object, c *Cluster) error {
	manifest := ManifestOf(o)
	live, failure := c.Objects[manifest.Key()], cmp.Or(w.connectFailure(o), c.Failure)
	// The provider adds its finalizer only once it has reached the cluster.
	finalizer := o.Get("status.atProvider") != nil

	switch {
	case o.Deleting() && (!allows(o, "Delete") || !finalizer || live == nil && failure == ""):
		delete(w.Plane.Objects, o.Key())
		delete(w.Plane.Objects, ConnectionSecret(o).Key())
		return nil
	case failure != "":
		return errors.New(failure)
	case live != nil && c.breaksPin(manifest):
		o.update("status.atProvider.manifest", map[string]any(live))
		return errors.New("observe failed: cannot dry run SSA: metadata.uid: field is immutable")
	case changesFrozenField(live, manifest) && manifest.Text("spec.serviceInstanceName") != "":
		o.update("status.atProvider.manifest", map[string]any(live))
		return errors.New("observe failed: cannot dry run SSA: admission webhook denied the request: updating service bindings is not supported")
	case o.Deleting():
		o.update("status.atProvider.manifest", map[string]any(live))
		if err := w.delete(c, live, background); err != nil {
			return fmt.Errorf("delete failed: cannot delete object: %w", err)
		}
		return nil
	case live == nil && !allows(o, "Create"):
		return errors.New("observe failed: external resource does not exist")
	case live == nil && c.NoNamespace != "" && manifest.Text("metadata.namespace") == c.NoNamespace:
		return fmt.Errorf("create failed: cannot create object: namespaces %q not found", c.NoNamespace)
	case c.breaksPin(manifest):
		return errors.New("create failed: cannot create object: uid mismatch: the provided object specified a UID, and no existing object was found")
	case live == nil:
		o.Set("status.atProvider.manifest", c.apply(manifest.Copy()))
		o.SetCondition("Ready", false, "Creating", "")
		return nil
	case allows(o, "Update"):
		live = c.apply(manifest.Copy())
	}
	o.update("status.atProvider.manifest", map[string]any(live))
	if o.Text("spec.readiness.policy") != "DeriveFromObject" || live.Condition("Ready").Text("status") == "True" {
		o.SetCondition("Ready", true, "Available", "")
	}
	return w.publish(o, c)
}

func (w *World) publish(o Object, c *Cluster) error {
	const failed = "observe failed: cannot get connection details: "
	data := Object{}
	for _, d := range o.List("spec.connectionDetails") {
		source, path := c.Objects[key(d.Text("kind"), d.Text("namespace"), d.Text("name"))], d.Text("fieldPath")
		if source == nil {
			return fmt.Errorf(failed+"cannot get object: secrets %q not found", d.Text("name"))
		}
		if source.Get(path) == nil {
			return fmt.Errorf(failed+"cannot get value at fieldPath: %s: no such field", path)
		}
		value := fmt.Append(nil, source.Get(path))
		if strings.HasPrefix(path, "data") {
			value = must(base64.StdEncoding.DecodeString(string(value)))
		}
		data[d.Text("toConnectionSecretKey")] = base64.StdEncoding.EncodeToString(value)
	}
	if o.Text("spec.writeConnectionSecretToRef.name") != "" {
		secret := ConnectionSecret(o)
		if len(data) > 0 {
			secret.Set("data", data)
		}
		w.Plane.Put(secret)
	}
	return nil
}
