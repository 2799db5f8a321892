package scenario

import (
	"fmt"
	"strings"
	"testing"

	"github.com/functionkyma/function-kyma/internal/sim"
)

func instanceNamed(t *testing.T, name string) sim.Object {
	return parse(t, strings.Replace(dbManifest, "name: db", "name: "+name, 1))
}

// A refused rename keeps both the instance that the entry has and the one that
// it now names.
func TestKeyThatNamesARetiredEntrysInstance(t *testing.T) {
	eachScope(t, func(l life, via string, _ *sim.Cluster) {
		l.becomes(via + "instances: {db: {name: old, " + hanaPlan + "}, next: {name: new, " + hanaPlan + "}}").ready()
		l.Record = nil
		l.becomes(via+"instances: {db: {name: new, "+hanaPlan+"}}").reports("ImmutableFieldChanged", "shop/old stays", "shop/new stays").saw()
		l.becomes(via + "instances: {next: {name: new, " + hanaPlan + "}}").ready().saw("delete ServiceInstance shop/old")
	})

	t.Run("TemplateNumbersItsResources", func(t *testing.T) {
		l := begin(t, app("shop"))
		emits := func(names ...string) life {
			emitted := map[string]sim.Object{}
			for i, name := range names {
				emitted[fmt.Sprint("db-", i)] = instanceNamed(t, name)
			}
			l.xr.Steps = []sim.Step{sim.Desire(emitted), services(t, viaKyma+"wrap: true")}
			return l
		}
		emits("test", "prod").ready().saw("create ServiceInstance shop/prod", "create ServiceInstance shop/test")
		emits("prod").reports("ImmutableFieldChanged").saw()
	})
}

// The old instance gets a new key, and the old key a new instance.
func TestSecondEntryForOneInstance(t *testing.T) {
	for _, key := range []string{"before", "later"} {
		t.Run(key, func(t *testing.T) {
			eachScope(t, func(l life, via string, _ *sim.Cluster) {
				l.becomes(via + justDB).ready().saw("create " + shopDB)
				l.becomes(via + "instances: {db: {name: next, " + hanaPlan + "}, " + key + ": {name: db, deletionPolicy: Orphan, " + hanaPlan + "}}")
				l.ready().saw("create ServiceInstance shop/next")
				l.becomes(via).ready().saw("delete ServiceInstance shop/next")
			})
		})
	}
}

// The new key cannot tell at first that it means the old instance, and gets an
// Object of its own.
func TestSecondObjectForOneInstance(t *testing.T) {
	const old = "old: {name: db, deletionPolicy: Orphan, " + hanaPlan + "}"
	for name, input := range map[string]string{
		"NameNotKnownYet": viaKyma + "instances: {db: {name: \"${{ cluster.id == '' ? '' : 'next' }}\", " + hanaPlan + "}, " + old + "}",
		"NewConnection":   viaOther + "instances: {db: {name: next, " + hanaPlan + "}, " + old + "}",
	} {
		t.Run(name, func(t *testing.T) {
			l := grown(t, viaKyma+justDB).becomes(input).ready().saw("create ServiceInstance shop/next")
			l.becomes(viaKyma).ready().saw("delete ServiceInstance shop/next")
		})
	}
}

func TestSecondEntryForOneMapping(t *testing.T) {
	const rest = ", serviceInstanceID: db-id, " + fromVault + "}"
	l := withSources(t).becomes(viaKyma + "mappings: {old: {targetNamespace: shop" + rest + "}").ready()
	l.Record = nil
	l.becomes(viaKyma + `mappings: {new: {targetNamespace: shop` + rest + `, old: {targetNamespace: "${{ environment.team }}"` + rest + "}").reports("InputNotFound").saw()
}

func TestKeptBindingKeepsItsInstance(t *testing.T) {
	const next = "next: {" + hanaPlan + "}"
	for _, key := range []string{"app", "renamed"} {
		t.Run(key, func(t *testing.T) {
			eachScope(t, func(l life, via string, c *sim.Cluster) {
				l.becomes(via + "instances: {db: {" + hanaPlan + "}, " + next + "}\nbindings: {app: {name: app, instance: db}}").ready()
				l.becomes(via + "instances: {" + next + "}\nbindings: {" + key + ": {name: app, instance: next}}").reports("ImmutableFieldChanged")
				if c.Objects[shopDB].Get("metadata.deletionTimestamp") != nil {
					l.t.Error("the instance is being deleted under a binding that stays")
				}
			})
		})
	}
}

// An unready entry keeps its Usages, but two that hold each other never go.
func TestReversedDependencyStillRetires(t *testing.T) {
	eachScope(t, func(l life, via string, _ *sim.Cluster) {
		chain := func(first, second, third string) string {
			return via + fmt.Sprintf("instances: {%[1]s: {%[4]s}, %[2]s: {%[4]s, dependsOn: [instances.%[1]s]}, %[3]s: {%[4]s, dependsOn: [instances.%[2]s]}}", first, second, third, hanaPlan)
		}
		l.Rejections["ServiceInstance shop/c"] = "no quota"
		l.becomes(chain("a", "b", "c")).reports("ProvisioningFailed")
		l.becomes(chain("c", "a", "b")).reports("ProvisioningFailed")
		l.becomes(chain("c", "b", "a")).reports("ProvisioningFailed")
		l.becomes(via).ready().composes()
	})
}

