//go:build e2e

package e2e

import (
	"fmt"
	"testing"

	"github.com/functionkyma/function-kyma/test/e2e/kit"
	"github.com/functionkyma/function-kyma/test/gitops"
)

// judged checks what Flux and Argo CD make of a resource.
func judged(r *kit.Resource, want string) kit.Check {
	return func() error {
		got, err := gitops.Verdicts("../..", r.Get())
		if err == nil && got != want {
			return fmt.Errorf("Flux and Argo CD call %s %s, want %s", r, got, want)
		}
		return err
	}
}

func TestGitOpsSeesAnInvalidEdit(t *testing.T) {
	inEachForm(t, func(t *testing.T, in form) {
		s := kit.New(t)
		s.ControlPlane.Apply(member("db", "tier: test", "Opaque"))
		s.ControlPlane.Apply(classManifest("$NS", "{pool: {namespace: $NS, labelSelector: {matchLabels: {tier: test}}}}"))
		dev := in.team(s, teamNamespace).mayClaim()
		instance, claim := dev.claim("KymaServiceInstance", "auth", "{forProvider: {"+anXSUAA+"}}"), dev.claimClass("db", "$NS", "")
		s.Eventually(instance.Available(), claim.Available(), judged(instance, "Current Healthy"), judged(claim, "Current Healthy"))

		instance.Patch(`spec: {forProvider: {annotations: {"no key": a}}}`)
		claim.Patch("spec: {publish: {secretName: No_Name}}")
		// A fatal result writes no status, so a ClassClaim of the older form keeps its observedGeneration.
		ofClass := map[form]string{asClaims: "InProgress Degraded", asNamespaced: "Failed Degraded"}[in]
		s.Eventually(blames(instance, "InvalidInput"), judged(instance, "Failed Degraded"), claim.Has("Stalled", "True", "InvalidInput"), judged(claim, ofClass))

		instance.Patch("spec: {forProvider: {annotations: null}}")
		claim.Patch("spec: {publish: null}")
		s.Eventually(judged(instance, "Current Healthy"), judged(claim, "Current Healthy"))
	})
}
