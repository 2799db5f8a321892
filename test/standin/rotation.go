package standin

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/functionkyma/function-kyma/test/fake"
)

const (
	annotationForceRotate = "services.cloud.sap.com/forceRotate"
	labelStale            = "services.cloud.sap.com/stale"

	reasonPreparing = "Preparing"
	reasonRotating  = "Rotating"
)

// rotate begins or ends a rotation of a ready binding, or retires one that a rotation has
// left. There is no timer for any of that.
func (b bindingRun) rotate(ctx context.Context) (acted bool, _ error) {
	policy := cmp.Or(b.sb.Spec.Rotation, &rotationPolicy{})
	_, forced := b.sb.Annotations[annotationForceRotate]
	switch {
	case meta.RemoveStatusCondition(&b.Conditions, conditionRotating):
		b.LastRotation = new(metav1.Now())
	case b.sb.Labels[labelStale] != "" && hasPassed(policy.TTL, b.sb.CreationTimestamp):
		return true, b.kube.Delete(ctx, b.sb)
	case !policy.Enabled || b.condition(conditionSucceeded).Status == metav1.ConditionFalse:
		return false, nil
	case forced || hasPassed(policy.Frequency, *cmp.Or(b.LastRotation, &b.sb.CreationTimestamp)):
		b.set(conditionRotating, metav1.ConditionTrue, reasonPreparing, reasonPreparing)
	default:
		return false, nil
	}
	return true, nil
}

func hasPassed(duration string, since metav1.Time) bool {
	d, _ := time.ParseDuration(duration) // The webhook has checked it.
	return time.Since(since.Time) > d
}

// stepAside hands the credentials to a ServiceBinding of another name, and leaves this
// one unbound. The next reconcile binds it anew.
func (b bindingRun) stepAside(ctx context.Context) error {
	if _, forced := b.sb.Annotations[annotationForceRotate]; forced {
		without := clone(b.sb)
		delete(without.Annotations, annotationForceRotate)
		if err := b.kube.Patch(ctx, without, client.MergeFrom(b.sb)); err != nil {
			return fmt.Errorf("cannot remove %s: %w", annotationForceRotate, err)
		}
	}
	suffix := "-" + rand.String(6)
	old := &serviceBinding{Spec: clone(b.sb).Spec}
	old.Namespace, old.Name, old.Labels = b.sb.Namespace, b.sb.Name+suffix, map[string]string{labelStale: b.BindingID}
	old.Spec.SecretName, old.Spec.ExternalName, old.Spec.Rotation.Enabled = old.Spec.SecretName+suffix, old.Spec.ExternalName+suffix, false

	renaming := fake.Renaming{Name: old.Spec.ExternalName, Labels: []fake.LabelChange{{Key: fake.LabelName, Values: []string{old.Name}}}}
	if _, err := b.sm.call(ctx, http.MethodPatch, fake.BindingsPath+"/"+b.BindingID, renaming, nil); err != nil {
		// It is not tried again until the binding changes.
		b.set(conditionRotating, metav1.ConditionTrue, reasonPreparing, err.Error())
		return nil
	}
	if err := cmp.Or(controllerutil.SetControllerReference(b.sb, old, b.kube.Scheme()), b.kube.Create(ctx, old)); err != nil {
		return fmt.Errorf("cannot keep the old credentials: %w", err)
	}
	b.BindingID, b.Ready = "", metav1.ConditionFalse
	b.inProgress(fake.Create)
	b.set(conditionRotating, metav1.ConditionTrue, reasonRotating, reasonRotating)
	return nil
}
