package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/fatih/color"

	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/kymafn/preview"
	"github.com/functionkyma/function-kyma/internal/reason"
)

// listed is how many XRs a heading or a note names.
const listed = 5

var styles = map[preview.Action]struct {
	sign   string
	colour color.Attribute
}{
	preview.Create: {"+", color.FgGreen}, preview.Adopt: {">", color.FgCyan}, preview.Update: {"~", color.FgYellow},
	preview.Orphan: {"<", color.FgBlue}, preview.Delete: {"-", color.FgRed}, preview.Refuse: {"!", color.FgMagenta},
}

// JSON returns the changes of all plans as one list.
func JSON(plans []preview.Plan) ([]byte, error) {
	out := struct {
		Changes []preview.Change `json:"changes"`
		XRs     []preview.Report `json:"xrs"`
	}{[]preview.Change{}, []preview.Report{}}
	for _, p := range plans {
		out.Changes, out.XRs = append(out.Changes, p.Changes...), append(out.XRs, p.Report)
	}
	text, err := json.MarshalIndent(out, "", "  ")
	return append(text, '\n'), err
}

// Text returns a line for each change, what was assumed, and a count. Equal plans are
// printed once, but for their deletes.
func Text(plans []preview.Plan, coloured bool) string {
	var text strings.Builder
	for _, group := range equalPlans(plans) {
		text.WriteString(heading(group) + "\n")
		for i, c := range group[0].Changes {
			text.WriteString(line(c, coloured))
			for _, other := range group[1:] {
				if c.Action == preview.Delete {
					text.WriteString(line(other.Changes[i], coloured))
				}
			}
		}
		text.WriteString("\n")
	}
	var reports []preview.Report
	for _, p := range plans {
		reports = append(reports, p.Report)
	}
	if notes := Notes(reports...); notes != "" {
		text.WriteString(notes + "\n")
	}
	return text.String() + count(plans) + "\n"
}

// equalPlans groups those that do the same to the same entries. Names and IDs differ from XR to XR.
func equalPlans(plans []preview.Plan) (groups [][]preview.Plan) {
	index := map[string]int{}
	for _, p := range plans {
		var key strings.Builder
		for _, c := range p.Changes {
			fmt.Fprintf(&key, "%q %q %q %q %q\n", c.Action, c.Kind, c.Entry, c.Cause, c.Fields)
		}
		i, seen := index[key.String()]
		if !seen {
			i, index[key.String()], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], p)
	}
	return groups
}

func heading(group []preview.Plan) string {
	var names []string
	for _, p := range group {
		names = append(names, p.Name)
	}
	switch {
	case len(group) == 1 && group[0].Changes == nil:
		return names[0] + ": no changes"
	case len(group) == 1:
		return names[0] + ":"
	case group[0].Changes == nil:
		return fmt.Sprintf("%d XRs have no changes: %s", len(group), reason.List(names, listed))
	}
	return fmt.Sprintf("%d XRs have the same plan, shown for the first: %s", len(group), reason.List(names, listed))
}

func line(c preview.Change, coloured bool) string {
	style := styles[c.Action]
	paint := color.New(style.colour)
	if paint.DisableColor(); coloured {
		paint.EnableColor()
	}
	text := located(kube.Ref{Kind: c.Kind, Namespace: c.Namespace, Name: c.Name}, c.Cluster)
	if c.Entry != "" {
		text += " [" + c.Entry + "]"
	}
	switch c.Action {
	case preview.Refuse:
		text += ": " + c.Cause + ": " + c.Detail
	case preview.Delete:
		text += inBrackets(c.Detail) + ": " + c.Cause
	case preview.Update:
		text += ": " + fields(c.Fields)
	default:
		text += inBrackets(c.Detail)
	}
	return fmt.Sprintf("  %s %s\n", paint.Sprintf("%s %-6s", style.sign, c.Action), text)
}

func fields(all []preview.Field) string {
	var texts []string
	for _, f := range all {
		if f.From+f.To == "" {
			texts = append(texts, f.Path)
		} else {
			texts = append(texts, fmt.Sprintf("%s %s -> %s", f.Path, cmp.Or(f.From, "(none)"), cmp.Or(f.To, "(none)")))
		}
	}
	return strings.Join(texts, ", ")
}

func count(plans []preview.Plan) string {
	counts := map[preview.Action]int{}
	for _, p := range plans {
		for _, c := range p.Changes {
			counts[c.Action]++
		}
	}
	var parts []string
	for _, action := range preview.Actions {
		switch n := counts[action]; {
		case n > 0 && action == preview.Refuse:
			parts = append(parts, fmt.Sprint(n, " refused"))
		case n > 0:
			parts = append(parts, fmt.Sprint(n, " to ", strings.ToLower(string(action))))
		}
	}
	text := cmp.Or(strings.Join(parts, ", "), "no changes")
	if len(plans) != 1 {
		return fmt.Sprintf("Plan for %d XRs: %s.", len(plans), text)
	}
	return "Plan: " + text + "."
}

// Notes returns the warnings and what was assumed, each once, or "".
func Notes(reports ...preview.Report) string {
	return section("Warnings:", reports, func(r preview.Report) []string { return r.Warnings }) +
		section("Assumed:", reports, func(r preview.Report) []string { return r.Assumed })
}

func section(title string, reports []preview.Report, of func(preview.Report) []string) string {
	// In a fleet, most notes are the same but for a name.
	const most = 20
	var lines []string
	seen := map[string]bool{}
	for _, r := range reports {
		for _, note := range of(r) {
			if !seen[note] {
				seen[note], lines = true, append(lines, "  "+note+"\n")
			}
		}
	}
	if more := len(lines) - most; more > 0 && len(reports) > 1 {
		lines = append(lines[:most], fmt.Sprintf("  and %d more, which --output json has\n", more))
	}
	if lines == nil {
		return ""
	}
	return title + "\n" + strings.Join(lines, "")
}
