package census

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/functionkyma/function-kyma/internal/sim"
	"github.com/functionkyma/function-kyma/internal/stored"
)

const refused = "observe failed: cannot get object: dial tcp 127.0.0.1:1: connection refused"

// A scope is an XR, and the cluster that its input leads to.
type scope struct {
	*world
	name, via string
	c         *sim.Cluster
}

func (s scope) start(entries string) *sim.XR {
	s.t.Helper()
	return s.app(s.name, s.via+entries)
}

func (s scope) change(xr *sim.XR, entries string) {
	s.t.Helper()
	s.edit(xr, s.via+entries)
}

// A stateCase is played for a cluster-scoped and a namespaced XR, and unless it is
// remote also in Crossplane's own cluster. Message is part of the last Row's.
type stateCase struct {
	remote  bool
	play    func(s scope)
	want    []string
	message string
}

func eachScope(t *testing.T, remote bool, test func(t *testing.T, s scope)) {
	for name, s := range map[string]scope{"Remote": {name: "a", via: viaKyma}, "Namespaced": {name: "shop/a", via: viaKyma}, "Local": {name: "a", via: here}} {
		if remote && s.via == here {
			continue
		}
		t.Run(name, func(t *testing.T) {
			s.world = newWorld(t)
			if s.c = s.Kyma; s.via == here {
				s.c = s.Plane
			}
			test(t, s)
		})
	}
}

func testStates(t *testing.T, cases map[string]stateCase) {
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			eachScope(t, tc.remote, func(t *testing.T, s scope) {
				tc.play(s)
				rows := s.take(Filter{}).Rows
				wantTable(t, "", rows, "KIND STATE", tc.want)
				if len(rows) > 0 && !strings.Contains(rows[len(rows)-1].Message, tc.message) {
					t.Errorf("want %q in the message %q", tc.message, rows[len(rows)-1].Message)
				}
			})
		})
	}
}

func TestStateOfWhatIsWanted(t *testing.T) {
	testStates(t, map[string]stateCase{
		"Provisioning": {want: []string{"instance Provisioning"}, play: func(s scope) {
			s.Stalled[shopDB] = true
			s.start(justDB)
		}},
		"CreateFails": {want: []string{"instance Failed"}, message: "no quota", play: func(s scope) {
			s.Rejections[shopDB] = "no quota"
			s.start(justDB)
		}},
		"UpdateFails": {want: []string{"instance Failed"}, message: "works as before", play: func(s scope) {
			xr := s.start(justDB)
			s.Rejections[shopDB] = "too large"
			s.change(xr, "instances: {db: {"+hanaPlan+", parameters: {size: 9}}}")
		}},
		"Updating": {want: []string{"instance Updating"}, play: func(s scope) {
			s.start(justDB)
			s.Stalled[shopDB] = true
			s.c.Objects[shopDB].SetCondition("Succeeded", false, "UpdateInProgress", "")
			s.settle()
		}},
		"ChangeNotApplied": {remote: true, want: []string{"instance Updating"}, play: func(s scope) {
			s.start(justDB).Composed()["instance-db"].Set("metadata.generation", 99)
		}},
		"ShareFails": {want: []string{"instance Failed"}, message: "not for this plan", play: func(s scope) {
			s.start("instances: {db: {" + hanaPlan + ", shared: true}}")
			s.Stalled[shopDB] = true
			s.c.Objects[shopDB].SetCondition("Shared", false, "ShareNotSupported", "not for this plan")
			s.settle()
		}},
		"Rotating": {want: []string{"instance Ready", "binding Ready"}, play: func(s scope) {
			s.start(boundDB)
			s.StartRotation(s.c.Objects[shopApp])
			s.settle()
		}},
		"BindingWithoutSecret": {remote: true, want: []string{"instance Ready", "binding Failed"}, message: "its Secret app", play: func(s scope) {
			s.start(boundDB)
			delete(s.c.Objects, "Secret shop/app")
			s.Act()
		}},
		"BindingBeforeItsSecret": {want: []string{"instance Ready", "binding Provisioning"}, play: func(s scope) {
			s.Stalled[shopApp] = true
			s.start(boundDB)
		}},
		"MappingFails": {want: []string{"instance Ready", "instance Ready", "binding Ready", "mapping Failed"}, message: "it is stopped", play: func(s scope) {
			s.start(stack)
			mapping := s.Plane.All("InstanceMapping")[0]
			s.Stalled[mapping.Key()] = true
			mapping.SetCondition("Synced", false, "ReconcileError", "it is stopped")
			s.Act()
		}},
		"Unreachable": {remote: true, want: []string{"instance Unreachable", "binding Unreachable"}, message: "connection refused", play: func(s scope) {
			s.start(boundDB)
			s.c.Failure = refused
			s.settle()
		}},
		"KubeconfigInTheError": {remote: true, want: []string{"instance Unreachable"}, message: "cannot use the kubeconfig", play: func(s scope) {
			s.start(justDB)
			s.c.Failure = "connect failed: cannot get REST config: token: " + sim.Canary
			s.settle()
		}},
		"NoOperator": {remote: true, want: []string{"instance Failed"}, message: "btp-operator", play: func(s scope) {
			s.c.Failure = `observe failed: no matches for kind "ServiceInstance"`
			s.start(justDB)
		}},
		"Paused": {remote: true, want: []string{"instance Paused"}, play: func(s scope) {
			s.start(justDB).Composed()["instance-db"].SetCondition("Synced", false, "ReconcilePaused", "")
		}},
		"ObservedAndAbsent": {remote: true, want: []string{"instance NotFound"}, play: func(s scope) {
			s.start("instances: {db: {observeOnly: true}}")
		}},
		"SomeoneElses": {remote: true, want: []string{"instance Unmanaged"}, play: func(s scope) {
			s.install(s.c)
			s.start(justDB)
		}},
		"Recovered": {want: []string{"instance Unmanaged"}, message: "recovered", play: func(s scope) {
			s.install(s.c)
			s.Vanish(s.c, s.c.Objects[shopDB])
			s.start(justDB)
		}},
	})
}

