package plan

import (
	"cmp"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/object"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/usage"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// An Entry collects what one instance, binding, mapping or delivery asks for.
type Entry struct {
	*Plan

	// ID is stored on the entry's resources.
	ID string
	// Path is the entry's place in the input.
	Path *field.Path
	// Intent starts as that of an entry which is on, names no target, and is not done.
	Intent lifecycle.Intent
	// After has the places of the entries that this one waits for.
	After []*field.Path
	// Wording has what the user writes for a field of the entry, if that is not the field.
	Wording map[string]string

	problems []reason.Problem
	// applying is true if something that the entry has declared is not observed so yet.
	applying bool
	unready  string
}

// A Declaration is a resource as an entry wants it.
type Declaration struct {
	Body *structpb.Struct
	// Applied is true if the resource is observed as declared, so that its status
	// can be believed.
	Applied bool

	by       *Entry
	ref      kube.Ref
	anchored bool
}

// Entry adds an entry to the Plan.
func (p *Plan) Entry(id string, path *field.Path) *Entry {
	return p.add(p.newEntry(id, path, path.String()))
}

func (p *Plan) newEntry(id string, path *field.Path, subject string) *Entry {
	return &Entry{Plan: p, ID: id, Path: path, Intent: lifecycle.Intent{
		Entry: id, Whole: id, Subject: subject, On: lifecycle.Surely(true), Policy: lifecycle.Surely(lifecycle.MayDelete),
	}}
}

func (p *Plan) add(e *Entry) *Entry {
	p.entries, p.byID[e.ID] = append(p.entries, e), e
	return e
}

// Shared returns a handle for declaring what several entries need alike.
func (e *Entry) Shared() *Entry { return e.newEntry(stored.SharedEntry, e.Path, stored.SharedEntry) }

// Part adds an entry for what this one has in one of several clusters, so that a
// cluster which is down holds up no other.
func (e *Entry) Part(kymaCluster string) *Entry {
	part := e.add(e.newEntry(stored.Part(e.ID, kymaCluster), e.Path, stored.Part(e.Intent.Subject, kymaCluster)))
	part.Intent.Whole, part.Intent.Loop, part.Intent.On, part.Intent.Missing = e.ID, e.Intent.Loop, e.Intent.On, e.Intent.Missing
	return part
}

// Aim says which target the entry names.
func (e *Entry) Aim(aim lifecycle.Aim) {
	if !aim.Sure() {
		var own []*lifecycle.Item
		for _, item := range e.OfEntry(e.ID) {
			if item.Entry == e.ID && item.Role != lifecycle.Helper {
				own = append(own, &item.Item)
			}
		}
		aim = aim.Confirmed(own)
	}
	e.Intent.Aim = aim
}

// Reach says through which composed resource the entry reaches its target, and
// whether it has declared that one to manage it.
func (e *Entry) Reach(slot string, manages bool) {
	e.Intent.Slot, e.Intent.Manages = slot, manages
	if item := e.Observed(slot); item != nil && e.Intent.Aim.At(item.Target) {
		e.Intent.Aim.UID = item.Target.UID
	}
}

// Guess returns the Problem of an entry that cannot go on because a fact is not Sure.
func (e *Entry) Guess() *reason.Problem {
	return &reason.Problem{Reason: reason.InputNotFound, Message: e.Intent.Missing}
}

// SafeguardGuess is Guess for an entry that may not arm. It names a guessed protection or policy first.
func (e *Entry) SafeguardGuess() *reason.Problem {
	return &reason.Problem{Reason: reason.InputNotFound, Message: e.Intent.WhySafeguarded()}
}

// MayArm reports whether the entry is sure enough to take away what protects an
// existing resource from deletion. A deletionProtection that is missing may be meant to replace Orphan.
func (e *Entry) MayArm() bool {
	return e.Intent.Sure() && e.Intent.Policy.Certainty == lifecycle.Sure && !e.Intent.ProtectionInDoubt
}

// MayTake reports whether the entry may take over an Item that has its target. An
// entry that is not sure must at least be sure of the name. It takes nothing that
// another entry of the input has, and nothing that it would have to arm.
func (e *Entry) MayTake(item *inventory.Item) bool {
	if item.Entry == e.ID || e.Intent.Sure() {
		return true
	}
	arms := !item.Armed && e.Intent.Policy.Value == lifecycle.MayDelete
	// A loop that comes later has not added its items yet.
	taken := (e.HasEntry(item.Whole) || e.HasEntry(item.Loop)) && item.Whole != e.Intent.Whole && item.Whole != e.Intent.Loop
	return e.Intent.Aim.Name.Certainty == lifecycle.Sure && !arms && !taken
}

// Report says why the entry is not ready. It does nothing, and returns false, for
// a nil Problem.
func (e *Entry) Report(p *reason.Problem) bool {
	if p != nil && !slices.Contains(e.problems, *p) {
		e.problems = append(e.problems, *p)
	}
	return p != nil
}

// Advise returns advice that takes an edit to one of the fields. If the API server
// would refuse that edit, it says what to do instead.
func (e *Entry) Advise(edit string, fields ...string) string {
	if slices.ContainsFunc(fields, e.IsFixed) {
		return edit + " in a new claim, as this one cannot be edited so"
	}
	return edit
}

// Word returns what advice calls one of the entry's fields.
func (e *Entry) Word(name string) string { return cmp.Or(e.Wording[name], name) }

// IsFixed reports whether the API server refuses an edit to one of the entry's fields.
func (e *Entry) IsFixed(name string) bool { return slices.Contains(e.Fixed[e.ID], name) }

// Unready names a composed resource in the XR's own Ready condition.
func (e *Entry) Unready(name string) { e.unready = name }

// Finish says that the entry has declared all that it asks for. It is done if it
// has reported no Problem, and all of that is observed.
func (e *Entry) Finish() { e.Intent.Done = e.problems == nil && !e.applying }

// Own returns the entry's Items, but for those that another has just taken over.
// A hand-written resource is the entry's if the entry's ID is its name.
func (e *Entry) Own() []*inventory.Item {
	var own []*inventory.Item
	if item := e.Observed(e.ID); item != nil && item.Entry == "" {
		own = append(own, item)
	}
	for _, item := range e.OfEntry(e.ID) {
		if d := e.declared[item.Name]; d == nil || d.by.ID == item.Entry {
			own = append(own, item)
		}
	}
	return own
}

// ObservedAs returns the composed resource of that name if it has the kind and
// the namespace of like, and adds a fault if it has not. Crossplane knows a
// resource by an annotation, which a team can change on the copies in its own
// namespace. Such a copy must neither be believed nor lend its place to another.
func (e *Entry) ObservedAs(name string, like kube.Ref) *inventory.Item {
	o := e.Observed(name)
	if o == nil || o.Ref.GroupKind() == like.GroupKind() && (o.Ref.Namespace == like.Namespace || like.Namespace == "" || e.XR.Namespaced()) {
		return o
	}
	e.Faults.Add(e.Path, "%s has the composition resource name %q, which is meant for another %s: restore its annotation %s, or delete it", o.Ref, name, like.Kind, kube.AnnotationResourceName)
	return nil
}

// nudgePath is where an Object has what only makes the operator look again.
var nudgePath = object.InManifest("metadata", "annotations", stored.AnnotationNudge)

// Declare asks for a resource under a composition resource name. Without a name of
// its own, it gets a generated one.
func (e *Entry) Declare(name string, m kube.Manifest) usage.End {
	if d := e.declared[name]; d != nil && d.by.Intent.Subject != e.Intent.Subject {
		e.Faults.Add(e.Path, "needs the composition resource name %q, which %s has: change the key or resourceName of one", name, d.by.Intent.Subject)
	}
	if earlier := e.Earlier(name); earlier != nil && (e.ID != stored.SharedEntry || stored.EntryOf(earlier) != stored.SharedEntry) {
		e.Faults.Add(e.Path, "needs the composition resource name %q, which an earlier step has: change this key, or remove the resource from that step", name)
	}

	anchored := slices.ContainsFunc(m.Metadata.OwnerReferences, stored.IsAnchor)
	m = e.AsComposed(name, e.ID, m, e.ObservedAs(name, m.Ref()))
	d := &Declaration{Body: wire.Encode(m), by: e, ref: m.Ref(), anchored: anchored}
	if o := e.Observed(name); o != nil {
		if o.Object.LeavesOldStatus(d.Body) {
			m.Annotate(stored.AnnotationOldStatus, "true")
			d.Body = wire.Encode(m)
		}
		d.Applied = wire.Covers(wire.Get(o.Body, "spec"), wire.Get(wire.With(d.Body, nil, nudgePath...), "spec")) && wire.Covers(wire.Get(o.Body, "data"), wire.Get(d.Body, "data"))
	}
	e.declared[name], e.applying = d, e.applying || !d.Applied
	return usage.End{Name: name, Ref: d.ref}
}

// AsComposed returns a manifest with the name, the namespace and the annotations that it
// has as a composed resource of an entry. Observed is nil if it does not exist yet.
func (p *Plan) AsComposed(name, entry string, m kube.Manifest, observed *inventory.Item) kube.Manifest {
	stored.SetEntry(&m, entry)
	if observed != nil && p.HasEntry(entry) && p.byID[entry].Intent.On.Value {
		p.answerGuesses(&m, observed)
	}
	if observed != nil {
		usage.WithdrawDeletion(&m, observed.Body)
	}
	// Crossplane keeps an observed resource's name and namespace, whatever is desired.
	if observed != nil && observed.Ref.Name != "" {
		m.Metadata.Name, m.Metadata.Namespace = observed.Ref.Name, observed.Ref.Namespace
	} else if m.Metadata.Name == "" {
		m.Metadata.Name = p.XR.ChildName(name)
	}
	if p.XR.Namespaced() {
		m.Metadata.Namespace = p.XR.Namespace
	}
	// Only an XR of the same identity can have had a generated name.
	if f := p.LeftBehind(m.Ref()); f != nil && f.Abandoned && m.Metadata.Name == p.XR.ChildName(name) && !f.ManagesOther(m) {
		f.TakeBack(&m)
	}
	return m
}

// Applied reports whether a resource is declared, and observed as declared.
func (p *Plan) Applied(name string) bool { return p.declared[name] != nil && p.declared[name].Applied }

// Use asks that none of the used resources is deleted before the one that uses them.
func (e *Entry) Use(by usage.End, used ...usage.End) {
	for _, of := range used {
		e.uses = append(e.uses, lifecycle.Use{By: e.keyOf(by), Of: e.keyOf(of), Entry: e.ID})
	}
}

func (p *Plan) keyOf(end usage.End) string {
	key := end.Ref.Key()
	if _, known := p.ends[key]; !known {
		p.ends[key] = end
	}
	return key
}
