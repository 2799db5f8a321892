package scenario

import (
	"encoding/json"
	"maps"
	"slices"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/codec"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// A spot returns a request with another value in one place. That shares all else
// with the original, as a deep copy would take longer than the call.
type spot func(with *structpb.Value) *fnv1.RunFunctionRequest

// spotsIn lists that of a value, and those of all that is in it.
func spotsIn(v *structpb.Value, own spot) []spot {
	spots := []spot{own}
	for _, key := range wire.Keys(v.GetStructValue()) {
		spots = append(spots, spotsIn(v.GetStructValue().GetFields()[key], func(with *structpb.Value) *fnv1.RunFunctionRequest {
			return own(structpb.NewStructValue(wire.With(v.GetStructValue(), with, key)))
		})...)
	}
	for i, item := range v.GetListValue().GetValues() {
		spots = append(spots, spotsIn(item, func(with *structpb.Value) *fnv1.RunFunctionRequest {
			items := slices.Clone(v.GetListValue().GetValues())
			items[i] = with
			return own(structpb.NewListValue(&structpb.ListValue{Values: items}))
		})...)
	}
	return spots
}

// spotsOf lists those of the input, of the XR and of each observed resource.
func spotsOf(req *fnv1.RunFunctionRequest) []spot {
	request := func(input *structpb.Struct, xr *fnv1.Resource, composed map[string]*fnv1.Resource) *fnv1.RunFunctionRequest {
		return &fnv1.RunFunctionRequest{
			Input: input, Observed: &fnv1.State{Composite: xr, Resources: composed},
			Desired: req.GetDesired(), Context: req.GetContext(), RequiredResources: req.GetRequiredResources(),
		}
	}
	xr, composed := req.GetObserved().GetComposite(), req.GetObserved().GetResources()
	spots := spotsIn(structpb.NewStructValue(req.GetInput()), func(with *structpb.Value) *fnv1.RunFunctionRequest {
		return request(with.GetStructValue(), xr, composed)
	})
	spots = append(spots, spotsIn(structpb.NewStructValue(xr.GetResource()), func(with *structpb.Value) *fnv1.RunFunctionRequest {
		return request(req.GetInput(), &fnv1.Resource{Resource: with.GetStructValue()}, composed)
	})...)
	for _, name := range slices.Sorted(maps.Keys(composed)) {
		spots = append(spots, spotsIn(structpb.NewStructValue(composed[name].GetResource()), func(with *structpb.Value) *fnv1.RunFunctionRequest {
			changed := maps.Clone(composed)
			changed[name] = &fnv1.Resource{Resource: with.GetStructValue(), ConnectionDetails: composed[name].GetConnectionDetails()}
			return request(req.GetInput(), xr, changed)
		})...)
	}
	return spots
}

// Each comparison of whole messages takes longer than a call, so only one place in so many gets them.
const compareEvery = 32

// warnings are the reasons of the only results that are meant not to be fatal.
var warnings = []string{"Deleting", "InstanceRecreated", "UpdatesForEver"}

// FuzzRunFunction puts any JSON or text at any place of an example's settled
// request: in its input, the XR or an observed resource. Place 0 is the whole input.
func FuzzRunFunction(f *testing.F) {
	var spots [][]spot
	for i, name := range examples(f) {
		req := settledRequest(f, name)
		spots = append(spots, spotsOf(req))
		input, _ := json.Marshal(req.GetInput().AsMap())
		f.Add(uint8(i), uint16(0), string(input))
		for j, value := range []string{"null", "[{}]", "false", "${{ xr.spec.map(k, k + '-').join() }}", `{"when": "${{ environment.on }}"}`} {
			f.Add(uint8(i), uint16(3+i+j*j*j*7), value)
		}
	}
	for name := range badInputs {
		input, _ := json.Marshal(badInput(f, name).GetInput().AsMap())
		f.Add(uint8(0), uint16(0), string(input))
	}

	fresh := newFunction(f)
	f.Fuzz(func(t *testing.T, example uint8, place uint16, text string) {
		with := &structpb.Value{}
		if with.UnmarshalJSON([]byte(text)) != nil {
			with = structpb.NewStringValue(string([]rune(text))) // Protobuf carries only UTF-8.
		}
		in := spots[int(example)%len(spots)]
		req := in[int(place)%len(in)](with)

		rsp, _ := fresh.RunFunction(t.Context(), req)
		if (int(place)+len(text))%compareEvery == 0 && !proto.Equal(rsp, respond(t, fresh, req)) {
			t.Error("the same request gives another response")
		}
		encoded, err := codec.Codec{}.Marshal(rsp)
		if err != nil || encoded.Len() > plan.MaxResponse {
			t.Errorf("cannot send the response of %d bytes: %v", encoded.Len(), err)
		}
		encoded.Free()
		said := &fnv1.RunFunctionResponse{Results: rsp.GetResults(), Conditions: rsp.GetConditions(), Context: rsp.GetContext()}
		if showsCanary(said) && !showsCanary(with) {
			t.Errorf("a credential is in a message: %v", said)
		}
		for _, result := range rsp.GetResults() {
			if result.GetSeverity() != fnv1.Severity_SEVERITY_FATAL && !slices.Contains(warnings, result.GetReason()) {
				t.Errorf("a result that is not fatal would be an event at every call: %v", result)
			}
		}
	})
}
