package delivery

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"google.golang.org/protobuf/types/known/structpb"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/cluster"
	"github.com/functionkyma/function-kyma/internal/credentials"
	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// copy declares the Secret or the ConfigMap, in each cluster that gets one.
func (d *delivery) copy() *reason.Problem {
	var target v1beta1.Target
	var m kube.Manifest
	var path *field.Path
	switch {
	case d.in.Secret != nil:
		target, path, m = d.in.Secret.Target, d.e.Path.Child("secret"), secret(d.data)
		if d.in.Secret.ServiceBinding && d.data != nil {
			m = d.serviceBinding()
		}
	case d.in.ConfigMap != nil:
		for _, key := range d.data.Keys() {
			if problem := d.plain(key, d.data[key]); problem != nil {
				d.report(d.e, problem)
				d.data, d.paths = nil, nil
				break
			}
		}
		target, path, m = *d.in.ConfigMap, d.e.Path.Child("configMap"), configMap(d.data)
	default:
		return nil
	}
	m.Metadata = kube.Meta{Name: target.Name, Namespace: d.namespace(target), Labels: target.Labels, Annotations: target.Annotations}
	if target.ClusterSelector != nil {
		return d.spread(target.ClusterSelector, m, path)
	}

	var problem *reason.Problem
	if d.to, problem = d.Connect(target.Cluster); problem != nil {
		d.lagging = true
		return problem
	}
	current, problem := d.place(d.e, d.Aim, d.to, m, path)
	d.lagging = !current
	return problem
}

// spread places a copy in each cluster that matches, as a part of the entry.
func (d *delivery) spread(selector *metav1.LabelSelector, m kube.Manifest, path *field.Path) *reason.Problem {
	registered, problem := Select(d.e.Plan, selector)
	if problem != nil {
		return problem
	}
	if d.Aim.Cluster.Certainty == lifecycle.Sure {
		// The parts name all that the entry means. So a cluster that has left loses its
		// copy, even while the source is missing.
		d.e.Aim(lifecycle.Aim{})
	}
	// A selector that has lost a label matches more clusters, so a guess adds none.
	closed := d.Aim.Cluster.Certainty != lifecycle.Sure && hasCopy(d.e)
	reached := map[string]bool{}
	for _, body := range registered {
		part, current := d.e.Part(kube.RefOf(body).Name), false
		part.Aim(d.Aim.InUnknownCluster())
		c, problem := d.reach(body, m.Ref(), path)
		switch {
		case problem != nil:
		case closed && !hasCopy(part):
			problem = part.Guess()
		case reached[c.ID()]:
			// Two KymaClusters register one connection.
			part.Aim(lifecycle.Aim{})
			current = true
		case d.Occupant(c, m.Ref()) != "":
			// Not a fault: a cluster that joins must not stop the whole XR.
			problem = reason.Problemf(reason.AlreadyExists, "%s is also the target of %s, so it is left alone: deliver under another name, or narrow clusterSelector", m.Ref(), d.Occupant(c, m.Ref()))
		default:
			reached[c.ID()] = true
			current, problem = d.place(part, d.Aim, c, m, path)
		}
		if d.report(part, problem); current && d.Waiting == nil {
			part.Finish()
		}
	}
	return nil
}

func hasCopy(e *plan.Entry) bool {
	return slices.ContainsFunc(e.Own(), func(item *inventory.Item) bool { return item.Role == lifecycle.Copy })
}

func (d *delivery) reach(kymaCluster *structpb.Struct, target kube.Ref, path *field.Path) (cluster.Cluster, *reason.Problem) {
	if d.Admit != nil {
		if problem := d.Admit(path, kube.RefOf(kymaCluster).Name, target.Namespace); problem != nil {
			return cluster.Cluster{}, problem
		}
	}
	return d.Reach(kymaCluster)
}

func (d *delivery) namespace(t v1beta1.Target) string {
	return cmp.Or(t.Namespace, d.e.XR.HomeNamespace())
}

// Select returns the KymaClusters that a valid selector matches.
func Select(p *plan.Plan, selector *metav1.LabelSelector) ([]*structpb.Struct, *reason.Problem) {
	all, fetched := p.RequireAll(cluster.KymaCluster, selector.MatchLabels)
	if !fetched {
		return nil, reason.Problemf(reason.Waiting, "waits for Crossplane to list the KymaClusters")
	}
	matcher, err := metav1.LabelSelectorAsSelector(selector)
	if err != nil {
		return nil, reason.Problemf(reason.InvalidInput, "clusterSelector is not valid: %s", err)
	}
	var matched []*structpb.Struct
	for _, body := range all {
		if matcher.Matches(labels.Set(wire.Read[map[string]string](wire.Struct(body, "metadata", "labels")))) {
			matched = append(matched, body)
		}
	}
	return matched, nil
}

