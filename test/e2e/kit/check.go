package kit

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/google/go-cmp/cmp"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/functionkyma/function-kyma/test/fake"
)

const pollInterval = time.Second

// A Check returns what is not as it should be, or nil.
type Check func() error

// Now ends the test unless all checks pass.
func (s *Scenario) Now(checks ...Check) {
	s.t.Helper()
	s.must(all(checks))
}

// Eventually waits until all checks pass together. It gives up once they have said nothing
// new for Timeout: how long a chain of reconciles takes depends on the machine and its load.
func (s *Scenario) Eventually(checks ...Check) {
	s.t.Helper()
	s.await(patience{step: s.Timeout, whole: maxSteps * s.Timeout}, checks)
}

// Within is Eventually with a deadline that is part of the test.
func (s *Scenario) Within(limit time.Duration, checks ...Check) {
	s.t.Helper()
	s.await(patience{step: limit, whole: limit}, checks)
}

// maxSteps ends the wait for checks whose message has a time or a counter in it.
const maxSteps = 3

// patience bounds a wait as a whole, and from one new failure to the next.
type patience struct {
	step, whole time.Duration

	seen     map[string]bool
	lastNews time.Duration
}

// isOver takes in how the checks fail after that much of the wait.
func (p *patience) isOver(failure string, waited time.Duration) bool {
	if p.seen == nil {
		p.seen = map[string]bool{}
	}
	if !p.seen[failure] {
		p.seen[failure], p.lastNews = true, waited
	}
	return waited > min(p.lastNews+p.step, p.whole)
}

func (s *Scenario) await(p patience, checks []Check) {
	s.t.Helper()
	for start := time.Now(); ; time.Sleep(pollInterval) {
		err := all(checks)
		if err == nil {
			return
		}
		s.must(plane.Err())
		if waited := time.Since(start); p.isOver(err.Error(), waited) {
			s.t.Fatalf("still after %s:\n%v", waited.Round(time.Second), err)
		}
	}
}

// Consistently ends the test if a check fails during the period.
func (s *Scenario) Consistently(period time.Duration, checks ...Check) {
	s.t.Helper()
	for start := time.Now(); ; time.Sleep(pollInterval) {
		for _, check := range checks {
			if err := withoutWriteBacks(check, start); err != nil {
				s.t.Fatalf("after %s of %s:\n%v", time.Since(start).Round(time.Second), period, err)
			}
		}
		if time.Since(start) > period {
			return
		}
	}
}

// A compositeError is about a condition of an XR or a claim.
type compositeError struct {
	error
	// since is when the XR got into the state that the condition tells of.
	since time.Time
}

// writeBackLimit is far more than the few reconciles for which a write-back lasts.
const writeBackLimit = 30 * time.Second

// withoutWriteBacks waits for the end of a state that an XR was in before start. Each reconcile first
// writes back the conditions that Crossplane's cache had, with their old times. Under load
// the cache then has that very write, so the old state returns for several reconciles.
func withoutWriteBacks(check Check, start time.Time) error {
	for first := time.Now(); ; time.Sleep(pollInterval) {
		var old compositeError
		if err := check(); !errors.As(err, &old) || old.since.After(start) || time.Since(first) > writeBackLimit {
			return err
		}
	}
}

func all(checks []Check) error {
	var errs []error
	for _, check := range checks {
		errs = append(errs, check())
	}
	return errors.Join(errs...)
}

// Not passes while a check fails, and otherwise fails with the text.
func Not(check Check, text string) Check {
	return func() error {
		if check() == nil {
			return errors.New(text)
		}
		return nil
	}
}

// Recorded checks that the scenario's calls to BTP with a verb are exactly these,
// in order, as in Recorded(fake.Delete, "delete ServiceBinding db").
func (s *Scenario) Recorded(verb fake.Verb, want ...string) Check {
	expanded := s.expandAll(want)
	return func() error {
		if diff := cmp.Diff(expanded, s.Record().To(verb).Strings()); diff != "" {
			return fmt.Errorf("calls to BTP: -want, +got:\n%s", diff)
		}
		return nil
	}
}

