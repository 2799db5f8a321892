package wire

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/testing/protocmp"
	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/internal/fault"
)

type Named struct {
	Name string `json:"name"`
}

type sample struct {
	Named  `json:",inline"`
	On     *bool             `json:"on,omitempty"`
	Count  int               `json:"count,omitempty"`
	Items  []Named           `json:"items,omitempty"`
	Labels map[string]string `json:"labels,omitempty"`
	Own    map[string]any    `json:"own,omitempty"`
	Raw    *structpb.Struct  `json:"raw,omitempty"`
}

func parse(t *testing.T, text string) *structpb.Value {
	t.Helper()
	v := &structpb.Value{}
	if err := v.UnmarshalJSON([]byte(text)); err != nil {
		t.Fatal(err)
	}
	return v
}

func TestRoundTrip(t *testing.T) {
	for reason, text := range map[string]string{
		"What is absent stays absent.": `{"name": ""}`,
		"What is empty stays.":         `{"name": "", "on": false, "items": [], "labels": {}, "own": {}, "raw": {}}`,
		"The user's own JSON stays.":   `{"name": "007", "count": 2592000, "items": [{"name": "a"}], "own": {"A": [null, 0.5, "", {}]}, "raw": {"b": 1}}`,
	} {
		var faults fault.List
		got := Value(Decode[sample](parse(t, text), nil, &faults))
		if diff := cmp.Diff(parse(t, text), got, protocmp.Transform()); diff != "" || faults != nil {
			t.Errorf("%s\nfaults: %s\n-want, +got:\n%s", reason, faults, diff)
		}
	}
}

func TestDecodeReportsWhatReadSkips(t *testing.T) {
	v := parse(t, `{"name": "a", "on": "secret", "items": [{"nme": "b"}], "labels": {"x.y/z": 1}}`)
	var faults fault.List
	Decode[sample](v, field.NewPath("in"), &faults)
	want := fault.List{
		{Path: "in.on", Message: "must be true or false, not a string: write one of the two, without quotes", Mismatch: &fault.Mismatch{Want: fault.Bool, Got: fault.String}},
		{Path: "in.items[0].nme", Message: `unknown field: did you mean "name"?`},
		{Path: "in.labels[x.y/z]", Message: "must be a string, not a number: put it in quotes", Mismatch: &fault.Mismatch{Want: fault.String, Got: fault.Number}},
	}
	if diff := cmp.Diff(want, faults); diff != "" {
		t.Errorf("Decode: -want, +got:\n%s", diff)
	}
	if diff := cmp.Diff(sample{Named: Named{"a"}, Items: []Named{{}}, Labels: map[string]string{"x.y/z": ""}}, Read[sample](v.GetStructValue())); diff != "" {
		t.Errorf("Read: -want, +got:\n%s", diff)
	}
}

func TestWithLeavesTheOriginal(t *testing.T) {
	const text = `{"a": {"b": 1, "c": 2}}`
	original := parse(t, text)
	changed := With(With(With(original.GetStructValue(), Value(3), "a", "d", "e"), nil, "a", "b"), nil, "x", "y")
	want := []*structpb.Value{parse(t, text), parse(t, `{"a": {"c": 2, "d": {"e": 3}}}`)}
	if diff := cmp.Diff(want, []*structpb.Value{original, structpb.NewStructValue(changed)}, protocmp.Transform()); diff != "" {
		t.Errorf("-want, +got:\n%s", diff)
	}
}

func TestCovers(t *testing.T) {
	cases := map[string]struct {
		got, want string
		covers    bool
	}{
		"Defaulted":   {`{"a": [{"b": 1, "c": 2}], "d": 3}`, `{"a": [{"b": 1}]}`, true},
		"Pruned":      {`{}`, `{"a": null, "b": [], "c": {}}`, true},
		"FalseIsSet":  {`{}`, `{"a": false}`, false},
		"LongerList":  {`[1, 2]`, `[1]`, false},
		"OtherType":   {`"1"`, `1`, false},
		"MapForText":  {`{"a": 1}`, `"a"`, false},
		"TextForMap":  {`"a"`, `{}`, false},
		"TextForList": {`"a"`, `[]`, false},
	}
	for name, tc := range cases {
		if got := Covers(parse(t, tc.got), parse(t, tc.want)); got != tc.covers {
			t.Errorf("%s: Covers(%s, %s) is %t", name, tc.got, tc.want, got)
		}
	}
}

func TestMeasure(t *testing.T) {
	long := strings.Repeat("x", 3<<20)
	for text, want := range map[string]int{`1`: 0, `[1, 2.5, true, null]`: 1, `{"a": [{"b": ""}], "c": 1}`: 3, `{"` + long + `": ["` + long + `"]}`: 2} {
		v := parse(t, text)
		if depth, size := Measure(v); depth != want || size < proto.Size(v) {
			t.Errorf("%.40s: want depth %d and at least %d bytes, got %d and %d", text, want, proto.Size(v), depth, size)
		}
	}
}
