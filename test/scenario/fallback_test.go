package scenario

import (
	"testing"

	"github.com/functionkyma/function-kyma/internal/sim"
)

const byFallback = `instances: {logs: {name: "${{ environment.?logs.orValue('logs') }}", ` + anOffering + "}}\n"

// What stays for good, or is a later step's, is no leftover that a guess could lose.
func TestFallbackNameIsCreated(t *testing.T) {
	t.Run("BeforeAnotherStep", func(t *testing.T) {
		grown(t, viaKyma, viaKyma+justDB).becomes(viaKyma+byFallback, viaKyma+justDB).ready()
	})
	t.Run("AfterATemplate", func(t *testing.T) {
		written := map[string]sim.Object{"database": dbObject(t, "")}
		l := handWritten(t, written)
		l.xr.Steps = append(l.xr.Steps, services(t, viaKyma+byFallback))
		l.ready().saw("create ServiceInstance shop/logs")
	})
	t.Run("BesideALocalOrphan", func(t *testing.T) {
		grown(t, viaNothing+dbWith("deletionPolicy: Orphan")).becomes(viaNothing).ready().becomes(viaNothing + byFallback).ready()
	})
	t.Run("BindingOfANewXR", func(t *testing.T) {
		const first = "instances: {a: {" + anOffering + "}, b: {dependsOn: [instances.a], " + anOffering + "}}\n" +
			`bindings: {b: {instance: b, name: "${{ environment.?binding.orValue('b') }}"}}`
		grown(t, viaKyma+first, viaKyma+justDB+"bindings: {db: {instance: db}}")
	})
}

func TestFallbackNameWaitsBesideALeftover(t *testing.T) {
	eachScope(t, func(l life, via string, _ *sim.Cluster) {
		l.becomes(via + justDB).ready().saw("create " + shopDB)
		l.becomes(via+byFallback).reports("InputNotFound", "environment.logs", "as it may mean "+shopDB).saw()
		l.given("{logs: logs}").ready().saw("delete "+shopDB, "create ServiceInstance shop/logs")
	})
}

// Two entries swap names, and one falls back to the name that the other now has.
func TestFallbackDoesNotOverruleAnotherEntrysOrphan(t *testing.T) {
	l := grown(t, viaKyma+"instances: {db: {"+hanaPlan+"}, hdi: {"+hanaPlan+"}}")
	l.becomes(viaKyma + `instances: {db: {name: "${{ environment.?name }}", ` + hanaPlan + "}, hdi: {name: db, deletionPolicy: Orphan, " + hanaPlan + "}}").reports("InputNotFound")
	l.becomes(viaKyma).ready().spares(shopDB)
}

func TestFallbackDoesNotOverruleAnotherEntrysObserveOnly(t *testing.T) {
	l := grown(t, viaKyma+"instances: {db: {"+hanaPlan+"}, hdi: {"+hanaPlan+"}}")
	l.becomes(viaKyma + `instances: {db: {name: "${{ environment.?name }}", ` + hanaPlan + "}, hdi: {name: db, observeOnly: true}}").reports("InputNotFound")
	l.becomes(viaKyma).settled().spares(shopDB)
}

func TestFallbackPolicyDoesNotOverruleAnEarlierStepsOrphan(t *testing.T) {
	later := viaKyma + dbWith(`deletionPolicy: "${{ environment.?policy.orValue('Delete') }}"`)
	held := viaKyma + `instances: {main: {name: db, deletionPolicy: Orphan, parameters: {a: "${{ environment.a }}"}, ` + hanaPlan + "}}"
	grown(t, viaKyma, later).becomes(held, later).reports("InputNotFound").becomes(viaKyma, viaKyma).settled().spares(shopDB)
}

// The later step has told the fallback that db is not what it means, and then gives db up.
func TestFallbackThatIsTurnedOff(t *testing.T) {
	for name, tc := range map[string]struct {
		fields string
		keeps  bool
	}{
		"Deletes":                          {"name: logs", false},
		"OrphansByName":                    {"name: logs, deletionPolicy: Orphan", false},
		"OrphansByNameInAGuessedNamespace": {`name: logs, deletionPolicy: Orphan, namespace: "${{ environment.?ns.orValue('shop') }}"`, false},
		"OrphansAGuess":                    {`name: "${{ environment.?logs.orValue('logs') }}", deletionPolicy: Orphan`, true},
	} {
		t.Run(name, func(t *testing.T) {
			l := grown(t, viaKyma, viaKyma+justDB).becomes(viaKyma+byFallback, viaKyma+dbWith(`parameters: {a: "${{ environment.a }}"}`)).settled()
			l.becomes(viaKyma+"instances: {logs: {when: false, "+tc.fields+", "+anOffering+"}}", viaKyma).settled()
			if kept := l.Kyma.Objects[shopDB] != nil; kept != tc.keeps {
				t.Errorf("want db kept to be %t", tc.keeps)
			}
		})
	}
}

