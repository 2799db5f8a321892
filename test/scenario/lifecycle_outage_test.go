package scenario

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/functionkyma/function-kyma/internal/sim"
)

// Whatever goes wrong, the XR says what, nothing is lost, and it recovers.
func TestOutagesAreNamedAndSurvived(t *testing.T) {
	const (
		via     = "cluster: {kymaClusterRef: {name: kyma}}\nnamespace: shop\n"
		sources = `
{apiVersion: kyma.fn.crossplane.io/v1alpha1, kind: KymaCluster, metadata: {name: kyma}, spec: {kymaEnvironmentBindingRef: {name: kyma}}}
---
{apiVersion: environment.btp.sap.crossplane.io/v1alpha1, kind: KymaEnvironmentBinding, metadata: {name: kyma}, spec: {writeConnectionSecretToRef: {namespace: btp, name: kyma}}}
---
{apiVersion: v1, kind: Secret, metadata: {namespace: btp, name: kyma}, stringData: {kubeconfig: kyma}}`
		config = "ConfigMap kyma-system/sap-btp-operator-config"
	)
	type harm func(l life) (undo func())
	set := func(onKyma bool, key, path string, value any) harm {
		return func(l life) func() {
			c := map[bool]*sim.Cluster{false: l.Plane, true: l.Kyma}[onKyma]
			before := c.Objects[key].Copy()
			if path == "" {
				delete(c.Objects, key)
			} else {
				c.Objects[key].Set(path, value)
			}
			return func() { c.Put(before) }
		}
	}
	fails := func(message string) harm {
		return func(l life) func() {
			l.Kyma.Failure = message
			return func() { l.Kyma.Failure = "" }
		}
	}
	for name, tc := range map[string]struct {
		harm            harm
		reason, message string
	}{
		"KymaClusterGone":  {set(false, "KymaCluster kyma", "", nil), "KymaClusterNotFound", "KymaCluster kyma does not exist"},
		"EnvironmentGone":  {set(false, "KymaEnvironmentBinding kyma", "", nil), "EnvironmentBindingNotFound", "KymaEnvironmentBinding kyma does not exist"},
		"NothingWritten":   {set(false, "KymaEnvironmentBinding kyma", "spec", nil), "KubeconfigNotFound", "writes no kubeconfig"},
		"KubeconfigGone":   {set(false, "Secret btp/kyma", "", nil), "KubeconfigNotFound", "Secret btp/kyma does not exist"},
		"KubeconfigEmpty":  {set(false, "Secret btp/kyma", "data", nil), "KubeconfigNotFound", `under the key "kubeconfig"`},
		"Expired":          {set(false, "Secret btp/kyma", "data.expires_at", []byte("2020-01-02 03:04:05.6 +0000 UTC m=+1.5")), "KubeconfigExpired", "2020-01-02T03:04:05Z"},
		"Garbled":          {fails("connect failed: cannot get REST config for provider: " + sim.Canary + ": EOF"), "KubeconfigInvalid", "Try it with kubectl"},
		"Down":             {fails(kymaRefuses), "ClusterUnreachable", "connection refused"},
		"Revoked":          {fails("observe failed: cannot get object: Unauthorized"), "AccessDenied", "Renew the kubeconfig"},
		"OperatorGone":     {fails(`observe failed: cannot get object: no matches for kind "ServiceInstance"`), "OperatorNotInstalled", "btp-operator"},
		"ConfigMapGone":    {set(true, config, "", nil), "ClusterIDNotFound", "does not exist"},
		"ClusterIDBlank":   {set(true, config, "data.CLUSTER_ID", " "), "ClusterIDNotFound", "has no CLUSTER_ID"},
		"AdminSecretGone":  {set(true, "Secret shop/admin", "", nil), "SecretNotFound", "Secret shop/admin does not exist"},
		"AdminSecretShort": {set(true, "Secret shop/admin", "data.baseurl", nil), "AdminCredentialsIncomplete", "lacks baseurl"},
		"AdminRevoked":     {set(true, "Secret shop/admin", "data.uaa", []byte(`{"url":"u","clientid":"i","clientsecret":"s"}`)), "MappingFailed", "cannot get admin credentials"},
		"DeletedByHand":    {set(true, "ServiceInstance shop/hdi", "metadata.deletionTimestamp", "2026-01-01T00:00:00Z"), "DeletionFailed", "the instance has bindings"},
	} {
		t.Run(name, func(t *testing.T) {
			l := begin(t, app("shop"))
			for _, o := range parseAll(t, sources) {
				l.Plane.Put(o)
			}
			l.becomes(via + dbAndHDI).ready()
			l.Record = nil
			composed := slices.Sorted(maps.Keys(l.xr.Composed()))

			undo := tc.harm(l)
			l.reports(tc.reason, tc.message).saw().composes(composed...)
			if _, message := l.xr.Why(); l.xr.Ready() || strings.Contains(message, sim.Canary) {
				t.Errorf("want an unready XR and no credential, got %t and %q", l.xr.Ready(), message)
			}
			undo()
			l.ready().saw().composes(composed...)
		})
	}
}

// The input always has an entry for the database and one for its binding, but
// keys, connections, steps and policies change, often before the last change has
// been applied, and clusters come and go.
func TestNoSequenceOfEditsLosesTheDatabase(t *testing.T) {
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 0))
		pick := func(options ...string) string { return options[random.IntN(len(options))] }
		l := grown(t, viaKyma+justDB+"bindings: {db: {instance: db}}")
		var history []string
		for range 10 {
			key := pick("a", "db", "db", "z")
			input := pick(viaKyma, viaKyma, viaOther, "cluster: {kymaClusterRef: {name: missing}}\nnamespace: shop\n") +
				fmt.Sprintf("instances: {%s: {name: db, %s%s}}\n", key, hanaPlan, pick("", "", ", adopt: true", ", observeOnly: true", ", deletionPolicy: Orphan", ", resourceName: r")) +
				fmt.Sprintf("bindings: {%s: {name: db, instance: %s}}", pick("db", "db", "b"), key)
			pipeline := [][]string{{input}, {input}, {viaKyma, input}, {input, viaKyma}}[random.IntN(4)]
			l.Kyma.Failure = pick("", "", "", kymaRefuses)
			rounds := 1 + random.IntN(4)
			history = append(history, fmt.Sprintf("%d rounds, down: %t, %q", rounds, l.Kyma.Failure != "", pipeline))
			l.becomes(pipeline...)
			for range rounds {
				err := l.Round()
				if fatal := sim.Fatal(l.xr.Response); err != nil || fatal != "" || l.losesAnything() {
					t.Fatalf("seed %d: error %v, fatal %q, BTP saw %v, after:\n%s", seed, err, fatal, l.Record, strings.Join(history, "\n"))
				}
			}
		}
		l.Kyma.Failure = ""
		l.becomes(viaKyma + justDB + "bindings: {db: {instance: db}}")
		settle(t, l.World)
		if reason, message := l.xr.Why(); reason != "Available" || l.losesAnything() {
			t.Fatalf("seed %d: %s: %s BTP saw %v, after:\n%s", seed, reason, message, l.Record, strings.Join(history, "\n"))
		}
	}
}

func (l life) losesAnything() bool {
	return slices.ContainsFunc([]string{shopDB, "ServiceBinding shop/db"}, func(key string) bool {
		return l.Kyma.Objects[key] == nil || l.Kyma.Objects[key].Get("metadata.deletionTimestamp") != nil
	})
}
