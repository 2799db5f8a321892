// Package census lists the instances, bindings and mappings that the function manages on
// a control plane. It reads only what XRs have composed there: no Secret, and no other cluster.
package census

import (
	"context"
	"fmt"
	"slices"

	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/sim"
)

// A Client reads a control plane, as a live.Client does.
type Client interface {
	Kind(kind kube.Ref) (served, namespaced bool, err error)
	Select(ctx context.Context, kind kube.Ref, selector string) ([]sim.Object, error)
	Get(ctx context.Context, ref kube.Ref) (sim.Object, error)
}

// A Filter picks Rows. An empty field picks all.
type Filter struct {
	// Namespace is that of the resource, of its XR or of its claim.
	Namespace string
	// Cluster is any of a Row's ClusterNames.
	Cluster string
}

func (f Filter) picks(r Row) bool {
	namespaces := []string{r.Namespace, r.Composite.Namespace, r.Claim.Namespace}
	return (f.Namespace == "" || slices.Contains(namespaces, f.Namespace)) && (f.Cluster == "" || slices.Contains(r.ClusterNames, f.Cluster))
}

// A Census is what was found.
type Census struct {
	// Rows are sorted, and never nil.
	Rows []Row
	// Notes say what could not be read, and what may be missing for that.
	Notes []string
}

// Take reads a control plane with one list for each kind. It fails if rows may be missing,
// unless the Filter has a namespace: that user's rights may end there, so they get Notes.
func Take(ctx context.Context, c Client, f Filter) (Census, error) {
	r := &reader{client: c, namespace: f.Namespace}
	composed, err := r.readComposed(ctx)
	if err != nil {
		return Census{}, err
	}
	composites := r.readComposites(ctx, composed)
	clusters, err := r.readClusters(ctx, composites, f.Cluster != "")
	if err != nil {
		return Census{}, err
	}
	// A list that only adds detail may fail, but an interrupt must not pass for that.
	if err := ctx.Err(); err != nil {
		return Census{}, fmt.Errorf("cannot read the control plane: %w", err)
	}

	all := fleet{clusters: clusters, instances: indexInstances(composed)}
	rows := []Row{}
	for _, x := range composites {
		rows = append(rows, all.rowsOf(x)...)
	}
	rows = slices.DeleteFunc(rows, func(row Row) bool { return !f.picks(row) })
	slices.SortFunc(rows, compareRows)
	return Census{Rows: rows, Notes: r.notes}, nil
}
