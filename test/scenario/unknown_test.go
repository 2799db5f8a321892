package scenario

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/functionkyma/function-kyma/internal/sim"
)

// everyChoice has what the examples lack: each alternative, and each field on
// which the checks of another depend.
const everyChoice = `
cluster: {providerConfigRef: {name: kyma}}
instances:
  db: {namespace: shop, ` + hanaPlan + `, parametersFrom: [{secretKeyRef: {name: a, key: b}}]}
  read: {namespace: shop, observeOnly: true}
  long: {namespace: shop, ` + hanaPlan + `, name: ` + longName + `, externalName: short}
bindings:
  db: {instance: db, credentialsRotationPolicy: {enabled: true}}
  named: {namespace: shop, serviceInstanceName: db, serviceInstanceNamespace: shop}
  read: {namespace: shop, observeOnly: true}
mappings:
  id: {serviceInstanceID: a, targetNamespace: shop, ` + fromVault + `}
  all: {btpServiceInstanceRef: {name: a}, allNamespaces: true, adminBindingRef: {name: a, namespace: shop}}
  ref: {serviceInstanceRef: {name: a, namespace: shop}, adminBinding: db}
  org: {serviceInstanceID: a, cloudFoundry: {orgRef: {name: a}, spaceID: a}, adminBinding: db}
  sub: {serviceInstanceID: a, subaccount: {ref: {name: a}}, adminBinding: db}
deliveries:
  secret: {secretRef: {name: a, namespace: shop}, allowPlaintext: true, secret: {name: a, namespace: jobs, cluster: {providerConfigRef: {name: b}}}}
  spread: {binding: db, allowPlaintext: true, secret: {name: b, namespace: jobs, clusterSelector: {matchLabels: {a: b}}}}
  plain: {binding: db, allowPlaintext: true, keys: {PASSWORD: password}, configMap: {name: a, namespace: shop}}
  values: {binding: db, allowPlaintext: true, into: {resource: chart, values: {spec.password: password}}}
`

const longName = "a-name-that-is-valid-in-a-cluster-but-has-more-than-the-one-hundred-characters-that-a-name-in-btp-may-have"

// Waiting is never fatal: a field that an expression can yield may also be unknown.
func TestAnyFieldMayBeUnknown(t *testing.T) {
	type job struct{ xr, input sim.Object }
	jobs := []job{{app("shop"), services(t, everyChoice).Input}, {inNamespace(app("shop"), "shop"), services(t, everyChoice).Input}}
	for _, name := range examples(t) {
		_, xr := example(t, name)
		if step := xr.Steps[len(xr.Steps)-1]; step.Input != nil {
			jobs = append(jobs, job{xr.Object, step.Input})
		}
	}
	f := newFunction(t)
	for _, j := range jobs {
		fatal := func(input, context sim.Object) string {
			req := firstRequest(j.xr, input)
			req.Context = context.Struct()
			return sim.Fatal(respond(t, f, req))
		}
		if got := fatal(j.input, nil); got != "" {
			t.Fatal(got)
		}
		for _, path := range pathsIn("", map[string]any(j.input)) {
			input, value := j.input.Copy(), j.input.Get(path)
			input.Set(path, "${{ environment.value }}")
			if strings.Contains(fmt.Sprint(value), "${{") || fatal(input, withEnvironment(sim.Object{"value": value})) != "" {
				continue
			}
			if got := fatal(input, nil); got != "" {
				t.Errorf("with %s unknown: %s", path, got)
			}
		}
	}
}

func pathsIn(parent string, v any) (paths []string) {
	children := map[string]any{}
	switch v := v.(type) {
	case map[string]any:
		for key, child := range v {
			children[parent+"["+key+"]"] = child
		}
	case []any:
		for i, child := range v {
			children[fmt.Sprintf("%s[%d]", parent, i)] = child
		}
	}
	for _, path := range slices.Sorted(maps.Keys(children)) {
		paths = append(append(paths, path), pathsIn(path, children[path])...)
	}
	return paths
}
