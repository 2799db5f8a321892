package scenario

import (
	"testing"

	"github.com/functionkyma/function-kyma/internal/sim"
)

// edgeCluster returns a KymaCluster whose ProviderConfig has the same name.
func edgeCluster(name string) sim.Object {
	o := sim.Object{"apiVersion": "kyma.fn.crossplane.io/v1alpha1", "kind": "KymaCluster"}
	o.Set("metadata", sim.Object{"name": name, "labels": sim.Object{"role": "edge"}})
	o.Set("spec.providerConfigRef.name", name)
	return o
}

func (c *courier) join(name string) *sim.Cluster {
	c.w.Plane.Put(edgeCluster(name))
	c.w.Others[name] = sim.NewCluster(name)
	return c.w.Others[name]
}

func (c *courier) registration(name string) sim.Object { return c.w.Plane.Objects["KymaCluster "+name] }

const toEdges = `
edges:
  binding: db
  keys: {PASSWORD: password, HOST: host}
  allowPlaintext: true
  secret:
    name: copy
    namespace: jobs
    clusterSelector:
      matchLabels: {role: edge}
      matchExpressions: [{key: retired, operator: DoesNotExist}]`

var (
	firstAtEdge  = map[string]string{"PASSWORD": firstPassword, "HOST": "hana.example.org"}
	secondAtEdge = map[string]string{"PASSWORD": secondPassword, "HOST": "hana.example.org"}
)

func TestDeliveryFollowsClustersThatJoinAndLeave(t *testing.T) {
	c := newCourier(t, toEdges)
	c.ready()
	east, west, north := c.join("east"), c.join("west"), c.join("north")
	c.ready()
	for _, cluster := range []*sim.Cluster{east, west, north} {
		wantDelivered(t, cluster, "jobs/copy", firstAtEdge)
	}

	c.registration("west").Set("metadata.labels.retired", "true")
	delete(c.w.Plane.Objects, "KymaCluster north")
	c.keeps(east, "Secret jobs/copy")
	c.ready()
	for _, cluster := range []*sim.Cluster{west, north} {
		if left := cluster.All(""); len(left) != 1 {
			t.Errorf("want only the operator's ConfigMap in %s, got %v", cluster.Name, left)
		}
	}
}

func TestDeliveryLeavesAClusterWhileTheSourceIsDown(t *testing.T) {
	c := newCourier(t, toEdges)
	east, west := c.join("east"), c.join("west")
	c.earlier["worker"] = workload(t, "jobs")
	c.input().Set("deliveries.edges.into", parse(t, "{resource: worker, values: {spec.host: HOST}}"))
	c.ready()
	c.w.Kyma.Failure = refusedDial
	c.reports("ClusterUnreachable")
	c.registration("west").Set("metadata.labels.role", "lab")
	c.keeps(east, "Secret jobs/copy")
	wantDelivered(t, west, "jobs/copy", nil)
}

func TestDeliveryIsHeldUpByNoCluster(t *testing.T) {
	troubles := map[string]func(*courier){
		"ClusterUnreachable": func(c *courier) { c.w.Others["bad"].Failure = refusedDial },
		"KubeconfigNotFound": func(c *courier) {
			c.registration("bad").Set("spec", parse(c.t, "kymaConnectionRef: {secretRef: {name: absent}}"))
		},
	}
	for reason, trouble := range troubles {
		t.Run(reason, func(t *testing.T) {
			c := newCourier(t, toEdges)
			bad, east, west := c.join("bad"), c.join("east"), c.join("west")
			c.ready()
			trouble(c)
			c.reports(reason, "deliveries.edges to bad")

			north := c.join("north")
			c.registration("west").Set("metadata.labels.role", "lab")
			c.earlier["worker"] = workload(t, "jobs")
			c.input().Set("deliveries.edges.into", parse(t, "{resource: worker, values: {spec.host: HOST}}"))
			c.rotate()
			c.keeps(bad, "Secret jobs/copy")
			c.reports(reason)
			wantDelivered(t, east, "jobs/copy", secondAtEdge)
			wantDelivered(t, north, "jobs/copy", secondAtEdge)
			wantDelivered(t, west, "jobs/copy", nil)
			if c.w.Plane.Objects["Deployment jobs/worker"] == nil {
				t.Error("the consumer is withheld")
			}

			// Nor does a new key cost the troubled cluster its copy.
			c.input().Set("deliveries", sim.Object{"renamed": c.input().Map("deliveries.edges")})
			c.keeps(bad, "Secret jobs/copy")

			bad.Failure = ""
			c.w.Plane.Put(edgeCluster("bad"))
			c.ready()
			wantDelivered(t, bad, "jobs/copy", secondAtEdge)
		})
	}
}

func TestDeliveryToAClusterThatIsRegisteredTwice(t *testing.T) {
	c := newCourier(t, toEdges)
	east := c.join("east")
	c.ready()
	c.w.Plane.Put(edgeCluster("alias")).Set("spec.providerConfigRef.name", "east")
	c.keeps(east, "Secret jobs/copy")
	c.ready()
	delete(c.w.Plane.Objects, "KymaCluster alias")
	c.keeps(east, "Secret jobs/copy")
	c.ready()
}

func TestDeliverySparesTheBindingsOwnSecret(t *testing.T) {
	c := newCourier(t, "edges: {binding: db, keys: {HOST: host}, allowPlaintext: true, secret: {name: db, namespace: shop, clusterSelector: {}}}")
	east := c.join("east")
	c.ready()
	c.w.Plane.Put(edgeCluster("kyma"))
	c.keeps(c.w.Kyma, "Secret shop/db")
	c.reports("AlreadyExists", "deliveries.edges to kyma", "is also the target of bindings.db, so it is left alone")
	wantDelivered(t, east, "shop/db", map[string]string{"HOST": "hana.example.org"})
}
