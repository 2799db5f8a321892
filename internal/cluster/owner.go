package cluster

import (
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/object"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
)

// ManagedBy returns the target of a resource that this function desired, if it
// manages one.
func ManagedBy(desired *structpb.Struct) (kube.Ref, bool) {
	if o := object.Parse(desired); o.Declared != nil {
		desired = o.Declared
	}
	return kube.RefOf(desired), stored.OwnersOf(desired) != nil
}

// ownership is an XR's standing on one resource.
type ownership struct {
	id, mark string
	// marked is true if the resource has the XR's mark.
	marked bool
	// rival names another owner whose mark stands.
	rival string
}

// ownershipOf reads the marks on live. An XR's ID changes when a claim binds it, so
// the marks in declared, the manifest that it last sent, count as its own too.
func ownershipOf(xr inventory.XR, declared, live *structpb.Struct, adopt bool) ownership {
	o := ownership{id: stored.Digest(xr.Owner), mark: xr.Owner}
	own := append(stored.OwnersOf(declared), o.id)
	var overruled []string
	for _, id := range own {
		_, sent := stored.MarkOf(declared, id)
		_, kept := stored.MarkOf(live, id)
		overruled = slices.Concat(overruled, sent, kept)
	}
	for _, id := range stored.OwnersOf(live) {
		switch {
		case id == o.id:
			o.marked = true
		case slices.Contains(own, id):
			o.marked, overruled = true, append(overruled, id)
		case adopt:
			overruled = append(overruled, id)
		case !slices.Contains(overruled, id) || stored.Overrules(live, id, o.id):
			o.rival, _ = stored.MarkOf(live, id)
			o.rival = " belongs to " + reason.Quote(o.rival)
		}
	}
	if overruled != nil {
		slices.Sort(overruled)
		o.mark += stored.AdoptedFrom + strings.Join(slices.Compact(overruled), " ")
	}
	return o
}

// taken is the Problem of a resource that is someone else's, or nil.
func (o ownership) taken(m Managed) *reason.Problem {
	if m.Adopt || o.marked && o.rival == "" {
		return nil
	}
	whose := o.rival
	if whose == "" {
		whose = " is not this composite resource's"
	}
	return reason.Problemf(reason.AlreadyExists, "%s exists and%s, so it is left alone: %s", m.Manifest.Ref(), whose, m.IfTaken)
}

func (o ownership) stamp(m kube.Manifest) kube.Manifest {
	annotations := map[string]string{stored.OwnerMarkPrefix + o.id: o.mark}
	for key, value := range m.Metadata.Annotations {
		annotations[key] = value
	}
	m.Metadata.Annotations = annotations
	return m
}
