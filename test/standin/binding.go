package standin

import (
	"cmp"
	"context"
	"fmt"
	"net/http"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/functionkyma/function-kyma/test/fake"
)

// A bindingRun is one reconcile of a binding.
type bindingRun struct {
	*Operator
	report
	sm api
	sb *serviceBinding
	si *serviceInstance
}

func (o *Operator) reconcileBinding(ctx context.Context, sb *serviceBinding) (outcome, error) {
	b := bindingRun{Operator: o, report: report{&sb.Status, fake.Binding, sb.Generation}, sb: sb, si: &serviceInstance{}}
	key := client.ObjectKey{Namespace: cmp.Or(sb.Spec.InstanceNamespace, sb.Namespace), Name: sb.Spec.InstanceName}
	err := o.kube.Get(ctx, key, b.si)
	switch {
	case client.IgnoreNotFound(err) != nil:
		return outcome{}, fmt.Errorf("cannot get instance: %w", err)
	case err != nil && sb.DeletionTimestamp == nil:
		b.blocked(fmt.Sprintf("couldn't find the service instance '%s'", key.Name))
		return retrying, nil
	}
	switch b.sm, err = o.serviceManager(ctx, key.Namespace); {
	case err != nil:
		return b.failed(noVerb, err)
	case b.follows(sb.ObjectMeta):
		return follow(ctx, b.sm, b.report, func(op fake.Operation, _ report) (outcome, error) { return b.operationEnded(ctx, op) })
	case sb.DeletionTimestamp != nil:
		out, err := o.remove(ctx, b.sm, b.report, fake.BindingsPath, b.BindingID, sb.ObjectMeta, sb.Spec.ExternalName)
		if out.released {
			return b.release(ctx)
		}
		return out, err
	}
	return b.keep(ctx)
}

func (b bindingRun) get(ctx context.Context) (fake.Resource, error) {
	return get[fake.Resource](ctx, b.sm, fake.BindingsPath+"/"+b.BindingID)
}

// keep is for a binding that is to stay, and has no operation under way.
func (b bindingRun) keep(ctx context.Context) (outcome, error) {
	var bound fake.Resource
	var err error
	if b.BindingID != "" {
		bound, err = b.get(ctx)
	}
	switch {
	case b.BindingID != "" && (hasStatus(err, http.StatusNotFound) || b.si.Status.condition(conditionReady).Reason == "NotFound"):
		b.lost(b.BindingID)
	case hasStatus(err, http.StatusTooManyRequests):
		return b.failed(noVerb, err)
	case err != nil:
		return retrying, nil //nolint:nilerr // The operator only tries again.
	case b.si.DeletionTimestamp != nil:
		b.blocked("instance is in deletion process")
	case !b.si.Status.isReady():
		b.blocked("service instance is not ready")
		return retrying, nil
	case b.condition(conditionRotating).Reason == reasonPreparing:
		return outcome{}, b.stepAside(ctx)
	case b.isReady():
		return b.maintain(ctx, bound)
	case b.BindingID == "":
		return b.create(ctx)
	}
	return outcome{}, nil
}

func (b bindingRun) operationEnded(ctx context.Context, op fake.Operation) (outcome, error) {
	switch {
	case op.State == fake.Failed && op.Type == fake.Create:
		b.ended(op)
		// It cleans up after the failure as after a delete, even in a rotation.
		_, err := b.sm.remove(ctx, fake.BindingsPath+"/"+b.BindingID)
		if b.BindingID = ""; err == nil {
			_, err = b.release(ctx)
		}
		return retrying, err
	case op.State == fake.Failed:
		b.ended(op)
		return retrying, nil
	case op.Type == fake.Delete:
		return b.release(ctx)
	}
	bound, err := b.get(ctx)
	if err == nil {
		b.SubaccountID, err = subaccountOf(bound), b.publish(ctx, bound)
	}
	if err != nil {
		b.OperationType, b.OperationURL = op.Type, fake.BindingsPath+"/"+b.BindingID+"/operations/"+op.ID
		return b.failed(fake.Create, err)
	}
	b.succeeded(fake.Create)
	return outcome{}, nil
}

