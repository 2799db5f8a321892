package scenario

import (
	"strings"
	"testing"

	"github.com/functionkyma/function-kyma/internal/sim"
)

// A selector that has lost a label matches more clusters.
func TestMissingLabelAddsNoCluster(t *testing.T) {
	c := newCourier(t, `jobs: {binding: db, allowPlaintext: true, secret: {name: copy, namespace: jobs, clusterSelector: {matchLabels: {role: edge, stage: "${{ environment.?stage }}"}}}}`)
	addEdge(c, "prod")
	addEdge(c, "dev")
	c.Context = withEnvironment(parse(t, "{stage: prod}"))
	c.ready()
	c.Context = nil
	settleWith(t, c.w, c.XR, "InputNotFound", "environment.stage")
	if c.w.Others["dev"].Objects["Secret jobs/copy"] != nil || c.w.Others["prod"].Objects["Secret jobs/copy"] == nil {
		t.Error("want the credentials in prod, and not in dev")
	}
}

// Without keys, all would be delivered.
func TestMissingKeysAddNoKey(t *testing.T) {
	for name, fields := range map[string]string{
		"ConfigMap": `allowPlaintext: true, configMap: {name: copy, namespace: jobs}`,
		"Secret":    `secret: {name: copy, namespace: jobs}`,
	} {
		t.Run(name, func(t *testing.T) {
			c := newCourier(t, `jobs: {binding: db, keys: "${{ environment.?keys }}", `+fields+`}`)
			c.Context = withEnvironment(parse(t, "{keys: {HOST: host}}"))
			c.ready()
			c.Context = nil
			settleWith(t, c.w, c.XR, "InputNotFound", "environment.keys")
			copied := c.w.Plane.Objects[name+" jobs/copy"]
			if copied.Get("data.password") != nil {
				t.Errorf("%s has the password", copied.Key())
			}
		})
	}
}

func addEdge(c *courier, name string) {
	c.w.Others[name] = sim.NewCluster(name)
	c.w.Plane.Put(parse(c.t, strings.ReplaceAll("{apiVersion: kyma.fn.crossplane.io/v1alpha1, kind: KymaCluster, metadata: {name: $, labels: {role: edge, stage: $}}, spec: {providerConfigRef: {name: $}}}", "$", name)))
}

func TestMissingKeysReachNoNewCopy(t *testing.T) {
	const start = `jobs: {binding: db, allowPlaintext: true, keys: "${{ environment.?keys }}", `
	t.Run("ClusterJoins", func(t *testing.T) {
		c := newCourier(t, start+`configMap: {name: copy, namespace: jobs, clusterSelector: {matchLabels: {role: edge}}}}`)
		addEdge(c, "eu")
		c.Context = withEnvironment(parse(t, "{keys: {HOST: host}}"))
		c.ready()
		c.Context = nil
		addEdge(c, "us")
		settle(t, c.w)
		if c.w.Others["us"].Objects["ConfigMap jobs/copy"].Get("data.password") != nil {
			t.Error("the new cluster's ConfigMap has the password")
		}
	})
	t.Run("Renamed", func(t *testing.T) {
		c := newCourier(t, start+`configMap: {name: copy, namespace: jobs}}`)
		c.Context = withEnvironment(parse(t, "{keys: {HOST: host}}"))
		c.ready()
		c.Context = nil
		c.deliver(start + `configMap: {name: renamed, namespace: jobs}}`)
		settle(t, c.w)
		if c.w.Plane.Objects["ConfigMap jobs/renamed"].Get("data.password") != nil {
			t.Error("the renamed ConfigMap has the password")
		}
	})
}

func TestMissingPathRemovesNoKey(t *testing.T) {
	c := newCourier(t, `jobs: {binding: db, keys: {HOST: host, PASSWORD: "${{ environment.?path }}"}, secret: {name: copy, namespace: jobs}}`)
	c.Context = withEnvironment(parse(t, "{path: password}"))
	c.ready()
	c.Context = nil
	settle(t, c.w)
	if c.w.Plane.Objects["Secret jobs/copy"].Get("data.PASSWORD") == nil {
		t.Error("a guess has taken a key away")
	}
}

// The Secret beside a workload has the variables as its keys.
func TestLastingFallbackOfKeysFollowsARotation(t *testing.T) {
	c := newCourier(t, `web: {binding: db, keys: "${{ environment.?keys.orValue({'password': 'password'}) }}", into: {resource: web, env: {DB_PASSWORD: password}}}`)
	c.earlier["web"] = workload(t, "jobs")
	c.ready()
	c.rotate()
	c.ready()
}
