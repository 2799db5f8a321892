package scenario

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/functionkyma/function-kyma/internal/sim"
)

// A fleet is the KymaCluster production with its claims.
type fleet struct {
	*sim.World
	t          *testing.T
	registered *sim.XR
}

func eachFleet(t *testing.T, test func(*fleet)) {
	eachForm(t, func(t *testing.T, in form) {
		w, registered := in.production("shop")
		test(&fleet{w, t, registered})
	})
}

func (f *fleet) claim(kind, name, forProvider string) life {
	return life{World: f.World, t: f.t, xr: teamClaim(f.t, f.World, kind, name, "kymaClusterRef: {name: production}, forProvider: {namespace: shop, "+forProvider+"}")}
}

func (f *fleet) database(name string) life { return f.claim("KymaServiceInstance", name, hanaPlan) }

func (f *fleet) oneOfEachKind() (xrs []*sim.XR) {
	for _, file := range []string{"kinds/instance", "kinds/binding", "kinds/mapping", "catalog/xsuaa", "catalog/claim"} {
		xrs = append(xrs, shipped(f.t, f.World, load(f.t, root, "example", file+".yaml")[0]))
	}
	return xrs
}

// register applies the KymaCluster anew.
func (f *fleet) register() { f.registered = f.registerAs("production") }

func (f *fleet) registerAs(name string) *sim.XR {
	manifest := parse(f.t, "{kind: KymaCluster, metadata: {name: "+name+", resourceVersion: '1'}}")
	manifest.Set("spec", f.registered.Object["spec"])
	return shipped(f.t, f.World, manifest)
}

// neglect leaves the KymaCluster as one that has composed nothing.
func (f *fleet) neglect() sim.Object {
	f.Forget(f.registered)
	o := f.registered.Object.Copy()
	o.Set("status", nil)
	return f.Plane.Put(o)
}

