package kinds

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/functionkyma/function-kyma/apis/v1alpha1"
	"github.com/functionkyma/function-kyma/internal/btp"
	"github.com/functionkyma/function-kyma/internal/cluster"
	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/openapi"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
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
	spec, connection := specOf[v1alpha1.ClusterSpec](p), cluster.ConnectionOf(p.XR.Body, p.XR.System)
	cluster.Validate(connection, p.XR, specPath, &p.Faults)
	cluster.ValidateRef(spec.ClusterIDConfigMapRef, specPath.Child("clusterIdConfigMapRef"), &p.Faults)
	namespaces := grantedNamespaces(spec.Grants, &p.Faults)
	p.Conditions = append(p.Conditions, checkServices(spec.Grants, &p.Faults))

	e, status := p.Entry(stored.ConnectionEntry, specPath), statusOf[v1alpha1.ClusterStatus](p)
	if c, problem := cluster.Register(e); !e.Report(problem) {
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

// The reasons of the condition ServicesLimited.
const (
	servicesListed       reason.Reason = "ServicesListed"
	grantWithoutServices reason.Reason = "GrantWithoutServices"
)

// checkServices checks the grants' services, and says what those allow that list none.
func checkServices(grants []v1alpha1.Grant, faults *fault.List) plan.Condition {
	var open []string
	for i, grant := range grants {
		path := specPath.Child("grants").Index(i)
		if grant.Services == nil {
			open = append(open, fmt.Sprintf("%s (%s)", path, strings.Join(grant.ClaimNamespaces, ", ")))
		}
		for j, service := range grant.Services {
			if service.ParameterSchema != nil {
				openapi.CompileBounds(service.ParameterSchema, path.Child("services").Index(j).Child("parameterSchema"), faults)
			}
		}
	}
	if open == nil {
		return plan.Condition{Type: reason.ConditionLimited, Holds: true, Problem: reason.Problem{Reason: servicesListed}}
	}
	const listed = 5
	return plan.Condition{Type: reason.ConditionLimited, Problem: *reason.Problemf(grantWithoutServices,
		"%s: without services, claims of %s may create, import and bind any plan in any number, admin-api-access included, and the namespaced kinds none. List the services, or write services: [] for none.",
		reason.Quote(reason.List(open, listed)), v1alpha1.Group)}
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
