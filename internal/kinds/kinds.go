// Package kinds adapts the shipped kinds to the engine: each turns its spec into
// a Services input, and what comes of that into its status.
package kinds

import (
	"cmp"
	"slices"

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
	"github.com/functionkyma/function-kyma/internal/tenancy"
	"github.com/functionkyma/function-kyma/internal/wire"
)

const key = stored.MainKey

const annotationImport = "crossplane.io/external-name"

var (
	specPath       = field.NewPath("spec")
	forProvider    = specPath.Child("forProvider")
	deliveriesPath = specPath.Child("deliveries")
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

// adapters has each shipped kind, by the kind and the group of its XR.
var adapters = map[string]func(*Adapter, *plan.Plan){
	"KymaServiceInstance." + v1alpha1.NamespacedGroup: (*Adapter).instance,
	"KymaServiceBinding." + v1alpha1.NamespacedGroup:  (*Adapter).binding,
	"KymaInstanceMapping." + v1alpha1.NamespacedGroup: (*Adapter).handOverMapping,
	"ClassClaim." + v1alpha1.NamespacedGroup:          (*Adapter).handOverClassClaim,
	"GrantReview." + v1alpha1.NamespacedGroup:         (*Adapter).review,

	"XKymaServiceInstance." + v1alpha1.Group: (*Adapter).instance,
	"XKymaServiceBinding." + v1alpha1.Group:  (*Adapter).binding,
	"XKymaInstanceMapping." + v1alpha1.Group: (*Adapter).mapping,
	"XClassClaim." + v1alpha1.Group:          (*Adapter).classClaim,
	"KymaCluster." + v1alpha1.Group:          (*Adapter).register,
	"ClusterInstanceClass." + v1alpha1.Group: (*Adapter).class,
}

// Shipped reports whether an XR is of a shipped kind.
func Shipped(xr inventory.XR) bool { return adapters[xr.GroupKind()] != nil }

// Compose adds the Plan's XR, which is of a shipped kind, to it.
func (a *Adapter) Compose(p *plan.Plan) {
	if p.XR.Requester.IsTeam() && p.XR.Requester.Namespace == "" {
		// Only a render has such an XR.
		p.Faults.Add(field.NewPath("metadata", "namespace"), "is required: set it to the team's namespace")
		return
	}
	p.SharesConfigs = true
	adapters[p.XR.GroupKind()](a, p)
}

func (*Adapter) review(p *plan.Plan) {
	status, problem := tenancy.Review(p)
	p.Entry(stored.StatusEntry, specPath).Report(problem)
	setStatus(p, status)
}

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

// confined is for an input that is all the team's. A refusal of what can be checked
// beforehand holds the whole claim, and not just one of its entries.
func confined(refusal *reason.Problem) engine.Options {
	return engine.Options{Confined: true, Hold: refusal}
}

// placeOf returns where an instance or a binding is to be.
func placeOf(m *v1alpha1.Management, place v1alpha1.Placement) tenancy.Place {
	return tenancy.Place{Connection: &m.Cluster, Namespace: place.Namespace, ConnectionPath: specPath, Path: forProvider}
}

// run passes a claim's input to the engine.
func (a *Adapter) run(p *plan.Plan, in v1beta1.Services, o engine.Options) engine.States {
	o.Options, o.Moves, o.Admit = document.Options{Path: specPath, Literal: true, PathOf: pathOf, Wording: claimWording}, claimMoves, admit(p)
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
		Name:           cmp.Or(imported, place.Name, p.XR.Requester.Name),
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
