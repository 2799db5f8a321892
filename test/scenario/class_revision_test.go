package scenario

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/functionkyma/function-kyma/internal/sim"
)

// outdated returns a bound claim whose class has since got another plan, and lost an instance.
func (f form) outdated() (w *sim.World, class, claim *sim.XR) {
	t := f.t
	w = f.world(sim.New())
	class, claim = addClass(t, w, stackClass), teamClaim(t, w, "ClassClaim", "db", "classRef: {name: class}")
	settleReady(t, w, claim)
	wantCondition(t, claim, "ClassCurrent", "True ClassCurrent")
	// An XRD of format version 1 has neither this default nor that field.
	wantField(t, class.Object, "status.revision", "")
	editClass(t, class, "claimUpdatePolicy", "Manual")
	w.Record = nil

	editClass(t, class, "description.short", "A new text changes nothing for a claim")
	settleReady(t, w, claim)
	wantCondition(t, claim, "ClassCurrent", "True ClassCurrent")

	editClass(t, class, "provisioner.services.instances.extra", "null")
	editClass(t, class, "provisioner.services.instances.db.servicePlanName", "large")
	settleReady(t, w, claim)
	wantCondition(t, claim, "ClassCurrent", "False ClassChanged")
	wantRecord(t, w)
	return w, class, claim
}

func TestTeamMovesItsClaim(t *testing.T) {
	eachForm(t, func(t *testing.T, in form) {
		w, class, claim := in.outdated()
		_, revision, _ := strings.Cut(claim.Object.Condition("ClassCurrent").Text("message"), "set spec.classRevision to ")
		claim.Object.Set("spec.classRevision", "another")
		settleReady(t, w, claim)
		wantRecord(t, w)

		claim.Object.Set("spec.classRevision", revision)
		settleReady(t, w, claim)
		wantCondition(t, claim, "ClassCurrent", "True ClassCurrent")
		wantField(t, class.Object, "status.revision", revision)
		wantRecord(t, w, "update ServiceInstance team-a/db")

		editClass(t, class, "provisioner.services.instances.db.servicePlanName", "huge")
		settleReady(t, w, claim)
		wantRecord(t, w)
	})
}

func TestAuthorMovesAllClaims(t *testing.T) {
	eachForm(t, func(t *testing.T, in form) {
		w, class, claim := in.outdated()
		editClass(t, class, "claimUpdatePolicy", "Automatic")
		settleReady(t, w, claim)
		editClass(t, class, "provisioner.services.instances.more", "{serviceOfferingName: a, servicePlanName: b}")
		settleReady(t, w, claim)
		editClass(t, class, "provisioner.services.instances.more", "null")
		settleReady(t, w, claim)
		wantCondition(t, claim, "ClassCurrent", "True ClassCurrent")
		wantRecord(t, w, "update ServiceInstance team-a/db", "create ServiceInstance team-a/more")
	})
}

func TestAClaimThatCannotMoveGoesOnWorking(t *testing.T) {
	for want, edits := range map[string][][2]string{
		"False ParametersInvalid": {{"provisioner.services.parameterSchema.required", "[zones]"}},
		"False ClassIncompatible": {{"provisioner", "null"}, {"pool", "{fieldSelector: a=b}"}},
	} {
		w, class, claim := form{t, false}.outdated()
		for _, edit := range append(edits, [2]string{"claimUpdatePolicy", "Automatic"}) {
			editClass(t, class, edit[0], edit[1])
		}
		w.Rotate(w.Plane, w.Plane.Objects["ServiceBinding team-a/db"])
		settleReady(t, w, claim)
		wantCondition(t, claim, "ClassCurrent", want)
		if wantRecord(t, w); string(w.Plane.Objects["Secret team-a/db-binding"].Data()["password"]) != sim.Canary+"-1" {
			t.Error("want the rotated password")
		}
	}
}

func TestNothingIsMadeBeforeTheNewTermsAreStored(t *testing.T) {
	w, class, claim := form{t, false}.outdated()
	w.Unapplied = func(o sim.Object) bool { return o.Text(sim.ResourceName) == "terms" }
	editClass(t, class, "claimUpdatePolicy", "Automatic")
	settleWith(t, w, claim, "Provisioning", "moves to revision")
	wantRecord(t, w)
}

func TestAMoveIsHeldToRulesOnChanges(t *testing.T) {
	w := sim.New()
	class, claim := addClass(t, w, optionalCache), teamClaim(t, w, "ClassClaim", "db", "classRef: {name: class}")
	settleReady(t, w, claim)
	editClass(t, class, "claimUpdatePolicy", "Automatic")
	editClass(t, class, "provisioner.services.parameterSchema.properties.size.default", "16")
	settleReady(t, w, claim)
	wantCondition(t, claim, "ClassCurrent", "False ParametersInvalid")
	claim.Object.Set("spec.parameters.size", 32)
	settleReady(t, w, claim)
	wantCondition(t, claim, "ClassCurrent", "True ClassCurrent")
}

