package scenario

const (
	environmentBinding = "{apiVersion: environment.btp.sap.crossplane.io/v1alpha1, kind: KymaEnvironmentBinding, metadata: {name: kyma}, spec: {"
	writesKubeconfig   = "writeConnectionSecretToRef: {name: kubeconfig, namespace: shop}"
	byBinding          = "kymaEnvironmentBindingRef: {name: kyma}"
	bySecret           = "kymaConnectionRef: {secretRef: {name: kubeconfig, namespace: shop}"
	ownSecret          = "deliveries: {d: {secretRef: {name: own, namespace: shop}, "
)

func kubeconfigUnder(key string) string {
	return "{apiVersion: v1, kind: Secret, metadata: {name: kubeconfig, namespace: shop}, stringData: {" + key + `: "users: []"}}`
}

// connecting is the row of an instance behind a connection, and of what exists for that.
func connecting(connection, plane, reason, want string) advice {
	return advice{input: viaNothing + instanceA + "cluster: {" + connection + "}", plane: plane, reason: reason, want: want}
}

// missing is the row of an instance that was ready, and now rests on what is not there.
func missing(fields, environment, want string) advice {
	return advice{before: instanceWith(""), input: instanceWith(fields), environment: environment, reason: "InputNotFound", want: want}
}

func putVaultSecret(l life) { l.Plane.Put(vaultSecret()) }

