package controlplane

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/functionkyma/function-kyma/test/standin"
)

// These name the binaries of the real BTP operator and the real provider-hana, each
// of which then takes the place of its stand-in.
const (
	EnvOperator     = "FUNCTION_KYMA_OPERATOR"
	EnvProviderHANA = "FUNCTION_KYMA_PROVIDER_HANA"
)

// operatorWebhookPort is fixed, and on every interface, as is provider-hana's port for metrics.
const operatorWebhookPort = 9443

var errNotIsolated = errors.New("it listens on every interface, so it needs a network namespace, and there is none")

// startRealOperators starts one for each cluster. The webhooks keep no state, so the
// first operator serves both.
func (p *Plane) startRealOperators(ctx context.Context, binary string) error {
	if !isolated {
		return fmt.Errorf("cannot start $%s: %w", EnvOperator, errNotIsolated)
	}
	certificates := filepath.Join(p.stateDir, "k8s-webhook-server", "serving-certs")
	if err := writeFiles(certificates, map[string][]byte{"tls.crt": p.leaf.certPEM, "tls.key": p.leaf.keyPEM}); err != nil {
		return err
	}
	for i, c := range p.Clusters() {
		if err := errors.Join(c.Apply(ctx, p.operatorWebhooks()), p.spawn(command{
			name: c.Name + "-operator", binary: binary,
			// With its default logger it panics on the error of a rotation.
			args: []string{"--metrics-addr=0", "--health-probe-bind-address=0", "--logger_use_dev_mode=false"},
			env: []string{
				"KUBECONFIG=" + c.kubeconfigFile(), "TMPDIR=" + p.stateDir, "SSL_CERT_FILE=" + p.state("ca.crt"),
				"CLUSTER_ID=" + c.ID, "RELEASE_NAMESPACE=" + standin.ManagementNamespace, "MANAGEMENT_NAMESPACE=" + standin.ManagementNamespace,
				fmt.Sprint("ENABLE_WEBHOOKS=", i == 0), fmt.Sprint("ENABLE_LIMITED_CACHE=", c == p.Kyma),
				fmt.Sprint("POLL_INTERVAL=", standin.PollInterval), fmt.Sprint("RETRY_BASE_DELAY=", standin.RetryInterval), fmt.Sprint("RETRY_MAX_DELAY=", standin.RetryInterval),
			},
		})); err != nil {
			return err
		}
	}
	return p.awaitListener(ctx, "the operator's webhooks", loopback(operatorWebhookPort))
}

func (p *Plane) operatorWebhooks() string {
	var text strings.Builder
	for configuration, verb := range map[string]string{"Mutating": "mutate", "Validating": "validate"} {
		fmt.Fprintf(&text, "---\napiVersion: admissionregistration.k8s.io/v1\nkind: %sWebhookConfiguration\nmetadata: {name: sap-btp-operator}\nwebhooks:\n", configuration)
		for _, kind := range []string{"serviceinstance", "servicebinding"} {
			operations := "CREATE, UPDATE"
			if verb == "validate" && kind == "serviceinstance" {
				operations += ", DELETE"
			}
			fmt.Fprintf(&text, `- name: %[1]s.%[2]s.services.cloud.sap.com
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig: {url: "https://%[3]s/%[1]s-services-cloud-sap-com-v1-%[2]s", caBundle: %[4]s}
  rules: [{apiGroups: [services.cloud.sap.com], apiVersions: [v1], resources: [%[2]ss], operations: [%[5]s]}]
`, verb, kind, loopback(operatorWebhookPort), base64.StdEncoding.EncodeToString(p.authority.certPEM), operations)
		}
	}
	return text.String()
}

// otherHANAKinds are those that provider-hana watches besides InstanceMapping, as "<plural>.<group>".
var otherHANAKinds = map[string]string{
	"AuditPolicy":                 "auditpolicies.admin.hana.sap.crossplane.io",
	"PersonalSecurityEnvironment": "personalsecurityenvironments.admin.hana.sap.crossplane.io",
	"Role":                        "roles.admin.hana.sap.crossplane.io",
	"Rolegroup":                   "rolegroups.admin.hana.sap.crossplane.io",
	"User":                        "users.admin.hana.sap.crossplane.io",
	"Usergroup":                   "usergroups.admin.hana.sap.crossplane.io",
	"X509Provider":                "x509providers.admin.hana.sap.crossplane.io",
	"ProviderConfig":              "providerconfigs.hana.sap.crossplane.io",
	"ProviderConfigUsage":         "providerconfigusages.hana.sap.crossplane.io",
	"KymaInstanceMapping":         "kymainstancemappings.inventory.hana.orchestrate.cloud.sap",
	"DbSchema":                    "dbschemas.schema.hana.sap.crossplane.io",
}

const emptyCRD = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[1]s.%[2]s}
spec:
  group: %[2]s
  scope: Cluster
  names: {kind: %[3]s, plural: %[1]s}
  versions: [{name: v1alpha1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]`

func (p *Plane) startRealProviderHANA(ctx context.Context, binary string) error {
	if !isolated {
		return fmt.Errorf("cannot start $%s: %w", EnvProviderHANA, errNotIsolated)
	}
	for kind, name := range otherHANAKinds {
		plural, group, _ := strings.Cut(name, ".")
		if err := p.ControlPlane.Apply(ctx, fmt.Sprintf(emptyCRD, plural, group, kind)); err != nil {
			return err
		}
	}
	return p.spawn(command{name: "provider-hana", binary: binary, env: []string{"KUBECONFIG=" + p.ControlPlane.kubeconfigFile(), "SSL_CERT_FILE=" + p.state("ca.crt")}})
}
