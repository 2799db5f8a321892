package plan

import (
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/object"
	"github.com/functionkyma/function-kyma/internal/usage"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// A Foreign is a resource that something other than this XR controls.
type Foreign struct {
	Controller kube.Ref
	// Known is false until Crossplane has looked the controller up.
	Known bool
	// Abandoned is true if the controller is deleted. The garbage collector deletes the
	// resource as soon as no Usage stops it.
	Abandoned bool
	// Claim is that of a controller which still exists.
	Claim kube.Ref

	body  *structpb.Struct
	owner kube.OwnerReference
}

// ForeignOf returns nil for a resource that has no controller, or that this XR controls.
func (p *Plan) ForeignOf(body *structpb.Struct) *Foreign {
	owner, controlled := kube.Controller(body)
	if !controlled || owner.UID == p.XR.UID {
		return nil
	}
	f := &Foreign{Controller: kube.Ref{APIVersion: owner.APIVersion, Kind: owner.Kind, Name: owner.Name}, body: body, owner: owner}
	// To look up a kind on which Crossplane has no rights would fail every reconcile.
	// And a namespaced XR can take nothing back from another namespace.
	if f.Controller.GroupKind() != p.XR.GroupKind() || p.XR.Namespaced() && kube.RefOf(body).Namespace != p.XR.Namespace {
		f.Known = true
		return f
	}
	controller, fetched := p.Require(p.XR.At(p.XR.Namespace, owner.Name))
	f.Known, f.Abandoned = fetched, fetched && (kube.UID(controller) != owner.UID || kube.Deleting(controller))
	f.Claim = inventory.ClaimOf(controller)
	return f
}

// TakeBack makes a manifest take the resource from its deleted controller. A resource may
// have only one, so the old one becomes a plain owner, which the garbage collector removes.
func (f *Foreign) TakeBack(m *kube.Manifest) {
	owner := f.owner
	owner.Controller = new(false)
	if !slices.ContainsFunc(m.Metadata.OwnerReferences, func(o kube.OwnerReference) bool { return o.UID == owner.UID }) {
		m.Metadata.OwnerReferences = append(slices.Clip(m.Metadata.OwnerReferences), owner)
	}
	usage.WithdrawDeletion(m, f.body)
}

// Target returns what the resource manages, if it is an Object.
func (f *Foreign) Target() kube.Ref { return object.Parse(f.body).Target }

// ManagesOther reports whether the resource is an Object that manages a target, and the
// manifest would aim it elsewhere. That target would be left behind without a word.
func (f *Foreign) ManagesOther(m kube.Manifest) bool {
	old, next := object.Parse(f.body), object.Parse(wire.Encode(m))
	return object.Is(m.Ref()) && old.Manages() && !old.AimsAt(next.Connection, next.Target)
}

// findLeftBehind looks up what Crossplane has failed to apply. It does so before any entry
// asks: Crossplane allows six calls, and to find its cluster may take an entry most of them.
func (p *Plan) findLeftBehind() {
	for _, ref := range p.Unobserved {
		body, _ := p.Require(ref)
		if f := p.ForeignOf(body); f != nil {
			if p.leftBehind == nil {
				p.leftBehind = map[string]*Foreign{}
			}
			p.leftBehind[ref.Key()] = f
		}
	}
}

// LeftBehind returns the resource of another XR that is in the way of one of ours, or nil.
func (p *Plan) LeftBehind(r kube.Ref) *Foreign {
	if p.leftBehind == nil {
		return nil
	}
	return p.leftBehind[r.Key()]
}
