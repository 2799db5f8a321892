package kinds

import (
	"cmp"

	"github.com/functionkyma/function-kyma/apis/v1alpha1"
	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/document"
	"github.com/functionkyma/function-kyma/internal/hana"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/tenancy"
)

func (a *Adapter) mapping(p *plan.Plan) {
	spec := specOf[v1alpha1.MappingSpec](p)
	in := v1beta1.Mapping{MappingSpec: spec.ForProvider.MappingSpec, ProviderConfigRef: spec.ProviderConfigRef, DeletionPolicy: spec.DeletionPolicy}
	in.Cluster = &spec.ForProvider.Cluster
	p.Fixed = map[string][]string{document.IDOf(document.Name{Kind: document.Mappings, Key: key}): {"targetNamespace"}}

	states := a.run(p, v1beta1.Services{Mappings: map[string]v1beta1.Mapping{key: in}}, confined(checkMapping(p, spec)))

	m := states[document.Name{Kind: document.Mappings, Key: key}].Mapping
	seen := valueOr(statusOf[v1alpha1.MappingStatus](p).AtProvider)
	seen.Kyma.ServiceInstanceID = cmp.Or(m.Wanted.ServiceInstanceID, seen.Kyma.ServiceInstanceID)
	seen.Kyma.ServiceInstanceName = cmp.Or(m.Database.Target.Name, seen.Kyma.ServiceInstanceName)
	seen.Kyma.ServiceInstanceReady = m.Wanted.ServiceInstanceID != "" && m.Database.Problem == nil
	if m.Wanted.Platform == hana.PlatformKubernetes {
		seen.Kyma.ClusterID = cmp.Or(m.Wanted.PrimaryID, seen.Kyma.ClusterID)
	}
	seen.HANA = v1alpha1.HANAObservation{Ready: m.Mapped}
	if m.IDs != (hana.IDs{}) {
		seen.HANA.MappingID = &v1alpha1.MappingID{ServiceInstanceID: m.IDs.ServiceInstanceID, PrimaryID: m.IDs.PrimaryID, SecondaryID: m.IDs.SecondaryID}
	}
	setStatus(p, v1alpha1.MappingStatus{AtProvider: seen})
}

func checkMapping(p *plan.Plan, spec v1alpha1.MappingSpec) *reason.Problem {
	at := tenancy.Place{Connection: &spec.ForProvider.Cluster, ConnectionPath: forProvider, Path: forProvider}
	return tenancy.Mapping(p, at, v1beta1.Mapping{MappingSpec: spec.ForProvider.MappingSpec}, nil)
}
