package btp

import (
	"cmp"

	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/cluster"
	"github.com/functionkyma/function-kyma/internal/credentials"
	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/usage"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// ValidateBinding checks a binding, but for its name, which has been defaulted. ByKey is false
// for a claim or a manifest, which cannot name an instance by its key.
func ValidateBinding(in v1beta1.Binding, byKey bool, path *field.Path, faults *fault.List) {
	validateResource(in.Resource, path, faults)
	if in.ObserveOnly {
		if in.Rotate != "" {
			faults.Add(path.Child("rotate"), "a binding that is only observed cannot be rotated here: remove this, and rotate it where it is declared")
		}
		return
	}
	faults.Given(path, []string{"observeOnly"}, func() {
		if !byKey {
			faults.Required(path.Child("serviceInstanceName"), in.ServiceInstanceName)
			return
		}
		faults.ExactlyOne(path, "instance", fault.Choice{"instance": in.Instance != "", "serviceInstanceName": in.ServiceInstanceName != ""})
	})
	faults.AtMostOne(path, fault.Choice{"instance": in.Instance != "", "serviceInstanceNamespace": in.ServiceInstanceNamespace != ""})
	if in.ServiceInstanceName != "" {
		faults.Name(path.Child("serviceInstanceName"), in.ServiceInstanceName)
	}
	faults.Namespace(path.Child("serviceInstanceNamespace"), in.ServiceInstanceNamespace)
	if in.SecretName != "" {
		faults.Name(path.Child("secretName"), in.SecretName)
	}
	if in.SecretKey != nil {
		faults.DataKey(path.Child("secretKey"), *in.SecretKey)
	}
	if in.SecretRootKey != nil {
		faults.DataKey(path.Child("secretRootKey"), *in.SecretRootKey)
	}
	validateSpec(in.Name, in.ExternalName, in.ParametersFrom, path, faults)
	validateRotation(in.CredentialsRotationPolicy, path.Child("credentialsRotationPolicy"), faults)
}

// Binding declares a ServiceBinding.
func Binding(e *plan.Entry, in v1beta1.Binding, r Request) Service {
	in.ParametersFrom = orNil(in.ParametersFrom)
	m := cluster.Managed{
		Manifest: kube.Manifest{Spec: in.BindingSpec},
		Secret:   cmp.Or(in.SecretName, r.Target.Name),
		Frozen:   func(existing *structpb.Struct) string { return inventory.FrozenInBinding(in.BindingSpec, existing) },
	}
	s := reconcile(e, r, in.Resource, m, func(c *care) { c.tendBinding(in) }, func(name string) cluster.Query {
		return bindingQuery(e, *r.Cluster, name, Service{Target: r.Target}, cluster.SecretQuery{OnlyExistence: true})
	})
	if in.ObserveOnly && s.Cluster != nil {
		e.Intent.Instance = s.Cluster.InstanceOf(s.Live)
	}
	return s
}

// Credentials are the content of a binding's Secret.
type Credentials struct {
	Data credentials.Data
	// Root is the key under which the binding packs its credentials, if it does.
	Root string
	// Holders protect the binding, if some XR manages it.
	Holders []usage.End
}

// ReadCredentials reads a binding's Secret, through an Object of that name if it
// is remote. It needs the binding to be provisioned, not ready: a rotation must
// arrive even while an update fails. Amend is as in a cluster.Query.
func ReadCredentials(e *plan.Entry, name string, binding Service, secret cluster.SecretQuery, amend func(*kube.Manifest)) (Credentials, *reason.Problem) {
	c := *binding.Cluster
	q := bindingQuery(e, c, name, binding, secret)
	q.Amend = amend
	r := c.Read(e, q)
	creds := Credentials{Holders: binding.Holders}
	if r.Live != nil && creds.Holders == nil {
		creds.Holders = c.Holders(e, r.Live)
	}
	switch {
	case r.Problem != nil:
		return creds, r.Problem
	case q.Secret == nil || !provisioned(r.Live):
		// A blocked binding may name a Secret that is not its own.
		why := cmp.Or(unready(r.Live, elsewhere), reason.Problemf(reason.Provisioning, "%s is not ready yet", q.Target))
		return creds, &reason.Problem{Reason: reason.ServiceBindingNotReady, Message: why.Message}
	}
	creds.Data = r.Data
	creds.Root = cmp.Or(wire.String(r.Live, "spec", "secretRootKey"), wire.String(r.Live, "spec", "secretKey"))
	return creds, r.SecretProblem
}

// bindingQuery includes the binding's Secret once its name is known.
func bindingQuery(e *plan.Entry, c cluster.Cluster, name string, binding Service, secret cluster.SecretQuery) cluster.Query {
	q := cluster.Query{
		Name:     name,
		Target:   binding.Target,
		IfAbsent: reason.Problemf(reason.ServiceBindingNotFound, "%s does not exist: create it, or %s", binding.Target, e.Advise("correct its name and namespace", "name")),
	}
	live, readBefore := c.LastSeen(e, name, binding.Target)
	if secret.Name = cmp.Or(secretNameOf(live), binding.SecretName(), readBefore); secret.Name != "" {
		q.Secret = &secret
	}
	return q
}
