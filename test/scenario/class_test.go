package scenario

import (
	"fmt"
	"strings"
	"testing"

	"github.com/functionkyma/function-kyma/internal/sim"
)

func addClass(t testing.TB, w *sim.World, spec string) *sim.XR {
	t.Helper()
	return shipped(t, w, parse(t, "kind: ClusterInstanceClass\nmetadata: {name: class}\nspec: "+spec))
}

// editClass changes a field as kubectl would.
func editClass(t testing.TB, class *sim.XR, path, value string) {
	t.Helper()
	class.Object.Set("spec."+path, parse(t, "v: "+value)["v"])
	class.Object.Set("metadata.generation", class.Object.Get("metadata.generation").(int64)+1)
}

// addXRD establishes dbs.example.org, whose second version is the one to compose.
func addXRD(t testing.TB, w *sim.World) sim.Object {
	t.Helper()
	return w.Plane.Put(parse(t, `
apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata: {name: dbs.example.org}
spec:
  group: example.org
  names: {kind: DB}
  versions: [{name: v0}, {name: v1, referenceable: true}]
status: {conditions: [{type: Established, status: "True"}]}`))
}

func wantCondition(t testing.TB, xr *sim.XR, conditionType, want string) {
	t.Helper()
	if c := xr.Object.Condition(conditionType); c.Text("status")+" "+c.Text("reason") != want {
		t.Errorf("want %s to be %s, got %v", conditionType, want, c)
	}
}

const stackClass = `
  provisioner:
    services:
      instances:
        db: {serviceOfferingName: a, servicePlanName: small, parameters: {note: "${{ parameters.note }}", size: "${{ parameters.size }}"}}
        extra: {serviceOfferingName: a, servicePlanName: b}
      bindings: {db: {instance: db}}
      publish: {binding: db}
      parameterSchema:
        type: object
        x-kubernetes-validations: [{rule: "self.size % 2 == 0", message: size must be even}]
        properties:
          note: {type: string, default: ""}
          size: {type: integer, default: 2592000}
          zones: {type: array, items: {type: string, enum: [a, b]}, x-kubernetes-list-type: set}`

func TestCatalogExamples(t *testing.T) {
	w, _ := production(t, "databases")
	var xrs []*sim.XR
	for _, name := range []string{"hdi-container", "xsuaa", "destination", "pool"} {
		class := shipped(t, w, load(t, root, "example/catalog", name+".yaml")[0])
		xrs = append(xrs, class, teamClaim(t, w, "ClassClaim", name, "classRef: {name: "+class.Object.Text("metadata.name")+"}"))
	}
	w.Plane.Put(sim.Secret("databases", "one", map[string]string{"password": sim.Canary})).Set("metadata.labels.pool", "test-databases")
	settleReady(t, w, xrs...)

	var secrets []string
	for _, secret := range w.Plane.All("Secret") {
		if secret.Text("metadata.namespace") == "team-a" {
			secrets = append(secrets, secret.Text("metadata.name"))
			if strings.Contains(fmt.Sprintf("%s", secret.Data()), "client-of-hana-admin") {
				t.Errorf("%s has the admin credentials", secret.Key())
			}
		}
	}
	wantField(t, sim.Object{"secrets": strings.Join(secrets, " ")}, "secrets", "destination-binding hdi-container-binding pool-binding xsuaa-binding")
	wantField(t, w.Kyma.Objects["ServiceInstance team-a/hdi-container"], "spec.parameters", "{database_id: "+w.Kyma.Objects["ServiceInstance databases/hana"].Text("status.instanceID")+"}")
}

