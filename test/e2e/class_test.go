//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/functionkyma/function-kyma/test/e2e/kit"
	"github.com/functionkyma/function-kyma/test/fake"
)

const catalog = "../../example/catalog/"

// mayClaim gives a team the verb claim on every class.
func (t team) mayClaim() team {
	t.s.ControlPlane.ApplyFile(catalog+"grant.yaml", "team-a", t.namespace, "  resourceNames: [hdi-container, xsuaa]\n", "")
	return t
}

// claimClass retries, as a new grant takes a moment to reach the authorizer.
func (t team) claimClass(name, class, more string) (claim *kit.Resource) {
	t.s.Eventually(func() (err error) {
		claim, err = t.TryApply(t.manifest("ClassClaim", name, "{classRef: {name: "+class+"}, "+more+"}"))
		return err
	})
	return claim
}

func classManifest(name, spec string) string {
	return fmt.Sprintf("apiVersion: %s\nkind: ClusterInstanceClass\nmetadata: {name: %s}\nspec: %s", kindsVersion, name, spec)
}

func bound(claim *kit.Resource) kit.Check {
	return func() error {
		return errors.Join(
			claim.Ready()(), claim.Has("ClassMatched", "True", "")(), claim.Has("Validated", "True", "")(),
			claim.Has("ResourceClaimCreated", "True", "ResourceReady")(), claim.FieldIs("status.binding.name", claim.Name+"-binding")(),
			claim.FieldIs("status.observedGeneration", claim.Field("metadata.generation"))(),
		)
	}
}

func TestClassServices(t *testing.T) { inEachForm(t, testClassServices) }

func testClassServices(t *testing.T, in form) {
	s := kit.New(t)
	register(s, "[]")
	dev := in.team(s, teamNamespace)
	s.ControlPlane.ApplyFile(catalog+"grant.yaml", "team-a", teamNamespace, "xsuaa", "$NS-xsuaa")
	_, err := dev.TryApply(dev.manifest("ClassClaim", "other", "{classRef: {name: $NS-destination}}"))
	refused(t, err, "you lack the verb claim")

	claim := dev.claimClass("login", "$NS-xsuaa", "parameters: {scopes: [Order], tokenMinutes: 1, scope: x}")
	s.Eventually(claim.Has("ClassMatched", "False", "ClassDoesNotExist"))
	refused(t, claim.TryPatch("spec: {classRef: {name: hdi-container}}"), "classRef is immutable")

	class := s.ControlPlane.ApplyFile(catalog+"xsuaa.yaml", "name: xsuaa", "name: $NS-xsuaa", "production", "$NS", "parameters.tokenMinutes", "parameters.tokenMins")
	s.Eventually(blames(class, "InvalidInput", `did you mean "tokenMinutes"`), class.Has("Ready", "False", ""), claim.Has("ClassMatched", "False", "ClassNotReady", "tokenMins"))
	s.ControlPlane.ApplyFile(catalog+"xsuaa.yaml", "name: xsuaa", "name: $NS-xsuaa", "production", "$NS")
	s.Eventually(
		dev.Resource(kindsVersion, "ClusterInstanceClass", "$NS-xsuaa").FieldIs("status.claimParameters.openAPIV3Schema.properties.tokenMinutes.default", "60"),
		prints(s, "get cic $NS-xsuaa", "DESCRIPTION VARIANT SYNCED READY", "Sign-in and scopes for an application services True True"),
		claim.Has("Validated", "False", "ParametersInvalid", "spec.parameters.tokenMinutes", `spec.parameters.scope: unknown parameter: did you mean "scopes"`),
	)

	claim.Patch("spec: {parameters: {tokenMinutes: null, scope: null}, deliveries: {id: {keys: {CLIENT: clientid}, configMap: {name: client}}}}")
	instance, secret, published := s.Kyma.Instance("login").In(teamNamespace), s.Kyma.Secret("login").In(teamNamespace), dev.secret("login-binding")
	s.Eventually(bound(claim), sameKey("clientsecret", secret, published), dev.Resource("v1", "ConfigMap", "client").In(teamNamespace).Exists())
	s.Now(instance.FieldIs("spec.parameters.oauth2-configuration.token-validity", "3600"), instance.FieldIs("spec.parameters.scopes[0].name", "$XSAPPNAME.Order"))

	untouched := kit.Unchanged(instance, published)
	class.Patch("spec: {provisioner: null, pool: {fieldSelector: metadata.name=none}}")
	s.Eventually(class.FieldIs("status.variant", "pool"))
	s.Consistently(5*time.Second, untouched)
	class.Delete()
	s.Eventually(claim.Has("ClassMatched", "False", "ClassDoesNotExist"))
	s.Consistently(5*time.Second, untouched, claim.Ready())

	composed := claim.Composed()
	claim.Delete()
	s.Eventually(kit.AllGone(claim, instance, published), kit.AllGone(composed...))
}

