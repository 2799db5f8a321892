// Package document turns a Services input into entries, in an order in which
// each comes after those that it depends on. It evaluates nothing.
package document

import (
	"regexp"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/expr"
	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// MaxEntries bounds the entries of one input, of all kinds together. A loop counts as its items.
const MaxEntries = 500

// A Kind is a kind of entry, named as in the input.
type Kind string

// The kinds of entry.
const (
	Instances  Kind = expr.Instances
	Bindings   Kind = expr.Bindings
	Mappings   Kind = expr.Mappings
	Deliveries Kind = "deliveries"
)

var kinds = []Kind{Instances, Bindings, Mappings, Deliveries}

// singular starts the composition resource names of each kind.
var singular = map[Kind]string{Instances: "instance", Bindings: "binding", Mappings: "mapping", Deliveries: "delivery"}

// ValidKey matches the key of an entry or of an item.
var ValidKey = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.-]{0,252}$`)

// KeyRule is ValidKey as advice.
const KeyRule = "at most 253 letters, digits, '-', '_' and '.', of which the first is a letter or a digit"

// A Name names an entry, or with Item one item of a loop.
type Name struct {
	Kind      Kind
	Key, Item string
}

// DefaultName is the name in the cluster of an instance or a binding that sets none.
func (n Name) DefaultName() string {
	if n.Item == "" {
		return n.Key
	}
	return n.Key + "-" + n.Item
}

// IDOf returns the ID of an entry that sets no resourceName.
func IDOf(name Name) string { return stored.EntryID(singular[name.Kind], name.Key) }

// An Entry is one instance, binding, mapping or delivery, as written.
type Entry struct {
	Name
	// ID is the composition resource name that the entry asks for.
	ID     string
	Path   *field.Path
	Fields *structpb.Struct
	// Literal is true if the fields are data, in which ${{ }} means nothing.
	Literal bool
	// Wording is plan.Entry's.
	Wording map[string]string
	// manifestSpec is set for a wrapped manifest, and names the fields that it has in its spec.
	manifestSpec []string

	// Loop is nil unless the entry stands for several items.
	Loop *Loop
	// Unready is true if the step that desires a wrapped manifest calls it not ready.
	Unready bool
	// Awaited, if set, says that the entry is only named: an earlier step may yet desire
	// its manifest. It is not among the Document's Entries.
	Awaited string

	// Parent is the entry without which this one makes no sense.
	Parent *Entry
	// After lists all that this entry depends on, the parent included.
	After []Need
}

// A Need is an entry that another depends on. Of a loop it is all items, unless Item
// or the value at Index picks one.
type Need struct {
	*Entry
	Item  string
	Index expr.Ref
}

// TopLevel has the fields at the top of an input that entries may override.
type TopLevel struct {
	v1beta1.Defaults   `json:",inline"`
	v1beta1.Protection `json:",inline"`
}

// A Document is a parsed input.
type Document struct {
	// Defaults holds the fields of TopLevel.
	Defaults *structpb.Struct
	Status   *structpb.Struct
	// EnforcesGrants is the input's enforceGrants.
	EnforcesGrants bool
	// StatusUses is what the expressions in Status read.
	StatusUses []expr.Use
	Entries    []*Entry
	ByName     map[Name]*Entry
	ByID       map[string]*Entry
}

// Options say where an input comes from.
type Options struct {
	// Path is the place of the input in what the user wrote.
	Path *field.Path
	// Literal is true for an input that was built from a user's data.
	Literal bool
	// PathOf overrides the place of an entry. It may be nil.
	PathOf func(Name) *field.Path
	// Wording is that of each entry.
	Wording map[string]string
}

type parser struct {
	Options
	*Document
	plan   *plan.Plan
	scope  *expr.Scope
	faults *fault.List
	wraps  bool
}

var (
	topFields      = wire.FieldNames[v1beta1.Services]()
	defaultsFields = wire.FieldNames[TopLevel]()
)

// Parse reads an input, and adds what is wrong with it to the Plan's faults. It
// returns nil for an input that is beyond the limits.
func Parse(p *plan.Plan, scope *expr.Scope, input *structpb.Struct, o Options) *Document {
	d := &parser{Options: o, Document: &Document{ByName: map[Name]*Entry{}}, plan: p, scope: scope, faults: &p.Faults}
	if !d.withinLimits(input) {
		return nil
	}
	wire.Unknown(input, topFields, o.Path, d.faults)

	for _, name := range defaultsFields {
		d.Defaults = wire.With(d.Defaults, wire.Get(input, name), name)
	}
	d.filled(input, o.Path)
	d.status(wire.Get(input, "status"), o.Path.Child("status"))

	top := &Entry{Path: o.Path, Fields: input, Literal: o.Literal}
	enforces := d.fixed(top, "enforceGrants")
	if d.EnforcesGrants = wire.Decode[bool](enforces, o.Path.Child("enforceGrants"), d.faults); enforces != nil && wire.Absent(enforces) {
		d.faults.Add(o.Path.Child("enforceGrants"), "is empty: fill it in, or leave it out")
	}
	for _, kind := range kinds {
		d.section(kind, wire.Get(input, string(kind)))
	}
	if d.wraps = wire.Decode[bool](d.fixed(top, "wrap"), o.Path.Child("wrap"), d.faults); d.wraps {
		d.wrap()
	}
	if len(d.Entries) > MaxEntries {
		d.tooMany(len(d.Entries))
		return nil
	}
	d.link()
	d.order()
	return d.Document
}

func (d *parser) status(v *structpb.Value, path *field.Path) {
	if expr.Contains(v.GetStringValue()) {
		d.faults.Add(path, "cannot be an expression: write its fields out, each with an expression of its own")
		return
	}
	if d.Status = wire.Decode[*structpb.Struct](v, path, d.faults); wire.Get(d.Status, "conditions") != nil {
		d.faults.Add(path.Child("conditions"), "belongs to Crossplane: use another field")
	}
}

func (d *parser) withinLimits(input *structpb.Struct) bool {
	entries := 0
	for _, kind := range kinds {
		entries += len(wire.Struct(input, string(kind)).GetFields())
	}
	if entries > MaxEntries {
		d.tooMany(entries)
		return false
	}
	depth, size := wire.Measure(structpb.NewStructValue(input))
	if size > 2*plan.MaxResponse {
		d.faults.Add(d.Path.Child("input"), "is larger than the %d MiB that a response may have: use smaller parameters, or spread the entries over several composite resources", plan.MaxResponse>>20)
		return false
	}
	if depth > expr.MaxDepth && !d.shallow(input, d.Path, 0) {
		return false
	}
	// A small input cannot hold too many expressions, and is spared the count.
	if !d.Literal && size > expr.MaxExpressions*len("${{x}}") {
		if err := expr.CheckAmount(structpb.NewStructValue(input)); err != nil {
			d.faults.Add(d.Path.Child("input"), "%s", err)
			return false
		}
	}
	return true
}

// shallow checks the nesting of each value: that of a top-level field, or of an
// entry's field.
func (d *parser) shallow(s *structpb.Struct, path *field.Path, level int) bool {
	ok := true
	for _, key := range wire.Keys(s) {
		v, at := s.GetFields()[key], fault.Key(path, key)
		if v.GetStructValue() != nil && (level == 1 || level == 0 && slices.Contains(kinds, Kind(key))) {
			ok = d.shallow(v.GetStructValue(), at, level+1) && ok
		} else if depth, _ := wire.Measure(v); depth > expr.MaxDepth {
			d.faults.Add(at, "is nested %d levels deep, and the limit is %d: flatten it", depth, expr.MaxDepth)
			ok = false
		}
	}
	return ok
}

func (d *parser) tooMany(entries int) {
	d.faults.Add(d.Path.Child("input"), "has %d entries, and the limit is %d: spread them over several composite resources", entries, MaxEntries)
}

func (d *parser) section(kind Kind, v *structpb.Value) {
	path := d.Path.Child(string(kind))
	section := d.written(v, path)
	for _, key := range wire.Keys(section) {
		name := Name{Kind: kind, Key: key}
		e := &Entry{Name: name, ID: IDOf(name), Path: fault.Key(path, key), Literal: d.Literal, Wording: d.Wording}
		if d.PathOf != nil {
			e.Path = d.PathOf(e.Name)
		}
		if !ValidKey.MatchString(key) {
			d.faults.Add(e.Path, "is not a valid key: use %s", KeyRule)
		}
		e.Fields = d.written(section.GetFields()[key], e.Path)
		d.filled(e.Fields, e.Path)
		d.loop(e)
		if name := d.fixed(e, "resourceName").GetStringValue(); name != "" {
			e.ID = name
		}
		d.add(e)
	}
}

// written returns a map whose keys must be known before anything is evaluated.
func (d *parser) written(v *structpb.Value, path *field.Path) *structpb.Struct {
	switch {
	case expr.Contains(v.GetStringValue()):
		d.faults.Add(path, "cannot be an expression: write the entries out, with forEach to repeat one and when to leave one out")
	case v.GetListValue() != nil:
		d.faults.Add(path, "must be a map, not a list: leave out the '-', and give each entry a key")
	default:
		return wire.Decode[*structpb.Struct](v, path, d.faults)
	}
	return nil
}

// selectors choose a cluster or a mapping's target. YAML makes null of one whose
// content is forgotten, and to read that as left out would choose another.
var selectors = func() [][]string {
	paths := [][]string{{"cloudFoundry"}, {"cloudFoundry", "spaceID"}, {"cloudFoundry", "spaceRef"}, {"subaccount"}}
	for _, name := range wire.FieldNames[v1beta1.Cluster]() {
		paths = append(paths, []string{"cluster", name})
	}
	return paths
}()

func (d *parser) filled(fields *structpb.Struct, path *field.Path) {
	for _, keys := range selectors {
		if v := wire.Get(fields, keys...); !d.Literal && v != nil && wire.Absent(v) {
			d.faults.Add(path.Child(keys[0], keys[1:]...), "is empty: fill it in, or leave it out")
		}
	}
}

// NoExpression is the fault of an expression in a field that shapes the document.
const NoExpression = "cannot hold an expression: write it out"

// fixed returns a field that shapes the document, and so cannot be computed.
func (d *parser) fixed(e *Entry, name string) *structpb.Value {
	v := wire.Get(e.Fields, name)
	if !e.Literal && expr.Holds(v) {
		d.faults.Add(e.Path.Child(name), NoExpression)
		return nil
	}
	return v
}

func (d *parser) add(e *Entry) {
	if d.ByName[e.Name] != nil {
		d.faults.Add(e.Path, "has the key of %s: rename one of them", d.ByName[e.Name].Path)
		return
	}
	d.ByName[e.Name] = e
	d.Entries = append(d.Entries, e)
}

// find returns the entry that a field refers to, or adds a fault.
func (d *parser) find(name Name, from *field.Path) *Entry {
	if e := d.ByName[name]; e != nil || d.faults.Full() {
		return e
	}
	var keys []string
	for _, e := range d.Entries {
		if e.Kind == name.Kind {
			keys = append(keys, e.Key)
		}
	}
	advice := fault.Suggest(name.Key, keys)
	if d.wraps && (name.Kind == Instances || name.Kind == Bindings) {
		return d.awaited(name, from, advice)
	}
	d.faults.Add(from, "unknown key %q in %s: %s", name.Key, name.Kind, advice)
	return nil
}
