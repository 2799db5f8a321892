package scenario

import (
	"slices"
	"strings"
)

const (
	instanceA = "instances: {a: {PLAN}}\n"
	inTeam    = "metadata.namespace: team"
)

func bindingWith(fields string) string {
	return onKyma + instanceA + "bindings: {b: {" + fields + "}}\n"
}

var inputAdvice = map[string]advice{
	"EmptyEnforceGrants": {input: "enforceGrants: <<=>false>>", want: "enforceGrants: is empty: fill it in"},
	"NoInput":            {input: onKyma, cause: func(l life) { l.xr.Steps[0].Input = nil }, want: "input: is required: give the step an input"},
	"OtherKind":          {input: onKyma, cause: func(l life) { l.xr.Steps[0].Input["kind"] = "Service" }, want: "input.kind: must be Services"},
	"OtherGroup":         {input: onKyma, cause: func(l life) { l.xr.Steps[0].Input["apiVersion"] = "v1" }, want: "input.apiVersion: must be kyma.fn"},

	"UnknownField":   {input: instanceWith("<<paramters=>parameters>>: {}"), want: `unknown field: did you mean "parameters"?`},
	"UnknownKey":     {input: bindingWith("instance: <<x=>a>>"), want: `unknown key "x" in instances: use one of a`},
	"InvalidKey":     {input: onKyma + `instances: {<<"a b"=>ab>>: {PLAN, name: ab}}`, want: "is not a valid key: use at most 253"},
	"NoEntryNamed":   {input: bindingWith("instance: a, dependsOn: [<<a=>instances.a>>]"), want: `"a" names no entry: write the kind and the key`},
	"Cycle":          {input: instanceWith("<<dependsOn: [instances.a]=>>>"), want: "is in a dependency cycle: remove a dependsOn"},
	"Conditions":     {input: onKyma + "status: {<<conditions=>states>>: [a]}", want: "status.conditions: belongs to Crossplane"},
	"EmptyReference": {input: "namespace: shop\n" + instanceA + "cluster: {providerConfigRef: <<null=>{name: kyma}>>}", want: "is empty: fill it in, or leave it out"},
	"Required":       {input: onKyma + "instances: {a: {servicePlanName: a<<=>, serviceOfferingName: b>>}}", want: "serviceOfferingName: is required"},
	"OneOf":          {input: bindingWith("<<=>instance: a>>"), want: "is required: set one of instance, serviceInstanceName"},
	"Both":           {input: bindingWith("instance: a<<, serviceInstanceName: a=>>>"), want: "cannot be set together with instance: keep one of them"},
	"AdoptObserved":  {input: instanceWith("adopt: true<<, observeOnly: true=>>>"), want: "cannot be set together with observeOnly"},

	"Name":          {input: instanceWith("name: <<A=>a>>"), want: `instances.a.name: "A" is not a valid name`},
	"Namespace":     {input: instanceWith("namespace: <<a.b=>a-b>>"), want: `"a.b" is not a valid namespace`},
	"DataKey":       {input: bindingWith("instance: a, secretKey: <<a/b=>a.b>>"), want: `"a/b" is not a valid key`},
	"Duration":      {input: instanceWith("pollInterval: <<30d=>720h>>"), want: `"30d" is not a duration`},
	"ShortDuration": {input: instanceWith("pollInterval: <<1ms=>1s>>"), want: "must be at least 1s"},
	"Label":         {input: instanceWith("labels: {a: <<b c=>b-c>>}"), want: "is not a valid label"},
	"Annotation":    {input: instanceWith("annotations: {<<a b=>a-b>>: c}"), want: "is not a valid annotation"},
	"OurAnnotation": {input: instanceWith("annotations: {<<kyma.fn.crossplane.io=>example.org>>/a: b}"), want: "is reserved for this function: use another prefix"},
	"Enum":          {input: instanceWith("deletionPolicy: <<orphan=>Orphan>>"), want: `did you mean "Orphan"?`},
	"ExternalName":  {input: instanceWith("externalName: <<" + longName + "=>short>>"), want: "externalName: the name in BTP may have 100 characters"},

	"RotationEnabled": {input: bindingWith("instance: a, credentialsRotationPolicy: {<<=>enabled: false>>}"), want: "enabled: is required: set it to true or false"},
	"ForceRotate":     {input: bindingWith(`instance: a<<, annotations: {services.cloud.sap.com/forceRotate: "true"}=>>>`), want: "would rotate for ever: remove it"},
	"RotateObserved": {
		input: bindingWith("instance: a}, c: {name: other, observeOnly: true<<, rotate: now=>>>"), then: "ServiceBindingNotFound",
		want: "a binding that is only observed cannot be rotated here: remove this",
	},
	"BindingElsewhere": {input: bindingWith("instance: a<<, cluster: {}=>>>"), want: "bindings.b.cluster: a binding is in its instance's cluster: leave this out"},
	"ClusterConfig":    {input: instanceWith("cluster: {providerConfigRef: {name: kyma<<, kind: ClusterProviderConfig=>>>}}"), want: "and leave out kind"},
	"OwnNamespace":     {xr: inTeam, input: "instances: {a: {PLAN<<, namespace: other=>>>}}", want: "instances.a.namespace: a namespaced composite resource composes only in its own namespace"},
	"OtherNamespace":   {xr: inTeam, input: "instances: {a: {PLAN, namespace: other<<=>, cluster: {providerConfigRef: {name: kyma}}>>}}", want: "reach other through a providerConfigRef"},

	"OneTarget": {input: onKyma + "instances: {a: {PLAN}, b: {PLAN, name: <<a=>c>>}}", want: "instances.b: ServiceInstance shop/a is also the target of instances.a: give one of them another name"},
	"OneID":     {input: onKyma + "instances: {a: {PLAN}, b: {PLAN, resourceName: <<instance-a=>b>>}}", want: "instances.b.resourceName: instances.a has the composition resource name"},
	"EarlierID": {earlier: "instance-a: {apiVersion: v1, kind: ConfigMap, metadata: {namespace: shop}}", input: viaNothing + "instances: {<<a=>b>>: {PLAN}}", want: "which an earlier step has: change this key"},
	"IDOfAHelper": {
		input: instanceWith("resourceName: <<instance-of-binding-b=>a>>") + "bindings: {b: {serviceInstanceName: db}}", kyma: dbManifest,
		want: "change the key or resourceName of one",
	},
	"EarlierTarget": {
		input: onKyma + "instances: {b: {PLAN, name: <<a=>b>>}}", cause: afterStep(onKyma + "instances: {a: {" + anOffering + "}}"), cure: afterStep(onKyma + "instances: {a: {" + anOffering + "}}"),
		want: "is also the target of instance-a of an earlier step",
	},
}

