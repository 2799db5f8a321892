// Package sim plays Crossplane, provider-kubernetes, the BTP operator and
// provider-hana in memory, round after round. It is for tests that try more
// cases than a real control plane has time for; test/e2e has the real thing.
package sim

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"
)

// Canary is part of every credential that the operator hands out.
const Canary = "not-a-real-secret"

// ClusterID is the CLUSTER_ID of the clusters that a World starts with.
const ClusterID = "8a3d5c1e-27b4-4f60-9c0d-5e1f2a3b4c5d"

// ResourceName is the path of a composed resource's composition resource name.
const ResourceName = "metadata.annotations[crossplane.io/composition-resource-name]"

const (
	maxCalls  = 6
	maxRounds = 100
)

// A Function is one pipeline step's function.
type Function func(context.Context, *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error)

// A Step is a pipeline step.
type Step struct {
	Function Function
	Input    Object
}

// Desire returns a step that desires these resources, as a template would.
func Desire(resources map[string]Object) Step {
	return Step{Function: func(_ context.Context, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
		desired := &fnv1.State{Composite: req.GetDesired().GetComposite(), Resources: map[string]*fnv1.Resource{}}
		maps.Copy(desired.Resources, req.GetDesired().GetResources())
		for name, r := range resources {
			desired.Resources[name] = &fnv1.Resource{Resource: r.Struct(), Ready: fnv1.Ready_READY_TRUE}
		}
		return &fnv1.RunFunctionResponse{Desired: desired, Context: req.GetContext()}, nil
	}}
}

// A World is a control plane and the clusters that it reaches.
type World struct {
	Plane *Cluster
	// Kyma is where every connection leads that is not named in Others.
	Kyma *Cluster
	// Others holds further clusters, by ProviderConfig name or kubeconfig text.
	Others map[string]*Cluster
	XRs    []*XR

	// Record lists what BTP and HANA Cloud were asked to do, in order, as in
	// "create ServiceInstance shop/db".
	Record []string
	// Rejections holds the broker's message for each resource, by Key, that it
	// is to refuse.
	Rejections map[string]string
	// Stalled holds the resources, by Key, on which no controller acts.
	Stalled map[string]bool
	// Unapplied, if set, picks the desired resources whose apply fails. As with
	// an invalid one, Crossplane refers to them all the same, and applies the rest.
	Unapplied func(Object) bool
	// OnDelete, if set, is called just before the deletion of a resource begins.
	OnDelete func(*Cluster, Object)
	// Prefill gives a step's first call what it required in the last reconcile,
	// as Crossplane does from 2.4. That saves calls, and so hides a function that
	// needs too many.
	Prefill bool

	deletedXRs     map[string]bool // By UID.
	desiredConfigs map[string]bool // ProviderConfigs, by Key.
	mapped         map[string]bool
	rotations      map[string]int
}

// New returns a World with two empty clusters.
func New() *World {
	w := &World{Others: map[string]*Cluster{}, Rejections: map[string]string{}, Stalled: map[string]bool{}, mapped: map[string]bool{}, rotations: map[string]int{}}
	w.deletedXRs, w.desiredConfigs = map[string]bool{}, map[string]bool{}
	w.Plane, w.Kyma = NewCluster("plane"), NewCluster("kyma")
	return w
}

// NewCluster returns a cluster that has only the operator's ConfigMap.
func NewCluster(name string) *Cluster {
	c := &Cluster{Name: name, Objects: map[string]Object{}}
	c.Put(Object{
		"apiVersion": "v1", "kind": "ConfigMap",
		"metadata": map[string]any{"namespace": "kyma-system", "name": "sap-btp-operator-config"},
		"data":     map[string]any{"CLUSTER_ID": ClusterID},
	})
	return c
}

