package model

import (
	"context"
	"slices"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"

	"github.com/functionkyma/function-kyma/internal/sim"
)

// Planned alone, shop's instance stays in each case, as team holds it up.
func TestPlanSeesAnotherXRFreeAnInstance(t *testing.T) {
	f := function(t)
	services := func(connection, entries string) sim.Step {
		const input = "{apiVersion: kyma.fn.crossplane.io/v1beta1, kind: Services, namespace: shop, cluster: {providerConfigRef: {name: %s}}, %s}"
		return sim.Step{Function: f, Input: object(input, connection, entries)}
	}
	template := func(manifest string) sim.Step {
		return sim.Step{Function: func(context.Context, *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
			made := &fnv1.Resource{Resource: object("%s", manifest).Struct(), Ready: fnv1.Ready_READY_TRUE}
			return &fnv1.RunFunctionResponse{Desired: &fnv1.State{Resources: map[string]*fnv1.Resource{"made": made}}}, nil
		}}
	}
	const (
		app       = "{apiVersion: example.org/v1, kind: App, metadata: {name: %s}}"
		instance  = "instances: {db: {" + aPlan + "}}"
		binding   = "bindings: {ours: {serviceInstanceName: db}}"
		configMap = "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: shop}}"
		usage     = `{apiVersion: protection.crossplane.io/v1beta1, kind: Usage, metadata: {name: settings, namespace: shop},
			spec: {reason: needed, of: {apiVersion: v1, kind: ConfigMap, resourceRef: {name: settings}}}}`
	)
	for name, tc := range map[string]struct {
		reason string
		shop   []sim.Step
		// team has its pipeline after each edit.
		team [][]sim.Step
		want []string
	}{
		"OnlyAUsageIsLeft": {
			reason: "An XR whose edit was refused no longer reads the instance that it holds.",
			shop:   []sim.Step{services(viaKyma, instance)},
			team:   [][]sim.Step{{services(viaKyma, binding)}, {services(viaDev, binding)}},
			want:   []string{"delete ServiceInstance shop/db", "delete ServiceBinding shop/ours"},
		},
		"AnotherDeleteIsRefused": {
			reason: "Crossplane applies nothing while a Usage refuses one of its deletes.",
			shop:   []sim.Step{template(configMap), services(viaKyma, instance)},
			team:   [][]sim.Step{{template(usage), services(viaKyma, "")}},
			want:   []string{"delete ServiceInstance shop/db"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := sim.New()
			shop, team := w.Add(object(app, "shop"), tc.shop...), w.Add(object(app, "team"))
			for _, steps := range tc.team {
				team.Steps = steps
				if err := w.Settle(); err != nil {
					t.Fatal(err)
				}
			}

			shop.Steps, team.Steps = []sim.Step{services(viaKyma, "")}, []sim.Step{services(viaDev, "")}
			plans, err := planFleet(w, shop, team)
			if err != nil {
				t.Fatal(err)
			}
			var got []string
			for _, c := range slices.Concat(plans[0].Changes, plans[1].Changes) {
				got = append(got, effectOf(c)...)
			}
			if diff := cmp.Diff(tc.want, got); diff != "" {
				t.Errorf("%s\n-want, +got:\n%s", tc.reason, diff)
			}
		})
	}
}
