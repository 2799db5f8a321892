package controlplane

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

// envOuterMounts holds the first run's mount namespace. The second run mounts
// only if its own differs.
const envOuterMounts = "FUNCTION_KYMA_OUTER_MOUNTS"

// firstExtraFile follows standard input, output and error.
const firstExtraFile = 3

func childAttributes() *syscall.SysProcAttr {
	// In a group of its own a child misses Ctrl-C, and is stopped in order.
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

func mountNamespace() (string, error) { return os.Readlink("/proc/self/ns/mnt") }

func isSecondRun() bool {
	outer := os.Getenv(envOuterMounts)
	own, err := mountNamespace()
	return err == nil && outer != "" && outer != own
}

// runInNamespaces returns the second run's exit code, or why it cannot start.
func runInNamespaces(listeners []net.Listener) (int, error) {
	mounts, err := mountNamespace()
	if err != nil {
		return 0, err
	}
	self, err := os.Executable()
	if err != nil {
		return 0, err
	}
	cmd := exec.Command(self, os.Args[1:]...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	cmd.Env = append(os.Environ(), envOuterMounts+"="+mounts)
	// Go makes an unshared mount namespace private, so nothing mounts outside.
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET, Unshareflags: syscall.CLONE_NEWNS, Pdeathsig: syscall.SIGKILL}
	if os.Geteuid() != 0 {
		cmd.SysProcAttr.Cloneflags |= syscall.CLONE_NEWUSER
		cmd.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}}
		cmd.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}}
	}
	// A socket stays in the network namespace in which it was made.
	for _, l := range listeners {
		file, err := l.(*net.TCPListener).File()
		if err != nil {
			return 0, err
		}
		defer closeQuietly(file)
		cmd.ExtraFiles = append(cmd.ExtraFiles, file)
	}

	// Pdeathsig fires when the starting thread ends.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT)
	go func() {
		for s := range signals {
			_ = cmd.Process.Signal(s) // It fails only if the run has ended.
		}
	}()
	if cmd.Wait() != nil {
		return max(cmd.ProcessState.ExitCode(), 1), nil
	}
	return 0, nil
}

func furnishNamespaces(doors int) ([]net.Listener, error) {
	if err := raiseLoopback(); err != nil {
		return nil, fmt.Errorf("cannot bring up loopback: %w", err)
	}
	if err := unix.Mount("tmpfs", "/var/run", "tmpfs", 0, "mode=0700"); err != nil {
		return nil, fmt.Errorf("cannot mount a private /var/run: %w", err)
	}
	listeners := make([]net.Listener, doors)
	for i := range listeners {
		file := os.NewFile(uintptr(firstExtraFile+i), "door")
		l, err := net.FileListener(file)
		if err := errors.Join(err, file.Close()); err != nil {
			return nil, fmt.Errorf("cannot inherit listener: %w", err)
		}
		listeners[i] = l
	}
	return listeners, nil
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer closeQuietly(os.NewFile(uintptr(socket), "socket"))
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK | unix.IFF_RUNNING)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}

func bindMount(file, over string) error { return unix.Mount(file, over, "", unix.MS_BIND, "") }
