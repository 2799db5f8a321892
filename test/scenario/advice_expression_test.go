package scenario

import (
	"fmt"
	"strings"
)

// evaluating is the row of an expression in an instance's parameters.
func evaluating(expression, want string) advice {
	return advice{input: instanceWith(`parameters: {x: "${{ ` + expression + ` }}"}`), want: want}
}

var expressionAdvice = map[string]advice{
	"Syntax":        evaluating("1 +<<=> 1>>", "cannot compile ${{ 1 + }}: Syntax error"),
	"Empty":         evaluating("<<=>1>>", "it is empty: fill it in"),
	"Variable":      evaluating("<<composite=>xr>>.metadata.name.size() - 1", "the variables are xr,"),
	"Function":      evaluating("<<lower('A-')=>'A-'.lowerAscii()>>", "use a function of CEL or of its string extension"),
	"Unset":         evaluating("xr.spec.<<size=>?size.orValue(1)>>", "no such key: size: set that field, or give it a default"),
	"OtherType":     evaluating("<<xr.metadata.name.size()=>string(xr.metadata.name.size())>> + xr.metadata.name", "so convert it, as with string() or int()"),
	"ByZero":        evaluating("1 / <<0=>1>>", "division by zero"),
	"Inexact":       evaluating("<<9007199254740993=>string(9007199254740993)>>", "cannot be passed on exactly: convert it with string()"),
	"KeyType":       evaluating("{<<1=>string(1)>>: 2}", "keys must be strings: convert them with string()"),
	"NotJSON":       evaluating("<<duration('1h')=>string(duration('1h'))>>", "is not JSON: convert it with string()"),
	"Join":          evaluating("['a', 1]<<=>.map(e, string(e))>>.join(',')", "join needs a list of strings"),
	"DecodeNoText":  evaluating("<<json.decode(xr.spec)=>xr.spec>>", "use that without json.decode"),
	"DecodeNoJSON":  evaluating("json.decode('[1<<,=>>>]')", "leave out comments and trailing commas"),
	"DecodeInexact": evaluating(`json.decode('[<<9007199254740993=>\"9007199254740993\">>]')`, "put that number in quotes"),
	"MergeIntoText": evaluating("<<'{}'=>json.decode('{}')>>.merge({})", "merge needs a map before the dot"),
	"MergeOptional": evaluating("xr.spec.?a<<=>.orValue({})>>.merge({})", "give an optional a default with orValue({})"),
	"MergeText":     evaluating("{}.merge(<<'{}'=>json.decode('{}')>>)", "merge needs a map as its argument"),
	"ClusterField":  evaluating("cluster.<<name=>id>>", "the cluster has only an id"),
	"ClassVariable": evaluating("<<parameters=>xr.spec>>", "only a class has the variable parameters: read xr.spec instead"),
	"Unclosed":      {input: instanceWith(`externalName: "<<=>$>>${{ a"`), want: `or write "$${{" for the literal text`},
	"NoValueInText": {input: instanceWith(`externalName: "a${{ xr.spec.?b<<=>.orValue('')>> }}"`), want: "give it one with orValue()"},
	"NullInText":    {environment: "x: null", input: instanceWith(`externalName: "a${{ <<dyn(null)=>dyn(null) == null ? '' : dyn(null)>> }}"`), want: "but null: test for that"},
	"InKey":         {input: instanceWith(`parameters: <<{"${{ 'a' }}": 1}=>"${{ {'a': 1} }}">>`), want: "a key cannot hold an expression"},
	"Dash":          {input: onKyma + `instances: {my-db: {PLAN}}` + "\n" + `status: {id: "${{ instances<<.my-db=>['my-db']>>.id }}"}`, want: "as instances['my-db']"},
	"EntryField":    {input: onKyma + instanceA + `status: {id: "${{ instances.a.<<ID=>id>> }}"}`, want: `unknown field instances.a.ID: did you mean "id"?`},
	"AllEntries":    {input: onKyma + instanceA + `status: {id: "${{ instances<<=>.a>> }}"}`, want: "must name an entry with a fixed key"},
	"ForSection":    {input: onKyma + `instances: <<"${{ xr.spec }}"=>{a: {PLAN}}>>`, want: "instances: cannot be an expression: write the entries out"},
	"ForStatus":     {input: onKyma + `status: <<"${{ {'a': 1} }}"=>{a: "${{ 1 }}"}>>`, want: "status: cannot be an expression: write its fields out"},
	"ForWrap":       {input: onKyma + `wrap: <<"${{ true }}"=>true>>`, want: "wrap: cannot hold an expression: write it out"},
	"ForDependsOn":  {input: bindingWith(`instance: a, dependsOn: <<"${{ 'instances.a' }}"=>[instances.a]>>`), alone: true, want: "bindings.b.dependsOn: cannot hold an expression: write it out"},
	"OwnClusterID":  {input: instanceWith(`cluster: {providerConfigRef: {name: <<"${{ cluster.id }}"=>kyma>>}}`), want: "as it says which cluster that is: write it out"},
	"EntryAtTheTop": {
		input: `{namespace: <<"${{ instances.a.name }}"=>shop>>, instances: {a: {PLAN}, b: {PLAN<<=>, namespace: "${{ instances.a.name }}">>}}}`,
		want:  "override it in the entries that need to",
	},
	"ReadsWhatIsOff": {
		input: onKyma + `instances: {a: {PLAN, when: false}, b: {PLAN, externalName: "${{ instances.a.id }}"<<=>, when: false>>}}`,
		want:  "reads instances.a, which when leaves out: give this entry the same when",
	},
}