func TestAPoolHasALimit(t *testing.T) {
	for name, tc := range map[string]struct{ members, bytes int }{"Members": {500, 1}, "Size": {7, 900 << 10}} {
		t.Run(name, func(t *testing.T) {
			w, class, claims := poolOf(t, 1, 1)
			editClass(t, class, "pool.namespace", "pool")
			settleReady(t, w, claims[0])
			for i := range tc.members {
				w.Plane.Put(sim.Secret("pool", fmt.Sprint("more-", i), map[string]string{"member": strings.Repeat("x", tc.bytes)})).Set("metadata.labels.tier", "test")
			}
			settleWith(t, w, class, "PoolTooLarge", "500 members", "split it")
			next := teamClaim(t, w, "ClassClaim", "next", "classRef: {name: class}")
			settleWith(t, w, next, "ClassNotReady", "PoolTooLarge")
			settleReady(t, w, claims[0])

			delete(w.Plane.Objects, "Secret pool/more-0")
			settleReady(t, w, class, next)
		})
	}
	t.Run("BeyondARequest", func(t *testing.T) {
		w, class, _ := poolOf(t, 1, 0)
		settleReady(t, w, class)
		class.Object.SetCondition("Synced", false, "ReconcileError", "cannot compose resources: rpc error: code = ResourceExhausted desc = grpc: received message larger than max")
		settleWith(t, w, teamClaim(t, w, "ClassClaim", "next", "classRef: {name: class}"), "ClassNotReady", "PoolTooLarge", "split it")
	})
}

func TestAMoveKeepsTheComposition(t *testing.T) {
	w := sim.New()
	addXRD(t, w)
	class := addClass(t, w, "{claimUpdatePolicy: Automatic, provisioner: {crossplane: {compositeResourceDefinition: dbs.example.org, compositionRef: {name: one}}}}")
	claim := teamClaim(t, w, "ClassClaim", "db", "classRef: {name: class}")
	settle(t, w)
	xr := w.Plane.All("DB")[0]
	xr.SetCondition("Ready", true, "Available", "")
	w.Plane.Put(sim.Secret("crossplane-system", xr.Text("metadata.name"), map[string]string{"password": "x"}))
	settleReady(t, w, claim)

	editClass(t, class, "provisioner.crossplane.compositionRef.name", "two")
	settleReady(t, w, claim)
	wantCondition(t, claim, "ClassCurrent", "False ClassIncompatible")
	wantField(t, w.Plane.All("DB")[0], "spec.compositionRef.name", "one")
}

// The provisioned XR's Composition might delete the queue b.
func TestChangedDefaultOfAnXRDMovesNoClaim(t *testing.T) {
	for name, advice := range map[string]func(claim *sim.XR, revision string) (queues []any){
		"OldValue": func(claim *sim.XR, _ string) []any {
			claim.Object.Set("spec.parameters.queues", []any{"a", "b"})
			return []any{"a", "b"}
		},
		"Revision": func(claim *sim.XR, revision string) []any {
			claim.Object.Set("spec.classRevision", revision)
			return []any{"a"}
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := sim.New()
			xrd := addXRD(t, w)
			hasFields := func(queues, more string) {
				xrd.Set("spec.versions[1].schema", parse(t, `openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {
  queues: {type: array, items: {type: string}, default: `+queues+`}, `+more+`}}}}`))
			}
			hasFields("[a, b]", "")
			addClass(t, w, "{claimUpdatePolicy: Automatic, provisioner: {crossplane: {compositeResourceDefinition: dbs.example.org}}}")
			claim := teamClaim(t, w, "ClassClaim", "db", "classRef: {name: class}")
			wantQueues := func(current string, queues ...any) {
				t.Helper()
				settleReady(t, w, claim)
				wantCondition(t, claim, "ClassCurrent", current)
				if diff := cmp.Diff(queues, w.Plane.All("DB")[0].Get("spec.queues")); diff != "" {
					t.Errorf("queues: -want, +got:\n%s", diff)
				}
			}
			settle(t, w)
			xr := w.Plane.All("DB")[0]
			xr.SetCondition("Ready", true, "Available", "")
			w.Plane.Put(sim.Secret("crossplane-system", xr.Text("metadata.name"), map[string]string{"password": "x"}))
			settleReady(t, w, claim)

			hasFields("[a, b]", "zone: {type: string, default: eu}")
			wantQueues("True ClassCurrent", "a", "b")
			hasFields("[a]", "zone: {type: string, default: eu}, tier: {type: string}")
			wantQueues("False ClassChanged", "a", "b")
			claim.Object.Set("spec.parameters.tier", "gold")
			settleWith(t, w, claim, "ParametersInvalid", "tier")
			wantCondition(t, claim, "ClassCurrent", "False ClassChanged")
			_, revision, _ := strings.Cut(claim.Object.Condition("ClassCurrent").Text("message"), "spec.classRevision to ")
			wantQueues("True ClassCurrent", advice(claim, revision)...)
		})
	}
}
