package fake

import (
	"cmp"
	"net/http"
	"regexp"
	"strings"
)

// The collections of the Service Manager.
const (
	OfferingsPath = "/v1/service_offerings"
	PlansPath     = "/v1/service_plans"
	InstancesPath = "/v1/service_instances"
	BindingsPath  = "/v1/service_bindings"
)

func (b *BTP) serviceManager() map[string]endpoint {
	return map[string]endpoint{
		"GET " + OfferingsPath: b.listOfferings,
		"GET " + PlansPath:     b.listPlans,

		"GET " + InstancesPath:              b.listInstances,
		"POST " + InstancesPath:             b.postInstance,
		"GET " + InstancesPath + "/{id}":    withID(b.instances, b.getInstance),
		"PATCH " + InstancesPath + "/{id}":  withID(b.instances, b.patchInstance),
		"DELETE " + InstancesPath + "/{id}": withID(b.instances, b.deleteInstance),

		"GET " + BindingsPath:              b.listBindings,
		"POST " + BindingsPath:             b.postBinding,
		"GET " + BindingsPath + "/{id}":    withID(b.bindings, b.getBinding),
		"PATCH " + BindingsPath + "/{id}":  withID(b.bindings, b.renameBinding),
		"DELETE " + BindingsPath + "/{id}": withID(b.bindings, b.deleteBinding),

		"GET /v1/{collection}/{resource}/operations/{id}": withID(b.operations, b.getOperation),
	}
}

func withID[T any](all map[string]*T, e func(*http.Request, *T) (answer, error)) endpoint {
	return func(r *http.Request) (answer, error) {
		if found := all[r.PathValue("id")]; found != nil {
			return e(r, found)
		}
		return answer{}, errNotFound
	}
}

var term = regexp.MustCompile(`(\S+) (?:eq |in \()'([^']*)'`)

// query reads the field and label queries, which are conjunctions with one value for each key.
func query(r *http.Request) map[string]string {
	terms := map[string]string{}
	for _, match := range term.FindAllStringSubmatch(r.FormValue("fieldQuery")+" "+r.FormValue("labelQuery"), -1) {
		terms[match[1]] = match[2]
	}
	return terms
}

// An offering's ID is its name, and a plan's is "<offering>/<plan>".
func (b *BTP) listOfferings(r *http.Request) (answer, error) {
	q, list := query(r), List[Offering]{}
	if name := cmp.Or(q["id"], q["catalog_name"]); b.hasOffering(name) {
		list.Items = []Offering{{ID: name, Tags: []string{name}}}
	}
	return answer{body: list}, nil
}

func (b *BTP) listPlans(r *http.Request) (answer, error) {
	q, list := query(r), List[Plan]{}
	id := cmp.Or(q["id"], q["service_offering_id"]+"/"+q["catalog_name"])
	if offering, plan, _ := strings.Cut(id, "/"); b.hasPlan(offering, plan) {
		list.Items = []Plan{{ID: id, OfferingID: offering}}
	}
	return answer{body: list}, nil
}

func (s *service) matches(q map[string]string) bool {
	return s.externalName == q["name"] && s.origin == origin{q["context/clusterid"], q["context/namespace"], q[LabelName]}
}

func serviceOf(r Resource) service {
	label := func(key string) string { return strings.Join(r.Labels[key], "") }
	return service{origin: origin{label(LabelCluster), label(LabelNamespace), label(LabelName)}, id: newID(), externalName: r.Name}
}

func (s *service) view() Resource {
	return Resource{ID: s.id, Name: s.externalName, Ready: s.ready, Labels: map[string][]string{LabelSubaccount: {subaccountID}}, LastOperation: s.last.view()}
}

func (in *instance) view() Resource {
	r := in.service.view()
	r.PlanID, r.Shared = in.offering+"/"+in.plan, new(in.shared)
	return r
}

func (bd *binding) view() Resource {
	r := bd.service.view()
	r.InstanceID, r.Credentials = bd.instanceID, bd.credentials
	return r
}

