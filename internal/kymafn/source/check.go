package source

import (
	"cmp"
	"encoding/base64"
	"maps"
	"slices"

	"github.com/functionkyma/function-kyma/internal/sim"
)

// check finds what every API server would refuse, whatever the kind. No message quotes
// a value, which may be a credential.
func (d Document) check() error {
	for _, name := range []string{"apiVersion", "kind"} {
		if d.Text(name) == "" {
			return d.At(name).Errorf("this manifest has no %s: add it", name)
		}
	}
	for _, path := range []string{"metadata", "spec", "status"} {
		if err := d.checkMap(path); err != nil {
			return err
		}
	}
	for _, path := range []string{"metadata.name", "metadata.namespace"} {
		if _, isText := d.Get(path).(string); !isText && d.Get(path) != nil {
			return d.At(path).Errorf("%s must be text: put it in quotes", path)
		}
	}
	for _, path := range []string{"status.conditions", "metadata.ownerReferences"} {
		if d.Get(path) != nil && (d.Map(path) != nil || d.Text(path) != "" || slices.ContainsFunc(d.List(path), func(o sim.Object) bool { return o == nil })) {
			return d.At(path).Errorf("%s must be a list of maps: correct it, or leave it out", path)
		}
	}
	if manifest := d.Within("spec.forProvider.manifest"); d.Text("kind") == "Object" && manifest.Text("kind") == "Secret" {
		// Its data need not be base64: it may be a placeholder that a reference replaces.
		if err := cmp.Or(manifest.checkTexts("data", false), manifest.checkTexts("stringData", false)); err != nil {
			return err
		}
	}
	return d.checkContent()
}

func (d Document) checkContent() error {
	texts := []string{"metadata.labels", "metadata.annotations"}
	isSecret := d.Text("apiVersion") == "v1" && d.Text("kind") == "Secret"
	if isSecret || d.Text("apiVersion") == "v1" && d.Text("kind") == "ConfigMap" {
		texts = append(texts, "data", "stringData")
	}
	for _, path := range texts {
		if err := d.checkTexts(path, isSecret && path == "data"); err != nil {
			return err
		}
	}
	return nil
}

func (d Document) checkMap(path string) error {
	if d.Get(path) != nil && d.Map(path) == nil {
		return d.At(path).Errorf("%s must be a map: write its fields as name: value, indented below it", path)
	}
	return nil
}

// checkTexts checks a map of strings. A key without a value gets the empty one, as from an API server.
func (d Document) checkTexts(path string, encoded bool) error {
	if err := d.checkMap(path); err != nil {
		return err
	}
	fields := d.Map(path)
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if fields[key] == nil {
			fields[key] = ""
		}
		at := path + "[" + key + "]"
		text, isText := fields[key].(string)
		if !isText {
			return d.At(at).Errorf("%s must be text: put it in quotes", at)
		}
		if _, err := base64.StdEncoding.DecodeString(text); encoded && err != nil {
			return d.At(at).Errorf("%s is not base64: encode it, or move it to stringData", at)
		}
	}
	return nil
}
