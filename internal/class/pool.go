package class

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/functionkyma/function-kyma/apis/v1alpha1"
	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/usage"
	"github.com/functionkyma/function-kyma/internal/wire"
)

const kindSecret = "Secret"

// Crossplane can only list whole resources, so each draw is sent all of a pool.
const (
	maxMembers   = 500
	maxPoolBytes = 8 << 20
)

var poolAdvice = fmt.Sprintf("a pool may have %d members, and all that its namespace and matchLabels select may take %d MiB: narrow those, or split it into several classes", maxMembers, maxPoolBytes>>20)

func validatePool(pool v1alpha1.Pool, faults *fault.List) {
	path := specPath.Child("pool")
	faults.Namespace(path.Child("namespace"), pool.Namespace)
	byLabels, err := metav1.LabelSelectorAsSelector(pool.LabelSelector)
	if err != nil {
		faults.Add(path.Child("labelSelector"), "is not a valid label selector: %s", err)
	}
	if _, err := fields.ParseSelector(pool.FieldSelector); err != nil {
		faults.Add(path.Child("fieldSelector"), "is not a list such as type=example.org/db,metadata.name!=spare: %s", err)
	}
	if err == nil && (pool.LabelSelector == nil || byLabels.Empty()) && pool.FieldSelector == "" {
		faults.Add(path.Child("labelSelector"), "is required: without a selector, every resource of the kind would be handed out")
	}
}

// Draw gets the claim a member of the pool, and notes it in the terms.
//
// A member is taken by composing a ConfigMap that is named after it. The API
// server lets only one XR control that, and only that XR observes it. So lists,
// which may be stale, merely choose what to try; what is observed decides.
func Draw(e *plan.Entry, t *Terms) (Source, *reason.Problem) {
	holder := map[string]string{stored.LabelPoolHolder: stored.Digest(e.XR.Name, e.XR.UID)}
	own, _ := e.RequireAll(e.XR.SystemConfigMaps(), holder)

	lock := heldLock(e, t.Member)
	if lock == nil && t.Member != nil {
		// The claim must never move to another member, whatever became of its lock.
		return Source{}, retake(e, *t, holder)
	}
	if lock == nil {
		return Source{}, try(e, *t, own, holder)
	}
	member := memberOf(lock.Body)
	t.Member = &member

	// A stale reconcile can take a second lock and lose track of it. Once it is
	// observed again, leaving it out deletes it.
	for _, other := range own {
		if e.Observed(kube.RefOf(other).Name) == nil && !kube.Deleting(other) {
			declareLock(e, memberOf(other), holder)
		}
	}

	source := Source{Resource: member, Holder: new(declareLock(e, member, holder))}
	if member.GroupKind() == kindSecret {
		source.Secret = member
		return source, nil
	}
	body, problem := e.Fetch(member, ResourceNotReady, "restore it, or delete the claim to get another member, without this one's data")
	if secret := secretOf(body, e.XR.System); secret.Name != "" {
		source.Secret = secret
		return source, nil
	}
	return source, cmp.Or(problem, reason.Problemf(ResourceNotReady, "%s names no Secret in status.binding.name", member))
}

func memberOf(lock *structpb.Struct) kube.Ref { return wire.Read[kube.Ref](wire.Struct(lock, "data")) }

// heldLock returns the observed lock on a member or, given none, the first.
func heldLock(e *plan.Entry, member *kube.Ref) *inventory.Item {
	for _, r := range e.Own() {
		if r.IsLock() && (member == nil || r.Name == stored.PoolLock(*member)) {
			return e.ObservedAs(r.Name, e.XR.SystemConfigMaps())
		}
	}
	return nil
}

func declareLock(e *plan.Entry, member kube.Ref, holder map[string]string) usage.End {
	m := kube.NewManifest(kube.ConfigMapRef(e.XR.System, stored.PoolLock(member)))
	m.Metadata.Labels = map[string]string{stored.LabelPoolLock: "true", stored.LabelPoolHolder: holder[stored.LabelPoolHolder]}
	m.Data = member
	lock := e.Declare(m.Metadata.Name, m)
	// Crossplane replays a delete late and by name, and would hit the next claim's lock.
	lock.NoReplay = true
	return lock
}

