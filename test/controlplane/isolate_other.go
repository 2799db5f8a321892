//go:build !linux

package controlplane

import (
	"errors"
	"net"
	"syscall"
)

var errNoNamespaces = errors.New("only Linux has namespaces")

func childAttributes() *syscall.SysProcAttr { return nil }

func isSecondRun() bool { return false }

func runInNamespaces([]net.Listener) (int, error) { return 0, errNoNamespaces }

func furnishNamespaces(int) ([]net.Listener, error) { return nil, errNoNamespaces }

func bindMount(string, string) error { return errors.ErrUnsupported }
