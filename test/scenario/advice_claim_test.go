package scenario

import "strings"

func claimOf(kind, spec string) string {
	return "{kind: " + kind + ", metadata: {name: db, namespace: team-a}, spec: {" + spec + "}}"
}

func instanceClaim(spec, forProvider string) string {
	return claimOf("KymaServiceInstance", "forProvider: {PLAN, "+forProvider+"}, "+spec)
}

// bindingClaim is the row of a claim for a binding of an instance that exists.
func bindingClaim(spec, forProvider, want string) advice {
	return advice{plane: teamInstance, shipped: claimOf("KymaServiceBinding", "forProvider: {serviceInstanceName: db, "+forProvider+"}, "+spec), want: want}
}

// granting returns the KymaCluster kyma with one grant for team-a.
func granting(fields string) string {
	return "{apiVersion: kyma.fn.crossplane.io/v1alpha1, kind: KymaCluster, metadata: {name: kyma}, spec: {providerConfigRef: {name: kyma}, grants: [{claimNamespaces: [team-a], " + fields + "}]}}"
}

const (
	teamInstance = "{" + operatorKind + "ServiceInstance, metadata: {name: db, namespace: team-a}, spec: {PLAN}}"
	inNewClaim   = "This field cannot be edited, so do that in a new claim"
	anyClaim     = "{kind: ClassClaim, metadata: {name: db, namespace: team-a}, spec: {classRef: {name: class}}}"
)

func importing(name, forProvider string) string {
	return strings.Replace(instanceClaim("", forProvider), "namespace: team-a", "namespace: team-a, annotations: {crossplane.io/external-name: "+name+"}", 1)
}

