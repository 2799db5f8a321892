# Generated from apis/ by make generate.
apiVersion: apis.kcp.io/v1alpha1
kind: APIResourceSchema
metadata:
  annotations:
    helm.sh/resource-policy: keep
  name: he774955f51.grantreviews.kyma.m.fn.crossplane.io
spec:
  group: kyma.m.fn.crossplane.io
  names:
    categories:
    - mkyma
    - kyma
    kind: GrantReview
    listKind: GrantReviewList
    plural: grantreviews
    shortNames:
    - kgr
    singular: grantreview
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.clusterNames
      name: CLUSTERS
      type: string
    - jsonPath: .status.conditions[?(@.type=='Ready')].status
      name: READY
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: AGE
      type: date
    name: v1alpha1
    schema:
      description: A GrantReview shows a team what its namespace is granted, on which
        clusters. It makes nothing, and follows each change to the grants.
      properties:
        spec:
          description: 'spec is empty: write {}.'
          type: object
        status:
          description: status lists the grants.
          properties:
            clusterNames:
              description: clusterNames has the names of the clusters in one line.
              type: string
            clusters:
              description: clusters are the KymaClusters that have a grant for this
                namespace.
              items:
                properties:
                  controlPlane:
                    description: controlPlane is true for the cluster that Crossplane
                      runs in.
                    type: boolean
                  grants:
                    description: grants are those for this namespace.
                    items:
                      properties:
                        adminCredentialsSecrets:
                          description: adminCredentialsSecrets are the Secrets, as
                            namespace/name, that adminCredentialsSecretRef may name
                            outside the claim's namespace.
                          items:
                            type: string
                          type: array
                        allNamespaces:
                          description: allNamespaces lets a mapping map the whole
                            cluster.
                          type: boolean
                        btpAccessCredentialsSecrets:
                          description: btpAccessCredentialsSecrets are the values
                            allowed for btpAccessCredentialsSecret, each of which
                            leads to another subaccount.
                          items:
                            type: string
                          type: array
                        clusterIdConfigMaps:
                          description: clusterIdConfigMaps are the ConfigMaps, as
                            namespace/name, that clusterIdConfigMapRef may name besides
                            the cluster's own.
                          items:
                            type: string
                          type: array
                        credentialsSecretNamespaces:
                          description: credentialsSecretNamespaces are the values
                            allowed for credentialsSecretNamespace. Whoever can read
                            Secrets there gets the admin credentials.
                          items:
                            type: string
                          type: array
                        databases:
                          description: databases are the IDs, and the names of provider-btp
                            ServiceInstances, that a mapping may name.
                          items:
                            type: string
                          type: array
                        mappingTargets:
                          description: mappingTargets are the Cloud Foundry orgs and
                            the subaccounts that a mapping may name, by GUID or by
                            the name of the provider's resource. Write org/space to
                            grant one space, and not the whole org.
                          items:
                            type: string
                          type: array
                        namespaces:
                          description: namespaces are those that the claims may use
                            in the cluster, with every instance and binding in them.
                            Defaults to the one that has the name of the claim's own.
                          items:
                            type: string
                          type: array
                        services:
                          description: services are what the claims may create, import
                            and bind in those namespaces. Omitted, the namespaced
                            kinds get none, and the claims of kyma.fn.crossplane.io
                            any.
                          items:
                            properties:
                              max:
                                description: max is how many instances of these plans
                                  each of the claimNamespaces may have in the cluster.
                                  To lower it deletes nothing. Omitted, there is no
                                  limit.
                                format: int64
                                minimum: 0
                                type: integer
                              offering:
                                description: offering is a serviceOfferingName, or
                                  "*".
                                minLength: 1
                                type: string
                              parameterSchema:
                                description: parameterSchema is an OpenAPI v3 schema
                                  that an instance's parameters must fit. It sets
                                  no default, and rules out parametersFrom.
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              plans:
                                description: 'plans are the values allowed for servicePlanName.
                                  "*" covers no plan whose credentials reach the whole
                                  subaccount, nor reference-instance: name those.'
                                items:
                                  type: string
                                minItems: 1
                                type: array
                            required:
                            - offering
                            - plans
                            type: object
                          type: array
                      type: object
                    type: array
                  labels:
                    additionalProperties:
                      type: string
                    description: labels are what a clusterSelector can match.
                    type: object
                  name:
                    description: name goes into kymaClusterRef.
                    type: string
                required:
                - grants
                - name
                type: object
              type: array
            conditions:
              description: conditions say whether the resource is ready, and if not,
                why.
              items:
                properties:
                  lastTransitionTime:
                    format: date-time
                    type: string
                  message:
                    type: string
                  observedGeneration:
                    format: int64
                    type: integer
                  reason:
                    type: string
                  status:
                    type: string
                  type:
                    type: string
                required:
                - type
                - status
                type: object
              type: array
              x-kubernetes-list-map-keys:
              - type
              x-kubernetes-list-type: map
          type: object
      required:
      - spec
      type: object
    served: true
    storage: true
    subresources:
      status: {}
