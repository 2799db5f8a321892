package engine

import (
	"cmp"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/btp"
	"github.com/functionkyma/function-kyma/internal/delivery"
	"github.com/functionkyma/function-kyma/internal/document"
	"github.com/functionkyma/function-kyma/internal/expr"
	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/hana"
	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// off works out the entry's when, and reports whether the entry is left out. A
// Guessed false leaves out only an entry that has nothing. Any other is held, or an
// EnvironmentConfig that is missing for a moment would cost a database.
func (v *evaluation) off() bool {
	on := &v.e.Intent.On
	parent, hasParent := v.parent()
	if hasParent && parent.Off && (parent.intent.On.Certainty == lifecycle.Sure || v.offByItself() != lifecycle.Sure) {
		*on = lifecycle.Fact[bool]{Certainty: v.inherited(parent, parent.intent.On.Certainty)}
	} else {
		when := v.eval(wire.Get(v.d.Fields, "when"), v.d.Path.Child("when"))
		_, isBool := when.GetKind().(*structpb.Value_BoolValue)
		*on = lifecycle.Fact[bool]{Value: !isBool || when.GetBoolValue(), Certainty: v.targetCertainty("when")}
		if hasParent && on.Value {
			on.Certainty = min(on.Certainty, v.inherited(parent, max(parent.intent.On.Certainty, lifecycle.Guessed)))
		}
	}
	if guess := deref(v.each).guess; on.Value && guess != nil {
		on.Certainty, v.guess, v.e.Intent.Missing = min(on.Certainty, lifecycle.Guessed), cmp.Or(v.guess, guess), cmp.Or(v.e.Intent.Missing, guess.String())
	}
	if on.Value || on.Certainty == lifecycle.Sure || !v.hasAnything() {
		return !on.Value
	}
	v.gaps.Unknown, v.gaps.Missing = append(v.gaps.Unknown, v.d.Path.Child("when").String()), append(v.gaps.Missing, *v.guess)
	return false
}

// offByItself returns how sure it is that the entry's own when is false. That is Unknown if it is not.
func (v *evaluation) offByItself() lifecycle.Certainty {
	fields, gaps := v.tryApart("when")
	switch when, isBool := wire.Get(fields, "when").GetKind().(*structpb.Value_BoolValue); {
	case !isBool || when.BoolValue:
		return lifecycle.Unknown
	case gaps.None():
		return lifecycle.Sure
	}
	return lifecycle.Guessed
}

// awaitWhen takes back an entry's faults while its when waits for a lookup. It may turn out
// to be off, and a fatal result would keep Crossplane from answering. Crossplane applies
// no response that waits for an answer, and the next call has the faults again.
func (v *evaluation) awaitWhen() {
	if v.Faults == nil || v.scope.Stopped() {
		return
	}
	v.Faults = nil
	// A faulty deletionProtection has read as left out, and may have inherited a false.
	if intent := &v.e.Intent; !intent.Protection.Value {
		intent.Protection, intent.ProtectionInDoubt = lifecycle.Fact[bool]{}, true
	}
}

// hasAnything reports whether to leave the entry out would take anything away.
func (v *evaluation) hasAnything() bool {
	into := wire.Struct(v.d.Fields, "into")
	return slices.ContainsFunc(v.e.Own(), func(item *inventory.Item) bool { return !item.InStore }) || into != nil && delivery.Injected(v.Plan, wire.Read[v1beta1.Into](into))
}

// The fields that count for an entry that is off.
var (
	policyFields = []string{"deletionPolicy", "observeOnly"}
	targetFields = map[document.Kind][]string{
		document.Instances:  {"name", "namespace"},
		document.Bindings:   {"name", "namespace"},
		document.Deliveries: {"secret", "configMap"},
		document.Mappings: {
			"cluster", "namespace", "serviceInstanceID", "serviceInstanceRef", "btpServiceInstanceRef",
			"targetNamespace", "allNamespaces", "cloudFoundry", "subaccount",
		},
	}
)

// leaveOut gives an entry that is off its Intent. Its policy may have arrived
// together with the when, and its key may be new, so its target counts too.
func (v *evaluation) leaveOut() State {
	v.checkUnevaluated()
	state := State{Off: true, intent: &v.e.Intent, guess: v.guess}

	if v.d.Kind == document.Instances {
		v.noteProtection(wire.Decode[v1beta1.Protection](v.try([]string{"deletionProtection"}), v.d.Path, &v.Faults))
	}

	// A policy that went from the XR together with the when counts as left out.
	v.notePolicyWhileOff(true)

	// The same goes for a name. Without one, an entry that stays off for good would
	// perhaps mean any resource at all, and so stop every retirement.
	if aim := v.aimWhileOff(v.try(targetFields[v.d.Kind])); v.gaps.Unset == nil || aim.Name.Certainty != lifecycle.Unknown {
		v.e.Aim(aim)
	}
	v.e.Finish()
	return state
}

func (v *evaluation) notePolicyWhileOff(leaveOutUnset bool) {
	res := wire.Decode[v1beta1.Resource](v.try(policyFields), v.d.Path, &v.Faults)
	v.validate(func(faults *fault.List) { btp.ValidatePolicy(res.DeletionPolicy, v.d.Path, faults) })
	if leaveOutUnset {
		v.gaps.LeaveOutUnset()
	}
	v.e.Intent.Policy = v.policy(res.DeletionPolicy, res.ObserveOnly)
}

// try evaluates some fields of an entry that is off. That it cannot is no fault:
// what they read has often gone together with the when.
func (v *evaluation) try(names []string) (value *structpb.Value) {
	var fields *structpb.Struct
	for _, name := range names {
		fields = wire.With(fields, wire.Get(v.d.Fields, name), name)
	}
	v.withoutFaults(func() { value = v.eval(structpb.NewStructValue(fields), v.d.Path) })
	return value
}

// withoutFaults turns the faults that work adds into the reason for which the entry is held.
func (v *evaluation) withoutFaults(work func()) {
	before := v.Faults
	if work(); len(v.Faults) > len(before) && !v.scope.Stopped() {
		v.blocked, v.Faults = &reason.Problem{Reason: reason.InputNotFound, Message: v.Faults[len(before):].String()}, before
	}
}

// tryApart is try for one field, and leaves the entry's own Gaps as they are.
func (v evaluation) tryApart(name string) (*structpb.Struct, expr.Gaps) {
	v.gaps = expr.Gaps{}
	fields := v.try([]string{name}).GetStructValue()
	return fields, v.gaps
}

func (v *evaluation) aimWhileOff(fields *structpb.Value) lifecycle.Aim {
	switch v.d.Kind {
	case document.Mappings:
		in := leniently[v1beta1.Mapping](v, fields, v.d.Path)
		in.Namespace, _ = v.namespace(in.Namespace)
		if parent, has := v.parent(); has && parent.Off && !parent.intent.Aim.NameInDoubt() && !v.Knows(parent.intent.Aim.Place()) {
			// The XR has no such database, and so no mapping of it.
			return lifecycle.Aim{}
		}
		return v.mappingFacts(in).Aim(in, hana.IDs{})
	case document.Deliveries:
		return v.copyAim(leniently[v1beta1.Delivery](v, fields, v.d.Path)).InUnknownCluster()
	case document.Bindings:
		in := leniently[v1beta1.Binding](v, fields, v.d.Path)
		return v.serviceAim(btp.BindingKind, in.Entry, in.Resource)
	default:
		in := leniently[v1beta1.Instance](v, fields, v.d.Path)
		return v.serviceAim(btp.InstanceKind, in.Entry, in.Resource)
	}
}

// leniently decodes fields, and counts those of the wrong type as unknown.
func leniently[T any](v *evaluation, fields *structpb.Value, path *field.Path) T {
	var faults fault.List
	in := wire.Decode[T](fields, path, &faults)
	for _, f := range faults {
		v.gaps.Unknown = append(v.gaps.Unknown, f.Path)
	}
	return in
}
