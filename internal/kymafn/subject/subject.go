// Package subject works out what there is to play: an XR as it would be once the given
// files are applied, with its pipeline and what it has composed.
package subject

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/functionkyma/function-kyma/internal/kinds"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/kymafn/known"
	"github.com/functionkyma/function-kyma/internal/kymafn/live"
	"github.com/functionkyma/function-kyma/internal/kymafn/source"
	"github.com/functionkyma/function-kyma/internal/sim"
)

// A Subject is an XR to be played.
type Subject struct {
	XR sim.Object
	// Claim is nil unless a file has the XR's claim.
	Claim sim.Object
	// Written is the XR or the claim as the user has it.
	Written source.Document
	Steps   []Step
	Context sim.Object

	// Composed is what exists of the XR.
	Composed []sim.Object
	// Unread lists the Secrets that it has composed too, and that could not be read.
	Unread []kube.Ref
	// Before is the XR with the pipeline that it has now, if that is needed and known.
	Before *Subject
	// Assumed says what was taken for granted in all this.
	Assumed []string
}

// Name is that of the XR's claim, or else its own.
func (s Subject) Name() string {
	if claim := s.XR.Map("spec.claimRef"); claim != nil {
		return kube.Ref{Kind: claim.Text("kind"), Namespace: claim.Text("namespace"), Name: claim.Text("name")}.String()
	}
	return s.XR.Key()
}

// A Loader returns the Subjects of one command.
type Loader struct {
	Known *known.State
	// Composition has no Object if none is given.
	Composition source.Document
	Definitions []source.Document
	Functions   *Functions
	Context     sim.Object
	// Observed is what the XR has composed, if that comes from files.
	Observed []source.Document
	// Anew is true if the XR counts as new, whatever its file says that it has composed.
	Anew bool
	// Namespace is for a claim or a namespaced XR that names none.
	Namespace string
}

// One returns the Subject of an XR or a claim in a file.
func (l *Loader) One(ctx context.Context, written source.Document) (Subject, error) {
	written.Object = written.Copy()
	if written.Ref().Name == "" {
		return Subject{}, written.At("metadata.name").Errorf("metadata.name is required: give the %s a name", written.Text("kind"))
	}
	d, err := l.definition(ctx, written.Ref())
	if err != nil {
		return Subject{}, err
	}
	kind, err := l.compositeKind(written, d)
	if err != nil {
		return Subject{}, err
	}
	isClaim := kind.Kind != written.Text("kind")
	if isClaim || d.namespaced() {
		written.Set("metadata.namespace", cmp.Or(written.Ref().Namespace, l.Namespace))
	} else if d.Object != nil {
		written.Set("metadata.namespace", nil)
	}

	now, err := l.find(ctx, written.Ref(), kind)
	if err == nil {
		err = d.admit(written, now.written)
	}
	if err == nil && l.Composition.Object == nil {
		err = checkPins(written, now.written)
	}
	if err != nil {
		return Subject{}, err
	}
	s := Subject{Written: written, XR: applied(written.Object, now, kind), Context: l.Context}
	if isClaim {
		s.Claim = written.Copy()
		s.Claim.Set("spec.resourceRef.name", s.XR.Ref().Name)
	}
	if l.Known.Live != nil && now.xr == nil {
		s.Assumed = append(s.Assumed, s.Name()+" is new, as the control plane does not have it")
	}
	err = l.complete(ctx, &s, now.xr)
	if d.Object == nil && s.Composed != nil {
		s.Assumed = append(s.Assumed, "the XRD adds no default to "+s.Name()+": --xrd would tell")
	}
	return s, err
}

// Users lists the live XRs that use the Composition.
func (l *Loader) Users(ctx context.Context) ([]sim.Object, error) {
	kind := compositeKindOf(l.Composition)
	all, err := l.Known.Live.List(ctx, kind, nil)
	if err != nil {
		return nil, err
	}
	users := slices.DeleteFunc(slices.Clone(all), func(xr sim.Object) bool {
		return xr.Deleting() || machinery(xr).Text("compositionRef.name") != l.Composition.Ref().Name
	})
	if len(users) > 0 {
		return users, nil
	}
	// A wrong name or a wrong cluster must not pass for a plan without changes.
	if o, err := l.Known.Live.Get(ctx, compositionKind.At("", l.Composition.Ref().Name)); o != nil || err != nil {
		return nil, err
	}
	return nil, l.Composition.At("metadata.name").Errorf("the control plane has no Composition %q, so there is no %s to plan: check the name and the kubeconfig, or give an XR to see what a new one gets", l.Composition.Ref().Name, kind.Kind)
}

// Claims lists the live XRs behind the claims of a class.
func (l *Loader) Claims(ctx context.Context, class string) ([]sim.Object, error) {
	all, err := l.Known.Live.List(ctx, classClaimKind, nil)
	return slices.DeleteFunc(slices.Clone(all), func(xr sim.Object) bool { return xr.Deleting() || xr.Text("spec.classRef.name") != class }), err
}

// Live returns the Subject of an XR that stays as it is on the control plane.
func (l *Loader) Live(ctx context.Context, xr sim.Object) (Subject, error) {
	s := Subject{XR: xr.Copy(), Written: source.Document{Object: xr.Copy()}, Context: l.Context}
	// An XRD that is given may have new defaults.
	if err := definitionOf(xr.Ref(), l.Definitions).admit(source.Document{Object: s.XR}, xr); err != nil {
		return s, err
	}
	return s, l.complete(ctx, &s, xr)
}

