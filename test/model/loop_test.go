package model

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/functionkyma/function-kyma/internal/sim"
)

// A tenancy is an XR whose input has an instance, a binding, a mapping and a copy for each
// tenant, and what its user means by it.
type tenancy struct {
	*rand.Rand
	world *sim.World
	xr    *sim.XR
	form  loopForm
	told  []string

	// tenants are those that are meant now, and loss is what has become of their collection.
	tenants []string
	loss    loss
	// safety is the field that keeps the instance of the tenant keeper, or is empty.
	safety string
	// provisioned is true once the function has been shown that instance as ready. Protection starts then.
	provisioned bool
	// left has the tenants that a collection has lacked which could be relied on.
	left map[string]bool
	// returned has, by name, the Objects whose tenant came back while they were deleting their
	// resource. That may stop the deletion. An Object is taken out once it can delete again.
	returned map[string]sim.Object
	fault    string
}

const keeper = "a"

// A loopForm is a way to write a collection.
type loopForm struct {
	fields string
	// data makes the value at ROOT.tenants. Hollow is that with the tenants' contents gone.
	data   func(tenants []string) any
	hollow any
	// byKeys is true for a map, which cannot be relied on to lack a key where it may be half there.
	byKeys bool
	root   root
}

func names(tenants []string) any {
	list := []any{}
	for _, name := range tenants {
		list = append(list, name)
	}
	return list
}

func records(tenants []string) any {
	list := []any{}
	for _, name := range tenants {
		list = append(list, map[string]any{"name": name})
	}
	return list
}

func byName(tenants []string) any {
	all := map[string]any{}
	for _, name := range tenants {
		all[name] = true
	}
	return all
}

var loopForms = []loopForm{
	{fields: `forEach: "${{ ROOT.tenants }}"`, data: names},
	{fields: `forEach: "${{ ROOT.?tenants }}"`, data: names},
	{fields: `forEach: "${{ ROOT.?tenants.orValue([]) }}"`, data: names},
	{fields: `forEach: "${{ ROOT.?tenants.orValue(['spare']) }}"`, data: names},
	{fields: `forEach: "${{ ROOT.tenants }}", when: "${{ has(ROOT.tenants) }}"`, data: names},
	{fields: `forEach: "${{ ROOT.tenants }}", key: "${{ each.value.name }}"`, data: records, hollow: []any{emptyMap}},
	{fields: `forEach: "${{ ROOT.tenants }}", key: "${{ each.value.?name.orValue('spare') }}"`, data: records, hollow: []any{emptyMap}},
	{fields: `forEach: "${{ ROOT.tenants.filter(t, has(t.name)).map(t, t.name) }}"`, data: records, hollow: []any{emptyMap}},
	{fields: `forEach: "${{ ROOT.tenants }}"`, data: byName, hollow: emptyMap, byKeys: true},
}

// Tenants come and go in any order, while their collection and their cluster go missing.
func TestModelOfLoops(t *testing.T) {
	f := function(t)
	for seed := *first; seed < *first+*count/10 && (*survey || !t.Failed()); seed++ {
		y := newTenancy(seed, f)
		if y.run(); y.fault != "" {
			t.Errorf("Seed %d: %s, after:\n%s", seed, y.fault, strings.Join(y.told, "\n"))
		}
	}
}

