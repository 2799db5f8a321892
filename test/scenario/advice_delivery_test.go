package scenario

import (
	"slices"
	"strings"

	"github.com/functionkyma/function-kyma/internal/sim"
)

const (
	dbAndAdmin = "instances: {db: {" + hanaPlan + "}, admin: {" + adminPlan + "}}\nbindings: {admin: {instance: admin}}\n"
	// adminElsewhere needs no namespace at the top.
	adminElsewhere = "cluster: {providerConfigRef: {name: kyma}}\ninstances: {admin: {" + adminPlan + ", namespace: shop}}\nbindings: {admin: {instance: admin}}\n"
)

func mappingOfDB(fields string) string {
	return onKyma + dbAndAdmin + "mappings: {m: {instance: db, adminBinding: admin, " + fields + "}}"
}

var mappingAdvice = map[string]advice{
	"NoTarget": {input: adminElsewhere + "mappings: {m: {serviceInstanceID: id, adminBinding: admin<<=>, allNamespaces: true>>}}", want: "as the database has no namespace: set it, or allNamespaces"},
	"NoNamespace": {
		input: adminElsewhere + "mappings: {m: {serviceInstanceRef: {name: admin<<=>, namespace: shop>>}, adminBinding: admin}}",
		want:  "serviceInstanceRef.namespace: is required: set it here",
	},
	"EmptySpace":      {input: mappingOfDB(`cloudFoundry: {orgID: org<<, spaceID: ""=>>>}`), want: "leave it out to map the whole org"},
	"ID":              {input: mappingOfDB("subaccount: {id: <<subaccounts/=>>>guid}"), want: "give the GUID alone"},
	"Twice":           {input: mappingOfDB("<<}, n: {instance: db, adminBinding: admin=>>>"), want: "remove one of them"},
	"SameForEachItem": {input: mappingOfDB(`forEach: [a, b]<<=>, targetNamespace: "${{ each.key }}">>`), want: "let the target or the database read each"},
	"SecretNamespace": {xr: inTeam, input: mappingOfDB("<<credentialsSecretNamespace: other=>>>"), want: "its own namespace, team: leave this out, or use a cluster-scoped one"},
	"AdminLoops": {
		input: onKyma + "instances: {admin: {" + adminPlan + ", forEach: [a]}}\nbindings: {admin: {instance: admin}}\nmappings: {m: {serviceInstanceID: id, adminBinding: admin<<=>, forEach: [a]>>}}",
		want:  "or give this entry the same forEach",
	},
	"AdminLacksItem": {
		input: onKyma + "instances: {admin: {" + adminPlan + ", forEach: [a]}}\nbindings: {admin: {instance: admin}}\nmappings: {m: {serviceInstanceID: id, adminBinding: admin, forEach: [<<b=>a>>]}}",
		want:  "which has no item b: give both entries the same forEach and key",
	},
}

// delivering returns an input with a delivery of the binding b, in Crossplane's own cluster.
func delivering(fields string) string {
	return viaNothing + instanceA + "bindings: {b: {instance: a}}\ndeliveries: {d: {binding: b, " + fields + "}}"
}

const (
	aCopy      = "secret: {name: copy, namespace: shop}"
	intoApp    = "into: {resource: app, env: {A: password}}"
	aPod       = "{apiVersion: v1, kind: Pod, metadata: {name: app, namespace: shop}, spec: {containers: [{name: app}]}}"
	anApp      = "app: " + aPod
	someValues = "app: {apiVersion: v1, kind: ConfigMap, metadata: {name: app, namespace: shop}, data: {a: b}}"
	aSecret    = "{apiVersion: v1, kind: Secret, metadata: {name: own, namespace: shop}, stringData: {host: a}}"
)

// misnamed is the row of a claim whose team gives its copy the composition resource name of
// a resource of another kind, and then deletes the copy.
func misnamed(kind, want string) advice {
	const key = "Secret team-a/copy"
	return advice{
		class: stackOf("", ""), shipped: classClaimWith("deliveries: {d: {secret: {name: copy}}}"), want: want,
		cause: func(l life) {
			other := l.ready().Plane.All(kind)
			other = slices.DeleteFunc(other, func(o sim.Object) bool { return o.Text(sim.ResourceName) == "" })
			l.Plane.Objects[key].Set(sim.ResourceName, other[0].Text(sim.ResourceName))
			delete(l.Plane.Objects, other[0].Key())
		},
		cure: func(l life) { delete(l.Plane.Objects, key) },
	}
}

