package census

import (
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/btp"
	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/object"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// An instance is what a Row shows of a ServiceInstance.
type instance struct{ id, offering, plan string }

// instanceIn reads a ServiceInstance, which may be nil.
func instanceIn(body *structpb.Struct) instance {
	return instance{inventory.SightingOf(body).ID, wire.String(body, "spec", "serviceOfferingName"), wire.String(body, "spec", "servicePlanName")}
}

// A place is where an instance is.
type place struct {
	via             connection
	namespace, name string
}

func placeOf(t lifecycle.Target, namespace string) place {
	return place{connectionOf(t, namespace), t.Namespace, t.Name}
}

// instances has each ServiceInstance that the control plane shows, whoever manages it:
// a binding or a mapping is often on the instance of another XR, or of none.
type instances struct {
	byID    map[string]instance
	byPlace map[place]instance
	// own lists those in Crossplane's own cluster.
	own listing
}

func indexInstances(c composed) instances {
	all := instances{map[string]instance{}, map[place]instance{}, c.instances}
	for _, body := range c.services {
		ref, o := kube.RefOf(body), object.Parse(body)
		target, live := ref, body
		if object.Is(ref) {
			target, live = o.Target, o.Live
		}
		if live == nil || target.GroupKind() != btp.InstanceKind.GroupKind() {
			continue
		}
		seen := instanceIn(live)
		all.byPlace[placeOf(inventory.TargetOf(o.Config, target), ref.Namespace)] = seen
		if seen.id != "" {
			all.byID[seen.id] = seen
		}
	}
	return all
}

// withID returns what is known of the instance with that ID.
func (all instances) withID(id string) instance {
	known := all.byID[id]
	known.id = id
	return known
}

// of returns the instance of a binding. The ID in its status goes first, as another
// instance may have the name by now.
func (all instances) of(binding *inventory.Item, body *structpb.Struct) instance {
	if id := wire.String(body, "status", "instanceID"); id != "" {
		return all.withID(id)
	}
	// Without its status, as a binding that is blocked counts as one of no instance.
	return all.byPlace[placeOf(inventory.InstanceOf(binding.Object.Config, wire.With(body, nil, "status")), binding.Ref.Namespace)]
}
