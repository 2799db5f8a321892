apiVersion: kubernetes.crossplane.io/v1alpha2
kind: Object
metadata:
  annotations: {crossplane.io/composition-resource-name: database}
spec:
  providerConfigRef: {name: kyma}
  deletionPolicy: Orphan
  references:
  - patchesFrom: {apiVersion: v1, kind: Secret, namespace: vault, name: db, fieldPath: data.password}
    toFieldPath: spec.parameters.data.systempassword
  - patchesFrom: {apiVersion: v1, kind: ConfigMap, namespace: vault, name: db, fieldPath: data.plan}
    toFieldPath: spec.servicePlanName
  forProvider:
    manifest:
      apiVersion: services.cloud.sap.com/v1
      kind: ServiceInstance
      metadata: {name: shop-db, namespace: shop}
      spec:
        serviceOfferingName: hana-cloud
        parameters:
          data: {memory: 32, systempassword: not-a-real-secret}
---
apiVersion: kubernetes.crossplane.io/v1alpha1
kind: Object
metadata:
  name: shop-app
  annotations: {gotemplating.fn.crossplane.io/composition-resource-name: app}
spec:
  providerConfigRef: {name: kyma}
  references:
  - dependsOn: {name: shop-db}
  connectionDetails:
  - {apiVersion: v1, kind: Secret, namespace: shop, name: shop-app, fieldPath: data.url, toConnectionSecretKey: url}
  writeConnectionSecretToRef: {namespace: vault, name: app}
  forProvider:
    manifest:
      apiVersion: services.cloud.sap.com/v1alpha1
      kind: ServiceBinding
      metadata: {namespace: shop}
      spec: {serviceInstanceName: shop-db}
---
apiVersion: kubernetes.crossplane.io/v1alpha2
kind: Object
metadata: {name: logs, uid: 11111111-0000-0000-0000-000000000001}
spec:
  managementPolicies: [Observe, Create]
  forProvider:
    manifest:
      apiVersion: services.cloud.sap.com/v1
      kind: ServiceInstance
      metadata: {name: logs, namespace: shop}
      spec: {serviceOfferingName: cloud-logging, servicePlanName: standard}
---
apiVersion: kubernetes.crossplane.io/v1alpha2
kind: Object
metadata:
  annotations: {crossplane.io/composition-resource-name: copy}
spec:
  forProvider:
    manifest:
      apiVersion: v1
      kind: Secret
      metadata: {name: copy, namespace: shop}
      stringData: {password: not-a-real-secret}
---
apiVersion: protection.crossplane.io/v1beta1
kind: ClusterUsage
metadata: {name: app-uses-db}
