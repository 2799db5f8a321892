package scenario

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/functionkyma/function-kyma/internal/sim"
)

func poolOf(t testing.TB, members, claims int) (*sim.World, *sim.XR, []*sim.XR) {
	t.Helper()
	w := sim.New()
	for i := range members {
		w.Plane.Put(sim.Secret("pool", fmt.Sprint("db-", i), map[string]string{"member": fmt.Sprint("db-", i)})).Set("metadata.labels.tier", "test")
	}
	class := addClass(t, w, "{pool: {labelSelector: {matchExpressions: [{key: tier, operator: Exists}]}}}")
	var xrs []*sim.XR
	for i := range claims {
		xrs = append(xrs, teamClaim(t, w, "ClassClaim", fmt.Sprint("claim-", i), "classRef: {name: class}"))
	}
	return w, class, xrs
}

// heldMembers lists the member in each of the team's Secrets.
func heldMembers(w *sim.World) string {
	var held []string
	for _, secret := range w.Plane.All("Secret") {
		if secret.Text("metadata.namespace") == "team-a" {
			held = append(held, string(secret.Data()["member"]))
		}
	}
	slices.Sort(held)
	return strings.Join(held, " ")
}

func TestPoolWithStaleLists(t *testing.T) {
	w, _, claims := poolOf(t, 2, 8)
	// No claim ever sees another's lock, so only the API server keeps them apart.
	for _, claim := range claims {
		run := claim.Steps[0].Function
		claim.Steps[0].Function = func(ctx context.Context, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
			for key := range maps.Clone(req.GetRequiredResources()) {
				if strings.Contains(key, "pool-lock") {
					req.RequiredResources[key] = &fnv1.Resources{}
				}
			}
			return run(ctx, req)
		}
	}
	settle(t, w)
	if got := heldMembers(w); got != "db-0 db-1" {
		t.Errorf("want each member held once, got %q", got)
	}
}

func TestAPoolClaimKeepsItsMember(t *testing.T) {
	w, class, claims := poolOf(t, 3, 1)
	claim := claims[0]
	settleReady(t, w, claim)
	first := heldMembers(w)
	lock := w.Plane.All("ConfigMap")[slices.IndexFunc(w.Plane.All("ConfigMap"), func(o sim.Object) bool { return o.Text("data.name") == first })]

	for _, mishap := range []func(){
		func() { w.Plane.Objects["Secret pool/"+first].Set("metadata.labels", nil) },
		func() { editClass(t, class, "pool.fieldSelector", "metadata.name!="+first) },
		func() { delete(w.Plane.Objects, lock.Key()) },
		func() { delete(w.Plane.Objects, claim.Composed()["terms"].Key()) },
		func() { delete(w.Plane.Objects, "Secret pool/"+first) },
	} {
		mishap()
		settle(t, w)
		if got := heldMembers(w); got != first || w.Plane.Objects[lock.Key()] == nil {
			t.Fatalf("want the claim to keep %s and its lock, got %q", first, got)
		}
	}
	settleWith(t, w, claim, "SecretNotFound")
}

func TestALostSecondLockIsFreed(t *testing.T) {
	w, _, claims := poolOf(t, 2, 2)
	w.XRs = w.XRs[:2]
	settleReady(t, w, claims[0])

	// The second claim's lock becomes the first's, as if a stale reconcile had taken it.
	first, second := claims[0], claims[1]
	if err := second.Reconcile(); err != nil {
		t.Fatal(err)
	}
	for _, lock := range second.Composed() {
		for _, own := range first.Composed() {
			if own.Text("data.kind") == "Secret" {
				lock.Set("metadata.ownerReferences", own.Get("metadata.ownerReferences"))
				lock.Set("metadata.labels", own.Get("metadata.labels"))
			}
		}
	}
	w.XRs = append(w.XRs, second)
	settleReady(t, w, first, second)
}

// Crossplane replays a deletion by name, two seconds late. By then the lock of
// that name can be the next claim's.
func TestNoDeletionOfALockIsReplayed(t *testing.T) {
	w, _, claims := poolOf(t, 1, 1)
	settleReady(t, w, claims...)
	usages := w.Plane.All("Usage")
	if len(usages) != 1 {
		t.Fatalf("want one Usage of the lock, got %v", usages)
	}
	wantField(t, usages[0], "spec.replayDeletion", "false")
}

func TestAnEmptySecretIsNoMember(t *testing.T) {
	w, _, claims := poolOf(t, 1, 1)
	member := w.Plane.Objects["Secret pool/db-0"]
	member.Set("data", nil)
	settleWith(t, w, claims[0], "NoClaimableInstances")
	member.Set("data.member", []byte("db-0"))
	settleReady(t, w, claims[0])
}

func TestAClaimThatIsMovedOffAPoolKeepsItsLock(t *testing.T) {
	w, class, claims := poolOf(t, 1, 1)
	settleReady(t, w, claims[0])
	locks := len(w.Plane.All("ConfigMap"))
	editClass(t, class, "pool", "null")
	editClass(t, class, "provisioner", "{services: {instances: {db: {"+hanaPlan+"}}, bindings: {db: {instance: db}}, publish: {binding: db}}}")
	settleReady(t, w, class)
	delete(w.Plane.Objects, claims[0].Composed()["terms"].Key())
	settleReady(t, w, claims[0])
	if got := len(w.Plane.All("ConfigMap")); got != locks {
		t.Errorf("want the terms and the lock among %d ConfigMaps, got %d", locks, got)
	}
}
