package cluster

import (
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/object"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/usage"
)

// DeclareAnywhere declares a resource of the control plane that is cluster-scoped, or in
// any namespace, with no check of who owns it. A namespaced XR can compose that only through an
// Object, with provider-kubernetes' own rights. Watched is true if that Object must show
// the resource's readiness at once.
func DeclareAnywhere(e *plan.Entry, name string, m kube.Manifest, watched bool) (usage.End, *reason.Problem) {
	if !e.XR.Namespaced() {
		return e.Declare(name, m), nil
	}
	c, o := through(e.Shared().Declare(stored.ControlPlaneConfig, object.OwnClusterConfig()), e.XR), objectNamed(e, name)
	spec := object.Observing(c.config(), m)
	if spec.Manage(o, true, true); watched {
		spec.FollowReadiness()
	}
	composed := e.Declare(name, spec.Manifest(true, c.poll))
	e.Use(composed, c.Needs()...)
	if o.Synced.Failed() {
		return composed, o.Failure()
	}
	return composed, nil
}