// An XR is a composite resource and its pipeline.
type XR struct {
	Object  Object
	Steps   []Step
	Context Object

	// Request and Response are those of the last call of the last step.
	Request  *fnv1.RunFunctionRequest
	Response *fnv1.RunFunctionResponse

	world *World
	refs  map[string]string
	// required has the requirements of each step in the last applied reconcile.
	required map[int]*fnv1.Requirements
}

// Add adds an XR to the World.
func (w *World) Add(xr Object, steps ...Step) *XR {
	x := &XR{Object: w.Plane.Put(xr), Steps: steps, world: w, refs: map[string]string{}}
	for w.deletedXRs[x.Object.Text("metadata.uid")] {
		// It has the name of a deleted XR, and must not pass for that one.
		x.Object.Set("metadata.uid", guid(x.Object.Text("metadata.uid")))
	}
	w.XRs = append(w.XRs, x)
	return x
}

// Forget removes an XR and what it composed, and leaves all that those manage.
func (w *World) Forget(x *XR) {
	for _, k := range x.refs {
		delete(w.Plane.Objects, k)
	}
	delete(w.Plane.Objects, x.Object.Key())
	w.XRs = slices.DeleteFunc(w.XRs, func(other *XR) bool { return other == x })
}

// Round reconciles every XR once, and then lets every controller act once.
func (w *World) Round() error {
	for _, x := range w.XRs {
		if err := x.Reconcile(); err != nil {
			return err
		}
	}
	w.Act()
	return nil
}

// Settle plays rounds until one changes nothing.
func (w *World) Settle() error {
	w.Changes()
	for range maxRounds {
		if err := w.Round(); err != nil {
			return err
		}
		if written, removed := w.Changes(); len(written)+removed == 0 {
			return nil
		}
	}
	return errors.New("the state never settles")
}

// Clusters lists every cluster, the control plane first.
func (w *World) Clusters() []*Cluster {
	all := []*Cluster{w.Plane, w.Kyma}
	for _, name := range slices.Sorted(maps.Keys(w.Others)) {
		if !slices.Contains(all, w.Others[name]) {
			all = append(all, w.Others[name])
		}
	}
	return all
}

// Changes returns the objects that are new or different since its last call,
// in no order, and the number of those that are gone.
func (w *World) Changes() (written []Object, removed int) {
	for _, c := range w.Clusters() {
		if c.seen == nil {
			c.seen = map[string]*structpb.Struct{}
		}
		for k, o := range c.Objects {
			if s := c.view(k, o); s != c.seen[k] {
				c.seen[k], written = s, append(written, o)
			}
		}
		removed += len(c.seen) - len(c.Objects)
		maps.DeleteFunc(c.seen, func(k string, _ *structpb.Struct) bool { return c.Objects[k] == nil })
	}
	return written, removed
}

// Composed returns the XR's composed resources, by the composition resource name
// in their annotation. Of two that have the same, Crossplane sees the later.
func (x *XR) Composed() map[string]Object {
	order := func(o Object) string { return o.Text("apiVersion") + o.Text("kind") + o.Text("metadata.name") }
	composed := map[string]Object{}
	for _, k := range x.refs {
		o := x.world.Plane.Objects[k]
		if o == nil || controller(o) != x.Object.Text("metadata.uid") {
			continue
		}
		if name := o.Text(ResourceName); composed[name] == nil || order(o) > order(composed[name]) {
			composed[name] = o
		}
	}
	return composed
}

func controller(o Object) string {
	for _, owner := range o.List("metadata.ownerReferences") {
		if owner["controller"] == true {
			return owner.Text("uid")
		}
	}
	return ""
}

// Ready reports whether Crossplane would call the XR ready.
func (x *XR) Ready() bool { return x.Object.Condition("Ready").Text("status") == "True" }

// Why returns the reason and the message of ServicesReady.
func (x *XR) Why() (reason, message string) {
	c := x.Object.Condition("ServicesReady")
	return c.Text("reason"), c.Text("message")
}

