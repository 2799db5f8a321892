package delivery

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/functionkyma/function-kyma/internal/credentials"
	"github.com/functionkyma/function-kyma/internal/kube"
)

// metadataKey tells CAP and @sap/xsenv which keys are credentials, and which are JSON.
const metadataKey = ".metadata"

// searchKeys are those by which they find a service, besides its type.
var searchKeys = []string{"label", "tags"}

type metadata struct {
	Credentials []property `json:"credentialProperties"`
	Describing  []property `json:"metaDataProperties"`
}

type property struct {
	Name   string `json:"name"`
	Format string `json:"format"`
	// Container is true for JSON whose fields are the credentials.
	Container bool `json:"container,omitempty"`
}

// serviceBinding lays a Secret out as https://servicebinding.io/spec/core/1.1.0/ asks,
// with what SAP's clients need beyond that.
func (d *delivery) serviceBinding() kube.Manifest {
	data := maps.Clone(d.data)
	if len(data["type"]) == 0 {
		data["type"] = []byte(cmp.Or(string(d.whole["type"]), "generic"))
	}
	if len(data["provider"]) == 0 && d.Binding != nil {
		data["provider"] = []byte("sap")
	}
	for _, key := range searchKeys {
		if data[key] == nil && d.whole[key] != nil {
			data[key] = d.whole[key]
		}
	}
	// A whole copy of some other Secret is read as its source is.
	if data[metadataKey] == nil && (d.in.Keys != nil || d.Binding != nil) {
		data[metadataKey], _ = json.Marshal(d.describe(data)) // It has only text and lists.
	}
	m := secret(data)
	if kind := data["type"]; utf8.Valid(kind) {
		m.Type = "servicebinding.io/" + string(kind)
	}
	return m
}

// describe returns the metadata for the keys of a copy.
func (d *delivery) describe(data credentials.Data) metadata {
	var source metadata
	_ = json.Unmarshal(d.whole[metadataKey], &source) // A source need not have any.
	copied := metadata{Credentials: []property{}}
	for _, key := range data.Keys() {
		path := cmp.Or(d.in.Keys[key], key)
		named := func(p property) bool { return p.Name == path }
		p := property{Name: key, Format: "text"}
		if known := slices.Concat(source.Credentials, source.Describing); slices.ContainsFunc(known, named) {
			was := known[slices.IndexFunc(known, named)]
			p.Format, p.Container = was.Format, was.Container
		} else if credentials.Fields(data[key]) != nil {
			p.Format, p.Container = "json", path == d.root
		}
		if key == "type" || key == "provider" || slices.Contains(searchKeys, key) || key == path && slices.ContainsFunc(source.Describing, named) {
			copied.Describing = append(copied.Describing, p)
		} else {
			copied.Credentials = append(copied.Credentials, p)
		}
	}
	return copied
}
