// Package hana maps HANA Cloud databases, through provider-hana's
// InstanceMapping and the Secret from which that reads the admin credentials.
package hana

import (
	"cmp"
	"slices"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/btp"
	"github.com/functionkyma/function-kyma/internal/cluster"
	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/usage"
)

// A Request holds what a mapping takes from other entries.
type Request struct {
	// Connect reaches the entry's cluster, which not every mapping needs.
	Connect func() (cluster.Cluster, *reason.Problem)
	// Instance and AdminBinding are the entries that the mapping names, if any.
	Instance, AdminBinding *btp.Service
	// Waiting names the entries that the mapping depends on and are not ready.
	Waiting *reason.Problem
	// Hold, if set, is why the entry's spec is not known. What exists stays.
	Hold *reason.Problem
	// Refused is true if nothing that the entry names may even be read.
	Refused bool
	// Known is how sure the entry's fields are.
	Known Known
	// Occupy reserves the IDs, which no two entries may share.
	Occupy func(IDs) *reason.Problem
	// Uses are further resources that must outlive the mapping.
	Uses []usage.End
	// Stores is the same for all the mappings of a step.
	Stores *Stores
}

// A Mapping is the state of a mapping entry.
type Mapping struct {
	// IDs are those of the mapping that exists or is being made, if any.
	IDs IDs
	// Wanted are the IDs that the entry asks for, as far as they are known.
	Wanted   IDs
	Database btp.Service
	// Problems are empty if the mapping is ready.
	Problems []*reason.Problem
	// Mapped is true if HANA Cloud has the mapping, whatever else is wrong.
	Mapped bool
	// Switching is true until the InstanceMapping reads the Secret that it is to read.
	Switching bool
	// Holders are what a Usage must name to keep the mapping from being deleted.
	Holders []usage.End
}

// Map declares a mapping. When its IDs change it declares a second one, and the
// first stays until that is ready.
func Map(e *plan.Entry, in v1beta1.Mapping, r Request) Mapping {
	var m Mapping
	s := &resolver{e: e, in: in, r: r, used: r.Uses}
	if r.Hold != nil {
		e.Aim(r.Known.Aim(in, IDs{}))
		FollowRotation(e, in, r)
		return m.held(e, r.Hold)
	}

	var databaseID string
	var databaseProblem, targetProblem *reason.Problem
	m.Database, databaseID, databaseProblem = s.database()
	m.Wanted, targetProblem = s.target(m.Database.Target.Namespace)
	m.Wanted.ServiceInstanceID = databaseID
	e.Aim(r.Known.Aim(in, m.Wanted))

	// The Secret follows a rotation even while the IDs are not known.
	secret, adminProblem := s.secret(false)
	if databaseProblem != nil || targetProblem != nil || secret == nil {
		return m.held(e, databaseProblem, targetProblem, adminProblem, r.Waiting)
	}
	if problem := r.Occupy(m.Wanted); problem != nil {
		return m.held(e, problem)
	}
	return s.declare(m, *secret, adminProblem)
}

// FollowRotation keeps the admin credentials of a held mapping current. It makes nothing new.
func FollowRotation(e *plan.Entry, in v1beta1.Mapping, r Request) {
	if !r.Refused {
		_, _ = (&resolver{e: e, in: in, r: r}).secret(true) // The hold is what to report.
	}
}

