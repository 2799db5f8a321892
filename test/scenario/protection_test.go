package scenario

import (
	"fmt"
	"strings"
	"testing"

	"github.com/functionkyma/function-kyma/internal/sim"
)

const (
	protectedDB   = "instances: {db: {" + hanaPlan + ", deletionProtection: true}}\n"
	allowDeletion = "metadata.annotations[kyma.fn.crossplane.io/allow-deletion]"
)

// protecting makes the XR ready with an input, and returns the ID of shop/db.
func (l life) protecting(c *sim.Cluster, inputs ...string) (id string) {
	l.t.Helper()
	l.becomes(inputs...).ready()
	l.Record = nil
	return c.Objects[shopDB].Text("status.instanceID")
}

func (l life) allows(ids string) life {
	l.xr.Object.Set(allowDeletion, ids)
	return l
}

func (l life) isUnready() life {
	l.t.Helper()
	if l.xr.Ready() {
		l.t.Error("the XR is ready")
	}
	return l
}

// refusal returns the reason of the Usage that refuses the delete of a resource, or "".
func refusal(w *sim.World, o sim.Object) string {
	for _, u := range w.Plane.All("") {
		if of, by := w.Ends(u); of == o.Key() && by == "" && o.Text(sim.InUse) == "true" {
			return u.Text("spec.reason")
		}
	}
	return ""
}

func TestProtectionSurvivesEdits(t *testing.T) {
	for name, edit := range map[string]string{
		"EntryRemoved":     "",
		"KeyChanged":       "instances: {database: {" + hanaPlan + "}}",
		"TurnedOff":        dbWith("when: false"),
		"OffAndUnsaid":     dbWith("when: false, deletionProtection: '${{ xr.spec.?protect }}'"),
		"LiftedByAGuess":   dbWith("when: false, deletionProtection: '${{ environment.?protect.orValue(false) }}'"),
		"LiftedForTheRest": "deletionProtection: false",
	} {
		t.Run(name, func(t *testing.T) {
			eachScope(t, func(l life, via string, c *sim.Cluster) {
				id := l.protecting(c, via+protectedDB)
				l.becomes(via+edit).reports("DeletionProtected", shopDB, "kyma.fn.crossplane.io/allow-deletion="+id).isUnready().spares(shopDB)
				l.becomes(via + justDB).ready().spares(shopDB)
				if got := refusal(l.World, l.xr.Object); !strings.Contains(got, id) {
					l.t.Errorf("an input that leaves the field out has lifted the protection: the refusal is %q", got)
				}
			})
		})
	}
}

// When protection ends and starts again at once, the old guard may not have gone yet.
func TestGuardThatIsGoingIsNotInForce(t *testing.T) {
	eachScope(t, func(l life, via string, c *sim.Cluster) {
		l.protecting(c, via+protectedDB)
		l.xr.Composed()["kyma-guard"].Set("metadata.deletionTimestamp", "2026-01-01T00:00:00Z")
		if err := l.xr.Reconcile(); err != nil {
			l.t.Fatal(err)
		}
		if l.isUnready().ready(); refusal(l.World, l.xr.Object) == "" {
			l.t.Error("the XR has no new guard")
		}
	})
}

func TestOtherEntriesGoOnBesideAProtectedLeftover(t *testing.T) {
	eachScope(t, func(l life, via string, c *sim.Cluster) {
		l.protecting(c, via+"instances: {db: {"+hanaPlan+", deletionProtection: true}, old: {"+anOffering+"}}")
		l.becomes(via).reports("DeletionProtected").saw("delete ServiceInstance shop/old")
		l.becomes(via + "instances: {new: {" + anOffering + "}}").reports("DeletionProtected").saw("create ServiceInstance shop/new")
	})
}