// Exists checks that the resource exists.
func (r *Resource) Exists() Check {
	return r.check(func(*unstructured.Unstructured) error { return nil })
}

// Gone checks that the resource does not exist.
func (r *Resource) Gone() Check {
	return func() error {
		_, err := r.get()
		switch {
		case apierrors.IsNotFound(err):
			return nil
		case err != nil:
			return err
		default:
			return fmt.Errorf("%s exists", r)
		}
	}
}

// Ready checks that the condition Ready is True.
func (r *Resource) Ready() Check { return r.Has("Ready", "True", "") }

// Has checks a condition's status, its reason unless that is empty, and that its
// message has each part. The condition must not be of an older generation.
func (r *Resource) Has(conditionType, status, reason string, messageParts ...string) Check {
	return r.check(r.hasCondition(conditionType, status, reason, messageParts...))
}

func (r *Resource) hasCondition(conditionType, status, reason string, messageParts ...string) func(*unstructured.Unstructured) error {
	return func(o *unstructured.Unstructured) (err error) {
		defer func() {
			services, cause := condition(o, "ServicesReady"), condition(o, conditionType)
			// A claim's Ready has a time of its own, and follows from the XR's conditions.
			if conditionType == "Ready" && cause.Status == services.Status {
				cause = services
			}
			if err != nil && services.Type != "" {
				err = compositeError{err, cause.LastTransitionTime.Time}
			}
		}()
		c := condition(o, conditionType)
		matches := string(c.Status) == status && (reason == "" || c.Reason == reason)
		for _, part := range messageParts {
			matches = matches && strings.Contains(c.Message, r.c.s.Expand(part))
		}
		if !matches {
			return fmt.Errorf("want %s=%s %s %q, got %s %s %q", conditionType, status, reason, messageParts, c.Status, c.Reason, c.Message)
		}
		// The operator leaves an instance's Ready behind when a new spec needs no call to BTP.
		mayLag := r.Kind == string(fake.Instance) && conditionType == "Ready"
		if !mayLag && c.ObservedGeneration != 0 && c.ObservedGeneration != o.GetGeneration() {
			return fmt.Errorf("%s is of generation %d, not %d", conditionType, c.ObservedGeneration, o.GetGeneration())
		}
		return nil
	}
}

// FieldIs checks what Field returns.
func (r *Resource) FieldIs(path, want string) Check {
	want = r.c.s.Expand(want)
	return r.check(func(o *unstructured.Unstructured) error {
		got, err := field(o, path)
		if err == nil && got != want {
			return fmt.Errorf("%s is %q, want %q", path, got, want)
		}
		return err
	})
}

// Unchanged checks that nothing was written to the resources since this call.
func Unchanged(resources ...*Resource) Check {
	var checks []Check
	for _, r := range resources {
		r.c.s.t.Helper()
		before := r.Get()
		checks = append(checks, r.check(func(o *unstructured.Unstructured) error {
			if o.GetResourceVersion() != before.GetResourceVersion() {
				return fmt.Errorf("was written: -before, +after:\n%s", cmp.Diff(before.Object, o.Object))
			}
			return nil
		}))
	}
	return func() error { return all(checks) }
}

// AllGone checks that none of the resources exists.
func AllGone(resources ...*Resource) Check {
	var checks []Check
	for _, r := range resources {
		checks = append(checks, r.Gone())
	}
	return func() error { return all(checks) }
}

func (r *Resource) check(test func(*unstructured.Unstructured) error) Check {
	return func() error {
		o, err := r.get()
		if err != nil {
			return err
		}
		if err := test(o); err != nil {
			return fmt.Errorf("%s: %w", r, err)
		}
		return nil
	}
}
