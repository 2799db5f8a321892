package expr

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/wire"
)

func halfThere(t *testing.T, faults *fault.List) *Scope {
	t.Helper()
	s := newScope(t, faults)
	s.Variables[Context] = wire.Value(object{
		"flags": object{"off": false}, "teams": []any{object{"db": true}, object{}}, "zones": []string{"a"}, "text": "true", "null": nil,
		"json": `{"off": false, "null": null}`, "none": []any{}, "texts": []string{"true"}, "empty": object{},
	})
	return s
}

// What other steps supply may be absent for a while, which is no fault.
func TestCertainty(t *testing.T) {
	for source, want := range map[string]string{
		"context.flags.off":                                      "sure",
		"context.flags.?off.orValue(true)":                       "sure",
		"'off' in context.flags":                                 "sure",
		"has(context.teams[0].db)":                               "sure",
		"context.?zones[0].orValue('') == 'a'":                   "sure",
		"context.zones[?0].hasValue()":                           "sure",
		"size(context.teams) + size(context.zones)":              "sure",
		"context.zones.exists(z, z == 'b')":                      "sure",
		"'b' in context.zones || context.zones != ['b']":         "sure",
		"json.decode(context.json).off":                          "sure",
		"context.flags.off || has(json.decode(xr.spec.json).db)": "sure",
		"json.decode(context.text)":                              "sure",
		"size(context.zones) * 1.5":                              "sure",
		"size(context.zones) == 1.0":                             "sure",
		"context.zones.first().value()":                          "sure",
		"xr.spec.off ? environment.plan : 'free'":                "sure",
		"xr.spec.?no.orValue(context.flags)":                     "sure",
		"size(xr.spec.tags) == '3' || has(xr.spec.n.a)":          "sure",

		"environment.plan":                "missing environment.plan",
		"context.flags[xr.spec.id]":       "missing context.flags.007",
		"context.teams[1].db":             "missing context.teams.db",
		"context.zones[1]":                "missing context.zones.1",
		"context.text.db":                 "missing context.text",
		"environment.?plan.value()":       "missing environment.plan",
		"int(environment.?n.orValue(''))": "missing environment.n",
		"'' }}${{ environment.?plan":      "missing environment.plan",

		"xr.?status.id.orValue('')":                                                 "guessed xr.status",
		"xr.exists(key, key == 'status')":                                           "guessed xr.status",
		"{'on': true}.merge(context.flags).on":                                      "guessed context.flags",
		"context.flags.merge({})":                                                   "guessed context.flags",
		"{}.merge(context.?no)":                                                     "guessed context.no",
		"json.decode(context.json).?db.orValue(false)":                              "guessed context.json.db",
		"json.decode(context.json)['null'] == true":                                 "guessed context.json.null",
		"{'db': false}.merge(json.decode(context.json)).db":                         "guessed context.json.null",
		"[context.json].all(cluster, has(json.decode(cluster).db))":                 "guessed context.json.db",
		"has(json.decode(json.encode(xr.spec.tags.merge({'t': context.text}))).db)": "guessed context.text.db",
		"has({'c': context.text}.merge({'c': {'x': 1}}).c.db)":                      "guessed context.text",
		"has(context.flags.no)":                                                     "guessed context.flags.no",
		"'no' in context.flags":                                                     "guessed context.flags.no",
		"context.flags[?xr.spec.id].orValue(true)":                                  "guessed context.flags.007",
		"size(environment) > 0":                                                     "guessed environment",
		"size(context.flags) > 1":                                                   "guessed context.flags",
		"context.flags.exists(key, key == 'db')":                                    "guessed context.flags",
		"context.flags == {'on': true}":                                             "guessed context.flags",
		"{'on': true} != context.flags":                                             "guessed context.flags.on",
		"'' }}${{ context.flags":                                                    "guessed context.flags",
		"has(context.teams[1].db)":                                                  "guessed context.teams.db",
		"context.teams.all(team, has(team.db))":                                     "guessed context.teams.db",
		"(context.teams + []).all(team, has(team.db))":                              "guessed context.teams.db",
		"{'a': 1} in context.teams":                                                 "guessed context.teams.a",
		"context.zones[?1].orValue('')":                                             "guessed context.zones.1",
		"context.?zones[1].orValue('')":                                             "guessed context.zones.1",
		"context['null']":                                                           "guessed context.null",
		"has(context.text.db)":                                                      "guessed context.text.db",
		"context.?text.db.orValue(false)":                                           "guessed context.text.db",
		"context.text == true":                                                      "guessed context.text",
		"context.flags.off != 'false'":                                              "guessed context.flags.off",
		"context.texts == [true]":                                                   "guessed context.texts",
		"context.?text == optional.of(true)":                                        "guessed context.text",
		"context.none.first().orValue(false)":                                       "guessed context.none.0",
		"context.none.last().hasValue()":                                            "guessed context.none.0",
		"optional.ofNonZeroValue(context.empty).hasValue()":                         "guessed context.empty",
		"context.text in [true]":                                                    "guessed context.text",
	} {
		var faults fault.List
		_, gaps := evaluate(halfThere(t, &faults), "${{ "+source+" }}")
		got := "sure"
		if gap := gaps.Guess(at); gap != nil {
			got = "guessed " + gap.Ref.String()
		}
		if gaps.IsUnknown(at) && len(gaps.Missing) > 0 {
			got = "missing " + gaps.Missing[0].Ref.String()
		}
		if got != want || faults != nil {
			t.Errorf("%s: want %s, got %s and the faults: %s", source, want, got, faults)
		}
	}
}