func TestWaysOutOfProtection(t *testing.T) {
	for name, lift := range map[string]func(l life, via, id string){
		"FalseThenRemoved": func(l life, via, _ string) {
			l.becomes(via + dbWith("deletionProtection: false")).ready().saw().becomes(via)
		},
		"FalseAndOffAtOnce":    func(l life, via, _ string) { l.becomes(via + dbWith("deletionProtection: false, when: false")) },
		"FalseAtTheTop":        func(l life, via, _ string) { l.becomes(via + "deletionProtection: false\n" + dbWith("when: false")) },
		"AnnotationBeforehand": func(l life, via, id string) { l.allows(id).ready().saw().becomes(via) },
		"AnnotationAfterwards": func(l life, via, id string) { l.becomes(via).allows("another").reports("DeletionProtected").allows(id) },
		"AnnotationAsTyped":    func(l life, via, id string) { l.becomes(via).allows(" another, " + strings.ToUpper(id) + "\n") },
		"AnnotationAgainstTrue": func(l life, via, id string) {
			l.allows(id).becomes(via + dbWith("deletionProtection: true, when: false"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			eachScope(t, func(l life, via string, c *sim.Cluster) {
				lift(l, via, l.protecting(c, via+protectedDB))
				l.ready().saw("delete " + shopDB).composes()
			})
		})
	}
}

func TestProtectionAtTheTopIsADefault(t *testing.T) {
	l := grown(t, viaKyma+"deletionProtection: true\ninstances: {db: {"+hanaPlan+"}, cache: {"+anOffering+", deletionProtection: false}}")
	l.becomes(viaKyma).reports("DeletionProtected", shopDB).saw("delete ServiceInstance shop/cache")
}

func TestEmptyOptionalLiftsNoProtection(t *testing.T) {
	const optional = `when: "${{ has(xr.spec.db) }}", deletionProtection: "${{ xr.spec.?db.?protect }}"`
	for top, spec := range map[string]string{"false": "db: {protect: true}", "true": "db: {}"} {
		eachScope(t, func(l life, via string, _ *sim.Cluster) {
			l.with(spec).becomes(via + "deletionProtection: " + top + "\n" + dbWith(optional)).ready().saw("create " + shopDB)
			l.with("other: field").reports("DeletionProtected", shopDB).saw()
		})
	}
}

// An instance that was never created has nothing to lose.
func TestProtectionStartsWithTheID(t *testing.T) {
	eachScope(t, func(l life, via string, _ *sim.Cluster) {
		l.Rejections[shopDB] = "no such plan"
		l.becomes(via + protectedDB).reports("ProvisioningFailed").becomes(via).ready().composes()
	})
}

func TestProtectedXRCannotBeDeleted(t *testing.T) {
	eachScope(t, func(l life, via string, c *sim.Cluster) {
		id := l.protecting(c, via+protectedDB)
		if got := refusal(l.World, l.xr.Object); l.Delete(l.xr) == nil || !strings.Contains(got, shopDB) || !strings.Contains(got, "allow-deletion="+id) {
			l.t.Fatalf("want a refusal with the instance and the way out, got %q", got)
		}
		// The refused delete is not replayed, and the first one to pass takes the instance along.
		l.allows(id)
		for l.Delete(l.xr) != nil {
			if err := l.Round(); err != nil {
				l.t.Fatal(err)
			}
		}
		l.settled().saw("delete " + shopDB)
	})
}

// As when its namespace is deleted, or someone removes the guard.
func TestProtectedInstanceOutlivesItsXR(t *testing.T) {
	eachScope(t, func(l life, via string, c *sim.Cluster) {
		id := l.protecting(c, via+protectedDB)
		delete(l.Plane.Objects, l.xr.Composed()["kyma-guard"].Key())
		if err := l.Delete(l.xr); err != nil {
			l.t.Fatal(err)
		}
		l.settled().saw()

		// The XR that comes next finds it protected, though its input does not say so.
		l.xr = l.Add(inNamespaceOf(l.xr, app("shop")))
		l.becomes(via+justDB).ready().saw().becomes(via).reports("DeletionProtected", id)
		l.allows(id).ready().saw("delete " + shopDB)
	})
}

func inNamespaceOf(other *sim.XR, xr sim.Object) sim.Object {
	xr.Set("metadata.namespace", other.Object.Get("metadata.namespace"))
	return xr
}

func TestProtectedInstanceKeepsItsConnection(t *testing.T) {
	l := begin(t, app("shop"))
	l.Plane.Put(sim.Secret("shop", "kubeconfig", map[string]string{"kubeconfig": "users: []"}))
	l.protecting(l.Kyma, "cluster: {kymaConnectionRef: {secretRef: {namespace: shop, name: kubeconfig}}}\nnamespace: shop\n"+protectedDB)
	l.becomes(viaNothing).reports("DeletionProtected")
	object := l.xr.Composed()["instance-db"]
	config := l.Plane.Objects["ProviderConfig "+object.Text("spec.providerConfigRef.name")]
	if config == nil || config.Deleting() || config.Text(sim.InUse) != "true" || l.Plane.Objects["Secret shop/kubeconfig"].Text(sim.InUse) != "true" {
		t.Errorf("the ProviderConfig or its Secret is no longer held: %v", config)
	}
}

func TestProtectionOutlastsAMissingEnvironment(t *testing.T) {
	eachScope(t, func(l life, via string, c *sim.Cluster) {
		input := via + dbWith("when: '${{ environment.?on.orValue(false) }}', deletionProtection: '${{ environment.?protect.orValue(false) }}'")
		id := l.given("{'on': true, protect: true}").protecting(c, input)
		l.given("").settled().becomes(via).reports("DeletionProtected", id).saw()
	})
}

func TestProtectionOfAWrappedManifest(t *testing.T) {
	eachScope(t, func(l life, via string, _ *sim.Cluster) {
		template := func(protects bool) sim.Step {
			return sim.Desire(map[string]sim.Object{"database": parse(l.t, fmt.Sprintf(`{apiVersion: services.cloud.sap.com/v1, kind: ServiceInstance,
  metadata: {name: db, annotations: {kyma.fn.crossplane.io/deletion-protection: "%t"}}, spec: {%s}}`, protects, hanaPlan))})
		}
		wrap := services(l.t, via+"wrap: true")
		l.xr.Steps = []sim.Step{template(true), wrap}
		l.ready().xr.Steps = []sim.Step{wrap}
		l.reports("DeletionProtected", shopDB).xr.Steps = []sim.Step{template(false), wrap}
		l.ready().xr.Steps = []sim.Step{wrap}
		l.ready().saw("create "+shopDB, "delete "+shopDB)
	})
}

// An earlier step takes a later one's instance for a leftover.
func TestProtectionInTwoSteps(t *testing.T) {
	eachScope(t, func(l life, via string, c *sim.Cluster) {
		other := via + "instances: {logs: {" + anOffering + ", deletionProtection: true}}"
		id := l.protecting(c, other, via+protectedDB)
		l.becomes(via+protectedDB, other).ready()
		l.becomes(via, other).reports("DeletionProtected", id).allows(id).ready().saw("delete " + shopDB)
	})
}

// To lift the protection takes only what the function has set.
func TestUsersPreventDeletionOutlastsProtection(t *testing.T) {
	eachScope(t, func(l life, via string, c *sim.Cluster) {
		const own = "annotations: {services.cloud.sap.com/preventDeletion: 'true'}, deletionProtection: "
		l.protecting(c, via+dbWith(own+"true"))
		l.becomes(via+dbWith(own+"false")).ready().becomes(via).reports("DeletionFailed", "prevent deletion").saw()
	})
}

func TestProtectedOrphanIsOrphanedOnceLifted(t *testing.T) {
	eachScope(t, func(l life, via string, c *sim.Cluster) {
		id := l.protecting(c, via+dbWith("deletionProtection: true, deletionPolicy: Orphan"))
		l.becomes(via).reports("DeletionProtected").allows(id).ready()
		if err := l.Delete(l.xr); err != nil {
			l.t.Fatal(err)
		}
		l.settled().saw()
		if mark := c.Objects[shopDB].Text("metadata.annotations[kyma.fn.crossplane.io/protected]"); mark != "" {
			l.t.Errorf("the instance still has the protection mark %s", mark)
		}
	})
}

func TestProtectedClaim(t *testing.T) {
	for name, spec := range map[string]string{"Local": "", "Remote": "kymaClusterRef: {name: production}, "} {
		t.Run(name, func(t *testing.T) {
			w, registered := production(t, "shop")
			registered.Object.Set("spec.grants[0].namespaces", nil)
			l := life{World: w, t: t, xr: teamClaim(t, w, "KymaServiceInstance", "db", spec+"deletionProtection: true, forProvider: {"+hanaPlan+"}")}.ready()
			id, claim := l.xr.Object.Text("status.atProvider.instanceID"), w.Plane.Objects["KymaServiceInstance team-a/db"]
			if got := refusal(w, claim); !strings.Contains(got, "ServiceInstance team-a/db") || !strings.Contains(got, id) {
				t.Fatalf("the claim's refusal is %q", got)
			}

			// The claim's namespace is deleted.
			l.Record, w.Plane.NoNamespace = nil, "team-a"
			delete(w.Plane.Objects, l.xr.Composed()["kyma-guard-of-claim"].Key())
			delete(w.Plane.Objects, claim.Key())
			l.reports("DeletionProtected", "the claim is deleted", "not the claim", id).saw()
			if w.Delete(l.xr) == nil {
				t.Error("the XR could be deleted")
			}
		})
	}
}

func TestProtectionOutlastsObserveOnly(t *testing.T) {
	eachScope(t, func(l life, via string, c *sim.Cluster) {
		id := l.protecting(c, via+protectedDB, via)
		l.becomes(via+"instances: {db: {observeOnly: true}}", via+"pollInterval: 2m").ready()
		l.becomes(via+justDB, via).ready().becomes(via).reports("DeletionProtected", id).saw()
	})
}

func TestProtectionOutlastsWrap(t *testing.T) {
	l := begin(t, app("shop"))
	instance := handMadeDB(t)
	instance.Set("metadata.annotations[kyma.fn.crossplane.io/deletion-protection]", "true")
	template, plain := sim.Desire(map[string]sim.Object{"database": instance}), services(t, viaNothing)
	l.xr.Steps = []sim.Step{template, services(t, viaNothing+"wrap: true")}
	l.ready().xr.Steps = []sim.Step{template, plain}
	l.reports("DeletionProtected").xr.Steps = []sim.Step{plain}
	l.reports("DeletionProtected").saw("create " + shopDB)
	l.allows(l.Plane.Objects[shopDB].Text("status.instanceID")).ready().saw("delete " + shopDB)
}

func TestProtectionIsInheritedFromAnUnreadyInstance(t *testing.T) {
	l := grown(t, viaKyma+protectedDB)
	l.Forget(l.xr)
	db := l.Kyma.Objects[shopDB]
	status := db.Copy().Get("status")
	sim.LoseInBTP(db)
	l.xr = l.Add(app("shop"))
	l.becomes(viaKyma + justDB).reports("InstanceLost")
	db.Set("status", status)
	l.ready().becomes(viaKyma).reports("DeletionProtected").saw()
}

func TestProtectionBesideANamesakeWithoutAnID(t *testing.T) {
	l := grown(t, viaNothing+justDB)
	l.Rejections[shopDB] = "no quota"
	const remote = "a: {name: db, cluster: {providerConfigRef: {name: kyma}}, " + hanaPlan + "}"
	l.becomes(viaNothing + "instances: {" + remote + ", db: {deletionProtection: true, " + hanaPlan + "}}").reports("ProvisioningFailed")
	l.becomes(viaNothing + "instances: {" + remote + "}").reports("DeletionProtected").saw()
}

func TestProtectionNeedsNoNamespace(t *testing.T) {
	l := begin(t, app("shop"))
	l.Plane.NoNamespace = "crossplane-system"
	id := l.protecting(l.Kyma, viaKyma+protectedDB)
	l.becomes(viaKyma).allows(id).ready().saw("delete " + shopDB)
}

func TestProtectedClassClaim(t *testing.T) {
	w := sim.New()
	editClass(t, addClass(t, w, stackClass), "provisioner.services.deletionProtection", "true")
	l := life{World: w, t: t, xr: teamClaim(t, w, "ClassClaim", "db", "classRef: {name: class}")}.ready()
	claim := w.Plane.Objects["ClassClaim team-a/db"]
	_, ids, advised := strings.Cut(refusal(w, claim), "allow-deletion=")
	if !advised || refusal(l.allows(ids).ready().World, claim) != "" {
		t.Errorf("the advice of the refusal does not lift it: %q", refusal(w, claim))
	}
}

// The edit that turns the entry off may be the one that protects it, under any key.
func TestMissingValueMayBeAProtection(t *testing.T) {
	const off = "{name: db, when: false, deletionProtection: '${{ environment.?protect.orValue(false) }}', " + hanaPlan + "}"
	for _, key := range []string{"db", "main"} {
		l := grown(t, viaKyma+justDB).becomes(viaKyma + "instances: {" + key + ": " + off + "}").settled().saw()
		l.given("{protect: true}").reports("DeletionProtected").saw()
	}
}

func TestAllowanceEndsADoubtAboutProtection(t *testing.T) {
	for name, input := range map[string]string{
		"OwnEntry":     dbWith("when: false, deletionProtection: '${{ environment.?protect.orValue(false) }}'"),
		"AnotherEntry": "deletionProtection: true\ninstances: {extra: {when: false, name: '${{ environment.name }}', " + hanaPlan + "}}",
	} {
		t.Run(name, func(t *testing.T) {
			l := begin(t, app("shop"))
			id := l.protecting(l.Kyma, viaKyma+protectedDB)
			l.becomes(viaKyma + input).reports("DeletionProtected").allows(id).settled().saw("delete " + shopDB)
		})
	}
}
