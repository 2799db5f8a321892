package object

import (
	"strings"
	"testing"

	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/reason"
)

func TestFailure(t *testing.T) {
	const (
		get    = "observe failed: cannot get object: "
		dryRun = "observe failed: cannot get desired state: cannot dry run SSA: "
		config = "connect failed: cannot build kube client for provider config: cannot get REST config for provider: "
	)
	for name, tc := range map[string]struct {
		kind, message string
		want          reason.Reason
		quoted        bool
	}{
		"Down":             {"ServiceInstance", get + `Get "https://kyma": dial tcp: connection refused`, reason.ClusterUnreachable, true},
		"Slow":             {"ServiceInstance", get + `Get "https://kyma": net/http: TLS handshake timeout`, reason.ClusterUnreachable, true},
		"HungUp":           {"ServiceInstance", get + `Get "https://kyma": EOF`, reason.ClusterUnreachable, true},
		"OtherCA":          {"ServiceInstance", get + "tls: failed to verify certificate: x509: unknown authority", reason.ClusterUnreachable, true},
		"Expired":          {"ServiceInstance", get + "Unauthorized", reason.AccessDenied, true},
		"NoPatch":          {"ServiceInstance", dryRun + `serviceinstances "db" is forbidden: User "u" cannot patch resource`, reason.AccessDenied, true},
		"NoOperator":       {"ServiceInstance", get + `no matches for kind "ServiceInstance"`, reason.OperatorNotInstalled, true},
		"NoProviderConfig": {"ServiceInstance", "connect failed: cannot get provider config: not found", reason.ProviderConfigNotFound, true},
		"NoKubeconfig":     {"ServiceInstance", config + `cannot get credentials: Secret "kyma" not found`, reason.KubeconfigNotFound, true},
		"WebhookDown":      {"ServiceInstance", dryRun + "failed calling webhook: connection refused", reason.SyncFailed, true},
		"FieldNamedLikeIt": {"ServiceInstance", dryRun + "spec.timeout: field not declared in schema", reason.SyncFailed, true},

		"Anonymous":         {"ServiceInstance", get + "failed to get server groups: unknown", reason.KubeconfigInvalid, true},
		"Kubelogin":         {"ServiceInstance", get + `Get "https://kyma/api": getting credentials: exec: executable abc not found`, reason.KubeconfigInvalid, false},
		"GarbledKubeconfig": {"ServiceInstance", config + "failed to load kubeconfig: token: abc: unexpected EOF", reason.KubeconfigInvalid, false},
		"UnknownAtConnect":  {"ServiceInstance", "connect failed: token abc", reason.KubeconfigInvalid, false},
		"RefusedSecret":     {"Secret", dryRun + "admission webhook denied password abc", reason.SyncFailed, false},
		"InvalidSecret":     {"Secret", dryRun + "data.key: invalid value abc", reason.SyncFailed, false},
		"SecretLikeOutage":  {"Secret", dryRun + `data.key: invalid value "tls: abc"`, reason.ClusterUnreachable, false},
		"SecretInOutage":    {"Secret", get + "connection refused", reason.ClusterUnreachable, true},
	} {
		o := Object{Target: kube.Ref{Kind: tc.kind, Name: "db"}, Synced: kube.Condition{Status: "False", Current: true, Message: tc.message}}
		got := o.Failure()
		if got.Reason != tc.want || strings.Contains(got.Message, tc.message) != tc.quoted || strings.Contains(got.Message, "abc") {
			t.Errorf("%s: want %s, quoted %t, got %s: %s", name, tc.want, tc.quoted, got.Reason, got.Message)
		}
	}
}
