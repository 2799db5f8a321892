# Generated from apis/ by make generate.
apiVersion: apis.kcp.io/v1alpha1
kind: APIResourceSchema
metadata:
  annotations:
    helm.sh/resource-policy: keep
  name: hd1befd49e8.classclaims.kyma.m.fn.crossplane.io
spec:
  group: kyma.m.fn.crossplane.io
  names:
    categories:
    - mkyma
    - kyma
    kind: ClassClaim
    listKind: ClassClaimList
    plural: classclaims
    shortNames:
    - mccl
    singular: classclaim
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.classRef.name
      name: CLASS
      type: string
    - jsonPath: .status.binding.name
      name: SECRET
      type: string
    - jsonPath: .status.conditions[?(@.type=='ClassCurrent')].status
      name: CURRENT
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
      description: A ClassClaim gets a service of a ClusterInstanceClass, and publishes
        its credentials in its namespace as a servicebinding.io Provisioned Service.
      properties:
        spec:
          description: spec names the class and its parameters.
          properties:
            classRef:
              description: classRef names the ClusterInstanceClass. To claim it takes
                the RBAC verb claim on it.
              properties:
                name:
                  description: name of the resource.
                  maxLength: 253
                  minLength: 1
                  type: string
              required:
              - name
              type: object
              x-kubernetes-validations:
              - message: 'classRef is immutable: to change it, make a new claim, which
                  takes no data along'
                rule: self == oldSelf
            classRevision:
              description: classRevision moves the claim to its class as that is now,
                if the class has this status.revision. Any other value changes nothing.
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
            parameters:
              description: parameters must fit the schema in the class's status.claimParameters.
              type: object
              x-kubernetes-preserve-unknown-fields: true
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
                value, such as a date. The class must give its binding a rotation
                policy.
              type: string
          required:
          - classRef
          type: object
        status:
          description: status says what the claim holds.
          properties:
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
            observedGeneration:
              description: observedGeneration is the generation that this status describes.
              format: int64
              type: integer
            provisionedResourceRef:
              description: provisionedResourceRef is the composite resource or the
                ServiceBinding that was made for the claim.
              properties:
                apiVersion:
                  description: apiVersion is its group and version.
                  type: string
                kind:
                  description: kind is its kind.
                  type: string
                name:
                  description: name is its name.
                  type: string
                namespace:
                  description: namespace is its namespace, if it has one.
                  type: string
              required:
              - apiVersion
              - kind
              - name
              type: object
            resourceRef:
              description: resourceRef is the pool's member, or else the Secret that
                the credentials come from.
              properties:
                apiVersion:
                  description: apiVersion is its group and version.
                  type: string
                kind:
                  description: kind is its kind.
                  type: string
                name:
                  description: name is its name.
                  type: string
                namespace:
                  description: namespace is its namespace, if it has one.
                  type: string
              required:
              - apiVersion
              - kind
              - name
              type: object
          type: object
      required:
      - spec
      type: object
    served: true
    storage: true
    subresources:
      status: {}
