package scenario

import (
	"strings"
	"testing"
	"time"

	"github.com/functionkyma/function-kyma/internal/sim"
)

const (
	shopApp = "ServiceBinding shop/app"
	nudge   = "metadata.annotations[kyma.fn.crossplane.io/nudge]"
)

func appWith(fields string) string {
	return justDB + "bindings: {app: {instance: db, " + fields + "}}\n"
}

// at gives the XR one step, whose clock the test moves.
func (l life) at(now *time.Time, input string) life {
	f := sharedFunction(l.t)
	f.now = func() time.Time { return *now }
	l.becomes(input).xr.Steps[0].Function = f.RunFunction
	return l
}

func TestSpecThatNeedsNoCall(t *testing.T) {
	eachScope(t, func(l life, via string, c *sim.Cluster) {
		l.protecting(c, via+appWith(""))
		for _, input := range []string{dbWith("shared: false"), dbWith("customTags: [], parametersFrom: []"), justDB} {
			l.becomes(via + input + "bindings: {app: {instance: db, parametersFrom: []}}").ready().saw()
		}
	})
}

func TestFailedUpdateThatIsLeftBehind(t *testing.T) {
	for message, want := range map[string]string{
		`secrets "missing" not found`:                                 "Available",
		`conflict: duplicate entry for parameter "a"`:                 "Available",
		`ServiceInstance update failed: secrets "theirs" are refused`: "UpdateFailed",
		"Bad Gateway": "UpdateFailed",
	} {
		l := grown(t, viaKyma+justDB)
		l.Kyma.Objects[shopDB].SetCondition("Succeeded", false, "UpdateFailed", message)
		l.becomes(viaKyma + dbWith("shared: false")).reports(want).saw()
	}
}

func TestInstanceIsBoundAfterAFailedUpdate(t *testing.T) {
	for _, binding := range []string{"instance: db", "serviceInstanceName: db"} {
		l := grown(t, viaKyma+justDB)
		l.Rejections[shopDB] = "cannot shrink"
		shrunk := viaKyma + dbWith("parameters: {memory: 1}")
		l.becomes(shrunk).reports("UpdateFailed", "only once")
		l.becomes(shrunk + "bindings: {app: {" + binding + "}}").reports("UpdateFailed").saw("create " + shopApp)
		l.beside("other", viaKyma+"bindings: {theirs: {serviceInstanceName: db}}").ready()
	}
}

func TestBindingThatIsCorrectedTooLate(t *testing.T) {
	corrected := func(t *testing.T) life {
		l := grown(t, viaKyma+justDB)
		l.Rejections[shopApp] = "not now"
		object := l.becomes(viaKyma + appWith("")).reports("ProvisioningFailed").xr.Composed()["binding-app"].Key()
		l.Stalled[object] = true
		l.becomes(viaKyma + appWith("secretName: other")).settled()
		clear(l.Rejections)
		l.settled().saw("create " + shopApp)
		clear(l.Stalled)
		return l
	}
	corrected(t).reports("ImmutableFieldChanged", "secretName").deleted().saw("delete "+shopApp, "delete "+shopDB)
	corrected(t).becomes(viaKyma + justDB).ready().saw("delete " + shopApp)

	// An XR that goes before it has seen the binding leaves an Object that needs the binding's spec.
	l := corrected(t)
	object := l.xr.Composed()["binding-app"].Key()
	l.deleted().saw()
	l.Plane.Objects[object].Set("spec.forProvider.manifest.spec", l.Kyma.Objects[shopApp].Map("spec"))
	l.settled().saw("delete "+shopApp, "delete "+shopDB)
}

func TestSharingThatFails(t *testing.T) {
	for _, tc := range []struct {
		wanted, shared bool
		reason, advice string
	}{
		{true, false, "ShareNotSupported", "Remove shared"}, {true, false, "ShareFailed", "tried again"}, {false, true, "UnShareFailed", "set shared again"},
	} {
		l := grown(t, viaKyma+dbWith(map[bool]string{true: "shared: true"}[tc.wanted]))
		l.Stalled[shopDB] = true
		l.Kyma.Objects[shopDB].SetCondition("Shared", tc.shared, tc.reason, "the broker says no")
		l.reports("SharingFailed", "the broker says no", tc.advice).isUnready()
	}
}

func TestSharedAndWatched(t *testing.T) {
	eachScope(t, func(l life, via string, _ *sim.Cluster) {
		both := via + dbWith("shared: true, watchParametersFromChanges: true")
		l.becomes(both).reports("InvalidInput", "for ever", "remove one").saw()
		l.becomes(via + dbWith("shared: true")).ready().warned()
		if warnings := l.becomes(both).settled().xr.Warnings; len(warnings) == 0 || !strings.HasPrefix(warnings[0], "UpdatesForEver: "+shopDB) {
			l.t.Errorf("want a Warning, got %q", warnings)
		}
	})
}

