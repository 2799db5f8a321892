package btp

import (
	"strings"
	"testing"

	"github.com/functionkyma/function-kyma/internal/reason"
	"github.com/functionkyma/function-kyma/internal/sim"
)

func TestUnready(t *testing.T) {
	const (
		ready     = `{type: Ready, status: "True"}, `
		notReady  = `{type: Ready, status: "False"}, `
		succeeded = `{type: Succeeded, status: "True", observedGeneration: 2}`
		deleting  = ", deletionTimestamp: now"
	)
	last := func(reason, message string) string {
		return `{type: Succeeded, status: "False", observedGeneration: 2, reason: ` + reason + ", message: " + message + "}"
	}
	for name, tc := range map[string]struct {
		metadata, conditions string
		want                 reason.Reason
		says                 string
	}{
		"Ready":         {"", ready + succeeded, reason.Available, ""},
		"Unseen":        {"", "", reason.Provisioning, "has not seen it yet"},
		"Creating":      {"", notReady + last("CreateInProgress", "being created"), reason.Provisioning, "being created"},
		"Updating":      {"", ready + last("UpdateInProgress", "being updated"), reason.Provisioning, "being updated"},
		"OldSuccess":    {"", ready + `{type: Succeeded, status: "True", observedGeneration: 1}`, reason.Provisioning, "its new spec"},
		"OldFailure":    {"", ready + `{type: Succeeded, status: "False", reason: UpdateFailed, observedGeneration: 1}`, reason.Provisioning, ""},
		"CreateFailed":  {"", notReady + last("CreateFailed", "no quota"), reason.ProvisioningFailed, "no quota"},
		"UpdateFailed":  {"", ready + last("UpdateFailed", "cannot shrink"), reason.UpdateFailed, "cannot shrink"},
		"OldOperator":   {"", notReady + `{type: Failed, status: "True", message: no quota}`, reason.ProvisioningFailed, "no quota"},
		"Blocked":       {"", notReady + last("Blocked", "instance is not ready"), reason.Provisioning, "instance is not ready"},
		"SecretTaken":   {"", notReady + last("Blocked", "name is already taken"), reason.AlreadyExists, "secretName"},
		"Rotating":      {"", notReady + last("CreateInProgress", "rotating") + `, {type: CredRotationInProgress, status: "True"}`, reason.Available, ""},
		"RotateFailed":  {"", notReady + last("CreateFailed", "too many") + `, {type: CredRotationInProgress, status: "True"}`, reason.RotationFailed, "too many"},
		"RotateStuck":   {"", ready + succeeded + `, {type: CredRotationInProgress, status: "True", reason: Preparing, message: cannot rename}`, reason.RotationFailed, "cannot rename"},
		"NoCredentials": {"", ready + last("Failed", "invalid credentials"), reason.UpdateFailed, "Mend its credentials"},
		"GoneFromBTP":   {"", `{type: Ready, status: "False", reason: NotFound}, ` + succeeded, reason.ProvisioningFailed, "is gone from BTP"},
		"Deleting":      {deleting, ready + succeeded, reason.Terminating, ""},
		"DeleteFailed":  {deleting, ready + last("DeleteFailed", "in use"), reason.DeletionFailed, "in use"},
	} {
		live, err := sim.Parse([]byte("kind: ServiceBinding\nmetadata: {name: db, generation: 2" + tc.metadata + "}\nstatus: {bindingID: id, conditions: [" + tc.conditions + "]}"))
		if err != nil {
			t.Fatal(err)
		}
		got := unready(live[0].Struct(), elsewhere)
		if got == nil {
			got = &reason.Problem{Reason: reason.Available}
		}
		if got.Reason != tc.want || !strings.Contains(got.Message, tc.says) {
			t.Errorf("%s: want %s with %q, got %s: %s", name, tc.want, tc.says, got.Reason, got.Message)
		}
	}
}
