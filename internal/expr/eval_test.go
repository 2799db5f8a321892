package expr

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/wire"
)

type object = map[string]any

var at = field.NewPath("f")

func newScope(t testing.TB, faults *fault.List) *Scope {
	t.Helper()
	c, err := NewCompiler()
	if err != nil {
		t.Fatal(err)
	}
	s := c.NewScope(faults)
	s.Variables[Environment] = wire.Value(object{})
	s.Variables[XR] = wire.Value(object{"spec": object{
		"n": 2592000, "half": 0.5, "id": "007", "json": "{}", "off": false, "code": "${{ 1 + 1 }}",
		"tags": object{"c": 3, "a": 1, "b": 2}, "thousand": make([]int, 1000), "long": strings.Repeat("a", 500_000),
	}})
	return s
}

func evaluate(s *Scope, v any) (any, Gaps) {
	var gaps Gaps
	s.Uses(wire.Value(v), at)
	return s.Eval(wire.Value(v), at, func(Use) bool { return true }, &gaps).AsInterface(), gaps
}

func TestEval(t *testing.T) {
	cases := map[string]struct {
		reason   string
		in, want any
	}{
		"Types":        {"A whole value keeps its type.", []string{"${{ xr.spec.n }}", "${{ xr.spec.id }}", "${{ xr.spec.off }}", "${{ [] }}"}, []any{2592000.0, "007", false, []any{}}},
		"Splice":       {"In text, an integer has no exponent and a map is JSON.", "${{ xr.spec.n }} ${{ xr.spec.half }} ${{ xr.spec.tags }}", `2592000 0.5 {"a":1,"b":2,"c":3}`},
		"Arithmetic":   {"Whole numbers are integers, though protobuf has only doubles.", "${{ xr.spec.n / 3600 + 1 }}", 721.0},
		"Block":        {"The line break that ends a YAML block is not part of its one expression.", []string{"${{ 32 }}\n", "\n${{ xr.spec\n.id }} \n\n", "${{ xr.spec.?no }}\n"}, []any{32.0, "007"}},
		"BlockOfText":  {"Any other white space is text.", []string{"${{ 32 }} ", "a ${{ 32 }}\n", "${{ 3 }}${{ 2 }}\n", "$${{ 32 }}\n", `${{ 'a\n' }}` + "\n"}, []any{"32 ", "a 32\n", "32\n", "${{ 32 }}\n", "a\n"}},
		"Optional":     {"An empty optional removes its field or item.", object{"a": "${{ xr.spec.?no }}", "b": []string{"${{ xr.spec.?no }}"}}, object{"b": []any{}}},
		"Fallback":     {"orValue supplies a default.", "${{ xr.spec.?no.orValue('x') + xr.spec.?id.optMap(s, s + 'y').value() }}", "x007y"},
		"DataIsNoCode": {"A result is not evaluated again.", "a ${{ xr.spec.code }}", "a ${{ 1 + 1 }}"},
		"Escape":       {"The escape yields the opener.", "$${{ xr }} ${{ '$' }}${{ 1 }}", "${{ xr }} $1"},
		"Order":        {"Macros visit keys in order.", "${{ xr.spec.tags.map(k, k).join('') + string({10: 0, 9: 0}.map(k, k)[0]) }}", "abc9"},
		"Library":      {"Functions with a namespace work.", "${{ base64.encode(bytes(xr.spec.id)) + strings.quote(xr.spec.id) + '%d'.format([xr.spec.n]) }}", `MDA3"007"2592000`},
		"Search":       {"Searches work on text of a usual length.", "${{ xr.spec.id.matches('^0+7$') && xr.spec.id.indexOf('7') == 2 && 'id' in xr.spec }}", true},
		"Literals":     {"Literals nest, and may have optional parts.", "${{ {'a': [[1], {'b': []}, ?xr.spec.?no], ?'c': xr.spec.?no} }}", object{"a": []any{[]any{1.0}, object{"b": []any{}}}}},
		"Loop":         {"A loop over a thousand items is within the limit.", "${{ xr.spec.thousand.map(i, {'n': i + 1}).filter(o, o.n == 1).size() }}", 1000.0},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			var faults fault.List
			got, _ := evaluate(newScope(t, &faults), tc.in)
			if diff := cmp.Diff(tc.want, got); diff != "" || faults != nil {
				t.Errorf("%s\nfaults: %s\n-want, +got:\n%s", tc.reason, faults, diff)
			}
		})
	}
}

