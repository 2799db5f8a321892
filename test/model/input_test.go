package model

import (
	"fmt"
	"strings"

	"github.com/functionkyma/function-kyma/internal/sim"
)

// Connections. The first three lead to one cluster, and the others are only
// ever fallbacks.
const (
	viaKyma       = "kyma"
	viaOther      = "other"
	viaKubeconfig = "kubeconfig"
	viaDev        = "dev"
	here          = "here"
)

// A rendering is an app as the function gets it.
type rendering struct {
	inputs []sim.Object
	data   map[root]sim.Object
	scene  *scene
}

func (s *scene) render(a *app) rendering {
	r := rendering{scene: s, data: map[root]sim.Object{spec: {}, environment: {"region": "eu"}, pipeline: {}, status: {}}}
	steps := 1
	if a.twoSteps {
		steps = 2
	}
	for range steps {
		in := sim.Object{"apiVersion": "kyma.fn.crossplane.io/v1beta1", "kind": "Services"}
		in.Set("namespace", r.value(namespace, a.namespace))
		in.Set("cluster", r.value(cluster, a.cluster))
		in.Set("deletionProtection", r.value(protection, a.protection))
		r.inputs = append(r.inputs, in)
	}
	for i := range a.entries {
		e := &a.entries[i]
		r.inputs[e.step].Set(e.path(), r.entry(a, e))
	}
	if s.typo {
		r.inputs[steps-1]["instance"] = "typo"
	}
	return r
}

// context returns what earlier steps leave in the pipeline's context.
func (r rendering) context() sim.Object {
	if r.scene.noEnvironment {
		return nil
	}
	context := r.data[pipeline].Copy()
	context["apiextensions.crossplane.io/environment"] = map[string]any(r.data[environment])
	return context
}

// fill gives an XR its spec, and the fields that others write to its status.
func (r rendering) fill(xr sim.Object) {
	conditions := xr.Get("status.conditions")
	xr.Set("spec", r.data[spec])
	xr.Set("status", r.data[status])
	xr.Set("status.conditions", conditions)
}

func (e *entry) path() string {
	if e.kind == delivery {
		return "deliveries." + e.key
	}
	return string(e.kind) + "s." + e.key
}

var fieldPaths = [fieldCount]string{"name", "namespace", "cluster", "when", "deletionPolicy", "observeOnly", "parameters.size"}

func (r rendering) entry(a *app, e *entry) sim.Object {
	o := sim.Object{}
	for f, path := range fieldPaths {
		if e.kind == mapping && field(f) == name {
			path = "targetNamespace"
		}
		o.Set(path, r.value(field(f), e.fields[f]))
	}
	o.Set("deletionProtection", r.value(protection, e.protection))
	var after []any
	for _, i := range e.dependsOn {
		if i != 0 {
			after = append(after, a.entry(i).path())
		}
	}
	if after != nil {
		o["dependsOn"] = after
	}
	if e.reads != 0 {
		o.Set("parameters.database", "${{ "+a.entry(e.reads).path()+".id }}")
	}
	if e.variant > 0 {
		o["pollInterval"] = fmt.Sprint(e.variant+1, "m")
	}

	switch e.kind {
	case instance:
		o["serviceOfferingName"], o["servicePlanName"] = "hana-cloud", []string{"hana", "hana-td", "hana-free"}[e.variant]
		if e.adminPlan {
			o["servicePlanName"] = "admin-api-access"
		}
	case binding:
		if e.variant > 0 {
			o.Set("labels.variant", fmt.Sprint(e.variant))
		}
		if e.of == 0 {
			o["serviceInstanceName"] = e.foreign
		}
	case mapping:
		renderMapping(o, a, e)
	case delivery:
		o["binding"] = a.entry(e.of).key
		o.Set("secret", sim.Object{"namespace": "shop", "name": fmt.Sprint("copy-", e.id)})
		return o
	}
	if e.of != 0 {
		o["instance"] = a.entry(e.of).key
	}
	return o
}

// centralID is the database of a mapping that names no instance.
const centralID = "central-id"

func renderMapping(o sim.Object, a *app, e *entry) {
	if e.foreign != "" {
		o.Set("serviceInstanceRef.name", e.foreign)
	} else if e.of == 0 {
		o["serviceInstanceID"] = centralID
	}
	if e.admin != 0 {
		o["adminBinding"] = a.entry(e.admin).key
	} else {
		o.Set("adminCredentialsSecretRef", sim.Object{"namespace": "shop", "name": "vault"})
	}
}

// value returns a field as the input has it, and stores the data that it reads.
func (r rendering) value(f field, v value) any {
	if v.is == "" {
		return nil
	}
	var is any = v.is
	isText, elseText := "'"+v.is+"'", "'"+v.fallback+"'"
	wrap := func(v any) any { return v }
	switch {
	case f == when || f == observeOnly || f == protection:
		is, isText, elseText = v.is == "true", v.is, v.fallback
	case f == cluster && v.is == viaKubeconfig:
		return sim.Object{"kymaConnectionRef": sim.Object{"secretRef": sim.Object{"namespace": "shop", "name": "kubeconfig"}}}
	case f == cluster && v.fallback == here:
		is, elseText = providerConfigRef(is), "{}"
	case f == cluster:
		wrap = providerConfigRef
	}
	if v.form == nil {
		return wrap(is)
	}
	variable := fmt.Sprint("v", v.variable)
	if data, ok := r.variable(v, is); ok {
		r.data[v.root][variable] = data
	}
	text := v.form.text
	for _, part := range [][2]string{{"ROOT", string(v.root)}, {"VAR", variable}, {"ELSE", elseText}, {"IS", isText}} {
		text = strings.ReplaceAll(text, part[0], part[1])
	}
	return wrap("${{ " + text + " }}")
}

func providerConfigRef(name any) any {
	return map[string]any{"providerConfigRef": map[string]any{"name": name}}
}

func (r rendering) variable(v value, is any) (data any, present bool) {
	switch r.scene.loss(v) {
	case absent:
		return nil, false
	case hollowed:
		if v.fallback == here {
			return emptyMap, true
		}
		return v.form.hollow, v.form.hollow != nil
	case null:
		return nil, true
	case wrongType:
		if _, ok := is.(bool); ok {
			return "false", true
		}
		return false, true
	}
	if v.form.data != nil {
		return v.form.data(is), true
	}
	return is, true
}
