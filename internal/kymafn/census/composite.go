package census

import (
	"cmp"
	"context"
	"slices"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/cluster"
	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/object"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// maxNesting ends the search for a claim if owner references form a loop.
const maxNesting = 8

// A composite is an XR, with the resources that the function has composed for it.
type composite struct {
	*inventory.Inventory
	// xr is empty for resources that no XR controls any more.
	xr, claim Resource
	// deleted is true if the XR is gone or being deleted, and its resources are yet to follow.
	deleted bool
}

// readComposites groups the function's resources by the XR that controls them.
func (r *reader) readComposites(ctx context.Context, c composed) []*composite {
	ledgers := slices.DeleteFunc(slices.Clone(c.ledgers), func(body *structpb.Struct) bool { return stored.EntryOf(body) != stored.ProtectionEntry })
	var keys []string
	groups := map[string][]*structpb.Struct{}
	for _, body := range slices.Concat(ledgers, c.services) {
		key, ours := groupOf(body)
		if !ours {
			continue
		}
		if groups[key] == nil {
			keys = append(keys, key)
		}
		groups[key] = append(groups[key], body)
	}

	xrs := &xrIndex{reader: r, kinds: map[kube.Ref]xrListing{}}
	composites := make([]*composite, len(keys))
	for i, key := range keys {
		composites[i] = xrs.compositeOf(ctx, groups[key])
	}
	return composites
}

// groupOf returns a key that is equal for the resources of one XR.
func groupOf(body *structpb.Struct) (key string, ours bool) {
	if stored.EntryOf(body) == "" {
		return "", false
	}
	if xr, controlled := kube.Controller(body); controlled {
		return xr.UID, true
	}
	// An Object goes on managing its target without an XR, as after a delete with
	// --cascade=orphan. An instance in this cluster is then nobody's.
	ref := kube.RefOf(body)
	return ref.Namespace + "/" + kube.Label(body, kube.LabelComposite), object.Is(ref) || stored.EntryOf(body) == stored.ProtectionEntry
}

// An xrIndex lists each kind of XR when it is first asked for one.
type xrIndex struct {
	*reader
	kinds map[kube.Ref]xrListing
}

type xrListing struct {
	listing
	byUID map[string]*structpb.Struct
}

// controllerOf returns the XR that controls a resource. Its body is nil if it cannot be read, or is gone.
func (x *xrIndex) controllerOf(ctx context.Context, resource *structpb.Struct) (ref kube.Ref, body *structpb.Struct, gone bool) {
	owner, _ := kube.Controller(resource)
	ref = kube.Ref{APIVersion: owner.APIVersion, Kind: owner.Kind, Namespace: kube.RefOf(resource).Namespace, Name: owner.Name}
	// An XR has an API group: without that check, an owner reference could have us list
	// Secrets. A KymaCluster composes only helpers, so no Row needs it.
	if !strings.Contains(owner.APIVersion, "/") || ref.GroupKind() == cluster.KymaCluster.GroupKind() {
		return ref, nil, false
	}
	kind := ref.At("", "")
	l, listed := x.kinds[kind]
	if !listed {
		l = xrListing{x.listDetail(ctx, kind, "", "the claims and the deletion of these XRs may not show"), map[string]*structpb.Struct{}}
		for _, body := range l.bodies {
			l.byUID[kube.UID(body)] = body
		}
		x.kinds[kind] = l
	}
	if l.served && !l.namespaced {
		ref.Namespace = ""
	}
	body = l.byUID[owner.UID]
	return ref, body, body == nil && l.served && l.covers(ref.Namespace)
}

// claimOf returns the claim of an XR, which may be nil. An XR that a class has
// provisioned has no claim itself, and serves that of the XR above it.
func (x *xrIndex) claimOf(ctx context.Context, xr *structpb.Struct) Resource {
	for range maxNesting {
		claim := wire.Read[Resource](wire.Struct(xr, "spec", "claimRef"))
		if claim.Name != "" || kube.Label(xr, kube.LabelClaimName) == "" {
			return claim
		}
		_, xr, _ = x.controllerOf(ctx, xr)
	}
	return Resource{}
}

func (x *xrIndex) compositeOf(ctx context.Context, resources []*structpb.Struct) *composite {
	ref, body, gone := x.controllerOf(ctx, resources[0])
	c := &composite{claim: x.claimOf(ctx, body), deleted: gone || kube.Deleting(body)}
	if ref.Name != "" {
		c.xr = Resource(ref)
	}
	observed := &fnv1.State{Composite: &fnv1.Resource{Resource: wire.Encode(kube.NewManifest(ref))}, Resources: map[string]*fnv1.Resource{}}
	for _, resource := range resources {
		// One that is being deleted may have the name of its successor. Helpers are
		// told by how their names start, so a longer name reads the same.
		name := kube.Annotation(resource, kube.AnnotationResourceName)
		for observed.Resources[name] != nil {
			name += "+"
		}
		observed.Resources[name] = &fnv1.Resource{Resource: resource}
		c.claim = cmp.Or(c.claim, claimInLabels(resource))
	}
	c.Inventory = inventory.Read(observed)
	if body != nil {
		c.XR.Identity = stored.IdentityOf(body, inventory.ClaimOf(body))
	}
	return c
}

func claimInLabels(resource *structpb.Struct) Resource {
	return Resource{Namespace: kube.Label(resource, kube.LabelClaimNamespace), Name: kube.Label(resource, kube.LabelClaimName)}
}