func TestClassSharedHANA(t *testing.T) {
	s := kit.New(t)
	register(s, "[]")
	database, _ := installHANA(s.Kyma)
	s.ControlPlane.ApplyFile(catalog+"hdi-container.yaml", "name: hdi-container", "name: $NS", "production", "$NS", "namespace: databases", "namespace: $NS")
	s.ControlPlane.ApplyFile(catalog+"destination.yaml", "  name: destination", "  name: $NS-destination", "production", "$NS")
	a, b := asNamespaced.team(s, "$NS-a").mayClaim(), newTeam(s, "$NS-b").mayClaim()
	leaver, stayer := a.claimClass("db", "$NS", "parameters: {schema: SHOP}"), b.claimClass("db", "$NS", "")
	other := b.claimClass("destination", "$NS-destination", "")
	s.Eventually(bound(leaver), bound(stayer), bound(other), mappedTo(s, database, "$NS-a", "$NS-b"))

	s.Now(a.lacksAdminCredentials(), b.lacksAdminCredentials())

	untouched := kit.Unchanged(b.secret("db-binding"), s.Kyma.Instance("db").In("$NS-b"), s.Kyma.Binding("db").In("$NS-b"), database)
	deleteAsAdvised(s, leaver, "ServiceInstance $NS-a/db")
	s.Eventually(kit.AllGone(leaver, s.Kyma.Instance("db").In("$NS-a")), mappedTo(s, database, "$NS-b"))
	s.Now(untouched, bound(stayer))
	if deletes := s.BTP.Record().In(s.Expand("$NS-b")).To(fake.Delete); len(deletes) > 0 {
		t.Errorf("the other team saw deletes:\n%s", deletes)
	}
}

func TestClassCrossplane(t *testing.T) {
	s := kit.New(t)
	register(s, "[]")
	dev := newTeam(s, teamNamespace).mayClaim()
	class := s.ControlPlane.Apply(classManifest("$NS", "{provisioner: {crossplane: {compositeResourceDefinition: postgresdatabases.platform.example.org}}}"))
	s.Eventually(blames(class, "CompositeResourceDefinitionNotFound"))
	s.ControlPlane.ApplyFile(catalog+"custom-xrd.yaml", "  name: postgres\n", "  name: $NS\n", "production", "$NS", "namespace: databases", "namespace: $NS")

	claim := dev.claimClass("db", "$NS", "parameters: {crossplane: {compositionRef: {name: other}}}")
	s.Eventually(class.FieldIs("status.instanceType.kind", "PostgresDatabase"), claim.Has("Validated", "False", "ParametersInvalid", "spec.parameters.crossplane"))
	s.BTP.SetDelay(s.Namespace, 5*time.Second)
	claim.Patch("spec: {parameters: null}")
	s.Eventually(claim.Has("ResourceClaimCreated", "False", "ResourceNotReady"))
	s.Eventually(bound(claim), claim.FieldIs("status.provisionedResourceRef.kind", "PostgresDatabase"))
	name := claim.Field("status.provisionedResourceRef.name")
	instance, published := s.Kyma.Instance(name), dev.secret("db-binding")
	s.Now(instance.FieldIs("spec.parameters.storage", "20"), sameKey("password", s.Kyma.Secret(name), published))

	claim.Delete()
	s.Eventually(kit.AllGone(claim, instance, published))
}

