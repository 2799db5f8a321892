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
