package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/functionkyma/function-kyma/apis/v1alpha1"
	"github.com/functionkyma/function-kyma/internal/composer"
	"github.com/functionkyma/function-kyma/internal/kymafn/known"
	"github.com/functionkyma/function-kyma/internal/kymafn/preview"
	"github.com/functionkyma/function-kyma/internal/kymafn/source"
	"github.com/functionkyma/function-kyma/internal/kymafn/subject"
	"github.com/functionkyma/function-kyma/internal/sim"
)

// inputFlags are what render and plan have in common. They are spelt as in crossplane composition render.
type inputFlags struct {
	XR          string `arg:"" help:"The file with the XR or the claim, or - for standard input. A plan of all XRs leaves it out." name:"xr"`
	Composition string `arg:"" help:"The file with the Composition. A shipped kind needs none." optional:""`
	Functions   string `arg:"" help:"The file with the Functions, if there are steps of others." optional:""`

	ObservedResources   []string          `help:"A file or folder with what the XR has composed." placeholder:"PATH" sep:"none" short:"o"`
	RequiredResources   []string          `aliases:"extra-resources" help:"A file or folder with resources of the control plane that the steps read." placeholder:"PATH" sep:"none" short:"e"`
	RemoteResources     []string          `help:"A file or folder with the instances and bindings that exist in the remote cluster." placeholder:"PATH" sep:"none"`
	XRD                 string            `help:"The XRD, for its defaults and its checks." name:"xrd" placeholder:"PATH"`
	ContextFiles        map[string]string `help:"Keys of the pipeline's context, each with a file of JSON or YAML." placeholder:"KEY=PATH;..."`
	ContextValues       map[string]string `help:"Keys of the pipeline's context, each with JSON or YAML. They override --context-files." placeholder:"KEY=VALUE;..."`
	FunctionCredentials []string          `help:"A file or folder with the Secrets that other steps are given." placeholder:"PATH" sep:"none"`
	FunctionAnnotations map[string]string `help:"Annotations that override those of all Functions." mapsep:"," placeholder:"KEY=VALUE,..." short:"a"`
	SystemNamespace     string            `default:"crossplane-system" help:"The function's flag of this name." placeholder:"NAME"`
	Timeout             time.Duration     `default:"1m" help:"How long another function may take to answer."`
}

func (f inputFlags) files() []string {
	return slices.DeleteFunc([]string{f.XR, f.Composition, f.Functions}, func(path string) bool { return path == "" })
}

// inputs are the files, read.
type inputs struct {
	subject.Loader
	// xr has no Object if only a Composition is given.
	xr              source.Document
	systemNamespace string
}

func (f inputFlags) read(s streams) (*inputs, error) {
	for _, path := range f.ObservedResources {
		if _, err := os.Stat(path); err != nil && slices.Contains([]string{"yaml", "tree", "mermaid", "text", "json"}, path) {
			return nil, fmt.Errorf("-o stands for --observed-resources, as in crossplane composition render: use --output %s", path)
		}
	}
	var errs []error
	read := func(paths ...string) []source.Document {
		documents, err := source.Reader{Stdin: s.in}.Read(paths...)
		errs = append(errs, err)
		return documents
	}
	in := &inputs{systemNamespace: f.SystemNamespace, Loader: subject.Loader{
		Known:     &known.State{Files: read(slices.Concat(f.RequiredResources, f.FunctionCredentials)...)},
		Functions: &subject.Functions{Annotations: f.FunctionAnnotations, Timeout: f.Timeout},
		Observed:  read(f.ObservedResources...), Namespace: "default",
	}}
	// What other XRs have composed tells of them.
	in.Known.Files = append(in.Known.Files, in.Observed...)
	if remote := read(f.RemoteResources...); remote != nil {
		in.Known.Remote = func(string) []source.Document { return remote }
	}
	if f.XRD != "" {
		in.Definitions = read(f.XRD)
	}
	for _, d := range read(f.files()...) {
		errs = append(errs, in.sort(d))
	}
	var err error
	in.Context, err = f.context(s)
	return in, errors.Join(append(errs, err)...)
}

// sort tells the arguments by their kinds, so that their order does not matter.
func (in *inputs) sort(d source.Document) error {
	only := &in.xr
	switch d.Ref().GroupKind() {
	case "Function.pkg.crossplane.io":
		in.Functions.Documents = append(in.Functions.Documents, d)
		return nil
	case "CompositeResourceDefinition.apiextensions.crossplane.io":
		in.Definitions = append(in.Definitions, d)
		return nil
	case "Composition.apiextensions.crossplane.io":
		only = &in.Composition
	case "Services." + v1alpha1.Group:
		return d.At("").Errorf("this is the input of a step: put it into a Composition, under spec.pipeline, and give that")
	}
	if only.Object != nil {
		return d.At("").Errorf("%s has a %s already: give one XR and one Composition, and other resources with --required-resources", only.At(""), only.Text("kind"))
	}
	*only = d
	return nil
}

func (f inputFlags) context(s streams) (sim.Object, error) {
	values := sim.Object{}
	for key, path := range f.ContextFiles {
		name, text, err := source.Reader{Stdin: s.in}.Text(path)
		if err == nil {
			values[key], err = source.ParseValue(name, text)
		}
		if err != nil {
			return nil, err
		}
	}
	for key, text := range f.ContextValues {
		var err error
		if values[key], err = source.ParseValue("--context-values "+key, []byte(text)); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func (in *inputs) player() (*preview.Player, error) {
	c, err := composer.New()
	if err != nil {
		return nil, err
	}
	c.SystemNamespace = in.systemNamespace
	return &preview.Player{Composer: c, Known: in.Known, Now: time.Now()}, nil
}
