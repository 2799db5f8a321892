package fake

import (
	"errors"
	"slices"
	"time"
)

// A Fault spoils the calls with one verb for some resources.
type Fault struct {
	Verb Verb
	Kind Kind
	// An empty Name stands for every resource of the kind in the Namespace. A mapping
	// has the namespace of its database, and no name.
	Namespace, Name string

	// Latency delays the answer.
	Latency time.Duration
	// Status, if set, is the HTTP status with which the call is turned away before
	// it reaches the broker, and the record.
	Status int
	// Message goes with the Status. Without one, it is the broker's, and the operation fails.
	Message string

	hits int
}

// Inject makes a Fault strike until mend is called.
func (b *BTP) Inject(f *Fault) (mend func()) {
	defer b.lock()()
	b.faults = append(b.faults, f)
	return func() {
		defer b.lock()()
		b.faults = slices.DeleteFunc(b.faults, func(other *Fault) bool { return other == f })
	}
}

// Hits counts the calls that a Fault has turned away or delayed.
func (b *BTP) Hits(f *Fault) int {
	defer b.lock()()
	return f.hits
}

// Fail makes operations fail with the broker's message until mend is called.
func (b *BTP) Fail(verb Verb, kind Kind, namespace, name, message string) (mend func()) {
	return b.Inject(&Fault{Verb: verb, Kind: kind, Namespace: namespace, Name: name, Message: message})
}

func (f *Fault) picks(c Call) bool {
	return f.Verb == c.Verb && f.Kind == c.Kind && f.Namespace == c.Namespace && (f.Name == "" || f.Name == c.Name)
}

func (b *BTP) failure(c Call) error {
	for _, f := range b.faults {
		if f.picks(c) && f.Status == 0 && f.Message != "" {
			return errors.New(f.Message)
		}
	}
	return nil
}

// A statusError is an answer with another status than that of a broker's refusal.
type statusError struct {
	status  int
	message string
}

func (e statusError) Error() string { return e.message }

// intercept applies the faults that strike before the broker. It needs the lock, and
// gives that up while it waits.
func (b *BTP) intercept(c Call) error {
	for _, f := range slices.Clone(b.faults) {
		if !f.picks(c) || f.Status == 0 && f.Latency == 0 {
			continue
		}
		f.hits++
		b.mu.Unlock()
		time.Sleep(f.Latency)
		b.mu.Lock()
		if f.Status != 0 {
			return statusError{f.Status, f.Message}
		}
	}
	return nil
}
