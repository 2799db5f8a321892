// Command demo leaves the two-cluster control plane up, with the CAP example
// applied, to be tried with kubectl.
package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/functionkyma/function-kyma/test/controlplane"
)

// The example's XR names these two.
const providerConfig, kymaNamespace = "kyma", "shop"

const instructions = `
Both clusters are up and example/cap-app is applied. BTP and HANA are stand-ins,
which accept any offering and plan, and make up the credentials.
In another terminal:

  cd %[1]s
  alias crossplane-kubectl='%[2]s --kubeconfig %[3]s'
  alias kyma-kubectl='%[2]s --kubeconfig %[4]s'

  crossplane-kubectl get -f example/cap-app/xr.yaml --watch
  crossplane-kubectl describe -f example/cap-app/xr.yaml
  crossplane-kubectl get objects.kubernetes.crossplane.io,instancemappings,clusterusages
  kyma-kubectl -n %[5]s get serviceinstances,servicebindings,secrets
  crossplane-kubectl delete -f example/cap-app/xr.yaml   # refused: it says how to go on

Logs are in %[6]s. Ctrl-C stops everything.
`

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run() error {
	doors, err := controlplane.Isolate(2)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	fmt.Println("Starting two clusters, Crossplane, provider-kubernetes and the functions...")
	plane, err := controlplane.Start(ctx, controlplane.Options{Name: "demo", BTPDelay: 3 * time.Second, RBACManager: true})
	if err != nil {
		return err
	}
	plane.BTP.OfferEverything()
	err = serve(ctx, plane, doors)
	return errors.Join(err, plane.Stop(err != nil))
}

func serve(ctx context.Context, plane *controlplane.Plane, doors []net.Listener) error {
	if err := applyExample(ctx, plane); err != nil {
		return err
	}
	var kubeconfigs []string
	for i, c := range plane.Clusters() {
		go controlplane.Forward(ctx, doors[i], c.Address)
		kubeconfig, err := c.AdminKubeconfig(doors[i].Addr().String())
		if err != nil {
			return err
		}
		path := filepath.Join(plane.LogDir, c.Name+".kubeconfig")
		if err := os.WriteFile(path, kubeconfig, 0o600); err != nil {
			return fmt.Errorf("cannot write kubeconfig: %w", err)
		}
		kubeconfigs = append(kubeconfigs, path)
	}
	// The other terminal may not have our PATH.
	kubectl, err := exec.LookPath("kubectl")
	if err != nil {
		return fmt.Errorf("cannot find kubectl: %w", err)
	}
	fmt.Printf(instructions, plane.Root, kubectl, kubeconfigs[0], kubeconfigs[1], kymaNamespace, plane.LogDir)

	for plane.Err() == nil {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(time.Second):
		}
	}
	return plane.Err()
}

func applyExample(ctx context.Context, plane *controlplane.Plane) error {
	if err := connect(ctx, plane); err != nil {
		return err
	}
	for _, name := range []string{"xrd.yaml", "composition.yaml", "xr.yaml"} {
		text, err := os.ReadFile(filepath.Join(plane.Root, "example", "cap-app", name))
		if err != nil {
			return fmt.Errorf("cannot read the example: %w", err)
		}
		if err := plane.ControlPlane.Apply(ctx, string(text)); err != nil {
			return err
		}
	}
	return nil
}

// connect gives provider-kubernetes an account on Kyma that has only the manage role.
func connect(ctx context.Context, plane *controlplane.Plane) error {
	if _, err := plane.Kyma.Kubectl(ctx, "create", "namespace", kymaNamespace); err != nil {
		return err
	}
	account, err := plane.Kyma.NewAccount(ctx, "default", "crossplane")
	if err != nil {
		return err
	}
	if _, err := account.Grant(ctx, controlplane.RoleManage, ""); err != nil {
		return err
	}
	token, err := account.NewToken(ctx)
	if err != nil {
		return err
	}
	kubeconfig, err := token.Kubeconfig(plane.Kyma.Address)
	if err != nil {
		return err
	}
	return plane.ControlPlane.Apply(ctx, controlplane.ConnectionManifests(controlplane.SystemNamespace, providerConfig, kubeconfig))
}
