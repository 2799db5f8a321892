# The credentials arrive in the Secret team-a/destination-binding.
apiVersion: kyma.m.fn.crossplane.io/v1alpha1
kind: KymaServiceBinding
metadata: {name: destination, namespace: team-a}
spec:
  kymaClusterRef: {name: production}
  forProvider:
    namespace: shop
    serviceInstanceName: destination
