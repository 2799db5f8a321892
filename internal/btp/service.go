package btp

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/cluster"
	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/usage"
	"github.com/functionkyma/function-kyma/internal/wire"
)

const maxExternalName = 100

// AnnotationForceRotate makes the operator rotate a binding once.
const AnnotationForceRotate = Group + "/forceRotate"

// The reasons for a resource that an entry refers to, by its kind.
var (
	notFound = map[string]reason.Reason{InstanceKind.Kind: reason.ServiceInstanceNotFound, BindingKind.Kind: reason.ServiceBindingNotFound}
	notReady = map[string]reason.Reason{InstanceKind.Kind: reason.ServiceInstanceNotReady, BindingKind.Kind: reason.ServiceBindingNotReady}
)

// A Request places an instance or a binding.
type Request struct {
	// Cluster is nil while the cluster, the name or the namespace is not known.
	Cluster *cluster.Cluster
	Target  kube.Ref
	// Hold, if set, is why the entry's spec is not known. What exists stays.
	Hold *reason.Problem
	// Gate, if set, is why the resource may not be created yet.
	Gate *reason.Problem
	// Import, if set, is the annotation that names Target as one that exists.
	Import string
	// Confined and Admit are as in cluster.Managed.
	Confined bool
	Admit    func(existing *structpb.Struct) *reason.Problem
}

// A Service is the state of an instance or a binding.
type Service struct {
	// Cluster is nil while it is not known.
	Cluster *cluster.Cluster
	Target  kube.Ref
	// Live is the resource as last seen, or nil.
	Live *structpb.Struct
	// Problem is nil if the resource is ready.
	Problem *reason.Problem
	// Bindable is true if an instance can be bound, whatever its Problem.
	Bindable bool

	// Composed is set if the entry manages the resource, or is about to.
	Composed *usage.End
	// Holders are what a Usage must name to keep the resource from being deleted.
	Holders []usage.End
}

// ID returns the resource's ID in BTP. The operator shows one early, but
// replaces it if the creation fails, so it is empty until provisioned.
func (s Service) ID() string {
	if !provisioned(s.Live) {
		return ""
	}
	return idOf(s.Live)
}

// ExternalName returns the name in BTP of a resource that exists.
func (s Service) ExternalName() string {
	return cmp.Or(wire.String(s.Live, "spec", "externalName"), wire.String(s.Live, "metadata", "name"))
}

// SecretName returns the name of a provisioned binding's Secret.
func (s Service) SecretName() string { return secretNameOf(s.Live) }

func secretNameOf(live *structpb.Struct) string {
	if !provisioned(live) {
		return ""
	}
	return cmp.Or(wire.String(live, "spec", "secretName"), wire.String(live, "metadata", "name"))
}

// reconcile does what instances and bindings have in common. M has the fields
// in which they differ, tend adds to those, and query reads the target for an entry that only observes.
func reconcile(e *plan.Entry, r Request, res v1beta1.Resource, m cluster.Managed, tend func(*care), query func(name string) cluster.Query) Service {
	if res.ObserveOnly && r.Hold == nil {
		name := cluster.ReaderOf(e, r.Target)
		s := observed(e, *r.Cluster, query(name))
		e.Reach(name, false)
		e.Intent.Aim.UID, e.Intent.Looks = kube.UID(s.Live), true
		return s
	}

	slot := cluster.Locate(e, r.Cluster, r.Target)
	if secretNameIsTaken(slot.Live()) && !res.ObserveOnly {
		// The operator would delete the other Secret along with the blocked binding.
		e.Intent.Policy = lifecycle.Surely(lifecycle.Orphans)
	}
	if r.Hold == nil {
		c := care{e: e, item: slot.Item(), m: new(managed(e, m, r, res)), local: r.Cluster.Local()}
		tend(&c)
		return stateOf(e, r, slot, manage(e, slot, *c.m, r), c)
	}
	if name := secretNameOf(slot.Live()); m.Secret != "" && name != "" && r.Cluster != nil && r.Cluster.Local() {
		// Crossplane allows six calls. If each binding of a chain asked for its Secret
		// only once the one before is ready, a long chain would need more.
		e.Require(kube.SecretRef(r.Target.Namespace, name))
	}
	return stateOf(e, r, slot, slot.Hold(r.Hold), care{})
}

func managed(e *plan.Entry, m cluster.Managed, r Request, res v1beta1.Resource) cluster.Managed {
	m.Manifest.APIVersion, m.Manifest.Kind = r.Target.APIVersion, r.Target.Kind
	m.Manifest.Metadata = kube.Meta{Name: r.Target.Name, Namespace: r.Target.Namespace, Labels: res.Labels, Annotations: res.Annotations}
	m.Gate, m.Adopt, m.PolicyStated, m.HasStatus = r.Gate, res.Adopt, res.DeletionPolicy != "", true
	m.Confined, m.Admit = r.Confined, r.Admit
	m.IfTaken = e.Advise("use another name", "name") + ", read it with " + e.Word("observeOnly") + ", or take it over with " + e.Word("adopt")
	if m.Imports = r.Import != ""; m.Imports {
		// Crossplane copies the annotation back from the XR, so an edit to it does not last.
		m.IfAbsent = reason.Problemf(notFound[r.Target.Kind], "%s does not exist: delete this claim, which has made nothing, and apply it with the right name in the annotation %s, or without that to create one", r.Target, r.Import)
	}
	return m
}

