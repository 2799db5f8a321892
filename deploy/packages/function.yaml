apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: function-kyma
spec:
  deploymentTemplate:
    spec:
      selector: {}
      template:
        spec:
          containers:
          - name: package-runtime
            args: [--system-namespace=$SYSTEM_NAMESPACE]
---
apiVersion: pkg.crossplane.io/v1
kind: Function
metadata:
  name: $FUNCTION_NAME
spec:
  package: $REGISTRY/function-kyma:$VERSION
  runtimeConfigRef:
    name: function-kyma