// A legacy XR hands over its connection details, and has its fields in spec itself.
func TestClassLegacyXRD(t *testing.T) {
	s := kit.New(t)
	dev := newTeam(s, teamNamespace).mayClaim()
	s.ControlPlane.ApplyFile("testdata/class-legacy.yaml")
	claim := dev.claimClass("queue", "$NS", "parameters: {topic: orders}")
	published := dev.secret("queue-binding")
	s.Eventually(bound(claim))
	if got := published.Data(); got["topic"] != "orders" || got["type"] != "generic" {
		t.Errorf("want the topic orders and the type generic, got %v", got)
	}
	composed := claim.Composed()
	claim.Delete()
	s.Eventually(kit.AllGone(claim, published), kit.AllGone(composed...))
}

func TestClassFaults(t *testing.T) {
	s := kit.New(t)
	const pool, crossplane = "pool: {fieldSelector: a=b}", "crossplane: {compositeResourceDefinition: a}"
	for _, spec := range []string{
		"{description: {short: none}}",
		"{provisioner: {}}",
		"{" + pool + ", provisioner: {" + crossplane + "}}",
		"{provisioner: {" + crossplane + ", services: {publish: {binding: a}}}}",
	} {
		_, err := s.ControlPlane.TryApply(classManifest("$NS", spec))
		refused(t, err, "set exactly one of")
	}

	// An XRD whose names are taken is never established.
	s.ControlPlane.Apply(`
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata: {name: clashes.example.org}
spec:
  scope: Cluster
  group: example.org
  names: {kind: ClusterStack, plural: clashes}
  versions:
  - {name: v1, served: true, referenceable: true, schema: {openAPIV3Schema: {type: object, properties: {status: {type: object, properties: {binding: {type: object}}}}}}}`)
	class := func(name, spec string) *kit.Resource { return s.ControlPlane.Apply(classManifest("$NS-"+name, spec)) }
	s.Eventually(
		blames(class("kind", "{pool: {group: example.org, kind: Nothing, fieldSelector: a=b}}"), "PooledResourceNotFound"),
		blames(class("invalid", "{provisioner: {crossplane: {compositeResourceDefinition: clusterstacks.example.org}}}"), "CompositeResourceDefinitionNotValid", "status.binding.name"),
		blames(class("unready", "{provisioner: {crossplane: {compositeResourceDefinition: clashes.example.org}}}"), "CompositeResourceDefinitionNotReady"),
	)
}

func TestClassChanges(t *testing.T) {
	s := kit.New(t)
	register(s, "[]")
	edits := []string{"  name: xsuaa", "  name: $NS", "production", "$NS", "      instances:", "      namespace: $NS\n      instances:"}
	class := s.ControlPlane.ApplyFile(catalog+"xsuaa.yaml", edits...)
	dev := newTeam(s, teamNamespace).mayClaim()
	older, newer := dev.claimClass("older", "$NS", ""), dev.in(asNamespaced).claimClass("newer", "$NS", "")
	current := func(claim *kit.Resource) kit.Check { return claim.Has("ClassCurrent", "True", "") }
	s.Eventually(older.Available(), newer.Available(), current(older), current(newer))

	text, err := os.ReadFile(catalog + "xsuaa.yaml")
	if err != nil {
		t.Fatal(err)
	}
	changed := strings.NewReplacer(append(edits, "tenant-mode: dedicated", "tenant-mode: shared")...).Replace(string(text))
	foretold := planIs(t, s, []string{s.File("class.yaml", changed)},
		"Update ServiceInstance older spec.parameters.tenant-mode", "Update ServiceInstance newer spec.parameters.tenant-mode")

	untouched, before := s.NoNewCalls(), class.Field("status.revision")
	s.ControlPlane.Apply(changed)
	s.Eventually(kit.Not(class.FieldIs("status.revision", before), "the class has its old revision"))
	revision := class.Field("status.revision")
	s.Eventually(older.Has("ClassCurrent", "False", "ClassChanged", revision), newer.Has("ClassCurrent", "False", "ClassChanged", revision))
	s.Now(untouched, older.Ready(), newer.Ready(), prints(s, "get mccl -n $NS-team", "CURRENT", "False"))

	newer.Patch("spec: {classRevision: " + revision + "}")
	s.Eventually(current(newer), s.Kyma.Instance("newer").FieldIs("spec.parameters.tenant-mode", "shared"))
	s.Now(s.Kyma.Instance("older").FieldIs("spec.parameters.tenant-mode", "dedicated"))
	class.Patch("spec: {claimUpdatePolicy: Automatic}")
	s.Eventually(current(older), older.Available(), foretold)
}
