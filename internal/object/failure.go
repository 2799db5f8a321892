package object

import (
	"slices"
	"strings"

	"github.com/functionkyma/function-kyma/internal/reason"
)

// provider-kubernetes tells its failures apart only in the text of Synced.
const (
	absent        = "external resource does not exist"
	getFailed     = "cannot get object"
	pinnedAbsent  = "no existing object was found"
	deleteFailed  = "delete failed"
	createFailed  = "create failed"
	dryRunFailed  = "cannot dry run SSA"
	detailsFailed = "cannot get connection details"
	secretAbsent  = `" not found`
	keyAbsent     = "no such field"
)

const (
	unusableKubeconfig = "provider-kubernetes cannot use the kubeconfig"
	useToken           = "Use one with the token of a service account, or a KymaEnvironmentBinding"
	tryKubeconfig      = "Try it with kubectl, and see the Object's Synced condition"
)

// causes are tried in order.
var causes = []struct {
	signs  []string
	reason reason.Reason
	what   string
	advice string
	// An error from parsing a kubeconfig may repeat a part of it.
	unquotable bool
}{
	{
		signs: []string{"admission webhook", "failed calling webhook"}, reason: reason.SyncFailed,
		what: "the cluster refuses the resource", advice: "Correct the entry, or check the BTP operator there",
	},
	{
		signs: []string{"cannot get provider config", "cannot get ProviderConfig"}, reason: reason.ProviderConfigNotFound,
		what: "the ProviderConfig does not exist", advice: "Create it, or correct providerConfigRef",
	},
	{
		signs: []string{"cannot get credentials", "cannot extract credentials"}, reason: reason.KubeconfigNotFound,
		what: "provider-kubernetes cannot read the kubeconfig", advice: "Check the Secret that the ProviderConfig names",
	},
	{
		signs: []string{"getting credentials: exec", "exec plugin", "no Auth Provider found", "auth plugin"}, reason: reason.KubeconfigInvalid, unquotable: true,
		what: "the kubeconfig logs in through a program or a browser, as one that is downloaded from Kyma does, and provider-kubernetes has neither", advice: useToken,
	},
	{
		signs: []string{`User "system:anonymous"`, "server groups: unknown"}, reason: reason.KubeconfigInvalid,
		what: "the kubeconfig has no credentials, so the cluster tells provider-kubernetes nothing", advice: useToken,
	},
	{
		signs: []string{"cannot get REST config", "cannot create Kubernetes client"}, reason: reason.KubeconfigInvalid, unquotable: true,
		what: unusableKubeconfig, advice: tryKubeconfig,
	},
	{
		signs: []string{"Unauthorized", "provide credentials", "must be logged in"}, reason: reason.AccessDenied,
		what: "the cluster rejects the kubeconfig, which may have expired", advice: "Renew the kubeconfig",
	},
	{
		signs: []string{"is forbidden: User", "forbidden: User"}, reason: reason.AccessDenied,
		what: "the kubeconfig's user lacks a right", advice: "Bind it to one of the roles in deploy/kyma; even reading needs patch",
	},
	{
		signs: []string{
			"dial tcp", "connection refused", "connection reset", "no such host", "deadline exceeded", ": EOF", "unexpected EOF",
			"i/o timeout", "handshake timeout", "Client.Timeout", "Timeout: ", "x509: ", "tls: ",
			"currently unable to handle", "connection lost", "closed network connection",
		}, reason: reason.ClusterUnreachable,
		what: "the cluster cannot be reached", advice: "Check the cluster, and the server and certificate in its kubeconfig",
	},
	{
		signs: []string{"no matches for"}, reason: reason.OperatorNotInstalled,
		what: "the cluster does not know the kind", advice: "Install its operator; on Kyma, add the btp-operator module",
	},
	{
		signs: []string{"connect failed"}, reason: reason.KubeconfigInvalid, unquotable: true,
		what: unusableKubeconfig, advice: tryKubeconfig,
	},
}

// Failure explains why an Object is not synced.
func (o Object) Failure() *reason.Problem {
	message := o.Synced.Message
	for _, c := range causes {
		if !slices.ContainsFunc(c.signs, func(sign string) bool { return strings.Contains(message, sign) }) {
			continue
		}
		// What a cluster says about a Secret's manifest may repeat its data.
		if c.unquotable || o.Target.Kind == "Secret" && c.reason != reason.AccessDenied && !o.says(getFailed) {
			return reason.Problemf(c.reason, "%s. %s", c.what, c.advice)
		}
		return reason.Problemf(c.reason, "%s (%s). %s", c.what, reason.Quote(message), c.advice)
	}
	switch {
	case o.says(`namespaces "`):
		return reason.Problemf(reason.SyncFailed, "cannot sync %s (%s). Create that namespace, unless it is the wrong one; it is tried again", o.Target, reason.Quote(message))
	case o.Target.Kind == "Secret":
		return reason.Problemf(reason.SyncFailed, "cannot sync %s. See its Object's Synced condition", o.Target)
	}
	return reason.Problemf(reason.SyncFailed, "cannot sync %s (%s). Correct the entry or the cluster; it is tried again", o.Target, reason.Quote(message))
}

// says reports whether the current spec failed to sync with that message.
func (o Object) says(text string) bool {
	return o.Synced.Failed() && strings.Contains(o.Synced.Message, text)
}

// TargetIsAbsent reports whether an Object that only observes, or is pinned, has
// found nothing.
func (o Object) TargetIsAbsent() bool { return o.says(absent) || o.says(pinnedAbsent) }

// DeleteRefused reports whether the cluster has refused to delete the target.
func (o Object) DeleteRefused() bool { return o.says(deleteFailed) && o.says("denied the request") }

// NeverCreated reports whether the cluster has refused to create the target.
func (o Object) NeverCreated() bool {
	return o.Live == nil && o.says(createFailed) && !o.TargetIsAbsent()
}

// SecretIsAbsent reports whether the Secret of the connection details does not exist.
func (o Object) SecretIsAbsent() bool { return o.says(detailsFailed) && o.says(secretAbsent) }

// KeyIsAbsent reports whether that Secret lacks what a connection detail names.
func (o Object) KeyIsAbsent() bool { return o.says(detailsFailed) && o.says(keyAbsent) }

// SawTarget reports whether Live is fresh: the provider stores it before it
// tries a dry run or reads connection details.
func (o Object) SawTarget() bool {
	return o.Live != nil && o.Synced.Current && (o.Synced.True() || o.says(dryRunFailed) || o.says(detailsFailed))
}
