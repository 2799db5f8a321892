package btp

import (
	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/cluster"
	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// ValidateInstance checks an instance, but for its name, which has been defaulted.
func ValidateInstance(in v1beta1.Instance, path *field.Path, faults *fault.List) {
	validateResource(in.Resource, path, faults)
	if in.ObserveOnly {
		return
	}
	faults.Given(path, []string{"observeOnly"}, func() {
		faults.Required(path.Child("serviceOfferingName"), in.ServiceOfferingName)
		faults.Required(path.Child("servicePlanName"), in.ServicePlanName)
	})
	validateSpec(in.Name, in.ExternalName, in.ParametersFrom, path, faults)
	if in.BTPAccessCredentialsSecret != "" {
		faults.Name(path.Child("btpAccessCredentialsSecret"), in.BTPAccessCredentialsSecret)
	}
}

// Instance declares a ServiceInstance.
func Instance(e *plan.Entry, in v1beta1.Instance, r Request) Service {
	in.ParametersFrom, in.CustomTags = orNil(in.ParametersFrom), orNil(in.CustomTags)
	m := cluster.Managed{
		Manifest: kube.Manifest{Spec: in.InstanceSpec},
		Frozen:   func(existing *structpb.Struct) string { return frozenInInstance(in.InstanceSpec, existing) },
	}
	tend := func(c *care) {
		c.checkSharing(in)
		c.tendInstance(in.InstanceSpec)
	}
	return reconcile(e, r, in.Resource, m, tend, func(name string) cluster.Query { return instanceQuery(e, name, r.Target) })
}

// ReadInstance reads a ServiceInstance that an entry refers to by name.
func ReadInstance(e *plan.Entry, c cluster.Cluster, namespace, name string) Service {
	target := InstanceKind.At(namespace, name)
	e.Intent.Instance = c.Target(target)
	return observed(e, c, instanceQuery(e, stored.InstanceReader.Of(e.ID), target))
}

func instanceQuery(e *plan.Entry, name string, target kube.Ref) cluster.Query {
	absent := reason.Problemf(reason.ServiceInstanceNotFound, "%s does not exist: create it, or %s", target, e.Advise("correct its name and namespace", "name"))
	return cluster.Query{Name: name, Target: target, IfAbsent: absent}
}

// frozenInInstance finds a change that would point the resource at another
// instance in BTP. The operator does not refuse these itself.
func frozenInInstance(want v1beta1.InstanceSpec, existing *structpb.Struct) string {
	was := func(name string) string { return wire.String(existing, "spec", name) }
	switch {
	case failedToCreate(existing):
		return ""
	case want.ServiceOfferingName != was("serviceOfferingName"):
		return "serviceOfferingName"
	case want.BTPAccessCredentialsSecret != was("btpAccessCredentialsSecret"):
		return "btpAccessCredentialsSecret"
	}
	return ""
}
