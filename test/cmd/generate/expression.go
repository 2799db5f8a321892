package main

import (
	"regexp"
	"strings"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// Patterns for strings. Go and JavaScript read them alike.
const (
	holdsExpression = `\$\{\{`
	// Text around an expression makes a string of its value.
	isExpression = `^\s*\$\{\{[\s\S]*\}\}\s*$`
)

// noExpressions ends the description of a field that the function reads before it
// evaluates anything.
const noExpressions = "No expressions."

// writtenOut has the top-level fields that cannot be an expression, though their
// content can, with the number of such levels: a section, and each of its entries.
var writtenOut = map[string]int{"instances": 2, "bindings": 2, "mappings": 2, "deliveries": 2, "status": 1}

// A place in the input says whether an expression may stand there.
type place struct {
	root bool
	// fixed is true if there may be no expression here, nor further down.
	fixed bool
	// levels counts those, from this one down, that cannot be an expression as a whole.
	levels int
}

var top = place{root: true, levels: 1}

func (p place) takesExpression() bool { return !p.fixed && p.levels == 0 }

// element returns the place of a list's items or of a map's values.
func (p place) element() place { return place{fixed: p.fixed, levels: max(p.levels-1, 0)} }

func (p place) field(name string, s extv1.JSONSchemaProps) place {
	inner := place{fixed: p.fixed || strings.Contains(s.Description, noExpressions)}
	if p.root {
		inner.levels = writtenOut[name]
	}
	return inner
}

// A choice is a CEL rule that allows only one of some fields. The rule itself would
// refuse two expressions of which one yields no value, so each schema restates it.
type choice struct {
	fields   []string
	required bool
	message  string
}

var (
	choiceMessage = regexp.MustCompile(`^set (at most|exactly) one of (.*)`)
	separator     = regexp.MustCompile(`, | and `)
)

// choicesOf reads an object's choices from the messages of its rules. Other rules are
// left to the function.
func choicesOf(s extv1.JSONSchemaProps) []choice {
	var choices []choice
	for _, rule := range s.XValidations {
		if match := choiceMessage.FindStringSubmatch(rule.Message); match != nil {
			choices = append(choices, choice{fields: separator.Split(match[2], -1), required: match[1] == "exactly", message: rule.Message})
		}
	}
	return choices
}

// pairs lists each two fields of the choice.
func (c choice) pairs() [][]string {
	var pairs [][]string
	for i, first := range c.fields {
		for _, second := range c.fields[i+1:] {
			pairs = append(pairs, []string{first, second})
		}
	}
	return pairs
}
