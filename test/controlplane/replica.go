package controlplane

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"
)

// FunctionReplica names the second process of function-kyma, and its log.
const FunctionReplica = "function-kyma-replica"

// replicasHost stands for the Function's headless Service.
const replicasHost = "function-kyma.test"

// AddReplica starts a second function-kyma, and gives Crossplane a name with two addresses
// for both. It connects once to each address, and spreads its calls over those connections.
//
// Replicas have one port and different addresses, and here there is only 127.0.0.1. So the name has
// that and 0.0.0.0, which means the same, and one listener hands the connections out in turn.
func (p *Plane) AddReplica(ctx context.Context) error {
	if !isolated {
		return errors.New("cannot add a replica without namespaces of our own, as it takes an entry in /etc/hosts")
	}
	if err := p.serveFunction(ctx, FunctionReplica, FunctionKyma, kymaFlags...); err != nil {
		return err
	}
	port := freePort()
	listener, err := net.Listen("tcp", loopback(port))
	if err != nil {
		return fmt.Errorf("cannot listen for the replicas: %w", err)
	}
	p.standIns(func(ctx context.Context) error {
		Forward(ctx, listener, p.functionAddress(FunctionKyma), p.functionAddress(FunctionReplica))
		return nil
	})
	if err := setHosts("127.0.0.1 localhost "+replicasHost, "0.0.0.0 "+replicasHost); err != nil {
		return err
	}
	return p.setEndpoint(ctx, FunctionKyma, "dns:///"+net.JoinHostPort(replicasHost, strconv.Itoa(port)))
}
