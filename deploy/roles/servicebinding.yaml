# Lets a servicebinding.io controller find the Secrets of our Provisioned Services.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: function-kyma:servicebinding
  labels:
    servicebinding.io/controller: "true"
rules:
- apiGroups: [kyma.fn.crossplane.io, kyma.m.fn.crossplane.io]
  resources: [kymaservicebindings, classclaims]
  verbs: [get, list, watch]
