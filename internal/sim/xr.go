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

	"github.com/functionkyma/function-kyma/internal/kube"
)

// An XR is a composite resource and its pipeline.
type XR struct {
	Object  Object
	Steps   []Step
	Context Object

	// Request and Response are those of the last call of the last step.
	Request  *fnv1.RunFunctionRequest
	Response *fnv1.RunFunctionResponse
	// Warnings lists the Warning results of all reconciles, as "<reason>: <message>".
	Warnings []string

	world *World
	refs  map[string]string
	// desired has what the last reconcile rendered, and unsynced says that an apply failed.
	desired  []Object
	unsynced bool
	// required has the requirements of each step in the last applied reconcile.
	required map[int]*fnv1.Requirements
}

// Composed returns the XR's composed resources, by the composition resource name
// in their annotation. Of two that have the same, Crossplane sees the later.
func (x *XR) Composed() map[string]Object {
	order := func(o Object) string { return o.Text("apiVersion") + o.Text("kind") + o.Text("metadata.name") }
	composed := map[string]Object{}
	for _, k := range x.refs {
		o := x.world.Plane.Objects[k]
		if o == nil || Controller(o) != x.Object.Text("metadata.uid") {
			continue
		}
		if name := o.Text(ResourceName); composed[name] == nil || order(o) > order(composed[name]) {
			composed[name] = o
		}
	}
	return composed
}

