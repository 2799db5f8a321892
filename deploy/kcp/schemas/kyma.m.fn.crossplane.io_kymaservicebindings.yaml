# Generated from apis/ by make generate.
apiVersion: apis.kcp.io/v1alpha1
kind: APIResourceSchema
metadata:
  annotations:
    helm.sh/resource-policy: keep
  name: h1956567761.kymaservicebindings.kyma.m.fn.crossplane.io
spec:
  group: kyma.m.fn.crossplane.io
  names:
    categories:
    - mkyma
    - kyma
    kind: KymaServiceBinding
    listKind: KymaServiceBindingList
    plural: kymaservicebindings
    shortNames:
    - mksb
    singular: kymaservicebinding
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.forProvider.serviceInstanceName
      name: INSTANCE
      type: string
    - jsonPath: .status.binding.name
      name: SECRET
      type: string
    - jsonPath: .status.conditions[?(@.type=='ServicesReady')].reason
      name: REASON
      type: string
    - jsonPath: .status.conditions[?(@.type=='Ready')].status
      name: READY
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: AGE
      type: date
    name: v1alpha1
    schema:
      description: A KymaServiceBinding gets credentials for an instance of an SAP
        BTP service, and publishes them in its namespace as a servicebinding.io Provisioned
        Service.
      properties:
        spec:
          description: spec says which instance to bind, and in which cluster. With
            no connection, that is the cluster that Crossplane runs in.
          properties:
            deletionPolicy:
              description: deletionPolicy Orphan leaves the resource in the cluster
                and in BTP when this is deleted. Defaults to Delete.
              enum:
              - Delete
              - Orphan
              type: string
            deliveries:
              additionalProperties:
                properties:
                  allowPlaintext:
                    description: 'allowPlaintext permits credentials outside a Secret:
                      a Secret sent to another cluster, which passes through a provider-kubernetes
                      Object, or a secret-looking key in a ConfigMap or a field.'
                    type: boolean
                  configMap:
                    description: configMap receives the keys.
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        description: annotations to set on the copy. Those that steer
                          Crossplane, Kubernetes or this function are refused.
                        type: object
                      cluster:
                        description: cluster receives the copy. Omitted, it is the
                          cluster that Crossplane runs in.
                        properties:
                          kymaClusterRef:
                            description: kymaClusterRef names a KymaCluster, whose
                              connection is used.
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
                            description: kymaConnectionRef names a Secret that holds
                              the cluster's kubeconfig.
                            properties:
                              kubeconfigKey:
                                description: kubeconfigKey is the Secret's key that
                                  holds the kubeconfig. Defaults to kubeconfig.
                                type: string
                              secretRef:
                                description: secretRef names the Secret, in the cluster
                                  that Crossplane runs in.
                                properties:
                                  name:
                                    description: name of the resource.
                                    maxLength: 253
                                    minLength: 1
                                    type: string
                                  namespace:
                                    description: namespace of the resource. Defaults
                                      to the namespace of what refers to it.
                                    maxLength: 63
                                    type: string
                                required:
                                - name
                                type: object
                            required:
                            - secretRef
                            type: object
                          kymaEnvironmentBindingRef:
                            description: kymaEnvironmentBindingRef names a provider-btp
                              KymaEnvironmentBinding, whose rotating kubeconfig is
                              used.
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
                            description: providerConfigRef names a provider-kubernetes
                              ProviderConfig.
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
                        type: object
                        x-kubernetes-validations:
                        - message: set at most one of providerConfigRef, kymaConnectionRef,
                            kymaEnvironmentBindingRef and kymaClusterRef
                          rule: '[has(self.providerConfigRef), has(self.kymaConnectionRef),
                            has(self.kymaEnvironmentBindingRef), has(self.kymaClusterRef)].filter(x,
                            x).size() <= 1'
                      clusterSelector:
                        description: clusterSelector sends a copy to every KymaCluster
                          whose labels match.
                        properties:
                          matchExpressions:
                            description: matchExpressions is a list of label selector
                              requirements. The requirements are ANDed.
                            items:
                              properties:
                                key:
                                  description: key is the label key that the selector
                                    applies to.
                                  type: string
                                operator:
                                  description: operator represents a key's relationship
                                    to a set of values. Valid operators are In, NotIn,
                                    Exists and DoesNotExist.
                                  type: string
                                values:
                                  description: values is an array of string values.
                                    If the operator is In or NotIn, the values array
                                    must be non-empty. If the operator is Exists or
                                    DoesNotExist, the values array must be empty.
                                    This array is replaced during a strategic merge
                                    patch.
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                              required:
                              - key
                              - operator
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          matchLabels:
                            additionalProperties:
                              type: string
                            description: matchLabels is a map of {key,value} pairs.
                              A single {key,value} in the matchLabels map is equivalent
                              to an element of matchExpressions, whose key field is
                              "key", the operator is "In", and the values array contains
                              only "value". The requirements are ANDed.
                            type: object
                        type: object
                        x-kubernetes-map-type: atomic
                      labels:
                        additionalProperties:
                          type: string
                        description: labels to set on the copy.
                        type: object
                      name:
                        description: name of the copy.
                        maxLength: 253
                        minLength: 1
                        type: string
                      namespace:
                        description: namespace of the copy. It must exist. Defaults
                          to the namespace of the claim or of the composite resource.
                        maxLength: 63
                        type: string
                    required:
                    - name
                    type: object
                    x-kubernetes-validations:
                    - message: set at most one of cluster and clusterSelector
                      rule: '!(has(self.cluster) && has(self.clusterSelector))'
                  keys:
                    additionalProperties:
                      type: string
                    description: keys maps each delivered key to a key of the source,
                      or to a path into a JSON value such as uaa.clientid. Defaults
                      to every key, byte for byte.
                    type: object
                  secret:
                    description: secret receives the keys.
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        description: annotations to set on the copy. Those that steer
                          Crossplane, Kubernetes or this function are refused.
                        type: object
                      cluster:
                        description: cluster receives the copy. Omitted, it is the
                          cluster that Crossplane runs in.
                        properties:
                          kymaClusterRef:
                            description: kymaClusterRef names a KymaCluster, whose
                              connection is used.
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
                            description: kymaConnectionRef names a Secret that holds
                              the cluster's kubeconfig.
                            properties:
                              kubeconfigKey:
                                description: kubeconfigKey is the Secret's key that
                                  holds the kubeconfig. Defaults to kubeconfig.
                                type: string
                              secretRef:
                                description: secretRef names the Secret, in the cluster
                                  that Crossplane runs in.
                                properties:
                                  name:
                                    description: name of the resource.
                                    maxLength: 253
                                    minLength: 1
                                    type: string
                                  namespace:
                                    description: namespace of the resource. Defaults
                                      to the namespace of what refers to it.
                                    maxLength: 63
                                    type: string
                                required:
                                - name
                                type: object
                            required:
                            - secretRef
                            type: object
                          kymaEnvironmentBindingRef:
                            description: kymaEnvironmentBindingRef names a provider-btp
                              KymaEnvironmentBinding, whose rotating kubeconfig is
                              used.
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
                            description: providerConfigRef names a provider-kubernetes
                              ProviderConfig.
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
                        type: object
                        x-kubernetes-validations:
                        - message: set at most one of providerConfigRef, kymaConnectionRef,
                            kymaEnvironmentBindingRef and kymaClusterRef
                          rule: '[has(self.providerConfigRef), has(self.kymaConnectionRef),
                            has(self.kymaEnvironmentBindingRef), has(self.kymaClusterRef)].filter(x,
                            x).size() <= 1'
                      clusterSelector:
                        description: clusterSelector sends a copy to every KymaCluster
                          whose labels match.
                        properties:
                          matchExpressions:
                            description: matchExpressions is a list of label selector
                              requirements. The requirements are ANDed.
                            items:
                              properties:
                                key:
                                  description: key is the label key that the selector
                                    applies to.
                                  type: string
                                operator:
                                  description: operator represents a key's relationship
                                    to a set of values. Valid operators are In, NotIn,
                                    Exists and DoesNotExist.
                                  type: string
                                values:
                                  description: values is an array of string values.
                                    If the operator is In or NotIn, the values array
                                    must be non-empty. If the operator is Exists or
                                    DoesNotExist, the values array must be empty.
                                    This array is replaced during a strategic merge
                                    patch.
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                              required:
                              - key
                              - operator
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          matchLabels:
                            additionalProperties:
                              type: string
                            description: matchLabels is a map of {key,value} pairs.
                              A single {key,value} in the matchLabels map is equivalent
                              to an element of matchExpressions, whose key field is
                              "key", the operator is "In", and the values array contains
                              only "value". The requirements are ANDed.
                            type: object
                        type: object
                        x-kubernetes-map-type: atomic
                      labels:
                        additionalProperties:
                          type: string
                        description: labels to set on the copy.
                        type: object
                      name:
                        description: name of the copy.
                        maxLength: 253
                        minLength: 1
                        type: string
                      namespace:
                        description: namespace of the copy. It must exist. Defaults
                          to the namespace of the claim or of the composite resource.
                        maxLength: 63
                        type: string
                      serviceBinding:
                        description: 'serviceBinding lays the Secret out as servicebinding.io
                          asks: with the entries type and provider, and the Secret
                          type servicebinding.io/<type>.'
                        type: boolean
                    required:
                    - name
                    type: object
                    x-kubernetes-validations:
                    - message: set at most one of cluster and clusterSelector
                      rule: '!(has(self.cluster) && has(self.clusterSelector))'
                type: object
              description: deliveries copy the credentials to further Secrets and
                ConfigMaps, by any name that you give each.
              maxProperties: 32
              type: object
              x-kubernetes-validations:
              - message: each delivery needs exactly one of secret and configMap
                rule: self.all(k, has(self[k].secret) != has(self[k].configMap))
            forProvider:
              description: forProvider describes the ServiceBinding.
              properties:
                annotations:
                  additionalProperties:
                    type: string
                  description: annotations to set on the resource.
                  type: object
                credentialsRotationPolicy:
                  description: credentialsRotationPolicy has the operator replace
                    the credentials regularly.
                  properties:
                    enabled:
                      description: enabled turns rotation on.
                      type: boolean
                    rotatedBindingTTL:
                      description: rotatedBindingTTL is how long the old credentials
                        stay valid, as a Go duration. The operator defaults it to
                        48h.
                      type: string
                    rotationFrequency:
                      description: rotationFrequency is the time between rotations,
                        as a Go duration such as 720h. The operator defaults it to
                        72h.
                      type: string
                  required:
                  - enabled
                  type: object
                externalName:
                  description: externalName is the binding's name in BTP, of at most
                    100 characters. Defaults to its name in the cluster.
                  type: string
                labels:
                  additionalProperties:
                    type: string
                  description: labels to set on the resource.
                  type: object
                name:
                  description: name in the cluster. Defaults to the claim's name.
                    To import a resource that exists, name it in the annotation crossplane.io/external-name
                    instead.
                  maxLength: 253
                  type: string
                namespace:
                  description: namespace in the cluster. Defaults to the claim's namespace.
                  maxLength: 63
                  type: string
                parameters:
                  description: 'parameters go to the service broker. They are not
                    kept secret: pass passwords through parametersFrom.'
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                parametersFrom:
                  description: parametersFrom adds top-level parameters from Secrets
                    in the binding's namespace.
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
                secretKey:
                  description: secretKey stores the credentials as JSON under this
                    one key.
                  type: string
                secretName:
                  description: secretName names the Secret that receives the credentials,
                    beside the binding. Defaults to the binding's name.
                  type: string
                secretRootKey:
                  description: secretRootKey stores the credentials and the instance's
                    details as JSON under this one key.
                  type: string
                secretTemplate:
                  description: secretTemplate is a Go template from which the operator
                    makes the Secret.
                  type: string
                serviceInstanceName:
                  description: serviceInstanceName names the ServiceInstance to bind.
                  type: string
                serviceInstanceNamespace:
                  description: serviceInstanceNamespace is that instance's namespace.
                    Defaults to the binding's.
                  type: string
              type: object
              x-kubernetes-validations:
              - message: 'serviceInstanceName is immutable: to change it, make a new
                  claim'
                rule: '!has(oldSelf.serviceInstanceName) || has(self.serviceInstanceName)
                  && self.serviceInstanceName == oldSelf.serviceInstanceName'
              - message: 'serviceInstanceNamespace is immutable: to change it, make
                  a new claim'
                rule: 'has(self.serviceInstanceNamespace) ? has(oldSelf.serviceInstanceNamespace)
                  && self.serviceInstanceNamespace == oldSelf.serviceInstanceNamespace
                  : !has(oldSelf.serviceInstanceNamespace)'
              - message: 'externalName is immutable: to change it, make a new claim'
                rule: 'has(self.externalName) ? has(oldSelf.externalName) && self.externalName
                  == oldSelf.externalName : !has(oldSelf.externalName)'
              - message: 'secretName is immutable: to change it, make a new claim'
                rule: 'has(self.secretName) ? has(oldSelf.secretName) && self.secretName
                  == oldSelf.secretName : !has(oldSelf.secretName)'
              - message: 'secretKey is immutable: to change it, make a new claim'
                rule: 'has(self.secretKey) ? has(oldSelf.secretKey) && self.secretKey
                  == oldSelf.secretKey : !has(oldSelf.secretKey)'
              - message: 'secretRootKey is immutable: to change it, make a new claim'
                rule: 'has(self.secretRootKey) ? has(oldSelf.secretRootKey) && self.secretRootKey
                  == oldSelf.secretRootKey : !has(oldSelf.secretRootKey)'
              - message: 'name is immutable: to change it, make a new claim, which
                  takes no data along'
                rule: 'has(self.name) ? has(oldSelf.name) && self.name == oldSelf.name
                  : !has(oldSelf.name)'
              - message: 'namespace is immutable: to change it, make a new claim,
                  which takes no data along'
                rule: 'has(self.__namespace__) ? has(oldSelf.__namespace__) && self.__namespace__
                  == oldSelf.__namespace__ : !has(oldSelf.__namespace__)'
            kymaClusterRef:
              description: kymaClusterRef names a KymaCluster, whose connection is
                used.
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
                  description: kubeconfigKey is the Secret's key that holds the kubeconfig.
                    Defaults to kubeconfig.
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
                and never changes it. A list without Delete orphans it. Defaults to
                ["*"].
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
                rule: self == ['*'] || self == ['Observe'] || 'Observe' in self &&
                  'Create' in self && 'Update' in self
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
            publish:
              description: publish shapes the Secret in the claim's namespace.
              properties:
                enabled:
                  description: enabled false keeps the credentials out of the claim's
                    namespace. Defaults to true.
                  type: boolean
                keys:
                  additionalProperties:
                    type: string
                  description: keys maps each published key to a key of the binding's
                    Secret, or to a path such as uaa.clientid. Defaults to every key.
                  type: object
                secretName:
                  description: secretName defaults to the claim's name followed by
                    -binding.
                  maxLength: 253
                  type: string
              type: object
            rotate:
              description: rotate renews the credentials once whenever it gets a new
                value, such as a date. That takes an enabled forProvider.credentialsRotationPolicy.
              type: string
          required:
          - forProvider
          type: object
          x-kubernetes-validations:
          - message: forProvider.serviceInstanceName is required
            rule: has(self.forProvider.serviceInstanceName) || has(self.managementPolicies)
              && self.managementPolicies == ['Observe']
          - message: 'kymaClusterRef is immutable: to change it, make a new claim,
              which takes no data along'
            rule: '!has(oldSelf.kymaClusterRef) || has(self.kymaClusterRef) && self.kymaClusterRef
              == oldSelf.kymaClusterRef'
          - message: set at most one of providerConfigRef, kymaConnectionRef, kymaEnvironmentBindingRef
              and kymaClusterRef
            rule: '[has(self.providerConfigRef), has(self.kymaConnectionRef), has(self.kymaEnvironmentBindingRef),
              has(self.kymaClusterRef)].filter(x, x).size() <= 1'
        status:
          description: status is what is known of the binding.
          properties:
            atProvider:
              description: atProvider is what the BTP operator last reported.
              properties:
                bindingID:
                  description: bindingID is the binding's ID in BTP. A rotation changes
                    it.
                  type: string
                conditions:
                  description: conditions are the operator's own.
                  items:
                    properties:
                      message:
                        description: message holds the words of the operator or of
                          the service broker.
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
                  description: ready is true if the resource is provisioned and its
                    last change succeeded.
                  type: boolean
                secretName:
                  description: secretName names the operator's own Secret, beside
                    the ServiceBinding.
                  type: string
              type: object
            binding:
              description: binding names the published Secret, once it is there.
              properties:
                name:
                  description: name of the Secret with the credentials, in the claim's
                    namespace.
                  type: string
              required:
              - name
              type: object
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
