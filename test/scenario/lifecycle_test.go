package scenario

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/functionkyma/function-kyma/internal/sim"
)

// Pieces of an input. They are merged at the top level.
const (
	viaKyma    = "cluster: {providerConfigRef: {name: kyma}}\nnamespace: shop\n"
	viaOther   = "cluster: {providerConfigRef: {name: other}}\nnamespace: shop\n"
	viaNothing = "namespace: shop\n"

	hanaPlan  = "serviceOfferingName: hana-cloud, servicePlanName: hana"
	adminPlan = "serviceOfferingName: hana-cloud, servicePlanName: admin-api-access"
	justDB    = "instances: {db: {" + hanaPlan + "}}\n"
	dbAndHDI  = `
instances:
  db: {` + hanaPlan + `}
  admin: {` + adminPlan + `}
  hdi: {serviceOfferingName: hana, servicePlanName: hdi-shared, dependsOn: [mappings.db]}
bindings:
  admin: {instance: admin}
  hdi: {instance: hdi}
mappings:
  db: {instance: db, adminBinding: admin}
`
	shopDB      = "ServiceInstance shop/db"
	kymaRefuses = `observe failed: cannot get object: Get "https://kyma.example.org": dial tcp: connection refused`
)

// A life follows one XR through changes to its pipeline.
type life struct {
	*sim.World
	t  *testing.T
	xr *sim.XR
}

// begin returns the life of an XR that has no pipeline yet.
func begin(t *testing.T, xr sim.Object) life {
	w := sim.New()
	w.Plane.Put(parse(t, "{apiVersion: v1, kind: Namespace, metadata: {name: shop}}"))
	return life{World: w, t: t, xr: w.Add(xr)}
}

// grown returns the life of an XR that is ready, with an empty record.
func grown(t *testing.T, inputs ...string) life {
	t.Helper()
	l := begin(t, app("shop"))
	l.becomes(inputs...).ready()
	l.Record = nil
	return l
}

// beside adds another XR to the same world.
func (l life) beside(name string, inputs ...string) life {
	return life{World: l.World, t: l.t, xr: l.Add(app(name))}.becomes(inputs...)
}

// becomes gives the XR a step for each input.
func (l life) becomes(inputs ...string) life {
	l.xr.Steps = nil
	for _, input := range inputs {
		l.xr.Steps = append(l.xr.Steps, services(l.t, input))
	}
	return l
}

func (l life) ready() life {
	l.t.Helper()
	settleReady(l.t, l.World, l.xr)
	return l
}

func (l life) reports(reason string, parts ...string) life {
	l.t.Helper()
	settleWith(l.t, l.World, l.xr, reason, parts...)
	return l
}

func (l life) saw(calls ...string) life {
	l.t.Helper()
	wantRecord(l.t, l.World, calls...)
	return l
}

// given sets the environment. With no text, there is none.
func (l life) given(environment string) life {
	l.t.Helper()
	l.xr.Context = nil
	if environment != "" {
		l.xr.Context = withEnvironment(parse(l.t, environment))
	}
	return l
}

// settled settles, whatever the XR then reports.
func (l life) settled() life {
	l.t.Helper()
	settle(l.t, l.World)
	return l
}

// spares checks that BTP was never asked to delete a resource.
func (l life) spares(what string) life {
	l.t.Helper()
	if slices.Contains(l.Record, "delete "+what) {
		l.t.Fatalf("%s was deleted; BTP saw: %s", what, strings.Join(l.Record, ", "))
	}
	return l
}

func (l life) composes(names ...string) {
	l.t.Helper()
	if diff := cmp.Diff(names, slices.Sorted(maps.Keys(l.xr.Composed()))); diff != "" {
		l.t.Errorf("composed: -want, +got:\n%s", diff)
	}
}

// mapping is how the record names the mapping of the database into a namespace.
func (l life) mapping(c *sim.Cluster, namespace string) string {
	return "mapping " + c.Objects[shopDB].Text("status.instanceID") + "/" + sim.ClusterID + "/" + namespace
}

func dbWith(fields string) string { return "instances: {db: {" + hanaPlan + ", " + fields + "}}\n" }

func inNamespace(xr sim.Object, namespace string) sim.Object {
	xr.Set("metadata.namespace", namespace)
	return xr
}

