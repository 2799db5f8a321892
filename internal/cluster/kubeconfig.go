package cluster

import (
	"cmp"
	"strings"
	"time"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/credentials"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/object"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/usage"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// DefaultKubeconfigKey is the key of a kubeconfig in its Secret.
const DefaultKubeconfigKey = "kubeconfig"

// A kubeconfig is the place of one.
type kubeconfig struct {
	// origin is what the user named: the Secret, or the KymaEnvironmentBinding that writes it.
	origin kube.Ref
	key    string
}

// Kubeconfig returns the Secret and the key that a reference names.
func Kubeconfig(ref *v1beta1.KymaConnectionRef, defaultNamespace string) (kube.Ref, string) {
	secret := kube.SecretRef(cmp.Or(ref.SecretRef.Namespace, defaultNamespace), ref.SecretRef.Name)
	return secret, cmp.Or(ref.KubeconfigKey, DefaultKubeconfigKey)
}

// secret returns the Secret that has the kubeconfig, or says why that cannot be used.
func (k kubeconfig) secret(e *plan.Entry) (kube.Ref, *reason.Problem) {
	if k.origin.Kind != environmentBinding.Kind {
		return k.origin, k.check(e, k.origin, "create it with the cluster's kubeconfig, or correct the reference", "add it, or set kubeconfigKey")
	}
	body, problem := e.Fetch(k.origin, reason.EnvironmentBindingNotFound, "create it, or correct kymaEnvironmentBindingRef")
	if problem != nil {
		return kube.Ref{}, problem
	}
	ref := wire.Read[v1beta1.ObjectRef](wire.Struct(body, "spec", "writeConnectionSecretToRef"))
	if ref.Name == "" || ref.Namespace == "" {
		return kube.Ref{}, reason.Problemf(reason.KubeconfigNotFound, "%s writes no kubeconfig: set its spec.writeConnectionSecretToRef", k.origin)
	}
	// The user names neither this Secret nor its key.
	secret, advice := kube.SecretRef(ref.Namespace, ref.Name), "see the conditions of "+k.origin.String()+", which writes it"
	return secret, k.check(e, secret, advice, advice)
}

func (k kubeconfig) check(e *plan.Entry, secret kube.Ref, ifAbsent, ifNoKey string) *reason.Problem {
	e.Expect(plan.Expectation{Ref: secret, Else: reason.KubeconfigNotFound, Keys: []string{k.key}})
	body, problem := e.Fetch(secret, reason.KubeconfigNotFound, ifAbsent)
	if problem != nil {
		return problem
	}
	data := credentials.FromSecret(body)
	if len(data[k.key]) == 0 {
		return reason.Problemf(reason.KubeconfigNotFound, "%s has no kubeconfig under the key %q (it has %s): %s", secret, k.key, data.Describe(), ifNoKey)
	}
	if expiry, ok := parseExpiry(string(data["expires_at"])); ok && expiry.Before(e.Now) {
		return reason.Problemf(reason.KubeconfigExpired, "the kubeconfig in %s expired at %s: find out why %s is not renewed", secret, expiry.UTC().Format(time.RFC3339), k.origin)
	}
	return nil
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

// configName is the composition resource name of an XR's own ProviderConfig.
func (k kubeconfig) configName() string { return stored.ProviderConfig(k.origin, k.key) }

// compose gives the XR a ProviderConfig of its own.
func (k kubeconfig) compose(e *plan.Entry) (Cluster, *reason.Problem) {
	secret, problem := k.secret(e)
	if problem != nil {
		return Cluster{}, problem
	}
	return k.composeFor(e, secret), nil
}

func (k kubeconfig) composeFor(e *plan.Entry, secret kube.Ref) Cluster {
	m := object.KubeconfigConfig(object.ConfigKind(e.XR.Namespaced()), secret, k.key)
	return through(k.declare(e, k.configName(), m, secret), e.XR)
}

func (k kubeconfig) declare(e *plan.Entry, name string, m kube.Manifest, secret kube.Ref) usage.End {
	config := e.Shared().Declare(name, m)
	e.Shared().Use(config, usage.End{Name: "kubeconfig", Ref: secret})
	if k.origin != secret {
		// Deleting the binding would revoke the kubeconfig.
		e.Shared().Use(config, usage.End{Name: "environment-binding", Ref: k.origin})
	}
	return config
}
