package scenario

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/functionkyma/function-kyma/internal/sim"
)

const (
	toJobsHere  = "secret: {name: copy, namespace: jobs}"
	toJobsThere = "allowPlaintext: true, secret: {name: copy, namespace: jobs, cluster: {providerConfigRef: {name: kyma}}}"
)

// eachTarget runs a test for a Secret in the control plane and for one in Kyma.
func eachTarget(t *testing.T, test func(t *testing.T, c *courier, to string, cluster *sim.Cluster)) {
	t.Helper()
	for name, to := range map[string]string{"Here": toJobsHere, "There": toJobsThere} {
		t.Run(name, func(t *testing.T) {
			c := newCourier(t, "jobs: {binding: db, keys: {PASSWORD: password}, "+to+"}")
			test(t, c, to, map[string]*sim.Cluster{"Here": c.w.Plane, "There": c.w.Kyma}[name])
		})
	}
}

func TestDeliveryReadsEveryLayout(t *testing.T) {
	layouts := map[string]string{
		"Default":       "{instance: db}",
		"SecretKey":     "{instance: db, secretKey: credentials}",
		"SecretRootKey": "{instance: db, secretRootKey: root}",
		"Both":          "{instance: db, secretKey: credentials, secretRootKey: root}",
	}
	for name, binding := range layouts {
		for _, where := range []string{"Remote", "Local"} {
			t.Run(name+where, func(t *testing.T) {
				c := newCourier(t, `
all: {binding: db, secret: {name: all, namespace: jobs}}
some: {binding: db, keys: {HOST: host, client.id: uaa.clientid, PLAN: plan}, secret: {name: some, namespace: jobs}}`)
				c.input().Set("bindings.db", parse(t, binding))
				from := c.w.Kyma
				if where == "Local" {
					c.input().Set("cluster", nil)
					from = c.w.Plane
				}
				c.wantNoLeak()
				c.ready()
				wantDelivered(t, c.w.Plane, "jobs/all", secretText(from.Objects["Secret shop/db"]))
				wantDelivered(t, c.w.Plane, "jobs/some", map[string]string{"HOST": "hana.example.org", "client.id": "client-of-db", "PLAN": "schema"})
			})
		}
	}
}

func TestDeliveryCopiesByteForByte(t *testing.T) {
	data := map[string]string{".metadata": `{"a": 1}`, "tls.crt": " one\ntwo\n", "binary": "\x00\xff] :", "empty": "", "digits": "007"}
	for name, source := range map[string]string{"Binding": "binding: db", "SecretRef": "secretRef: {name: connection, namespace: infra}"} {
		t.Run(name, func(t *testing.T) {
			eachTarget(t, func(t *testing.T, c *courier, to string, cluster *sim.Cluster) {
				c.ready()
				c.w.Kyma.Put(sim.Secret("shop", "db", data))
				c.w.Plane.Put(sim.Secret("infra", "connection", data))
				c.deliver("jobs: {" + source + ", " + to + "}")
				c.ready()
				wantDelivered(t, cluster, "jobs/copy", data)
			})
		})
	}
}

func TestDeliverySourceKeysLimitWhatIsRead(t *testing.T) {
	for _, where := range []string{"Remote", "Local"} {
		t.Run(where, func(t *testing.T) {
			c := newCourier(t, "jobs: {binding: db, sourceKeys: [host, port], "+toJobsHere+"}")
			if where == "Local" {
				c.input().Set("cluster", nil)
			}
			c.ready()
			wantDelivered(t, c.w.Plane, "jobs/copy", map[string]string{"host": "hana.example.org", "port": "443"})
		})
	}
}

func TestDeliveryAsServiceBinding(t *testing.T) {
	c := newCourier(t, "jobs: {binding: db, keys: {host: host}, secret: {name: copy, namespace: jobs, serviceBinding: true, labels: {a: b}}}")
	c.ready()
	wantDelivered(t, c.w.Plane, "jobs/copy", map[string]string{
		"host": "hana.example.org", "type": "hana", "provider": "sap",
		".metadata": `{"credentialProperties":[{"name":"host","format":"text"}],"metaDataProperties":[{"name":"provider","format":"text"},{"name":"type","format":"text"}]}`,
	})
	secret := c.w.Plane.Objects["Secret jobs/copy"]
	if diff := cmp.Diff([]string{"servicebinding.io/hana", "b"}, []string{secret.Text("type"), secret.Text("metadata.labels.a")}); diff != "" {
		t.Errorf("type and label: -want, +got:\n%s", diff)
	}
}

