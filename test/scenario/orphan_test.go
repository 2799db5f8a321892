package scenario

import (
	"slices"
	"strings"
	"testing"

	"github.com/functionkyma/function-kyma/internal/sim"
)

// One edit may move a name to another key, turn that entry off and state Orphan. The
// instance of that name is orphaned, in Crossplane's own cluster as in a remote one.
func TestLocalOrphanArrivesWithWhenAndARename(t *testing.T) {
	const off = "{name: db, when: false, deletionPolicy: Orphan, " + hanaPlan + "}"
	t.Run("NewKey", func(t *testing.T) {
		l := grown(t, viaNothing+justDB).becomes(viaNothing + "instances: {main: " + off + "}").settled()
		l.becomes(viaNothing).settled().spares(shopDB)
	})
	t.Run("NewName", func(t *testing.T) {
		l := grown(t, viaNothing+"instances: {db: {"+hanaPlan+"}, main: {"+hanaPlan+"}}")
		l.becomes(viaNothing + "instances: {main: " + off + "}").settled().spares(shopDB)
	})
}

// One edit may rename a mapping's key, turn it off and state Orphan. The mapping is
// orphaned, as an instance is.
func TestMappingOrphanArrivesWithWhenUnderANewKey(t *testing.T) {
	l := withSources(t).becomes(mappingWith(byID)).ready()
	l.Record = nil
	l.becomes(viaKyma + "mappings: {main: {when: false, deletionPolicy: Orphan, " + byID + "}}").settled().spares(intoShop)
}

// When two entries swap names, Orphan goes to the instance that the entry now names,
// not to the one that its key had before.
func TestOrphanFollowsTheNameInASwap(t *testing.T) {
	eachScope(t, func(l life, via string, _ *sim.Cluster) {
		l.becomes(via + "instances: {a: {name: test, " + hanaPlan + "}, b: {name: prod, " + hanaPlan + "}}").ready()
		l.becomes(via + "instances: {a: {name: prod, deletionPolicy: Orphan, " + hanaPlan + "}, b: {name: test, " + hanaPlan + "}}").settled()
		l.becomes(via).settled().spares("ServiceInstance shop/prod")
	})
}

// leftAfterDeletion deletes the XR, and lists what never goes but was not to be orphaned.
func (l life) leftAfterDeletion() (left []string) {
	l.t.Helper()
	composed := l.xr.Composed()
	if err := l.Delete(l.xr); err != nil {
		l.t.Fatal(err)
	}
	l.settled()
	for _, o := range composed {
		orphaned := slices.ContainsFunc(o.List("metadata.ownerReferences"), func(owner sim.Object) bool { return owner.Text("kind") == "Namespace" })
		if !orphaned && l.Plane.Objects[o.Key()] != nil {
			left = append(left, o.Key())
		}
	}
	slices.Sort(left)
	return left
}

// An orphan in Crossplane's own cluster outlives its XR. The teardown still ends, and
// leaves only what was to be orphaned.
func TestLocalOrphanHoldsUpNoTeardown(t *testing.T) {
	for name, input := range map[string]string{
		"Container": strings.Replace(dbAndHDI, "dependsOn:", "deletionPolicy: Orphan, dependsOn:", 1),
		"Binding":   dbWith("deletionPolicy: Orphan") + "bindings: {app: {instance: db, deletionPolicy: Orphan}}",
	} {
		t.Run(name, func(t *testing.T) {
			if left := grown(t, viaNothing+input).leftAfterDeletion(); left != nil {
				t.Errorf("after the XR's deletion, these never go:\n%s", strings.Join(left, "\n"))
			}
		})
	}
}

// The name and Orphan are written out. The namespace has left the XR together with the when.
func TestOrphanCountsWithoutItsNamespace(t *testing.T) {
	const fields = hanaPlan + `, name: db, when: "${{ has(xr.spec.db) }}", namespace: "${{ xr.spec.db.namespace }}"`
	l := begin(t, app("shop"))
	l.xr.Object.Set("spec.db.namespace", "shop")
	l.becomes(viaKyma + "instances: {db: {" + fields + "}}").ready()
	l.xr.Object.Set("spec.db", nil)
	l.becomes(viaKyma + "instances: {main: {deletionPolicy: Orphan, " + fields + "}}").settled().spares(shopDB)
}

// It takes two rounds to remove an anchor. An entry that is removed before stays an orphan.
func TestLocalOrphanIsNotReadyUntilItIsArmed(t *testing.T) {
	l := grown(t, viaNothing+dbWith("deletionPolicy: Orphan")).becomes(viaNothing + justDB)
	if err := l.Round(); err != nil || l.xr.Ready() {
		t.Errorf("want the XR unready while the instance has its anchor, got the error %v", err)
	}
	l.ready().becomes(viaNothing).ready().saw("delete " + shopDB)
}
