// Command function-kyma is a Crossplane composition function for SAP BTP
// services on Kyma.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"
	_ "time/tzdata" // Expressions may name a time zone, and the image has no files.

	"github.com/alecthomas/kong"
	"github.com/crossplane/function-sdk-go/logging"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/functionkyma/function-kyma/internal/server"
)

// version is set by the linker.
var version = "devel"

// grace ends before the 30 seconds after which Kubernetes kills a pod.
const grace = 20 * time.Second

// connectionAge is how long a new replica may go unused. Crossplane spreads its calls over
// the replicas that it has looked up, and looks again only when a connection ends.
const connectionAge = time.Minute

// gcPercent is the default of GOGC. Little outlives a call, so at Go's own 100 the
// garbage is collected in the middle of each large one.
const gcPercent = 150

// CLI holds the flags.
type CLI struct {
	Debug              bool             `help:"Log each call." short:"d"`
	Network            string           `default:"tcp" help:"Network on which to listen for gRPC connections."`
	Address            string           `default:":9443" help:"Address at which to listen for gRPC connections."`
	TLSCertsDir        string           `env:"TLS_SERVER_CERTS_DIR" help:"Directory with the server's tls.key and tls.crt, and the ca.crt that verifies clients." name:"tls-certs-dir"`
	Insecure           bool             `help:"Serve without mTLS, and ignore --tls-certs-dir."`
	MaxRecvMessageSize int              `default:"16" help:"Largest request to accept, in MiB."`
	MetricsAddress     string           `default:":8080" help:"Address at which to serve Prometheus metrics. Empty turns them off."`
	SystemNamespace    string           `default:"crossplane-system" help:"Namespace for the credentials, terms and locks that teams must not reach. Do not change it once resources exist."`
	TTL                time.Duration    `default:"1m" help:"How long a response lasts, and so the longest time between two reconciles."`
	Version            kong.VersionFlag `help:"Print the version and exit."`
}

// Validate is called by kong.
func (c *CLI) Validate() error {
	if c.MaxRecvMessageSize < 1 || c.MaxRecvMessageSize > 2047 {
		return fmt.Errorf("--max-recv-message-size is in MiB, from 1 to 2047, not %d", c.MaxRecvMessageSize)
	}
	if validation.IsDNS1123Label(c.SystemNamespace) != nil {
		return fmt.Errorf("--system-namespace must be the name of a namespace, not %q", c.SystemNamespace)
	}
	if c.TTL < 0 {
		return errors.New("--ttl cannot be negative")
	}
	return nil
}

// Run serves the function until it gets SIGTERM or SIGINT.
func (c *CLI) Run() error {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, os.Interrupt)
	defer stop()
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)

	log, err := logging.NewLogger(c.Debug)
	if err != nil {
		return err
	}
	options := c.serverOptions()
	f, err := NewFunction(log, c.TTL, options.MaxRequest)
	if err != nil {
		return err
	}
	f.composer.SystemNamespace = c.SystemNamespace
	options.Collectors = f.metrics.Collectors()
	s, err := server.Listen(ctx, f, options)
	if err != nil {
		return err
	}
	log.Info("Serving", "version", version, "address", s.Address(), "mtls", !c.Insecure)
	return s.Serve(ctx)
}

func (c *CLI) serverOptions() server.Options {
	return server.Options{
		Network:        c.Network,
		Address:        c.Address,
		CertsDir:       c.TLSCertsDir,
		Insecure:       c.Insecure,
		MaxRequest:     c.MaxRecvMessageSize << 20,
		MetricsAddress: c.MetricsAddress,
		Grace:          grace,
		ConnectionAge:  connectionAge,
	}
}

func newParser(cli *CLI) *kong.Kong {
	return kong.Must(cli,
		kong.Name("function-kyma"),
		kong.Description("A Crossplane composition function for SAP BTP services on Kyma."),
		kong.Vars{"version": version})
}

func main() {
	cli := &CLI{}
	parser := newParser(cli)
	_, err := parser.Parse(os.Args[1:])
	parser.FatalIfErrorf(err)
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	parser.FatalIfErrorf(cli.Run())
}
