package engine

import (
	"testing"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/yaml"

	"github.com/functionkyma/function-kyma/internal/document"
	"github.com/functionkyma/function-kyma/internal/expr"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reply"
	"github.com/functionkyma/function-kyma/internal/wire"
)

func setUp(t *testing.T, text string) (*Engine, *plan.Plan, *structpb.Struct) {
	t.Helper()
	g, err := New()
	if err != nil {
		t.Fatal(err)
	}
	input := &structpb.Struct{}
	if err := yaml.Unmarshal([]byte(text), input); err != nil {
		t.Fatal(err)
	}
	return g, plan.New(&fnv1.RunFunctionRequest{}, time.Time{}), input
}

func TestRunEvaluatesOnlyWhatIsNoData(t *testing.T) {
	const source = "${{ parameters.size }}"
	for literal, want := range map[bool]string{false: "large", true: source} {
		g, p, input := setUp(t, `
cluster: {providerConfigRef: {name: kyma}}
namespace: shop
instances: {a: {serviceOfferingName: b, servicePlanName: "`+source+`"}}
status: {size: "`+source+`"}`)
		g.Run(p, input, Options{
			Options:   document.Options{Literal: literal},
			Variables: map[string]*structpb.Value{expr.Parameters: wire.Value(map[string]string{"size": "large"})},
		})
		desired := reply.To(&fnv1.RunFunctionRequest{}, p, reply.Options{MaxRequest: 1 << 20}).Response.GetDesired()
		got := []string{
			wire.String(desired.GetResources()["instance-a"].GetResource(), "spec", "forProvider", "manifest", "spec", "servicePlanName"),
			wire.String(desired.GetComposite().GetResource(), "status", "size"),
		}
		if diff := cmp.Diff([]string{want, want}, got); diff != "" {
			t.Errorf("literal %t: %s: -want, +got:\n%s", literal, p.Faults, diff)
		}
	}
}

func TestCheckEvaluatesNothing(t *testing.T) {
	g, p, input := setUp(t, `{pollInterval: daily, instances: {a: {name: "${{ 1 / 0 }}", serviceOfferingName: "${{ xr.spec.no }}"}}}`)
	g.Check(p, input, Options{Options: document.Options{Path: field.NewPath("services")}})
	want := `services.instances.a.servicePlanName: is required; services.pollInterval: "daily" is not a duration: use the units s, m and h, as in 720h for 30 days`
	if diff := cmp.Diff(want, p.Faults.String()); diff != "" {
		t.Errorf("-want, +got:\n%s", diff)
	}
}
