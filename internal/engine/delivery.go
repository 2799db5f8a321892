package engine

import (
	"cmp"

	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/cluster"
	"github.com/functionkyma/function-kyma/internal/delivery"
	"github.com/functionkyma/function-kyma/internal/document"
	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/tenancy"
)

func (v *evaluation) delivery() State {
	in := decode[v1beta1.Delivery](v)
	v.validateDelivery(in)
	poll := cmp.Or(in.PollInterval, v.defaults.PollInterval)
	r := delivery.Request{
		Binding: v.sibling(document.Bindings, in.Binding, "binding"),
		Waiting: v.waiting(),
		Uses:    v.uses(),
		Connect: func(spec *v1beta1.Cluster) (cluster.Cluster, *reason.Problem) {
			c, problem := v.connect(v.e, spec)
			return c.PolledEvery(poll), problem
		},
		Reach: func(kymaCluster *structpb.Struct) (cluster.Cluster, *reason.Problem) {
			c, problem := v.reach(v.e, kymaCluster)
			return c.PolledEvery(poll), problem
		},
		Occupy: func(c cluster.Cluster, target kube.Ref, by *field.Path) *reason.Problem {
			return v.occupy(c.ID(), target, by)
		},
		Occupant:     func(c cluster.Cluster, target kube.Ref) string { return v.occupants[c.ID()+target.Key()].name },
		Aim:          v.copyAim(in),
		KeysGuess:    notFound(cmp.Or(v.gaps.Guess(v.d.Path.Child("keys")), v.gaps.Guess(v.d.Path.Child("sourceKeys")))),
		Admit:        v.options.Admit,
		PollInterval: poll,
	}
	v.check(func() *reason.Problem { return tenancy.Delivery(v.Plan, v.d.Path, in) })
	r.Hold = v.holdIfIncomplete()
	copies, ready := delivery.Deliver(v.e, in, r)
	return State{Ready: ready, Holders: copies}
}

func (v *evaluation) validateDelivery(in v1beta1.Delivery) {
	v.validate(func(faults *fault.List) {
		v.validateDefaults(v1beta1.Defaults{PollInterval: in.PollInterval}, v.d.Path, faults)
		delivery.Validate(in, v.XR, v.d.Path, faults)
		if other := v.doc.ByID[deref(in.Into).Resource]; other != nil && other.Kind != document.Deliveries {
			faults.Add(v.d.Path.Child("into", "resource"), "is %s, which this step manages: deliver a secret, and name that in its parametersFrom", other.Path)
		}
	})
}
