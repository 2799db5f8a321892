apiVersion: pkg.crossplane.io/v1
kind: Configuration
metadata:
  name: configuration-kyma
  labels: {kyma.fn.crossplane.io/keep: "true"}
spec:
  package: $REGISTRY/configuration-kyma:$VERSION
