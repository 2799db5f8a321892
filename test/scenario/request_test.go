package scenario

import (
	"sync"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/testing/protocmp"

	"github.com/functionkyma/function-kyma/internal/sim"
)

func TestConcurrentRequests(t *testing.T) {
	shared := newFunction(t)
	var all sync.WaitGroup
	start := make(chan struct{})
	for _, name := range examples(t) {
		req := settledRequest(t, name)
		want := respond(t, newFunction(t), req)
		for range 4 {
			all.Go(func() {
				<-start
				for range 5 {
					if got, err := shared.RunFunction(t.Context(), req); err != nil || !proto.Equal(want, got) {
						t.Errorf("%s gets another response beside other requests: %v", name, err)
					}
				}
			})
		}
	}
	close(start)
	all.Wait()
}

func TestOtherStepsPassThrough(t *testing.T) {
	req := settledRequest(t, "cap-app")
	// A plain manifest is not ours without wrap, whatever it holds.
	theirs := &fnv1.Resource{
		Resource:          parse(t, `{apiVersion: services.cloud.sap.com/v1, kind: ServiceInstance, spec: {odd: [null, {}, "${{ 1 }}"]}}`).Struct(),
		Ready:             fnv1.Ready_READY_FALSE,
		ConnectionDetails: map[string][]byte{"a": {0xff}},
	}
	req.Meta = &fnv1.RequestMeta{Tag: "tag"}
	req.Context = parse(t, `{example.org/theirs: {a: [1, "2"]}}`).Struct()
	req.Desired = &fnv1.State{
		Resources: map[string]*fnv1.Resource{"theirs": theirs},
		Composite: &fnv1.Resource{Resource: parse(t, `{metadata: {labels: {a: b}}, status: {theirs: 1}}`).Struct(), ConnectionDetails: map[string][]byte{"b": {1}}},
	}
	rsp := respond(t, sharedFunction(t), req)

	composite := proto.CloneOf(rsp.GetDesired().GetComposite())
	ours := composite.GetResource().GetFields()["status"].GetStructValue().GetFields()
	delete(ours, "databaseID")
	delete(ours, "databaseSecret")
	want := []any{"tag", theirs, req.GetContext(), req.GetDesired().GetComposite(), 0}
	got := []any{rsp.GetMeta().GetTag(), rsp.GetDesired().GetResources()["theirs"], rsp.GetContext(), composite, len(rsp.GetResults())}
	if diff := cmp.Diff(want, got, protocmp.Transform()); diff != "" {
		t.Errorf("-want, +got:\n%s", diff)
	}
}

func TestValuesSurvive(t *testing.T) {
	const values = `{validity: 2592000, big: 9007199254740991, ratio: 0.25, id: "007", "off": false, zero: 0, text: "", list: [], map: {}, none: null,
		CamelCase: {a.b/c: [[1], {x: ü}]}, foreign: ["${namespace}/*", $XSAPPNAME.User, "{{ .credentials }}"]}`
	xr := app("shop")
	xr.Set("spec.values", parse(t, values))
	xr.Set("spec.code", "${{ xr.metadata.name }}")

	cases := map[string]struct{ reason, parameters, want string }{
		"Written":    {"What is written out arrives as it is.", values, values},
		"Computed":   {"So does what an expression reads.", `"${{ xr.spec.values }}"`, values},
		"FromTheXR":  {"A value of the XR is never evaluated.", `{a: "${{ xr.spec.code }}", b: "-${{ xr.spec.code }}"}`, `{a: "${{ xr.metadata.name }}", b: "-${{ xr.metadata.name }}"}`},
		"TheEscape":  {"The escape yields the literal text.", `{a: "$${{ secrets.x }}"}`, `{a: "${{ secrets.x }}"}`},
		"NoneAtAll":  {"An empty map stays.", `{}`, `{}`},
		"IntoString": {"A number in text has no exponent.", `{a: "${{ xr.spec.values.validity }}s"}`, `{a: 2592000s}`},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			w := sim.New()
			settleReady(t, w, w.Add(xr, services(t, onKyma+"instances: {a: {"+anOffering+", shared: false, customTags: [], parameters: "+tc.parameters+"}}")))
			got := w.Kyma.Objects["ServiceInstance shop/a"].Map("spec")
			want := parse(t, "{"+anOffering+", externalName: a, userInfo: {username: crossplane}, shared: false, parameters: "+tc.want+"}")
			if diff := cmp.Diff(want.Struct(), got.Struct(), protocmp.Transform()); diff != "" {
				t.Errorf("%s\n-want, +got:\n%s", tc.reason, diff)
			}
		})
	}
}
