//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/functionkyma/function-kyma/test/e2e/kit"
	"github.com/functionkyma/function-kyma/test/fake"
)

const (
	withPolicy = "bindings: {auth: {credentialsRotationPolicy: {enabled: true, rotationFrequency: 720h, rotatedBindingTTL: 1h}}}"
	withCopy   = "deliveries: {app: {binding: auth, secret: {namespace: $NS, name: copy}}}"
)

// renewed checks that a Secret has other credentials than it has now.
func renewed(secret *kit.Resource) kit.Check {
	const path = "data.clientsecret"
	return kit.Not(secret.FieldIs(path, secret.Field(path)), secret.String()+" has the credentials of before")
}

func TestRotationThatFails(t *testing.T) {
	s := kit.New(t)
	_, xr := onKymaWith(s, boundAuth, withPolicy, withCopy)
	copied := s.ControlPlane.Secret("copy")

	mend, follows := turnAway(s, http.StatusBadGateway, fake.Rename, fake.Binding, "auth"), renewed(copied)
	s.Kyma.Rotate("auth")
	s.Eventually(xr.Reports("RotationFailed", "Bad Gateway"))
	mend()
	s.Eventually(xr.Available(), follows)

	mend, follows = s.BTP.Fail(fake.Create, fake.Binding, s.Namespace, "auth", "too many bindings"), renewed(copied)
	stays := kit.Unchanged(copied)
	s.Kyma.Rotate("auth")
	s.Eventually(s.Kyma.Secret("auth").Gone(), xr.Reports("RotationFailed", "too many bindings", "copies keep"))
	s.Consistently(10*time.Second, stays)
	mend()
	s.Eventually(xr.Available(), follows)
}

func TestRotationThatIsDue(t *testing.T) {
	s := kit.New(t)
	_, xr := onKymaWith(s, boundAuth, withPolicy)
	binding, secret := s.Kyma.Binding("auth"), s.Kyma.Secret("auth")
	lastRotated := func(ago time.Duration) {
		patchStatus(s, s.Kyma, binding, `{"lastCredentialsRotationTime": "`+time.Now().Add(-ago).UTC().Format(time.RFC3339)+`"}`)
	}

	// Nothing but the function looks at the binding when its time comes.
	steady, rotated := xr.NeverFlaps(), renewed(secret)
	lastRotated(720*time.Hour - 15*time.Second)
	s.Eventually(rotated)
	s.Eventually(binding.FieldIs(nudgePath, ""), binding.Has("CredRotationInProgress", "", ""))
	s.Consistently(5*time.Second, steady, s.RecordedInOrder("create ServiceBinding auth", "create ServiceBinding auth"))

	mend, rotated := turnAway(s, http.StatusBadGateway, fake.Read, fake.Binding, "auth"), renewed(secret)
	lastRotated(1000 * time.Hour)
	s.Eventually(xr.Reports("RotationOverdue"))
	mend()
	s.Eventually(xr.Available(), rotated)
}

func TestTeamRotates(t *testing.T) {
	rotatesOnce := func(s *kit.Scenario, dev team, claim *kit.Resource) {
		bindings := func(n int) kit.Check {
			return func() error {
				if calls := s.BTP.Record().In(s.Expand(teamNamespace)).Of(fake.Binding).To(fake.Create); len(calls) != n {
					return fmt.Errorf("want %d bindings to be made, got:\n%s", n, calls)
				}
				return nil
			}
		}
		s.Now(bindings(1))
		follows := renewed(dev.secret("auth-binding"))
		claim.Patch("spec: {rotate: after-the-leak}")
		s.Eventually(follows, claim.Available())
		// That is longer than the frequency which brought the rotation.
		s.Consistently(45*time.Second, bindings(2))
	}
	onEachCluster(t, func(_ *testing.T, s *kit.Scenario, dev team, _ *kit.Cluster, connection string) {
		dev.claim("KymaServiceInstance", "auth", "{"+connection+" forProvider: {"+anXSUAA+"}}")
		claim := dev.claim("KymaServiceBinding", "auth", "{"+connection+" rotate: first, forProvider: {serviceInstanceName: auth}}")
		s.Eventually(blames(claim, "RotationPolicyRequired", "credentialsRotationPolicy.enabled"))
		claim.Patch("spec: {forProvider: {credentialsRotationPolicy: {enabled: true}}}")
		s.Eventually(claim.Available())
		rotatesOnce(s, dev, claim)
	})
	t.Run("Class", func(t *testing.T) {
		inEachForm(t, func(t *testing.T, in form) {
			s := kit.New(t)
			register(s, "[]")
			s.ControlPlane.ApplyFile(catalog+"xsuaa.yaml", "  name: xsuaa", "  name: $NS", "production", "$NS")
			dev := in.team(s, teamNamespace).mayClaim()
			claim := dev.claimClass("auth", "$NS", "")
			s.Eventually(claim.Available())
			rotatesOnce(s, dev, claim)
		})
	})
}