// The binding does not exist yet, so only the input says that the instance is in use.
func TestHeldBindingKeepsTheInstanceThatItNames(t *testing.T) {
	for name, fields := range map[string]string{
		"Namespace":   `serviceInstanceName: db, namespace: "${{ environment.namespace }}"`,
		"Name":        `serviceInstanceName: "${{ environment.name }}"`,
		"ObserveOnly": `serviceInstanceName: other, observeOnly: "${{ environment.observeOnly }}"`,
	} {
		t.Run(name, func(t *testing.T) {
			grown(t, viaKyma+justDB).becomes(viaKyma + "bindings: {app: {" + fields + "}}").reports("InputNotFound").saw()
		})
	}
	t.Run("Cluster", func(t *testing.T) {
		const binding = "bindings: {app: {serviceInstanceName: db, cluster: {kymaClusterRef: {name: missing}}}}"
		grown(t, viaKyma+justDB).becomes(viaKyma + binding).reports("KymaClusterNotFound").saw()
	})
	t.Run("AnotherEntry", func(t *testing.T) {
		const edit = "instances: {logs: {" + anOffering + "}}\n" + `bindings: {app: {serviceInstanceName: "${{ instances.logs.name }}-db"}}`
		grown(t, viaKyma+dbWith("name: logs-db")).becomes(viaKyma + edit).settled().spares("ServiceInstance shop/logs-db")
	})
	t.Run("ClusterID", func(t *testing.T) {
		l := grown(t, viaKyma+dbWith("name: db-"+sim.ClusterID))
		delete(l.Kyma.Objects, "ConfigMap kyma-system/sap-btp-operator-config")
		l.becomes(viaKyma + `bindings: {app: {serviceInstanceName: "db-${{ cluster.id }}"}}`).settled().saw()
	})
}

// Without kubeconfigKey, the same Secret leads to another cluster.
func TestWholeConnectionThatLacksAKeyMovesNoMapping(t *testing.T) {
	l := withSources(t)
	l.Plane.Put(sim.Secret("shop", "kyma", map[string]string{"kubeconfig": "dev", "prod": "kyma"}))
	l.Others["dev"] = sim.NewCluster("dev")
	l.Others["dev"].Objects["ConfigMap kyma-system/sap-btp-operator-config"].Set("data.CLUSTER_ID", "dev-id")
	l.given("{connection: {secretRef: {namespace: shop, name: kyma}, kubeconfigKey: prod}}")
	l.becomes(`cluster: {kymaConnectionRef: "${{ environment.connection }}"}` + "\n" + viaNothing + "mappings: {db: {" + byID + "}}").ready()
	l.given("{connection: {secretRef: {namespace: shop, name: kyma}}}").settled().spares(intoShop)
}

// Nobody stated Orphan: the function set it while the mapping was shared.
func TestMappingWithAFallbackOutlivesItsPeer(t *testing.T) {
	for name, field := range map[string]string{
		"When":   `when: "${{ environment.?mapped.orValue(true) }}"`,
		"Policy": `deletionPolicy: "${{ environment.?policy.orValue('Delete') }}"`,
	} {
		t.Run(name, func(t *testing.T) {
			l := withSources(t).becomes(mappingWith(byID + ", " + field)).ready()
			other := l.beside("other", mappingWith(byID)).ready()
			other.becomes(viaKyma).ready()
			l.ready()
		})
	}
}

func TestEarlierStepMayObserveWhatAFallbackManages(t *testing.T) {
	const observer = viaKyma + "instances: {seen: {name: db, observeOnly: true}}"
	for _, field := range []string{`deletionPolicy: "${{ environment.?policy.orValue('Delete') }}"`, `name: "${{ environment.?name.orValue('db') }}"`} {
		grown(t, viaKyma, viaKyma+dbWith(field)).becomes(observer, viaKyma+dbWith(field)).ready().saw()
	}
}

