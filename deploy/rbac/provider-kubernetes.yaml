# A namespaced XR cannot compose a cluster-scoped resource, so it wraps it in an Object
# whose ProviderConfig has the source InjectedIdentity.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: function-kyma:instance-mappings
rules:
- apiGroups: [inventory.hana.orchestrate.cloud.sap]
  resources: [instancemappings]
  verbs: [get, list, watch, create, patch, delete]
# The namespaced KymaInstanceMapping and ClassClaim hand over to these.
- apiGroups: [kyma.fn.crossplane.io]
  resources: [xkymainstancemappings, xclassclaims]
  verbs: [get, create, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: function-kyma:instance-mappings
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: function-kyma:instance-mappings
subjects:
# Crossplane names the account after the provider's revision, unless a
# DeploymentRuntimeConfig sets serviceAccountTemplate.metadata.name to this.
- kind: ServiceAccount
  name: provider-kubernetes
  namespace: crossplane-system
