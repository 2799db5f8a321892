package standin

import (
	"bytes"
	"context"
	"fmt"
	"time"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// The pace of the controllers, which the real operator is given too. In production it
// polls every ten seconds, and backs off for up to three hours.
const (
	PollInterval  = 500 * time.Millisecond
	RetryInterval = 2 * time.Second
)

// newManager returns a manager and a client that bypasses its cache: acting on
// a stale status would repeat a call to BTP.
func newManager(cfg *rest.Config) (manager.Manager, client.Client, error) {
	scheme, err := newScheme()
	if err != nil {
		return nil, nil, fmt.Errorf("cannot build scheme: %w", err)
	}
	mgr, err := manager.New(cfg, manager.Options{
		Scheme:     scheme,
		Metrics:    metricsserver.Options{BindAddress: "0"},
		Controller: config.Controller{SkipNameValidation: new(true), MaxConcurrentReconciles: 8},
	})
	if err != nil {
		return nil, nil, fmt.Errorf("cannot create manager: %w", err)
	}
	kube, err := client.New(cfg, client.Options{Scheme: scheme, Mapper: mgr.GetRESTMapper()})
	if err != nil {
		return nil, nil, fmt.Errorf("cannot create client: %w", err)
	}
	return mgr, kube, nil
}

// An outcome says when to look again, and whether a deleted resource may go.
type outcome struct {
	after    time.Duration
	released bool
}

var (
	retrying = outcome{after: RetryInterval}
	polling  = outcome{after: PollInterval}
)

// control runs step for each resource of a kind, holds the finalizer for it,
// and saves the status that it leaves.
func control[Spec, Status any](mgr manager.Manager, kube client.Client, finalizer string,
	step func(context.Context, *object[Spec, Status]) (outcome, error), filters ...predicate.Predicate,
) error {
	run := func(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
		o := &object[Spec, Status]{}
		if err := kube.Get(ctx, req.NamespacedName, o); err != nil {
			return reconcile.Result{}, client.IgnoreNotFound(err)
		}
		if o.DeletionTimestamp == nil {
			if err := editFinalizers(ctx, kube, o, finalizer, controllerutil.AddFinalizer); err != nil {
				return reconcile.Result{}, err
			}
		}
		before := clone(o)
		out, err := step(ctx, o)
		if out.released {
			return reconcile.Result{}, editFinalizers(ctx, kube, o, finalizer, controllerutil.RemoveFinalizer)
		}
		if !bytes.Equal(encode(before.Status), encode(o.Status)) {
			// No lock: a conflict would lose the ID of what BTP has just begun.
			after := clone(before)
			after.Status = o.Status
			if err := kube.Status().Patch(ctx, after, client.MergeFrom(before)); err != nil {
				return reconcile.Result{}, client.IgnoreNotFound(err)
			}
		}
		return reconcile.Result{RequeueAfter: out.after}, err
	}
	return builder.ControllerManagedBy(mgr).
		For(&object[Spec, Status]{}, builder.WithPredicates(filters...)).
		Named(finalizer).
		Complete(reconcile.Func(run))
}

func editFinalizers[Spec, Status any](ctx context.Context, kube client.Client, o *object[Spec, Status],
	finalizer string, edit func(client.Object, string) bool,
) error {
	before := clone(o)
	if !edit(o, finalizer) {
		return nil
	}
	if err := kube.Patch(ctx, o, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{})); err != nil {
		return fmt.Errorf("cannot change finalizers: %w", err)
	}
	return nil
}
