package server

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	fnv1beta1 "github.com/crossplane/function-sdk-go/proto/v1beta1"
	"github.com/prometheus/client_golang/prometheus"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// echo returns a request's tag. If it has channels, it says when a call has
// begun and waits to be released.
type echo struct {
	fnv1.UnimplementedFunctionRunnerServiceServer
	begun, release chan struct{}
}

func (e echo) RunFunction(ctx context.Context, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
	if e.begun != nil {
		close(e.begun)
		select {
		case <-e.release:
		case <-ctx.Done():
		}
	}
	return &fnv1.RunFunctionResponse{Meta: &fnv1.ResponseMeta{Tag: req.GetMeta().GetTag()}}, nil
}

func plain() Options {
	return Options{Network: "tcp", Address: "127.0.0.1:0", Insecure: true, MaxRequest: 1 << 20, Grace: time.Minute}
}

// start serves until stop is called, and closes stopped when Serve has returned.
func start(t *testing.T, f echo, o Options) (s *Server, stop func(), stopped chan struct{}) {
	t.Helper()
	ctx, stop := context.WithCancel(t.Context())
	s, stopped = must(Listen(ctx, f, o)), make(chan struct{})
	go func() {
		defer close(stopped)
		if err := s.Serve(ctx); err != nil {
			t.Error(err)
		}
	}()
	t.Cleanup(func() { <-stopped })
	return s, stop, stopped
}

func dial(t *testing.T, s *Server, creds credentials.TransportCredentials) *grpc.ClientConn {
	t.Helper()
	conn := must(grpc.NewClient(s.Address(), grpc.WithTransportCredentials(creds)))
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func call(ctx context.Context, conn *grpc.ClientConn, tag string) error {
	_, err := fnv1.NewFunctionRunnerServiceClient(conn).RunFunction(ctx, &fnv1.RunFunctionRequest{Meta: &fnv1.RequestMeta{Tag: tag}})
	return err
}

// certificates writes a self-signed certificate that is its own authority.
func certificates(t *testing.T) (dir string, pair tls.Certificate) {
	t.Helper()
	key := ed25519.NewKeyFromSeed([]byte(rand.Text() + rand.Text())[:ed25519.SeedSize])
	template := &x509.Certificate{
		IsCA: true, BasicConstraintsValid: true, NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
	}
	certPEM := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))})
	keyPEM := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(key))})
	dir = t.TempDir()
	for name, content := range map[string][]byte{"ca.crt": certPEM, "tls.crt": certPEM, "tls.key": keyPEM} {
		must(0, os.WriteFile(filepath.Join(dir, name), content, 0o600))
	}
	return dir, must(tls.X509KeyPair(certPEM, keyPEM))
}

func TestClients(t *testing.T) {
	dir, ours := certificates(t)
	_, foreign := certificates(t)
	o := plain()
	o.Insecure, o.CertsDir = false, dir
	s, _, _ := start(t, echo{}, o)

	roots := x509.NewCertPool()
	roots.AddCert(ours.Leaf)
	presenting := func(c tls.Certificate) credentials.TransportCredentials {
		return credentials.NewTLS(&tls.Config{
			RootCAs:              roots,
			GetClientCertificate: func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return &c, nil },
		})
	}
	cases := map[string]struct {
		reason string
		creds  credentials.TransportCredentials
		tag    string
		want   codes.Code
	}{
		"Trusted":       {reason: "Crossplane's certificate is from the same authority.", creds: presenting(ours), want: codes.OK},
		"NoCertificate": {reason: "TLS alone does not say who calls.", creds: presenting(tls.Certificate{}), want: codes.Unavailable},
		"Foreign":       {reason: "Another authority's certificate is as good as none.", creds: presenting(foreign), want: codes.Unavailable},
		"Plaintext":     {reason: "Requests hold credentials.", creds: insecure.NewCredentials(), want: codes.Unavailable},
		"TooLarge":      {reason: "A request has a largest size.", creds: presenting(ours), tag: strings.Repeat("x", o.MaxRequest), want: codes.ResourceExhausted},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			if err := call(t.Context(), dial(t, s, tc.creds), tc.tag); status.Code(err) != tc.want {
				t.Errorf("%s\nwant %s, got %v", tc.reason, tc.want, err)
			}
		})
	}
}

