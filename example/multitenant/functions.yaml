apiVersion: pkg.crossplane.io/v1
kind: Function
metadata:
  name: function-kyma
  annotations:
    # Call the function that is running on this machine, and pull no image.
    render.crossplane.io/runtime: Development
    render.crossplane.io/runtime-development-target: 127.0.0.1:9443
spec:
  package: example.org/function-kyma:devel
