# The package names its controller in a field that Crossplane 2 ignores. Change both versions together.
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: provider-hana
spec:
  deploymentTemplate:
    spec:
      selector: {}
      template:
        spec:
          containers:
          - name: package-runtime
            image: ghcr.io/sap/crossplane-provider-hana/crossplane/provider-hana-controller:v0.1.4
---
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: sap-crossplane-provider-hana-crossplane-provider-hana
spec:
  package: ghcr.io/sap/crossplane-provider-hana/crossplane/provider-hana:v0.1.4
  runtimeConfigRef:
    name: provider-hana
