// Package fake plays a BTP subaccount behind the HTTP APIs of the Service Manager and
// of HANA Cloud. It refuses what they refuse, and records the calls that change something.
// The stand-ins and the real controllers use it alike.
package fake

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/uuid"
)

// BTP is the one subaccount that every controller calls.
type BTP struct {
	mu         sync.Mutex
	instances  map[string]*instance
	bindings   map[string]*binding
	mappings   map[MappingID]mapping
	operations map[string]*operation
	// running lists the operations that have not ended, oldest first.
	running []*operation
	record  Record
	// url is where the APIs are served.
	url string
	// offersEverything is true if what the catalog lacks can be had too.
	offersEverything bool

	defaultDelay time.Duration
	delays       map[string]time.Duration
	aliases      map[string][]string
	faults       []*Fault
	lastFailures map[subject]Call
}

// A subject is one verb on one resource, on whichever cluster.
type subject struct {
	verb            Verb
	kind            Kind
	namespace, name string
}

func subjectOf(c Call) subject { return subject{c.Verb, c.Kind, c.Namespace, c.Name} }

// A change is what a call asks for. It takes effect if its check passes both when
// it is accepted and when it is due. Undo, if set, is for when it fails after all.
type change struct {
	check        func() error
	commit, undo func()
}

// An operation is a call that BTP has accepted.
type operation struct {
	change
	id    string
	call  Call
	index int // In the record.
	due   time.Time
	done  bool
	err   error
}

// NewBTP returns an empty subaccount in which operations take delay.
func NewBTP(delay time.Duration) *BTP {
	return &BTP{
		instances:    map[string]*instance{},
		bindings:     map[string]*binding{},
		mappings:     map[MappingID]mapping{},
		operations:   map[string]*operation{},
		defaultDelay: delay,
		delays:       map[string]time.Duration{},
		aliases:      map[string][]string{},
		lastFailures: map[subject]Call{},
	}
}

// lock also ends the operations that are due.
func (b *BTP) lock() (unlock func()) {
	b.mu.Lock()
	b.running = slices.DeleteFunc(b.running, func(op *operation) bool {
		if !time.Now().Before(op.due) {
			b.finish(op)
		}
		return op.done
	})
	return b.mu.Unlock
}

// Record returns the calls so far.
func (b *BTP) Record() Record {
	defer b.lock()()
	return slices.Clone(b.record)
}

// SetDelay sets how long operations on a namespace's instances and bindings
// take from now on. Zero makes them synchronous.
func (b *BTP) SetDelay(namespace string, delay time.Duration) {
	defer b.lock()()
	b.delays[namespace] = delay
}

// begin accepts or refuses a call. The operation is done already if it is synchronous.
func (b *BTP) begin(c Call, ch change) (*operation, error) {
	// A controller with a stale cache sends a call again.
	if i := slices.IndexFunc(b.running, func(op *operation) bool { return op.call == c }); i >= 0 {
		return b.running[i], nil
	}
	if err := ch.check(); err != nil {
		if !b.repeats(c, err) {
			b.record = append(b.record, c)
			b.markFailed(len(b.record)-1, err)
		}
		return nil, err
	}
	// A failure first strikes late, like a broker's. Retries are refused at once,
	// so that the resource's status holds still.
	if err := b.failure(c); err != nil && b.repeats(c, err) {
		return nil, err
	}
	delay, ok := b.delays[c.Namespace]
	if !ok {
		delay = b.defaultDelay
	}
	op := &operation{change: ch, id: newID(), call: c, index: len(b.record), due: time.Now().Add(delay)}
	b.operations[op.id], b.record = op, append(b.record, c)
	if delay == 0 || c.Kind == Mapping || c.Verb == Share || c.Verb == Unshare {
		b.finish(op)
		return op, op.err
	}
	b.running = append(b.running, op)
	return op, nil
}

func (b *BTP) finish(op *operation) {
	op.done = true
	if op.err = b.failure(op.call); op.err == nil {
		op.err = op.check()
	}
	if op.err == nil {
		delete(b.lastFailures, subjectOf(op.call))
		op.commit()
		return
	}
	b.markFailed(op.index, op.err)
	if op.undo != nil {
		op.undo()
	}
}

func (b *BTP) markFailed(index int, err error) {
	b.record[index].Error = err.Error()
	b.lastFailures[subjectOf(b.record[index])] = b.record[index]
}

func (b *BTP) repeats(c Call, err error) bool {
	last := b.lastFailures[subjectOf(c)]
	// Each attempt to create has an ID of its own.
	c.ID, c.Error = last.ID, err.Error()
	return c == last
}

func noCheck() error { return nil }

var errNotFound = errors.New("not found")

func newID() string { return string(uuid.NewUUID()) }

// encode is for values that are made of JSON types alone.
func encode(v any) []byte {
	text, err := json.Marshal(v)
	if err != nil {
		panic(fmt.Errorf("cannot encode %T: %w", v, err))
	}
	return text
}
