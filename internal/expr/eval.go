package expr

import (
	"errors"
	"fmt"

	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// Limits on all expressions of one request.
const (
	MaxTotalCost   = 1_000_000
	MaxExpressions = 2000
	MaxTotalLength = 24 << 10
)

// quoted bounds how much of an expression a fault repeats.
const quoted = 80

// A Scope evaluates the expressions of one request.
type Scope struct {
	// Variables holds the values that expressions read, by variable name.
	Variables map[string]*structpb.Value
	// ElementFrom is what each.value is taken from, if that comes and goes.
	ElementFrom Ref

	compiler *Compiler
	faults   *fault.List
	programs map[string]*program
	cost     uint64
	output   int
	// stopped is set once a limit on cost or output is passed.
	stopped bool
	// wholeMap is a map that comes and goes, if the last result had one in it.
	wholeMap Ref
	// optionals has the programs that gave an optional, and omitted the paths at
	// which that was empty. An Origin needs both.
	optionals map[*program]bool
	omitted   map[string]bool
}

// NewScope returns a Scope that adds what goes wrong to faults.
func (c *Compiler) NewScope(faults *fault.List) *Scope {
	return &Scope{
		Variables: map[string]*structpb.Value{}, compiler: c, faults: faults,
		programs: map[string]*program{}, optionals: map[*program]bool{}, omitted: map[string]bool{},
	}
}

// CheckAmount refuses a value that has too many expressions, before any time
// goes into compiling them.
func CheckAmount(v *structpb.Value) error {
	sources, length := map[string]bool{}, 0
	var fits func(*structpb.Value) bool
	fits = func(v *structpb.Value) bool {
		for _, item := range v.GetStructValue().GetFields() {
			if !fits(item) {
				return false
			}
		}
		for _, item := range v.GetListValue().GetValues() {
			if !fits(item) {
				return false
			}
		}
		if !Contains(v.GetStringValue()) {
			return true
		}
		segments, _ := scan(v.GetStringValue()) // Uses reports the error, with its path.
		for _, seg := range segments {
			if seg.isExpression && !sources[seg.text] {
				sources[seg.text], length = true, length+len(seg.text)
			}
		}
		return len(sources) <= MaxExpressions && length <= MaxTotalLength
	}
	if !fits(v) {
		return fmt.Errorf("may have %d different expressions, of %d KiB in all: spread the entries over several composite resources", MaxExpressions, MaxTotalLength>>10)
	}
	return nil
}

// Uses compiles the expressions in v and lists what they read.
func (s *Scope) Uses(v *structpb.Value, path *field.Path) []Use {
	var sources []string
	var paths []*field.Path
	s.rewrite(v, path, func(text string, path *field.Path) *structpb.Value {
		segments, err := scan(text)
		if err != nil {
			s.faults.Add(path, "%s", err)
		}
		for _, seg := range segments {
			if seg.isExpression {
				sources, paths = append(sources, seg.text), append(paths, path)
			}
		}
		return nil
	})
	var uses []Use
	for i, source := range sources {
		if s.faults.Full() {
			break
		}
		p := s.program(source)
		if p.err != nil {
			s.faults.Add(paths[i], "cannot compile ${{ %s }}: %s", fault.Clip(source, quoted), p.err)
		}
		for _, use := range p.uses {
			use.Path = paths[i]
			uses = append(uses, use)
		}
	}
	return uses
}

func (s *Scope) program(source string) *program {
	if p, ok := s.programs[source]; ok {
		return p
	}
	p, ok := s.compiler.cached(source)
	if !ok {
		p = s.compiler.compile(source)
	}
	s.programs[source] = p
	return p
}

// Eval returns v with its expressions replaced by their values. An expression
// that fails, or reads something that available refuses, gives a Value without
// a kind, and is noted in gaps. Uses has reported those that do not compile.
func (s *Scope) Eval(v *structpb.Value, path *field.Path, available func(Use) bool, gaps *Gaps) *structpb.Value {
	return s.rewrite(v, path, func(text string, path *field.Path) *structpb.Value {
		value, err := (&evaluation{Scope: s, path: path, available: available, gaps: gaps}).text(text)
		if err == nil {
			if value == nil {
				s.omitted[path.String()] = true
			}
			return value
		}
		if !errors.Is(err, errUnknown) {
			s.faults.Add(path, "%s", err)
		}
		gaps.Unknown = append(gaps.Unknown, path.String())
		return &structpb.Value{}
	})
}

// Skip is Eval for which nothing is available.
func (s *Scope) Skip(v *structpb.Value, path *field.Path, gaps *Gaps) *structpb.Value {
	return s.rewrite(v, path, func(_ string, path *field.Path) *structpb.Value {
		gaps.Unknown = append(gaps.Unknown, path.String())
		return &structpb.Value{}
	})
}

// Stopped reports whether a limit on cost or output was passed, after which no
// expression has a value.
func (s *Scope) Stopped() bool { return s.stopped }

// rewrite returns v with each string that holds an expression replaced. A nil
// replacement removes the field or item. What holds no expression is shared.
func (s *Scope) rewrite(v *structpb.Value, path *field.Path, replace func(string, *field.Path) *structpb.Value) *structpb.Value {
	if !Holds(v) {
		return v
	}
	switch k := v.GetKind().(type) {
	case *structpb.Value_StructValue:
		fields := make(map[string]*structpb.Value, len(k.StructValue.GetFields()))
		for _, key := range wire.Keys(k.StructValue) {
			at := fault.Key(path, key)
			if Contains(key) {
				s.faults.Add(at, "a key cannot hold an expression: write it out, or let one expression yield the whole map")
			}
			if item := s.rewrite(k.StructValue.GetFields()[key], at, replace); item != nil {
				fields[key] = item
			}
		}
		return structpb.NewStructValue(&structpb.Struct{Fields: fields})
	case *structpb.Value_ListValue:
		list := &structpb.ListValue{}
		for i, item := range k.ListValue.GetValues() {
			if item = s.rewrite(item, path.Index(i), replace); item != nil {
				list.Values = append(list.Values, item)
			}
		}
		return structpb.NewListValue(list)
	}
	return replace(v.GetStringValue(), path)
}

// Holds reports whether there is an expression anywhere in v.
func Holds(v *structpb.Value) bool {
	for key, item := range v.GetStructValue().GetFields() {
		if Contains(key) || Holds(item) {
			return true
		}
	}
	for _, item := range v.GetListValue().GetValues() {
		if Holds(item) {
			return true
		}
	}
	return Contains(v.GetStringValue())
}
