package cluster

import (
	"cmp"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/object"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/usage"
)

// A manager is an Object that is not the XR's, and that manages a target.
type manager struct {
	object.Object
	ref  kube.Ref
	body *structpb.Struct
	// same is true if it has seen the very resource that ours has.
	same bool
	// protects is true if it has the protection mark.
	protects bool
	// outsider is true if it manages that very resource for someone else than the team
	// to which the entry is confined.
	outsider bool
}

// managersOf lists those of the owners' Objects that have the name of ours' target, and that
// protect it, would delete it in the end, or are an outsider's.
func (s Slot) managersOf(ours object.Object, owners []string, confined bool) (all []manager, fetched bool) {
	search := s.e.XR.Search()
	if !confined {
		search.Namespace = s.e.XR.Namespace
	}
	search.BothScopes = search.BothScopes || confined && !ours.Manages()
	fetched = true
	for _, id := range owners {
		bodies, answered := search.Objects(s.e, id, ours.Target, ours.Live)
		fetched = fetched && answered
		for _, body := range bodies {
			m := manager{Object: object.Parse(body), ref: kube.RefOf(body), body: body}
			if !m.Manages() || s.e.WithKey(m.ref.Key()) != nil && !kube.Deleting(body) {
				continue
			}
			m.same = kube.UID(m.Live) != "" && kube.UID(m.Live) == kube.UID(ours.Live)
			m.protects = inventory.ItemOf(body).Safeguards.Protected
			// One that has just created the resource has left its mark, and has yet to show its UID.
			creator := !ours.Manages() && slices.Contains(stored.OwnersOf(ours.Live), id)
			if m.outsider = confined && (m.same || creator) && s.servesOutsider(body); m.Deletes() || m.protects || m.outsider {
				all = append(all, m)
			}
		}
	}
	return all, fetched
}

// servesOutsider reports whether an Object is of an XR that exists, and is not of the team's namespace.
func (s Slot) servesOutsider(body *structpb.Struct) bool {
	if cmp.Or(kube.RefOf(body).Namespace, kube.Label(body, kube.LabelClaimNamespace)) == s.e.XR.HomeNamespace() {
		return false
	}
	if f := s.e.ForeignOf(body); f != nil {
		return !f.Abandoned
	}
	// Crossplane takes the label off an Object that this XR has dropped.
	_, ours := kube.Controller(body)
	return !ours
}

// managedByOutsider is the Problem of an import with which a team could delete another's resource.
func (m manager) managedByOutsider() *reason.Problem {
	owner := m.ref.String()
	if ids := stored.OwnersOf(m.Declared); ids != nil {
		owner, _ = stored.MarkOf(m.Declared, ids[0])
	}
	return notImported(m.Target, owner)
}

func notImported(target kube.Ref, owner string) *reason.Problem {
	return reason.Problemf(reason.AlreadyExists, "%s is managed from outside this namespace, by %s, so it is not imported, and is left alone. Its owner can hand it over: with deletionPolicy Orphan, and then by deleting its claim or entry", target, reason.Quote(owner))
}

// A connection can lead to Crossplane's own cluster. So what an XR composes directly may be
// reached through an Object, and the other way round.

// composedByOutsider says why a team may not import, through an Object, what an XR controls.
func composedByOutsider(own ownership, live *structpb.Struct) *reason.Problem {
	_, controlled := kube.Controller(live)
	if others := own.others(live); controlled && len(others) > 0 && stored.EntryOf(live) != "" {
		owner, _ := stored.MarkOf(live, others[0])
		return notImported(kube.RefOf(live), owner)
	}
	return nil
}

// reachedByOutsider says why a team may not compose what an outsider's Object manages.
func (s Slot) reachedByOutsider(own ownership, existing *structpb.Struct) *reason.Problem {
	target := kube.RefOf(existing)
	managers, fetched := s.managersOf(object.Object{Target: target, Spec: object.Observing(object.Config{}, kube.NewManifest(target)), Live: existing}, own.others(existing), true)
	if !fetched {
		return checking(target)
	}
	return outsiderAmong(managers)
}