func retake(e *plan.Entry, t Terms, holder map[string]string) *reason.Problem {
	declareLock(e, *t.Member, holder)
	return reason.Problemf(ResourceNotReady, "has lost its lock on %s, and tries to take it again: if another claim has it, delete the one of the two that can do without its data", t.Member)
}

// try composes the lock of a member that looks free.
func try(e *plan.Entry, t Terms, own []*structpb.Struct, holder map[string]string) *reason.Problem {
	members, problem := membersOf(e.Plan, t.Offer)
	locks, fetched := e.RequireAll(e.XR.SystemConfigMaps(), map[string]string{stored.LabelPoolLock: "true"})
	if problem != nil || !fetched {
		return cmp.Or(problem, listing())
	}
	taken := map[string]bool{}
	for _, lock := range locks {
		taken[kube.RefOf(lock).Name] = true
	}
	free := slices.DeleteFunc(slices.Clone(members), func(m kube.Ref) bool { return taken[stored.PoolLock(m)] })
	if len(own) > 0 {
		free = []kube.Ref{memberOf(own[0])}
	}
	if len(free) == 0 {
		return reason.Problemf(NoClaimableInstances, "none of the pool's %d members is free: wait for one, or ask the platform team for more", len(members))
	}

	// Each claim has an order of its own, so that few try the same member.
	rank := func(m kube.Ref) string { return stored.Digest(e.XR.Owner, m.Key()) }
	declareLock(e, slices.MinFunc(free, func(a, b kube.Ref) int { return cmp.Compare(rank(a), rank(b)) }), holder)
	return reason.Problemf(ResourceNotReady, "tries to take a member of the pool")
}

func listing() *reason.Problem {
	return reason.Problemf(reason.Waiting, "waits for Crossplane to list the pool")
}

func membersOf(p *plan.Plan, o Offer) (members []kube.Ref, _ *reason.Problem) {
	selector := cmp.Or(o.Pool.LabelSelector, &metav1.LabelSelector{})
	byLabels, labelErr := metav1.LabelSelectorAsSelector(selector)
	byFields, fieldErr := fields.ParseSelector(o.Pool.FieldSelector)
	if labelErr != nil || fieldErr != nil {
		return nil, nil // The class says so itself.
	}
	all, fetched := p.RequireAll(o.kind().At(o.Pool.Namespace, ""), selector.MatchLabels)
	if !fetched {
		return nil, listing()
	}
	size := 0
	for _, body := range all {
		size += proto.Size(body)
		has := wire.Read[map[string]string](wire.Struct(body, "metadata", "labels"))
		usable := o.Type.Kind == kindSecret && len(wire.Struct(body, "data").GetFields()) > 0 || secretOf(body, "").Name != ""
		if usable && !deliveredByTeam(body) && !kube.Deleting(body) && byLabels.Matches(labels.Set(has)) && byFields.Matches(fieldsOf{body}) {
			members = append(members, kube.RefOf(body))
		}
	}
	if len(members) > maxMembers || size > maxPoolBytes {
		return nil, reason.Problemf(PoolTooLarge, "%s", poolAdvice)
	}
	return members, nil
}

// deliveredByTeam is true of a team's copy. The team chooses its labels, and could so join any pool.
func deliveredByTeam(body *structpb.Struct) bool {
	xr, _ := kube.Controller(body)
	return stored.EntryOf(body) != "" && (kube.Label(body, kube.LabelClaimNamespace) != "" || stored.IsNamespacedKind(kube.Ref{APIVersion: xr.APIVersion}))
}

// fieldsOf shows any field of a resource to a field selector.
type fieldsOf struct{ body *structpb.Struct }

func (f fieldsOf) Has(path string) bool { return f.Get(path) != "" }

func (f fieldsOf) Get(path string) string {
	v := wire.Get(f.body, strings.Split(path, ".")...)
	if wire.Absent(v) {
		return ""
	}
	if n, ok := v.GetKind().(*structpb.Value_NumberValue); ok {
		return strconv.FormatFloat(n.NumberValue, 'f', -1, 64)
	}
	return fmt.Sprint(v.AsInterface())
}
