package scenario

import (
	"testing"
	"time"

	"github.com/functionkyma/function-kyma/internal/sim"
)

const (
	daily         = "credentialsRotationPolicy: {enabled: true, rotationFrequency: 24h}"
	frequencyPath = "spec.credentialsRotationPolicy.rotationFrequency"
)

func rotatedAt(binding sim.Object, at time.Time) {
	binding.Set("status.lastCredentialsRotationTime", at.Format(time.RFC3339))
}

func TestDueRotationIsNudged(t *testing.T) {
	eachScope(t, func(l life, via string, c *sim.Cluster) {
		now := today
		binding := func() sim.Object { return c.Objects[shopApp] }
		l.at(&now, via+appWith(daily)).ready()
		rotatedAt(binding(), today.Add(30*time.Second-24*time.Hour))
		if ttl := l.ready().xr.Response.GetMeta().GetTtl().AsDuration(); binding().Text(nudge) != "" || ttl > 32*time.Second {
			l.t.Errorf("before it is due, want no nudge and a look in time, got %q and %s", binding().Text(nudge), ttl)
		}

		now = now.Add(time.Minute)
		for range 3 {
			if err := l.Round(); err != nil || !l.xr.Ready() {
				l.t.Fatalf("a nudge fails (%v), or makes the XR unready", err)
			}
		}
		if binding().Text(nudge) == "" {
			l.t.Error("there is no nudge")
		}
		now = now.Add(time.Hour)
		l.reports("RotationOverdue", "2026-06-01T00:00:31Z").isUnready()

		rotatedAt(binding(), now)
		if l.ready(); binding().Text(nudge) != "" {
			l.t.Error("the nudge stays at rest")
		}
	})
}

func TestRotationThatFails(t *testing.T) {
	l := grown(t, viaKyma+appWith(daily)+"deliveries: {app: {binding: app, secret: {namespace: shop, name: copy}}}")
	binding, copied := l.Kyma.Objects[shopApp], flowOf(l.Plane.Objects["Secret shop/copy"]["data"])
	l.StartRotation(binding)
	l.ready()
	binding.SetCondition("CredRotationInProgress", true, "Preparing", "cannot rename")
	l.reports("RotationFailed", "cannot rename")

	binding.SetCondition("CredRotationInProgress", true, "Preparing", "Preparing")
	l.reports("RotationFailed", "See the log")

	l.StartRotation(binding)
	delete(l.Kyma.Objects, "Secret shop/app")
	l.reports("RotationFailed", "lost its Secret", "copies keep")
	binding.SetCondition("Succeeded", false, "CreateFailed", "too many")
	if l.reports("RotationFailed", "too many"); flowOf(l.Plane.Objects["Secret shop/copy"]["data"]) != copied {
		t.Error("the copy has changed")
	}
	l.Rotate(l.Kyma, binding)
	l.ready()
}

func TestRotate(t *testing.T) {
	eachScope(t, func(l life, via string, c *sim.Cluster) {
		frequencyIs := func(want string) {
			l.t.Helper()
			wantField(l.t, c.Objects[shopApp], frequencyPath, want)
		}
		l.becomes(via + appWith(daily+", rotate: first")).ready()
		frequencyIs("24h")

		rotatedAt(c.Objects[shopApp], today.Add(-2*time.Hour))
		l.settled().becomes(via+appWith(daily+", rotate: second")).reports("Provisioning", "about to rotate")
		frequencyIs("1h0m0s")
		l.Rotate(c, c.Objects[shopApp])
		l.ready()
		frequencyIs("24h")

		// A value that goes and comes back, or that is only guessed, is not new.
		for _, field := range []string{"", "rotate: second", `rotate: '${{ environment.?rotate.orValue("never") }}'`, "rotate: second"} {
			l.becomes(via + appWith(daily+", "+field)).ready()
		}
	})
}

func TestRotateWaitsForAPolicy(t *testing.T) {
	l := grown(t, viaKyma+appWith(""))
	l.becomes(viaKyma+appWith("rotate: now")).reports("RotationPolicyRequired", "credentialsRotationPolicy.enabled", "remove rotate")
	l.becomes(viaKyma+appWith(daily+", rotate: now")).reports("Provisioning", "about to rotate")
}

func TestRotateWaitsForARotationUnderWay(t *testing.T) {
	l := grown(t, viaKyma+appWith(daily))
	l.StartRotation(l.Kyma.Objects[shopApp])
	l.settled().becomes(viaKyma+appWith(daily+", rotate: now")).settled().Rotate(l.Kyma, l.Kyma.Objects[shopApp])
	l.reports("Provisioning", "about to rotate")
}

func TestClassClaimRotatesOnlyWhatItGets(t *testing.T) {
	w, _ := production(t, "databases")
	shipped(t, w, load(t, root, "example/catalog/hdi-container.yaml")[0])
	l := life{World: w, t: t, xr: teamClaim(t, w, "ClassClaim", "db", "classRef: {name: hdi-container}")}.ready()
	l.xr.Object.Set("spec.rotate", "${{ not evaluated }}")
	l.reports("Provisioning", "ServiceBinding team-a/db is about to rotate")
	w.Rotate(w.Kyma, w.Kyma.Objects["ServiceBinding team-a/db"])
	l.ready()
	wantField(t, w.Kyma.Objects["ServiceBinding databases/hana-admin"], frequencyPath, "null")
}

func TestRotateOnABindingThatIsTakenOver(t *testing.T) {
	for value, want := range map[string]string{"before": "Available", "now": "Provisioning"} {
		eachScope(t, func(l life, via string, _ *sim.Cluster) {
			l.becomes(via + appWith(daily+", rotate: before")).ready()
			for _, o := range l.xr.Composed() {
				if o["kind"] == "Object" {
					delete(l.Plane.Objects, o.Key())
				}
				o.Set("metadata.ownerReferences", nil)
			}
			if value == "before" {
				l.becomes(via + appWith(daily)).ready()
			}
			l.becomes(via + appWith(daily+", rotate: "+value)).reports(want)
		})
	}
}
