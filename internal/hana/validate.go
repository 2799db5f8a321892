package hana

import (
	"regexp"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/btp"
	"github.com/functionkyma/function-kyma/internal/cluster"
	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/inventory"
)

// provider-hana puts IDs into URLs as they are.
var validID = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]{0,127}$`)

// Validate checks a mapping whose namespace has been defaulted.
func Validate(in v1beta1.Mapping, xr inventory.XR, path *field.Path, faults *fault.List) {
	faults.ExactlyOne(path, "instance", fault.Choice{
		"instance":              in.Instance != "",
		"serviceInstanceRef":    in.ServiceInstanceRef != nil,
		"serviceInstanceID":     in.ServiceInstanceID != "",
		"btpServiceInstanceRef": in.BTPServiceInstanceRef != nil,
	})
	faults.ExactlyOne(path, "adminBinding", fault.Choice{
		"adminBinding":              in.AdminBinding != "",
		"adminBindingRef":           in.AdminBindingRef != nil,
		"adminCredentialsSecretRef": in.AdminCredentialsSecretRef != nil,
	})
	targets := faults.AtMostOne(path, fault.Choice{
		"targetNamespace": in.TargetNamespace != "",
		"allNamespaces":   in.AllNamespaces,
		"cloudFoundry":    in.CloudFoundry != nil,
		"subaccount":      in.Subaccount != nil,
	})
	if targets == nil && in.Instance == "" && in.ServiceInstanceRef == nil && in.Namespace == "" {
		faults.Given(path, []string{"namespace", "serviceInstanceRef", "allNamespaces", "cloudFoundry", "subaccount"}, func() {
			faults.Add(path.Child("targetNamespace"), "is required, as the database has no namespace: set it, or allNamespaces")
		})
	}

	for name, ref := range map[string]*v1beta1.ObjectRef{"serviceInstanceRef": in.ServiceInstanceRef, "adminBindingRef": in.AdminBindingRef} {
		cluster.ValidateRef(ref, path.Child(name), faults)
		if ref != nil && ref.Namespace == "" && in.Namespace == "" {
			faults.Given(path, []string{"namespace"}, func() {
				faults.Add(path.Child(name, "namespace"), "is required: set it here, or set namespace for the entry or the input")
			})
		}
	}
	if ref := in.AdminCredentialsSecretRef; ref != nil {
		cluster.ValidateRef(&ref.ObjectRef, path.Child("adminCredentialsSecretRef"), faults)
	}
	for i, key := range in.AdminSecretKeys {
		faults.DataKey(path.Child("adminSecretKeys").Index(i), key)
	}
	validateID(in.ServiceInstanceID, path.Child("serviceInstanceID"), faults)
	cluster.ValidateName(in.BTPServiceInstanceRef, path.Child("btpServiceInstanceRef"), faults)
	cluster.ValidateName(in.ProviderConfigRef, path.Child("providerConfigRef"), faults)
	cluster.ValidateRef(in.ClusterIDConfigMapRef, path.Child("clusterIdConfigMapRef"), faults)
	faults.Namespace(path.Child("targetNamespace"), in.TargetNamespace)
	cluster.ValidateSecretNamespace(in.CredentialsSecretNamespace, xr, path.Child("credentialsSecretNamespace"), faults)
	btp.ValidatePolicy(in.DeletionPolicy, path, faults)

	if cf := in.CloudFoundry; cf != nil {
		validateCloudFoundry(cf, path.Child("cloudFoundry"), faults)
	}
	if sub := in.Subaccount; sub != nil {
		at := path.Child("subaccount")
		faults.ExactlyOne(at, "id", fault.Choice{"id": sub.ID != "", "ref": sub.Ref != nil})
		validateID(sub.ID, at.Child("id"), faults)
		cluster.ValidateName(sub.Ref, at.Child("ref"), faults)
	}
}

func validateCloudFoundry(cf *v1beta1.CloudFoundryTarget, path *field.Path, faults *fault.List) {
	faults.ExactlyOne(path, "orgID", fault.Choice{"orgID": cf.OrgID != "", "orgRef": cf.OrgRef != nil})
	faults.AtMostOne(path, fault.Choice{"spaceID": cf.SpaceID != nil, "spaceRef": cf.SpaceRef != nil})
	validateID(cf.OrgID, path.Child("orgID"), faults)
	cluster.ValidateName(cf.OrgRef, path.Child("orgRef"), faults)
	cluster.ValidateName(cf.SpaceRef, path.Child("spaceRef"), faults)
	if cf.SpaceID == nil {
		return
	}
	if *cf.SpaceID == "" {
		faults.Add(path.Child("spaceID"), "is empty: set it, or leave it out to map the whole org")
	}
	validateID(*cf.SpaceID, path.Child("spaceID"), faults)
}

func validateID(id string, path *field.Path, faults *fault.List) {
	if id != "" && !validID.MatchString(id) {
		faults.Add(path, "%q is not a valid ID: give the GUID alone", id)
	}
}
