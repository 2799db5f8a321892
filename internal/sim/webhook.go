package sim

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
)

// admit is the BTP operator's mutating webhook.
func admit(o Object) {
	if !strings.HasPrefix(o.Text("apiVersion"), "services.cloud.sap.com/") {
		return
	}
	o.Set("spec.externalName", cmp.Or(o.Text("spec.externalName"), o.Text("metadata.name")))
	o.Set("spec.userInfo.username", "crossplane")
	if o.Text("kind") == "ServiceBinding" {
		o.Set("spec.secretName", cmp.Or(o.Text("spec.secretName"), o.Text("metadata.name")))
	}
	for _, path := range []string{"spec.parametersFrom", "spec.customTags"} {
		if list, isList := o.Get(path).([]any); isList && len(list) == 0 {
			o.Set(path, nil)
		}
	}
}

// changesFrozenField is its validating webhook.
func changesFrozenField(live, manifest Object) bool {
	if live["kind"] != "ServiceBinding" || live.Text("status.bindingID") == "" {
		return false
	}
	frozen := func(o Object) any {
		o = Object{"apiVersion": o["apiVersion"], "kind": o["kind"], "metadata": map[string]any{"name": o.Text("metadata.name")}, "spec": stored(o["spec"])}
		admit(o)
		o.Set("spec.credentialsRotationPolicy", nil)
		o.Set("spec.secretTemplate", nil)
		o.Set("spec.userInfo", nil)
		return o["spec"]
	}
	return !same(frozen(live), frozen(manifest))
}

// hashedFields are an instance's, in the order in which the operator hashes them.
var hashedFields = strings.Fields(`serviceOfferingName servicePlanName dataCenter servicePlanID externalName shared parameters
	parametersFrom watchParametersFromChanges customTags userInfo btpAccessCredentialsSecret`)

func hashedSpec(instance Object) string {
	var members []string
	for _, name := range hashedFields {
		value := instance.Map("spec")[name]
		switch {
		case name == "shared":
			value = false
		case value == nil:
			continue
		case name == "parametersFrom":
			var sources []struct {
				Ref struct {
					Name string `json:"name"`
					Key  string `json:"key"`
				} `json:"secretKeyRef"`
			}
			must(0, json.Unmarshal(must(json.Marshal(value)), &sources))
			value = sources
		}
		members = append(members, fmt.Sprintf("%q:%s", name, must(json.Marshal(value))))
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte("{"+strings.Join(members, ",")+"}")))
}
