apiVersion: inventory.hana.orchestrate.cloud.sap/v1alpha1
kind: KymaInstanceMapping
metadata: {name: everywhere}
spec:
  deletionPolicy: Orphan
  forProvider:
    kymaConnectionRef: {secretRef: {namespace: vault, name: kyma}, kubeconfigKey: kubeconfig}
    serviceInstanceRef: {namespace: shop, name: db}
    adminBindingRef: {namespace: shop, name: admin}
    clusterIdConfigMapRef: {namespace: kyma-system, name: sap-btp-operator-config}
    credentialsSecretNamespace: crossplane-system
status:
  atProvider:
    childResources: {instanceMappingName: everywhere-mapping}
---
apiVersion: inventory.hana.orchestrate.cloud.sap/v1alpha1
kind: InstanceMapping
metadata:
  name: everywhere-mapping
  ownerReferences: [{apiVersion: inventory.hana.orchestrate.cloud.sap/v1alpha1, kind: KymaInstanceMapping, name: everywhere, uid: "1", controller: true}]
---
apiVersion: inventory.hana.orchestrate.cloud.sap/v1alpha1
kind: InstanceMapping
metadata:
  name: shop-4f2a9
  annotations: {crossplane.io/composition-resource-name: space}
spec:
  managementPolicies: [Observe]
  providerConfigRef: {name: hana}
  forProvider:
    serviceInstanceID: db-id
    platform: cloudfoundry
    primaryID: org-id
    secondaryID: space-id
    adminCredentialsSecretRef: {namespace: vault, name: admin, key: credentials}
---
apiVersion: kubernetes.crossplane.io/v1alpha2
kind: Object
metadata:
  annotations: {crossplane.io/composition-resource-name: api}
spec:
  providerConfigRef: {name: control-plane}
  forProvider:
    manifest:
      apiVersion: inventory.hana.orchestrate.cloud.sap/v1alpha1
      kind: InstanceMapping
      spec:
        forProvider:
          serviceInstanceID: db-id
          platform: subaccount-api-access
          primaryID: subaccount-id
          adminCredentialsSecretRef: {namespace: vault, name: admin, key: credentials}
