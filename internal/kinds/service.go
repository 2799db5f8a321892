package kinds

import (
	"cmp"

	"github.com/functionkyma/function-kyma/apis/v1alpha1"
	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/document"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/tenancy"
)

func (a *Adapter) instance(p *plan.Plan) {
	spec := specOf[v1alpha1.InstanceSpec](p)
	in := v1beta1.Instance{InstanceSpec: spec.ForProvider.InstanceSpec}
	in.Entry, in.Resource = resource(p, spec.Management, spec.ForProvider.Placement)
	in.DeletionProtection = spec.DeletionProtection
	fix(p, document.Instances, spec.Management, "serviceOfferingName", "btpAccessCredentialsSecret")

	states := a.run(p, v1beta1.Services{
		Defaults:  v1beta1.Defaults{Cluster: &spec.Cluster},
		Instances: map[string]v1beta1.Instance{key: in},
	}, confined(tenancy.Instance(p, placeOf(&spec.Management, spec.ForProvider.Placement), in.InstanceSpec)))

	seen := valueOr(statusOf[v1alpha1.InstanceStatus](p).AtProvider)
	observe(seen, states[document.Name{Kind: document.Instances, Key: key}].Service)
	setStatus(p, v1alpha1.InstanceStatus{AtProvider: seen})
}

func (a *Adapter) binding(p *plan.Plan) {
	spec := specOf[v1alpha1.BindingSpec](p)
	in := v1beta1.Binding{BindingSpec: spec.ForProvider.BindingSpec, Rotate: spec.Rotate}
	in.Entry, in.Resource = resource(p, spec.Management, spec.ForProvider.Placement)
	deliveries := deliveriesOf(p, v1beta1.Delivery{Binding: key}, spec.Publish, spec.Deliveries)
	fix(p, document.Bindings, spec.Management, "serviceInstanceName", "serviceInstanceNamespace", "externalName", "secretName", "secretKey", "secretRootKey")

	refusal := cmp.Or(tenancy.Binding(p, placeOf(&spec.Management, spec.ForProvider.Placement), in.BindingSpec), tenancy.Deliveries(p, deliveriesPath, spec.Deliveries))
	states := a.run(p, v1beta1.Services{
		Defaults:   v1beta1.Defaults{Cluster: &spec.Cluster},
		Bindings:   map[string]v1beta1.Binding{key: in},
		Deliveries: deliveries,
	}, confined(refusal))

	status := statusOf[v1alpha1.BindingStatus](p)
	binding, seen := states[document.Name{Kind: document.Bindings, Key: key}].Service, valueOr(status.AtProvider)
	observe(&seen.Observation, binding)
	seen.BindingID, seen.SecretName = cmp.Or(binding.ID(), seen.BindingID), cmp.Or(binding.SecretName(), seen.SecretName)
	setStatus(p, v1alpha1.BindingStatus{AtProvider: seen, Binding: published(deliveries, states, status.Binding)})
}

// fix notes the fields that the XRD makes immutable, so that no message advises to edit them.
func fix(p *plan.Plan, kind document.Kind, m v1alpha1.Management, fields ...string) {
	fields = append(fields, "name", "namespace")
	if m.KymaClusterRef != nil {
		fields = append(fields, "kymaClusterRef")
	}
	p.Fixed = map[string][]string{document.IDOf(document.Name{Kind: kind, Key: key}): fields}
}