func newTenancy(seed int, f sim.Function) *tenancy {
	y := &tenancy{Rand: rand.New(rand.NewPCG(uint64(seed), 2)), world: sim.New(), left: map[string]bool{}, returned: map[string]sim.Object{}}
	y.form = loopForms[y.IntN(len(loopForms))]
	y.form.root = []root{spec, environment, environment, status}[y.IntN(4)]
	y.safety = []string{"", `deletionPolicy: "${{ each.key == 'a' ? 'Orphan' : 'Delete' }}"`, `deletionProtection: "${{ each.key == 'a' }}"`}[y.IntN(3)]
	y.world.Plane.Put(object("{apiVersion: v1, kind: Namespace, metadata: {name: shop}}"))
	y.world.Plane.Put(sim.Secret("shop", "vault", map[string]string{
		"credentials": `{"baseurl": "api.example.org", "uaa": {"url": "https://uaa.example.org", "clientid": "admin", "clientsecret": "` + sim.Canary + `"}}`,
	}))
	y.world.OnDelete = y.judge

	loop := strings.ReplaceAll(y.form.fields, "ROOT", string(y.form.root))
	input := fmt.Sprintf(`
apiVersion: kyma.fn.crossplane.io/v1beta1
kind: Services
cluster: %s
namespace: shop
instances: {db: {%s, %s, %s%s}}
bindings: {db: {instance: db}}
deliveries: {db: {binding: db, secret: {namespace: shop, name: "copy-${{ each.key }}"}}}
mappings: {db: {%[2]s, serviceInstanceID: central-id, adminCredentialsSecretRef: {namespace: shop, name: vault}, targetNamespace: "db-${{ each.key }}"}}`,
		[]string{"{}", "{providerConfigRef: {name: kyma}}"}[seed&1], loop, aPlan, []string{"", `name: "db-${{ each.key }}", `}[y.IntN(2)], y.safety)
	xr := object("{apiVersion: example.org/v1, kind: App, metadata: {name: shop}}")
	if seed&2 != 0 {
		xr.Set("metadata.namespace", "shop")
	}
	y.xr, y.told = y.world.Add(xr, sim.Step{Function: f, Input: object("%s", input)}), []string{string(sim.Print(xr)), input}
	return y
}

func (y *tenancy) fail(format string, args ...any) {
	if y.fault == "" {
		y.fault = fmt.Sprintf(format, args...)
	}
}

// reliable reports whether the function can know that a tenant has left.
func (y *tenancy) reliable() bool {
	return y.loss == intact && (y.form.root == spec || !y.form.byKeys)
}

func (y *tenancy) run() {
	for range 6 {
		y.edit()
		y.play([]int{1, 2, 3, 5, 8, 20}[y.IntN(6)])
	}
	y.loss, y.world.Kyma.Failure = intact, ""
	y.play(untilSettled)
	y.checkOutcome()

	// Order means nothing.
	y.world.Record = nil
	slices.Reverse(y.tenants)
	if y.play(3); y.world.Record != nil {
		y.fail("another order calls BTP: %s", y.world.Record)
	}
}

func (y *tenancy) edit() {
	for range y.IntN(3) {
		name := []string{keeper, "b", "c", "d"}[y.IntN(4)]
		if i := slices.Index(y.tenants, name); i >= 0 {
			y.tenants = slices.Delete(y.tenants, i, i+1)
		} else {
			y.tenants = slices.Insert(y.tenants, y.IntN(len(y.tenants)+1), name)
		}
	}
	if y.loss, y.world.Kyma.Failure = intact, ""; y.form.root != spec {
		y.loss = []loss{intact, intact, intact, absent, hollowed, null}[y.IntN(6)]
	}
	if y.IntN(6) == 0 {
		y.world.Kyma.Failure = "observe failed: dial tcp: connection refused"
	}
}

func (y *tenancy) play(rounds int) {
	data := map[string]any{"region": "eu"}
	switch {
	case y.loss == intact:
		data["tenants"] = y.form.data(y.tenants)
	case y.loss == null:
		data["tenants"] = nil
	case y.loss == hollowed && y.form.hollow != nil:
		data["tenants"] = y.form.hollow
	}
	for _, name := range []string{keeper, "b", "c", "d", "spare"} {
		y.left[name] = y.left[name] || y.reliable() && !slices.Contains(y.tenants, name)
	}
	y.told = append(y.told, fmt.Sprintf("%s is meant, %s has %v, the cluster says %q, for %d rounds", y.tenants, y.form.root, data, y.world.Kyma.Failure, rounds))
	r := rendering{scene: &scene{}, data: map[root]sim.Object{spec: {}, environment: {}, pipeline: {}, status: {}}}
	r.data[y.form.root] = data
	y.xr.Context = r.context()
	for range rounds {
		r.fill(y.xr.Object)
		y.provisioned = y.provisioned || y.xr.Composed()["instance-db["+keeper+"]"].Condition("Ready").Text("status") == "True"
		going := y.going()
		if err := y.world.Round(); err != nil {
			y.fail("a reconcile fails: %v", err)
		} else if fatal := sim.Fatal(y.xr.Response); fatal != "" {
			y.fail("%s", fatal)
		}
		y.noteReturns(going)
		if written, removed := y.world.Changes(); len(written)+removed == 0 {
			return
		}
	}
	if rounds == untilSettled {
		y.fail("the world never settles")
	}
}

