apiVersion: pkg.crossplane.io/v1
kind: Configuration
metadata:
  name: configuration-kyma
spec:
  package: $REGISTRY/configuration-kyma:$VERSION
