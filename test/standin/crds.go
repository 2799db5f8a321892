package standin

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"sigs.k8s.io/yaml"
)

// EnvCRDs names a folder with the real CRDs, as <group>_<plural>.yaml.
const EnvCRDs = "FUNCTION_KYMA_CRDS"

//go:embed crds/*.yaml
var ownCRDs embed.FS

// OperatorCRDs returns the BTP operator's CRDs as YAML.
func OperatorCRDs() (string, error) { return crds("operator.yaml") }

// ProviderCRDs returns the CRDs of provider-hana, provider-btp and
// provider-cloudfoundry that the function composes or reads, as YAML.
func ProviderCRDs() (string, error) { return crds("hana.yaml", "referenced.yaml") }

// HANACRDs returns only those of provider-hana.
func HANACRDs() (string, error) { return crds("hana.yaml") }

const documentSeparator = "\n---\n"

func crds(files ...string) (string, error) {
	var docs []string
	for _, file := range files {
		text, err := fs.ReadFile(ownCRDs, "crds/"+file)
		if err != nil {
			return "", fmt.Errorf("cannot read CRDs: %w", err)
		}
		for own := range strings.SplitSeq(string(text), documentSeparator) {
			doc, err := preferReal(own)
			if err != nil {
				return "", err
			}
			docs = append(docs, doc)
		}
	}
	return strings.Join(docs, documentSeparator), nil
}

func preferReal(own string) (string, error) {
	dir := os.Getenv(EnvCRDs)
	if dir == "" {
		return own, nil
	}
	var crd struct{ Metadata struct{ Name string } }
	if err := yaml.Unmarshal([]byte(own), &crd); err != nil {
		return "", fmt.Errorf("cannot parse CRD: %w", err)
	}
	plural, group, _ := strings.Cut(crd.Metadata.Name, ".")
	text, err := os.ReadFile(filepath.Join(dir, group+"_"+plural+".yaml"))
	if err != nil {
		return "", fmt.Errorf("cannot read CRD from $%s: %w", EnvCRDs, err)
	}
	return string(text), nil
}