var deliveryAdvice = map[string]advice{
	"NoTarget":    {input: delivering("<<=>" + aCopy + ">>"), want: "is required: set secret, configMap or into"},
	"NoNamespace": {input: delivering("secret: {name: copy<<=>, namespace: shop>>}"), want: "secret.namespace: is required"},
	"NoKeys":      {input: delivering(aCopy + "<<, keys: {}=>>>"), want: "leave it out to deliver all"},
	"SourceKeys": {
		plane: aSecret, input: "deliveries: {d: {secretRef: {name: own, namespace: shop}, " + aCopy + ", <<sourceKeys: [host]=>keys: {host: host}>>}}",
		want: "use keys to deliver a part of secretRef",
	},
	"OtherCluster":   {input: delivering("secret: {name: copy, namespace: shop, cluster: {providerConfigRef: {name: kyma}}}<<=>, allowPlaintext: true>>"), want: "must be true to send a Secret"},
	"LooksSecret":    {input: delivering("<<configMap=>secret>>: {name: copy, namespace: shop}, keys: {a: password}"), want: "deliver it in one, or set allowPlaintext"},
	"Selector":       {input: delivering("allowPlaintext: true, secret: {name: c, namespace: shop, clusterSelector: {matchLabels: {a: <<b c=>b>>}}}"), want: "is not a valid label selector"},
	"Reserved":       {input: delivering("secret: {name: copy, namespace: shop, annotations: {<<crossplane.io=>example.org>>/a: b}}"), want: "use a prefix of your own"},
	"LongAnnotation": {input: delivering("secret: {name: copy, namespace: shop, annotations: {a: b<<" + strings.Repeat("b", 256<<10) + "=>>>}}"), want: "shorten them"},

	"NothingInto":   {earlier: anApp, input: delivering("into: {resource: app<<=>, env: {A: password}>>}"), want: "is required: set values or env"},
	"NoFieldPath":   {earlier: someValues, input: delivering(`into: {resource: app, values: {"data<<[=>.>>host": host}}`), want: "is not a field path"},
	"NoSuchField":   {earlier: someValues, input: delivering("into: {resource: app, values: {data<<.a=>>>.host: host}}"), want: "correct that path in values"},
	"VariableName":  {earlier: anApp, input: delivering("into: {resource: app, env: {<<1=>>>A: password}}"), want: "is not a valid name for an environment variable"},
	"OnlyForEnv":    {earlier: someValues, input: delivering("into: {resource: app, values: {data.host: host}<<, containers: [app]=>>>}"), want: "is only for env: leave it out"},
	"NoContainer":   {earlier: anApp, input: delivering("into: {resource: app, env: {A: password}, containers: [<<web=>app>>]}"), want: `has no container "web", only app`},
	"NoContainers":  {earlier: someValues, input: delivering("into: {resource: app, <<env: {A: host}=>values: {data.host: host}>>}"), want: "has no containers: name a workload such as a Deployment, or use values"},
	"SameVariable":  {earlier: anApp, input: delivering(intoApp + "<<}, e: {binding: b, " + intoApp + "=>>>"), want: "set it in only one delivery"},
	"SecretIsApart": {earlier: anApp, input: delivering(intoApp + ", secret: {name: copy, namespace: <<jobs=>shop>>}"), want: "for env to use it: move it there"},
	"EnvAndConfigMap": {
		earlier: anApp, input: delivering(intoApp + "<<=>}, e: {binding: b>>, keys: {password: host}, allowPlaintext: true, configMap: {name: copy, namespace: shop}"),
		want: "move the configMap or the clusterSelector to a delivery of its own",
	},
	"WorkloadNowhere": {earlier: strings.Replace(anApp, ", namespace: shop", "<<=>, namespace: shop>>", 1), input: delivering(intoApp), want: "has no namespace: set its metadata.namespace"},
	"IntoSecret":      {earlier: "<<app: " + aSecret + "=>>>", input: delivering("<<into: {resource: app, values: {data.a: host}}=>" + aCopy + ">>"), want: "is a Secret: let the delivery make it"},
	"IntoOtherObject": {
		earlier: "app: {apiVersion: <<kubernetes.m.crossplane.io/v1alpha1=>kubernetes.crossplane.io/v1alpha2>>, kind: Object, spec: {providerConfigRef: {name: kyma}, forProvider: {manifest: " + aPod + "}}}",
		input:   delivering(intoApp + ", allowPlaintext: true"), want: "make it a kubernetes.crossplane.io/v1alpha2 Object",
	},
	"IntoOwnEntry": {
		input: viaNothing + "instances: {a: {PLAN}, c: {PLAN<<=>, parametersFrom: [{secretKeyRef: {name: copy, key: host}}]>>}}\nbindings: {b: {instance: a}}\n" +
			"deliveries: {d: {binding: b, <<into: {resource: instance-c, values: {spec.parameters.host: host}}=>" + aCopy + ">>}}",
		want: "which this step manages: deliver a secret",
	},
	"IntoEarlierEntry": {
		input: delivering("<<into: {resource: instance-db, values: {spec.parameters.host: host}}=>" + aCopy + ">>"), cause: afterStep(viaNothing + justDB), cure: afterStep(viaNothing + justDB),
		want: "is managed by an earlier step of this function: deliver a secret",
	},
	"IntoFromLoop": {
		input: strings.Replace(delivering("<<"+intoApp+`=>secret: {name: "copy-${{ each.key }}", namespace: shop}>>`), "PLAN", "PLAN, forEach: [a, b]", 1),
		want:  "leave it out, and deliver a secret for each",
	},

	"MisnamedAsTerms": misnamed("ConfigMap", "which is meant for another ConfigMap: restore its annotation"),
	"MisnamedAsUsage": misnamed("Usage", "has the composition resource name of a Usage: restore its annotation"),
}
