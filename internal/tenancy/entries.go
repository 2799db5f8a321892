package tenancy

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/btp"
	"github.com/functionkyma/function-kyma/internal/delivery"
	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
)

// This file goes through the fields of each kind of entry. Each exported function
// returns why the team may not have what it names, or nil.

// Connection checks only the cluster.
func Connection(p *plan.Plan, at Place) *reason.Problem {
	return check(p, func(g *guard) { g.site(at.Connection, at.ConnectionPath) })
}

// Instance checks all but the service, which an Allowance does.
func Instance(p *plan.Plan, at Place, in v1beta1.InstanceSpec) *reason.Problem {
	return check(p, func(g *guard) {
		s := g.site(at.Connection, at.ConnectionPath)
		s.namespace(at.Path.Child("namespace"), at.Namespace)
		s.reach(at.Path.Child("btpAccessCredentialsSecret"), accessSecrets, in.BTPAccessCredentialsSecret)
	})
}

// Binding checks all but the service, which an Allowance does.
func Binding(p *plan.Plan, at Place, in v1beta1.BindingSpec) *reason.Problem {
	return check(p, func(g *guard) {
		s := g.site(at.Connection, at.ConnectionPath)
		s.namespace(at.Path.Child("namespace"), at.Namespace)
		// The operator asks for no consent from the instance's namespace.
		s.namespace(at.Path.Child("serviceInstanceNamespace"), cmp.Or(in.ServiceInstanceNamespace, at.Namespace))
	})
}

// A Database is the instance entry that a mapping names.
type Database struct {
	Place
	ID string
}

// Mapping checks a mapping. Database is nil unless that names an entry.
func Mapping(p *plan.Plan, at Place, m v1beta1.Mapping, database *Database) *reason.Problem {
	return check(p, func(g *guard) {
		s := g.site(at.Connection, at.ConnectionPath)
		ownAdmin := s.admin(at, m)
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

		databaseNamespace := at.Namespace
		if ref := m.ServiceInstanceRef; ref != nil {
			databaseNamespace = cmp.Or(ref.Namespace, at.Namespace)
			s.namespace(at.Path.Child("serviceInstanceRef", "namespace"), databaseNamespace)
		}
		if database != nil {
			databaseNamespace = database.Namespace
			// Another cluster may be the team's own, and show any ID.
			if g.site(database.Connection, database.ConnectionPath).String() != s.String() {
				byID(at.Path.Child("instance"), databases, database.ID)
			}
		}
		byID(at.Path.Child("serviceInstanceID"), databases, m.ServiceInstanceID)
		byRef(at.Path.Child("btpServiceInstanceRef"), databases, m.BTPServiceInstanceRef)

		switch cf := m.CloudFoundry; {
		case cf != nil:
			s.cloudFoundry(at.Path.Child("cloudFoundry"), *cf, ownAdmin)
		case m.Subaccount != nil:
			byID(at.Path.Child("subaccount", "id"), mappingTargets, m.Subaccount.ID)
			byRef(at.Path.Child("subaccount", "ref"), mappingTargets, m.Subaccount.Ref)
		case m.AllNamespaces:
			s.need(at.Path.Child("allNamespaces"), "all of "+s.String(), "allNamespaces", func(g grant) bool { return g.AllNamespaces })
		default:
			s.namespace(at.Path.Child("targetNamespace"), cmp.Or(m.TargetNamespace, databaseNamespace))
		}
		s.configMap(at.Path.Child("clusterIdConfigMapRef"), m.ClusterIDConfigMapRef, ownAdmin)
	})
}

// Admin checks only a mapping's admin credentials.
func Admin(p *plan.Plan, at Place, m v1beta1.Mapping) *reason.Problem {
	return check(p, func(g *guard) { g.site(at.Connection, at.ConnectionPath).admin(at, m) })
}