// Controller returns the UID of the owner that controls a resource, or "".
func Controller(o Object) string {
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

// Observe returns the XR and what it has composed as a function gets them.
func (x *XR) Observe(composed map[string]Object) *fnv1.State {
	plane := x.world.Plane
	observed := &fnv1.State{Composite: &fnv1.Resource{Resource: x.asObserved(composed)}, Resources: map[string]*fnv1.Resource{}}
	for name, o := range composed {
		observed.Resources[name] = &fnv1.Resource{Resource: plane.view(o.Key(), o)}
		if o.Get("spec.writeConnectionSecretToRef") == nil {
			continue
		}
		if secret := plane.Objects[ConnectionSecret(o).Key()]; secret != nil {
			observed.Resources[name].ConnectionDetails = secret.Data()
		}
	}
	return observed
}

// Reconcile runs the pipeline and applies its result. A fatal result is no
// error: it changes nothing but the conditions.
func (x *XR) Reconcile() error {
	composed := x.Composed()
	observed := x.Observe(composed)

	x.Response = &fnv1.RunFunctionResponse{Desired: &fnv1.State{}, Context: x.Context.Struct()}
	var conditions []*fnv1.Condition
	fatal := false
	required := map[int]*fnv1.Requirements{}
	for i, step := range x.Steps {
		x.Request = &fnv1.RunFunctionRequest{Observed: observed, Desired: x.Response.GetDesired(), Context: x.Response.GetContext()}
		if step.Input != nil {
			x.Request.Input = step.Input.Struct()
		}
		x.Request.RequiredResources = x.world.fetchAll(step.Required, nil)
		if x.world.Prefill {
			x.Request.RequiredResources = x.world.fetchAll(x.required[i].GetResources(), x.Request.RequiredResources)
		}
		if err := x.call(step.Function); err != nil {
			return err
		}
		required[i] = x.Response.GetRequirements()
		conditions = append(conditions, x.Response.GetConditions()...)
		x.noteWarnings()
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
		answers := x.world.fetchAll(before.GetResources(), prefilled)
		extra := x.world.fetchAll(before.GetExtraResources(), nil) //nolint:staticcheck // Other functions still use the older name.
		if call == 0 && x.world.Prefill && len(extra) == 0 && maps.EqualFunc(prefilled, answers, sameAnswer) {
			return nil
		}
		x.Request = &fnv1.RunFunctionRequest{
			Observed: x.Request.GetObserved(), Desired: x.Request.GetDesired(), Input: x.Request.GetInput(), Context: rsp.GetContext(),
			RequiredResources: answers, ExtraResources: extra,
		}
	}
	return errors.New("the requirements never settle")
}

// sameAnswer can compare pointers, as a resource that is unchanged keeps its view.
func sameAnswer(a, b *fnv1.Resources) bool {
	return slices.EqualFunc(a.GetItems(), b.GetItems(), func(a, b *fnv1.Resource) bool { return a.GetResource() == b.GetResource() })
}

// fetchAll answers requirements. What was prefilled stays, required or not.
func (w *World) fetchAll(selectors map[string]*fnv1.ResourceSelector, prefilled map[string]*fnv1.Resources) map[string]*fnv1.Resources {
	answers := map[string]*fnv1.Resources{}
	maps.Copy(answers, prefilled)
	for name, selector := range selectors {
		answers[name] = w.fetch(selector)
	}
	return answers
}

func (w *World) fetch(s *fnv1.ResourceSelector) *fnv1.Resources {
	if w.OnFetch != nil {
		w.OnFetch(s)
	}
	found := &fnv1.Resources{}
	ref := kube.Ref{APIVersion: s.GetApiVersion(), Kind: s.GetKind(), Namespace: s.GetNamespace(), Name: s.GetMatchName()}
	for _, o := range w.Plane.Select(ref, s.GetMatchLabels().GetLabels()) {
		found.Items = append(found.Items, &fnv1.Resource{Resource: w.Plane.view(o.Key(), o)})
	}
	return found
}

// A RefusedDelete fails a reconcile before anything is applied.
type RefusedDelete struct{ error }

func (x *XR) apply(composed map[string]Object, desired *fnv1.State) error {
	// Crossplane deletes in no order and tries again, so one refusal does not save the others.
	var refused error
	for _, name := range slices.Sorted(maps.Keys(composed)) {
		if desired.GetResources()[name] != nil {
			continue
		}
		composed[name].Set(compositeLabel, nil)
		refused = errors.Join(refused, x.world.delete(x.world.Plane, composed[name], foreground))
	}
	if refused != nil {
		return RefusedDelete{refused}
	}

	x.refs, x.desired, x.unsynced = map[string]string{}, nil, false
	ready := desired.GetComposite().GetReady() != fnv1.Ready_READY_FALSE
	for _, name := range slices.Sorted(maps.Keys(desired.GetResources())) {
		r := desired.GetResources()[name]
		o, err := x.render(name, r.GetResource(), composed[name])
		if err != nil {
			return err
		}
		x.refs[name], ready = o.Key(), ready && r.GetReady() == fnv1.Ready_READY_TRUE
		if isProviderConfig(o) {
			x.world.desiredConfigs[x.refs[name]] = true
		}
		if err := x.write(o); err != nil {
			return err
		}
	}

	status := Object(desired.GetComposite().GetResource().AsMap()).Map("status")
	conditions := x.Object.Get("status.conditions")
	x.Object.Set("status", status)
	x.Object.Set("status.conditions", conditions)
	x.Object.SetCondition("Ready", ready, map[bool]string{true: "Available", false: "Creating"}[ready], "")
	return nil
}

// write applies a composed resource. One that is invalid does not stop the others.
func (x *XR) write(o Object) error {
	plane := x.world.Plane
	live := plane.Objects[o.Key()]
	x.desired = append(x.desired, o)
	// A resource may have one controller, so the manifest must name the one that it has.
	twoControllers := Controller(live) != "" && !slices.ContainsFunc(o.List("metadata.ownerReferences"), func(owner Object) bool {
		return owner.Text("uid") == Controller(live)
	})
	switch {
	case live == nil && plane.NoNamespace != "" && o.Text("metadata.namespace") == plane.NoNamespace:
		return fmt.Errorf("cannot create %s: its namespace is being deleted", o.Key())
	case o.Get("metadata.uid") != nil:
		return fmt.Errorf("cannot refer to %s: an XR's references have no UID", o.Key())
	case x.world.Unapplied != nil && x.world.Unapplied(o), twoControllers:
		x.unsynced = true
	default:
		plane.apply(o)
	}
	return nil
}

// asObserved returns the XR for a request. Its references and its condition Synced
// say nothing new while all is observed, so they are left out then.
func (x *XR) asObserved(composed map[string]Object) *structpb.Struct {
	if len(x.desired) <= len(composed) {
		return x.Object.Struct()
	}
	xr, refs := x.Object.Copy(), []any{}
	for _, o := range x.desired {
		refs = append(refs, Object{"apiVersion": o["apiVersion"], "kind": o["kind"], "namespace": o.Text("metadata.namespace"), "name": o.Text("metadata.name")})
	}
	xr.Set("spec.crossplane.resourceRefs", refs)
	xr.SetCondition("Synced", !x.unsynced, "", "")
	return xr.Struct()
}

func (x *XR) noteWarnings() {
	for _, r := range x.Response.GetResults() {
		if r.GetSeverity() == fnv1.Severity_SEVERITY_WARNING {
			x.Warnings = append(x.Warnings, r.GetReason()+": "+r.GetMessage())
		}
	}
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
	if claim := x.Object.Map("spec.claimRef"); claim != nil {
		o.Set("metadata.labels["+kube.LabelClaimName+"]", claim["name"])
		o.Set("metadata.labels["+kube.LabelClaimNamespace+"]", claim["namespace"])
	}
	x.control(o)
	return o, nil
}

func (x *XR) control(o Object) {
	owners, _ := o.Get("metadata.ownerReferences").([]any)
	o.Map("metadata")["ownerReferences"] = append(owners, map[string]any{
		"apiVersion": x.Object["apiVersion"], "kind": x.Object["kind"], "controller": true,
		"name": x.Object.Text("metadata.name"), "uid": x.Object.Text("metadata.uid"),
	})
}

// Desired returns what the last reconcile has applied, by composition resource name.
func (x *XR) Desired() (map[string]Object, error) {
	desired, composed := map[string]Object{}, x.Composed()
	for name, r := range x.Response.GetDesired().GetResources() {
		var err error
		if desired[name], err = x.render(name, r.GetResource(), composed[name]); err != nil {
			return nil, err
		}
	}
	return desired, nil
}
