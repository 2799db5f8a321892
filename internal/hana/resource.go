package hana

import (
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
)

// The platforms to which a database can be mapped.
const (
	PlatformKubernetes   = "kubernetes"
	PlatformCloudFoundry = "cloudfoundry"
	PlatformSubaccount   = "subaccount-api-access"
)

// MayMapNamespaces reports whether a mapping's Target is in a cluster, or may turn out to be.
func MayMapNamespaces(t lifecycle.Target) bool {
	return t.Cluster == "" || strings.HasPrefix(t.Cluster, PlatformKubernetes+"/")
}

// IDs identify a mapping in HANA Cloud.
type IDs = inventory.MappingIDs

// mappingsOf lists an entry's InstanceMappings, a hand-written one included.
func mappingsOf(e *plan.Entry) []*inventory.Item {
	return slices.DeleteFunc(e.Own(), func(item *inventory.Item) bool { return item.Target.Kind != lifecycle.KindMapping })
}

// locate finds the XR's InstanceMapping with these IDs, whichever entry has it, or
// else the composition resource name for a new one.
func locate(e *plan.Entry, in v1beta1.Mapping, ids IDs) (string, *inventory.Item) {
	own := mappingsOf(e)
	for _, item := range slices.Concat(own, e.Namesakes(ids.Target())) {
		if e.Intent.Aim.At(item.Target) && !e.Desired(item.Name) {
			return item.Name, item
		}
	}
	if len(own) == 0 && in.ResourceName != "" && e.Observed(in.ResourceName) == nil {
		return in.ResourceName, nil
	}
	return stored.Variant(e.ID, ids.Digest()), nil
}

// unready ignores generations: the fields that can change do not affect the
// mapping, and one XR's arrival must not make another unready.
func unready(ref kube.Ref, live *structpb.Struct) *reason.Problem {
	synced := kube.ConditionOf(live, "Synced")
	switch {
	case kube.Deleting(live):
		return reason.Problemf(reason.Terminating, "%s is being deleted, and is created anew once it is gone", ref)
	case synced.Status == "False":
		return reason.Problemf(reason.MappingFailed, "provider-hana cannot sync %s (%s). Check the admin credentials, and that the database is running", ref, reason.Quote(synced.Message))
	case !kube.ConditionOf(live, "Ready").True():
		return reason.Problemf(reason.Provisioning, "waits for provider-hana to create the mapping")
	}
	return nil
}
