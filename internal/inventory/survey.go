package inventory

import (
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/object"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/usage"
)

// A Lookup asks Crossplane for resources of the control plane.
type Lookup interface {
	Require(r kube.Ref) (body *structpb.Struct, fetched bool)
	RequireAll(kind kube.Ref, labels map[string]string) (items []*structpb.Struct, fetched bool)
}

// Survey adds to the Items what only other resources can tell: who shares a
// mapping or has adopted a target, whether a Usage's user is still being deleted, and which other XR uses
// an Item that may be dropped. It also looks for what was dropped earlier.
func (inv *Inventory) Survey(l Lookup, mayBeDropped func(*Item) bool) {
	inv.surveyDropped(l)
	ours := map[string]bool{}
	for _, item := range inv.Items {
		if item.Role == lifecycle.Usage && item.Entry != "" {
			ours[item.Use.Of] = true
		}
	}
	for _, item := range inv.Items {
		switch {
		case item.Entry == "":
			continue
		case item.Target.Kind == lifecycle.KindMapping:
			peers, _ := PeersOf(l, MappingSpecOf(item.Declared).ForProvider.MappingIDs, item.TargetRef.Name)
			item.MustOrphan = peers.MustOrphan(item.Live)
		case item.Use.By != "" && inv.byKey[item.Use.By] == nil:
			body, fetched := l.Require(item.User)
			item.UserExists = body != nil || !fetched
		}
		item.AdoptedAway = item.IsObject() && item.Manages && inv.adoptedAway(l, item)
		if item.InUse && !ours[item.Key] && !item.Anchored && mayBeDropped(item) {
			item.UsedBy = userOf(l, item.Ref)
		}
	}
}

// adoptedAway reports whether another XR has adopted an Object's target. Marks do not tell
// who was the last of two, so one from whom we have adopted too counts only while it manages.
func (inv *Inventory) adoptedAway(l Lookup, item *Item) bool {
	all, disputed := stored.Adopters(item.Declared, item.Live)
	adopted := len(all) > len(disputed)
	for _, id := range disputed {
		objects, _ := inv.XR.Search().Objects(l, id, item.TargetRef, item.Live)
		adopted = adopted || slices.ContainsFunc(objects, func(body *structpb.Struct) bool { return object.Parse(body).Manages() })
	}
	return adopted
}

// userOf names what uses a resource by a Usage of this function, in whatever XR.
func userOf(l Lookup, of kube.Ref) (user string) {
	kinds := []kube.Ref{usage.Namespaced}
	if of.Namespace == "" {
		kinds = append(kinds, usage.ClusterScoped)
	}
	for _, kind := range kinds {
		usages, _ := l.RequireAll(kind, usage.Labels(of))
		for _, body := range usages {
			if by, _ := usage.Ends(body); by.Name != "" {
				user = by.Kind + " " + by.Name
			}
		}
	}
	return user
}
