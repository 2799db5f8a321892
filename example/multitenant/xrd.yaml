apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: multitenantapps.platform.example.org
spec:
  scope: Cluster
  group: platform.example.org
  names:
    kind: MultitenantApp
    plural: multitenantapps
  versions:
  - name: v1alpha1
    served: true
    referenceable: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [cluster, namespace, url, tenants, xsSecurity]
            properties:
              cluster:
                type: string
                description: The provider-kubernetes ProviderConfig of the Kyma cluster.
              namespace:
                type: string
                description: The application's namespace in that cluster.
              url:
                type: string
                description: Where the SaaS registry reaches the application.
              memoryGB:
                type: integer
                description: The database's memory.
                default: 32
              tenants:
                type: array
                description: A namespace for each tenant. To remove one deletes its HDI container, with its data.
                x-kubernetes-list-type: set
                items:
                  type: string
              xsSecurity:
                type: string
                description: The text of the application's xs-security.json.
          status:
            type: object
            properties:
              databaseID:
                type: string
              readyTenants:
                type: array
                items:
                  type: string
