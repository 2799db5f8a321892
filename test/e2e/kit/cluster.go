package kit

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionkyma/function-kyma/test/controlplane"
)

const operatorAPI = "services.cloud.sap.com/v1"

// A Cluster is a cluster as one user of one scenario sees it.
type Cluster struct {
	*controlplane.Cluster
	s    *Scenario
	kube client.Client
}

// As returns the cluster as another user than the administrator.
func (c *Cluster) As(user string, groups ...string) *Cluster {
	c.s.t.Helper()
	kubeconfig, err := c.UserKubeconfig(c.Address, c.s.Expand(user), groups...)
	c.s.must(err)
	kube, err := controlplane.NewClient(kubeconfig)
	c.s.must(err)
	return &Cluster{Cluster: c.Cluster, s: c.s, kube: kube}
}

// Apply applies YAML documents server-side and returns the last. The scenario's
// namespace is the default. It waits for the kinds of XRDs and CRDs, and for the
// revisions of Compositions.
func (c *Cluster) Apply(text string) *Resource {
	c.s.t.Helper()
	last, err := c.TryApply(text)
	c.s.must(err)
	return last
}

// ApplyFile applies a file, after replacing pairs of old and new text in it.
func (c *Cluster) ApplyFile(path string, replacements ...string) *Resource {
	c.s.t.Helper()
	text, err := os.ReadFile(path)
	c.s.must(err)
	for pair := range slices.Chunk(replacements, 2) {
		if !strings.Contains(string(text), pair[0]) {
			c.s.t.Fatalf("cannot replace %q: it is not in %s", pair[0], path)
		}
	}
	return c.Apply(strings.NewReplacer(replacements...).Replace(string(text)))
}

// Restore creates a resource, as a tool for backups does.
func (c *Cluster) Restore(o *unstructured.Unstructured) *Resource {
	c.s.t.Helper()
	c.s.must(c.kube.Create(c.s.t.Context(), o))
	return c.handle(o)
}

// TryApply is Apply for what may be refused.
func (c *Cluster) TryApply(text string) (*Resource, error) {
	objects, err := controlplane.Parse(c.s.Expand(text))
	if err != nil {
		return nil, err
	}
	if len(objects) == 0 {
		return nil, errors.New("cannot apply: there is no manifest")
	}
	var last *Resource
	for _, o := range objects {
		if last, err = c.apply(o); err != nil {
			return nil, err
		}
	}
	return last, nil
}

func (c *Cluster) apply(o *unstructured.Unstructured) (*Resource, error) {
	namespaced, err := c.Client.IsObjectNamespaced(o)
	if err != nil {
		return nil, fmt.Errorf("cannot find the scope of %s: %w", o.GetKind(), err)
	}
	if namespaced && o.GetNamespace() == "" {
		o.SetNamespace(c.s.Namespace)
	}
	if err := controlplane.ApplyWith(c.s.t.Context(), c.kube, o); err != nil {
		return nil, err
	}
	r := c.handle(o)
	if !slices.ContainsFunc(c.s.applied, func(earlier *Resource) bool { return earlier.String() == r.String() }) {
		c.s.applied = append(c.s.applied, r)
	}
	return r, c.AwaitInEffect(c.s.t.Context(), o)
}

// Resource names a resource, which need not exist. It is in the scenario's
// namespace if its kind is namespaced.
func (c *Cluster) Resource(apiVersion, kind, name string) *Resource {
	c.s.t.Helper()
	r := &Resource{APIVersion: apiVersion, Kind: kind, Name: c.s.Expand(name), c: c}
	namespaced, err := c.Client.IsObjectNamespaced(r.stub())
	c.s.must(err)
	if namespaced {
		r.Namespace = c.s.Namespace
	}
	return r
}

// Instance names a ServiceInstance.
func (c *Cluster) Instance(name string) *Resource {
	return c.Resource(operatorAPI, "ServiceInstance", name)
}

// Binding names a ServiceBinding.
func (c *Cluster) Binding(name string) *Resource {
	return c.Resource(operatorAPI, "ServiceBinding", name)
}

// Secret names a Secret.
func (c *Cluster) Secret(name string) *Resource { return c.Resource("v1", "Secret", name) }

// Rotate starts a rotation of a binding in the scenario's namespace, as the cluster's
// administrator would. That takes a rotation policy.
func (c *Cluster) Rotate(binding string) {
	c.s.t.Helper()
	c.Binding(binding).Patch(`{metadata: {annotations: {services.cloud.sap.com/forceRotate: "true"}}, spec: {credentialsRotationPolicy: {enabled: true}}}`)
}

// Requests returns the cluster's audited requests that mention a text.
func (c *Cluster) Requests(mentioning string) []controlplane.Request {
	c.s.t.Helper()
	requests, err := c.Cluster.Requests(c.s.Expand(mentioning))
	c.s.must(err)
	return requests
}

func (c *Cluster) admin() *Cluster { return &Cluster{Cluster: c.Cluster, s: c.s, kube: c.Client} }

func (c *Cluster) handle(o *unstructured.Unstructured) *Resource {
	return &Resource{APIVersion: o.GetAPIVersion(), Kind: o.GetKind(), Namespace: o.GetNamespace(), Name: o.GetName(), c: c}
}
