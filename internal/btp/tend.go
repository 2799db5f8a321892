package btp

import (
	"cmp"
	"time"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/cluster"
	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// A care is what a managed resource needs beyond what its entry says.
type care struct {
	e *plan.Entry
	// item is nil until the resource is composed.
	item *inventory.Item
	m    *cluster.Managed
	// local is true in Crossplane's own cluster.
	local bool

	nudge nudge
	// problem is one that the operator's conditions Ready and Succeeded do not show.
	problem *reason.Problem
}

// annotate leaves an empty value out.
func (c *care) annotate(key, value string) {
	if value != "" {
		c.m.Manifest.Annotate(key, value)
	}
}

// prod declares the next nudge. The last one stays until the resource is at rest, so
// that a retry which fails again does not start the count anew.
func (c *care) prod(what need, since time.Time, atRest, canRespell bool) {
	if atRest && what == nothing {
		return
	}
	if what == aGeneration && !canRespell {
		what = aLook
	}
	last := lastNudge(c.item)
	if last.spent() && c.edited() {
		last.count = 1
	}
	c.nudge = last.next(c.e, what, since)
	c.annotate(stored.AnnotationNudge, c.nudge.String())
}

// edited reports whether the entry has an annotation that it did not have.
func (c *care) edited() bool {
	for key, value := range c.m.Manifest.Metadata.Annotations {
		if kube.Annotation(c.item.Declared, key) != value {
			return true
		}
	}
	return false
}

func (c *care) tendInstance(spec v1beta1.InstanceSpec) {
	if !canNudge(c.item) {
		return
	}
	s := statusOf(c.item.Live)
	c.problem = sharingProblem(c.item.Live)
	c.noteRefusal(s)

	// To say shared: false, or to leave it out, changes nothing in BTP. But the operator may
	// send the spec for it, so this is only for an update that it owes.
	canRespell := !isTrue(spec.Shared) && !isTrue(spec.WatchParametersFromChanges)
	c.prod(s.instanceNeed(), s.last.Since(), c.problem == nil && unready(s.live, elsewhere) == nil, canRespell)
	if c.nudge.respelled && canRespell {
		if spec.Shared == nil {
			spec.Shared = new(false)
		} else {
			spec.Shared = nil
		}
		c.m.Manifest.Spec = spec
	}
}

// noteRefusal remembers the spec whose update has failed in BTP. The operator's next
// failure would take its place in the status, and might seem to be undone.
func (c *care) noteRefusal(s status) {
	sent := wire.String(s.live, "status", "hashedSpec")
	if s.failed && s.ready.True() && s.updateWasSent() || !s.last.True() && kube.Annotation(c.item.Declared, stored.AnnotationUpdateFailed) == sent {
		c.annotate(stored.AnnotationUpdateFailed, sent)
	}
}

func (s status) instanceNeed() need {
	polled := wire.String(s.live, "status", "operationURL") != ""
	throttledUpdate := s.last.Reason == reasonUpdating && !polled && specWasSent(s.live)
	switch shared := kube.ConditionOf(s.live, conditionShared); {
	case throttledUpdate || s.failed && s.failedOnParameters() && !s.updateWasSent():
		return aGeneration
	case s.failed && (polled || !s.ready.True()):
		return aLook
	case shared.Reason != reasonShareFailed && shared.Reason != reasonUnshareFailed || sharingProblem(s.live) == nil:
		return nothing
	}
	return aLook
}

func (c *care) tendBinding(in v1beta1.Binding) {
	spec := c.rotate(in)
	c.m.Manifest.Spec = spec
	if !canNudge(c.item) {
		return
	}
	s := statusOf(c.item.Live)
	what, since := s.bindingNeed(), s.last.Since()
	due, scheduled := rotationDue(s.live)
	switch stalled := c.stalled(s); {
	case stalled != nil:
		what, c.problem = aLook, stalled
	case what != nothing || rotating(s.live) || !s.ready.True():
	case c.secretIsGone():
		what = aLook
	case scheduled && due.Before(c.e.Now):
		what, since = aLook, due.Add(-firstGap)
	case scheduled:
		c.e.Due(due.Sub(c.e.Now))
	}
	if scheduled {
		c.problem = cmp.Or(c.problem, overdue(s, due, c.e.Now))
	}

	// A policy that someone else has set must not be touched.
	canRespell := spec.CredentialsRotationPolicy != nil || lastNudge(c.item).respelled || wire.Get(s.live, "spec", "credentialsRotationPolicy") == nil
	c.prod(what, since, !rotating(s.live) && unready(s.live, elsewhere) == nil, canRespell)
	if c.nudge.respelled {
		spec.CredentialsRotationPolicy = respell(spec.CredentialsRotationPolicy)
		c.m.Manifest.Spec = spec
	}
}

func (s status) bindingNeed() need {
	stuck := s.failed || s.last.Failed() && (s.last.Reason == reasonBlocked || s.last.Reason == reasonThrottled)
	switch {
	case rotating(s.live) && s.rotationFailure() != nil:
		return aLook
	case !stuck:
		return nothing
	case s.ready.True():
		return aGeneration
	}
	return aLook
}

func (c *care) secretIsGone() bool {
	if c.item.IsObject() {
		return c.item.Object.SecretIsAbsent()
	}
	body, fetched := c.e.Require(kube.SecretRef(c.item.Ref.Namespace, c.m.Secret))
	return fetched && body == nil
}

// respell returns a policy that means the same. The operator's defaults are written out, so
// that none is left behind when the policy goes.
func respell(policy *v1beta1.RotationPolicy) *v1beta1.RotationPolicy {
	same := *cmp.Or(policy, &v1beta1.RotationPolicy{Enabled: new(false), RotationFrequency: "72h"})
	ttl, _ := time.ParseDuration(cmp.Or(same.RotatedBindingTTL, "48h")) // It is validated.
	same.RotatedBindingTTL = "0h" + ttl.String()
	return &same
}

func isTrue(b *bool) bool { return b != nil && *b }
