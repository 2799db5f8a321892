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

// leftAfterDeletion deletes the XR, which the simulator cannot, and lists what never goes but was not to be
// orphaned. The garbage collector spares what has a Namespace as its second owner, Crossplane holds a
// composed Usage for as long as its user exists, and its webhook refuses to delete what a Usage protects.
func (l life) leftAfterDeletion() (left []string) {
	composed := l.xr.Composed()
	exists := func(end sim.Object) bool {
		for _, o := range composed {
			if o.Text("kind") == end.Text("kind") && o.Text("metadata.name") == end.Text("resourceRef.name") {
				return true
			}
		}
		return false
	}
	orphaned := func(o sim.Object) bool {
		return slices.ContainsFunc(o.List("metadata.ownerReferences"), func(owner sim.Object) bool { return owner.Text("kind") == "Namespace" })
	}
	protected := func(o sim.Object) bool {
		for _, u := range composed {
			if u.Text("spec.of.kind") == o.Text("kind") && u.Text("spec.of.resourceRef.name") == o.Text("metadata.name") {
				return true
			}
		}
		return false
	}
	for range len(composed) {
		for name, o := range composed {
			if !orphaned(o) && !protected(o) && !exists(o.Map("spec.by")) {
				delete(composed, name)
			}
		}
	}
	for _, o := range composed {
		if !orphaned(o) {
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
