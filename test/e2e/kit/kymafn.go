package kit

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Kubeconfig writes the kubeconfig of a user, who has no rights until a scenario grants some.
func (c *Cluster) Kubeconfig(user string, groups ...string) (path string) {
	c.s.t.Helper()
	kubeconfig, err := c.UserKubeconfig(c.Address, c.s.Expand(user), groups...)
	c.s.must(err)
	return c.s.File("kubeconfig", string(kubeconfig))
}

// AdminKubeconfig writes that of the control plane's administrator.
func (s *Scenario) AdminKubeconfig() (path string) {
	s.t.Helper()
	return s.ControlPlane.Kubeconfig("admin", "system:masters")
}

// File writes text to a new file of that name.
func (s *Scenario) File(name, text string) (path string) {
	s.t.Helper()
	path = filepath.Join(s.t.TempDir(), name)
	s.must(os.WriteFile(path, []byte(s.Expand(text)), 0o600))
	return path
}

// Kymafn runs .bin/kymafn, which finds the kubeconfig in its environment.
func (s *Scenario) Kymafn(kubeconfig string, args ...string) (stdout, stderr string, exitCode int) {
	s.t.Helper()
	cmd := exec.CommandContext(s.t.Context(), filepath.Join(plane.Root, ".bin", "kymafn"), s.expandAll(args)...)
	var out, notes strings.Builder
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), "KUBECONFIG="+kubeconfig), &out, &notes
	if err := cmd.Run(); !errors.As(err, new(*exec.ExitError)) {
		s.must(err)
	}
	return out.String(), notes.String(), cmd.ProcessState.ExitCode()
}
