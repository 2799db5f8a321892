package controlplane

import (
	"archive/tar"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/crane"
	"github.com/google/go-containerregistry/pkg/registry"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/yaml"

	"github.com/functionkyma/function-kyma/test/standin"
)

// The providers' repositories, without their hosts.
const (
	kubernetesRepository = "crossplane-contrib/provider-kubernetes"
	hanaRepository       = "sap/crossplane-provider-hana/crossplane/provider-hana"
)

// coreSetup is what core init would create, but for the default activation policy.
const coreSetup = `
apiVersion: v1
kind: Secret
metadata: {name: crossplane-root-ca, namespace: %q}
stringData: {tls.crt: %q, tls.key: %q}
---
{apiVersion: pkg.crossplane.io/v1beta1, kind: DeploymentRuntimeConfig, metadata: {name: default}}
---
{apiVersion: pkg.crossplane.io/v1beta1, kind: Lock, metadata: {name: lock}}
`

const mirror = `---
apiVersion: pkg.crossplane.io/v1beta1
kind: ImageConfig
metadata: {name: %[1]s}
spec: {matchImages: [{prefix: %[1]s}], rewriteImage: {prefix: %[2]q}}
`

// startPackageManagement starts a registry that mirrors the real ones, and what plays the kubelet.
func (p *Plane) startPackageManagement(ctx context.Context) error {
	if !isolated {
		return errors.New("cannot run the package manager: it needs a network namespace, and there is none")
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", loopback(0))
	if err != nil {
		return err
	}
	p.Registry = listener.Addr().String()
	server := &http.Server{Handler: registry.New(registry.Logger(log.New(io.Discard, "", 0))), ReadHeaderTimeout: time.Minute}
	p.standIns((&manager.Server{Name: "registry", Server: server, Listener: listener, ShutdownTimeout: new(time.Second)}).Start)
	p.standIns((&kubelet{Plane: p, started: map[string]bool{}}).run)

	setup := fmt.Sprintf(coreSetup, p.namespace(), p.authority.certPEM, p.authority.keyPEM)
	for _, host := range []string{"ghcr.io", "xpkg.crossplane.io"} {
		setup += fmt.Sprintf(mirror, host, p.Registry)
	}
	return errors.Join(os.MkdirAll(p.state("xpkg"), 0o700), p.pushProviders(), p.ControlPlane.Apply(ctx, setup))
}

// pushProviders pushes stand-ins for the providers' packages. They have the CRDs, and no program.
func (p *Plane) pushProviders() error {
	meta, metaErr := parseFiles(os.Getenv(envProviderModule), "package", "crossplane.yaml")
	crds, crdsErr := providerKubernetesCRDs()
	text, textErr := standin.HANACRDs()
	hana, hanaErr := Parse("{apiVersion: meta.pkg.crossplane.io/v1, kind: Provider, metadata: {name: provider-hana}}\n---\n" + text)
	if err := errors.Join(metaErr, crdsErr, textErr, hanaErr); err != nil {
		return err
	}
	return errors.Join(p.push(kubernetesRepository+":v1.4.1", append(meta, crds...)), p.push(hanaRepository+":v0.1.4", hana))
}

func (p *Plane) push(tag string, objects []*unstructured.Unstructured) error {
	var documents [][]byte
	for _, o := range objects {
		text, err := yaml.Marshal(o.Object)
		if err != nil {
			return err
		}
		documents = append(documents, text)
	}
	image, err := crane.Image(map[string][]byte{"package.yaml": bytes.Join(documents, []byte("---\n"))})
	if err != nil {
		return err
	}
	return crane.Push(image, p.Registry+"/"+tag, crane.WithAuth(authn.Anonymous))
}

// pullProgram writes the entry point of an image to a file.
func (p *Plane) pullProgram(reference, file string) error {
	if !strings.HasPrefix(reference, p.Registry+"/") {
		return fmt.Errorf("cannot pull %s: it is not in the mirror", reference)
	}
	image, err := crane.Pull(reference, crane.WithAuth(authn.Anonymous))
	if err != nil {
		return err
	}
	config, err := image.ConfigFile()
	if err != nil {
		return err
	}
	layers := mutate.Extract(image)
	defer closeQuietly(layers)
	for files := tar.NewReader(layers); ; {
		header, err := files.Next()
		if err != nil {
			return fmt.Errorf("cannot find the entry point of %s: %w", reference, err)
		}
		if slices.Equal(config.Config.Entrypoint, []string{"/" + header.Name}) {
			program, err := io.ReadAll(files)
			return errors.Join(err, os.WriteFile(file, program, header.FileInfo().Mode()))
		}
	}
}
