// Package source reads the manifests that kymafn is given, and knows the file and
// the line of each of their fields.
package source

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	yamlv2 "go.yaml.in/yaml/v2"
	yamlv3 "go.yaml.in/yaml/v3"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/functionkyma/function-kyma/internal/sim"
)

// Stdin is the name of standard input on a command line.
const Stdin = "-"

// A Document is one manifest. One that comes from a cluster has only its Object.
type Document struct {
	sim.Object
	// File is the name of the file that it stands in.
	File string

	node *yamlv3.Node
}

// A Reader reads files.
type Reader struct{ Stdin io.Reader }

// Read returns the manifests in files, and in the YAML and JSON files of folders. The
// items of a List stand in its place.
func (r Reader) Read(paths ...string) ([]Document, error) {
	var all []Document
	for _, path := range paths {
		files, err := filesAt(path)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			name, text, err := r.Text(file)
			if err != nil {
				return nil, err
			}
			documents, err := Parse(name, text)
			if err != nil {
				return nil, err
			}
			all = append(all, documents...)
		}
	}
	return all, nil
}

// Text returns the content of a file or of standard input, and its name in messages.
func (r Reader) Text(file string) (name string, text []byte, err error) {
	if file == Stdin {
		text, err = io.ReadAll(r.Stdin)
		return "<stdin>", text, err
	}
	text, err = os.ReadFile(file)
	return file, text, err
}

func filesAt(path string) ([]string, error) {
	if info, _ := os.Stat(path); info == nil || !info.IsDir() {
		return []string{path}, nil
	}
	entries, err := os.ReadDir(path)
	var files []string
	for _, entry := range entries {
		if !entry.IsDir() && slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(entry.Name()))) {
			files = append(files, filepath.Join(path, entry.Name()))
		}
	}
	if err == nil && files == nil {
		err = fmt.Errorf("%s: the folder has no .yaml, .yml or .json file", path)
	}
	return files, err
}

// Parse returns the manifests in a stream of YAML or JSON documents.
func Parse(file string, text []byte) ([]Document, error) {
	var all []Document
	err := eachValue(file, text, func(value any, node *yamlv3.Node) error {
		documents, err := manifests(file, value, node)
		all = append(all, documents...)
		return err
	})
	return all, err
}

// ParseValue returns the one value, of any type, that a text holds.
func ParseValue(file string, text []byte) (value any, err error) {
	err = eachValue(file, text, func(next any, node *yamlv3.Node) error {
		if value != nil {
			return Position{file, node.Line}.Errorf("a second document starts here, and there may be only one: merge them")
		}
		value = next
		return nil
	})
	return value, err
}

// eachValue passes over empty documents. It reads the stream twice: only version 3 of
// the library knows lines, and only version 2 reads values such as "no" as kubectl does.
func eachValue(file string, text []byte, visit func(any, *yamlv3.Node) error) error {
	// kubectl ends the last line, which changes a block of text that stands there.
	if utf8.Valid(text) && !bytes.HasSuffix(text, []byte("\n")) {
		text = append(slices.Clip(text), '\n')
	}
	nodes, values := yamlv3.NewDecoder(bytes.NewReader(text)), yamlv2.NewDecoder(bytes.NewReader(text))
	for {
		var document yamlv3.Node
		var value any
		err := nodes.Decode(&document)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return syntaxError(Position{file, 1}, err)
		}
		node := document.Content[0]
		// This finds a key that is there twice, of which one would be lost.
		if err = node.Decode(new(any)); err == nil {
			value, err = nextValue(values)
		}
		if err != nil {
			return syntaxError(Position{file, node.Line}, err)
		}
		if value == nil {
			continue
		}
		if err := visit(value, node); err != nil {
			return err
		}
	}
}

func nextValue(values *yamlv2.Decoder) (value any, err error) {
	var raw any
	if err := values.Decode(&raw); err != nil {
		return nil, err
	}
	text, err := json.Marshal(withTextKeys(raw))
	if err == nil {
		err = kjson.Unmarshal(text, &value)
	}
	return value, err
}

// withTextKeys turns keys such as 80 into text, as JSON has no others.
func withTextKeys(v any) any {
	switch v := v.(type) {
	case map[any]any:
		fields := make(map[string]any, len(v))
		for key, inner := range v {
			fields[fmt.Sprint(key)] = withTextKeys(inner)
		}
		return fields
	case []any:
		for i, inner := range v {
			v[i] = withTextKeys(inner)
		}
	}
	return v
}

func manifests(file string, value any, node *yamlv3.Node) ([]Document, error) {
	items, isList := value.([]any)
	fields, isMap := value.(map[string]any)
	d := Document{Object: fields, File: file, node: node}
	if _, has := fields["items"]; has && strings.HasSuffix(d.Text("kind"), "List") && d.Text("metadata.name") == "" {
		items, _ = fields["items"].([]any)
		isList, node = true, d.Within("items").node
	}
	switch {
	case isList:
	case !isMap:
		return nil, d.At("").Errorf("this is no manifest: write one with apiVersion, kind and metadata, or turn the text into a comment")
	default:
		return []Document{d}, d.check()
	}

	var all []Document
	for i, item := range items {
		at, _ := child(node, fmt.Sprint(i))
		// The API server leaves the type off the items of a list such as SecretList.
		if o, _ := item.(map[string]any); o != nil && o["kind"] == nil && len(d.Text("kind")) > len("List") {
			o["apiVersion"], o["kind"] = d.Text("apiVersion"), strings.TrimSuffix(d.Text("kind"), "List")
		}
		documents, err := manifests(file, item, cmp.Or(at, node))
		if err != nil {
			return nil, err
		}
		all = append(all, documents...)
	}
	return all, nil
}
