// Package server serves a composition function over gRPC. It does what the
// SDK's Serve does, and can also stop without cutting off a call.
package server

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"time"

	function "github.com/crossplane/function-sdk-go"
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	fnv1beta1 "github.com/crossplane/function-sdk-go/proto/v1beta1"
	grpcprometheus "github.com/grpc-ecosystem/go-grpc-middleware/providers/prometheus"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/mem"
	"google.golang.org/grpc/reflection"

	"github.com/functionkyma/function-kyma/internal/codec"
)

// memoryPerByte is how many times its size the largest request may take once
// it is decoded.
const memoryPerByte = 6

// gRPC's own sizes suit many small messages. With these, a usual request arrives
// without a wait for the window to grow, and in few reads.
const (
	window     = 4 << 20
	readBuffer = 256 << 10
)

// Options configure a Server.
type Options struct {
	Network, Address string
	// CertsDir holds tls.crt and tls.key, and the ca.crt that verifies clients.
	CertsDir string
	// Insecure serves without TLS, whatever CertsDir is.
	Insecure bool
	// MaxRequest is the size of the largest request, in bytes.
	MaxRequest int
	// MetricsAddress is where Prometheus metrics are served. Empty is nowhere.
	MetricsAddress string
	// Collectors are the function's own metrics.
	Collectors []prometheus.Collector
	// Grace is how long calls may take to finish once the Server is to stop.
	Grace time.Duration
	// ConnectionAge, if set, is when a client is asked to connect anew. Its calls go on.
	ConnectionAge time.Duration
}

// A Server serves one function.
type Server struct {
	grace    time.Duration
	grpc     *grpc.Server
	health   *health.Server
	listener net.Listener

	metrics         *http.Server
	metricsListener net.Listener
}

// Listen opens the Server's ports. Serve closes them.
func Listen(ctx context.Context, f fnv1.FunctionRunnerServiceServer, o Options) (*Server, error) {
	creds, err := transport(o)
	if err != nil {
		return nil, err
	}
	calls := grpcprometheus.NewServerMetrics()
	sizes := prometheus.NewHistogram(prometheus.HistogramOpts{
		Name: "function_kyma_request_bytes", Help: "Sizes of the requests to run the function.", Buckets: prometheus.ExponentialBuckets(4<<10, 4, 7),
	})
	options := []grpc.ServerOption{
		grpc.Creds(creds),
		grpc.MaxRecvMsgSize(o.MaxRequest),
		grpc.StaticStreamWindowSize(window), grpc.StaticConnWindowSize(window), grpc.ReadBufferSize(readBuffer),
		// A worker keeps the stack that it has grown. While all are busy, a call gets a new goroutine.
		grpc.NumStreamWorkers(uint32(runtime.GOMAXPROCS(0))),
		grpc.KeepaliveParams(keepalive.ServerParameters{MaxConnectionAge: o.ConnectionAge}),
		grpc.ForceServerCodecV2(measuring{codec.Codec{MaxMemory: memoryPerByte * o.MaxRequest}, sizes}),
	}
	if o.MetricsAddress != "" {
		options = append(options, grpc.UnaryInterceptor(calls.UnaryServerInterceptor()))
	}

	s := &Server{grace: o.Grace, grpc: grpc.NewServer(options...), health: health.NewServer()}
	fnv1.RegisterFunctionRunnerServiceServer(s.grpc, f)
	fnv1beta1.RegisterFunctionRunnerServiceServer(s.grpc, function.ServeBeta(f))
	for name := range s.grpc.GetServiceInfo() {
		s.health.SetServingStatus(name, grpc_health_v1.HealthCheckResponse_SERVING)
	}
	grpc_health_v1.RegisterHealthServer(s.grpc, s.health)
	reflection.Register(s.grpc)

	var config net.ListenConfig
	if s.listener, err = config.Listen(ctx, o.Network, o.Address); err != nil {
		return nil, fmt.Errorf("cannot listen at --address: %w", err)
	}
	if o.MetricsAddress == "" {
		return s, nil
	}
	if s.metricsListener, err = config.Listen(ctx, "tcp", o.MetricsAddress); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot listen at --metrics-address (an empty one turns metrics off): %w", err), s.listener.Close())
	}
	calls.InitializeMetrics(s.grpc)
	registry := prometheus.NewRegistry()
	registry.MustRegister(o.Collectors...)
	registry.MustRegister(calls, sizes, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	s.metrics = &http.Server{Handler: promhttp.HandlerFor(registry, promhttp.HandlerOpts{}), ReadHeaderTimeout: 30 * time.Second}
	return s, nil
}

// measuring takes a request's size while it is bytes. Once it is decoded, that would take a walk.
type measuring struct {
	codec.Codec
	sizes prometheus.Observer
}

func (m measuring) Unmarshal(data mem.BufferSlice, v any) error {
	switch v.(type) {
	case *fnv1.RunFunctionRequest, *fnv1beta1.RunFunctionRequest:
		m.sizes.Observe(float64(data.Len()))
	}
	return m.Codec.Unmarshal(data, v)
}

// Address returns where the function is served.
func (s *Server) Address() string { return s.listener.Addr().String() }

// Serve serves until ctx ends. Then it takes no new call, and returns once the
// running ones have finished or their grace is over.
func (s *Server) Serve(ctx context.Context) error {
	failed := make(chan error, 2)
	go func() { failed <- s.grpc.Serve(s.listener) }()
	if s.metrics != nil {
		go func() { failed <- s.metrics.Serve(s.metricsListener) }()
		defer s.metrics.Close() //nolint:errcheck // A scrape that is cut off is repeated.
	}
	defer s.stop()

	select {
	case err := <-failed:
		return fmt.Errorf("cannot serve: %w", err)
	case <-ctx.Done():
		return nil
	}
}

func (s *Server) stop() {
	s.health.Shutdown()
	// A client that watches health never hangs up by itself.
	defer time.AfterFunc(s.grace, s.grpc.Stop).Stop()
	s.grpc.GracefulStop()
}

func transport(o Options) (credentials.TransportCredentials, error) {
	if o.Insecure {
		return insecure.NewCredentials(), nil
	}
	if o.CertsDir == "" {
		return nil, errors.New("cannot serve without certificates: set --tls-certs-dir, or --insecure for development")
	}
	pair, err := tls.LoadX509KeyPair(filepath.Join(o.CertsDir, "tls.crt"), filepath.Join(o.CertsDir, "tls.key"))
	if err != nil {
		return nil, fmt.Errorf("cannot load tls.crt and tls.key from --tls-certs-dir: %w", err)
	}
	ca, err := os.ReadFile(filepath.Join(o.CertsDir, "ca.crt"))
	if err != nil {
		return nil, fmt.Errorf("cannot load ca.crt from --tls-certs-dir: %w", err)
	}
	clients := x509.NewCertPool()
	if !clients.AppendCertsFromPEM(ca) {
		return nil, errors.New("cannot load ca.crt from --tls-certs-dir: it holds no PEM certificate")
	}
	return credentials.NewTLS(&tls.Config{
		MinVersion:   tls.VersionTLS12,
		Certificates: []tls.Certificate{pair},
		ClientCAs:    clients,
		ClientAuth:   tls.RequireAndVerifyClientCert,
	}), nil
}
