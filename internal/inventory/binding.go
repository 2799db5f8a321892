package inventory

import (
	"cmp"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/object"
	"github.com/functionkyma/function-kyma/internal/wire"
)

var bindingFields = wire.FieldNames[v1beta1.BindingSpec]()

func bindingSpecOf(binding *structpb.Struct) v1beta1.BindingSpec {
	return wire.Read[v1beta1.BindingSpec](wire.Struct(binding, "spec"))
}

// FrozenInBinding names a field in which a spec differs from an existing binding's, so
// that the operator's webhook would refuse it, or returns "".
func FrozenInBinding(want v1beta1.BindingSpec, existing *structpb.Struct) string {
	seen := wire.Get(existing, "status") != nil
	if seen && wire.String(existing, "status", "bindingID") == "" && !kube.ConditionOf(existing, "CredRotationInProgress").True() {
		return ""
	}
	// The webhook compares Go values, after it has filled in the defaults.
	frozen := func(spec v1beta1.BindingSpec) *structpb.Struct {
		name := kube.RefOf(existing).Name
		spec.CredentialsRotationPolicy, spec.SecretTemplate = nil, ""
		spec.ExternalName, spec.SecretName = cmp.Or(spec.ExternalName, name), cmp.Or(spec.SecretName, name)
		if len(spec.ParametersFrom) == 0 {
			spec.ParametersFrom = nil
		}
		return wire.Encode(spec)
	}
	now, was := frozen(want), frozen(bindingSpecOf(existing))
	for _, name := range bindingFields {
		if !wire.Same(wire.Get(now, name), wire.Get(was, name)) {
			return name
		}
	}
	return ""
}

// asBound returns the spec of an Object with the frozen fields that its binding really has.
// A change can arrive just as the binding is made. The provider's dry run of that is
// refused from then on, so that the Object could not even be deleted.
func (i *Item) asBound(spec *structpb.Struct) *structpb.Struct {
	if !i.declaresOtherBinding() {
		return spec
	}
	declared, bound := bindingSpecOf(i.Declared), bindingSpecOf(i.Live)
	bound.CredentialsRotationPolicy, bound.SecretTemplate = declared.CredentialsRotationPolicy, declared.SecretTemplate
	return object.WithSecretName(object.WithTargetSpec(spec, wire.Encode(bound)), cmp.Or(bound.SecretName, i.TargetRef.Name))
}

func (i *Item) declaresOtherBinding() bool {
	seen := i.Target.Kind == lifecycle.KindBinding && i.IsObject() && i.Manages && wire.Get(i.Live, "status") != nil
	return seen && FrozenInBinding(bindingSpecOf(i.Declared), i.Live) != ""
}