// Reconcile runs the pipeline and applies its result. A fatal result is no
// error: it changes nothing but the conditions.
func (x *XR) Reconcile() error {
	plane, composed := x.world.Plane, x.Composed()
	observed := &fnv1.State{Composite: &fnv1.Resource{Resource: x.Object.Struct()}, Resources: map[string]*fnv1.Resource{}}
	for name, o := range composed {
		observed.Resources[name] = &fnv1.Resource{Resource: plane.view(o.Key(), o)}
		if o.Get("spec.writeConnectionSecretToRef") == nil {
			continue
		}
		if secret := plane.Objects[connectionSecret(o).Key()]; secret != nil {
			observed.Resources[name].ConnectionDetails = secret.Data()
		}
	}

	x.Response = &fnv1.RunFunctionResponse{Desired: &fnv1.State{}, Context: x.Context.Struct()}
	var conditions []*fnv1.Condition
	fatal := false
	required := map[int]*fnv1.Requirements{}
	for i, step := range x.Steps {
		x.Request = &fnv1.RunFunctionRequest{Observed: observed, Desired: x.Response.GetDesired(), Context: x.Response.GetContext()}
		if step.Input != nil {
			x.Request.Input = step.Input.Struct()
		}
		if x.world.Prefill {
			x.Request.RequiredResources = x.world.fetchAll(x.required[i], nil)
		}
		if err := x.call(step.Function); err != nil {
			return err
		}
		required[i] = x.Response.GetRequirements()
		conditions = append(conditions, x.Response.GetConditions()...)
		if fatal = Fatal(x.Response) != ""; fatal {
			break
		}
	}
	for _, c := range conditions {
		x.Object.SetCondition(c.GetType(), c.GetStatus() == fnv1.Status_STATUS_CONDITION_TRUE, c.GetReason(), c.GetMessage())
	}
	if fatal {
		return nil
	}
	if err := x.apply(composed, x.Response.GetDesired()); err != nil {
		return err
	}
	x.required = required
	return nil
}

// Fatal returns the message of a response's fatal result, or "".
func Fatal(rsp *fnv1.RunFunctionResponse) string {
	for _, r := range rsp.GetResults() {
		if r.GetSeverity() == fnv1.Severity_SEVERITY_FATAL {
			return r.GetMessage()
		}
	}
	return ""
}

func (x *XR) call(f Function) error {
	var before *fnv1.Requirements
	prefilled := x.Request.GetRequiredResources()
	for call := range maxCalls {
		rsp, err := f(context.Background(), x.Request)
		if err != nil {
			return err
		}
		if x.Response = rsp; Fatal(rsp) != "" || proto.Equal(before, rsp.GetRequirements()) {
			return nil
		}
		before = rsp.GetRequirements()
		answers := x.world.fetchAll(before, prefilled)
		if call == 0 && x.world.Prefill && maps.EqualFunc(prefilled, answers, sameAnswer) {
			return nil
		}
		x.Request = &fnv1.RunFunctionRequest{
			Observed: x.Request.GetObserved(), Desired: x.Request.GetDesired(), Input: x.Request.GetInput(), Context: rsp.GetContext(),
			RequiredResources: answers,
		}
	}
	return errors.New("the requirements never settle")
}

// sameAnswer can compare pointers, as a resource that is unchanged keeps its view.
func sameAnswer(a, b *fnv1.Resources) bool {
	return slices.EqualFunc(a.GetItems(), b.GetItems(), func(a, b *fnv1.Resource) bool { return a.GetResource() == b.GetResource() })
}

// fetchAll answers requirements. What was prefilled stays, required or not.
func (w *World) fetchAll(r *fnv1.Requirements, prefilled map[string]*fnv1.Resources) map[string]*fnv1.Resources {
	answers := map[string]*fnv1.Resources{}
	maps.Copy(answers, prefilled)
	for name, selector := range r.GetResources() {
		answers[name] = w.fetch(selector)
	}
	return answers
}

