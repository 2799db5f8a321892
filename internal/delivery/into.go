package delivery

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/cluster"
	"github.com/functionkyma/function-kyma/internal/credentials"
	"github.com/functionkyma/function-kyma/internal/fault"
	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/object"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// A consumer is an earlier step's resource that receives credentials.
type consumer struct {
	// desired is the user's own JSON, and observed the same as it exists, or nil.
	desired, observed *fieldpath.Paved
	// prefix leads to the workload: it is empty unless that is in an Object.
	prefix   string
	workload kube.Ref
	cluster  cluster.Cluster
}

func newConsumer(xr inventory.XR, desired *structpb.Struct, observed *inventory.Item) *consumer {
	c := &consumer{desired: fieldpath.Pave(desired.AsMap()), workload: kube.RefOf(desired), cluster: cluster.Of(desired)}
	switch {
	case object.Is(c.workload):
		c.prefix, c.workload = object.ManifestPath, kube.RefOf(object.Parse(desired).Declared)
	case observed != nil:
		// Crossplane does not move a composed resource.
		c.workload.Namespace = observed.Ref.Namespace
	case xr.Namespaced():
		c.workload.Namespace = xr.Namespace
	}
	if observed != nil {
		c.observed = fieldpath.Pave(observed.Body.AsMap())
	}
	return c
}

// Injected reports whether a resource has values or variables of a delivery that
// its own step does not give it.
func Injected(p *plan.Plan, into v1beta1.Into) bool {
	c := newConsumer(p.XR, p.Earlier(into.Resource), p.Observed(into.Resource))
	for to := range into.Values {
		path := c.path(to)
		desired, _ := c.desired.GetString(path) // It is often not there.
		if last, isText := c.last(path).(string); isText && last != desired {
			return true
		}
	}
	for _, pod := range podPaths {
		for _, k := range containersOf(c.observed, c.prefix+pod) {
			if slices.ContainsFunc(c.referencesOnlyObserved(k), func(variable string) bool { return into.Env[variable] != "" }) {
				return true
			}
		}
	}
	return false
}

// path returns where a field of the workload is in the resource.
func (c *consumer) path(to string) string { return c.prefix + strings.TrimPrefix(to, c.prefix) }

// inject passes the credentials to an earlier step's resource. That is withheld
// until its first values are there, and afterwards keeps the last ones.
func (d *delivery) inject() *reason.Problem {
	name := d.in.Into.Resource
	body, observed := d.e.Earlier(name), d.e.Observed(name)
	if body == nil {
		if d.e.Withdrawn(name) {
			return reason.Problemf(reason.Waiting, "waits for another delivery into %s", name)
		}
		return reason.Problemf(reason.InputNotFound, "no earlier step desires the resource %q: %s", name, fault.Suggest(name, d.e.EarlierNames()))
	}

	c := newConsumer(d.e.XR, body, observed)
	switch at := d.e.Path.Child("into", "resource"); {
	case c.workload.Kind == "Secret":
		d.e.Faults.Add(at, "is a Secret: let the delivery make it, with secret")
	case len(d.in.Into.Env) > 0 && c.prefix != "" && kube.RefOf(body).GroupKind() != object.Kind(d.e.XR.Namespaced()).GroupKind():
		d.e.Faults.Add(at, "is an Object whose ProviderConfig this composite resource cannot use for a Secret: make it a %s Object", object.Kind(d.e.XR.Namespaced()).APIVersion)
	case stored.EntryOf(body) != "":
		d.e.Faults.Add(at, "is managed by an earlier step of this function: deliver a secret, and name that in parametersFrom")
	}

	valuesProblem, envProblem := d.setValues(c), d.setEnv(c)
	problem := cmp.Or(valuesProblem, envProblem)
	if observed == nil && (d.data == nil || d.lagging || problem != nil || d.Waiting != nil) {
		d.e.Withdraw(name)
		return cmp.Or(problem, reason.Problemf(reason.Waiting, "withholds %s until its credentials are there", name))
	}
	d.e.Amend(name, wire.Encode(c.desired.UnstructuredContent()))
	if observed != nil {
		d.e.Use(observed.End(), d.Uses...)
		if !spreads(d.in) {
			// Each of a selector's copies must be free to go.
			d.e.Use(observed.End(), d.copies...)
		}
	}
	return problem
}

func (d *delivery) setValues(c *consumer) *reason.Problem {
	wanted := d.in.Into.Values
	var values credentials.Data
	var problem *reason.Problem
	if d.data != nil {
		values, problem = pick(d.paths, wanted)
	}
	for _, to := range values.Keys() {
		if !utf8.Valid(values[to]) {
			problem = cmp.Or(problem, reason.Problemf(reason.KeyNotFound, "%q is binary, and a field holds only text: deliver it in a Secret", wanted[to]))
		}
		problem = cmp.Or(problem, d.plain(wanted[to], values[to]))
	}
	// All values move together, so a new password never meets an old host.
	for _, to := range sorted(wanted) {
		path := c.path(to)
		d.reserve("field", path, d.e.Path.Child("into", "values").Key(to))
		if d.data == nil || problem != nil {
			d.set(c, path, c.last(path))
		} else {
			d.set(c, path, string(values[to]))
		}
	}
	return problem
}

// reserve keeps two deliveries from setting the same thing in one consumer.
func (d *delivery) reserve(what, name string, by *field.Path) {
	d.report(d.e, d.Occupy(cluster.Cluster{}, kube.Ref{Kind: what, Name: name + " of " + d.in.Into.Resource}, by))
}

// last returns the value that a field has in the cluster, or nil.
func (c *consumer) last(path string) any {
	if c.observed == nil {
		return nil
	}
	v, _ := c.observed.GetValue(path) // It is not there before the first delivery.
	return v
}

func (d *delivery) set(c *consumer, path string, v any) {
	if v == nil {
		return
	}
	if err := c.desired.SetValue(path, v); err != nil {
		d.e.Faults.Add(d.e.Path.Child("into"), "cannot set %s in %s (%s): correct that path in values", path, d.in.Into.Resource, err)
	}
}
