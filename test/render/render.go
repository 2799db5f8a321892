// Package render runs the real Crossplane CLI on a folder under example/,
// against function binaries on this machine. It needs no Docker.
package render

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"time"
)

// The functions that examples use.
const (
	Kyma       = "function-kyma"
	Templating = "function-go-templating"
)

const startTimeout = 30 * time.Second

// A Job is one render.
type Job struct {
	// Bin holds crossplane, crossplane-core and the functions' binaries.
	Bin string
	// Dir holds xr.yaml, composition.yaml, xrd.yaml, observed.yaml and required.yaml.
	Dir string
	// FirstPass leaves out what is observed.
	FirstPass bool
	// Function replaces the path of this function's binary.
	Function string
	// Kymafn, if set, runs kymafn with these arguments in place of the Crossplane CLI. It
	// is given the same files, but nothing that is observed or required.
	Kymafn []string
}

// Run starts the functions that the job needs, and returns what the CLI prints.
func (j Job) Run(ctx context.Context) ([]byte, error) {
	composition, err := os.ReadFile(filepath.Join(j.Dir, "composition.yaml"))
	if err != nil {
		return nil, fmt.Errorf("cannot read the example: %w", err)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	var functions bytes.Buffer
	for _, name := range []string{Kyma, Templating} {
		if name != Kyma && !bytes.Contains(composition, []byte(name)) {
			continue
		}
		address, stop, err := j.serve(ctx, name)
		if err != nil {
			return nil, err
		}
		defer stop()
		fmt.Fprintf(&functions, functionManifest, name, address)
	}

	scratch, err := os.MkdirTemp("", "render")
	if err != nil {
		return nil, fmt.Errorf("cannot make a scratch folder: %w", err)
	}
	defer os.RemoveAll(scratch) //nolint:errcheck // It is in the system's temporary folder.
	functionsFile := filepath.Join(scratch, "functions.yaml")
	if err := os.WriteFile(functionsFile, functions.Bytes(), 0o600); err != nil {
		return nil, fmt.Errorf("cannot write the functions: %w", err)
	}

	in := func(name string) string { return filepath.Join(j.Dir, name) }
	args := []string{
		"composition", "render", in("xr.yaml"), in("composition.yaml"), functionsFile,
		"--crossplane-binary", filepath.Join(j.Bin, "crossplane-core"), "--xrd", in("xrd.yaml"), "--required-resources", in("required.yaml"),
	}
	if !j.FirstPass {
		args = append(args, "--observed-resources", in("observed.yaml"))
	}
	cli := exec.CommandContext(ctx, filepath.Join(j.Bin, "crossplane"), args...)
	if j.Kymafn != nil {
		args = slices.Concat(j.Kymafn, []string{in("xr.yaml"), in("composition.yaml"), functionsFile, "--xrd", in("xrd.yaml")})
		cli = exec.CommandContext(ctx, filepath.Join(j.Bin, "kymafn"), args...)
	}
	var stderr bytes.Buffer
	cli.Stderr = &stderr
	out, err := cli.Output()
	if err != nil {
		return out, fmt.Errorf("cannot render: %w: %s", err, stderr.Bytes())
	}
	return out, nil
}

const functionManifest = `---
apiVersion: pkg.crossplane.io/v1
kind: Function
metadata:
  name: %[1]s
  annotations:
    render.crossplane.io/runtime: Development
    render.crossplane.io/runtime-development-target: %[2]s
spec:
  package: example.org/%[1]s:devel
`

// BlockMetricsPort keeps function-go-templating off the network. It has no flag
// for its metrics on :8080, but does without them if the port is taken.
var BlockMetricsPort = sync.OnceValue(func() net.Listener {
	listener, _ := net.Listen("tcp", "127.0.0.1:8080") // If this fails, it is taken already.
	return listener
})

// serve starts a function on a free loopback port, and waits until it listens.
func (j Job) serve(ctx context.Context, name string) (address string, stop func(), err error) {
	listener, err := (&net.ListenConfig{}).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, fmt.Errorf("cannot find a free port: %w", err)
	}
	address = listener.Addr().String()
	if err := listener.Close(); err != nil {
		return "", nil, fmt.Errorf("cannot free the port: %w", err)
	}

	binary, args := filepath.Join(j.Bin, name), []string{"--insecure", "--address", address}
	if name == Kyma {
		args = append(args, "--metrics-address=")
		if j.Function != "" {
			binary = j.Function
		}
	} else {
		BlockMetricsPort()
	}
	cmd := exec.CommandContext(ctx, binary, args...)
	var log bytes.Buffer
	cmd.Stderr = &log
	if err := cmd.Start(); err != nil {
		return "", nil, fmt.Errorf("cannot start %s: %w", name, err)
	}
	stop = func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait() // It reports the kill.
	}

	for start := time.Now(); time.Since(start) < startTimeout; time.Sleep(20 * time.Millisecond) {
		if conn, err := (&net.Dialer{}).DialContext(ctx, "tcp", address); err == nil {
			return address, stop, conn.Close()
		}
	}
	stop()
	return "", nil, fmt.Errorf("%s does not listen at %s: %s", name, address, &log)
}
