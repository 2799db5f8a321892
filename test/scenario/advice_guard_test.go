package scenario

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/openapi"
	"github.com/functionkyma/function-kyma/internal/sim"
)

// wantOnlyWrittenFields checks that each fault is at a field that the user wrote, or asks for one.
func (s *stage) wantOnlyWrittenFields(message string) {
	s.t.Helper()
	listed, fatal := strings.CutPrefix(message, "invalid input: ")
	if !fatal || s.cause != nil {
		return
	}
	written := s.documents(s.input + s.shipped)[0]
	for _, resources := range s.documents(s.earlier) {
		written["resources"] = map[string]any(resources)
	}
	for _, f := range fault.Parse(listed) {
		asks := strings.HasPrefix(f.Message, "is required") || strings.HasPrefix(f.Message, "must be true to")
		if !asks && f.Path != "input" && !strings.Contains(f.Message, "This is in the class") && !isWritten(written, f.Path) {
			s.t.Errorf("the fault blames a field that was not written: %s", fault.List{f})
		}
	}
}

var pathSegment = regexp.MustCompile(`\[([^\]]*)\]|[^.\[]+`)

func isWritten(o sim.Object, path string) bool {
	var at any = map[string]any(o)
	for depth, match := range pathSegment.FindAllStringSubmatch(path, -1) {
		key := strings.Trim(match[0], "[]")
		fields, _ := at.(map[string]any)
		list, _ := at.([]any)
		index, err := strconv.Atoi(key)
		switch next, has := fields[key]; {
		case has:
			at = next
		case err == nil && index < len(list):
			at = list[index]
		case depth != 2 || match[1] == "": // Else it is the key of a loop's item.
			return false
		}
	}
	return true
}

// wantAdmitted checks that the API server would take a shipped kind, or an edit to one.
func wantAdmitted(t *testing.T, manifest, before sim.Object) {
	t.Helper()
	plural := strings.ToLower(strings.TrimPrefix(manifest.Text("kind"), "X")) + "s"
	xrd := load(t, root, "configuration", plural, "definition.yaml")[0]
	var faults fault.List
	spec := field.NewPath("spec")
	if schema := openapi.Compile(v1beta1.JSON(xrd.Map("spec.versions[0].schema.openAPIV3Schema.properties.spec")), spec, &faults); schema != nil {
		schema.Apply(v1beta1.JSON(manifest.Map("spec")), v1beta1.JSON(before.Map("spec")), spec, "field", &faults)
	}
	if faults != nil {
		t.Fatalf("the API server would refuse the %s: %s", manifest.Text("kind"), faults)
	}
}

// withoutRow has the starts of the texts that no input brings about, or that are no message.
var withoutRow = []string{
	"function-kyma cannot decide", "cannot set up", "the value is not known yet", " (in container",
	// No API server holds such a resource. It has a test of its own.
	"is required: set it to the team's namespace",
	// Only the status reads an entry that is not ready, and it does not report that.
	"%s reads %s, which is not ready",
}

// TestEveryFaultHasAdviceThatIsTried fails for a message in the source that no row brings about.
func TestEveryFaultHasAdviceThatIsTried(t *testing.T) {
	var messages []string
	for _, row := range allAdvice() {
		_, message := row.mistake(t)
		messages = append(messages, message)
	}
	texts := faultTexts(t)
	if len(texts) < 100 {
		t.Fatalf("found only %d messages in the source", len(texts))
	}
	verb := regexp.MustCompile(`%[a-z]`)
	for position, text := range texts {
		exempt := slices.ContainsFunc(withoutRow, func(start string) bool { return strings.HasPrefix(text, start) })
		form := regexp.MustCompile(verb.ReplaceAllString(regexp.QuoteMeta(text), ".*"))
		if !exempt && !slices.ContainsFunc(messages, form.MatchString) {
			t.Errorf("%s: add a row to the advice tables for %q", position, text)
		}
	}
}

// allProse matches the files in which every phrase is a part of a fault.
var allProse = regexp.MustCompile(`internal/(expr/|wire/mismatch|document/(document|manifest)|engine/(occupy|name|evaluation|mapping|blame)|kinds/blame)`)

// faultTexts returns the formats of all faults, and the phrases that go into them, by position.
func faultTexts(t *testing.T) map[string]string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(root, "internal", "*", "*.go"))
	if err != nil {
		t.Fatal(err)
	}
	positions, texts := token.NewFileSet(), map[string]string{}
	for _, name := range slices.DeleteFunc(files, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
		file, err := parser.ParseFile(positions, name, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for _, literal := range faultLiterals(file, allProse.MatchString(filepath.ToSlash(name))) {
			texts[positions.Position(literal.Pos()).String()], _ = strconv.Unquote(literal.Value) // It has been parsed.
		}
	}
	return texts
}

var addsFault = regexp.MustCompile(`([fF]aults|^l)\.Add$|\.invalid$`)

func faultLiterals(file *ast.File, allPhrases bool) (literals []*ast.BasicLit) {
	ast.Inspect(file, func(n ast.Node) bool {
		if literal, is := n.(*ast.BasicLit); is && allPhrases && strings.Count(literal.Value, " ") > 1 {
			literals = append(literals, literal)
		}
		call, is := n.(*ast.CallExpr)
		if !is {
			return true
		}
		called := types.ExprString(call.Fun)
		for _, arg := range call.Args {
			if literal, is := arg.(*ast.BasicLit); is && literal.Kind == token.STRING && addsFault.MatchString(called) {
				literals = append(literals, literal)
			}
		}
		return called != "reason.Problemf"
	})
	return literals
}
