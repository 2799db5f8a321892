package kit

import (
	"bytes"
	"path"
	"strconv"

	"github.com/functionkyma/function-kyma/test/controlplane"
)

// UseFormat1 gives the scenario a Function of its own, which runs function-kyma as
// it was at format version 1 until RestartFunction. Call it before Example.
func (s *Scenario) UseFormat1() {
	s.t.Helper()
	s.function = controlplane.FunctionKyma + "-" + s.Namespace
	s.must(plane.StartFormat1(s.t.Context(), s.function))
}

// RestartFunction replaces the function's process with one of today's function-kyma.
// All scenarios feel that, unless this one has called UseFormat1.
func (s *Scenario) RestartFunction() {
	s.t.Helper()
	s.must(plane.RestartFunction(s.t.Context(), s.function))
}

// RollBackFunction undoes RestartFunction, in a scenario that has called UseFormat1.
func (s *Scenario) RollBackFunction() {
	s.t.Helper()
	s.must(plane.RollBackFunction(s.t.Context(), s.function))
}

// AddReplica makes two processes share the calls of all scenarios.
func (s *Scenario) AddReplica() {
	s.t.Helper()
	s.must(plane.AddReplica(s.t.Context()))
}

// FunctionCalls counts the lines of function-kyma's debug log that name the XR.
// The function writes one for each call.
func (s *Scenario) FunctionCalls(xr *Resource) int {
	s.t.Helper()
	return s.LogLines(s.function, strconv.Quote(xr.Kind+" "+path.Join(xr.Namespace, xr.Name)))
}

// LogLines counts the lines of a process's log that mention a text.
func (s *Scenario) LogLines(process, mentioning string) (lines int) {
	s.t.Helper()
	text := []byte(s.Expand(mentioning))
	s.must(controlplane.ScanLog(plane.LogFile(process), func(line []byte) error {
		if bytes.Contains(line, text) {
			lines++
		}
		return nil
	}))
	return lines
}

// Consumption returns what each process has taken so far, by name.
func (s *Scenario) Consumption() map[string]controlplane.Consumption {
	s.t.Helper()
	all, err := plane.Consumption()
	s.must(err)
	return all
}
