package scenario

import "testing"

// An instance moves to another XR, while the old one still waits to delete it.
func TestLeftoverSparesWhatAnotherXRHasAdopted(t *testing.T) {
	t.Run("WaitingForItsBinding", func(t *testing.T) {
		l := grown(t, viaKyma+justDB+"bindings: {app: {instance: db}}")
		l.Stalled["ServiceBinding shop/app"] = true
		l.becomes(viaKyma).settled()
		other := l.beside("other", viaKyma+dbWith("adopt: true")).ready()
		clear(l.Stalled)
		other.ready().saw("delete ServiceBinding shop/app")
	})
	t.Run("Protected", func(t *testing.T) {
		l := begin(t, app("shop"))
		id := l.protecting(l.Kyma, viaKyma+protectedDB)
		l.becomes(viaKyma).reports("DeletionProtected").beside("other", viaKyma+dbWith("adopt: true")).ready()
		l.allows(id).ready().saw().composes()
	})
}

func TestAdoptedInstanceIsProtectedOnceItsOwnerLetsGo(t *testing.T) {
	l := grown(t, viaKyma+dbWith("adopt: true"))
	l.XRs = nil // It is paused.
	other := l.beside("other", viaKyma+dbWith("adopt: true, deletionProtection: true")).reports("AlreadyExists", "can still delete it", "remove adopt").isUnready()
	l.XRs = append(l.XRs, l.xr)
	other.ready()
	l.deleted().saw()
}

// Both XRs keep adopt, and the old one is removed as its refusal advises.
func TestAllowanceOfOneOwnerSparesWhatAnotherProtects(t *testing.T) {
	input := viaKyma + dbWith("adopt: true, deletionProtection: true")
	old := begin(t, app("shop"))
	id := old.protecting(old.Kyma, input)
	next := old.beside("other", input).ready()
	old.allows(id).ready().deleted()
	next.ready().saw().becomes(viaKyma).reports("DeletionProtected", id)
}

// GitOps applies the renamed claim first, and prunes the old one once that is ready.
func TestImportedClaimIsRenamedWhileBound(t *testing.T) {
	claim := claimsInShop(t)
	importing := func(name string) life {
		l := claim("KymaServiceInstance", name, hanaPlan)
		l.xr.Object.Set("metadata.annotations[crossplane.io/external-name]", "hana")
		return l.ready()
	}
	old := importing("first")
	binding := claim("KymaServiceBinding", "app", "serviceInstanceName: hana").ready()
	next := importing("second")
	old.deleted()
	binding.deleted()
	next.ready().spares("ServiceInstance shop/hana")
}

// The function cannot look up an XR of another kind, so it cannot take its Object.
func TestAdopterWarnsOfADeletedClaimsObject(t *testing.T) {
	claim := claimsInShop(t)
	old := claim("KymaServiceInstance", "db", hanaPlan).ready()
	binding := claim("KymaServiceBinding", "app", "serviceInstanceName: db").ready()
	object := old.xr.Composed()["instance-main"]
	next := old.deleted().beside("other", viaKyma+dbWith("adopt: true")).reports("AlreadyExists", "about to be deleted", object.Key(), "[Observe]")
	object.Set("spec.managementPolicies", []any{"Observe"})
	binding.deleted()
	next.ready().spares(shopDB)
}

func TestResourceThatIsAdoptedBackGoesWithItsEntry(t *testing.T) {
	with := func(fields string) string {
		return viaKyma + dbWith(fields) + "bindings: {app: {instance: db, " + fields + "}}"
	}
	l := grown(t, with("adopt: false"))
	l.beside("other", with("adopt: true, deletionPolicy: Orphan")).ready().deleted()
	l.becomes(with("adopt: true")).ready().saw()
	l.becomes(viaKyma).ready().saw("delete ServiceBinding shop/app", "delete "+shopDB)
}

func TestLeftoverSparesWhatIsAdoptedBack(t *testing.T) {
	l := grown(t, viaKyma+justDB)
	other := l.beside("other", viaKyma+dbWith("adopt: true")).ready()
	l.becomes(viaKyma + dbWith("adopt: true")).ready()
	other.becomes(viaKyma).ready().saw()
}
