package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/fatih/color"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/functionkyma/function-kyma/apis/v1alpha1"
	"github.com/functionkyma/function-kyma/internal/kymafn/live"
	"github.com/functionkyma/function-kyma/internal/kymafn/preview"
	"github.com/functionkyma/function-kyma/internal/kymafn/report"
	"github.com/functionkyma/function-kyma/internal/kymafn/source"
	"github.com/functionkyma/function-kyma/internal/kymafn/subject"
	"github.com/functionkyma/function-kyma/internal/sim"
)

type planCmd struct {
	inputFlags
	clusterFlags

	Output string `default:"text" enum:"text,json" help:"What to print: text or json."`
}

// Help is called by kong.
func (*planCmd) Help() string {
	return "With --observed-resources it reads only files. Otherwise it reads the control plane: the XR that is given, all that use the Composition, or all claims of a class. " +
		"It writes nothing. It exits with 0 for no change, 1 for an error, 2 for changes, and 3 if any is a Delete."
}

func (c *planCmd) Run(ctx context.Context, s streams) error {
	in, err := c.read(s)
	if err != nil {
		return err
	}
	defer in.Functions.Close()
	if in.xr.Object == nil && in.Composition.Object == nil {
		return fmt.Errorf("there is no XR, claim or Composition in %s", strings.Join(c.files(), ", "))
	}
	if err := c.attach(in); err != nil {
		return err
	}
	player, err := in.player()
	if err != nil {
		return err
	}
	plan := planOne
	switch {
	case in.xr.Object == nil:
		plan = planAll
	case in.xr.Ref().GroupKind() == "ClusterInstanceClass."+v1alpha1.Group && in.Known.Live != nil:
		plan = planClass
	}
	plans, err := plan(ctx, in, player, s)
	if err != nil {
		return err
	}

	text := []byte(report.Text(plans, isTerminal(s.out) && !color.NoColor))
	if c.Output == "json" {
		text, err = report.JSON(plans)
	}
	if err == nil {
		_, err = s.out.Write(text)
	}
	return cmp.Or(err, exitOf(plans))
}

// attach connects to the control plane, unless files say what exists.
func (c *planCmd) attach(in *inputs) error {
	named := c.Kubeconfig != "" || c.Context != ""
	switch {
	case c.ObservedResources == nil:
	case named:
		return errors.New("what exists comes either from --observed-resources or from a control plane: leave one out")
	case in.xr.Object == nil:
		return errors.New("--observed-resources are those of one XR: add its file to the arguments")
	default:
		return nil
	}
	client, err := c.connect()
	if errors.Is(err, live.ErrNoKubeconfig) && !named && in.xr.Object != nil && os.Getenv(clientcmd.RecommendedConfigPathEnvVar) == "" {
		return nil
	}
	if err == nil {
		in.Known.Live, in.Namespace = client, client.Namespace
	}
	return err
}

func planOne(ctx context.Context, in *inputs, player *preview.Player, _ streams) ([]preview.Plan, error) {
	xr, err := in.One(ctx, in.xr)
	if err != nil {
		return nil, err
	}
	if in.Known.Live == nil && xr.Composed == nil {
		xr.Assumed = append(xr.Assumed, xr.Name()+" is new, as neither a kubeconfig nor --observed-resources shows what it has")
	}
	return player.Plan(ctx, xr)
}

func planAll(ctx context.Context, in *inputs, player *preview.Player, s streams) ([]preview.Plan, error) {
	// A step that cannot be reached is an error even if no XR would call it.
	if _, err := in.Functions.Pipeline(in.Composition); err != nil {
		return nil, err
	}
	xrs, err := in.Users(ctx)
	if err != nil {
		return nil, err
	}
	return planFleet(ctx, in, player, s, xrs)
}

// planClass shows what it does to each claim of a class to move to the class in the file.
func planClass(ctx context.Context, in *inputs, player *preview.Player, s streams) ([]preview.Plan, error) {
	// A fault in the class is an error even if it has no claim.
	if _, err := planOne(ctx, in, player, s); err != nil {
		return nil, err
	}
	class := in.xr
	manual := class.Text("spec.claimUpdatePolicy") != v1alpha1.UpdateAutomatic
	class.Object = class.Copy()
	class.Set("spec.claimUpdatePolicy", v1alpha1.UpdateAutomatic)
	in.Known.Files = append([]source.Document{class}, in.Known.Files...)
	xrs, err := in.Claims(ctx, class.Ref().Name)
	if err != nil {
		return nil, err
	}
	plans, err := planFleet(ctx, in, player, s, xrs)
	for i := range plans {
		if manual {
			plans[i].Assumed = append(plans[i].Assumed, "each claim is moved to this class, though its claimUpdatePolicy is Manual")
		}
	}
	return plans, err
}

func planFleet(ctx context.Context, in *inputs, player *preview.Player, s streams, xrs []sim.Object) ([]preview.Plan, error) {
	if len(xrs) == 0 {
		return nil, nil
	}
	bar := progressbar.NewOptions(len(xrs),
		progressbar.OptionSetWriter(s.err), progressbar.OptionSetVisibility(isTerminal(s.err)),
		progressbar.OptionSetDescription("Planning"), progressbar.OptionShowCount(), progressbar.OptionClearOnFinish())
	load := func(ctx context.Context, i int) (subject.Subject, error) { return in.Live(ctx, xrs[i]) }
	return player.Fleet(ctx, len(xrs), load, func() { _ = bar.Add(1) })
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func exitOf(plans []preview.Plan) (code error) {
	for _, p := range plans {
		for _, c := range p.Changes {
			if code = exitChanges; c.Action == preview.Delete {
				return exitDeletes
			}
		}
	}
	return code
}
