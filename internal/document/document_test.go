package document

import (
	"fmt"
	"testing"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/types/known/structpb"
	"sigs.k8s.io/yaml"

	"github.com/functionkyma/function-kyma/internal/expr"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/stored"
)

func TestParse(t *testing.T) {
	const references = `{instances: {a: {name: "${{ instances.b.name }}"}, b: {}}}`
	cases := map[string]struct {
		reason, input string
		literal       bool
		want          []string
	}{
		"Keys": {
			reason: "Keys and dependsOn order the entries.",
			input:  `{instances: {db: {}, container: {dependsOn: [mappings.m]}}, bindings: {b: {instance: db}}, mappings: {m: {instance: db, adminBinding: b}}}`,
			want:   []string{"instance-db []", "binding-b [db]", "mapping-m [db b]", "instance-container [m]"},
		},
		"References": {reason: "A reference is a dependency.", input: references, want: []string{"instance-b []", "instance-a [b]"}},
		"Literal":    {reason: "In data, a reference is text.", input: references, literal: true, want: []string{"instance-a []", "instance-b []"}},
		"Names": {
			reason: "Composition resource names are valid, and stay apart for keys that differ only in case.",
			input:  `{instances: {DB: {}, db: {}, old: {resourceName: hand-written}}}`,
			want:   []string{stored.Name("instance-db", "instance-DB") + " []", "instance-db []", "hand-written []"},
		},
	}
	compiler, err := expr.NewCompiler()
	if err != nil {
		t.Fatal(err)
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			p, input := plan.New(&fnv1.RunFunctionRequest{}, time.Time{}), &structpb.Struct{}
			if err := yaml.Unmarshal([]byte(tc.input), input); err != nil {
				t.Fatal(err)
			}
			var got []string
			for _, e := range Parse(p, compiler.NewScope(&p.Faults), input, Options{Literal: tc.literal}).Entries {
				var after []string
				for _, other := range e.After {
					after = append(after, other.Key)
				}
				got = append(got, fmt.Sprint(e.ID, " ", after))
			}
			if diff := cmp.Diff(tc.want, got); diff != "" || p.Faults != nil {
				t.Errorf("%s\nfaults: %s\n-want, +got:\n%s", tc.reason, p.Faults, diff)
			}
		})
	}
}