func TestAClassChecksItself(t *testing.T) {
	const services = "provisioner.services."
	for name, c := range map[string]struct{ path, value, want string }{
		"syntax":            {services + "instances.db.servicePlanName", `"${{ 1 + }}"`, "spec.provisioner.services.instances.db.servicePlanName: cannot compile"},
		"unknown field":     {services + "instances.db.plan", "a", "instances.db.plan: unknown field"},
		"unknown parameter": {services + "namespace", `"${{ parameters.nots }}"`, `reads parameters.nots, which parameterSchema lacks: did you mean "note"`},
		"claim's field":     {services + "namespace", `"${{ claim.namespce }}"`, `did you mean "namespace"`},
		"binding":           {services + "publish.binding", "bd", `publish.binding: unknown key "bd"`},
		"reserved key":      {services + "deliveries.claim", "{binding: db, secret: {name: a}}", "deliveries.claim: keys that start with"},
		"not structural":    {services + "parameterSchema.properties.note.type", "null", "parameterSchema.properties[note].type: Required"},
		"schema's typo":     {services + "parameterSchema.properties.note.minimun", "1", `unknown field "minimun"`},
		"bad default":       {services + "parameterSchema.properties.size.default", "big", "properties[size].default"},
		"bad rule":          {services + "parameterSchema.x-kubernetes-validations[0].rule", "self.nothing", "cannot compile the rule"},
		"two variants":      {"pool.fieldSelector", "a=b", "cannot be set together"},
	} {
		t.Run(name, func(t *testing.T) {
			w := sim.New()
			class, claim := addClass(t, w, stackClass), teamClaim(t, w, "ClassClaim", "db", "classRef: {name: class}")
			editClass(t, class, c.path, c.value)
			settleWith(t, w, class, "InvalidInput", c.want)
			settleWith(t, w, claim, "ClassNotReady")
			if class.Ready() || len(claim.Composed()) > 0 {
				t.Error("want the class not ready, and nothing composed for the claim")
			}
		})
	}
}

func TestClassParameters(t *testing.T) {
	for parameters, want := range map[string]string{
		"{size: big}":     "spec.parameters.size: Invalid value",
		"{size: 3}":       "size must be even",
		"{sise: 2}":       `spec.parameters.sise: unknown parameter: did you mean "size"`,
		"{zones: [a, c]}": "spec.parameters.zones[1]: Unsupported value",
		"{zones: [a, a]}": "spec.parameters.zones[1]: Duplicate value",
	} {
		w := sim.New()
		addClass(t, w, stackClass)
		claim := teamClaim(t, w, "ClassClaim", "db", `classRef: {name: class}, parameters: {note: "${{ xr }}"}`)
		settleReady(t, w, claim)
		wantField(t, w.Plane.Objects["ServiceInstance team-a/db"], "spec.parameters", `{note: "${{ xr }}", size: 2592000}`)

		w.Record = nil
		claim.Object.Set("spec.parameters", parse(t, parameters))
		settleWith(t, w, claim, "ParametersInvalid", want)
		wantCondition(t, claim, "Validated", "False ParametersInvalid")
		wantField(t, claim.Object, "status.binding.name", "db-binding")
		wantRecord(t, w)
	}
}

func TestAClaimsDeliveryIsNotEvaluated(t *testing.T) {
	w := sim.New()
	addClass(t, w, stackClass)
	claim := teamClaim(t, w, "ClassClaim", "db", `classRef: {name: class}, deliveries: {a: {keys: {A: "${{ 'host' }}"}, secret: {name: a}}}`)
	settleWith(t, w, claim, "KeyNotFound", "spec.deliveries.a: ", "${{ 'host' }}")
}

func TestABoundClaimOutlastsItsClass(t *testing.T) {
	w := sim.New()
	class, claim := addClass(t, w, stackClass), teamClaim(t, w, "ClassClaim", "db", "classRef: {name: class}")
	settleReady(t, w, claim)
	w.Record = nil

	editClass(t, class, "provisioner.services.instances.extra", "null")
	editClass(t, class, "provisioner.services.instances.db.servicePlanName", "large")
	settleReady(t, w, class, claim)
	wantRecord(t, w)

	// An administrator moves the claim to today's class, which deletes nothing either.
	delete(w.Plane.Objects, claim.Composed()["terms"].Key())
	settleReady(t, w, claim)
	wantRecord(t, w, "update ServiceInstance team-a/db")

	w.Forget(class)
	w.Rotate(w.Plane, w.Plane.Objects["ServiceBinding team-a/db"])
	settleReady(t, w, claim)
	wantCondition(t, claim, "ClassMatched", "False ClassDoesNotExist")
	wantRecord(t, w)
	if got := string(w.Plane.Objects["Secret team-a/db-binding"].Data()["password"]); got != sim.Canary+"-1" {
		t.Errorf("want the rotated password, got %q", got)
	}
}

