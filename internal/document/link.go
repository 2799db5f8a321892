package document

import (
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/expr"
	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// keyFields are the fields that name another entry by its key. The first names
// the parent.
var keyFields = map[Kind][]struct {
	name string
	kind Kind
}{
	Bindings:   {{"instance", Instances}},
	Mappings:   {{"instance", Instances}, {"adminBinding", Bindings}},
	Deliveries: {{"binding", Bindings}},
}

// The variables that expressions see of each kind of entry.
type (
	// InstanceVariable is instances.<key>.
	InstanceVariable struct {
		ID           string `json:"id,omitempty"`
		Name         string `json:"name,omitempty"`
		Namespace    string `json:"namespace,omitempty"`
		ExternalName string `json:"externalName,omitempty"`
		Ready        bool   `json:"ready"`
	}
	// BindingVariable is bindings.<key>.
	BindingVariable struct {
		InstanceVariable `json:",inline"`
		SecretName       string `json:"secretName,omitempty"`
	}
	// MappingVariable is mappings.<key>.
	MappingVariable struct {
		ServiceInstanceID string  `json:"serviceInstanceID,omitempty"`
		Platform          string  `json:"platform,omitempty"`
		PrimaryID         string  `json:"primaryID,omitempty"`
		SecondaryID       *string `json:"secondaryID,omitempty"`
		Ready             bool    `json:"ready"`
	}
)

var variableFields = map[Kind][]string{
	Instances: wire.FieldNames[InstanceVariable](),
	Bindings:  wire.FieldNames[BindingVariable](),
	Mappings:  wire.FieldNames[MappingVariable](),
}

// Referent returns the entry that an expression reads, if it reads one.
func Referent(ref expr.Ref) (Name, bool) {
	if variableFields[Kind(ref[0])] == nil || len(ref) < 2 {
		return Name{}, false
	}
	return Name{Kind(ref[0]), ref[1]}, true
}

// link finds what each entry depends on.
func (d *parser) link() {
	d.ByID = make(map[string]*Entry, len(d.Entries))
	for _, e := range d.Entries {
		if other := d.ByID[e.ID]; other != nil {
			d.faults.Add(e.Path.Child("resourceName"), "%s has the composition resource name %q too: change one of them", other.Path, e.ID)
		}
		d.ByID[e.ID] = e
		d.linkEntry(e)
	}
	if d.Literal {
		return
	}

	d.StatusUses = d.scope.Uses(structpb.NewStructValue(d.Status), d.Path.Child("status"))
	for _, use := range d.StatusUses {
		d.check(use)
	}
	for _, use := range d.scope.Uses(structpb.NewStructValue(d.Defaults), d.Path) {
		if d.check(use) != nil || use.Ref[0] == expr.Cluster {
			d.faults.Add(use.Path, "cannot read %s, as every entry depends on this field: override it in the entries that need to", use.Ref)
		}
	}
}

func (d *parser) linkEntry(e *Entry) {
	for i, f := range keyFields[e.Kind] {
		if key := d.fixed(e, f.name).GetStringValue(); key != "" {
			if other := e.follow(d.find(Name{f.kind, key}, e.Path.Child(f.name))); i == 0 {
				e.Parent = other
			}
		}
	}
	for i, v := range d.fixed(e, "dependsOn").GetListValue().GetValues() {
		at := e.Path.Child("dependsOn").Index(i)
		if name, ok := parseName(v.GetStringValue()); ok {
			e.follow(d.find(name, at))
		} else {
			d.faults.Add(at, "%q names no entry: write the kind and the key, as in mappings.db", v.GetStringValue())
		}
	}
	d.fixed(e, "into")
	if !e.Literal {
		for _, use := range d.scope.Uses(structpb.NewStructValue(e.Fields), e.Path) {
			e.follow(d.check(use))
		}
	}
}

func (e *Entry) follow(other *Entry) *Entry {
	if other != nil && !slices.Contains(e.After, other) {
		e.After = append(e.After, other)
	}
	return other
}

// check finds mistakes in what an expression reads before it can be evaluated,
// and returns the entry that it reads, if any.
func (d *parser) check(use expr.Use) *Entry {
	ref := use.Ref
	known := variableFields[Kind(ref[0])]
	switch {
	case ref[0] == expr.Cluster && len(ref) > 1 && ref[1] != "id":
		d.faults.Add(use.Path, "unknown field %s: the cluster has only an id", ref)
	case (ref[0] == expr.Parameters || ref[0] == expr.Claim) && d.scope.Variables[ref[0]] == nil:
		d.faults.Add(use.Path, "only a class has the variable %s: read xr.spec instead", ref[0])
	case known != nil && len(ref) == 1:
		d.faults.Add(use.Path, "must name an entry with a fixed key, as in %s.db, so that its order is known", ref[0])
	case known != nil:
		if len(ref) > 2 && !slices.Contains(known, ref[2]) {
			d.faults.Add(use.Path, "unknown field %s: %s", ref[:3], fault.Suggest(ref[2], known))
		}
		return d.find(Name{Kind(ref[0]), ref[1]}, use.Path)
	}
	return nil
}

// order sorts the entries, and reports each cycle.
func (d *parser) order() {
	const visiting, done = 1, 2
	marks := make(map[*Entry]int, len(d.Entries))
	var ordered, trail []*Entry
	var visit func(e *Entry)
	visit = func(e *Entry) {
		switch marks[e] {
		case visiting:
			d.cycle(append(slices.Clone(trail[slices.Index(trail, e):]), e))
		case 0:
			marks[e], trail = visiting, append(trail, e)
			for _, other := range e.After {
				visit(other)
			}
			marks[e], trail, ordered = done, trail[:len(trail)-1], append(ordered, e)
		}
	}

	// A binding that names its instance may name one of this input, which is
	// known only once that is evaluated. So instances go first if they can.
	for _, first := range []func(*Entry) bool{
		func(e *Entry) bool { return e.Kind == Instances && len(e.After) == 0 },
		func(e *Entry) bool { return e.Kind == Instances },
		func(*Entry) bool { return true },
	} {
		for _, e := range d.Entries {
			if first(e) {
				visit(e)
			}
		}
	}
	d.Entries = ordered
}

func (d *parser) cycle(entries []*Entry) {
	if d.faults.Full() {
		return
	}
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = e.Path.String()
	}
	d.faults.Add(entries[0].Path, "is in a dependency cycle: remove a dependsOn or a reference from %s", strings.Join(names, " -> "))
}
