package controlplane

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"time"
)

// A command is how to start a process, and start it again.
type command struct {
	name, binary string
	args, env    []string
}

type process struct {
	command
	os     *os.Process
	exited chan struct{}
}

// LogFile returns the log of a process, such as FunctionKyma, "crossplane" or
// "provider-kubernetes".
func (p *Plane) LogFile(name string) string { return filepath.Join(p.LogDir, name+".log") }

func (p *Plane) openLog(name string) (*os.File, error) {
	log, err := os.OpenFile(p.LogFile(name), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return nil, fmt.Errorf("cannot open log: %w", err)
	}
	return log, nil
}

// spawn starts a process with no environment but its own, so that none finds
// the user's kubeconfig or cluster.
func (p *Plane) spawn(c command) error {
	log, err := p.openLog(c.name)
	if err != nil {
		return err
	}
	defer closeQuietly(log)
	cmd := exec.Command(c.binary, c.args...)
	// Processor time bounds the scenarios, so memory is traded for it.
	cmd.Env = append([]string{"HOME=" + p.stateDir, "GOGC=400", "GOMEMLIMIT=10GiB"}, c.env...)
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = log, log, childAttributes()

	started, exited := make(chan error), make(chan struct{})
	go func() {
		// The child is killed when the thread that started it ends.
		runtime.LockOSThread()
		defer close(exited)
		err := cmd.Start()
		started <- err
		if err == nil {
			_ = cmd.Wait() // Its log says why it ended.
		}
	}()
	if err := <-started; err != nil {
		return fmt.Errorf("cannot start %s: %w", c.name, err)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.processes = append(p.processes, &process{command: c, os: cmd.Process, exited: exited})
	return nil
}

// forget returns the process of that name, if any, whose end is then no error.
func (p *Plane) forget(name string) *process {
	p.mu.Lock()
	defer p.mu.Unlock()
	i := slices.IndexFunc(p.processes, func(pr *process) bool { return pr.name == name })
	if i < 0 {
		return nil
	}
	found := p.processes[i]
	p.processes = slices.Delete(p.processes, i, i+1)
	return found
}

func (pr *process) stop(signal os.Signal) {
	_ = pr.os.Signal(signal) // It fails only if the process has ended.
	select {
	case <-pr.exited:
	case <-time.After(10 * time.Second):
		_ = pr.os.Kill()
		<-pr.exited
	}
}

// Err reports a process or a stand-in that has ended unasked.
func (p *Plane) Err() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, pr := range p.processes {
		select {
		case <-pr.exited:
			return fmt.Errorf("%s has exited: see %s", pr.name, p.LogFile(pr.name))
		default:
		}
	}
	return p.standInErr
}

// await retries until try succeeds, a process dies or two minutes pass.
func (p *Plane) await(ctx context.Context, what string, try func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	for {
		err := try(ctx)
		if err == nil {
			return nil
		}
		if err := p.Err(); err != nil {
			return fmt.Errorf("cannot wait for %s: %w", what, err)
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("cannot wait for %s: %w", what, err)
		case <-time.After(200 * time.Millisecond):
		}
	}
}
