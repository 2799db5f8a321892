package scenario

import (
	"strings"
	"testing"

	"github.com/functionkyma/function-kyma/internal/sim"
)

// A selector that has lost a label matches more clusters.
func TestMissingLabelAddsNoCluster(t *testing.T) {
	c := newCourier(t, `jobs: {binding: db, allowPlaintext: true, secret: {name: copy, namespace: jobs, clusterSelector: {matchLabels: {role: edge, stage: "${{ environment.?stage }}"}}}}`)
	for _, stage := range []string{"prod", "dev"} {
		c.w.Others[stage] = sim.NewCluster(stage)
		c.w.Plane.Put(parse(t, strings.ReplaceAll("{apiVersion: kyma.fn.crossplane.io/v1alpha1, kind: KymaCluster, metadata: {name: $, labels: {role: edge, stage: $}}, spec: {providerConfigRef: {name: $}}}", "$", stage)))
	}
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
