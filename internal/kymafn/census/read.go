package census

import (
	"context"
	"errors"
	"fmt"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/btp"
	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/kymafn/live"
	"github.com/functionkyma/function-kyma/internal/object"
)

// The kinds that a Row can be read from.
var (
	serviceKinds = []kube.Ref{object.Kind(false), object.Kind(true), btp.InstanceKind, btp.BindingKind, inventory.MappingKind}
	ledgerKinds  = []kube.Ref{inventory.XR{}.LedgerRef(), kube.ConfigMapRef("", "")}
)

// A reader lists kinds, and notes what it could not read.
type reader struct {
	client Client
	// namespace, if set, is where to look when a list of all namespaces is forbidden.
	namespace string
	notes     []string
}

// A listing is as much of a kind as could be read.
type listing struct {
	bodies             []*structpb.Struct
	served, namespaced bool
	// err is why not all was read. Only is then the one namespace that was, if any.
	err  error
	only string
}

// covers reports whether a resource in that namespace would be in the listing if it existed.
func (l listing) covers(namespace string) bool {
	return l.err == nil || l.only != "" && l.only == namespace
}

// list asks for all namespaces even if the user wants one: an XR in any
// namespace may manage a resource in the wanted namespace of a remote cluster.
func (r *reader) list(ctx context.Context, kind kube.Ref, selector string) (l listing) {
	if l.served, l.namespaced, l.err = r.client.Kind(kind); !l.served {
		return l
	}
	found, err := r.client.Select(ctx, kind, selector)
	if l.err = err; live.Forbidden(err) && l.namespaced && r.namespace != "" {
		if found, err = r.client.Select(ctx, kind.At(r.namespace, ""), selector); err == nil {
			l.only = r.namespace
		} else {
			l.err = err
		}
	}
	for _, o := range found {
		l.bodies = append(l.bodies, o.Struct())
	}
	return l
}

// listDetail lists a kind that adds to Rows, and says in a note what is lost without it.
func (r *reader) listDetail(ctx context.Context, kind kube.Ref, selector, loss string) listing {
	l := r.list(ctx, kind, selector)
	r.note(kind, l, loss)
	return l
}

func (r *reader) note(kind kube.Ref, l listing, loss string) {
	switch {
	case l.only != "":
		r.notes = append(r.notes, fmt.Sprintf("cannot list %s outside the namespace %s (forbidden): %s", kind.GroupKind(), l.only, loss))
	case live.Forbidden(l.err):
		r.notes = append(r.notes, fmt.Sprintf("cannot list %s (forbidden): %s", kind.GroupKind(), loss))
	case l.err != nil:
		r.notes = append(r.notes, fmt.Sprintf("%s: %s", l.err, loss))
	}
}

// listNeeded lists a kind without which Rows would be missing.
func (r *reader) listNeeded(ctx context.Context, kind kube.Ref, selector string) (listing, error) {
	switch l := r.list(ctx, kind, selector); {
	case l.err != nil && !live.Forbidden(l.err):
		return l, l.err
	case l.err != nil && r.namespace == "":
		return l, fmt.Errorf("%w. Rows would be missing: ask for that right, or set --namespace to see what your rights allow", l.err)
	default:
		r.note(kind, l, "rows may be missing")
		return l, nil
	}
}

// composed has the resources of the kinds that Rows are read from, whoever has made them.
type composed struct {
	ledgers, services []*structpb.Struct
	// instances are the ServiceInstances in Crossplane's own cluster. They are among the services too.
	instances listing
}

func (r *reader) readComposed(ctx context.Context) (composed, error) {
	var c composed
	var refusals []error
	var readAny bool
	for _, kind := range serviceKinds {
		// No selector, as one that is being deleted has lost Crossplane's labels.
		l, err := r.listNeeded(ctx, kind, "")
		if err != nil {
			return c, err
		}
		c.services, refusals = append(c.services, l.bodies...), append(refusals, l.err)
		readAny = readAny || l.served && l.covers(r.namespace)
		if kind == btp.InstanceKind {
			c.instances = l
		}
	}
	if refused := errors.Join(refusals...); refused != nil && !readAny {
		return c, fmt.Errorf("cannot read any instance, binding or mapping:\n%w", refused)
	}
	for _, kind := range ledgerKinds {
		l, err := r.listNeeded(ctx, kind, kube.LabelComposite)
		if err != nil {
			return c, err
		}
		c.ledgers = append(c.ledgers, l.bodies...)
	}
	return c, nil
}