var claimAdvice = map[string]advice{
	"Service": {
		plane: granting("services: [<<=>{offering: xsuaa, plans: [application]}>>]"), shipped: instanceClaim("kymaClusterRef: {name: kyma}", ""),
		reason: "NotGranted", want: "add {offering: xsuaa, plans: [application]} to the services",
	},
	"PlanID": {
		plane: granting("services: " + anyService), shipped: instanceClaim("kymaClusterRef: {name: kyma}", "<<servicePlanID: id=>>>"),
		reason: "NotGranted", want: "name the plan by servicePlanName alone",
	},
	"Max": {
		plane: granting("services: [{offering: xsuaa, plans: [application], max: <<0=>1>>}]"), shipped: instanceClaim("kymaClusterRef: {name: kyma}", ""),
		reason: "NotGranted", want: "raise the max of xsuaa/application",
	},
	"GrantsSchema": {
		shipped: "{kind: KymaCluster, metadata: {name: here}, spec: {grants: [{claimNamespaces: [a], services: [{offering: a, plans: [b], parameterSchema: {<<x-kubernetes-validations: [{rule: self.a < 2}]=>properties: {a: {maximum: 1}}>>}}]}]}}",
		want:    "use keywords such as maximum and enum",
	},
	"Name":       {shipped: instanceClaim("", "name: <<A=>a>>"), want: `spec.forProvider.name: "A" is not a valid name`},
	"Label":      {shipped: instanceClaim("", "labels: {a: <<b c=>b>>}"), want: "spec.forProvider.labels.a: is not a valid label"},
	"Depth":      {shipped: instanceClaim("", "parameters: <<"+tooDeep+"=>{a: 1}>>"), want: "spec.forProvider.parameters: is nested 70 levels deep"},
	"Connection": {plane: granting(""), shipped: instanceClaim("providerConfigRef: {name: <<Kyma=>kyma>>}", ""), want: `spec.providerConfigRef.name: "Kyma" is not a valid name`},
	"Registered": {plane: granting(""), shipped: instanceClaim("kymaClusterRef: {name: <<Kyma=>kyma>>}", ""), want: inNewClaim},
	"Import":     {plane: teamInstance, shipped: importing("<<DB=>db>>", ""), want: `metadata.annotations[crossplane.io/external-name]: "DB" is not a valid name`},
	"TwoNames":   {plane: teamInstance, shipped: importing("db", "<<name: other=>>>"), want: "or make a new claim with only one of them"},
	"NoClaim": {
		shipped: "{kind: XKymaServiceInstance, metadata: {name: db}, spec: {forProvider: {PLAN<<=>, namespace: shop>>}}}",
		want:    "spec.forProvider.namespace: is required. This field cannot be edited",
	},
	"Taken": {
		plane: teamInstance, shipped: instanceClaim("<<=>managementPolicies: [Observe]>>", ""), reason: "AlreadyExists",
		want: "read it with managementPolicies: [Observe], or take it over with the annotation crossplane.io/external-name",
	},

	"SecretKey":     bindingClaim("", "secretKey: <<a/b=>a>>", inNewClaim),
	"ExternalName":  bindingClaim("", "name: "+longName+"<<=>, externalName: a>>", inNewClaim),
	"PublishedName": bindingClaim("publish: {secretName: <<A=>a>>}", "", `spec.publish.secretName: "A" is not a valid name`),
	"PublishedKey":  bindingClaim("publish: {keys: {<<a/b=>a>>: host}}", "", `spec.publish.keys[a/b]: "a/b" is not a valid key`),
	"PublishedTwice": bindingClaim("publish: {secretName: <<db=>other>>}", "",
		"spec.publish.secretName: Secret team-a/db is also the target of spec.forProvider: give one of them another name"),
	"PublishedByDefault": bindingClaim("<<=>publish: {secretName: other}>>", "secretName: db-binding",
		"spec.publish.secretName: is required, as its default does not work: Secret team-a/db-binding is also the target of spec.forProvider.secretName"),
	"Delivery": bindingClaim("deliveries: {a: {secret: {name: <<A=>a>>}}}", "", `spec.deliveries.a.secret.name: "A" is not a valid name`),
	"RotateObserved": {
		shipped: claimOf("KymaServiceBinding", "managementPolicies: [Observe], forProvider: {}<<, rotate: now=>>>"), then: "ServiceBindingNotFound",
		want: "spec.rotate: a binding that is only observed cannot be rotated here",
	},
	"MappingsConnection": {
		plane: granting(""), then: "ServiceInstanceNotFound", want: `spec.forProvider.providerConfigRef.name: "Kyma" is not a valid name`,
		shipped: claimOf("KymaInstanceMapping", "forProvider: {providerConfigRef: {name: <<Kyma=>kyma>>}, serviceInstanceRef: {name: db}, adminBindingRef: {name: admin}}"),
	},
	"MappingsProvider": {
		then: "ServiceInstanceNotFound", want: `spec.providerConfigRef.name: "Hana" is not a valid name`,
		shipped: claimOf("KymaInstanceMapping", "providerConfigRef: {name: <<Hana=>hana>>}, forProvider: {serviceInstanceRef: {name: db}, adminBindingRef: {name: admin}}"),
	},

	"NotGranted": {
		plane: granting("<<=>namespaces: [shop]>>"), shipped: instanceClaim("kymaClusterRef: {name: kyma}", "namespace: shop"), reason: "NotGranted",
		want: "spec.forProvider.namespace names the namespace shop in KymaCluster kyma",
	},
	"DefaultNotGranted": {
		plane: granting("namespaces: [shop<<=>, team-a>>]"), shipped: instanceClaim("kymaClusterRef: {name: kyma}", ""), reason: "NotGranted",
		want: "spec.forProvider.namespace is left out, and so defaults to the namespace team-a",
	},
	"NoKymaCluster": {
		plane: granting(""), shipped: instanceClaim("kymaClusterRef: {name: <<kima=>kyma>>}", ""), reason: "KymaClusterNotFound",
		want: "correct kymaClusterRef in a new claim",
	},
}

// stackOf returns the spec of a class with the instance a, its binding b, and the parameter v.
func stackOf(instance, more string) string {
	return "{provisioner: {services: {instances: {a: {PLAN, " + instance + "}}, bindings: {b: {instance: a}}, publish: {binding: b}, " +
		"parameterSchema: {type: object, properties: {v: {type: string}}}, " + more + "}}}"
}

func classClaimWith(spec string) string {
	return claimOf("ClassClaim", "classRef: {name: class}, "+spec)
}

