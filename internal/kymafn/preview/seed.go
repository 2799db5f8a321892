package preview

import (
	"cmp"
	"slices"

	"github.com/functionkyma/function-kyma/apis/v1alpha1"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/kymafn/live"
	"github.com/functionkyma/function-kyma/internal/kymafn/source"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/object"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/sim"
)

var (
	classKind     = kube.Ref{APIVersion: v1alpha1.Group + "/v1alpha1", Kind: "ClusterInstanceClass"}
	namespaceKind = kube.Ref{APIVersion: "v1", Kind: "Namespace"}
)

// seed fills the clusters with what the XRs' own resources say of them.
func (w *world) seed() {
	objects := w.objects()
	// Of two Objects of one target, the one that manages it is the more likely to be current.
	slices.SortStableFunc(objects, func(a, b sim.Object) int {
		return cmp.Compare(a.Text("spec.managementPolicies[0]"), b.Text("spec.managementPolicies[0]"))
	})
	w.join(objects)
	own := w.Plane.All("")
	var bare []sim.Object
	for _, o := range own {
		if w.Known.Live == nil && o["status"] == nil && o.Text(sim.ResourceName) != "" {
			bare = append(bare, o)
		}
		w.settleIn(w.Plane, o)
	}
	for _, o := range objects {
		w.seedTarget(o)
	}
	w.supplySecrets()
	for _, o := range objects {
		w.seedMirror(o)
	}
	for _, o := range own {
		w.seedUsages(o)
		w.seedKubeconfig(o)
	}
	for _, o := range bare {
		// The controllers give them the status that they would have.
		if !object.Is(o.Ref()) || (place{w.route(o), sim.ManifestOf(o).Key()}).now() != nil {
			w.ActOn(w.Plane, o)
		}
	}
}

func (w *world) seedTarget(o sim.Object) {
	parsed, c := object.Parse(o.Struct()), w.route(o)
	at := place{c, parsed.Target.String()}
	if parsed.Synced.Failed() && !parsed.TargetIsAbsent() && c.Failure == "" {
		w.assume("the Objects for %s work again, which now report %s", c.Name, parsed.Failure().Reason)
	}
	// A render has no status, and an export may be trimmed.
	hasMadeIt := parsed.Manages() && (parsed.Ready || w.Known.Live == nil && !parsed.NeverCreated())
	switch {
	case at.now() != nil:
	case parsed.Live != nil:
		w.enter(c, sim.From(parsed.Live))
	case parsed.TargetIsAbsent():
		w.asked[at], w.absent[at] = true, true
	case hasMadeIt:
		w.enter(c, sim.ManifestOf(o))
	}
	if hasMadeIt && at.now() != nil && o["status"] != nil && o.Get("status.atProvider") == nil {
		// Without it, the simulator takes the Object for one that can delete nothing.
		o.Set("status.atProvider", map[string]any{})
	}
}

// seedMirror rebuilds a remote Secret from the copy that an Object has made of it.
func (w *world) seedMirror(o sim.Object) {
	secret, keys := object.Parse(o.Struct()).Mirror()
	at := place{w.route(o), secret.String()}
	if at.now() == nil {
		return
	}
	mirror := sim.ConnectionSecret(o).Ref()
	data, problem := object.Mirrored(w.learn(mirror).Data(), secret.Name, keys)
	if problem != nil {
		w.blind[at] = !w.complete[at]
		w.assume("%s%s has made-up credentials, as %s cannot be read", secret, w.in(at.cluster), mirror)
		return
	}
	if keys == nil {
		at.now().Set("data", nil)
		w.complete[at], w.blind[at] = true, false
	}
	for key, value := range data {
		at.now().Set("data["+key+"]", value)
	}
}

// seedKubeconfig adds the Secret of a composed ProviderConfig. Its Objects need that to
// delete their targets, even if the input no longer names it.
func (w *world) seedKubeconfig(o sim.Object) {
	if from := o.Map("spec.credentials.secretRef"); from != nil && o.Text("kind") == object.KindProviderConfig {
		secret := kube.SecretRef(from.Text("namespace"), from.Text("name"))
		w.supply(place{w.Plane, secret.String()}, plan.Expectation{Ref: secret, Else: reason.KubeconfigNotFound, Keys: []string{from.Text("key")}})
	}
}

// seedUsages adds the Usages by which others hold a resource.
func (w *world) seedUsages(o sim.Object) {
	if o.Text(sim.InUse) == "" {
		return
	}
	usages, err := w.Known.UsagesOf(w.ctx, o.Ref().Name)
	w.withoutRights(err, "no one else has a Usage of these resources")
	for _, u := range usages {
		w.enterForeign(source.Document{Object: u})
	}
}

// withoutRights turns a lack of rights into an assumption.
func (w *world) withoutRights(err error, assumed string) {
	if live.Forbidden(err) {
		w.assume("%s, as there is no right to list them all", assumed)
	} else {
		w.fail(err)
	}
}

// enter puts a resource that existed before the play into a cluster.
func (w *world) enter(c *sim.Cluster, o sim.Object) { w.settleIn(c, c.Put(o)) }

func (w *world) settleIn(c *sim.Cluster, o sim.Object) {
	ref := o.Ref()
	// A manifest, unlike an export, has neither of these.
	bare := o["status"] == nil && o.Get("metadata.resourceVersion") == nil && o.Get("metadata.generation") == nil
	switch {
	case !isService(ref):
	case ref.Kind == lifecycle.KindMapping:
		if bare {
			o.SetCondition("Ready", true, "Available", "")
		}
		if o.Condition("Ready").Text("status") == "True" {
			w.Map(o)
			w.existed[mappingPlace(o)] = o.Copy()
		}
	case bare:
		w.Provision(c, o)
	}
	at := place{c, o.Key()}
	w.asked[at], w.existed[at], w.complete[at] = true, o.Copy(), ref.Kind == "Secret"
	if ref.Kind == lifecycle.KindInstance && o.Deleting() {
		w.lookForBindings(c, o)
	}
}

// supplySecrets gives each binding that existed its Secret.
func (w *world) supplySecrets() {
	for _, c := range w.Clusters() {
		for _, binding := range c.All(lifecycle.KindBinding) {
			secret := sim.SecretOf(binding).Ref()
			at := place{c, secret.String()}
			if was := w.existed[place{c, binding.Key()}]; was.Text("status.bindingID") == "" || binding.Deleting() || at.now() != nil {
				continue
			}
			if c == w.Plane && (w.learn(secret) != nil || w.absent[at]) {
				continue
			}
			c.Put(w.Credentials(c, binding))
			if c == w.Plane {
				w.blind[at] = true
				w.assume("%s has made-up credentials", secret)
			}
		}
	}
}
