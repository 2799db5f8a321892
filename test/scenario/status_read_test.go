package scenario

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// The input writes a fallback into the status, and reads it back in the next reconcile.
func TestFallbackThroughTheStatusDeletesNothing(t *testing.T) {
	const source = "environment.features.?db.orValue(false)"
	for name, tc := range map[string]struct{ status, when string }{
		"Plain":    {source, "xr.status.wanted"},
		"Optional": {source, "xr[?'status'].?wanted.orValue(true)"},
		"Loop":     {source, "[xr].all(x, x.status.wanted)"},
		"Itself":   {"xr.?status.?wanted.orValue(true) && " + source, "xr.status.wanted"},
	} {
		t.Run(name, func(t *testing.T) {
			input := func(when string) string {
				return viaKyma + `status: {wanted: "${{ ` + tc.status + ` }}"}` + "\n" + dbWith(`when: "${{ `+when+` }}"`)
			}
			l := begin(t, app("shop")).given("{features: {db: true}}").becomes(input(tc.when)).ready().saw("create " + shopDB)
			l.given("{features: {}}").reports("InputNotFound", "read that directly").saw()
			l.given("").reports("InputNotFound").saw()
			l.given("{features: {db: false}}").becomes(input(source)).ready().saw("delete " + shopDB)
		})
	}
}

func TestStatusFieldThatAnotherStepSets(t *testing.T) {
	db := dbWith(`when: "${{ xr.status.wanted }}"`)
	t.Run("Alone", func(t *testing.T) {
		second := viaKyma + `status: {wanted: "${{ xr.spec.?wanted }}"}` + "\n" + db
		grown(t, "status: {wanted: true}", second).becomes("status: {wanted: false}", second).ready().saw("delete " + shopDB)
	})
	t.Run("Too", func(t *testing.T) {
		first := viaKyma + "status: {wanted: true}\n" + db
		l := grown(t, first, "status: {wanted: true}")
		l.becomes(first, "status: {wanted: false}").reports("InputNotFound", "let only one step set it").saw()
		l.becomes(viaKyma+db, "status: {wanted: false}").ready().saw("delete " + shopDB)
	})
}

func TestStatusFieldCostsOnceHoweverOftenItIsRead(t *testing.T) {
	var input strings.Builder
	input.WriteString(viaKyma + `status: {ok: "${{ xr.spec.items.all(i, i >= 0) }}"}` + "\ninstances:\n")
	for i := range 100 {
		fmt.Fprintf(&input, "  i%d: {when: \"${{ !xr.status.ok }}\", %s}\n", i, anOffering)
	}
	xr := app("shop")
	xr.Set("spec.items", slices.Repeat([]any{1.0}, 2000))
	begin(t, xr).becomes(input.String()).ready()
}

// For one reconcile after the edit, the status still holds the fallback that the input no longer sets.
func TestFallbackThatLeavesTheStatusIsStillAGuess(t *testing.T) {
	status := func(source string) string { return `status: {value: "${{ ` + source + ` }}"}` + "\n" }
	t.Run("Policy", func(t *testing.T) {
		db := viaKyma + dbWith(`deletionPolicy: "${{ xr.status.value }}"`) + "\n"
		l := begin(t, app("shop")).given("{policy: Orphan}").becomes(db + status("environment.?policy.orValue('Delete')")).ready()
		l.given("").settled().becomes(db + status("xr.spec.?policy")).settled()
		l.becomes(viaKyma).settled().spares(shopDB)
	})
	t.Run("Keys", func(t *testing.T) {
		const delivery = viaNothing + justDB + "bindings: {app: {instance: db}}\n" +
			`deliveries: {jobs: {binding: app, allowPlaintext: true, sourceKeys: "${{ xr.status.value }}", configMap: {name: copy, namespace: jobs}}}` + "\n"
		l := begin(t, app("shop")).given("{keys: [host]}").becomes(delivery + status("environment.?keys.orValue([])")).ready()
		l.given("").settled().becomes(delivery + status("xr.spec.?keys")).settled()
		if copied := l.Plane.Objects["ConfigMap jobs/copy"]; copied == nil || copied.Get("data.password") != nil {
			t.Error("want the ConfigMap as it was, without the password")
		}
	})
}
