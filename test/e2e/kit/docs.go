package kit

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

// A Block is fenced code in the docs.
type Block struct{ Language, Text string }

var fenced = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")

// Blocks returns the code of a page under docs/, after replacing pairs of old and new text in it.
func (s *Scenario) Blocks(page string, replacements ...string) (blocks []Block) {
	s.t.Helper()
	text, err := os.ReadFile(filepath.Join(plane.Root, "docs", page))
	s.must(err)
	for _, match := range fenced.FindAllStringSubmatch(strings.NewReplacer(replacements...).Replace(string(text)), -1) {
		blocks = append(blocks, Block{Language: match[1], Text: match[2]})
	}
	return blocks
}

// Shell runs commands as the user of a kubeconfig, and returns what they print. Each must succeed.
func (s *Scenario) Shell(kubeconfig, script string) string {
	s.t.Helper()
	out, err := s.TryShell(kubeconfig, script)
	s.must(err)
	return out
}

// TryShell is Shell for what may fail.
func (s *Scenario) TryShell(kubeconfig, script string) (string, error) {
	ctx, cancel := context.WithTimeout(s.t.Context(), 2*s.Timeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, "sh", "-e", "-c", s.Expand(script))
	var out, notes strings.Builder
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + filepath.Dir(kubeconfig), "KUBECONFIG=" + kubeconfig}
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &out, &notes, pollInterval
	if err := cmd.Run(); err != nil {
		return "", fmt.Errorf("cannot run\n%s\n%w: %s%s", s.Expand(script), err, &out, &notes)
	}
	return out.String(), nil
}
