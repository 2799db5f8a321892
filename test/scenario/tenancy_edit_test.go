package scenario

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/proto"

	"github.com/functionkyma/function-kyma/internal/sim"
)

// A team may edit what its claim delivers into its namespace, and with that the
// annotation by which Crossplane tells the claim's resources apart.

// ownCopy sorts last, and so wins a name that two resources have.
const ownCopy = "deliveries: {copy: {secret: {name: zz}}}"

func TestACopyCannotTakeAnotherResourcesPlace(t *testing.T) {
	eachForm(t, testACopyCannotTakeAnotherResourcesPlace)
}

func testACopyCannotTakeAnotherResourcesPlace(t *testing.T, in form) {
	w, _ := in.production("databases")
	shipped(t, w, load(t, root, "example/catalog/hdi-container.yaml")[0])
	xr := teamClaim(t, w, "ClassClaim", "db", "classRef: {name: hdi-container}, "+ownCopy)
	settleReady(t, w, xr)
	xr = behind(w, xr)

	for _, name := range slices.Sorted(maps.Keys(xr.Composed())) {
		req := proto.CloneOf(xr.Request)
		impostor := w.Plane.Objects["Secret team-a/zz"].Copy()
		delete(req.GetObserved().GetResources(), impostor.Text(sim.ResourceName))
		impostor.Set(sim.ResourceName, name)
		req.GetObserved().GetResources()[name] = &fnv1.Resource{Resource: impostor.Struct()}

		// Crossplane gives what is desired the name and namespace of what it observes.
		desired := respond(t, sharedFunction(t), req).GetDesired().GetResources()
		if r := desired[name]; r != nil {
			got := sim.Object(r.GetResource().AsMap())
			if got.Text("kind") != "Secret" || strings.Contains(fmt.Sprintf("%s", got.Data()), "client-of-hana-admin") {
				t.Errorf("as %s, the team's Secret turns into %v", name, got)
			}
		}
		for _, r := range desired {
			if got := sim.Object(r.GetResource().AsMap()); got.Text("spec.forProvider.adminCredentialsSecretRef.namespace") == "team-a" {
				t.Errorf("as %s, the team's Secret is read by %s", name, got.Key())
			}
		}
	}
}

func TestACopyIsNeitherTermsNorLock(t *testing.T) { eachForm(t, testACopyIsNeitherTermsNorLock) }

func testACopyIsNeitherTermsNorLock(t *testing.T, in form) {
	const foreign = "{apiVersion: v1, kind: Secret, namespace: other, name: theirs}"
	for name, edit := range map[string]func(*sim.XR, sim.Object){
		"Terms": func(_ *sim.XR, o sim.Object) {
			o.Set(sim.ResourceName, "terms")
			o.Set("data[terms.json]", `{"schema": {"type": "object"}, "bound": true, "services": {"publish": {"binding": "a"},
				"deliveries": {"a": {"secretRef": {"namespace": "other", "name": "theirs"}, "secret": {"name": "taken"}}}, "bindings": {"a": {"observeOnly": true}}}}`)
		},
		"Lock": func(xr *sim.XR, o sim.Object) {
			for name, lock := range xr.Composed() {
				if strings.HasPrefix(name, "pool-") {
					o.Set(sim.ResourceName, name)
					o.Set("metadata.annotations[kyma.fn.crossplane.io/entry]", "class")
					o.Set("metadata.labels", lock.Get("metadata.labels"))
					o.Set("data", parse(t, foreign))
				}
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			w, _, _ := poolOf(t, 1, 0)
			in.world(w)
			w.Plane.Put(sim.Secret("other", "theirs", map[string]string{"member": "theirs"}))
			xr := teamClaim(t, w, "ClassClaim", "db", "classRef: {name: class}, deliveries: {copy: {configMap: {name: zz}}}")
			settleReady(t, w, xr)

			copied := w.Plane.Objects["ConfigMap team-a/zz"]
			edit(behind(w, xr), copied)
			settle(t, w)
			if got := heldMembers(w); got != "db-0" {
				t.Errorf("want the team to have only its member, got %q", got)
			}
			settleWith(t, w, xr, "InvalidInput", "ConfigMap team-a/zz has the composition resource name", "delete it")

			delete(w.Plane.Objects, copied.Key())
			settleReady(t, w, xr)
		})
	}
}
