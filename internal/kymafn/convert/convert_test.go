package convert

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/functionkyma/function-kyma/internal/kymafn/source"
	"github.com/functionkyma/function-kyma/internal/sim"
)

var update = flag.Bool("update", false, "Write the golden files anew.")

// A golden file has the Notes as comments, and then the input.
func TestGoldenFiles(t *testing.T) {
	for name, tc := range map[string]struct {
		file    string
		options Options
	}{
		"helm":           {"helm", Options{Namespace: "shop", ProviderConfig: "kyma", Adopt: true}},
		"export":         {"export", Options{}},
		"export-adopted": {"export", Options{ProviderConfig: "kyma", Adopt: true}},
		"objects":        {"objects", Options{}},
		"mappings":       {"mappings", Options{}},
	} {
		t.Run(name, func(t *testing.T) {
			all, err := source.Reader{}.Read("testdata/" + tc.file + ".yaml")
			if err != nil {
				t.Fatal(err)
			}
			input, notes, err := Convert(all, tc.options)
			if err != nil {
				t.Fatal(err)
			}
			var got []byte
			for _, note := range notes {
				got = fmt.Appendln(got, "#", note)
			}
			if got = append(got, input...); strings.Contains(string(got), sim.Canary) {
				t.Errorf("the value of a Secret shows:\n%s", got)
			}
			golden := "testdata/" + name + ".golden"
			if *update {
				_ = os.WriteFile(golden, got, 0o600) // The comparison shows a failure.
			}
			want, _ := os.ReadFile(golden)
			if diff := cmp.Diff(string(want), string(got)); diff != "" {
				t.Errorf("run with -update to accept: -want, +got:\n%s", diff)
			}
		})
	}
}

