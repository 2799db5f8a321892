// Package tenancy checks what a claim names against what it was granted. The
// function acts with Crossplane's rights, so no one else would.
package tenancy

import (
	"cmp"
	"fmt"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/apis/v1alpha1"
	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/cluster"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/wire"
)

const anything = "*"

// A guard checks one claim, and remembers the first refusal. It reads nothing
// but KymaClusters and what is in the claim's own namespace.
type guard struct {
	p       *plan.Plan
	home    string
	refusal *reason.Problem
}

// check runs checks on a claim. An XR without one is the platform team's.
func check(p *plan.Plan, checks func(*guard)) *reason.Problem {
	if p.XR.Claim.Name == "" {
		return nil
	}
	g := &guard{p: p, home: p.XR.Claim.Namespace}
	checks(g)
	return g.refusal
}

func (g *guard) refuse(p *reason.Problem) { g.refusal = cmp.Or(g.refusal, p) }

// A site is a cluster as a claim names it.
type site struct {
	*guard
	connection v1beta1.Cluster
	// ownKubeconfig is true if the claim brings its own rights to the cluster.
	ownKubeconfig bool
}

func (g *guard) site(connection *v1beta1.Cluster, path *field.Path) site {
	s := site{guard: g}
	if connection != nil {
		s.connection = *connection
	}
	if ref := s.connection.KymaConnectionRef; ref != nil {
		secret, key := cluster.Kubeconfig(ref, g.home)
		if s.ownKubeconfig = secret.Namespace == g.home; s.ownKubeconfig {
			g.refuse(selfContained(g.p, secret, key))
		}
	}
	if !s.local() && !s.ownKubeconfig {
		s.need(path, s.String(), "claimNamespaces", func(v1alpha1.Grant) bool { return true })
	}
	return s
}

func (s site) local() bool { return s.connection == v1beta1.Cluster{} }

// owns reports whether the claim needs no one's grant for a namespace.
func (s site) owns(namespace string) bool {
	return s.ownKubeconfig || s.local() && cmp.Or(namespace, s.home) == s.home
}

// String names the cluster. It is equal for equal connections.
func (s site) String() string { return describe(s.connection, s.home) }

func describe(c v1beta1.Cluster, defaultNamespace string) string {
	switch {
	case c.KymaClusterRef != nil:
		return "KymaCluster " + c.KymaClusterRef.Name
	case c.ProviderConfigRef != nil:
		return "the cluster of ProviderConfig " + c.ProviderConfigRef.Name
	case c.KymaConnectionRef != nil:
		secret, key := cluster.Kubeconfig(c.KymaConnectionRef, defaultNamespace)
		return fmt.Sprintf("the cluster of %s (key %s)", secret, key)
	case c.KymaEnvironmentBindingRef != nil:
		return "the cluster of KymaEnvironmentBinding " + c.KymaEnvironmentBindingRef.Name
	}
	return "this cluster"
}

// registrations returns the KymaCluster that the claim names, or else those
// that register the connection which it names.
func (s site) registrations() ([]*structpb.Struct, *reason.Problem) {
	if ref := s.connection.KymaClusterRef; ref != nil {
		body, problem := s.p.Fetch(cluster.KymaCluster.At("", ref.Name), reason.KymaClusterNotFound, "ask the platform team for it, or correct kymaClusterRef in a new claim")
		return []*structpb.Struct{body}, problem
	}
	all, fetched := s.p.RequireAll(cluster.KymaCluster, nil)
	if !fetched {
		return nil, reason.Problemf(reason.Waiting, "waits for Crossplane to list the KymaClusters")
	}
	if all == nil {
		s.p.Expect(plan.Expectation{Ref: cluster.KymaCluster, Else: reason.NotGranted, Spec: s.connection})
	}
	return slices.DeleteFunc(all, func(body *structpb.Struct) bool { return describe(*cluster.ConnectionOf(body), "") != s.String() }), nil
}

// need refuses the claim unless one of its grants for the site allows what.
// List is the field of a grant that would.
func (s site) need(path *field.Path, what, list string, allows func(v1alpha1.Grant) bool) {
	s.needFor(path.String()+" names "+what, list, allows)
}

// needFor is need with the start of its message.
func (s site) needFor(asked, list string, allows func(v1alpha1.Grant) bool) {
	registrations, problem := s.registrations()
	if problem != nil {
		s.refuse(problem)
		return
	}
	for _, body := range registrations {
		for _, grant := range wire.Read[v1alpha1.ClusterSpec](wire.Struct(body, "spec")).Grants {
			if lists(grant.ClaimNamespaces, s.home) && allows(grant) {
				return
			}
		}
	}
	s.refuse(reason.Problemf(reason.NotGranted, "%s, which is not granted to claims in %s: ask the platform team to add it to a KymaCluster's grants (%s)", asked, s.home, list))
}

func lists(list []string, value string) bool {
	return slices.Contains(list, value) || slices.Contains(list, anything)
}

// namespace checks the use of a namespace, which defaults to the claim's.
func (s site) namespace(path *field.Path, namespace string) {
	verb := "names"
	if namespace == "" {
		namespace, verb = s.home, "is left out, and so defaults to"
	}
	if s.owns(namespace) {
		return
	}
	s.needFor(fmt.Sprintf("%s %s the namespace %s in %s", path, verb, namespace, s), "namespaces", func(g v1alpha1.Grant) bool {
		return lists(g.Namespaces, namespace) || g.Namespaces == nil && namespace == s.home
	})
}

// A reach is a list in a grant, for a field that reaches beyond a namespace.
type reach struct {
	name string
	of   func(v1alpha1.Grant) []string
}

var (
	accessSecrets    = reach{"btpAccessCredentialsSecrets", func(g v1alpha1.Grant) []string { return g.BTPAccessCredentialsSecrets }}
	secretNamespaces = reach{"credentialsSecretNamespaces", func(g v1alpha1.Grant) []string { return g.CredentialsSecretNamespaces }}
	adminSecrets     = reach{"adminCredentialsSecrets", func(g v1alpha1.Grant) []string { return g.AdminCredentialsSecrets }}
	configMaps       = reach{"clusterIdConfigMaps", func(g v1alpha1.Grant) []string { return g.ClusterIDConfigMaps }}
	databases        = reach{"databases", func(g v1alpha1.Grant) []string { return g.Databases }}
	mappingTargets   = reach{"mappingTargets", func(g v1alpha1.Grant) []string { return g.MappingTargets }}
)

// reach checks a value, if it is set, against its own list in the grants.
func (s site) reach(path *field.Path, r reach, value string) {
	if value != "" {
		s.need(path, fmt.Sprintf("%q", value), r.name, func(g v1alpha1.Grant) bool { return lists(r.of(g), value) })
	}
}
