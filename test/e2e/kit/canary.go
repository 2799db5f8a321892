package kit

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/discovery"

	"github.com/functionkyma/function-kyma/test/controlplane"
	"github.com/functionkyma/function-kyma/test/fake"
)

var (
	canaryForms = forms(fake.Canary)
	// plaintext has the namespaces of the scenarios that called AllowPlaintext.
	plaintext sync.Map
)

// AllowPlaintext exempts the objects that mention the scenario's namespace from
// the search for credentials after the last scenario. The log is never exempt.
func (s *Scenario) AllowPlaintext() { plaintext.Store(s.Namespace, true) }

// Leaks returns the places outside Secrets that mention the scenario's namespace
// and have, or once had, a credential. It ignores AllowPlaintext.
func (s *Scenario) Leaks() []string {
	s.t.Helper()
	places, err := leaks(s.t.Context(), func(text []byte) bool { return bytes.Contains(text, []byte(s.Namespace)) })
	s.must(err)
	return places
}

// sweep fails if a credential is in a log of the function, or is or was in any
// object but a Secret. Events are objects.
func sweep(ctx context.Context) error {
	places, err := leaks(ctx, func(text []byte) bool {
		exempt := false
		for namespace := range plaintext.Range {
			exempt = exempt || bytes.Contains(text, []byte(namespace.(string)))
		}
		return !exempt
	})
	for _, log := range plane.FunctionLogs() {
		number := 0
		err = errors.Join(err, controlplane.ScanLog(log, func(line []byte) error {
			if number++; hasCanary(line) {
				places = append(places, fmt.Sprintf("%s:%d", log, number))
			}
			return nil
		}))
	}
	if len(places) > 0 {
		return errors.Join(err, fmt.Errorf("credentials leaked into:\n  %s", strings.Join(places, "\n  ")))
	}
	return err
}

func leaks(ctx context.Context, relevant func(text []byte) bool) ([]string, error) {
	places := map[string]bool{}
	for _, c := range plane.Clusters() {
		if err := visitObjects(ctx, c, func(o *unstructured.Unstructured) error {
			text, err := o.MarshalJSON()
			if hasCanary(text) && relevant(text) {
				places[fmt.Sprintf("%s: %s %s/%s", c.Name, o.GetKind(), o.GetNamespace(), o.GetName())] = true
			}
			return err
		}); err != nil {
			return nil, err
		}
		if err := controlplane.ScanLog(c.AuditLog(), func(line []byte) error {
			if !hasCanary(line) || !relevant(line) {
				return nil
			}
			var r controlplane.Request
			err := json.Unmarshal(line, &r)
			places[fmt.Sprintf("%s: a write to %s %s/%s", c.Name, r.Object.Resource, r.Object.Namespace, r.Object.Name)] = true
			return err
		}); err != nil {
			return nil, err
		}
	}
	return slices.Sorted(maps.Keys(places)), nil
}

// visitObjects visits every object of a cluster but its Secrets.
func visitObjects(ctx context.Context, c *controlplane.Cluster, visit func(*unstructured.Unstructured) error) error {
	api, err := discovery.NewDiscoveryClientForConfig(c.Config)
	if err != nil {
		return fmt.Errorf("cannot create discovery client: %w", err)
	}
	groups, err := api.ServerPreferredResources()
	if err != nil {
		return fmt.Errorf("cannot discover the kinds of %s: %w", c.Name, err)
	}
	for _, group := range groups {
		for _, resource := range group.APIResources {
			// What cannot be watched is not stored.
			if !slices.Contains(resource.Verbs, "watch") || (group.GroupVersion == "v1" && resource.Kind == "Secret") {
				continue
			}
			list := &unstructured.UnstructuredList{}
			list.SetAPIVersion(group.GroupVersion)
			list.SetKind(resource.Kind + "List")
			if err := c.Client.List(ctx, list); err != nil {
				return fmt.Errorf("cannot list %s on %s: %w", resource.Name, c.Name, err)
			}
			for _, o := range list.Items {
				if err := visit(&o); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func hasCanary(text []byte) bool {
	return slices.ContainsFunc(canaryForms, func(form []byte) bool { return bytes.Contains(text, form) })
}

// forms returns a text, and what it becomes inside base64 at each of the three
// alignments, once and twice encoded: a connection Secret may hold base64.
func forms(text string) [][]byte {
	encode := func(plain [][]byte) (encoded [][]byte) {
		for _, p := range plain {
			for skip := range 3 {
				whole := p[skip : skip+(len(p)-skip)/3*3]
				encoded = append(encoded, base64.StdEncoding.AppendEncode(nil, whole))
			}
		}
		return encoded
	}
	plain := [][]byte{[]byte(text)}
	return slices.Concat(plain, encode(plain), encode(encode(plain)))
}
