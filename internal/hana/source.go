package hana

import (
	"cmp"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/btp"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/usage"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// A provided kind is another provider's resource that has an ID in its status.
type provided struct {
	kind    kube.Ref
	idField string
	// The reasons for one that does not exist, and for one that has no ID yet.
	absent, pending reason.Reason
}

var (
	btpInstance  = provided{kube.Ref{APIVersion: "account.btp.sap.crossplane.io/v1alpha1", Kind: "ServiceInstance"}, "id", reason.ServiceInstanceNotFound, reason.ServiceInstanceNotReady}
	subaccount   = provided{kube.Ref{APIVersion: "account.btp.sap.crossplane.io/v1alpha1", Kind: "Subaccount"}, "subaccountGuid", reason.TargetNotFound, reason.TargetNotFound}
	organization = provided{kube.Ref{APIVersion: "cloudfoundry.crossplane.io/v1alpha1", Kind: "Organization"}, "id", reason.TargetNotFound, reason.TargetNotFound}
	space        = provided{kube.Ref{APIVersion: "cloudfoundry.crossplane.io/v1alpha1", Kind: "Space"}, "id", reason.TargetNotFound, reason.TargetNotFound}
)

// IDFieldOf names the field of status.atProvider that a mapping reads of a kind, or returns "".
func IDFieldOf(kind kube.Ref) string {
	for _, p := range []provided{btpInstance, subaccount, organization, space} {
		if p.kind.GroupKind() == kind.GroupKind() {
			return p.idField
		}
	}
	return ""
}

// id returns the literal ID, or else that of the resource that ref names.
func (p provided) id(e *plan.Entry, literal string, ref *v1beta1.NameRef) (string, *reason.Problem) {
	if ref == nil {
		return literal, nil
	}
	target := p.kind.At("", ref.Name)
	body, problem := e.Fetch(target, p.absent, "create it, or correct the reference")
	if problem != nil {
		return "", problem
	}
	id := wire.String(body, "status", "atProvider", p.idField)
	if id == "" || kube.ConditionOf(body, "Ready").Status == "False" {
		return "", reason.Problemf(p.pending, "%s is not ready yet: see its conditions if this lasts", target)
	}
	return id, nil
}

// resolver finds the parts of one mapping.
type resolver struct {
	e  *plan.Entry
	in v1beta1.Mapping
	r  Request
	// used are the resources that must outlive the mapping.
	used []usage.End
}

func (s *resolver) database() (btp.Service, string, *reason.Problem) {
	db := s.r.Instance
	if ref := s.in.ServiceInstanceRef; db == nil && ref != nil {
		c, problem := s.r.Connect()
		if problem != nil {
			return btp.Service{}, "", problem
		}
		db = new(btp.ReadInstance(s.e, c, cmp.Or(ref.Namespace, s.in.Namespace), ref.Name))
		s.used = append(s.used, db.Holders...)
		return *db, db.ID(), db.Problem
	}
	if db != nil {
		s.used = append(s.used, db.Holders...)
		if db.Problem != nil {
			return *db, db.ID(), s.r.Waiting
		}
		return *db, db.ID(), nil
	}
	id, problem := btpInstance.id(s.e, s.in.ServiceInstanceID, s.in.BTPServiceInstanceRef)
	if ref := s.in.BTPServiceInstanceRef; ref != nil && problem == nil {
		// We do not compose this database, so we could not withdraw a delete that the
		// Usage has refused. It must not be replayed.
		s.used = append(s.used, usage.End{Name: ref.Name, Ref: btpInstance.kind.At("", ref.Name), NoReplay: true})
	}
	return btp.Service{}, id, problem
}

// target returns the IDs of all but the database.
func (s *resolver) target(databaseNamespace string) (IDs, *reason.Problem) {
	if sub := s.in.Subaccount; sub != nil {
		id, problem := subaccount.id(s.e, sub.ID, sub.Ref)
		return IDs{Platform: PlatformSubaccount, PrimaryID: id}, problem
	}
	if cf := s.in.CloudFoundry; cf != nil {
		spaceID := ""
		if cf.SpaceID != nil {
			spaceID = *cf.SpaceID
		}
		orgID, orgProblem := organization.id(s.e, cf.OrgID, cf.OrgRef)
		spaceID, spaceProblem := space.id(s.e, spaceID, cf.SpaceRef)
		return IDs{Platform: PlatformCloudFoundry, PrimaryID: orgID, SecondaryID: spaceID}, cmp.Or(orgProblem, spaceProblem)
	}

	ids := IDs{Platform: PlatformKubernetes}
	c, problem := s.r.Connect()
	if problem == nil {
		ids.PrimaryID, problem = btp.ClusterID(s.e, c, s.in.ClusterIDConfigMapRef)
	}
	if !s.in.AllNamespaces {
		// An empty namespace would map them all.
		if ids.SecondaryID = cmp.Or(s.in.TargetNamespace, databaseNamespace, s.in.Namespace); ids.SecondaryID == "" {
			problem = cmp.Or(problem, s.r.Waiting)
		}
	}
	return ids, problem
}
