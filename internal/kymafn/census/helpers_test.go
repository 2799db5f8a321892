package census

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/functionkyma/function-kyma/internal/composer"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/sim"
)

// Parts of inputs.
const (
	viaKyma     = "cluster: {providerConfigRef: {name: kyma}}\nnamespace: shop\n"
	viaSecret   = "cluster: {kymaConnectionRef: {secretRef: {namespace: crossplane-system, name: prod-kubeconfig}}}\nnamespace: shop\n"
	here        = "namespace: shop\n"
	hanaPlan    = "serviceOfferingName: hana-cloud, servicePlanName: hana"
	justDB      = "instances: {db: {" + hanaPlan + "}}\n"
	protectedDB = "instances: {db: {" + hanaPlan + ", deletionProtection: true}}\n"
	boundDB     = justDB + "bindings: {app: {instance: db}}\n"
	noEntries   = "instances: {}\n"
	stack       = `
instances:
  db: {` + hanaPlan + `, deletionProtection: true}
  admin: {serviceOfferingName: hana-cloud, servicePlanName: admin-api-access, deletionPolicy: Orphan}
bindings: {admin: {instance: admin}}
mappings: {db: {instance: db, adminBinding: admin}}
`

	shopDB  = "ServiceInstance shop/db"
	shopApp = "ServiceBinding shop/app"
)

var sharedComposer = sync.OnceValues(composer.New)

// A world plays the real function, and serves its control plane as a Client.
type world struct {
	*sim.World
	t *testing.T

	// failures has the error of each list, by kind or by "kind in namespace".
	failures map[string]error
	// absent lists the kinds that are not installed.
	absent   []string
	requests []string
}

var errForbidden = apierrors.NewForbidden(schema.GroupResource{Resource: "these"}, "", errors.New("no rights"))

func newWorld(t *testing.T) *world {
	w := &world{World: sim.New(), t: t, failures: map[string]error{}}
	w.Plane.Objects["ConfigMap kyma-system/sap-btp-operator-config"].Set("data.CLUSTER_ID", "id-of-the-control-plane")
	w.Plane.Put(w.parse("{apiVersion: v1, kind: Namespace, metadata: {name: shop}}"))
	w.Plane.Put(sim.Secret("crossplane-system", "prod-kubeconfig", map[string]string{"kubeconfig": "users: [] # " + sim.Canary}))
	return w
}

// Kind knows the scope of those kinds that the tests use.
func (w *world) Kind(kind kube.Ref) (served, namespaced bool, err error) {
	namespaced = strings.Contains(kind.APIVersion, ".m.") || slices.Contains([]string{"ServiceInstance", "ServiceBinding", "ConfigMap", "Secret", "TeamApp"}, kind.Kind)
	return !slices.Contains(w.absent, kind.GroupKind()), namespaced, nil
}

// Select takes a selector that is the key of a label.
func (w *world) Select(_ context.Context, kind kube.Ref, selector string) ([]sim.Object, error) {
	request := strings.TrimSuffix(kind.GroupKind()+" in "+kind.Namespace, " in ")
	if w.requests = append(w.requests, request); w.failures[request] != nil {
		return nil, fmt.Errorf("cannot list %s: %w", kind.GroupKind(), w.failures[request])
	}
	return slices.DeleteFunc(w.Plane.All(kind.Kind), func(o sim.Object) bool {
		return o.Text("apiVersion") != kind.APIVersion || kind.Namespace != "" && o.Text("metadata.namespace") != kind.Namespace ||
			selector != "" && o.Map("metadata.labels")[selector] == nil
	}), nil
}

func (w *world) Get(_ context.Context, ref kube.Ref) (sim.Object, error) {
	w.requests = append(w.requests, ref.String())
	return w.Plane.Objects[ref.String()], w.failures[ref.String()]
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) parse(text string) sim.Object {
	w.t.Helper()
	objects, err := sim.Parse([]byte(text))
	w.must(err)
	return objects[0]
}

// step returns a step of the function. An empty input is none, as for a shipped kind.
func (w *world) step(input string) sim.Step {
	w.t.Helper()
	c, err := sharedComposer()
	w.must(err)
	step := sim.Step{Function: func(_ context.Context, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
		return c.Respond(req, time.Date(2026, time.June, 1, 0, 0, 0, 0, time.UTC), time.Minute), nil
	}}
	if input != "" {
		step.Input = w.parse("apiVersion: kyma.fn.crossplane.io/v1beta1\nkind: Services\n" + input)
	}
	return step
}

