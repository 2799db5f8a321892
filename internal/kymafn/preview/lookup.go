package preview

import (
	"maps"
	"slices"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/functionkyma/function-kyma/apis/v1alpha1"
	"github.com/functionkyma/function-kyma/internal/btp"
	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/kymafn/known"
	"github.com/functionkyma/function-kyma/internal/kymafn/source"
	"github.com/functionkyma/function-kyma/internal/kymafn/subject"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/object"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/sim"
	"github.com/functionkyma/function-kyma/internal/stored"
)

// fetch loads what a requirement may match into the control plane.
func (w *world) fetch(s *fnv1.ResourceSelector) {
	ref := kube.Ref{APIVersion: s.GetApiVersion(), Kind: s.GetKind(), Namespace: s.GetNamespace(), Name: s.GetMatchName()}
	if ref.Name != "" {
		if w.learn(ref) == nil && ref.At("", "") == namespaceKind && !w.absent[place{w.Plane, ref.String()}] {
			w.enter(w.Plane, sim.Stub(ref))
			w.assume("%s exists", ref)
		}
		return
	}
	found, sure, err := w.Known.List(w.ctx, ref, s.GetMatchLabels().GetLabels())
	w.fail(err)
	for _, d := range found {
		w.enterForeign(d)
	}
	// The function's own lookups by label are for other XRs, which files are known to leave out.
	own := slices.ContainsFunc(slices.Collect(maps.Keys(s.GetMatchLabels().GetLabels())), func(key string) bool { return strings.HasPrefix(key, stored.Prefix) })
	if !sure && !own {
		w.assume("there is no %s besides those in --required-resources", ref.Kind)
	}
}

// learn returns a resource of the control plane as it is now in the play, or nil.
func (w *world) learn(ref kube.Ref) sim.Object {
	at := place{w.Plane, ref.String()}
	if !w.asked[at] && at.now() == nil {
		d, sure, err := w.Known.Get(w.ctx, ref)
		w.fail(err)
		if w.absent[at] = sure && d.Object == nil; d.Object != nil {
			w.enterForeign(d)
		}
	}
	w.asked[at] = true
	return at.now()
}

// enterForeign adds a resource to the control plane, unless the play has one of its own.
func (w *world) enterForeign(d source.Document) {
	at := place{w.Plane, d.Key()}
	if w.asked[at] || at.now() != nil {
		return
	}
	w.foreign[at.key] = true
	switch kind := d.Ref().At("", ""); {
	case d.File == "":
	case kind == classKind:
		w.checkClass(d)
		return
	case kind.Kind == "CompositeResourceDefinition":
		d.SetCondition("Established", true, "WatchingCompositeResource", "")
	case strings.HasPrefix(kind.APIVersion, v1alpha1.Group+"/"):
		w.fail(subject.Admit(d))
	}
	w.enter(w.Plane, d.Object)
	if d.Text("kind") == lifecycle.KindBinding {
		w.supplySecrets()
	}
}

// checkClass gives a class from a file the status that it would have.
func (w *world) checkClass(d source.Document) {
	w.fail(subject.Admit(d))
	class := w.newActor(subject.Subject{XR: d.Object, Written: d, Steps: []subject.Step{{}}})
	w.fail(class.Reconcile())
	if why, _ := class.Why(); why == string(reason.InvalidInput) {
		w.fail(subject.Located(fault.Parse(class.last().Findings[0].Message), d.At))
	}
}

// look finds out about the remote resources that Objects have newly turned to.
func (w *world) look() {
	for _, o := range w.objects() {
		w.lookAt(w.route(o), sim.ManifestOf(o).Ref())
	}
	w.supplySecrets()
}

// lookAt does not reach the cluster. It asks the files, and the Objects of other XRs.
func (w *world) lookAt(c *sim.Cluster, ref kube.Ref) {
	at := place{c, ref.String()}
	if c == w.Plane {
		w.learn(ref)
	}
	if w.asked[at] || at.now() != nil {
		return
	}
	w.asked[at] = true
	if w.Known.Remote != nil {
		if o := known.Find(w.Known.Remote(c.Name), ref).Object; o != nil {
			w.enter(c, o)
			return
		}
		w.absent[at] = isService(ref)
	}
	others, err := w.Known.ObjectsAt(w.ctx, at.key)
	w.withoutRights(err, "no other XR's Object has what is new here")
	for _, o := range others {
		parsed := object.Parse(o.Struct())
		if parsed.Live != nil && w.Others[w.resolve(parsed.Config.Ref(o.Ref().Namespace)).identity] == c {
			w.enter(c, sim.From(parsed.Live))
			return
		}
	}
}

// lookForBindings adds the bindings of others that hold up the delete of an instance.
func (w *world) lookForBindings(c *sim.Cluster, instance sim.Object) {
	var all []source.Document
	if c == w.Plane {
		var err error
		all, _, err = w.Known.List(w.ctx, btp.BindingKind, nil)
		w.withoutRights(err, "no one else has a binding of what is deleted")
	} else if w.Known.Remote != nil {
		all = w.Known.Remote(c.Name)
	}
	for _, d := range all {
		if d.Text("kind") == lifecycle.KindBinding && sim.InstanceOf(c, d.Object).Key() == instance.Key() {
			w.lookAt(c, d.Ref())
		}
	}
}
