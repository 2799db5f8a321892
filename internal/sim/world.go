// Package sim plays Crossplane, provider-kubernetes, the BTP operator and
// provider-hana in memory, round after round. It is for kymafn, and for tests that
// try more cases than a real control plane has time for; test/e2e has the real thing.
package sim

import (
	"context"
	"errors"
	"maps"
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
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
	// Required is what the Composition has Crossplane fetch before the first call.
	Required map[string]*fnv1.ResourceSelector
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
	// Undeletable does so for deletes.
	Undeletable map[string]string
	// Stalled holds the resources, by Key, on which no controller acts.
	Stalled map[string]bool
	// Unapplied, if set, picks the desired resources whose apply fails. As with
	// an invalid one, Crossplane refers to them all the same, and applies the rest.
	Unapplied func(Object) bool
	// OnDelete, if set, is called just before the deletion of a resource begins.
	OnDelete func(*Cluster, Object)
	// OnFetch, if set, is called just before a requirement is answered.
	OnFetch func(*fnv1.ResourceSelector)
	// Route, if set, takes the place of Kyma and Others in ClusterOf.
	Route func(Object) *Cluster
	// Inert, if set, picks further resources on which no controller acts.
	Inert func(*Cluster, Object) bool
	// Pipeline, if set, returns the steps of a resource of the control plane that is an XR,
	// or nil. So an XR that an Object has made is played too.
	Pipeline func(Object) []Step
	// AnyCredentials makes HANA Cloud accept those that this World has not handed out.
	AnyCredentials bool
	// Prefill gives a step's first call what it required in the last reconcile,
	// as Crossplane does from 2.4. That saves calls, and so hides a function that
	// needs too many.
	Prefill bool

	deletedXRs     map[string]bool // By UID.
	desiredConfigs map[string]bool // ProviderConfigs, by Key.
	mapped         map[string]bool
	rotations      map[string]int
	// unclaimed holds the ID of each instance in BTP whose ServiceInstance has vanished.
	unclaimed map[string]string
}

// New returns a World with two empty clusters.
func New() *World {
	w := &World{Others: map[string]*Cluster{}, Rejections: map[string]string{}, Stalled: map[string]bool{}, mapped: map[string]bool{}, rotations: map[string]int{}}
	w.deletedXRs, w.desiredConfigs = map[string]bool{}, map[string]bool{}
	w.Undeletable, w.unclaimed = map[string]string{}, map[string]string{}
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

// composite starts to play an XR that something else has made, and ends that once it is deleted.
func (w *World) composite(o Object) {
	i := slices.IndexFunc(w.XRs, func(x *XR) bool { return x.Object.Key() == o.Key() })
	if i < 0 {
		i = len(w.XRs)
		w.Add(o, w.Pipeline(o)...)
	}
	if o.Deleting() {
		_ = w.Delete(w.XRs[i]) // It has passed the webhook already.
	}
}

// Forget removes an XR and what it composed, and leaves all that those manage.
func (w *World) Forget(x *XR) {
	for _, k := range x.refs {
		delete(w.Plane.Objects, k)
	}
	delete(w.Plane.Objects, x.Object.Key())
	w.XRs = slices.DeleteFunc(w.XRs, func(other *XR) bool { return other == x })
}

// Own makes a resource of the control plane one that the XR has composed.
func (x *XR) Own(o Object) Object {
	o = x.world.Plane.Put(o)
	if Controller(o) == "" {
		x.control(o)
	}
	o.Set(compositeLabel, x.Object.Text("metadata.name"))
	x.refs[o.Text(ResourceName)] = o.Key()
	return o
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