// going returns the Objects that are deleting their resource.
func (y *tenancy) going() []sim.Object {
	return slices.DeleteFunc(y.world.Plane.All("Object"), func(o sim.Object) bool {
		_, armed := sim.Policies(o)
		return !armed || !o.Deleting()
	})
}

func (y *tenancy) noteReturns(going []sim.Object) {
	for name, o := range y.xr.Composed() {
		if _, armed := sim.Policies(o); armed && !o.Deleting() {
			delete(y.returned, name)
		}
	}
	listed := y.tenants
	if y.loss != intact {
		listed = []string{"spare"}
	}
	for _, o := range going {
		name := o.Text(sim.ResourceName)
		if tenant, _ := tenantOf(o); slices.Contains(listed, tenant) && y.xr.Response.GetDesired().GetResources()[name] != nil {
			y.returned[name] = o
		}
	}
}

// mayKeep counts the resources in BTP that may outlast a tenant.
func (y *tenancy) mayKeep(tenant string) int {
	kinds := map[string]bool{}
	for _, o := range y.returned {
		if name, _ := tenantOf(o); name == tenant && sim.ManifestOf(o).Text("apiVersion") != "v1" {
			kinds[sim.ManifestOf(o).Text("kind")] = true
		}
	}
	if kinds["ServiceBinding"] || tenant == keeper && y.safety != "" {
		kinds["ServiceInstance"] = true
	}
	return len(kinds)
}

func tenantOf(o sim.Object) (name string, isItem bool) {
	_, name, isItem = strings.Cut(strings.TrimSuffix(o.Text("metadata.annotations[kyma.fn.crossplane.io/entry]"), "]"), "[")
	return name, isItem
}

// judge lets Crossplane drop what an item has only while its tenant has surely left.
func (y *tenancy) judge(_ *sim.Cluster, o sim.Object) {
	if o.Key() == "ServiceInstance shop/db-"+keeper && (strings.Contains(y.safety, "Orphan") || y.safety != "" && y.provisioned) {
		y.fail("%s is deleted in spite of %s", o.Key(), y.safety)
	}
	name, isItem := tenantOf(o)
	// A mapping that an Object wraps goes after that, and the admin credentials are for all mappings.
	if !isItem || sim.Controller(o) == "" || strings.HasSuffix(o.Text("kind"), "Usage") || strings.Contains(o.Text(sim.ResourceName), "-of-") {
		return
	}
	if !y.reliable() || slices.Contains(y.tenants, name) {
		y.fail("%s is deleted, though its tenant has not surely left", o.Text(sim.ResourceName))
	}
}

// checkOutcome checks that each tenant that is meant has all its resources, and no other any.
func (y *tenancy) checkOutcome() {
	exists := map[string]int{}
	for _, call := range y.world.Record {
		verb, what, _ := strings.Cut(call, " ")
		name := what[strings.LastIndex(what, "/db-")+len("/db-"):]
		exists[name] += map[string]int{"create": 1, "delete": -1}[verb]
		if verb != "create" && !y.left[name] {
			y.fail("BTP saw %s, though that tenant never left", call)
		}
	}
	const perTenant = 3
	for _, name := range slices.Concat(y.tenants, slices.Sorted(maps.Keys(exists))) {
		switch meant := slices.Contains(y.tenants, name); {
		case meant && (exists[name] != perTenant || y.world.Plane.Objects["Secret shop/copy-"+name] == nil):
			y.fail("the tenant %s lacks something: BTP saw %s", name, y.world.Record)
		case !meant && y.reliable() && exists[name] > y.mayKeep(name):
			y.fail("the tenant %s has left, and still has something: BTP saw %s", name, y.world.Record)
		}
	}
	if reason, message := y.xr.Why(); reason != "Available" && y.reliable() && (reason != "DeletionProtected" || slices.Contains(y.tenants, keeper)) {
		y.fail("the XR reports %s: %s", reason, message)
	}
}
