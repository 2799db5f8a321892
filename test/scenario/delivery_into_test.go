package scenario

import (
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/functionkyma/function-kyma/internal/sim"
)

func workload(t testing.TB, namespace string) sim.Object {
	t.Helper()
	o := parse(t, `
apiVersion: apps/v1
kind: Deployment
metadata: {name: worker}
spec:
  progressDeadlineSeconds: 2592000
  template:
    spec:
      initContainers: [{name: migrate}]
      containers:
      - {name: app, env: [{name: MODE, value: "007"}, {name: A, value: placeholder}]}
      - {name: proxy}`)
	if namespace != "" {
		o.Set("metadata.namespace", namespace)
	}
	return o
}

func wrappedWorkload(t testing.TB, namespace string) sim.Object {
	t.Helper()
	o := parse(t, "{apiVersion: kubernetes.crossplane.io/v1alpha2, kind: Object, spec: {providerConfigRef: {name: kyma}}}")
	o.Set("spec.forProvider.manifest", workload(t, namespace))
	return o
}

// envOf returns the environment with which a container would start now.
func envOf(cluster *sim.Cluster, workload sim.Object, container string) map[string]string {
	env := map[string]string{}
	for _, v := range workload.List("spec.template.spec." + container + ".env") {
		env[v.Text("name")] = v.Text("value")
		if ref := v.Map("valueFrom.secretKeyRef"); ref != nil {
			env[v.Text("name")] = secretText(cluster.Objects["Secret "+workload.Text("metadata.namespace")+"/"+ref.Text("name")])[ref.Text("key")]
		}
	}
	return env
}

// A consumption is a courier whose Deployment gets the password as the variable A.
type consumption struct {
	*courier
	cluster *sim.Cluster
	key     string
}

func (c consumption) workload() sim.Object { return c.cluster.Objects[c.key] }

func (c consumption) password() string { return envOf(c.cluster, c.workload(), "containers[0]")["A"] }

func (c consumption) checksums() []any {
	return slices.Collect(maps.Values(c.workload().Map("spec.template.metadata.annotations")))
}

// eachEnv runs a test for each place of the workload and of the Secret it reads.
func eachEnv(t *testing.T, test func(*testing.T, consumption)) {
	t.Helper()
	cases := map[string]struct {
		wrapped           bool
		namespace, fields string
	}{
		"NamedHere":   {false, "jobs", toJobsHere},
		"MadeHere":    {false, "jobs", "allowPlaintext: false"},
		"NamedThere":  {true, "jobs", toJobsThere},
		"MadeThere":   {true, "jobs", "allowPlaintext: true"},
		"BindingsOwn": {true, "shop", "allowPlaintext: false"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			c := consumption{courier: newCourier(t, "jobs: {binding: db, into: {resource: worker, env: {A: password}}, "+tc.fields+"}")}
			c.key, c.cluster, c.earlier["worker"] = "Deployment "+tc.namespace+"/worker", c.w.Plane, workload(t, tc.namespace)
			if tc.wrapped {
				c.cluster, c.earlier["worker"] = c.w.Kyma, wrappedWorkload(t, tc.namespace)
			}
			test(t, c)
		})
	}
}

func TestDeliveryCreatesAWorkloadOnlyWithItsEnv(t *testing.T) {
	eachEnv(t, func(t *testing.T, c consumption) {
		c.always(func() {
			if c.workload() == nil && c.Ready() && c.Composed()["worker"] == nil {
				t.Error("the XR is ready while the workload is withheld")
			}
			if c.workload() != nil && c.password() != firstPassword {
				t.Errorf("the workload would start with %q", c.password())
			}
		})
		c.ready()
		var got []map[string]string
		for _, container := range []string{"containers[0]", "containers[1]", "initContainers[0]"} {
			got = append(got, envOf(c.cluster, c.workload(), container))
		}
		if diff := cmp.Diff([]map[string]string{{"MODE": "007", "A": firstPassword}, {"A": firstPassword}, {}}, got); diff != "" {
			t.Errorf("-want, +got:\n%s", diff)
		}
		if c.input().Get("deliveries.jobs.allowPlaintext") != true {
			c.wantNoLeak()
		}
	})
}

