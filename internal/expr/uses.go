package expr

import (
	"slices"
	"strings"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// This file finds what an expression reads, without running it.

// A Ref is what an expression reads: a variable and the constant keys that
// follow it, such as instances, db and id.
type Ref []string

func (r Ref) String() string { return strings.Join(r, ".") }

// InElement reports whether a Ref is in each.value, or leads there.
func (r Ref) InElement() bool { return r[0] == Each && (len(r) == 1 || r[1] != "key") }

// A Use is a Ref and the field whose expression reads it.
type Use struct {
	Ref  Ref
	Path *field.Path
	// Index, if set, is what picks one key of an entry, as in instances.queue[each.key].
	Index Ref
}

var entryVariables = []string{Instances, Bindings, Mappings}

// collect lists what e reads. Local holds the names that macros have bound.
func collect(e ast.Expr, local []string) []Use {
	if ref := chain(e); ref != nil {
		if slices.Contains(variables, ref[0]) && !slices.Contains(local, ref[0]) {
			return []Use{{Ref: ref}}
		}
		return nil
	}
	if of, index := lookup(e, local); of != nil {
		return []Use{{Ref: of, Index: index}, {Ref: index}}
	}
	var uses []Use
	var children []ast.Expr
	switch e.Kind() {
	case ast.SelectKind:
		children = append(children, e.AsSelect().Operand())
	case ast.CallKind:
		if e.AsCall().IsMemberFunction() {
			children = append(children, e.AsCall().Target())
		}
		children = append(children, e.AsCall().Args()...)
	case ast.ListKind:
		children = e.AsList().Elements()
	case ast.MapKind:
		for _, entry := range e.AsMap().Entries() {
			children = append(children, entry.AsMapEntry().Key(), entry.AsMapEntry().Value())
		}
	case ast.ComprehensionKind:
		c := e.AsComprehension()
		uses = slices.Concat(collect(c.IterRange(), local), collect(c.AccuInit(), local))
		local = append(slices.Clip(local), c.IterVar(), c.AccuVar())
		children = append(children, c.LoopCondition(), c.LoopStep(), c.Result())
	default:
	}
	for _, child := range children {
		uses = append(uses, collect(child, local)...)
	}
	return uses
}

// lookup returns both sides of an expression such as instances.queue[each.key], whose
// index is known before any entry is read.
func lookup(e ast.Expr, local []string) (of, index Ref) {
	call := e.AsCall()
	if call.FunctionName() != operators.Index && call.FunctionName() != operators.OptIndex {
		return nil, nil
	}
	of, index = chain(call.Args()[0]), chain(call.Args()[1])
	startsWith := func(ref Ref, names ...string) bool {
		return ref != nil && slices.Contains(names, ref[0]) && !slices.Contains(local, ref[0])
	}
	if len(of) != 2 || !startsWith(of, entryVariables...) || !startsWith(index, Each, XR, Parameters, Claim) {
		return nil, nil
	}
	return of, index
}

// chain returns the keys of an expression such as a.b['c'].?d, or nil.
func chain(e ast.Expr) Ref {
	var operand ast.Expr
	var key string
	switch e.Kind() {
	case ast.IdentKind:
		return Ref{strings.TrimPrefix(e.AsIdent(), ".")}
	case ast.SelectKind:
		operand, key = e.AsSelect().Operand(), e.AsSelect().FieldName()
	case ast.CallKind:
		call := e.AsCall()
		selects := slices.Contains([]string{operators.Index, operators.OptIndex, operators.OptSelect}, call.FunctionName())
		if !selects || call.Args()[1].Kind() != ast.LiteralKind {
			return nil
		}
		text, ok := call.Args()[1].AsLiteral().Value().(string)
		if !ok {
			return nil
		}
		operand, key = call.Args()[0], text
	default:
		return nil
	}
	if head := chain(operand); head != nil {
		return append(head, key)
	}
	return nil
}
