package stored

import (
	"testing"

	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/sim"
	"github.com/functionkyma/function-kyma/internal/wire"
)

func TestOwnerHoldsNothingGenerated(t *testing.T) {
	for name, tc := range map[string]struct{ reason, xr, want string }{
		"Cluster":    {"The API version may change.", "metadata: {name: shop, uid: u}", "App.example.org/shop"},
		"Namespaced": {"The namespace tells namesakes apart.", "metadata: {name: shop, namespace: a}", "App.example.org/a/shop"},
		"Claimed": {
			"A claim's XR has a generated name.",
			"metadata: {name: shop-x1}\nspec: {claimRef: {apiVersion: example.org/v1, kind: Claim, namespace: a, name: shop}}",
			"Claim.example.org/a/shop",
		},
		"Nested": {
			"So has an XR that another composes.",
			"metadata: {name: shop-x1, generateName: shop-, labels: {crossplane.io/composite: shop}, annotations: {crossplane.io/composition-resource-name: db}}",
			"App.example.org/shop/db",
		},
	} {
		objects, err := sim.Parse([]byte("apiVersion: example.org/v1\nkind: App\n" + tc.xr))
		if err != nil {
			t.Fatal(err)
		}
		xr := objects[0].Struct()
		if got := IdentityOf(xr, wire.Read[kube.Ref](wire.Struct(xr, "spec", "claimRef"))).Owner; got != tc.want {
			t.Errorf("%s: %s\nwant %q, got %q", name, tc.reason, tc.want, got)
		}
	}
}
