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
		if got := nextLook(xr.Struct(), tc.now, time.Minute, 0); got != tc.want {
			t.Errorf("%s: %s\nwant %s, got %s", name, tc.reason, tc.want, got)
		}
	}
}
