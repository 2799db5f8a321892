package reason

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/kube"
)

// A Finding is a Problem, and the entry that has it.
type Finding struct {
	Problem
	Subject string `json:"subject"`
	// About is set for a resource that stays though no entry asks for it.
	About kube.Ref `json:"-"`
}

// Bounds on the condition's message.
const (
	maxSentences = 12
	maxSubjects  = 4
	maxSentence  = 1200
)

// Summarize puts causes first, and says once what holds for several entries.
func Summarize(findings []Finding) Problem {
	if len(findings) == 0 {
		return Problem{Reason: Available}
	}
	findings = slices.Clone(findings)
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(a.Reason.rank(), b.Reason.rank()) })
	var problems []Problem
	subjects, seen := map[Problem][]string{}, map[Finding]bool{}
	for _, f := range findings {
		if subjects[f.Problem] == nil {
			problems = append(problems, f.Problem)
		}
		if f.About = (kube.Ref{}); !seen[f] {
			subjects[f.Problem], seen[f] = append(subjects[f.Problem], f.Subject), true
		}
	}
	var sentences []string
	for _, p := range problems[:min(len(problems), maxSentences)] {
		sentences = append(sentences, fault.Clip(List(subjects[p], maxSubjects)+": "+p.Message, maxSentence)+".")
	}
	if more := len(problems) - maxSentences; more > 0 {
		sentences = append(sentences, fmt.Sprintf("And %d more.", more))
	}
	return Problem{Reason: problems[0].Reason, Message: strings.Join(sentences, " ")}
}

// List joins the first names and counts the rest.
func List(names []string, limit int) string {
	if len(names) <= limit {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:limit], ", "), len(names)-limit)
}
