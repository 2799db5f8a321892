# Without Crossplane's default policy, provider-kubernetes would have no Objects, and no pod.
apiVersion: apiextensions.crossplane.io/v1alpha1
kind: ManagedResourceActivationPolicy
metadata:
  name: function-kyma
spec:
  activate:
  - objects.kubernetes.crossplane.io
  - objects.kubernetes.m.crossplane.io
