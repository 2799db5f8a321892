package plan

import (
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/usage"
)

// Close ends the Plan, and returns it as the Input of lifecycle.Decide.
func (p *Plan) Close() lifecycle.Input {
	p.findUnobservedUsers()
	p.Survey(p, p.mayBeDropped)
	p.findClaim()
	in := p.input()
	if withheld := lifecycle.Withheld(in); len(withheld) > 0 {
		for intent, leftover := range withheld {
			if e := p.byID[intent.Entry]; e != nil && &e.Intent == intent {
				e.withhold(leftover)
			}
		}
		in = p.input()
	}
	return in
}

// findUnobservedUsers corrects the Usages of a cluster-scoped user that is declared, but
// whose apply has failed. A Usage does not say whether its user has a namespace.
func (p *Plan) findUnobservedUsers() {
	for _, item := range p.Items {
		if item.Use.By == "" || p.WithKey(item.Use.By) != nil {
			continue
		}
		if end, known := p.ends[item.User.At("", item.User.Name).Key()]; known {
			item.Use.By, item.User = end.Ref.Key(), end.Ref
		}
	}
}

// mayBeDropped reports whether no step desires an Item and its entry is done. Only then
// is it worth a lookup to learn who uses it: Crossplane allows six calls in a reconcile.
func (p *Plan) mayBeDropped(item *inventory.Item) bool {
	if p.Desired(item.Name) {
		return false
	}
	if item.Shared {
		return !slices.ContainsFunc(p.entries, func(e *Entry) bool { return !e.Intent.Done })
	}
	return !p.HasEntry(item.Entry) || p.byID[item.Entry].Intent.Done
}

// withhold takes back the declaration with which the entry would start to manage its target.
func (e *Entry) withhold(leftover *lifecycle.Item) {
	slot := e.Intent.Slot
	key := e.declared[slot].ref.Key()
	if item := e.Observed(slot); item == nil {
		e.uses = slices.DeleteFunc(e.uses, func(use lifecycle.Use) bool { return use.By == key || use.Of == key })
	} else if item.Manages {
		// It was about to take over another entry's resource.
		e.Intent.Slot = ""
	}
	delete(e.declared, slot)
	problem := e.Guess()
	if leftover != nil {
		problem.Message += ". Until then it creates nothing, as it may mean " + e.Observed(leftover.Name).TargetRef.String()
	} else {
		// That the entry has its guess already proves nothing if another names it too.
		e.Intent.Aim.Name.Certainty = lifecycle.Guessed
	}
	e.Intent.Withheld, e.Intent.Manages, e.Intent.Done, e.problems = true, false, false, []reason.Problem{*problem}
}

func (p *Plan) input() lifecycle.Input {
	in := lifecycle.Input{
		Items: make([]*lifecycle.Item, len(p.Items)), Complete: p.complete(), Uses: p.uses,
		Declared: make(map[string]bool, len(p.declared)), Earlier: make(map[string]bool, len(p.earlier)), Orphans: map[string]bool{},
		Records: p.Records, Allowed: p.XR.Allowed, GuardsClaim: p.claim == claimGuarded, Terminating: p.Dropped != nil,
	}
	for i, item := range p.Items {
		in.Items[i] = &item.Item
	}
	for _, n := range p.inherited {
		in.Intents, in.Complete = append(in.Intents, n.Intents...), in.Complete && n.Complete
	}
	in.Intents = append(in.Intents, p.intents()...)
	for name, d := range p.declared {
		in.Declared[name] = true
		if d.anchored {
			in.Orphans[d.ref.Key()] = true
		}
	}
	for _, name := range p.EarlierNames() {
		in.Earlier[name] = true
		switch body := p.Earlier(name); {
		case stored.EntryOf(body) == "" && p.Observed(name) == nil:
			if target, manages := inventory.ManagedService(body); manages {
				in.EarlierTargets = append(in.EarlierTargets, target)
			}
		case stored.EntryOf(body) != "" && usage.Is(kube.RefOf(body)):
			use, _ := p.UseOf(body)
			in.EarlierUses = append(in.EarlierUses, use)
		}
	}
	return in
}

func (p *Plan) complete() bool { return p.Listed && !p.unanswered }

func (p *Plan) intents() []*lifecycle.Intent {
	all := make([]*lifecycle.Intent, len(p.entries))
	for i, e := range p.entries {
		all[i] = &e.Intent
	}
	return all
}

// Declarations returns what the entries have declared, by composition resource name.
func (p *Plan) Declarations() map[string]*Declaration { return p.declared }

// EarlierResources returns what earlier steps desire, as this one passes it on.
func (p *Plan) EarlierResources() map[string]*fnv1.Resource { return p.earlier }

// UnreadyNames lists the composed resources that entries have called unready.
func (p *Plan) UnreadyNames() []string {
	var names []string
	for _, e := range p.entries {
		if e.unready != "" {
			names = append(names, e.unready)
		}
	}
	return names
}

// End returns the resource with a key, if an entry has named it or it is an Item.
func (p *Plan) End(key string) (end usage.End, known bool) {
	if end, known = p.ends[key]; !known && p.WithKey(key) != nil {
		return p.WithKey(key).End(), true
	}
	return end, known
}
