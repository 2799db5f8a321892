package subject

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/kinds"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/kymafn/known"
	"github.com/functionkyma/function-kyma/internal/kymafn/source"
	"github.com/functionkyma/function-kyma/internal/sim"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// existing is what there is of an XR or a claim. Either part may be nil.
type existing struct {
	// written is the one of the two that the user has in a file.
	written, xr sim.Object
}

// find looks for an XR of a kind, given the Ref of that or of its claim.
func (l *Loader) find(ctx context.Context, ref, kind kube.Ref) (existing, error) {
	if l.Known.Live == nil {
		return l.findObserved(ref, kind), nil
	}
	written, err := l.Known.Live.Get(ctx, ref)
	now := existing{written, written}
	if err == nil && ref.Kind != kind.Kind {
		now.xr, err = l.behind(ctx, ref, written, kind)
	}
	if err == nil && (now.written.Deleting() || now.xr.Deleting()) {
		err = fmt.Errorf("%s is being deleted, so no edit reaches it any more", ref)
	}
	return now, err
}

// behind returns the live XR of a claim, or nil. The claim is nil if it does not exist.
func (l *Loader) behind(ctx context.Context, ref kube.Ref, claim sim.Object, kind kube.Ref) (sim.Object, error) {
	if name := claim.Text("spec.resourceRef.name"); name != "" {
		return l.Known.Live.Get(ctx, kind.At("", name))
	}
	if _, handsOver := kinds.BackingKind(ref); !handsOver {
		return nil, nil
	}
	all, err := l.Known.Live.List(ctx, kind, kinds.BackingLabels(ref))
	for _, xr := range all {
		// The XR of a claim with that name is planned as it would be after the move.
		if stored.Predecessor(inventory.ClaimOf(xr.Struct())).Key() == stored.Predecessor(ref).Key() {
			return xr, nil
		}
	}
	return nil, err
}

// findObserved takes the XR from the observed files, or else its name and UID from what it has composed.
func (l *Loader) findObserved(ref, kind kube.Ref) (now existing) {
	isClaim := ref.Kind != kind.Kind
	is := func(name string, o sim.Object) bool {
		if isClaim {
			return o.Text(label(kube.LabelClaimName)) == ref.Name && o.Text(label(kube.LabelClaimNamespace)) == ref.Namespace
		}
		return name == ref.Name && (ref.Namespace == "" || o.Ref().Namespace == ref.Namespace)
	}
	for _, d := range l.Observed {
		// What a render prints of an XR has no UID, and no spec but Crossplane's.
		if d.Ref().GroupKind() == kind.GroupKind() && d.Text("metadata.uid") != "" && is(d.Ref().Name, d.Object) {
			if now.xr = d.Object; !isClaim {
				now.written = d.Object
			}
			return now
		}
		if owner, _ := kube.Controller(d.Struct()); owner.Kind == kind.Kind && is(owner.Name, d.Object) {
			if now.xr = sim.Stub(kind.At("", owner.Name)); !isClaim {
				now.xr = sim.Stub(ref)
			}
			now.xr.Set("metadata.uid", owner.UID)
		}
	}
	return now
}

// observe adds what the XR has composed. Now is nil for a new XR.
func (l *Loader) observe(ctx context.Context, s *Subject, now sim.Object) error {
	if l.Known.Live == nil {
		return l.observeFiles(s)
	}
	// The references in a file may be out of date.
	machinery(s.XR).Set("resourceRefs", machinery(now).Get("resourceRefs"))
	for _, ref := range references(now) {
		d, sure, err := l.Known.Get(ctx, ref)
		switch controller := sim.Controller(d.Object); {
		case err != nil:
			return err
		case !sure && ref.Kind != "Secret":
			return fmt.Errorf("cannot read %s, which %s has composed: get the right to", ref, s.Name())
		case !sure:
			s.Unread = append(s.Unread, ref)
		case d.Text(sim.ResourceName) != "" && (controller == "" || controller == now.Text("metadata.uid")):
			s.Composed = append(s.Composed, d.Object)
		}
	}
	return nil
}

func (l *Loader) observeFiles(s *Subject) error {
	byName := map[string]source.Document{}
	for _, d := range l.Observed {
		name, controller := d.Text(sim.ResourceName), sim.Controller(d.Object)
		if name == "" || controller != "" && controller != s.XR.Text("metadata.uid") || !mayBeOf(s.XR, d.Object) {
			continue
		}
		if first, twice := byName[name]; twice && first.Key() != d.Key() {
			return d.At(sim.ResourceName).Errorf("%s has the composition resource name %q too: give only the resources of %s", first.At(""), name, s.Name())
		}
		byName[name], s.Composed = d, append(s.Composed, d.Object)
	}
	if len(l.Observed) > 0 && s.Composed == nil {
		return l.Observed[0].At("").Errorf("none of the observed resources is composed by %s: give those that it controls, each with its annotation %s", s.Name(), kube.AnnotationResourceName)
	}

	if l.Anew {
		machinery(s.XR).Set("resourceRefs", nil)
	}
	// What is left out of an export would seem to be created, and never to be deleted.
	refs := references(s.XR)
	if refs == nil {
		refs = references(known.Find(l.Observed, s.XR.Ref()).Object)
	}
	for _, ref := range refs {
		switch {
		case slices.ContainsFunc(s.Composed, func(o sim.Object) bool { return o.Text("kind") == ref.Kind && o.Ref().Name == ref.Name }):
		case ref.Kind == "Secret":
			s.Unread = append(s.Unread, ref)
		default:
			return fmt.Errorf("%s has composed %s: add it to --observed-resources, or plan with --kubeconfig", s.Name(), ref)
		}
	}
	return nil
}

// mayBeOf tells by its label whether a resource without an owner is an XR's. An XR has
// that label too, and is not its own resource.
func mayBeOf(xr, o sim.Object) bool {
	root := o.Text(label(kube.LabelComposite))
	return o.Ref() != xr.Ref() && (sim.Controller(o) != "" || root == "" || root == xr.Text(label(kube.LabelComposite)))
}

func references(xr sim.Object) (refs []kube.Ref) {
	for _, o := range machinery(xr).List("resourceRefs") {
		if ref := wire.Read[kube.Ref](o.Struct()); ref.Name != "" {
			refs = append(refs, ref.At(cmp.Or(xr.Ref().Namespace, ref.Namespace), ref.Name))
		}
	}
	return refs
}