func TestStateOfWhatGoes(t *testing.T) {
	testStates(t, map[string]stateCase{
		"Stranded": {want: []string{"instance Stranded"}, play: func(s scope) { s.change(s.start(protectedDB), noEntries) }},
		"Retiring": {want: []string{"instance Retiring"}, message: "EntryRemoved", play: func(s scope) {
			xr := s.start(justDB)
			xr.Steps = []sim.Step{s.step(s.via + noEntries)}
			s.until(func() bool {
				return xr.Composed()["instance-db"].Get("metadata.annotations["+stored.AnnotationRetiring+"]") != nil
			})
		}},
		"Deleting": {want: []string{"instance Deleting"}, play: func(s scope) {
			xr := s.start(justDB)
			s.Stalled[shopDB] = true
			s.change(xr, noEntries)
		}},
		"DeletingInAnOutage": {remote: true, want: []string{"instance Deleting"}, message: "connection refused", play: func(s scope) {
			xr := s.start(justDB)
			s.c.Failure = refused
			s.change(xr, noEntries)
		}},
		"BrokerRefuses": {want: []string{"instance DeletionFailed"}, message: "it has backups", play: func(s scope) {
			xr := s.start(justDB)
			s.Undeletable[shopDB] = "it has backups"
			s.change(xr, noEntries)
		}},
		"OperatorRefuses": {remote: true, want: []string{"instance DeletionFailed"}, message: "prevent deletion", play: func(s scope) {
			s.change(s.start("instances: {db: {"+hanaPlan+`, annotations: {services.cloud.sap.com/preventDeletion: "true"}}}`), noEntries)
		}},
		"ObjectOfAProtectedInstanceIsDeleted": {remote: true, want: []string{"instance Unmanaged"}, play: func(s scope) {
			s.start(protectedDB).Composed()["instance-db"].Set("metadata.deletionTimestamp", "2026-01-01T00:00:00Z")
		}},
		"XRIsDeleted": {want: []string{"instance Retiring", "binding Retiring"}, message: "its XR is deleted", play: func(s scope) {
			s.must(s.Delete(s.start(boundDB)))
		}},
	})
}

func TestLostInstanceShows(t *testing.T) {
	for name, tc := range map[string]struct {
		remote bool
		lose   func(s scope, xr *sim.XR)
		want   State
	}{
		"Gone":        {want: Lost, lose: func(s scope, _ *sim.XR) { delete(s.c.Objects, shopDB); s.settle() }},
		"GoneFromBTP": {want: Lost, lose: func(s scope, _ *sim.XR) { sim.LoseInBTP(s.c.Objects[shopDB]); s.settle() }},
		"Namesake":    {want: Lost, lose: func(s scope, _ *sim.XR) { delete(s.c.Objects, shopDB); s.install(s.c); s.settle() }},
		"GoneWithItsObject": {remote: true, want: Lost, lose: func(s scope, xr *sim.XR) {
			delete(s.c.Objects, shopDB)
			delete(s.Plane.Objects, xr.Composed()["instance-db"].Key())
			s.settle()
		}},
		"OnlyInTheLedger": {remote: true, want: Unknown, lose: func(s scope, xr *sim.XR) { delete(s.Plane.Objects, xr.Composed()["instance-db"].Key()) }},
		"NoLongerComposed": {want: Unmanaged, lose: func(_ scope, xr *sim.XR) {
			xr.Composed()["instance-db"].Set("metadata.annotations["+stored.AnnotationEntry+"]", nil)
		}},
	} {
		for protection, entries := range map[string]string{"Protected": protectedDB, "Imported": "instances: {db: {serviceOfferingName: by, servicePlanName: hand, adopt: true}}"} {
			t.Run(name+protection, func(t *testing.T) {
				eachScope(t, tc.remote, func(t *testing.T, s scope) {
					if protection == "Imported" {
						s.install(s.c)
					}
					xr := s.start(entries)
					before := s.take(Filter{}).Rows[0]
					tc.lose(s, xr)
					rows := s.take(Filter{}).Rows
					wantTable(t, "", rows, "ENTRY CLUSTER NAMESPACE NAME INSTANCE-ID PROTECTION STATE", []string{
						strings.Join([]string{"instance-db", before.Cluster, "shop db", before.InstanceID, protection, string(tc.want)}, " "),
					})
					if diff := cmp.Diff(before.Composite, rows[0].Composite); diff != "" {
						t.Errorf("the XR: -want, +got:\n%s", diff)
					}
				})
			})
		}
	}
}
