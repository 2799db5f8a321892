package controlplane

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"syscall"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// The names of the Functions, their binaries and their logs.
const (
	FunctionKyma       = "function-kyma"
	FunctionTemplating = "function-go-templating"
)

const format1Binary = "function-kyma-format-1"

var kymaFlags = []string{"--debug", "--metrics-address="}

// Both are paused, so that the package manager pulls and deploys nothing.
const functionManifests = `
apiVersion: pkg.crossplane.io/v1
kind: Function
metadata:
  name: %[1]s
  annotations: {crossplane.io/paused: "true"}
spec: {package: "example.org/local/%[1]s:v0.0.0"}
---
apiVersion: pkg.crossplane.io/v1
kind: FunctionRevision
metadata:
  name: %[1]s
  annotations: {crossplane.io/paused: "true"}
  labels: {pkg.crossplane.io/package: %[1]s}
spec: {image: "example.org/local/%[1]s:v0.0.0", desiredState: Active, revision: 1}
`

func (p *Plane) startFunctions(ctx context.Context) error {
	p.functionAddresses = map[string]string{}
	return errors.Join(
		p.startFunction(ctx, FunctionKyma, FunctionKyma, kymaFlags...),
		p.startFunction(ctx, FunctionTemplating, FunctionTemplating),
	)
}

func (p *Plane) startFunction(ctx context.Context, name, binary string, flags ...string) error {
	if err := errors.Join(p.serveFunction(ctx, name, binary, flags...), p.ControlPlane.Apply(ctx, fmt.Sprintf(functionManifests, name))); err != nil {
		return err
	}
	return p.setEndpoint(ctx, name, p.functionAddress(name))
}

func (p *Plane) serveFunction(ctx context.Context, name, binary string, flags ...string) error {
	address := loopback(freePort())
	args := append(slices.Clone(flags), "--address="+address, "--tls-certs-dir="+p.stateDir)
	if err := p.spawn(command{name: name, binary: p.built(binary), args: args}); err != nil {
		return err
	}
	p.mu.Lock()
	p.functionAddresses[name] = address
	p.mu.Unlock()
	return p.awaitListener(ctx, name, address)
}

func (p *Plane) functionAddress(name string) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.functionAddresses[name]
}

// setEndpoint tells Crossplane where to call a Function.
func (p *Plane) setEndpoint(ctx context.Context, name, address string) error {
	revision := &unstructured.Unstructured{}
	revision.SetAPIVersion("pkg.crossplane.io/v1")
	revision.SetKind("FunctionRevision")
	revision.SetName(name)
	status := fmt.Appendf(nil, `{"status": {"endpoint": %q, "capabilities": ["composition"]}}`, address)
	if err := p.ControlPlane.Client.Status().Patch(ctx, revision, client.RawPatch(types.MergePatchType, status)); err != nil {
		return fmt.Errorf("cannot register %s: %w", name, err)
	}
	return nil
}

// StartFormat1 registers a further Function, which runs function-kyma as it was at
// format version 1. Only the Compositions that name it feel its RestartFunction.
func (p *Plane) StartFormat1(ctx context.Context, name string) error {
	if err := p.startFunction(ctx, name, format1Binary, kymaFlags...); err != nil {
		return fmt.Errorf("cannot run %s, which make e2e builds: %w", format1Binary, err)
	}
	return nil
}

// RestartFunction ends a Function's process with SIGTERM and starts today's
// function-kyma at the same address. Reconciles that call it wait or fail meanwhile.
func (p *Plane) RestartFunction(ctx context.Context, name string) error {
	return p.replaceFunction(ctx, name, FunctionKyma)
}

// RollBackFunction is RestartFunction with the function of format version 1.
func (p *Plane) RollBackFunction(ctx context.Context, name string) error {
	return p.replaceFunction(ctx, name, format1Binary)
}

func (p *Plane) replaceFunction(ctx context.Context, name, binary string) error {
	p.restarting.Lock()
	defer p.restarting.Unlock()

	old := p.forget(name)
	if old == nil {
		return fmt.Errorf("cannot restart %s: it is not running", name)
	}
	old.stop(syscall.SIGTERM)
	if err := p.spawn(command{name: name, binary: p.built(binary), args: old.args}); err != nil {
		return err
	}
	return p.awaitListener(ctx, name, p.functionAddress(name))
}

// FunctionLogs returns the log of each Function that runs some release of function-kyma.
func (p *Plane) FunctionLogs() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	var logs []string
	for _, name := range slices.Sorted(maps.Keys(p.functionAddresses)) {
		if name != FunctionTemplating {
			logs = append(logs, p.LogFile(name))
		}
	}
	return logs
}
