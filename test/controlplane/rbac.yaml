# The rights that Crossplane's chart and its RBAC manager would hand out. What
# function-kyma needs beyond them belongs in deploy/rbac, never here.
apiVersion: v1
kind: Namespace
metadata: {name: crossplane-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: crossplane}
aggregationRule:
  clusterRoleSelectors:
  - matchLabels: {rbac.crossplane.io/aggregate-to-crossplane: "true"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: crossplane:from-chart
  labels: {rbac.crossplane.io/aggregate-to-crossplane: "true"}
rules:
- apiGroups: [apiextensions.crossplane.io, ops.crossplane.io, pkg.crossplane.io, protection.crossplane.io]
  resources: ["*"]
  verbs: ["*"]
- apiGroups: [apiextensions.k8s.io]
  resources: [customresourcedefinitions, customresourcedefinitions/status]
  verbs: ["*"]
- apiGroups: [""]
  resources: [serviceaccounts, services]
  verbs: ["*"]
- apiGroups: ["", apps, coordination.k8s.io, admissionregistration.k8s.io]
  resources: [secrets, configmaps, deployments, leases, validatingwebhookconfigurations, mutatingwebhookconfigurations]
  verbs: [get, list, watch, create, update, patch, delete]
- apiGroups: [""]
  resources: [events]
  verbs: [create, update, patch, delete]
---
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
