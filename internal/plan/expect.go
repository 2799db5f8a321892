package plan

import (
	"github.com/functionkyma/function-kyma/apis/v1alpha1"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/object"
	"github.com/functionkyma/function-kyma/internal/reason"
)

// An Expectation is a resource that the input refers to, and does not make. No response
// depends on it: it tells kymafn, which has no cluster, what to make up.
type Expectation struct {
	kube.Ref
	// Via is the connection to its cluster. It is empty for Crossplane's own.
	Via object.Config
	// Else is the reason that is reported without it, which says what it is needed for.
	Else reason.Reason
	// Keys are what is read from a Secret.
	Keys []string
	// Copier is the ID of the delivery that copies a Secret. It takes only the Keys if Picks is true.
	Copier string
	Picks  bool
	// Spec is set for what an entry adopts, and for a KymaCluster that is known by its connection.
	Spec any
	// Service is what a KymaCluster would have to grant, or what an instance may be of.
	Service *v1alpha1.ServiceGrant
}

// Expect notes an Expectation.
func (p *Plan) Expect(e Expectation) { p.Expected = append(p.Expected, e) }
