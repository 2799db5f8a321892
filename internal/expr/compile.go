package expr

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	lru "github.com/hashicorp/golang-lru/v2"
)

// Limits on one expression.
const (
	MaxLength = 4096
	MaxCost   = 100_000
)

// Each cache holds more than the largest input uses. Long expressions have a
// smaller one, which bounds the size in bytes too.
const (
	shortEntries = 4096
	longEntries  = 256
	longBytes    = 1024
)

// The variables that an expression may use.
const (
	XR          = "xr"
	Context     = "context"
	Environment = "environment"
	Instances   = "instances"
	Bindings    = "bindings"
	Mappings    = "mappings"
	Cluster     = "cluster"
	Parameters  = "parameters"
	Claim       = "claim"
)

var variables = []string{XR, Context, Environment, Instances, Bindings, Mappings, Cluster, Parameters, Claim}

// A Ref is what an expression reads: a variable and the constant keys that
// follow it, such as instances, db and id.
type Ref []string

func (r Ref) String() string { return strings.Join(r, ".") }

type program struct {
	cel.Program
	// strict is the form that runs first, if the expression reads what comes and goes.
	strict cel.Program
	refs   []Ref
	// firstWatched is the first thing that it reads and that comes and goes, if any.
	firstWatched Ref
	err          error
}

// A Compiler compiles each expression once. It is safe for concurrent use.
type Compiler struct {
	env, strictEnv *cel.Env
	short, long    *lru.Cache[string, *program]
}

// NewCompiler returns a Compiler with an empty cache.
func NewCompiler() (*Compiler, error) {
	options := library()
	for _, name := range variables {
		options = append(options, cel.Variable(name, cel.DynType))
	}
	env, err := cel.NewEnv(options...)
	if err != nil {
		return nil, fmt.Errorf("cannot set up CEL: %w", err)
	}
	strictEnv, err := env.Extend(cel.EnableErrorOnBadPresenceTest(true))
	if err != nil {
		return nil, fmt.Errorf("cannot set up CEL: %w", err)
	}
	short, shortErr := lru.New[string, *program](shortEntries)
	long, longErr := lru.New[string, *program](longEntries)
	if err := errors.Join(shortErr, longErr); err != nil {
		return nil, fmt.Errorf("cannot set up the expression cache: %w", err)
	}
	return &Compiler{env: env, strictEnv: strictEnv, short: short, long: long}, nil
}

func (c *Compiler) cacheFor(source string) *lru.Cache[string, *program] {
	if len(source) > longBytes {
		return c.long
	}
	return c.short
}

func (c *Compiler) cached(source string) (*program, bool) { return c.cacheFor(source).Get(source) }

func (c *Compiler) compile(source string) *program {
	// The source is a slice of the request, which the cache must not pin.
	source = strings.Clone(source)
	p := &program{}
	p.err = c.build(source, p)
	if len(source) <= MaxLength {
		c.cacheFor(source).Add(source, p)
	}
	return p
}

func (c *Compiler) build(source string, p *program) (err error) {
	if source == "" {
		return errors.New("it is empty")
	}
	if len(source) > MaxLength {
		return fmt.Errorf("it is longer than %d characters", MaxLength)
	}
	parsed, issues := c.env.Parse(source)
	if issues.Err() != nil {
		return explain(source, issues)
	}
	refs := collect(parsed.NativeRep().Expr(), nil)
	if i := slices.IndexFunc(refs, Ref.Watched); i >= 0 {
		if p.firstWatched = refs[i]; !p.firstWatched.comesAndGoes() {
			p.firstWatched = Ref{XR, "status"}
		}
	}
	watched := p.firstWatched != nil
	instrument(c.env, parsed.NativeRep(), watched)
	checked, issues := c.env.Check(parsed)
	if issues.Err() != nil {
		return explain(source, issues)
	}
	options := []cel.ProgramOption{cel.CostLimit(MaxCost), cel.CostTracking(scales{}), cel.CustomDecoratorV2(arithmetic.decorate)}
	p.refs = refs
	if p.Program, err = c.env.Program(checked, options...); err == nil && watched {
		p.strict, err = c.strictEnv.Program(checked, append(options, cel.CustomDecoratorV2(strictCalls.decorate))...)
	}
	return err
}

func explain(source string, issues *cel.Issues) error {
	message, _, _ := strings.Cut(issues.Errors()[0].Message, " (in container")
	switch {
	case !strings.HasPrefix(message, "undeclared reference"):
		return errors.New(message)
	case strings.Contains(source, "-"):
		return fmt.Errorf("%s: write a key that has a '-' as instances['my-db']", message)
	}
	return fmt.Errorf("%s: the variables are xr, context, environment, instances, bindings, mappings and cluster", message)
}

// collect lists what e reads. Local holds the names that macros have bound.
func collect(e ast.Expr, local []string) []Ref {
	if ref := chain(e); ref != nil {
		if slices.Contains(variables, ref[0]) && !slices.Contains(local, ref[0]) {
			return []Ref{ref}
		}
		return nil
	}
	var refs []Ref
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
		refs = slices.Concat(collect(c.IterRange(), local), collect(c.AccuInit(), local))
		local = append(slices.Clip(local), c.IterVar(), c.AccuVar())
		children = append(children, c.LoopCondition(), c.LoopStep(), c.Result())
	default:
	}
	for _, child := range children {
		refs = append(refs, collect(child, local)...)
	}
	return refs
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