func TestListenErrors(t *testing.T) {
	taken, _, _ := start(t, echo{}, plain())
	badAuthority, _ := certificates(t)
	must(0, os.WriteFile(filepath.Join(badAuthority, "ca.crt"), []byte("text"), 0o600))

	cases := map[string]struct {
		reason string
		change func(*Options)
		want   string
	}{
		"NoFolder":     {"Plaintext is never a fallback.", func(o *Options) { o.Insecure = false }, "set --tls-certs-dir"},
		"EmptyFolder":  {"The missing files are named.", func(o *Options) { o.Insecure, o.CertsDir = false, t.TempDir() }, "cannot load tls.crt and tls.key"},
		"BadAuthority": {"No client could be verified.", func(o *Options) { o.Insecure, o.CertsDir = false, badAuthority }, "holds no PEM certificate"},
		"Taken":        {"The flag is named.", func(o *Options) { o.Address = taken.Address() }, "cannot listen at --address"},
		"MetricsTaken": {"Metrics do not go missing without a word.", func(o *Options) { o.MetricsAddress = taken.Address() }, "cannot listen at --metrics-address"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			o := plain()
			tc.change(&o)
			if _, err := Listen(t.Context(), echo{}, o); err == nil || !strings.Contains(err.Error(), tc.want) {
				t.Errorf("%s\nwant an error with %q, got %v", tc.reason, tc.want, err)
			}
		})
	}
}

func TestServices(t *testing.T) {
	o := plain()
	o.CertsDir = "ignored-when-insecure"
	s, _, _ := start(t, echo{}, o)
	conn := dial(t, s, insecure.NewCredentials())

	for _, service := range []string{"", fnv1.FunctionRunnerService_ServiceDesc.ServiceName} {
		rsp, err := grpc_health_v1.NewHealthClient(conn).Check(t.Context(), &grpc_health_v1.HealthCheckRequest{Service: service})
		if rsp.GetStatus() != grpc_health_v1.HealthCheckResponse_SERVING {
			t.Errorf("want %q to be healthy, got %v and the error %v", service, rsp, err)
		}
	}
	rsp, err := fnv1beta1.NewFunctionRunnerServiceClient(conn).RunFunction(t.Context(), &fnv1beta1.RunFunctionRequest{Meta: &fnv1beta1.RequestMeta{Tag: "beta"}})
	if rsp.GetMeta().GetTag() != "beta" {
		t.Errorf("want v1beta1 to reach the function, got %v and the error %v", rsp, err)
	}
	if s.metricsListener != nil {
		t.Errorf("want no metrics without an address, got them at %s", s.metricsListener.Addr())
	}
}

func TestMetrics(t *testing.T) {
	o := plain()
	o.MetricsAddress, o.Collectors = "127.0.0.1:0", []prometheus.Collector{prometheus.NewCounter(prometheus.CounterOpts{Name: "own_total"})}
	s, _, _ := start(t, echo{}, o)
	must(0, call(t.Context(), dial(t, s, insecure.NewCredentials()), ""))

	rsp, err := http.Get("http://" + s.metricsListener.Addr().String() + "/metrics")
	if err != nil {
		t.Fatal(err)
	}
	defer rsp.Body.Close() //nolint:errcheck // It was only read.
	got := string(must(io.ReadAll(rsp.Body)))
	for _, want := range []string{
		`grpc_server_handled_total{grpc_code="OK",grpc_method="RunFunction",grpc_service="apiextensions.fn.proto.v1.FunctionRunnerService",grpc_type="unary"} 1`,
		"go_goroutines", "own_total 0", `function_kyma_request_bytes_bucket{le="4096"} 1`,
	} {
		if !strings.Contains(got, want) {
			t.Errorf("want %s in:\n%s", want, got)
		}
	}
}

func TestStopFinishesCalls(t *testing.T) {
	f := echo{begun: make(chan struct{}), release: make(chan struct{})}
	s, stop, stopped := start(t, f, plain())
	conn, result := dial(t, s, insecure.NewCredentials()), make(chan error)
	go func() { result <- call(t.Context(), conn, "") }()
	<-f.begun

	stop()
	for health := grpc_health_v1.NewHealthClient(conn); ; time.Sleep(time.Millisecond) {
		if _, err := health.Check(t.Context(), &grpc_health_v1.HealthCheckRequest{}); status.Code(err) == codes.Unavailable {
			break
		}
	}
	select {
	case <-stopped:
		t.Error("want Serve to wait for the running call")
	default:
	}
	close(f.release)
	if err := <-result; err != nil {
		t.Errorf("want the running call to finish, got %v", err)
	}
}

func TestStopEndsCallsAfterGrace(t *testing.T) {
	f, o := echo{begun: make(chan struct{})}, plain()
	o.Grace = time.Millisecond
	s, stop, _ := start(t, f, o)
	go func() {
		<-f.begun
		stop()
	}()
	if err := call(t.Context(), dial(t, s, insecure.NewCredentials()), ""); status.Code(err) != codes.Unavailable {
		t.Errorf("want a call that never ends to be cut off, got %v", err)
	}
}
