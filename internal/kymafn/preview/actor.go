package preview

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/functionkyma/function-kyma/internal/kinds"
	"github.com/functionkyma/function-kyma/internal/kymafn/known"
	"github.com/functionkyma/function-kyma/internal/kymafn/source"
	"github.com/functionkyma/function-kyma/internal/kymafn/subject"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reply"
	"github.com/functionkyma/function-kyma/internal/sim"
)

// ttl only shows in responses, and no round waits for it.
const ttl = time.Minute

var capabilities = []fnv1.Capability{
	fnv1.Capability_CAPABILITY_CAPABILITIES, fnv1.Capability_CAPABILITY_REQUIRED_RESOURCES,
	fnv1.Capability_CAPABILITY_CREDENTIALS, fnv1.Capability_CAPABILITY_CONDITIONS,
}

// An actor is an XR in a world.
type actor struct {
	*sim.XR
	w       *world
	subject subject.Subject

	// replies has the last of each step of this function, and responses that of every step.
	replies   []reply.Reply
	responses []*fnv1.RunFunctionResponse
	// refused is the refused delete, if any, that has failed the last reconcile.
	refused  error
	warnings []string

	before map[place]*holding
	uses   map[string]bool
	// remade has the composed Secrets that could not be read, and were worked out.
	remade map[string]bool
	// causes says why each target is deleted.
	causes map[place]lifecycle.Cause
	// firstRound has the round in which each entry got to its target, or zero.
	firstRound map[string]int
}

func (w *world) add(s subject.Subject, remade []sim.Object) {
	a := w.newActor(s)
	for _, o := range remade {
		a.remade[o.Key()] = true
	}
	if s.Claim != nil {
		w.asked[place{w.Plane, w.Plane.Put(s.Claim).Key()}] = true
	}
	for _, o := range slices.Concat(s.Composed, remade) {
		w.asked[place{w.Plane, a.Own(o).Key()}] = true
	}
	w.actors = append(w.actors, a)
}

func (w *world) newActor(s subject.Subject) *actor {
	a := &actor{w: w, subject: s, uses: map[string]bool{}, remade: map[string]bool{}, causes: map[place]lifecycle.Cause{}, firstRound: map[string]int{}}
	a.replies, a.responses = make([]reply.Reply, len(s.Steps)), make([]*fnv1.RunFunctionResponse, len(s.Steps))
	a.XR = w.Add(s.XR)
	a.Context, w.asked[place{w.Plane, s.XR.Key()}] = s.Context, true
	for i, step := range s.Steps {
		a.Steps = append(a.Steps, sim.Step{Input: step.Input.Object, Required: step.Required, Function: func(_ context.Context, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
			var err error
			if step.Other == nil {
				a.responses[i], err = a.callOurs(i, req)
			} else {
				a.responses[i], err = a.callOther(step, req)
			}
			return a.responses[i], err
		}})
	}
	return a
}

func (a *actor) callOurs(step int, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
	r := a.w.Composer.Reply(req, a.w.Now, ttl)
	a.replies[step] = r
	// This cluster is looked at within the reconcile, and others only after it.
	for _, e := range r.Plan.Expected {
		if e.Via.Name == "" {
			a.w.expectAtOnce(a.w.Plane, e)
		}
	}
	return r.Response, subject.Located(r.Plan.Faults, func(path string) source.Position { return a.locate(step, path) })
}

func (a *actor) callOther(step subject.Step, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
	req.Meta, req.Credentials = &fnv1.RequestMeta{Capabilities: capabilities}, map[string]*fnv1.Credentials{}
	for name, ref := range step.Credentials {
		secret := a.w.learn(ref)
		if secret == nil {
			return nil, step.Written.At("credentials").Errorf("the step %q needs %s, which cannot be read: give it with --function-credentials", step.Name, ref)
		}
		req.Credentials[name] = &fnv1.Credentials{Source: &fnv1.Credentials_CredentialData{CredentialData: &fnv1.CredentialData{Data: secret.Data()}}}
	}
	rsp, err := step.Other(a.w.ctx, req)
	if i := slices.IndexFunc(rsp.GetResults(), func(r *fnv1.Result) bool { return r.GetSeverity() == fnv1.Severity_SEVERITY_FATAL }); i >= 0 {
		err = errors.New(rsp.GetResults()[i].GetMessage())
	}
	if err != nil {
		return nil, step.Written.At("").Errorf("the step %q fails: %w", step.Name, err)
	}
	return rsp, nil
}

