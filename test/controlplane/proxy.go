package controlplane

import (
	"context"
	"fmt"
	"io"
	"net"
	"sync"
)

// A Proxy forwards TCP to an API server, so that one test can lose the cluster
// while the others keep it.
type Proxy struct {
	// Address is the host and port to put in a kubeconfig.
	Address string

	target string
	mu     sync.Mutex
	down   func()
}

// NewProxy returns a proxy to the cluster that is up.
func (c *Cluster) NewProxy() (*Proxy, error) {
	p := &Proxy{Address: loopback(freePort()), target: c.Address}
	return p, p.Up()
}

// Up accepts connections again, at the same address.
func (p *Proxy) Up() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.down != nil {
		return nil
	}
	listener, err := net.Listen("tcp", p.Address)
	if err != nil {
		return fmt.Errorf("cannot start proxy: %w", err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() {
		defer close(done)
		Forward(ctx, listener, p.target)
	}()
	p.down = func() {
		cancel()
		<-done
	}
	return nil
}

// Down closes the live connections and refuses new ones.
func (p *Proxy) Down() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.down != nil {
		p.down()
		p.down = nil
	}
}

// Forward connects a listener's clients to the targets, in turn. When the context ends it
// closes the listener and the connections, and returns.
func Forward(ctx context.Context, listener net.Listener, targets ...string) {
	var work sync.WaitGroup
	defer work.Wait()
	work.Go(func() {
		<-ctx.Done()
		closeQuietly(listener)
	})
	for turn := 0; ; turn++ {
		client, err := listener.Accept()
		if err != nil {
			return
		}
		work.Go(func() { splice(ctx, client, targets[turn%len(targets)]) })
	}
}

func splice(ctx context.Context, client net.Conn, target string) {
	defer closeQuietly(client)
	server, err := new(net.Dialer).DialContext(ctx, "tcp", target)
	if err != nil {
		return
	}
	defer closeQuietly(server)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	for from, to := range map[net.Conn]net.Conn{client: server, server: client} {
		go func() {
			_, _ = io.Copy(to, from) // However one side ends, so does the other.
			cancel()
		}()
	}
	<-ctx.Done()
}
