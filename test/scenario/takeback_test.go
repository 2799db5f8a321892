package scenario

import (
	"testing"

	"github.com/functionkyma/function-kyma/internal/sim"
)

const teamDB = "ServiceInstance team-a/db"

// eachDeletedClaim runs a test after the claim of a bound instance was deleted.
// Apply makes that claim again.
func eachDeletedClaim(t *testing.T, test func(binding life, c *sim.Cluster, apply func() life)) {
	for name, connection := range map[string]string{
		"Local":      "",
		"Registered": "kymaClusterRef: {name: production}, ",
		"Kubeconfig": "kymaConnectionRef: {secretRef: {name: kubeconfig}}, ",
	} {
		t.Run(name, func(t *testing.T) {
			w, registered := production(t, "shop")
			registered.Object.Set("spec.grants[0].namespaces", nil)
			w.Plane.Put(sim.Secret("team-a", "kubeconfig", map[string]string{"kubeconfig": "users: []"}))
			apply := func() life {
				return life{World: w, t: t, xr: teamClaim(t, w, "KymaServiceInstance", "db", connection+"forProvider: {"+hanaPlan+"}")}
			}
			instance := apply().ready()
			binding := life{World: w, t: t, xr: teamClaim(t, w, "KymaServiceBinding", "db", connection+"forProvider: {serviceInstanceName: db}")}.ready()
			w.Record = nil
			if err := w.Delete(instance.xr); err != nil {
				t.Fatal(err)
			}
			test(binding.settled(), map[bool]*sim.Cluster{true: w.Plane, false: w.Kyma}[connection == ""], apply)
		})
	}
}

func (l life) deleted() life {
	l.t.Helper()
	if err := l.Delete(l.xr); err != nil {
		l.t.Fatal(err)
	}
	// The garbage collector and the provider are quicker than any other XR.
	l.Act()
	l.Act()
	return l.settled()
}

func TestDeletedClaimIsTakenBack(t *testing.T) {
	eachDeletedClaim(t, func(binding life, _ *sim.Cluster, apply func() life) {
		again := apply().ready().saw()
		// The delete that the binding's Usage refused is not replayed.
		binding.deleted().saw("delete ServiceBinding team-a/db")
		again.ready().warned().deleted().saw("delete " + teamDB)
	})
}

func TestClaimComesTooLate(t *testing.T) {
	eachDeletedClaim(t, func(binding life, _ *sim.Cluster, apply func() life) {
		binding.Stalled[teamDB] = true
		binding.deleted()
		again := apply().reports("Terminating", teamDB, "can no longer be stopped", "copy that out")
		clear(again.Stalled)
		again.ready().saw("delete ServiceBinding team-a/db", "delete "+teamDB, "create "+teamDB)
	})
}

// Nothing is taken from an XR that lives, as one does whose claim's namespace was deleted.
func TestClaimFindsItsEarlierXR(t *testing.T) {
	w, _ := production(t, "shop")
	const spec = "kymaClusterRef: {name: production}, forProvider: {namespace: shop, " + hanaPlan + "}"
	earlier := life{World: w, t: t, xr: teamClaim(t, w, "KymaServiceInstance", "db", spec)}.ready()
	later := earlier.xr.Object.Copy()
	later.Set("metadata", sim.Object{"name": "db-later"})
	life{World: w, t: t, xr: w.Add(later, earlier.xr.Steps...)}.reports("AlreadyExists", "XKymaServiceInstance team-a-db", "spec.resourceRef")
	earlier.ready()
}

func TestAdviceToAClaimNeedsNoImmutableEdit(t *testing.T) {
	w, _ := production(t, "shop")
	claim := func(kind, name, spec string) life { return life{World: w, t: t, xr: teamClaim(t, w, kind, name, spec)} }
	const inShop = "kymaClusterRef: {name: production}, forProvider: {namespace: shop, "
	claim("KymaServiceInstance", "taken", inShop+"name: hana, "+hanaPlan+"}").reports("AlreadyExists", "use another name in a new claim")
	claim("KymaServiceBinding", "typo", inShop+"serviceInstanceName: hanna}").reports("ServiceInstanceNotFound", "in a new claim")
	claim("KymaServiceInstance", "nowhere", "kymaClusterRef: {name: typo}, forProvider: {"+hanaPlan+"}").reports("KymaClusterNotFound", "in a new claim")

	moved := claim("KymaServiceInstance", "moved", "forProvider: {"+hanaPlan+"}").ready()
	w.Plane.Objects["KymaCluster production"].Set("spec.grants[0].namespaces", nil)
	moved.xr.Object.Set("spec.kymaClusterRef.name", "production")
	moved.reports("ImmutableFieldChanged", "set deletionPolicy to Orphan")
}

// claimsInShop returns a way to make claims for the namespace shop of a registered cluster.
func claimsInShop(t *testing.T) func(kind, name, forProvider string) life {
	w, _ := production(t, "shop")
	return func(kind, name, forProvider string) life {
		return life{World: w, t: t, xr: teamClaim(t, w, kind, name, "kymaClusterRef: {name: production}, forProvider: {namespace: shop, "+forProvider+"}")}
	}
}

// A claim is renamed in Git: the old one is pruned, and the new one imports the instance.
func TestRenamedClaimTakesTheInstance(t *testing.T) {
	claim := claimsInShop(t)
	old := claim("KymaServiceInstance", "db", hanaPlan).ready()
	binding := claim("KymaServiceBinding", "app", "serviceInstanceName: db").ready()
	old.deleted().Record = nil
	renamed := claim("KymaServiceInstance", "database", hanaPlan)
	renamed.xr.Object.Set("metadata.annotations[crossplane.io/external-name]", "db")
	renamed.settled()
	binding.deleted()
	renamed.ready().saw("delete ServiceBinding shop/app")
}

func TestClaimTakesBackNoOtherInstance(t *testing.T) {
	claim := claimsInShop(t)
	old := claim("KymaServiceInstance", "db", hanaPlan).ready()
	claim("KymaServiceBinding", "app", "serviceInstanceName: db").ready()
	old.deleted().Record = nil
	claim("KymaServiceInstance", "db", "name: typo, "+hanaPlan).reports("Terminating", shopDB, "with its data", "To keep it").deleted()
	claim("KymaServiceInstance", "db", hanaPlan).ready().saw()
}

// After the namespace was deleted, GitOps applies it and the claim again.
func TestEarlierXRDoesNotGuardANewClaim(t *testing.T) {
	earlier := claimsInShop(t)("KymaServiceInstance", "db", hanaPlan)
	earlier.xr.Object.Set("spec.deletionProtection", true)
	claim := earlier.ready().Plane.Objects["KymaServiceInstance team-a/db"]
	claim.Set("spec.resourceRef.name", "db-later")
	if got := refusal(earlier.reports("DeletionProtected", "the claim is deleted").World, claim); got != "" {
		t.Errorf("the new claim cannot be deleted: %s", got)
	}
}
