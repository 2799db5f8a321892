package stored

import (
	"slices"
	"strings"

	"github.com/functionkyma/function-kyma/internal/kube"
)

// This file makes the composition resource names.

// Fixed names.
const (
	Terms              = "terms"
	ControlPlaneConfig = "provider-config-control-plane"
	Ledger             = "kyma-ledger"
	Guard              = "kyma-guard"
	ClaimGuard         = "kyma-guard-of-claim"
	// Provisioned starts the name of the XR that a class provisions.
	Provisioned = "provisioned"
)

// A Helper is a resource that only serves another one of its entry.
type Helper string

// The helpers.
const (
	// Reader reads an entry's target while the entry's own name is in use.
	Reader Helper = "reader"
	// InstanceReader and BindingReader read what an entry refers to.
	InstanceReader Helper = "instance"
	BindingReader  Helper = "binding"
	// NewConnection looks at a target through a connection that has changed.
	NewConnection Helper = "new-connection"
	// Probe finds out whose a remote Secret is.
	Probe Helper = "probe"
	// AdminSecret holds a mapping's admin credentials.
	AdminSecret Helper = "credentials"
	// Ticket counts an instance toward the max of a grant.
	Ticket Helper = "ticket"
)

// Of names the helper of an entry or of another composed resource.
func (h Helper) Of(name string) string { return ResourceName(string(h), "of", name) }

// OfSource is Of for a helper of which a mapping has one for each source of its
// admin credentials.
func (h Helper) OfSource(entry, source string) string { return Name(h.Of(entry), entry, source) }

// Names reports whether a name is one of this helper.
func (h Helper) Names(name string) bool { return strings.HasPrefix(name, string(h)+"-of-") }

// EntryID returns the ID of an entry that sets no resourceName, such as
// instance-db. An instance or a binding is composed under that name too.
func EntryID(kind, key string) string { return ResourceName(kind, key) }

// Variant names a resource of an entry that the parts tell from its others: a
// mapping by its IDs, a copy by its target.
func Variant(entry string, parts ...string) string {
	return Name(entry, append([]string{entry}, parts...)...)
}

// Usage names the Usage between two resources, each given by a readable name and
// its identity.
func Usage(byName string, by kube.Ref, ofName string, of kube.Ref) string {
	return Name(byName+"-uses-"+ofName, by.Key(), of.Key())
}

// InUseCheck names the Usage that makes Crossplane check a resource's in-use label.
func InUseCheck(name string) string { return Name("in-use-check-of-"+name, name) }

// ProviderConfig names the ProviderConfig for a kubeconfig, after the resource
// that the user named.
func ProviderConfig(origin kube.Ref, key string) string {
	return Name("provider-config", origin.Key(), key)
}

// ClusterProviderConfig is ProviderConfig for what a KymaCluster offers to the namespaced kinds.
func ClusterProviderConfig(origin kube.Ref, key string) string {
	return Name("cluster-provider-config", origin.Key(), key)
}

// ClusterIDReader names the Object that reads CLUSTER_ID through a connection.
func ClusterIDReader(connection string, configMap kube.Ref) string {
	return Name("cluster-id", connection, configMap.Key())
}

// AccessCheck names the Object with which a KymaCluster tries a namespace.
func AccessCheck(namespace string) string { return ResourceName("access", namespace) }

// Env names the variables that a delivery gives a workload, for their checksum and
// their Secret. It leaves out the delivery's key, so a new key restarts nothing.
func Env(workload string, variables, containers []string) string {
	return Name(workload+"-env", slices.Concat([]string{workload}, variables, containers)...)
}

// ProvisionedXR names the XR that a class provisions.
func ProvisionedXR(kind kube.Ref) string { return Name(Provisioned, kind.GroupKind()) }

// PoolLock names the lock on a pool's member, in the composition and in the cluster.
func PoolLock(member kube.Ref) string { return Name("pool-"+member.Name, member.Key()) }
