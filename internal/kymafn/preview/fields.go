package preview

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/internal/credentials"
	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/sim"
)

// A Field is one that differs.
type Field struct {
	Path string `json:"path"`
	// From and To are JSON. Both are empty if the field may hold a credential, and one is
	// if the field is added or removed.
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
}

// compared are the parts of a resource that a plan looks at.
var compared = []string{"spec", "metadata.labels", "metadata.annotations", "data", "binaryData"}

// A leaf is a value that is no map, at a path of keys.
type leaf struct {
	keys  []string
	value any
}

// leaves flattens parts of a resource, by path. It leaves out what is not the user's, and
// what only restates a default.
func leaves(o sim.Object, parts ...string) map[string]leaf {
	all := map[string]leaf{}
	var add func(path *field.Path, keys []string, v any)
	add = func(path *field.Path, keys []string, v any) {
		fields, isMap := v.(map[string]any)
		for key, inner := range fields {
			add(fault.Key(path, key), append(slices.Clip(keys), key), inner)
		}
		// To the operator, an empty map or a null in the parameters is not the same as none.
		inParameters := len(keys) > 1 && keys[1] == "parameters"
		if v == nil && inParameters && len(keys) > 2 {
			v = json.RawMessage("null")
		}
		isLeaf := !isMap || len(fields) == 0 && inParameters
		if v = normal(o, path.String(), v); isLeaf && v != nil && isUsers(keys) {
			all[path.String()] = leaf{keys, v}
		}
	}
	for _, part := range parts {
		add(field.NewPath(part), strings.Split(part, "."), o.Get(part))
	}
	return all
}

func isUsers(keys []string) bool {
	if keys[0] == "metadata" {
		domain, _, _ := strings.Cut(keys[len(keys)-1], "/")
		return !strings.HasSuffix(domain, "crossplane.io") && domain != "kubectl.kubernetes.io"
	}
	return len(keys) < 2 || keys[0] != "spec" || keys[1] != "userInfo" && !slices.Contains(kube.CrossplaneFields, keys[1])
}

// normal returns nil for a default of the operator, and one spelling for each duration.
func normal(o sim.Object, path string, v any) any {
	const policy = "spec.credentialsRotationPolicy."
	text, _ := v.(string)
	if d, err := time.ParseDuration(text); err == nil && strings.HasPrefix(path, policy) {
		v = strings.TrimSuffix(d.String(), "0m0s")
	}
	defaults := map[string]any{
		"spec.externalName": o.Text("metadata.name"), "spec.secretName": o.Text("metadata.name"), "spec.shared": false,
		policy + "enabled": false, policy + "rotationFrequency": "72h", policy + "rotatedBindingTTL": "48h",
	}
	if list, isList := v.([]any); isList && len(list) == 0 && strings.Count(path, ".") == 1 || reflect.DeepEqual(v, defaults[path]) {
		return nil
	}
	return v
}

// changedFields lists what it changes to apply want over live. As with server-side apply, a
// field that is left out goes only if it was ours.
func changedFields(live, want sim.Object, ours func(keys []string) bool, parts ...string) (fields []Field) {
	old, next := leaves(live, parts...), leaves(want, parts...)
	paths := slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(next))
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		from, to := old[path], next[path]
		stays := to.value == nil && at(want, from.keys) == nil && !ours(from.keys)
		_, wasMap := at(live, to.keys).(map[string]any)
		_, isMap := at(want, from.keys).(map[string]any)
		filledOrEmptied := from.value == nil && wasMap || to.value == nil && isMap
		if !stays && !filledOrEmptied && !reflect.DeepEqual(from.value, to.value) {
			fields = append(fields, shown(path, from.value, to.value))
		}
	}
	return fields
}

func at(o sim.Object, keys []string) any {
	var v any = map[string]any(o)
	for _, key := range keys {
		fields, _ := v.(map[string]any)
		v = fields[key]
	}
	return v
}

// appliedBy reports whether a field is that of a manager, or of one whose name goes on after
// a slash. Without managedFields there is no telling, and it returns the guess.
func appliedBy(manager string, o sim.Object, keys []string, guess bool) bool {
	managers := o.List("metadata.managedFields")
	if managers == nil {
		return guess
	}
	owned := []string{"fieldsV1"}
	for _, key := range keys {
		owned = append(owned, "f:"+key)
	}
	return slices.ContainsFunc(managers, func(m sim.Object) bool {
		return strings.HasPrefix(m.Text("manager")+"/", manager+"/") && at(m, owned) != nil
	})
}

// plainFields are those of the operator whose text is never a credential.
var plainFields = strings.Fields(`serviceOfferingName servicePlanName servicePlanID dataCenter externalName customTags btpAccessCredentialsSecret
	parametersFrom serviceInstanceName serviceInstanceNamespace secretName secretKey secretRootKey credentialsRotationPolicy`)

// shown leaves out all text that a user or a broker is free to choose, as it may be a password.
func shown(path string, from, to any) Field {
	name, _, _ := strings.Cut(strings.TrimPrefix(path, "spec."), ".")
	plain := slices.Contains(plainFields, name) || strings.HasPrefix(path, "metadata.labels")
	texts := []string{"", ""}
	for i, v := range []any{from, to} {
		switch v.(type) {
		case nil:
			continue
		case bool, json.RawMessage:
		case int64, float64:
			if credentials.NamesASecret(path) || strings.HasSuffix(strings.ToLower(path), "pin") {
				return Field{Path: path}
			}
		default:
			if !plain {
				return Field{Path: path}
			}
		}
		text, _ := json.Marshal(v) // It came from JSON.
		texts[i] = string(text)
	}
	return Field{Path: path, From: texts[0], To: texts[1]}
}
