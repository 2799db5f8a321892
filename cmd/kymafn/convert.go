package main

import (
	"github.com/functionkyma/function-kyma/internal/kymafn/convert"
	"github.com/functionkyma/function-kyma/internal/kymafn/source"
)

type convertCmd struct {
	Files []string `arg:"" default:"-" help:"YAML or JSON files, or folders of them. Defaults to standard input, which is also -." name:"file" optional:""`

	Adopt          bool   `help:"Take over resources that exist, such as those of a Helm release."`
	Namespace      string `help:"The namespace of manifests that name none. Defaults to that of the claim or of a namespaced XR." placeholder:"NAME" short:"n"`
	ProviderConfig string `help:"The provider-kubernetes ProviderConfig for the cluster of plain manifests. Defaults to Crossplane's own cluster." placeholder:"NAME"`
}

// Run prints the input on standard output, and all else on standard error.
func (c *convertCmd) Run(s streams) error {
	documents, err := source.Reader{Stdin: s.in}.Read(c.Files...)
	if err != nil {
		return err
	}
	input, notes, err := convert.Convert(documents, convert.Options{Namespace: c.Namespace, ProviderConfig: c.ProviderConfig, Adopt: c.Adopt})
	for _, note := range notes {
		s.notef("%s", note)
	}
	if err != nil {
		return err
	}
	_, err = s.out.Write(input)
	return err
}
