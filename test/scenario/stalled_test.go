package scenario

import (
	"testing"

	"github.com/functionkyma/function-kyma/internal/sim"
)

func TestStalledUntilAnEdit(t *testing.T) {
	const protected = "deletionProtection: true"
	for reason, edited := range map[string]string{
		"InvalidInput":          dbWith(protected + ", name: No_Name"),
		"ImmutableFieldChanged": dbWith(protected + ", name: other"),
		"DeletionProtected":     "instances: {}",
	} {
		t.Run(reason, func(t *testing.T) {
			w := sim.New()
			xr := w.Add(app("shop"), services(t, onKyma+dbWith(protected)))
			settleReady(t, w, xr)
			w.Kyma.Failure = kymaRefuses
			settleWith(t, w, xr, "ClusterUnreachable")
			if c := xr.Object.Condition("Stalled"); c != nil {
				t.Fatalf("an outage takes no edit, got %v", c)
			}

			w.Kyma.Failure, xr.Steps[0] = "", services(t, onKyma+edited)
			settleWith(t, w, xr, reason)
			wantCondition(t, xr, "Stalled", "True "+reason)
			xr.Steps[0] = services(t, onKyma+dbWith(protected))
			settleReady(t, w, xr)
			wantCondition(t, xr, "Stalled", "False NoEditNeeded")
		})
	}
}

func TestAnotherFunctionsStalledStays(t *testing.T) {
	w := sim.New()
	xr := w.Add(app("shop"), services(t, onKyma+dbWith("")))
	xr.Object.SetCondition("Stalled", true, "Theirs", "")
	settleReady(t, w, xr)
	wantCondition(t, xr, "Stalled", "True Theirs")
}

// The first step takes the second's instance for one that has lost its entry.
func TestALaterStepsInstanceStallsNothing(t *testing.T) {
	w := sim.New()
	xr := w.Add(app("shop"), services(t, onKyma+"instances: {logs: {"+anOffering+"}}"), services(t, onKyma+dbWith("deletionProtection: true")))
	settleReady(t, w, xr)
	if c := xr.Object.Condition("Stalled"); c != nil {
		t.Errorf("the XR has been stalled: %v", c)
	}
}

func TestAnotherWayToTheSameClusterStallsNothing(t *testing.T) {
	l := begin(t, app("shop")).becomes(viaKyma + justDB).ready()
	l.Others["other"] = l.Kyma
	if c := l.becomes(viaOther + justDB).ready().xr.Object.Condition("Stalled"); c != nil {
		t.Errorf("that took no edit, got %v", c)
	}
}
