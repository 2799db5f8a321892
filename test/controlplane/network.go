package controlplane

import (
	"context"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
)

// Ports come from below the ephemeral range, so that no outgoing connection
// takes one while its server is down.
const firstPort, portCount = 20000, 10000

var (
	portOffset = rand.IntN(portCount)
	portsTried atomic.Int64
)

// freePort returns 0 if there is none, which fails the wait for its server.
func freePort() int {
	for range portCount {
		port := firstPort + (portOffset+int(portsTried.Add(1)))%portCount
		if l, err := net.Listen("tcp", loopback(port)); err == nil {
			closeQuietly(l)
			return port
		}
	}
	return 0
}

func loopback(port int) string { return "127.0.0.1:" + strconv.Itoa(port) }

// setHosts makes Services' names known in the private mount namespace.
func setHosts(lines ...string) error {
	const file = "/var/run/hosts"
	if err := os.WriteFile(file, []byte(strings.Join(lines, "\n")+"\n"), 0o644); err != nil {
		return err
	}
	return bindMount(file, "/etc/hosts")
}

func (p *Plane) awaitListener(ctx context.Context, what, address string) error {
	return p.await(ctx, what, func(ctx context.Context) error {
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
		if err != nil {
			return err
		}
		return conn.Close()
	})
}

// closeQuietly is for what has nothing left to flush.
func closeQuietly(c io.Closer) { _ = c.Close() }
