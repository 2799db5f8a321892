# Generated from apis/ by make generate.
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: kymaserviceinstances.kyma.m.fn.crossplane.io
spec:
  enforcedCompositionRef:
    name: kymaserviceinstances.kyma.m.fn.crossplane.io
  group: kyma.m.fn.crossplane.io
  names:
    categories:
    - mkyma
    - kyma
    kind: KymaServiceInstance
    plural: kymaserviceinstances
    shortNames:
    - mksi
    singular: kymaserviceinstance
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.forProvider.serviceOfferingName
      name: OFFERING
      type: string
    - jsonPath: .spec.forProvider.servicePlanName
      name: PLAN
      type: string
    - jsonPath: .status.atProvider.instanceID
      name: INSTANCE-ID
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=='ServicesReady')].reason
      name: REASON
      type: string
    name: v1alpha1
    referenceable: true
    schema:
      openAPIV3Schema:
        description: A KymaServiceInstance is an instance of an SAP BTP service, made
          by the BTP operator of a Kyma cluster.
        properties:
          spec:
            description: spec says which instance is wanted, and in which cluster.
              With no connection, that is the cluster that Crossplane runs in.
            properties:
              deletionPolicy:
                description: deletionPolicy Orphan leaves the resource in the cluster
                  and in BTP when this is deleted. Defaults to Delete.
                enum:
                - Delete
                - Orphan
                type: string
              deletionProtection:
                description: 'deletionProtection makes the API server refuse to delete
                  this, and keeps the instance from being made anew if it is lost.
                  Left out, the instance stays as protected as it is: only false,
                  or the annotation kyma.fn.crossplane.io/allow-deletion with its
                  ID, lifts the protection.'
                type: boolean
              forProvider:
                description: forProvider describes the ServiceInstance.
                properties:
                  annotations:
                    additionalProperties:
                      type: string
                    description: annotations to set on the resource.
                    type: object
                  btpAccessCredentialsSecret:
                    description: btpAccessCredentialsSecret names the operator's Secret
                      for another subaccount.
                    type: string
                  customTags:
                    description: customTags are added to the tags in the Secrets of
                      the instance's bindings.
                    items:
                      type: string
                    type: array
                  dataCenter:
                    description: dataCenter picks one of several offerings that have
                      the same name.
                    type: string
                  externalName:
                    description: externalName is the instance's name in BTP, of at
                      most 100 characters. Defaults to its name in the cluster.
                    type: string
                  labels:
                    additionalProperties:
                      type: string
                    description: labels to set on the resource.
                    type: object
                  name:
                    description: name in the cluster. Defaults to the claim's name.
                      To import a resource that exists, name it in the annotation
                      crossplane.io/external-name instead.
                    maxLength: 253
                    type: string
                  namespace:
                    description: namespace in the cluster. Defaults to the claim's
                      namespace.
                    maxLength: 63
                    type: string
                  parameters:
                    description: 'parameters go to the service broker. They are not
                      kept secret: pass passwords through parametersFrom.'
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  parametersFrom:
                    description: parametersFrom adds top-level parameters from Secrets
                      in the instance's namespace.
                    items:
                      properties:
                        secretKeyRef:
                          description: secretKeyRef locates the JSON object.
                          properties:
                            key:
                              description: key in the Secret.
                              type: string
                            name:
                              description: name of the Secret.
                              type: string
                          required:
                          - key
                          - name
                          type: object
                      required:
                      - secretKeyRef
                      type: object
                    type: array
                  serviceOfferingName:
                    description: serviceOfferingName is the service, such as hana-cloud.
                      It cannot change once the instance is provisioned.
                    type: string
                  servicePlanID:
                    description: servicePlanID picks one of several plans that have
                      the same name.
                    type: string
                  servicePlanName:
                    description: servicePlanName is the offering's plan. A change
                      updates the instance in place.
                    type: string
                  shared:
                    description: shared lets other environments use the instance through
                      the plan reference-instance.
                    type: boolean
                  watchParametersFromChanges:
                    description: watchParametersFromChanges updates the instance when
                      one of those Secrets changes.
                    type: boolean
                type: object
                x-kubernetes-validations:
                - message: 'serviceOfferingName is immutable: to change it, make a
                    new claim, which takes no data along'
                  rule: '!has(oldSelf.serviceOfferingName) || has(self.serviceOfferingName)
                    && self.serviceOfferingName == oldSelf.serviceOfferingName'
                - message: 'btpAccessCredentialsSecret is immutable: to change it,
                    make a new claim, which takes no data along'
                  rule: 'has(self.btpAccessCredentialsSecret) ? has(oldSelf.btpAccessCredentialsSecret)
                    && self.btpAccessCredentialsSecret == oldSelf.btpAccessCredentialsSecret
                    : !has(oldSelf.btpAccessCredentialsSecret)'
                - message: 'name is immutable: to change it, make a new claim, which
                    takes no data along'
                  rule: 'has(self.name) ? has(oldSelf.name) && self.name == oldSelf.name
                    : !has(oldSelf.name)'
                - message: 'namespace is immutable: to change it, make a new claim,
                    which takes no data along'
                  rule: 'has(self.__namespace__) ? has(oldSelf.__namespace__) && self.__namespace__
                    == oldSelf.__namespace__ : !has(oldSelf.__namespace__)'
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
              managementPolicies:
                description: managementPolicies [Observe] reads an existing resource
                  and never changes it. A list without Delete orphans it. Defaults
                  to ["*"].
                items:
                  enum:
                  - '*'
                  - Observe
                  - Create
                  - Update
                  - LateInitialize
                  - Delete
                  type: string
                maxItems: 5
                type: array
                x-kubernetes-validations:
                - message: use ['*'], ['Observe'], or a list that has Observe, Create
                    and Update
                  rule: self == ['*'] || self == ['Observe'] || 'Observe' in self
                    && 'Create' in self && 'Update' in self
              providerConfigRef:
                description: providerConfigRef names a provider-kubernetes ProviderConfig.
                properties:
                  kind:
                    description: 'kind matters only to a namespaced composite resource:
                      ProviderConfig, or the default ClusterProviderConfig.'
                    type: string
                  name:
                    description: name of the ProviderConfig.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                type: object
            required:
            - forProvider
            type: object
            x-kubernetes-validations:
            - message: forProvider.serviceOfferingName and forProvider.servicePlanName
                are required
              rule: has(self.forProvider.serviceOfferingName) && has(self.forProvider.servicePlanName)
                || has(self.managementPolicies) && self.managementPolicies == ['Observe']
            - message: 'kymaClusterRef is immutable: to change it, make a new claim,
                which takes no data along'
              rule: '!has(oldSelf.kymaClusterRef) || has(self.kymaClusterRef) && self.kymaClusterRef
                == oldSelf.kymaClusterRef'
            - message: set at most one of providerConfigRef, kymaConnectionRef, kymaEnvironmentBindingRef
                and kymaClusterRef
              rule: '[has(self.providerConfigRef), has(self.kymaConnectionRef), has(self.kymaEnvironmentBindingRef),
                has(self.kymaClusterRef)].filter(x, x).size() <= 1'
          status:
            description: status is what is known of the instance.
            properties:
              atProvider:
                description: atProvider is what the BTP operator last reported.
                properties:
                  conditions:
                    description: conditions are the operator's own.
                    items:
                      properties:
                        message:
                          description: message holds the words of the operator or
                            of the service broker.
                          type: string
                        reason:
                          description: reason names the cause in one word.
                          type: string
                        status:
                          description: status is True, False or Unknown.
                          type: string
                        type:
                          description: type is Ready for the resource, and Succeeded
                            for its last operation.
                          type: string
                      required:
                      - status
                      - type
                      type: object
                    type: array
                  instanceID:
                    description: instanceID is the instance's ID in BTP.
                    type: string
                  operationType:
                    description: operationType is create, update or delete while an
                      operation is running.
                    type: string
                  operationURL:
                    description: operationURL locates the operation that BTP is running,
                      if there is one.
                    type: string
                  ready:
                    description: ready is true if the resource is provisioned and
                      its last change succeeded.
                    type: boolean
                type: object
            type: object
        required:
        - spec
        type: object
    served: true
