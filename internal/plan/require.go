package plan

import (
	"cmp"
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/reason"
)

// Require asks Crossplane for a resource of the control plane. Until the answer
// is in, fetched is false; after that a nil body means that there is none.
func (p *Plan) Require(r kube.Ref) (body *structpb.Struct, fetched bool) {
	selector := &fnv1.ResourceSelector{Match: &fnv1.ResourceSelector_MatchName{MatchName: r.Name}}
	items, fetched := p.require(r.Key(), r, selector)
	if len(items) == 0 {
		return nil, fetched
	}
	return items[0], true
}

// RequireAll asks for the resources of a kind that have all the labels, in
// kind's namespace or else in all. They come sorted.
func (p *Plan) RequireAll(kind kube.Ref, match map[string]string) (items []*structpb.Struct, fetched bool) {
	selector := &fnv1.ResourceSelector{Match: &fnv1.ResourceSelector_MatchLabels{MatchLabels: &fnv1.MatchLabels{Labels: match}}}
	items, fetched = p.require(kind.At(kind.Namespace, "?"+labels.Set(match).String()).Key(), kind, selector)
	slices.SortFunc(items, func(a, b *structpb.Struct) int { return cmp.Compare(kube.RefOf(a).Key(), kube.RefOf(b).Key()) })
	return items, fetched
}

// require needs a key that names the target. Crossplane answers the first call of
// a reconcile with the previous one's selectors, so a key that stayed the same
// while its target changed would bring the wrong resource.
func (p *Plan) require(key string, r kube.Ref, selector *fnv1.ResourceSelector) ([]*structpb.Struct, bool) {
	selector.ApiVersion, selector.Kind = r.APIVersion, r.Kind
	if r.Namespace != "" {
		selector.Namespace = &r.Namespace
	}
	p.Requirements[key] = selector

	answer, fetched := p.req.GetRequiredResources()[key]
	if !fetched {
		answer, fetched = p.req.GetExtraResources()[key] //nolint:staticcheck // The older name of the same answer.
	}
	p.unanswered, p.answered = p.unanswered || !fetched, p.answered || fetched
	var items []*structpb.Struct
	for _, item := range answer.GetItems() {
		if item.GetResource() != nil {
			items = append(items, item.GetResource())
		}
	}
	return items, fetched
}

// Unanswered reports whether Crossplane has yet to answer a requirement, and so will call again.
func (p *Plan) Unanswered() bool { return p.unanswered }

// Fetching is the Problem of a requirement whose answer is not in yet.
func Fetching(r kube.Ref) *reason.Problem {
	return reason.Problemf(reason.Waiting, "waits for Crossplane to look up %s", r)
}

// Fetch is Require with a Problem for each way in which there is no body.
// Advice says what to do if the resource does not exist.
func (p *Plan) Fetch(r kube.Ref, missing reason.Reason, advice string) (*structpb.Struct, *reason.Problem) {
	body, fetched := p.Require(r)
	switch {
	case !fetched:
		return nil, Fetching(r)
	case body == nil:
		p.Expect(Expectation{Ref: r, Else: missing})
		return nil, reason.Problemf(missing, "%s does not exist: %s", r, advice)
	}
	return body, nil
}
