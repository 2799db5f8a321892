package scenario

import (
	"strings"
	"testing"

	"github.com/functionkyma/function-kyma/internal/sim"
)

func TestNamespacedKindsKeepAdminCredentialsOutOfTheNamespace(t *testing.T) {
	w, registered := form{t, true}.production("databases")
	registered.Object.Set("spec.grants[0].namespaces", []string{"databases"})
	shipped(t, w, load(t, root, "example/catalog/hdi-container.yaml")[0])
	mapping := teamClaim(t, w, "KymaInstanceMapping", "hana", "forProvider: {"+strings.ReplaceAll(centralHANA, "shop", "databases")+"}")
	class := teamClaim(t, w, "ClassClaim", "db", "classRef: {name: hdi-container}, crossplane: {compositionUpdatePolicy: Manual}")
	settleReady(t, w, mapping, class)
	wantNoAdminCredentials(t, w, "team-a")
	for _, o := range append(w.Plane.All("Secret"), w.Plane.All("ConfigMap")...) {
		if o.Text("metadata.namespace") == "team-a" && o.Key() != "Secret team-a/db-binding" {
			t.Errorf("the team can read and edit %s", o.Key())
		}
	}
	wantField(t, class.Object, "status.binding.name", "db-binding")
	wantCondition(t, class, "ResourceClaimCreated", "True ResourceReady")
	wantField(t, behind(w, class).Object, "spec.crossplane", "null")
}

func TestNamespacedClassClaimIsProtected(t *testing.T) {
	w, _ := form{t, true}.production("databases")
	shipped(t, w, load(t, root, "example/catalog/hdi-container.yaml")[0])
	xr := teamClaim(t, w, "ClassClaim", "db", "classRef: {name: hdi-container}")
	settleReady(t, w, xr)
	if w.Delete(xr) == nil {
		t.Fatal("want the delete refused")
	}
	container := w.Kyma.Objects["ServiceInstance team-a/db"]
	xr.Object.Set("metadata.annotations[kyma.fn.crossplane.io/allow-deletion]", container.Text("status.instanceID"))
	settleReady(t, w, xr)
	if remove(t, w, xr); w.Kyma.Objects[container.Key()] != nil || len(w.Plane.All("XClassClaim"))+len(w.Plane.All("InstanceMapping")) > 0 {
		t.Errorf("want all deleted, BTP saw %q", w.Record)
	}
}

// Each pair is an instance, and what must be gone before it, in different forms.
func TestAnInstanceWaitsForItsUsersOfEitherForm(t *testing.T) {
	for kind, spec := range map[string]string{
		"KymaServiceBinding":  inProduction + "serviceInstanceName: db}",
		"KymaInstanceMapping": "forProvider: {" + strings.Replace(centralHANA, "name: hana,", "name: db,", 1) + "}",
	} {
		for _, namespaced := range []bool{false, true} {
			eachForm(t, func(t *testing.T, in form) {
				w, _ := form{t, true}.production("shop")
				db := order(t, form{t, namespaced}.world(w), "db", "hana-cloud/hana", "")
				user := teamClaim(t, in.world(w), kind, "user", spec)
				settleReady(t, form{t, true}.world(w), db, user)
				w.Record = nil
				remove(t, w, db)
				wantRecord(t, w)
				if remove(t, w, user); len(w.Record) != 2 || w.Record[1] != "delete "+shopDB {
					t.Errorf("want the %s deleted, and then the instance, got %q", kind, w.Record)
				}
			})
		}
	}
}

func TestNamespacedKindCannotBorrowAProviderConfig(t *testing.T) {
	w, _ := form{t, true}.production("shop")
	settleReady(t, w, teamClaim(t, w, "KymaInstanceMapping", "hana", "forProvider: {"+centralHANA+"}"))
	// It has the provider's own rights. A KymaCluster of that name means another.
	name := w.Plane.All("ProviderConfig")[len(w.Plane.All("ProviderConfig"))-1].Text("metadata.name")
	w.Plane.Put(parse(t, "{apiVersion: kyma.fn.crossplane.io/v1alpha1, kind: KymaCluster, metadata: {name: alike}, spec: {providerConfigRef: {name: "+name+"}, grants: [{claimNamespaces: [team-a], services: "+anyService+"}]}}"))
	xr := teamClaim(t, w, "KymaServiceInstance", "db", "providerConfigRef: {kind: ProviderConfig, name: "+name+"}, forProvider: {"+hanaPlan+"}")
	settleWith(t, w, xr, "NotGranted", "ProviderConfig team-a/"+name)
}

