package scenario

import (
	"testing"

	"github.com/functionkyma/function-kyma/internal/sim"
)

const aSharedDatabase = inProduction + hanaPlan + "}"

// twoTeams returns a World in which team-a and team-b may both use the namespace shop.
func twoTeams(t *testing.T) *sim.World {
	w, registered := form{t, true}.production("platform")
	registered.Object.Set("spec.grants[0].claimNamespaces", []string{"team-a", "team-b"})
	return w
}

func (f form) importing(w *sim.World, namespace string) *sim.XR {
	return importWith(f.t, f.world(w), namespace, aSharedDatabase)
}

func TestNoImportFromUnderAnotherTeam(t *testing.T) {
	owners := map[string]func(*testing.T, *sim.World, string) *sim.XR{
		"Claim": func(t *testing.T, w *sim.World, policy string) *sim.XR {
			return teamClaim(t, form{t, false}.world(w), "KymaServiceInstance", "db", aSharedDatabase+", deletionPolicy: "+policy)
		},
		"Namespaced": func(t *testing.T, w *sim.World, policy string) *sim.XR {
			return teamClaim(t, form{t, true}.world(w), "KymaServiceInstance", "db", aSharedDatabase+", deletionPolicy: "+policy)
		},
		"Platform": func(t *testing.T, w *sim.World, policy string) *sim.XR {
			return w.Add(app("shop"), services(t, onKyma+dbWith("deletionPolicy: "+policy)))
		},
		"OwnNamespacedXRD": func(t *testing.T, w *sim.World, policy string) *sim.XR {
			xr := app("shop")
			xr.Set("metadata.namespace", "team-a")
			return w.Add(xr, services(t, onKyma+dbWith("deletionPolicy: "+policy)))
		},
	}
	for name, add := range owners {
		for _, policy := range []string{"Orphan", "Delete"} {
			t.Run(name+"/"+policy, func(t *testing.T) {
				eachForm(t, func(t *testing.T, in form) {
					w := twoTeams(t)
					owner := add(t, w, policy)
					settleReady(t, w, owner)
					w.Record = nil

					importer := in.importing(w, "team-b")
					settleWith(t, w, importer, "AlreadyExists", "is managed from outside this namespace")
					settleReady(t, w, owner)
					remove(t, w, importer)
					settleReady(t, w, owner)
					wantRecord(t, w)
				})
			})
		}
	}
}

func TestHandOverToAnotherTeam(t *testing.T) {
	eachForm(t, func(t *testing.T, in form) {
		w := twoTeams(t)
		owner := teamClaim(t, in.world(w), "KymaServiceInstance", "db", aSharedDatabase+", deletionPolicy: Orphan")
		settleReady(t, w, owner)
		w.Record = nil
		importer := in.importing(w, "team-b")
		settleWith(t, w, importer, "AlreadyExists", "with deletionPolicy Orphan, and then by deleting its claim")
		remove(t, w, owner)
		settleReady(t, w, importer)
		wantRecord(t, w)
		remove(t, w, importer)
		wantRecord(t, w, "delete "+shopDB)
	})
}

func TestTwoTeamsImportAtOnce(t *testing.T) {
	eachForm(t, func(t *testing.T, in form) {
		w := twoTeams(t)
		w.Kyma.Install(parse(t, "{"+operatorKind+"ServiceInstance, metadata: {name: db, namespace: shop}, spec: {"+hanaPlan+"}}"))
		settle(t, w)
		w.Record = nil
		a, b := in.importing(w, "team-a"), in.importing(w, "team-b")
		settleWith(t, w, b, "AlreadyExists")
		remove(t, w, b)
		settleReady(t, w, a)
		wantRecord(t, w)
	})
}

// withPathBack returns a World in which a KymaCluster leads back to Crossplane's own cluster.
func (f form) withPathBack() *sim.World {
	w := f.world(sim.New())
	w.Others["self"] = w.Plane
	for _, o := range parseAll(f.t, `
{apiVersion: v1, kind: Namespace, metadata: {name: team-a}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: team-b}}
---
{apiVersion: kyma.fn.crossplane.io/v1alpha1, kind: KymaCluster, metadata: {name: self},
  spec: {providerConfigRef: {name: self}, grants: [{claimNamespaces: [team-a, team-b], namespaces: [team-a, team-b], services: `+anyService+`}]}}`) {
		w.Plane.Put(o)
	}
	return w
}

const (
	directly    = "forProvider: {" + hanaPlan + "}"
	throughSelf = "kymaClusterRef: {name: self}, forProvider: {" + hanaPlan + ", namespace: "
)

