# Generated from apis/ by make generate.
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: kymainstancemappings.kyma.m.fn.crossplane.io
spec:
  enforcedCompositionRef:
    name: kymainstancemappings.kyma.m.fn.crossplane.io
  group: kyma.m.fn.crossplane.io
  names:
    categories:
    - mkyma
    - kyma
    kind: KymaInstanceMapping
    plural: kymainstancemappings
    shortNames:
    - mkim
    singular: kymainstancemapping
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.atProvider.kyma.clusterID
      name: CLUSTER-ID
      type: string
    - jsonPath: .status.atProvider.kyma.serviceInstanceID
      name: SERVICE-INSTANCE
      type: string
    - jsonPath: .status.atProvider.hana.mappingId.secondaryID
      name: NAMESPACE
      type: string
    - jsonPath: .status.conditions[?(@.type=='ServicesReady')].reason
      name: REASON
      priority: 1
      type: string
    name: v1alpha1
    referenceable: true
    schema:
      openAPIV3Schema:
        description: A KymaInstanceMapping makes an SAP HANA Cloud database usable
          from a namespace, a cluster, a Cloud Foundry org or space, or a subaccount.
        properties:
          spec:
            description: spec says which database is mapped to what.
            properties:
              deletionPolicy:
                description: deletionPolicy Orphan leaves the mapping in HANA Cloud
                  when this is deleted. Defaults to Delete.
                enum:
                - Delete
                - Orphan
                type: string
              forProvider:
                description: forProvider names one database, one source of admin credentials
                  and at most one target. With no connection, the cluster is the one
                  that Crossplane runs in.
                properties:
                  adminBindingRef:
                    description: adminBindingRef names a ServiceBinding of an admin-api-access
                      instance in the cluster.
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
                  adminCredentialsSecretRef:
                    description: adminCredentialsSecretRef names a Secret with the
                      admin API's credentials in the cluster that Crossplane runs
                      in. Any known layout will do.
                    properties:
                      key:
                        description: key holds the credentials as JSON. Omitted, all
                          keys are searched.
                        type: string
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
                  adminSecretKeys:
                    description: adminSecretKeys are the keys to read from a remote
                      admin binding's Secret. Defaults to the whole Secret.
                    items:
                      type: string
                    type: array
                  allNamespaces:
                    description: allNamespaces maps the whole cluster instead of one
                      namespace.
                    type: boolean
                  btpServiceInstanceRef:
                    description: btpServiceInstanceRef names the database's provider-btp
                      ServiceInstance.
                    properties:
                      name:
                        description: name of the resource.
                        maxLength: 253
                        minLength: 1
                        type: string
                    required:
                    - name
                    type: object
                  cloudFoundry:
                    description: cloudFoundry maps an org or a space instead of a
                      namespace.
                    properties:
                      orgID:
                        description: orgID is the org's GUID.
                        type: string
                      orgRef:
                        description: orgRef names a provider-cloudfoundry Organization.
                        properties:
                          name:
                            description: name of the resource.
                            maxLength: 253
                            minLength: 1
                            type: string
                        required:
                        - name
                        type: object
                      spaceID:
                        description: spaceID is the space's GUID. Without a space,
                          the whole org is mapped.
                        type: string
                      spaceRef:
                        description: spaceRef names a provider-cloudfoundry Space.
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
                    - message: set exactly one of orgID and orgRef
                      rule: has(self.orgID) != has(self.orgRef)
                    - message: set at most one of spaceID and spaceRef
                      rule: '!(has(self.spaceID) && has(self.spaceRef))'
                  clusterIdConfigMapRef:
                    description: clusterIdConfigMapRef names the ConfigMap that holds
                      CLUSTER_ID. Defaults to sap-btp-operator-config in kyma-system.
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
                  credentialsSecretNamespace:
                    description: credentialsSecretNamespace is where the admin credentials
                      are kept for provider-hana. Defaults to crossplane-system, or
                      to the namespace of a namespaced composite resource.
                    maxLength: 63
                    type: string
                  isDefault:
                    description: isDefault makes this the target's default database.
                      It cannot change.
                    type: boolean
                  kymaClusterRef:
                    description: kymaClusterRef names a KymaCluster, whose connection
                      is used.
                    properties:
                      name:
                        description: name of the resource.
                        maxLength: 253
                        minLength: 1
                        type: string
                    required:
                    - name
                    type: object
                  kymaConnectionRef:
                    description: kymaConnectionRef names a Secret that holds the cluster's
                      kubeconfig.
                    properties:
                      kubeconfigKey:
                        description: kubeconfigKey is the Secret's key that holds
                          the kubeconfig. Defaults to kubeconfig.
                        type: string
                      secretRef:
                        description: secretRef names the Secret, in the cluster that
                          Crossplane runs in.
                        properties:
                          name:
                            description: name of the resource.
                            maxLength: 253
                            minLength: 1
                            type: string
                          namespace:
                            description: namespace of the resource. Defaults to the
                              namespace of what refers to it.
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
                      kind:
                        description: 'kind matters only to a namespaced composite
                          resource: ProviderConfig, or the default ClusterProviderConfig.'
                        type: string
                      name:
                        description: name of the ProviderConfig.
                        maxLength: 253
                        minLength: 1
                        type: string
                    required:
                    - name
                    type: object
                  serviceInstanceID:
                    description: serviceInstanceID is the database's ID.
                    type: string
                  serviceInstanceRef:
                    description: serviceInstanceRef names the database's ServiceInstance
                      in the cluster.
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
                  subaccount:
                    description: subaccount gives a subaccount API access instead
                      of mapping a namespace.
                    properties:
                      id:
                        description: id is the subaccount's GUID.
                        type: string
                      ref:
                        description: ref names a provider-btp Subaccount.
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
                    - message: set exactly one of id and ref
                      rule: has(self.id) != has(self.ref)
                  targetNamespace:
                    description: targetNamespace is the namespace that may use the
                      database. Defaults to the database's namespace.
                    maxLength: 63
                    type: string
                type: object
                x-kubernetes-validations:
                - message: set exactly one of serviceInstanceRef, serviceInstanceID
                    and btpServiceInstanceRef
                  rule: '[has(self.serviceInstanceRef), has(self.serviceInstanceID),
                    has(self.btpServiceInstanceRef)].filter(x, x).size() == 1'
                - message: set exactly one of adminBindingRef and adminCredentialsSecretRef
                  rule: has(self.adminBindingRef) != has(self.adminCredentialsSecretRef)
                - message: set at most one of targetNamespace, allNamespaces, cloudFoundry
                    and subaccount
                  rule: '[has(self.targetNamespace), has(self.allNamespaces) && self.allNamespaces,
                    has(self.cloudFoundry), has(self.subaccount)].filter(x, x).size()
                    <= 1'
                - message: 'targetNamespace is immutable: to change it, make a new
                    claim'
                  rule: 'has(self.targetNamespace) ? has(oldSelf.targetNamespace)
                    && self.targetNamespace == oldSelf.targetNamespace : !has(oldSelf.targetNamespace)'
                - message: 'isDefault is immutable: to change it, make a new claim'
                  rule: (has(self.isDefault) && self.isDefault) == (has(oldSelf.isDefault)
                    && oldSelf.isDefault)
                - message: set at most one of providerConfigRef, kymaConnectionRef,
                    kymaEnvironmentBindingRef and kymaClusterRef
                  rule: '[has(self.providerConfigRef), has(self.kymaConnectionRef),
                    has(self.kymaEnvironmentBindingRef), has(self.kymaClusterRef)].filter(x,
                    x).size() <= 1'
              managementPolicies:
                description: managementPolicies can only be ["*"], as in a manifest
                  of provider-hana.
                items:
                  enum:
                  - '*'
                  - Observe
                  - Create
                  - Update
                  - LateInitialize
                  - Delete
                  type: string
                maxItems: 1
                type: array
                x-kubernetes-validations:
                - message: 'only [''*''] is supported: to keep the mapping, set deletionPolicy'
                  rule: self == ['*']
              providerConfigRef:
                description: providerConfigRef is passed on to provider-hana's InstanceMapping.
                properties:
                  name:
                    description: name of the resource.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                type: object
            required:
            - forProvider
            type: object
          status:
            description: status is what is known of the mapping.
            properties:
              atProvider:
                description: atProvider is what was last seen on both sides.
                properties:
                  hana:
                    description: hana is the mapping in HANA Cloud.
                    properties:
                      mappingId:
                        description: mappingId identifies the mapping.
                        properties:
                          primaryID:
                            description: primaryID is that of the cluster, the org
                              or the subaccount.
                            type: string
                          secondaryID:
                            description: secondaryID is the namespace or the space.
                              Absent, all are mapped.
                            type: string
                          serviceInstanceID:
                            description: serviceInstanceID is the database's ID.
                            type: string
                        required:
                        - primaryID
                        - serviceInstanceID
                        type: object
                      ready:
                        description: ready is true if HANA Cloud has the mapping.
                        type: boolean
                    type: object
                  kyma:
                    description: kyma is what was read from the cluster.
                    properties:
                      clusterID:
                        description: clusterID is the ID by which BTP knows the cluster.
                        type: string
                      serviceInstanceID:
                        description: serviceInstanceID is the database's ID.
                        type: string
                      serviceInstanceName:
                        description: serviceInstanceName names the database's ServiceInstance.
                        type: string
                      serviceInstanceReady:
                        description: serviceInstanceReady is true if the database
                          is ready.
                        type: boolean
                    type: object
                type: object
            type: object
        required:
        - spec
        type: object
    served: true
