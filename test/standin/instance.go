package standin

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/functionkyma/function-kyma/test/fake"
)

func (o *Operator) reconcileInstance(ctx context.Context, si *serviceInstance) (outcome, error) {
	r := report{&si.Status, fake.Instance, si.Generation}
	sm, err := o.serviceManager(ctx, si.Namespace)
	switch {
	case err != nil:
		return r.failed(noVerb, err)
	case r.follows(si.ObjectMeta):
		return follow(ctx, sm, r, func(op fake.Operation, r report) (outcome, error) { return instanceEnded(ctx, sm, op, r) })
	case si.DeletionTimestamp != nil:
		return o.remove(ctx, sm, r, fake.InstancesPath, r.InstanceID, si.ObjectMeta, si.Spec.ExternalName)
	case r.InstanceID == "":
		return o.createInstance(ctx, sm, si, r)
	}

	switch _, err := get[fake.Resource](ctx, sm, fake.InstancesPath+"/"+r.InstanceID); {
	case hasStatus(err, http.StatusNotFound):
		r.lost(r.InstanceID)
	case err != nil:
		return retrying, nil //nolint:nilerr // The operator only tries again.
	// A failure counts as the end of a generation, so no update is sent twice.
	case r.isReady() && !r.ForceReconcile && r.ObservedGeneration == si.Generation && !sharingIsDue(si):
	case r.ForceReconcile || ptr.Deref(si.Spec.WatchParameters, false) || r.isReady() && updateIsDue(si):
		return o.updateInstance(ctx, sm, si, r)
	case sharingIsDue(si):
		return share(ctx, sm, si, r), nil
	}
	return outcome{}, nil
}

func instanceEnded(ctx context.Context, sm api, op fake.Operation, r report) (outcome, error) {
	switch {
	case op.State == fake.Failed:
		if r.ended(op); op.Type == fake.Create {
			r.InstanceID = ""
		}
		return retrying, nil
	case op.Type == fake.Delete:
		return outcome{released: true}, nil
	case op.Type == fake.Create:
		created, _ := get[fake.Resource](ctx, sm, fake.InstancesPath+"/"+r.InstanceID) // The next reconcile finds out more.
		r.SubaccountID = subaccountOf(created)
	}
	r.ended(op)
	return outcome{}, nil
}

func subaccountOf(r fake.Resource) string { return strings.Join(r.Labels[fake.LabelSubaccount], "") }

func (o *Operator) createInstance(ctx context.Context, sm api, si *serviceInstance, r report) (outcome, error) {
	found, err := o.find(ctx, sm, fake.InstancesPath, si.ObjectMeta, si.Spec.ExternalName)
	if err != nil {
		return r.failed(fake.Create, err)
	}
	r.HashedSpec = hashOf(si.Spec)
	if found != nil {
		offering, _, _ := strings.Cut(found.PlanID, "/")
		r.InstanceID, r.Tags = found.ID, []string{offering}
		return r.recovered(fake.InstancesPath, found), nil
	}

	want := fake.Resource{Name: si.Spec.ExternalName, Labels: o.labels(si.ObjectMeta)}
	if want.Parameters, err = o.parameters(ctx, si.Namespace, si.Spec.Parameters, si.Spec.ParametersFrom); err != nil {
		return r.failed(fake.Create, err)
	}
	created, url, err := send(ctx, sm, http.MethodPost, fake.InstancesPath, si.Spec, want)
	if err != nil {
		return r.failed(fake.Create, err)
	}
	if r.Tags = []string{si.Spec.Offering}; url != "" {
		r.InstanceID = idIn(url)
		return r.begun(fake.Create, url), nil
	}
	r.InstanceID, r.SubaccountID = created.ID, subaccountOf(created)
	r.succeeded(fake.Create)
	return outcome{}, nil
}

