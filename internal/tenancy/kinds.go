package tenancy

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/apis/v1alpha1"
	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/btp"
	"github.com/functionkyma/function-kyma/internal/delivery"
	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
)

var (
	spec        = field.NewPath("spec")
	forProvider = spec.Child("forProvider")
)

// Instance returns why a KymaServiceInstance may not be acted on, or nil.
func Instance(p *plan.Plan, in v1alpha1.InstanceSpec) *reason.Problem {
	return check(p, func(g *guard) {
		s := g.site(&in.Cluster, spec)
		s.namespace(forProvider.Child("namespace"), in.ForProvider.Namespace)
		s.reach(forProvider.Child("btpAccessCredentialsSecret"), accessSecrets, in.ForProvider.BTPAccessCredentialsSecret)
	})
}

// Binding returns why a KymaServiceBinding may not be acted on, or nil.
func Binding(p *plan.Plan, in v1alpha1.BindingSpec) *reason.Problem {
	return check(p, func(g *guard) {
		s := g.site(&in.Cluster, spec)
		s.namespace(forProvider.Child("namespace"), in.ForProvider.Namespace)
		// The operator asks for no consent from the instance's namespace.
		s.namespace(forProvider.Child("serviceInstanceNamespace"), cmp.Or(in.ForProvider.ServiceInstanceNamespace, in.ForProvider.Namespace))
		g.deliveries(in.Deliveries)
	})
}

// ClassClaim returns why a ClassClaim may not be acted on, or nil. What its
// class names is the platform team's.
func ClassClaim(p *plan.Plan, in v1alpha1.ClassClaimSpec) *reason.Problem {
	return check(p, func(g *guard) { g.deliveries(in.Deliveries) })
}

// Mapping returns why a KymaInstanceMapping may not be acted on, or nil.
func Mapping(p *plan.Plan, in v1alpha1.MappingSpec) *reason.Problem {
	return check(p, func(g *guard) {
		m := in.ForProvider
		s := g.site(&m.Cluster, forProvider)
		ownAdmin := s.admin(m.MappingSpec)
		// What a claim's own admin credentials can map, it could map without us.
		byID := func(path *field.Path, r reach, id string) {
			if !ownAdmin {
				s.reach(path, r, id)
			}
		}
		byRef := func(path *field.Path, r reach, ref *v1beta1.NameRef) {
			if ref != nil {
				s.reach(path, r, ref.Name)
			}
		}

		databaseNamespace := ""
		if ref := m.ServiceInstanceRef; ref != nil {
			databaseNamespace = ref.Namespace
			s.namespace(forProvider.Child("serviceInstanceRef", "namespace"), ref.Namespace)
		}
		byID(forProvider.Child("serviceInstanceID"), databases, m.ServiceInstanceID)
		byRef(forProvider.Child("btpServiceInstanceRef"), databases, m.BTPServiceInstanceRef)

		switch cf := m.CloudFoundry; {
		case cf != nil:
			s.cloudFoundry(*cf, ownAdmin)
		case m.Subaccount != nil:
			byID(forProvider.Child("subaccount", "id"), mappingTargets, m.Subaccount.ID)
			byRef(forProvider.Child("subaccount", "ref"), mappingTargets, m.Subaccount.Ref)
		case m.AllNamespaces:
			s.need(forProvider.Child("allNamespaces"), "all of "+s.String(), "allNamespaces", func(g v1alpha1.Grant) bool { return g.AllNamespaces })
		default:
			s.namespace(forProvider.Child("targetNamespace"), cmp.Or(m.TargetNamespace, databaseNamespace))
		}
		s.configMap(m.ClusterIDConfigMapRef, ownAdmin)
	})
}

// cloudFoundry checks an org, or a space as org/space. A grant of the org covers
// the IDs of its spaces, but no Space resource: that could be any org's.
func (s site) cloudFoundry(cf v1beta1.CloudFoundryTarget, ownAdmin bool) {
	if ownAdmin && cf.OrgRef == nil && cf.SpaceRef == nil {
		return
	}
	org := cf.OrgID
	if cf.OrgRef != nil {
		org = cf.OrgRef.Name
	}
	target := org
	if cf.SpaceRef != nil {
		target += "/" + cf.SpaceRef.Name
	} else if cf.SpaceID != nil {
		target += "/" + *cf.SpaceID
	}
	s.need(forProvider.Child("cloudFoundry"), strconv.Quote(target), mappingTargets.name, func(g v1alpha1.Grant) bool {
		return lists(g.MappingTargets, target) || cf.SpaceRef == nil && lists(g.MappingTargets, org)
	})
}

// admin checks where the admin credentials come from and go to, and reports
// whether they are the claim's own.
func (s site) admin(m v1beta1.MappingSpec) (own bool) {
	if m.CredentialsSecretNamespace != inventory.DefaultSecretNamespace {
		s.reach(forProvider.Child("credentialsSecretNamespace"), secretNamespaces, m.CredentialsSecretNamespace)
	}
	if ref := m.AdminBindingRef; ref != nil {
		own = s.owns(ref.Namespace)
		s.namespace(forProvider.Child("adminBindingRef", "namespace"), ref.Namespace)
	}
	if ref := m.AdminCredentialsSecretRef; ref != nil {
		if own = cmp.Or(ref.Namespace, s.home) == s.home; !own {
			s.reach(forProvider.Child("adminCredentialsSecretRef"), adminSecrets, ref.Namespace+"/"+ref.Name)
		}
	}
	return own
}

// configMap checks the source of CLUSTER_ID. With one that it can write, a
// claim could have someone else's database mapped to any cluster.
func (s site) configMap(ref *v1beta1.ObjectRef, ownAdmin bool) {
	target := btp.ClusterIDConfigMap(ref)
	if target != btp.ClusterIDConfigMap(nil) && (!ownAdmin || !s.owns(target.Namespace)) {
		s.reach(forProvider.Child("clusterIdConfigMapRef"), configMaps, target.Namespace+"/"+target.Name)
	}
}

func (g *guard) deliveries(deliveries map[string]v1beta1.DeliverySpec) {
	for _, key := range slices.Sorted(maps.Keys(deliveries)) {
		d, path := deliveries[key], fault.Key(spec.Child("deliveries"), key)
		if d.Secret != nil {
			g.target(d.Secret.Target, path.Child("secret"))
		}
		if d.ConfigMap != nil {
			g.target(*d.ConfigMap, path.Child("configMap"))
		}
	}
}

// target refuses a new claim as a whole. After that a selector is checked for
// each cluster, as one that comes to match must not stop the others' rotation.
func (g *guard) target(t v1beta1.Target, path *field.Path) {
	if t.ClusterSelector == nil {
		g.site(t.Cluster, path.Child("cluster")).namespace(path.Child("namespace"), t.Namespace)
		return
	}
	if len(g.p.Items) == 0 {
		selected, problem := delivery.Select(g.p, t.ClusterSelector)
		g.refuse(problem)
		for _, body := range selected {
			g.refuse(Selected(g.p, path, kube.RefOf(body).Name, t.Namespace))
		}
	}
}

// Selected returns why a claim's delivery may not go to a namespace of a
// KymaCluster that its selector matches, or nil. Path is that of the target.
func Selected(p *plan.Plan, path *field.Path, kymaCluster, namespace string) *reason.Problem {
	return check(p, func(g *guard) {
		named := &v1beta1.Cluster{KymaRefs: v1beta1.KymaRefs{KymaClusterRef: &v1beta1.NameRef{Name: kymaCluster}}}
		g.site(named, path.Child("clusterSelector")).namespace(path.Child("namespace"), namespace)
	})
}
