package scenario

import "github.com/functionkyma/function-kyma/internal/sim"

const (
	wrapping     = onKyma + "wrap: true\n"
	operatorKind = "apiVersion: services.cloud.sap.com/v1, kind: "
)

// manifestWith is the row of a wrapped instance with further metadata and spec.
func manifestWith(metadata, spec, want string) advice {
	return advice{input: wrapping, earlier: "a: {" + operatorKind + "ServiceInstance, metadata: {" + metadata + "}, spec: {PLAN, " + spec + "}}", want: want}
}

// controlled is the row of a wrapped instance with one of this function's annotations.
func controlled(annotation, want string) advice {
	return manifestWith("annotations: {kyma.fn.crossplane.io/"+annotation+"}", "", "resources[a].metadata.annotations[kyma.fn.crossplane.io/"+want)
}

var wrapAdvice = map[string]advice{
	"Bool":            controlled(`adopt: <<"yes"=>"true">>`, `adopt]: must be "true" or "false": write one of the two, in lower case and in quotes`),
	"UpperCase":       controlled(`deletion-protection: <<"False"=>"false">>`, `deletion-protection]: must be "true" or "false"`),
	"Policy":          controlled(`deletion-policy: <<"true"=>Orphan>>`, `deletion-policy]: "true" is not allowed: use one of Delete, Orphan`),
	"Unknown":         controlled("<<deletionPolicy=>deletion-policy>>: Orphan", "deletionPolicy]: unknown annotation: did you mean"),
	"OtherKinds":      manifestWith("<<annotations: {kyma.fn.crossplane.io/rotate: now}=>>>", "", "rotate]: is only for a ServiceBinding: remove it here"),
	"DependsOnNumber": manifestWith("<<annotations: {kyma.fn.crossplane.io/depends-on: 1}=>>>", "", "depends-on]: must be"),
	"DependsOn":       manifestWith("<<annotations: {kyma.fn.crossplane.io/depends-on: db}=>>>", "", `depends-on]: "db" names no entry`),

	"Name":        manifestWith("name: <<A=>a>>", "", `resources[a].metadata.name: "A" is not a valid name`),
	"Label":       manifestWith(`labels: {v: <<1=>"1">>}`, "", "resources[a].metadata.labels.v: must be a string, not a number: put it in quotes"),
	"Spec":        manifestWith("", `shared: <<"false"=>false>>`, "resources[a].spec.shared: must be true or false, not a string: leave out the quotes"),
	"NoCodeInIt":  manifestWith("", `customTags: <<"${{ a }}"=>["${{ a }}"]>>`, "resources[a].spec.customTags: must be a list, not a string: put it in [ ]"),
	"Depth":       manifestWith("", "parameters: <<"+tooDeep+"=>{a: 1}>>", "resources[a].spec: is nested more than 64 levels deep"),
	"NameFromKey": {input: wrapping, earlier: "My DB: {" + operatorKind + "ServiceInstance, <<=>metadata: {name: db}, >>spec: {PLAN}}", want: "resources[My DB].metadata.name: is required, as the key"},
	"NoInstance": {
		input: wrapping + instanceA, earlier: "b: {" + operatorKind + "ServiceBinding, spec: {<<=>serviceInstanceName: a>>}}",
		want: "resources[b].spec.serviceInstanceName: is required",
	},
	"SameKey": {input: wrapping + instanceA, earlier: "<<a=>b>>: {" + operatorKind + "ServiceInstance, spec: {PLAN}}", want: "resources[a]: has the key of instances.a: rename one"},
	"SameID": {
		input: wrapping + instanceA, earlier: "<<instance-a=>b>>: {" + operatorKind + "ServiceInstance, spec: {PLAN}}",
		want: `resources[instance-a]: instances.a has the composition resource name "instance-a" too: give this one another in its template`,
	},
	"SameSecret": {
		input:   wrapping + instanceA + "bindings: {c: {instance: a}}",
		earlier: "b: {" + operatorKind + "ServiceBinding, spec: {serviceInstanceName: a, secretName: <<c=>d>>}}",
		want:    "resources[b].spec.secretName: Secret shop/c is also the target of bindings.c",
	},
	"Awaited": {
		input: wrapping + "instances: {db: {PLAN}}", reason: "InputNotFound",
		earlier: "a: {" + operatorKind + "ServiceInstance, metadata: {annotations: {kyma.fn.crossplane.io/depends-on: instances.<<dbs=>db>>}}, spec: {PLAN}}",
		want:    "resources[a].metadata.annotations[kyma.fn.crossplane.io/depends-on] waits for instances.dbs",
	},
	"HandWrittenOrphan": {
		input: wrapping, reason: "DeletionPolicyRequired", want: "set the annotation kyma.fn.crossplane.io/deletion-policy to Orphan or Delete",
		earlier: "db: {" + operatorKind + "ServiceInstance, metadata: {<<=>annotations: {kyma.fn.crossplane.io/deletion-policy: Orphan}>>}, spec: {" + hanaPlan + "}}",
		cause: func(l life) {
			steps := l.xr.Steps
			l.xr.Steps = []sim.Step{sim.Desire(map[string]sim.Object{"db": dbObject(l.t, "deletionPolicy: Orphan")})}
			l.settled().xr.Steps = steps
		},
	},
	"Taken": {
		input: wrapping, kyma: dbManifest, reason: "AlreadyExists",
		earlier: "db: {" + operatorKind + `ServiceInstance, metadata: {<<=>annotations: {kyma.fn.crossplane.io/adopt: "true"}>>}, spec: {` + hanaPlan + "}}",
		want:    "take it over with the annotation kyma.fn.crossplane.io/adopt",
	},
}
