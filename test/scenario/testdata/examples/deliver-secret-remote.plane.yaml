apiVersion: kyma.fn.crossplane.io/v1alpha1
kind: KymaCluster
metadata: {name: edge-east, labels: {role: edge}}
spec:
  providerConfigRef: {name: edge-east}
---
apiVersion: kyma.fn.crossplane.io/v1alpha1
kind: KymaCluster
metadata: {name: edge-west, labels: {role: edge}}
spec:
  providerConfigRef: {name: edge-west}
