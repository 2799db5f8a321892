package class

import (
	"cmp"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/apis/v1alpha1"
	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/wire"
)

const (
	connectionField = "writeConnectionSecretToRef"

	scopeLegacy     = "LegacyCluster"
	scopeNamespaced = "Namespaced"
)

var definitionKind = kube.Ref{APIVersion: "apiextensions.crossplane.io/v1", Kind: "CompositeResourceDefinition"}

// checkDefinition reads the kind and the parameters that an XRD offers.
func (c *Catalog) checkDefinition(p *plan.Plan, name string) (*v1alpha1.InstanceType, v1beta1.JSON, *reason.Problem) {
	ref := definitionKind.At("", name)
	body, problem := p.Fetch(ref, DefinitionNotFound, "install it, or correct compositeResourceDefinition")
	if problem != nil {
		return nil, nil, problem
	}
	spec := wire.Struct(body, "spec")
	t := &v1alpha1.InstanceType{Group: wire.String(spec, "group"), Kind: wire.String(spec, "names", "kind"), Scope: cmp.Or(wire.String(spec, "scope"), scopeLegacy)}
	var fields *structpb.Struct
	for _, v := range wire.Get(spec, "versions").GetListValue().GetValues() {
		if version := v.GetStructValue(); wire.Get(version, "referenceable").GetBoolValue() {
			t.Version, fields = wire.String(version, "name"), wire.Struct(version, "schema", "openAPIV3Schema", "properties")
		}
	}
	t.WritesConnectionSecret = t.Scope == scopeLegacy || wire.Get(fields, "spec", "properties", connectionField) != nil
	if wire.Get(fields, "status", "properties", "binding") != nil {
		t.WritesConnectionSecret = false
	} else if !t.WritesConnectionSecret {
		return t, nil, reason.Problemf(DefinitionNotValid, "%s has no way to hand out credentials: add status.binding.name, or spec.%s", ref, connectionField)
	}

	var faults fault.List
	parameters := parametersOf(wire.Struct(fields, "spec"))
	c.compile(parameters, field.NewPath("spec"), &faults)
	switch {
	case t.Group == v1alpha1.Group || t.Group == v1alpha1.NamespacedGroup:
		return t, nil, reason.Problemf(DefinitionNotValid, "%s is one of this function's, whose parameters would escape every grant: use provisioner.services", ref)
	case t.Version == "":
		return t, nil, reason.Problemf(DefinitionNotValid, "%s has no referenceable version: mark one", ref)
	case faults != nil:
		return t, nil, reason.Problemf(DefinitionNotValid, "the schema of %s is not valid: %s", ref, faults)
	case !kube.ConditionOf(body, "Established").True():
		return t, nil, reason.Problemf(DefinitionNotReady, "%s is not established: see its conditions and events", ref)
	}
	return t, parameters, nil
}

// parametersOf returns the schema of an XR's spec without Crossplane's fields.
func parametersOf(spec *structpb.Struct) v1beta1.JSON {
	if spec == nil {
		return noParameters
	}
	for _, name := range kube.CrossplaneFields {
		spec = wire.With(spec, nil, "properties", name)
	}
	if required := wire.Get(spec, "required").GetListValue(); required != nil {
		spec = wire.With(spec, wire.Value(slices.DeleteFunc(slices.Clone(required.GetValues()), func(v *structpb.Value) bool {
			return slices.Contains(kube.CrossplaneFields, v.GetStringValue())
		})), "required")
	}
	return spec.AsMap()
}

// Provision composes the XR that the terms call for.
func Provision(e *plan.Entry, t Terms, parameters *structpb.Struct) (Source, *reason.Problem) {
	name := stored.ProvisionedXR(t.kind())
	m := kube.NewManifest(t.kind().At("", e.XR.ChildName(name)))
	secret := kube.SecretRef(e.XR.System, m.Metadata.Name)
	connection := v1beta1.ObjectRef{Name: secret.Name, Namespace: secret.Namespace}
	if t.Type.Scope == scopeNamespaced {
		// Not the claim's namespace: whoever can edit the XR can set any field.
		m.Metadata.Namespace, connection.Namespace = secret.Namespace, ""
	}

	spec, within := parameters, []string{"crossplane"}
	if t.Type.Scope == scopeLegacy {
		within = nil
	}
	for key, v := range wire.Encode(t.Crossplane.CompositionChoice).GetFields() {
		spec = wire.With(spec, v, append(slices.Clip(within), key)...)
	}
	if t.Type.WritesConnectionSecret {
		spec = wire.With(spec, wire.Value(connection), connectionField)
	}
	m.Spec = spec
	composed := e.Declare(name, m)
	source := Source{Resource: composed.Ref, Holder: &composed}

	var live *structpb.Struct
	if observed := e.Observed(name); observed != nil {
		live = observed.Body
	}
	if !t.Type.WritesConnectionSecret {
		secret = secretOf(live, e.XR.System)
	}
	ready, synced := kube.ConditionOf(live, "Ready"), kube.ConditionOf(live, "Synced")
	if secret.Name != "" && (ready.True() || t.Bound) {
		// Once bound, a rotation arrives even while the XR is not ready.
		source.Secret = secret
	}
	switch {
	case synced.Failed():
		return source, reason.Problemf(ResourceNotReady, "%s cannot sync (%s). Tell the platform team", composed.Ref, reason.Quote(synced.Message))
	case !ready.True():
		return source, reason.Problemf(ResourceNotReady, "%s is not ready yet (%s)", composed.Ref, reason.Quote(cmp.Or(ready.Message, ready.Reason, "it is being created")))
	case secret.Name == "":
		return source, reason.Problemf(ResourceNotReady, "%s names no Secret in status.binding.name yet", composed.Ref)
	}
	return source, nil
}
