package scenario

import (
	"strings"
	"testing"

	"github.com/functionkyma/function-kyma/internal/sim"
)

const inProduction = "kymaClusterRef: {name: production}, forProvider: {namespace: shop, "

func planOf(service string) string {
	offering, plan, _ := strings.Cut(service, "/")
	return `serviceOfferingName: "` + offering + `", servicePlanName: "` + plan + `"`
}

// order adds an instance of team-a in production.
func order(t testing.TB, w *sim.World, name, service, more string) *sim.XR {
	t.Helper()
	return teamClaim(t, w, "KymaServiceInstance", name, inProduction+planOf(service)+", "+more+"}")
}

func (f form) granting(services string) (*sim.World, *sim.XR) {
	w, registered := f.production("shop")
	grantServices(f.t, registered, services)
	return w, registered
}

func TestGrantedServices(t *testing.T) { eachForm(t, testGrantedServices) }

func testGrantedServices(t *testing.T, in form) {
	const (
		all     = `[{offering: "*", plans: ["*"]}]`
		bounded = `[{offering: hana-cloud, plans: ["*"], parameterSchema: {properties: {data: {properties: {memory: {maximum: 64}}}}}}]`
		from    = "parametersFrom: [{secretKeyRef: {name: more, key: json}}]"
	)
	for name, tc := range map[string]struct{ services, service, more, refusal string }{
		"Listed":            {"[{offering: xsuaa, plans: [application]}]", "xsuaa/application", "", ""},
		"OtherPlan":         {"[{offering: xsuaa, plans: [application], max: 2}]", "xsuaa/broker", "", "add {offering: xsuaa, plans: [broker]} to the services of a KymaCluster's grant. They have xsuaa/application (at most 2)"},
		"OtherOffering":     {"[{offering: xsuaa, plans: [lite]}]", "destination/lite", "", "destination/lite is not granted"},
		"EmptyList":         {"[]", "xsuaa/application", "", "They have no service"},
		"Wildcard":          {all, "hana-cloud/hana", "", ""},
		"AdminPlan":         {all, "hana-cloud/admin-api-access", "", "plans: [admin-api-access]"},
		"AdminPlanInCaps":   {all, "hana-cloud/Admin-API-Access", "", "is not granted"},
		"AdminPlanNamed":    {"[{offering: hana-cloud, plans: [admin-api-access]}]", "hana-cloud/admin-api-access", "", ""},
		"APIAccess":         {`[{offering: xsuaa, plans: ["*"]}]`, "xsuaa/apiaccess", "", "is not granted"},
		"ServiceManager":    {`[{offering: service-manager, plans: ["*"]}]`, "service-manager/container", "", "is not granted"},
		"CIS":               {all, "cis/central", "", "is not granted"},
		"QuoteInThePlan":    {all, "hana-cloud/admin-api-access' and ready eq 'true", "", "is not granted"},
		"WildcardAsAPlan":   {all, "hana-cloud/*", "", "is not granted"},
		"Reference":         {all, "xsuaa/reference-instance", "", "is not granted"},
		"PlanID":            {all, "hana-cloud/hana", "servicePlanID: that-of-the-admin-plan", "name the plan by servicePlanName alone"},
		"WithinBounds":      {bounded, "hana-cloud/hana", "parameters: {data: {memory: 64, vcpu: 4}}", ""},
		"BeyondBounds":      {bounded, "hana-cloud/hana", "parameters: {data: {memory: 128}}", "spec.forProvider.parameters.data.memory"},
		"NumberAsText":      {bounded, "hana-cloud/hana", `parameters: {data: {memory: "128"}}`, "must be of type number"},
		"MapAsText":         {bounded, "hana-cloud/hana", `parameters: {data: '{"memory": 128}'}`, "must be of type object"},
		"HiddenParameters":  {bounded, "hana-cloud/hana", from, "cannot be checked"},
		"NothingToHideFrom": {all, "hana-cloud/hana", from, ""},
		"AnyRuleWillDo":     {strings.Replace(bounded, "[{", "[{offering: hana-cloud, plans: [hana]}, {", 1), "hana-cloud/hana", "parameters: {data: {memory: 128}}", ""},
		"BrokenSchema":      {"[{offering: xsuaa, plans: [application], parameterSchema: {maximun: 1}}]", "xsuaa/application", "", "mend its grant"},
	} {
		t.Run(name, func(t *testing.T) {
			w, _ := in.granting(tc.services)
			xr := order(t, w, "db", tc.service, tc.more)
			if tc.refusal == "" {
				settleReady(t, w, xr)
				return
			}
			if settleWith(t, w, xr, "NotGranted", tc.refusal); len(xr.Composed()) > 0 {
				t.Error("want nothing composed")
			}
		})
	}
}