func stateOf(e *plan.Entry, r Request, slot cluster.Slot, out cluster.Outcome, c care) Service {
	s := Service{Cluster: r.Cluster, Target: r.Target, Live: out.Live, Problem: out.Problem}
	if s.Problem == nil {
		s.Problem = c.nudge.advise(cmp.Or(unready(out.Live, e.Advise), secretProblem(out), c.problem))
		s.Bindable = bindable(out.Live)
	}
	// A refused change leaves the resource where it was.
	if existing, manages := slot.Managed(); out.Live != nil || manages && !out.Declared {
		s.Target = existing
	}
	if out.Composed != nil {
		s.Holders = []usage.End{*out.Composed}
	}
	if out.Declared {
		s.Composed = out.Composed
	} else if r.Cluster != nil && !slot.In(*r.Cluster) {
		s.Cluster = nil
	}
	if s.Problem != nil {
		e.Unready(slot.Name())
	}
	return s
}

// bindable reports whether an instance works. The operator binds one whose last change failed.
// One that is being updated is waited for, as brokers refuse two operations at once.
func bindable(live *structpb.Struct) bool {
	s := statusOf(live)
	return s.ready.True() && !kube.Deleting(live) && (s.failed || s.last.True() && s.last.Current)
}

func secretProblem(out cluster.Outcome) *reason.Problem {
	if out.SecretProblem == nil || out.SecretProblem.Reason != reason.SecretNotFound || !rotating(out.Live) {
		return out.SecretProblem
	}
	return reason.Problemf(reason.RotationFailed, "%s has lost its Secret in a rotation. The old credentials still work, and copies keep them. It is tried again", kube.RefOf(out.Live))
}

// orNil leaves an empty list out. The operator's webhook does so too, so that one would never seem applied.
func orNil[T any](list []T) []T {
	if len(list) == 0 {
		return nil
	}
	return list
}

// observed returns the state of a resource that the entry only reads.
func observed(e *plan.Entry, c cluster.Cluster, q cluster.Query) Service {
	r := c.Read(e, q)
	s := Service{Cluster: &c, Target: q.Target, Live: r.Live, Problem: r.Problem}
	if s.Problem == nil {
		foreign := recovered(r.Live)
		if s.Problem, s.Bindable = cmp.Or(foreign, unready(r.Live, elsewhere)), foreign == nil && bindable(r.Live); s.Problem != nil {
			s.Problem = &reason.Problem{Reason: notReady[q.Target.Kind], Message: s.Problem.Message}
		}
	}
	if r.Live != nil {
		s.Holders = c.Holders(e, r.Live)
	}
	s.Problem = cmp.Or(s.Problem, r.SecretProblem)
	return s
}

func validateResource(res v1beta1.Resource, path *field.Path, faults *fault.List) {
	faults.Labels(path.Child("labels"), res.Labels)
	for _, key := range slices.Sorted(maps.Keys(res.Annotations)) {
		at := fault.Key(path.Child("annotations"), key)
		switch {
		case !faults.AnnotationKey(at, key):
		case key == AnnotationForceRotate:
			faults.Add(at, "the operator removes this annotation after use, so declaring it would rotate for ever: remove it, and use rotate, or set it once with kubectl annotate")
		case strings.HasPrefix(key, stored.Prefix), strings.HasPrefix(key, stored.OwnerMarkPrefix):
			faults.Add(at, "is reserved for this function: use another prefix")
		}
	}
	ValidatePolicy(res.DeletionPolicy, path, faults)
	if res.Adopt && res.ObserveOnly {
		faults.Add(path.Child("adopt"), "cannot be set together with observeOnly: keep one of them")
	}
}

// ValidatePolicy checks the deletionPolicy of an entry.
func ValidatePolicy(policy v1beta1.DeletionPolicy, path *field.Path, faults *fault.List) {
	faults.Enum(path.Child("deletionPolicy"), string(policy), string(v1beta1.DeletionDelete), string(v1beta1.DeletionOrphan))
}

func validateSpec(name, externalName string, sources []v1beta1.ParametersSource, path *field.Path, faults *fault.List) {
	switch at := path.Child("externalName"); {
	case utf8.RuneCountInString(externalName) > maxExternalName:
		faults.Add(at, "the name in BTP may have %d characters: set a shorter one", maxExternalName)
	case externalName == "" && utf8.RuneCountInString(name) > maxExternalName:
		faults.Add(at, "is required, as the name in BTP may have %d characters, and the name in the cluster has more: set a shorter one here", maxExternalName)
	}
	for i, source := range sources {
		at := path.Child("parametersFrom").Index(i).Child("secretKeyRef")
		faults.Name(at.Child("name"), source.SecretKeyRef.Name)
		faults.DataKey(at.Child("key"), source.SecretKeyRef.Key)
	}
}

func validateRotation(policy *v1beta1.RotationPolicy, path *field.Path, faults *fault.List) {
	if policy == nil {
		return
	}
	if policy.Enabled == nil {
		faults.Add(path.Child("enabled"), "is required: set it to true or false")
	}
	faults.Duration(path.Child("rotationFrequency"), policy.RotationFrequency, time.Second)
	faults.Duration(path.Child("rotatedBindingTTL"), policy.RotatedBindingTTL, 0)
}
