package scenario

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/functionkyma/function-kyma/internal/sim"
)

const dbManifest = "{apiVersion: services.cloud.sap.com/v1, kind: ServiceInstance, metadata: {namespace: shop, name: db}, spec: {" + hanaPlan + "}}"

// handWritten starts with a Composition of plain resources.
func handWritten(t *testing.T, resources map[string]sim.Object) life {
	t.Helper()
	l := begin(t, app("shop"))
	l.xr.Steps = []sim.Step{sim.Desire(resources)}
	settle(t, l.World)
	l.Record = nil
	return l
}

func dbObject(t *testing.T, spec string) sim.Object {
	return parse(t, "{apiVersion: kubernetes.crossplane.io/v1alpha2, kind: Object, spec: {providerConfigRef: {name: kyma}, forProvider: {manifest: "+dbManifest+"}, "+spec+"}}")
}

func TestSomeoneElsesInstanceNeedsAdopt(t *testing.T) {
	eachScope(t, func(l life, via string, c *sim.Cluster) {
		theirs := c.Install(parse(l.t, dbManifest))
		l.becomes(via+dbWith("parameters: {memory: 64}")).reports("AlreadyExists", "is not this composite resource's", "adopt")
		l.becomes(via).ready().saw("create " + shopDB)
		if theirs.Get("spec.parameters") != nil || theirs.Get("metadata.annotations") != nil {
			l.t.Errorf("the instance was changed: %v", theirs)
		}

		l.becomes(via + dbWith("adopt: true")).ready().saw()
		l.becomes(via + dbWith("parameters: {memory: 64}")).ready().saw("update " + shopDB)
		l.becomes(via).ready().saw("delete " + shopDB)
	})
}

func TestKubeconfigOfAnotherClusterGetsNoNamesake(t *testing.T) {
	for name, then := range map[string]func(db life, leadTo func(string)){
		"Deleted": func(db life, _ func(string)) { db.deleted().settled().saw() },
		"PutBack": func(db life, leadTo func(string)) {
			leadTo("kyma")
			db.ready().saw().deleted().settled().saw("delete " + shopDB)
		},
		"Imported": func(db life, _ func(string)) {
			db.xr.Object.Set("metadata.annotations[crossplane.io/external-name]", "db")
			db.ready().saw().deleted().settled().saw("delete " + shopDB)
		},
	} {
		t.Run(name, func(t *testing.T) {
			eachFleet(t, func(f *fleet) {
				other, namesake := sim.NewCluster("other"), handMadeDB(f.t)
				namesake.Set("metadata.creationTimestamp", "2020-01-01T00:00:00Z")
				other.Install(namesake)
				f.Others["other"] = other
				db := f.database("db").ready()
				for _, o := range f.Plane.All("Object") {
					o.Set("metadata.creationTimestamp", "2021-01-01T00:00:00Z")
				}
				leadTo := func(cluster string) {
					f.Record = nil
					f.Plane.Put(sim.Secret("crossplane-system", "production-kubeconfig", map[string]string{"kubeconfig": cluster}))
				}
				leadTo("other")
				then(db.reports("AlreadyExists", "put the right one back").warned().saw(), leadTo)
			})
		})
	}
}

func TestKubeconfigOfAnotherClusterLeavesAnotherXRsInstance(t *testing.T) {
	misled := func(t *testing.T) life {
		l, other := begin(t, app("shop")), sim.NewCluster("other")
		l.Others["other"] = other
		l.beside("staging", viaOther+justDB).ready()
		other.Objects[shopDB].Set("metadata.creationTimestamp", "2020-01-01T00:00:00Z")
		object := l.becomes(viaKyma + justDB).ready().xr.Composed()["instance-db"]
		object.Set("metadata.creationTimestamp", "2021-01-01T00:00:00Z")
		l.Others["kyma"], l.Record = other, nil
		return l
	}
	t.Run("Wanted", func(t *testing.T) {
		l := misled(t).reports("AlreadyExists", "belongs to")
		wantField(t, l.xr.Composed()["instance-db"], "spec.managementPolicies[0]", "Observe")
	})
	t.Run("RemovedAtOnce", func(t *testing.T) {
		l := misled(t)
		l.Act()
		settle(t, l.becomes(viaKyma).World)
		wantRecord(t, l.World)
	})
}