func TestDeliveryAsConfigMap(t *testing.T) {
	c := newCourier(t, `
here: {secretRef: {name: source}, allowPlaintext: true, configMap: {name: settings, namespace: jobs}}
there: {binding: db, keys: {PORT: port}, configMap: {name: settings, namespace: jobs, cluster: {providerConfigRef: {name: kyma}}}}`)
	c.w.Plane.Put(sim.Secret("crossplane-system", "source", map[string]string{"text": "007", "binary": "\xff"}))
	c.wantNoLeak()
	c.ready()
	here, there := c.w.Plane.Objects["ConfigMap jobs/settings"], c.w.Kyma.Objects["ConfigMap jobs/settings"]
	want := []sim.Object{{"text": "007"}, {"binary": "/w=="}, {"PORT": "443"}}
	if diff := cmp.Diff(want, []sim.Object{here.Map("data"), here.Map("binaryData"), there.Map("data")}); diff != "" {
		t.Errorf("-want, +got:\n%s", diff)
	}
}

func TestDeliveryNamesTheKeysThatExist(t *testing.T) {
	for path, keys := range map[string]string{"hostname": "host, password, plan, port", "uaa.secret": "clientid, clientsecret, url", "password.x": "host, password"} {
		t.Run(path, func(t *testing.T) {
			c := newCourier(t, "jobs: {binding: db, keys: {A: "+path+"}, "+toJobsHere+"}")
			c.wantNoLeak()
			c.reports("KeyNotFound", "deliveries.jobs", path, keys)
			if _, message := c.Why(); strings.Contains(message, "example.org") {
				t.Errorf("the message has a value: %s", message)
			}
			wantDelivered(t, c.w.Plane, "jobs/copy", nil)
		})
	}
}

func TestDeliveryFollowsARotationAndStaysReady(t *testing.T) {
	eachTarget(t, func(t *testing.T, c *courier, _ string, cluster *sim.Cluster) {
		c.ready()
		staysReady := func() {
			if reason, message := c.Why(); !c.Ready() {
				t.Errorf("not ready: %s: %s", reason, message)
			}
		}
		c.w.StartRotation(c.w.Kyma.Objects["ServiceBinding shop/db"])
		c.always(staysReady)
		wantDelivered(t, cluster, "jobs/copy", map[string]string{"PASSWORD": firstPassword})
		c.rotate()
		c.always(staysReady)
		wantDelivered(t, cluster, "jobs/copy", map[string]string{"PASSWORD": secondPassword})
	})
}

// mishaps are the ways in which a delivery's source goes missing, by reason.
var mishaps = map[string]func(*courier){
	"ClusterUnreachable": func(c *courier) { c.w.Kyma.Failure = refusedDial },
	"SecretNotFound":     func(c *courier) { delete(c.w.Kyma.Objects, "Secret shop/db") },
	"KeyNotFound":        func(c *courier) { c.source().Set("data.password", nil) },
	"InputNotFound":      func(c *courier) { c.input().Set("deliveries.jobs.pollInterval", "${{ environment.poll }}") },
	"KubeconfigNotFound": func(c *courier) {
		c.input().Set("cluster", parse(c.t, "kymaConnectionRef: {secretRef: {name: absent}}"))
	},
}

func TestDeliveryOutlastsItsSource(t *testing.T) {
	for reason, mishap := range mishaps {
		t.Run(reason, func(t *testing.T) {
			eachTarget(t, func(_ *testing.T, c *courier, _ string, cluster *sim.Cluster) {
				c.ready()
				mishap(c)
				c.keeps(cluster, "Secret jobs/copy")
				c.reports(reason)
			})
		})
	}
}

func TestDeliveryUnderANewKeyKeepsItsCopy(t *testing.T) {
	for reason, mishap := range mishaps {
		t.Run(reason, func(t *testing.T) {
			eachTarget(t, func(_ *testing.T, c *courier, _ string, cluster *sim.Cluster) {
				c.ready()
				mishap(c)
				c.input().Set("deliveries", sim.Object{"renamed": c.input().Map("deliveries.jobs")})
				c.keeps(cluster, "Secret jobs/copy")
			})
		})
	}
	eachTarget(t, func(t *testing.T, c *courier, _ string, cluster *sim.Cluster) {
		c.ready()
		c.input().Set("deliveries", sim.Object{"renamed": c.input().Map("deliveries.jobs")})
		c.keeps(cluster, "Secret jobs/copy")
		c.rotate()
		c.ready()
		wantDelivered(t, cluster, "jobs/copy", map[string]string{"PASSWORD": secondPassword})
	})
}

