package scenario

import (
	"context"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/functionkyma/function-kyma/internal/sim"
)

func addCRD(t testing.TB, w *sim.World, kind, plural string) sim.Object {
	t.Helper()
	return w.Plane.Put(parse(t, `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: `+plural+`.example.org}
spec:
  group: example.org
  names: {kind: `+kind+`, plural: `+plural+`}
  versions: [{name: v0}, {name: v1, served: true, storage: true}, {name: v2, served: true}]`))
}

func poolOfKind(t testing.TB, w *sim.World, kind string) *sim.XR {
	t.Helper()
	return addClass(t, w, "{pool: {group: example.org, kind: "+kind+", fieldSelector: metadata.name=one}}")
}

func TestAPoolFindsItsCRD(t *testing.T) {
	for kind, plural := range map[string]string{
		"Database": "databases", "Postgres": "postgres", "Gateway": "gateways", "Elasticsearch": "elasticsearches",
		"Analysis": "analyses", "Index": "indices", "Schema": "schemata", "Shelf": "shelves",
	} {
		t.Run(kind, func(t *testing.T) {
			w := sim.New()
			addCRD(t, w, kind, plural)
			w.Plane.Put(sim.Secret("pool", "one", map[string]string{"member": "one"}))
			w.Plane.Put(parse(t, "{apiVersion: example.org/v1, kind: "+kind+", metadata: {name: one, namespace: pool}, status: {binding: {name: one}}}"))
			class := poolOfKind(t, w, kind)
			run := class.Steps[0].Function
			class.Steps[0].Function = func(ctx context.Context, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
				rsp, err := run(ctx, req)
				for key, selector := range rsp.GetRequirements().GetResources() {
					if selector.GetKind() == "CustomResourceDefinition" && selector.GetMatchName() == "" {
						t.Errorf("asks for a list of CRDs, which can be large: %s", key)
					}
				}
				return rsp, err
			}
			settleReady(t, w, class, teamClaim(t, w, "ClassClaim", "db", "classRef: {name: class}"))
			if got := heldMembers(w); got != "one" {
				t.Errorf("want the claim to hold the member, got %q", got)
			}
		})
	}
}

func TestAPoolNamesTheLabelThatItsCRDLacks(t *testing.T) {
	w := sim.New()
	addCRD(t, w, "Persons", "persons") // It has the name that is tried first.
	crd := addCRD(t, w, "Person", "people")
	class := poolOfKind(t, w, "Person")
	settleWith(t, w, class, "PooledResourceNotFound", "servicebinding.io/provisioned-service=true")
	crd.Set("metadata.labels", sim.Object{"servicebinding.io/provisioned-service": "true"})
	settleReady(t, w, class)
	wantField(t, class.Object, "status.instanceType", "{group: example.org, kind: Person, version: v1}")
}

func TestAPoolSaysWhichPartOfItsKindIsWrong(t *testing.T) {
	w := sim.New()
	addCRD(t, w, "Postgres", "postgres")
	class := poolOfKind(t, w, "Postgres")
	editClass(t, class, "pool.version", "v0")
	settleWith(t, w, class, "PooledResourceNotFound", "postgres.example.org does not serve v0", "(v1, v2)")
	editClass(t, class, "pool.version", "v2")
	settleReady(t, w, class)
	editClass(t, class, "pool.group", "null")
	settleWith(t, w, class, "PooledResourceNotFound", "set group")
}