func TestResults(t *testing.T) {
	for source, want := range map[string]string{
		"[xr.spec.tags.b * 16.0, xr.spec.half * 16.0, xr.spec.half * 16, 2 * 1.5, 1u + 0.5, 1u - 2]": "[32,8,8,3,1.5,-1]",
		"[xr.spec.tags.c / 2, xr.spec.tags.c / 2.0, 7 % 4, 7.5 % 2, xr.spec.tags.c % 2.0]":           "[1,1.5,3,1.5,1]",
		"[size(xr.spec.tags) + xr.spec.half, xr.spec.half * 2 - 0.25, xr.spec.off ? 1 : 0.5]":        "[3.5,0.75,0.5]",
		"[2 == 2.0, 2 != 2.5, 1 < 1.5, xr.spec.half * 4 >= 2, xr.spec.tags.b in [2.0]]":              "[true,true,true,true,true]",
		"string(9007199254740993 + 2)":                           "9007199254740995",
		"['a' + 'b', [1] + [2], [1, 2].exists_one(i, i == 2.0)]": `["ab",[1,2],true]`,

		"{'a': {'b': 1, 'c': [1]}, 'd': 1}.merge({'a': {'c': [2], 'e': {}}, 'd': null})": `{"a":{"b":1,"c":[2],"e":{}},"d":null}`,
		"{'a': {'b': 1}, 'c': 1}.merge({'a': 1, 'c': {'d': 1}})":                         `{"a":1,"c":{"d":1}}`,
		"[xr.spec.tags.merge({'a': 0}).a, xr.spec.tags.a]":                               "[0,1]",
		"{'a': 0}.merge(xr.spec.?no).merge({'a': xr.spec.?no, 'b': xr.spec.?id})":        `{"a":0,"b":"007"}`,
		"{'z': 0}.merge(xr.spec.?tags)":                                                  `{"a":1,"b":2,"c":3,"z":0}`,

		`json.decode('{"n": 3, "a": [null, 0.5, "007"]}').merge({'b': true})`: `{"a":[null,0.5,"007"],"b":true,"n":3}`,
		`json.decode('\ufeff{\r\n"n": 3\r\n}\r\n').n / 2`:                     "1",
		`json.decode(json.encode({'a': xr.spec.code}))`:                       `{"a":"${{ 1 + 1 }}"}`,
	} {
		var faults fault.List
		if got, _ := evaluate(newScope(t, &faults), "=${{ "+source+" }}"); got != "="+want || faults != nil {
			t.Errorf("%s: want =%s, got %v and the faults: %s", source, want, got, faults)
		}
	}
}