var loopAdvice = map[string]advice{
	"Scalar":       {input: instanceWith("forEach: <<a=>[a]>>"), want: "for one item, make a list of it"},
	"Null":         {input: instanceWith("forEach: <<null=>[]>>"), want: "or write [] for no items"},
	"NoKey":        {input: instanceWith(`forEach: [{name: a}]<<=>, key: "ADVICE">>`), want: "has a map for a key: set key"},
	"BadKey":       {input: instanceWith(`forEach: [a b]<<=>, key: "${{ each.value.replace(' ', '-') }}">>`), want: "which is not valid: set key"},
	"SameKey":      {input: instanceWith("forEach: [a<<, a=>>>]"), want: `have the same key "a": remove one`},
	"KeyAlone":     {input: instanceWith("<<key: a=>>>"), want: "has items to tell apart: leave it out"},
	"EachAlone":    {input: instanceWith(`externalName: "${{ each.key }}"<<=>, forEach: [a]>>`), want: "only the items of a loop have the variable each"},
	"EachField":    {input: instanceWith(`forEach: {a: {name: b}}, name: "${{ each<<=>.value>>.name }}"`), want: "or each.value.name"},
	"ElementField": {input: instanceWith(`forEach: {a: {}}, parameters: {x: "${{ each.value.<<size=>?size.orValue(1)>> }}"}`), want: "give every element that field"},
	"OneName":      {input: instanceWith(`forEach: [a, b], name: "x<<=>ADVICE>>"`), want: "give each item a name of its own"},
	"ResourceName": {input: instanceWith("forEach: [a]<<, resourceName: x=>>>"), want: "cannot name all items of a loop: leave it out"},
	"TwoLoops":     {input: instanceWith("forEach: [a]") + "bindings: {b: {instance: a<<, forEach: [a]=>>>}}", want: "leave out forEach and key"},
	"FieldOfAll": {
		input: onKyma + `instances: {a: {PLAN, forEach: [x]}, b: {PLAN, forEach: [x], externalName: "${{ instances.a<<=>[each.key]>>.id }}"}}`,
		want:  "name one, as in instances.a[each.key].id",
	},
	"NoSuchItem": {
		input: onKyma + `instances: {a: {PLAN, forEach: [x]}, b: {PLAN, externalName: "${{ instances.a[<<'z'].id=>?'z'].id.orValue('')>> }}"}}`,
		want:  "add that item to the loop, or give it a default",
	},
	"ItemOfNoLoop": {input: bindingWith(`instance: a, dependsOn: ["instances.a<<[x]=>>>"]`), want: "does not loop, and has no items: write instances.a"},
	"ItemByValue":  {input: instanceWith("forEach: [a]") + `bindings: {b: {instance: a, dependsOn: ["instances.a[each.<<value=>key>>]"]}}`, want: "or in a loop write [each.key]"},
}

func limitAdvice() map[string]advice {
	list := func(n int, format string) string {
		items := make([]string, n)
		for i := range items {
			items[i] = fmt.Sprintf(format, i)
		}
		return strings.Join(items, ", ")
	}
	mebibytes := func(n int) string {
		return instanceWith("parameters: {<<a: &a " + strings.Repeat("x", 1<<20) + ", " + list(n-1, "a%d: *a") + "=>a: x>>}")
	}
	loops := func(n int) string {
		return strings.Repeat("[0, 1, 2, 3, 4, 5, 6, 7, 8, 9].all(a, ", n) + "true" + strings.Repeat(")", n)
	}
	dependent := "b%d: {PLAN, dependsOn: [instances.a0<<, " + list(20, "instances.a%d") + "=>>>]}"
	return map[string]advice{
		"Entries":      {input: onKyma + "instances: {a: {PLAN}<<, " + list(500, "a%d: {PLAN}") + "=>>>}", want: "has 501 entries, and the limit is 500: spread them"},
		"Items":        {input: instanceWith("forEach: [a<<, " + list(500, "a%d") + "=>>>]"), want: "has 501 items"},
		"Depth":        {input: instanceWith("parameters: <<" + tooDeep + "=>{a: 1}>>"), want: "is nested 70 levels deep, and the limit is 64: flatten it"},
		"Input":        {input: mebibytes(9), want: "is larger than the 4 MiB that a response may have"},
		"Response":     {input: mebibytes(5), want: "the response would have"},
		"Request":      {input: onKyma + "instances: {" + list(20, "a%d: {PLAN}") + ", " + list(400, dependent) + "}", slow: true, want: "use fewer dependencies"},
		"Expressions":  {input: instanceWith("parameters: {a: [<<" + list(2001, `"${{ %d }}"`) + "=>>>]}"), want: "may have 2000 different expressions"},
		"TotalCost":    {input: instanceWith("parameters: {a: [<<" + list(100, `"${{ `+loops(4)+` }}%d"`) + "=>>>]}"), want: "in all: make them do less"},
		"Length":       evaluating("<<"+strings.Repeat("1+", 2048)+"=>>>1", "it is longer than 4096 characters"),
		"Cost":         evaluating("<<"+loops(9)+"=>"+loops(2)+">>", "loop over less"),
		"Output":       evaluating("[1]<<"+strings.Repeat(".map(a, [a, a])", 60)+"=>>>", "the result is larger than the 4 MiB"),
		"ResultsDepth": evaluating("[1]<<"+strings.Repeat(".map(a, [[a]])", 35)+"=>>>", "the result is nested more than 64 levels deep"),
	}
}

var tooDeep = strings.Repeat("{a: ", 70) + "1" + strings.Repeat("}", 70)