func TestDeliveryChangesTheChecksumOnceTheSecretHasChanged(t *testing.T) {
	eachEnv(t, func(t *testing.T, c consumption) {
		c.ready()
		c.source().Set("data.user", []byte("unused"))
		c.keeps(c.cluster, c.key)

		last, password, changes := c.checksums(), c.password(), 0
		c.rotate()
		c.always(func() {
			// The Secret must be a round ahead: within one, the order is open.
			if !cmp.Equal(last, c.checksums()) {
				if changes++; password != secondPassword {
					t.Error("the checksum changed before the Secret did")
				}
			}
			if last, password = c.checksums(), c.password(); !c.Ready() {
				t.Error("the XR is not ready")
			}
		})
		if changes != 1 || len(last) != 1 {
			t.Errorf("want one change of one checksum, got %d of %v", changes, last)
		}
	})
}

func TestDeliveryHoldsTheChecksumWhileTheSecretIsStuck(t *testing.T) {
	c := newCourier(t, "jobs: {binding: db, into: {resource: worker, env: {A: password}}, "+toJobsThere+"}")
	c.earlier["worker"] = wrappedWorkload(t, "jobs")
	c.ready()
	for _, o := range c.Composed() {
		c.w.Stalled[o.Key()] = o.Text("spec.forProvider.manifest.kind") == "Secret"
	}
	c.rotate()
	c.keeps(c.w.Kyma, "Deployment jobs/worker", "Secret jobs/copy")
}

func TestDeliveryKeepsEnvWhenTheSourceGoes(t *testing.T) {
	for reason, mishap := range mishaps {
		t.Run(reason, func(t *testing.T) {
			eachEnv(t, func(t *testing.T, c consumption) {
				c.ready()
				mishap(c.courier)
				c.keeps(c.cluster, c.key)
				c.reports(reason)
				c.input().Set("deliveries", sim.Object{"renamed": c.input().Map("deliveries.jobs")})
				c.keeps(c.cluster, c.key)
				if c.workload().Text("metadata.namespace") != "shop" && c.password() != firstPassword {
					t.Errorf("the workload would start with %q", c.password())
				}
			})
		})
	}
}

func TestDeliveryUnderANewKeyRestartsNothing(t *testing.T) {
	eachEnv(t, func(t *testing.T, c consumption) {
		c.ready()
		c.input().Set("deliveries", sim.Object{"renamed": c.input().Map("deliveries.jobs")})
		generation := c.workload().Get("metadata.generation")
		c.always(func() {
			if c.password() != firstPassword || c.workload().Get("metadata.generation") != generation {
				t.Errorf("the workload has changed, and would start with %q", c.password())
			}
		})
		c.ready()
	})
}

func TestDeliveryGivesANewContainerItsEnvDuringAnOutage(t *testing.T) {
	c := newCourier(t, "jobs: {binding: db, into: {resource: worker, env: {A: password}}}")
	c.earlier["worker"] = workload(t, "jobs")
	c.ready()
	c.w.Kyma.Failure = refusedDial
	c.reports("ClusterUnreachable")
	c.earlier["worker"].Set("spec.template.spec.containers[0].name", "renamed")
	c.reports("ClusterUnreachable")
	if got := envOf(c.w.Plane, c.w.Plane.Objects["Deployment jobs/worker"], "containers[0]")["A"]; got != firstPassword {
		t.Errorf("the container would start with %q", got)
	}
}

