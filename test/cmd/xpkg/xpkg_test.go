package main

import (
	"archive/tar"
	"bytes"
	"debug/elf"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"sigs.k8s.io/yaml"

	"github.com/functionkyma/function-kyma/test/render"
)

// Compiling twice more takes minutes, so make test packs the binary of make
// build. make xpkg-check sets these flags to test what make xpkg built.
var (
	built        = flag.String("packages", "", "A folder of packages to test.")
	builtFor     = flag.String("registry", "registry.example.org/acme/platform", "The registry that they were built for.")
	builtVersion = flag.String("version", "v1.2.3", "Their version.")

	root = must(filepath.Abs("../../.."))
	bin  = filepath.Join(root, ".bin")
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestPackages(t *testing.T) {
	r, archs := release{root: root, out: *built, registry: *builtFor, version: *builtVersion}, architectures
	if r.out == "" {
		r.out, archs = t.TempDir(), []string{runtime.GOARCH}
		must(0, r.packFunction(t.Context(), runtime.GOARCH, filepath.Join(bin, functionPackage), t.TempDir()))
		must(0, r.packConfiguration(t.Context(), t.TempDir()))
	}

	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	t.Cleanup(server.Close)
	loopback := r
	loopback.registry = server.Listener.Addr().String() + "/test"
	for _, args := range loopback.pushes(archs) {
		push := exec.CommandContext(t.Context(), r.cli(), args...)
		push.Env = []string{"HOME=" + t.TempDir()} // It needs nobody's logins.
		must(0, run(push, "push"))
	}
	pull := func(pkg string, options ...remote.Option) v1.Image {
		return must(remote.Image(must(name.ParseReference(loopback.tag(pkg))), options...))
	}

	for _, arch := range archs {
		t.Run(arch, func(t *testing.T) {
			image := pull(functionPackage, remote.WithPlatform(v1.Platform{OS: "linux", Architecture: arch}))
			config, files := must(image.ConfigFile()), filesOf(image)
			got := fmt.Sprint(config.Platform(), config.Config.Entrypoint, config.Config.User, kinds(manifests(files)))
			if want := "linux/" + arch + " [/function]65532:65532[CustomResourceDefinition Function]"; got != want {
				t.Errorf("want %s, got %s", want, got)
			}
			if *built != "" {
				checkStatic(t, arch, files["function"])
			}
			if *built == "" || runtime.GOOS == "linux" && runtime.GOARCH == arch {
				checkRender(t, files["function"])
			}
		})
	}
	t.Run("Configuration", func(t *testing.T) { checkConfiguration(t, r, manifests(filesOf(pull(configurationPackage)))) })
}

type file struct {
	mode    os.FileMode
	content []byte
}

func filesOf(image v1.Image) map[string]file {
	files := map[string]file{}
	for r := tar.NewReader(mutate.Extract(image)); ; {
		header, err := r.Next()
		if err == io.EOF {
			return files
		}
		files[must(header, err).Name] = file{header.FileInfo().Mode(), must(io.ReadAll(r))}
	}
}

type dependency struct{ Kind, Package, Version string }

type manifest struct {
	Kind string
	Spec struct {
		DependsOn []dependency
		Pipeline  []struct{ FunctionRef struct{ Name string } }
	}
}

func manifests(files map[string]file) (all []manifest) {
	for document := range bytes.SplitSeq(files["package.yaml"].content, []byte("\n---\n")) {
		var m manifest
		if must(0, yaml.Unmarshal(document, &m)); m.Kind != "" {
			all = append(all, m)
		}
	}
	return all
}

func kinds(manifests []manifest) (all []string) {
	for _, m := range manifests {
		all = append(all, m.Kind)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func checkStatic(t *testing.T, arch string, binary file) {
	t.Helper()
	f := must(elf.NewFile(bytes.NewReader(binary.content)))
	if want := map[string]elf.Machine{"amd64": elf.EM_X86_64, "arm64": elf.EM_AARCH64}[arch]; f.Machine != want {
		t.Errorf("want a binary for %s, got one for %s", want, f.Machine)
	}
	if libraries := must(f.ImportedLibraries()); len(libraries) > 0 {
		t.Errorf("the binary needs %s, which the image lacks", libraries)
	}
}

// checkRender renders a copy of the CAP example outside the checkout.
func checkRender(t *testing.T, binary file) {
	t.Helper()
	if binary.mode&0o005 != 0o005 {
		t.Errorf("Crossplane picks its own user, who cannot run a file with the mode %s", binary.mode)
	}
	dir := t.TempDir()
	must(0, os.CopyFS(dir, os.DirFS(filepath.Join(root, "example", "cap-app"))))
	must(0, os.WriteFile(filepath.Join(dir, "function"), binary.content, binary.mode))
	t.Chdir(dir)
	got := string(must(render.Job{Bin: bin, Dir: dir, Function: filepath.Join(dir, "function")}.Run(t.Context())))
	for _, want := range []string{"kind: InstanceMapping", "servicePlanName: hdi-shared", "databaseSecret: shop-db"} {
		if !strings.Contains(got, want) {
			t.Errorf("want %q in:\n%s", want, got)
		}
	}
}

func checkConfiguration(t *testing.T, r release, manifests []manifest) {
	t.Helper()
	folders := len(must(filepath.Glob(filepath.Join(root, "configuration", "*", "definition.yaml"))))
	count := map[string]int{}
	var dependencies []string
	for _, m := range manifests {
		count[m.Kind]++
		for _, d := range m.Spec.DependsOn {
			if dependencies = append(dependencies, d.Kind+" "+d.Package); d.Kind == "Function" && d.Version != ">="+r.version {
				t.Errorf("want the Function at %s or newer, got %s", r.version, d.Version)
			}
		}
		for _, step := range m.Spec.Pipeline {
			if step.FunctionRef.Name != r.functionName() {
				t.Errorf("a Composition calls %s, but Crossplane installs %s", step.FunctionRef.Name, r.functionName())
			}
		}
	}
	if diff := cmp.Diff([]int{1, folders, folders}, []int{count["Configuration"], count["CompositeResourceDefinition"], count["Composition"]}); diff != "" {
		t.Errorf("Configurations, XRDs and Compositions: -want, +got:\n%s", diff)
	}
	want := []string{
		"Function " + r.registry + "/function-kyma",
		"Provider xpkg.crossplane.io/crossplane-contrib/provider-kubernetes",
		"Provider ghcr.io/sap/crossplane-provider-hana/crossplane/provider-hana",
	}
	if diff := cmp.Diff(want, dependencies); diff != "" {
		t.Errorf("dependencies: -want, +got:\n%s", diff)
	}
}

func TestRelease(t *testing.T) {
	cases := map[string]struct{ reason, registry, version, want string }{
		"Owner":      {"The host is no part of the name.", "ghcr.io/acme", "v1.2.3", "acme-function-kyma"},
		"HostOnly":   {"Without a path, the name is that of the examples.", "localhost:5000", "v0.0.0-devel", "function-kyma"},
		"Characters": {"Crossplane replaces dots and drops underscores.", "example.org/a.b/c_d", "v1.2.3", "a-b-cd-function-kyma"},
		"Long":       {"Crossplane reads 63 characters.", "example.org/" + strings.Repeat("a", 54), "v1.2.3", strings.Repeat("a", 54) + "-function"},
		"NoHost":     {"Crossplane 2 has no default registry.", "acme", "v1.2.3", "REGISTRY must be"},
		"UpperCase":  {"GitHub's owners may have capitals, and repositories may not.", "ghcr.io/Acme", "v1.2.3", "REGISTRY must be"},
		"Latest":     {"A dependency needs a semantic version.", "ghcr.io/acme", "latest", "VERSION must be"},
		"Metadata":   {"A tag cannot hold a plus.", "ghcr.io/acme", "v1.2.3+4", "VERSION must be"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			r := release{registry: tc.registry, version: tc.version, namespace: defaultNamespace, systemNamespace: defaultNamespace}
			got := r.functionName()
			if err := r.validate(); err != nil {
				got, _, _ = strings.Cut(err.Error(), " a ")
			}
			if diff := cmp.Diff(tc.want, got); diff != "" {
				t.Errorf("%s\n-want, +got:\n%s", tc.reason, diff)
			}
		})
	}
}

func TestDockerfileBuildsTheSameImage(t *testing.T) {
	dockerfile := strings.ReplaceAll(string(must(os.ReadFile(filepath.Join(root, "Dockerfile")))), `"`, "")
	for _, want := range []string{
		"CGO_ENABLED=0 ",
		"go build " + strings.Join(buildFlags("$VERSION"), " ") + " -o ",
		fmt.Sprintf("FROM scratch\nCOPY --from=build /function %[1]s\nUSER %[2]s\nEXPOSE %[3]s\nENTRYPOINT [%[1]s]\n", entrypoint, user, port),
	} {
		if !strings.Contains(dockerfile, want) {
			t.Errorf("want in the Dockerfile:\n%s", want)
		}
	}
}

func TestAnotherNamespaceTakesAChoice(t *testing.T) {
	r := release{registry: "ghcr.io/acme", version: "v1.2.3", namespace: "platform"}
	if err := r.validate(); err == nil || !strings.Contains(err.Error(), "SYSTEM_NAMESPACE must be set") {
		t.Errorf("want SYSTEM_NAMESPACE asked for, got %v", err)
	}
}
