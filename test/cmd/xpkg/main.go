// Command xpkg builds the Function and Configuration packages. It needs Go and
// the Crossplane CLI, and no Docker.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	"golang.org/x/mod/semver"
	"k8s.io/apimachinery/pkg/util/validation"
)

// The packages' repositories under the registry. Their files have these names too.
const (
	functionPackage      = "function-kyma"
	configurationPackage = "configuration-kyma"
)

var architectures = []string{"amd64", "arm64"}

// A release is both packages at one version.
type release struct {
	// root is the repository, and out the folder for the packages.
	root, out         string
	registry, version string
	// namespace is Crossplane's, and systemNamespace the function's flag of that name.
	namespace, systemNamespace string
}

func main() {
	var r release
	flag.StringVar(&r.root, "root", ".", "The repository.")
	flag.StringVar(&r.out, "out", ".out/xpkg", "The folder for the packages.")
	flag.StringVar(&r.registry, "registry", "", "Where the packages will be pushed, such as ghcr.io/acme.")
	flag.StringVar(&r.version, "version", "", "Their version, such as v1.2.3.")
	flag.StringVar(&r.namespace, "namespace", defaultNamespace, "The namespace that Crossplane runs in.")
	flag.StringVar(&r.systemNamespace, "system-namespace", "", "The function's flag of this name. Another -namespace requires it.")
	flag.Parse()
	if r.namespace == defaultNamespace {
		r.systemNamespace = cmp.Or(r.systemNamespace, defaultNamespace)
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := r.build(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	fmt.Println("Push the packages with:")
	for _, args := range r.pushes(architectures) {
		fmt.Println(" ", r.cli(), strings.Join(args, " "))
	}
	fmt.Println("Then install them with:\n  kubectl apply -k", r.installFolder())
	fmt.Println("The Function has the name", r.functionName())
}

func (r release) validate() error {
	if _, err := name.NewRepository(r.repository(functionPackage), name.StrictValidation); err != nil {
		return fmt.Errorf("REGISTRY must be a host and an optional lower-case path, such as ghcr.io/acme, not %q", r.registry)
	}
	// Crossplane resolves dependencies among tags that are semantic versions.
	if r.version == "" || semver.Canonical(r.version) != r.version {
		return fmt.Errorf("VERSION must be a semantic version without a +, such as v1.2.3, not %q", r.version)
	}
	// No default is safe: to move that namespace would give a pool's member to a second claim.
	if r.systemNamespace == "" {
		return fmt.Errorf("SYSTEM_NAMESPACE must be set too: to %s for a first install, and for an upgrade to what it was, which at first was %s", r.namespace, defaultNamespace)
	}
	for _, namespace := range []string{r.namespace, r.systemNamespace} {
		if validation.IsDNS1123Label(namespace) != nil {
			return fmt.Errorf("NAMESPACE and SYSTEM_NAMESPACE must be a namespace's name, not %q", namespace)
		}
	}
	return nil
}

func (r release) build(ctx context.Context) (err error) {
	if err := r.validate(); err != nil {
		return err
	}
	if err := os.MkdirAll(r.out, 0o755); err != nil {
		return fmt.Errorf("cannot make the folder for the packages: %w", err)
	}
	scratch, err := os.MkdirTemp("", "xpkg")
	if err != nil {
		return fmt.Errorf("cannot make a scratch folder: %w", err)
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()

	for _, arch := range architectures {
		fmt.Fprintf(os.Stderr, "Building %s for %s, which takes a few minutes the first time\n", functionPackage, arch)
		binary := filepath.Join(scratch, arch)
		if err := r.compile(ctx, arch, binary); err != nil {
			return err
		}
		if err := r.packFunction(ctx, arch, binary, scratch); err != nil {
			return err
		}
	}
	return errors.Join(r.packConfiguration(ctx, scratch), r.writeInstallFolder())
}

func (r release) cli() string                     { return filepath.Join(r.root, ".bin", "crossplane") }
func (r release) repository(pkg string) string    { return r.registry + "/" + pkg }
func (r release) tag(pkg string) string           { return r.repository(pkg) + ":" + r.version }
func (r release) file(name string) string         { return filepath.Join(r.out, name+".xpkg") }
func (r release) functionFile(arch string) string { return r.file(functionPackage + "-" + arch) }

// pushes returns the CLI's arguments for pushing each package.
func (r release) pushes(architectures []string) [][]string {
	var files []string
	for _, arch := range architectures {
		files = append(files, r.functionFile(arch))
	}
	return [][]string{
		{"xpkg", "push", "--package-files", strings.Join(files, ","), r.tag(functionPackage)},
		{"xpkg", "push", "--package-files", r.file(configurationPackage), r.tag(configurationPackage)},
	}
}

// pack has the CLI check a folder and make a package of it, with no examples.
func (r release) pack(ctx context.Context, dir, file, scratch string, args ...string) error {
	args = append([]string{"xpkg", "build", "--package-root", dir, "--package-file", file, "--examples-root", filepath.Join(scratch, "none")}, args...)
	return run(exec.CommandContext(ctx, r.cli(), args...), "build "+filepath.Base(file))
}

func run(cmd *exec.Cmd, purpose string) error {
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("cannot %s: %w: %s", purpose, err, out)
	}
	return nil
}