// add adds an App, or a TeamApp for a name such as "team/app", and plays no round.
func (w *world) add(name, input string) *sim.XR {
	w.t.Helper()
	identity := "kind: App, metadata: {name: " + name + "}"
	if namespace, name, namespaced := strings.Cut(name, "/"); namespaced {
		identity = "kind: TeamApp, metadata: {namespace: " + namespace + ", name: " + name + "}"
	}
	return w.Add(w.parse("{apiVersion: example.org/v1, "+identity+", spec: {}}"), w.step(input))
}

// app is add, and plays until nothing changes.
func (w *world) app(name, input string) *sim.XR {
	w.t.Helper()
	xr := w.add(name, input)
	w.settle()
	return xr
}

func (w *world) edit(xr *sim.XR, input string) {
	w.t.Helper()
	xr.Steps = []sim.Step{w.step(input)}
	w.settle()
}

// shipped adds a resource of a shipped kind, and settles.
func (w *world) shipped(kind, name, spec string) *sim.XR {
	w.t.Helper()
	xr := w.Add(w.parse("{apiVersion: kyma.fn.crossplane.io/v1alpha1, kind: "+kind+", metadata: {name: "+name+", generation: 1}, spec: {"+spec+"}}"), w.step(""))
	w.settle()
	return xr
}

// claim adds a claim in the namespace team, and the XR that Crossplane would make of it.
func (w *world) claim(kind, name, spec string) *sim.XR {
	w.t.Helper()
	kindOfClaim := "apiVersion: kyma.fn.crossplane.io/v1alpha1, kind: " + kind
	w.Plane.Put(w.parse("{" + kindOfClaim + ", metadata: {namespace: team, name: " + name + "}}"))
	return w.shipped("X"+kind, name+"-x1", "claimRef: {"+kindOfClaim+", namespace: team, name: "+name+"}, "+spec)
}

// register adds the KymaCluster prod, for the kubeconfig that viaSecret names.
func (w *world) register() {
	w.t.Helper()
	w.shipped("KymaCluster", "prod", "kymaConnectionRef: {secretRef: {name: prod-kubeconfig}}, grants: [{claimNamespaces: [team], namespaces: [shop]}]")
}

// install makes shop/db by hand.
func (w *world) install(c *sim.Cluster) {
	w.t.Helper()
	c.Install(w.parse("{apiVersion: services.cloud.sap.com/v1, kind: ServiceInstance, metadata: {namespace: shop, name: db}, spec: {serviceOfferingName: by, servicePlanName: hand}}"))
	w.Act()
	w.Act()
}

func (w *world) settle() {
	w.t.Helper()
	w.must(w.Settle())
	for _, xr := range w.XRs {
		if fatal := sim.Fatal(xr.Response); fatal != "" {
			w.t.Fatal(fatal)
		}
	}
}

// until plays rounds up to the first after which a condition holds.
func (w *world) until(holds func() bool) {
	w.t.Helper()
	for round := 0; !holds(); round++ {
		if round == 50 {
			w.t.Fatal("the condition never holds")
		}
		w.must(w.Round())
	}
}

// take fails the test if a Secret is read, or a credential is in the Census.
func (w *world) take(f Filter) Census {
	w.t.Helper()
	w.requests = nil
	found, err := Take(w.t.Context(), w, f)
	w.must(err)
	var text strings.Builder
	w.must(WriteJSON(&text, found.Rows))
	if strings.Contains(text.String(), sim.Canary) || slices.ContainsFunc(w.requests, func(r string) bool { return strings.HasPrefix(r, "Secret") }) {
		w.t.Errorf("want no credential and no request for a Secret, got %q and:\n%s", w.requests, &text)
	}
	return found
}

// wantTable compares some columns of the table, each line's joined by a space.
func wantTable(t *testing.T, reason string, rows []Row, heading string, want []string) {
	t.Helper()
	var got []string
	for _, row := range rows {
		var cells []string
		for column := range strings.FieldsSeq(heading) {
			cells = append(cells, row.cells()[slices.Index(columns, column)])
		}
		got = append(got, strings.Join(cells, " "))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s\n%s: -want, +got:\n%s", reason, heading, diff)
	}
}
