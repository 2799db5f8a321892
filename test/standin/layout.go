package standin

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/template"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"
)

// secretMetadata is the content of the key .metadata.
type secretMetadata struct {
	Credentials []property `json:"credentialProperties"`
	Added       []property `json:"metaDataProperties"`
}

type property struct {
	Name      string `json:"name"`
	Container bool   `json:"container,omitempty"`
	Format    string `json:"format"`
}

// templateFunctions are the commonest of the Sprig functions that the operator offers.
var templateFunctions = template.FuncMap{
	"b64enc": func(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) },
	"quote":  func(v any) string { return strconv.Quote(fmt.Sprint(v)) },
	"toJson": func(v any) string { return string(encode(v)) },
}

// layOut returns the labels, annotations and data of a binding's Secret.
func layOut(sb *serviceBinding, si *serviceInstance, credentials map[string]any) (*corev1.Secret, error) {
	secret := &corev1.Secret{}
	if sb.Spec.SecretTemplate != "" {
		if err := render(secret, sb.Spec.SecretTemplate, si, credentials); err != nil {
			return nil, err
		}
	}
	// A template may set only metadata, and leave the data to the other layouts.
	if len(secret.Data) == 0 {
		secret.Data = secretData(sb.Spec, si, credentials)
	}
	metav1.SetMetaDataLabel(&secret.ObjectMeta, labelManaged, "true")
	metav1.SetMetaDataAnnotation(&secret.ObjectMeta, "binding", sb.Name)
	return secret, nil
}

func secretData(spec bindingSpec, si *serviceInstance, credentials map[string]any) map[string][]byte {
	data := map[string][]byte{}
	var metadata secretMetadata
	if key := spec.SecretKey; key != nil {
		data[*key] = encode(credentials)
		metadata.Credentials = []property{{Name: *key, Container: true, Format: "json"}}
	} else {
		metadata.Credentials = spread(data, credentials)
	}
	metadata.Added = spread(data, instanceInfo(si))

	if key := spec.SecretRootKey; key != nil {
		texts := map[string]string{}
		for name, value := range data {
			texts[name] = string(value)
		}
		return map[string][]byte{*key: encode(texts)}
	}
	data[".metadata"] = encode(metadata)
	return data
}

// spread gives each value a key of its own: text as it is, the rest as JSON.
func spread(data map[string][]byte, values map[string]any) []property {
	var properties []property
	for _, name := range slices.Sorted(maps.Keys(values)) {
		value, format := encode(values[name]), "json"
		if text, ok := values[name].(string); ok {
			value, format = []byte(text), "text"
		}
		data[name] = value
		properties = append(properties, property{Name: name, Format: format})
	}
	return properties
}

func instanceInfo(si *serviceInstance) map[string]any {
	info := map[string]any{
		"instance_name": si.Spec.ExternalName,
		"instance_guid": si.Status.InstanceID,
		"plan":          si.Spec.Plan,
		"label":         si.Spec.Offering,
		"type":          si.Spec.Offering,
	}
	if tags := slices.Concat(si.Status.Tags, si.Spec.CustomTags); len(tags) > 0 {
		info["tags"] = tags
	}
	return info
}

func render(secret *corev1.Secret, source string, si *serviceInstance, credentials map[string]any) error {
	t, err := template.New("secretTemplate").Option("missingkey=error").Funcs(templateFunctions).Parse(source)
	if err != nil {
		return fmt.Errorf("cannot parse secretTemplate: %w", err)
	}
	info := instanceInfo(si)
	if tags, ok := info["tags"].([]string); ok {
		info["tags"] = strings.Join(tags, ",")
	}
	var text bytes.Buffer
	if err := t.Execute(&text, map[string]any{"credentials": credentials, "instance": info}); err != nil {
		return fmt.Errorf("cannot run secretTemplate: %w", err)
	}
	// The parser's error could quote a credential.
	if yaml.Unmarshal(text.Bytes(), secret) != nil || (secret.Kind != "" && secret.Kind != "Secret") {
		return errors.New("cannot read the output of secretTemplate as a Secret")
	}
	if secret.Data == nil {
		secret.Data = map[string][]byte{}
	}
	for key, value := range secret.StringData {
		secret.Data[key] = []byte(value)
	}
	return nil
}

// SecretData returns what the operator writes for a binding, whose spec is in YAML, of an
// instance with that offering and those tags.
func SecretData(spec, offering string, tags []string, credentials map[string]any) (map[string][]byte, error) {
	sb, si := &serviceBinding{}, &serviceInstance{}
	si.Spec.Offering, si.Status.Tags = offering, tags
	if err := yaml.UnmarshalStrict([]byte(spec), &sb.Spec); err != nil {
		return nil, err
	}
	secret, err := layOut(sb, si, credentials)
	if err != nil {
		return nil, err
	}
	return secret.Data, nil
}