func (b bindingRun) create(ctx context.Context) (outcome, error) {
	secret := secretOf(b.sb)
	if err := b.kube.Get(ctx, client.ObjectKeyFromObject(secret), secret); err == nil && !metav1.IsControlledBy(secret, b.sb) {
		// Nothing looks again when that Secret goes.
		why := "is already taken"
		if owner := metav1.GetControllerOf(secret); owner != nil && owner.Kind == string(fake.Binding) {
			why = "belongs to another binding"
		}
		b.blocked(fmt.Sprintf("the secret %s %s", secret.Name, why))
		return outcome{}, nil
	}
	b.InstanceID = b.si.Status.InstanceID
	bound, err := b.find(ctx, b.sm, fake.BindingsPath, b.sb.ObjectMeta, b.sb.Spec.ExternalName)
	if err == nil && bound == nil {
		var url string
		if bound, url, err = b.bind(ctx); url != "" {
			b.BindingID = idIn(url)
			return b.begun(fake.Create, url), nil
		}
	}
	if err == nil && bound.Ready {
		err = b.publish(ctx, *bound)
	}
	if err != nil {
		return b.failed(fake.Create, err)
	}
	b.BindingID = bound.ID
	return b.recovered(fake.BindingsPath, bound), nil
}

func (b bindingRun) bind(ctx context.Context) (bound *fake.Resource, url string, err error) {
	want := fake.Resource{Name: b.sb.Spec.ExternalName, Labels: b.labels(b.sb.ObjectMeta), InstanceID: b.InstanceID}
	if want.Parameters, err = b.parameters(ctx, b.sb.Namespace, b.sb.Spec.Parameters, b.sb.Spec.ParametersFrom); err == nil {
		url, err = b.sm.call(ctx, http.MethodPost, fake.BindingsPath, want, &bound)
	}
	return bound, url, err
}

// maintain restores a lost Secret, but like the real operator it does not watch
// Secrets. Only that, or a new generation, clears a failure from the status.
func (b bindingRun) maintain(ctx context.Context, bound fake.Resource) (outcome, error) {
	if rotates, err := b.rotate(ctx); rotates || err != nil {
		return outcome{}, err
	}
	secret := secretOf(b.sb)
	if err := b.kube.Get(ctx, client.ObjectKeyFromObject(secret), secret); !apierrors.IsNotFound(err) && b.ObservedGeneration == b.generation {
		return outcome{}, err
	}
	if err := b.publish(ctx, bound); err != nil {
		return b.failed(fake.Update, err)
	}
	b.succeeded(fake.Update)
	return outcome{}, nil
}

func (b bindingRun) publish(ctx context.Context, bound fake.Resource) error {
	want, err := layOut(b.sb, b.si, bound.Credentials)
	if err != nil {
		return err
	}
	secret := secretOf(b.sb)
	_, err = controllerutil.CreateOrUpdate(ctx, b.kube, secret, func() error {
		secret.Labels, secret.Annotations, secret.Data = want.Labels, want.Annotations, want.Data
		secret.Type = cmp.Or(secret.Type, want.Type)
		return controllerutil.SetControllerReference(b.sb, secret, b.kube.Scheme())
	})
	return err
}

// release deletes the Secret whoever owns it, as the real operator does.
func (b bindingRun) release(ctx context.Context) (outcome, error) {
	if err := b.kube.Delete(ctx, secretOf(b.sb)); client.IgnoreNotFound(err) != nil {
		return outcome{}, fmt.Errorf("cannot delete Secret: %w", err)
	}
	return outcome{released: true}, nil
}

func secretOf(sb *serviceBinding) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: sb.Namespace, Name: sb.Spec.SecretName}}
}
