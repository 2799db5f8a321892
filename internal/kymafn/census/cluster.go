package census

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/btp"
	"github.com/functionkyma/function-kyma/internal/cluster"
	"github.com/functionkyma/function-kyma/internal/hana"
	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/object"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// OwnCluster is the name of the cluster that Crossplane runs in.
const OwnCluster = "control-plane"

// A connection is the ProviderConfig of an Object. The zero value leads to Crossplane's own cluster.
type connection struct {
	object.Config
	// namespace is that of a namespaced ProviderConfig.
	namespace string
}

// connectionOf reads the cluster in a Target of an XR or an Object in that namespace.
func connectionOf(t lifecycle.Target, namespace string) connection {
	kind, name, _ := strings.Cut(t.Cluster, "/")
	if kind != object.KindProviderConfig {
		namespace = ""
	}
	return connection{object.Config{Kind: kind, Name: name}, namespace}
}

func connectionOfItem(item *inventory.Item) connection {
	return connectionOf(inventory.TargetOf(item.Object.Config, item.TargetRef), item.Ref.Namespace)
}

// A kubeconfig is the place of one: a key of a Secret.
type kubeconfig struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	Key       string `json:"key"`
}

// clusters knows what users call the cluster behind a connection.
type clusters struct {
	// kubeconfigs has those of the ProviderConfigs that the function has composed.
	kubeconfigs map[connection]kubeconfig
	// byConfig and byKubeconfig have the names of the KymaClusters that register one.
	byConfig     map[object.Config][]string
	byKubeconfig map[kubeconfig][]string
	// byID has a connection for each CLUSTER_ID that was read.
	byID map[string]connection
	// offered has the KymaClusters' ProviderConfigs, by composition resource name.
	offered map[string]connection
}

// readClusters needs all its lists if Rows are to be picked by these names.
func (r *reader) readClusters(ctx context.Context, composites []*composite, needed bool) (*clusters, error) {
	c := &clusters{map[connection]kubeconfig{}, map[object.Config][]string{}, map[kubeconfig][]string{}, map[string]connection{}, map[string]connection{}}
	for _, source := range []struct {
		kind     kube.Ref
		selector string
		add      func(*structpb.Struct)
	}{
		{cluster.KymaCluster, "", c.addKymaCluster},
		{object.ConfigKind(false), kube.LabelComposite, c.addProviderConfig},
		{object.ConfigKind(true), kube.LabelComposite, c.addProviderConfig},
	} {
		var l listing
		var err error
		if !needed {
			l = r.listDetail(ctx, source.kind, source.selector, "a cluster may show under the name of its ProviderConfig")
		} else if l, err = r.listNeeded(ctx, source.kind, source.selector); err != nil {
			return nil, err
		}
		for _, body := range l.bodies {
			source.add(body)
		}
	}

	for _, x := range composites {
		for id, via := range x.clusterIDs() {
			c.byID[id] = cmp.Or(c.byID[id], via)
		}
	}
	if slices.ContainsFunc(composites, c.mapsIntoUnknownCluster) {
		r.readOwnID(ctx, c)
	}
	return c, nil
}

func (c *clusters) addKymaCluster(body *structpb.Struct) {
	if ref := cluster.ConnectionOf(body, "").ProviderConfigRef; ref != nil {
		// The same reference is to another kind for a namespaced XR.
		for _, namespaced := range []bool{false, true} {
			config := object.Config{Kind: ref.Kind, Name: ref.Name}.Defaulted(namespaced)
			c.byConfig[config] = append(c.byConfig[config], kube.RefOf(body).Name)
		}
	}
}

