package census

import (
	"cmp"
	"slices"

	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// A fleet makes the Rows of one XR with what all XRs show.
type fleet struct {
	clusters  *clusters
	instances instances
}

// rowsOf returns a Row for each service of an XR, and for each Record that none of them stands for.
func (f fleet) rowsOf(x *composite) (rows []Row) {
	shown := map[*lifecycle.Record]bool{}
	for _, item := range x.Items {
		if x.hasRow(item) {
			record := x.recordOf(item)
			rows, shown[record] = append(rows, f.rowOfItem(x, item, record)), true
		}
	}
	for i := range x.Records {
		if !shown[&x.Records[i]] {
			rows = append(rows, f.rowOfRecord(x, x.Records[i]))
		}
	}
	return rows
}

func isService(item *inventory.Item) bool {
	return item.Role == lifecycle.Service && slices.Contains(rowKinds, item.Target.Kind)
}

// observes reports whether an Object is that of an entry with observeOnly. One that looks
// before it creates, or was let go, does not manage either, but it declares a spec.
func observes(item *inventory.Item) bool {
	return !item.Manages && wire.Get(item.Declared, "spec") == nil
}

func (x *composite) hasRow(item *inventory.Item) bool {
	switch {
	case !isService(item), item.Anchored && x.deleted:
		return false
	case item.Manages || observes(item):
		return true
	}
	// An Object that was let go stays for a while beside the one that has taken its place.
	return !slices.ContainsFunc(x.Items, func(other *inventory.Item) bool {
		sameTarget := at(other.Target, item.Target) || item.Target.UID != "" && other.Target.UID == item.Target.UID
		return sameTarget && isService(other) && (other.Manages || observes(other))
	})
}

func at(a, b lifecycle.Target) bool { return a.Place() == b.Place() && a.Cluster == b.Cluster }

// recordOf returns the Record of the instance that an Item stands for or waits for, or nil.
func (x *composite) recordOf(item *inventory.Item) *lifecycle.Record {
	for _, fits := range []func(lifecycle.Record) bool{
		func(r lifecycle.Record) bool { return r.ID == item.Safeguards.ID },
		func(r lifecycle.Record) bool { return r.ID == item.Seen.ID },
		func(r lifecycle.Record) bool { return at(r.Target, item.Target) },
	} {
		if i := slices.IndexFunc(x.Records, fits); i >= 0 {
			return &x.Records[i]
		}
	}
	return nil
}

func (f fleet) rowOfItem(x *composite, item *inventory.Item, record *lifecycle.Record) Row {
	row := Row{
		Kind: item.Target.Kind, Composite: x.xr, Claim: x.claim, Entry: item.Entry, Composed: Resource(item.Ref),
		Namespace: item.Target.Namespace, Name: item.TargetRef.Name, Policy: policyOf(item),
	}
	row.setStatus(statusOf(x, item, record))
	body := cmp.Or(item.Live, item.Declared)
	if item.Target.Kind == lifecycle.KindMapping {
		row.Mapping = new(mappingIDsOf(item))
		row.setCluster(f.clusters.namesOfMapped(x, *row.Mapping))
		row.setInstance(f.instances.withID(row.Mapping.ServiceInstanceID))
		return row
	}

	row.setCluster(f.clusters.names(connectionOfItem(item)))
	if item.Target.Kind == lifecycle.KindBinding {
		row.setInstance(f.instances.of(item, body))
		return row
	}
	if row.State == Lost {
		// What is there now may be another instance.
		body = item.Declared
	}
	row.setInstance(instanceIn(body))
	row.InstanceID = cmp.Or(item.Seen.ID, item.Safeguards.ID)
	if record != nil {
		row.setRecord(*record)
	}
	return row
}

// rowOfRecord returns the Row of an instance that only the ledger still knows.
func (f fleet) rowOfRecord(x *composite, r lifecycle.Record) Row {
	row := Row{Kind: lifecycle.KindInstance, Composite: x.xr, Claim: x.claim, Entry: r.Entry, Namespace: r.Target.Namespace, Name: r.Target.Name}
	if ledger := x.Observed(stored.Ledger); ledger != nil {
		row.Composed = Resource(ledger.Ref)
	}
	via := f.clusters.ofRecord(x, r)
	row.setCluster(f.clusters.names(via))
	row.setInstance(f.instances.withID(r.ID))
	row.setRecord(r)

	switch _, exists := f.instances.byID[r.ID]; {
	case exists:
		row.setStatus(status{Unmanaged, "it exists and is in the XR's ledger, but no entry of the XR manages it"})
	case via == connection{} && f.instances.own.covers(r.Target.Namespace):
		row.setStatus(gone)
	default:
		row.setStatus(status{Unknown, "it is only in the XR's ledger: no composed resource looks at it, so it may be lost"})
	}
	return row
}

func mappingIDsOf(item *inventory.Item) inventory.MappingIDs {
	return inventory.MappingSpecOf(item.Declared).ForProvider.MappingIDs
}

// policyOf ignores the disarming of a protected instance, as an Item is read without its Safeguards.
func policyOf(item *inventory.Item) Policy {
	switch {
	case observes(item):
		return Observe
	case item.Armed:
		return Delete
	case item.Manages:
		return Orphan
	case item.Ref.Namespace != "":
		// A namespaced Object has no deletionPolicy, so nothing shows the policy until it manages.
		return ""
	case item.Object.Deletion == string(Orphan):
		return Orphan
	}
	return Delete
}

func (r *Row) setCluster(names []string) { r.Cluster, r.ClusterNames = names[0], names }

func (r *Row) setInstance(i instance) { r.InstanceID, r.Offering, r.Plan = i.id, i.offering, i.plan }

func (r *Row) setRecord(record lifecycle.Record) {
	r.InstanceID, r.Protected, r.Imported = record.ID, record.Protected, record.Imported
}

func (r *Row) setStatus(s status) { r.State, r.Message = s.state, s.message }