func importWith(t testing.TB, w *sim.World, namespace, spec string) *sim.XR {
	return shipped(t, w, parse(t, "{kind: KymaServiceInstance, metadata: {name: mine, namespace: "+namespace+", annotations: {crossplane.io/external-name: db}}, spec: {"+spec+"}}"))
}

func reconcile(t *testing.T, xr *sim.XR) {
	t.Helper()
	if err := xr.Reconcile(); err != nil {
		t.Fatal(err)
	}
}

func TestNoImportAlongAnotherPath(t *testing.T) {
	for name, specs := range map[string][2]string{"OwnerComposes": {directly, throughSelf + "team-a}"}, "OwnerHasAnObject": {throughSelf + "team-b}", directly}} {
		t.Run(name, func(t *testing.T) {
			eachForm(t, func(t *testing.T, in form) {
				w := in.withPathBack()
				owner := teamClaim(t, w, "KymaServiceInstance", "db", specs[0]+", deletionPolicy: Orphan")
				settleReady(t, w, owner)
				w.Record = nil
				importer := importWith(t, w, "team-b", specs[1])
				settleWith(t, w, importer, "AlreadyExists", "is managed from outside this namespace")
				remove(t, w, owner)
				settleReady(t, w, importer)
				wantRecord(t, w)
			})
		})
	}
}

func TestAThirdPartysControlStopsNoHandOver(t *testing.T) {
	w := twoTeams(t)
	first := teamClaim(t, w, "KymaServiceInstance", "db", aSharedDatabase+", deletionPolicy: Orphan")
	settleReady(t, w, first)
	remove(t, w, first)
	w.Kyma.Objects[shopDB].Set("metadata.ownerReferences", parse(t, "v: [{apiVersion: sme.sap.com/v1alpha1, kind: CAPApplication, name: app, uid: a, controller: true}]")["v"])
	settleReady(t, w, form{t, true}.importing(w, "team-b"))
}

// The Object that has created an instance shows no UID at first, or that of the instance before.
func TestAWaitingImportTakesNoNewInstance(t *testing.T) {
	for _, showsOldUID := range []bool{false, true} {
		eachForm(t, func(t *testing.T, in form) {
			w := twoTeams(t)
			owner := teamClaim(t, in.world(w), "KymaServiceInstance", "db", aSharedDatabase)
			settleReady(t, w, owner)
			importer := in.importing(w, "team-b")
			settleWith(t, w, importer, "AlreadyExists")

			creator := owner.Composed()["instance-main"]
			before := creator.Map("status.atProvider").Copy()
			delete(w.Kyma.Objects, shopDB)
			w.ActOn(w.Plane, creator)
			if creator.Set("status.atProvider", nil); showsOldUID {
				creator.Set("status.atProvider", before)
			}
			w.Stalled[creator.Key()] = true
			for range 4 {
				w.Act()
				reconcile(t, importer)
			}
			clear(w.Stalled)
			settleReady(t, w, owner)
			w.Record = nil
			remove(t, w, importer)
			wantRecord(t, w)
		})
	}
}

func TestTwoImportsAtOnceAlongTwoPaths(t *testing.T) {
	eachForm(t, func(t *testing.T, in form) {
		w := in.withPathBack()
		live := w.Plane.Install(parse(t, "{"+operatorKind+"ServiceInstance, metadata: {name: db, namespace: team-a}, spec: {"+hanaPlan+"}}"))
		remote := importWith(t, w, "team-b", throughSelf+"team-a}")
		settleReady(t, w, remote)
		w.Record = nil

		// An XR has composed it too. Server-side apply keeps what both have written.
		object := remote.Composed()["instance-main"]
		w.Stalled[object.Key()] = true
		seen := object.Map("status.atProvider.manifest")
		seen.Set("metadata.annotations[kyma.fn.crossplane.io/entry]", "instance-main")
		seen.Set("metadata.annotations[owner.kyma.fn.crossplane.io/theirs]", "App.example.org/team-a/shop")
		seen.Set("metadata.ownerReferences", parse(t, "v: [{apiVersion: example.org/v1, kind: App, name: shop, uid: a, controller: true}]")["v"])
		object.Set("status.atProvider.manifest", seen)
		settleWith(t, w, remote, "AlreadyExists", "is managed from outside this namespace")
		clear(w.Stalled)
		if remove(t, w, remote); live.Deleting() {
			t.Error("the importer has deleted the instance")
		}
		wantRecord(t, w)
	})
}