// eachScope runs a test for each way in which an XR reaches the operator.
func eachScope(t *testing.T, test func(l life, via string, c *sim.Cluster)) {
	for name, tc := range map[string]struct{ via, namespace string }{
		"Remote": {viaKyma, ""}, "Local": {viaNothing, ""}, "NamespacedRemote": {viaKyma, "shop"}, "NamespacedLocal": {viaNothing, "shop"},
	} {
		t.Run(name, func(t *testing.T) {
			l := begin(t, app("shop"))
			if tc.namespace != "" {
				l = begin(t, inNamespace(app("shop"), tc.namespace))
			}
			test(l, tc.via, map[string]*sim.Cluster{viaKyma: l.Kyma, viaNothing: l.Plane}[tc.via])
		})
	}
}

func TestEntriesComeAndGoInOrder(t *testing.T) {
	eachScope(t, func(l life, via string, c *sim.Cluster) {
		l.becomes(via + dbAndHDI).ready()
		mapping := l.mapping(c, "shop")
		l.saw("create ServiceInstance shop/admin", "create "+shopDB, "create ServiceBinding shop/admin",
			"create "+mapping, "create ServiceInstance shop/hdi", "create ServiceBinding shop/hdi")

		l.Stalled["ServiceBinding shop/hdi"] = true
		l.becomes(via).reports("Retiring", "is being deleted, and what it uses goes after it").saw()
		clear(l.Stalled)
		l.ready().saw("delete ServiceBinding shop/hdi", "delete ServiceInstance shop/hdi", "delete "+mapping,
			"delete ServiceBinding shop/admin", "delete "+shopDB, "delete ServiceInstance shop/admin").composes()
	})
}

func TestRenamedKeysKeepTheirResources(t *testing.T) {
	eachScope(t, func(l life, via string, _ *sim.Cluster) {
		l.becomes(via + dbAndHDI).ready()
		l.Record = nil
		l.becomes(via + `
instances:
  database: {name: db, ` + hanaPlan + `}
  api: {name: admin, ` + adminPlan + `}
  container: {name: hdi, serviceOfferingName: hana, servicePlanName: hdi-shared, dependsOn: [mappings.access]}
bindings:
  api: {name: admin, instance: api}
  container: {name: hdi, instance: container}
mappings:
  access: {instance: database, adminBinding: api}`).ready().saw()
	})
}

func TestKeyAndConnectionChangeAtOnce(t *testing.T) {
	renamed := strings.NewReplacer("  db: {s", "  main: {name: db, s", "instance: db", "instance: main",
		"  hdi: {s", "  container: {name: hdi, s", "instance: hdi", "instance: container").Replace(dbAndHDI)

	t.Run("SameCluster", func(t *testing.T) {
		l := grown(t, viaKyma+dbAndHDI)
		l.becomes(viaOther + renamed).ready().saw()
		for _, name := range []string{"instance-db", "instance-hdi"} {
			if l.xr.Composed()[name] != nil {
				t.Errorf("%s is still composed", name)
			}
		}
	})
	t.Run("SameClusterInAnEarlierStep", func(t *testing.T) {
		grown(t, viaKyma+justDB).becomes(viaOther+"instances: {main: {name: db, "+hanaPlan+"}}", viaKyma).ready().saw().composes("instance-main")
	})
	t.Run("OtherCluster", func(t *testing.T) {
		l := grown(t, viaKyma+justDB)
		l.Others["other"] = sim.NewCluster("other")
		l.Others["other"].Failure = kymaRefuses
		l.becomes(viaOther+"instances: {main: {name: db, "+hanaPlan+"}}").reports("ClusterUnreachable", "stays until it is known whether instances.main means the same one").saw()
		l.Others["other"].Failure = ""
		l.ready().composes("instance-main")
		if l.Kyma.Objects[shopDB] != nil || l.Others["other"].Objects[shopDB] == nil {
			t.Errorf("the instance has not moved: %v", l.Record)
		}
	})
}

func TestChangedConnection(t *testing.T) {
	l := grown(t, viaKyma+justDB)
	l.Others["other"] = sim.NewCluster("other")
	l.becomes(viaOther+justDB).reports("ImmutableFieldChanged", "the cluster cannot change")
	l.Others["other"].Install(parse(t, "{apiVersion: services.cloud.sap.com/v1, kind: ServiceInstance, metadata: {namespace: shop, name: db}, spec: {"+hanaPlan+"}}"))
	l.reports("ImmutableFieldChanged", "the cluster cannot change").saw("create " + shopDB)
	l.becomes(viaNothing+justDB).reports("ImmutableFieldChanged", "the cluster cannot change")

	l.Others["other"] = l.Kyma
	l.becomes(viaOther + justDB).ready().saw().composes("instance-db")
	if got := l.xr.Composed()["instance-db"].Text("spec.providerConfigRef.name"); got != "other" {
		t.Errorf("want the new ProviderConfig, got %q", got)
	}
}