func TestAdoptRefusesAnotherOffering(t *testing.T) {
	eachScope(t, func(l life, via string, c *sim.Cluster) {
		c.Install(parse(l.t, strings.Replace(dbManifest, "hana-cloud", "postgresql-db", 1)))
		l.becomes(via+dbWith("adopt: true")).reports("ImmutableFieldChanged", "serviceOfferingName")
		l.becomes(via).ready().saw("create " + shopDB)
	})
}

func TestRestoredXRFindsItsOwn(t *testing.T) {
	l := grown(t, viaKyma+dbAndHDI)
	l.Forget(l.xr)
	restored := app("shop")
	restored.Set("metadata.uid", "another")
	l.xr = l.Add(restored)
	l.becomes(viaKyma + dbAndHDI).ready().saw()
}

func TestTwoXRsRaceForOneName(t *testing.T) {
	t.Run("Remote", func(t *testing.T) {
		first := begin(t, app("first")).becomes(viaKyma + justDB)
		second := first.beside("second", viaKyma+justDB)
		first.reports("AlreadyExists", "belongs to App.example.org/second")
		second.reports("AlreadyExists", "belongs to App.example.org/first")

		first.becomes(viaKyma + dbWith("adopt: true")).ready()
		first.becomes(viaKyma + justDB).ready()
		second.becomes(viaKyma).ready().saw("create " + shopDB)
	})
	t.Run("Local", func(t *testing.T) {
		first := begin(t, app("first")).becomes(viaNothing + justDB)
		second := first.beside("second", viaNothing+dbWith("adopt: true"))
		first.ready()
		second.reports("AlreadyExists", "is controlled by App first")
		second.becomes(viaNothing).ready().saw("create " + shopDB)
	})
}

func TestAdoptedInstanceOutlivesItsFormerOwner(t *testing.T) {
	first := grown(t, viaKyma+justDB)
	second := first.beside("second", viaKyma+dbWith("adopt: true")).ready()
	second.becomes(viaKyma + justDB).ready()
	first.reports("AlreadyExists", "belongs to App.example.org/second")

	first.becomes(viaKyma + dbWith("adopt: true")).ready()
	second.reports("AlreadyExists", "belongs to App.example.org/shop")
	second.becomes(viaKyma).ready().saw()
}

func TestHandWrittenObjectIsTakenOver(t *testing.T) {
	const unknownCluster = "cluster: {kymaClusterRef: {name: missing}}\nnamespace: shop\n"
	for name, tc := range map[string]struct {
		reason   string
		pipeline []string
	}{
		"ByName":        {"resourceName names the Object.", []string{viaKyma + dbWith("resourceName: database")}},
		"ByTarget":      {"The same connection and target are enough.", []string{viaKyma + justDB}},
		"NewConnection": {"The UID shows that the cluster is the same.", []string{viaOther + dbWith("resourceName: database")}},
		"InALaterStep": {
			"An earlier step that keeps all in doubt does not claim it.",
			[]string{unknownCluster + "instances: {logs: {" + hanaPlan + "}}", viaKyma + dbWith("resourceName: database")},
		},
	} {
		t.Run(name, func(t *testing.T) {
			written := map[string]sim.Object{"database": dbObject(t, "")}
			l := handWritten(t, written).becomes(tc.pipeline...)
			settle(t, l.World)
			l.saw().composes("database")
			if l.xr.Composed()["database"].Text("metadata.labels[kyma.fn.crossplane.io/manages]") == "" {
				reason, message := l.xr.Why()
				t.Errorf("%s\nThe Object was not taken over: %s: %s", tc.reason, reason, message)
			}

			l.xr.Steps = []sim.Step{sim.Desire(written)}
			settle(t, l.World)
			l.saw().composes("database")
		})
	}
}

