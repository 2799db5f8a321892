package scenario

import (
	"encoding/json"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/sim"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// overwrite replaces the nth value in v, and returns how many are left to count.
func overwrite(v *structpb.Value, n int, with *structpb.Value) int {
	if n == 0 {
		v.Kind = with.GetKind()
		return -1
	}
	n--
	for _, key := range wire.Keys(v.GetStructValue()) {
		n = overwrite(v.GetStructValue().GetFields()[key], n, with)
	}
	for _, item := range v.GetListValue().GetValues() {
		n = overwrite(item, n, with)
	}
	return n
}

// FuzzRunFunction puts any JSON or text at any place of an example's settled
// request: in its input, the XR or an observed resource. Place 0 is the whole input.
func FuzzRunFunction(f *testing.F) {
	var requests []*fnv1.RunFunctionRequest
	for i, name := range examples(f) {
		req := settledRequest(f, name)
		requests = append(requests, req)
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
		req := proto.CloneOf(requests[int(example)%len(requests)])
		resources := map[string]*structpb.Struct{"": req.GetObserved().GetComposite().GetResource()}
		for name, r := range req.GetObserved().GetResources() {
			resources[name] = r.GetResource()
		}
		input, observed := structpb.NewStructValue(req.GetInput()), wire.Value(resources)
		for n := int(place); n >= 0; {
			n = overwrite(observed, overwrite(input, n, with), with)
		}
		req.Input = input.GetStructValue()

		rsp := respond(t, fresh, req)
		if !proto.Equal(rsp, respond(t, fresh, req)) {
			t.Error("the same request gives another response")
		}
		if encoded, err := proto.Marshal(rsp); err != nil || len(encoded) > 4<<20 {
			t.Errorf("cannot send the response of %d bytes: %v", len(encoded), err)
		}
		said := &fnv1.RunFunctionResponse{Results: rsp.GetResults(), Conditions: rsp.GetConditions(), Context: rsp.GetContext()}
		if showsCanary(said) && !showsCanary(with) {
			t.Errorf("a credential is in a message: %v", said)
		}
		if len(rsp.GetResults()) > 0 && sim.Fatal(rsp) == "" {
			t.Errorf("a result that is not fatal would be an event at every call: %v", rsp.GetResults())
		}
	})
}
