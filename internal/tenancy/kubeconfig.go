package tenancy

import (
	"google.golang.org/protobuf/types/known/structpb"
	"sigs.k8s.io/yaml"

	"github.com/functionkyma/function-kyma/internal/credentials"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// borrowing are the fields by which a kubeconfig would use the programs and
// files of provider-kubernetes, such as its service account's token.
var borrowing = []struct {
	section string
	fields  []string
}{
	{"user", []string{"exec", "auth-provider", "tokenFile", "client-certificate", "client-key"}},
	{"cluster", []string{"certificate-authority"}},
}

// selfContained refuses a claim's kubeconfig unless it has its credentials in it.
func selfContained(p *plan.Plan, secret kube.Ref, key string) *reason.Problem {
	body, fetched := p.Require(secret)
	if !fetched {
		return plan.Fetching(secret)
	}
	text := credentials.FromSecret(body)[key]
	if len(text) == 0 {
		return nil // Connecting says what is missing.
	}

	// The errors stay out of the message, as they may quote the kubeconfig.
	config := &structpb.Struct{}
	if encoded, err := yaml.YAMLToJSON(text); err != nil || config.UnmarshalJSON(encoded) != nil {
		return reason.Problemf(reason.KubeconfigInvalid, "the key %q of %s is not a kubeconfig: try it with kubectl", key, secret)
	}
	for _, b := range borrowing {
		for _, item := range wire.Get(config, b.section+"s").GetListValue().GetValues() {
			for _, name := range b.fields {
				if !wire.Absent(wire.Get(item.GetStructValue(), b.section, name)) {
					return reason.Problemf(reason.NotGranted, "the kubeconfig in %s uses %s, which a claim's may not: put the token, keys and certificates themselves into it", secret, name)
				}
			}
		}
	}
	return nil
}
