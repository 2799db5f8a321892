package convert

import (
	"path"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/document"
)

// An entry is an entry of the input, with the manifest that it comes from.
type entry struct {
	manifest
	key string

	// One of these is set. Their name, cluster and namespace are filled in last, as
	// those depend on the key and on the top of the input.
	instance *v1beta1.Instance
	binding  *v1beta1.Binding
	mapping  *v1beta1.Mapping
}

func (e *entry) kind() document.Kind {
	switch {
	case e.instance != nil:
		return document.Instances
	case e.binding != nil:
		return document.Bindings
	}
	return document.Mappings
}

// resource returns the fields that instances and bindings share. A mapping has none of them.
func (e *entry) resource() v1beta1.Resource {
	switch {
	case e.instance != nil:
		return e.instance.Resource
	case e.binding != nil:
		return e.binding.Resource
	}
	return v1beta1.Resource{}
}

// needsCluster is false if the entry follows its instance, or reads nothing from a cluster.
func (e *entry) needsCluster() bool {
	if e.mapping != nil {
		return e.mapping.CloudFoundry == nil && e.mapping.Subaccount == nil
	}
	return e.binding == nil || e.binding.Instance == ""
}

// A connection is a v1beta1.Cluster that can be compared. The zero value is Crossplane's own cluster.
type connection struct {
	providerConfig v1beta1.ProviderConfigRef
	kubeconfig     v1beta1.KymaConnectionRef
}

func (c connection) spec() *v1beta1.Cluster {
	switch {
	case c.providerConfig.Name != "":
		return &v1beta1.Cluster{ProviderConfigRef: &c.providerConfig}
	case c.kubeconfig != v1beta1.KymaConnectionRef{}:
		return &v1beta1.Cluster{KymaRefs: v1beta1.KymaRefs{KymaConnectionRef: &c.kubeconfig}}
	}
	return nil
}

// String names the cluster as a message would.
func (c connection) String() string {
	switch secret := c.kubeconfig.SecretRef; {
	case c.providerConfig.Name != "":
		return "the cluster of ProviderConfig " + c.providerConfig.Name
	case secret.Name != "":
		return "the cluster of the kubeconfig in " + path.Join(secret.Namespace, secret.Name)
	}
	return "Crossplane's own cluster"
}
