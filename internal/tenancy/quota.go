package tenancy

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/cluster"
	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/object"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/usage"
	"github.com/functionkyma/function-kyma/internal/wire"
)

// Each instance under a max has a ticket: a ConfigMap, out of the team's reach. A new one
// first asks, and is admitted only once a list that shows its own ticket has room for it. Of
// several that race, the last to ask sees all the others, so no stale list lets too many in.
// Those that are beyond the max in the order of their names step back.

// A Quota limits how many instances like one a team may have. The zero value does not.
type Quota struct {
	allowance *Allowance
	service   service
	// rules each have a max. It is enough that one has room.
	rules []rule
}

// The states of a ticket.
const (
	asking   = "Asking"
	admitted = "Admitted"
	refused  = "Refused"
)

// A ticket is the data of that ConfigMap, and a stored format.
type ticket struct {
	service  `json:",inline"`
	Cluster  string `json:"cluster"`
	Instance string `json:"instance"`
	State    string `json:"state"`
	// Attempt tells each request from the one before, which a stale list may still show.
	Attempt string `json:"attempt"`
}

func ticketOf(body *structpb.Struct) ticket { return wire.Read[ticket](wire.Struct(body, "data")) }

// Take declares the ticket for an instance, which must outlive that. The Problem says why
// the instance may not be created, or changed to this plan, yet.
func (q Quota) Take(e *plan.Entry, instance kube.Ref) ([]usage.End, *reason.Problem) {
	if q.rules == nil {
		return nil, nil
	}
	t := ticket{service: q.service, Cluster: q.rules[0].cluster, Instance: instance.Namespace + "/" + instance.Name}
	// Parameters that come under other rules take another ticket. A new max does not.
	var schemas []v1beta1.JSON
	for _, r := range q.rules {
		schemas = append(schemas, r.ParameterSchema)
	}
	fitted, _ := json.Marshal(schemas) // They came from JSON.
	name, like := stored.Name(stored.Ticket.Of(instance.Name), t.Cluster, t.Instance, t.Offering, t.Plan, string(fitted)), e.XR.SystemConfigMaps()
	if e.XR.Namespaced() {
		like = object.Kind(true)
	}
	own := e.ObservedAs(name, like)
	if own != nil && !own.Deleting {
		t.State, t.Attempt = ticketOf(own.Declared).State, ticketOf(own.Declared).Attempt
	}

	var problem *reason.Problem
	if t.State == admitted || q.has(e, instance) {
		t.State = admitted
	} else if t, problem = q.advance(e, t, own); t.State == "" {
		return nil, problem
	}
	m := kube.NewManifest(kube.ConfigMapRef(e.XR.System, e.XR.ChildName(name)))
	if m.Data = t; t.State != refused {
		m.Metadata.Labels = countsFor(e.XR)
	}
	composed, failure := cluster.DeclareAnywhere(e, name, m, false)
	if problem != nil {
		problem = cmp.Or(failure, problem)
	}
	return []usage.End{composed}, problem
}

func countsFor(xr inventory.XR) map[string]string {
	return map[string]string{stored.LabelCountsFor: xr.Requester.Namespace}
}

// has reports whether the entry manages the instance with this plan already, under rules
// that all still fit. A max that is new or lowered does not touch that.
func (q Quota) has(e *plan.Entry, instance kube.Ref) bool {
	return slices.ContainsFunc(e.Own(), func(item *inventory.Item) bool {
		if !item.Manages || item.Role != lifecycle.Service || item.TargetRef.Key() != instance.Key() {
			return false
		}
		before := specOf(item.Declared)
		fitted, _ := q.allowance.fitting(before)
		lost := func(r rule) bool {
			return !slices.ContainsFunc(q.rules, func(now rule) bool { return reflect.DeepEqual(r, now) })
		}
		return serviceOf(before) == q.service && fitted != nil && !slices.ContainsFunc(fitted, lost)
	})
}

// advance takes a ticket that is not admitted one step further. Own is nil if it does not exist yet.
func (q Quota) advance(e *plan.Entry, t ticket, own *inventory.Item) (ticket, *reason.Problem) {
	counting := reason.Problemf(reason.Provisioning, "checks that the grant has room for another instance of %s", q.service)
	listed, fetched := e.RequireAll(e.XR.SystemConfigMaps(), countsFor(e.XR))
	if !fetched {
		return t, counting
	}
	var others, ahead []ticket
	visible := false
	for _, body := range listed {
		other := ticketOf(body)
		visible = visible || own != nil && other == t && kube.UID(body) == kube.UID(own.Live)
		if other.Cluster != t.Cluster || other.Instance == t.Instance {
			continue
		}
		if others = append(others, other); other.State == admitted || other.Instance < t.Instance {
			ahead = append(ahead, other)
		}
	}
	switch {
	case t.State != asking && !q.hasRoom(others):
		return t, q.full(others)
	case t.State != asking:
		attempt, _ := strconv.Atoi(t.Attempt) // The first has none.
		t.State, t.Attempt = asking, strconv.Itoa(attempt+1)
	case !visible:
	case q.hasRoom(others):
		t.State = admitted
	case !q.hasRoom(ahead):
		t.State = refused
		return t, q.full(ahead)
	}
	return t, counting
}

// counted lists the instances that count toward a rule. One that changes its plan or its rule has two tickets.
func counted(r rule, tickets []ticket) (instances []string) {
	for _, t := range tickets {
		if r.covers(t.service) {
			instances = append(instances, t.Instance)
		}
	}
	slices.Sort(instances)
	return slices.Compact(instances)
}

func (q Quota) hasRoom(tickets []ticket) bool {
	return slices.ContainsFunc(q.rules, func(r rule) bool { return int64(len(counted(r, tickets))) < *r.Max })
}

func (q Quota) full(tickets []ticket) *reason.Problem {
	const listed = 5
	largest := slices.MaxFunc(q.rules, func(a, b rule) int { return cmp.Compare(*a.Max, *b.Max) })
	advice := fmt.Sprintf("ask the platform team to raise the max of %s in a KymaCluster's grant", largest)
	if instances := counted(largest, tickets); instances != nil {
		advice += fmt.Sprintf(", or delete one of %s with its data", reason.List(instances, listed))
	}
	return q.allowance.refuse("another instance of "+q.service.String(), advice)
}
