# Whoever may edit or view a namespace may do so with its claims, in both forms. No role
# here covers cluster-scoped composite resources, which grants do not restrict, nor what a
# namespaced one composes: Objects, ProviderConfigs and Usages.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: function-kyma:edit
  labels:
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
rules:
- apiGroups: [kyma.fn.crossplane.io]
  resources: [kymaserviceinstances, kymaservicebindings, kymainstancemappings, classclaims]
  verbs: [get, list, watch, create, update, patch, delete, deletecollection]
- apiGroups: [kyma.m.fn.crossplane.io]
  resources: [kymaserviceinstances, kymaservicebindings, kymainstancemappings, classclaims, grantreviews]
  verbs: [get, list, watch, create, update, patch, delete, deletecollection]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: function-kyma:view
  labels:
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
- apiGroups: [kyma.fn.crossplane.io]
  resources: [kymaserviceinstances, kymaservicebindings, kymainstancemappings, classclaims]
  verbs: [get, list, watch]
- apiGroups: [kyma.m.fn.crossplane.io]
  resources: [kymaserviceinstances, kymaservicebindings, kymainstancemappings, classclaims, grantreviews]
  verbs: [get, list, watch]
---
# Classes are cluster-scoped, so this one needs a ClusterRoleBinding.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: function-kyma:browse-catalog
rules:
- apiGroups: [kyma.fn.crossplane.io]
  resources: [clusterinstanceclasses]
  verbs: [get, list, watch]