func TestNamespacedKindCannotBorrowAnIdentity(t *testing.T) {
	for name, metadata := range map[string]string{
		"Place":    "annotations: {crossplane.io/composition-resource-name: ../../team-a/db}, labels: {crossplane.io/composite: x}",
		"Labels":   "annotations: {crossplane.io/composition-resource-name: .}, labels: {crossplane.io/claim-namespace: team-a, crossplane.io/claim-name: db}",
		"Composed": "annotations: {crossplane.io/composition-resource-name: part}, labels: {crossplane.io/claim-namespace: team-a, crossplane.io/composite: app}",
	} {
		t.Run(name, func(t *testing.T) {
			w := twoTeams(t)
			add := func(namespace, more string) *sim.XR {
				return shipped(t, w, parse(t, "{kind: KymaServiceInstance, metadata: {name: db, namespace: "+namespace+", "+more+"}, spec: {claimRef: {name: db, namespace: team-a}, "+aSharedDatabase+"}}"))
			}
			owner := add("team-a", map[string]string{"Composed": "generateName: app-, " + metadata}[name])
			settleReady(t, w, owner)
			settleWith(t, w, add("team-b", "generateName: x, "+metadata), "AlreadyExists", "belongs to")
		})
	}
}

func TestNamespacedKindWithoutANamespaceIsNotThePlatforms(t *testing.T) {
	w := sim.New()
	xr := w.Add(parse(t, "{apiVersion: "+namespacedVersion+", kind: KymaServiceInstance, metadata: {name: db}, spec: {providerConfigRef: {name: any}, forProvider: {namespace: any, "+hanaPlan+"}}}"),
		sim.Step{Function: sharedFunction(t).RunFunction})
	settleWith(t, w, xr, "InvalidInput", "metadata.namespace: is required: set it to the team's namespace")
	xr.Object.Set("metadata.namespace", "team-a")
	settleWith(t, w, xr, "NotGranted")
}

func TestHandOverTakesNoOtherXR(t *testing.T) {
	w, _ := form{t, true}.production("shop")
	xr := teamClaim(t, w, "KymaInstanceMapping", "hana", "forProvider: {"+centralHANA+"}")
	settleReady(t, w, xr)
	name := behind(w, xr).Object.Text("metadata.name")
	remove(t, w, xr)

	theirs := w.Plane.Put(parse(t, "{apiVersion: kyma.fn.crossplane.io/v1alpha1, kind: XKymaInstanceMapping, metadata: {name: "+name+"}, spec: {}}"))
	xr = teamClaim(t, w, "KymaInstanceMapping", "hana", "forProvider: {"+centralHANA+"}")
	if settleWith(t, w, xr, "AlreadyExists", "is not this resource's"); theirs.Get("spec.claimRef") != nil {
		t.Errorf("want the other XR left alone, got %v", theirs)
	}
}

// A move has a protected database under a max, its admin instance and binding, and its mapping.
type move struct {
	*sim.World
	t          *testing.T
	connection string
}

func newMove(t *testing.T, connection string) move {
	w, registered := form{t, true}.production("team-a")
	w.Plane.Put(parse(t, "{apiVersion: v1, kind: Namespace, metadata: {name: team-a}}"))
	registered.Object.Set("spec.grants[0].namespaces", nil)
	grantServices(t, registered, "[{offering: hana-cloud, plans: [hana], max: 1}, {offering: hana-cloud, plans: [admin-api-access]}]")
	return move{w, t, connection}
}

