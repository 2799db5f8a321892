package source

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"github.com/functionkyma/function-kyma/internal/sim"
)

const (
	clean  = "apiVersion: v1\nkind: App\nmetadata:\n  name: café\nspec:\n  size: 9007199254740993\n  day: 2026-01-02\n  shared: yes\n  text: |\n    one\n    two\n"
	asJSON = "{\n\t\"apiVersion\": \"v1\", \"kind\": \"App\", \"metadata\": {\"name\": \"café\"},\n\t\"spec\": {\"size\": 9007199254740993, \"day\": \"2026-01-02\", \"shared\": true, \"text\": \"one\\ntwo\\n\"}\n}"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	powerShell, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+clean)))
	want := []sim.Object{{
		"apiVersion": "v1", "kind": "App", "metadata": map[string]any{"name": "café"},
		"spec": map[string]any{"size": int64(9007199254740993), "day": "2026-01-02", "shared": true, "text": "one\ntwo\n"},
	}}
	for name, text := range map[string]string{
		"Clean":          clean,
		"CRLF":           strings.ReplaceAll(clean, "\n", "\r\n"),
		"ByteOrderMark":  "\ufeff---\n" + clean,
		"UTF16":          string(powerShell),
		"EmptyDocuments": "# A title\n---\n---\n# Source: chart/a.yaml\n\n---\n" + clean + "...\n---\n",
		"JSON":           asJSON,
		"JSONArray":      "\ufeff[" + asJSON + "]",
		"List":           `{"apiVersion": "v1", "kind": "List", "items": [` + asJSON + "]}",
		"TypedList":      `{"apiVersion": "v1", "kind": "AppList", "items": [` + strings.Replace(asJSON, `"apiVersion": "v1", "kind": "App",`, "", 1) + "]}",
		"EmptyList":      "{apiVersion: v1, kind: List, items: []}\n---\n" + clean,
	} {
		t.Run(name, func(t *testing.T) {
			documents, err := Parse("app.yaml", []byte(text))
			if err != nil {
				t.Fatal(err)
			}
			var got []sim.Object
			for _, d := range documents {
				got = append(got, d.Object)
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("-want, +got:\n%s", diff)
			}
		})
	}
}

func TestBadFilesGetTheirLine(t *testing.T) {
	const secret = "apiVersion: v1\nkind: Secret\n"
	for name, tc := range map[string]struct{ text, want string }{
		"Tab":          {clean + "---\nspec:\n\tsize: 1\n", "app.yaml:14: cannot read this as YAML or JSON: found character that cannot start any token"},
		"KeyTwice":     {clean + "  size: 2\n", `app.yaml:12: cannot read this as YAML or JSON: mapping key "size" already defined at line 6`},
		"Template":     {clean + "---\nname: {{ .Values.name }}\n", "app.yaml:13: cannot read this as YAML or JSON: a key is itself a map"},
		"Text":         {clean + "---\nhunter2\n", "app.yaml:13: this is no manifest"},
		"NoKind":       {"---\n\napiVersion: v1\n", "app.yaml:3: this manifest has no kind"},
		"ItemOfAList":  {"apiVersion: v1\nkind: List\nitems:\n- {apiVersion: v1, kind: A}\n- {kind: B}\n", "app.yaml:5: this manifest has no apiVersion"},
		"NumberAsName": {secret + "metadata:\n  name: 7\n", "app.yaml:4: metadata.name must be text"},
		"Label":        {secret + "metadata:\n  labels:\n    example.org/on: true\n", "app.yaml:5: metadata.labels[example.org/on] must be text"},
		"Star":         {secret + "stringData: {password: *hunter2}\n", "app.yaml:1: cannot read this as YAML or JSON: a value from here on starts with *"},
		"Tag":          {secret + "stringData: {password: !!int hunter2}\n", "app.yaml:1: cannot read this as YAML or JSON: a value from here on starts with !!"},
		"LineInAValue": {secret + `stringData: {password: !!int "line 1: hunter2\nb"}`, "app.yaml:1: cannot read this as YAML or JSON: a value from here on starts with !!"},
		"DataAsText":   {secret + "data: hunter2\nstringData: {a: b}\n", "app.yaml:3: data must be a map"},
		"Condition":    {secret + "status: {conditions: [null]}\n", "app.yaml:3: status.conditions must be a list of maps"},
		"InAnObject":   {"apiVersion: v1\nkind: Object\nspec: {forProvider: {manifest: {apiVersion: v1, kind: Secret,\n stringData: {port: 443}}}}\n", "app.yaml:4: stringData[port] must be text"},
		"NotBase64":    {secret + "data:\n  password: hunter2\n", "app.yaml:4: data[password] is not base64"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := Parse("app.yaml", []byte(tc.text))
			if err == nil || !strings.HasPrefix(err.Error(), tc.want) || strings.Contains(err.Error(), "hunter2") {
				t.Errorf("want %q and no value, got %v", tc.want, err)
			}
		})
	}
}

func TestAt(t *testing.T) {
	documents, err := Parse("c.yaml", []byte("---\napiVersion: v1\nkind: C\nbase: &base\n  plan: lite\nsteps:\n- input:\n    a.b:\n      name: x\n    c: *base\n"))
	if err != nil {
		t.Fatal(err)
	}
	input := documents[0].Within("steps[0].input")
	for path, want := range map[string]string{"[a.b].name": "c.yaml:9", "[a.b].missing": "c.yaml:8", "c.plan": "c.yaml:5", "missing": "c.yaml:8"} {
		if got := input.At(path).String(); got != want {
			t.Errorf("%s: want %s, got %s", path, want, got)
		}
	}
}

func TestReadFolderAndStdin(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{"a.YAML": clean, "b.json": asJSON, "README.md": "Hello"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	documents, err := Reader{Stdin: strings.NewReader(clean)}.Read(dir, Stdin)
	var got []string
	for _, d := range documents {
		got = append(got, filepath.Base(d.File))
	}
	if diff := cmp.Diff([]string{"a.YAML", "b.json", "<stdin>"}, got); err != nil || diff != "" {
		t.Errorf("%v: -want, +got:\n%s", err, diff)
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(clean))
	f.Add([]byte(`{"apiVersion": "v1", "kind": "List", "items": [` + asJSON + "]}"))
	f.Fuzz(func(t *testing.T, text []byte) {
		documents, err := Parse("f.yaml", text)
		if err != nil && !strings.HasPrefix(err.Error(), "f.yaml:") {
			t.Errorf("the error names no file: %v", err)
		}
		for _, d := range documents {
			if d.At("spec.items[0].name").Line < 1 {
				t.Errorf("%s has no line", d.Key())
			}
		}
	})
}

func TestKeysStayAsWritten(t *testing.T) {
	got, err := ParseValue("v.yaml", []byte(`{"<<": {a: 1}, 80: http, merged: {<<: {a: 1, b: 1}, b: 2}}`))
	want := map[string]any{"<<": map[string]any{"a": int64(1)}, "80": "http", "merged": map[string]any{"a": int64(1), "b": int64(2)}}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v: -want, +got:\n%s", err, diff)
	}
}

func TestLastLineEndsAsForKubectl(t *testing.T) {
	documents, err := Parse("app.yaml", []byte("apiVersion: v1\nkind: A\ntext: |\n  last"))
	if err != nil || documents[0].Text("text") != "last\n" {
		t.Errorf("want the block with its line break, got %v and the error %v", documents, err)
	}
}
