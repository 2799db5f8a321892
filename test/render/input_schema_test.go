package render

import (
	"bytes"
	"encoding/json"
	"maps"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"google.golang.org/protobuf/types/known/structpb"
	"sigs.k8s.io/yaml"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/engine"
	"github.com/functionkyma/function-kyma/internal/plan"
)

const inputCRD = "../../package/input"

// A document is YAML as a user writes it, which need not fit any Go type.
type document = map[string]any

// cliFaults runs crossplane resource validate, and returns the faults of each document that
// the schemas describe, by name. Without Crossplane's image, the CLI downloads nothing.
func cliFaults(t *testing.T, schemas string, documents []document) map[string]string {
	t.Helper()
	var in, stderr bytes.Buffer
	for _, d := range documents {
		text, err := yaml.Marshal(d)
		check(t, err)
		in.WriteString("---\n" + string(text))
	}
	cli := exec.CommandContext(t.Context(), filepath.Join(bin, "crossplane"), "resource", "validate", schemas, "-",
		"--crossplane-image=", "--cache-dir", t.TempDir(), "--output", "json")
	cli.Stdin, cli.Stderr = &in, &stderr
	out, runErr := cli.Output() // It also fails for an invalid document.
	var result struct {
		Resources []struct {
			Name, Status string
			Errors       []struct{ Message string }
		}
	}
	if err := json.Unmarshal(out, &result); err != nil {
		t.Fatalf("cannot validate: %v: %s%s", runErr, out, &stderr)
	}
	faults := map[string]string{}
	for _, r := range result.Resources {
		if r.Status == "missingSchema" {
			continue
		}
		var messages []string
		for _, e := range r.Errors {
			messages = append(messages, e.Message)
		}
		faults[r.Name] += strings.Join(messages, "; ")
	}
	return faults
}

// A verdict has what each schema finds wrong with an input, or "".
type verdict struct{ crd, editor string }

// judge checks each input as a step of a Composition, beside a step of another function.
func judge(t *testing.T, inputs map[string]document) map[string]verdict {
	t.Helper()
	editor, err := jsonschema.NewCompiler().Compile("../../schema/services.json")
	check(t, err)
	verdicts := map[string]verdict{}
	var compositions []document
	for name, fields := range inputs {
		input := document{"apiVersion": v1beta1.APIVersion, "kind": v1beta1.Kind, "metadata": document{"name": name}}
		maps.Copy(input, fields)
		composition := document{"apiVersion": "apiextensions.crossplane.io/v1", "kind": "Composition", "spec": document{"pipeline": []any{
			document{"input": document{"apiVersion": "example.org/v1", "kind": "Other", "wrap": 1}}, document{"input": input},
		}}}
		compositions = append(compositions, composition)
		err := editor.Validate(composition)
		if alone := editor.Validate(input); (alone == nil) != (err == nil) {
			t.Errorf("%s gets %v in a Composition, and %v in a file of its own", name, err, alone)
		}
		if err != nil {
			verdicts[name] = verdict{editor: err.Error()}
		}
	}
	fromCLI := cliFaults(t, inputCRD, compositions)
	for name := range inputs {
		faults, checked := fromCLI[name]
		if !checked {
			t.Fatalf("the CLI has not checked %s", name)
		}
		verdicts[name] = verdict{crd: faults, editor: verdicts[name].editor}
	}
	return verdicts
}

func parseDocument(t *testing.T, text string) (d document) {
	t.Helper()
	check(t, yaml.Unmarshal([]byte(text), &d))
	return d
}

func TestSchemasAcceptTheExamples(t *testing.T) {
	inputs := map[string]document{}
	for _, file := range glob(t, "../../example/*/composition.yaml") {
		before := len(inputs)
		for _, step := range load(t, file)[0].Object["spec"].(document)["pipeline"].([]any) {
			if input, _ := step.(document)["input"].(document); input["kind"] == v1beta1.Kind {
				inputs[file+" "+step.(document)["step"].(string)] = input
			}
		}
		if len(inputs) == before {
			t.Errorf("%s has no Services input", file)
		}
	}
	for name, got := range judge(t, inputs) {
		if got != (verdict{}) {
			t.Errorf("%s is refused: %+v", name, got)
		}
	}
}

// withExpressions returns, for each place in a type, a value that has an expression there.
func withExpressions(of reflect.Type) map[string]any {
	values := map[string]any{"": "${{ xr.spec.value }}"}
	switch of.Kind() {
	case reflect.Pointer:
		return withExpressions(of.Elem())
	case reflect.Slice:
		for path, v := range withExpressions(of.Elem()) {
			values["[0]"+path] = []any{v}
		}
	case reflect.Map:
		for path, v := range withExpressions(of.Elem()) {
			values[".a"+path] = document{"a": v}
		}
	case reflect.Struct:
		for name, f := range jsonFields(of) {
			for path, v := range withExpressions(f.Type) {
				object := least(of).(document)
				object[name] = v
				values["."+name+path] = object
			}
		}
	default:
	}
	return values
}

// jsonFields returns a struct's fields by their names in JSON, less those that every resource has.
func jsonFields(of reflect.Type) map[string]reflect.StructField {
	fields := map[string]reflect.StructField{}
	for _, f := range reflect.VisibleFields(of) {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		fromMeta := of == reflect.TypeFor[v1beta1.Services]() && strings.HasSuffix(of.Field(f.Index[0]).Name, "Meta")
		if !f.Anonymous && !fromMeta {
			fields[name] = f
		}
	}
	return fields
}