func TestRefusedChanges(t *testing.T) {
	const binding = "bindings: {db: {instance: db}}"
	for field, input := range map[string]string{
		"name":                       dbWith("name: other") + binding,
		"serviceOfferingName":        "instances: {db: {serviceOfferingName: postgresql-db, servicePlanName: hana}}\n" + binding,
		"btpAccessCredentialsSecret": dbWith("btpAccessCredentialsSecret: other") + binding,
		"secretName":                 justDB + "bindings: {db: {instance: db, secretName: other}}",
		"parameters":                 justDB + "bindings: {db: {instance: db, parameters: {role: admin}}}",
	} {
		t.Run(field, func(t *testing.T) {
			eachScope(t, func(l life, via string, _ *sim.Cluster) {
				l.becomes(via + justDB + binding).ready()
				l.Record = nil
				l.becomes(via+input).reports("ImmutableFieldChanged", field+" cannot change")
				l.becomes(via + justDB + binding).ready().saw()
			})
		})
	}
	t.Run("namespace", func(t *testing.T) {
		grown(t, viaKyma+justDB).becomes(viaKyma+dbWith("namespace: other")).reports("ImmutableFieldChanged", "namespace cannot change").saw()
	})
}

func TestWhatWasNeverCreatedCanBeCorrected(t *testing.T) {
	t.Run("RefusedByTheBroker", func(t *testing.T) {
		l := begin(t, app("shop"))
		l.Rejections[shopDB] = "no such offering"
		l.becomes(viaKyma+"instances: {db: {serviceOfferingName: typo, servicePlanName: hana}}").reports("ProvisioningFailed", "no such offering")
		l.becomes(viaKyma + justDB).reports("ProvisioningFailed")
		clear(l.Rejections)
		l.ready().saw("create " + shopDB)
	})
	t.Run("RefusedByTheCluster", func(t *testing.T) {
		l := begin(t, app("shop"))
		l.Kyma.NoNamespace = "typo"
		l.becomes(viaKyma+dbWith("namespace: typo")).reports("SyncFailed", `namespaces "typo" not found`)
		l.becomes(viaKyma + justDB).ready().saw("create " + shopDB)
	})
	t.Run("NeverReached", func(t *testing.T) {
		l := begin(t, app("shop"))
		l.Others["other"] = &sim.Cluster{Failure: "connect failed: cannot get provider config: not found"}
		l.becomes(viaOther + justDB).reports("ProviderConfigNotFound")
		l.becomes(viaKyma + justDB).ready().saw("create " + shopDB)
	})
}

func TestOrphanKeepsTheInstance(t *testing.T) {
	eachScope(t, func(l life, via string, c *sim.Cluster) {
		l.becomes(via + dbWith("deletionPolicy: Orphan")).ready().saw("create " + shopDB)
		l.becomes(via).ready().saw()
		l.becomes(via + justDB).ready().saw()
		l.becomes(via).ready().saw("delete " + shopDB)
	})
}

func TestOrphanGetsThroughAnOutage(t *testing.T) {
	const viaSecret = "cluster: {kymaConnectionRef: {secretRef: {namespace: shop, name: kyma}}}\nnamespace: shop\n"
	for name, xr := range map[string]sim.Object{"Cluster": app("shop"), "Namespaced": inNamespace(app("shop"), "shop")} {
		t.Run(name, func(t *testing.T) {
			l := begin(t, xr)
			kubeconfig := l.Plane.Put(sim.Secret("shop", "kyma", map[string]string{"kubeconfig": "kyma"}))
			l.becomes(viaSecret + justDB).ready().saw("create " + shopDB)

			delete(l.Plane.Objects, kubeconfig.Key())
			l.becomes(viaSecret + dbWith("deletionPolicy: Orphan")).reports("KubeconfigNotFound")
			l.becomes(viaSecret).ready().saw().composes()
		})
	}
	t.Run("UnderANewKey", func(t *testing.T) {
		const renamed = "instances: {main: {name: db, deletionPolicy: Orphan, " + hanaPlan + "}}"
		outage := func() life {
			return grown(t, viaKyma+justDB).becomes(viaSecret + renamed).reports("KubeconfigNotFound")
		}
		outage().becomes(viaKyma).ready().saw().composes()
		outage().becomes(viaKyma + renamed).ready().saw().composes("instance-db")
	})
}