func TestFaults(t *testing.T) {
	const tooCostly = "costs more than the limit of 100000"
	doubled := func(start, step string) string { return start + strings.Repeat(step, 60) }
	tree := doubled("[1]", ".map(a, [a, a])")
	cases := map[string]struct{ source, want string }{
		"Empty":           {"", "it is empty"},
		"Syntax":          {"1 +", "Syntax error"},
		"UnknownVariable": {"spec.n", "the variables are xr"},
		"Hyphen":          {"instances.my-db.id", "instances['my-db']"},
		"MissingField":    {"xr.spec.no", "no such key: no: set that field"},
		"WrongType":       {"xr.spec.n + xr.spec.id", "no such overload"},
		"WrongLiteral":    {"'a' + 1", "cannot compile"},
		"Overflow":        {"9223372036854775807 + 1", "overflow"},
		"MergeIntoText":   {"xr.spec.id.merge({})", "read text with json.decode"},
		"MergeAList":      {"{}.merge([])", "type list"},
		"MergeKeys":       {"{'a': {1: 2}}.merge({'a': {}})", "keys must be strings"},
		"DoubledMerge":    {doubled("[{}]", ".map(a, {'l': a}.merge({'r': a}))"), tooCostly},
		"DecodeAMap":      {"json.decode(xr.spec.tags)", "use that without json.decode"},
		"DecodeBadText":   {`json.decode('{\n"a": 1,\n}')`, "line 3 of the text is not JSON (invalid character '}'"},
		"DecodeNothing":   {"json.decode('')", "line 1 of the text is not JSON"},
		"DecodeInexact":   {"json.decode('[9007199254740993]')", "put that number in quotes"},
		"ByZero":          {"xr.spec.n / 0.0 < 1", "division by zero"},
		"RestOfZero":      {"xr.spec.half % 0.0 < 1", "division by zero"},
		"NotJSON":         {"duration('1s')", "convert it with string()"},
		"Inexact":         {"9007199254740993", "cannot be passed on exactly"},
		"NumberAsKey":     {"{1: 2}", "keys must be strings"},
		"TooLong":         {strings.Repeat("1+", MaxLength/2) + "1", "longer than 4096"},
		"TooDeep":         {"[1]" + strings.Repeat(".map(a, [a])", MaxDepth+1), "nested more than 64"},
		"NestedLoops":     {"xr.spec.thousand.map(a, xr.spec.thousand.map(b, a))", tooCostly},
		"TreeAsResult":    {tree, "larger than the 4 MiB"},
		"TreeCompared":    {tree + " == " + tree, tooCostly},
		"TreeSought":      {tree + "[0] in " + tree, tooCostly},
		"TreeFormatted":   {"'%s'.format(" + tree + ")", tooCostly},
		"TreeOfTypes":     {doubled("optional.of(1)", ".optMap(a, {a: a})"), "cannot"},
		"DoubledList":     {"2 in " + doubled("[[1]]", ".map(a, a + a)") + "[0]", tooCostly},
		"DoubledText":     {doubled("['x']", ".map(a, a + a)"), tooCostly},
		"SquaredText":     {"xr.spec.long.replace('a', 'ten-times-')", "larger than the 4 MiB"},
		"Joined":          {"xr.spec.thousand.map(i, 'a').join(xr.spec.long)", "larger than the 4 MiB"},
		"LongLoop":        {"(xr.spec.thousand + xr.spec.thousand + xr.spec.thousand + xr.spec.thousand).all(i, true)", tooCostly},
		"CountedText":     {"xr.spec.thousand.map(i, size(xr.spec.long))", tooCostly},
		"LargePattern":    {"'a'.matches('" + strings.Repeat(".{0,999}", 30) + "')", tooCostly},
		"SlowMatch":       {"'" + strings.Repeat("a", 2000) + "'.matches('.{0,999}b')", tooCostly},
		"SlowSearch":      {"xr.spec.long.indexOf(xr.spec.long.substring(450000) + 'b')", tooCostly},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			var faults fault.List
			evaluate(newScope(t, &faults), "${{ "+tc.source+" }}")
			if len(faults) != 1 || faults[0].Path != "f" || !strings.Contains(faults[0].Message, tc.want) {
				t.Errorf("want one fault with %q, got: %v", tc.want, []fault.Fault(faults))
			}
		})
	}
}

func TestTotalCost(t *testing.T) {
	var faults fault.List
	evaluate(newScope(t, &faults), strings.Repeat("${{ xr.spec.long == '' }}", 40))
	if want := "cost more than 1000000 in all"; !strings.Contains(faults.String(), want) {
		t.Errorf("want %q, got: %s", want, faults)
	}
}

func TestCheckAmount(t *testing.T) {
	different := func(n int, padding string) *structpb.Value {
		texts := make([]string, n)
		for i := range texts {
			texts[i] = fmt.Sprintf("${{ %s%d }}", padding, i)
		}
		return wire.Value(object{"a": texts, "again": texts})
	}
	got := []bool{
		CheckAmount(different(MaxExpressions, "")) == nil,
		CheckAmount(different(MaxExpressions+1, "")) == nil,
		CheckAmount(different(100, strings.Repeat("-", MaxTotalLength/100))) == nil,
	}
	if diff := cmp.Diff([]bool{true, false, false}, got); diff != "" {
		t.Errorf("accepted at the limit, past it, and past the length: -want, +got:\n%s", diff)
	}
}

func TestUses(t *testing.T) {
	var faults fault.List
	var got []string
	for _, use := range newScope(t, &faults).Uses(wire.Value("${{ [instances['my-db'].id, bindings.?b.name].map(xr, xr.n + cluster.id) }}"), at) {
		got = append(got, use.Ref.String())
	}
	if diff := cmp.Diff([]string{"instances.my-db.id", "bindings.b.name", "cluster.id"}, got); diff != "" {
		t.Errorf("a macro's own variable is no reference: -want, +got:\n%s", diff)
	}
}

func TestCache(t *testing.T) {
	c := newScope(t, nil).compiler
	first, again := c.NewScope(nil).program("1"), c.NewScope(nil).program("1")
	if first != again {
		t.Error("a second request compiled the expression again")
	}
	long := "'" + strings.Repeat("a", longBytes) + "'"
	c.compile(long)
	if _, ok := c.cached(long); !ok {
		t.Error("a long expression is not cached")
	}
	for i := range shortEntries + 1 {
		c.compile(fmt.Sprint(i))
	}
	if got := c.short.Len(); got != shortEntries {
		t.Errorf("want %d cached expressions, got %d", shortEntries, got)
	}
}
