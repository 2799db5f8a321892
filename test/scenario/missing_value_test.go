package scenario

import (
	"testing"

	"github.com/functionkyma/function-kyma/internal/sim"
)

// A key may change while a value that places the entry is missing. Nothing is deleted,
// and the new key gets the instance once the value is back.
func TestKeyRenamedWhileAValueIsMissing(t *testing.T) {
	for name, fields := range map[string]string{
		"NamespaceFallsBack": `name: db, namespace: "${{ environment.?namespace.orValue('default') }}"`,
		"NameFallsBack":      `name: "${{ environment.?name }}"`,
		"WhenFallsBack":      `name: "${{ environment.name }}", when: "${{ environment.?wanted.orValue(false) }}"`,
	} {
		t.Run(name, func(t *testing.T) {
			const environment = "{name: db, namespace: shop, wanted: true}"
			l := begin(t, app("shop")).given(environment).becomes(viaKyma + dbWith(fields)).ready()
			l.given("").becomes(viaKyma + "instances: {main: {" + hanaPlan + ", " + fields + "}}").settled().spares(shopDB)
			l.given(environment).ready().spares(shopDB)
		})
	}
}

// While the environment is missing, a fallback does not turn Orphan or observeOnly into
// Delete for a resource that exists.
func TestFallbackKeepsTheProtection(t *testing.T) {
	for name, tc := range map[string]struct{ input, resource string }{
		"Optional":    {viaKyma + dbWith(`deletionPolicy: "${{ environment.?policy }}"`), shopDB},
		"OrValue":     {viaKyma + dbWith(`deletionPolicy: "${{ environment.?policy.orValue('Delete') }}"`), shopDB},
		"Local":       {viaNothing + dbWith(`deletionPolicy: "${{ environment.?policy }}"`), shopDB},
		"ObserveOnly": {viaKyma + dbWith(`observeOnly: "${{ environment.?observe.orValue(false) }}"`), shopDB},
		"Mapping":     {mappingWith(byID + `, deletionPolicy: "${{ environment.?policy }}"`), intoShop},
	} {
		t.Run(name, func(t *testing.T) {
			l := begin(t, app("shop"))
			l.Plane.Put(vaultSecret())
			l.given("{policy: Delete, observe: false}").becomes(tc.input).ready()
			l.given("{policy: Orphan, observe: true}").ready()
			l.given("").settled()
			l.becomes(viaKyma).settled().spares(tc.resource)
		})
	}
}

// However an expression finds that a value is absent from the environment, the entry
// keeps its instance and reports InputNotFound, as it does for has(environment.db).
func TestAbsenceDeletesNothingInAnyForm(t *testing.T) {
	for name, tc := range map[string]struct{ when, whole, partial string }{
		"LoopOverKeys":     {"environment.exists(k, k == 'db')", "{region: eu, db: true}", "{region: eu}"},
		"LoopOverInnerMap": {"environment.features.exists(k, k == 'db')", "{features: {db: true}}", "{features: {}}"},
		"SizeOfInnerMap":   {"size(environment.features) > 0", "{features: {db: true}}", "{features: {}}"},
		"MapInAList":       {"has(environment.teams[0].db)", "{teams: [{db: true}]}", "{teams: [{}]}"},
		"First":            {"environment.wanted.first().orValue(false)", "{wanted: [true]}", "{wanted: []}"},
		"WrongTypeInAList": {"environment.flags == [true]", "{flags: [true]}", "{flags: ['true']}"},
		"OptionalIndex":    {"environment.wanted[?0].orValue(false)", "{wanted: [true]}", "{wanted: []}"},
	} {
		t.Run(name, func(t *testing.T) {
			l := begin(t, app("shop")).given(tc.whole).becomes(viaKyma + dbWith(`when: "${{ `+tc.when+` }}"`)).ready()
			l.given(tc.partial).settled().spares(shopDB).reports("InputNotFound")
		})
	}
}

