package scenario

import (
	"strings"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"

	"github.com/functionkyma/function-kyma/internal/sim"
)

// wantFaults checks for one fatal result with exactly these faults, each given
// by its beginning.
func wantFaults(t *testing.T, rsp *fnv1.RunFunctionResponse, want ...string) {
	t.Helper()
	if len(rsp.GetResults()) != 1 || rsp.GetConditions()[0].GetReason() != "InvalidInput" {
		t.Fatalf("want one result and the reason InvalidInput, got %v and %v", rsp.GetResults(), rsp.GetConditions())
	}
	got := strings.Split(strings.TrimPrefix(sim.Fatal(rsp), "invalid input: "), "; ")
	for i := range min(len(got), len(want)) {
		if strings.HasPrefix(got[i], want[i]) {
			got[i] = want[i]
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("faults: -want, +got:\n%s", diff)
	}
}

// In these inputs, PLAN stands for an offering and its plan.
var badInputs = map[string]struct {
	namespaced bool
	input      string
	want       []string
}{
	"UnknownFields": {
		input: onKyma + `instance: {}
instances: {a: {PLAN, paramters: {}, cluster: {providerconfigref: {name: b}}}}`,
		want: []string{
			`instance: unknown field: did you mean "instances"?`,
			`instances.a.cluster.providerconfigref: unknown field: did you mean "providerConfigRef"?`,
			`instances.a.paramters: unknown field: did you mean "parameters"?`,
		},
	},
	"WrongTypes": {
		input: onKyma + `instances: {a: {PLAN, parameters: '{"a": 1}', shared: "true", customTags: x, labels: {v: 1}, when: "no"}}
bindings: [{instance: a}]
mappings: ${{ xr.spec }}`,
		want: []string{
			"bindings: must be a map, not a list: leave out the '-'",
			"instances.a.customTags: must be a list, not a string: put it in [ ]",
			"instances.a.labels.v: must be a string, not a number: put it in quotes",
			"instances.a.parameters: must be a map, not a string: write it as YAML",
			"instances.a.shared: must be true or false, not a string: leave out the quotes",
			"instances.a.when: must be true or false",
			"mappings: cannot be an expression",
		},
	},
	"UnknownKeys": {
		input: onKyma + `instances: {xsuaa: {PLAN, dependsOn: [mappings.db, db]}}
bindings: {b: {instance: xsuua}}
status: {id: "${{ instances.xsuaa.ID }}", other: "${{ bindings.c.id }}"}`,
		want: []string{
			`bindings.b.instance: unknown key "xsuua" in instances: did you mean "xsuaa"?`,
			`instances.xsuaa.dependsOn[0]: unknown key "db" in mappings: there are none`,
			`instances.xsuaa.dependsOn[1]: "db" names no entry: write the kind and the key`,
			`status.id: unknown field instances.xsuaa.ID: did you mean "id"?`,
			`status.other: unknown key "c" in bindings: use one of b`,
		},
	},
	"Cycles": {
		input: onKyma + `instances: {a: {PLAN, parameters: {x: "${{ bindings.b.id }}"}}, self: {PLAN, dependsOn: [instances.self]}}
bindings: {b: {instance: a}}`,
		want: []string{
			"instances.a: is in a dependency cycle: remove a dependsOn or a reference from instances.a -> bindings.b -> instances.a",
			"instances.self: is in a dependency cycle",
		},
	},
	"OneTarget": {
		input: onKyma + `instances: {a: {PLAN}, b: {PLAN, name: a}, elsewhere: {PLAN, name: a, namespace: other}}
bindings: {c: {instance: a}, d: {instance: a, secretName: c}}
mappings: {e: {instance: a, adminBinding: c}, f: {instance: a, adminBinding: d, targetNamespace: shop}}`,
		want: []string{
			"bindings.d.secretName: Secret shop/c is also the target of bindings.c: give one of them another name",
			"instances.b: ServiceInstance shop/a is also the target of instances.a",
			"mappings.f: maps the same database to the same target as mappings.e",
		},
	},
	"OneResourceName": {
		input: onKyma + `instances: {a: {PLAN}, b: {PLAN, resourceName: instance-a}}`,
		want:  []string{"instances.b.resourceName: instances.a has the composition resource name"},
	},
	"NamesAndDurations": {
		input: `namespace: Shop
pollInterval: 1ms
instances: {My_DB: {PLAN, deletionPolicy: orphan}, "a b": {PLAN, name: ab}}
bindings: {b: {instance: My_DB, credentialsRotationPolicy: {rotationFrequency: 30d}}}`,
		want: []string{
			"bindings.b.credentialsRotationPolicy.enabled: is required",
			`bindings.b.credentialsRotationPolicy.rotationFrequency: "30d" is not a duration: use the units s, m and h`,
			`instances.My_DB.deletionPolicy: "orphan" is not allowed: did you mean "Orphan"?`,
			`instances.My_DB.name: is required, as the key "My_DB" is not a valid name`,
			"instances[a b]: is not a valid key",
			`namespace: "Shop" is not a valid namespace`,
			"pollInterval: must be at least 1s",
		},
	},
	"Missing": {
		input: `instances: {a: {servicePlanName: lite}}
bindings: {b: {namespace: shop}}
mappings: {c: {allNamespaces: true}}`,
		want: []string{
			"bindings.b.instance: is required: set one of instance, serviceInstanceName",
			"instances.a.namespace: is required: set it here or at the top",
			"instances.a.serviceOfferingName: is required",
			"mappings.c.adminBinding: is required: set one of",
			"mappings.c.instance: is required: set one of",
		},
	},
	"Expressions": {
		input: onKyma + `instances:
  a: {PLAN, name: "${{ xr.spec.nmae }}", parameters: {b: "${{ 1 + }}", c: "${{ xr.spec", d: "${{ 1 / 0 }}", e: "x${{ xr.spec.?no }}", "${{ f }}": 1, g: "${{ instances }}"}}`,
		want: []string{
			"instances.a.name: cannot evaluate ${{ xr.spec.nmae }}: no such key: nmae: set that field, or give it a default",
			"instances.a.parameters.b: cannot compile ${{ 1 + }}: Syntax error",
			`instances.a.parameters.c: "${{" has no closing "}}"`,
			"instances.a.parameters.d: cannot evaluate ${{ 1 / 0 }}: division by zero",
			"instances.a.parameters.e: cannot evaluate ${{ xr.spec.?no }}: it has no value",
			"instances.a.parameters.g: must name an entry with a fixed key",
			"instances.a.parameters[${{ f }}]: a key cannot hold an expression",
		},
	},
	"MisplacedExpressions": {
		input: `namespace: ${{ instances.a.name }}
instances: {a: {PLAN, cluster: {providerConfigRef: {name: "${{ cluster.id }}"}}}}
bindings: {b: {instance: "${{ 'a' }}"}}
status: {conditions: [], size: "${{ parameters.size }}"}`,
		want: []string{
			"bindings.b.instance: cannot hold an expression",
			"instances.a.cluster.providerConfigRef.name: cannot read cluster.id",
			"namespace: cannot read instances.a.name",
			"status.conditions: belongs to Crossplane",
			"status.size: only a class has the variable parameters",
		},
	},
	"LeftOut": {
		input: onKyma + `instances: {a: {PLAN, when: false, plan: x}, b: {PLAN, parameters: {id: "${{ instances.a.id }}"}}}`,
		want:  []string{"instances.a.plan: unknown field", "instances.b.parameters.id: reads instances.a, which when leaves out"},
	},
	"ForgottenContent": {
		input: `namespace: shop
cluster:
  providerConfigRef:
mappings: {a: {serviceInstanceID: x, adminCredentialsSecretRef: {name: admin}, cloudFoundry: {orgID: o, spaceRef: null}}}`,
		want: []string{"cluster.providerConfigRef: is empty: fill it in", "mappings.a.cloudFoundry.spaceRef: is empty"},
	},
	"TwoConnections": {
		input: `{namespace: shop, cluster: {providerConfigRef: {name: a}, kymaClusterRef: {name: b}}}`,
		want:  []string{"cluster.providerConfigRef: cannot be set together with kymaClusterRef"},
	},
	"ScopeOfAClusterXR": {
		input: `cluster: {providerConfigRef: {name: a, kind: ClusterProviderConfig}}`,
		want:  []string{"cluster.providerConfigRef.kind: only a namespaced composite resource can use a ClusterProviderConfig"},
	},
	"ScopeOfANamespacedXR": {
		namespaced: true,
		input: `instances: {a: {PLAN, namespace: other}}
mappings: {b: {serviceInstanceID: x, adminCredentialsSecretRef: {name: admin}, credentialsSecretNamespace: crossplane-system}}`,
		want: []string{
			"instances.a.namespace: a namespaced composite resource composes only in its own namespace, team: leave this out, reach other through a providerConfigRef",
			"mappings.b.credentialsSecretNamespace: a namespaced composite resource composes only in its own namespace",
		},
	},
}

func badInput(t testing.TB, name string) *fnv1.RunFunctionRequest {
	t.Helper()
	xr := app("shop")
	if badInputs[name].namespaced {
		xr.Set("metadata.namespace", "team")
	}
	return firstRequest(xr, parse(t, strings.ReplaceAll(badInputs[name].input, "PLAN", anOffering)))
}

func TestBadInputListsEveryFault(t *testing.T) {
	f := newFunction(t)
	for name, tc := range badInputs {
		t.Run(name, func(t *testing.T) { wantFaults(t, respond(t, f, badInput(t, name)), tc.want...) })
	}
}

func TestBadInputDeletesNothing(t *testing.T) {
	w, xr := example(t, "cap-app")
	settleReady(t, w, xr)
	w.Record = nil
	good, want := xr.Steps[0].Input, string(sim.Print(w.Kyma.All("")...))

	inputs := map[string]sim.Object{"None": nil, "OtherKind": {"apiVersion": good["apiVersion"], "kind": "Service"}}
	for name, tc := range badInputs {
		if !tc.namespaced {
			inputs[name] = badInput(t, name).GetInput().AsMap()
		}
	}
	for name, input := range inputs {
		xr.Steps[0].Input = input
		settleWith(t, w, xr, "InvalidInput")
		if diff := cmp.Diff(want, string(sim.Print(w.Kyma.All("")...))); diff != "" {
			t.Fatalf("%s changed the cluster: -want, +got:\n%s", name, diff)
		}
	}
	xr.Steps[0].Input = good
	settleReady(t, w, xr)
	wantRecord(t, w)
}
