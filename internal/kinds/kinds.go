// Package kinds adapts the shipped kinds to the engine: each turns its spec into
// a Services input, and what comes of that into its status.
package kinds

import (
	"cmp"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/apis/v1alpha1"
	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/btp"
	"github.com/functionkyma/function-kyma/internal/class"
	"github.com/functionkyma/function-kyma/internal/document"
	"github.com/functionkyma/function-kyma/internal/engine"
	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/wire"
)

const key = stored.MainKey

const annotationImport = "crossplane.io/external-name"

var (
	specPath    = field.NewPath("spec")
	forProvider = specPath.Child("forProvider")
)

// An Adapter composes the shipped kinds. It is safe for concurrent use.
type Adapter struct {
	engine  *engine.Engine
	catalog *class.Catalog
}

// New returns an Adapter for an engine.
func New(e *engine.Engine) (*Adapter, error) {
	catalog, err := class.NewCatalog(e)
	return &Adapter{engine: e, catalog: catalog}, err
}

// adapters has each shipped kind, by the kind of its XR.
var adapters = map[string]func(*Adapter, *plan.Plan){
	"XKymaServiceInstance": (*Adapter).instance,
	"XKymaServiceBinding":  (*Adapter).binding,
	"XKymaInstanceMapping": (*Adapter).mapping,
	"KymaCluster":          (*Adapter).register,
	"ClusterInstanceClass": (*Adapter).class,
	"XClassClaim":          (*Adapter).classClaim,
}

// Shipped reports whether an XR is of a shipped kind.
func Shipped(xr inventory.XR) bool {
	return strings.HasPrefix(xr.APIVersion, v1alpha1.Group+"/") && adapters[xr.Kind] != nil
}

// Compose adds the Plan's XR, which is of a shipped kind, to it.
func (a *Adapter) Compose(p *plan.Plan) { adapters[p.XR.Kind](a, p) }

func (a *Adapter) class(p *plan.Plan) {
	setStatus(p, a.catalog.Check(p, specOf[v1alpha1.ClassSpec](p)))
}

func specOf[T any](p *plan.Plan) T { return wire.Read[T](wire.Struct(p.XR.Body, "spec")) }

// statusOf returns the status as it stands. What cannot be seen now keeps its value.
func statusOf[T any](p *plan.Plan) T { return wire.Read[T](wire.Struct(p.XR.Body, "status")) }

func setStatus(p *plan.Plan, status any) {
	for name, v := range wire.Encode(status).GetFields() {
		p.SetStatus(v, name)
	}
}

// run passes a claim's input to the engine. A refusal holds all that exists.
func (a *Adapter) run(p *plan.Plan, in v1beta1.Services, refusal *reason.Problem) engine.States {
	o := engine.Options{Options: document.Options{Path: specPath, Literal: true, PathOf: pathOf, Wording: claimWording}, Moves: claimMoves, Hold: refusal, Admit: admit(p)}
	if importedName(p) != "" {
		o.Import, o.Moves = annotationImport, importMoves
	}
	earlier := len(p.Faults)
	states := a.engine.Run(p, wire.Encode(in), o)
	askForSecretName(p, p.Faults[earlier:])
	adviseNewClaim(p, p.Faults[earlier:])
	return states
}

func importedName(p *plan.Plan) string {
	return wire.String(p.XR.Body, "metadata", "annotations", annotationImport)
}

// pathOf gives each entry the place of its fields in the claim.
func pathOf(name document.Name) *field.Path {
	if name.Kind == document.Deliveries {
		return deliveryPath(name.Key)
	}
	return forProvider
}

// resource maps the fields of a managed resource to those of an entry.
func resource(p *plan.Plan, m v1alpha1.Management, place v1alpha1.Placement) (v1beta1.Entry, v1beta1.Resource) {
	imported := importedName(p)
	if imported != "" && place.Name != "" && imported != place.Name {
		// Neither can be edited on a claim: Crossplane copies the annotation back from the XR.
		p.Faults.Add(forProvider.Child("name"), "differs from the annotation %s, which names the resource to import: set that to %q on %s, or make a new claim with only one of them", annotationImport, place.Name, p.XR.Ref)
	}
	r := v1beta1.Resource{
		Name:           cmp.Or(imported, place.Name, p.XR.Claim.Name, p.XR.Name),
		Labels:         place.Labels,
		Annotations:    place.Annotations,
		DeletionPolicy: m.DeletionPolicy,
		ObserveOnly:    slices.Equal(m.ManagementPolicies, []v1alpha1.ManagementAction{"Observe"}),
	}
	r.Adopt = imported != "" && !r.ObserveOnly
	if policies := m.ManagementPolicies; len(policies) > 0 && !slices.Contains(policies, "*") && !slices.Contains(policies, "Delete") {
		r.DeletionPolicy = v1beta1.DeletionOrphan
	}
	return v1beta1.Entry{Defaults: v1beta1.Defaults{Namespace: place.Namespace}}, r
}

// observe updates what is known of an instance or a binding.
func observe(o *v1alpha1.Observation, s btp.Service) {
	if s.Live != nil {
		live := wire.Struct(s.Live, "status")
		// The operator's ready is a string, which Read passes over.
		*o = wire.Read[v1alpha1.Observation](cmp.Or(live, &structpb.Struct{}))
	}
	o.Ready = s.Live != nil && s.Problem == nil
}

func valueOr[T any](p *T) *T { return cmp.Or(p, new(T)) }
