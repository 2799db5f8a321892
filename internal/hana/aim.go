package hana

import (
	"cmp"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
)

// Known is what the engine knows of a mapping before anything is read.
type Known struct {
	// Database has the ID of the instance that the entry names in instance. For any
	// other source, only its certainty counts.
	Database lifecycle.Fact[string]
	// Namespace is what is mapped if the entry names no target.
	Namespace string
	// Primary is the certainty of the cluster, org or subaccount, and Secondary that
	// of the namespace or space.
	Primary, Secondary lifecycle.Certainty
}

// Aim returns the mapping that an entry names. Read has the IDs that were looked
// up; for the others it goes by what the entry has written out.
func (k Known) Aim(in v1beta1.Mapping, read IDs) lifecycle.Aim {
	ids, mapsAll := k.written(in)
	ids.ServiceInstanceID = cmp.Or(ids.ServiceInstanceID, read.ServiceInstanceID)
	ids.PrimaryID, ids.SecondaryID = cmp.Or(read.PrimaryID, ids.PrimaryID), cmp.Or(read.SecondaryID, ids.SecondaryID)

	fact := func(value string, known bool, c lifecycle.Certainty) lifecycle.Fact[string] {
		if !known || c == lifecycle.Unknown {
			return lifecycle.Fact[string]{}
		}
		return lifecycle.Fact[string]{Value: value, Certainty: c}
	}
	t := ids.Target()
	return lifecycle.Aim{
		Kind:      t.Kind,
		Cluster:   fact(t.Cluster, ids.PrimaryID != "", k.Primary),
		Namespace: fact(t.Namespace, ids.SecondaryID != "" || mapsAll, k.Secondary),
		Name:      fact(t.Name, ids.ServiceInstanceID != "", k.Database.Certainty),
	}
}

// written returns the IDs that need no lookup, and whether the mapping has no
// secondary one.
func (k Known) written(in v1beta1.Mapping) (ids IDs, mapsAll bool) {
	ids.ServiceInstanceID = cmp.Or(k.Database.Value, in.ServiceInstanceID)
	switch cf := in.CloudFoundry; {
	case in.Subaccount != nil:
		ids.Platform, ids.PrimaryID = PlatformSubaccount, in.Subaccount.ID
		return ids, true
	case cf != nil:
		ids.Platform, ids.PrimaryID, ids.SecondaryID = PlatformCloudFoundry, cf.OrgID, *cmp.Or(cf.SpaceID, new(""))
		return ids, cf.SpaceID == nil && cf.SpaceRef == nil
	}
	if ids.Platform = PlatformKubernetes; !in.AllNamespaces {
		ids.SecondaryID = cmp.Or(in.TargetNamespace, k.Namespace)
	}
	return ids, in.AllNamespaces
}
