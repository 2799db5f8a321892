package report

import (
	"fmt"
	"strings"

	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/kymafn/preview"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
)

// Tree returns the entries in the order of creation, each with what it waits for and what it has.
func Tree(r preview.Rendering) string {
	text := r.Name + "\n"
	for i, e := range r.Entries {
		branch, indent := twig(i, len(r.Entries))
		text += branch + e.Name
		switch {
		case e.Off:
			text += ", which when leaves out"
		case e.Empty:
			text += ", which has no items"
		case e.WaitsFor != nil:
			text += ", waits for " + strings.Join(e.WaitsFor, ", ")
		}
		text += "\n"
		for j, t := range e.Targets {
			branch, _ := twig(j, len(e.Targets))
			text += indent + branch + describe(t) + "\n"
		}
	}
	return text
}

func twig(i, n int) (branch, indent string) {
	if i == n-1 {
		return "└── ", "    "
	}
	return "├── ", "│   "
}

func describe(t preview.Target) string {
	var notes []string
	if t.Detail != "" {
		notes = append(notes, t.Detail)
	}
	if note := map[lifecycle.Policy]string{lifecycle.Orphans: "Orphan", lifecycle.Observes: "only observed"}[t.Policy]; note != "" {
		notes = append(notes, note)
	}
	if t.Protected {
		notes = append(notes, "protected")
	}
	return located(t.Ref, t.Cluster) + inBrackets(notes...)
}

func located(ref kube.Ref, cluster string) string {
	if cluster == "" {
		return strings.TrimSpace(ref.String())
	}
	return ref.String() + " in " + cluster
}

func inBrackets(notes ...string) string {
	if text := strings.Join(notes, ", "); text != "" {
		return " (" + text + ")"
	}
	return ""
}

// mermaidText turns what Mermaid would read as markup into its entity codes.
var mermaidText = strings.NewReplacer("#", "#35;", `"`, "#quot;", "<", "#lt;", ">", "#gt;", "&", "#amp;", "`", "#96;", "\n", " ")

// Mermaid returns a flowchart with an arrow from each entry to those that wait for it.
func Mermaid(r preview.Rendering) string {
	var text, arrows strings.Builder
	text.WriteString("flowchart LR\n")
	nodes := map[string]int{}
	for i, e := range r.Entries {
		if e.Off || e.Empty {
			continue
		}
		lines := []string{mermaidText.Replace(e.Name)}
		for _, t := range e.Targets {
			lines = append(lines, mermaidText.Replace(located(t.Ref, t.Cluster)))
		}
		nodes[e.Name] = i
		fmt.Fprintf(&text, "  n%d[\"%s\"]\n", i, strings.Join(lines, "<br>"))
	}
	for i, e := range r.Entries {
		for _, name := range e.WaitsFor {
			if from, shown := nodes[name]; shown && !e.Off {
				fmt.Fprintf(&arrows, "  n%d --> n%d\n", from, i)
			}
		}
	}
	return text.String() + arrows.String()
}
