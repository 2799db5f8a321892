package scenario

import (
	"encoding/base64"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/testing/protocmp"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/object"
	"github.com/functionkyma/function-kyma/internal/sim"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// A degradation takes one thing away from a request.
type degradation struct {
	name string
	// mayBeFatal is true if it can make an expression fail.
	mayBeFatal bool
	apply      func(*fnv1.RunFunctionRequest)
}

func conditionsAll(status, reason string) *structpb.Value {
	var all []map[string]string
	for _, kind := range []string{"Ready", "Synced", "Succeeded"} {
		all = append(all, map[string]string{"type": kind, "status": status, "reason": reason, "message": "it broke"})
	}
	return wire.Value(all)
}

// damages sets each path of a resource to the value, or removes it for nil.
var damages = []struct {
	path string
	to   *structpb.Value
}{
	{"status", nil},
	{"status", wire.Value("garbage")},
	{"status.conditions", nil},
	{"status.conditions", conditionsAll("False", "UpdateFailed")},
	{"status.conditions", conditionsAll("Unknown", "")},
	{"status.instanceID", nil},
	{"status.bindingID", nil},
	{"status.atProvider", nil},
	{"status.atProvider.manifest.status", nil},
	{"status.atProvider.manifest.status.instanceID", nil},
	{"status.atProvider.manifest.status.conditions", conditionsAll("False", "CreateFailed")},
	{"status.atProvider.manifest.data", nil},
	{"metadata.generation", wire.Value(99)},
}

func degradations(req *fnv1.RunFunctionRequest) []degradation {
	var all []degradation
	add := func(name string, apply func(*fnv1.RunFunctionRequest)) {
		all = append(all, degradation{name: name, apply: apply})
	}
	set := func(name, path string, to *structpb.Value, pick func(*fnv1.RunFunctionRequest) *fnv1.Resource) {
		keys := strings.Split(path, ".")
		if wire.Get(pick(req).GetResource(), keys...) == nil {
			return
		}
		add(name+" with a bad "+path, func(r *fnv1.RunFunctionRequest) {
			if resource := pick(r); resource != nil {
				resource.Resource = wire.With(resource.GetResource(), to, keys...)
			}
		})
	}

	for _, name := range slices.Sorted(maps.Keys(req.GetObserved().GetResources())) {
		pick := func(r *fnv1.RunFunctionRequest) *fnv1.Resource { return r.GetObserved().GetResources()[name] }
		add(name+" not observed", func(r *fnv1.RunFunctionRequest) { delete(r.GetObserved().GetResources(), name) })
		for _, d := range damages {
			set(name, d.path, d.to, pick)
		}
		for _, key := range slices.Sorted(maps.Keys(pick(req).GetConnectionDetails())) {
			add(name+" without the detail "+key, func(r *fnv1.RunFunctionRequest) { delete(pick(r).GetConnectionDetails(), key) })
			add(name+" with a garbled detail "+key, func(r *fnv1.RunFunctionRequest) {
				if details := pick(r).GetConnectionDetails(); key == "data" && details != nil {
					details[key] = []byte("map[" + sim.Canary)
				}
			})
		}
	}

	for _, key := range slices.Sorted(maps.Keys(req.GetRequiredResources())) {
		pick := func(r *fnv1.RunFunctionRequest) *fnv1.Resource {
			if items := r.GetRequiredResources()[key].GetItems(); len(items) > 0 {
				return items[0]
			}
			return nil
		}
		add(key+" not fetched", func(r *fnv1.RunFunctionRequest) { delete(r.GetRequiredResources(), key) })
		// An empty answer to a selector says that its targets have left the input.
		if !strings.Contains(key, "?") {
			add(key+" not found", func(r *fnv1.RunFunctionRequest) { r.RequiredResources[key] = &fnv1.Resources{} })
		}
		set(key, "data", nil, pick)
		for _, d := range damages {
			set(key, d.path, d.to, pick)
		}
	}

	xr := func(r *fnv1.RunFunctionRequest) *fnv1.Resource { return r.GetObserved().GetComposite() }
	set("the XR", "status", nil, xr)
	for _, key := range wire.Keys(wire.Struct(xr(req).GetResource(), "spec")) {
		set("the XR", "spec."+key, nil, xr)
		all[len(all)-1].mayBeFatal = true
	}
	return append(all, contextDegradations(req)...)
}

// contextDegradations takes away the whole context, and each part at any depth.
func contextDegradations(req *fnv1.RunFunctionRequest) []degradation {
	if len(req.GetContext().GetFields()) == 0 {
		return nil
	}
	all := []degradation{{name: "no context", apply: func(r *fnv1.RunFunctionRequest) { r.Context = nil }}}
	var walk func(s *structpb.Struct, path []string)
	walk = func(s *structpb.Struct, path []string) {
		for _, key := range wire.Keys(s) {
			part := append(slices.Clone(path), key)
			all = append(all, degradation{name: "no " + strings.Join(part, "."), apply: func(r *fnv1.RunFunctionRequest) {
				if wire.Get(r.GetContext(), part...) != nil {
					r.Context = wire.With(r.GetContext(), nil, part...)
				}
			}})
			walk(wire.Struct(s, key), part)
		}
	}
	walk(req.GetContext(), nil)
	return all
}

// readingContext is a settled XR whose input reads every value in its environment
// and context. No example reads either.
func readingContext(t *testing.T) *sim.XR {
	t.Helper()
	l := begin(t, app("shop"))
	l.xr.Context = withEnvironment(parse(t, "{cluster: kyma, db: {name: orders, memory: 32, policy: Orphan}, hdi: true}"))
	l.xr.Context["team"] = map[string]any{"namespace": "shop", "jobs": "batch"}
	l.becomes(`
cluster: {providerConfigRef: {name: "${{ environment.cluster }}"}}
namespace: ${{ context.team.namespace }}
instances:
  db:
    serviceOfferingName: hana-cloud
    servicePlanName: hana
    name: ${{ environment.db.name }}
    parameters: {memory: "${{ environment.db.memory }}"}
    deletionPolicy: ${{ environment.db.policy }}
  admin: {` + adminPlan + `}
  hdi: {` + hanaPlan + `, dependsOn: [mappings.db], when: "${{ environment.?hdi.orValue(false) }}"}
bindings:
  admin: {instance: admin}
  hdi: {instance: hdi}
mappings:
  db: {instance: db, adminBinding: admin, targetNamespace: "${{ context.team.?jobs.orValue('default') }}"}`).ready()
	// A later call also has the function's own note in its context.
	l.xr.Request.Context = l.xr.Context.Struct()
	return l.xr
}

// A degradation that the input never notices would test nothing.
func TestEachPartOfTheContextIsMissed(t *testing.T) {
	all := contextDegradations(readingContext(t).Request)
	if len(all) < 2 {
		t.Fatalf("want the whole context and its parts, got %d degradations", len(all))
	}
	for _, d := range all {
		// It takes a whole reconcile, as a fallback may lead to a further lookup.
		xr := readingContext(t)
		d.apply(xr.Request)
		xr.Context = xr.Request.GetContext().AsMap()
		if err := xr.Reconcile(); err != nil {
			t.Fatal(err)
		}
		if got, _ := xr.Why(); got != "InputNotFound" {
			t.Errorf("%s: want the reason InputNotFound, got %s", d.name, got)
		}
	}
}

// showsCanary finds the canary as it is, and in base64 at any offset.
func showsCanary(m proto.Message) bool {
	raw, _ := proto.Marshal(m)
	text := string(raw)
	for offset := range 3 {
		part := sim.Canary[offset:]
		if strings.Contains(text, base64.StdEncoding.EncodeToString([]byte(part[:len(part)/3*3]))) {
			return true
		}
	}
	return strings.Contains(text, sim.Canary)
}

// checkSafe checks a response against the one for the request at its best.
func checkSafe(t *testing.T, what string, req *fnv1.RunFunctionRequest, settled, rsp *fnv1.RunFunctionResponse) {
	t.Helper()
	public := proto.CloneOf(rsp)
	optedIn := strings.Contains(req.GetInput().String(), "allowPlaintext")
	for name, r := range rsp.GetDesired().GetResources() {
		if wire.String(r.GetResource(), "kind") == "Secret" || optedIn && showsCanary(settled.GetDesired().GetResources()[name]) {
			delete(public.GetDesired().GetResources(), name)
		}
	}
	if showsCanary(public) {
		t.Errorf("%s: a credential is outside a Secret", what)
	}
	if sim.Fatal(rsp) != "" {
		return
	}
	for name, observed := range req.GetObserved().GetResources() {
		was, now := settled.GetDesired().GetResources()[name].GetResource(), rsp.GetDesired().GetResources()[name].GetResource()
		if now == nil {
			t.Errorf("%s: %s is dropped", what, name)
			continue
		}
		// A failure may bring a nudge.
		now = wire.With(wire.With(now, nil, "metadata", "annotations", stored.AnnotationNudge), nil, object.InManifest("metadata", "annotations", stored.AnnotationNudge)...)
		// What is kept has the defaults that servers have added, and nothing else.
		value := structpb.NewStructValue
		if !wire.Covers(value(now), value(was)) || !wire.Covers(value(observed.GetResource()), value(now)) && !proto.Equal(was, now) {
			t.Errorf("%s: %s is changed: -settled, +now:\n%s", what, name, cmp.Diff(was.AsMap(), now.AsMap()))
		}
	}
}

// From the settled state of each example, and of an input that reads the context,
// every input is degraded in turn, and then several at once.
func TestDegradedInputsLoseNothing(t *testing.T) {
	requests := map[string]func(*testing.T) *fnv1.RunFunctionRequest{
		"context": func(t *testing.T) *fnv1.RunFunctionRequest { return readingContext(t).Request },
	}
	for _, name := range examples(t) {
		requests[name] = func(t *testing.T) *fnv1.RunFunctionRequest { return settledRequest(t, name) }
	}
	for name, request := range requests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f, best := newFunction(t), request(t)
			settled := respond(t, f, best)
			checkSafe(t, "nothing", best, settled, settled)

			all := degradations(best)
			for _, d := range all {
				tryDegraded(t, f, best, settled, d)
			}
			random := rand.New(rand.NewPCG(2, 7))
			for range 50 {
				random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
				tryDegraded(t, f, best, settled, all[:min(len(all), 2+random.IntN(6))]...)
			}
		})
	}
}

// tryDegraded applies some degradations to the request at its best, and checks the response.
func tryDegraded(t *testing.T, f function, best *fnv1.RunFunctionRequest, settled *fnv1.RunFunctionResponse, some ...degradation) {
	t.Helper()
	req, what, mayBeFatal := proto.CloneOf(best), "", false
	for _, d := range some {
		d.apply(req)
		what, mayBeFatal = what+"["+d.name+"]", mayBeFatal || d.mayBeFatal
	}
	rsp := respond(t, f, req)
	if fatal := sim.Fatal(rsp); fatal != "" && !mayBeFatal {
		t.Errorf("%s: waiting is never fatal: %s", what, fatal)
	}
	checkSafe(t, what, req, settled, rsp)
	if again, _ := f.RunFunction(t.Context(), req); !proto.Equal(rsp, again) {
		t.Errorf("%s: the same request gives another response:\n%s", what, cmp.Diff(rsp, again, protocmp.Transform()))
	}
	if t.Failed() {
		t.FailNow()
	}
}
