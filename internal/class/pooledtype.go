package class

import (
	"cmp"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/api/meta"
	kschema "k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/functionkyma/function-kyma/apis/v1alpha1"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// labelProvisionedService is what servicebinding.io puts on the CRD of a Provisioned Service.
const labelProvisionedService = "servicebinding.io/provisioned-service"

var crdKind = kube.Ref{APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition"}

type crdVersion struct {
	Name    string `json:"name"`
	Served  bool   `json:"served"`
	Storage bool   `json:"storage"`
}

// pooledType finds the pool's kind. To require one that the API server does not
// know would fail every reconcile.
func pooledType(p *plan.Plan, pool v1alpha1.Pool) (*v1alpha1.InstanceType, *reason.Problem) {
	t := &v1alpha1.InstanceType{Group: pool.Group, Kind: cmp.Or(pool.Kind, kindSecret), Version: pool.Version}
	switch {
	case t.Group == "" && t.Kind == kindSecret && cmp.Or(t.Version, "v1") == "v1":
		t.Version = "v1"
		return t, nil
	case t.Group == "":
		return nil, reason.Problemf(PooledResourceNotFound, "without a group, the members are Secrets of v1: set group, or leave out kind and version")
	}

	crd, problem := findCRD(p, kschema.GroupKind{Group: t.Group, Kind: t.Kind})
	if problem != nil {
		return nil, problem
	}
	var served []string
	for _, v := range wire.Get(crd, "spec", "versions").GetListValue().GetValues() {
		version := wire.Read[crdVersion](v.GetStructValue())
		if !version.Served {
			continue
		}
		if version.Name == t.Version || t.Version == "" && version.Storage {
			t.Version = version.Name
			return t, nil
		}
		served = append(served, version.Name)
	}
	return nil, reason.Problemf(PooledResourceNotFound, "%s does not serve %s: set version to one that it does (%s)",
		kube.RefOf(crd), cmp.Or(t.Version, "the version that it stores"), cmp.Or(strings.Join(served, ", "), "none yet"))
}

// findCRD looks for the CRD of a kind. Crossplane finds one only by its labels or by its
// name, which starts with the plural, and all CRDs together would not fit in a request.
// Each of the three tries takes one of the six calls of a reconcile.
func findCRD(p *plan.Plan, kind kschema.GroupKind) (*structpb.Struct, *reason.Problem) {
	regular, _ := meta.UnsafeGuessKindToResource(kind.WithVersion(""))
	for _, try := range []func() ([]*structpb.Struct, bool){
		func() ([]*structpb.Struct, bool) { return requireCRDs(p, kind.Group, regular.Resource) },
		func() ([]*structpb.Struct, bool) { return requireCRDs(p, kind.Group, plurals(kind.Kind)...) },
		func() ([]*structpb.Struct, bool) {
			return p.RequireAll(crdKind, map[string]string{labelProvisionedService: "true"})
		},
	} {
		crds, fetched := try()
		if !fetched {
			return nil, plan.Fetching(crdKind.At("", regular.GroupResource().String()))
		}
		if i := slices.IndexFunc(crds, func(crd *structpb.Struct) bool {
			return wire.String(crd, "spec", "group") == kind.Group && wire.String(crd, "spec", "names", "kind") == kind.Kind
		}); i >= 0 {
			return crds[i], nil
		}
	}
	return nil, reason.Problemf(PooledResourceNotFound, "cannot find the CRD of the kind %s in %q: install it, or correct group and kind. If it exists, its plural cannot be guessed: give it the label %s=true",
		kind.Kind, kind.Group, labelProvisionedService)
}

// requireCRDs asks for the CRDs with these plurals, all in one call. One that does not exist is nil.
func requireCRDs(p *plan.Plan, group string, plurals ...string) (crds []*structpb.Struct, fetched bool) {
	fetched = true
	for _, plural := range plurals {
		crd, answered := p.Require(crdKind.At("", plural+"."+group))
		crds, fetched = append(crds, crd), fetched && answered
	}
	return crds, fetched
}

// endings turn the end of a singular into that of a plural.
var endings = []struct{ singular, plural string }{
	{"", ""},   // Postgres, Redis
	{"", "s"},  // Gateway
	{"", "es"}, // Elasticsearch, Sandbox
	{"is", "es"},
	{"ex", "ices"}, {"ix", "ices"},
	{"us", "i"}, {"um", "a"}, {"on", "a"},
	{"a", "ae"}, {"ma", "mata"},
	{"f", "ves"}, {"fe", "ves"},
}

// plurals lists what the plural of a kind may be.
func plurals(kind string) []string {
	var all []string
	for _, ending := range endings {
		if stem, ok := strings.CutSuffix(strings.ToLower(kind), ending.singular); ok {
			all = append(all, stem+ending.plural)
		}
	}
	return all
}
