package tenancy

import (
	"maps"
	"strings"

	"github.com/functionkyma/function-kyma/apis/v1alpha1"
	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/cluster"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// Review returns what the XR's namespace is granted, and nothing of other teams.
func Review(p *plan.Plan) (status v1alpha1.GrantReviewStatus, _ *reason.Problem) {
	all, problem := allClusters(p)
	var names []string
	for _, body := range all {
		c := v1alpha1.GrantedCluster{
			Name: kube.RefOf(body).Name, Grants: rightsOf(body, p.XR.Requester.Namespace),
			Labels: wire.Read[map[string]string](wire.Struct(body, "metadata", "labels")), ControlPlane: *cluster.ConnectionOf(body, p.XR.System) == v1beta1.Cluster{},
		}
		if maps.DeleteFunc(c.Labels, func(key, _ string) bool { return key == kube.LabelComposite }); len(c.Labels) == 0 {
			c.Labels = nil
		}
		if c.Grants != nil {
			status.Clusters, names = append(status.Clusters, c), append(names, c.Name)
		}
	}
	status.ClusterNames = strings.Join(names, ", ")
	return status, problem
}
