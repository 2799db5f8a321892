package convert

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/btp"
	"github.com/functionkyma/function-kyma/internal/cluster"
	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/hana"
	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/kube"
)

const (
	primaryIDPath   = "spec.forProvider.primaryID"
	secondaryIDPath = "spec.forProvider.secondaryID"
)

var kymaMappingKind = kube.Ref{APIVersion: inventory.MappingKind.APIVersion, Kind: "KymaInstanceMapping"}

// kymaMappingSpec mirrors KymaInstanceMappingSpec of https://github.com/SAP/crossplane-provider-hana
type kymaMappingSpec struct {
	kube.Policies `json:",inline"`

	ForProvider struct {
		Connection                 v1beta1.KymaConnectionRef `json:"kymaConnectionRef"`
		Instance                   v1beta1.ObjectRef         `json:"serviceInstanceRef"`
		AdminBinding               v1beta1.ObjectRef         `json:"adminBindingRef"`
		ClusterIDConfigMap         *v1beta1.ObjectRef        `json:"clusterIdConfigMapRef"`
		TargetNamespace            string                    `json:"targetNamespace"`
		IsDefault                  bool                      `json:"isDefault"`
		CredentialsSecretNamespace string                    `json:"credentialsSecretNamespace"`
	} `json:"forProvider"`
	ProviderConfigRef *v1beta1.NameRef `json:"providerConfigRef"`
}

// instanceMapping leaves the cluster to placeMappings. An Object around the mapping
// leads to provider-hana, and not to the cluster that is mapped.
func (c *converter) instanceMapping(m manifest) *entry {
	spec := decode[inventory.MappingSpec](&c.report, m.Document, "spec")
	ids := spec.ForProvider.MappingIDs
	c.require(m, "serviceInstanceID", "platform", "primaryID", "adminCredentialsSecretRef.name", "adminCredentialsSecretRef.namespace")
	c.refuseEmpty(m, secondaryIDPath)

	in := c.mapping(m, spec.Policies, spec.ProviderConfigRef)
	in.ResourceName, in.ServiceInstanceID = m.resourceName, ids.ServiceInstanceID
	in.IsDefault, in.AdminCredentialsSecretRef = spec.ForProvider.IsDefault, &spec.ForProvider.SecretRef
	switch ids.Platform {
	case hana.PlatformKubernetes:
		in.TargetNamespace, in.AllNamespaces = ids.SecondaryID, ids.SecondaryID == ""
	case hana.PlatformCloudFoundry:
		in.CloudFoundry = &v1beta1.CloudFoundryTarget{OrgID: ids.PrimaryID}
		if ids.SecondaryID != "" {
			in.CloudFoundry.SpaceID = &ids.SecondaryID
		}
	case hana.PlatformSubaccount:
		in.Subaccount = &v1beta1.SubaccountTarget{ID: ids.PrimaryID}
		if ids.SecondaryID != "" {
			c.errorf(m.At(secondaryIDPath), "an entry for a subaccount cannot have a secondaryID, and would be another mapping: keep this one as it is, and leave it out")
		}
	default:
		var faults fault.List
		faults.Enum(field.NewPath("spec", "forProvider", "platform"), ids.Platform, hana.PlatformKubernetes, hana.PlatformCloudFoundry, hana.PlatformSubaccount)
		c.addFaults(m.Document, faults)
	}
	m.cluster = connection{}
	return &entry{manifest: m, mapping: in}
}

// kymaMapping gives the entry no resourceName, as what it composes is of another kind.
func (c *converter) kymaMapping(m manifest) *entry {
	spec := decode[kymaMappingSpec](&c.report, m.Document, "spec")
	p := spec.ForProvider
	c.require(m, "serviceInstanceRef.name", "serviceInstanceRef.namespace", "adminBindingRef.name", "adminBindingRef.namespace")
	c.refuseEmpty(m, "spec.forProvider.targetNamespace")

	in := c.mapping(m, spec.Policies, spec.ProviderConfigRef)
	in.ServiceInstanceRef, in.AdminBindingRef, in.IsDefault = &p.Instance, &p.AdminBinding, p.IsDefault
	// provider-hana documents the instance's namespace as the default, but maps the whole cluster.
	in.TargetNamespace, in.AllNamespaces = p.TargetNamespace, p.TargetNamespace == ""
	in.ClusterIDConfigMapRef = unlessDefaultConfigMap(p.ClusterIDConfigMap)
	in.CredentialsSecretNamespace = unless(p.CredentialsSecretNamespace, inventory.DefaultSystemNamespace)

	p.Connection.KubeconfigKey = unless(p.Connection.KubeconfigKey, cluster.DefaultKubeconfigKey)
	m.cluster = connection{kubeconfig: p.Connection}
	return &entry{manifest: m, mapping: in}
}

// mapping reads what provider-hana's two kinds share.
func (c *converter) mapping(m manifest, own kube.Policies, config *v1beta1.NameRef) *v1beta1.Mapping {
	c.checkPolicies(m.Document, own)
	in := &v1beta1.Mapping{DeletionPolicy: deletionPolicyOf(m.policies, own)}
	if config != nil && config.Name != "default" {
		in.ProviderConfigRef = config
	}
	return in
}

// require checks fields of forProvider for which an entry has defaults of its own.
func (c *converter) require(m manifest, names ...string) {
	for _, name := range names {
		if path := "spec.forProvider." + name; m.Get(path) == nil || m.Get(path) == "" {
			c.errorf(m.At(path), "%s: is required: write it out, or convert the %s that is in the cluster", path, m.ref.Kind)
		}
	}
}

// refuseEmpty stops at an ID that is empty. To HANA Cloud that differs from none, which maps everything.
func (c *converter) refuseEmpty(m manifest, path string) {
	if m.Get(path) == "" {
		c.errorf(m.At(path), "%s: is empty, which no entry can say: fill it in, or remove it to map everything", path)
	}
}

func unlessDefaultConfigMap(ref *v1beta1.ObjectRef) *v1beta1.ObjectRef {
	if btp.ClusterIDConfigMap(ref) == btp.ClusterIDConfigMap(nil) {
		return nil
	}
	return ref
}
