package stored

import (
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// OwnersOf lists the IDs in a resource's owner marks.
func OwnersOf(body *structpb.Struct) []string {
	var ids []string
	for key := range wire.Struct(body, "metadata", "annotations").GetFields() {
		if id, ok := strings.CutPrefix(key, OwnerMarkPrefix); ok {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

// MarkOf reads one owner mark.
func MarkOf(body *structpb.Struct, id string) (owner string, overruled []string) {
	owner, ids, _ := strings.Cut(kube.Annotation(body, OwnerMarkPrefix+id), AdoptedFrom)
	return owner, strings.Fields(ids)
}

// Overrules reports whether one mark was made by adopting from another. Where
// two overrule each other, only an XR that still says adopt may manage.
func Overrules(body *structpb.Struct, id, other string) bool {
	_, ids := MarkOf(body, id)
	return slices.Contains(ids, other)
}

// Adopters lists the other owners who have adopted a resource from the one who declares it.
// Disputed lists those among them from whom that one has adopted it too.
func Adopters(declared, live *structpb.Struct) (all, disputed []string) {
	owners := OwnersOf(live)
	if len(owners) < 2 {
		return nil, nil
	}
	ours := OwnersOf(declared)
	for _, id := range owners {
		if slices.Contains(ours, id) || !slices.ContainsFunc(ours, func(own string) bool { return Overrules(live, id, own) }) {
			continue
		}
		if all = append(all, id); slices.ContainsFunc(ours, func(own string) bool { return Overrules(live, own, id) }) {
			disputed = append(disputed, id)
		}
	}
	return all, disputed
}

// ManagerLabels let other XRs find the Object through which an owner manages a target.
func ManagerLabels(owner string, target kube.Ref) map[string]string {
	return map[string]string{LabelManages: Digest(owner, target.Key())}
}
