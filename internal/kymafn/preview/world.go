package preview

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/functionkyma/function-kyma/internal/btp"
	"github.com/functionkyma/function-kyma/internal/inventory"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/object"
	"github.com/functionkyma/function-kyma/internal/sim"
	"github.com/functionkyma/function-kyma/internal/stored"
)

const (
	// An entry takes about six rounds, and may wait for all others.
	roundsPerEntry, leastRounds = 10, 100
	// A template may write the time into its resources, so that they never rest. After
	// this many rounds in which nothing else has changed, they count as resting.
	restlessRounds = 10
)

// A place is where a resource is, or would be.
type place struct {
	cluster *sim.Cluster
	key     string
}

func (p place) now() sim.Object { return p.cluster.Objects[p.key] }

// A world is one play.
type world struct {
	*sim.World
	*Player
	ctx    context.Context
	actors []*actor
	routes routes

	// asked has the places that were looked up, and absent those known to have nothing.
	asked, absent map[place]bool
	// existed has what was there before the play, and deleted those of them that it has deleted.
	existed map[place]sim.Object
	deleted map[place]bool
	// foreign has what others control on the control plane.
	foreign map[string]bool
	// complete has the Secrets whose keys are all known. Those that are blind are made up,
	// though what was copied from them may be real.
	complete, blind map[place]bool
	rotated         map[place]bool
	// generous has the keys of the made-up KymaClusters, which grant what is asked for.
	generous []string

	assumed []string
	// err is the first failure to look something up.
	err error
}

func (p *Player) newWorld(ctx context.Context) *world {
	w := &world{
		World: sim.New(), Player: p, ctx: ctx, routes: routes{byConfig: map[kube.Ref]*sim.Cluster{}, identities: map[*sim.Cluster]string{}},
		asked: map[place]bool{}, absent: map[place]bool{}, existed: map[place]sim.Object{}, deleted: map[place]bool{},
		foreign: map[string]bool{}, complete: map[place]bool{}, blind: map[place]bool{}, rotated: map[place]bool{},
	}
	w.Plane, w.AnyCredentials, w.Prefill = newCluster(ownCluster), true, true
	w.OnFetch, w.Route, w.Inert = w.fetch, w.route, w.inert
	w.OnDelete = func(c *sim.Cluster, o sim.Object) {
		if at := (place{c, o.Key()}); w.existed[at] != nil && !w.existed[at].Deleting() {
			w.deleted[at] = true
		}
		if o.Ref().GroupKind() == btp.InstanceKind.GroupKind() {
			w.lookForBindings(c, o)
		}
	}
	return w
}

func (w *world) assume(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(w.assumed, text) {
		w.assumed = append(w.assumed, text)
	}
}

func (w *world) fail(err error) { w.err = cmp.Or(w.err, err) }

func (w *world) play() error {
	w.seed()
	for _, a := range w.actors {
		a.before = a.holdings()
		a.noteUses()
	}
	w.Changes()
	for round, restless, limit := 1, 0, leastRounds; round <= limit; round++ {
		for _, a := range w.actors {
			w.fail(a.reconcile(round))
			limit = max(limit, leastRounds+roundsPerEntry*len(a.firstRound)*len(w.actors))
		}
		w.look()
		w.Act()
		w.playOthers()
		if w.fail(w.ctx.Err()); w.err != nil {
			return w.err
		}

		written, removed := w.Changes()
		if restless++; removed > 0 || slices.ContainsFunc(written, w.matters) {
			restless = 0
		}
		if atRest := len(written)+removed == 0 || restless > restlessRounds; atRest && !w.makeUp() {
			return w.err
		}
	}
	return errors.New("the resources never stop changing: see whether a step puts the time or a random value into an instance, a binding or an Object")
}

// matters reports whether a change to a resource can lead to one in BTP.
func (w *world) matters(o sim.Object) bool {
	ref := o.Ref()
	return stored.EntryOf(o.Struct()) != "" || object.Is(ref) || isService(ref)
}

func isService(ref kube.Ref) bool {
	return strings.HasPrefix(ref.APIVersion, inventory.OperatorGroup+"/") || ref.GroupKind() == inventory.MappingKind.GroupKind()
}

// objects returns the Objects of the XRs that are played.
func (w *world) objects() []sim.Object {
	return slices.DeleteFunc(w.Plane.All("Object"), func(o sim.Object) bool { return w.foreign[o.Key()] || !object.Is(o.Ref()) })
}

// inert stops the controllers of what is another XR's, and of what BTP has already refused.
func (w *world) inert(c *sim.Cluster, o sim.Object) bool {
	if c == w.Plane && w.foreign[o.Key()] && !strings.HasPrefix(o.Text("apiVersion"), inventory.OperatorGroup) {
		return !o.Deleting() || w.existed[place{c, o.Key()}].Deleting()
	}
	was := w.existed[place{c, o.Key()}]
	failed := was.Condition("Succeeded").Text("reason") == "CreateFailed" && !w.deleted[place{c, o.Key()}]
	return failed && changedFields(was, o, func([]string) bool { return true }, "spec") == nil
}