// A fallback deletes nothing even if the when does not read it itself: here it chooses
// the cluster, whose ID the when reads.
func TestFallbackBehindAWhenDeletesNothing(t *testing.T) {
	l := begin(t, app("shop")).given("{cluster: kyma}")
	l.Others["dev"] = sim.NewCluster("dev")
	l.Others["dev"].Objects["ConfigMap kyma-system/sap-btp-operator-config"].Set("data.CLUSTER_ID", "dev-id")
	l.becomes(`cluster: {providerConfigRef: {name: "${{ environment.?cluster.orValue('dev') }}"}}` + "\n" + viaNothing + dbWith(`when: "${{ cluster.id != 'dev-id' }}"`)).ready()
	l.given("").settled().spares(shopDB)
}

// An entry that lacks an optional value keeps what exists and reports InputNotFound, as
// it does without the '?'. InvalidInput would stop the whole pipeline, Orphan included.
func TestMissingValueIsNotInvalid(t *testing.T) {
	for name, fields := range map[string]string{
		"RequiredField": `servicePlanName: "${{ environment.?plan }}"`,
		"InsideText":    `servicePlanName: hana, externalName: "db-${{ environment.?plan }}"`,
	} {
		t.Run(name, func(t *testing.T) {
			l := begin(t, app("shop")).given("{plan: hana}").becomes(viaKyma + "instances: {db: {serviceOfferingName: hana-cloud, " + fields + "}}").ready()
			l.given("").reports("InputNotFound")
		})
	}
}

// Two entries have the same when, and one reads the other. If the other's key changes
// while the when falls back, the input is still valid and waits for the value.
func TestRenameUnderAFallbackIsNotInvalid(t *testing.T) {
	input := func(key string) string {
		const both = hanaPlan + `, when: "${{ environment.?wanted.orValue(false) }}"`
		return viaKyma + "instances: {" + key + ": {name: db, " + both + "}, hdi: {parameters: {id: '${{ instances." + key + ".id }}'}, " + both + "}}"
	}
	l := begin(t, app("shop")).given("{wanted: true}").becomes(input("db")).ready()
	l.given("").becomes(input("main")).reports("InputNotFound")
}

// An entry that is off is not checked as one that is on is, but its policy still decides
// whether its instance is deleted.
func TestPolicyThatCannotBeReadDeletesNothing(t *testing.T) {
	for name, tc := range map[string]struct{ fields, environment, reason string }{
		"PolicyIsMissing":        {`deletionPolicy: "${{ environment.policy }}"`, "", "InputNotFound"},
		"PolicyIsMisspelt":       {`deletionPolicy: "${{ environment.policy }}"`, "{policy: orphan}", "InvalidInput"},
		"PolicyIsABoolean":       {`deletionPolicy: "${{ environment.policy }}"`, "{policy: true}", "InvalidInput"},
		"PolicyFails":            {`deletionPolicy: "${{ environment.policy + 1 }}"`, "{policy: Orphan}", "InputNotFound"},
		"ObserveOnlyIsMissing":   {`observeOnly: "${{ environment.observe }}"`, "", "InputNotFound"},
		"ObserveOnlyIsText":      {`observeOnly: "${{ environment.observe }}"`, "{observe: 'true'}", "InvalidInput"},
		"NameOfAnOrphanIsAList":  {`deletionPolicy: Orphan, name: "${{ environment.name }}"`, "{name: [db]}", "Available"},
		"NameOfAnOrphanIsAbsent": {`deletionPolicy: Orphan, name: "${{ environment.name }}"`, "", "Available"},
	} {
		t.Run(name, func(t *testing.T) {
			grown(t, viaKyma+justDB).given(tc.environment).becomes(viaKyma + dbWith("when: false, "+tc.fields)).reports(tc.reason).saw()
		})
	}
}

func TestWhenOfTheWrongTypeDeletesNothing(t *testing.T) {
	for _, value := range []string{"'false'", "0", "[]", "{}", "null"} {
		l := grown(t, viaKyma+justDB).given("{wanted: " + value + "}")
		l.becomes(viaKyma + dbWith(`when: "${{ environment.wanted }}"`)).settled().saw()
	}
}