func (o *Operator) updateInstance(ctx context.Context, sm api, si *serviceInstance, r report) (outcome, error) {
	parameters, err := o.parameters(ctx, si.Namespace, si.Spec.Parameters, si.Spec.ParametersFrom)
	if err != nil {
		return r.failed(fake.Update, err)
	}
	r.HashedSpec = hashOf(si.Spec)
	_, url, err := send(ctx, sm, http.MethodPatch, fake.InstancesPath+"/"+r.InstanceID, si.Spec, fake.Resource{Name: si.Spec.ExternalName, Parameters: parameters})
	if err != nil {
		return r.failed(fake.Update, err)
	}
	if r.ForceReconcile = false; url != "" {
		return r.begun(fake.Update, url), nil
	}
	r.succeeded(fake.Update)
	return outcome{}, nil
}

// send looks the plan up, and creates or updates an instance.
func send(ctx context.Context, sm api, method, path string, spec instanceSpec, want fake.Resource) (answer fake.Resource, url string, _ error) {
	offering, err := first[fake.Offering](ctx, sm, fake.OfferingsPath, "catalog_name eq '%s'", spec.Offering)
	if offering == nil {
		return answer, "", cmp.Or(err, fmt.Errorf("couldn't find the service offering '%s'", spec.Offering))
	}
	plan, err := first[fake.Plan](ctx, sm, fake.PlansPath, "catalog_name eq '%s' and service_offering_id in ('%s')", spec.Plan, offering.ID)
	if plan == nil {
		return answer, "", cmp.Or(err, fmt.Errorf("couldn't find the service plan '%s'", spec.Plan))
	}
	want.PlanID = plan.ID
	url, err = sm.call(ctx, method, path, want, &answer)
	return answer, url, err
}

func hashOf(spec instanceSpec) string {
	spec.Shared = new(false)
	return fmt.Sprintf("%x", sha256.Sum256(encode(spec)))
}

func updateIsDue(si *serviceInstance) bool {
	return si.Status.HashedSpec != hashOf(si.Spec) || si.Status.condition(conditionSucceeded).Reason == "UpdateInProgress"
}

func sharingIsDue(si *serviceInstance) bool {
	c := si.Status.condition(conditionShared)
	return si.Status.isReady() && c.Reason != "ShareNotSupported" && ptr.Deref(si.Spec.Shared, false) != (c.Status == metav1.ConditionTrue)
}

func share(ctx context.Context, sm api, si *serviceInstance, r report) outcome {
	wanted := ptr.Deref(si.Spec.Shared, false)
	_, err := sm.call(ctx, http.MethodPatch, fake.InstancesPath+"/"+r.InstanceID, fake.Resource{Shared: &wanted}, nil)
	if hasStatus(err, http.StatusTooManyRequests) {
		r.inProgress(noVerb)
		return retrying
	}
	// The other conditions catch up with the generation, and this one never has any.
	last := r.condition(conditionSucceeded)
	r.lastOperation(last.Status, last.Reason, last.Message)
	r.generation = 0
	switch {
	case err == nil && wanted:
		r.set(conditionShared, metav1.ConditionTrue, "ShareSucceeded", "the instance is shared")
	case err == nil && si.Spec.Shared == nil:
		meta.RemoveStatusCondition(&r.Conditions, conditionShared)
	case err == nil:
		r.set(conditionShared, metav1.ConditionFalse, "UnShareSucceeded", "the instance is no longer shared")
	case !wanted:
		r.set(conditionShared, metav1.ConditionTrue, "UnShareFailed", err.Error())
	case hasStatus(err, http.StatusBadRequest) || hasStatus(err, http.StatusInternalServerError):
		r.set(conditionShared, metav1.ConditionFalse, "ShareNotSupported", err.Error())
	default:
		r.set(conditionShared, metav1.ConditionFalse, "ShareFailed", err.Error())
	}
	if err != nil {
		return retrying
	}
	return outcome{}
}
