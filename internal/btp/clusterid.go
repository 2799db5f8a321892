package btp

import (
	"cmp"
	"strings"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/cluster"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// Where Kyma keeps the ID by which BTP knows the cluster.
const (
	configNamespace = "kyma-system"
	configName      = "sap-btp-operator-config"
	clusterIDKey    = "CLUSTER_ID"
)

// ClusterIDConfigMap applies the defaults to a reference, which may be nil.
func ClusterIDConfigMap(ref *v1beta1.ObjectRef) kube.Ref {
	if ref == nil {
		return kube.ConfigMapRef(configNamespace, configName)
	}
	return kube.ConfigMapRef(cmp.Or(ref.Namespace, configNamespace), ref.Name)
}

// ClusterID reads the ID by which BTP knows a cluster. Ref may be nil.
func ClusterID(e *plan.Entry, c cluster.Cluster, ref *v1beta1.ObjectRef) (string, *reason.Problem) {
	target := ClusterIDConfigMap(cmp.Or(ref, c.IDSource))
	const advice = "point clusterIdConfigMapRef at the BTP operator's ConfigMap, in the mapping or in the KymaCluster that kymaClusterRef names"
	r := c.Read(e.Shared(), cluster.Query{
		Name:     stored.ClusterIDReader(c.ID(), target),
		Target:   target,
		IfAbsent: reason.Problemf(reason.ClusterIDNotFound, "%s does not exist: install the BTP operator, or %s", target, advice),
	})
	if r.Problem != nil {
		return "", r.Problem
	}
	id := strings.TrimSpace(wire.String(r.Live, "data", clusterIDKey))
	if id == "" {
		return "", reason.Problemf(reason.ClusterIDNotFound, "%s has no %s: %s", target, clusterIDKey, advice)
	}
	return id, nil
}
