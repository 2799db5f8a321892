package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// defaultNamespace is Crossplane's, as deploy/ has it.
const defaultNamespace = "crossplane-system"

func (r release) installFolder() string { return filepath.Join(r.out, "install") }

// writeInstallFolder writes all that a control plane needs, for kubectl apply -k.
func (r release) writeInstallFolder() error {
	dir := r.installFolder()
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	fill := strings.NewReplacer(
		"$REGISTRY", r.registry, "$VERSION", r.version, "$FUNCTION_NAME", r.functionName(), "$SYSTEM_NAMESPACE", r.systemNamespace,
		"namespace: "+defaultNamespace, "namespace: "+strconv.Quote(r.namespace),
	)
	kustomization := "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources:\n"
	for _, folder := range []string{"rbac", "roles", "policies", "packages"} {
		if err := copyFilled(filepath.Join(r.root, "deploy", folder), filepath.Join(dir, folder), fill); err != nil {
			return fmt.Errorf("cannot write the install folder: %w", err)
		}
		kustomization += "- " + folder + "\n"
	}
	return os.WriteFile(filepath.Join(dir, "kustomization.yaml"), []byte(kustomization), 0o644)
}

func copyFilled(from, to string, fill *strings.Replacer) error {
	files, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(to, 0o755); err != nil {
		return err
	}
	for _, file := range files {
		text, err := os.ReadFile(filepath.Join(from, file.Name()))
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(to, file.Name()), []byte(fill.Replace(string(text))), 0o644); err != nil {
			return err
		}
	}
	return nil
}
