package reply

import (
	"cmp"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/functionkyma/function-kyma/internal/kube"
	"github.com/functionkyma/function-kyma/internal/reason"
)

// The TTLs of a throttled XR that is, and is not, on its way somewhere.
const (
	busyTTL = time.Second
	idleTTL = 15 * time.Second
)

// nextLook shortens the TTL while the XR's circuit breaker is open. Creating a
// stack is enough of a burst to open it, and then only the TTL brings the next
// reconcile. The XR shows an open breaker one reconcile late, so the TTL is also
// short while it is busy. Within, if set, is what an entry has asked for.
//
// The longer an XR has waited for one thing, the less often it looks. Otherwise a fleet
// that waits would take the API server from the very provider that it waits for.
func nextLook(xr *structpb.Struct, state reason.Problem, now time.Time, ttl, within time.Duration) time.Duration {
	throttled := kube.ConditionOf(xr, "Responsive").Status == "False"
	before := kube.ConditionOf(xr, reason.ConditionType)
	var waited time.Duration
	if before.Reason == string(state.Reason) && before.Message == state.Message && !before.Since().IsZero() {
		waited = now.Sub(before.Since())
	}
	idle := min(idleTTL, cmp.Or(within, idleTTL))
	switch {
	case throttled && state.Reason.InProgress():
		return min(ttl, idle, max(busyTTL, (waited/4).Truncate(time.Second)))
	case throttled:
		return min(ttl, idle)
	case before.Reason != "" && (state.Reason.InProgress() || before.Reason != string(state.Reason)):
		return min(ttl, cmp.Or(within, ttl), max(idle, (2*waited).Truncate(time.Second)))
	}
	return ttl
}
