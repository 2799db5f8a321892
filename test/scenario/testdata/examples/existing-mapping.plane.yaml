apiVersion: environment.btp.sap.crossplane.io/v1alpha1
kind: KymaEnvironmentBinding
metadata: {name: production}
spec:
  forProvider: {}
  writeConnectionSecretToRef: {name: production-kubeconfig, namespace: crossplane-system}
---
apiVersion: v1
kind: Secret
metadata: {name: production-kubeconfig, namespace: crossplane-system}
stringData:
  kubeconfig: "token: not-a-real-secret"
  expires_at: 2999-01-01 00:00:00 +0000 UTC
