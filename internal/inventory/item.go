package inventory

import (
	"cmp"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/object"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/usage"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// OperatorGroup is the API group of the BTP operator.
const OperatorGroup = "services.cloud.sap.com"

// An Item is a composed resource that Crossplane observed: what package lifecycle
// sees of it, and the resource itself.
type Item struct {
	lifecycle.Item
	Ref kube.Ref
	// Body is the resource as it would be without its Safeguards.
	Body              *structpb.Struct
	ConnectionDetails map[string][]byte

	// Object is empty unless the resource is one.
	Object object.Object
	// TargetRef identifies the target. Declared is what was last desired of that, and
	// Live what was last seen of it, or nil. Without an Object, both are Body.
	TargetRef      kube.Ref
	Declared, Live *structpb.Struct

	// InStore is true for a part of an admin store. It has its maker's ID, and yet
	// says nothing of that entry: other mappings keep it.
	InStore bool
	// User is the resource on whose behalf a Usage protects another.
	User kube.Ref
}

// End returns the Item as a Usage can name it.
func (i *Item) End() usage.End { return usage.End{Name: i.Name, Ref: i.Ref} }

// IsObject reports whether the Item is an Object.
func (i *Item) IsObject() bool { return object.Is(i.Ref) }

func readItem(name string, r *fnv1.Resource) *Item {
	body, safeguards := withoutSafeguards(r.GetResource())
	i := &Item{Ref: kube.RefOf(body), Body: body, ConnectionDetails: r.GetConnectionDetails(), Object: object.Parse(body)}
	entry := stored.EntryOf(body)
	i.Item = lifecycle.Item{
		Name: name, Key: i.Ref.Key(), Entry: entry, Whole: stored.WholeOf(entry), Shared: entry == stored.SharedEntry,
		Marked:       kube.Annotation(body, stored.AnnotationRetiring) != "" || kube.Deleting(body),
		Deleting:     kube.Deleting(body),
		Safeguards:   safeguards,
		InUse:        usage.InUse(body),
		InUseChecked: kube.Annotation(body, stored.AnnotationInUseChecked) != "",
	}
	if ids := kube.Annotation(body, stored.AnnotationNotMeantBy); ids != "" {
		i.NotMeantBy = strings.Split(ids, "\n")
	}
	if o := i.Object; i.IsObject() {
		i.TargetRef, i.Declared, i.Live = o.Target, o.Declared, o.Live
		i.Manages, i.Armed, i.CanLetGo = o.Manages(), o.Manages() && o.Deletes(), true
		// One that has only ever observed declares no more than a name.
		i.Unreadable = wire.Get(o.Declared, "spec") == nil && o.Synced.Failed()
		i.Needs = []string{o.Config.Ref(i.Ref.Namespace).Key()}
	} else {
		i.TargetRef, i.Declared, i.Live = i.Ref, body, body
		i.Anchored = stored.AnchorsOf(body) != nil
		i.Manages, i.Armed = true, !i.Anchored
	}
	i.Target, i.Role = TargetOf(i.Object.Connection, i.TargetRef), i.role()
	i.Target.UID = kube.UID(i.Live)
	if i.Role == lifecycle.Service {
		// Only a delivery has parts. A template may give a service any name.
		i.Whole = entry
	}
	if _, i.InStore = stored.AdminStoreOf(name, body); !i.InStore {
		i.Loop, i.ItemKey = stored.LoopOf(i.Whole)
	}

	switch {
	case i.Role == lifecycle.Usage:
		i.InForce = wire.Get(body, "metadata", "finalizers") != nil || kube.ConditionOf(body, "Ready").True()
	case i.Role == lifecycle.Service && i.Target.Kind == lifecycle.KindInstance:
		i.Seen, i.Undeletable = SightingOf(i.Live), !i.IsObject() && PreventsDeletion(body)
		i.Seen.Stranger = safeguards.ID != "" && i.Seen.ID != "" && i.Seen.ID != safeguards.ID && kube.Older(i.Live, body)
		i.Usurped = safeguards.Pin != "" && i.Seen.UID != "" && i.Seen.UID != safeguards.Pin && i.Seen.ID != safeguards.ID
		i.Lost = i.Usurped || safeguards.Pin != "" && i.Object.TargetIsAbsent()
	case i.Role == lifecycle.Service && i.Target.Kind == lifecycle.KindMapping:
		i.readMapping()
	case i.Role == lifecycle.Service && i.Target.Kind == lifecycle.KindBinding && !i.Object.TargetIsAbsent():
		// What an Object that only observes declares need not be what exists.
		binding := i.Live
		if i.Manages {
			binding = cmp.Or(i.Live, i.Declared)
			// Its Object can go only once it has the spec of the binding again.
			i.Marked = i.Marked && (i.Deleting || !i.declaresOtherBinding())
		}
		i.Binds = InstanceOf(i.Object.Connection, binding)
	}
	return i
}

// ItemOf reads a resource that the XR does not observe as if it did.
func ItemOf(body *structpb.Struct) *Item { return readItem("", &fnv1.Resource{Resource: body}) }

// ManagedService returns the instance, binding or mapping that a desired resource manages.
func ManagedService(desired *structpb.Struct) (_ lifecycle.Target, manages bool) {
	item := ItemOf(desired)
	return item.Target, item.Role == lifecycle.Service && item.Manages
}

// TargetOf returns the Target of a resource that is reached through a connection.
func TargetOf(connection object.Config, r kube.Ref) lifecycle.Target {
	return lifecycle.Target{Kind: r.Kind, Cluster: connection.ID(), Namespace: r.Namespace, Name: r.Name}
}

// InstanceOf returns the instance that a ServiceBinding binds. It has no Kind if
// the binding is blocked, and so has nothing in BTP.
func InstanceOf(connection object.Config, binding *structpb.Struct) lifecycle.Target {
	name := wire.String(binding, "spec", "serviceInstanceName")
	switch {
	case name == "":
		return lifecycle.AnyInstance
	case kube.ConditionOf(binding, "Succeeded").Reason == "Blocked" && wire.String(binding, "status", "bindingID") == "":
		return lifecycle.Target{}
	}
	namespace := cmp.Or(wire.String(binding, "spec", "serviceInstanceNamespace"), kube.RefOf(binding).Namespace)
	return TargetOf(connection, kube.Ref{Kind: lifecycle.KindInstance, Namespace: namespace, Name: name})
}

func (i *Item) role() lifecycle.Role {
	switch group, _, _ := strings.Cut(i.TargetRef.APIVersion, "/"); {
	case i.Entry == stored.ProtectionEntry && guardRoles[i.Name] != lifecycle.Other:
		return guardRoles[i.Name]
	case usage.Is(i.Ref):
		return lifecycle.Usage
	case i.isHelper():
		return lifecycle.Helper
	case group == OperatorGroup || i.TargetRef.GroupKind() == MappingKind.GroupKind():
		return lifecycle.Service
	case i.Entry == stored.ClassEntry && i.Name == stored.Terms:
		return lifecycle.Terms
	case i.TargetRef.APIVersion == "v1" && (i.TargetRef.Kind == "Secret" || i.TargetRef.Kind == "ConfigMap"):
		return lifecycle.Copy
	}
	return lifecycle.Other
}

func (i *Item) isHelper() bool {
	switch {
	case i.Entry == "" || i.Entry == i.Name:
		return false
	case i.Shared || i.Entry == stored.ConnectionEntry && !i.Manages:
		return true
	case !i.Manages:
		return stored.InstanceReader.Names(i.Name) || stored.BindingReader.Names(i.Name) || stored.NewConnection.Names(i.Name)
	case i.TargetRef.Kind == "ConfigMap":
		return stored.Probe.Names(i.Name) || stored.Ticket.Names(i.Name) || i.IsLock()
	}
	return i.TargetRef.Kind == "Secret" && stored.AdminSecret.Names(i.Name)
}

// IsLock reports whether the Item is a claim's lock on a member of a pool.
func (i *Item) IsLock() bool { return kube.Label(i.Body, stored.LabelPoolLock) != "" }

// UseOf returns what a Usage stands for, and its user.
func (inv *Inventory) UseOf(body *structpb.Struct) (lifecycle.Use, kube.Ref) {
	by, of := usage.Ends(body)
	use := lifecycle.Use{Of: of.Key(), Entry: stored.EntryOf(body)}
	if by.Name == "" {
		return use, by
	}
	// A Usage does not say whether its user has a namespace.
	if clusterScoped := by.At("", by.Name); inv.byKey[by.Key()] == nil && inv.byKey[clusterScoped.Key()] != nil {
		by = clusterScoped
	}
	use.By = by.Key()
	return use, by
}
