package delivery

import (
	"slices"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/credentials"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/reason"
)

// secretBeside finds a Secret in the workload's namespace that has the values,
// or else makes one. It returns a reference for each variable, and nil until the
// Secret is up to date.
func (d *delivery) secretBeside(c *consumer, name string, values credentials.Data) (map[string]v1beta1.SecretKeyRef, *reason.Problem) {
	env := d.in.Into.Env
	refs := func(secretName string, key func(variable string) string) map[string]v1beta1.SecretKeyRef {
		all := make(map[string]v1beta1.SecretKeyRef, len(env))
		for variable := range env {
			all[variable] = v1beta1.SecretKeyRef{Name: secretName, Key: key(variable)}
		}
		return all
	}
	asWritten := func(variable string) string { return env[variable] }
	wholeKeys := !slices.ContainsFunc(sorted(env), func(variable string) bool {
		_, ok := d.data[env[variable]]
		return !ok
	})

	switch {
	case c.workload.Namespace == "":
		d.e.Faults.Add(d.e.Path.Child("into", "resource"), "%s has no namespace: set its metadata.namespace", d.in.Into.Resource)
		return nil, nil
	case d.Hold != nil && d.in.Secret != nil:
		return nil, nil
	case d.in.Secret != nil:
		if ok, problem := d.targetServes(c, wholeKeys); !ok {
			return nil, problem
		}
		return refs(d.in.Secret.Name, asWritten), nil
	case d.Hold == nil && wholeKeys && d.in.Keys == nil && d.at.ID() == c.cluster.ID() && d.origin.Namespace == c.workload.Namespace:
		return refs(d.origin.Name, asWritten), nil
	}

	m := secret(values)
	m.Metadata = kube.Meta{Name: d.e.XR.ChildName(name), Namespace: c.workload.Namespace}
	aim := lifecycle.Aim{Kind: m.Kind, Cluster: lifecycle.Surely(c.cluster.ID()), Namespace: lifecycle.Surely(m.Metadata.Namespace), Name: lifecycle.Surely(m.Metadata.Name)}
	if d.Hold != nil {
		d.e.Aim(aim)
		return nil, nil
	}
	current, problem := d.place(d.e, aim, c.cluster.PolledEvery(d.PollInterval), m, d.e.Path.Child("into", "env"))
	if d.lagging = !current; d.lagging {
		return nil, problem
	}
	return refs(m.Metadata.Name, func(variable string) string { return variable }), nil
}

// targetServes reports whether the workload can read the delivery's own Secret now.
func (d *delivery) targetServes(c *consumer, wholeKeys bool) (bool, *reason.Problem) {
	target := d.in.Secret.Target
	switch elsewhere := d.namespace(target) != c.workload.Namespace || local(target) && !c.cluster.Local(); {
	case elsewhere && !d.Aim.Sure():
		return false, d.e.Guess()
	case elsewhere:
		d.e.Faults.Add(d.e.Path.Child("secret"), "must be in the cluster and namespace of %s for env to use it: move it there, or leave it out", c.workload)
		return false, nil
	case d.lagging:
		return false, nil
	case d.to.ID() != c.cluster.ID():
		return false, reason.Problemf(reason.SecretNotFound, "secret is reached through another connection than %s, so env cannot use it: give both the same, or leave secret out", c.workload)
	case !wholeKeys:
		return false, reason.Problemf(reason.KeyNotFound, "env can name only the Secret's own keys, and it has %s: add the path to keys", d.data.Describe())
	}
	return true, nil
}
