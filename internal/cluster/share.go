package cluster

import (
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/object"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/usage"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// provider-kubernetes opens its watches on a cluster once for each ProviderConfig. So a
// KymaCluster composes one for the Objects of each scope, and its claims share those.
//
// A claim still knows the cluster by the ProviderConfig that it would compose. So which one
// its Objects use decides nothing else, and may change at any time.

// offer composes both, under one name.
func (k kubeconfig) offer(e *plan.Entry) (Cluster, *reason.Problem) {
	secret, problem := k.secret(e)
	if problem != nil {
		return Cluster{}, problem
	}
	c := k.composeFor(e, secret)
	m := object.KubeconfigConfig(object.ClusterConfigKind.At("", c.connection.Name), secret, k.key)
	if left := e.LeftBehind(m.Ref()); left != nil && left.Abandoned {
		left.TakeBack(&m)
	}
	k.declare(e, stored.ClusterProviderConfig(k.origin, k.key), m, secret)
	return c, nil
}

// shareOrCompose gives a claim the KymaCluster's ProviderConfig, unless it has one of its own.
// Any other XR composes its own.
func (k kubeconfig) shareOrCompose(e *plan.Entry, kymaCluster *structpb.Struct) (Cluster, *reason.Problem) {
	name, namespaced := k.configName(), e.XR.Namespaced()
	own := object.Config{Kind: object.KindProviderConfig, Name: e.XR.ChildName(name)}.Defaulted(namespaced)
	if !e.SharesConfigs || e.Observed(name) != nil || e.HasObject(using(own)) {
		return k.compose(e)
	}
	kind := object.ConfigKind(false)
	if namespaced {
		kind = object.ClusterConfigKind
	}
	offered := kind.At("", stored.IdentityOf(kymaCluster, kube.Ref{}).ChildName(name))
	c := Cluster{connection: own, shared: object.ConfigOf(offered, namespaced), holder: usage.End{Name: "shared-provider-config", Ref: offered}, poll: DefaultPollInterval}
	if e.HasObject(using(c.shared)) {
		// It looks no more. Crossplane watches what is required, and the status changes with each user.
		if _, problem := k.secret(e); problem != nil {
			return Cluster{}, problem
		}
		return c, nil
	}

	// This is asked for along with the Secret, as Crossplane allows six calls.
	config, fetched := e.Require(offered)
	if _, problem := k.secret(e); problem != nil {
		return Cluster{}, problem
	}
	switch {
	case !fetched:
		return Cluster{}, plan.Fetching(offered)
	case config == nil && isCatchingUp(kymaCluster):
		return Cluster{}, reason.Problemf(reason.Waiting, "waits for %s to compose its %s: if this lasts, ask the platform team to see its conditions", kube.RefOf(kymaCluster), kind.Kind)
	case config == nil, kube.Deleting(config), kube.Deleting(kymaCluster):
		return k.compose(e)
	}
	return c, nil
}

func using(config object.Config) func(object.Object) bool {
	return func(o object.Object) bool { return o.Config == config }
}

// isCatchingUp reports whether a KymaCluster has yet to act on what a claim has just seen. One from a
// file never does. Nor may one that is paused, invalid or being deleted hold up a rotation.
func isCatchingUp(kymaCluster *structpb.Struct) bool {
	ready, synced := kube.ConditionOf(kymaCluster, "Ready"), kube.ConditionOf(kymaCluster, "Synced")
	live := wire.String(kymaCluster, "metadata", "resourceVersion") != "" && !kube.Deleting(kymaCluster)
	// Crossplane gives conditions the generation at the end of a reconcile, so they can pass for current
	// after an edit. Each release that shares sets this condition, and gets there for sure.
	shares := kube.ConditionOf(kymaCluster, reason.ConditionLimited).Status != ""
	return live && synced.Status != "False" && (shares || !ready.True() || !ready.Current)
}
