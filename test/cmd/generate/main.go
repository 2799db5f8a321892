// Command generate turns the CRDs that controller-gen makes of apis/ into the
// Configuration's XRDs and Compositions, the kcp chart's schemas and the field
// reference. From the CRD that it makes of input/ come the input's published CRD
// and its JSON Schema.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"
)

const (
	header      = "# Generated from apis/ by make generate.\n"
	inputOrigin = "Generated from input/ by make generate."
)

func main() {
	crds := flag.String("crds", "", "folder of the CRDs of apis/")
	input := flag.String("input", "", "folder of the CRD of input/")
	root := flag.String("root", ".", "root of the repository")
	flag.Parse()
	if err := generate(*crds, *input, *root); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func generate(folder, inputFolder, root string) error {
	crds, err := read(folder)
	if err != nil {
		return err
	}
	inputs, err := read(inputFolder)
	if err != nil {
		return err
	}
	if err := writeInput(inputs[0], root); err != nil {
		return err
	}
	var xrds []manifest[definitionSpec]
	for _, crd := range crds {
		for folder, xrd := range definitionsOf(crd) {
			dir := filepath.Join(root, "configuration", folder)
			xrds = append(xrds, xrd)
			if err := errors.Join(writeYAML(filepath.Join(dir, "definition.yaml"), xrd), writeYAML(filepath.Join(dir, "composition.yaml"), compositionOf(xrd))); err != nil {
				return err
			}
		}
	}
	chart, err := chartFiles(xrds)
	if err != nil {
		return err
	}
	for path, content := range chart {
		if err := writeYAML(filepath.Join(root, "deploy", "kcp", path), content); err != nil {
			return err
		}
	}
	return write(filepath.Join(root, "docs", "kinds.md"), reference(crds, inputs[0].Spec.Versions[0].Schema.OpenAPIV3Schema))
}

func writeInput(crd extv1.CustomResourceDefinition, root string) error {
	text, err := yaml.Marshal(inputCRD(crd))
	if err != nil {
		return fmt.Errorf("cannot encode the input's CRD: %w", err)
	}
	name := crd.Spec.Group + "_" + crd.Spec.Names.Plural + ".yaml"
	if err := write(filepath.Join(root, "package", "input", name), append([]byte("# "+inputOrigin+"\n"), text...)); err != nil {
		return err
	}
	if text, err = json.MarshalIndent(editorSchema(crd), "", "  "); err != nil {
		return fmt.Errorf("cannot encode the input's JSON Schema: %w", err)
	}
	return write(filepath.Join(root, "schema", "services.json"), append(text, '\n'))
}

func read(folder string) ([]extv1.CustomResourceDefinition, error) {
	files, err := filepath.Glob(filepath.Join(folder, "*.yaml"))
	if err != nil || files == nil {
		return nil, fmt.Errorf("cannot find CRDs in %q", folder)
	}
	crds := make([]extv1.CustomResourceDefinition, len(files))
	for i, file := range files {
		text, err := os.ReadFile(file)
		if err == nil {
			err = yaml.Unmarshal(text, &crds[i])
		}
		if err == nil {
			err = polish(crds[i].Spec.Versions[0].Schema.OpenAPIV3Schema)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot convert %s: %w", file, err)
		}
	}
	return crds, nil
}

func encode(v any) ([]byte, error) {
	text, err := yaml.Marshal(v)
	return append([]byte(header), text...), err
}

func writeYAML(path string, v any) error {
	text, err := encode(v)
	if err != nil {
		return fmt.Errorf("cannot encode %s: %w", path, err)
	}
	return write(path, text)
}

func write(path string, text []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o644)
}
