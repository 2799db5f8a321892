# In the cluster that Crossplane runs in. The agent's chart gives it no rights on what it
# publishes. Change the subject to the agent's service account.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: api-syncagent:function-kyma
rules:
- apiGroups: [kyma.fn.crossplane.io]
  resources: [kymaserviceinstances, kymaservicebindings, kymainstancemappings, classclaims]
  verbs: [get, list, watch, create, update, patch, delete]
# It makes a namespace for each workspace, and reads the published Secrets there.
- {apiGroups: [""], resources: [namespaces], verbs: [get, list, watch, create]}
- {apiGroups: [""], resources: [secrets], verbs: [get, list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: api-syncagent:function-kyma
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "api-syncagent:function-kyma"}
subjects:
- {kind: ServiceAccount, name: api-syncagent, namespace: kcp-system}
