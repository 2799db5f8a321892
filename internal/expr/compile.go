package expr

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/cel-go/cel"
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
	Each        = "each"
)

var variables = []string{XR, Context, Environment, Instances, Bindings, Mappings, Cluster, Parameters, Claim, Each}

type program struct {
	cel.Program
	// strict is the form that runs first, if the expression reads what comes and goes.
	strict cel.Program
	// uses have no Path.
	uses []Use
	// readsElement is true if it reads each.value, which comes and goes if its collection does.
	readsElement bool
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
		return errors.New(`it is empty: fill it in, or write "$${{" for the literal text`)
	}
	if len(source) > MaxLength {
		return fmt.Errorf("it is longer than %d characters: split it over several fields", MaxLength)
	}
	parsed, issues := c.env.Parse(source)
	if issues.Err() != nil {
		return explain(source, issues)
	}
	uses := collect(parsed.NativeRep().Expr(), nil)
	p.firstWatched = FirstWatched(uses)
	p.readsElement = slices.ContainsFunc(uses, func(use Use) bool { return use.Ref.InElement() })
	watched := p.firstWatched != nil || p.readsElement
	instrument(c.env, parsed.NativeRep(), watched)
	checked, issues := c.env.Check(parsed)
	if issues.Err() != nil {
		return explain(source, issues)
	}
	options := []cel.ProgramOption{cel.CostLimit(MaxCost), cel.CostTracking(scales{}), cel.CustomDecoratorV2(arithmetic.decorate)}
	p.uses = uses
	if p.Program, err = c.env.Program(checked, options...); err == nil && watched {
		p.strict, err = c.strictEnv.Program(checked, append(options, cel.CustomDecoratorV2(strictCalls.decorate))...)
	}
	return err
}

func explain(source string, issues *cel.Issues) error {
	message, _, _ := strings.Cut(issues.Errors()[0].Message, " (in container")
	name, undeclared := strings.CutPrefix(message, "undeclared reference to ")
	switch name = strings.Trim(name, "'"); {
	case !undeclared:
		return errors.New(message)
	case strings.Contains(source, name+"("):
		return fmt.Errorf("%s: use a function of CEL or of its string extension, as in size(x) and x.lowerAscii()", message)
	case strings.Contains(source, "-"+name):
		return fmt.Errorf("%s: write a key that has a '-' as instances['my-db']", message)
	}
	return fmt.Errorf("%s: the variables are xr, context, environment, instances, bindings, mappings, cluster and each", message)
}