func TestOneGrantCoversNamespaceAndService(t *testing.T) {
	eachForm(t, func(t *testing.T, in form) {
		w, registered := in.granting("[{offering: xsuaa, plans: [application]}]")
		registered.Object.Set("spec.grants[1]", parse(t, "{claimNamespaces: [team-a], namespaces: [sandbox], services: [{offering: hana-cloud, plans: [hana]}]}"))
		registered.Object.Set("spec.grants[2]", parse(t, "{claimNamespaces: [team-b], namespaces: [shop], services: [{offering: secret-project, plans: [hana]}]}"))
		xr := order(t, w, "db", "hana-cloud/hana", "")
		settleWith(t, w, xr, "NotGranted", "for the namespace shop in KymaCluster production", "They have xsuaa/application.")
	})
}

func TestGrantWithoutServices(t *testing.T) {
	w, registered := production(t, "shop")
	wantCondition(t, registered, "ServicesLimited", "False GrantWithoutServices")
	if message := registered.Object.Condition("ServicesLimited").Text("message"); !strings.Contains(message, "spec.grants[0] (team-a)") || !strings.Contains(message, "any plan in any number") {
		t.Errorf("want the KymaCluster to say what the grant allows, got %q", message)
	}
	settleReady(t, w, order(t, w, "admin", "hana-cloud/admin-api-access", ""))

	form{t, true}.world(w)
	settleWith(t, w, order(t, w, "auth", "xsuaa/application", ""), "NotGranted", "They have no service")
	settleWith(t, w, teamClaim(t, w, "KymaServiceBinding", "db", inProduction+"serviceInstanceName: hana}"), "NotGranted", "They have no service")

	grantServices(t, registered, "[]")
	settle(t, w)
	wantCondition(t, registered, "ServicesLimited", "True ServicesListed")
}

func TestServicesInTheTeamsOwnPlaces(t *testing.T) {
	eachForm(t, func(t *testing.T, in form) {
		w := in.world(sim.New())
		w.Plane.Put(sim.Secret("team-a", "own", map[string]string{"kubeconfig": "users: []"}))
		local := teamClaim(t, w, "KymaServiceInstance", "local", "forProvider: {"+adminPlan+"}")
		remote := teamClaim(t, w, "KymaServiceInstance", "remote", "kymaConnectionRef: {secretRef: {name: own}}, forProvider: {"+adminPlan+"}")
		here := w.Plane.Put(parse(t, `{apiVersion: kyma.fn.crossplane.io/v1alpha1, kind: KymaCluster, metadata: {name: here}, spec: {grants: [
			{claimNamespaces: [team-b], services: []}, {claimNamespaces: [team-a], namespaces: [other], services: []}]}}`))
		settleReady(t, w, local, remote)

		here.Set("spec.grants[0].claimNamespaces", []string{"*"})
		w.Record = nil
		settleWith(t, w, local, "NotGranted", "for the namespace team-a in this cluster")
		settleReady(t, w, remote)
		wantRecord(t, w)
	})
}

func TestServicesLimitWhatIsBound(t *testing.T) { eachForm(t, testServicesLimitWhatIsBound) }

func testServicesLimitWhatIsBound(t *testing.T, in form) {
	for name, spec := range map[string]string{
		"NewBinding": inProduction + "serviceInstanceName: hana-admin}",
		"Observed":   inProduction + "name: hana-admin}, managementPolicies: [Observe]",
		"Imported":   inProduction + "serviceInstanceName: hana-admin}",
	} {
		t.Run(name, func(t *testing.T) {
			w, registered := in.granting(`[{offering: hana-cloud, plans: ["*"]}]`)
			xr := teamClaim(t, w, "KymaServiceBinding", "mine", spec)
			if name == "Imported" {
				xr.Object.Set("metadata.annotations[crossplane.io/external-name]", "hana-admin")
			}
			settleWith(t, w, xr, "NotGranted", "hana-cloud/admin-api-access, which ServiceInstance shop/hana-admin has,")
			wantRecord(t, w)
			wantNoAdminCredentials(t, w, "")

			grantServices(t, registered, "[{offering: hana-cloud, plans: [admin-api-access]}]")
			settleReady(t, w, xr)
		})
	}
	t.Run("ObservedOnAnInstanceElsewhere", func(t *testing.T) {
		w, _ := in.granting(anyService)
		w.Kyma.Install(parse(t, "{"+operatorKind+"ServiceInstance, metadata: {name: db, namespace: vault}, spec: {"+hanaPlan+"}}"))
		w.Kyma.Install(parse(t, "{"+operatorKind+"ServiceBinding, metadata: {name: db, namespace: shop}, spec: {serviceInstanceName: db, serviceInstanceNamespace: vault}}"))
		settleWith(t, w, teamClaim(t, w, "KymaServiceBinding", "db", inProduction+"}, managementPolicies: [Observe]"), "NotGranted", "the namespace vault")
	})
}

