package scenario

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/functionkyma/function-kyma/internal/sim"
)

const (
	firstPassword  = sim.Canary + "-0"
	secondPassword = sim.Canary + "-1"
	refusedDial    = `observe failed: cannot get object: Get "https://kyma.example.org": dial tcp: connection refused`
)

// A courier is an XR with the binding shop/db in Kyma, and deliveries of it.
type courier struct {
	*sim.XR
	t testing.TB
	w *sim.World
	// earlier is what the step before desires. It may be changed in place.
	earlier map[string]sim.Object
}

func newCourier(t testing.TB, deliveries string) *courier {
	t.Helper()
	return newCourierFor(t, app("shop"), deliveries)
}

func newCourierFor(t testing.TB, xr sim.Object, deliveries string) *courier {
	t.Helper()
	c := &courier{t: t, w: sim.New(), earlier: map[string]sim.Object{}}
	c.XR = c.w.Add(xr, sim.Desire(c.earlier), services(t, `
cluster: {providerConfigRef: {name: kyma}}
namespace: shop
instances: {db: {serviceOfferingName: hana, servicePlanName: schema}}
bindings: {db: {instance: db}}`))
	c.deliver(deliveries)
	return c
}

func (c *courier) input() sim.Object { return c.Steps[1].Input }

func (c *courier) deliver(deliveries string) {
	c.t.Helper()
	c.input().Set("deliveries", parse(c.t, deliveries))
}

func (c *courier) ready() {
	c.t.Helper()
	settleReady(c.t, c.w, c.XR)
}

func (c *courier) reports(reason string, parts ...string) {
	c.t.Helper()
	settleWith(c.t, c.w, c.XR, reason, parts...)
}

func (c *courier) source() sim.Object { return c.w.Kyma.Objects["Secret shop/db"] }

func (c *courier) rotate() { c.w.Rotate(c.w.Kyma, c.w.Kyma.Objects["ServiceBinding shop/db"]) }

// always plays rounds until one changes nothing, and checks after each.
func (c *courier) always(check func()) {
	c.t.Helper()
	var before []byte
	for range 100 {
		if err := c.w.Round(); err != nil {
			c.t.Fatal(err)
		}
		check()
		after := c.marshal(c.w.Clusters())
		if c.t.Failed() || bytes.Equal(before, after) {
			return
		}
		before = after
	}
	c.t.Fatal("the state never settles")
}

func (c *courier) marshal(v any) []byte {
	c.t.Helper()
	text, err := json.Marshal(v)
	if err != nil {
		c.t.Fatal(err)
	}
	return text
}

// keeps fails if one of the resources changes or starts to go, in any round.
func (c *courier) keeps(cluster *sim.Cluster, keys ...string) {
	c.t.Helper()
	content := func() []any {
		var all []any
		for _, key := range keys {
			o := cluster.Objects[key]
			if o == nil {
				c.t.Fatalf("%s does not exist", key)
			}
			o = o.Copy()
			all = append(all, o["spec"], o["data"], o.Get("metadata.deletionTimestamp"))
		}
		return all
	}
	want := content()
	c.always(func() {
		if diff := cmp.Diff(want, content()); diff != "" {
			c.t.Errorf("%v: -before, +after:\n%s", keys, diff)
		}
	})
}

// wantNoLeak fails if a credential is anywhere but in a Secret, in any round.
func (c *courier) wantNoLeak() {
	c.t.Helper()
	c.always(func() {
		for _, cluster := range c.w.Clusters() {
			for _, o := range cluster.All("") {
				if o.Text("kind") != "Secret" && showsCanary(o.Struct()) {
					c.t.Errorf("%s in %s shows a credential", o.Key(), cluster.Name)
				}
			}
		}
	})
}

func secretText(secret sim.Object) map[string]string {
	if secret == nil {
		return nil
	}
	text := map[string]string{}
	for key, value := range secret.Data() {
		text[key] = string(value)
	}
	return text
}

// wantDelivered checks a Secret's whole content. Nil wants no Secret.
func wantDelivered(t testing.TB, cluster *sim.Cluster, name string, want map[string]string) {
	t.Helper()
	if diff := cmp.Diff(want, secretText(cluster.Objects["Secret "+name])); diff != "" {
		t.Errorf("Secret %s in %s: -want, +got:\n%s", name, cluster.Name, diff)
	}
}
