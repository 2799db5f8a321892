package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/functionkyma/function-kyma/internal/server"
)

func TestFlags(t *testing.T) {
	cases := map[string]struct {
		reason  string
		args    string
		want    server.Options
		wantErr string
	}{
		"Defaults": {
			reason: "Crossplane passes no flag, only the folder of certificates in the environment.",
			want:   server.Options{Network: "tcp", Address: ":9443", CertsDir: "/tls/server", MaxRequest: 16 << 20, MetricsAddress: ":8080", Grace: grace, ConnectionAge: connectionAge},
		},
		"All": {
			reason: "Each flag reaches the server.",
			args:   "--network=unix --address=fn.sock --tls-certs-dir=certs --insecure --max-recv-message-size=2047 --metrics-address=",
			want:   server.Options{Network: "unix", Address: "fn.sock", CertsDir: "certs", Insecure: true, MaxRequest: 2047 << 20, Grace: grace, ConnectionAge: connectionAge},
		},
		"SizeInBytes": {reason: "A size in bytes would overflow.", args: "--max-recv-message-size=4194304", wantErr: "--max-recv-message-size is in MiB"},
		"NoSize":      {reason: "No request would fit.", args: "--max-recv-message-size=0", wantErr: "from 1 to 2047"},
		"NegativeTTL": {reason: "A response cannot expire before it is sent.", args: "--ttl=-1s", wantErr: "--ttl cannot be negative"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			t.Setenv("TLS_SERVER_CERTS_DIR", "/tls/server")
			cli := &CLI{}
			_, err := newParser(cli).Parse(strings.Fields(tc.args))
			if err != nil || tc.wantErr != "" {
				if err == nil || tc.wantErr == "" || !strings.Contains(err.Error(), tc.wantErr) {
					t.Fatalf("%s\nwant the error %q, got %v", tc.reason, tc.wantErr, err)
				}
				return
			}
			if diff := cmp.Diff(tc.want, cli.serverOptions()); diff != "" {
				t.Errorf("%s\n-want, +got:\n%s", tc.reason, diff)
			}
		})
	}
}

// flagsVariable makes the test binary run main with the flags that it holds.
const flagsVariable = "FUNCTION_KYMA_TEST_FLAGS"

func TestMain(m *testing.M) {
	if flags := os.Getenv(flagsVariable); flags != "" {
		os.Args = append(os.Args[:1], strings.Fields(flags)...)
		main()
		return
	}
	m.Run()
}

// serve starts the function as a process of its own. Stop sends it SIGTERM, and
// checks that it ends without an error.
func serve(t testing.TB, flags string) (client fnv1.FunctionRunnerServiceClient, stop func()) {
	t.Helper()
	process := exec.CommandContext(t.Context(), os.Args[0])
	process.Env = append(os.Environ(), flagsVariable+"=--insecure --address=127.0.0.1:0 --metrics-address= "+flags)
	log, err := process.StderrPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	var serving struct{ Address string }
	if line, _ := bufio.NewReader(log).ReadBytes('\n'); json.Unmarshal(line, &serving) != nil {
		t.Fatalf("want the address in the log, got: %s", line)
	}
	conn, err := grpc.NewClient(serving.Address, grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		t.Fatal(err)
	}
	return fnv1.NewFunctionRunnerServiceClient(conn), func() {
		t.Helper()
		if err := errors.Join(process.Process.Signal(syscall.SIGTERM), process.Wait(), conn.Close()); err != nil {
			t.Errorf("want a clean exit on SIGTERM, got %v", err)
		}
	}
}

// The tests of package server show what SIGTERM does to running calls.
func TestProcess(t *testing.T) {
	client, stop := serve(t, "--ttl=42s")
	defer stop()
	rsp, err := client.RunFunction(t.Context(), &fnv1.RunFunctionRequest{})
	if ttl := rsp.GetMeta().GetTtl().GetSeconds(); ttl != 42 {
		t.Errorf("want a TTL of 42 seconds, got %d and the error %v", ttl, err)
	}
}
