package cluster

import (
	"cmp"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/credentials"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/object"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/usage"
)

// minLook keeps a short poll interval from making a throttled XR spin.
const minLook = 4 * time.Second

// A Query reads one resource, and perhaps a Secret that goes with it.
type Query struct {
	// Name is the composition resource name of the Object that reads.
	Name string
	// Target is never a Secret: an Object shows its target in its status.
	Target kube.Ref
	// IfAbsent is the Problem of a target that does not exist.
	IfAbsent *reason.Problem
	Secret   *SecretQuery
	// Amend, if set, may change the Object's metadata just before it is declared.
	Amend func(*kube.Manifest)
}

// A SecretQuery reads a Secret in the target's namespace.
type SecretQuery struct {
	Name string
	// Keys limits the reading to these. Nil reads all.
	Keys []string
	// MirrorNamespace is where the control plane holds a remote Secret's data.
	MirrorNamespace string
	// OnlyExistence leaves the data where it is.
	OnlyExistence bool
}

// A Reading is the answer to a Query.
type Reading struct {
	// Live is the target as last seen. It is current unless Problem is set.
	Live    *structpb.Struct
	Problem *reason.Problem

	// Data is the Secret's content, unless either Problem is set.
	Data          credentials.Data
	SecretProblem *reason.Problem
}

// Expect notes that the input takes a resource to exist in the cluster.
func (c Cluster) Expect(e *plan.Entry, what plan.Expectation) {
	what.Via = c.config()
	e.Expect(what)
}

// Read answers a Query, or says why it cannot yet.
func (c Cluster) Read(e *plan.Entry, q Query) Reading {
	if q.IfAbsent != nil {
		c.Expect(e, plan.Expectation{Ref: q.Target, Else: q.IfAbsent.Reason})
	}
	if q.Secret != nil && q.Secret.Keys != nil {
		c.Expect(e, plan.Expectation{Ref: kube.SecretRef(q.Target.Namespace, q.Secret.Name), Else: reason.KeyNotFound, Keys: q.Secret.Keys})
	}
	if c.Local() {
		return readLocal(e, q)
	}

	spec := object.Observing(c.config(), kube.NewManifest(q.Target))
	// To watch ConfigMaps would take the right to list every one in the cluster.
	spec.Watch = q.Target.Kind != "ConfigMap"
	if q.Secret != nil {
		q.addSecret(&spec, e)
		// A rotation must arrive within one poll interval. That has to cover the
		// provider's poll, its jitter of a tenth, and the wait of a throttled XR.
		within := max(c.poll/4, minLook)
		e.LookWithin = min(cmp.Or(e.LookWithin, within), within)
		c.poll = c.poll * 2 / 3
		c.poll -= c.poll % (100 * time.Millisecond)
	}
	m := c.objectWith(spec, e.XR.Namespaced())
	if q.Amend != nil {
		q.Amend(&m)
	}
	if reader := e.Declare(q.Name, m); c.shares() {
		// A deleted KymaCluster can take back only a ProviderConfig whose delete was refused.
		e.Shared().Use(reader, c.holder)
	}

	if o := objectNamed(e, q.Name); o.AimsAt(c.connection, q.Target) {
		return q.answer(e, o)
	}
	return Reading{Problem: looking(q.Target)}
}

func (q Query) answer(e *plan.Entry, o object.Object) Reading {
	r := Reading{Live: o.Live}
	switch {
	case o.TargetIsAbsent():
		r.Problem = q.IfAbsent
	case !e.Applied(q.Name) || !o.Synced.Current:
		r.Problem = looking(q.Target)
	case q.Secret != nil && o.SecretIsAbsent():
		r.SecretProblem = secretAbsent(q.Target.Namespace, q.Secret.Name)
	case q.Secret != nil && o.KeyIsAbsent():
		r.SecretProblem = reason.Problemf(reason.KeyNotFound, "Secret %s/%s is empty or lacks a listed key (%s): correct the list", q.Target.Namespace, q.Secret.Name, reason.Quote(o.Synced.Message))
	case o.Synced.Failed():
		r.Problem = o.Failure()
	case o.Live == nil || !o.Synced.True():
		r.Problem = looking(q.Target)
	case q.Secret != nil && !q.Secret.OnlyExistence:
		r.Data, r.SecretProblem = object.Mirrored(e.Observed(q.Name).ConnectionDetails, q.Secret.Name, q.Secret.Keys)
	}
	return r
}

func (q Query) addSecret(spec *object.Spec, e *plan.Entry) {
	secret := kube.SecretRef(q.Target.Namespace, q.Secret.Name)
	if q.Secret.OnlyExistence {
		spec.RequireSecret(secret)
		return
	}
	mirror := kube.SecretRef(cmp.Or(q.Secret.MirrorNamespace, e.XR.SecretNamespace()), e.XR.ChildName(q.Name))
	spec.MirrorSecret(secret, q.Secret.Keys, mirror, e.XR.Namespaced())
	// Crossplane watches what is required, so a rotation arrives at once.
	e.Require(mirror)
}

func looking(target kube.Ref) *reason.Problem {
	return reason.Problemf(reason.Provisioning, "waits for provider-kubernetes to look at %s", target)
}

// LastSeen returns what the Object of that name knows of target, however old,
// and the name of the Secret that it reads.
func (c Cluster) LastSeen(e *plan.Entry, name string, target kube.Ref) (live *structpb.Struct, secret string) {
	if c.Local() {
		live, _ = e.Require(target)
		return live, ""
	}
	if o := objectNamed(e, name); o.AimsAt(c.connection, target) {
		return o.Live, o.SecretName()
	}
	return nil, ""
}

func readLocal(e *plan.Entry, q Query) Reading {
	var r Reading
	var fetched bool
	switch r.Live, fetched = e.Require(q.Target); {
	case !fetched:
		r.Problem = plan.Fetching(q.Target)
	case r.Live == nil:
		r.Problem = q.IfAbsent
	}
	if q.Secret != nil {
		r.Data, r.SecretProblem = readLocalSecret(e, kube.SecretRef(q.Target.Namespace, q.Secret.Name))
	}
	return r
}

func readLocalSecret(e *plan.Entry, secret kube.Ref) (credentials.Data, *reason.Problem) {
	switch body, fetched := e.Require(secret); {
	case !fetched:
		return nil, plan.Fetching(secret)
	case body == nil:
		return nil, secretAbsent(secret.Namespace, secret.Name)
	default:
		return credentials.FromSecret(body), nil
	}
}

func secretAbsent(namespace, name string) *reason.Problem {
	return reason.Problemf(reason.SecretNotFound, "Secret %s/%s does not exist: the BTP operator writes it, so check the operator if this lasts", namespace, name)
}

// Holders returns the composed resources through which any XR manages a
// resource that this entry only reads, so that a Usage can protect it.
func (c Cluster) Holders(e *plan.Entry, live *structpb.Struct) (holders []usage.End) {
	target := kube.RefOf(live)
	if c.Local() {
		if stored.EntryOf(live) != "" {
			holders = append(holders, usage.End{Name: target.Name, Ref: target})
		}
		return holders
	}
	for _, owner := range stored.OwnersOf(live) {
		objects, _ := e.XR.Search().Objects(e, owner, target, live)
		for _, body := range objects {
			// One XR may have a resource of this name in several clusters.
			if o := object.Parse(body); o.Manages() && kube.UID(o.Live) == kube.UID(live) {
				holders = append(holders, usage.End{Name: target.Name, Ref: kube.RefOf(body)})
			}
		}
	}
	return holders
}