// problemAdvice has what is no fault of the input, and so holds up only its entry.
var problemAdvice = map[string]advice{
	"NoKubeconfig":      connecting(bySecret+"}", "<<=>"+kubeconfigUnder("kubeconfig")+">>", "KubeconfigNotFound", "create it with the cluster's kubeconfig"),
	"KubeconfigKey":     connecting(bySecret+"<<=>, kubeconfigKey: value>>}", kubeconfigUnder("value"), "KubeconfigNotFound", "add it, or set kubeconfigKey"),
	"NoKymaCluster":     connecting("kymaClusterRef: {name: kyma}", "<<=>"+granting("")+">>", "KymaClusterNotFound", "create it, or correct kymaClusterRef"),
	"NoEnvironment":     connecting(byBinding, kubeconfigUnder("kubeconfig")+"<<=>\n---\n"+environmentBinding+writesKubeconfig+"}}>>", "EnvironmentBindingNotFound", "create it"),
	"WritesNoSecret":    connecting(byBinding, kubeconfigUnder("kubeconfig")+"\n---\n"+environmentBinding+"<<=>"+writesKubeconfig+">>}}", "KubeconfigNotFound", "set its spec.writeConnectionSecretToRef"),
	"WritesAnotherKey":  connecting(byBinding, kubeconfigUnder("<<value=>kubeconfig>>")+"\n---\n"+environmentBinding+writesKubeconfig+"}}", "KubeconfigNotFound", "see the conditions of KymaEnvironmentBinding kyma"),
	"NoInstance":        {input: onKyma + "bindings: {b: {serviceInstanceName: <<bd=>db>>}}", kyma: dbManifest, reason: "ServiceInstanceNotFound", want: "correct its name and namespace"},
	"NoObservedOne":     {input: onKyma + "instances: {db: {observeOnly: true}}", kyma: "<<=>" + dbManifest + ">>", reason: "ServiceInstanceNotFound", want: "create it"},
	"TakenRename":       {input: onKyma + dbWith("<<=>name: other>>"), kyma: dbManifest, reason: "AlreadyExists", want: "use another name"},
	"TakenObserve":      {input: onKyma + dbWith("<<=>observeOnly: true>>"), kyma: dbManifest, reason: "AlreadyExists", want: "read it with observeOnly"},
	"TakenAdopt":        {input: onKyma + dbWith("<<=>adopt: true>>"), kyma: dbManifest, reason: "AlreadyExists", want: "take it over with adopt"},
	"SharedAndWatching": {input: instanceWith("shared: true<<, watchParametersFromChanges: true=>>>"), want: "remove one of them"},
	"Renamed":           {before: instanceWith(""), input: instanceWith("<<name: b=>>>"), reason: "ImmutableFieldChanged", want: "undo the change"},
	"RenamedForGood": {
		before: instanceWith(""), input: onKyma + "instances: {a: {PLAN<<, name: b=>}, b: {PLAN>>}}", reason: "ImmutableFieldChanged",
		want: "add another entry or claim with a new name",
	},
	"RotateWithoutPolicy": {
		before: bindingWith("instance: a"), input: bindingWith("instance: a, rotate: now<<=>, credentialsRotationPolicy: {enabled: true}>>"),
		cure:   func(l life) { l.settled().Rotate(l.Kyma, l.Kyma.Objects["ServiceBinding shop/b"]) },
		reason: "RotationPolicyRequired", want: "set credentialsRotationPolicy.enabled to true",
	},

	"NotThere":  missing(`name: "${{ environment.name }}"`, "<<=>name: a>>", "which is not there: check the step or controller that supplies it"),
	"OtherType": missing(`name: "${{ environment.db.name }}"`, "db: <<a=>{name: a}>>", "has another type than the expression expects"),
	"WhichKeys": missing(`when: "${{ <<size(environment.flags) == 0=>environment.flags.db>> }}"`, "flags: {db: true}", "read one key by its name"),
	"SameByGuess": {
		input: onKyma + `instances: {a: {PLAN}, b: {PLAN, name: "${{ environment.?name.orValue('a') }}"}}`, environment: "<<=>name: b>>",
		reason: "InputNotFound", want: "Without it, ServiceInstance shop/a is also the target of instances.a",
	},
	"KeysOfAMap": {
		before: instanceWith("forEach: [a, b]"), input: instanceWith(`forEach: "${{ environment.items }}"`), environment: "items: <<{a: 1}=>[a]>>",
		reason: "InputNotFound", want: "to remove an item, loop over a list",
	},
	"NoCollection": {
		before: instanceWith("forEach: [a]"), input: instanceWith(`forEach: "${{ xr.spec.?queues<<=>.orValue([])>> }}"`),
		reason: "InputNotFound", want: "let it be an empty list",
	},
	"ReadBack": {
		before: instanceWith(""), environment: "flag: false", reason: "InputNotFound", want: "may hold a fallback: read that directly",
		input: instanceWith(`when: "${{ <<xr.status.flag=>environment.flag>> }}"`) + `status: {flag: "${{ environment.flag }}"}`,
	},
	"TwoStepsSetIt": {
		before: instanceWith(""), input: instanceWith(`when: "${{ xr.status.flag }}"`) + "status: {flag: true}",
		cause:  func(l life) { l.xr.Steps = append(l.xr.Steps, services(l.t, "status: {flag: false}")) },
		reason: "InputNotFound", want: "let only one step set it",
	},

	"NoAdminSecret":  {input: mappingWith(byID), cure: putVaultSecret, reason: "AdminCredentialsIncomplete", want: "create it, or correct adminCredentialsSecretRef"},
	"AdminSecretKey": {input: mappingWith("serviceInstanceID: id, adminCredentialsSecretRef: {namespace: vault, name: admin<<, key: a=>>>}"), cause: putVaultSecret, reason: "AdminCredentialsIncomplete", want: "or leave it out"},
	"NoAdminPlan": {
		input:  onKyma + "instances: {a: {PLAN}, admin: {" + adminPlan + "}}\nbindings: {a: {instance: a}, admin: {instance: admin}}\nmappings: {m: {serviceInstanceID: id, adminBinding: <<a=>admin>>}}",
		reason: "AdminCredentialsIncomplete", want: "Bind an instance of the plan admin-api-access",
	},
	"NoSubaccount": {
		input: mappingOfDB("subaccount: {ref: {name: dev}}"), reason: "TargetNotFound", want: "create it, or correct the reference",
		plane: "<<=>{apiVersion: account.btp.sap.crossplane.io/v1alpha1, kind: Subaccount, metadata: {name: dev}, status: {atProvider: {subaccountGuid: id}}}>>",
	},
	"NoClusterID": {input: mappingOfDB("clusterIdConfigMapRef: {name: <<config=>sap-btp-operator-config>>}"), reason: "ClusterIDNotFound", want: "point clusterIdConfigMapRef at"},
	"ClusterIDOfAnInstance": {
		input: viaNothing + `instances: {a: {PLAN, externalName: "${{ cluster.id }}"}}` + "\ncluster: {kymaClusterRef: {name: kyma}}", reason: "ClusterIDNotFound",
		plane: "{apiVersion: kyma.fn.crossplane.io/v1alpha1, kind: KymaCluster, metadata: {name: kyma}, spec: {providerConfigRef: {name: kyma}, clusterIdConfigMapRef: {name: <<config=>sap-btp-operator-config>>}}}",
		want:  "or in the KymaCluster that kymaClusterRef names",
	},
	"IsDefault": {before: mappingOfDB(""), input: mappingOfDB("<<isDefault: true=>>>"), reason: "ImmutableFieldChanged", want: "undo the change"},

	"NoSource":    {input: ownSecret + aCopy + "}}", plane: "<<=>" + aSecret + ">>", reason: "SecretNotFound", want: "create it, or correct secretRef"},
	"NoSourceKey": {input: ownSecret + aCopy + ", keys: {a: <<url=>host>>}}}", plane: aSecret, reason: "KeyNotFound", want: "use one of them"},
	"CopyTaken":   {input: delivering("secret: {name: <<own=>copy>>, namespace: shop}"), plane: aSecret, reason: "AlreadyExists", want: "deliver under another name"},
	"Plaintext":   {input: delivering("configMap: {name: copy, namespace: shop}<<=>, keys: {host: host}>>"), reason: "PlaintextNotAllowed", want: "leave it out of keys"},
	"NoConsumer":  {input: delivering("into: {resource: <<apps=>app>>, env: {A: password}}"), earlier: anApp, reason: "InputNotFound", want: `did you mean "app"?`},
	"EnvInOtherCluster": {
		earlier: "app: {apiVersion: kubernetes.crossplane.io/v1alpha2, kind: Object, spec: {providerConfigRef: {name: kyma}, forProvider: {manifest: " + aPod + "}}}",
		input:   delivering(intoApp + "<<=>, allowPlaintext: true>>"), reason: "PlaintextNotAllowed", want: "or set allowPlaintext: true",
	},
}
