---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.20.1
  name: services.kyma.fn.crossplane.io
spec:
  group: kyma.fn.crossplane.io
  names:
    categories:
    - crossplane
    kind: Services
    listKind: ServicesList
    plural: services
    singular: services
  scope: Namespaced
  versions:
  - name: v1beta1
    schema:
      openAPIV3Schema:
        description: |-
          Services declares SAP BTP services and where their credentials go. A value
          may hold CEL expressions inside ${{ }} unless its description says otherwise.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          bindings:
            additionalProperties:
              description: A Binding is a ServiceBinding of the BTP operator.
              properties:
                adopt:
                  description: Adopt takes over an existing resource that is someone
                    else's.
                  x-kubernetes-preserve-unknown-fields: true
                annotations:
                  additionalProperties:
                    type: string
                  description: Annotations to set on the resource.
                  type: object
                cluster:
                  description: |-
                    Cluster runs the BTP operator. Omitted or empty, it is the cluster that
                    Crossplane runs in.
                  properties:
                    kymaClusterRef:
                      description: KymaClusterRef names a KymaCluster, whose connection
                        is used.
                      properties:
                        name:
                          description: Name of the resource.
                          maxLength: 253
                          minLength: 1
                          type: string
                      required:
                      - name
                      type: object
                    kymaConnectionRef:
                      description: KymaConnectionRef names a Secret that holds the
                        cluster's kubeconfig.
                      properties:
                        kubeconfigKey:
                          description: |-
                            KubeconfigKey is the Secret's key that holds the kubeconfig. Defaults to
                            kubeconfig.
                          type: string
                        secretRef:
                          description: SecretRef names the Secret, in the cluster
                            that Crossplane runs in.
                          properties:
                            name:
                              description: Name of the resource.
                              maxLength: 253
                              minLength: 1
                              type: string
                            namespace:
                              description: Namespace of the resource. Defaults to
                                the namespace of what refers to it.
                              maxLength: 63
                              type: string
                          required:
                          - name
                          type: object
                      required:
                      - secretRef
                      type: object
                    kymaEnvironmentBindingRef:
                      description: |-
                        KymaEnvironmentBindingRef names a provider-btp KymaEnvironmentBinding,
                        whose rotating kubeconfig is used.
                      properties:
                        name:
                          description: Name of the resource.
                          maxLength: 253
                          minLength: 1
                          type: string
                      required:
                      - name
                      type: object
                    providerConfigRef:
                      description: ProviderConfigRef names a provider-kubernetes ProviderConfig.
                      properties:
                        kind:
                          description: |-
                            Kind matters only to a namespaced composite resource: ProviderConfig, or
                            the default ClusterProviderConfig.
                          type: string
                        name:
                          description: Name of the ProviderConfig.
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
                credentialsRotationPolicy:
                  description: |-
                    CredentialsRotationPolicy has the operator replace the credentials
                    regularly.
                  properties:
                    enabled:
                      description: Enabled turns rotation on.
                      type: boolean
                    rotatedBindingTTL:
                      description: |-
                        RotatedBindingTTL is how long the old credentials stay valid, as a Go
                        duration. The operator defaults it to 48h.
                      type: string
                    rotationFrequency:
                      description: |-
                        RotationFrequency is the time between rotations, as a Go duration such as
                        720h. The operator defaults it to 72h.
                      type: string
                  required:
                  - enabled
                  type: object
                deletionPolicy:
                  description: |-
                    DeletionPolicy Orphan leaves the resource in the cluster and in BTP when
                    the entry or the composite resource goes. Defaults to Delete.
                  type: string
                dependsOn:
                  description: |-
                    DependsOn lists entries, such as mappings.db, that are ready before this
                    one is created and are deleted after it. No expressions.
                  items:
                    type: string
                  type: array
                externalName:
                  description: |-
                    ExternalName is the binding's name in BTP, of at most 100 characters.
                    Defaults to its name in the cluster.
                  type: string
                instance:
                  description: |-
                    Instance is the key of the instance to bind. Set this or
                    serviceInstanceName. No expressions.
                  type: string
                labels:
                  additionalProperties:
                    type: string
                  description: Labels to set on the resource.
                  type: object
                name:
                  description: Name in the cluster. Defaults to the entry's key.
                  type: string
                namespace:
                  description: |-
                    Namespace in that cluster. Defaults to the namespace of the claim or of
                    the composite resource.
                  type: string
                observeOnly:
                  description: ObserveOnly reads an existing resource and never changes
                    or deletes it.
                  x-kubernetes-preserve-unknown-fields: true
                parameters:
                  description: |-
                    Parameters go to the service broker. They are not kept secret: pass
                    passwords through parametersFrom.
                  x-kubernetes-preserve-unknown-fields: true
                parametersFrom:
                  description: |-
                    ParametersFrom adds top-level parameters from Secrets in the binding's
                    namespace.
                  items:
                    description: A ParametersSource is a JSON object in a Secret.
                    properties:
                      secretKeyRef:
                        description: SecretKeyRef locates the JSON object.
                        properties:
                          key:
                            description: Key in the Secret.
                            type: string
                          name:
                            description: Name of the Secret.
                            type: string
                        required:
                        - key
                        - name
                        type: object
                    required:
                    - secretKeyRef
                    type: object
                  type: array
                pollInterval:
                  description: |-
                    PollInterval is the longest that a change in a remote cluster goes
                    unnoticed, as a Go duration. Defaults to 1m.
                  type: string
                resourceName:
                  description: |-
                    ResourceName is the composition resource name. Set it to that of a
                    hand-written Object to take it over in place. No expressions.
                  type: string
                rotate:
                  description: |-
                    Rotate renews the credentials once whenever it gets a new value, such as a
                    date. That takes an enabled credentialsRotationPolicy.
                  type: string
                secretKey:
                  description: SecretKey stores the credentials as JSON under this
                    one key.
                  type: string
                secretName:
                  description: |-
                    SecretName names the Secret that receives the credentials, beside the
                    binding. Defaults to the binding's name.
                  type: string
                secretRootKey:
                  description: |-
                    SecretRootKey stores the credentials and the instance's details as JSON
                    under this one key.
                  type: string
                secretTemplate:
                  description: SecretTemplate is a Go template from which the operator
                    makes the Secret.
                  type: string
                serviceInstanceName:
                  description: ServiceInstanceName names the ServiceInstance to bind.
                  type: string
                serviceInstanceNamespace:
                  description: |-
                    ServiceInstanceNamespace is that instance's namespace. Defaults to the
                    binding's.
                  type: string
                when:
                  description: |-
                    When is false, the entry counts as left out of the input, and what it
                    created is retired. Defaults to true.
                  x-kubernetes-preserve-unknown-fields: true
              type: object
            description: Bindings are BTP service bindings, by key.
            type: object
          cluster:
            description: |-
              Cluster runs the BTP operator. Omitted or empty, it is the cluster that
              Crossplane runs in.
            properties:
              kymaClusterRef:
                description: KymaClusterRef names a KymaCluster, whose connection
                  is used.
                properties:
                  name:
                    description: Name of the resource.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                type: object
              kymaConnectionRef:
                description: KymaConnectionRef names a Secret that holds the cluster's
                  kubeconfig.
                properties:
                  kubeconfigKey:
                    description: |-
                      KubeconfigKey is the Secret's key that holds the kubeconfig. Defaults to
                      kubeconfig.
                    type: string
                  secretRef:
                    description: SecretRef names the Secret, in the cluster that Crossplane
                      runs in.
                    properties:
                      name:
                        description: Name of the resource.
                        maxLength: 253
                        minLength: 1
                        type: string
                      namespace:
                        description: Namespace of the resource. Defaults to the namespace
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
                description: |-
                  KymaEnvironmentBindingRef names a provider-btp KymaEnvironmentBinding,
                  whose rotating kubeconfig is used.
                properties:
                  name:
                    description: Name of the resource.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                type: object
              providerConfigRef:
                description: ProviderConfigRef names a provider-kubernetes ProviderConfig.
                properties:
                  kind:
                    description: |-
                      Kind matters only to a namespaced composite resource: ProviderConfig, or
                      the default ClusterProviderConfig.
                    type: string
                  name:
                    description: Name of the ProviderConfig.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                type: object
            type: object
            x-kubernetes-validations:
            - message: set at most one of providerConfigRef, kymaConnectionRef, kymaEnvironmentBindingRef
                and kymaClusterRef
              rule: '[has(self.providerConfigRef), has(self.kymaConnectionRef), has(self.kymaEnvironmentBindingRef),
                has(self.kymaClusterRef)].filter(x, x).size() <= 1'
          deletionProtection:
            description: |-
              DeletionProtection keeps an instance from being deleted, and from being made
              anew if it is lost. Left out, an instance stays as protected as it is: only
              false, or the annotation kyma.fn.crossplane.io/allow-deletion on the
              composite resource, lifts the protection.
            x-kubernetes-preserve-unknown-fields: true
          deliveries:
            additionalProperties:
              description: |-
                A Delivery takes credentials from one source to a Secret, a ConfigMap or a
                resource of an earlier step.
              properties:
                allowPlaintext:
                  description: |-
                    AllowPlaintext permits credentials outside a Secret: a Secret sent to
                    another cluster, which passes through a provider-kubernetes Object, or a
                    secret-looking key in a ConfigMap or a field.
                  type: boolean
                binding:
                  description: |-
                    Binding is the key of the binding whose Secret is delivered. Set this or
                    secretRef. No expressions.
                  type: string
                configMap:
                  description: ConfigMap receives the keys.
                  properties:
                    cluster:
                      description: |-
                        Cluster receives the copy. Omitted, it is the cluster that Crossplane
                        runs in.
                      properties:
                        kymaClusterRef:
                          description: KymaClusterRef names a KymaCluster, whose connection
                            is used.
                          properties:
                            name:
                              description: Name of the resource.
                              maxLength: 253
                              minLength: 1
                              type: string
                          required:
                          - name
                          type: object
                        kymaConnectionRef:
                          description: KymaConnectionRef names a Secret that holds
                            the cluster's kubeconfig.
                          properties:
                            kubeconfigKey:
                              description: |-
                                KubeconfigKey is the Secret's key that holds the kubeconfig. Defaults to
                                kubeconfig.
                              type: string
                            secretRef:
                              description: SecretRef names the Secret, in the cluster
                                that Crossplane runs in.
                              properties:
                                name:
                                  description: Name of the resource.
                                  maxLength: 253
                                  minLength: 1
                                  type: string
                                namespace:
                                  description: Namespace of the resource. Defaults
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
                          description: |-
                            KymaEnvironmentBindingRef names a provider-btp KymaEnvironmentBinding,
                            whose rotating kubeconfig is used.
                          properties:
                            name:
                              description: Name of the resource.
                              maxLength: 253
                              minLength: 1
                              type: string
                          required:
                          - name
                          type: object
                        providerConfigRef:
                          description: ProviderConfigRef names a provider-kubernetes
                            ProviderConfig.
                          properties:
                            kind:
                              description: |-
                                Kind matters only to a namespaced composite resource: ProviderConfig, or
                                the default ClusterProviderConfig.
                              type: string
                            name:
                              description: Name of the ProviderConfig.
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
                      description: ClusterSelector sends a copy to every KymaCluster
                        whose labels match.
                      properties:
                        matchExpressions:
                          description: matchExpressions is a list of label selector
                            requirements. The requirements are ANDed.
                          items:
                            description: |-
                              A label selector requirement is a selector that contains values, a key, and an operator that
                              relates the key and values.
                            properties:
                              key:
                                description: key is the label key that the selector
                                  applies to.
                                type: string
                              operator:
                                description: |-
                                  operator represents a key's relationship to a set of values.
                                  Valid operators are In, NotIn, Exists and DoesNotExist.
                                type: string
                              values:
                                description: |-
                                  values is an array of string values. If the operator is In or NotIn,
                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                  the values array must be empty. This array is replaced during a strategic
                                  merge patch.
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
                          description: |-
                            matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                            map is equivalent to an element of matchExpressions, whose key field is "key", the
                            operator is "In", and the values array contains only "value". The requirements are ANDed.
                          type: object
                      type: object
                      x-kubernetes-map-type: atomic
                    labels:
                      additionalProperties:
                        type: string
                      description: Labels to set on the copy.
                      type: object
                    name:
                      description: Name of the copy.
                      maxLength: 253
                      minLength: 1
                      type: string
                    namespace:
                      description: |-
                        Namespace of the copy. It must exist. Defaults to the namespace of the
                        claim or of the composite resource.
                      maxLength: 63
                      type: string
                  required:
                  - name
                  type: object
                  x-kubernetes-validations:
                  - message: set at most one of cluster and clusterSelector
                    rule: '!(has(self.cluster) && has(self.clusterSelector))'
                credentialsSecretNamespace:
                  description: |-
                    CredentialsSecretNamespace is where a remote binding's Secret is mirrored
                    for the function to read. Defaults to crossplane-system, or to the
                    namespace of a namespaced composite resource.
                  type: string
                dependsOn:
                  description: |-
                    DependsOn lists entries that are ready before the first delivery is made.
                    No expressions.
                  items:
                    type: string
                  type: array
                into:
                  description: |-
                    Into passes the credentials to a resource that an earlier step desired. No
                    expressions.
                  properties:
                    containers:
                      description: |-
                        Containers are the containers that receive env, and may name init
                        containers. Defaults to all but those.
                      items:
                        type: string
                      type: array
                    env:
                      additionalProperties:
                        type: string
                      description: |-
                        Env maps environment variables of a workload's containers to keys. They
                        are set as secretKeyRefs, with a checksum on the pod template.
                      type: object
                    resource:
                      description: Resource is its composition resource name.
                      type: string
                    values:
                      additionalProperties:
                        type: string
                      description: |-
                        Values maps field paths of the resource to keys. In a provider-kubernetes
                        Object, a path that starts outside spec.forProvider.manifest is taken
                        relative to the manifest.
                      type: object
                  required:
                  - resource
                  type: object
                keys:
                  additionalProperties:
                    type: string
                  description: |-
                    Keys maps each delivered key to a key of the source, or to a path into a
                    JSON value such as uaa.clientid. Defaults to every key, byte for byte.
                  type: object
                pollInterval:
                  description: PollInterval overrides the input's.
                  type: string
                secret:
                  description: Secret receives the keys.
                  properties:
                    cluster:
                      description: |-
                        Cluster receives the copy. Omitted, it is the cluster that Crossplane
                        runs in.
                      properties:
                        kymaClusterRef:
                          description: KymaClusterRef names a KymaCluster, whose connection
                            is used.
                          properties:
                            name:
                              description: Name of the resource.
                              maxLength: 253
                              minLength: 1
                              type: string
                          required:
                          - name
                          type: object
                        kymaConnectionRef:
                          description: KymaConnectionRef names a Secret that holds
                            the cluster's kubeconfig.
                          properties:
                            kubeconfigKey:
                              description: |-
                                KubeconfigKey is the Secret's key that holds the kubeconfig. Defaults to
                                kubeconfig.
                              type: string
                            secretRef:
                              description: SecretRef names the Secret, in the cluster
                                that Crossplane runs in.
                              properties:
                                name:
                                  description: Name of the resource.
                                  maxLength: 253
                                  minLength: 1
                                  type: string
                                namespace:
                                  description: Namespace of the resource. Defaults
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
                          description: |-
                            KymaEnvironmentBindingRef names a provider-btp KymaEnvironmentBinding,
                            whose rotating kubeconfig is used.
                          properties:
                            name:
                              description: Name of the resource.
                              maxLength: 253
                              minLength: 1
                              type: string
                          required:
                          - name
                          type: object
                        providerConfigRef:
                          description: ProviderConfigRef names a provider-kubernetes
                            ProviderConfig.
                          properties:
                            kind:
                              description: |-
                                Kind matters only to a namespaced composite resource: ProviderConfig, or
                                the default ClusterProviderConfig.
                              type: string
                            name:
                              description: Name of the ProviderConfig.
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
                      description: ClusterSelector sends a copy to every KymaCluster
                        whose labels match.
                      properties:
                        matchExpressions:
                          description: matchExpressions is a list of label selector
                            requirements. The requirements are ANDed.
                          items:
                            description: |-
                              A label selector requirement is a selector that contains values, a key, and an operator that
                              relates the key and values.
                            properties:
                              key:
                                description: key is the label key that the selector
                                  applies to.
                                type: string
                              operator:
                                description: |-
                                  operator represents a key's relationship to a set of values.
                                  Valid operators are In, NotIn, Exists and DoesNotExist.
                                type: string
                              values:
                                description: |-
                                  values is an array of string values. If the operator is In or NotIn,
                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                  the values array must be empty. This array is replaced during a strategic
                                  merge patch.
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
                          description: |-
                            matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                            map is equivalent to an element of matchExpressions, whose key field is "key", the
                            operator is "In", and the values array contains only "value". The requirements are ANDed.
                          type: object
                      type: object
                      x-kubernetes-map-type: atomic
                    labels:
                      additionalProperties:
                        type: string
                      description: Labels to set on the copy.
                      type: object
                    name:
                      description: Name of the copy.
                      maxLength: 253
                      minLength: 1
                      type: string
                    namespace:
                      description: |-
                        Namespace of the copy. It must exist. Defaults to the namespace of the
                        claim or of the composite resource.
                      maxLength: 63
                      type: string
                    serviceBinding:
                      description: |-
                        ServiceBinding lays the Secret out as servicebinding.io asks: with the
                        entries type and provider, and the Secret type servicebinding.io/<type>.
                      type: boolean
                  required:
                  - name
                  type: object
                  x-kubernetes-validations:
                  - message: set at most one of cluster and clusterSelector
                    rule: '!(has(self.cluster) && has(self.clusterSelector))'
                secretRef:
                  description: SecretRef names a Secret in the cluster that Crossplane
                    runs in.
                  properties:
                    name:
                      description: Name of the resource.
                      maxLength: 253
                      minLength: 1
                      type: string
                    namespace:
                      description: Namespace of the resource. Defaults to the namespace
                        of what refers to it.
                      maxLength: 63
                      type: string
                  required:
                  - name
                  type: object
                sourceKeys:
                  description: |-
                    SourceKeys are the keys to read from the binding's Secret. No other leaves
                    its cluster. Defaults to the whole Secret.
                  items:
                    type: string
                  type: array
                when:
                  description: |-
                    When is false, the entry counts as left out of the input, and its copies
                    are deleted. Defaults to true.
                  x-kubernetes-preserve-unknown-fields: true
              type: object
            description: Deliveries take credentials to workloads, by key.
            type: object
          instances:
            additionalProperties:
              description: An Instance is a ServiceInstance of the BTP operator.
              properties:
                adopt:
                  description: Adopt takes over an existing resource that is someone
                    else's.
                  x-kubernetes-preserve-unknown-fields: true
                annotations:
                  additionalProperties:
                    type: string
                  description: Annotations to set on the resource.
                  type: object
                btpAccessCredentialsSecret:
                  description: |-
                    BTPAccessCredentialsSecret names the operator's Secret for another
                    subaccount.
                  type: string
                cluster:
                  description: |-
                    Cluster runs the BTP operator. Omitted or empty, it is the cluster that
                    Crossplane runs in.
                  properties:
                    kymaClusterRef:
                      description: KymaClusterRef names a KymaCluster, whose connection
                        is used.
                      properties:
                        name:
                          description: Name of the resource.
                          maxLength: 253
                          minLength: 1
                          type: string
                      required:
                      - name
                      type: object
                    kymaConnectionRef:
                      description: KymaConnectionRef names a Secret that holds the
                        cluster's kubeconfig.
                      properties:
                        kubeconfigKey:
                          description: |-
                            KubeconfigKey is the Secret's key that holds the kubeconfig. Defaults to
                            kubeconfig.
                          type: string
                        secretRef:
                          description: SecretRef names the Secret, in the cluster
                            that Crossplane runs in.
                          properties:
                            name:
                              description: Name of the resource.
                              maxLength: 253
                              minLength: 1
                              type: string
                            namespace:
                              description: Namespace of the resource. Defaults to
                                the namespace of what refers to it.
                              maxLength: 63
                              type: string
                          required:
                          - name
                          type: object
                      required:
                      - secretRef
                      type: object
                    kymaEnvironmentBindingRef:
                      description: |-
                        KymaEnvironmentBindingRef names a provider-btp KymaEnvironmentBinding,
                        whose rotating kubeconfig is used.
                      properties:
                        name:
                          description: Name of the resource.
                          maxLength: 253
                          minLength: 1
                          type: string
                      required:
                      - name
                      type: object
                    providerConfigRef:
                      description: ProviderConfigRef names a provider-kubernetes ProviderConfig.
                      properties:
                        kind:
                          description: |-
                            Kind matters only to a namespaced composite resource: ProviderConfig, or
                            the default ClusterProviderConfig.
                          type: string
                        name:
                          description: Name of the ProviderConfig.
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
                customTags:
                  description: CustomTags are added to the tags in the Secrets of
                    the instance's bindings.
                  items:
                    type: string
                  type: array
                dataCenter:
                  description: DataCenter picks one of several offerings that have
                    the same name.
                  type: string
                deletionPolicy:
                  description: |-
                    DeletionPolicy Orphan leaves the resource in the cluster and in BTP when
                    the entry or the composite resource goes. Defaults to Delete.
                  type: string
                deletionProtection:
                  description: |-
                    DeletionProtection keeps an instance from being deleted, and from being made
                    anew if it is lost. Left out, an instance stays as protected as it is: only
                    false, or the annotation kyma.fn.crossplane.io/allow-deletion on the
                    composite resource, lifts the protection.
                  x-kubernetes-preserve-unknown-fields: true
                dependsOn:
                  description: |-
                    DependsOn lists entries, such as mappings.db, that are ready before this
                    one is created and are deleted after it. No expressions.
                  items:
                    type: string
                  type: array
                externalName:
                  description: |-
                    ExternalName is the instance's name in BTP, of at most 100 characters.
                    Defaults to its name in the cluster.
                  type: string
                labels:
                  additionalProperties:
                    type: string
                  description: Labels to set on the resource.
                  type: object
                name:
                  description: Name in the cluster. Defaults to the entry's key.
                  type: string
                namespace:
                  description: |-
                    Namespace in that cluster. Defaults to the namespace of the claim or of
                    the composite resource.
                  type: string
                observeOnly:
                  description: ObserveOnly reads an existing resource and never changes
                    or deletes it.
                  x-kubernetes-preserve-unknown-fields: true
                parameters:
                  description: |-
                    Parameters go to the service broker. They are not kept secret: pass
                    passwords through parametersFrom.
                  x-kubernetes-preserve-unknown-fields: true
                parametersFrom:
                  description: |-
                    ParametersFrom adds top-level parameters from Secrets in the instance's
                    namespace.
                  items:
                    description: A ParametersSource is a JSON object in a Secret.
                    properties:
                      secretKeyRef:
                        description: SecretKeyRef locates the JSON object.
                        properties:
                          key:
                            description: Key in the Secret.
                            type: string
                          name:
                            description: Name of the Secret.
                            type: string
                        required:
                        - key
                        - name
                        type: object
                    required:
                    - secretKeyRef
                    type: object
                  type: array
                pollInterval:
                  description: |-
                    PollInterval is the longest that a change in a remote cluster goes
                    unnoticed, as a Go duration. Defaults to 1m.
                  type: string
                resourceName:
                  description: |-
                    ResourceName is the composition resource name. Set it to that of a
                    hand-written Object to take it over in place. No expressions.
                  type: string
                serviceOfferingName:
                  description: |-
                    ServiceOfferingName is the service, such as hana-cloud. It cannot change
                    once the instance is provisioned.
                  type: string
                servicePlanID:
                  description: ServicePlanID picks one of several plans that have
                    the same name.
                  type: string
                servicePlanName:
                  description: |-
                    ServicePlanName is the offering's plan. A change updates the instance in
                    place.
                  type: string
                shared:
                  description: |-
                    Shared lets other environments use the instance through the plan
                    reference-instance.
                  type: boolean
                watchParametersFromChanges:
                  description: |-
                    WatchParametersFromChanges updates the instance when one of those Secrets
                    changes.
                  type: boolean
                when:
                  description: |-
                    When is false, the entry counts as left out of the input, and what it
                    created is retired. Defaults to true.
                  x-kubernetes-preserve-unknown-fields: true
              type: object
            description: Instances are BTP service instances, by key.
            type: object
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          mappings:
            additionalProperties:
              description: |-
                A Mapping makes a HANA Cloud database usable from a namespace, a cluster, a
                Cloud Foundry org or space, or a subaccount.
              properties:
                adminBinding:
                  description: |-
                    AdminBinding is the key of a binding of an admin-api-access instance. No
                    expressions.
                  type: string
                adminBindingRef:
                  description: |-
                    AdminBindingRef names a ServiceBinding of an admin-api-access instance in
                    the cluster.
                  properties:
                    name:
                      description: Name of the resource.
                      maxLength: 253
                      minLength: 1
                      type: string
                    namespace:
                      description: Namespace of the resource. Defaults to the namespace
                        of what refers to it.
                      maxLength: 63
                      type: string
                  required:
                  - name
                  type: object
                adminCredentialsSecretRef:
                  description: |-
                    AdminCredentialsSecretRef names a Secret with the admin API's credentials
                    in the cluster that Crossplane runs in. Any known layout will do.
                  properties:
                    key:
                      description: Key holds the credentials as JSON. Omitted, all
                        keys are searched.
                      type: string
                    name:
                      description: Name of the resource.
                      maxLength: 253
                      minLength: 1
                      type: string
                    namespace:
                      description: Namespace of the resource. Defaults to the namespace
                        of what refers to it.
                      maxLength: 63
                      type: string
                  required:
                  - name
                  type: object
                adminSecretKeys:
                  description: |-
                    AdminSecretKeys are the keys to read from a remote admin binding's Secret.
                    Defaults to the whole Secret.
                  items:
                    type: string
                  type: array
                allNamespaces:
                  description: AllNamespaces maps the whole cluster instead of one
                    namespace.
                  type: boolean
                btpServiceInstanceRef:
                  description: BTPServiceInstanceRef names the database's provider-btp
                    ServiceInstance.
                  properties:
                    name:
                      description: Name of the resource.
                      maxLength: 253
                      minLength: 1
                      type: string
                  required:
                  - name
                  type: object
                cloudFoundry:
                  description: CloudFoundry maps an org or a space instead of a namespace.
                  properties:
                    orgID:
                      description: OrgID is the org's GUID.
                      type: string
                    orgRef:
                      description: OrgRef names a provider-cloudfoundry Organization.
                      properties:
                        name:
                          description: Name of the resource.
                          maxLength: 253
                          minLength: 1
                          type: string
                      required:
                      - name
                      type: object
                    spaceID:
                      description: SpaceID is the space's GUID. Without a space, the
                        whole org is mapped.
                      type: string
                    spaceRef:
                      description: SpaceRef names a provider-cloudfoundry Space.
                      properties:
                        name:
                          description: Name of the resource.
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
                cluster:
                  description: |-
                    Cluster runs the BTP operator. Omitted or empty, it is the cluster that
                    Crossplane runs in.
                  properties:
                    kymaClusterRef:
                      description: KymaClusterRef names a KymaCluster, whose connection
                        is used.
                      properties:
                        name:
                          description: Name of the resource.
                          maxLength: 253
                          minLength: 1
                          type: string
                      required:
                      - name
                      type: object
                    kymaConnectionRef:
                      description: KymaConnectionRef names a Secret that holds the
                        cluster's kubeconfig.
                      properties:
                        kubeconfigKey:
                          description: |-
                            KubeconfigKey is the Secret's key that holds the kubeconfig. Defaults to
                            kubeconfig.
                          type: string
                        secretRef:
                          description: SecretRef names the Secret, in the cluster
                            that Crossplane runs in.
                          properties:
                            name:
                              description: Name of the resource.
                              maxLength: 253
                              minLength: 1
                              type: string
                            namespace:
                              description: Namespace of the resource. Defaults to
                                the namespace of what refers to it.
                              maxLength: 63
                              type: string
                          required:
                          - name
                          type: object
                      required:
                      - secretRef
                      type: object
                    kymaEnvironmentBindingRef:
                      description: |-
                        KymaEnvironmentBindingRef names a provider-btp KymaEnvironmentBinding,
                        whose rotating kubeconfig is used.
                      properties:
                        name:
                          description: Name of the resource.
                          maxLength: 253
                          minLength: 1
                          type: string
                      required:
                      - name
                      type: object
                    providerConfigRef:
                      description: ProviderConfigRef names a provider-kubernetes ProviderConfig.
                      properties:
                        kind:
                          description: |-
                            Kind matters only to a namespaced composite resource: ProviderConfig, or
                            the default ClusterProviderConfig.
                          type: string
                        name:
                          description: Name of the ProviderConfig.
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
                clusterIdConfigMapRef:
                  description: |-
                    ClusterIDConfigMapRef names the ConfigMap that holds CLUSTER_ID. Defaults
                    to sap-btp-operator-config in kyma-system.
                  properties:
                    name:
                      description: Name of the resource.
                      maxLength: 253
                      minLength: 1
                      type: string
                    namespace:
                      description: Namespace of the resource. Defaults to the namespace
                        of what refers to it.
                      maxLength: 63
                      type: string
                  required:
                  - name
                  type: object
                credentialsSecretNamespace:
                  description: |-
                    CredentialsSecretNamespace is where the admin credentials are kept for
                    provider-hana. Defaults to crossplane-system, or to the namespace of a
                    namespaced composite resource.
                  maxLength: 63
                  type: string
                deletionPolicy:
                  description: |-
                    DeletionPolicy Orphan leaves the mapping in HANA Cloud when the entry or
                    the composite resource goes. Defaults to Delete.
                  type: string
                dependsOn:
                  description: |-
                    DependsOn lists entries, such as mappings.db, that are ready before this
                    one is created and are deleted after it. No expressions.
                  items:
                    type: string
                  type: array
                instance:
                  description: Instance is the key of the database's instance. No
                    expressions.
                  type: string
                isDefault:
                  description: IsDefault makes this the target's default database.
                    It cannot change.
                  type: boolean
                namespace:
                  description: |-
                    Namespace in that cluster. Defaults to the namespace of the claim or of
                    the composite resource.
                  type: string
                pollInterval:
                  description: |-
                    PollInterval is the longest that a change in a remote cluster goes
                    unnoticed, as a Go duration. Defaults to 1m.
                  type: string
                providerConfigRef:
                  description: ProviderConfigRef is passed on to provider-hana's InstanceMapping.
                  properties:
                    name:
                      description: Name of the resource.
                      maxLength: 253
                      minLength: 1
                      type: string
                  required:
                  - name
                  type: object
                resourceName:
                  description: |-
                    ResourceName is the composition resource name. Set it to that of a
                    hand-written InstanceMapping to take it over in place. No expressions.
                  type: string
                serviceInstanceID:
                  description: ServiceInstanceID is the database's ID.
                  type: string
                serviceInstanceRef:
                  description: ServiceInstanceRef names the database's ServiceInstance
                    in the cluster.
                  properties:
                    name:
                      description: Name of the resource.
                      maxLength: 253
                      minLength: 1
                      type: string
                    namespace:
                      description: Namespace of the resource. Defaults to the namespace
                        of what refers to it.
                      maxLength: 63
                      type: string
                  required:
                  - name
                  type: object
                subaccount:
                  description: Subaccount gives a subaccount API access instead of
                    mapping a namespace.
                  properties:
                    id:
                      description: ID is the subaccount's GUID.
                      type: string
                    ref:
                      description: Ref names a provider-btp Subaccount.
                      properties:
                        name:
                          description: Name of the resource.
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
                  description: |-
                    TargetNamespace is the namespace that may use the database. Defaults to
                    the database's namespace.
                  maxLength: 63
                  type: string
                when:
                  description: |-
                    When is false, the entry counts as left out of the input, and what it
                    created is retired. Defaults to true.
                  x-kubernetes-preserve-unknown-fields: true
              type: object
            description: Mappings are HANA Cloud instance mappings, by key.
            type: object
          metadata:
            type: object
          namespace:
            description: |-
              Namespace in that cluster. Defaults to the namespace of the claim or of
              the composite resource.
            type: string
          pollInterval:
            description: |-
              PollInterval is the longest that a change in a remote cluster goes
              unnoticed, as a Go duration. Defaults to 1m.
            type: string
          status:
            description: |-
              Status is merged into the composite resource's status. A field keeps its
              last value while its expression waits.
            x-kubernetes-preserve-unknown-fields: true
          wrap:
            description: |-
              Wrap takes over the plain ServiceInstance and ServiceBinding manifests
              that earlier steps desired, as if they were entries. No expressions.
            type: boolean
        type: object
    served: true
    storage: true
