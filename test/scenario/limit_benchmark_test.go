package scenario

import (
	"bufio"
	"encoding/json"
	"errors"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"

	"github.com/functionkyma/function-kyma/internal/sim"
)

// BenchmarkRefusal times the first call of a new process, which has compiled
// nothing yet. The server's own limits are errors, not fatal results.
func BenchmarkRefusal(b *testing.B) {
	cases := pastTheLimits(b)
	cases["GreatDepth"] = excess{cases["GreatDepth"].input, "it nests more than 1000 levels deep"}
	cases["Request"] = excess{func() sim.Object { return sim.Object{"x": strings.Repeat("x", 17<<20)} }, "larger than max"}
	cases["Values"] = excess{func() sim.Object { return sim.Object{"x": make([]any, 700_000)} }, "it has too many values"}
	for _, name := range slices.Sorted(maps.Keys(cases)) {
		b.Run(name, func(b *testing.B) {
			req := firstRequest(app("shop"), cases[name].input())
			for b.Loop() {
				b.StopTimer()
				client, stop := serve(b)
				b.StartTimer()
				rsp, err := client.RunFunction(b.Context(), req)
				b.StopTimer()
				stop()
				if got := sim.Fatal(rsp) + status.Convert(err).Message(); !strings.Contains(got, cases[name].want) {
					b.Fatalf("want %q in the refusal: %.500s", cases[name].want, got)
				}
				b.StartTimer()
			}
		})
	}
}

// serve starts the binary of make build. Stop checks that it ends without an error.
func serve(b *testing.B) (client fnv1.FunctionRunnerServiceClient, stop func()) {
	b.Helper()
	process := exec.CommandContext(b.Context(), filepath.Join(root, ".bin/function-kyma"), "--insecure", "--address=127.0.0.1:0", "--metrics-address=")
	log, err := process.StderrPipe()
	if err = errors.Join(err, process.Start()); err != nil {
		b.Fatalf("cannot start the function, which make build builds: %v", err)
	}
	var serving struct{ Address string }
	if line, _ := bufio.NewReader(log).ReadBytes('\n'); json.Unmarshal(line, &serving) != nil {
		b.Fatalf("want the address in the log, got: %s", line)
	}
	conn, err := grpc.NewClient(serving.Address, grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		b.Fatal(err)
	}
	return fnv1.NewFunctionRunnerServiceClient(conn), func() {
		b.Helper()
		if err := errors.Join(process.Process.Signal(syscall.SIGTERM), process.Wait(), conn.Close()); err != nil {
			b.Errorf("want a clean exit on SIGTERM, got %v", err)
		}
	}
}
