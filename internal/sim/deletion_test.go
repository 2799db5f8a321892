package sim

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

// stack returns a settled XR with a database, an app and a Usage between them,
// and the resources that it desires.
func stack(t *testing.T) (*World, *XR, map[string]Object) {
	t.Helper()
	objects := must(Parse([]byte(`
{apiVersion: example.org/v1, kind: App, metadata: {name: shop}}
---
{apiVersion: example.org/v1, kind: Thing, metadata: {name: db}}
---
{apiVersion: example.org/v1, kind: Thing, metadata: {name: app}}
---
apiVersion: protection.crossplane.io/v1beta1
kind: ClusterUsage
metadata: {name: uses}
spec: {of: {kind: Thing, resourceRef: {name: db}}, by: {kind: Thing, resourceRef: {name: app}}, replayDeletion: true}`)))
	w, desired := New(), map[string]Object{"db": objects[1], "app": objects[2], "uses": objects[3]}
	x := w.Add(objects[0], Desire(desired))
	settleWith(t, w, "Thing app", "Thing db")
	return w, x, desired
}

// settleWith settles, and checks which Things are there and not being deleted.
func settleWith(t *testing.T, w *World, want ...string) {
	t.Helper()
	if err := w.Settle(); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, o := range w.Plane.All("Thing") {
		if !o.Deleting() {
			got = append(got, o.Key())
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("-want, +got:\n%s", diff)
	}
}

func TestDeletedXRGoesInOrder(t *testing.T) {
	w, x, _ := stack(t)
	w.Stalled["Thing app"] = true
	if err := w.Delete(x); err != nil {
		t.Fatal(err)
	}
	settleWith(t, w, "Thing db")
	clear(w.Stalled)
	settleWith(t, w)
}

func TestSecondOwnerSparesAResourceAndWhatItUses(t *testing.T) {
	w, x, desired := stack(t)
	desired["app"].Set("metadata.ownerReferences", []Object{{"kind": "Namespace", "name": "shop", "uid": "1"}})
	settleWith(t, w, "Thing app", "Thing db")
	if err := w.Delete(x); err != nil {
		t.Fatal(err)
	}
	settleWith(t, w, "Thing app", "Thing db")
}

func TestDroppedUsageGoesAtOnceWithItsLabel(t *testing.T) {
	w, _, desired := stack(t)
	db := w.Plane.Objects["Thing db"]
	before := db.Text(InUse)
	delete(desired, "uses")
	settleWith(t, w, "Thing app", "Thing db")
	if diff := cmp.Diff([]string{"true", ""}, []string{before, db.Text(InUse)}); diff != "" {
		t.Errorf("the label, with the Usage and without: -want, +got:\n%s", diff)
	}
}

func TestRefusedDeleteIsReplayed(t *testing.T) {
	w, _, desired := stack(t)
	db := desired["db"]
	delete(desired, "db")
	desired["app"].Set("spec.size", 2)
	if err := w.Round(); err == nil || w.Plane.Objects["Thing app"].Get("spec.size") != nil {
		t.Fatalf("want a reconcile that fails before it applies anything, got %v", err)
	}

	desired["db"] = db
	settleWith(t, w, "Thing app", "Thing db")
	var deleted []string
	w.OnDelete = func(_ *Cluster, o Object) { deleted = append(deleted, o.Key()) }
	delete(desired, "uses")
	settleWith(t, w, "Thing app", "Thing db")
	if diff := cmp.Diff([]string{"ClusterUsage uses", "Thing db"}, deleted); diff != "" {
		t.Errorf("deleted: -want, +got:\n%s", diff)
	}
}

func TestResponseIsAppliedInPart(t *testing.T) {
	w, x, desired := stack(t)
	desired["db"].Set("spec.size", 2)
	desired["app"].Set("spec.size", 2)
	w.Unapplied = func(o Object) bool { return o.Key() == "Thing app" }
	settleWith(t, w, "Thing app", "Thing db")
	if composed := x.Composed(); composed["app"] == nil || composed["app"].Get("spec") != nil || composed["db"].Get("spec") == nil {
		t.Errorf("want both observed, and only db changed: got %v", composed)
	}
}
