package convert

import (
	"cmp"
	"slices"
	"strings"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/btp"
	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/kymafn/source"
)

// An InstanceMapping states the ID of the cluster that it maps, while an entry reads
// that from its cluster. With the wrong cluster, the entry would replace the mapping.

// A clusterID is what a ConfigMap says, or a mapping needs, the CLUSTER_ID of a cluster to be.
type clusterID struct {
	id      string
	cluster connection
	at      source.Position
	// configMap is nil for the usual one.
	configMap *v1beta1.ObjectRef
}

// collectClusterID remembers the operator's ConfigMap, or an export of an Object that observes it.
func (c *converter) collectClusterID(m manifest) {
	id := strings.TrimSpace(cmp.Or(m.live.Text("data.CLUSTER_ID"), m.Text("data.CLUSTER_ID")))
	if m.ref.GroupKind() == "ConfigMap" && id != "" && m.ref.Namespace != "" {
		ref := unlessDefaultConfigMap(&v1beta1.ObjectRef{Namespace: m.ref.Namespace, Name: m.ref.Name})
		c.clusterIDs = append(c.clusterIDs, clusterID{id, m.cluster, m.outer.At(""), ref})
	}
}

// placeMappings gives each InstanceMapping of the platform kubernetes its cluster.
func (c *converter) placeMappings() {
	var assumed []clusterID
	for _, e := range c.entries {
		if e.ref.Kind != inventory.MappingKind.Kind || !e.needsCluster() {
			continue
		}
		id, at := e.Text(primaryIDPath), e.At(primaryIDPath)
		if i := slices.IndexFunc(c.clusterIDs, func(known clusterID) bool { return known.id == id }); i >= 0 {
			e.cluster, e.mapping.ClusterIDConfigMapRef = c.clusterIDs[i].cluster, c.clusterIDs[i].configMap
			continue
		}
		var found bool
		if e.cluster, found = c.likelyCluster(e); !found {
			c.errorf(at, "cannot tell which cluster has the ID %s: pass --provider-config, or add an export of the Object that observes its ConfigMap %s", id, btp.ClusterIDConfigMap(nil).Name)
			continue
		}
		others := slices.Concat(c.clusterIDs, assumed)
		if i := slices.IndexFunc(others, func(other clusterID) bool { return other.cluster == e.cluster && other.id != id }); i >= 0 {
			c.errorf(at, "%s cannot have both the ID %s and %s (%s): convert the mappings of each cluster on their own, with its --provider-config", e.cluster, id, others[i].id, others[i].at)
			continue
		}
		assumed = append(assumed, clusterID{id: id, cluster: e.cluster, at: at})
		c.notef(at, "an entry cannot state primaryID: check that CLUSTER_ID is %s in %s of %s, or the mapping is replaced. If it is not, set the entry's cluster or clusterIdConfigMapRef",
			id, btp.ClusterIDConfigMap(nil), e.cluster)
	}
}

// likelyCluster is the one that the user names, or else that of the database, or the only one.
func (c *converter) likelyCluster(mapping *entry) (likely connection, found bool) {
	if c.ProviderConfig != "" {
		return connection{providerConfig: v1beta1.ProviderConfigRef{Name: c.ProviderConfig}}, true
	}
	if db := c.instanceWithID(mapping.mapping.ServiceInstanceID); db != nil {
		return db.cluster, true
	}
	clusters := map[connection]bool{}
	for _, e := range c.entries {
		if e.mapping == nil {
			likely, clusters[e.cluster] = e.cluster, true
		}
	}
	return likely, len(clusters) <= 1
}