// The later step's entry is held until the earlier one's instance exists.
func TestHeldEntryOfALaterStepBlocksNoFallback(t *testing.T) {
	const status = `status: {logs: "${{ instances.logs.id }}"}` + "\n"
	grown(t, viaKyma, viaKyma+justDB).becomes(viaKyma+status+byFallback, viaKyma+dbWith(`parameters: {logs: "${{ xr.status.logs }}"}`)).ready()
}

func TestFallbackThatCannotBeAppliedComesToRest(t *testing.T) {
	l := grown(t, viaNothing, viaNothing+justDB)
	l.Unapplied = func(o sim.Object) bool { return o.Text("metadata.name") == "logs" }
	l.becomes(viaNothing+byFallback, viaNothing+justDB).reports("Provisioning")
}

// The later step's answer is a reconcile old when the guess is created.
func TestFallbackKeepsWhatALaterStepHasJustGivenUp(t *testing.T) {
	l := grown(t, viaNothing, viaNothing+justDB).becomes(viaNothing+byFallback, viaNothing+justDB)
	if err := l.Round(); err != nil {
		t.Fatal(err)
	}
	l.becomes(viaNothing+byFallback, viaNothing).settled().spares(shopDB)
}

// Two connections lead to one cluster, and only the fallback names db.
func TestFallbackDoesNotOverruleOrphanThroughAnotherConnection(t *testing.T) {
	l := grown(t, viaKyma+"instances: {db: {"+hanaPlan+"}}")
	l.becomes(viaKyma + `instances: {db: {name: "${{ environment.?name }}", ` + hanaPlan + "}, main: {name: db, deletionPolicy: Orphan, cluster: {providerConfigRef: {name: other}}, " + hanaPlan + "}}").settled()
	l.becomes(viaKyma).settled().spares(shopDB)
}

// The binding stays an orphan, so it is never done. But it is known to be on logs.
func TestLastingObserveOnlyKeepsNoOtherInstance(t *testing.T) {
	const logs = "logs: {" + anOffering + "}"
	l := grown(t, viaKyma+"instances: {db: {"+hanaPlan+"}, "+logs+"}\nbindings: {app: {instance: logs, deletionPolicy: Orphan}}")
	l.becomes(viaKyma + "instances: {" + logs + "}\n" + `bindings: {app: {instance: logs, observeOnly: "${{ environment.?shared.orValue(false) }}"}}`)
	l.reports("InputNotFound").saw("delete " + shopDB)
}

// In this cluster an observer composes nothing, so only its entry says which instance is in use.
func TestGuessedObserverKeepsTheInstanceOfItsBinding(t *testing.T) {
	const onDB = "{apiVersion: services.cloud.sap.com/v1, kind: ServiceBinding, metadata: {namespace: shop, name: shared}, spec: {serviceInstanceName: db}}"
	wantDB := func(l life) {
		l.t.Helper()
		if db := l.Plane.Objects[shopDB]; db == nil || db.Deleting() {
			l.t.Error("db is deleted under the binding")
		}
	}
	t.Run("FallsBackToItsOwn", func(t *testing.T) {
		const rest = "logs: {" + anOffering + "}}\n" +
			`bindings: {app: {instance: logs, name: "${{ environment.?binding.orValue('app') }}", observeOnly: "${{ environment.?shared.orValue(false) }}"}}`
		l := grown(t, viaNothing+"instances: {db: {"+hanaPlan+"}, "+rest)
		l.Plane.Install(parse(t, onDB))
		l.given("{binding: shared, shared: true}").settled().becomes(viaNothing + "instances: {" + rest).settled()
		wantDB(l.given("").settled())
	})
	t.Run("LosesItsSecret", func(t *testing.T) {
		const binding = `bindings: {app: {name: shared, serviceInstanceName: other, observeOnly: "${{ environment.?shared.orValue(true) }}"}}`
		l := grown(t, viaNothing+justDB)
		l.Plane.Install(parse(t, onDB))
		l.becomes(viaNothing + justDB + binding).ready().becomes(viaNothing + binding).settled()
		l.Stalled["ServiceBinding shop/shared"] = true
		delete(l.Plane.Objects, "Secret shop/shared")
		wantDB(l.settled())
	})
}
