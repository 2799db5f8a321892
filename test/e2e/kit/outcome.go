package kit

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/functionkyma/function-kyma/test/fake"
)

// Available checks that an XR is ready, and that ServicesReady agrees.
func (r *Resource) Available() Check {
	// Only Ready says which generation it is of, so both must come from one read.
	ready, agrees := r.hasCondition("Ready", "True", ""), r.hasCondition("ServicesReady", "True", "Available")
	return r.check(func(o *unstructured.Unstructured) error { return errors.Join(ready(o), agrees(o)) })
}

// Reports checks why an XR's ServicesReady is false.
func (r *Resource) Reports(reason string, messageParts ...string) Check {
	return r.Has("ServicesReady", "False", reason, messageParts...)
}

// Warned checks that the resource has one Warning event of a reason, with each part in its message.
func (r *Resource) Warned(reason string, messageParts ...string) Check {
	return func() error {
		events := &corev1.EventList{}
		match := client.MatchingFields{"involvedObject.kind": r.Kind, "involvedObject.name": r.Name, "reason": reason, "type": corev1.EventTypeWarning}
		if err := r.c.Client.List(r.c.s.t.Context(), events, match, client.InNamespace(r.Namespace)); err != nil {
			return err
		}
		var messages []string
		for _, e := range events.Items {
			if !slices.ContainsFunc(r.c.s.expandAll(messageParts), func(part string) bool { return !strings.Contains(e.Message, part) }) {
				messages = append(messages, e.Message)
			}
		}
		if len(messages) != 1 {
			return fmt.Errorf("%s: want one Warning %s with %q, got %q among %d", r, reason, messageParts, messages, len(events.Items))
		}
		return nil
	}
}

// Hurry never fails. While a teardown is awaited with it, Crossplane looks at
// each Usage among the resources every ten seconds instead of every thirty.
func Hurry(resources ...*Resource) Check {
	last := time.Now()
	return func() error {
		if time.Since(last) < 10*time.Second {
			return nil
		}
		for _, r := range resources {
			if strings.HasSuffix(r.Kind, "Usage") {
				_ = r.TryPatch(touch()) // It may be gone.
			}
		}
		last = time.Now()
		return nil
	}
}

// RecordedInAnyOrder is Recorded for calls that may overtake each other.
func (s *Scenario) RecordedInAnyOrder(verb fake.Verb, want ...string) Check {
	want = s.expandAll(want)
	slices.Sort(want)
	return func() error {
		got := s.Record().To(verb).Strings()
		slices.Sort(got)
		if diff := cmp.Diff(want, got); diff != "" {
			return fmt.Errorf("calls to BTP: -want, +got:\n%s", diff)
		}
		return nil
	}
}

// RecordedInOrder checks that BTP saw these calls in this order, among others.
func (s *Scenario) RecordedInOrder(want ...string) Check {
	want = s.expandAll(want)
	return func() error {
		got := slices.DeleteFunc(s.Record().Strings(), func(call string) bool { return !slices.Contains(want, call) })
		if diff := cmp.Diff(want, got); diff != "" {
			return fmt.Errorf("order of calls to BTP: -want, +got:\n%s", diff)
		}
		return nil
	}
}

// NoNewCalls checks that nothing has reached BTP since this call.
func (s *Scenario) NoNewCalls() Check {
	before := len(s.Record())
	return func() error {
		if calls := s.Record()[before:]; len(calls) > 0 {
			return fmt.Errorf("BTP was called:\n%s", calls)
		}
		return nil
	}
}

// InBTP checks that BTP has the instance or binding with an ID.
func (s *Scenario) InBTP(id string) Check {
	return func() error {
		if !s.BTP.Exists(id) {
			return fmt.Errorf("BTP has nothing with the ID %q", id)
		}
		return nil
	}
}

// Mapped checks that a database is mapped to exactly these targets, each as
// "<cluster ID>/<namespace>".
func (s *Scenario) Mapped(databaseID string, want ...string) Check {
	want = s.expandAll(want)
	slices.Sort(want)
	return func() error {
		var got []string
		for _, m := range s.BTP.Mappings(databaseID) {
			got = append(got, m.PrimaryID+"/"+m.SecondaryID)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			return fmt.Errorf("mappings in HANA Cloud: -want, +got:\n%s", diff)
		}
		return nil
	}
}

func (s *Scenario) expandAll(texts []string) []string {
	var expanded []string
	for _, text := range texts {
		expanded = append(expanded, s.Expand(text))
	}
	return expanded
}
