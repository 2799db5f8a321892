package controlplane

import (
	"fmt"
	"os"
	"time"

	"github.com/prometheus/procfs"
)

// Consumption is what a process has taken since it started.
type Consumption struct {
	CPU time.Duration
	// PeakMemory is the largest resident set, in bytes.
	PeakMemory uint64
}

// Consumption returns that of each process, by name. The stand-ins run in the one called "test".
func (p *Plane) Consumption() (map[string]Consumption, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	ids := map[string]int{"test": os.Getpid()}
	for _, pr := range p.processes {
		ids[pr.name] = pr.os.Pid
	}
	all := map[string]Consumption{}
	for name, id := range ids {
		var err error
		if all[name], err = consumptionOf(id); err != nil {
			return nil, fmt.Errorf("cannot measure %s: %w", name, err)
		}
	}
	return all, nil
}

func consumptionOf(id int) (Consumption, error) {
	process, err := procfs.NewProc(id)
	if err != nil {
		return Consumption{}, err
	}
	stat, err := process.Stat()
	if err != nil {
		return Consumption{}, err
	}
	status, err := process.NewStatus()
	return Consumption{CPU: time.Duration(stat.CPUTime() * float64(time.Second)), PeakMemory: status.VmHWM}, err
}
