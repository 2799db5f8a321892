package model

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/functionkyma/function-kyma/internal/composer"
	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/kymafn/known"
	"github.com/functionkyma/function-kyma/internal/kymafn/preview"
	"github.com/functionkyma/function-kyma/internal/kymafn/source"
	"github.com/functionkyma/function-kyma/internal/kymafn/subject"
	"github.com/functionkyma/function-kyma/internal/sim"
)

const (
	plannedDelete  situation = "a plan with a Delete"
	plannedUpdate  situation = "a plan with an Update"
	plannedOrphan  situation = "a plan with an Orphan"
	plannedAdopt   situation = "a plan with an Adopt"
	plannedRefusal situation = "a plan with a Refuse"
)

var planned = map[preview.Action]situation{
	preview.Delete: plannedDelete, preview.Update: plannedUpdate, preview.Orphan: plannedOrphan, preview.Adopt: plannedAdopt, preview.Refuse: plannedRefusal,
}

// The plan of each edit equals what then happens.
func TestModelOfPlans(t *testing.T) {
	testModel(t, generatePlanned, *count/5, slices.Collect(maps.Values(planned)))
}

// generatePlanned lets each edit play out. It keeps the missing values, and leaves out the
// faults that no plan can know of.
func generatePlanned(seed uint64) sequence {
	q := generate(seed)
	if seed%2 == 0 {
		q = generateProtected(seed)
	}
	q.planned = true
	for i := range q.scenes {
		s := &q.scenes[i]
		s.faults, s.vanishes, s.probe = faults{noEnvironment: s.noEnvironment}, "", 0
	}
	return q
}

var planner = sync.OnceValues(composer.New)

// foresee plans the scene that is staged, and returns the check for when it has settled.
func (p *play) foresee() (check func()) {
	plans, err := p.plan()
	if errors.Is(err, errNoEdit) {
		return func() {}
	}
	var want []string
	mapped, unknowable := map[string]bool{}, map[string]bool{}
	unread := !slices.ContainsFunc(p.world.Plane.All("Object"), func(o sim.Object) bool { return o.Get("spec.writeConnectionSecretToRef") != nil })
	for _, plan := range plans {
		for _, c := range plan.Changes {
			p.reached[planned[c.Action]] = true
			p.tell("  plan: %s %s %s/%s %s %v", c.Action, c.Kind, c.Namespace, c.Name, c.Cause, c.Fields)
			// A plan makes up the credentials that no Object has read, with the instance's present
			// service plan. Real ones keep the plan that they were made with.
			if unread && c.Action == preview.Update && slices.Equal(c.Fields, []preview.Field{{Path: "data.plan"}}) {
				unknowable[effectOf(c)[0]] = true
			}
			// Two XRs may each create an InstanceMapping for one mapping.
			if again := c.Kind == "InstanceMapping" && c.Action == preview.Create && mapped[c.Detail]; !again {
				want, mapped[c.Detail] = append(want, effectOf(c)...), c.Action == preview.Create
			}
		}
	}
	before, calls := p.census(), len(p.calls)
	return func() {
		got := p.happened(before, p.calls[calls:])
		want = slices.DeleteFunc(want, func(effect string) bool { return unknowable[effect] && !slices.Contains(got, effect) })
		p.checkStuck(plans)
		fatal := slices.ContainsFunc(p.xrs[:], func(xr *sim.XR) bool { return xr != nil && sim.Fatal(xr.Response) != "" })
		if (err != nil) != fatal {
			p.fail("plans wrongly whether it is fatal", "the plan's error is: %v", err)
		}
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.SortSlices(strings.Compare)); err == nil && diff != "" {
			p.fail("plans what does not happen", "-planned, +happened:\n%s", diff)
		}
	}
}

// checkStuck checks that each instance whose delete a plan calls failed is stuck in it.
func (p *play) checkStuck(plans []preview.Plan) {
	for _, plan := range plans {
		for _, c := range plan.Changes {
			key := c.Kind + " " + c.Namespace + "/" + c.Name
			stuck := slices.ContainsFunc(p.world.Clusters(), func(in *sim.Cluster) bool { return in.Objects[key].Deleting() })
			if c.Kind == "ServiceInstance" && c.Cause == "DeletionFailed" && !stuck {
				p.fail("plans a failure that does not happen", "%s: %s", key, c.Detail)
			}
		}
	}
}

var errNoEdit = errors.New("an XR is being deleted, which is no edit")

func (p *play) plan() ([]preview.Plan, error) {
	var xrs []*sim.XR
	for i, xr := range p.xrs {
		if xr == nil && p.holders(i) != nil {
			return nil, errNoEdit
		}
		if xr == nil {
			continue
		}
		if p.rendered[i].fill(xr.Object); i == 0 && p.protects() {
			p.releaseWards(p.holders(0))
		}
		xrs = append(xrs, xr)
	}
	return planFleet(p.world, xrs...)
}

// planFleet knows what kymafn would on a live control plane, with --remote-resources.
func planFleet(w *sim.World, xrs ...*sim.XR) ([]preview.Plan, error) {
	c, err := planner()
	if err != nil {
		return nil, err
	}
	state := &known.State{Live: controlPlane{w.Plane}, Remote: func(name string) (all []source.Document) {
		c := w.Others[name]
		if c == nil {
			c = w.Kyma
		}
		for _, o := range c.Objects {
			all = append(all, source.Document{Object: o})
		}
		return all
	}}
	var subjects []subject.Subject
	for _, xr := range xrs {
		s := subject.Subject{XR: xr.Object, Context: xr.Context, Composed: slices.Collect(maps.Values(xr.Composed()))}
		for _, step := range xr.Steps {
			s.Steps = append(s.Steps, subject.Step{Input: source.Document{Object: step.Input}})
		}
		subjects = append(subjects, s)
	}
	player := preview.Player{Composer: c, Known: state, Now: modelTime}
	return player.Fleet(context.Background(), len(subjects), func(_ context.Context, i int) (subject.Subject, error) { return subjects[i], nil }, func() {})
}

