package sim

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/testing/protocmp"
)

func TestRefreshedFollowsEveryChange(t *testing.T) {
	const before = "{a: {b: [1, {c: x}], d: true}, e: null}"
	for _, after := range []string{
		before,
		"{a: {b: [2, {c: x}], d: true}, e: null}",
		"{a: {b: [1, {d: x}], d: true}, e: null}",
		"{a: {b: [1], d: true}, e: null}",
		"{a: {b: [1, {c: x}], d: true}, f: null}",
		"{a: {b: [1, {c: x}], d: {}}, e: []}",
		"{a: text}",
	} {
		old, now := must(Parse([]byte(before)))[0], must(Parse([]byte(after)))[0]
		was := old.Struct()
		got := refreshed(was, now)
		if diff := cmp.Diff([]any{old.Struct(), now.Struct(), after == before}, []any{was, got, got == was}, protocmp.Transform()); diff != "" {
			t.Errorf("%s: the old Struct, the new one, and whether they are one: -want, +got:\n%s", after, diff)
		}
	}
}
