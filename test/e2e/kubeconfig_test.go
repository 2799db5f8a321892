//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/functionkyma/function-kyma/test/e2e/kit"
)

// Each of these reaches provider-kubernetes through a ProviderConfig, so the function never sees it.
func TestKubeconfigThatTheProviderCannotUse(t *testing.T) {
	s := kit.New(t)
	s.Connect("$NS")
	user := func(u api.AuthInfo) func(*api.Config) {
		return func(c *api.Config) { c.AuthInfos[c.Contexts[c.CurrentContext].AuthInfo] = &u }
	}
	login := func(version string) func(*api.Config) {
		return user(api.AuthInfo{Exec: &api.ExecConfig{APIVersion: "client.authentication.k8s.io/" + version, Command: "kubectl-oidc_login", Args: []string{"get-token"}}})
	}
	const program = "logs in through a program"
	var checks []kit.Check
	for name, tc := range map[string]struct {
		spoil func(*api.Config)
		says  string
	}{
		"downloaded": {login("v1beta1"), program},
		"v1":         {login("v1"), program},
		"v1alpha1":   {login("v1alpha1"), program},
		"oidc":       {user(api.AuthInfo{AuthProvider: &api.AuthProviderConfig{Name: "oidc"}}), ""},
		"no-token":   {user(api.AuthInfo{}), "no credentials"},
		"token-file": {user(api.AuthInfo{TokenFile: "token"}), ""},
		"no-context": {func(c *api.Config) { c.CurrentContext = "" }, ""},
		"bad-key":    {user(api.AuthInfo{ClientCertificateData: []byte("a"), ClientKeyData: []byte("b")}), ""},
	} {
		config, err := clientcmd.Load([]byte(s.ControlPlane.Secret("$NS").Data()["kubeconfig"]))
		if err != nil {
			t.Fatal(err)
		}
		tc.spoil(config)
		text, err := clientcmd.Write(*config)
		if err != nil {
			t.Fatal(err)
		}
		s.ControlPlane.Apply(strings.ReplaceAll(fmt.Sprintf(`{apiVersion: v1, kind: Secret, metadata: {name: NAME}, stringData: {kubeconfig: %q}}
---
apiVersion: kubernetes.crossplane.io/v1alpha1
kind: ProviderConfig
metadata: {name: NAME}
spec: {credentials: {source: Secret, secretRef: {namespace: $NS, name: NAME, key: kubeconfig}}}`, text), "NAME", "$NS-"+name))
		xr := s.Services("$NS-"+name, "{cluster: {providerConfigRef: {name: $NS-"+name+"}}, instances: {auth: {"+anXSUAA+"}}}").Create("$NS-"+name, "{}")
		checks = append(checks, xr.Reports("KubeconfigInvalid", tc.says))
	}
	s.Eventually(checks...)
}