// configs lists the names of the ProviderConfigs with a kubeconfig, of whatever kind.
func (f *fleet) configs() []string {
	names := map[string]bool{}
	for _, o := range f.Plane.All("") {
		if o.Get("spec.credentials.secretRef") != nil {
			names[o.Text("metadata.name")] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// wantConfigs checks whose they are, by the starts of their names.
func (f *fleet) wantConfigs(owners ...string) {
	f.t.Helper()
	var got []string
	for _, name := range f.configs() {
		owner, _, _ := strings.Cut(name, "-provider-config")
		got = append(got, owner)
	}
	if diff := cmp.Diff(owners, got); diff != "" {
		f.t.Errorf("who has a ProviderConfig: -want, +got:\n%s", diff)
	}
}

func TestClaimsShareTheirClustersProviderConfig(t *testing.T) {
	eachFleet(t, func(f *fleet) {
		xrs := f.oneOfEachKind()
		xrs[1].Object.Set("spec.deliveries", parse(f.t, "all: {secret: {name: copy, namespace: shop, clusterSelector: {}}, allowPlaintext: true}"))
		settleReady(f.t, f.World, xrs...)
		f.wantConfigs("production")
		// Crossplane would wake each claim whenever another one comes or goes.
		for _, xr := range f.XRs {
			for _, selector := range xr.Response.GetRequirements().GetResources() {
				if strings.HasSuffix(selector.GetKind(), "ProviderConfig") {
					f.t.Errorf("%s still looks up %v", xr.Object.Key(), selector)
				}
			}
		}
	})
}

func TestOwnCompositionHasItsOwnProviderConfig(t *testing.T) {
	w, registered := production(t, "shop")
	settleReady(t, w, w.Add(app("shop"), services(t, "cluster: {kymaClusterRef: {name: production}}\nnamespace: shop\ninstances: {auth: {"+anOffering+"}}")))
	(&fleet{w, t, registered}).wantConfigs("production", "shop")
}

func TestClaimKeepsItsOwnProviderConfig(t *testing.T) {
	eachFleet(t, func(f *fleet) {
		f.neglect()
		old, observer := f.database("old").ready(), f.claim("KymaServiceInstance", "observer", "name: hana, "+hanaPlan)
		observer.xr.Object.Set("spec.managementPolicies", []any{"Observe"})
		observer.ready()
		before := slices.Sorted(maps.Keys(old.xr.Composed()))

		f.register()
		f.database("new").ready().saw("create ServiceInstance shop/old", "create ServiceInstance shop/new")
		f.wantConfigs("observer", "old", "production")
		if diff := cmp.Diff(before, slices.Sorted(maps.Keys(old.ready().xr.Composed()))); diff != "" {
			f.t.Errorf("what the claim composes: -before, +after:\n%s", diff)
		}

		// Even one that someone has removed is made again.
		for _, o := range old.xr.Composed() {
			if o.Text("kind") == "ProviderConfig" {
				delete(f.Plane.Objects, o.Key())
			}
		}
		old.ready().saw()
		f.wantConfigs("observer", "old", "production")
	})
}

func TestClaimWaitsOnlyForAClusterThatWillShare(t *testing.T) {
	for name, c := range map[string]struct {
		state string
		waits bool
	}{
		"New":                {"{}", true},
		"WithoutKubeconfig":  {"status: {conditions: [{type: Synced, status: 'True'}, {type: Ready, status: 'False'}]}", true},
		"Edited":             {"status: {conditions: [{type: Ready, status: 'True', observedGeneration: 1}]}", true},
		"EditedMidReconcile": {"status: {conditions: [{type: Ready, status: 'True', observedGeneration: 2}, {type: ServicesLimited, status: 'True'}]}", true},
		"PausedOrInvalid":    {"status: {conditions: [{type: Synced, status: 'False', observedGeneration: 1}]}", false},
		"OfAnOlderRelease":   {"status: {conditions: [{type: Ready, status: 'True', observedGeneration: 2}]}", false},
	} {
		t.Run(name, func(t *testing.T) {
			eachFleet(t, func(f *fleet) {
				o := f.neglect()
				maps.Copy(o, parse(f.t, c.state))
				o.Set("metadata.resourceVersion", "7")
				o.Set("metadata.generation", 2)
				db := f.database("db")
				if !c.waits {
					db.ready()
					f.wantConfigs("db")
					return
				}
				db.reports("Waiting", "KymaCluster production", "ProviderConfig").saw()
				f.register()
				db.ready()
				f.wantConfigs("production")
			})
		})
	}
}

func TestSharedProviderConfigOutlivesItsCluster(t *testing.T) {
	eachFleet(t, func(f *fleet) {
		db := f.database("db").ready().saw("create ServiceInstance shop/db")
		remove(f.t, f.World, f.registered)
		db.reports("KymaClusterNotFound").saw()
		f.wantConfigs("production")

		db.deleted().saw("delete ServiceInstance shop/db")
		f.wantConfigs()
	})
}

func TestClusterTakesItsProviderConfigsBack(t *testing.T) {
	for _, kind := range []string{"instance", "mapping"} {
		t.Run(kind, func(t *testing.T) {
			eachFleet(t, func(f *fleet) {
				claim := shipped(f.t, f.World, load(f.t, root, "example", "kinds", kind+".yaml")[0])
				settleReady(f.t, f.World, claim)
				remove(f.t, f.World, f.registered)
				f.register()
				settleReady(f.t, f.World, f.registered, claim)

				// The delete that the claim's Usage refused is not replayed.
				remove(f.t, f.World, claim)
				settleReady(f.t, f.World, f.registered)
				for name, o := range f.registered.Composed() {
					if o.Deleting() || o.Get(deletionAttempt) != nil || sim.Controller(o) != f.registered.Object.Text("metadata.uid") {
						f.t.Errorf("%s is not taken back: %v", name, o["metadata"])
					}
				}
			})
		})
	}
}

func TestPausedClusterHoldsUpNoRotation(t *testing.T) {
	for name, secret := range map[string]string{"alias": "production-kubeconfig", "edge": "edge"} {
		t.Run(name, func(t *testing.T) {
			eachFleet(t, func(f *fleet) {
				grantServices(f.t, f.registered, anyService)
				f.Others["edge"] = sim.NewCluster("edge")
				f.Plane.Put(sim.Secret("crossplane-system", "edge", map[string]string{"kubeconfig": "edge"}))
				binding := f.claim("KymaServiceBinding", "db", "serviceInstanceName: hana")
				binding.xr.Object.Set("spec.deliveries", parse(f.t, "all: {secret: {name: copy, namespace: shop, clusterSelector: {}}, allowPlaintext: true}"))
				binding.ready()
				before := f.Kyma.Objects["Secret shop/copy"].Data()

				paused := f.registered.Object.Copy()
				paused.Set("metadata", sim.Object{"name": name, "resourceVersion": "7"})
				paused.Set("spec.kymaConnectionRef.secretRef.name", secret)
				paused.SetCondition("Synced", false, "ReconcilePaused", "")
				f.Plane.Put(paused)
				f.Rotate(f.Kyma, f.Kyma.Objects["ServiceBinding shop/db"])
				binding.ready()
				if cmp.Equal(before, f.Kyma.Objects["Secret shop/copy"].Data()) {
					f.t.Error("the copy has missed the rotation")
				}
			})
		})
	}
}

// The Usage of the store's reader is not the maker's, or that entry would seem to have something.
func TestSharingStoreOutlastsItsMaker(t *testing.T) {
	eachFleet(t, func(f *fleet) {
		addClass(f.t, f.World, `{provisioner: {services: {cluster: {kymaClusterRef: {name: production}}, namespace: shop,
 instances: {i: {`+anOffering+`}}, bindings: {i: {instance: i}}, publish: {binding: i},
 mappings: {a: {when: "${{ environment.?wanted.orValue(false) }}", serviceInstanceID: db-id, targetNamespace: a, adminBindingRef: {name: hana-admin}},
  b: {serviceInstanceID: db-id, targetNamespace: b, adminBindingRef: {name: hana-admin}}}}}}`)
		l := life{World: f.World, t: f.t, xr: teamClaim(f.t, f.World, "ClassClaim", "c", "classRef: {name: class}")}
		l.given("wanted: true").ready().given("wanted: false").ready().given("other: 1").ready()
	})
}

func TestAllKindsFollowTheirClustersConnection(t *testing.T) {
	eachFleet(t, func(f *fleet) {
		xrs := append(f.oneOfEachKind(), f.registered)
		xrs[1].Object.Set("spec.deliveries", parse(f.t, "all: {secret: {name: copy, namespace: shop, clusterSelector: {}}, allowPlaintext: true}"))
		settleReady(f.t, f.World, xrs...)
		f.Record = nil
		f.OnDelete = func(c *sim.Cluster, o sim.Object) {
			if c == f.Kyma && o.Text("kind") != "ConfigMap" || o.Text("kind") == "InstanceMapping" {
				f.t.Errorf("%s is deleted", o.Key())
			}
		}
		f.Plane.Put(sim.Secret("crossplane-system", "renewed", map[string]string{"kubeconfig": "users: [renewed]"}))
		for _, step := range []struct {
			connection string
			configs    []string
		}{
			{"kymaConnectionRef: {secretRef: {name: renewed}}", []string{"production"}},
			{"providerConfigRef: {name: kyma}", nil},
			{"kymaConnectionRef: {secretRef: {name: production-kubeconfig}}", []string{"production"}},
		} {
			f.registered.Object.Set("spec.kymaConnectionRef", nil)
			f.registered.Object.Set("spec.providerConfigRef", nil)
			maps.Copy(f.registered.Object.Map("spec"), parse(f.t, step.connection))
			settleReady(f.t, f.World, xrs...)
			wantRecord(f.t, f.World)
			f.wantConfigs(step.configs...)
		}

		f.OnDelete = nil
		remove(f.t, f.World, xrs...)
		if left := slices.Concat(f.Plane.All("Usage"), f.Plane.All("ClusterUsage"), f.Plane.All("Object")); len(left) > 0 || f.configs() != nil {
			f.t.Errorf("%d Usages and Objects are left, and %v", len(left), f.configs())
		}
	})
}

// Below Crossplane 2.4 each reconcile starts with no lookup answered.
func TestSharingTakesNoFurtherCall(t *testing.T) {
	eachFleet(t, func(f *fleet) {
		f.Others["edge"] = sim.NewCluster("edge")
		f.Plane.Put(sim.Secret("crossplane-system", "edge", map[string]string{"kubeconfig": "edge"}))
		for name, secret := range map[string]string{"edge": "edge", "production": "production-kubeconfig"} {
			f.Plane.Put(parse(f.t, "{apiVersion: environment.btp.sap.crossplane.io/v1alpha1, kind: KymaEnvironmentBinding, metadata: {name: "+name+"}, spec: {writeConnectionSecretToRef: {name: "+secret+", namespace: crossplane-system}}}"))
		}
		f.registered.Object.Set("spec.kymaConnectionRef", nil)
		f.registered.Object.Set("spec.kymaEnvironmentBindingRef.name", "production")
		shipped(f.t, f.World, parse(f.t, "{kind: KymaCluster, metadata: {name: edge, labels: {role: edge}}, spec: {kymaEnvironmentBindingRef: {name: edge}, grants: [{claimNamespaces: [team-a]}]}}"))
		shipped(f.t, f.World, load(f.t, root, "example/catalog/xsuaa.yaml")[0])
		settleReady(f.t, f.World, teamClaim(f.t, f.World, "ClassClaim", "db",
			"classRef: {name: xsuaa}, deliveries: {edge: {allowPlaintext: true, secret: {name: db, clusterSelector: {matchLabels: {role: edge}}}}}"))
	})
}

func TestClaimsFollowTheirClusterToAnotherSecret(t *testing.T) {
	eachFleet(t, func(f *fleet) {
		db := f.database("db").ready().saw("create ServiceInstance shop/db")
		first := f.configs()
		use := func(secret, kubeconfig string) {
			f.Plane.Put(sim.Secret("crossplane-system", secret, map[string]string{"kubeconfig": kubeconfig}))
			f.registered.Object.Set("spec.kymaConnectionRef.secretRef.name", secret)
		}

		f.Others["elsewhere"] = sim.NewCluster("elsewhere")
		use("wrong", "elsewhere")
		db.reports("ImmutableFieldChanged").saw()
		if !slices.Contains(f.configs(), first[0]) {
			f.t.Errorf("%s is gone while the claim uses it", first[0])
		}

		use("renewed", "users: [renewed]")
		db.ready().saw()
		settleReady(f.t, f.World, f.registered)
		if f.wantConfigs("production"); slices.Equal(f.configs(), first) {
			f.t.Errorf("the claim still uses %s", first[0])
		}
	})
}

// A binding holds the Object of a deleted claim. Unless the claim takes that back when it
// comes again, the database goes with the binding.
func TestClaimIsTakenBackWhateverItsProviderConfig(t *testing.T) {
	for name, c := range map[string]struct{ before, after func(*fleet) }{
		"ItsOwn": {func(f *fleet) { f.neglect() }, (*fleet).register},
		"TheShared": {func(*fleet) {}, func(f *fleet) {
			// The claim finds a ProviderConfig on its way out, and starts with its own.
			for _, o := range f.registered.Composed() {
				if o.Get("spec.credentials") != nil {
					o.Set("metadata.deletionTimestamp", "2026-01-01T00:00:00Z")
				}
			}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			eachFleet(t, func(f *fleet) {
				c.before(f)
				db := f.database("db").ready()
				binding := f.claim("KymaServiceBinding", "db", "serviceInstanceName: db").ready()
				db.deleted()
				c.after(f)
				f.Record = nil

				again := f.database("db").ready().saw()
				if using := again.xr.Composed()["instance-main"].Text("spec.providerConfigRef.name"); !strings.HasPrefix(using, "db-") {
					f.t.Errorf("want the claim's own ProviderConfig, got %s", using)
				}
				binding.deleted().saw("delete ServiceBinding shop/db")
				again.ready().deleted().saw("delete ServiceInstance shop/db")
				if slices.ContainsFunc(f.configs(), func(name string) bool { return strings.HasPrefix(name, "db-") }) {
					f.t.Errorf("the claim's ProviderConfig is left: %v", f.configs())
				}
			})
		})
	}
}

func TestOrphanReachesAClaimWhoseClusterTurnsLocal(t *testing.T) {
	eachFleet(t, func(f *fleet) {
		db := f.database("db").ready().saw("create " + shopDB)
		remove(f.t, f.World, f.registered)
		f.registered.Object.Set("spec.kymaConnectionRef", nil)
		f.register()
		db.xr.Object.Set("spec.deletionPolicy", "Orphan")
		db.reports("ImmutableFieldChanged").deleted().settled().saw()
	})
}