// least returns a value of a type that has only what is required.
func least(of reflect.Type) any {
	switch {
	case of == reflect.TypeFor[v1beta1.CloudFoundryTarget]():
		return document{"orgID": "${{ xr.spec.?org }}"}
	case of == reflect.TypeFor[v1beta1.SubaccountTarget]():
		return document{"id": "${{ xr.spec.?subaccount }}"}
	case of.Kind() == reflect.Pointer:
		return least(of.Elem())
	case of.Kind() == reflect.Bool:
		return true
	case of.Kind() != reflect.Struct:
		return "a"
	}
	object := document{}
	for name, f := range jsonFields(of) {
		if !strings.Contains(f.Tag.Get("json"), ",omit") {
			object[name] = least(f.Type)
		}
	}
	return object
}

func TestSchemasTakeAnExpressionWhereTheFunctionDoes(t *testing.T) {
	function, err := engine.New()
	check(t, err)
	inputs := map[string]document{}
	for path, v := range withExpressions(reflect.TypeFor[v1beta1.Services]()) {
		if path != "" {
			inputs[path[1:]] = v.(document)
		}
	}

	refusal := regexp.MustCompile(`cannot (be|hold) an expression|, not a string`)
	places := map[bool][]string{}
	for path, got := range judge(t, inputs) {
		input, err := structpb.NewStruct(inputs[path])
		check(t, err)
		p := plan.New(&fnv1.RunFunctionRequest{}, time.Time{})
		function.Check(p, input, engine.Options{})
		takes := !refusal.MatchString(p.Faults.String())
		if places[takes] = append(places[takes], path); takes != (got.crd == "") || takes != (got.editor == "") {
			t.Errorf("%s: the function takes an expression: %t (%s), but the schemas say %+v", path, takes, p.Faults.String(), got)
		}
	}
	if !slices.Contains(places[true], "deliveries.a.secret.clusterSelector.matchExpressions[0].values") || !slices.Contains(places[false], "deliveries.a.into.env.a") {
		t.Errorf("the innermost fields were not tried; only these were: %v", places)
	}
}

func TestSchemasJudgeWhatIsWrittenOut(t *testing.T) {
	long := strings.Repeat("a", 64)
	cases := map[string]struct {
		input string
		// want is part of each schema's faults. It is empty for a valid input.
		want string
		// onlyEditor marks a fault that a CRD cannot describe.
		onlyEditor bool
	}{
		"LongExpression":    {input: "mappings: {a: {targetNamespace: '${{ xr.spec." + long + " }}'}}"},
		"TextAndExpression": {input: "instances: {a: {name: '${{ xr.metadata.name }}-db'}}"},
		"Block":             {input: "instances:\n  a:\n    customTags: |\n      ${{ xr.spec.tags.map(t,\n        t) }}\n"},
		"OptionalClusters":  {input: "cluster: {providerConfigRef: '${{ xr.spec.?a }}', kymaClusterRef: '${{ xr.spec.?b }}'}"},
		"OptionalSpace":     {input: "mappings: {a: {cloudFoundry: {orgID: a, spaceID: '${{ xr.spec.?a }}', spaceRef: {name: b}}}}"},
		"EmptyFields":       {input: "{bindings: null, instances: {a: {labels: null, deletionPolicy: null, namespace: null}}}"},

		"TopLevelTypo":   {input: "instance: {}", want: "instance"},
		"EntryTypo":      {input: "instances: {a: {paramters: {}}}", want: "paramters"},
		"IntoTypo":       {input: "deliveries: {a: {into: {resource: a, envs: {}}}}", want: "envs"},
		"RequiredTypo":   {input: "deliveries: {a: {secret: {nmae: a}}}", want: "name"},
		"TextForBool":    {input: "instances: {a: {shared: 'yes'}}", want: "shared"},
		"SplicedList":    {input: "instances: {a: {customTags: 'a-${{ xr.spec.tag }}'}}", want: "customTags"},
		"TextForObject":  {input: "cluster: kyma", want: "cluster"},
		"NumberForText":  {input: "instances: {a: {labels: {tier: 1}}}", want: "tier"},
		"LongText":       {input: "mappings: {a: {targetNamespace: " + long + "}}", want: "targetNamespace"},
		"UnknownPolicy":  {input: "instances: {a: {deletionPolicy: Keep}}", want: "deletionPolicy"},
		"TwoClusters":    {input: "cluster: {providerConfigRef: {name: a}, kymaClusterRef: {name: b}}", want: "cluster"},
		"TwoOrgs":        {input: "mappings: {a: {cloudFoundry: {orgID: a, orgRef: {name: b}}}}", want: "cloudFoundry"},
		"NoOrg":          {input: "mappings: {a: {cloudFoundry: {spaceID: a}}}", want: "orgID"},
		"NestedTypo":     {input: "cluster: {providerConfig: {name: a}}", want: "providerConfig", onlyEditor: true},
		"ListForMap":     {input: "instances: {a: {parameters: [a]}}", want: "parameters", onlyEditor: true},
		"ExpressionKeys": {input: "instances: {a: {labels: {'${{ xr.spec.key }}': a}}}", want: "xr.spec.key", onlyEditor: true},
	}
	inputs := map[string]document{}
	for name, c := range cases {
		inputs[name] = parseDocument(t, c.input)
	}
	for name, got := range judge(t, inputs) {
		switch c := cases[name]; {
		case c.want == "" && got != verdict{}:
			t.Errorf("%s is refused: %+v", name, got)
		case !strings.Contains(got.editor, c.want) || !c.onlyEditor && !strings.Contains(got.crd, c.want):
			t.Errorf("%s: want faults that name %q, got %+v", name, c.want, got)
		}
	}
}
