package reply

import (
	"testing"
	"time"

	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/sim"
)

func TestNextLook(t *testing.T) {
	for name, tc := range map[string]struct {
		reason      string
		before, now reason.Reason
		throttled   bool
		want        time.Duration
	}{
		"AtRest":         {"Events bring the next reconcile.", reason.Available, reason.Available, false, time.Minute},
		"Stuck":          {"A lasting failure is at rest too.", reason.AccessDenied, reason.AccessDenied, false, time.Minute},
		"Busy":           {"The breaker may open unseen.", reason.Provisioning, reason.Provisioning, false, idleTTL},
		"JustReady":      {"The last burst may have opened it.", reason.Provisioning, reason.Available, false, idleTTL},
		"ThrottledBusy":  {"Only the TTL moves it on.", reason.Provisioning, reason.Provisioning, true, busyTTL},
		"ThrottledStuck": {"Someone must act first.", reason.AccessDenied, reason.AccessDenied, true, idleTTL},
		"ThrottledIdle":  {"Only the TTL shows a change.", reason.Available, reason.Available, true, idleTTL},
	} {
		xr := sim.Object{}
		xr.SetCondition(reason.ConditionType, tc.before == reason.Available, string(tc.before), "")
		xr.SetCondition("Responsive", !tc.throttled, "", "")
		if got := nextLook(xr.Struct(), reason.Problem{Reason: tc.now}, time.Time{}, time.Minute, 0); got != tc.want {
			t.Errorf("%s: %s\nwant %s, got %s", name, tc.reason, tc.want, got)
		}
	}
}

func TestNextLookBacksOff(t *testing.T) {
	since := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	for name, tc := range map[string]struct {
		reason         string
		message        string
		throttled      bool
		waited, within time.Duration
		want           time.Duration
	}{
		"Briefly":         {"The breaker may have opened unseen.", "same", false, 5 * time.Second, 0, idleTTL},
		"Longer":          {"That gets less likely.", "same", false, 15 * time.Second, 0, 30 * time.Second},
		"Long":            {"It costs what an XR at rest does.", "same", false, time.Hour, 0, time.Minute},
		"LongMirror":      {"A rotation arrives in time even if it has.", "same", false, time.Hour, 20 * time.Second, 20 * time.Second},
		"Progress":        {"Another message is a new wait.", "other", false, time.Hour, 0, idleTTL},
		"Throttled":       {"It loses a quarter of the wait at most.", "same", true, 20 * time.Second, 0, 5 * time.Second},
		"ThrottledLong":   {"It looks no less often than at rest.", "same", true, time.Hour, 0, idleTTL},
		"ThrottledMirror": {"A rotation still arrives in time.", "same", true, time.Hour, 4 * time.Second, 4 * time.Second},
		"ThrottledMoves":  {"Another message is a new wait.", "other", true, time.Hour, 0, busyTTL},
		"ClockBehind":     {"The function's clock is not Crossplane's.", "same", true, -time.Hour, 0, busyTTL},
	} {
		xr := sim.Object{}
		xr.SetCondition(reason.ConditionType, false, string(reason.Provisioning), "same")
		xr.Set("status.conditions[0].lastTransitionTime", since.Format(time.RFC3339))
		xr.SetCondition("Responsive", !tc.throttled, "", "")
		state := reason.Problem{Reason: reason.Provisioning, Message: tc.message}
		if got := nextLook(xr.Struct(), state, since.Add(tc.waited), time.Minute, tc.within); got != tc.want {
			t.Errorf("%s: %s\nwant %s, got %s", name, tc.reason, tc.want, got)
		}
	}
}
