// Package class is the service catalog: it checks classes, and finds each claim
// the Secret that its class promises.
package class

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	lru "github.com/hashicorp/golang-lru/v2"
	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/apis/v1alpha1"
	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/btp"
	"github.com/functionkyma/function-kyma/internal/document"
	"github.com/functionkyma/function-kyma/internal/engine"
	"github.com/functionkyma/function-kyma/internal/expr"
	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/openapi"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// The reasons of classes and their claims. Users rely on them: add, never rename.
const (
	PooledResourceNotFound reason.Reason = "PooledResourceNotFound"
	PoolTooLarge           reason.Reason = "PoolTooLarge"
	DefinitionNotFound     reason.Reason = "CompositeResourceDefinitionNotFound"
	DefinitionNotValid     reason.Reason = "CompositeResourceDefinitionNotValid"
	DefinitionNotReady     reason.Reason = "CompositeResourceDefinitionNotReady"

	ClassMatched         reason.Reason = "ClassMatched"
	ClassDoesNotExist    reason.Reason = "ClassDoesNotExist"
	ClassNotReady        reason.Reason = "ClassNotReady"
	ClassCurrent         reason.Reason = "ClassCurrent"
	ClassChanged         reason.Reason = "ClassChanged"
	ClassIncompatible    reason.Reason = "ClassIncompatible"
	ParametersValid      reason.Reason = "ParametersValid"
	NoClaimableInstances reason.Reason = "NoClaimableInstances"
	ResourceNotReady     reason.Reason = "ResourceNotReady"
	ResourceReady        reason.Reason = "ResourceReady"
)

const cachedSchemas = 256

var specPath = field.NewPath("spec")

// A Catalog is safe for concurrent use.
type Catalog struct {
	engine   *engine.Engine
	compiler *expr.Compiler
	schemas  *lru.Cache[string, *openapi.Schema]
}

// NewCatalog returns a Catalog that checks Services documents with e.
func NewCatalog(e *engine.Engine) (*Catalog, error) {
	schemas, err := lru.New[string, *openapi.Schema](cachedSchemas)
	if err != nil {
		return nil, fmt.Errorf("cannot set up the schema cache: %w", err)
	}
	return &Catalog{engine: e, compiler: e.Compiler(), schemas: schemas}, nil
}

// Check reports what is wrong with a class, and returns its status. No fault is
// fatal, as that would leave a class Ready that no longer is.
func (c *Catalog) Check(p *plan.Plan, spec v1alpha1.ClassSpec) v1alpha1.ClassStatus {
	status := v1alpha1.ClassStatus{ObservedGeneration: generation(p.XR.Body)}
	provisioner := cmp.Or(spec.Provisioner, &v1alpha1.Provisioner{})
	var faults fault.List
	faults.ExactlyOne(specPath, "provisioner", fault.Choice{
		"provisioner.services": provisioner.Services != nil, "provisioner.crossplane": provisioner.Crossplane != nil, "pool": spec.Pool != nil,
	})

	parameters := noParameters
	var problem *reason.Problem
	switch {
	case faults != nil:
	case provisioner.Services != nil:
		status.Variant = "services"
		status.InstanceType = &v1alpha1.InstanceType{Group: btp.Group, Version: "v1", Kind: btp.BindingKind.Kind}
		if provisioner.Services.ParameterSchema != nil {
			parameters = provisioner.Services.ParameterSchema
		}
		faults = c.checkServices(p, *provisioner.Services, parameters)
	case provisioner.Crossplane != nil:
		status.Variant = "crossplane"
		status.InstanceType, parameters, problem = c.checkDefinition(p, provisioner.Crossplane.CompositeResourceDefinition)
	default:
		status.Variant = "pool"
		if validatePool(*spec.Pool, &faults); faults == nil {
			status.InstanceType, problem = pooledType(p, *spec.Pool)
		}
		if status.InstanceType != nil {
			_, problem = membersOf(p, Offer{Pool: spec.Pool, Type: *status.InstanceType})
		}
	}

	if faults != nil {
		problem = &reason.Problem{Reason: reason.InvalidInput, Message: faults.String()}
	}
	if !p.Entry(stored.ClassEntry, field.NewPath("class")).Report(problem) {
		status.ClaimParameters = &v1alpha1.ClaimParameters{OpenAPIV3Schema: parameters}
		// The default shows that the XRD is new enough. A status field that it lacks would fail the reconcile.
		if spec.ClaimUpdatePolicy != "" {
			status.Revision = offerOf(spec, status).Revision()
		}
	}
	return status
}

