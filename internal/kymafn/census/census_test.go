package census

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/sim"
)

// The kinds, as a world's failures name them.
const (
	objects           = "Object.kubernetes.crossplane.io"
	namespacedObjects = "Object.kubernetes.m.crossplane.io"
	serviceInstances  = "ServiceInstance.services.cloud.sap.com"
	serviceBindings   = "ServiceBinding.services.cloud.sap.com"
	mappings          = "InstanceMapping.inventory.hana.orchestrate.cloud.sap"
	ledgers           = "EnvironmentConfig.apiextensions.crossplane.io"
	kymaClusters      = "KymaCluster.kyma.fn.crossplane.io"
	claimedXRs        = "XKymaServiceInstance.kyma.fn.crossplane.io"
)

// The Rows of mixed.
const (
	localRow      = "App/local control-plane shop"
	claimRow      = "KymaServiceInstance/team/db prod shop"
	namespacedRow = "TeamApp/team/own kyma jobs"
)

func mixed(t *testing.T) *world {
	w := newWorld(t)
	w.register()
	w.app("team/own", "cluster: {providerConfigRef: {name: kyma}}\nnamespace: jobs\n"+justDB)
	w.app("local", here+protectedDB)
	object := w.claim("KymaServiceInstance", "db", instanceClaim).Composed()["instance-main"]
	object.Set("metadata.labels["+kube.LabelClaimNamespace+"]", "team")
	object.Set("metadata.labels["+kube.LabelClaimName+"]", "db")
	return w
}

func forbid(lists ...string) map[string]error {
	failures := map[string]error{}
	for _, list := range lists {
		failures[list] = errForbidden
	}
	return failures
}

func TestTake(t *testing.T) {
	all := []string{localRow, claimRow, namespacedRow}
	for name, tc := range map[string]struct {
		reason   string
		filter   Filter
		absent   []string
		failures map[string]error

		rows, notes []string
	}{
		"All":                 {rows: all},
		"NamespaceOfResource": {filter: Filter{Namespace: "jobs"}, rows: []string{namespacedRow}},
		"NamespaceOfOwner":    {filter: Filter{Namespace: "team"}, rows: []string{claimRow, namespacedRow}},
		"BothFilters":         {filter: Filter{Namespace: "shop", Cluster: "prod"}, rows: []string{claimRow}},
		"OtherCluster":        {filter: Filter{Cluster: "none"}},
		"NotInstalled": {
			reason: "A kind that is not installed is no error.",
			absent: []string{mappings, namespacedObjects}, failures: forbid(mappings), rows: []string{localRow, claimRow},
		},
		"XRKindNotServed": {reason: "That is no proof that the XR is deleted.", absent: []string{"TeamApp.example.org"}, rows: all},
		"XRsForbidden": {
			reason: "The labels still name the claim.",
			filter: Filter{Namespace: "team"}, failures: forbid(claimedXRs),
			rows:  []string{"claim/team/db prod shop", namespacedRow},
			notes: []string{"cannot list " + claimedXRs + " (forbidden): the claims and the deletion of these XRs may not show"},
		},
		"KymaClustersFail": {
			reason:   "They only add detail.",
			failures: map[string]error{kymaClusters: errors.New("timeout")}, rows: all,
			notes: []string{"cannot list " + kymaClusters + ": timeout: a cluster may show under the name of its ProviderConfig"},
		},
		"RightsEndAtTheNamespace": {
			reason: "The user gets what they may see, and is told the rest.",
			filter: Filter{Namespace: "team"}, failures: forbid(objects, namespacedObjects, serviceInstances, serviceInstances+" in team", ledgers),
			rows: []string{namespacedRow},
			notes: []string{
				"cannot list " + objects + " (forbidden): rows may be missing",
				"cannot list " + namespacedObjects + " outside the namespace team (forbidden): rows may be missing",
				"cannot list " + serviceInstances + " (forbidden): rows may be missing",
				"cannot list " + ledgers + " (forbidden): rows may be missing",
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := mixed(t)
			w.absent, w.failures = tc.absent, tc.failures
			got := w.take(tc.filter)
			wantTable(t, tc.reason, got.Rows, "OWNER CLUSTER NAMESPACE", tc.rows)
			if diff := cmp.Diff(tc.notes, got.Notes); diff != "" {
				t.Errorf("%s\nnotes: -want, +got:\n%s", tc.reason, diff)
			}
			for _, row := range got.Rows {
				if row.State != Ready {
					t.Errorf("%s\nwant %s to be ready, got %s", tc.reason, row.Name, row.State)
				}
			}
		})
	}
}

func TestTakeFailsIfRowsWouldBeMissing(t *testing.T) {
	timeout := errors.New("timeout")
	for name, tc := range map[string]struct {
		filter   Filter
		failures map[string]error
		want     error
	}{
		"Objects":             {failures: forbid(objects), want: errForbidden},
		"Mappings":            {failures: forbid(mappings), want: errForbidden},
		"Ledgers":             {failures: forbid(ledgers), want: errForbidden},
		"NamespacedLedgers":   {failures: forbid("ConfigMap"), want: errForbidden},
		"NamesToFilterBy":     {filter: Filter{Cluster: "prod"}, failures: forbid(kymaClusters), want: errForbidden},
		"NotForLackOfRights":  {filter: Filter{Namespace: "team"}, failures: map[string]error{objects: timeout}, want: timeout},
		"InTheNamespaceAlone": {filter: Filter{Namespace: "team"}, failures: map[string]error{serviceBindings: errForbidden, serviceBindings + " in team": timeout}, want: timeout},
		"NoRightsAtAll": {filter: Filter{Namespace: "team"}, want: errForbidden, failures: forbid(
			objects, mappings, namespacedObjects, namespacedObjects+" in team", serviceInstances, serviceInstances+" in team", serviceBindings, serviceBindings+" in team",
		)},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.failures = tc.failures
			if _, err := Take(t.Context(), w, tc.filter); !errors.Is(err, tc.want) {
				t.Errorf("want %v, got %v", tc.want, err)
			}
		})
	}
}

func TestTakeFailsIfInterrupted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Take(ctx, newWorld(t), Filter{}); !errors.Is(err, context.Canceled) {
		t.Errorf("want %v, got %v", context.Canceled, err)
	}
}

func TestWhatCannotBeListedIsNotLost(t *testing.T) {
	w := mixed(t)
	w.failures = forbid(serviceInstances, serviceInstances+" in shop")
	wantTable(t, "", w.take(Filter{Namespace: "shop", Cluster: OwnCluster}).Rows, "OWNER STATE", []string{"App/local Unknown"})
}

func TestRequestsDoNotGrowWithTheFleet(t *testing.T) {
	requestsFor := func(size int) []string {
		w := newWorld(t)
		for i := range size {
			w.Others[fmt.Sprint("kyma", i)] = sim.NewCluster(fmt.Sprint("kyma", i))
			w.add(fmt.Sprintf("team%d/a", i), fmt.Sprintf("cluster: {providerConfigRef: {name: kyma%d}}\n%s", i, stack))
		}
		w.settle()
		if got := len(w.take(Filter{}).Rows); got != 4*size {
			t.Errorf("want %d rows, got %d", 4*size, got)
		}
		return w.requests
	}
	if diff := cmp.Diff(requestsFor(1), requestsFor(5)); diff != "" {
		t.Errorf("-one XR, +five:\n%s", diff)
	}
}
