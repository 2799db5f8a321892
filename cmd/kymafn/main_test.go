package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/client-go/tools/clientcmd"
)

// No test may find the kubeconfig of whoever runs it.
func TestMain(m *testing.M) {
	clientcmd.RecommendedHomeFile = filepath.Join("testdata", "no-kubeconfig")
	if err := os.Unsetenv(clientcmd.RecommendedConfigPathEnvVar); err != nil {
		panic(err)
	}
	m.Run()
}

// A result is what one run of the command gave.
type result struct {
	code     exitCode
	out, err string
}

func kymafn(t *testing.T, stdin string, args ...string) result {
	t.Helper()
	var out, err strings.Builder
	code := run(t.Context(), args, streams{strings.NewReader(stdin), &out, &err})
	return result{code, out.String(), err.String()}
}

// want checks the exit code, and that each part is in one of the two streams.
func (r result) want(t *testing.T, code exitCode, parts ...string) result {
	t.Helper()
	if r.code != code {
		t.Fatalf("want exit code %d, got %d:\n%s%s", code, r.code, r.out, r.err)
	}
	for _, part := range parts {
		if !strings.Contains(r.out+r.err, part) {
			t.Errorf("want %q in:\n%s%s", part, r.out, r.err)
		}
	}
	return r
}

// file writes text to a new file of that name.
func file(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// The exit codes 2 and 3 are those of a plan.
func TestBadUsageExitsWithOne(t *testing.T) {
	kymafn(t, "", "get", "--kubeconfg", "x").want(t, exitError, `did you mean "--kubeconfig"?`)
}
