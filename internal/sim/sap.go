package sim

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Install stores a manifest as a person's kubectl apply would.
func (c *Cluster) Install(manifest Object) Object { return c.apply(manifest.Copy()) }

func (w *World) record(verb, what string) { w.Record = append(w.Record, verb+" "+what) }

// InstanceOf returns the instance that a binding in the cluster names, or nil.
func InstanceOf(c *Cluster, binding Object) Object {
	namespace := cmp.Or(binding.Text("spec.serviceInstanceNamespace"), binding.Text("metadata.namespace"))
	return c.Objects[key("ServiceInstance", namespace, binding.Text("spec.serviceInstanceName"))]
}

// service is the BTP operator. Each operation takes two rounds.
func (w *World) service(c *Cluster, o Object) {
	isBinding := o.Text("kind") == "ServiceBinding"
	last := o.Condition("Succeeded")
	exists, inProgress := o.Text("status.ready") == "True", strings.HasSuffix(last.Text("reason"), "ateInProgress")
	operation := map[bool]string{false: "Create", true: "Update"}[exists]
	rejection := w.Rejections[o.Key()]

	switch {
	case o.Deleting():
		w.deleteService(c, o)
	case o.Condition("Ready").Text("reason") == "NotFound":
	// Even a failure is the end of a generation, and a spec that was sent is not sent again.
	case exists && !inProgress && (same(last["observedGeneration"], o.Get("metadata.generation")) || !isBinding && o.Text("status.hashedSpec") == hashedSpec(o)):
		share(o)
	case isBinding && InstanceOf(c, o).Text("status.ready") != "True":
		o.SetCondition("Succeeded", false, "Blocked", "service instance is not ready")
	case last == nil || exists && !inProgress:
		o.SetCondition("Succeeded", false, operation+"InProgress", o.Text("kind")+" is being "+strings.ToLower(operation)+"d")
		o.SetCondition("Ready", exists, map[bool]string{false: "NotProvisioned", true: "Provisioned"}[exists], "")
	case rejection != "":
		o.SetCondition("Succeeded", false, operation+"Failed", rejection)
		noteSent(o)
	default:
		w.succeed(c, o, operation)
	}
}

func noteSent(o Object) {
	if o["kind"] == "ServiceInstance" {
		o.Set("status.hashedSpec", hashedSpec(o))
	}
}

func (w *World) succeed(c *Cluster, o Object, operation string) {
	id, recovered := w.unclaimed[c.Name+o.Key()]
	if delete(w.unclaimed, c.Name+o.Key()); !recovered {
		w.record(strings.ToLower(operation), o.Key())
	}
	if !recovered && operation == "Create" {
		o.Set("status.subaccountID", c.ID("subaccount"))
	}
	w.provisioned(c, o, operation, id)
	if o["kind"] == "ServiceBinding" && (operation == "Create" || c.Objects[SecretOf(o).Key()] == nil) {
		c.Put(w.Credentials(c, o))
	}
}

func (w *World) provisioned(c *Cluster, o Object, operation, recoveredID string) {
	o.Set("status.ready", "True")
	o.SetCondition("Succeeded", true, operation+"d", o.Text("kind")+" provisioned successfully")
	o.SetCondition("Ready", true, "Provisioned", "")
	switch noteSent(o); {
	case o["kind"] != "ServiceBinding":
		o.Set("status.instanceID", cmp.Or(o.Text("status.instanceID"), recoveredID, c.ID("instance", o.Text("metadata.uid"))))
	case operation == "Create":
		o.Set("status.bindingID", c.ID("binding", o.Text("metadata.uid"), w.rotations[o.Key()]))
	}
}

// Provision gives an instance or a binding the status of one that BTP has long had. It
// writes no Secret.
func (w *World) Provision(c *Cluster, o Object) {
	admit(o)
	o.Set("status.subaccountID", c.ID("subaccount"))
	w.provisioned(c, o, "Create", "")
}

// SecretOf returns an empty Secret where a binding has its credentials.
func SecretOf(binding Object) Object {
	return Secret(binding.Text("metadata.namespace"), cmp.Or(binding.Text("spec.secretName"), binding.Text("metadata.name")), nil)
}