func generation(body *structpb.Struct) int64 {
	return int64(wire.Get(body, "metadata", "generation").GetNumberValue())
}

// claimVariable is what a class's expressions see of a claim.
type claimVariable struct {
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
	// ID is a valid name that no other claim has, in any namespace.
	ID string `json:"id"`
}

// Variables returns the variables that a class's expressions have for a claim.
func Variables(xr inventory.XR, parameters *structpb.Struct) map[string]*structpb.Value {
	// This leaves room for a suffix within 63 characters.
	const readable = 29
	namespace, name := xr.Requester.Namespace, xr.Requester.Name
	claim := claimVariable{Name: name, Namespace: namespace, ID: stored.Name(name[:min(len(name), readable)], namespace, name)}
	return map[string]*structpb.Value{
		expr.Claim:      wire.Value(claim),
		expr.Parameters: structpb.NewStructValue(cmp.Or(parameters, &structpb.Struct{})),
	}
}

// checkServices checks a document as a claim would meet it, without evaluating it.
func (c *Catalog) checkServices(p *plan.Plan, s v1alpha1.ServicesProvisioner, parameters v1beta1.JSON) fault.List {
	path, input := specPath.Child("provisioner", "services"), wire.Encode(s.ServicesDocument)
	claimed := wire.With(nil, wire.Value(kube.Ref{Namespace: "team", Name: "claim"}), "spec", "claimRef")
	trial := plan.New(&fnv1.RunFunctionRequest{Observed: &fnv1.State{Composite: &fnv1.Resource{Resource: claimed}}}, p.Now)
	entries := c.engine.Check(trial, input, engine.Options{Options: document.Options{Path: path}, Variables: Variables(trial.XR, nil)})
	faults := &trial.Faults
	if entries == nil {
		return *faults
	}

	var bindings []string
	for name, e := range entries {
		if name.Kind == document.Bindings {
			bindings = append(bindings, name.Key)
		}
		if name.Kind == document.Deliveries && strings.HasPrefix(name.Key, stored.ClaimKey) {
			faults.Add(e.Path, "keys that start with %q are the claim's: use another", stored.ClaimKey)
		}
	}
	switch published := entries[document.Name{Kind: document.Bindings, Key: s.Publish.Binding}]; {
	case published == nil:
		faults.Add(path.Child("publish", "binding"), "unknown key %q in bindings: %s", s.Publish.Binding, fault.Suggest(s.Publish.Binding, bindings))
	case published.Loop != nil:
		faults.Add(path.Child("publish", "binding"), "bindings.%s loops, and a claim gets one Secret: name a binding that does not loop, and hand out the items with a delivery", s.Publish.Binding)
	}

	schema, claimFields := c.compile(parameters, path.Child("parameterSchema"), faults), wire.FieldNames[claimVariable]()
	for _, use := range c.compiler.NewScope(faults).Uses(structpb.NewStructValue(input), path) {
		switch ref := use.Ref; {
		case ref[0] == expr.Parameters && schema != nil && !schema.Has(ref[1:]):
			faults.Add(use.Path, "reads %s, which parameterSchema lacks: %s", ref, schema.Suggest(ref[1:]))
		case ref[0] == expr.Claim && len(ref) > 1 && !slices.Contains(claimFields, ref[1]):
			faults.Add(use.Path, "unknown field %s: %s", ref, fault.Suggest(ref[1], claimFields))
		}
	}
	return *faults
}