func TestDeliveryMovesToANewName(t *testing.T) {
	eachTarget(t, func(t *testing.T, c *courier, _ string, cluster *sim.Cluster) {
		c.ready()
		c.input().Set("deliveries.jobs.secret.name", "moved")
		c.always(func() {
			if cluster.Objects["Secret jobs/copy"] == nil && cluster.Objects["Secret jobs/moved"] == nil {
				t.Error("the old Secret went before the new one came")
			}
		})
		c.ready()
		wantDelivered(t, cluster, "jobs/copy", nil)
		wantDelivered(t, cluster, "jobs/moved", map[string]string{"PASSWORD": firstPassword})
	})
}

func TestDeliveryLeavesAForeignSecret(t *testing.T) {
	eachTarget(t, func(t *testing.T, c *courier, _ string, cluster *sim.Cluster) {
		theirs := map[string]string{"theirs": sim.Canary}
		cluster.Put(sim.Secret("jobs", "copy", theirs))
		c.input().Set("deliveries.other", parse(t, "{binding: db, secret: {name: other, namespace: jobs}}"))
		c.wantNoLeak()
		c.reports("AlreadyExists", "Secret jobs/copy")

		// The refusal holds up no other entry's retirement.
		c.input().Set("deliveries.other", nil)
		c.reports("AlreadyExists")
		wantDelivered(t, c.w.Plane, "jobs/other", nil)

		c.input().Set("deliveries", nil)
		c.ready()
		wantDelivered(t, cluster, "jobs/copy", theirs)
	})
}

func TestDeliveryLeavesAnotherXRsCopy(t *testing.T) {
	eachTarget(t, func(t *testing.T, c *courier, to string, cluster *sim.Cluster) {
		c.ready()
		c.w.Plane.Put(sim.Secret("crossplane-system", "source", map[string]string{"a": "b"}))
		rival := c.w.Add(app("rival"), services(t, "deliveries: {jobs: {secretRef: {name: source}, "+to+"}}"))
		c.keeps(cluster, "Secret jobs/copy")
		settleWith(t, c.w, rival, "AlreadyExists")
	})
}

func TestDeliveryOfANamespacedXR(t *testing.T) {
	xr := app("shop")
	xr.Set("metadata.namespace", "team")
	c := newCourierFor(t, xr, `
here: {binding: db, keys: {PASSWORD: password}, secret: {name: copy}, into: {resource: worker, env: {A: PASSWORD}}}
there: {binding: db, keys: {PASSWORD: password}, `+toJobsThere+"}")
	c.earlier["worker"] = workload(t, "")
	c.ready()
	want := map[string]string{"PASSWORD": firstPassword}
	wantDelivered(t, c.w.Plane, "team/copy", want)
	wantDelivered(t, c.w.Kyma, "jobs/copy", want)
	if got := envOf(c.w.Plane, c.w.Plane.Objects["Deployment team/worker"], "containers[0]")["A"]; got != firstPassword {
		t.Errorf("want the password in the workload, got %q", got)
	}

	c.deliver("here: {binding: db, " + toJobsHere + "}")
	c.reports("InvalidInput", "deliveries.here.secret.namespace", "only in its own namespace")
}

func TestDeliveryKeepsCredentialsInSecrets(t *testing.T) {
	const (
		configMap = "configMap: {name: settings, namespace: jobs}"
		into      = "into: {resource: worker, values: {spec.a: "
	)
	cases := map[string]struct{ delivery, reason string }{
		"RemoteSecret":      {"secret: {name: copy, namespace: jobs, cluster: {providerConfigRef: {name: kyma}}}", "InvalidInput"},
		"Selector":          {"secret: {name: copy, namespace: jobs, clusterSelector: {}}", "InvalidInput"},
		"RemoteEnv":         {"into: {resource: wrapped, env: {A: password}}", "PlaintextNotAllowed"},
		"WholeConfigMap":    {configMap, "PlaintextNotAllowed"},
		"RenamedInto":       {"keys: {harmless: password}, " + configMap, "InvalidInput"},
		"JSONWithASecret":   {"keys: {login: uaa}, " + configMap, "PlaintextNotAllowed"},
		"Value":             {into + "uaa.clientsecret}}", "InvalidInput"},
		"RenamedValue":      {"keys: {a: password}, " + into + "a}}", "InvalidInput"},
		"InsideARenamedKey": {"keys: {a: apikey}, " + into + "a.value}}", "InvalidInput"},
		"FieldCalledSecret": {"into: {resource: worker, values: {spec.password: opaque}}", "InvalidInput"},
		"PasswordInAURL":    {into + "uri}}", "PlaintextNotAllowed"},
		"PasswordElsewhere": {into + "login}}", "PlaintextNotAllowed"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			c := newCourier(t, "jobs: {secretRef: {name: source}, "+tc.delivery+"}")
			c.w.Plane.Put(sim.Secret("crossplane-system", "source", map[string]string{
				"password": firstPassword, "opaque": sim.Canary, "login": "app/" + firstPassword, "uri": "postgres://app:" + sim.Canary + "@db",
				"uaa": `{"clientsecret": "` + sim.Canary + `"}`, "apikey": `{"value": "` + sim.Canary + `"}`,
			}))
			c.w.Plane.Put(edgeCluster("east"))
			c.earlier["worker"], c.earlier["wrapped"] = workload(t, "jobs"), wrappedWorkload(t, "other")
			c.wantNoLeak()
			c.reports(tc.reason, "allowPlaintext")

			c.input().Set("deliveries.jobs.allowPlaintext", true)
			c.ready()
		})
	}
}