func TestHandWrittenObjectSurvivesACarelessSwitch(t *testing.T) {
	written := map[string]sim.Object{"database": dbObject(t, "")}
	handWritten(t, written).becomes("cluster: {kymaClusterRef: {name: missing}}\nnamespace: shop\n" + justDB).reports("KymaClusterNotFound").saw().composes("database")

	l := handWritten(t, written).becomes(viaOther + justDB).reports("AlreadyExists").saw()
	l.becomes(viaOther+dbWith("adopt: true")).ready().saw().composes("instance-db", "kyma-ledger")
}

func TestHandWrittenOrphanNeedsAPolicy(t *testing.T) {
	for name, spec := range map[string]string{
		"DeletionPolicy":     "deletionPolicy: Orphan",
		"ManagementPolicies": "managementPolicies: [Observe, Create, Update]",
		"V1alpha1":           "managementPolicy: ObserveCreateUpdate",
	} {
		t.Run(name, func(t *testing.T) {
			written := map[string]sim.Object{"database": dbObject(t, spec)}
			l := handWritten(t, written).becomes(viaKyma + justDB).reports("DeletionPolicyRequired")
			l.becomes(viaKyma).ready().saw()

			l = handWritten(t, written).becomes(viaKyma + dbWith("deletionPolicy: Delete")).ready()
			l.becomes(viaKyma).ready().saw("delete " + shopDB)
		})
	}
}

// Some brokers take no updates, so the Object was denied them.
func TestHandWrittenObjectGainsNoRight(t *testing.T) {
	const noUpdates = "managementPolicies: [Observe, Create, Delete]"
	wantPolicies := func(l life, want string) {
		l.t.Helper()
		if got := fmt.Sprint(l.xr.Composed()["database"].Get("spec.managementPolicies")); got != want {
			l.t.Errorf("want the managementPolicies %s, got %s", want, got)
		}
	}
	l := handWritten(t, map[string]sim.Object{"database": dbObject(t, noUpdates)})
	wantPolicies(l.becomes(viaKyma+justDB).ready().saw(), "[Observe Create Delete]")

	l.becomes(viaKyma+dbWith("parameters: {memory: 64}")).reports("ImmutableFieldChanged", "allow no update", "add Update").saw()
	wantPolicies(l.becomes(viaKyma+dbWith("deletionPolicy: Orphan")).ready().saw(), "[Observe Create]")
	wantPolicies(l.becomes(viaKyma+justDB).ready().saw(), "[Observe Create Delete]")

	l.xr.Composed()["database"].Set("spec.managementPolicies", []any{"Observe", "Create", "Update", "Delete"})
	l.becomes(viaKyma + dbWith("parameters: {memory: 64}")).ready().saw("update " + shopDB)
}

func TestHandWrittenMappingIsTakenOver(t *testing.T) {
	const input = viaKyma + "mappings: {db: {serviceInstanceID: db-id, adminCredentialsSecretRef: {namespace: vault, name: admin}"
	start := func(t *testing.T, policy string) life {
		l := handWritten(t, map[string]sim.Object{"access": parse(t, `
apiVersion: inventory.hana.orchestrate.cloud.sap/v1alpha1
kind: InstanceMapping
spec:
  `+policy+`
  forProvider:
    serviceInstanceID: db-id
    platform: kubernetes
    primaryID: `+sim.ClusterID+`
    secondaryID: shop
    adminCredentialsSecretRef: {namespace: vault, name: admin, key: credentials}`)})
		l.Plane.Put(vaultSecret())
		settle(t, l.World)
		return l.saw("create mapping db-id/" + sim.ClusterID + "/shop")
	}
	t.Run("ByName", func(t *testing.T) { start(t, "").becomes(input + ", resourceName: access}}").ready().saw() })
	t.Run("ByIDs", func(t *testing.T) { start(t, "").becomes(input + "}}").ready().saw() })
	t.Run("ManagementPolicies", func(t *testing.T) {
		l := start(t, "managementPolicies: [Observe, Create, Delete]").becomes(input + "}}").ready().saw()
		if got := fmt.Sprint(l.xr.Composed()["access"].Get("spec.managementPolicies")); got != "[Observe Create Delete]" {
			t.Errorf("the managementPolicies became %s", got)
		}
	})
	t.Run("Orphan", func(t *testing.T) {
		l := start(t, "deletionPolicy: Orphan").becomes(input + "}}").reports("DeletionPolicyRequired")
		l.becomes(input + ", deletionPolicy: Orphan}}").ready().becomes(viaKyma).ready().saw()
	})
}

