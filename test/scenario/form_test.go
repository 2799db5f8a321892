package scenario

import (
	"strings"
	"testing"

	"github.com/functionkyma/function-kyma/apis/v1alpha1"
	"github.com/functionkyma/function-kyma/internal/sim"
)

// A form is one of the two in which a team writes a kind.
type form struct {
	t          testing.TB
	namespaced bool
}

func eachForm(t *testing.T, test func(*testing.T, form)) {
	t.Run("Claim", func(t *testing.T) { test(t, form{t, false}) })
	t.Run("Namespaced", func(t *testing.T) { test(t, form{t, true}) })
}

const namespacedVersion = v1alpha1.NamespacedGroup + "/v1alpha1"

// world makes the claims that are added to a World from now on have the form.
func (f form) world(w *sim.World) *sim.World {
	if w.Pipeline = nil; f.namespaced {
		w.Pipeline = func(o sim.Object) []sim.Step {
			if o.Text("spec.claimRef.apiVersion") != namespacedVersion {
				return nil
			}
			return []sim.Step{{Function: sharedFunction(f.t).RunFunction}}
		}
	}
	return w
}

const anyService = `[{offering: "*", plans: ["*", admin-api-access]}]`

// services is what a grant needs in order to leave the form unrestricted.
func (f form) services() string {
	if f.namespaced {
		return "services: " + anyService + ", "
	}
	return ""
}

// production is the function of that name, for the form.
func (f form) production(namespace string) (*sim.World, *sim.XR) {
	w, registered := production(f.t, namespace)
	if f.namespaced {
		grantServices(f.t, registered, anyService)
	}
	return f.world(w), registered
}

func grantServices(t testing.TB, registered *sim.XR, services string) {
	t.Helper()
	registered.Object.Set("spec.grants[0].services", parse(t, "v: "+strings.ReplaceAll(services, "\t", " "))["v"])
}

// behind returns the XR that does the work of a claim in either form.
func behind(w *sim.World, xr *sim.XR) *sim.XR {
	for _, other := range w.XRs {
		if claim := other.Object.Map("spec.claimRef"); claim.Text("apiVersion") == namespacedVersion && claim.Text("kind")+" "+claim.Text("namespace")+"/"+claim.Text("name") == xr.Object.Key() {
			return other
		}
	}
	return xr
}

func remove(t testing.TB, w *sim.World, xrs ...*sim.XR) {
	t.Helper()
	for _, xr := range xrs {
		if err := w.Delete(xr); err != nil {
			t.Fatal(err)
		}
	}
	settle(t, w)
}
