# The rights that Crossplane's chart would hand out. What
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
