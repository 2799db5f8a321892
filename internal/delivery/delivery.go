// Package delivery takes credentials to workloads: as a Secret or as values, in
// this cluster or another.
package delivery

import (
	"cmp"
	"maps"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/btp"
	"github.com/functionkyma/function-kyma/internal/cluster"
	"github.com/functionkyma/function-kyma/internal/credentials"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/usage"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// A Request holds what a delivery takes from other entries.
type Request struct {
	// Binding is the entry that the delivery names, if any.
	Binding *btp.Service
	// Waiting names the entries that the delivery depends on and are not ready.
	Waiting *reason.Problem
	// Hold, if set, is why the entry's spec is not known. What exists stays.
	Hold *reason.Problem
	// Aim is the Secret or the ConfigMap that the entry names, if any. Of its cluster,
	// only the certainty is known.
	Aim lifecycle.Aim
	// KeysGuess, if set, is why it is a guess which keys are delivered.
	KeysGuess *reason.Problem
	// Uses are the resources that must outlive whatever receives the delivery.
	Uses []usage.End

	Connect func(*v1beta1.Cluster) (cluster.Cluster, *reason.Problem)
	// Reach is Connect for a KymaCluster that a selector has matched.
	Reach func(kymaCluster *structpb.Struct) (cluster.Cluster, *reason.Problem)
	// Admit, if set, says why a cluster that a selector matches gets no copy.
	Admit func(target *field.Path, kymaCluster, namespace string) *reason.Problem
	// Occupy reserves a target, which no two entries may share.
	Occupy func(cluster.Cluster, kube.Ref, *field.Path) *reason.Problem
	// Occupant names the entry that has reserved a target, or returns "".
	Occupant func(cluster.Cluster, kube.Ref) string
	// PollInterval is the entry's, or else the input's.
	PollInterval string
}

type delivery struct {
	Request
	e  *plan.Entry
	in v1beta1.Delivery

	// origin is the source's Secret, and at the cluster that it is in.
	origin kube.Ref
	at     cluster.Cluster
	// whole is all that the source has, data what is delivered, and paths what a
	// path can reach in that. All are nil while the source is not to be had.
	whole, data, paths credentials.Data
	// root is the source's key that holds all credentials as JSON, if any.
	root string

	// to is the cluster of a target that has no selector.
	to     cluster.Cluster
	copies []usage.End
	// lagging is true until the copy that a consumer reads has the data.
	lagging bool
	unready bool
}

// Deliver declares a delivery, and reports what keeps it from being ready. It
// returns the copies.
func Deliver(e *plan.Entry, in v1beta1.Delivery, r Request) (copies []usage.End, ready bool) {
	d := &delivery{Request: r, e: e, in: in}
	e.Aim(r.Aim.InUnknownCluster())
	d.report(e, d.read())
	if r.Hold == nil {
		d.report(e, d.copy())
	}
	if in.Into != nil {
		d.report(e, d.inject())
	}
	if !d.lagging && r.Waiting == nil {
		e.Finish()
	}
	return d.copies, !d.unready
}

func (d *delivery) report(e *plan.Entry, p *reason.Problem) {
	d.unready = e.Report(p) || d.unready
}

// read fetches the source, and selects the keys.
func (d *delivery) read() *reason.Problem {
	if d.Hold != nil {
		return d.Hold
	}
	source, problem := d.source()
	if problem != nil {
		return problem
	}
	d.at.Expect(d.e, plan.Expectation{Ref: d.origin, Else: reason.KeyNotFound, Keys: d.namedKeys(), Copier: d.e.ID, Picks: d.in.Keys != nil})
	if len(source.Data) == 0 {
		return reason.Problemf(reason.KeyNotFound, "%s has no keys: check what writes it", d.origin)
	}
	whole := source.Data.Unpacked(source.Root)
	if d.Binding != nil {
		// With both set, secretKey's JSON is inside secretRootKey's.
		whole = whole.Unpacked(wire.String(d.Binding.Live, "spec", "secretKey"))
	}
	data, paths := source.Data, whole
	if d.in.Keys != nil {
		if data, problem = pick(whole, d.in.Keys); problem != nil {
			return problem
		}
		paths = data
	}
	if into := d.in.Into; into != nil {
		// A copy that lost a variable's key would keep new pods from starting.
		if _, problem = pick(paths, into.Env); problem != nil {
			return problem
		}
	}
	d.whole, d.data, d.paths, d.root = whole, data, paths, source.Root
	return nil
}

// namedKeys lists the keys and paths of the source that the entry names.
func (d *delivery) namedKeys() []string {
	if d.in.Keys != nil || d.in.Into == nil {
		return slices.Collect(maps.Values(d.in.Keys))
	}
	return slices.AppendSeq(slices.Collect(maps.Values(d.in.Into.Values)), maps.Values(d.in.Into.Env))
}

func (d *delivery) source() (btp.Credentials, *reason.Problem) {
	if ref := d.in.SecretRef; ref != nil {
		d.origin = kube.SecretRef(cmp.Or(ref.Namespace, d.e.XR.HomeNamespace(), d.e.XR.System), ref.Name)
		body, problem := d.e.Fetch(d.origin, reason.SecretNotFound, "create it, or correct secretRef")
		return btp.Credentials{Data: credentials.FromSecret(body)}, problem
	}
	binding := *d.Binding
	if binding.Cluster == nil || binding.SecretName() == "" {
		return btp.Credentials{}, cmp.Or(d.Waiting, reason.Problemf(reason.Waiting, "waits for its binding"))
	}
	d.at, d.origin = *binding.Cluster, kube.SecretRef(binding.Target.Namespace, binding.SecretName())
	binding.Cluster = new(d.at.PolledEvery(d.in.PollInterval))
	query := cluster.SecretQuery{Keys: d.in.SourceKeys, MirrorNamespace: d.in.CredentialsSecretNamespace}
	source, problem := btp.ReadCredentials(d.e, stored.BindingReader.Of(d.e.ID), binding, query, nil)
	if problem == nil && len(d.in.SourceKeys) > 0 {
		// A local Secret is read whole, and must deliver no more than a remote one.
		listed := map[string]string{}
		for _, key := range d.in.SourceKeys {
			listed[key] = key
		}
		source.Data, problem = pick(source.Data, listed)
	}
	return source, problem
}

// pick looks up the path for each name.
func pick(from credentials.Data, paths map[string]string) (credentials.Data, *reason.Problem) {
	picked := make(credentials.Data, len(paths))
	for _, name := range sorted(paths) {
		value, nearest, ok := from.Get(paths[name])
		if !ok {
			return nil, reason.Problemf(reason.KeyNotFound, "there is no key %q, but there are %s: use one of them", paths[name], nearest.Describe())
		}
		picked[name] = value
	}
	return picked, nil
}
