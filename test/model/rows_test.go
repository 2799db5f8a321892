//go:build rows

package model

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

var (
	keepRow      = regexp.MustCompile(`(?m)^\t\{(\w+), Keep, .*\n`)
	firstFailure = regexp.MustCompile(`(?m)^\s+\w+_test\.go:\d+: (.* sequences, such as .*|Seed \d+\b.*)$`)
)

// A row that the model does not miss is one whose faults it could not find either.
func TestEachKeepRowIsMissed(t *testing.T) {
	for _, file := range []string{"table.go", "usages.go"} {
		path, err := filepath.Abs(filepath.Join("../../internal/lifecycle", file))
		check(t, err)
		source, err := os.ReadFile(path)
		check(t, err)
		rows := keepRow.FindAllStringSubmatch(string(source), -1)
		if rows == nil {
			t.Fatalf("%s has no Keep row", file)
		}
		for _, row := range rows {
			t.Run(row[1], func(t *testing.T) {
				wantFailure(t, path, strings.Replace(string(source), row[0], "", 1))
			})
		}
	}
}

// wantFailure starts with few sequences, so that a fault which only the last model finds
// does not wait for all sequences of the others.
func wantFailure(t *testing.T, path, text string) {
	t.Helper()
	var out string
	for _, sequences := range []int{300, 2000, 10000} {
		out = modelWith(t, path, text, sequences)
		if failure := firstFailure.FindStringSubmatch(out); failure != nil {
			t.Log(failure[1])
			return
		}
	}
	t.Fatalf("want a rule to fail without the row, got:\n%s", out)
}

// modelWith runs the model test with another text in place of a file's.
func modelWith(t *testing.T, path, text string, sequences int) string {
	t.Helper()
	source, overlay := filepath.Join(t.TempDir(), "source.go"), filepath.Join(t.TempDir(), "overlay.json")
	replace, err := json.Marshal(map[string]map[string]string{"Replace": {path: source}})
	check(t, err)
	check(t, os.WriteFile(source, []byte(text), 0o600))
	check(t, os.WriteFile(overlay, replace, 0o600))
	out, _ := exec.CommandContext(t.Context(), "go", "test", "-overlay", overlay, "-vet=off", "-timeout=0", "-failfast", "-run=^TestModel", ".", "-sequences", strconv.Itoa(sequences), "-examples=0").CombinedOutput()
	return string(out)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
