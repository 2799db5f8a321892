package kinds

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/apis/v1alpha1"
	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/class"
	"github.com/functionkyma/function-kyma/internal/credentials"
	"github.com/functionkyma/function-kyma/internal/document"
	"github.com/functionkyma/function-kyma/internal/engine"
	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/tenancy"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// The conditions of a ClassClaim, besides ServicesReady.
const (
	conditionMatched   = "ClassMatched"
	conditionValidated = "Validated"
	conditionClaimed   = "ResourceClaimCreated"
	// ConditionCurrent is false for a claim that has another revision than its class.
	ConditionCurrent = "ClassCurrent"
)

var classPath = field.NewPath("class")

// A classClaim is one ClassClaim on its way to a Secret.
type classClaim struct {
	*Adapter
	e      *plan.Entry
	spec   v1alpha1.ClassClaimSpec
	status v1alpha1.ClassClaimStatus
}

func (a *Adapter) classClaim(p *plan.Plan) {
	c := &classClaim{Adapter: a, e: p.Entry(stored.ClassEntry, classPath), spec: specOf[v1alpha1.ClassClaimSpec](p), status: statusOf[v1alpha1.ClassClaimStatus](p)}

	terms, today, unmatched := class.Match(c.e, c.spec.ClassRef.Name)
	ungranted := tenancy.Deliveries(p, deliveriesPath, c.spec.Deliveries)
	var parameters *structpb.Struct
	invalid, behind, moved := unmatched, unmatched, false
	if today != nil {
		moved, behind = a.catalog.Move(c.e, terms, *today, c.spec)
	}
	if terms != nil {
		parameters, invalid = a.catalog.Parameters(terms, c.spec.Parameters)
	}
	refusal := cmp.Or(invalid, ungranted)
	switch {
	case c.e.Report(refusal):
	case moved:
		// Nothing is made under new terms before they are stored: under the old ones it would be retired.
		c.e.Report(behind)
		terms.Store(c.e)
	default:
		c.serve(terms, parameters)
		terms.Store(c.e)
		c.e.Finish()
	}

	c.condition(ConditionCurrent, class.ClassCurrent, behind)
	c.condition(conditionMatched, class.ClassMatched, unmatched)
	c.condition(conditionValidated, class.ParametersValid, invalid)
	c.condition(conditionClaimed, class.ResourceReady, cmp.Or(refusal, unready(reason.Summarize(p.Findings()))))
	c.status.ObservedGeneration = cmp.Or(claimGeneration(p), c.status.ObservedGeneration)
	setStatus(p, c.status)
}

func (c *classClaim) condition(conditionType string, success reason.Reason, problem *reason.Problem) {
	c.e.Conditions = append(c.e.Conditions, plan.Condition{Type: conditionType, Holds: problem == nil, Problem: *cmp.Or(problem, &reason.Problem{Reason: success})})
}

// unready reduces what ServicesReady says to the reasons of ResourceClaimCreated.
func unready(summary reason.Problem) *reason.Problem {
	switch summary.Reason {
	case reason.Available:
		return nil
	case class.NoClaimableInstances:
		return &summary
	}
	return &reason.Problem{Reason: class.ResourceNotReady, Message: summary.Message}
}

// serve gets the claim what its terms promise, and delivers the credentials.
func (c *classClaim) serve(t *class.Terms, parameters *structpb.Struct) {
	if t.Services != nil {
		c.stack(t, parameters)
		return
	}

	if c.spec.Rotate != "" {
		c.e.Report(reason.Problemf(reason.RotationPolicyRequired, "the credentials of this class are not a binding's, so they cannot be rotated here: remove spec.rotate, and ask the platform team"))
	}
	var source class.Source
	var problem *reason.Problem
	if t.Pool != nil {
		source, problem = class.Draw(c.e, t)
		c.status.ResourceRef = cmp.Or(refTo(source.Resource), c.status.ResourceRef)
	} else {
		source, problem = class.Provision(c.e, *t, parameters)
		c.status.ProvisionedResourceRef, c.status.ResourceRef = refTo(source.Resource), cmp.Or(refTo(source.Secret), c.status.ResourceRef)
	}
	c.e.Report(problem)
	if source.Secret.Name == "" {
		return
	}

	if secret, _ := c.e.Require(source.Secret); len(credentials.FromSecret(secret)) > 0 {
		t.Bound = true
	}
	from := v1beta1.Delivery{SecretRef: &v1beta1.ObjectRef{Name: source.Secret.Name, Namespace: source.Secret.Namespace}}
	deliveries := deliveriesOf(c.e.Plan, from, c.spec.Publish, c.spec.Deliveries)
	states := c.run(c.e.Plan, v1beta1.Services{Deliveries: deliveries}, engine.Options{})
	c.status.Binding = published(deliveries, states, c.status.Binding)
	for _, name := range slices.Sorted(maps.Keys(deliveries)) {
		// A pool's member is free only once no copy of its credentials is left.
		for _, delivered := range states[document.Name{Kind: document.Deliveries, Key: name}].Holders {
			c.e.Use(delivered, *source.Holder)
		}
	}
}

