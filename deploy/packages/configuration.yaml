apiVersion: pkg.crossplane.io/v1
kind: Configuration
metadata:
  name: configuration-kyma
spec:
  package: $REGISTRY/configuration-kyma:$VERSION
  # After a rollback only an old revision owns the newer kinds, and they would go with it.
  revisionHistoryLimit: 0