func TestEntryThatReturnsInAnOutageStopsTheDeletion(t *testing.T) {
	returned := func() life {
		l := grown(t, viaKyma+justDB)
		object := l.xr.Composed()["instance-db"].Key()
		l.Kyma.Failure = kymaRefuses
		if !l.becomes(viaKyma + "instances: {}").settled().Plane.Objects[object].Deleting() {
			t.Fatal("want the Object to wait for its deletion")
		}
		return l.becomes(viaKyma + justDB).settled()
	}
	l := returned()
	l.Kyma.Failure = ""
	l.ready().saw().deleted().saw("delete " + shopDB)

	// If it leaves again before it has taken the instance back, that is left behind.
	l = returned().becomes(viaKyma + "instances: {}").settled()
	l.Kyma.Failure = ""
	l.ready().deleted().saw()
}

func TestObserveOnlyLetsGo(t *testing.T) {
	eachScope(t, func(l life, via string, _ *sim.Cluster) {
		l.becomes(via + justDB).ready().saw("create " + shopDB)
		l.becomes(via + dbWith("observeOnly: true")).ready()
		l.becomes(via + justDB).ready()
		l.becomes(via + dbWith("observeOnly: true")).ready()
		l.becomes(via).ready().saw()
	})
}

// Crossplane would replay the delete when the last Usage goes, whoever has that.
func TestRefusedDeletionIsTakenBack(t *testing.T) {
	const attempt = "metadata.annotations[usage.crossplane.io/deletion-attempt-with-policy]"
	eachScope(t, func(l life, via string, _ *sim.Cluster) {
		l.becomes(via + justDB).ready()
		for _, input := range []string{justDB, dbWith("name: refused")} {
			db := l.xr.Composed()["instance-db"]
			db.Set(attempt, "Background")
			l.becomes(via + input)
			var got []string
			for range 2 {
				if err := l.xr.Reconcile(); err != nil {
					l.t.Fatal(err)
				}
				got = append(got, db.Text(attempt))
			}
			if diff := cmp.Diff([]string{"Withdrawn", ""}, got); diff != "" {
				l.t.Errorf("%s: the attempt after each reconcile: -want, +got:\n%s", input, diff)
			}
		}
	})
}

func TestTwoStepsRetireOnTheirOwn(t *testing.T) {
	const logs = "instances: {logs: {serviceOfferingName: cloud-logging, servicePlanName: dev}}\nbindings: {logs: {instance: logs}}"
	for name, pipeline := range map[string]func(hana, other string) []string{
		"First": func(hana, other string) []string { return []string{viaKyma + hana, viaOther + other} },
		"Last":  func(hana, other string) []string { return []string{viaOther + other, viaKyma + hana} },
	} {
		t.Run(name, func(t *testing.T) {
			l := grown(t, pipeline(dbAndHDI, logs)...)
			mapping := l.mapping(l.Kyma, "shop")

			l.Kyma.Failure = kymaRefuses
			l.reports("ClusterUnreachable", "and 4 more: the cluster cannot be reached")
			l.Kyma.Failure = ""
			l.ready().saw()

			l.becomes(pipeline(justDB, logs)...).ready().saw("delete ServiceBinding shop/hdi", "delete ServiceInstance shop/hdi",
				"delete "+mapping, "delete ServiceBinding shop/admin", "delete ServiceInstance shop/admin")
			l.becomes(pipeline(logs, justDB)...).ready().saw()
			l.becomes(pipeline("", justDB)...).ready().saw("delete ServiceBinding shop/logs", "delete ServiceInstance shop/logs").composes("instance-db")
		})
	}
}

func TestRejectedUpdateQuotesTheBroker(t *testing.T) {
	eachScope(t, func(l life, via string, _ *sim.Cluster) {
		memory := func(gb int) string { return via + dbWith(fmt.Sprintf("parameters: {memory: %d}", gb)) }
		l.becomes(memory(32)).ready().saw("create " + shopDB)
		l.Rejections[shopDB] = "memory cannot shrink"
		l.becomes(memory(16)).reports("UpdateFailed", "instances.db", "memory cannot shrink")
		clear(l.Rejections)
		l.becomes(memory(64)).ready().saw("update " + shopDB)
	})
}