// stack runs the class's Services document, with the claim's deliveries added.
func (c *classClaim) stack(t *class.Terms, parameters *structpb.Struct) {
	key := t.Services.Publish.Binding
	deliveries := deliveriesOf(c.e.Plan, v1beta1.Delivery{Binding: key}, c.spec.Publish, c.spec.Deliveries)
	input := wire.Encode(t.Services.ServicesDocument)
	for name, d := range deliveries {
		input = wire.With(input, escaped(wire.Value(d)), string(document.Deliveries), name)
	}
	if c.spec.Rotate != "" {
		input = wire.With(input, escaped(wire.Value(c.spec.Rotate)), string(document.Bindings), key, "rotate")
	}

	rotate := fault.Move{From: fault.Key(classPath.Child(string(document.Bindings)), key).Child("rotate"), To: specPath.Child("rotate")}
	states := c.engine.Run(c.e.Plan, input, engine.Options{
		Moves:      fault.Moves{rotate, publishedSecret},
		Parameters: specPath.Child("parameters"),
		Variables:  class.Variables(c.e.XR, parameters),
		Admit:      admit(c.e.Plan),
		Options: document.Options{Path: classPath, Wording: classWording, PathOf: func(name document.Name) *field.Path {
			if own := deliveryPath(name.Key); own != nil && name.Kind == document.Deliveries {
				return own
			}
			return fault.Key(classPath.Child(string(name.Kind)), name.Key)
		}},
	})
	askForSecretName(c.e.Plan, c.e.Faults)
	referToPlatformTeam(c.e.Faults)

	c.status.Binding = published(deliveries, states, c.status.Binding)
	switch binding := states[document.Name{Kind: document.Bindings, Key: key}]; {
	case binding.Off:
		c.e.Faults.Add(specPath.Child("parameters"), "the class publishes bindings.%s, and its when leaves that out for these parameters: change them, or tell the platform team", key)
	case binding.Ready:
		t.Bound = true
		c.status.ProvisionedResourceRef = refTo(binding.Service.Target)
		c.status.ResourceRef = refTo(kube.SecretRef(binding.Service.Target.Namespace, binding.Service.SecretName()))
	}
}

// escaped keeps a claim's text from being evaluated along with its class's.
func escaped(v *structpb.Value) *structpb.Value {
	if text := v.GetStringValue(); text != "" {
		return wire.Value(strings.ReplaceAll(text, "${{", "$${{"))
	}
	for name, inner := range v.GetStructValue().GetFields() {
		v.GetStructValue().Fields[name] = escaped(inner)
	}
	for i, inner := range v.GetListValue().GetValues() {
		v.GetListValue().Values[i] = escaped(inner)
	}
	return v
}

func refTo(r kube.Ref) *v1alpha1.ResourceRef {
	if r.Name == "" {
		return nil
	}
	return new(v1alpha1.ResourceRef(r))
}

// claimGeneration returns the generation that the XR's spec stands for, or zero
// while Crossplane has yet to pass on the claim's. Users compare it with the
// claim's own, and that differs from the XR's.
func claimGeneration(p *plan.Plan) int64 {
	body := p.XR.Body
	if p.XR.Claim.Name != "" {
		body, _ = p.Require(p.XR.Claim)
	}
	for _, name := range wire.FieldNames[v1alpha1.ClassClaimSpec]() {
		if !wire.Same(wire.Get(body, "spec", name), wire.Get(p.XR.Body, "spec", name)) {
			return 0
		}
	}
	return int64(wire.Get(body, "metadata", "generation").GetNumberValue())
}
