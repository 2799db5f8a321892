// Package cluster reads and manages resources in a cluster: directly in the
// one that Crossplane runs in, and through provider-kubernetes Objects in any
// other. No other package knows the difference.
package cluster

import (
	"cmp"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/credentials"
	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/object"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/usage"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// DefaultPollInterval is how long a remote change may go unnoticed.
const DefaultPollInterval = time.Minute

// DefaultKubeconfigKey is the key of a kubeconfig in its Secret.
const DefaultKubeconfigKey = "kubeconfig"

// The kinds that hold a connection.
var (
	KymaCluster        = kube.Ref{APIVersion: "kyma.fn.crossplane.io/v1alpha1", Kind: "KymaCluster"}
	environmentBinding = kube.Ref{APIVersion: "environment.btp.sap.crossplane.io/v1alpha1", Kind: "KymaEnvironmentBinding"}
)

// A Cluster is a way to reach a cluster. The zero value is the local one.
type Cluster struct {
	// IDSource is the ConfigMap with CLUSTER_ID that its KymaCluster names, or nil.
	IDSource *v1beta1.ObjectRef

	config object.Config
	// holder is the ProviderConfig, if this XR composes it.
	holder usage.End
	poll   time.Duration
}

// Local reports whether this is the cluster that Crossplane runs in.
func (c Cluster) Local() bool { return c.config.Name == "" }

// ID is equal for two Clusters that are reached in the same way.
func (c Cluster) ID() string { return c.config.ID() }

// Target returns a resource in the cluster as package lifecycle sees it.
func (c Cluster) Target(r kube.Ref) lifecycle.Target { return inventory.TargetOf(c.config, r) }

// InstanceOf returns the instance that a binding in the cluster binds.
func (c Cluster) InstanceOf(binding *structpb.Struct) lifecycle.Target {
	return inventory.InstanceOf(c.config, binding)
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
	switch {
	case spec == nil:
		return Cluster{}, nil
	case spec.KymaClusterRef != nil:
		body, problem := e.Fetch(KymaCluster.At("", spec.KymaClusterRef.Name), reason.KymaClusterNotFound, "create it, or "+e.Advise("correct kymaClusterRef", "kymaClusterRef"))
		if problem != nil {
			return Cluster{}, problem
		}
		return Registered(e, body)
	case spec.ProviderConfigRef != nil:
		config := object.Config{Kind: spec.ProviderConfigRef.Kind, Name: spec.ProviderConfigRef.Name}
		return Cluster{config: config.Defaulted(e.XR.Namespaced()), poll: DefaultPollInterval}, nil
	case spec.KymaConnectionRef != nil:
		secret, key := Kubeconfig(spec.KymaConnectionRef, cmp.Or(e.XR.HomeNamespace(), e.XR.System))
		return withKubeconfig(e, secret, key, secret)
	case spec.KymaEnvironmentBindingRef != nil:
		return withEnvironmentBinding(e, environmentBinding.At("", spec.KymaEnvironmentBindingRef.Name))
	}
	return Cluster{}, nil
}

// Registered is Connect for the connection that a KymaCluster registers.
func Registered(e *plan.Entry, kymaCluster *structpb.Struct) (Cluster, *reason.Problem) {
	c, problem := Connect(e, ConnectionOf(kymaCluster, e.XR.System))
	if ref := wire.Struct(kymaCluster, "spec", "clusterIdConfigMapRef"); ref != nil {
		c.IDSource = new(wire.Read[v1beta1.ObjectRef](ref))
	}
	return c, problem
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

// Kubeconfig returns the Secret and the key that a reference names.
func Kubeconfig(ref *v1beta1.KymaConnectionRef, defaultNamespace string) (kube.Ref, string) {
	secret := kube.SecretRef(cmp.Or(ref.SecretRef.Namespace, defaultNamespace), ref.SecretRef.Name)
	return secret, cmp.Or(ref.KubeconfigKey, DefaultKubeconfigKey)
}

func withEnvironmentBinding(e *plan.Entry, binding kube.Ref) (Cluster, *reason.Problem) {
	body, problem := e.Fetch(binding, reason.EnvironmentBindingNotFound, "create it, or correct kymaEnvironmentBindingRef")
	if problem != nil {
		return Cluster{}, problem
	}
	ref := wire.Read[v1beta1.ObjectRef](wire.Struct(body, "spec", "writeConnectionSecretToRef"))
	if ref.Name == "" || ref.Namespace == "" {
		return Cluster{}, reason.Problemf(reason.KubeconfigNotFound, "%s writes no kubeconfig: set its spec.writeConnectionSecretToRef", binding)
	}
	c, problem := withKubeconfig(e, kube.SecretRef(ref.Namespace, ref.Name), DefaultKubeconfigKey, binding)
	if problem == nil {
		// Deleting the binding would revoke the kubeconfig.
		e.Shared().Use(c.holder, usage.End{Name: "environment-binding", Ref: binding})
	}
	return c, problem
}

// withKubeconfig names the ProviderConfig after origin, the resource that the
// user named.
func withKubeconfig(e *plan.Entry, secret kube.Ref, key string, origin kube.Ref) (Cluster, *reason.Problem) {
	ifAbsent, ifNoKey := "create it with the cluster's kubeconfig, or correct the reference", "add it, or set kubeconfigKey"
	if origin != secret {
		// The user names neither this Secret nor its key.
		ifAbsent = "see the conditions of " + origin.String() + ", which writes it"
		ifNoKey = ifAbsent
	}
	e.Expect(plan.Expectation{Ref: secret, Else: reason.KubeconfigNotFound, Keys: []string{key}})
	body, problem := e.Fetch(secret, reason.KubeconfigNotFound, ifAbsent)
	if problem != nil {
		return Cluster{}, problem
	}
	data := credentials.FromSecret(body)
	if len(data[key]) == 0 {
		return Cluster{}, reason.Problemf(reason.KubeconfigNotFound, "%s has no kubeconfig under the key %q (it has %s): %s", secret, key, data.Describe(), ifNoKey)
	}
	if expiry, ok := parseExpiry(string(data["expires_at"])); ok && expiry.Before(e.Now) {
		return Cluster{}, reason.Problemf(reason.KubeconfigExpired, "the kubeconfig in %s expired at %s: find out why %s is not renewed", secret, expiry.UTC().Format(time.RFC3339), origin)
	}

	c := withProviderConfig(e, stored.ProviderConfig(origin, key), object.KubeconfigConfig(secret, key, e.XR.Namespaced()))
	e.Shared().Use(c.holder, usage.End{Name: "kubeconfig", Ref: secret})
	return c, nil
}

// parseExpiry reads the time that provider-btp prints in Go's default format.
func parseExpiry(text string) (time.Time, bool) {
	text, _, _ = strings.Cut(strings.TrimSpace(text), " m=")
	for _, layout := range []string{"2006-01-02 15:04:05.999999999 -0700 MST", time.RFC3339} {
		if t, err := time.Parse(layout, text); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}

func withProviderConfig(e *plan.Entry, name string, m kube.Manifest) Cluster {
	holder := e.Shared().Declare(name, m)
	config := object.Config{Kind: object.KindProviderConfig, Name: holder.Ref.Name}
	return Cluster{config: config.Defaulted(e.XR.Namespaced()), holder: holder, poll: DefaultPollInterval}
}

// Of returns the cluster that an Object's manifest goes to, or the local one
// for any other resource.
func Of(desired *structpb.Struct) Cluster {
	return Cluster{config: object.Parse(desired).Config, poll: DefaultPollInterval}
}
