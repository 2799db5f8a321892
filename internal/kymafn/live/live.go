// Package live reads a control plane. It has no way to write to one.
package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	_ "k8s.io/client-go/plugin/pkg/client/auth/oidc" // Kubeconfigs may have this auth-provider.
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/sim"
)

const (
	pageSize       = 500
	requestTimeout = time.Minute
)

// ErrNoKubeconfig is the error of Connect if nothing names a cluster.
var ErrNoKubeconfig = errors.New("there is no kubeconfig: set --kubeconfig or KUBECONFIG to that of the control plane")

// Forbidden reports whether an error is for a lack of rights.
func Forbidden(err error) bool { return apierrors.IsForbidden(err) }

// A Client asks each question once, so that all who use it see one state. It is safe for
// concurrent use. What it returns is shared, and must be copied before it is changed.
type Client struct {
	// Namespace is that of the kubeconfig's context.
	Namespace string

	resources dynamic.Interface
	discovery discovery.DiscoveryInterface

	kinds   memo[[]metav1.APIResource]
	answers memo[[]sim.Object]
}

// Connect finds a cluster as kubectl does. Both arguments may be empty.
func Connect(kubeconfig, kubeContext string) (*Client, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath, rules.MigrationRules = kubeconfig, nil
	loaded := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &clientcmd.ConfigOverrides{CurrentContext: kubeContext})
	config, err := loaded.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, ErrNoKubeconfig
	}
	if err != nil {
		return nil, fmt.Errorf("cannot load the kubeconfig: %w", err)
	}
	// The API server shares itself out fairly, and a limit here would only make a fleet slow.
	config.QPS, config.Timeout = -1, requestTimeout
	config.UserAgent, config.WarningHandler = "kymafn", rest.NoWarnings{}

	c := &Client{}
	if c.Namespace, _, err = loaded.Namespace(); err == nil {
		c.resources, err = dynamic.NewForConfig(config)
	}
	if err == nil {
		c.discovery, err = discovery.NewDiscoveryClientForConfig(config)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use the kubeconfig: %w", err)
	}
	return c, nil
}

// Get returns a resource, or nil if it or its kind does not exist. The namespace is
// ignored for a kind that has none.
func (c *Client) Get(ctx context.Context, ref kube.Ref) (sim.Object, error) {
	found, err := c.answers.once(fmt.Sprint("get ", ref.APIVersion, ref), func() ([]sim.Object, error) {
		client, err := c.clientFor(ref)
		if client == nil {
			return nil, err
		}
		o, err := client.Get(ctx, ref.Name, metav1.GetOptions{})
		switch {
		case apierrors.IsNotFound(err):
			return nil, nil
		case err != nil:
			return nil, fmt.Errorf("cannot read %s: %w", ref, err)
		}
		return []sim.Object{o.Object}, nil
	})
	if found == nil {
		return nil, err
	}
	return found[0], nil
}

// List returns the resources of a kind that have all the labels, in kind's namespace
// or else in all. There are none of a kind that does not exist.
func (c *Client) List(ctx context.Context, kind kube.Ref, match map[string]string) ([]sim.Object, error) {
	return c.Select(ctx, kind, labels.Set(match).String())
}

// Select is List for a label selector as kubectl takes it.
func (c *Client) Select(ctx context.Context, kind kube.Ref, selector string) ([]sim.Object, error) {
	return c.answers.once(fmt.Sprint("list ", kind.APIVersion, kind.At(kind.Namespace, selector)), func() (all []sim.Object, _ error) {
		client, err := c.clientFor(kind)
		if client == nil {
			return nil, err
		}
		for page := (&unstructured.UnstructuredList{}); ; {
			if page, err = client.List(ctx, metav1.ListOptions{LabelSelector: selector, Limit: pageSize, Continue: page.GetContinue()}); err != nil {
				return nil, fmt.Errorf("cannot list %s: %w", kind.GroupKind(), err)
			}
			for _, o := range page.Items {
				all = append(all, o.Object)
			}
			if page.GetContinue() == "" {
				return all, nil
			}
		}
	})
}

// Kind says whether the control plane serves a kind, and whether that has namespaces.
func (c *Client) Kind(kind kube.Ref) (served, namespaced bool, err error) {
	resource, err := c.resourceOf(kind)
	return resource != nil, resource != nil && resource.Namespaced, err
}

// resourceOf asks only about one API version: a control plane can have hundreds.
func (c *Client) resourceOf(kind kube.Ref) (*metav1.APIResource, error) {
	all, err := c.kinds.once(kind.APIVersion, func() ([]metav1.APIResource, error) {
		list, err := c.discovery.ServerResourcesForGroupVersion(kind.APIVersion)
		if err != nil && !apierrors.IsNotFound(err) {
			// Not wrapped, as to be refused this is no lack of rights for one resource.
			return nil, fmt.Errorf("cannot reach the control plane: %s", err.Error())
		}
		return cmp.Or(list, &metav1.APIResourceList{}).APIResources, nil
	})
	i := slices.IndexFunc(all, func(r metav1.APIResource) bool { return r.Kind == kind.Kind && !strings.Contains(r.Name, "/") })
	if i < 0 {
		return nil, err
	}
	return &all[i], nil
}

func (c *Client) clientFor(ref kube.Ref) (dynamic.ResourceInterface, error) {
	resource, err := c.resourceOf(ref)
	if resource == nil {
		return nil, err
	}
	client := c.resources.Resource(schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind).GroupVersion().WithResource(resource.Name))
	if resource.Namespaced {
		return client.Namespace(ref.Namespace), nil
	}
	return client, nil
}

// A memo remembers the result for each key.
type memo[T any] struct{ results sync.Map }

func (m *memo[T]) once(key string, compute func() (T, error)) (T, error) {
	result, _ := m.results.LoadOrStore(key, sync.OnceValues(compute))
	return result.(func() (T, error))()
}