func (m move) add(namespaced bool) (xrs []*sim.XR) {
	for _, s := range [][3]string{
		{"KymaServiceInstance", "db", m.connection + "deletionProtection: true, forProvider: {" + hanaPlan + "}"},
		{"KymaServiceInstance", "admin", m.connection + "forProvider: {" + adminPlan + "}"},
		{"KymaServiceBinding", "admin", m.connection + "forProvider: {serviceInstanceName: admin}"},
		{"KymaInstanceMapping", "db", "forProvider: {" + m.connection + "serviceInstanceRef: {name: db}, adminBindingRef: {name: admin}}"},
	} {
		// The simulation cannot tell two groups' resources of one kind and name apart.
		name := map[bool]string{false: s[1], true: s[1] + "-twin"}[namespaced]
		xrs = append(xrs, teamClaim(m.t, form{m.t, namespaced}.world(m.World), s[0], name, s[2]))
		if namespaced {
			xrs[len(xrs)-1].Object.Set("metadata.annotations[crossplane.io/external-name]", s[1])
		}
	}
	return xrs
}

// wantMoved checks that BTP has seen nothing, and that the twins have it all.
func (m move) wantMoved(twins []*sim.XR) {
	m.t.Helper()
	settleReady(m.t, m.World, twins...)
	if wantRecord(m.t, m.World); m.Delete(twins[0]) == nil {
		m.t.Fatal("want the database protected")
	}
	twins[0].Object.Set("spec.deletionProtection", false)
	settle(m.t, m.World)
	if remove(m.t, m.World, twins...); len(m.Record) != len(twins) {
		m.t.Errorf("want the twins to delete all, got %q", m.Record)
	}
}

func TestClaimsMoveToTheirTwins(t *testing.T) {
	t.Run("Remote", func(t *testing.T) {
		m := newMove(t, "kymaClusterRef: {name: production}, ")
		claims := m.add(false)
		settleReady(t, m.World, claims...)
		m.Record = nil
		twins := m.add(true)
		for _, claim := range claims[:3] {
			settleWith(t, m.World, claim, "AlreadyExists", "belongs to")
		}
		settleReady(t, m.World, twins[3])
		claims[0].Object.Set("spec.deletionProtection", false)
		settle(t, m.World)
		remove(t, m.World, claims...)
		m.wantMoved(twins)
	})
	t.Run("Local", func(t *testing.T) {
		m := newMove(t, "")
		claims := m.add(false)
		settleReady(t, m.World, claims...)
		m.Record = nil
		for _, claim := range claims[:3] {
			claim.Object.Set("spec.deletionPolicy", "Orphan")
		}
		claims[0].Object.Set("spec.deletionProtection", false)
		settle(t, m.World)
		remove(t, m.World, claims[:3]...)
		twins := m.add(true)
		settleReady(t, m.World, twins[3])
		remove(t, m.World, claims[3])
		m.wantMoved(twins)
	})
}

// withDB returns a move in which someone has made team-a/db by hand.
func withDB(t *testing.T) move {
	m, db := newMove(t, "kymaClusterRef: {name: production}, "), handMadeDB(t)
	db.Set("metadata.namespace", "team-a")
	m.Kyma.Install(db)
	settle(t, m.World)
	m.Record = nil
	return m
}

func (m move) importsDB(namespaced bool, more string) *sim.XR {
	xr := teamClaim(m.t, form{m.t, namespaced}.world(m.World), "KymaServiceInstance", map[bool]string{false: "db", true: "db-twin"}[namespaced], m.connection+more+"forProvider: {"+hanaPlan+"}")
	xr.Object.Set("metadata.annotations[crossplane.io/external-name]", "db")
	settle(m.t, m.World)
	return xr
}