// locate finds the place of a field path, which has the form of those in the function's messages.
func (a *actor) locate(step int, path string) source.Position {
	s := a.subject.Steps[step]
	switch inClass, isClass := strings.CutPrefix(path, "class."); {
	case s.Input.Object != nil:
		return s.Written.At("input." + strings.TrimPrefix(path, "input."))
	case isClass:
		ref := classKind.At("", a.Object.Text("spec.classRef.name"))
		if d := known.Find(a.w.Known.Files, ref); d.Object != nil {
			return d.At("spec.provisioner.services." + inClass)
		}
		return source.Position{File: ref.String()}
	case strings.HasPrefix(path, "input"):
		return s.Written.At("")
	}
	return a.subject.Written.At(path)
}

// ours yields the steps of this function, with their last replies.
func (a *actor) ours(yield func(int, reply.Reply) bool) {
	for step, r := range a.replies {
		if r.Plan != nil && !yield(step, r) {
			return
		}
	}
}

// last returns the reply that has the last word. It has no Plan if no step is ours.
func (a *actor) last() (last reply.Reply) {
	for _, r := range a.ours {
		last = r
	}
	return last
}

func (a *actor) reconcile(round int) error {
	// After a refused delete Crossplane tries again, and what protects the resource may be gone by then.
	if a.refused = a.Reconcile(); a.refused != nil && !errors.As(a.refused, new(sim.RefusedDelete)) {
		return a.refused
	}
	if a.noteResults(round); a.refused == nil {
		a.afterApply()
	}
	return nil
}

func (a *actor) afterApply() {
	// From now on the simulator knows what the XR refers to.
	a.Object.Set("spec.resourceRefs", nil)
	a.Object.Set("spec.crossplane.resourceRefs", nil)
	a.keepStatusOfOthers()
	for _, o := range a.Composed() {
		delete(a.w.foreign, o.Key())
	}
	for at, e := range a.expectations {
		a.w.expectAtOnce(at.cluster, e)
	}
}

// keepStatusOfOthers puts back the fields of the XR's status that no step has written.
// The simulator has only the steps', but an expression may read the others.
func (a *actor) keepStatusOfOthers() {
	was := a.subject.XR.Copy()
	for name, value := range was.Map("status") {
		ours := appliedBy("apiextensions.crossplane.io/composite", was, []string{"status", name}, false)
		if _, written := a.Object.Map("status")[name]; !ours && !written {
			a.Object.Map("status")[name] = value
		}
	}
}

// expectations yields what the last reconcile took to exist, and where.
func (a *actor) expectations(yield func(place, plan.Expectation) bool) {
	for _, r := range a.ours {
		for _, e := range r.Plan.Expected {
			if !yield(place{a.w.via(e.Via, a.Object.Ref().Namespace), e.String()}, e) {
				return
			}
		}
	}
}

func (a *actor) noteResults(round int) {
	for _, rsp := range a.responses {
		for _, r := range rsp.GetResults() {
			if r.GetSeverity() == fnv1.Severity_SEVERITY_WARNING && r.GetReason() != reply.ReasonDeleting && !slices.Contains(a.warnings, r.GetMessage()) {
				a.warnings = append(a.warnings, r.GetMessage())
			}
		}
	}
	for _, r := range a.ours {
		for _, e := range r.Plan.Entries() {
			first := a.firstRound[e.ID]
			if first == 0 && (e.Intent.Manages || e.Intent.Done) {
				first = round
			}
			a.firstRound[e.ID] = first
		}
	}
	last := a.last()
	for i, d := range last.Decisions {
		if item := last.Plan.Items[i]; d.Action == lifecycle.Delete && item.Role != lifecycle.Usage {
			a.causes[a.w.placeOf(item)] = d.Cause
		}
	}
}

func (a *actor) report() Report {
	r := Report{Name: a.subject.Name(), Assumed: slices.Concat(a.subject.Assumed, a.w.assumed), Warnings: a.warnings}
	// Without this, a claim that does not move would seem to be one that the move leaves as it is.
	if behind := a.Object.Condition(kinds.ConditionCurrent); behind.Text("status") == "False" && a.Object.Condition("ClassMatched").Text("status") == "True" {
		r.Warnings = append(slices.Clip(r.Warnings), behind.Text("message"))
	}
	return r
}
