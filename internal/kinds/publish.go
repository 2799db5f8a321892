package kinds

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/apis/v1alpha1"
	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/document"
	"github.com/functionkyma/function-kyma/internal/engine"
	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/tenancy"
)

// The keys of a claim's deliveries: the published Secret, and each further one.
const (
	publishKey     = stored.ClaimKey
	deliveryPrefix = stored.ClaimKey + "-"
)

// deliveriesOf returns a claim's deliveries from one source.
func deliveriesOf(p *plan.Plan, source v1beta1.Delivery, publish *v1alpha1.Publish, further map[string]v1beta1.DeliverySpec) map[string]v1beta1.Delivery {
	all := map[string]v1beta1.Delivery{}
	for name, spec := range further {
		source.DeliverySpec = spec
		all[deliveryPrefix+name] = source
	}
	if publish = valueOr(publish); p.XR.Requester.IsTeam() && (publish.Enabled == nil || *publish.Enabled) {
		// The plain name is taken if the operator's own Secret is in this namespace.
		target := v1beta1.Target{Name: cmp.Or(publish.SecretName, p.XR.Requester.Name+"-binding")}
		source.DeliverySpec = v1beta1.DeliverySpec{Keys: publish.Keys, Secret: &v1beta1.SecretTarget{Target: target, ServiceBinding: true}}
		all[publishKey] = source
	}
	return all
}

// deliveryPath returns the place of one of a claim's deliveries, or nil.
func deliveryPath(key string) *field.Path {
	if key == publishKey {
		return specPath.Child("publish")
	}
	if name, ok := strings.CutPrefix(key, deliveryPrefix); ok {
		return fault.Key(deliveriesPath, name)
	}
	return nil
}

// admit checks each cluster that a claim's own selectors match. Those of its
// class are the platform team's.
func admit(p *plan.Plan) func(*field.Path, string, string) *reason.Problem {
	return func(target *field.Path, kymaCluster, namespace string) *reason.Problem {
		if target.Root().String() == classPath.String() {
			return nil
		}
		return tenancy.Selected(p, target, kymaCluster, namespace)
	}
}

// published names the Secret once it is there. The Secret outlasts an outage,
// and so does its name: workloads would be unbound without it.
func published(deliveries map[string]v1beta1.Delivery, states engine.States, before *v1alpha1.PublishedSecret) *v1alpha1.PublishedSecret {
	d, wanted := deliveries[publishKey]
	switch {
	case !wanted:
		return nil
	case states[document.Name{Kind: document.Deliveries, Key: publishKey}].Ready:
		return &v1alpha1.PublishedSecret{Name: d.Secret.Name}
	}
	return before
}