// place declares one copy, or holds it while there is no data, and reports
// whether it has the data. One with another name is another resource, and the
// old one is retired once this is ready.
func (d *delivery) place(e *plan.Entry, aim lifecycle.Aim, c cluster.Cluster, m kube.Manifest, path *field.Path) (current bool, problem *reason.Problem) {
	target := m.Ref()
	aim.Cluster.Value = c.ID()
	e.Aim(aim)
	if xr := e.XR; c.Local() && xr.Namespaced() && target.Namespace != xr.Namespace {
		return false, reason.Problemf(reason.NotGranted, "a namespaced composite resource cannot write %s: deliver to its own namespace", target)
	}
	if problem := d.Occupy(c, target, path); problem != nil {
		return false, problem
	}
	slot := c.Find(e, stored.Variant(e.ID, target.Key()), target)
	out := d.fill(slot, c, m)
	if out.Composed != nil {
		d.copies = append(d.copies, *out.Composed)
		e.Use(*out.Composed, d.Uses...)
		if out.Declared || slot.In(c) {
			e.Use(*out.Composed, c.Needs()...)
		}
	}
	if updating(out, e.Observed(slot.Name())) {
		// A rotation must not make the XR unready.
		return false, nil
	}
	return out.Declared && out.Problem == nil, out.Problem
}

func (d *delivery) fill(slot cluster.Slot, c cluster.Cluster, m kube.Manifest) cluster.Outcome {
	switch target := m.Ref(); {
	case d.data == nil:
		return slot.Hold(nil)
	case d.KeysGuess != nil && d.changesKeys(d.e.Observed(slot.Name()), m):
		// Without keys, all are delivered. A missing value must not hand out a password.
		return slot.Hold(d.KeysGuess)
	case target.Kind == "Secret" && !c.Local() && !d.in.AllowPlaintext:
		return slot.Hold(reason.Problemf(reason.PlaintextNotAllowed, "%s would go to another cluster through an Object, which shows its data: bind in that namespace and name whole keys, or set allowPlaintext: true", target))
	}
	if was := wire.String(slot.Live(), "type"); was != "" {
		m.Type = was // Kubernetes does not let it change.
	}
	return slot.Manage(c, cluster.Managed{Manifest: m, Gate: d.Waiting, IfTaken: "deliver under another name, or delete it if what it holds may be lost"})
}

// changesKeys reports whether m differs in its keys or its kind from the copy that it is
// to update. If there is none, it is held against all the delivery's other copies.
func (d *delivery) changesKeys(existing *inventory.Item, m kube.Manifest) bool {
	keys := d.keysOf(wire.Encode(m))
	differs := func(item *inventory.Item) bool {
		return item.Role == lifecycle.Copy && (item.Target.Kind != m.Kind || !slices.Equal(d.keysOf(item.Declared), keys))
	}
	if existing != nil {
		return differs(existing)
	}
	return slices.ContainsFunc(d.e.Own(), differs)
}

// keysOf returns the sorted keys of a Secret or a ConfigMap, but for those that serviceBinding adds anyway.
func (d *delivery) keysOf(body *structpb.Struct) []string {
	keys := slices.Concat(wire.Keys(wire.Struct(body, "data")), wire.Keys(wire.Struct(body, "binaryData")))
	if d.in.Secret != nil && d.in.Secret.ServiceBinding {
		keys = slices.DeleteFunc(keys, func(key string) bool { return key == metadataKey || slices.Contains(searchKeys, key) })
	}
	return slices.Sorted(slices.Values(keys))
}

// updating reports whether new content is on its way to a copy that was fine.
func updating(out cluster.Outcome, item *inventory.Item) bool {
	return out.Declared && out.Live != nil && out.Problem != nil && out.Problem.Reason == reason.Provisioning && item.Object.Synced.Status != "False"
}

func secret(data credentials.Data) kube.Manifest {
	m := kube.NewManifest(kube.SecretRef("", ""))
	m.Type, m.Data = "Opaque", data.Encoded()
	return m
}

func configMap(data credentials.Data) kube.Manifest {
	text, binary := map[string]string{}, credentials.Data{}
	for key, value := range data {
		if utf8.Valid(value) {
			text[key] = string(value)
		} else {
			binary[key] = value
		}
	}
	m := kube.NewManifest(kube.ConfigMapRef("", ""))
	if len(text) > 0 {
		m.Data = text
	}
	if len(binary) > 0 {
		m.BinaryData = binary.Encoded()
	}
	return m
}
