package controlplane

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/base64"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Each names a process, its service account and its ClusterRole.
const (
	core     = "crossplane"
	provider = "provider-kubernetes"
)

var (
	//go:embed rbac.yaml
	chartRBAC string
	//go:embed rbac-managed.yaml
	managedRBAC string
)

// namespace is the one that Crossplane runs in.
func (p *Plane) namespace() string { return cmp.Or(p.options.Bare, SystemNamespace) }

func (p *Plane) startCrossplane(ctx context.Context) error {
	rights := strings.ReplaceAll(chartRBAC, SystemNamespace, p.namespace())
	if p.options.Bare == "" {
		rights += "---\n" + managedRBAC
	}
	if err := p.ControlPlane.Apply(ctx, rights); err != nil {
		return err
	}
	if err := p.awaitAggregation(ctx); err != nil {
		return err
	}
	webhook := freePort()
	if err := p.startCore(ctx, webhook); err != nil {
		return err
	}
	if err := p.awaitListener(ctx, "core's webhook", loopback(webhook)); err != nil {
		return err
	}
	return p.registerUsageWebhook(ctx, webhook)
}

func (p *Plane) startCore(ctx context.Context, webhook int) error {
	account, err := p.systemAccount(ctx, core)
	if err != nil {
		return err
	}
	_, kubeconfig, err := p.signIn(ctx, account)
	if err != nil {
		return err
	}
	args := []string{
		"core", "start", "--namespace=" + p.namespace(), "--xpkg-cache-dir=" + p.state("xpkg"),
		"--tls-client-certs-dir=" + p.stateDir, "--tls-server-certs-dir=" + p.stateDir,
		"--webhook-port=" + strconv.Itoa(webhook),
		"--metrics-port=" + strconv.Itoa(freePort()), "--health-probe-port=" + strconv.Itoa(freePort()),
	}
	if p.options.Reconciles > 0 {
		args = append(args, "--max-concurrent-reconciles="+strconv.Itoa(p.options.Reconciles))
	}
	return p.spawn(command{name: core, binary: p.built("crossplane-core"), env: []string{"KUBECONFIG=" + kubeconfig}, args: args})
}

// startRBACManager needs a network namespace, as no flag moves its metrics off port 8080 of every
// interface. It must get that port before function-go-templating, which can do without.
func (p *Plane) startRBACManager(ctx context.Context) error {
	if !isolated || !p.options.RBACManager && p.options.Bare == "" {
		return nil
	}
	const name = "rbac-manager"
	if err := p.spawn(command{name: name, binary: p.built("crossplane-core"), env: []string{"KUBECONFIG=" + p.ControlPlane.kubeconfigFile()}, args: []string{"rbac", "start"}}); err != nil {
		return err
	}
	return p.awaitListener(ctx, name, loopback(8080))
}

func (p *Plane) startProviderKubernetes(ctx context.Context) error {
	account, err := p.systemAccount(ctx, provider)
	if err != nil {
		return err
	}
	return p.runProviderKubernetes(ctx, account)
}

func (p *Plane) runProviderKubernetes(ctx context.Context, account *Account) error {
	token, kubeconfig, err := p.signIn(ctx, account)
	if err != nil {
		return err
	}
	env, probe := []string{"KUBECONFIG=" + kubeconfig}, loopback(freePort())
	if isolated {
		// What a pod would have, for InjectedIdentity.
		env = append(env, "KUBERNETES_SERVICE_HOST=127.0.0.1", "KUBERNETES_SERVICE_PORT="+strconv.Itoa(p.ControlPlane.port))
		if err := writeFiles(serviceAccountDir, map[string][]byte{"token": []byte(token.bearer), "ca.crt": p.authority.certPEM}); err != nil {
			return err
		}
	}
	if err := p.spawn(command{name: provider, binary: p.built(provider), env: env, args: []string{
		"--certs-dir=", "--metrics-bind-address=0", "--health-probe-bind-addr=" + probe,
	}}); err != nil {
		return err
	}
	return p.awaitListener(ctx, provider, probe)
}

// systemAccount makes a process's account, with the ClusterRole of its name.
func (p *Plane) systemAccount(ctx context.Context, name string) (*Account, error) {
	account, err := p.ControlPlane.NewAccount(ctx, p.namespace(), name)
	if err != nil {
		return nil, err
	}
	_, err = account.Grant(ctx, name, "")
	return account, err
}

// signIn returns a token of an account, and a kubeconfig file with that.
func (p *Plane) signIn(ctx context.Context, account *Account) (*Token, string, error) {
	token, err := account.NewToken(ctx)
	if err != nil {
		return nil, "", err
	}
	kubeconfig, err := token.Kubeconfig(p.ControlPlane.Address)
	if err != nil {
		return nil, "", err
	}
	file := account.account.Name + ".kubeconfig"
	return token, p.state(file), writeFiles(p.stateDir, map[string][]byte{file: kubeconfig})
}

// awaitAggregation waits until core's role has the rules of all that aggregate to it.
func (p *Plane) awaitAggregation(ctx context.Context) error {
	kube := p.ControlPlane.Client
	return p.await(ctx, "core's ClusterRole", func(ctx context.Context) error {
		whole, parts := &rbacv1.ClusterRole{}, &rbacv1.ClusterRoleList{}
		if err := kube.Get(ctx, client.ObjectKey{Name: core}, whole); err != nil {
			return err
		}
		if err := kube.List(ctx, parts, client.MatchingLabels(whole.AggregationRule.ClusterRoleSelectors[0].MatchLabels)); err != nil {
			return err
		}
		for _, part := range parts.Items {
			for _, rule := range part.Rules {
				if !slices.ContainsFunc(whole.Rules, func(r rbacv1.PolicyRule) bool { return reflect.DeepEqual(r, rule) }) {
					return fmt.Errorf("it lacks rules of %s", part.Name)
				}
			}
		}
		return nil
	})
}

// registerUsageWebhook applies core's own configuration, with a URL for its Service.
func (p *Plane) registerUsageWebhook(ctx context.Context, port int) error {
	objects, err := parseFiles(os.Getenv(envCoreModule), "cluster", "webhookconfigurations", "usage.yaml")
	if err != nil {
		return err
	}
	if len(objects) != 1 {
		return fmt.Errorf("cannot find core's Usage webhook: got %d configurations", len(objects))
	}
	webhooks, _ := objects[0].Object["webhooks"].([]any)
	for _, w := range webhooks {
		webhook, _ := w.(map[string]any)
		path, _, _ := unstructured.NestedString(webhook, "clientConfig", "service", "path")
		webhook["clientConfig"] = map[string]any{
			"url":      "https://" + loopback(port) + path,
			"caBundle": base64.StdEncoding.EncodeToString(p.authority.certPEM),
		}
	}
	return p.ControlPlane.apply(ctx, objects)
}