// wantNoAdminCredentials checks the Secrets and ConfigMaps of a namespace of the control plane, or of all.
func wantNoAdminCredentials(t testing.TB, w *sim.World, namespace string) {
	t.Helper()
	for _, secret := range w.Plane.All("Secret") {
		for _, value := range secret.Data() {
			// A mirror has the data encoded once more.
			if (namespace == "" || secret.Text("metadata.namespace") == namespace) && (strings.Contains(string(value), "client-of-") && strings.Contains(string(value), "hana-admin") || strings.Contains(string(value), "baseurl:")) {
				t.Errorf("%s has the admin credentials", secret.Key())
			}
		}
	}
}

func TestServicesLimitWhatIsImported(t *testing.T) {
	eachForm(t, func(t *testing.T, in form) {
		w, _ := in.granting("[{offering: hana-cloud, plans: [hana]}]")
		// It would change the plan, or delete the instance.
		xr := order(t, w, "mine", "hana-cloud/hana", "")
		xr.Object.Set("metadata.annotations[crossplane.io/external-name]", "hana-admin")
		settleWith(t, w, xr, "NotGranted", "hana-cloud/admin-api-access")
		remove(t, w, xr)
		wantRecord(t, w)
	})
}

func TestNarrowedGrantDeletesNothing(t *testing.T) {
	eachForm(t, func(t *testing.T, in form) {
		w, registered := in.granting("[{offering: hana-cloud, plans: [small, large, admin-api-access], max: 9}]")
		db, admin := order(t, w, "db", "hana-cloud/large", ""), order(t, w, "admin", "hana-cloud/admin-api-access", "")
		binding := teamClaim(t, w, "KymaServiceBinding", "db", inProduction+"serviceInstanceName: db}")
		settleReady(t, w, db, admin, binding)
		w.Record = nil

		grantServices(t, registered, "[{offering: hana-cloud, plans: [small]}]")
		settle(t, w)
		password := w.Plane.Objects["Secret team-a/db-binding"].Text("data.password")
		w.Rotate(w.Kyma, w.Kyma.Objects["ServiceBinding shop/db"])
		for _, xr := range []*sim.XR{db, admin, binding} {
			settleWith(t, w, xr, "NotGranted")
		}
		if wantRecord(t, w); w.Plane.Objects["Secret team-a/db-binding"].Text("data.password") != password {
			t.Error("want the published Secret to stay as it was")
		}

		// A plan that is still granted is a way out, but not for an instance whose credentials reach so far.
		db.Object.Set("spec.forProvider.servicePlanName", "small")
		admin.Object.Set("spec.forProvider.servicePlanName", "small")
		settleReady(t, w, db, binding)
		settleWith(t, w, admin, "NotGranted", "admin-api-access")
		wantRecord(t, w, "update ServiceInstance shop/db")
	})
}

func TestGrantReview(t *testing.T) {
	w, registered := form{t, true}.granting("[{offering: hana, plans: [hdi-shared], max: 5}]")
	registered.Object.Set("metadata.labels", parse(t, "{env: prod, crossplane.io/composite: production}"))
	registered.Object.Set("spec.grants[0].claimNamespaces", []string{"team-a", "team-b"})
	registered.Object.Set("spec.grants[1]", parse(t, "{claimNamespaces: [team-b], namespaces: [theirs]}"))
	for name, team := range map[string]string{"here": `"*"`, "hidden": "team-b"} {
		w.Plane.Put(parse(t, "{apiVersion: kyma.fn.crossplane.io/v1alpha1, kind: KymaCluster, metadata: {name: "+name+"}, spec: {grants: [{claimNamespaces: ["+team+"], services: []}]}}"))
	}
	review := shipped(t, w, load(t, root, "example/kinds/review.yaml")[0])
	settleReady(t, w, review)
	wantField(t, review.Object, "status.clusterNames", `"here, production"`)
	wantField(t, review.Object, "status.clusters", `[
		{name: here, controlPlane: true, grants: [{namespaces: [team-a], services: []}]},
		{name: production, labels: {env: prod}, grants: [{namespaces: [shop], services: [{offering: hana, plans: [hdi-shared], max: 5}]}]}]`)
}
