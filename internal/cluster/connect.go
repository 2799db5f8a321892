// Package cluster reads and manages resources in a cluster: directly in the
// one that Crossplane runs in, and through provider-kubernetes Objects in any
// other. No other package knows the difference.
package cluster

import (
	"cmp"
	"time"

	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/object"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/usage"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// DefaultPollInterval is how long a remote change may go unnoticed.
const DefaultPollInterval = time.Minute

// The kinds that hold a connection.
var (
	KymaCluster        = kube.Ref{APIVersion: "kyma.fn.crossplane.io/v1alpha1", Kind: "KymaCluster"}
	environmentBinding = kube.Ref{APIVersion: "environment.btp.sap.crossplane.io/v1alpha1", Kind: "KymaEnvironmentBinding"}
)

// A Cluster is a way to reach a cluster. The zero value is the local one.
type Cluster struct {
	// IDSource is the ConfigMap with CLUSTER_ID that its KymaCluster names, or nil.
	IDSource *v1beta1.ObjectRef

	// connection identifies the cluster within an XR. It is also the ProviderConfig that
	// Objects use, unless they use the shared one of a KymaCluster for the same kubeconfig.
	connection, shared object.Config
	// holder is the ProviderConfig, if this XR or its KymaCluster composes it.
	holder usage.End
	poll   time.Duration
}

// Local reports whether this is the cluster that Crossplane runs in.
func (c Cluster) Local() bool { return c.connection.Name == "" }

// ID is equal for two Clusters that are reached in the same way.
func (c Cluster) ID() string { return c.connection.ID() }

func (c Cluster) shares() bool { return c.shared.Name != "" }

// config returns what an Object names to reach the cluster.
func (c Cluster) config() object.Config { return cmp.Or(c.shared, c.connection) }

// objectWith returns an Object for the cluster.
func (c Cluster) objectWith(spec object.Spec, namespaced bool) kube.Manifest {
	m := spec.Manifest(namespaced, c.poll)
	if c.shares() {
		object.StandsFor(&m, c.shared, c.connection)
	}
	return m
}

// Target returns a resource in the cluster as package lifecycle sees it.
func (c Cluster) Target(r kube.Ref) lifecycle.Target { return inventory.TargetOf(c.connection, r) }

// InstanceOf returns the instance that a binding in the cluster binds.
func (c Cluster) InstanceOf(binding *structpb.Struct) lifecycle.Target {
	return inventory.InstanceOf(c.connection, binding)
}

// Needs lists what must outlive a resource that is managed in the cluster.
func (c Cluster) Needs() []usage.End {
	if c.holder.Name == "" {
		return nil
	}
	return []usage.End{c.holder}
}

// PolledEvery returns the Cluster with another poll interval, if that is valid.
func (c Cluster) PolledEvery(interval string) Cluster {
	if d, err := time.ParseDuration(interval); err == nil {
		c.poll = d
	}
	return c
}

// Validate checks the form of a connection.
func Validate(spec *v1beta1.Cluster, xr inventory.XR, path *field.Path, faults *fault.List) {
	if spec == nil {
		return
	}
	faults.AtMostOne(path, fault.Choice{
		"providerConfigRef":         spec.ProviderConfigRef != nil,
		"kymaConnectionRef":         spec.KymaConnectionRef != nil,
		"kymaEnvironmentBindingRef": spec.KymaEnvironmentBindingRef != nil,
		"kymaClusterRef":            spec.KymaClusterRef != nil,
	})
	if ref := spec.ProviderConfigRef; ref != nil {
		faults.Name(path.Child("providerConfigRef", "name"), ref.Name)
		faults.Enum(path.Child("providerConfigRef", "kind"), ref.Kind, object.KindProviderConfig, object.KindClusterProviderConfig)
		if ref.Kind == object.KindClusterProviderConfig && !xr.Namespaced() {
			faults.Add(path.Child("providerConfigRef", "kind"), "only a namespaced composite resource can use a ClusterProviderConfig: name a ProviderConfig of kubernetes.crossplane.io, and leave out kind")
		}
	}
	if ref := spec.KymaConnectionRef; ref != nil {
		ValidateRef(&ref.SecretRef, path.Child("kymaConnectionRef", "secretRef"), faults)
		faults.DataKey(path.Child("kymaConnectionRef", "kubeconfigKey"), cmp.Or(ref.KubeconfigKey, DefaultKubeconfigKey))
	}
	ValidateName(spec.KymaEnvironmentBindingRef, path.Child("kymaEnvironmentBindingRef"), faults)
	ValidateName(spec.KymaClusterRef, path.Child("kymaClusterRef"), faults)
}

// ValidateRef checks a reference to a namespaced resource, if it is set.
func ValidateRef(ref *v1beta1.ObjectRef, path *field.Path, faults *fault.List) {
	if ref != nil {
		faults.Name(path.Child("name"), ref.Name)
		faults.Namespace(path.Child("namespace"), ref.Namespace)
	}
}

// ValidateName checks a reference to a cluster-scoped resource, if it is set.
func ValidateName(ref *v1beta1.NameRef, path *field.Path, faults *fault.List) {
	if ref != nil {
		faults.Name(path.Child("name"), ref.Name)
	}
}

// ValidateSecretNamespace is ValidateComposable for a Secret that a provider reads. That
// is in Crossplane's own cluster, whatever the entry's connection.
func ValidateSecretNamespace(namespace string, xr inventory.XR, path *field.Path, faults *fault.List) {
	faults.Namespace(path, namespace)
	if xr.Namespaced() && namespace != "" && namespace != xr.Namespace {
		faults.Add(path, "a namespaced composite resource composes only in its own namespace, %s: leave this out, or use a cluster-scoped one", xr.Namespace)
	}
}

// ValidateComposable checks that the XR can compose in a namespace of the
// cluster that Crossplane runs in. Crossplane would silently use the XR's own.
func ValidateComposable(namespace string, xr inventory.XR, path *field.Path, faults *fault.List) {
	faults.Namespace(path, namespace)
	if xr.Namespaced() && namespace != "" && namespace != xr.Namespace {
		faults.Add(path, "a namespaced composite resource composes only in its own namespace, %s: leave this out, reach %s through a providerConfigRef, or use a cluster-scoped one", xr.Namespace, namespace)
	}
}

// Connect resolves a valid connection, and composes the ProviderConfig that it
// needs.
func Connect(e *plan.Entry, spec *v1beta1.Cluster) (Cluster, *reason.Problem) {
	if spec == nil || spec.KymaClusterRef == nil {
		return connect(e, spec, kubeconfig.compose)
	}
	body, problem := e.Fetch(KymaCluster.At("", spec.KymaClusterRef.Name), reason.KymaClusterNotFound, "create it, or "+e.Advise("correct kymaClusterRef", "kymaClusterRef"))
	if problem != nil {
		return Cluster{}, problem
	}
	return Registered(e, body)
}

// Registered is Connect for the connection that a KymaCluster registers.
func Registered(e *plan.Entry, kymaCluster *structpb.Struct) (Cluster, *reason.Problem) {
	return registered(e, kymaCluster, func(k kubeconfig, e *plan.Entry) (Cluster, *reason.Problem) { return k.shareOrCompose(e, kymaCluster) })
}

// Register is Registered for the XR, which is that KymaCluster. It composes what its claims share.
func Register(e *plan.Entry) (Cluster, *reason.Problem) {
	return registered(e, e.XR.Body, kubeconfig.offer)
}

// A configurer gets a ProviderConfig for a kubeconfig.
type configurer func(kubeconfig, *plan.Entry) (Cluster, *reason.Problem)

func registered(e *plan.Entry, kymaCluster *structpb.Struct, configure configurer) (Cluster, *reason.Problem) {
	c, problem := connect(e, ConnectionOf(kymaCluster, e.XR.System), configure)
	if ref := wire.Struct(kymaCluster, "spec", "clusterIdConfigMapRef"); ref != nil {
		c.IDSource = new(wire.Read[v1beta1.ObjectRef](ref))
	}
	return c, problem
}

// connect resolves a connection that names no KymaCluster.
func connect(e *plan.Entry, spec *v1beta1.Cluster, configure configurer) (Cluster, *reason.Problem) {
	switch {
	case spec == nil:
	case spec.ProviderConfigRef != nil:
		config := object.Config{Kind: spec.ProviderConfigRef.Kind, Name: spec.ProviderConfigRef.Name}
		return Cluster{connection: config.Defaulted(e.XR.Namespaced()), poll: DefaultPollInterval}, nil
	case spec.KymaConnectionRef != nil:
		secret, key := Kubeconfig(spec.KymaConnectionRef, cmp.Or(e.XR.HomeNamespace(), e.XR.System))
		return configure(kubeconfig{secret, key}, e)
	case spec.KymaEnvironmentBindingRef != nil:
		return configure(kubeconfig{environmentBinding.At("", spec.KymaEnvironmentBindingRef.Name), DefaultKubeconfigKey}, e)
	}
	return Cluster{}, nil
}

// ConnectionOf returns the connection that a KymaCluster registers. Its Secret is in
// the system namespace unless it says otherwise.
func ConnectionOf(kymaCluster *structpb.Struct, system string) *v1beta1.Cluster {
	spec := wire.Read[v1beta1.Cluster](wire.Struct(kymaCluster, "spec"))
	spec.KymaClusterRef = nil
	if ref := spec.KymaConnectionRef; ref != nil {
		ref.SecretRef.Namespace = cmp.Or(ref.SecretRef.Namespace, system)
	}
	return &spec
}

// through returns the Cluster behind a ProviderConfig that this function has composed.
func through(config usage.End, xr inventory.XR) Cluster {
	return Cluster{connection: object.ConfigOf(config.Ref, xr.Namespaced()), holder: config, poll: DefaultPollInterval}
}

// Of returns the cluster that an Object's manifest goes to, or the local one
// for any other resource.
func Of(desired *structpb.Struct) Cluster {
	return Cluster{connection: object.Parse(desired).Connection, poll: DefaultPollInterval}
}