func TestRecoveredInstanceIsNotOurs(t *testing.T) {
	recovered := func(l life, via string, c *sim.Cluster) life {
		theirs := c.Install(handMadeDB(l.t))
		l.settled().Vanish(c, theirs)
		l.Record = nil
		return l.becomes(via+"deletionProtection: true\n"+appWith("")).reports("AlreadyExists", theirs.Text("status.instanceID"), "adopt").saw()
	}
	for name, next := range map[string]func(l life, via string){
		"XRDeleted":    func(l life, _ string) { l.deleted().saw() },
		"EntryRemoved": func(l life, via string) { l.becomes(via).ready().saw() },
		"Edited":       func(l life, via string) { l.becomes(via + dbWith("parameters: {a: 1}")).reports("AlreadyExists").saw() },
		"EntryRestored": func(l life, via string) {
			l.becomes(via).ready().becomes(via + dbWith("parameters: {a: 1}")).reports("AlreadyExists").deleted().saw()
		},
		"AdoptedByAGuess": func(l life, via string) {
			l.becomes(via + dbWith("adopt: '${{ environment.?adopt.orValue(true) }}'")).reports("AlreadyExists")
			l.given("{adopt: false}").reports("AlreadyExists").deleted().saw()
		},
		"BoundByName": func(l life, via string) {
			other := life{World: l.World, t: l.t, xr: l.Add(inNamespaceOf(l.xr, app("other")))}.becomes(via + "bindings: {theirs: {serviceInstanceName: db}}")
			other.reports("ServiceInstanceNotReady", "BTP had already").saw()
			l.becomes(via + dbWith("adopt: true")).ready()
			other.ready()
		},
		"Adopted": func(l life, via string) {
			l.becomes(via + dbWith("adopt: true")).ready().becomes(via + justDB).ready().deleted().saw("delete " + shopDB)
		},
	} {
		t.Run(name, func(t *testing.T) {
			eachScope(t, func(l life, via string, c *sim.Cluster) { next(recovered(l, via, c), via) })
		})
	}
}

func TestOwnInstanceMayBeRecovered(t *testing.T) {
	l := grown(t, viaKyma+justDB)
	l.Vanish(l.Kyma, l.Kyma.Objects[shopDB])
	l.ready().saw().warned().becomes(viaKyma).ready().saw("delete " + shopDB)
}

func TestNudgesAreBounded(t *testing.T) {
	eachScope(t, func(l life, via string, c *sim.Cluster) {
		now, written := today, map[string]bool{}
		l.Rejections[shopDB] = "no quota"
		for l.at(&now, via+justDB); now.Before(today.Add(4 * time.Hour)); now = now.Add(l.xr.Response.GetMeta().GetTtl().AsDuration()) {
			l.settled()
			written[c.Objects[shopDB].Text(nudge)] = true
		}
		if len(written) != 20 {
			l.t.Errorf("want 20 nudges, got %d", len(written))
		}
		l.reports("ProvisioningFailed", "change one of the entry's annotations")
		last := c.Objects[shopDB].Text(nudge)
		if l.at(&now, via+dbWith("annotations: {again: '1'}")).settled(); c.Objects[shopDB].Text(nudge) == last {
			l.t.Error("the advice does not start the nudges anew")
		}

		clear(l.Rejections)
		if l.ready(); c.Objects[shopDB].Text(nudge) != "" {
			l.t.Error("the nudge stays at rest")
		}
	})
}

// Only a new generation clears the status of a binding that works.
func TestThrottledBindingHeals(t *testing.T) {
	for _, policy := range []string{"", "credentialsRotationPolicy: {enabled: true, rotatedBindingTTL: '0'}"} {
		eachScope(t, func(l life, via string, c *sim.Cluster) {
			l.protecting(c, via+appWith(policy))
			binding := c.Objects[shopApp]
			before := flowOf(binding.Get("spec"))
			binding.SetCondition("Succeeded", false, "InProgress", "Operation in progress")
			if l.ready(); flowOf(binding.Get("spec")) != before {
				l.t.Errorf("the spec is left as %s", flowOf(binding.Get("spec")))
			}
		})
	}
}

func flowOf(v any) string { return string(sim.Print(sim.Object{"v": v})) }

// The operator stamps its caller into a changed spec, and would send that to BTP.
func TestInstanceIsNotRespelledForCredentials(t *testing.T) {
	l := grown(t, viaKyma+justDB)
	l.Kyma.Objects[shopDB].SetCondition("Succeeded", false, "Failed", "invalid credentials")
	l.reports("UpdateFailed", "Mend its credentials", "customTags")
	wantField(t, l.Kyma.Objects[shopDB], "metadata.generation", "1")
	l.becomes(viaKyma + dbWith("customTags: [again]")).ready()
}

func TestRefusedUpdateOutlastsTheNextFailure(t *testing.T) {
	l := grown(t, viaKyma+justDB)
	l.Rejections[shopDB] = "cannot shrink"
	l.becomes(viaKyma + dbWith("parameters: {memory: 1}")).reports("UpdateFailed")
	l.Kyma.Objects[shopDB].SetCondition("Succeeded", false, "UpdateFailed", `secrets "missing" not found`)
	l.reports("UpdateFailed", "only once")
	clear(l.Rejections)
	l.becomes(viaKyma + justDB).ready()
}

// The operator leaves ShareFailed in the status.
func TestShareThatIsGivenUpRests(t *testing.T) {
	l := grown(t, viaKyma+justDB)
	l.Kyma.Objects[shopDB].SetCondition("Shared", false, "ShareFailed", "no")
	wantField(t, l.ready().Kyma.Objects[shopDB], nudge, "null")
}
