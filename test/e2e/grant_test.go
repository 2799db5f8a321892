//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/functionkyma/function-kyma/test/e2e/kit"
	"github.com/functionkyma/function-kyma/test/fake"
)

const inGranted = "kymaClusterRef: {name: $NS}, forProvider: {namespace: $NS, "

func grantOf(services string) string {
	return "[{claimNamespaces: [$NS-team], namespaces: [$NS], services: [" + services + "]}]"
}

func TestGrantedServices(t *testing.T) {
	inEachForm(t, func(t *testing.T, in form) {
		s := kit.New(t)
		_, cluster := register(s, grantOf("{offering: hana-cloud, plans: ['*'], parameterSchema: {properties: {data: {properties: {memory: {maximum: 64}}}}}}"))
		_, admin := installHANA(s.Kyma)
		dev := in.team(s, teamNamespace)
		s.Eventually(cluster.Ready(), cluster.Has("ServicesLimited", "True", ""), admin.Ready())

		untouched := s.NoNewCalls()
		db := dev.claim("KymaServiceInstance", "db", "{"+inGranted+aDatabase+", parameters: {data: {memory: 128}}}}")
		s.Eventually(
			blames(db, "NotGranted", "data.memory"),
			blames(dev.claim("KymaServiceInstance", "auth", "{"+inGranted+anXSUAA+"}}"), "NotGranted", "xsuaa/application", "hana-cloud"),
			blames(dev.claim("KymaServiceBinding", "admin", "{"+inGranted+"serviceInstanceName: hana-admin}}"), "NotGranted", "admin-api-access"),
		)
		s.Now(untouched, dev.lacksAdminCredentials())

		db.Patch("spec: {forProvider: {parameters: {data: {memory: 32}}}}")
		s.Eventually(db.Available())
		untouched = s.NoNewCalls()
		cluster.Patch("spec: {grants: " + grantOf("{offering: destination, plans: [lite]}") + "}")
		s.Eventually(blames(db, "NotGranted", "destination"))
		s.Consistently(5*time.Second, untouched)
	})
}

func TestMaxHoldsInARace(t *testing.T) {
	const limit, racers = 2, 6
	limited := func(n int) string { return grantOf(fmt.Sprintf("{offering: xsuaa, plans: [application], max: %d}", n)) }
	s := kit.New(t)
	_, cluster := register(s, limited(limit))
	dev := newTeam(s, teamNamespace)
	s.Eventually(cluster.Ready())

	var claims, served []*kit.Resource
	for i := range racers {
		claims = append(claims, dev.in([]form{asClaims, asNamespaced}[i%2]).claim("KymaServiceInstance", fmt.Sprint("auth-", i), "{"+inGranted+anXSUAA+"}}"))
	}
	settled := func() error {
		if record := s.Record(); len(record.To(fake.Create))-len(record.To(fake.Delete)) > limit {
			t.Fatalf("BTP has more than %d instances:\n%s", limit, record)
		}
		served = slices.DeleteFunc(slices.Clone(claims), func(claim *kit.Resource) bool { return blames(claim, "NotGranted", "raise the max")() == nil })
		if len(served) != limit {
			return fmt.Errorf("%v are not refused, want %d", served, limit)
		}
		if err := served[0].Available()(); err != nil {
			return err
		}
		return served[1].Available()()
	}
	s.Eventually(settled)

	leaver := served[0]
	leaver.Delete()
	claims = slices.DeleteFunc(claims, func(claim *kit.Resource) bool { return claim == leaver })
	s.Eventually(s.Kyma.Instance(leaver.Name).Gone(), settled)

	cluster.Patch("spec: {grants: " + limited(1) + "}")
	s.Consistently(15*time.Second, s.NoNewCalls(), served[0].Available(), served[1].Available())
}

// The second half follows "Handing an instance to another team" in docs/app-teams.md.
func TestNoImportFromUnderAnotherTeam(t *testing.T) {
	inEachForm(t, func(t *testing.T, in form) {
		s := kit.New(t)
		register(s, "[{claimNamespaces: [$NS-a, $NS-b], namespaces: [$NS], services: [{offering: hana-cloud, plans: [hana]}]}]")
		owner := in.team(s, "$NS-a").claim("KymaServiceInstance", "db", "{deletionPolicy: Orphan, "+inGranted+aDatabase+"}}")
		s.Eventually(owner.Available())
		id := owner.Field("status.atProvider.instanceID")

		b := asNamespaced.team(s, "$NS-b")
		importing := importOf(b.manifest("KymaServiceInstance", "db", "{"+inGranted+aDatabase+"}}"), "db")
		importer := b.Apply(importing)
		s.Eventually(blames(importer, "AlreadyExists"))
		composed := importer.Composed()
		importer.Delete()
		s.Eventually(importer.Gone(), kit.AllGone(composed...))
		s.Now(s.InBTP(id), owner.Available())

		b.Apply(importing)
		owner.Delete()
		s.Eventually(importer.Available(), importer.FieldIs("status.atProvider.instanceID", id))
		s.Now(s.Recorded(fake.Create, "create ServiceInstance db"), s.Recorded(fake.Delete))
	})
}

func importOf(manifest, name string) string {
	return strings.Replace(manifest, "metadata: {", "metadata: {annotations: {crossplane.io/external-name: "+name+"}, ", 1)
}

func TestEnforcedGrants(t *testing.T) {
	s := kit.New(t)
	_, cluster := register(s, "[{claimNamespaces: [$NS], services: [{offering: destination, plans: [lite]}]}]")
	xr := s.Example("namespaced", noContainer, "{enforceGrants: true, cluster: {kymaConnectionRef: null, kymaClusterRef: {name: $NS}}}",
		"{mappings: null, bindings: null, instances: {admin: null}}").Create("$NS", "kubeconfigSecret: unused")
	s.Eventually(xr.Reports("NotGranted", "hana-cloud/hana", "destination"))
	s.Now(s.Recorded(fake.Create))
	cluster.Patch("spec: {grants: [{claimNamespaces: [$NS], services: [{offering: hana-cloud, plans: [hana], max: 1}]}]}")
	s.Eventually(xr.Available(), s.Kyma.Instance("$NS-db").Ready())
}
