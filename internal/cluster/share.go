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

// offer composes both, under one name.
func (k kubeconfig) offer(e *plan.Entry) Cluster {
	c := k.compose(e)
	m := object.KubeconfigConfig(object.ClusterConfigKind.At("", c.config.Name), k.secret, k.key)
	if left := e.LeftBehind(m.Ref()); left != nil && left.Abandoned {
		left.TakeBack(&m)
	}
	k.declare(e, stored.ClusterProviderConfig(k.origin, k.key), m)
	return c
}

// shareOrCompose stays with the ProviderConfig that the XR has used so far. A claim that
// has used none shares the KymaCluster's, and any other XR composes its own.
func (k kubeconfig) shareOrCompose(e *plan.Entry, kymaCluster *structpb.Struct) (Cluster, *reason.Problem) {
	if !e.SharesConfigs {
		return k.compose(e), nil
	}
	name, kind := stored.ProviderConfig(k.origin, k.key), object.ConfigKind(false)
	if e.XR.Namespaced() {
		kind = object.ClusterConfigKind
	}
	shared := through(usage.End{Name: "shared-provider-config", Ref: kind.At("", stored.IdentityOf(kymaCluster, kube.Ref{}).ChildName(name))}, e.XR)
	own := object.Config{Kind: object.KindProviderConfig, Name: e.XR.ChildName(name)}.Defaulted(e.XR.Namespaced())

	// What manages comes first. A claim that is applied anew starts to observe before it
	// learns of an Object that was left behind, and can take that back only the way it came.
	switch {
	case e.ManagesThrough(shared.config):
		return shared, nil
	case e.ManagesThrough(own), e.Observed(name) != nil:
		return k.compose(e), nil
	case e.ObservesThrough(shared.config):
		return shared, nil
	}

	// Only a new claim looks. Crossplane watches what is required, and the ProviderConfig's
	// status changes with each of its users.
	switch config, fetched := e.Require(shared.holder.Ref); {
	case !fetched:
		return Cluster{}, plan.Fetching(shared.holder.Ref)
	case config == nil && isCatchingUp(kymaCluster):
		return Cluster{}, reason.Problemf(reason.Waiting, "waits for %s to compose its %s: if this lasts, ask the platform team to see its conditions", kube.RefOf(kymaCluster), kind.Kind)
	case config == nil, kube.Deleting(config), kube.Deleting(kymaCluster):
		return k.compose(e), nil
	}
	return shared, nil
}

// isCatchingUp reports whether a KymaCluster has yet to act on what a claim has just seen. One
// from a file never does, nor one that is paused, invalid or being deleted.
func isCatchingUp(kymaCluster *structpb.Struct) bool {
	ready, synced := kube.ConditionOf(kymaCluster, "Ready"), kube.ConditionOf(kymaCluster, "Synced")
	live := wire.String(kymaCluster, "metadata", "resourceVersion") != "" && !kube.Deleting(kymaCluster)
	return live && synced.Status != "False" && (!ready.True() || !ready.Current)
}