func TestDeliveriesShareAWorkload(t *testing.T) {
	c := newCourier(t, `
app: {binding: db, into: {resource: worker, env: {A: host}, containers: [app]}}
migration: {binding: db, into: {resource: worker, env: {A: uaa.clientid}, containers: [migrate]}}
late: {secretRef: {name: late}, into: {resource: worker, values: {spec.region: region}}}`)
	c.earlier["worker"] = workload(t, "jobs")
	c.reports("SecretNotFound", "deliveries.late")
	if c.Composed()["worker"] != nil {
		t.Fatal("the workload was created without all of its values")
	}
	c.w.Plane.Put(sim.Secret("crossplane-system", "late", map[string]string{"region": "eu"}))
	c.ready()
	worker := c.Composed()["worker"]
	got := []string{worker.Text("spec.region")}
	for _, container := range []string{"containers[0]", "containers[1]", "initContainers[0]"} {
		got = append(got, envOf(c.w.Plane, worker, container)["A"])
	}
	if diff := cmp.Diff([]string{"eu", "hana.example.org", "", "client-of-db"}, got); diff != "" {
		t.Errorf("-want, +got:\n%s", diff)
	}
}

func TestDeliveryIntoJobs(t *testing.T) {
	c := newCourier(t, `
cron: {binding: db, into: {resource: cron, env: {A: password}}}
once: {binding: db, into: {resource: once, env: {A: password}}}`)
	c.earlier["once"] = parse(t, "{apiVersion: batch/v1, kind: Job, metadata: {name: once, namespace: jobs}}")
	c.earlier["once"].Set("spec", workload(t, "").Map("spec"))
	c.earlier["cron"] = parse(t, "{apiVersion: batch/v1, kind: CronJob, metadata: {name: cron, namespace: jobs}}")
	c.earlier["cron"].Set("spec.jobTemplate", workload(t, "jobs"))
	c.ready()
	c.rotate()
	c.keeps(c.w.Plane, "Job jobs/once")
	for _, job := range []sim.Object{c.Composed()["once"], c.Composed()["cron"].Map("spec.jobTemplate")} {
		if got := envOf(c.w.Plane, job, "containers[0]")["A"]; got != secondPassword {
			t.Errorf("%s would start with %q", job.Key(), got)
		}
	}
}

func TestDeliveryRefusesEnvFromAnotherCluster(t *testing.T) {
	c := newCourier(t, "jobs: {binding: db, into: {resource: worker, env: {A: password}}, "+toJobsThere+"}")
	c.earlier["worker"] = wrappedWorkload(t, "jobs")
	c.earlier["worker"].Set("spec.providerConfigRef.name", "other")
	c.reports("SecretNotFound", "another connection")
	if c.Composed()["worker"] != nil {
		t.Error("the workload was created")
	}
}

func TestDeliveryOfValues(t *testing.T) {
	for reason, mishap := range mishaps {
		for name, prefix := range map[string]string{"Plain": "", "Wrapped": "spec.forProvider.manifest."} {
			t.Run(name+reason, func(t *testing.T) {
				c := newCourier(t, `
jobs:
  binding: db
  allowPlaintext: true
  into:
    resource: worker
    values: {spec.db.password: password, "`+prefix+`spec.args[0]": port, "metadata.annotations[example.org/client]": uaa.clientid}`)
				if c.earlier["worker"] = workload(t, "jobs"); prefix != "" {
					c.earlier["worker"] = wrappedWorkload(t, "jobs")
				}
				has := func(password string) func() {
					return func() {
						worker := c.Composed()["worker"]
						var values []any
						for _, path := range []string{"spec.db.password", "spec.args[0]", "metadata.annotations[example.org/client]", "spec.progressDeadlineSeconds"} {
							values = append(values, worker.Get(prefix+path))
						}
						if want, got := `["`+password+`","443","client-of-db",2592000]`, string(c.marshal(values)); worker != nil && got != want {
							t.Errorf("want %s, got %s", want, got)
						}
					}
				}
				c.always(has(firstPassword))
				c.rotate()
				c.ready()
				if c.Composed()["worker"] == nil {
					t.Fatal("the consumer is withheld")
				}
				mishap(c)
				c.keeps(c.w.Plane, c.Composed()["worker"].Key())
				has(secondPassword)()
				c.reports(reason)
			})
		}
	}
}