// To watch a value must not change what an expression makes of it.
func TestWatchedValuesGiveTheSameResults(t *testing.T) {
	s := newScope(t, nil)
	values := []any{object{}, object{"a": 1}, []any{}, []any{"a", "b"}, []any{object{"a": 1}}, []any{[]any{}}, "", "a", 0, true, nil}
	for _, source := range []string{
		"$", "[$]", "{'k': $}", "size($)", "$ == $", "$ == []", "[] == $", "$ == {}", "{'a': 1} == $", "$ in [$]", "'a' in $", "$ + $", "$[0]", "$[?0]", "$[0][?0]",
		"$.?a", "has($.a)", "$.first()", "$.last()", "$.join()", "$.map(x, x)", "$.all(x, x != 'a')", "type($) == list", "type($) == map", "string($)",
		"optional.ofNonZeroValue($).orValue('zero')", "optional.unwrap([optional.of($)])", "'%s'.format([$])", "'%s'.format($)", "dyn($)", "'' }}${{ $",
	} {
		for _, value := range values {
			results := map[string]any{}
			for _, at := range []string{"xr.spec.v", "environment.v"} {
				s = s.compiler.NewScope(new(fault.List))
				s.Variables[XR], s.Variables[Environment] = wire.Value(object{"spec": object{"v": value}}), wire.Value(object{"v": value})
				results[at], _ = evaluate(s, "${{ "+strings.NewReplacer("${{", "${{", "$", at).Replace(source)+" }}")
			}
			if diff := cmp.Diff(results["xr.spec.v"], results["environment.v"]); diff != "" {
				t.Errorf("%s of %#v: -plain, +watched:\n%s", source, value, diff)
			}
		}
	}
}

func TestAWholeMapIsSureOnlyInTheKeysThatItHas(t *testing.T) {
	_, gaps := evaluate(halfThere(t, new(fault.List)), "${{ context.flags }}")
	if gap := gaps.Guess(at.Child("off")); gap != nil {
		t.Errorf("the key that is there is a guess: %s", gap)
	}
	if gap := gaps.Guess(at.Child("on")); gap == nil || !strings.Contains(gap.String(), "f reads context.flags.on, which is not there") {
		t.Errorf("want the key that is not there as a guess, got %v", gap)
	}
}

func TestOnlyAFaultThatFollowsFromAGuessIsExcused(t *testing.T) {
	_, gaps := evaluate(halfThere(t, new(fault.List)), object{"guessed": "${{ environment.?plan }}", "sure": "${{ context.text }}"})
	var faults fault.List
	faults.Add(at.Child("guessed"), "is required")
	faults.Add(at.Child("sure"), "is not allowed")
	if got := gaps.Excuse(faults).String(); got != "f.sure: is not allowed" || !gaps.IsUnknown(at.Child("guessed")) || len(gaps.Missing) != 1 {
		t.Errorf("want the sure field's fault, and the other missing: got %q and %+v", got, gaps)
	}
}
