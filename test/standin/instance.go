package standin

import (
	"context"
	"crypto/sha256"
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
)

func (o *Operator) reconcileInstance(ctx context.Context, si *serviceInstance) (outcome, error) {
	r := report{&si.Status, Instance, si.Generation}
	watching := ptr.Deref(si.Spec.WatchParameters, false)
	if r.OperationURL == "" {
		var verb Verb
		var err error
		switch {
		case si.DeletionTimestamp != nil:
			if !o.options.BTP.Exists(r.InstanceID) {
				return outcome{released: true}, nil
			}
			verb, err = Delete, o.deleteInstance(r)
		case r.isLost() || r.isReady() && !o.options.BTP.Exists(r.InstanceID):
			r.lost()
		case !r.isReady():
			verb, err = Create, o.createInstance(ctx, si, r)
		case r.ObservedGeneration != si.Generation || watching:
			verb, err = Update, o.updateInstance(ctx, si, r)
		}
		if err != nil {
			return retry(r, verb, err)
		}
	}
	if r.OperationURL != "" {
		return o.follow(r, func(verb Verb, r report) (outcome, error) {
			r.succeeded(verb)
			reportSharing(si, r)
			return outcome{released: verb == Delete}, nil
		})
	}
	if watching {
		return outcome{after: retryInterval}, nil
	}
	return outcome{}, nil
}

func (o *Operator) createInstance(ctx context.Context, si *serviceInstance, r report) error {
	r.Tags = []string{si.Spec.Offering}
	if id := o.options.BTP.findInstance(o.origin(si.ObjectMeta)); id != "" {
		r.InstanceID = id
		r.succeeded(Create)
		return nil
	}
	want, err := o.wantedInstance(ctx, si, newID())
	if err != nil {
		return err
	}
	url, err := o.options.BTP.provision(want)
	if err != nil {
		return err
	}
	r.InstanceID, r.HashedSpec = want.id, hashOf(si, want)
	r.begun(Create, url)
	return nil
}

func (o *Operator) updateInstance(ctx context.Context, si *serviceInstance, r report) error {
	want, err := o.wantedInstance(ctx, si, r.InstanceID)
	if err != nil {
		return err
	}
	hash := hashOf(si, want)
	if hash == r.HashedSpec && r.ObservedGeneration == si.Generation {
		return nil
	}
	r.HashedSpec = hash
	url, err := o.options.BTP.update(want)
	if err != nil {
		return err
	}
	r.begun(Update, url)
	return nil
}

func (o *Operator) deleteInstance(r report) error {
	url, err := o.options.BTP.deprovision(r.InstanceID)
	if err != nil {
		return err
	}
	r.begun(Delete, url)
	return nil
}

func (o *Operator) wantedInstance(ctx context.Context, si *serviceInstance, id string) (*instance, error) {
	parameters, err := o.parameters(ctx, si.Namespace, si.Spec.commonSpec)
	if err != nil {
		return nil, err
	}
	return &instance{
		origin: o.origin(si.ObjectMeta), id: id, offering: si.Spec.Offering, plan: si.Spec.Plan,
		parameters: parameters, shared: ptr.Deref(si.Spec.Shared, false),
	}, nil
}

func hashOf(si *serviceInstance, want *instance) string {
	return fmt.Sprintf("%x", sha256.Sum256(encode([]any{si.Spec, want.parameters})))
}

func reportSharing(si *serviceInstance, r report) {
	// The operator gives this one condition no observedGeneration.
	r.generation = 0
	if ptr.Deref(si.Spec.Shared, false) {
		r.set(conditionShared, metav1.ConditionTrue, "ShareSucceeded", "the instance is shared")
	} else if meta.FindStatusCondition(r.Conditions, conditionShared) != nil {
		r.set(conditionShared, metav1.ConditionFalse, "UnShareSucceeded", "the instance is no longer shared")
	}
}
