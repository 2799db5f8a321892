package census

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/sim"
)

const (
	onProd        = "kymaClusterRef: {name: prod}, "
	instanceClaim = onProd + "forProvider: {namespace: shop, " + hanaPlan + "}"
)

func stackRows(owner, cluster string) []string {
	return []string{
		owner + " instance-admin " + cluster + " shop admin-api-access Orphan - Ready",
		owner + " instance-db " + cluster + " shop hana Delete Protected Ready",
		owner + " binding-admin " + cluster + " shop admin-api-access Delete - Ready",
		owner + " mapping-db " + cluster + " shop hana Delete - Ready",
	}
}

func TestRows(t *testing.T) {
	for name, tc := range map[string]struct {
		reason string
		play   func(w *world)
		want   []string
	}{
		"Remote": {
			reason: "A protected instance shows its entry's policy, and readers are no rows.",
			play:   func(w *world) { w.app("a", viaKyma+stack) },
			want:   stackRows("App/a", "kyma"),
		},
		"Local": {
			reason: "Resources in Crossplane's own cluster are rows too.",
			play:   func(w *world) { w.app("a", here+stack) },
			want:   stackRows("App/a", OwnCluster),
		},
		"Namespaced": {
			reason: "A mapping that is wrapped in an Object is one row.",
			play:   func(w *world) { w.app("team/a", viaKyma+stack) },
			want:   stackRows("TeamApp/team/a", "kyma"),
		},
		"Claims": {
			reason: "A binding shows the instance of another claim, and access checks are no rows.",
			play: func(w *world) {
				w.register()
				w.claim("KymaServiceInstance", "db", instanceClaim)
				w.claim("KymaServiceBinding", "app", onProd+"forProvider: {namespace: shop, serviceInstanceName: db}")
			},
			want: []string{
				"KymaServiceBinding/team/app binding-main prod shop hana Delete - Ready",
				"KymaServiceInstance/team/db instance-main prod shop hana Delete - Ready",
			},
		},
		"ProvisionedXR": {
			reason: "An XR that a class provisions serves the claim of the XR above it.",
			play: func(w *world) {
				w.Plane.Put(w.parse("{apiVersion: example.org/v1, kind: XClaim, metadata: {name: x, uid: x}, spec: {claimRef: {kind: ClassClaim, namespace: team, name: db}}}"))
				xr := w.app("a", viaKyma+justDB).Object
				xr.Set("metadata.labels["+kube.LabelClaimName+"]", "db")
				xr.Set("metadata.ownerReferences", w.parse("v: [{apiVersion: example.org/v1, kind: XClaim, name: x, uid: x, controller: true}]")["v"])
			},
			want: []string{"ClassClaim/team/db instance-db kyma shop hana Delete - Ready"},
		},
		"HandWritten": {
			reason: "What another function composes, or nobody, is no row.",
			play: func(w *world) {
				w.install(w.Plane)
				object := w.parse(`{apiVersion: kubernetes.crossplane.io/v1alpha2, kind: Object, spec: {forProvider: {manifest:
  {apiVersion: services.cloud.sap.com/v1, kind: ServiceInstance, metadata: {namespace: shop, name: old}, spec: {` + hanaPlan + `}}}}}`)
				xr := w.add("a", viaKyma+justDB)
				xr.Steps = append([]sim.Step{sim.Desire(map[string]sim.Object{"old": object})}, xr.Steps...)
				w.settle()
			},
			want: []string{"App/a instance-db kyma shop hana Delete - Ready"},
		},
		"Observed": {
			reason: "An entry with observeOnly shows what it sees.",
			play: func(w *world) {
				w.install(w.Kyma)
				w.app("a", viaKyma+"instances: {db: {observeOnly: true}}")
			},
			want: []string{"App/a instance-db kyma shop hand Observe - Ready"},
		},
		"TurnsToObserving": {
			reason: "The Object that was let go is no second row beside the reader.",
			play: func(w *world) {
				xr := w.app("a", viaKyma+justDB)
				xr.Steps = []sim.Step{w.step(viaKyma + "instances: {db: {observeOnly: true}}")}
				w.must(w.Round())
			},
			want: []string{"App/a instance-db kyma shop hana Observe - Ready"},
		},
		"Looking": {
			reason: "An Object that looks before it creates is no observer.",
			play: func(w *world) {
				w.add("a", viaKyma+"instances: {db: {"+hanaPlan+"}, kept: {"+hanaPlan+", deletionPolicy: Orphan}}")
				w.add("team/b", viaKyma+"instances: {other: {"+hanaPlan+"}}")
				w.must(w.Round())
			},
			want: []string{
				"App/a instance-db kyma shop hana Delete - Pending",
				"App/a instance-kept kyma shop hana Orphan - Pending",
				"TeamApp/team/b instance-other kyma shop hana - - Pending",
			},
		},
		"Imported": {
			reason: "An instance that was adopted says so.",
			play: func(w *world) {
				w.install(w.Kyma)
				w.app("a", viaKyma+"instances: {db: {serviceOfferingName: by, servicePlanName: hand, adopt: true}}")
			},
			want: []string{"App/a instance-db kyma shop hand Delete Imported Ready"},
		},
		"LocalOrphanOfADeletedXR": {
			reason: "It keeps its annotations, but no XR composes it.",
			play: func(w *world) {
				w.must(w.Delete(w.app("a", here+"instances: {db: {"+hanaPlan+", deletionPolicy: Orphan}}")))
				w.settle()
			},
		},
		"ObjectWithoutXR": {
			reason: "It still manages its instance, and would delete it.",
			play: func(w *world) {
				w.app("a", viaKyma+justDB).Composed()["instance-db"].Set("metadata.ownerReferences", nil)
			},
			want: []string{"- instance-db kyma shop hana Delete - Ready"},
		},
		"SameResourceName": {
			reason: "An instance that is being deleted may have the composition resource name of its successor.",
			play: func(w *world) {
				xr := w.app("a", here+justDB)
				w.Undeletable[shopDB] = "not now"
				w.edit(xr, here+noEntries)
				w.edit(xr, here+"instances: {db: {name: next, serviceOfferingName: a, servicePlanName: next}}")
			},
			want: []string{"App/a instance-db control-plane shop hana Delete - DeletionFailed", "App/a instance-db control-plane shop next Delete - Ready"},
		},
		"ControlledByASecret": {
			reason: "An owner reference must not make us read Secrets.",
			play: func(w *world) {
				w.app("a", here+justDB)
				w.Plane.Objects[shopDB].Set("metadata.ownerReferences", w.parse("v: [{apiVersion: v1, kind: Secret, name: s, uid: s, controller: true}]")["v"])
			},
			want: []string{"Secret/shop/s instance-db control-plane shop hana Delete - Ready"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			tc.play(w)
			wantTable(t, tc.reason, w.take(Filter{}).Rows, "OWNER ENTRY CLUSTER NAMESPACE PLAN POLICY PROTECTION STATE", tc.want)
		})
	}
}

