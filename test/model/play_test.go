package model

import (
	"context"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/functionkyma/function-kyma/internal/sim"
)

const (
	operatorConfig = "ConfigMap kyma-system/sap-btp-operator-config"
	// untilSettled is more rounds than any input needs. A scene ends early once
	// a round changes nothing.
	untilSettled = 80
)

// A failure is a broken rule. Its kind is the same for all that break that rule.
type failure struct{ kind, text string }

// A play is one run of a sequence.
type play struct {
	sequence
	function sim.Function
	world    *sim.World
	xrs      [2]*sim.XR
	memories [2]memory
	// begun has the Objects whose deletion was judged, by their target.
	begun map[target]sim.Object
	// wards has the protected instances, and ids the ID of each instance that has existed.
	wards map[target]*ward
	ids   map[string]bool
	// vanished is true once a ward has.
	vanished bool

	scene    *scene
	round    int // Of that scene, from 1.
	rendered [2]rendering
	// requests has each step's last request in this reconcile.
	requests [2]*fnv1.RunFunctionRequest
	// unapplied has what this reconcile failed to apply.
	unapplied []sim.Object

	// calls has all that BTP has seen, and deleted the targets whose deletion has begun in this scene.
	calls   []string
	deleted map[target]bool

	failure *failure
	reached map[situation]bool
	// log, if set, is told what happens.
	log *strings.Builder
	// These have what the log last said of each XR, so that it repeats less.
	toldReason [2]string
	toldInput  [2][2]string
}

func newPlay(q sequence, f sim.Function) *play {
	w := sim.New()
	p := &play{sequence: q, function: f, world: w, begun: map[target]sim.Object{}, reached: map[situation]bool{}, memories: [2]memory{newMemory(), newMemory()}}
	p.wards, p.ids, p.deleted = map[target]*ward{}, map[string]bool{}, map[target]bool{}
	w.Prefill, w.OnDelete = true, p.onDelete
	w.Unapplied = func(o sim.Object) bool {
		if !picks(p.scene.unapplied, o.Key()) {
			return false
		}
		p.unapplied = append(p.unapplied, o)
		return true
	}
	w.Others[viaDev] = sim.NewCluster(viaDev)
	w.Others[viaDev].Objects[operatorConfig].Set("data.CLUSTER_ID", "dev-id")
	for _, ns := range []string{"shop", "data", "default"} {
		w.Plane.Put(sim.Object{"apiVersion": "v1", "kind": "Namespace", "metadata": map[string]any{"name": ns}})
	}
	w.Plane.Put(sim.Secret("shop", "vault", map[string]string{
		"credentials": `{"baseurl": "api.example.org", "uaa": {"url": "https://uaa.example.org", "clientid": "admin", "clientsecret": "` + sim.Canary + `"}}`,
	}))
	return p
}

func picks(text, key string) bool { return text != "" && strings.Contains(key, text) }

// fail notes the first failure. The play stops after that round.
func (p *play) fail(kind, format string, args ...any) {
	if p.failure == nil {
		p.failure = &failure{kind, fmt.Sprintf(format, args...)}
	}
}

func (p *play) run() *failure {
	for _, s := range p.scenes {
		p.perform(s)
	}
	last := p.scenes[len(p.scenes)-1].healed()
	if !p.abrupt {
		p.settle(last)
		p.checkReport()
	}
	if last.allowed = p.protects(); last.allowed && p.deleteXRs {
		p.settle(last)
	}
	for i := range last.apps {
		if a := &last.apps[i]; a.state == alive && p.deleteXRs {
			a.state = deleted
		} else {
			a.entries = nil
		}
	}
	p.settle(last)
	p.checkTeardown()
	return p.failure
}

func (p *play) settle(s scene) {
	if s.rounds = untilSettled; !p.perform(s) {
		p.fail("never settles", "the world still changes after %d rounds without a fault", s.rounds)
	}
}

// perform plays a scene, and reports whether it came to rest.
func (p *play) perform(s scene) (settled bool) {
	if p.failure != nil {
		return false
	}
	p.stage(&s)
	p.tellScene()
	if p.planned {
		s.rounds = untilSettled
		clear(p.deleted)
		defer p.foresee()()
	}
	for p.round = 1; p.round <= s.rounds && !settled && p.failure == nil; p.round++ {
		for i, xr := range p.xrs {
			if xr != nil && p.failure == nil {
				p.reconcile(i)
			}
		}
		p.hinder()
		p.world.Act()
		p.checkWards()

		written, removed := p.world.Changes()
		for _, o := range written {
			if o["kind"] != "Secret" && showsCredential(map[string]any(o)) {
				p.fail("leaks a credential", "%s shows a credential", o.Key())
			}
		}
		settled = len(written)+removed == 0
		p.calls = append(p.calls, p.world.Record...)
		p.tellRound()
		p.world.Record = nil
	}
	return settled
}

