package btp

import (
	"cmp"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/wire"
)

const (
	// overdueAfter is how late a rotation may be before it is reported.
	overdueAfter = time.Hour
	// stalledAfter is how long the operator may take to set the old credentials aside.
	stalledAfter = 2 * time.Minute
	// shortestFrequency leaves time to put the policy back before a second rotation is due.
	shortestFrequency = 30 * time.Second
)

// rotationFailure returns the Problem of a rotation that is under way, or nil.
func (s status) rotationFailure() *reason.Problem {
	switch c := kube.ConditionOf(s.live, conditionRotating); {
	case c.Message != "" && c.Message != c.Reason:
		return reason.Problemf(reason.RotationFailed, "%s cannot rotate (%s). Its credentials still work, and it is tried again", s.ref, reason.Quote(c.Message))
	case s.failed || s.last.Reason == reasonBlocked:
		return reason.Problemf(reason.RotationFailed, "%s gets no new credentials (%s). The old ones still work, and copies keep them, but the operator may have deleted its own Secret. It is tried again", s.ref, s.said)
	}
	return nil
}

// stalled is the Problem of a rotation that does not get past its first call. With its
// default logger, the operator panics before it can write that error down.
func (c *care) stalled(s status) *reason.Problem {
	rotation := kube.ConditionOf(s.live, conditionRotating)
	if !rotation.True() || rotation.Reason != "Preparing" {
		return nil
	}
	if left := rotation.Since().Add(stalledAfter).Sub(c.e.Now); left > 0 {
		c.e.Due(left)
		return nil
	}
	return reason.Problemf(reason.RotationFailed, "%s does not get on with its rotation. Its credentials still work. See the log of the BTP operator", s.ref)
}

func lastRotation(live *structpb.Struct) (time.Time, error) {
	return time.Parse(time.RFC3339, cmp.Or(wire.String(live, "status", "lastCredentialsRotationTime"), wire.String(live, "metadata", "creationTimestamp")))
}

// rotationDue returns when the binding's policy calls for the next rotation.
func rotationDue(live *structpb.Struct) (due time.Time, scheduled bool) {
	policy := wire.Struct(live, "spec", "credentialsRotationPolicy")
	if !wire.Get(policy, "enabled").GetBoolValue() {
		return due, false
	}
	last, noTime := lastRotation(live)
	frequency, noFrequency := time.ParseDuration(wire.String(policy, "rotationFrequency"))
	// The times are in whole seconds.
	return last.Add(frequency + time.Second), noTime == nil && noFrequency == nil
}

func overdue(s status, due, now time.Time) *reason.Problem {
	if now.Sub(due) < overdueAfter || kube.Annotation(s.live, stored.AnnotationRotating) != "" {
		return nil
	}
	return reason.Problemf(reason.RotationOverdue, "%s was to rotate at %s. Its credentials still work. Check that the BTP operator runs and reaches BTP", s.ref, due.UTC().Format(time.RFC3339))
}

// rotate returns the spec with which a new value of rotate brings one rotation.
//
// The operator's forceRotate would not do: it removes that annotation, an Object puts it
// back, and each time is another rotation. So the policy gets a frequency by which a
// rotation is due, until the binding has another ID.
func (c *care) rotate(in v1beta1.Binding) v1beta1.BindingSpec {
	// A binding that is taken over says itself what it has rotated for.
	var declared, live *structpb.Struct
	manages := c.item != nil && c.item.Manages
	switch {
	case manages:
		declared, live = c.item.Declared, c.item.Live
	case c.item != nil:
		declared, live = c.item.Live, c.item.Live
	case c.local && (in.Rotate != "" || in.CredentialsRotationPolicy != nil):
		live, _ = c.e.Require(c.m.Manifest.Ref())
		declared = live
	}
	spec, policy := in.BindingSpec, in.CredentialsRotationPolicy
	answered, pending := kube.Annotation(declared, stored.AnnotationRotatedFor), kube.Annotation(declared, stored.AnnotationRotating)
	if id, _, _ := strings.Cut(pending, " "); live != nil && id != idOf(live) {
		pending = ""
	}
	enabled := policy != nil && isTrue(policy.Enabled)

	switch asked := stored.Digest(in.Rotate); {
	case in.Rotate == "" || asked == answered:
	case declared == nil || live != nil && idOf(live) == "" && !rotating(live):
		// Its first credentials are yet to come.
		answered = asked
	case manages && enabled && live != nil && !rotating(live):
		last, _ := lastRotation(live) // Without a time it is long ago.
		answered, pending = asked, idOf(live)+" "+max(c.e.Now.Sub(last)/2, shortestFrequency).Round(time.Second).String()
	}
	c.annotate(stored.AnnotationRotatedFor, answered)
	c.annotate(stored.AnnotationRotating, pending)

	switch ref := c.m.Manifest.Ref(); {
	case !enabled && (in.Rotate != "" || pending != ""):
		c.problem = reason.Problemf(reason.RotationPolicyRequired, "%s does not rotate without a policy: set credentialsRotationPolicy.enabled to true, which in a class is for the platform team to do, or remove rotate", ref)
	case pending != "":
		due := *policy
		_, due.RotationFrequency, _ = strings.Cut(pending, " ")
		spec.CredentialsRotationPolicy, c.problem = &due, reason.Problemf(reason.Provisioning, "%s is about to rotate", ref)
	}
	return spec
}
