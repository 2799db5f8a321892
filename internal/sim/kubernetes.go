package sim

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// provide lets each controller take one step.
func (w *World) provide() {
	for _, c := range w.Clusters() {
		for _, k := range c.keys("") {
			o := c.Objects[k]
			switch group, _, _ := strings.Cut(o.Text("apiVersion"), "/"); {
			case o == nil || w.Stalled[k]:
			case o.Text("kind") == "Object":
				w.object(o)
			case o.Text("kind") == "InstanceMapping":
				w.mapping(o)
			case group == "services.cloud.sap.com":
				w.service(c, o)
			case o.deleting():
				delete(c.Objects, k)
			}
		}
	}
}

func connectionSecret(o Object) Object {
	ref := o.Map("spec.writeConnectionSecretToRef")
	return Secret(cmp.Or(ref.Text("namespace"), o.Text("metadata.namespace")), ref.Text("name"), nil)
}

func (w *World) clusterOf(o Object) *Cluster {
	name := o.Text("spec.providerConfigRef.name")
	config := w.Plane.Objects[key("ProviderConfig", o.Text("metadata.namespace"), name)]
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
	if err := w.sync(o, w.clusterOf(o)); err != nil {
		o.SetCondition("Synced", false, "ReconcileError", err.Error())
		return
	}
	o.SetCondition("Synced", true, "ReconcileSuccess", "")
}

func (w *World) sync(o Object, c *Cluster) error {
	policies, _ := o.Get("spec.managementPolicies").([]any)
	if o.Text("spec.managementPolicy") == "ObserveCreateUpdate" {
		policies = []any{"Observe", "Create", "Update"}
	}
	all := policies == nil || slices.Contains(policies, "*")
	manages := all || slices.Contains(policies, "Create")
	deletes := all && o.Text("spec.deletionPolicy") != "Orphan" || slices.Contains(policies, "Delete")
	manifest := o.Map("spec.forProvider.manifest")
	live := c.Objects[manifest.Key()]

	switch {
	case o.deleting() && (!deletes || live == nil && c.Failure == ""):
		delete(w.Plane.Objects, o.Key())
		delete(w.Plane.Objects, connectionSecret(o).Key())
		return nil
	case c.Failure != "":
		return errors.New(c.Failure)
	case o.deleting():
		c.delete(live)
		return nil
	case live == nil && !manages:
		return errors.New("observe failed: external resource does not exist")
	case live == nil && c.NoNamespace != "" && manifest.Text("metadata.namespace") == c.NoNamespace:
		return fmt.Errorf("create failed: cannot create object: namespaces %q not found", c.NoNamespace)
	case live == nil:
		o.Set("status.atProvider.manifest", c.apply(manifest.Copy()))
		o.SetCondition("Ready", false, "Creating", "")
		return nil
	case manages:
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
		secret := connectionSecret(o)
		if len(data) > 0 {
			secret.Set("data", data)
		}
		w.Plane.Put(secret)
	}
	return nil
}