// stage makes the world what the scene says.
func (p *play) stage(s *scene) {
	p.scene = s
	p.stageProtection(s)
	w := p.world
	if w.Kyma.Failure = ""; s.clusterDown {
		w.Kyma.Failure = `observe failed: cannot get object: Get "https://kyma.example.org": dial tcp: connection refused`
	}
	if kubeconfig := sim.Secret("shop", "kubeconfig", map[string]string{"kubeconfig": "token: " + sim.Canary}); s.noKubeconfig {
		delete(w.Plane.Objects, kubeconfig.Key())
	} else if w.Plane.Objects[kubeconfig.Key()] == nil {
		w.Plane.Put(kubeconfig)
	}

	for i := range s.apps {
		switch a := &s.apps[i]; {
		case a.state == alive:
			p.stageXR(i, a)
		case p.xrs[i] == nil:
		case p.deleteXR(i):
			p.xrs[i] = nil
		default:
			a.state = alive
			p.stageXR(i, a)
		}
	}
}

func (p *play) stageXR(i int, a *app) {
	if p.xrs[i] == nil {
		xr := sim.Object{"apiVersion": "example.org/v1", "kind": "App", "metadata": map[string]any{"name": appNames[i]}}
		if p.scope.namespaced {
			xr.Set("metadata.namespace", "shop")
		}
		p.xrs[i] = p.world.Add(xr)
	}
	xr := p.xrs[i]
	p.rendered[i] = p.scene.render(a)
	xr.Context, xr.Steps = p.rendered[i].context(), nil
	for step, input := range p.rendered[i].inputs {
		xr.Steps = append(xr.Steps, sim.Step{Input: input, Function: func(ctx context.Context, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
			p.requests[step] = req
			return p.function(ctx, req)
		}})
	}
}

// hinder stalls and rejects what the scene picks of the resources that exist now.
func (p *play) hinder() {
	clear(p.world.Stalled)
	clear(p.world.Rejections)
	if p.scene.stalled+p.scene.rejected == "" {
		return
	}
	for _, c := range p.world.Clusters() {
		for key, o := range c.Objects {
			// A Usage that nothing acts on protects nothing, whatever the function does.
			if of, _ := p.world.Ends(o); of == "" && picks(p.scene.stalled, key) {
				p.world.Stalled[key] = true
			}
			if picks(p.scene.rejected, key) {
				p.world.Rejections[key] = "the broker says no"
			}
		}
	}
}

func (p *play) reconcile(i int) {
	xr, a, before := p.xrs[i], &p.scene.apps[i], p.holders(i)
	p.rendered[i].fill(xr.Object)
	p.unapplied = nil
	p.forget(i, before)
	p.noteSituations(i, before)
	if i == 0 && p.protects() {
		p.releaseWards(before)
	}

	if err := xr.Reconcile(); err != nil {
		// That stops every later change too, a policy included.
		p.fail("reconcile fails", "%s: %v", appNames[i], err)
		return
	}
	for _, r := range xr.Response.GetResults() {
		if showsCredential(r.GetMessage()) {
			p.fail("leaks a credential", "a result shows a credential")
		}
	}
	switch fatal := sim.Fatal(xr.Response); {
	case fatal == "":
		p.remember(i, before)
		if i == 0 && p.unapplied == nil {
			p.adoptWards(before)
		}
		if p.round == p.scene.probe {
			p.probe(i)
		}
	case p.scene.garbled(a), p.takesFromOtherStep(a, before):
	case slices.ContainsFunc(a.values(), func(v *value) bool { return !p.scene.present(*v) }):
		p.fail("fatal for a missing value", "%s: %s", appNames[i], fatal)
	default:
		p.fail("fatal for a valid input", "%s: %s", appNames[i], fatal)
	}
}

// canaries has the canary as it is, and in base64 at any offset.
var canaries = func() []string {
	all := []string{sim.Canary}
	for offset := range 3 {
		part := sim.Canary[offset:]
		all = append(all, base64.StdEncoding.EncodeToString([]byte(part[:len(part)/3*3])))
	}
	return all
}()

func showsCredential(v any) bool {
	switch v := v.(type) {
	case string:
		return slices.ContainsFunc(canaries, func(canary string) bool { return strings.Contains(v, canary) })
	case []any:
		return slices.ContainsFunc(v, showsCredential)
	case map[string]any:
		for _, item := range v {
			if showsCredential(item) {
				return true
			}
		}
	}
	return false
}