// declare declares the InstanceMapping, once its IDs and its Secret are there.
func (s *resolver) declare(m Mapping, secret usage.End, adminProblem *reason.Problem) Mapping {
	e := s.e
	name, item := locate(e, s.in, m.Wanted)
	existing := cmp.Or(item, &inventory.Item{TargetRef: inventory.MappingKind.At("", e.XR.ChildName(name))})
	peers, fetched := inventory.PeersOf(e, m.Wanted, existing.TargetRef.Name)
	switch {
	case item != nil && !e.MayTake(item):
		return m.held(e, e.Guess())
	case !fetched:
		return m.held(e, reason.Problemf(reason.Waiting, "waits for Crossplane to look up who shares the mapping"))
	case item == nil:
		if problem := cmp.Or(adminProblem, s.r.Waiting, peerLeaves(peers)); problem != nil {
			return m.held(e, problem)
		}
	default:
		if problem := s.unsafeChange(item); problem != nil {
			e.Reach(name, false)
			return m.held(e, problem)
		}
	}

	// An orphan is armed again only by an entry that is sure. Any other stays ready, as
	// the orphan may be our doing: a mapping is one for as long as it is shared.
	deletes := e.Intent.Policy.Value == lifecycle.MayDelete && !peers.MustOrphan(existing.Live) && (item == nil || item.Armed || e.MayArm())
	manifest := s.manifest(existing, m.Wanted, secret.Ref, deletes)
	composed, problem := cluster.DeclareAnywhere(e, name, manifest, true)
	e.Reach(name, true)
	e.Use(composed, append(s.used, secret)...)

	problem = cmp.Or(problem, unready(manifest.Ref(), existing.Live))
	m.IDs, m.Mapped, m.Holders = m.Wanted, problem == nil, []usage.End{composed}
	m.Switching = inventory.MappingSpecOf(existing.Live).Secret() != secret.Ref
	if m.note(problem, adminProblem, peerDeletes(peers)); m.Problems != nil {
		e.Unready(name)
	}
	return m
}

// unsafeChange says why an InstanceMapping that exists may not be updated.
func (s *resolver) unsafeChange(item *inventory.Item) *reason.Problem {
	handWritten := kube.Label(item.Declared, stored.LabelMapping) == ""
	switch {
	case inventory.MappingSpecOf(item.Declared).ForProvider.IsDefault != s.in.IsDefault:
		return reason.Problemf(reason.ImmutableFieldChanged, "isDefault cannot change, so the mapping stays as it is: undo the change, or remove the entry and add it again")
	case handWritten && !item.Armed && s.in.DeletionPolicy == "":
		return reason.Problemf(reason.DeletionPolicyRequired, "the hand-written %s orphans its mapping, and this entry would delete it: set deletionPolicy to Orphan or Delete", item.Ref)
	case item.IsObject() && !s.e.XR.Namespaced():
		return reason.Problemf(reason.ImmutableFieldChanged, "the hand-written Object %s cannot become an InstanceMapping: set it to orphan its mapping, and delete it", item.Ref.Name)
	}
	return nil
}

func (s *resolver) manifest(existing *inventory.Item, ids IDs, secret kube.Ref, deletes bool) kube.Manifest {
	// A hand-written mapping keeps what its managementPolicies forbid.
	before := inventory.MappingSpecOf(existing.Declared).Policies
	if slices.Contains(before.Management, kube.ActionAll) {
		before.Management = nil
	}
	spec := inventory.MappingSpec{Policies: before.Deleting(deletes, true), ProviderConfigRef: s.in.ProviderConfigRef}
	spec.ForProvider.MappingIDs, spec.ForProvider.IsDefault = ids, s.in.IsDefault
	spec.ForProvider.SecretRef = v1beta1.AdminSecretRef{ObjectRef: v1beta1.ObjectRef{Name: secret.Name, Namespace: secret.Namespace}, Key: stored.KeyAdminCredentials}

	m := kube.NewManifest(inventory.MappingKind.At("", existing.TargetRef.Name))
	m.Metadata.Labels, m.Spec = map[string]string{stored.LabelMapping: ids.Digest()}, spec
	return m
}

func (m *Mapping) note(problems ...*reason.Problem) {
	for _, p := range problems {
		if p != nil {
			m.Problems = append(m.Problems, p)
		}
	}
}

// held returns the state of an entry that declares no InstanceMapping now.
func (m Mapping) held(e *plan.Entry, why ...*reason.Problem) Mapping {
	m.note(why...)
	for _, item := range mappingsOf(e) {
		m.IDs, m.Mapped = inventory.MappingSpecOf(item.Declared).ForProvider.MappingIDs, unready(item.Ref, item.Live) == nil
		m.Holders = append(m.Holders, item.End())
	}
	return m
}
