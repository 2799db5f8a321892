package main

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/functionkyma/function-kyma/internal/kymafn/report"
)

type renderCmd struct {
	inputFlags

	Output                 string `default:"yaml" enum:"yaml,tree,mermaid" help:"What to print: yaml, tree or mermaid."`
	IncludeFullXR          bool   `help:"Print the XR's spec and metadata too." name:"include-full-xr" short:"x"`
	IncludeFunctionResults bool   `help:"Print the results of the last round, as resources of kind Result." short:"r"`
	IncludeContext         bool   `help:"Print the pipeline's context, as a resource of kind Context." short:"c"`
}

func (c *renderCmd) Run(ctx context.Context, s streams) error {
	in, err := c.read(s)
	if err != nil {
		return err
	}
	defer in.Functions.Close()
	if in.xr.Object == nil {
		return fmt.Errorf("there is no XR or claim in %s: add its file to the arguments", strings.Join(c.files(), ", "))
	}
	in.Anew = c.ObservedResources == nil
	xr, err := in.One(ctx, in.xr)
	if err != nil {
		return err
	}
	player, err := in.player()
	if err != nil {
		return err
	}
	r, err := player.Render(ctx, xr)
	if err != nil {
		return err
	}

	var text string
	switch c.Output {
	case "tree":
		text = report.Tree(r)
	case "mermaid":
		text = report.Mermaid(r)
	default:
		text = string(report.YAML(r, report.Include{FullXR: c.IncludeFullXR, Results: c.IncludeFunctionResults, Context: c.IncludeContext}))
	}
	if _, err := io.WriteString(s.out, text); err != nil {
		return err
	}
	if notes := report.Notes(r.Report); notes != "" {
		s.notef("%s", strings.TrimSuffix(notes, "\n"))
	}
	if r.Unready != nil {
		return fmt.Errorf("%s does not become ready:\n%w", r.Name, r.Unready)
	}
	return nil
}
