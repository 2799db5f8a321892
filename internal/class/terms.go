package class

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/apis/v1alpha1"
	"github.com/functionkyma/function-kyma/input/v1beta1"
	"github.com/functionkyma/function-kyma/internal/document"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/lifecycle"
	"github.com/functionkyma/function-kyma/internal/plan"
	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/stored"
	"github.com/functionkyma/function-kyma/internal/usage"
	"github.com/functionkyma/function-kyma/internal/wire"
)

var classKind = kube.Ref{APIVersion: v1alpha1.Group + "/v1alpha1", Kind: "ClusterInstanceClass"}

// An Offer is what a class promises. Exactly one of its variants is set.
type Offer struct {
	v1alpha1.Provisioner `json:",inline"`

	Pool   *v1alpha1.Pool        `json:"pool,omitempty"`
	Schema v1beta1.JSON          `json:"schema"`
	Type   v1alpha1.InstanceType `json:"type"`
}

// Terms are the offer that a claim took. They are stored in a ConfigMap that the
// claim composes, so it depends on its class no longer. Their JSON is a stored
// format.
type Terms struct {
	Offer `json:",inline"`

	// Bound is true once the claim has got credentials. Until then it follows
	// the class, so that a mistake there can be corrected.
	Bound bool `json:"bound,omitempty"`
	// Earlier names the resources that the claim composed under other terms, and
	// that these terms have not asked for.
	Earlier []string `json:"earlier,omitempty"`
	// Accepted are the last valid parameters, for rules that read oldSelf.
	Accepted v1beta1.JSON `json:"accepted,omitzero"`
	// Applied are the last of those with which the claim was ready.
	Applied v1beta1.JSON `json:"applied,omitzero"`
	// Member is the pool's member that the claim has taken.
	Member *kube.Ref `json:"member,omitempty"`
}

// A Source is where a claim's credentials come from.
type Source struct {
	Secret kube.Ref
	// Resource stands behind the Secret, and Holder keeps it for the claim.
	Resource kube.Ref
	Holder   *usage.End
}

// A Class is what a ready class offers now.
type Class struct {
	Offer
	// MovesClaims is true if its claims are to follow it by themselves.
	MovesClaims bool
}

// Match returns the terms of a claim, or nil if it has none, and its class as that is now.
// The Problem is why there is no such class, and need not stop a claim that has terms.
func Match(e *plan.Entry, className string) (*Terms, *Class, *reason.Problem) {
	today, problem := classOf(e, className)
	var terms *Terms
	if r := e.ObservedAs(stored.Terms, e.XR.SystemConfigMaps()); r != nil && json.Unmarshal([]byte(wire.String(r.Body, "data", stored.KeyTerms)), &terms) != nil {
		terms = nil
	}
	switch {
	case today == nil:
	case terms == nil:
		// The claim is new, or an administrator has deleted the ConfigMap to move it to another variant.
		terms = &Terms{Offer: today.Offer, Earlier: fromClass(e)}
	case !terms.Bound && terms.Member == nil && terms.Type == today.Type && terms.Revision() != today.Revision():
		terms.Offer, terms.Earlier = today.Offer, fromClass(e)
	}

	if terms != nil {
		// What the class no longer names stays until the claim goes.
		e.Intent.EarlierTerms = slices.Clone(terms.Earlier)
	}
	return terms, today, problem
}

// fromClass names the composed resources that the class, not the claim, asked for.
func fromClass(e *plan.Entry) (names []string) {
	for _, r := range e.Items {
		if r.Entry != e.ID && !strings.HasPrefix(r.Entry, document.IDOf(document.Name{Kind: document.Deliveries, Key: stored.ClaimKey})) || strings.HasPrefix(r.Name, stored.Provisioned) || r.IsLock() {
			names = append(names, r.Name)
		}
	}
	return names
}

func classOf(e *plan.Entry, className string) (*Class, *reason.Problem) {
	ref := classKind.At("", className)
	body, problem := e.Fetch(ref, ClassDoesNotExist, "kubectl get clusterinstanceclasses lists those that do")
	if problem != nil {
		return nil, problem
	}
	spec, status := wire.Read[v1alpha1.ClassSpec](wire.Struct(body, "spec")), wire.Read[v1alpha1.ClassStatus](wire.Struct(body, "status"))
	if problem := unready(ref, body, status); problem != nil {
		return nil, problem
	}
	return &Class{Offer: offerOf(spec, status), MovesClaims: spec.ClaimUpdatePolicy == v1alpha1.UpdateAutomatic}, nil
}

// offerOf needs the status of a class that is ready.
func offerOf(spec v1alpha1.ClassSpec, status v1alpha1.ClassStatus) Offer {
	return Offer{
		Provisioner: *cmp.Or(spec.Provisioner, &v1alpha1.Provisioner{}),
		Pool:        spec.Pool,
		Schema:      status.ClaimParameters.OpenAPIV3Schema,
		Type:        *status.InstanceType,
	}
}

func unready(ref kube.Ref, body *structpb.Struct, status v1alpha1.ClassStatus) *reason.Problem {
	switch checked, synced := kube.ConditionOf(body, reason.ConditionType), kube.ConditionOf(body, "Synced"); {
	case synced.Failed() && strings.Contains(synced.Message, codes.ResourceExhausted.String()):
		// The members do not fit in a request, so the class cannot say this itself.
		return reason.Problemf(ClassNotReady, "%s is not ready (%s: %s). Tell the platform team", ref, PoolTooLarge, poolAdvice)
	case checked.Failed():
		return reason.Problemf(ClassNotReady, "%s is not ready (%s: %s). Tell the platform team", ref, checked.Reason, reason.Quote(checked.Message))
	case status.ObservedGeneration != generation(body) || status.ClaimParameters == nil || status.InstanceType == nil:
		return reason.Problemf(ClassNotReady, "%s has not checked itself yet", ref)
	}
	return nil
}

// Store composes the ConfigMap that holds the terms. A claim that waits for a
// pool's member has taken nothing yet, and stores none.
func (t Terms) Store(e *plan.Entry) {
	if t.Pool != nil && t.Member == nil {
		return
	}
	switch reason.Summarize(e.Findings()).Reason {
	case reason.Available:
		t.Earlier = slices.DeleteFunc(t.Earlier, func(name string) bool {
			// A Usage stays for as long as its user does.
			return e.Desired(name) || e.Observed(name) == nil || e.Observed(name).Role == lifecycle.Usage
		})
		t.Applied = t.Accepted
	case reason.UpdateFailed:
		// The next parameters are compared with those that work, not with the refused ones.
		t.Accepted = t.Applied
	default:
	}
	text, _ := json.Marshal(t) // It came from JSON.
	m := kube.NewManifest(e.XR.SystemConfigMaps())
	m.Data = map[string]string{stored.KeyTerms: string(text)}
	e.Declare(stored.Terms, m)
}

func (o Offer) kind() kube.Ref {
	return kube.Ref{APIVersion: strings.TrimPrefix(o.Type.Group+"/"+o.Type.Version, "/"), Kind: o.Type.Kind}
}

// secretOf returns the Secret that a Provisioned Service names. The name is
// empty until it does.
func secretOf(service *structpb.Struct, system string) kube.Ref {
	binding := wire.Struct(service, "status", "binding")
	namespace := cmp.Or(kube.RefOf(service).Namespace, wire.String(binding, "namespace"), system)
	return kube.SecretRef(namespace, wire.String(binding, "name"))
}