func TestDeliveryKeepsAValueThatTurnsSecret(t *testing.T) {
	c := newCourier(t, "jobs: {binding: db, into: {resource: worker, values: {spec.host: host, spec.port: port}}}")
	c.earlier["worker"] = workload(t, "jobs")
	c.ready()
	c.source().Set("data.host", []byte("app:"+sim.Canary+"@hana.example.org"))
	c.source().Set("data.port", []byte("8443"))
	c.keeps(c.w.Plane, "Deployment jobs/worker")
	c.reports("PlaintextNotAllowed", `"host"`)
	c.wantNoLeak()
}

func TestDeliveryIntoAMissingResource(t *testing.T) {
	c := newCourier(t, "jobs: {binding: db, into: {resource: wroker, values: {spec.host: host}}}")
	c.earlier["worker"] = workload(t, "jobs")
	c.reports("InputNotFound", `did you mean "worker"?`)
}

func TestDeliveriesOfTwoSteps(t *testing.T) {
	c := newCourier(t, "jobs: {binding: db, into: {resource: worker, env: {A: password}}}")
	c.earlier["worker"] = workload(t, "jobs")
	c.w.Plane.Put(sim.Secret("crossplane-system", "mail", map[string]string{"token": "mail"}))
	c.Steps = append(c.Steps, services(t, "deliveries: {mail: {secretRef: {name: mail}, into: {resource: worker, env: {B: token}}}}"))
	c.ready()
	if diff := cmp.Diff(map[string]string{"A": firstPassword, "B": "mail"}, envOf(c.w.Plane, c.Composed()["worker"], "containers[1]")); diff != "" {
		t.Errorf("-want, +got:\n%s", diff)
	}
	c.w.Kyma.Failure = refusedDial
	delete(c.w.Plane.Objects, "Secret crossplane-system/mail")
	c.keeps(c.w.Plane, "Deployment jobs/worker")

	c.Steps[2].Input.Set("deliveries.mail.into", parse(t, "{resource: instance-db, values: {spec.a: user}}"))
	c.reports("InvalidInput", "managed by an earlier step of this function")
}

func TestDeliveryRetiresTheConsumerFirst(t *testing.T) {
	eachEnv(t, func(t *testing.T, c consumption) {
		c.ready()
		wantRecord(t, c.w, "create ServiceInstance shop/db", "create ServiceBinding shop/db")
		c.w.Stalled[c.key] = true
		delete(c.earlier, "worker")
		for _, kind := range []string{"deliveries", "bindings", "instances"} {
			c.input().Set(kind, nil)
		}
		c.reports("Retiring")
		wantRecord(t, c.w)
		if c.password() != firstPassword {
			t.Error("the Secret went before the workload")
		}

		delete(c.w.Stalled, c.key)
		c.ready()
		wantRecord(t, c.w, "delete ServiceBinding shop/db", "delete ServiceInstance shop/db")
		if left := slices.Concat(c.w.Plane.All("Secret"), c.w.Kyma.All("Secret"), slices.Collect(maps.Values(c.Composed()))); left != nil {
			t.Errorf("want nothing left, got %v", left)
		}
	})
}

func TestDeliveryThatIsRemovedLeavesItsConsumer(t *testing.T) {
	eachEnv(t, func(t *testing.T, c consumption) {
		c.ready()
		c.input().Set("deliveries.jobs.when", false)
		c.ready()
		if got := c.password(); got != "placeholder" {
			t.Errorf("want the workload as its step has it, got %q", got)
		}
		if left := len(c.w.Plane.All("Secret")) + len(c.w.Kyma.All("Secret")); left != 1 {
			t.Errorf("want only the binding's Secret, got %d", left)
		}
	})
}