// Each sample is what a template might emit. An instance that one only refers to
// exists already.
func TestWrapTakesSamples(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(root, "testdata/wrap/*.yaml"))
	if dir := os.Getenv("FUNCTION_KYMA_SAMPLES"); dir != "" {
		more, _ := filepath.Glob(filepath.Join(dir, "*.yaml"))
		paths = append(paths, more...)
	}
	if len(paths) == 0 {
		t.Fatal("cannot find samples")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			l, emitted := begin(t, app("shop")), map[string]sim.Object{}
			for _, o := range load(t, path) {
				emitted[strings.ToLower(o.Text("kind"))+"-"+o.Text("metadata.name")] = o
			}
			forcesRotation := false
			for _, o := range emitted {
				forcesRotation = forcesRotation || o.Get("metadata.annotations[services.cloud.sap.com/forceRotate]") != nil
				if name := o.Text("spec.serviceInstanceName"); name != "" && emitted["serviceinstance-"+name] == nil {
					l.Kyma.Install(parse(t, strings.Replace(dbManifest, "name: db", "name: "+name, 1)))
				}
			}
			l.xr.Steps = []sim.Step{sim.Desire(emitted), services(t, viaKyma+"wrap: true")}
			if forcesRotation {
				l.reports("InvalidInput", "would rotate for ever").composes()
				return
			}
			l.ready()
			for name, o := range emitted {
				wantWrapped(t, o, l.xr.Composed()[name])
			}
		})
	}
}

func wantWrapped(t *testing.T, emitted, composed sim.Object) {
	t.Helper()
	if strings.HasPrefix(emitted.Text("apiVersion"), "services.cloud.sap.com/") {
		composed = composed.Map("spec.forProvider.manifest")
	}
	for _, path := range []string{"kind", "metadata.name", "spec"} {
		want, got := sim.Print(sim.Object{path: emitted.Get(path)}), sim.Print(sim.Object{path: composed.Get(path)})
		if string(want) != string(got) {
			t.Errorf("%s: want\n%s, got\n%s", emitted.Key(), want, got)
		}
	}
}

// The way back: an entry gives way to a hand-written Object under another name.
func TestTemplateTakesAnInstanceOver(t *testing.T) {
	template, step := sim.Desire(map[string]sim.Object{"database": dbObject(t, "")}), services(t, viaKyma)
	for name, pipeline := range map[string][]sim.Step{"Before": {template, step}, "After": {step, template}} {
		t.Run(name, func(t *testing.T) {
			l := grown(t, viaKyma+justDB)
			l.xr.Steps = pipeline
			l.ready().saw().composes("database")
		})
	}
}

// Our Object has not reported a UID, and the template's has.
func TestTemplateTakesOverFromAnObjectWithoutStatus(t *testing.T) {
	l := grown(t, viaKyma+justDB)
	old := l.xr.Composed()["instance-db"]
	old.Set("status", sim.Object{"atProvider": sim.Object{}}) // As after a restore: a finalizer, and no status.
	l.Stalled[old.Key()] = true
	l.xr.Steps = []sim.Step{sim.Desire(map[string]sim.Object{"database": dbObject(t, "")}), services(t, viaKyma)}
	l.settled()
	clear(l.Stalled)
	l.ready().saw().composes("database")
}