func share(instance Object) {
	if wanted := instance.Get("spec.shared") == true; wanted != (instance.Condition("Shared").Text("status") == "True") {
		instance.SetCondition("Shared", wanted, map[bool]string{true: "ShareSucceeded", false: "UnShareSucceeded"}[wanted], "")
	}
}

func (w *World) deleteService(c *Cluster, o Object) {
	if slices.ContainsFunc(c.All("ServiceBinding"), func(b Object) bool { return InstanceOf(c, b).Key() == o.Key() }) {
		o.SetCondition("Succeeded", false, "DeleteFailed", "the instance has bindings")
		return
	}
	if refusal := w.Undeletable[o.Key()]; refusal != "" {
		o.SetCondition("Succeeded", false, "DeleteFailed", refusal)
		return
	}
	if o.Text("status.ready") == "True" {
		w.record("delete", o.Key())
	}
	delete(c.Objects, key("Secret", o.Text("metadata.namespace"), o.Text("spec.secretName")))
	delete(c.Objects, o.Key())
}

// Vanish removes a ServiceInstance behind the operator's back. BTP keeps the instance,
// and the operator takes it up again for the next ServiceInstance of that name.
func (w *World) Vanish(c *Cluster, instance Object) {
	if instance.Text("status.ready") == "True" {
		w.unclaimed[c.Name+instance.Key()] = instance.Text("status.instanceID")
	}
	delete(c.Objects, instance.Key())
}

// LoseInBTP leaves a ServiceInstance as the operator does once BTP no longer has its instance.
func LoseInBTP(instance Object) {
	instance.Set("status.ready", "False")
	instance.Set("status.conditions", nil)
	instance.SetCondition("Ready", false, "NotFound", "instance not found in BTP")
}

// StartRotation leaves a binding as it is halfway through a rotation, until
// Rotate finishes it.
func (w *World) StartRotation(binding Object) {
	w.Stalled[binding.Key()] = true
	binding.Set("status.ready", "False")
	binding.Set("status.bindingID", nil)
	binding.SetCondition("Ready", false, "NotProvisioned", "")
	binding.SetCondition("Succeeded", false, "CreateInProgress", "rotating binding credentials")
	binding.SetCondition("CredRotationInProgress", true, "Rotating", "")
}

// Rotate gives a binding new credentials.
func (w *World) Rotate(c *Cluster, binding Object) {
	delete(w.Stalled, binding.Key())
	w.rotations[binding.Key()]++
	binding.Set("status", nil)
	w.provisioned(c, binding, "Create", "")
	c.Put(w.Credentials(c, binding))
}

// Credentials returns a binding's Secret, in the layout that it asks for.
func (w *World) Credentials(c *Cluster, binding Object) Object {
	instance, rotation := InstanceOf(c, binding), w.rotations[binding.Key()]
	secret := fmt.Sprint(Canary, "-", rotation)
	uaa := Object{"url": "https://uaa.example.org", "clientid": "client-of-" + binding.Text("metadata.name"), "clientsecret": secret}
	creds := Object{"uaa": uaa, "host": "hana.example.org", "port": "443", "user": "app", "password": secret}
	if instance.Text("spec.servicePlanName") == "admin-api-access" {
		creds = Object{"uaa": uaa, "baseurl": "api.hana.example.org"}
	} else if instance.Text("spec.servicePlanName") == "" {
		creds["baseurl"] = "api.hana.example.org" // It may be of any plan.
	}

	data := map[string]string{}
	for k, v := range creds {
		text, ok := v.(string)
		if !ok {
			text = string(must(json.Marshal(v)))
		}
		data[k] = text
	}
	if k := binding.Text("spec.secretKey"); k != "" {
		data = map[string]string{k: string(must(json.Marshal(creds)))}
	}
	maps.Copy(data, map[string]string{"type": instance.Text("spec.serviceOfferingName"), "plan": instance.Text("spec.servicePlanName")})
	if k := binding.Text("spec.secretRootKey"); k != "" {
		data = map[string]string{k: string(must(json.Marshal(data)))}
	} else {
		data[".metadata"] = `{"metaDataProperties":[{"name":"type","format":"text"}]}`
	}
	return Secret(binding.Text("metadata.namespace"), SecretOf(binding).Text("metadata.name"), data)
}
