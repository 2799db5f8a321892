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

func addEdge(c *courier, name string) sim.Object {
	c.w.Others[name] = sim.NewCluster(name)
	return c.w.Plane.Put(parse(c.t, strings.ReplaceAll("{apiVersion: kyma.fn.crossplane.io/v1alpha1, kind: KymaCluster, metadata: {name: $, labels: {role: edge, stage: $}}, spec: {providerConfigRef: {name: $}}}", "$", name)))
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
	t.Run("SecretBecomesAConfigMap", func(t *testing.T) {
		c := newCourier(t, `jobs: {binding: db, secret: {name: copy, namespace: jobs}}`)
		c.ready()
		c.deliver(start + `configMap: {name: copy, namespace: jobs}}`)
		settleWith(t, c.w, c.XR, "InputNotFound", "environment.keys")
		if c.w.Plane.Objects["ConfigMap jobs/copy"] != nil {
			t.Error("the ConfigMap has every key")
		}
	})
}

func TestMissingKeysWidenNoCopyUnderANewKey(t *testing.T) {
	for kind, field := range map[string]string{"Secret": "secret", "ConfigMap": "configMap"} {
		t.Run(kind, func(t *testing.T) {
			input := func(key string) string {
				return viaNothing + justDB + "bindings: {app: {instance: db}}\ndeliveries: {" + key +
					`: {binding: app, allowPlaintext: true, keys: "${{ environment.?keys }}", ` + field + ": {name: copy, namespace: jobs}}}"
			}
			l := begin(t, app("shop")).given("{keys: {HOST: host}}").becomes(input("jobs")).ready()
			l.given("").becomes(input("batch")).reports("InputNotFound")
			if l.Plane.Objects[kind+" jobs/copy"].Get("data.password") != nil {
				t.Error("the copy has got the password")
			}
		})
	}
}

// The copy in us has every key, from before its cluster went out of reach.
func TestStaleCopyLetsMissingKeysWidenNoOther(t *testing.T) {
	const to = `secret: {name: copy, namespace: jobs, clusterSelector: {matchLabels: {role: edge}}}}`
	c := newCourier(t, `jobs: {binding: db, allowPlaintext: true, `+to)
	kubeconfig := c.w.Plane.Put(sim.Secret("shop", "us", map[string]string{"kubeconfig": "us"}))
	addEdge(c, "us").Set("spec", parse(t, "{kymaConnectionRef: {secretRef: {namespace: shop, name: us}}}"))
	c.ready()
	delete(c.w.Plane.Objects, kubeconfig.Key())
	c.Context = withEnvironment(parse(t, "{keys: {HOST: host}}"))
	c.deliver(`jobs: {binding: db, allowPlaintext: true, keys: "${{ environment.?keys }}", ` + to)
	addEdge(c, "eu")
	settle(t, c.w)
	c.Context = nil
	addEdge(c, "ap")
	settle(t, c.w)
	if eu := c.w.Others["eu"].Objects["Secret jobs/copy"]; eu == nil || eu.Get("data.password") != nil {
		t.Error("want the copy in eu as it was, without the password")
	}
	if c.w.Others["ap"].Objects["Secret jobs/copy"].Get("data.password") != nil {
		t.Error("the new copy in ap has the password")
	}
}

// For one reconcile after the edit, the status still holds the fallback, which means all keys.
func TestFallbackLeftInTheStatusAddsNoKey(t *testing.T) {
	c := newCourier(t, `jobs: {binding: db, sourceKeys: "${{ xr.status.keys }}", secret: {name: copy, namespace: jobs}}`)
	c.input().Set("status", parse(t, `{keys: "${{ environment.?keys.orValue([]) }}"}`))
	c.Context = withEnvironment(parse(t, "{keys: [host]}"))
	c.ready()
	c.Context = nil
	settle(t, c.w)
	c.input().Set("status", parse(t, `{keys: [host]}`))
	c.always(func() {
		if c.w.Plane.Objects["Secret jobs/copy"].Get("data.password") != nil {
			t.Error("the copy has got the password")
		}
	})
	c.ready()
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
