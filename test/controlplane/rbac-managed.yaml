# The rights that Crossplane's RBAC manager would hand out for what is installed without a package.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: crossplane:from-rbac-manager
  labels: {rbac.crossplane.io/aggregate-to-crossplane: "true"}
rules:
- apiGroups:
  # The kinds of providers.
  - kubernetes.crossplane.io
  - kubernetes.m.crossplane.io
  - inventory.hana.orchestrate.cloud.sap
  - account.btp.sap.crossplane.io
  - environment.btp.sap.crossplane.io
  - cloudfoundry.crossplane.io
  # The kinds of XRDs.
  - kyma.fn.crossplane.io
  - kyma.m.fn.crossplane.io
  - example.org
  - platform.example.org
  resources: ["*"]
  verbs: ["*"]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: provider-kubernetes}
rules:
- apiGroups: [kubernetes.crossplane.io, kubernetes.m.crossplane.io]
  resources: ["*"]
  verbs: [get, list, watch, create, update, patch]
- apiGroups: ["", coordination.k8s.io]
  resources: [secrets, configmaps, events, leases]
  verbs: ["*"]
- apiGroups: [apiextensions.k8s.io]
  resources: [customresourcedefinitions]
  verbs: [get, list, watch]
