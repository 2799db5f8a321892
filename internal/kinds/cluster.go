package kinds

import (
	"cmp"
	"slices"

	"github.com/functionkyma/function-kyma/apis/v1alpha1"
	"github.com/functionkyma/function-kyma/internal/btp"
	"github.com/functionkyma/function-kyma/internal/cluster"
	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/stored"
)

const (
	// probeName is a ServiceInstance that no one has. To be told so proves that
	// the operator is installed and that the kubeconfig may ask.
	probeName = "function-kyma-access-check"
	// maxProbes bounds the namespaces in which that is tried.
	maxProbes = 10
)

// register checks that a KymaCluster's connection works.
func (*Adapter) register(p *plan.Plan) {
	spec, connection := specOf[v1alpha1.ClusterSpec](p), cluster.ConnectionOf(p.XR.Body)
	cluster.Validate(connection, p.XR, specPath, &p.Faults)
	cluster.ValidateRef(spec.ClusterIDConfigMapRef, specPath.Child("clusterIdConfigMapRef"), &p.Faults)
	namespaces := grantedNamespaces(spec.Grants, &p.Faults)

	e, status := p.Entry(stored.ConnectionEntry, specPath), statusOf[v1alpha1.ClusterStatus](p)
	if c, problem := cluster.Registered(e, p.XR.Body); !e.Report(problem) {
		id, problem := btp.ClusterID(e, c, nil)
		status.ClusterID = cmp.Or(id, status.ClusterID)
		if namespaces == nil {
			namespaces = []string{"default"}
		}
		for _, namespace := range namespaces[:min(len(namespaces), maxProbes)] {
			probe := cluster.Query{Name: stored.AccessCheck(namespace), Target: btp.InstanceKind.At(namespace, probeName)}
			problem = cmp.Or(problem, c.Read(e, probe).Problem)
		}
		e.Report(problem)
	}
	e.Finish()
	p.Listed = true
	setStatus(p, status)
}

// grantedNamespaces checks the grants' namespaces, and lists those in the cluster.
func grantedNamespaces(grants []v1alpha1.Grant, faults *fault.List) []string {
	var all []string
	for i, grant := range grants {
		for name, list := range map[string][]string{"claimNamespaces": grant.ClaimNamespaces, "namespaces": grant.Namespaces} {
			for j, namespace := range list {
				if namespace != "*" {
					faults.Namespace(specPath.Child("grants").Index(i).Child(name).Index(j), namespace)
				}
			}
		}
		if grant.Namespaces == nil {
			all = append(all, grant.ClaimNamespaces...)
		}
		all = append(all, grant.Namespaces...)
	}
	slices.Sort(all)
	if all = slices.DeleteFunc(slices.Compact(all), func(n string) bool { return n == "*" || n == "" }); len(all) == 0 {
		return nil
	}
	return all
}