func TestImportingClaimLetsGoToItsTwin(t *testing.T) {
	// start returns once the claim has let go.
	start := func(t *testing.T) (m move, claim, twin *sim.XR) {
		m = withDB(t)
		claim, twin = m.importsDB(false, ""), m.importsDB(true, "")
		settleWith(t, m.World, claim, "AlreadyExists", "delete this claim")
		return m, claim, twin
	}
	// Only the one that is left deletes the instance.
	finish := func(m move, first, last *sim.XR) {
		remove(m.t, m.World, first)
		settleReady(m.t, m.World, last)
		wantRecord(m.t, m.World)
		remove(m.t, m.World, last)
		wantRecord(m.t, m.World, "delete ServiceInstance team-a/db")
	}
	t.Run("Moved", func(t *testing.T) { finish(start(t)) })
	t.Run("CalledOff", func(t *testing.T) {
		m, claim, twin := start(t)
		twin.Object.Set("spec.deletionPolicy", "Orphan")
		settleWith(t, m.World, claim, "AlreadyExists")
		finish(m, twin, claim)
	})
	t.Run("TwinIsDeletedAndHeld", func(t *testing.T) {
		m, claim, twin := start(t)
		settleReady(t, m.World, teamClaim(t, m.World, "KymaServiceBinding", "b", m.connection+"forProvider: {serviceInstanceName: db}"))
		if err := m.Delete(twin); err != nil {
			t.Fatal(err)
		}
		settleWith(t, m.World, claim, "AlreadyExists", "is about to be deleted")
	})
}

// The procedure for a move deletes the claim once it reports AlreadyExists.
func TestClaimHasLetGoWhenItSaysSo(t *testing.T) {
	t.Run("ObjectIsNotApplied", func(t *testing.T) {
		m := withDB(t)
		claim := m.importsDB(false, "")
		key := claim.Composed()["instance-main"].Key()
		m.Unapplied = func(o sim.Object) bool { return o.Key() == key }
		m.importsDB(true, "")
		settleWith(t, m.World, claim, "Provisioning", "lets go of")
		m.Unapplied = nil
		settleWith(t, m.World, claim, "AlreadyExists", "exists and belongs to")
	})
	t.Run("DeletionIsAllowed", func(t *testing.T) {
		const protected = "deletionProtection: true, "
		m := withDB(t)
		claim, id := m.importsDB(false, protected), m.Kyma.Objects["ServiceInstance team-a/db"].Text("status.instanceID")
		for _, xr := range []*sim.XR{claim, m.importsDB(true, protected)} {
			xr.Object.Set("metadata.annotations[kyma.fn.crossplane.io/allow-deletion]", id)
		}
		settleWith(t, m.World, claim, "AlreadyExists", "exists and belongs to")
	})
}

func TestNoLettingGoToATwinThatMayDelete(t *testing.T) {
	const protected = "deletionProtection: true, "
	for name, keeper := range map[string]func(m move) *sim.XR{
		"Claim": func(m move) *sim.XR { return m.importsDB(false, protected) },
		// Even unprotected, as the team is an outsider to it.
		"PlatformTeam": func(m move) *sim.XR {
			return m.Add(parse(m.t, `{apiVersion: kyma.fn.crossplane.io/v1alpha1, kind: XKymaServiceInstance, metadata: {name: platform, annotations: {crossplane.io/external-name: db}},
  spec: {`+m.connection+"forProvider: {namespace: team-a, "+hanaPlan+"}}}"), sim.Step{Function: sharedFunction(m.t).RunFunction})
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := withDB(t)
			twin, xr := m.importsDB(true, ""), keeper(m)
			settle(t, m.World)
			remove(t, m.World, twin)
			settleReady(t, m.World, xr)
			wantRecord(t, m.World)
		})
	}
}

func TestClassClaimMovesToItsTwin(t *testing.T) {
	w, _ := production(t, "databases")
	shipped(t, w, load(t, root, "example/catalog/hdi-container.yaml")[0])
	claim := teamClaim(t, w, "ClassClaim", "db", "classRef: {name: hdi-container}")
	settleReady(t, w, claim)
	w.Record = nil
	published := w.Plane.Objects["Secret team-a/db-binding"].Copy()

	twin := teamClaim(t, form{t, true}.world(w), "ClassClaim", "db", "classRef: {name: hdi-container}")
	settleWith(t, w, twin, "AlreadyExists", "have that moved here")
	claim.Object.Set("spec.claimRef.apiVersion", namespacedVersion)
	settleReady(t, w, twin, claim)
	wantRecord(t, w)
	wantField(t, w.Plane.Objects["Secret team-a/db-binding"], "metadata.uid", published.Text("metadata.uid"))
	if len(w.Plane.All("XClassClaim")) != 1 || w.Delete(twin) == nil {
		t.Error("want the twin to have the claim's XR, and its protection")
	}
}