func (op *operation) view() *Operation {
	switch {
	case op == nil:
		return nil
	case !op.done:
		return &Operation{ID: op.id, Type: op.call.Verb, State: InProgress}
	case op.err != nil:
		return &Operation{ID: op.id, Type: op.call.Verb, State: Failed, Description: op.err.Error(), Errors: &errorBody{"BrokerError", op.err.Error()}}
	}
	return &Operation{ID: op.id, Type: op.call.Verb, State: Succeeded}
}

// outcome answers with the resource if the operation is done, and otherwise with where to poll it.
func outcome(op *operation, err error, collection string, view func() Resource) (answer, error) {
	switch {
	case err != nil:
		return answer{}, err
	case !op.done:
		return answer{status: http.StatusAccepted, location: collection + "/" + op.call.ID + "/operations/" + op.id}, nil
	case op.call.Verb == Create:
		return answer{status: http.StatusCreated, body: view()}, nil
	}
	return answer{body: view()}, nil
}

func (b *BTP) getOperation(_ *http.Request, op *operation) (answer, error) {
	poll := op.call
	poll.Verb = Poll
	err := b.intercept(poll)
	return answer{body: op.view()}, err
}

func (b *BTP) listInstances(r *http.Request) (answer, error) {
	q, list := query(r), List[Resource]{}
	for _, in := range b.instances {
		if in.matches(q) {
			list.Items = append(list.Items, in.view())
		}
	}
	return answer{body: list}, nil
}

func (b *BTP) postInstance(r *http.Request) (answer, error) {
	body, err := read[Resource](r)
	if err != nil {
		return answer{}, err
	}
	in := &instance{service: serviceOf(body), parameters: body.Parameters}
	in.offering, in.plan, _ = strings.Cut(body.PlanID, "/")
	op, err := b.provision(in)
	return outcome(op, err, InstancesPath, in.view)
}

func (b *BTP) getInstance(_ *http.Request, in *instance) (answer, error) {
	err := b.intercept(in.call(Read, Instance))
	return answer{body: in.view()}, err
}

func (b *BTP) patchInstance(r *http.Request, in *instance) (answer, error) {
	body, err := read[Resource](r)
	if err != nil {
		return answer{}, err
	}
	if body.Shared != nil {
		err := b.share(in, *body.Shared)
		return answer{body: in.view()}, err
	}
	want := *in
	want.externalName, want.parameters = body.Name, body.Parameters
	want.offering, want.plan, _ = strings.Cut(body.PlanID, "/")
	op, err := b.update(in, want)
	return outcome(op, err, InstancesPath, in.view)
}

func (b *BTP) deleteInstance(_ *http.Request, in *instance) (answer, error) {
	op, err := b.deprovision(in)
	return outcome(op, err, InstancesPath, in.view)
}

func (b *BTP) listBindings(r *http.Request) (answer, error) {
	q, list := query(r), List[Resource]{}
	for _, bd := range b.bindings {
		if bd.matches(q) {
			list.Items = append(list.Items, bd.view())
		}
	}
	return answer{body: list}, nil
}

func (b *BTP) postBinding(r *http.Request) (answer, error) {
	body, err := read[Resource](r)
	if err != nil {
		return answer{}, err
	}
	bd := &binding{service: serviceOf(body), instanceID: body.InstanceID}
	op, err := b.bind(bd, body.Parameters)
	return outcome(op, err, BindingsPath, bd.view)
}

func (b *BTP) getBinding(_ *http.Request, bd *binding) (answer, error) {
	err := b.intercept(bd.call(Read, Binding))
	return answer{body: bd.view()}, err
}

func (b *BTP) renameBinding(r *http.Request, bd *binding) (answer, error) {
	body, err := read[Renaming](r)
	if err = cmp.Or(err, b.intercept(bd.call(Rename, Binding))); err != nil {
		return answer{}, err
	}
	bd.externalName, bd.rotatedFrom = cmp.Or(body.Name, bd.externalName), cmp.Or(bd.rotatedFrom, bd.name)
	for _, label := range body.Labels {
		if label.Key == LabelName {
			bd.name = strings.Join(label.Values, "")
		}
	}
	return answer{body: bd.view()}, nil
}

func (b *BTP) deleteBinding(_ *http.Request, bd *binding) (answer, error) {
	op, err := b.unbind(bd)
	return outcome(op, err, BindingsPath, bd.view)
}