func (l *Loader) definition(ctx context.Context, kind kube.Ref) (definition, error) {
	if d := definitionOf(kind, l.Definitions); d.Object != nil {
		return d, nil
	}
	if d := definitionOf(kind, shipped()); d.Object != nil {
		return d, nil
	}
	if len(l.Definitions) > 0 {
		return definition{}, l.Definitions[0].At("").Errorf("this is not the XRD of %s: give that one with --xrd", kind.GroupKind())
	}
	all, _, err := l.Known.List(ctx, definitionKind, nil)
	if live.Forbidden(err) {
		// A default that is missed can turn an entry off.
		err = fmt.Errorf("%w. Give the XRD with --xrd instead", err)
	}
	return definitionOf(kind, all), err
}

func compositeKindOf(composition source.Document) kube.Ref {
	return kube.Ref{APIVersion: composition.Text("spec.compositeTypeRef.apiVersion"), Kind: composition.Text("spec.compositeTypeRef.kind")}
}

// compositeKind returns the kind of the XR, which a claim's differs from.
func (l *Loader) compositeKind(written source.Document, d definition) (kube.Ref, error) {
	kind := written.Ref().At("", "")
	kind.Kind = cmp.Or(d.Text("spec.names.kind"), kind.Kind)
	if backing, handsOver := kinds.BackingKind(kind); handsOver {
		// All that happens is up to that XR, to which this one stands as a claim.
		return backing, nil
	}
	if l.Composition.Object == nil {
		return kind, nil
	}
	composes := compositeKindOf(l.Composition)
	// Without its XRD, a claim is told by the usual names of its XR.
	if d.Object == nil && slices.Contains([]string{"X", "Composite"}, strings.TrimSuffix(composes.Kind, kind.Kind)) {
		kind.Kind = composes.Kind
	}
	if kind.GroupKind() != composes.GroupKind() {
		return kind, l.Composition.At("spec.compositeTypeRef").Errorf("this Composition is for %s, and %s has a %s: correct one of them, or give the XRD with --xrd if that is a claim", composes.GroupKind(), written.At("kind"), written.Ref().GroupKind())
	}
	return composes, nil
}

// complete adds the pipeline, and what the XR has composed. Now is nil for a new XR.
func (l *Loader) complete(ctx context.Context, s *Subject, now sim.Object) error {
	composition, err := l.compositionFor(ctx, *s, now)
	if err != nil {
		return err
	}
	if s.Steps, err = l.Functions.Pipeline(composition); err != nil {
		return err
	}
	if err := l.observe(ctx, s, now); err != nil {
		return err
	}
	if l.Composition.Object != nil && machinery(s.XR).Text("compositionUpdatePolicy") == "Manual" {
		s.Assumed = append(s.Assumed, s.Name()+" is moved to the new revision, though its compositionUpdatePolicy is Manual")
	}
	if s.XR.Text("metadata.annotations[crossplane.io/paused]") == "true" {
		s.Assumed = append(s.Assumed, s.Name()+" is no longer paused")
	}
	if s.Unread != nil && l.Known.Live != nil {
		// Without its revision, what the Secrets hold is worked out from the new pipeline.
		revision, _ := l.revisionOf(ctx, now)
		if steps, err := l.Functions.Pipeline(revision); err == nil {
			s.Before = &Subject{XR: now.Copy(), Steps: steps, Context: s.Context, Composed: s.Composed}
		}
	}
	return nil
}

func (l *Loader) compositionFor(ctx context.Context, s Subject, now sim.Object) (source.Document, error) {
	if l.Composition.Object != nil && compositeKindOf(l.Composition).GroupKind() == s.XR.Ref().GroupKind() {
		return l.Composition, nil
	}
	if i := slices.IndexFunc(shipped(), func(d source.Document) bool { return compositeKindOf(d) == s.XR.Ref().At("", "") }); i >= 0 {
		return shipped()[i], nil
	}
	// The edit itself may choose another Composition, or another revision.
	var found source.Document
	var err error
	next, was := machinery(s.XR), machinery(now)
	same := func(name string) bool { return reflect.DeepEqual(next[name], was[name]) }
	switch {
	case next.Text("compositionUpdatePolicy") == "Manual":
		found, err = l.revisionOf(ctx, s.XR)
	case next.Get("compositionRevisionSelector") == nil && next.Text("compositionRef.name") != "":
		found, _, err = l.Known.Get(ctx, compositionKind.At("", next.Text("compositionRef.name")))
	case was.Text("compositionUpdatePolicy") != "Manual" && same("compositionRef") && same("compositionRevisionSelector"):
		found, err = l.revisionOf(ctx, now)
	}
	if err == nil && found.Object == nil {
		err = errors.New("there is no Composition for " + s.Name() + ": add its file to the arguments")
	}
	return found, err
}

func (l *Loader) revisionOf(ctx context.Context, xr sim.Object) (source.Document, error) {
	name := machinery(xr).Text("compositionRevisionRef.name")
	if name == "" {
		return source.Document{}, nil
	}
	revision, _, err := l.Known.Get(ctx, revisionKind.At("", name))
	return revision, err
}

// machinery returns the part of an XR's spec that has Crossplane's own fields.
func machinery(xr sim.Object) sim.Object {
	if fields := xr.Map("spec.crossplane"); fields != nil {
		return fields
	}
	return xr.Map("spec")
}
