apiVersion: v1
kind: Secret
metadata: {name: kyma-kubeconfig, namespace: warehouse}
stringData:
  kubeconfig: "token: not-a-real-secret"
