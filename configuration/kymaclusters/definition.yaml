# Generated from apis/ by make generate.
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: kymaclusters.kyma.fn.crossplane.io
spec:
  enforcedCompositionRef:
    name: kymaclusters.kyma.fn.crossplane.io
  group: kyma.fn.crossplane.io
  names:
    categories:
    - kyma
    kind: KymaCluster
    plural: kymaclusters
    shortNames:
    - kcl
    singular: kymacluster
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.clusterID
      name: CLUSTER-ID
      type: string
    - jsonPath: .status.conditions[?(@.type=='ServicesReady')].reason
      name: REASON
      type: string
    name: v1alpha1
    referenceable: true
    schema:
      openAPIV3Schema:
        description: A KymaCluster registers a cluster, and says which claims may
          use what in it. Deliveries select it by its labels.
        properties:
          spec:
            description: spec has at most one connection. With none, it registers
              the cluster that Crossplane runs in.
            properties:
              clusterIdConfigMapRef:
                description: clusterIdConfigMapRef names the ConfigMap that holds
                  CLUSTER_ID, also for the KymaInstanceMappings that name this KymaCluster.
                  Defaults to sap-btp-operator-config in kyma-system.
                properties:
                  name:
                    description: name of the resource.
                    maxLength: 253
                    minLength: 1
                    type: string
                  namespace:
                    description: namespace of the resource. Defaults to the namespace
                      of what refers to it.
                    maxLength: 63
                    type: string
                required:
                - name
                type: object
              grants:
                description: grants say what claims may use. To revoke one stops changes
                  and deletes nothing.
                items:
                  properties:
                    adminCredentialsSecrets:
                      description: adminCredentialsSecrets are the Secrets, as namespace/name,
                        that adminCredentialsSecretRef may name outside the claim's
                        namespace.
                      items:
                        type: string
                      type: array
                    allNamespaces:
                      description: allNamespaces lets a mapping map the whole cluster.
                      type: boolean
                    btpAccessCredentialsSecrets:
                      description: btpAccessCredentialsSecrets are the values allowed
                        for btpAccessCredentialsSecret, each of which leads to another
                        subaccount.
                      items:
                        type: string
                      type: array
                    claimNamespaces:
                      description: claimNamespaces are the namespaces whose claims
                        get the grant. In this list and those beside it, "*" stands
                        for anything.
                      items:
                        type: string
                      minItems: 1
                      type: array
                    clusterIdConfigMaps:
                      description: clusterIdConfigMaps are the ConfigMaps, as namespace/name,
                        that clusterIdConfigMapRef may name besides the cluster's
                        own.
                      items:
                        type: string
                      type: array
                    credentialsSecretNamespaces:
                      description: credentialsSecretNamespaces are the values allowed
                        for credentialsSecretNamespace. Whoever can read Secrets there
                        gets the admin credentials.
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
                      description: mappingTargets are the Cloud Foundry orgs and the
                        subaccounts that a mapping may name, by GUID or by the name
                        of the provider's resource. Write org/space to grant one space,
                        and not the whole org.
                      items:
                        type: string
                      type: array
                    namespaces:
                      description: namespaces are those that the claims may use in
                        the cluster, with every instance and binding in them. Defaults
                        to the one that has the name of the claim's own.
                      items:
                        type: string
                      type: array
                    services:
                      description: services are what the claims may create, import
                        and bind in those namespaces. Omitted, the namespaced kinds
                        get none, and the claims of kyma.fn.crossplane.io any.
                      items:
                        properties:
                          max:
                            description: max is how many instances of these plans
                              each of the claimNamespaces may have in the cluster.
                              To lower it deletes nothing. Omitted, there is no limit.
                            format: int64
                            minimum: 0
                            type: integer
                          offering:
                            description: offering is a serviceOfferingName, or "*".
                            minLength: 1
                            type: string
                          parameterSchema:
                            description: parameterSchema is an OpenAPI v3 schema that
                              an instance's parameters must fit. It sets no default,
                              and rules out parametersFrom.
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
                  required:
                  - claimNamespaces
                  type: object
                type: array
              kymaConnectionRef:
                description: kymaConnectionRef names a Secret that holds the cluster's
                  kubeconfig. Its namespace defaults to crossplane-system.
                properties:
                  kubeconfigKey:
                    description: kubeconfigKey is the Secret's key that holds the
                      kubeconfig. Defaults to kubeconfig.
                    type: string
                  secretRef:
                    description: secretRef names the Secret, in the cluster that Crossplane
                      runs in.
                    properties:
                      name:
                        description: name of the resource.
                        maxLength: 253
                        minLength: 1
                        type: string
                      namespace:
                        description: namespace of the resource. Defaults to the namespace
                          of what refers to it.
                        maxLength: 63
                        type: string
                    required:
                    - name
                    type: object
                required:
                - secretRef
                type: object
              kymaEnvironmentBindingRef:
                description: kymaEnvironmentBindingRef names a provider-btp KymaEnvironmentBinding,
                  whose rotating kubeconfig is used.
                properties:
                  name:
                    description: name of the resource.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                type: object
              providerConfigRef:
                description: providerConfigRef names a provider-kubernetes ProviderConfig.
                properties:
                  name:
                    description: name of the resource.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                type: object
            type: object
            x-kubernetes-validations:
            - message: set at most one of providerConfigRef, kymaConnectionRef and
                kymaEnvironmentBindingRef
              rule: '[has(self.providerConfigRef), has(self.kymaConnectionRef), has(self.kymaEnvironmentBindingRef)].filter(x,
                x).size() <= 1'
          status:
            description: status is what is known of the cluster.
            properties:
              clusterID:
                description: clusterID is the ID by which BTP knows the cluster.
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
