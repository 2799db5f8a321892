apiVersion: kyma.m.fn.crossplane.io/v1alpha1
kind: KymaServiceInstance
metadata: {name: destination, namespace: team-a}
spec:
  kymaClusterRef: {name: production}
  forProvider:
    namespace: shop
    serviceOfferingName: destination
    servicePlanName: lite
