// Package tenancy checks what a team names against what it was granted. The
// function acts with Crossplane's rights, so no one else would.
package tenancy

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/apis/v1alpha1"
	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/cluster"
	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/object"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/wire"
)

const anything = "*"

// A guard checks one XR, and remembers the first refusal. It reads nothing
// but KymaClusters and what is in the team's own namespace.
type guard struct {
	p       *plan.Plan
	home    string
	refusal *reason.Problem
}

// check runs checks on a team's XR. The platform team needs no grant.
func check(p *plan.Plan, checks func(*guard)) *reason.Problem {
	if !p.XR.Requester.IsTeam() {
		return nil
	}
	g := &guard{p: p, home: p.XR.Requester.Namespace}
	checks(g)
	return g.refusal
}

// Enforceable returns why an XR of the platform team's own Composition cannot be held to
// grants, or nil. To let it pass would make enforceGrants promise what it does not do.
func Enforceable(xr inventory.XR) *reason.Problem {
	switch {
	case !xr.Requester.IsTeam():
		return reason.Problemf(reason.NotGranted, "enforceGrants needs a namespace to go by, and %s has none: make it through a claim, or make its XRD namespaced", xr.Ref)
	case xr.Namespaced() && !strings.HasPrefix(xr.Owner, xr.GroupKind()+"/"+xr.Namespace+"/"):
		// Its owner marks would be those of that namespace.
		return reason.Problemf(reason.NotGranted, "%s names another namespace than its own in the label %s: remove that label", xr.Ref, kube.LabelClaimNamespace)
	}
	return nil
}

// A Place is where an instance, a binding or a mapping is to be.
type Place struct {
	// Connection is nil or empty for the cluster that Crossplane runs in.
	Connection *v1beta1.Cluster
	// Namespace defaults to the team's.
	Namespace string
	// ConnectionPath and Path are where the connection and the other fields are written.
	ConnectionPath, Path *field.Path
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
		s.need(path, s.String(), "claimNamespaces", func(grant) bool { return true })
	}
	return s
}

func (s site) local() bool { return s.connection == v1beta1.Cluster{} }

// owns reports whether the claim needs no one's grant for a namespace.
func (s site) owns(namespace string) bool {
	return s.ownKubeconfig || s.local() && cmp.Or(namespace, s.home) == s.home
}

// String names the cluster. It is equal for equal connections.
func (s site) String() string {
	if ref := s.connection.ProviderConfigRef; ref != nil && ref.Kind == object.KindProviderConfig && s.p.XR.Namespaced() {
		// That is one in the team's namespace, which no KymaCluster can register. It
		// may be another XR's, with the platform team's kubeconfig or the provider's own rights.
		return "the cluster of ProviderConfig " + s.home + "/" + ref.Name
	}
	return describe(s.connection, s.home)
}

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

// A grant is one of those for the team.
type grant struct {
	v1alpha1.Rights
	// cluster is the connection that its KymaCluster registers.
	cluster string
}

// registrations returns the KymaCluster that the claim names, or else those
// that register the connection which it names.
func (s site) registrations() ([]*structpb.Struct, *reason.Problem) {
	if ref := s.connection.KymaClusterRef; ref != nil {
		body, problem := s.p.Fetch(cluster.KymaCluster.At("", ref.Name), reason.KymaClusterNotFound, "ask the platform team for it, or correct kymaClusterRef in a new claim")
		return []*structpb.Struct{body}, problem
	}
	all, problem := allClusters(s.p)
	return slices.DeleteFunc(all, func(body *structpb.Struct) bool { return registered(s.p, body) != s.String() }), problem
}

func allClusters(p *plan.Plan) ([]*structpb.Struct, *reason.Problem) {
	all, fetched := p.RequireAll(cluster.KymaCluster, nil)
	if !fetched {
		return nil, reason.Problemf(reason.Waiting, "waits for Crossplane to list the KymaClusters")
	}
	return all, nil
}

func registered(p *plan.Plan, kymaCluster *structpb.Struct) string {
	return describe(*cluster.ConnectionOf(kymaCluster, p.XR.System), "")
}

// rightsOf returns what a KymaCluster grants to a namespace, with the defaults applied.
func rightsOf(kymaCluster *structpb.Struct, home string) (all []v1alpha1.Rights) {
	for _, g := range wire.Read[v1alpha1.ClusterSpec](wire.Struct(kymaCluster, "spec")).Grants {
		if g.Namespaces == nil {
			g.Namespaces = []string{home}
		}
		if lists(g.ClaimNamespaces, home) {
			all = append(all, g.Rights)
		}
	}
	return all
}

// grants returns the team's grants for the site. If they cannot be read, it is refused.
func (s site) grants() (all []grant) {
	registrations, problem := s.registrations()
	if s.refuse(problem); problem != nil {
		return nil
	}
	for _, body := range registrations {
		for _, rights := range rightsOf(body, s.home) {
			all = append(all, grant{rights, registered(s.p, body)})
		}
	}
	return all
}

// need refuses the claim unless one of its grants for the site allows what.
// List is the field of a grant that would.
func (s site) need(path *field.Path, what, list string, allows func(grant) bool) {
	s.needFor(path.String()+" names "+what, list, allows)
}

// needFor is need with the start of its message.
func (s site) needFor(asked, list string, allows func(grant) bool) {
	if slices.ContainsFunc(s.grants(), allows) {
		return
	}
	if s.connection.KymaClusterRef == nil {
		if all, problem := allClusters(s.p); all == nil && problem == nil {
			s.p.Expect(plan.Expectation{Ref: cluster.KymaCluster, Else: reason.NotGranted, Spec: s.connection})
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
	s.needFor(fmt.Sprintf("%s %s the namespace %s in %s", path, verb, namespace, s), "namespaces", func(g grant) bool { return lists(g.Namespaces, namespace) })
}

// A reach is a list in a grant, for a field that reaches beyond a namespace.
type reach struct {
	name string
	of   func(grant) []string
}

var (
	accessSecrets    = reach{"btpAccessCredentialsSecrets", func(g grant) []string { return g.BTPAccessCredentialsSecrets }}
	secretNamespaces = reach{"credentialsSecretNamespaces", func(g grant) []string { return g.CredentialsSecretNamespaces }}
	adminSecrets     = reach{"adminCredentialsSecrets", func(g grant) []string { return g.AdminCredentialsSecrets }}
	configMaps       = reach{"clusterIdConfigMaps", func(g grant) []string { return g.ClusterIDConfigMaps }}
	databases        = reach{"databases", func(g grant) []string { return g.Databases }}
	mappingTargets   = reach{"mappingTargets", func(g grant) []string { return g.MappingTargets }}
)

// reach checks a value, if it is set, against its own list in the grants.
func (s site) reach(path *field.Path, r reach, value string) {
	if value != "" {
		s.need(path, fmt.Sprintf("%q", value), r.name, func(g grant) bool { return lists(r.of(g), value) })
	}
}
