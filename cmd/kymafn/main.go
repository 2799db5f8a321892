// Command kymafn shows what a Composition that uses function-kyma will make, and what an
// edit will delete, before it is applied. It calls the function in process.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	_ "time/tzdata" // Expressions may name a time zone, and Windows has no such files.

	"github.com/alecthomas/kong"

	"github.com/functionkyma/function-kyma/internal/kymafn/live"
)

// version is set by the linker.
var version string

// An exitCode ends the command with that code, and with no message.
type exitCode int

// The exit codes besides zero.
const (
	exitError   exitCode = 1
	exitChanges exitCode = 2
	exitDeletes exitCode = 3
)

func (c exitCode) Error() string { return fmt.Sprint("exit code ", int(c)) }

type cli struct {
	Render  renderCmd  `cmd:"" help:"Play an XR until all is ready, with no cluster, and print what it then has."`
	Plan    planCmd    `cmd:"" help:"Show what a Composition, or an edit to an XR, would do to what exists."`
	Convert convertCmd `cmd:"" help:"Print the Services input for manifests, hand-written Objects or the output of helm template."`
	Get     getCmd     `cmd:"" help:"List the instances, bindings and mappings that the function manages on a control plane."`

	Version kong.VersionFlag `help:"Print the version and exit."`
}

// streams are the standard ones, or a test's.
type streams struct {
	in       io.Reader
	out, err io.Writer
}

// clusterFlags choose a control plane.
type clusterFlags struct {
	Kubeconfig string `help:"The kubeconfig of the control plane. Defaults to $$KUBECONFIG, or else ~/.kube/config." placeholder:"PATH"`
	Context    string `help:"The kubeconfig's context to use." placeholder:"NAME"`
}

func (f clusterFlags) connect() (*live.Client, error) { return live.Connect(f.Kubeconfig, f.Context) }

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	code := run(ctx, os.Args[1:], streams{os.Stdin, os.Stdout, os.Stderr})
	stop()
	os.Exit(int(code))
}

func run(ctx context.Context, args []string, s streams) (code exitCode) {
	// A panic would exit with 2, which a script takes for a plan that deletes nothing.
	defer func() {
		if r := recover(); r != nil {
			s.notef("kymafn hit a bug, please report it: %T\n%s", r, debug.Stack())
			code = exitError
		}
	}()
	if len(args) == 0 {
		args = []string{"--help"}
	}
	parser := kong.Must(&cli{},
		kong.Name("kymafn"),
		kong.Description("See what a Composition will make with function-kyma, and what an edit will delete."),
		kong.Vars{"version": ownVersion()}, kong.Writers(s.out, s.err),
		kong.Bind(s), kong.BindTo(ctx, (*context.Context)(nil)))
	command, err := parser.Parse(args)
	if err == nil {
		err = command.Run()
	}
	if err != nil && !errors.As(err, &code) {
		s.notef("%s", err)
		return exitError
	}
	return code
}

// notef writes a line to standard error.
func (s streams) notef(format string, args ...any) { _, _ = fmt.Fprintf(s.err, format+"\n", args...) }

// ownVersion is the module's for a binary that go install has built.
func ownVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}