// cloudFoundry checks an org, or a space as org/space. A grant of the org covers
// the IDs of its spaces, but no Space resource: that could be any org's.
func (s site) cloudFoundry(path *field.Path, cf v1beta1.CloudFoundryTarget, ownAdmin bool) {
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
	s.need(path, strconv.Quote(target), mappingTargets.name, func(g grant) bool {
		return lists(g.MappingTargets, target) || cf.SpaceRef == nil && lists(g.MappingTargets, org)
	})
}

// admin checks where the admin credentials come from and go to, and reports
// whether they are the claim's own.
func (s site) admin(at Place, m v1beta1.Mapping) (own bool) {
	// An entry has had its service checked, so the team may have those credentials.
	own = m.AdminBinding != ""
	if m.CredentialsSecretNamespace != s.p.XR.System && !s.p.XR.Namespaced() {
		s.reach(at.Path.Child("credentialsSecretNamespace"), secretNamespaces, m.CredentialsSecretNamespace)
	}
	if ref := m.AdminBindingRef; ref != nil {
		own = s.owns(cmp.Or(ref.Namespace, at.Namespace))
		s.namespace(at.Path.Child("adminBindingRef", "namespace"), cmp.Or(ref.Namespace, at.Namespace))
	}
	if ref := m.AdminCredentialsSecretRef; ref != nil {
		if own = cmp.Or(ref.Namespace, s.home) == s.home; !own {
			s.reach(at.Path.Child("adminCredentialsSecretRef"), adminSecrets, ref.Namespace+"/"+ref.Name)
		}
	}
	if s.p.XR.Namespaced() && !own {
		// Such an XR can keep them only where its team reads them.
		s.need(at.Path, "admin credentials that would be copied into the namespace "+s.home, secretNamespaces.name, func(g grant) bool { return lists(g.CredentialsSecretNamespaces, s.home) })
	}
	return own
}

// configMap checks the source of CLUSTER_ID. With one that it can write, a
// claim could have someone else's database mapped to any cluster.
func (s site) configMap(path *field.Path, ref *v1beta1.ObjectRef, ownAdmin bool) {
	target := btp.ClusterIDConfigMap(ref)
	if target != btp.ClusterIDConfigMap(nil) && (!ownAdmin || !s.owns(target.Namespace)) {
		s.reach(path, configMaps, target.Namespace+"/"+target.Name)
	}
}

// Deliveries checks those of a claim, which are at a path.
func Deliveries(p *plan.Plan, path *field.Path, deliveries map[string]v1beta1.DeliverySpec) (refusal *reason.Problem) {
	for _, key := range slices.Sorted(maps.Keys(deliveries)) {
		refusal = cmp.Or(refusal, Delivery(p, fault.Key(path, key), v1beta1.Delivery{DeliverySpec: deliveries[key]}))
	}
	return refusal
}

// Delivery checks a delivery. What it goes into is the Composition's own resource.
func Delivery(p *plan.Plan, path *field.Path, d v1beta1.Delivery) *reason.Problem {
	return check(p, func(g *guard) {
		if ref := d.SecretRef; ref != nil && cmp.Or(ref.Namespace, g.home) != g.home {
			// No grant allows it: the Secret may be a kubeconfig, or that of a service which is not granted.
			g.refuse(reason.Problemf(reason.NotGranted, "%s names a Secret outside the namespace %s, which no grant allows: name one in it, or have the platform team deliver it in a step without enforceGrants", path.Child("secretRef"), g.home))
		}
		if namespace := d.CredentialsSecretNamespace; namespace != g.home && namespace != p.XR.System {
			g.site(nil, path).reach(path.Child("credentialsSecretNamespace"), secretNamespaces, namespace)
		}
		if d.Secret != nil {
			g.target(d.Secret.Target, path.Child("secret"))
		}
		if d.ConfigMap != nil {
			g.target(*d.ConfigMap, path.Child("configMap"))
		}
	})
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