func TestEntries(t *testing.T) {
	const ready = "instanceID: db-id, conditions: [{type: Ready, status: 'True'}]"
	db, intoShop := instance("name: db, namespace: shop", aPlan), "platform: kubernetes, primaryID: id-1, secondaryID: shop"
	const admin = "adminCredentialsSecretRef: {namespace: vault, name: admin, key: credentials}, deletionPolicy: Delete"

	for name, tc := range map[string]struct {
		reason    string
		options   Options
		manifests []string
		// want leaves out the offerings and plans.
		want string
	}{
		"Linked": {
			reason:    "A binding names the entry of its instance, and what all share stands at the top.",
			options:   Options{ProviderConfig: "kyma", Namespace: "shop"},
			manifests: []string{db, binding("name: app", "serviceInstanceName: db")},
			want:      "{cluster: {" + via("kyma") + "}, namespace: shop, instances: {db: {}}, bindings: {app: {instance: db}}}",
		},
		"NoNamespace": {
			reason:    "The claim's namespace may not be the instance's, and one at the top would move the binding.",
			manifests: []string{db, binding("name: app", "serviceInstanceName: db"), binding("name: job", "serviceInstanceName: db, serviceInstanceNamespace: shop")},
			want:      "{instances: {db: {namespace: shop}}, bindings: {app: {serviceInstanceName: db}, job: {serviceInstanceName: db, serviceInstanceNamespace: shop}}}",
		},
		"OwnNamespaceStated": {
			reason:    "To link would drop serviceInstanceNamespace, which the operator refuses.",
			manifests: []string{db, binding("name: app, namespace: shop", "serviceInstanceName: db, serviceInstanceNamespace: shop")},
			want:      "{namespace: shop, instances: {db: {}}, bindings: {app: {serviceInstanceName: db, serviceInstanceNamespace: shop}}}",
		},
		"OtherCluster": {
			reason:    "An instance of that name in another cluster is another instance.",
			manifests: []string{inObject("", via("eu"), db), binding("name: app, namespace: shop", "serviceInstanceName: db")},
			want:      "{namespace: shop, instances: {db: {cluster: {" + via("eu") + "}, deletionPolicy: Delete}}, bindings: {app: {serviceInstanceName: db}}}",
		},
		"EqualNames": {
			reason: "Keys tell namespaces apart, and avoid one that is another's name.",
			manifests: []string{
				db, instance("name: db, namespace: blog", aPlan), instance("name: blog-db, namespace: blog", aPlan),
				binding("name: db, namespace: blog", "serviceInstanceName: db, serviceInstanceNamespace: shop"),
			},
			want: "{instances: {shop-db: {name: db, namespace: shop}, db: {namespace: blog}, blog-db: {namespace: blog}}, bindings: {db: {namespace: blog, instance: shop-db}}}",
		},
		"EqualNamesInClusters": {
			reason:    "Keys tell clusters apart.",
			manifests: []string{inObject("", via("eu"), db), inObject("", via("us"), db)},
			want: "{namespace: shop, instances: {eu-db: {name: db, cluster: {" + via("eu") + "}, deletionPolicy: Delete}, " +
				"us-db: {name: db, cluster: {" + via("us") + "}, deletionPolicy: Delete}}}",
		},
		"KeyOfAResourceName": {
			reason:    "The key db would give the composition resource name that another entry has.",
			manifests: []string{db, instance("name: logs, namespace: shop, "+composedAs("instance-db"), aPlan)},
			want:      "{namespace: shop, instances: {shop-db: {name: db}, logs: {resourceName: instance-db, deletionPolicy: Delete}}}",
		},
		"Twice": {
			reason:    "The API version makes no other resource.",
			manifests: []string{db, strings.Replace(db, "/v1", "/v1alpha1", 1)},
			want:      "{namespace: shop, instances: {db: {}}}",
		},
		"ObservedAndManaged": {
			reason:    "The Object that manages is the one to take over.",
			manifests: []string{inObject(composedAs("look"), "managementPolicies: [Observe]", db), inObject(composedAs("make"), "", db)},
			want:      "{cluster: {" + via("default") + "}, namespace: shop, instances: {db: {resourceName: make, deletionPolicy: Delete}}}",
		},
		"Observed": {
			reason:    "What is only observed is not adopted.",
			options:   Options{Adopt: true},
			manifests: []string{inObject("", "managementPolicy: Observe", instance("name: db, namespace: shop", ""))},
			want:      "{cluster: {" + via("default") + "}, namespace: shop, instances: {db: {observeOnly: true}}}",
		},
		"Paused": {
			reason:    "With no management policy at all, nothing is deleted.",
			manifests: []string{inObject("", "managementPolicies: []", db)},
			want:      "{cluster: {" + via("default") + "}, namespace: shop, instances: {db: {deletionPolicy: Orphan}}}",
		},
		"NamespacedObject": {
			reason:    "The kind of its ProviderConfig is kept.",
			manifests: []string{namespaced(inObject("", "managementPolicies: [Observe, Create, Update], providerConfigRef: {kind: ProviderConfig, name: kyma}", db))},
			want:      "{cluster: {providerConfigRef: {kind: ProviderConfig, name: kyma}}, namespace: shop, instances: {db: {deletionPolicy: Orphan}}}",
		},
		"Anchored": {
			reason:    "A Namespace among its owners makes an orphan of a composed resource.",
			manifests: []string{instance("name: db, ownerReferences: [{kind: Namespace, name: shop}], "+composedAs("db"), aPlan)},
			want:      "{instances: {db: {resourceName: db, deletionPolicy: Orphan}}}",
		},
		"WrittenForWrap": {
			reason: "The annotations for wrap become fields.",
			manifests: []string{
				instance("name: db, annotations: {kyma.fn.crossplane.io/deletion-policy: Orphan, kyma.fn.crossplane.io/deletion-protection: 'true', kyma.fn.crossplane.io/adopt: 'true'}", aPlan),
				instance("name: logs, annotations: {kyma.fn.crossplane.io/observe-only: 'true'}", ""),
				binding("name: app, annotations: {kyma.fn.crossplane.io/rotate: '2026-12-01'}", "serviceInstanceName: db"),
			},
			want: "{instances: {db: {deletionPolicy: Orphan, deletionProtection: true, adopt: true}, logs: {observeOnly: true}}, bindings: {app: {instance: db, rotate: '2026-12-01'}}}",
		},
		"MappingOfAnAdoptedInstance": {
			reason:    "The entry will have the instance with that ID.",
			options:   Options{Adopt: true},
			manifests: []string{withStatus(db, ready), mapping("name: access", "", intoShop)},
			want:      "{namespace: shop, instances: {db: {adopt: true}}, mappings: {access: {instance: db, targetNamespace: shop, " + admin + "}}}",
		},
		"MappingOfAFailedInstance": {
			reason:    "The ID of an instance that is not provisioned may change.",
			options:   Options{Adopt: true},
			manifests: []string{withStatus(db, "instanceID: db-id"), mapping("name: access", "", intoShop)},
			want:      "{namespace: shop, instances: {db: {adopt: true}}, mappings: {access: {serviceInstanceID: db-id, targetNamespace: shop, " + admin + "}}}",
		},
		"MappingIntoAnotherCluster": {
			reason: "A ConfigMap shows which cluster has the ID.",
			manifests: []string{
				inObject("", via("eu"), db), mapping("name: access", "", "platform: kubernetes, primaryID: id-1"),
				withStatus(inObject("", via("us"), "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: btp, name: config}}"),
					"atProvider: {manifest: {apiVersion: v1, kind: ConfigMap, metadata: {namespace: btp, name: config}, data: {CLUSTER_ID: id-1}}}"),
			},
			want: "{namespace: shop, instances: {db: {cluster: {" + via("eu") + "}, deletionPolicy: Delete}}, mappings: {access: {cluster: {" + via("us") + "}, " +
				"clusterIdConfigMapRef: {namespace: btp, name: config}, serviceInstanceID: db-id, allNamespaces: true, " + admin + "}}}",
		},
		"KymaMapping": {
			reason:    "Without a kubeconfig, its references lead into Crossplane's own cluster.",
			manifests: []string{db, binding("name: admin, namespace: shop", "serviceInstanceName: api"), kymaMapping("targetNamespace: blog")},
			want: "{namespace: shop, instances: {db: {}}, bindings: {admin: {serviceInstanceName: api}}, " +
				"mappings: {db: {instance: db, adminBinding: admin, targetNamespace: blog, deletionPolicy: Delete}}}",
		},
		"KymaMappingOfAnotherCluster": {
			reason:    "It gets neither the others' cluster nor their instance.",
			options:   Options{ProviderConfig: "kyma"},
			manifests: []string{db, kymaMapping("")},
			want: "{namespace: shop, instances: {db: {cluster: {" + via("kyma") + "}}}, mappings: {db: {serviceInstanceRef: {namespace: shop, name: db}, " +
				"adminBindingRef: {namespace: shop, name: admin}, allNamespaces: true, deletionPolicy: Delete}}}",
		},
	} {
		t.Run(name, func(t *testing.T) {
			all := documents(t, tc.manifests...)
			for _, order := range []string{"as given", "reversed"} {
				got := converted(t, all, tc.options)
				delete(got, "apiVersion")
				delete(got, "kind")
				for key := range got.Map("instances") {
					got.Set("instances."+key+".serviceOfferingName", nil)
					got.Set("instances."+key+".servicePlanName", nil)
				}
				if diff := cmp.Diff(readBack(t, tc.want), got); diff != "" {
					t.Errorf("%s\n%s: -want, +got:\n%s", tc.reason, order, diff)
				}
				slices.Reverse(all)
			}
		})
	}
}
