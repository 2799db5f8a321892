package btp

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
)

// After a fault the operator can take hours to look again, and for a rotation it has no
// timer. But it looks at once when a resource changes. A nudge is such a change. The gaps
// between nudges double, and all of them take under three hours.
const (
	firstGap   = 10 * time.Second
	longestGap = 10 * time.Minute
	maxNudges  = 20
)

// A need is what it takes to have the operator act.
type need int

const (
	nothing need = iota
	// aLook takes only a changed annotation.
	aLook
	// aGeneration takes a change to the spec that means nothing: the operator keeps the
	// status of a provisioned resource for as long as its generation is the same.
	aGeneration
)

// A nudge is the state in the annotation of that name.
type nudge struct {
	count int
	at    time.Time
	// respelled is true while the spec has its meaningless change.
	respelled bool
}

const respelled = "respelled"

func lastNudge(item *inventory.Item) (n nudge) {
	if parts := strings.Fields(kube.Annotation(item.Declared, stored.AnnotationNudge)); len(parts) >= 2 {
		// What cannot be read starts anew.
		n.count, _ = strconv.Atoi(parts[0])
		n.at, _ = time.Parse(time.RFC3339, parts[1])
		n.respelled = parts[len(parts)-1] == respelled
	}
	return n
}

// String is empty for no nudge.
func (n nudge) String() string {
	if n.count <= 0 {
		return ""
	}
	text := fmt.Sprint(n.count, " ", n.at.UTC().Format(time.RFC3339))
	if n.respelled {
		text += " " + respelled
	}
	return text
}

func (n nudge) gap() time.Duration { return min(firstGap<<min(max(n.count-1, 0), 10), longestGap) }

// next returns the nudge to declare now, for a need that has been there since a time.
func (n nudge) next(e *plan.Entry, what need, since time.Time) nudge {
	if n.count > 0 {
		since = n.at
	}
	wait := since.Add(n.gap()).Sub(e.Now)
	switch {
	case what == nothing || n.spent():
	case wait > 0:
		e.Due(wait)
	default:
		n = nudge{count: n.count + 1, at: e.Now, respelled: n.respelled != (what == aGeneration)}
		e.Due(n.gap())
	}
	return n
}

func (n nudge) spent() bool { return n.count >= maxNudges }

// advise adds what is left to do once the nudges are spent.
func (n nudge) advise(problem *reason.Problem) *reason.Problem {
	if problem == nil || !n.spent() {
		return problem
	}
	return reason.Problemf(problem.Reason, "%s. The operator is no longer made to look again: to start that anew, change one of the entry's annotations", problem.Message)
}

// canNudge is false until the XR manages the resource, and for a hand-written Object that may not update it.
func canNudge(item *inventory.Item) bool {
	return item != nil && item.Manages && item.Live != nil && !kube.Deleting(item.Live) && (!item.IsObject() || item.Object.Allows(kube.ActionUpdate))
}
