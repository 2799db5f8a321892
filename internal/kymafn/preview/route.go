package preview

import (
	"cmp"
	"slices"

	"k8s.io/client-go/tools/clientcmd"

	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/object"
	"github.com/functionkyma/function-kyma/internal/sim"
	"github.com/functionkyma/function-kyma/internal/stored"
)

// ownCluster names the cluster that Crossplane runs in.
const ownCluster = "the control plane"

// routes knows where each ProviderConfig leads. Two lead to one cluster if their kubeconfigs
// have the same server, or if their Objects have seen the same resource. Any others count as
// different, since that is the case in which something is deleted.
type routes struct {
	byConfig   map[kube.Ref]*sim.Cluster
	identities map[*sim.Cluster]string
}

func newCluster(name string) *sim.Cluster {
	return &sim.Cluster{Name: name, Objects: map[string]sim.Object{}, MadeUp: true}
}

// in names a cluster at the end of a sentence.
func (w *world) in(c *sim.Cluster) string {
	if c == w.Plane {
		return ""
	}
	return " in " + c.Name
}

// route returns the cluster of an Object.
func (w *world) route(o sim.Object) *sim.Cluster {
	config := object.Config{Kind: o.Text("spec.providerConfigRef.kind"), Name: o.Text("spec.providerConfigRef.name")}
	return w.via(config.Defaulted(o.Ref().Namespace != ""), o.Ref().Namespace)
}

// via returns the cluster of a connection, for an Object in that namespace or in none.
func (w *world) via(config object.Config, namespace string) *sim.Cluster {
	if config.Name == "" {
		return w.Plane
	}
	ref := config.Ref(namespace)
	if c := w.routes.byConfig[ref]; c != nil {
		return c
	}
	to := w.resolve(ref)
	if w.Others[to.identity] == nil {
		c := newCluster(to.name)
		if to.missing {
			c.Failure = "connect failed: cannot get provider config: " + ref.String() + " not found"
		}
		if to.identity == ownCluster {
			c = w.Plane
		}
		w.Others[to.identity], w.routes.identities[c] = c, to.identity
	}
	if to.guessed {
		w.assume("%s exists, and reaches a cluster with the BTP operator", ref)
	}
	w.routes.byConfig[ref] = w.Others[to.identity]
	return w.routes.byConfig[ref]
}

// A destination is where a ProviderConfig leads.
type destination struct {
	identity, name   string
	missing, guessed bool
}

func (w *world) resolve(ref kube.Ref) destination {
	to := destination{identity: ref.Key(), name: ref.Name}
	config := w.Plane.Objects[ref.String()]
	if config.Ref().GroupKind() != ref.GroupKind() {
		d, sure, err := w.Known.Get(w.ctx, ref)
		w.fail(err)
		config, to.missing, to.guessed = d.Object, sure && d.Object == nil, !sure
	}
	if config.Text("spec.credentials.source") == "InjectedIdentity" {
		return destination{identity: ownCluster}
	}
	from := config.Map("spec.credentials.secretRef")
	if from == nil {
		return to
	}
	secret := kube.SecretRef(cmp.Or(from.Text("namespace"), ref.Namespace), from.Text("name"))
	if stored.EntryOf(config.Struct()) != "" {
		// No user knows the name that the function has generated.
		to.name = secret.Namespace + "/" + secret.Name
	}
	d, _, err := w.Known.Get(w.ctx, secret)
	w.fail(err)
	to.identity = secret.Key() + "/" + from.Text("key")
	if d.Object != nil {
		to.identity = cmp.Or(serverOf(newCluster("").Put(d.Object).Data()[from.Text("key")]), to.identity)
	}
	return to
}

// serverOf only parses a kubeconfig. To use one would run its programs, and it may be a team's.
func serverOf(kubeconfig []byte) string {
	config, err := clientcmd.Load(kubeconfig)
	if err != nil || config.Contexts[config.CurrentContext] == nil {
		return ""
	}
	if c := config.Clusters[config.Contexts[config.CurrentContext].Cluster]; c != nil {
		return c.Server
	}
	return ""
}

// join makes one of the clusters in which Objects have seen the same resource. It is for
// before anything is put into them.
func (w *world) join(objects []sim.Object) {
	seenBy := map[string]sim.Object{}
	for _, o := range objects {
		uid := kube.UID(object.Parse(o.Struct()).Live)
		if seenBy[uid] == nil || uid == "" {
			seenBy[uid] = o
			continue
		}
		keep, drop := w.route(seenBy[uid]), w.route(o)
		if drop == w.Plane {
			keep, drop = drop, keep
		}
		replace(w.Others, drop, keep)
		replace(w.routes.byConfig, drop, keep)
	}
}

func replace[K comparable](clusters map[K]*sim.Cluster, old, with *sim.Cluster) {
	for key, c := range clusters {
		if c == old {
			clusters[key] = with
		}
	}
}

// remotes lists the clusters besides Crossplane's own that the play has reached.
func (w *world) remotes() []*sim.Cluster {
	return slices.DeleteFunc(w.Clusters(), func(c *sim.Cluster) bool { return c == w.Plane || c == w.Kyma })
}