func (w *World) fetch(s *fnv1.ResourceSelector) *fnv1.Resources {
	found := &fnv1.Resources{}
	for _, o := range w.Plane.All(s.GetKind()) {
		namespace := o.Text("metadata.namespace")
		matches := o.Text("apiVersion") == s.GetApiVersion() && (namespace == "" || s.GetNamespace() == "" || namespace == s.GetNamespace())
		if s.GetMatchLabels() == nil {
			matches = matches && o.Text("metadata.name") == s.GetMatchName()
		}
		for k, v := range s.GetMatchLabels().GetLabels() {
			matches = matches && o.Map("metadata.labels")[k] == v
		}
		if matches {
			found.Items = append(found.Items, &fnv1.Resource{Resource: w.Plane.view(o.Key(), o)})
		}
	}
	return found
}

func (x *XR) apply(composed map[string]Object, desired *fnv1.State) error {
	plane := x.world.Plane
	for _, name := range slices.Sorted(maps.Keys(composed)) {
		if desired.GetResources()[name] != nil {
			continue
		}
		composed[name].Set(compositeLabel, nil)
		if err := x.world.delete(plane, composed[name], foreground); err != nil {
			return err
		}
	}

	x.refs = map[string]string{}
	ready := desired.GetComposite().GetReady() != fnv1.Ready_READY_FALSE
	for _, name := range slices.Sorted(maps.Keys(desired.GetResources())) {
		r := desired.GetResources()[name]
		o, err := x.render(name, r.GetResource(), composed[name])
		if err != nil {
			return err
		}
		x.refs[name], ready = o.Key(), ready && r.GetReady() == fnv1.Ready_READY_TRUE
		if o.Text("kind") == "ProviderConfig" {
			x.world.desiredConfigs[x.refs[name]] = true
		}
		if x.world.Unapplied != nil && x.world.Unapplied(o) {
			continue
		}
		if live := plane.Objects[x.refs[name]]; live == nil || slices.Contains([]string{"", controller(o)}, controller(live)) {
			plane.apply(o)
		}
	}

	status := Object(desired.GetComposite().GetResource().AsMap()).Map("status")
	conditions := x.Object.Get("status.conditions")
	x.Object.Set("status", status)
	x.Object.Set("status.conditions", conditions)
	x.Object.SetCondition("Ready", ready, map[bool]string{true: "Available", false: "Creating"}[ready], "")
	return nil
}

func (x *XR) render(name string, body *structpb.Struct, observed Object) (Object, error) {
	o := Object(body.AsMap())
	if observed != nil {
		o.Set("metadata.name", observed.Get("metadata.name"))
		o.Set("metadata.namespace", observed.Get("metadata.namespace"))
	}
	if o.Text("metadata.name") == "" {
		o.Set("metadata.name", x.Object.Text("metadata.name")+"-"+guid(x.Object.Text("metadata.uid"), name)[:8])
	}
	if namespace := x.Object.Text("metadata.namespace"); namespace != "" {
		if o.Text("kind") == "InstanceMapping" || o.Text("kind") == "ClusterUsage" || strings.HasPrefix(o.Text("apiVersion"), "kubernetes.crossplane.io/") {
			return nil, fmt.Errorf("a namespaced XR cannot compose %s", o.Key())
		}
		o.Set("metadata.namespace", namespace)
	}
	o.Set(ResourceName, name)
	o.Set(compositeLabel, x.Object.Text("metadata.name"))
	owners, _ := o.Get("metadata.ownerReferences").([]any)
	o.Map("metadata")["ownerReferences"] = append(owners, map[string]any{
		"apiVersion": x.Object["apiVersion"], "kind": x.Object["kind"], "controller": true,
		"name": x.Object.Text("metadata.name"), "uid": x.Object.Text("metadata.uid"),
	})
	return o, nil
}
