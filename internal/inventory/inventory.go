// Package inventory reads the observed state once: the XR, and each resource that
// it has composed as an Item.
package inventory

import (
	"maps"
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/stored"
)

// An Inventory is what exists of an XR.
type Inventory struct {
	XR XR
	// Items are sorted by composition resource name.
	Items []*Item
	// Records are those in the ledger and in the Items' protection marks.
	Records []lifecycle.Record
	// Unobserved lists what the XR refers to, and Crossplane does not observe.
	Unobserved []kube.Ref
	// Dropped lists the services that were dropped earlier, and may still exist.
	Dropped []Dropped

	byName, byKey map[string]*Item
	byEntry       map[string][]*Item
	byPlace       map[lifecycle.Target][]*Item
	// itemKeys lists the keys of the items of each loop, with repeats.
	itemKeys map[string][]string
}

// Read returns the Inventory of a request.
func Read(observed *fnv1.State) *Inventory {
	resources := observed.GetResources()
	n := len(resources)
	inv := &Inventory{
		XR: readXR(observed.GetComposite().GetResource()), Items: make([]*Item, 0, n),
		byName: make(map[string]*Item, n), byKey: make(map[string]*Item, n),
		byEntry: make(map[string][]*Item, n), byPlace: make(map[lifecycle.Target][]*Item, n),
	}
	for _, name := range slices.Sorted(maps.Keys(resources)) {
		item := readItem(name, resources[name])
		inv.Items, inv.byName[name], inv.byKey[item.Key] = append(inv.Items, item), item, item
		inv.byEntry[item.Entry] = append(inv.byEntry[item.Entry], item)
		if item.Whole != item.Entry {
			inv.byEntry[item.Whole] = append(inv.byEntry[item.Whole], item)
		}
		if item.Manages && (item.Role == lifecycle.Service || item.Role == lifecycle.Copy) {
			inv.byPlace[item.Target.Place()] = append(inv.byPlace[item.Target.Place()], item)
		}
	}
	for _, item := range inv.Items {
		if item.Role == lifecycle.Usage {
			item.Use, item.User = inv.UseOf(item.Body)
		}
		inv.noteReader(item)
	}
	inv.Unobserved = inv.unobserved()
	inv.readLedger()
	inv.findItemKeys()
	return inv
}

func (inv *Inventory) findItemKeys() {
	inv.itemKeys = map[string][]string{}
	note := func(entry string) {
		if loop, key := stored.LoopOf(entry); loop != "" {
			inv.itemKeys[loop] = append(inv.itemKeys[loop], key)
		}
	}
	for _, item := range inv.Items {
		if item.Loop != "" {
			note(item.Whole)
		}
	}
	for _, r := range inv.Records {
		note(r.Entry)
	}
}

// ItemKeys returns, in order, the keys of a loop's items that have a resource or a Record.
func (inv *Inventory) ItemKeys(loop string) []string {
	return slices.Compact(slices.Sorted(slices.Values(inv.itemKeys[loop])))
}

// Observed returns the Item with a composition resource name, or nil.
func (inv *Inventory) Observed(name string) *Item { return inv.byName[name] }

// WithKey returns the Item with a key, or nil.
func (inv *Inventory) WithKey(key string) *Item { return inv.byKey[key] }

// OfEntry returns the Items of an entry and of its parts.
func (inv *Inventory) OfEntry(id string) []*Item { return inv.byEntry[id] }

// Namesakes returns the Items that manage a target of that kind, namespace and
// name, in whatever cluster.
func (inv *Inventory) Namesakes(t lifecycle.Target) []*Item { return inv.byPlace[t.Place()] }

// Knows reports whether the XR manages such a namesake, or has a Record of one that it has
// not given up. An instance that is lost may have only that Record.
func (inv *Inventory) Knows(t lifecycle.Target) bool {
	return inv.Namesakes(t) != nil || slices.ContainsFunc(inv.Records, func(r lifecycle.Record) bool {
		return r.Target.Place() == t.Place() && !inv.XR.Allowed[r.ID]
	})
}
