//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/functionkyma/function-kyma/test/controlplane"
	"github.com/functionkyma/function-kyma/test/e2e/kit"
	"github.com/functionkyma/function-kyma/test/fake"
)

// Changing the real ConfigMap would disturb other scenarios, so these read a
// copy, through the edit ownClusterID.
func operatorConfig(clusterID string) string {
	return fmt.Sprintf("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: sap-btp-operator-config}\ndata: {CLUSTER_ID: %q}", clusterID)
}

// An outage has a cause, a reason under which the XR reports it, and an end.
type outage struct {
	begin, end func()
	reason     string
	message    string
}

// survives checks that each outage is reported and passes without a trace.
func survives(s *kit.Scenario, xr *kit.Resource, outages ...outage) {
	intact := []kit.Check{s.NoNewCalls(), xr.FieldIs("status.databaseID", xr.Field("status.databaseID"))}
	for _, r := range xr.Composed() {
		intact = append(intact, r.FieldIs("metadata.uid", r.Field("metadata.uid")), r.FieldIs("metadata.deletionTimestamp", ""))
	}
	for _, o := range outages {
		o.begin()
		s.Eventually(xr.Reports(o.reason, o.message), xr.Has("Ready", "False", ""))
		s.Now(intact...)
		o.end()
		s.Eventually(xr.Available())
		s.Now(intact...)
	}
}

// loseSecret deletes a binding's Secret, and keeps the operator from writing it again.
// Otherwise the function's nudge may bring it back before the XR has reported its loss.
func loseSecret(s *kit.Scenario, binding string) (restore func()) {
	mend := turnAway(s, http.StatusBadGateway, fake.Read, fake.Binding, binding)
	s.Kyma.Secret(binding).Delete()
	return func() {
		mend()
		s.Kyma.Binding(binding).Touch()
	}
}

func TestOutageOfTheCluster(t *testing.T) {
	s := kit.New(t)
	kyma := s.Connect("$NS", controlplane.RoleManage)
	xr := s.Example("cap-app", unprotected, onlyHANA, pollOften).Create("$NS", onKyma)
	h := newHANAStack(s, s.Kyma, xr, "$NS-db")
	h.awaitReady()

	untouched := kit.Unchanged(append(h.rest, h.db)...)
	survives(s, xr,
		// The function forgets nothing in a restart, even in the middle of an outage.
		outage{begin: kyma.Down, end: func() { s.RestartFunction(); kyma.Up() }, reason: "ClusterUnreachable", message: "connection refused"},
		outage{begin: kyma.Expire, end: kyma.Renew, reason: "AccessDenied", message: "Renew the kubeconfig"},
	)
	s.Now(untouched)
}

func TestOutageOfAMappingsSources(t *testing.T) {
	s := kit.New(t)
	s.Connect("$NS", controlplane.RoleManage)
	config := s.Kyma.Apply(operatorConfig(s.Kyma.ID))
	xr := s.Example("cap-app", unprotected, onlyHANA, pollOften, ownClusterID).Create("$NS", onKyma)
	h := newHANAStack(s, s.Kyma, xr, "$NS-db")
	id := h.awaitReady()

	var restore func()
	credentialsStay := kit.Unchanged(xr.Composed("Secret")...)
	survives(s, xr,
		outage{
			begin: func() { config.Delete() }, end: func() { s.Kyma.Apply(operatorConfig(s.Kyma.ID)) },
			reason: "ClusterIDNotFound", message: "ConfigMap $NS/sap-btp-operator-config does not exist",
		},
		outage{
			begin: func() { restore = loseSecret(s, "admin") }, end: func() { restore() },
			reason: "SecretNotFound", message: "Secret $NS/admin does not exist",
		},
	)
	s.Now(credentialsStay, s.Mapped(id, h.target()), h.db.Ready())
}

// The role is bound in one namespace, so there is no watch and all rests on polls.
func TestRotations(t *testing.T) {
	const poll = 10 * time.Second
	s := kit.New(t)
	kyma := s.Connect("$NS")
	kyma.Grant(controlplane.RoleManage, "$NS")
	s.Kyma.Apply(operatorConfig(s.Kyma.ID))
	xr := s.Example("cap-app", unprotected, onlyHANA, noContainer, ownClusterID, "pollInterval: "+poll.String(),
		"cluster: {providerConfigRef: null, kymaConnectionRef: {secretRef: {namespace: $NS, name: $NS}}}").Create("$NS", onKyma)
	s.Eventually(xr.Available())
	steady := xr.NeverFlaps()
	admin, copied, mapping := s.Kyma.Secret("admin"), xr.Composed("Secret")[0], xr.Composed("InstanceMapping")[0]

	kyma.Rotate()
	s.Consistently(poll, steady, xr.Available(), s.NoNewCalls())

	// This rotation can only be seen with the new kubeconfig.
	s.AwaitQuiet()
	clientID := func() string {
		_, id, _ := strings.Cut(admin.Data()["uaa"], `"clientid":`)
		id, _, _ = strings.Cut(id, ",")
		return id
	}
	old := clientID()
	s.Kyma.Rotate("admin")
	s.Eventually(func() error {
		if clientID() == old {
			return fmt.Errorf("%s still has the client %s", admin, old)
		}
		return nil
	})
	start, rotated := time.Now(), clientID()
	s.Within(poll+5*time.Second, func() error {
		if !strings.Contains(copied.Data()["credentials"], rotated) {
			return fmt.Errorf("%s lacks the client %s", copied, rotated)
		}
		return nil
	})
	t.Logf("The mapping's Secret followed after %s", time.Since(start).Round(time.Second/10))

	s.BTP.RevokeRotated(s.Namespace, "admin")
	mapping.Touch()
	s.Consistently(poll, steady, xr.Available(), mapping.Has("Synced", "True", ""), s.Recorded(fake.Delete))
}

func TestChangeOfClusterID(t *testing.T) {
	const newID = "11111111-2222-4333-8444-555555555555"
	s := kit.New(t)
	s.Connect("$NS", controlplane.RoleManage)
	s.Kyma.Apply(operatorConfig(s.Kyma.ID))
	s.BTP.AliasClusterID(s.Namespace, newID)
	xr := s.Example("cap-app", unprotected, onlyHANA, pollOften, ownClusterID).Create("$NS", onKyma)
	h := newHANAStack(s, s.Kyma, xr, "$NS-db")
	id := h.awaitReady()
	old, untouched := xr.Composed("InstanceMapping")[0], kit.Unchanged(h.rest...)

	mend := s.BTP.Fail(fake.Create, fake.Mapping, s.Namespace, "", "the database is being upgraded")
	s.Kyma.Apply(operatorConfig(newID))
	s.Eventually(xr.Reports("MappingFailed", "the database is being upgraded"))
	s.Consistently(5*time.Second, s.Mapped(id, h.target()), old.FieldIs("metadata.deletionTimestamp", ""))

	mend()
	s.Eventually(xr.Available(), old.Gone(), s.Mapped(id, newID+"/$NS"))
	s.Now(untouched, s.Recorded(fake.Delete, "delete InstanceMapping "+h.target()),
		s.RecordedInOrder("create InstanceMapping "+newID+"/$NS", "delete InstanceMapping "+h.target()))
}
