package controlplane

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Parse reads YAML documents. Integers stay integers.
func Parse(text string) ([]*unstructured.Unstructured, error) {
	var objects []*unstructured.Unstructured
	decoder := yaml.NewYAMLToJSONDecoder(strings.NewReader(text))
	for {
		var doc runtime.RawExtension
		err := decoder.Decode(&doc)
		if errors.Is(err, io.EOF) {
			return objects, nil
		}
		if err != nil {
			return nil, fmt.Errorf("cannot parse YAML: %w", err)
		}
		if len(doc.Raw) == 0 {
			continue
		}
		o := &unstructured.Unstructured{}
		if err := o.UnmarshalJSON(doc.Raw); err != nil {
			return nil, fmt.Errorf("cannot parse manifest: %w", err)
		}
		objects = append(objects, o)
	}
}

// parseFiles reads the files that match the pattern, which may be none.
func parseFiles(pattern ...string) ([]*unstructured.Unstructured, error) {
	paths, err := filepath.Glob(filepath.Join(pattern...))
	if err != nil {
		return nil, fmt.Errorf("cannot list manifests: %w", err)
	}
	var all []*unstructured.Unstructured
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, fmt.Errorf("cannot read manifests: %w", err)
		}
		objects, err := Parse(string(text))
		if err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", path, err)
		}
		all = append(all, objects...)
	}
	return all, nil
}

// ApplyWith applies an object server-side, so a field that a later version
// leaves out is removed.
func ApplyWith(ctx context.Context, kube client.Client, o *unstructured.Unstructured) error {
	if err := kube.Apply(ctx, client.ApplyConfigurationFromUnstructured(o.DeepCopy()), client.FieldOwner("test"), client.ForceOwnership); err != nil {
		return fmt.Errorf("cannot apply %s %s: %w", o.GetKind(), o.GetName(), err)
	}
	return nil
}

// Apply applies YAML documents as the administrator, and waits until they are
// in effect.
func (c *Cluster) Apply(ctx context.Context, text string) error {
	objects, err := Parse(text)
	if err != nil {
		return err
	}
	return c.apply(ctx, objects)
}

func (c *Cluster) apply(ctx context.Context, objects []*unstructured.Unstructured) error {
	for _, o := range objects {
		if err := ApplyWith(ctx, c.Client, o); err != nil {
			return err
		}
	}
	for _, o := range objects {
		if err := c.AwaitInEffect(ctx, o); err != nil {
			return err
		}
	}
	return nil
}

// AwaitInEffect waits for the kinds of a CRD or an XRD, and for the revision of a
// Composition. Other objects are in effect once they are applied.
func (c *Cluster) AwaitInEffect(ctx context.Context, o *unstructured.Unstructured) error {
	switch o.GetKind() {
	case "CustomResourceDefinition", "CompositeResourceDefinition":
		return c.awaitServed(ctx, o)
	case "Composition":
		return c.plane.await(ctx, "the revision of Composition "+o.GetName(), func(ctx context.Context) error {
			return c.checkRevision(ctx, o.GetName())
		})
	default:
		return nil
	}
}

func (c *Cluster) awaitServed(ctx context.Context, definition *unstructured.Unstructured) error {
	group, _, _ := unstructured.NestedString(definition.Object, "spec", "group")
	for _, names := range []string{"names", "claimNames"} {
		kind, ok, _ := unstructured.NestedString(definition.Object, "spec", names, "kind")
		if !ok {
			continue
		}
		if err := c.plane.await(ctx, "the kind "+kind, func(ctx context.Context) error {
			return c.checkServed(ctx, definition, group, kind)
		}); err != nil {
			return err
		}
	}
	return nil
}

func (c *Cluster) checkServed(ctx context.Context, definition *unstructured.Unstructured, group, kind string) error {
	versions, _, _ := unstructured.NestedSlice(definition.Object, "spec", "versions")
	for _, v := range versions {
		version, _ := v.(map[string]any)
		if version["served"] != true {
			continue
		}
		list := &unstructured.UnstructuredList{}
		list.SetAPIVersion(fmt.Sprintf("%s/%s", group, version["name"]))
		list.SetKind(kind + "List")
		if err := c.Client.List(ctx, list, client.Limit(1)); err != nil {
			return err
		}
	}
	return nil
}
