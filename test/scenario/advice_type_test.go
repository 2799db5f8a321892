package scenario

// instanceWith returns an input whose instance a has further fields.
func instanceWith(fields string) string { return onKyma + "instances: {a: {PLAN, " + fields + "}}\n" }

// computing is the row of a field that reads xr.spec.v, and then takes the expression that is advised.
func computing(name, value, want string) advice {
	return advice{xr: "spec: {v: " + value + "}", input: instanceWith(name + `: "<<${{ xr.spec.v }}=>ADVICE>>"`), want: "instances.a." + name + ": " + want}
}

var typeAdvice = map[string]advice{
	"WrittenNumber":   {input: instanceWith(`labels: {v: <<1=>"1">>}`), want: "instances.a.labels.v: must be a string, not a number: put it in quotes"},
	"WrittenBraces":   {input: instanceWith(`annotations: {v: <<{a: b}=>"{a: b}">>}`), want: "must be a string, not a map: write one value, or put all of it in quotes"},
	"QuotedBool":      {input: instanceWith(`adopt: <<"true"=>true>>`), want: "must be true or false, not a string: leave out the quotes"},
	"WordForBool":     {input: instanceWith(`adopt: <<always=>true>>`), want: "not a string: write one of the two, without quotes"},
	"NumberForBool":   {input: instanceWith(`adopt: <<1=>true>>`), want: "not a number: write one of the two, without quotes"},
	"QuotedMap":       {input: instanceWith(`parameters: <<'{"a":1}'=>{"a":1}>>`), want: "must be a map, not a string: write it as YAML"},
	"QuotedList":      {input: instanceWith(`customTags: <<'["a"]'=>["a"]>>`), want: "must be a list, not a string: leave out the quotes"},
	"OneForList":      {input: instanceWith(`customTags: <<a=>[a]>>`), want: "must be a list, not a string: put it in [ ]"},
	"NameForCluster":  {input: instanceWith(`cluster: <<kyma=>{providerConfigRef: {name: kyma}}>>`), want: "write it with keys, as in {providerConfigRef: {name: ...}}"},
	"ListForLabels":   {input: instanceWith(`labels: <<[a]=>{key: a}>>`), want: "must be a map, not a list: write it with keys, as in {key: ...}"},
	"ListForSection":  {input: onKyma + "instances: <<[{PLAN}]=>{a: {PLAN}}>>", want: "instances: must be a map, not a list: leave out the '-'"},
	"EscapedIsNoCode": {input: instanceWith(`customTags: <<"$${{ a }}"=>["$${{ a }}"]>>`), want: "put it in [ ]"},

	"ComputedNumber":    computing("externalName", "2592000", "must be a string, not a number: convert it, as in ${{ string(xr.spec.v) }}"),
	"ComputedBool":      computing("externalName", "true", "must be a string, not true or false: convert it"),
	"ComputedList":      computing("externalName", "[a]", "must be a string, not a list: pick one element"),
	"ComputedMap":       computing("externalName", "{name: a}", "must be a string, not a map: pick one field"),
	"ComputedTrue":      computing("when", `"true"`, "must be true or false, not a string: convert it, as in ${{ bool(xr.spec.v) }}"),
	"ComputedWord":      computing("adopt", `"yes"`, "must be true or false, not a string: compare it with the text"),
	"ComputedCount":     computing("when", "2", "must be true or false, not a number: compare it with a number"),
	"ComputedSome":      computing("when", "[a]", "must be true or false, not a list: ask whether it has anything"),
	"ComputedJSON":      computing("parameters", `'{"a": 1}'`, "must be a map, not a string: read the JSON text"),
	"ComputedJSONList":  computing("customTags", `'["a"]'`, "must be a list, not a string: read the JSON text"),
	"ComputedOne":       computing("customTags", "a", "must be a list, not a string: make a list of it"),
	"ComputedCluster":   computing("cluster", "kyma", "must be a map, not a string: give it a key, as in ${{ {'providerConfigRef': {'name': xr.spec.v}} }}"),
	"PartOfMap":         computing("labels", "{example.org/size: 1}", "in the expression's result, [example.org/size]: must be a string, not a number: correct it in what the expression reads, or write"),
	"PartOfList":        computing("customTags", "[a, 1]", "in the expression's result, [1]: must be a string"),
	"ProtectionWhenOff": {xr: `spec: {v: "false"}`, input: instanceWith(`when: false, deletionProtection: "<<${{ xr.spec.v }}=>ADVICE>>"`), want: "${{ bool(xr.spec.v) }}"},
	"DeepPart": {
		xr: `spec: {v: {providerConfigRef: {name: <<1=>"1">>}}}`, input: instanceWith(`cluster: "${{ xr.spec.v }}"`),
		want: "instances.a.cluster: in the expression's result, providerConfigRef.name: must be a string, not a number: correct it in what the expression reads",
	},
	"UnknownPart": {
		xr: `spec: {v: {<<providerConfig=>providerConfigRef>>: {name: kyma}}}`, input: instanceWith(`cluster: "${{ xr.spec.v }}"`),
		want: `instances.a.cluster: in the expression's result, providerConfig: unknown field: did you mean "providerConfigRef"?`,
	},
	"Optional":     {xr: "spec: {v: 1}", input: instanceWith(`externalName: "<<${{ xr.spec.?v }}=>ADVICE>>"`), want: "${{ xr.spec.?v.optMap(v, string(v)) }}"},
	"OptionalPart": {xr: "spec: {v: {a: 1}}", input: instanceWith(`labels: "<<${{ xr.spec.?v }}=>ADVICE>>"`), want: "optMap(v, v.merge({'a': string(v['a'])}))"},
	"Operators":    {input: instanceWith(`when: "<<${{ true ? 1 : 0 }}=>ADVICE>>"`), want: "${{ (true ? 1 : 0) > 0 }}"},
	"Environment":  {environment: "v: 1", input: instanceWith(`externalName: "<<${{ environment.?v }}=>ADVICE>>"`), want: "optMap(v, string(v))"},
	"TopLevel":     {xr: "spec: {v: 1}", input: instanceWith("") + `deletionProtection: "<<${{ xr.spec.v }}=>ADVICE>>"`, want: ": deletionProtection: must be true or false, not a number: compare"},
	"Block":        {xr: `spec: {v: '{"a": 1}'}`, input: onKyma + "instances:\n  a:\n    observeOnly: false\n    serviceOfferingName: a\n    servicePlanName: b\n    parameters: >\n      <<${{ xr.spec.v }}=>ADVICE>>\n", want: "json.decode(xr.spec.v)"},
	"Item":         {input: instanceWith(`forEach: [1], externalName: "<<${{ each.value }}=>ADVICE>>"`), want: "instances.a[1].externalName: must be a string, not a number: convert it"},
	"AfterOmitted": {
		xr: "spec: {v: 1}", input: instanceWith(`customTags: ["${{ xr.spec.?none }}", "<<${{ xr.spec.v }}=>ADVICE>>"]`),
		want: "instances.a.customTags[1]: must be a string, not a number: convert it, as in ${{ string(xr.spec.v) }}",
	},
	"LongExpression": {
		input: instanceWith(`externalName: "${{ <<=>string(>>size('an expression that is too long to be repeated in a message')<<=>)>> }}"`),
		want:  "as in ${{ string(...) }}",
	},

	"TextForBool": {input: instanceWith(`when: "<<${{ true }} && ${{ true }}=>${{ true && true }}>>"`), want: "not a string: text around an expression makes a string, so let one expression be the whole value"},
	"TextForMap":  {input: instanceWith(`parameters: <<'{"a": "${{ 1 }}"}'=>{a: "${{ 1 }}"}>>`), want: "or write a map in YAML, with expressions as its values"},
}
