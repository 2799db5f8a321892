package preview

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/sim"
)

// An Action is what happens to a resource.
type Action string

// The actions.
const (
	Create Action = "Create"
	// Update changes a resource, or its deletionPolicy or protection.
	Update Action = "Update"
	// Adopt starts to manage one that exists.
	Adopt Action = "Adopt"
	// Orphan stops managing one, which stays.
	Orphan Action = "Orphan"
	Delete Action = "Delete"
	// Refuse is something that the input asks for, and that does not happen.
	Refuse Action = "Refuse"
)

// Actions lists them in the order of a plan.
var Actions = []Action{Create, Adopt, Update, Orphan, Delete, Refuse}

// NoLongerComposed is the cause of a delete that no decision of this function is behind: a
// step of another function has stopped composing the resource.
const NoLongerComposed = "NoLongerComposed"

// A Change is one line of a plan.
type Change struct {
	Action    Action `json:"action"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	// Entry is the entry's ID, or else the composition resource name.
	Entry string `json:"entry"`
	// Cause is that of a Delete, or the reason of a Refuse.
	Cause string `json:"cause"`

	// XR names the XR or its claim.
	XR string `json:"xr"`
	// Cluster is empty for the one that Crossplane runs in.
	Cluster string `json:"cluster,omitempty"`
	// Detail says what the resource is, or why it is refused.
	Detail string  `json:"detail,omitempty"`
	Fields []Field `json:"fields,omitempty"`
}

// troubles are the reasons of what BTP or the operator fails at. They refuse nothing.
var troubles = []reason.Reason{reason.UpdateFailed, reason.SharingFailed, reason.RotationFailed, reason.RotationOverdue}

// A planner works out an actor's Plan, once the play has ended.
type planner struct {
	*actor
	Plan
	after   map[place]*holding
	desired map[string]sim.Object
}

func (a *actor) plan() (Plan, error) {
	desired, err := a.Desired()
	if err != nil {
		return Plan{}, err
	}
	p := planner{actor: a, after: a.holdings(), desired: desired, Plan: Plan{uses: a.uses, alters: map[string]bool{}}}
	for at, h := range a.before {
		p.compareOld(h, p.after[at])
	}
	for at, h := range p.after {
		p.compareNew(a.before[at], h)
	}
	p.refusals()
	slices.SortStableFunc(p.Changes, func(x, y Change) int {
		return cmp.Or(
			cmp.Compare(slices.Index(Actions, x.Action), slices.Index(Actions, y.Action)), cmp.Compare(a.firstRound[x.Entry], a.firstRound[y.Entry]),
			cmp.Compare(x.Entry, y.Entry), cmp.Compare(x.Namespace+"/"+x.Name+x.Cluster, y.Namespace+"/"+y.Name+y.Cluster),
		)
	})

	a.noteUses()
	p.Report = a.report()
	p.Assumed = append(p.Assumed, p.assumptions()...)
	return p.Plan, nil
}

// identity is the same for a place in every world.
func (w *world) identity(at place) string {
	if at.cluster == w.Plane {
		return at.key
	}
	return w.routes.identities[at.cluster] + " " + at.key
}

func (p *planner) add(action Action, h *holding, cause string, fields ...Field) {
	c := p.change(action, h.TargetRef, cmp.Or(h.Entry, h.Name), cause)
	c.Detail, c.Fields, c.Cluster = describe(sim.From(h.Declared)), fields, p.clusterName(h.cluster)
	switch _, deletes := sim.Policies(sim.From(h.Body)); {
	case mayHoldServices(h.Item) && (action != Delete || !deletes):
		return
	case mayHoldServices(h.Item):
		c.Detail = "with every instance that is in it"
	case h.Role == lifecycle.Other:
		c.Detail = "what it has in BTP is not shown"
	}
	if h.Role == lifecycle.Other && action == Update {
		p.warnings = append(p.warnings, fmt.Sprintf("the update of %s may delete something of its own: plan that resource too", h.TargetRef))
	}
	p.Changes = append(p.Changes, c)
	p.w.note(p.alters, h.Item)
}

func (p *planner) change(action Action, ref kube.Ref, entry, cause string) Change {
	return Change{Action: action, Kind: ref.Kind, Namespace: ref.Namespace, Name: ref.Name, Entry: entry, Cause: cause, XR: p.subject.Name()}
}

func (a *actor) clusterName(c *sim.Cluster) string {
	if c == a.w.Plane || c == hanaCloud {
		return ""
	}
	return c.Name
}

// compareOld says what becomes of what the XR has had. Next is nil if it no longer has it.
func (p *planner) compareOld(old, next *holding) {
	switch {
	case p.w.wasDeleted(old.place) || p.w.existed[old.place] != nil && p.beingDeleted(old) && !inventory.PreventsDeletion(old.Live):
		// Of several XRs that have had it, one has deleted it.
		if !slices.ContainsFunc(p.w.actors, func(other *actor) bool { return other != p.actor && other.causes[old.place] != "" }) || p.causes[old.place] != "" {
			p.add(Delete, old, cmp.Or(string(p.causes[old.place]), NoLongerComposed))
		}
		if instance := (kube.Ref{Kind: old.Binds.Kind, Namespace: old.Binds.Namespace, Name: old.Binds.Name}); p.w.existed[place{old.cluster, instance.String()}].Deleting() {
			p.warnings = append(p.warnings, fmt.Sprintf("%s is already being deleted, and goes with its data once it has no bindings such as %s", instance, old.TargetRef))
		}
	case p.w.existed[old.place] == nil || !p.w.exists(old.place):
	case next == nil && !p.beingDeleted(old), next != nil && !old.Anchored && p.leftBehind(next):
		p.add(Orphan, old, "")
	}
}

// beingDeleted reports whether an Object or a mapping is dropped, and still tries to delete
// its target. It succeeds as soon as it has the credentials that it lacks.
func (p *planner) beingDeleted(h *holding) bool {
	o := p.w.Plane.Objects[h.Ref.String()]
	if !o.Deleting() || h.Deleting {
		return false
	}
	item := inventory.ItemOf(o.Struct())
	return item.Armed && !item.Safeguards.Disarmed
}

// leftBehind is true of an orphan in Crossplane's own cluster, which stays composed though no entry has it.
func (p *planner) leftBehind(h *holding) bool {
	for _, r := range p.ours {
		for _, e := range r.Plan.Entries() {
			on := e.Intent.On != lifecycle.Surely(false) && e.Intent.Policy.Value != lifecycle.Observes
			if on && (e.ID == h.Entry || e.Intent.Slot == h.Name) {
				return false
			}
		}
	}
	return h.Anchored
}

// compareNew says how the XR has come by what it has. Old is nil if it did not have it.
func (p *planner) compareNew(old, next *holding) {
	was := p.w.existed[next.place]
	switch {
	case !p.w.exists(next.place):
		return
	case was == nil || was.Deleting() || p.w.wasDeleted(next.place):
		p.add(Create, next, "")
		return
	case old == nil || old.Entry == "" && next.Entry != "":
		p.add(Adopt, next, "")
	}
	if fields := p.differences(old, next); fields != nil {
		p.add(Update, next, "", fields...)
	}
}

// assumptions says what the changes rest on, as no remote cluster is read.
func (p *planner) assumptions() (assumed []string) {
	var created, used []string
	for _, c := range p.Changes {
		if c.Action == Create && c.Cluster != "" {
			created = append(created, c.Cluster)
		}
	}
	for _, c := range p.w.remotes() {
		used = append(used, c.Name)
	}
	slices.Sort(created)
	for _, name := range slices.Compact(created) {
		assumed = append(assumed, "what is created in "+name+" is not there yet")
	}
	if slices.Sort(used); len(used) > 1 && len(p.Changes) > 0 {
		assumed = append(assumed, strings.Join(used, " and ")+" are different clusters")
	}
	return assumed
}
