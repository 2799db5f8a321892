package controlplane

import (
	"context"
	"fmt"
	"os/exec"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// A Cluster is an API server with a controller manager and a BTP operator.
type Cluster struct {
	// Name is "control-plane" or "kyma". ID is the operator's CLUSTER_ID.
	Name, ID string
	// Address is the API server's host and port.
	Address string
	// Config and Client act as the administrator.
	Config *rest.Config
	Client client.Client

	plane *Plane
	port  int
}

// Clusters returns the control plane and the Kyma cluster.
func (p *Plane) Clusters() []*Cluster { return []*Cluster{p.ControlPlane, p.Kyma} }

func (p *Plane) startClusters(ctx context.Context) error {
	etcd, peer := loopback(freePort()), "http://"+loopback(freePort())
	if err := p.spawn(command{name: "etcd", binary: "etcd", args: []string{
		"--data-dir=" + p.state("etcd"), "--unsafe-no-fsync", "--quota-backend-bytes=8000000000",
		"--listen-client-urls=http://" + etcd, "--advertise-client-urls=http://" + etcd,
		"--listen-peer-urls=" + peer, "--initial-advertise-peer-urls=" + peer, "--initial-cluster=default=" + peer,
	}}); err != nil {
		return err
	}
	if err := p.awaitListener(ctx, "etcd", etcd); err != nil {
		return err
	}
	p.ControlPlane = &Cluster{plane: p, Name: "control-plane", ID: "c0417201-0000-4000-8000-000000000001"}
	p.Kyma = &Cluster{plane: p, Name: "kyma", ID: "4b1a4b1a-0000-4000-8000-000000000002"}
	for _, c := range p.Clusters() {
		if err := c.startAPIServer(etcd); err != nil {
			return err
		}
	}
	for _, c := range p.Clusters() {
		if err := c.connect(ctx); err != nil {
			return err
		}
		if err := c.startControllerManager(); err != nil {
			return err
		}
	}
	return nil
}

func (c *Cluster) startAPIServer(etcd string) error {
	p := c.plane
	c.port = freePort()
	c.Address = loopback(c.port)
	if err := writeFiles(p.stateDir, map[string][]byte{"audit.yaml": auditPolicy}); err != nil {
		return err
	}
	return p.spawn(command{name: c.Name + "-apiserver", binary: "kube-apiserver", args: []string{
		"--etcd-servers=http://" + etcd, "--etcd-prefix=/" + c.Name,
		"--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--secure-port=" + strconv.Itoa(c.port),
		"--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.0.0.0/24",
		"--tls-cert-file=" + p.state("tls.crt"), "--tls-private-key-file=" + p.state("tls.key"),
		"--client-ca-file=" + p.state("ca.crt"), "--authorization-mode=RBAC",
		"--service-account-issuer=https://" + c.Name + ".example.org",
		"--service-account-key-file=" + p.state("tls.crt"), "--service-account-signing-key-file=" + p.state("tls.key"),
		// No controller makes the default accounts that this plugin demands of pods.
		"--disable-admission-plugins=ServiceAccount", "--enable-priority-and-fairness=false",
		"--audit-policy-file=" + p.state("audit.yaml"), "--audit-log-path=" + c.AuditLog(), "--audit-log-maxsize=10000",
	}})
}

func (c *Cluster) connect(ctx context.Context) error {
	kubeconfig, err := c.AdminKubeconfig(c.Address)
	if err != nil {
		return err
	}
	if err := writeFiles(c.plane.stateDir, map[string][]byte{c.Name + ".kubeconfig": kubeconfig}); err != nil {
		return err
	}
	if c.Config, err = restConfig(kubeconfig); err != nil {
		return err
	}
	if c.Client, err = NewClient(kubeconfig); err != nil {
		return err
	}
	api, err := discovery.NewDiscoveryClientForConfig(c.Config)
	if err != nil {
		return fmt.Errorf("cannot create discovery client: %w", err)
	}
	return c.plane.await(ctx, "the API server of "+c.Name, func(ctx context.Context) error {
		if err := api.RESTClient().Get().AbsPath("/readyz").Do(ctx).Error(); err != nil {
			return err
		}
		return c.Client.Get(ctx, client.ObjectKey{Name: "default"}, &corev1.Namespace{})
	})
}

func (c *Cluster) startControllerManager() error {
	return c.plane.spawn(command{name: c.Name + "-controller-manager", binary: "kube-controller-manager", args: []string{
		"--kubeconfig=" + c.kubeconfigFile(), "--secure-port=0", "--leader-elect=false",
		"--kube-api-qps=200", "--kube-api-burst=400",
		"--controllers=garbage-collector-controller,namespace-controller,clusterrole-aggregation-controller",
	}})
}

func (c *Cluster) kubeconfigFile() string { return c.plane.state(c.Name + ".kubeconfig") }

// Kubectl runs kubectl as the administrator, in the repository's root.
func (c *Cluster) Kubectl(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "kubectl", args...)
	cmd.Dir, cmd.Env = c.plane.Root, []string{"HOME=" + c.plane.stateDir, "KUBECONFIG=" + c.kubeconfigFile()}
	out, err := cmd.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("cannot run kubectl %v on %s: %w: %s", args, c.Name, err, out)
	}
	return string(out), nil
}
