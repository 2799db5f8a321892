# Generated from apis/ by make generate.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: kymaservicebindings.kyma.m.fn.crossplane.io
spec:
  compositeTypeRef:
    apiVersion: kyma.m.fn.crossplane.io/v1alpha1
    kind: KymaServiceBinding
  mode: Pipeline
  pipeline:
  - functionRef:
      name: function-kyma
    step: kyma