// controlPlane serves a cluster of the simulator as an API server would.
type controlPlane struct{ *sim.Cluster }

func (c controlPlane) Get(_ context.Context, ref kube.Ref) (sim.Object, error) {
	if o := c.Objects[ref.String()]; o != nil || !strings.HasSuffix(ref.Kind, "ProviderConfig") {
		return o, nil
	}
	// The simulator takes the user's ProviderConfigs to exist. All but one lead to the same cluster.
	config, secret := sim.Stub(ref), "kubeconfig"
	if ref.Name == viaDev {
		secret = viaDev
	}
	config.Set("spec.credentials.secretRef", sim.Object{"namespace": "shop", "name": secret, "key": "kubeconfig"})
	return config, nil
}

func (c controlPlane) List(_ context.Context, kind kube.Ref, match map[string]string) ([]sim.Object, error) {
	return c.Select(kind, match), nil
}

// effectOf words a line of a plan as happened does.
func effectOf(c preview.Change) (effects []string) {
	what := c.Kind + " " + c.Namespace + "/" + c.Name
	if c.Kind == "InstanceMapping" {
		what = withoutIDs("mapping " + c.Detail)
	}
	changesContent := slices.ContainsFunc(c.Fields, func(f preview.Field) bool {
		return strings.HasPrefix(f.Path, "spec.") || strings.HasPrefix(f.Path, "data")
	})
	disarms := slices.Contains(c.Fields, preview.Field{Path: "deletionPolicy", From: "Delete", To: "Orphan"})
	if disarms && c.Cluster == "" && c.Kind != "InstanceMapping" {
		effects = append(effects, "orphan "+what)
	}
	if c.Action == preview.Refuse || c.Action == preview.Update && !changesContent {
		return effects
	}
	return append(effects, strings.ToLower(string(c.Action))+" "+what)
}

// withoutIDs keeps a mapping's namespace. A plan makes up the IDs of what is new.
func withoutIDs(text string) string {
	if verb, ids, isMapping := strings.Cut(text, "mapping "); isMapping {
		return verb + "mapping into " + ids[strings.LastIndex(ids, "/")+1:]
	}
	return text
}

// A census has who manages what, and the content of the delivered copies.
type census struct {
	managed [2]map[target]bool
	exists  map[target]bool
	// shown has the mappings for which there is an InstanceMapping.
	shown  map[target]bool
	copies map[target]string
}

func (p *play) census() census {
	c := census{exists: map[target]bool{}, shown: map[target]bool{}, copies: map[target]string{}}
	for i := range p.xrs {
		c.managed[i] = map[target]bool{}
		for _, h := range p.holders(i) {
			if h.managing() && p.exists(h.target) {
				c.managed[i][h.target] = h.armed || h.target.cluster != p.world.Plane
			}
		}
	}
	for _, o := range p.world.Plane.All("InstanceMapping") {
		c.shown[target{key: sim.MappingOf(o)}] = true
	}
	for _, id := range p.world.Mappings() {
		c.exists[target{key: id}] = true
	}
	for _, cluster := range p.world.Clusters() {
		for key, o := range cluster.Objects {
			c.exists[target{cluster, key}] = true
			if kind := o.Text("kind"); (kind == "Secret" || kind == "ConfigMap") && strings.Contains(flow(o.Get("metadata.annotations")), "owner.kyma") {
				c.copies[target{cluster, key}] = flow(o["data"])
			}
		}
	}
	return c
}

// happened lists the calls to BTP, and what has become of the copies and of who manages what.
func (p *play) happened(before census, calls []string) (effects []string) {
	after := p.census()
	note := func(verb string, t target) { effects = append(effects, withoutIDs(verb+" "+t.key)) }
	for _, call := range calls {
		if !strings.HasPrefix(call, "delete Service") {
			effects = append(effects, withoutIDs(call))
		}
	}
	// BTP sees the delete of an instance only once that has no bindings, but it cannot be taken back.
	for t := range p.deleted {
		if strings.HasPrefix(t.key, "Service") && before.exists[t] {
			note("delete", t)
		}
	}
	for t, data := range after.copies {
		if old, had := before.copies[t]; !had {
			note("create", t)
		} else if old != data {
			note("update", t)
		}
	}
	for t := range before.copies {
		if !after.exists[t] {
			note("delete", t)
		}
	}
	p.noteManagers(before, after, calls, note)
	return effects
}

// noteManagers notes what an XR has started or stopped to manage, and that stays.
func (p *play) noteManagers(before, after census, calls []string, note func(verb string, t target)) {
	stays := func(t target) bool {
		return before.exists[t] && after.exists[t] && !p.deleted[t] && (t.cluster != nil || !slices.Contains(calls, "delete "+t.key))
	}
	for i := range p.xrs {
		for t := range after.managed[i] {
			switch _, had := before.managed[i][t]; {
			case had || !stays(t):
			case t.cluster == nil && !before.shown[t]:
				// No plan can know of a mapping that is only in HANA Cloud. To create it does nothing.
				if _, first := after.managed[0][t]; i == 0 || !first {
					note("create", t)
				}
			default:
				note("adopt", t)
			}
		}
		for t, wasArmed := range before.managed[i] {
			// An orphan in Crossplane's own cluster stays composed, and is only disarmed.
			armed, has := after.managed[i][t]
			if stays(t) && (!has || wasArmed && !armed) {
				note("orphan", t)
			}
		}
	}
}