func TestAnUnboundClaimFollowsItsClass(t *testing.T) {
	w := sim.New()
	w.Rejections["ServiceInstance team-a/db"] = "no plan small"
	class, claim := addClass(t, w, stackClass), teamClaim(t, w, "ClassClaim", "db", "classRef: {name: class}")
	settleWith(t, w, claim, "ProvisioningFailed", "no plan small")
	wantCondition(t, claim, "ResourceClaimCreated", "False ResourceNotReady")

	editClass(t, class, "provisioner.services.instances.db.servicePlanName", "large")
	editClass(t, class, "provisioner.services.instances.extra", "null")
	settle(t, w)
	delete(w.Rejections, "ServiceInstance team-a/db")
	settleReady(t, w, claim)
	wantField(t, w.Plane.Objects["ServiceInstance team-a/db"], "spec.servicePlanName", "large")
	wantRecord(t, w, "create ServiceInstance team-a/extra", "create ServiceInstance team-a/db", "create ServiceBinding team-a/db")
}

func TestProvisionedXR(t *testing.T) {
	const choice = "compositionRef: {name: chosen}"
	for scope, want := range map[string]string{
		"LegacyCluster": "{size: 1, " + choice + ", writeConnectionSecretToRef: {name: NAME, namespace: crossplane-system}}",
		"Cluster":       "{size: 1, crossplane: {" + choice + "}, writeConnectionSecretToRef: {name: NAME, namespace: crossplane-system}}",
		"Namespaced":    "{size: 1, crossplane: {" + choice + "}, writeConnectionSecretToRef: {name: NAME}}",
	} {
		w := sim.New()
		xrd := addXRD(t, w)
		xrd.Set("spec.scope", scope)
		xrd.Set("spec.versions[1].schema.openAPIV3Schema.properties.spec", parse(t, `{type: object, x-kubernetes-preserve-unknown-fields: true,
			required: [writeConnectionSecretToRef], properties: {size: {type: integer, default: 1}, writeConnectionSecretToRef: {type: object}}}`))
		addClass(t, w, "{provisioner: {crossplane: {compositeResourceDefinition: dbs.example.org, "+choice+"}}}")
		claim := teamClaim(t, w, "ClassClaim", "db", "classRef: {name: class}")
		for _, field := range []string{"crossplane", "compositionRef", "claimRef", "resourceRefs", "writeConnectionSecretToRef"} {
			claim.Object.Set("spec.parameters", sim.Object{field: sim.Object{"name": "mine"}})
			settleWith(t, w, claim, "ParametersInvalid", "spec.parameters."+field+": belongs to Crossplane")
		}

		claim.Object.Set("spec.parameters", nil)
		settleWith(t, w, claim, "ResourceNotReady")
		xr := w.Plane.All("DB")[0]
		wantField(t, xr, "spec", strings.ReplaceAll(want, "NAME", xr.Text("metadata.name")))
		xr.SetCondition("Ready", true, "Available", "")
		w.Plane.Put(sim.Secret("crossplane-system", xr.Text("metadata.name"), map[string]string{"password": sim.Canary}))
		settleReady(t, w, claim)
		wantField(t, claim.Object, "status.binding.name", "db-binding")
	}
}

// optionalCache has an entry that a parameter turns off, and a rule on changes.
const optionalCache = `
  provisioner:
    services:
      instances:
        db: {serviceOfferingName: a, servicePlanName: b, parameters: {size: "${{ parameters.size }}"}}
        cache: {serviceOfferingName: a, servicePlanName: b, when: "${{ parameters.cache }}"}
      bindings: {db: {instance: db}}
      publish: {binding: db}
      parameterSchema:
        type: object
        properties:
          cache: {type: boolean, default: true}
          size: {type: integer, default: 32, x-kubernetes-validations: [{rule: self >= oldSelf, message: cannot shrink}]}`

func TestRuleOnAParametersChange(t *testing.T) {
	w := sim.New()
	w.Rejections["ServiceInstance team-a/db"] = "too large"
	addClass(t, w, optionalCache)
	claim := teamClaim(t, w, "ClassClaim", "db", "classRef: {name: class}, parameters: {size: 999}")
	settleWith(t, w, claim, "ProvisioningFailed")

	// Until it has credentials, a claim is free to correct itself.
	claim.Object.Set("spec.parameters.size", nil)
	settle(t, w)
	clear(w.Rejections)
	settleReady(t, w, claim)
	claim.Object.Set("spec.parameters.size", 64)
	settleReady(t, w, claim)

	// What the broker has refused can be taken back.
	w.Rejections["ServiceInstance team-a/db"] = "too large"
	claim.Object.Set("spec.parameters.size", 6400)
	settleWith(t, w, claim, "UpdateFailed")
	clear(w.Rejections)
	claim.Object.Set("spec.parameters.size", 64)
	settleReady(t, w, claim)

	w.Record = nil
	claim.Object.Set("spec.parameters", parse(t, "{size: 48, cache: false}"))
	settleWith(t, w, claim, "ParametersInvalid", "spec.parameters.size", "cannot shrink")
	wantRecord(t, w)
}

