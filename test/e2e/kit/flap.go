package kit

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// NeverFlaps checks that an XR has not turned unready since this call, however briefly. It
// first lets Ready age, as Crossplane's cache may still have what was composed as unready.
func (r *Resource) NeverFlaps() Check {
	s := r.c.s
	s.t.Helper()
	var since time.Time
	s.Eventually(func() error {
		ready := r.Condition("Ready")
		if since = ready.LastTransitionTime.Time; ready.Status != "True" || time.Since(since) < 15*time.Second {
			return fmt.Errorf("%s: Ready has been %s for %s", r, ready.Status, time.Since(since))
		}
		return nil
	})

	var flapped atomic.Pointer[error]
	versions := r.watch()
	go func() {
		for event := range versions.ResultChan() {
			if o, ok := event.Object.(*unstructured.Unstructured); ok {
				if err := turnedUnready(o, since); err != nil {
					flapped.CompareAndSwap(nil, &err)
				}
			}
		}
	}()
	return r.check(func(o *unstructured.Unstructured) error {
		if err := flapped.Load(); err != nil {
			return *err
		}
		return turnedUnready(o, since)
	})
}

// turnedUnready lets a write-back pass: a reconcile writes the conditions that it has found
// in Crossplane's cache, with their old times, and under load it can take half a minute.
func turnedUnready(o *unstructured.Unstructured, since time.Time) error {
	ready, services := condition(o, "Ready"), condition(o, "ServicesReady")
	for _, c := range []metav1.Condition{ready, services} {
		if ready.Status != "True" && c.Status != "True" && c.LastTransitionTime.After(since) {
			return fmt.Errorf("turned unready at %s: %s: %s", c.LastTransitionTime.Format(time.TimeOnly), services.Reason, services.Message)
		}
	}
	return nil
}

// watch yields each later version of the resource, until the test ends.
func (r *Resource) watch() watch.Interface {
	s := r.c.s
	s.t.Helper()
	kube, err := client.NewWithWatch(r.c.Config, client.Options{Mapper: r.c.Client.RESTMapper()})
	s.must(err)
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(r.stub().GroupVersionKind())
	versions, err := watchtools.NewRetryWatcherWithContext(s.t.Context(), r.Get().GetResourceVersion(), &cache.ListWatch{
		WatchFuncWithContext: func(ctx context.Context, o metav1.ListOptions) (watch.Interface, error) {
			return kube.Watch(ctx, list, &client.ListOptions{Raw: &o}, client.InNamespace(r.Namespace), client.MatchingFields{"metadata.name": r.Name})
		},
	})
	s.must(err)
	return versions
}