func outsiderAmong(managers []manager) *reason.Problem {
	if i := slices.IndexFunc(managers, func(m manager) bool { return m.outsider }); i >= 0 {
		return managers[i].managedByOutsider()
	}
	return nil
}

func (o ownership) others(live *structpb.Struct) []string {
	return slices.DeleteFunc(stored.OwnersOf(live), func(id string) bool { return id == o.id })
}

// earlierManagers deals with the Objects that are left from before ours starts to manage.
// Each would delete the target, even one that is made anew.
func (s Slot) earlierManagers(own ownership, ours object.Object, confined bool) *reason.Problem {
	managers, fetched := s.managersOf(ours, append(own.others(ours.Live), own.id), confined)
	if !fetched {
		return checking(ours.Target)
	}
	if confined {
		if problem := cmp.Or(outsiderAmong(managers), composedByOutsider(own, ours.Live)); problem != nil {
			return problem
		}
	}
	for _, m := range managers {
		if problem := s.letGo(m); problem != nil {
			return problem
		}
		if kube.Deleting(m.body) && m.Deletes() {
			return reason.Problemf(reason.Terminating, "%s is created once %s has finished deleting one of that name through the ProviderConfig %s: if this lasts, see that Object's conditions, or %s", ours.Target, m.ref, m.Config.Name, s.e.Advise("use another name", "name"))
		}
	}
	return nil
}

// rivalManagers deals with the Objects of other owners that can delete an instance which ours
// manages. Theirs is true if ours must not be armed: one of them protects it, or is an outsider
// who has imported it at the same moment.
func (s Slot) rivalManagers(own ownership, ours object.Object, wanted Managed) (problem *reason.Problem, theirs bool) {
	if problem := composedByOutsider(own, ours.Live); problem != nil && wanted.Confined {
		return problem, true
	}
	managers, fetched := s.managersOf(ours, own.others(ours.Live), wanted.Confined)
	if !fetched {
		return applying(ours.Target), false
	}
	for _, m := range managers {
		theirs = theirs || m.same && m.protects || m.outsider
		switch taking := s.letGo(m); {
		case m.outsider:
			problem = m.managedByOutsider()
		case taking != nil:
			problem = taking
		case m.same && m.Deletes() && usage.DeleteAttempted(m.body):
			problem = reason.Problemf(reason.AlreadyExists, "%s is about to be deleted, with its data, by %s, which a deleted composite resource has left. To stop that, give that Object the managementPolicies [Observe]", ours.Target, m.ref)
		case m.same && wanted.Protected && !m.protects:
			problem = reason.Problemf(reason.AlreadyExists, "%s is not protected yet, as %s can still delete it. If this lasts, remove adopt from that Object's entry, or set its deletionPolicy to Orphan", ours.Target, m.ref)
		}
	}
	return problem, theirs
}

// letGo takes an Object back that this XR has dropped, or that a deleted XR has left, and
// makes it only observe. It returns nil if that is no such Object.
func (s Slot) letGo(m manager) *reason.Problem {
	controller, _ := kube.Controller(m.body)
	f := s.e.ForeignOf(m.body)
	dropped := controller.UID == s.e.XR.UID && kube.Deleting(m.body) && s.e.WithKey(m.ref.Key()) == nil
	switch {
	case !m.same || !m.Deletes() || !dropped && (f == nil || f.Known && !f.Abandoned):
		return nil
	case dropped || f.Abandoned:
		observer := inventory.ItemOf(m.body).LettingGo()
		if f != nil {
			f.TakeBack(&observer)
		}
		s.e.Declare(stored.Variant(s.name, m.ref.Name), observer)
	}
	return reason.Problemf(reason.Provisioning, "takes %s back from %s", m.Target, m.ref)
}
