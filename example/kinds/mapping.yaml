# Maps an existing database into its own namespace.
apiVersion: kyma.m.fn.crossplane.io/v1alpha1
kind: KymaInstanceMapping
metadata: {name: hana, namespace: team-a}
spec:
  forProvider:
    kymaClusterRef: {name: production}
    serviceInstanceRef: {name: hana, namespace: shop}
    adminBindingRef: {name: hana-admin, namespace: shop}
