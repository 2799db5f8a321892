package kube

import (
	"slices"
	"strings"
	"testing"
)

// supported lists the managementPolicies that crossplane-runtime accepts, but for the
// empty list, which pauses a resource, and Observe alone, which manages nothing.
// https://github.com/crossplane/crossplane-runtime/blob/main/pkg/reconciler/managed/policies.go
var supported = []string{
	"*",
	"Create Delete LateInitialize Observe Update",
	"Create Delete Observe Update",
	"Create Delete LateInitialize Observe",
	"Create LateInitialize Observe Update",
	"Create Delete Observe",
	"Create Observe Update",
	"Create LateInitialize Observe",
	"Create Observe",
	"Delete Observe",
	"LateInitialize Observe",
	"LateInitialize Observe Update",
	"Observe Update",
}

func TestDeletingGivesNoOtherRight(t *testing.T) {
	for _, actions := range supported {
		for _, clusterScoped := range []bool{false, true} {
			for _, deletes := range []bool{false, true} {
				before := Policies{Management: strings.Fields(actions)}
				after := before.Deleting(deletes, clusterScoped)
				// Crossplane has no combination with Update and Delete, but without Create.
				creates := before.Allows(ActionCreate) || deletes && before.Allows(ActionUpdate)
				switch {
				case after.Deletes() != deletes:
					t.Errorf("%v: want deletion to be %t, got %v", before, deletes, after)
				case !slices.Contains(supported, strings.Join(slices.Sorted(slices.Values(after.Management)), " ")):
					t.Errorf("%v became %v, which Crossplane refuses", before, after)
				case after.Allows(ActionUpdate) != before.Allows(ActionUpdate) || after.Allows(ActionCreate) != creates:
					t.Errorf("%v became %v, which has other rights", before, after)
				}
			}
		}
	}
}
