# The kinds of kcp and api-syncagent. No controller acts on them.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: apiresourceschemas.apis.kcp.io
spec:
  group: apis.kcp.io
  names: {kind: APIResourceSchema, plural: apiresourceschemas}
  scope: Cluster
  versions:
  - name: v1alpha1
    served: true
    storage: true
    schema:
      openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: apiexports.apis.kcp.io
spec:
  group: apis.kcp.io
  names: {kind: APIExport, plural: apiexports}
  scope: Cluster
  versions:
  - name: v1alpha2
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            x-kubernetes-preserve-unknown-fields: true
            properties:
              permissionClaims:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [group, resource]
                items:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  required: [resource]
                  properties: {resource: {type: string}, group: {type: string, default: ""}}
              # As in kcp, each resource can have a field manager of its own.
              resources:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name, group]
                items:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  required: [name, group]
                  properties: {name: {type: string}, group: {type: string}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: apibindings.apis.kcp.io
spec:
  group: apis.kcp.io
  names: {kind: APIBinding, plural: apibindings}
  scope: Cluster
  versions:
  - name: v1alpha2
    served: true
    storage: true
    schema:
      openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: apiexportendpointslices.apis.kcp.io
spec:
  group: apis.kcp.io
  names: {kind: APIExportEndpointSlice, plural: apiexportendpointslices}
  scope: Cluster
  versions:
  - name: v1alpha1
    served: true
    storage: true
    schema:
      openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: publishedresources.syncagent.kcp.io
spec:
  group: syncagent.kcp.io
  names: {kind: PublishedResource, plural: publishedresources}
  scope: Cluster
  versions:
  - name: v1alpha1
    served: true
    storage: true
    schema:
      openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