func TestDeliveryRefusesBadInput(t *testing.T) {
	const env = "into: {resource: worker, env: {A: host}}"
	cases := map[string]struct{ deliveries, want string }{
		"NoSource":        {"a: {" + toJobsHere + "}", "deliveries.a.binding"},
		"NoTarget":        {"a: {binding: db}", "set secret, configMap or into"},
		"NoNamespace":     {"a: {binding: db, secret: {name: copy}}", "deliveries.a.secret.namespace: is required"},
		"EmptyKeys":       {"a: {binding: db, keys: {}, " + toJobsHere + "}", "deliveries.a.keys: is empty"},
		"BadKey":          {"a: {binding: db, keys: {a b: host}, " + toJobsHere + "}", "deliveries.a.keys[a b]"},
		"SourceKeys":      {"a: {secretRef: {name: a}, sourceKeys: [a], " + toJobsHere + "}", "deliveries.a.sourceKeys: is only for a binding"},
		"BadSelector":     {"a: {binding: db, keys: {a: host}, configMap: {name: a, namespace: a, clusterSelector: {matchExpressions: [{key: a, operator: Is}]}}}", "not a valid label selector"},
		"SameTarget":      {"{a: {binding: db, " + toJobsHere + "}, b: {binding: db, " + toJobsHere + "}}", "Secret jobs/copy is also the target of"},
		"SameVariable":    {"{a: {binding: db, " + env + "}, b: {binding: db, " + env + "}}", "variable A in container app of worker is also the target of"},
		"BadPath":         {`a: {binding: db, into: {resource: worker, values: {"a[": host}}}`, "is not a field path"},
		"NoContainer":     {"a: {binding: db, into: {resource: worker, env: {A: host}, containers: [ap]}}", `no container "ap", only app, proxy, migrate`},
		"SecretElsewhere": {"a: {binding: db, secret: {name: a, namespace: other}, " + env + "}", "must be in the cluster and namespace of Deployment jobs/worker"},
		"IntoAnEntry":     {"a: {binding: db, into: {resource: instance-db, values: {spec.a: host}}}", "is instances.db, which this step manages"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			c := newCourier(t, tc.deliveries)
			c.earlier["worker"] = workload(t, "jobs")
			c.reports("InvalidInput", tc.want)
		})
	}
}

func TestGuessedKeysAddNoTags(t *testing.T) {
	w := sim.New()
	w.Plane.Put(sim.Secret("shop", "source", map[string]string{"user": "app", "tags": "private"}))
	xr := w.Add(app("shop"), services(t, `deliveries: {a: {secretRef: {name: source, namespace: shop}, keys: "${{ environment.?keys }}", secret: {name: copy, namespace: jobs}}}`))
	xr.Context = parse(t, "apiextensions.crossplane.io/environment: {keys: {user: user}}")
	settleReady(t, w, xr)
	xr.Context = nil
	settleWith(t, w, xr, "InputNotFound")
	wantField(t, w.Plane.Objects["Secret jobs/copy"], "data.tags", "")
}

func TestTwoDeliveriesOfOneSecretAtOnceBothStop(t *testing.T) {
	const deliver = viaKyma + `deliveries: {d: {secretRef: {name: source, namespace: shop}, allowPlaintext: true,
  secret: {name: copy, namespace: jobs, cluster: {providerConfigRef: {name: kyma}}}}}`
	one := begin(t, app("one"))
	one.Plane.Put(sim.Secret("shop", "source", map[string]string{"host": "db"}))
	other := one.becomes(deliver).beside("other", deliver)
	one.reports("AlreadyExists", "belongs to")
	other.reports("AlreadyExists", "belongs to")

	settle(t, other.becomes(viaKyma).World)
	delete(one.Kyma.Objects, "Secret jobs/copy")
	one.ready()
}
