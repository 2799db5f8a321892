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
	return shipped(f.t, f.world(w), parse(f.t, "{kind: KymaServiceInstance, metadata: {name: mine, namespace: "+namespace+", annotations: {crossplane.io/external-name: db}}, spec: {"+aSharedDatabase+"}}"))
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

// A KymaCluster leads back to Crossplane's own cluster.
func TestNoImportAlongAnotherPath(t *testing.T) {
	const direct, through = "forProvider: {" + hanaPlan + "}", "kymaClusterRef: {name: self}, forProvider: {" + hanaPlan + ", namespace: "
	for name, specs := range map[string][2]string{"OwnerComposes": {direct, through + "team-a}"}, "OwnerHasAnObject": {through + "team-b}", direct}} {
		t.Run(name, func(t *testing.T) {
			eachForm(t, func(t *testing.T, in form) {
				w := in.world(sim.New())
				w.Others["self"] = w.Plane
				for _, o := range parseAll(t, `
{apiVersion: v1, kind: Namespace, metadata: {name: team-a}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: team-b}}
---
{apiVersion: kyma.fn.crossplane.io/v1alpha1, kind: KymaCluster, metadata: {name: self},
  spec: {providerConfigRef: {name: self}, grants: [{claimNamespaces: [team-a, team-b], namespaces: [team-a, team-b], services: `+anyService+`}]}}`) {
					w.Plane.Put(o)
				}
				owner := teamClaim(t, w, "KymaServiceInstance", "db", specs[0]+", deletionPolicy: Orphan")
				settleReady(t, w, owner)
				w.Record = nil
				importer := shipped(t, w, parse(t, "{kind: KymaServiceInstance, metadata: {name: mine, namespace: team-b, annotations: {crossplane.io/external-name: db}}, spec: {"+specs[1]+"}}"))
				settleWith(t, w, importer, "AlreadyExists", "is managed from outside this namespace")
				remove(t, w, owner)
				settleReady(t, w, importer)
				wantRecord(t, w)
			})
		})
	}
}

func TestAWaitingImportTakesNoNewInstance(t *testing.T) {
	eachForm(t, func(t *testing.T, in form) {
		w := twoTeams(t)
		importer := in.importing(w, "team-b")
		settle(t, w)
		owner := teamClaim(t, w, "KymaServiceInstance", "db", aSharedDatabase)
		act := func(xr *sim.XR) {
			if err := xr.Reconcile(); err != nil {
				t.Fatal(err)
			}
			w.Act()
		}
		for w.Kyma.Objects[shopDB] == nil {
			act(owner)
		}
		creator := owner.Composed()["instance-main"]
		creator.Set("status.atProvider", nil)
		w.Stalled[creator.Key()] = true
		for range 4 {
			act(importer)
		}
		delete(w.Stalled, creator.Key())
		settleReady(t, w, owner)
		w.Record = nil
		remove(t, w, importer)
		wantRecord(t, w)
	})
}