func TestACorrectedClassStillRetires(t *testing.T) {
	w := sim.New()
	w.Rejections["ServiceInstance team-a/db"] = "no plan b"
	class, claim := addClass(t, w, optionalCache), teamClaim(t, w, "ClassClaim", "db", "classRef: {name: class}")
	settleWith(t, w, claim, "ProvisioningFailed")
	editClass(t, class, "provisioner.services.instances.db.servicePlanName", "c")
	settle(t, w)
	clear(w.Rejections)
	settleReady(t, w, claim)

	w.Record = nil
	claim.Object.Set("spec.parameters.cache", false)
	settleReady(t, w, claim)
	wantRecord(t, w, "delete ServiceInstance team-a/cache")
}

func TestACorrectedMappingStillMoves(t *testing.T) {
	w, _ := production(t, "shop")
	class := addClass(t, w, `
  provisioner:
    services:
      cluster: {kymaClusterRef: {name: production}}
      mappings:
        db: {serviceInstanceRef: {name: hana, namespace: shop}, adminBindingRef: {name: typo, namespace: shop}, targetNamespace: "${{ parameters.target }}"}
      instances: {db: {serviceOfferingName: a, servicePlanName: b, dependsOn: [mappings.db]}}
      bindings: {db: {instance: db}}
      publish: {binding: db}
      parameterSchema: {type: object, properties: {target: {type: string, enum: [one, two], default: one}}}`)
	claim := teamClaim(t, w, "ClassClaim", "db", "classRef: {name: class}")
	settleWith(t, w, claim, "ServiceBindingNotFound")
	editClass(t, class, "provisioner.services.mappings.db.adminBindingRef.name", "hana-admin")
	settleReady(t, w, claim)

	w.Record = nil
	claim.Object.Set("spec.parameters.target", "two")
	settleReady(t, w, claim)
	mapping := "mapping " + w.Kyma.Objects["ServiceInstance shop/hana"].Text("status.instanceID") + "/" + sim.ClusterID
	wantRecord(t, w, "create "+mapping+"/two", "delete "+mapping+"/one")
}

func TestAClaimIsNotBoundUntilItsXRWritesCredentials(t *testing.T) {
	w := sim.New()
	addXRD(t, w)
	class := addClass(t, w, "{provisioner: {crossplane: {compositeResourceDefinition: dbs.example.org, compositionRef: {name: writes-nothing}}}}")
	claim := teamClaim(t, w, "ClassClaim", "db", "classRef: {name: class}")
	settleWith(t, w, claim, "ResourceNotReady")
	xr := w.Plane.All("DB")[0]
	xr.SetCondition("Ready", true, "Available", "")
	settleWith(t, w, claim, "SecretNotFound")
	// Crossplane writes a connection Secret even if there is nothing to put into it.
	w.Plane.Put(sim.Secret("crossplane-system", xr.Text("metadata.name"), nil))
	settleWith(t, w, claim, "KeyNotFound")

	editClass(t, class, "provisioner.crossplane.compositionRef.name", "corrected")
	settle(t, w)
	w.Plane.Put(sim.Secret("crossplane-system", xr.Text("metadata.name"), map[string]string{"password": sim.Canary}))
	settleReady(t, w, claim)
	editClass(t, class, "provisioner.crossplane.compositionRef.name", "later")
	settleReady(t, w, claim)
	wantField(t, xr, "spec.compositionRef.name", "corrected")
}

// Parameters are a spec, not a whole resource.
func TestParametersMayHaveAnyName(t *testing.T) {
	w := sim.New()
	class := addClass(t, w, stackClass)
	editClass(t, class, "provisioner.services.parameterSchema.properties.metadata", "{type: object, properties: {owner: {type: string}}}")
	editClass(t, class, "provisioner.services.parameterSchema.properties.kind", "{type: integer}")
	settleReady(t, w, class, teamClaim(t, w, "ClassClaim", "db", "classRef: {name: class}, parameters: {metadata: {owner: me}, kind: 1}"))
}