var classAdvice = map[string]advice{
	"TwoVariants":   {class: "{pool: {fieldSelector: a=b}<<, provisioner: {crossplane: {compositeResourceDefinition: a}}=>>>}", want: "keep one of them"},
	"Published":     {class: strings.Replace(stackOf("", ""), "binding: b", "binding: <<c=>b>>", 1), want: `unknown key "c" in bindings: use one of b`},
	"PublishedLoop": {class: stackOf("<<forEach: [a]=>>>", ""), want: "name a binding that does not loop"},
	"ClaimsKey":     {class: stackOf("", "deliveries: {<<claim=>own>>: {binding: b, secret: {name: a}}}"), want: "are the claim's: use another"},
	"NoParameter":   {class: stackOf(`name: "${{ parameters.<<w=>v>> }}"`, ""), want: "reads parameters.w, which parameterSchema lacks: use one of v"},
	"ClaimsField":   {class: stackOf(`name: "${{ claim.<<nmae=>name>> }}"`, ""), want: `unknown field claim.nmae: did you mean "name"?`},
	"NoSchema":      {class: strings.Replace(stackOf("", ""), "type: string", "<<typ=>type>>: string", 1), want: "is not an OpenAPI v3 schema"},
	"NoSelector":    {class: "{pool: {<<=>labelSelector: {matchLabels: {a: b}}>>}}", want: "is required: without a selector"},
	"LabelSelector": {class: "{pool: {labelSelector: {matchLabels: {a: <<b c=>b>>}}}}", want: "is not a valid label selector"},
	"FieldSelector": {class: "{pool: {fieldSelector: type<<=>=example.org/db>>}}", want: "is not a list such as type=example.org/db"},
	"PooledKind":    {class: "{pool: {fieldSelector: a=b<<, kind: DB=>>>}}", reason: "PooledResourceNotFound", want: "or leave out kind and version"},
	"NoXRD": {
		class: "{provisioner: {crossplane: {compositeResourceDefinition: dbs.example.org}}}", cure: func(l life) { addXRD(l.t, l.World) },
		reason: "CompositeResourceDefinitionNotFound", want: "install it",
	},

	"UnknownParameter": {class: stackOf("", ""), shipped: classClaimWith("parameters: {<<w=>v>>: a}"), reason: "ParametersInvalid", want: "spec.parameters.w: unknown parameter: use one of v"},
	"DeepParameter":    {class: stackOf("", ""), shipped: classClaimWith("parameters: <<" + tooDeep + "=>{v: a}>>"), reason: "ParametersInvalid", want: "flatten it"},
	"CrossplanesField": {
		class: "{provisioner: {crossplane: {compositeResourceDefinition: dbs.example.org}}}",
		cause: func(l life) {
			addXRD(l.t, l.World).Set("spec.versions[1].schema.openAPIV3Schema.properties.spec", parse(l.t, "{type: object, x-kubernetes-preserve-unknown-fields: true}"))
		},
		shipped: classClaimWith("parameters: {<<compositionRef: {name: a}=>>>}"), reason: "ParametersInvalid", then: "ResourceNotReady",
		want: "only the class can set it: remove it",
	},
	"ParameterAsName": {
		class: stackOf(`name: "db-${{ parameters.v }}"`, ""), shipped: classClaimWith("parameters: {v: <<A=>a>>}"),
		want: `spec.parameters.v: as read by class.instances.a.name: "db-A" is not a valid name`,
	},
	"ParameterUnset": {
		class: stackOf(`name: "${{ parameters.v }}"`, ""), shipped: classClaimWith("<<=>parameters: {v: a}>>"),
		want: "spec.parameters.v: is required, as class.instances.a.name",
	},
	"NothingPublished": {
		class: stackOf(`when: "${{ parameters.v == 'on' }}"`, ""), shipped: classClaimWith(`parameters: {v: <<"off"=>"on">>}`),
		want: "spec.parameters: the class publishes bindings.b, and its when leaves that out",
	},
	"FaultOfTheClass": {class: stackOf(`externalName: "<<${{ size(claim.name) }}=>ADVICE>>"`, ""), shipped: anyClaim, want: "This is in the class"},
	"PublishedName":   {class: stackOf("", ""), shipped: classClaimWith("publish: {secretName: <<A=>a>>}"), want: `spec.publish.secretName: "A" is not a valid name`},
	"Taken":           {class: stackOf("name: db<<=>, adopt: true>>", ""), shipped: anyClaim, plane: teamInstance, reason: "AlreadyExists", want: "take it over with adopt in the class"},
	"NoMember": {
		class: "{pool: {namespace: shop, fieldSelector: metadata.name=own}}", shipped: anyClaim, plane: "<<=>" + aSecret + ">>",
		reason: "NoClaimableInstances", want: "ask the platform team for more",
	},
}
