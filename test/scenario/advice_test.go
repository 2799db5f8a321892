package scenario

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/functionkyma/function-kyma/internal/sim"
)

// An advice is a mistake, what the function says of it, and the edit that follows what it
// says. In its texts, <<a=>b>> is a in the mistake and b afterwards. ADVICE stands for the
// last expression in the message, and PLAN for an offering and its plan.
type advice struct {
	// input is a Services input. In place of one, class is the spec of the class "class", and
	// shipped a resource of a shipped kind. If both are set, the message is that of shipped.
	input, class, shipped string
	// xr has fields of the XR, and earlier what the step before desires, by name.
	xr, earlier, environment string
	// plane and kyma are YAML documents that exist in those clusters.
	plane, kyma string
	// before is an input with which the XR was ready.
	before string
	// cause and cure do what no text can.
	cause, cure func(life)

	// reason is that of the message, if it is not InvalidInput.
	reason, want string
	// alone is true if the mistake might get further faults, and must not.
	alone bool
	// then is the reason after the edit, if the XR is not ready.
	then string
	// slow is for an input that takes long to settle. It must only be accepted.
	slow bool
}

func allAdvice() map[string]advice {
	all := map[string]advice{}
	for subject, rows := range map[string]map[string]advice{
		"Type": typeAdvice, "Input": inputAdvice, "Default": defaultAdvice, "Expression": expressionAdvice, "Limit": limitAdvice(),
		"Loop": loopAdvice, "Mapping": mappingAdvice, "Delivery": deliveryAdvice, "Wrap": wrapAdvice,
		"Claim": claimAdvice, "Class": classAdvice, "Problem": problemAdvice,
	} {
		for name, row := range rows {
			all[subject+"/"+name] = row
		}
	}
	return all
}

func TestAdviceWorks(t *testing.T) {
	all := allAdvice()
	for _, name := range slices.Sorted(maps.Keys(all)) {
		t.Run(name, func(t *testing.T) {
			s, message := all[name].mistake(t)
			s.wantOnlyWrittenFields(message)
			s.follow(message)
		})
	}
}

var (
	editMark       = regexp.MustCompile(`(?s)<<(.*?)=>(.*?)>>`)
	lastExpression = regexp.MustCompile(`^.*(\$\{\{.*\}\})`)
)

// A stage is the world of an advice, before or after the edit.
type stage struct {
	life
	advice
	// text fills in one of the advice's texts.
	text func(string) string
	// classXR is set if the advice has a class.
	classXR *sim.XR
}

// mistake plays the mistake, and returns the message that it gets.
func (a advice) mistake(t *testing.T) (s *stage, message string) {
	t.Helper()
	s = &stage{life: begin(t, app("shop")), advice: a, text: filling("$1", "")}
	if a.before != "" {
		s.becomes(s.text(a.before)).ready()
	}
	s.apply()
	if a.cause != nil {
		a.cause(s.life)
	}
	if a.reason == "" {
		a.reason = "InvalidInput"
	}
	s.reports(a.reason, a.want)
	if _, message = s.life.xr.Why(); a.alone {
		wantFaults(t, s.life.xr.Response, a.want)
	}
	return s, message
}

func filling(side, expression string) func(string) string {
	return func(text string) string {
		return strings.NewReplacer("PLAN", anOffering, "ADVICE", expression).Replace(editMark.ReplaceAllString(text, side))
	}
}

func (s *stage) follow(message string) {
	s.t.Helper()
	mistaken, expression := s.text, ""
	if match := lastExpression.FindStringSubmatch(message); match != nil {
		expression = match[1]
	}
	s.text = filling("$2", expression)
	if s.shipped != "" && strings.Contains(message, "new claim") {
		s.life, s.classXR = begin(s.t, app("shop")), nil
	} else if s.shipped != "" {
		wantAdmitted(s.t, parse(s.t, s.text(s.shipped)), parse(s.t, mistaken(s.shipped)))
	}
	s.apply()
	if s.cure != nil {
		s.cure(s.life)
	}
	switch {
	case s.slow:
		if err := s.life.xr.Reconcile(); err != nil || sim.Fatal(s.life.xr.Response) != "" {
			s.t.Errorf("want the input accepted, got %v and %q", err, sim.Fatal(s.life.xr.Response))
		}
	case s.then != "":
		s.reports(s.then)
	default:
		s.ready()
	}
}

// apply makes the world what the texts say, as kubectl apply would.
func (s *stage) apply() {
	s.t.Helper()
	for _, o := range s.documents(s.plane) {
		s.Plane.Put(o)
	}
	for _, o := range s.documents(s.kyma) {
		s.Kyma.Install(o)
	}
	if s.input == "" {
		s.applyShipped()
		return
	}
	xr := s.life.xr
	for _, fields := range s.documents(s.advice.xr) {
		for path, value := range fields {
			xr.Object.Set(path, value)
		}
	}
	s.given(s.text(s.environment)).becomes(s.text(s.input))
	for _, resources := range s.documents(s.earlier) {
		desired := map[string]sim.Object{}
		for name := range resources {
			desired[name] = resources.Map("[" + name + "]")
		}
		xr.Steps = append([]sim.Step{sim.Desire(desired)}, xr.Steps...)
	}
}

func (s *stage) applyShipped() {
	s.t.Helper()
	isNew := s.life.xr.Steps == nil
	if isNew {
		s.Forget(s.life.xr)
	}
	if s.class != "" {
		s.classXR = s.applied(s.classXR, parse(s.t, "kind: ClusterInstanceClass\nmetadata: {name: class}\nspec: "+s.text(s.class)))
	}
	switch {
	case s.shipped == "":
		s.life.xr = s.classXR
	case isNew:
		manifest := parse(s.t, s.text(s.shipped))
		wantAdmitted(s.t, manifest, nil)
		s.life.xr = s.applied(nil, manifest)
	default:
		s.applied(s.life.xr, parse(s.t, s.text(s.shipped)))
	}
}

// applied gives an XR the spec and the annotations of a manifest, or adds one if it is nil.
func (s *stage) applied(xr *sim.XR, manifest sim.Object) *sim.XR {
	if xr == nil {
		return shipped(s.t, s.World, manifest)
	}
	claim := xr.Object.Get("spec.claimRef")
	xr.Object.Set("spec", manifest["spec"])
	xr.Object.Set("spec.claimRef", claim)
	xr.Object.Set("metadata.annotations", manifest.Get("metadata.annotations"))
	xr.Object.Set("metadata.generation", xr.Object.Get("metadata.generation").(int64)+1)
	return xr
}

func (s *stage) documents(text string) []sim.Object {
	s.t.Helper()
	if text = s.text(text); text == "" {
		return nil
	}
	return parseAll(s.t, text)
}