// afterStep puts a step of this function before the others.
func afterStep(input string) func(life) {
	return func(l life) { l.xr.Steps = slices.Insert(l.xr.Steps, 0, services(l.t, input)) }
}

// defaultAdvice has the faults of values that the user never wrote.
var defaultAdvice = map[string]advice{
	"NameFromKey": {input: onKyma + "instances: {My_DB: {PLAN<<=>, name: my-db>>}}", want: `instances.My_DB.name: is required, as the key "My_DB" is not a valid name: set it`},
	"NameOfItem":  {input: instanceWith(`forEach: [Team_A]<<=>, name: "ADVICE">>`), want: `instances.a[Team_A].name: is required, as the default "a-Team_A" is not a valid name`},
	"NameOfLoop":  {input: onKyma + `instances: {My_Q: {PLAN, forEach: [a]<<=>, name: "my-q-ADVICE">>}}`, want: "set it, as in my-q-${{ each.key"},
	"NameOfFollower": {
		input: instanceWith(`forEach: [A], name: x`) + `bindings: {b: {instance: a<<=>, name: "b-ADVICE">>}}`,
		want:  `bindings.b[A].name: is required, as the default "b-A"`,
	},
	"ExternalName": {input: instanceWith("name: " + strings.Repeat("a", 101) + "<<=>, externalName: a>>"), want: "instances.a.externalName: is required, as the name in BTP may have 100"},
	"SecretName": {
		input: bindingWith("instance: a, secretName: c}, c: {instance: a<<=>, secretName: d>>"),
		want:  "bindings.c: Secret shop/c is also the target of bindings.b.secretName: give this binding a secretName of its own",
	},
	"SecretNameOfOther": {input: bindingWith("instance: a}, c: {instance: a, secretName: <<b=>d>>"), want: "bindings.c.secretName: Secret shop/b is also the target of bindings.b: give"},
	"NoNamespace":       {input: instanceA + "<<=>namespace: shop>>", want: "instances.a.namespace: is required: set it here or at the top"},
	"TopNamespace": {
		xr: inTeam, input: "instances: {a: {PLAN}, b: {PLAN}}\n<<namespace: other=>>>",
		alone: true, want: "namespace: a namespaced composite resource composes only in its own namespace, team: leave this out",
	},
	"ResourceName": {input: onKyma + "instances: {a: {PLAN, resourceName: <<instance-b=>a>>}, b: {PLAN}}", want: "instances.a.resourceName: instances.b has the composition resource name"},
}
