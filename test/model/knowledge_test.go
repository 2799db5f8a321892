package model

import (
	"context"
	"fmt"
	"maps"
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/sim"
)

// retiring is the mark that the function sets one round before it drops a resource.
const retiring = "metadata.annotations[kyma.fn.crossplane.io/retiring]"

// A view is what the pipeline knows in one reconcile.
type view struct {
	lacks    string
	observed *fnv1.State
	context  *structpb.Struct
	// unfetched is a requirement that has no answer yet.
	unfetched string
	// lost lists the values that it lacks, beyond those that the scene does.
	lost map[int]loss
}

// probe checks the last reconcile for the property that taking knowledge away
// from a request never adds a Delete.
func (p *play) probe(xr int) {
	observed, full := p.requests[0].GetObserved(), p.xrs[xr].Response
	for _, v := range p.lesserViews(xr) {
		lesser := p.respond(xr, v)
		if lesser == nil || p.misleads(xr, v) {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(observed.GetResources())) {
			// To drop an observer, or to arm what is yet to be created, takes nothing away.
			h, ok := p.asHolder(observed.GetResources()[name].GetResource().AsMap())
			if !ok || !p.exists(h.target) || h.Deleting() {
				continue
			}
			// Protection starts with the ID, so without that the entry's policy holds.
			staysSafeguarded := isSafeguarded(holder{Object: full.GetDesired().GetResources()[name].GetResource().AsMap()})
			if staysSafeguarded && !isSafeguarded(h) && v.lacks == "the status of "+name {
				continue
			}
			// The annotation allow-deletion waits for no value, so the policy that was last applied takes effect.
			if p.scene.allowed && isSafeguarded(h) && p.fate(h, lesser, name) == armed {
				continue
			}
			// What the full request drops unarmed is let go, so to arm it is worse.
			if verb, meant := p.fate(h, lesser, name), p.fate(h, full, name); verb > meant || verb == armed && meant == dropped {
				p.fail("less knowledge adds a Delete", "without %s, %s is %s, which the full request does not do", v.lacks, name, verb)
			}
		}
	}
}

// misleads reports whether the view makes an entry fall back to its own.
func (p *play) misleads(xr int, v view) bool {
	s, a, hs := p.scene.without(v.lost), &p.scene.apps[xr], p.holders(xr)
	return slices.ContainsFunc(a.entries, func(e entry) bool { return p.fallsBackToItsOwn(s, a, &e, hs) })
}

func (s scene) without(lost map[int]loss) *scene {
	all := map[int]loss{}
	maps.Copy(all, s.lost)
	maps.Copy(all, lost)
	s.lost = all
	return &s
}

// allIn loses each of the app's values that is read from one of the roots.
func (a *app) allIn(roots ...root) map[int]loss {
	lost := map[int]loss{}
	for _, v := range a.values() {
		if slices.Contains(roots, v.root) {
			lost[v.variable] = absent
		}
	}
	return lost
}

// A fate is how far a response takes a resource toward deletion.
type fate int

const (
	kept fate = iota
	armed
	marked
	dropped
)

func (f fate) String() string {
	return [...]string{"kept", "armed", "marked as retiring", "dropped"}[f]
}

func (p *play) fate(h holder, rsp *fnv1.RunFunctionResponse, name string) fate {
	desired := rsp.GetDesired().GetResources()[name]
	if desired == nil && h.manages {
		return dropped
	}
	next, _ := p.asHolder(desired.GetResource().AsMap())
	switch {
	case next.Get(retiring) != nil && h.Get(retiring) == nil:
		return marked
	case desired != nil && next.armed && !h.armed:
		return armed
	}
	return kept
}

// respond runs the pipeline once on a view. It returns nil for a fatal result,
// on which nothing is deleted.
func (p *play) respond(xr int, v view) *fnv1.RunFunctionResponse {
	rsp := &fnv1.RunFunctionResponse{Context: v.context}
	for _, full := range p.requests[:len(p.xrs[xr].Steps)] {
		answers := maps.Clone(full.GetRequiredResources())
		delete(answers, v.unfetched)
		var err error
		rsp, err = p.function(context.Background(), &fnv1.RunFunctionRequest{
			Input: full.GetInput(), Observed: v.observed, RequiredResources: answers, Desired: rsp.GetDesired(), Context: rsp.GetContext(),
		})
		if err != nil {
			p.fail("reconcile fails", "without %s: %v", v.lacks, err)
		}
		if err != nil || sim.Fatal(rsp) != "" {
			return nil
		}
	}
	return rsp
}

func (p *play) lesserViews(xr int) []view {
	a, observed := &p.scene.apps[xr], p.requests[0].GetObserved()
	whole := p.rendered[xr].context().Struct()
	withoutStatus := func(r *fnv1.Resource) *fnv1.Resource {
		fields := maps.Clone(r.GetResource().GetFields())
		delete(fields, "status")
		return &fnv1.Resource{Resource: &structpb.Struct{Fields: fields}, ConnectionDetails: r.GetConnectionDetails()}
	}
	views := []view{
		{lacks: "the context", observed: observed, lost: a.allIn(environment, pipeline)},
		{lacks: "xr.status", observed: &fnv1.State{Composite: withoutStatus(observed.GetComposite()), Resources: observed.GetResources()}, context: whole, lost: a.allIn(status)},
	}

	for _, v := range a.values() {
		for _, l := range []loss{absent, hollowed} {
			if v.form == nil || v.root == spec || !p.scene.present(*v) || l == hollowed && v.form.hollow == nil {
				continue
			}
			lost := map[int]loss{v.variable: l}
			r, composite := p.scene.without(lost).render(a), sim.Object(observed.GetComposite().GetResource().AsMap())
			r.fill(composite)
			views = append(views, view{
				lacks:    fmt.Sprintf("%s%s.v%d", map[loss]string{hollowed: "the contents of "}[l], v.root, v.variable),
				observed: &fnv1.State{Composite: &fnv1.Resource{Resource: composite.Struct()}, Resources: observed.GetResources()},
				context:  r.context().Struct(),
				lost:     lost,
			})
		}
	}
	for _, req := range p.requests[:len(p.xrs[xr].Steps)] {
		for _, name := range slices.Sorted(maps.Keys(req.GetRequiredResources())) {
			views = append(views, view{lacks: "the requirement " + name, observed: observed, context: whole, unfetched: name})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(observed.GetResources())) {
		if r := observed.GetResources()[name]; r.GetResource().GetFields()["status"] != nil {
			resources := maps.Clone(observed.GetResources())
			resources[name] = withoutStatus(r)
			views = append(views, view{lacks: "the status of " + name, observed: &fnv1.State{Composite: observed.GetComposite(), Resources: resources}, context: whole})
		}
	}
	return views
}