func (c *clusters) addProviderConfig(body *structpb.Struct) {
	ref, source := kube.RefOf(body), wire.Read[kubeconfig](wire.Struct(body, "spec", "credentials", "secretRef"))
	if stored.EntryOf(body) == "" || source.Name == "" {
		return
	}
	config := object.ConfigOf(ref, ref.Namespace != "")
	c.kubeconfigs[connection{config, ref.Namespace}] = source
	// A KymaCluster composes a ProviderConfig too. That names the kubeconfig even
	// where the KymaCluster itself names only a KymaEnvironmentBinding.
	if xr, _ := kube.Controller(body); (kube.Ref{APIVersion: xr.APIVersion, Kind: xr.Kind}).GroupKind() == cluster.KymaCluster.GroupKind() {
		c.byKubeconfig[source] = append(c.byKubeconfig[source], xr.Name)
		c.offered[kube.Annotation(body, kube.AnnotationResourceName)] = connection{Config: config}
		// Its ClusterProviderConfig has the same name.
		c.kubeconfigs[connection{Config: config.Defaulted(true)}] = source
	}
}

// ofRecord returns the connection of a Record. A claim that shares a ProviderConfig
// records the one that it would compose.
func (c *clusters) ofRecord(x *composite, r lifecycle.Record) connection {
	via := connectionOf(r.Target, x.XR.Namespace)
	for name, shared := range c.offered {
		if x.XR.ChildName(name) == via.Name {
			return shared
		}
	}
	return via
}

// readOwnID is for mappings into Crossplane's own cluster, whose ID no composed resource shows.
func (r *reader) readOwnID(ctx context.Context, c *clusters) {
	switch configMap, err := r.client.Get(ctx, btp.ClusterIDConfigMap(nil)); {
	case err != nil:
		r.notes = append(r.notes, fmt.Sprintf("%s: a mapping into %s may show under that cluster's ID", err, OwnCluster))
	case configMap != nil:
		c.byID[clusterIDIn(configMap.Struct())] = connection{}
	}
}

func clusterIDIn(configMap *structpb.Struct) string {
	return strings.TrimSpace(wire.String(configMap, "data", "CLUSTER_ID"))
}

// clusterIDs returns the connections through which the XR has read a CLUSTER_ID.
func (x *composite) clusterIDs() map[string]connection {
	ids := map[string]connection{}
	for _, item := range x.OfEntry(stored.SharedEntry) {
		if id := clusterIDIn(item.Live); id != "" {
			ids[id] = connectionOfItem(item)
		}
	}
	return ids
}

func (c *clusters) mapsIntoUnknownCluster(x *composite) bool {
	return slices.ContainsFunc(x.Items, func(item *inventory.Item) bool {
		if item.Target.Kind != lifecycle.KindMapping {
			return false
		}
		ids := mappingIDsOf(item)
		_, known := c.byID[ids.PrimaryID]
		return ids.Platform == hana.PlatformKubernetes && !known
	})
}

// names lists what a connection's cluster is called, the most familiar name first.
func (c *clusters) names(via connection) []string {
	if via == (connection{}) {
		return []string{OwnCluster}
	}
	names := slices.Sorted(slices.Values(c.byConfig[via.Config]))
	if source, composed := c.kubeconfigs[via]; composed {
		names = append(names, slices.Sorted(slices.Values(c.byKubeconfig[source]))...)
		names = append(names, source.Namespace+"/"+source.Name, source.Name)
	}
	var unique []string
	for _, name := range append(names, via.Name) {
		if !slices.Contains(unique, name) {
			unique = append(unique, name)
		}
	}
	return unique
}

// namesOfMapped lists what the cluster, organization or subaccount of a mapping is called.
func (c *clusters) namesOfMapped(x *composite, ids inventory.MappingIDs) []string {
	if ids.Platform != hana.PlatformKubernetes {
		return []string{ids.Platform + "/" + ids.PrimaryID, ids.PrimaryID}
	}
	// Several connections may lead to one cluster. The XR's own is that of its other Rows.
	via, known := x.clusterIDs()[ids.PrimaryID]
	if !known {
		via, known = c.byID[ids.PrimaryID]
	}
	if !known {
		return []string{ids.PrimaryID}
	}
	return append(c.names(via), ids.PrimaryID)
}
