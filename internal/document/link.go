package document

import (
	"regexp"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/validation/field"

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
	return Name{Kind: Kind(ref[0]), Key: ref[1]}, true
}

// link finds what each entry depends on.
func (d *parser) link() {
	// All loops are known first, as they change how an entry is read. Parents come before
	// the entries that name them.
	d.ByID = make(map[string]*Entry, len(d.Entries))
	for _, e := range d.Entries {
		if other := d.ByID[e.ID]; other != nil {
			d.sameID(e, other)
		}
		d.ByID[e.ID] = e
		d.linkKeys(e)
	}
	for _, e := range d.Entries {
		d.linkLoop(e)
		d.linkEntry(e)
	}
	if d.Literal {
		return
	}

	d.StatusUses = d.scope.Uses(structpb.NewStructValue(d.Status), d.Path.Child("status"))
	for _, use := range d.StatusUses {
		d.check(use, nil)
	}
	for _, use := range d.scope.Uses(structpb.NewStructValue(d.Defaults), d.Path) {
		if d.check(use, nil).Entry != nil || use.Ref[0] == expr.Cluster {
			d.faults.Add(use.Path, "cannot read %s, as every entry depends on this field: override it in the entries that need to", use.Ref)
		}
	}
}

// sameID adds the fault of two entries with one composition resource name, at one that chose it.
func (d *parser) sameID(e, other *Entry) {
	if wire.Get(e.Fields, "resourceName") == nil && wire.Get(other.Fields, "resourceName") != nil {
		e, other = other, e
	}
	if wire.Get(e.Fields, "resourceName") == nil {
		d.faults.Add(e.Path, "%s has the composition resource name %q too: give this one another in its template", other.Path, e.ID)
		return
	}
	d.faults.Add(e.Path.Child("resourceName"), "%s has the composition resource name %q too: set another", other.Path, e.ID)
}

// linkKeys follows the fields that name another entry by its key.
func (d *parser) linkKeys(e *Entry) {
	for i, f := range keyFields[e.Kind] {
		key := d.fixed(e, f.name).GetStringValue()
		if key == "" {
			continue
		}
		other := d.find(Name{Kind: f.kind, Key: key}, e.Path.Child(f.name))
		if i == 0 {
			d.setParent(e, other)
		} else if other != nil && other.Loop != nil && e.Loop == nil {
			d.faults.Add(e.Path.Child(f.name), "%s loops, and this entry does not: name a binding that does not loop, or give this entry the same forEach", other.Path)
		}
		e.follow(Need{Entry: other, Index: SameKey})
	}
}

func (d *parser) linkEntry(e *Entry) {
	for i, v := range d.fixed(e, "dependsOn").GetListValue().GetValues() {
		at := e.Path.Child("dependsOn").Index(i)
		if e.manifestSpec != nil {
			// The message of an awaited entry is no fault, and is not restated.
			at = e.Path.Child("metadata", "annotations").Key(ControlDependsOn)
		}
		e.follow(d.dependency(e, v.GetStringValue(), at))
	}
	d.fixed(e, "into")
	if !e.Literal {
		for _, use := range d.scope.Uses(structpb.NewStructValue(e.Fields), e.Path) {
			e.follow(d.check(use, e.Loop))
		}
	}
}

// dependencyForm matches mappings.db and mappings.db['shop'].
var dependencyForm = regexp.MustCompile(`^([a-z]+)\.([^\[]+)(?:\[\s*(\S+?)\s*\])?$`)

// dependency returns what a line of dependsOn names.
func (d *parser) dependency(e *Entry, text string, at *field.Path) Need {
	match := dependencyForm.FindStringSubmatch(text)
	if match == nil || !slices.Contains(kinds, Kind(match[1])) {
		d.faults.Add(at, "%q names no entry: write the kind and the key, as in mappings.db", text)
		return Need{}
	}
	need := Need{Entry: d.find(Name{Kind: Kind(match[1]), Key: match[2]}, at), Item: strings.Trim(match[3], `'"`)}
	switch {
	case need.Entry == nil || match[3] == "":
	case need.Loop == nil:
		d.faults.Add(at, "%s does not loop, and has no items: write %s.%s", need.Path, need.Kind, need.Key)
	case match[3] == SameKey.String() && e.Loop != nil:
		need.Item, need.Index = "", SameKey
	case strings.HasPrefix(match[3], expr.Each+".") || !ValidKey.MatchString(need.Item):
		d.faults.Add(at, "%s is no item's key: write one out, as in mappings.db['shop'], or in a loop write [each.key]", match[3])
	}
	return need
}

func (e *Entry) follow(need Need) {
	if need.Entry == nil {
		return
	}
	if need.Loop == nil {
		need = Need{Entry: need.Entry}
	}
	if !slices.ContainsFunc(e.After, func(n Need) bool {
		return n.Entry == need.Entry && n.Item == need.Item && slices.Equal(n.Index, need.Index)
	}) {
		e.After = append(e.After, need)
	}
}

// NeedOf returns what an expression reads of an entry, and the field of that if it names one.
func (e *Entry) NeedOf(use expr.Use) (_ Need, fieldName string) {
	need, rest := Need{Entry: e}, use.Ref[2:]
	if e.Loop != nil {
		if need.Index = use.Index; len(rest) > 0 {
			need.Item, rest = rest[0], rest[1:]
		}
	}
	if len(rest) > 0 {
		fieldName = rest[0]
	}
	return need, fieldName
}

// EachFields are the fields of the variable each.
var EachFields = []string{"key", "value"}

// check finds mistakes in what an expression reads before it can be evaluated,
// and returns the entry that it reads, if any. Loop is the one that it stands in.
func (d *parser) check(use expr.Use, loop *Loop) Need {
	ref := use.Ref
	switch {
	case ref[0] == expr.Cluster && len(ref) > 1 && ref[1] != "id":
		d.faults.Add(use.Path, "unknown field %s: the cluster has only an id", ref)
	case (ref[0] == expr.Parameters || ref[0] == expr.Claim) && d.scope.Variables[ref[0]] == nil:
		d.faults.Add(use.Path, "only a class has the variable %s: read xr.spec instead", ref[0])
	case ref[0] == expr.Each && loop == nil:
		d.faults.Add(use.Path, "only the items of a loop have the variable each: read it in another field of an entry that has a forEach")
	case ref[0] == expr.Each && len(ref) > 1 && !slices.Contains(EachFields, ref[1]):
		d.faults.Add(use.Path, "unknown field %s: write each.key, each.value or each.value.%s", ref[:2], ref[1])
	case variableFields[Kind(ref[0])] != nil:
		return d.checkReferent(use)
	}
	return Need{}
}

func (d *parser) checkReferent(use expr.Use) Need {
	name, named := Referent(use.Ref)
	if !named {
		d.faults.Add(use.Path, "must name an entry with a fixed key, as in %s.db, so that its order is known", use.Ref[0])
		return Need{}
	}
	e := d.find(name, use.Path)
	if e == nil {
		return Need{}
	}
	need, fieldName := e.NeedOf(use)
	switch known := variableFields[name.Kind]; {
	case fieldName != "" && !slices.Contains(known, fieldName):
		d.faults.Add(use.Path, "unknown field %s: %s", use.Ref[:slices.Index(use.Ref[2:], fieldName)+3], fault.Suggest(fieldName, known))
	case fieldName == "" && need.Item != "" && slices.Contains(known, need.Item):
		d.faults.Add(use.Path, "%s loops, so only its items have that field: name one, as in %s[each.key].%s", e.Path, use.Ref[:2], need.Item)
	}
	return need
}