func TestRowsInFull(t *testing.T) {
	w := newWorld(t)
	xr := w.app("a", viaKyma+stack)
	db, admin := w.Kyma.Objects[shopDB].Text("status.instanceID"), w.Kyma.Objects["ServiceInstance shop/admin"].Text("status.instanceID")
	mapping := w.Plane.All("InstanceMapping")[0].Text("metadata.name")
	row := func(r Row) Row {
		r.Composite, r.Cluster, r.Namespace = Resource{APIVersion: "example.org/v1", Kind: "App", Name: "a"}, "kyma", "shop"
		r.Offering, r.State = "hana-cloud", Ready
		r.Composed = Resource{APIVersion: "kubernetes.crossplane.io/v1alpha2", Kind: "Object", Name: xr.Composed()[r.Entry].Text("metadata.name")}
		if r.Mapping != nil {
			r.Composed = Resource(inventory.MappingKind.At("", mapping))
		}
		return r
	}
	want := []Row{
		row(Row{Kind: "ServiceInstance", Entry: "instance-admin", Name: "admin", Plan: "admin-api-access", InstanceID: admin, Policy: Orphan}),
		row(Row{Kind: "ServiceInstance", Entry: "instance-db", Name: "db", Plan: "hana", InstanceID: db, Policy: Delete, Protected: true}),
		row(Row{Kind: "ServiceBinding", Entry: "binding-admin", Name: "admin", Plan: "admin-api-access", InstanceID: admin, Policy: Delete}),
		row(Row{
			Kind: "InstanceMapping", Entry: "mapping-db", Name: mapping, Plan: "hana", InstanceID: db, Policy: Delete,
			Mapping: &inventory.MappingIDs{ServiceInstanceID: db, Platform: "kubernetes", PrimaryID: sim.ClusterID, SecondaryID: "shop"},
		}),
	}
	if diff := cmp.Diff(want, w.take(Filter{}).Rows, cmpopts.IgnoreFields(Row{}, "ClusterNames")); diff != "" {
		t.Errorf("-want, +got:\n%s", diff)
	}
}

func TestBindingShowsTheInstanceInItsStatus(t *testing.T) {
	w := newWorld(t)
	w.app("a", here+boundDB)
	w.Plane.Objects[shopApp].Set("status.instanceID", "earlier")
	wantTable(t, "Another instance has the name by now.", w.take(Filter{}).Rows[1:], "ENTRY PLAN INSTANCE-ID", []string{"binding-app - earlier"})
}

func TestClassClaim(t *testing.T) {
	w := newWorld(t)
	w.register()
	w.shipped("ClusterInstanceClass", "hana", strings.Join([]string{
		"provisioner: {services: {cluster: {kymaClusterRef: {name: prod}}, namespace: shop",
		"instances: {db: {" + hanaPlan + "}}, bindings: {app: {instance: db}}, publish: {binding: app}}}",
	}, ", "))
	w.claim("ClassClaim", "db", "classRef: {name: hana}")
	wantTable(t, "The terms and the published Secret are no rows.", w.take(Filter{Namespace: "team"}).Rows, "OWNER ENTRY CLUSTER STATE", []string{
		"ClassClaim/team/db instance-db prod Ready", "ClassClaim/team/db binding-app prod Ready",
	})
}
