package preview

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/btp"
	"github.com/functionkyma/function-kyma/internal/credentials"
	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/sim"
	"github.com/functionkyma/function-kyma/internal/wire"
)

const madeUpKubeconfig = `apiVersion: v1
kind: Config
clusters: [{name: made-up, cluster: {server: "https://made-up.example.org"}}]
contexts: [{name: made-up, context: {cluster: made-up, user: made-up}}]
current-context: made-up
users: [{name: made-up, user: {token: ` + sim.Canary + `}}]
`

const (
	madeUpUAA   = `{"url": "https://uaa.example.org", "clientid": "made-up", "clientsecret": "` + sim.Canary + `"}`
	madeUpAdmin = `{"baseurl": "api.hana.example.org", "uaa": ` + madeUpUAA + `}`
)

// expectAtOnce makes up what cannot wait until the play rests. By then, an entry would have
// created what it adopts. No step makes the operator's ConfigMap, or a live kubeconfig
// that may not be read.
func (w *world) expectAtOnce(c *sim.Cluster, e plan.Expectation) {
	adopts := e.Spec != nil && e.Name != ""
	if adopts || e.Else == reason.ClusterIDNotFound || w.Known.Live != nil && e.Kind == "Secret" && e.Else == reason.KubeconfigNotFound {
		w.supply(place{c, e.String()}, e)
	}
}

// makeUp supplies what the input refers to, and reports whether there was any. It is for
// when the play rests: until then, a step may yet make it.
func (w *world) makeUp() (supplied bool) {
	for _, a := range w.actors {
		if a.refused != nil {
			continue
		}
		for at, e := range a.expectations {
			supplied = w.supply(at, e) || supplied
		}
	}
	return supplied
}

func (w *world) supply(at place, e plan.Expectation) (supplied bool) {
	switch {
	case e.Service != nil && e.Name == "":
		return w.grant(*e.Service)
	case e.Service != nil:
		return w.giveService(at, *e.Service)
	case e.Name == "":
		return w.register(e)
	}
	if e.Kind != "Secret" || at.cluster == w.Plane {
		w.lookAt(at.cluster, e.Ref)
	}
	if at.now() == nil && w.existed[at] == nil && !w.absent[at] && at.cluster.Failure == "" {
		o, what := w.invent(at.cluster, e)
		if o == nil {
			if e.Kind != "Secret" {
				w.assume("%s does not exist, as --required-resources lacks it", e.Ref)
			}
			return false
		}
		w.enter(at.cluster, o)
		w.supplySecrets()
		w.assume("%s%s exists%s", e.Ref, w.in(at.cluster), what)
		supplied, w.complete[at], w.blind[at] = true, false, e.Kind == "Secret"
	}
	return w.addKeys(at, e) || supplied
}

// invent returns a resource that meets an Expectation, and what is to be said about it. It
// returns nil for one that cannot be made up, such as a class.
func (w *world) invent(c *sim.Cluster, e plan.Expectation) (o sim.Object, what string) {
	o = sim.Stub(e.Ref)
	switch {
	case e.Spec != nil:
		o.Set("spec", wire.Encode(e.Spec).AsMap())
		return o, ", as its entry adopts it, and has the entry's spec"
	case e.Else == reason.ClusterIDNotFound:
		o.Set("data.CLUSTER_ID", c.ID("cluster", c.Name))
		return o, ", with a made-up CLUSTER_ID"
	case e.GroupKind() == btp.InstanceKind.GroupKind():
		return o, ", is ready, and has a made-up ID"
	case e.GroupKind() == btp.BindingKind.GroupKind():
		o.Set("spec.serviceInstanceName", "made-up")
		return o, ", is ready, and has made-up credentials"
	case e.Else == reason.KubeconfigNotFound:
		return o, ", with a kubeconfig that works"
	case e.Else == reason.AdminCredentialsIncomplete:
		return sim.Secret(e.Namespace, e.Name, map[string]string{"baseurl": "api.hana.example.org", "uaa": madeUpUAA}), ", with made-up admin credentials"
	case e.Else == reason.SecretNotFound:
		return sim.Secret(e.Namespace, e.Name, map[string]string{"user": "made-up", "password": sim.Canary}), ", with made-up credentials"
	case e.Else == reason.KymaClusterNotFound:
		o.Set("spec.providerConfigRef.name", e.Name)
		w.grantAll(o)
		return o, ", and grants what is asked for"
	case e.Else == reason.EnvironmentBindingNotFound:
		o.Set("spec.writeConnectionSecretToRef", v1beta1.ObjectRef{Name: e.Name + "-kubeconfig", Namespace: inventory.DefaultSystemNamespace})
		return o, ""
	case w.provide(o):
		return o, ", is ready, and has a made-up ID"
	}
	return nil, ""
}

// addKeys gives a made-up Secret the keys that are read from it.
func (w *world) addKeys(at place, e plan.Expectation) (added bool) {
	secret := at.now()
	// What the play has written is made up too, unless a step has composed it.
	if e.Kind != "Secret" || secret == nil || w.complete[at] || sim.Controller(secret) != "" && !w.blind[at] {
		return false
	}
	data := credentials.Data(secret.Data())
	for _, path := range slices.Sorted(slices.Values(e.Keys)) {
		if _, _, has := asRead(at, data, e).Get(path); has || path == "" {
			continue
		}
		value := map[reason.Reason]string{reason.KubeconfigNotFound: madeUpKubeconfig, reason.AdminCredentialsIncomplete: madeUpAdmin}[e.Else]
		if value == "" {
			value = "made-up-" + path
			w.assume("%s%s has the key %s", e.Ref, w.in(at.cluster), path)
		}
		// A delivery may read only the key that its path leads into.
		if key, inner, _ := strings.Cut(path, "."); e.Copier != "" && inner != "" && data[key] != nil {
			fields := sim.Object{}
			_ = json.Unmarshal(data[key], &fields) // Made-up text gives way.
			fields[inner] = value
			data[key], _ = json.Marshal(fields)
		} else {
			data[path] = []byte(value)
		}
		added = true
	}
	if added {
		secret.Set("data", data)
	}
	return added
}

// asRead unpacks a binding's Secret as a delivery does.
func asRead(at place, data credentials.Data, e plan.Expectation) credentials.Data {
	for _, binding := range at.cluster.All(lifecycle.KindBinding) {
		if e.Copier != "" && sim.SecretOf(binding).Key() == at.key {
			return data.Unpacked(binding.Text("spec.secretRootKey")).Unpacked(binding.Text("spec.secretKey"))
		}
	}
	return data
}
