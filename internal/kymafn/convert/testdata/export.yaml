apiVersion: v1
kind: List
items:
- apiVersion: services.cloud.sap.com/v1
  kind: ServiceInstance
  metadata:
    name: db
    namespace: shop
    uid: 11111111-0000-0000-0000-000000000001
    generation: 3
    resourceVersion: "4711"
    creationTimestamp: "2026-01-01T00:00:00Z"
    finalizers: [services.cloud.sap.com/sap-btp-finalizer]
    managedFields:
    - {manager: kubectl, operation: Update, fieldsV1: {"f:spec": {}}}
    labels:
      services.cloud.sap.com/secret-ref_0b1c: db-parameters
      kustomize.toolkit.fluxcd.io/name: apps
      team: shop
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: '{"kind": "ServiceInstance"}'
      services.cloud.sap.com/preventDeletion: "true"
  spec:
    externalName: db
    serviceOfferingName: hana-cloud
    servicePlanName: hana
    userInfo: {username: someone@example.org}
  status:
    instanceID: db-id
    conditions: [{type: Ready, status: "True"}]
- apiVersion: services.cloud.sap.com/v1
  kind: ServiceInstance
  metadata:
    name: db
    namespace: blog
    uid: 11111111-0000-0000-0000-000000000002
    annotations:
      owner.kyma.fn.crossplane.io/abc: App.example.org/blog
      kyma.fn.crossplane.io/protected: blog-id
  spec: {serviceOfferingName: postgresql-db, servicePlanName: free}
- apiVersion: services.cloud.sap.com/v1
  kind: ServiceBinding
  metadata:
    name: app
    namespace: shop
    uid: 11111111-0000-0000-0000-000000000003
    finalizers: [example.org/audit]
    ownerReferences: [{apiVersion: example.org/v1, kind: Tenant, name: acme, uid: "1"}]
  spec: {serviceInstanceName: db, externalName: app, secretName: app}
- apiVersion: services.cloud.sap.com/v1
  kind: ServiceBinding
  metadata:
    name: app-x7k2p9
    namespace: shop
    labels: {services.cloud.sap.com/stale: binding-id}
  spec: {serviceInstanceName: db}
- apiVersion: services.cloud.sap.com/v1
  kind: ServiceBinding
  metadata: {name: old, namespace: shop, deletionTimestamp: "2026-01-02T00:00:00Z"}
  spec: {serviceInstanceName: db}
- apiVersion: inventory.hana.orchestrate.cloud.sap/v1alpha1
  kind: InstanceMapping
  metadata: {name: shop-db}
  spec:
    deletionPolicy: Delete
    managementPolicies: ["*"]
    providerConfigRef: {name: default}
    forProvider:
      serviceInstanceID: db-id
      platform: kubernetes
      primaryID: cluster-id
      secondaryID: shop
      isDefault: true
      adminCredentialsSecretRef: {namespace: vault, name: admin, key: credentials}
