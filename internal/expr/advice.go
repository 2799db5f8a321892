package expr

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/functionkyma/function-kyma/internal/fault"
)

// Restate returns a fault as it is to be told of a value from this Origin: at the path
// of the expression, and with advice on the expression and not on YAML.
func (o Origin) Restate(f fault.Fault) fault.Fault {
	switch m := f.Mismatch; {
	case m == nil:
	case o.source == "":
		f.Message = m.Say(adviceOnText(*m))
	case o.Rest == "":
		f.Message = m.Say(o.adviceOnResult(*m))
	default:
		f.Message = m.Say(o.adviceOnPart(*m))
	}
	if f.Path = o.Path; o.Rest != "" {
		f.Message = fmt.Sprintf("in the expression's result, %s: %s", strings.TrimPrefix(o.Rest, "."), f.Message)
	}
	return f
}

func adviceOnText(m fault.Mismatch) string {
	const advice = "text around an expression makes a string, so let one expression be the whole value"
	if m.Want == fault.Bool {
		return advice
	}
	return advice + ", or write " + string(m.Want) + " in YAML, with expressions as its values"
}

func (o Origin) adviceOnResult(m fault.Mismatch) string {
	verb, _ := conversion(m, "")
	return verb + ", as in " + o.wrapped(func(x string) string {
		_, converted := conversion(m, x)
		return converted
	})
}

// oneStep matches the path of a list's element, or of a map's value.
var oneStep = regexp.MustCompile(`^(?:\[(\d+)\]|\.([^.\[']+)|\[([^\]']+)\])$`)

func (o Origin) adviceOnPart(m fault.Mismatch) string {
	const atSource = "correct it in what the expression reads"
	step := oneStep.FindStringSubmatch(o.Rest)
	if step == nil || len(o.shown()) > maxRepeated/2 {
		return atSource
	}
	return atSource + ", or write " + o.wrapped(func(x string) string {
		if step[1] != "" {
			_, converted := conversion(m, "e")
			return operand(x) + ".map(e, " + converted + ")"
		}
		key := "'" + step[2] + step[3] + "'"
		_, converted := conversion(m, operand(x)+"["+key+"]")
		return operand(x) + ".merge({" + key + ": " + converted + "})"
	})
}

// wrapped returns the expression with something done to its value. An optional stays one.
func (o Origin) wrapped(with func(x string) string) string {
	if o.optional {
		return "${{ " + operand(o.shown()) + ".optMap(v, " + with("v") + ") }}"
	}
	return "${{ " + with(o.shown()) + " }}"
}

// conversion says how to get the wanted type from the expression x, in words and in CEL.
func conversion(m fault.Mismatch, x string) (verb, converted string) {
	switch {
	case m.Want == fault.Bool && m.Parses:
		return "convert it", "bool(" + x + ")"
	case m.Want == fault.Bool && m.Got == fault.String:
		return "compare it with the text that means true", operand(x) + " == 'yes'"
	case m.Want == fault.Bool && m.Got == fault.Number:
		return "compare it with a number", operand(x) + " > 0"
	case m.Want == fault.Bool:
		return "ask whether it has anything", "size(" + x + ") > 0"
	case m.Parses:
		return "read the JSON text", "json.decode(" + x + ")"
	case m.Want == fault.Sequence:
		return "make a list of it", "[" + x + "]"
	case m.Want == fault.Map:
		for _, key := range slices.Backward(m.Keys) {
			x = "{'" + key + "': " + x + "}"
		}
		return "give it a key", x
	case m.Got == fault.Sequence:
		return "pick one element", operand(x) + "[0]"
	case m.Got == fault.Map:
		return "pick one field", operand(x) + ".name"
	}
	return "convert it", "string(" + x + ")"
}
