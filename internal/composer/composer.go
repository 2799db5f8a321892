// Package composer turns a request into a response. It is the whole function but
// for gRPC and logging, so that tests outside package main can call it.
package composer

import (
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/engine"
	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/kinds"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reply"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// DefaultMaxRequest is the default of --max-recv-message-size, in bytes.
const DefaultMaxRequest = 16 << 20

// A Composer is safe for concurrent use. Between requests it keeps only caches.
type Composer struct {
	// MaxRequest is the size of the largest request that reaches the Composer. It
	// refuses an input whose resources would make a larger one.
	MaxRequest int
	// SystemNamespace is where the function keeps what no team may read or change.
	SystemNamespace string

	engine *engine.Engine
	kinds  *kinds.Adapter
}

// New returns a Composer with empty caches.
func New() (*Composer, error) {
	e, err := engine.New()
	if err != nil {
		return nil, err
	}
	k, err := kinds.New(e)
	if err != nil {
		return nil, err
	}
	return &Composer{MaxRequest: DefaultMaxRequest, SystemNamespace: inventory.DefaultSystemNamespace, engine: e, kinds: k}, nil
}

// Respond runs one pipeline step, and returns a response that lasts for ttl.
func (c *Composer) Respond(req *fnv1.RunFunctionRequest, now time.Time, ttl time.Duration) *fnv1.RunFunctionResponse {
	return c.Reply(req, now, ttl).Response
}

// Reply is Respond with the decisions behind the response. Both ways in lead to the
// engine, which adds each entry to a plan. The reply then has package lifecycle decide
// what is kept and what is retired.
func (c *Composer) Reply(req *fnv1.RunFunctionRequest, now time.Time, ttl time.Duration) reply.Reply {
	p := plan.New(req, now)
	p.XR.System = c.SystemNamespace
	if input := req.GetInput(); input == nil && kinds.Shipped(p.XR) {
		// A claim, a class or a KymaCluster.
		c.kinds.Compose(p)
	} else if isServices(input, &p.Faults) {
		// A Services input and, with wrap, the manifests of earlier steps.
		c.engine.Run(p, input, engine.Options{})
	}
	return reply.To(req, p, reply.Options{TTL: ttl, MaxRequest: c.MaxRequest})
}

func isServices(input *structpb.Struct, faults *fault.List) bool {
	switch path := field.NewPath("input"); {
	case input == nil:
		faults.Add(path, "is required: give the step an input of kind %s in %s", v1beta1.Kind, v1beta1.APIVersion)
	case wire.String(input, "apiVersion") != v1beta1.APIVersion:
		faults.Add(path.Child("apiVersion"), "must be %s", v1beta1.APIVersion)
	case wire.String(input, "kind") != v1beta1.Kind:
		faults.Add(path.Child("kind"), "must be %s", v1beta1.Kind)
	default:
		return true
	}
	return false
}
