// Package preview plays XRs in the simulator with the real function, from what is known
// to exist until nothing changes any more.
//
//	world, actor       the rounds, and one XR in them
//	seed, lookup       what is known, put into the simulator at the start and when it is needed
//	route              which cluster a connection leads to
//	makeup, others     what is not known, and what controllers and other XRs would do
//	holding            what an XR has, before and after
//	change             the lines of a plan, with update, fields and refusal
//	rendering          the settled state
//	fleet              many XRs
package preview

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/functionkyma/function-kyma/internal/composer"
	"github.com/functionkyma/function-kyma/internal/kymafn/known"
	"github.com/functionkyma/function-kyma/internal/kymafn/subject"
	"github.com/functionkyma/function-kyma/internal/sim"
)

// A Player is safe for concurrent use.
type Player struct {
	Composer *composer.Composer
	Known    *known.State
	Now      time.Time
}

// A Report has what else there is to know about a plan or a rendering.
type Report struct {
	// Name is that of the XR or its claim.
	Name string `json:"xr"`
	// Assumed lists what is not known, and was taken for granted or made up.
	Assumed []string `json:"assumed,omitempty"`
	// Warnings are the Warning results of all steps, but for those that announce a delete.
	Warnings []string `json:"warnings,omitempty"`
}

// A Plan is what would happen to what one XR has.
type Plan struct {
	Report
	Changes []Change

	// uses has all that the XR manages or reads, and alters what it changes.
	uses, alters map[string]bool
}

// Render plays one XR.
func (p *Player) Render(ctx context.Context, s subject.Subject) (Rendering, error) {
	w, err := p.play(ctx, s)
	if err != nil {
		return Rendering{}, err
	}
	return w.actors[0].rendering()
}

// Plan plays XRs together, and returns a Plan for each.
func (p *Player) Plan(ctx context.Context, subjects ...subject.Subject) ([]Plan, error) {
	w, err := p.play(ctx, subjects...)
	if err != nil {
		return nil, err
	}
	plans := make([]Plan, len(subjects))
	for i, a := range w.actors {
		if plans[i], err = a.plan(); err != nil {
			return nil, err
		}
	}
	return plans, nil
}

func (p *Player) play(ctx context.Context, subjects ...subject.Subject) (*world, error) {
	w := p.newWorld(ctx)
	for _, s := range subjects {
		w.add(p.remake(ctx, s))
	}
	return w, w.play()
}

// remake returns the composed Secrets that could not be read, as the XR would make them now.
func (p *Player) remake(ctx context.Context, s subject.Subject) (_ subject.Subject, remade []sim.Object) {
	if s.Unread == nil {
		return s, nil
	}
	before := *cmp.Or(s.Before, &s)
	before.Unread = nil
	made := map[string]sim.Object{}
	// If this fails, so does the play itself, or the Secrets are reported as left out.
	if w, err := p.play(ctx, before); err == nil {
		for _, o := range w.actors[0].Composed() {
			made[o.Key()] = o
		}
	}
	s.Assumed = slices.Clone(s.Assumed)
	for _, ref := range s.Unread {
		if o := made[ref.String()]; o != nil {
			remade, s.Assumed = append(remade, o), append(s.Assumed, ref.String()+", which cannot be read, is as the function last wrote it")
		} else {
			s.Assumed = append(s.Assumed, ref.String()+", which cannot be read, does not matter: it may be deleted, though the plan does not say so")
		}
	}
	return s, remade
}