func TestTwoStepsWithTheSameInput(t *testing.T) {
	l, wrap := begin(t, app("shop")), services(t, viaKyma+"wrap: true")
	emits := func(second string) life {
		l.xr.Steps = []sim.Step{
			sim.Desire(map[string]sim.Object{"a": instanceNamed(t, "a")}), wrap,
			sim.Desire(map[string]sim.Object{second: instanceNamed(t, "b")}), wrap,
		}
		return l
	}
	l.Rejections["ServiceInstance shop/a"] = "no quota"
	emits("b").reports("ProvisioningFailed", "resources[a]")
	clear(l.Rejections)
	l.ready().saw("create ServiceInstance shop/b", "create ServiceInstance shop/a")
	emits("renamed").ready().saw()
}

func TestHeldMappingKeepsTheOneThatItMayMean(t *testing.T) {
	const into = "serviceInstanceID: db-id, targetNamespace: "
	for reason, rest := range map[string]string{
		"AdminCredentialsIncomplete": "adminCredentialsSecretRef: {namespace: vault, name: gone}",
		"InputNotFound":              fromVault + ", pollInterval: '${{ environment.poll }}'",
	} {
		l := withSources(t).becomes(viaKyma + "mappings: {a: {" + into + "old, " + fromVault + "}, b: {" + into + "shop, " + fromVault + "}}").ready()
		l.Record = nil
		l.becomes(viaKyma + "mappings: {a: {" + into + "shop, " + rest + "}}").reports(reason).saw()
		l.becomes(viaKyma + "mappings: {a: {" + into + "shop, " + fromVault + "}}").ready().saw("delete mapping db-id/" + sim.ClusterID + "/old")
	}
}

// What the first of two steps lets go is deleted, as in a pipeline of one step, even
// while its entry still waits for something.
func TestLaterStepKeepsNothingThatWasReleased(t *testing.T) {
	t.Run("ObjectOfACorrectedConnection", func(t *testing.T) {
		l := begin(t, app("shop"))
		l.Others["other"] = &sim.Cluster{Failure: "connect failed: cannot get provider config: not found"}
		l.becomes(viaOther+justDB, viaKyma).reports("ProviderConfigNotFound")
		l.becomes(viaNothing+justDB, viaKyma).ready().saw("create " + shopDB)
	})
	t.Run("CopyInAClusterThatLeft", func(t *testing.T) {
		l := begin(t, app("shop"))
		source := l.Plane.Put(vaultSecret())
		edge := l.Plane.Put(parse(t, "{apiVersion: kyma.fn.crossplane.io/v1alpha1, kind: KymaCluster, metadata: {name: edge, labels: {stage: prod}}, spec: {providerConfigRef: {name: kyma}}}"))
		l.becomes("deliveries: {a: {secretRef: {namespace: vault, name: admin}, allowPlaintext: true, secret: {name: copy, namespace: shop, clusterSelector: {matchLabels: {stage: prod}}}}}", viaKyma).ready()

		delete(l.Plane.Objects, source.Key())
		edge.Set("metadata.labels.stage", "retired")
		l.reports("SecretNotFound")
		if l.Kyma.Objects["Secret shop/copy"] != nil {
			t.Error("the cluster that no longer matches still has the credentials")
		}
	})
}

// A step cannot know that it is the last. So it marks a retired instance for a round,
// and a step that desires it in that round clears the mark.
func TestRetiredInstanceIsMarkedBeforeItIsDropped(t *testing.T) {
	const mark = "metadata.annotations[kyma.fn.crossplane.io/retiring]"
	eachScope(t, func(l life, via string, _ *sim.Cluster) {
		markAfter := func(inputs ...string) string {
			if err := l.becomes(inputs...).Round(); err != nil {
				l.t.Fatal(err)
			}
			return l.xr.Composed()["instance-db"].Text(mark)
		}
		l.becomes(via + justDB).ready().saw("create " + shopDB)
		for _, round := range []struct {
			pipeline []string
			want     string
		}{
			{[]string{via}, "EntryRemoved"},
			{[]string{via, via + justDB}, ""},
			{[]string{via + dbWith("when: false")}, "TurnedOff"},
		} {
			if got := markAfter(round.pipeline...); got != round.want {
				l.t.Fatalf("want the mark %q, got %q", round.want, got)
			}
			l.saw()
		}
		l.ready().saw("delete " + shopDB)
	})
}

// A template may call a resource anything, even what looks like one cluster of a delivery.
func TestWrappedNameIsNoPart(t *testing.T) {
	l := begin(t, app("shop"))
	wrapped := func(via, name string) life {
		l.xr.Steps = []sim.Step{sim.Desire(map[string]sim.Object{name: instanceNamed(t, "db")}), services(t, via+"wrap: true")}
		return l
	}
	wrapped(viaKyma, "db to eu").ready()
	wrapped("cluster: {kymaClusterRef: {name: missing}}\n", "db to us").reports("KymaClusterNotFound").spares(shopDB)
}

// The old Object deletes whatever it finds under that name, until it has seen it gone.
func TestNewKeyWaitsForTheObjectThatStillDeletes(t *testing.T) {
	l := grown(t, viaKyma+justDB)
	old := l.xr.Composed()["instance-db"].Key()
	l.Stalled[old] = true
	l.becomes(viaKyma).reports("Retiring", "is being deleted")
	delete(l.Kyma.Objects, shopDB)

	l.becomes(viaKyma+"instances: {main: {name: db, "+hanaPlan+"}}").reports("Terminating", shopDB, old).saw()
	clear(l.Stalled)
	l.ready().saw("create " + shopDB)
}
