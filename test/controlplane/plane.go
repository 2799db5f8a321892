// Package controlplane runs two Kubernetes clusters as local processes. One has
// Crossplane, provider-kubernetes and the functions; the other plays Kyma.
package controlplane

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/functionkyma/function-kyma/test/fake"
)

// SystemNamespace is Crossplane's namespace.
const SystemNamespace = "crossplane-system"

// Options configure a Plane.
type Options struct {
	// Name starts the name of the log directory.
	Name string
	// BTPDelay is how long BTP's operations take, unless a test says otherwise.
	BTPDelay time.Duration
	// RBACManager runs Crossplane's, which gives it the rights on any XRD that is applied.
	RBACManager bool
	// Bare, if set, is the namespace of a Crossplane on which nothing is installed. Its package
	// manager and its RBAC manager then do that.
	Bare string
	// Reconciles, if set, is how many of a kind Crossplane reconciles at once.
	Reconciles int
}

// A Plane is a running control plane with its Kyma cluster.
type Plane struct {
	ControlPlane, Kyma *Cluster
	BTP                *fake.BTP
	// Root is the repository, LogDir the directory under .out for this run.
	Root, LogDir string

	// Registry is where a bare Crossplane pulls all packages from.
	Registry string

	options          Options
	standIns         starter
	btpClient        *http.Client
	stateDir, btpURL string
	authority, leaf  *keyPair
	stopStandIns     func()

	restarting        sync.Mutex
	mu                sync.Mutex
	processes         []*process
	functionAddresses map[string]string
	standInErr        error
}

// Start returns once both clusters are ready for XRs. Call Isolate before it.
func Start(ctx context.Context, options Options) (*Plane, error) {
	root, err := findRoot()
	if err != nil {
		return nil, err
	}
	run := fmt.Sprintf("%s-%s-%d", options.Name, time.Now().Format("20060102-150405"), os.Getpid())
	p := &Plane{options: options, Root: root, LogDir: filepath.Join(root, ".out", run), BTP: fake.NewBTP(options.BTPDelay), stopStandIns: func() {}}
	p.stateDir = filepath.Join(p.LogDir, "state")
	if err := errors.Join(p.checkBinaries(), resolveModules()); err != nil {
		return nil, err
	}
	steps := []func(context.Context) error{p.writeCertificates, p.startClusters, p.installCRDs, p.startStandIns, p.startRBACManager}
	if options.Bare != "" {
		steps = append(steps, p.startCrossplane, p.startPackageManagement)
	} else {
		steps = append(steps, p.startProviderHANA, p.startFunctions, p.startCrossplane, p.startProviderKubernetes, p.installProject)
	}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return nil, errors.Join(fmt.Errorf("cannot start the control plane (logs are in %s): %w", p.LogDir, err), p.Stop(true))
		}
	}
	return p, nil
}

// Stop ends every process and removes the clusters' data and keys.
func (p *Plane) Stop(keepLogs bool) error {
	p.stopStandIns()
	p.mu.Lock()
	processes := p.processes
	p.processes = nil
	p.mu.Unlock()
	// Their data is about to go, so a graceful stop would only take longer.
	for _, pr := range slices.Backward(processes) {
		pr.stop(os.Kill)
	}
	dir := p.LogDir
	if keepLogs {
		dir = p.stateDir
	}
	if err := os.RemoveAll(dir); err != nil {
		return fmt.Errorf("cannot clean up: %w", err)
	}
	return nil
}

// state returns a path that lasts until Stop.
func (p *Plane) state(name string) string { return filepath.Join(p.stateDir, name) }

// writeCertificates fills the state directory, which every server then takes as
// its directory of certificates.
func (p *Plane) writeCertificates(context.Context) (err error) {
	if p.authority, err = newAuthority(); err != nil {
		return err
	}
	if p.leaf, err = p.authority.issue("loopback"); err != nil {
		return err
	}
	return writeFiles(p.stateDir, map[string][]byte{"ca.crt": p.authority.certPEM, "tls.crt": p.leaf.certPEM, "tls.key": p.leaf.keyPEM})
}

func writeFiles(dir string, files map[string][]byte) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return fmt.Errorf("cannot make directory: %w", err)
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
			return fmt.Errorf("cannot write file: %w", err)
		}
	}
	return nil
}
