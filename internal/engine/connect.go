package engine

import (
	"cmp"
	"fmt"
	"time"

	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/btp"
	"github.com/functionkyma/function-kyma/internal/cluster"
	"github.com/functionkyma/function-kyma/internal/document"
	"github.com/functionkyma/function-kyma/internal/expr"
	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/tenancy"
	"github.com/functionkyma/function-kyma/internal/wire"
)

const minPollInterval = time.Second

// A connectionKey is a v1beta1.Cluster that can be compared.
type connectionKey struct {
	providerConfig                  v1beta1.ProviderConfigRef
	kubeconfig                      v1beta1.KymaConnectionRef
	environmentBinding, kymaCluster v1beta1.NameRef
	selected                        bool
}

type connection struct {
	cluster cluster.Cluster
	problem *reason.Problem
}

func keyOf(spec *v1beta1.Cluster) connectionKey {
	if spec == nil {
		return connectionKey{}
	}
	return connectionKey{deref(spec.ProviderConfigRef), deref(spec.KymaConnectionRef), deref(spec.KymaEnvironmentBindingRef), deref(spec.KymaClusterRef), false}
}

func (k connectionKey) String() string {
	return fmt.Sprint(k.providerConfig, k.kubeconfig, k.environmentBinding, k.kymaCluster)
}

func deref[T any](p *T) (v T) {
	if p != nil {
		v = *p
	}
	return v
}

// connect resolves each connection once.
func (r *run) connect(e *plan.Entry, spec *v1beta1.Cluster) (cluster.Cluster, *reason.Problem) {
	return r.once(keyOf(spec), func() (cluster.Cluster, *reason.Problem) { return cluster.Connect(e, spec) })
}

// reach is connect for a KymaCluster that a selector has matched. Those that register
// one connection are one cluster.
func (r *run) reach(e *plan.Entry, kymaCluster *structpb.Struct) (cluster.Cluster, *reason.Problem) {
	key := keyOf(cluster.ConnectionOf(kymaCluster, r.XR.System))
	key.selected = true
	return r.once(key, func() (cluster.Cluster, *reason.Problem) { return cluster.Registered(e, kymaCluster) })
}

func (r *run) once(key connectionKey, connect func() (cluster.Cluster, *reason.Problem)) (cluster.Cluster, *reason.Problem) {
	if r.options.Hold != nil {
		return cluster.Cluster{}, r.options.Hold
	}
	c, ok := r.connections[key]
	if !ok {
		c.cluster, c.problem = connect()
		r.connections[key] = c
	}
	return c.cluster, c.problem
}

// clusterSpec returns the entry's own connection, or else the input's.
func (v *evaluation) clusterSpec() (spec *v1beta1.Cluster, known bool) {
	if v.connection.evaluated {
		return v.connection.spec, v.connection.known
	}
	path := v.d.Path.Child("cluster")
	v.connecting = true
	value := v.eval(wire.Get(v.d.Fields, "cluster"), path)
	v.connecting = false
	if wire.Absent(value) && !v.gaps.IsUnknown(path) {
		spec = v.defaults.Cluster
		v.gaps.Inherit(path, &v.defaultGaps, v.options.Path.Child("cluster"))
	} else {
		// A fault in it is reported with those of the entry's other fields.
		spec = leniently[*v1beta1.Cluster](v, value, path)
	}
	v.connection.spec, v.connection.known, v.connection.evaluated = spec, !v.gaps.IsUnknown(path), true
	return spec, v.connection.known
}

// followsInstance reports whether the entry is a binding in its instance's cluster.
func (v *evaluation) followsInstance() (instance State, follows bool) {
	instance, follows = v.parent()
	return instance, follows && v.d.Kind == document.Bindings && wire.Get(v.d.Fields, "cluster") == nil
}

// cluster reaches the entry's cluster.
func (v *evaluation) cluster() (cluster.Cluster, *reason.Problem) {
	if v.refusal != nil {
		return cluster.Cluster{}, v.refusal
	}
	if instance, follows := v.followsInstance(); follows {
		if c := instance.Service.Cluster; c != nil {
			return *c, nil
		}
		return cluster.Cluster{}, v.whyHeld()
	}
	spec, known := v.clusterSpec()
	if !known || v.gaps.IsUnknown(v.d.Path.Child("cluster")) {
		return cluster.Cluster{}, v.whyHeld()
	}
	if v.Confined && v.options.Hold == nil {
		// An expression can read cluster.id before the entry is checked.
		if problem := tenancy.Connection(v.Plan, v.connectionPlace()); problem != nil {
			return cluster.Cluster{}, problem
		}
	}
	c, problem := v.connect(v.e, spec)
	return c.PolledEvery(v.defaults.PollInterval), problem
}

// ownCluster returns the certainty of the entry's cluster.
func (v *evaluation) ownCluster() lifecycle.Certainty {
	if instance, follows := v.followsInstance(); follows {
		return v.inherited(instance, instance.intent.Aim.Cluster.Certainty)
	}
	spec, _ := v.clusterSpec()
	return v.clusterCertainty("cluster", spec)
}

// provideClusterID makes the variable cluster, which is as sure as the cluster is.
func (v *evaluation) provideClusterID(path *field.Path) bool {
	if v.connecting {
		v.Faults.Add(path, "cannot read cluster.id, as it says which cluster that is: write it out, or read it from xr")
		return false
	}
	c, problem := v.cluster()
	var id string
	if problem == nil {
		id, problem = btp.ClusterID(v.e, c, nil)
	}
	if problem == nil && v.ownCluster() != lifecycle.Sure && v.guess != nil {
		v.gaps.AddGuess(path, *v.guess)
	}
	v.blocked = cmp.Or(v.blocked, problem)
	v.scope.Variables[expr.Cluster] = wire.Value(map[string]string{"id": id})
	return problem == nil
}

func (r *run) validateDefaults(d v1beta1.Defaults, path *field.Path, faults *fault.List) {
	cluster.Validate(d.Cluster, r.XR, path.Child("cluster"), faults)
	faults.Namespace(path.Child("namespace"), d.Namespace)
	faults.Duration(path.Child("pollInterval"), d.PollInterval, minPollInterval)
}
