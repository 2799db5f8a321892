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
func nextLook(xr *structpb.Struct, now reason.Reason, ttl, within time.Duration) time.Duration {
	throttled := kube.ConditionOf(xr, "Responsive").Status == "False"
	before := reason.Reason(kube.ConditionOf(xr, reason.ConditionType).Reason)
	switch {
	case throttled && now.InProgress():
		return min(ttl, busyTTL)
	case throttled, before != "" && (now.InProgress() || now != before):
		return min(ttl, idleTTL, cmp.Or(within, idleTTL))
	}
	return ttl
}
