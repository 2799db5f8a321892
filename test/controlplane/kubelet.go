package controlplane

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"syscall"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// A kubelet runs the Deployments of the package manager as local processes, each under its
// service account, and calls them available.
type kubelet struct {
	*Plane
	// started has the UID and the arguments of each Deployment that runs.
	started map[string]bool
}

// errNotYet is for what a pod would wait for, or restart over.
var errNotYet = errors.New("not yet")

func (k *kubelet) run(ctx context.Context) error {
	for range time.Tick(250 * time.Millisecond) {
		var all appsv1.DeploymentList
		if err := k.ControlPlane.Client.List(ctx, &all, client.InNamespace(k.namespace())); err != nil {
			return err
		}
		for _, d := range all.Items {
			if err := k.sync(ctx, &d); client.IgnoreNotFound(err) != nil && !errors.Is(err, errNotYet) {
				return fmt.Errorf("cannot run the Deployment %s: %w", d.Name, err)
			}
		}
	}
	return nil
}

func (k *kubelet) sync(ctx context.Context, d *appsv1.Deployment) error {
	id := fmt.Sprint(d.UID, d.Spec.Template.Spec.Containers[0].Args)
	if k.started[id] {
		return nil
	}
	if *d.Spec.Replicas > 0 {
		if err := k.start(ctx, d); err != nil {
			return err
		}
		k.started[id] = true
	}
	const available = `{"status": {"conditions": [{"type": "Available", "status": "True"}]}}`
	return k.ControlPlane.Client.Status().Patch(ctx, d, client.RawPatch(types.MergePatchType, []byte(available)))
}

func (k *kubelet) start(ctx context.Context, d *appsv1.Deployment) error {
	switch image := d.Spec.Template.Spec.Containers[0].Image; {
	case strings.Contains(image, hanaRepository+":"):
		// That is the package, which has no program.
		return errNotYet
	case strings.Contains(image, hanaRepository+"-controller:"):
		account, err := k.accountOf(ctx, d, "inventory.hana.orchestrate.cloud.sap", "instancemappings")
		if err != nil {
			return err
		}
		token, _, err := k.signIn(ctx, account)
		if err != nil {
			return err
		}
		config := rest.AnonymousClientConfig(k.ControlPlane.Config)
		config.BearerToken = token.bearer
		return k.startHANAStandIn(config)
	case strings.Contains(image, kubernetesRepository+":"):
		account, err := k.accountOf(ctx, d, "kubernetes.crossplane.io", "objects")
		if err != nil {
			return err
		}
		return k.runProviderKubernetes(ctx, account)
	}
	return k.startFunctionOf(ctx, d)
}

// accountOf returns a Deployment's account once the RBAC manager lets it watch a resource.
func (k *kubelet) accountOf(ctx context.Context, d *appsv1.Deployment, group, resource string) (*Account, error) {
	a := &Account{cluster: k.ControlPlane, account: &corev1.ServiceAccount{}}
	if err := k.ControlPlane.Client.Get(ctx, client.ObjectKey{Namespace: d.Namespace, Name: d.Spec.Template.Spec.ServiceAccountName}, a.account); err != nil {
		return nil, err
	}
	review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		User: a.User(), ResourceAttributes: &authorizationv1.ResourceAttributes{Verb: "watch", Group: group, Resource: resource},
	}}
	if err := k.ControlPlane.Client.Create(ctx, review); err != nil || review.Status.Allowed {
		return a, err
	}
	return nil, errNotYet
}

// startFunctionOf runs the program in a Function's image, in place of the one before.
func (k *kubelet) startFunctionOf(ctx context.Context, d *appsv1.Deployment) error {
	pod, dir := d.Spec.Template, k.state(string(d.UID)+fmt.Sprint(d.Generation))
	var certificates corev1.Secret
	volume := pod.Spec.Volumes[slices.IndexFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == "tls-server-certs" })]
	if err := k.ControlPlane.Client.Get(ctx, client.ObjectKey{Namespace: d.Namespace, Name: volume.Secret.SecretName}, &certificates); err != nil {
		return err
	}
	if certificates.Data == nil {
		return errNotYet
	}
	if err := errors.Join(writeFiles(dir, certificates.Data), k.pullProgram(pod.Spec.Containers[0].Image, dir+"/function")); err != nil {
		return err
	}
	if err := setHosts("127.0.0.1 localhost " + pod.Labels["pkg.crossplane.io/function"] + "." + d.Namespace); err != nil {
		return err
	}
	if old := k.forget(FunctionKyma); old != nil {
		old.stop(syscall.SIGTERM)
	}
	const address = "127.0.0.1:9443"
	args := slices.Concat(pod.Spec.Containers[0].Args, kymaFlags, []string{"--address=" + address})
	if err := k.spawn(command{name: FunctionKyma, binary: dir + "/function", args: args, env: []string{"TLS_SERVER_CERTS_DIR=" + dir}}); err != nil {
		return err
	}
	return k.awaitListener(ctx, FunctionKyma, address)
}
