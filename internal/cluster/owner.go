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
	"github.com/functionkyma/function-kyma/internal/wire"
)

// managerLabels let other XRs find the Object through which an owner manages a target.
func managerLabels(owner string, target kube.Ref) map[string]string {
	return map[string]string{stored.LabelManages: stored.Digest(owner, target.Key())}
}

// ManagedBy returns the target of a resource that this function desired, if it
// manages one.
func ManagedBy(desired *structpb.Struct) (kube.Ref, bool) {
	if o := object.Parse(desired); o.Declared != nil {
		desired = o.Declared
	}
	return kube.RefOf(desired), ownersOf(desired) != nil
}

// ownersOf lists the IDs in a resource's marks.
func ownersOf(body *structpb.Struct) []string {
	var ids []string
	for key := range wire.Struct(body, "metadata", "annotations").GetFields() {
		if id, ok := strings.CutPrefix(key, stored.OwnerMarkPrefix); ok {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

func markOf(body *structpb.Struct, id string) (owner string, overruled []string) {
	owner, ids, _ := strings.Cut(wire.String(body, "metadata", "annotations", stored.OwnerMarkPrefix+id), stored.AdoptedFrom)
	return owner, strings.Fields(ids)
}

// overrules reports whether one mark was made by adopting from another. Where
// two overrule each other, only an XR that still says adopt may manage.
func overrules(body *structpb.Struct, id, other string) bool {
	_, ids := markOf(body, id)
	return slices.Contains(ids, other)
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
	own := append(ownersOf(declared), o.id)
	var overruled []string
	for _, id := range own {
		_, sent := markOf(declared, id)
		_, stored := markOf(live, id)
		overruled = slices.Concat(overruled, sent, stored)
	}
	for _, id := range ownersOf(live) {
		switch {
		case id == o.id:
			o.marked = true
		case slices.Contains(own, id):
			o.marked, overruled = true, append(overruled, id)
		case adopt:
			overruled = append(overruled, id)
		case !slices.Contains(overruled, id) || overrules(live, id, o.id):
			o.rival, _ = markOf(live, id)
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
