package inventory

import (
	"cmp"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// MappingKind is provider-hana's InstanceMapping.
var MappingKind = kube.Ref{APIVersion: "inventory.hana.orchestrate.cloud.sap/v1alpha1", Kind: lifecycle.KindMapping}

// MappingIDs identify a mapping in HANA Cloud. None can change.
type MappingIDs struct {
	ServiceInstanceID string `json:"serviceInstanceID"`
	Platform          string `json:"platform"`
	PrimaryID         string `json:"primaryID"`
	// SecondaryID is left out to map everything; an empty one would differ.
	SecondaryID string `json:"secondaryID,omitempty"`
}

// Digest is equal for equal IDs.
func (i MappingIDs) Digest() string {
	return stored.Digest(i.ServiceInstanceID, i.Platform, i.PrimaryID, i.SecondaryID)
}

// Target returns the mapping as package lifecycle sees it.
func (i MappingIDs) Target() lifecycle.Target {
	return lifecycle.Target{Kind: MappingKind.Kind, Cluster: i.Platform + "/" + i.PrimaryID, Namespace: i.SecondaryID, Name: i.ServiceInstanceID}
}

// A MappingSpec mirrors InstanceMappingSpec of https://github.com/SAP/crossplane-provider-hana
type MappingSpec struct {
	kube.Policies `json:",inline"`

	ForProvider struct {
		MappingIDs `json:",inline"`
		IsDefault  bool                   `json:"isDefault"`
		SecretRef  v1beta1.AdminSecretRef `json:"adminCredentialsSecretRef"`
	} `json:"forProvider"`
	ProviderConfigRef *v1beta1.NameRef `json:"providerConfigRef,omitempty"`
}

// MappingSpecOf reads an InstanceMapping, which may be nil.
func MappingSpecOf(mapping *structpb.Struct) MappingSpec {
	return wire.Read[MappingSpec](wire.Struct(mapping, "spec"))
}

// Secret identifies the Secret with the admin credentials.
func (s MappingSpec) Secret() kube.Ref {
	return kube.SecretRef(s.ForProvider.SecretRef.Namespace, s.ForProvider.SecretRef.Name)
}

// readMapping counts what is declared and what is live alike. They differ while an
// Object has yet to pass a change on, and it is the live one that gets deleted.
func (i *Item) readMapping() {
	declared, live := MappingSpecOf(i.Declared), MappingSpecOf(cmp.Or(i.Live, i.Declared))
	i.Target = declared.ForProvider.Target()
	i.Armed, i.CanLetGo = i.Armed && (declared.Deletes() || live.Deletes()), false
	i.Needs = append(i.Needs, declared.Secret().Key(), live.Secret().Key())
}

// noteReader makes the Secret of an admin store need the store's reader. Both belong to
// the mapping that made them. Once that is gone, the reader would otherwise be dropped
// whenever the mappings that still use the Secret are held.
func (inv *Inventory) noteReader(secret *Item) {
	if store, is := stored.AdminStoreOf(secret.Name, secret.Body); is {
		if reader := inv.byName[store.Reader()]; reader != nil && reader != secret {
			secret.Needs = append(secret.Needs, reader.Key)
		}
	}
}

// Peers are the other InstanceMappings that stand for one mapping in HANA Cloud.
// Deleting any would remove it for all, so while there are several each orphans
// it, and the last one left deletes it.
type Peers []*structpb.Struct

// PeersOf looks up the peers of the InstanceMapping with that name.
func PeersOf(l Lookup, ids MappingIDs, own string) (peers Peers, fetched bool) {
	all, fetched := l.RequireAll(MappingKind, map[string]string{stored.LabelMapping: ids.Digest()})
	return slices.DeleteFunc(all, func(peer *structpb.Struct) bool { return kube.RefOf(peer).Name == own }), fetched
}

// Proven returns those that HANA Cloud has confirmed. Anyone can name any IDs,
// but only working credentials get this far.
func (p Peers) Proven() Peers {
	return slices.DeleteFunc(slices.Clone(p), func(peer *structpb.Struct) bool { return !kube.ConditionOf(peer, "Ready").True() })
}

// MustOrphan reports whether the deletion of an InstanceMapping with these peers must
// leave HANA Cloud alone. One that has never reached it has made nothing there, and
// its deletion would hang.
func (p Peers) MustOrphan(live *structpb.Struct) bool {
	neverReached := kube.ConditionOf(live, "Synced").Status == "False" && kube.ConditionOf(live, "Ready").Status == ""
	return neverReached || len(p.Proven()) > 0
}
