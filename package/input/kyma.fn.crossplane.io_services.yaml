# Generated from input/ by make generate.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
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
        description: Services declares SAP BTP services and where their credentials
          go. A value may hold CEL expressions inside ${{ }} unless its description
          says otherwise.
        properties:
          apiVersion:
            type: string
          bindings:
            additionalProperties:
              nullable: true
              properties:
                adopt:
                  description: adopt takes over an existing resource that is someone
                    else's.
                  nullable: true
                  pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  x-kubernetes-preserve-unknown-fields: true
                annotations:
                  additionalProperties:
                    nullable: true
                    type: string
                  description: annotations to set on the resource.
                  nullable: true
                  pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  x-kubernetes-preserve-unknown-fields: true
                cluster:
                  allOf:
                  - anyOf:
                    - properties:
                        providerConfigRef:
                          maxProperties: 0
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                    - properties:
                        kymaConnectionRef:
                          maxProperties: 0
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  - anyOf:
                    - properties:
                        providerConfigRef:
                          maxProperties: 0
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                    - properties:
                        kymaEnvironmentBindingRef:
                          maxProperties: 0
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  - anyOf:
                    - properties:
                        providerConfigRef:
                          maxProperties: 0
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                    - properties:
                        kymaClusterRef:
                          maxProperties: 0
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  - anyOf:
                    - properties:
                        kymaConnectionRef:
                          maxProperties: 0
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                    - properties:
                        kymaEnvironmentBindingRef:
                          maxProperties: 0
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  - anyOf:
                    - properties:
                        kymaConnectionRef:
                          maxProperties: 0
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                    - properties:
                        kymaClusterRef:
                          maxProperties: 0
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  - anyOf:
                    - properties:
                        kymaEnvironmentBindingRef:
                          maxProperties: 0
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                    - properties:
                        kymaClusterRef:
                          maxProperties: 0
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  description: cluster runs the BTP operator. Omitted or empty, it
                    is the cluster that Crossplane runs in.
                  nullable: true
                  pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  properties:
                    kymaClusterRef:
                      description: kymaClusterRef names a KymaCluster, whose connection
                        is used.
                      nullable: true
                      pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                      properties:
                        name:
                          anyOf:
                          - maxLength: 253
                          - pattern: \$\{\{
                          description: name of the resource.
                          minLength: 1
                          type: string
                      required:
                      - name
                      x-kubernetes-preserve-unknown-fields: true
                    kymaConnectionRef:
                      description: kymaConnectionRef names a Secret that holds the
                        cluster's kubeconfig.
                      nullable: true
                      pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                      properties:
                        kubeconfigKey:
                          description: kubeconfigKey is the Secret's key that holds
                            the kubeconfig. Defaults to kubeconfig.
                          nullable: true
                          type: string
                        secretRef:
                          description: secretRef names the Secret, in the cluster
                            that Crossplane runs in.
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                          properties:
                            name:
                              anyOf:
                              - maxLength: 253
                              - pattern: \$\{\{
                              description: name of the resource.
                              minLength: 1
                              type: string
                            namespace:
                              anyOf:
                              - maxLength: 63
                              - pattern: \$\{\{
                              description: namespace of the resource. Defaults to
                                the namespace of what refers to it.
                              nullable: true
                              type: string
                          required:
                          - name
                          x-kubernetes-preserve-unknown-fields: true
                      required:
                      - secretRef
                      x-kubernetes-preserve-unknown-fields: true
                    kymaEnvironmentBindingRef:
                      description: kymaEnvironmentBindingRef names a provider-btp
                        KymaEnvironmentBinding, whose rotating kubeconfig is used.
                      nullable: true
                      pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                      properties:
                        name:
                          anyOf:
                          - maxLength: 253
                          - pattern: \$\{\{
                          description: name of the resource.
                          minLength: 1
                          type: string
                      required:
                      - name
                      x-kubernetes-preserve-unknown-fields: true
                    providerConfigRef:
                      description: providerConfigRef names a provider-kubernetes ProviderConfig.
                      nullable: true
                      pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                      properties:
                        kind:
                          description: 'kind matters only to a namespaced composite
                            resource: ProviderConfig, or the default ClusterProviderConfig.'
                          nullable: true
                          type: string
                        name:
                          anyOf:
                          - maxLength: 253
                          - pattern: \$\{\{
                          description: name of the ProviderConfig.
                          minLength: 1
                          type: string
                      required:
                      - name
                      x-kubernetes-preserve-unknown-fields: true
                  x-kubernetes-preserve-unknown-fields: true
                credentialsRotationPolicy:
                  description: credentialsRotationPolicy has the operator replace
                    the credentials regularly.
                  nullable: true
                  pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  properties:
                    enabled:
                      description: enabled turns rotation on.
                      pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                      x-kubernetes-preserve-unknown-fields: true
                    rotatedBindingTTL:
                      description: rotatedBindingTTL is how long the old credentials
                        stay valid, as a Go duration. The operator defaults it to
                        48h.
                      nullable: true
                      type: string
                    rotationFrequency:
                      description: rotationFrequency is the time between rotations,
                        as a Go duration such as 720h. The operator defaults it to
                        72h.
                      nullable: true
                      type: string
                  required:
                  - enabled
                  x-kubernetes-preserve-unknown-fields: true
                deletionPolicy:
                  anyOf:
                  - enum:
                    - Delete
                    - Orphan
                  - pattern: \$\{\{
                  description: deletionPolicy Orphan leaves the resource in the cluster
                    and in BTP when the entry or the composite resource goes. Defaults
                    to Delete.
                  nullable: true
                  type: string
                dependsOn:
                  description: dependsOn lists entries, such as mappings.db, that
                    are ready before this one is created and are deleted after it.
                    No expressions.
                  items:
                    not:
                      pattern: \$\{\{
                    type: string
                  nullable: true
                  type: array
                externalName:
                  description: externalName is the binding's name in BTP, of at most
                    100 characters. Defaults to its name in the cluster.
                  nullable: true
                  type: string
                forEach:
                  description: forEach is a list or a map. The entry's expressions
                    read an element as each.value, and its key as each.key. An item
                    whose element leaves the collection is retired.
                  nullable: true
                  x-kubernetes-preserve-unknown-fields: true
                instance:
                  description: instance is the key of the instance to bind. Set this
                    or serviceInstanceName. No expressions.
                  not:
                    pattern: \$\{\{
                  nullable: true
                  type: string
                key:
                  description: key is an expression that tells the items apart. Defaults
                    to a map's key, or to a list's element if that is no map or list
                    itself.
                  nullable: true
                  type: string
                labels:
                  additionalProperties:
                    nullable: true
                    type: string
                  description: labels to set on the resource.
                  nullable: true
                  pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  x-kubernetes-preserve-unknown-fields: true
                name:
                  description: name in the cluster. Defaults to the entry's key, or
                    in a loop to <entry's key>-<item's key>.
                  nullable: true
                  type: string
                namespace:
                  description: namespace in that cluster. Defaults to the namespace
                    of the claim or of the composite resource.
                  nullable: true
                  type: string
                observeOnly:
                  description: observeOnly reads an existing resource and never changes
                    or deletes it.
                  nullable: true
                  pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  x-kubernetes-preserve-unknown-fields: true
                parameters:
                  description: 'parameters go to the service broker. They are not
                    kept secret: pass passwords through parametersFrom.'
                  nullable: true
                  pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  x-kubernetes-preserve-unknown-fields: true
                parametersFrom:
                  description: parametersFrom adds top-level parameters from Secrets
                    in the binding's namespace.
                  items:
                    pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                    properties:
                      secretKeyRef:
                        description: secretKeyRef locates the JSON object.
                        pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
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
                        x-kubernetes-preserve-unknown-fields: true
                    required:
                    - secretKeyRef
                    x-kubernetes-preserve-unknown-fields: true
                  nullable: true
                  pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  x-kubernetes-preserve-unknown-fields: true
                pollInterval:
                  description: pollInterval is the longest that a change in a remote
                    cluster goes unnoticed, as a Go duration. Defaults to 1m.
                  nullable: true
                  type: string
                resourceName:
                  description: resourceName is the composition resource name. Set
                    it to that of a hand-written Object to take it over in place.
                    No expressions.
                  not:
                    pattern: \$\{\{
                  nullable: true
                  type: string
                rotate:
                  description: rotate renews the credentials once whenever it gets
                    a new value, such as a date. That takes an enabled credentialsRotationPolicy.
                  nullable: true
                  type: string
                secretKey:
                  description: secretKey stores the credentials as JSON under this
                    one key.
                  nullable: true
                  type: string
                secretName:
                  description: secretName names the Secret that receives the credentials,
                    beside the binding. Defaults to the binding's name.
                  nullable: true
                  type: string
                secretRootKey:
                  description: secretRootKey stores the credentials and the instance's
                    details as JSON under this one key.
                  nullable: true
                  type: string
                secretTemplate:
                  description: secretTemplate is a Go template from which the operator
                    makes the Secret.
                  nullable: true
                  type: string
                serviceInstanceName:
                  description: serviceInstanceName names the ServiceInstance to bind.
                  nullable: true
                  type: string
                serviceInstanceNamespace:
                  description: serviceInstanceNamespace is that instance's namespace.
                    Defaults to the binding's.
                  nullable: true
                  type: string
                when:
                  description: when is false, the entry counts as left out of the
                    input, and what it created is retired. Defaults to true.
                  nullable: true
                  pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  x-kubernetes-preserve-unknown-fields: true
              type: object
            description: bindings are BTP service bindings, by key.
            nullable: true
            type: object
          cluster:
            allOf:
            - anyOf:
              - properties:
                  providerConfigRef:
                    maxProperties: 0
                    pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
              - properties:
                  kymaConnectionRef:
                    maxProperties: 0
                    pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
            - anyOf:
              - properties:
                  providerConfigRef:
                    maxProperties: 0
                    pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
              - properties:
                  kymaEnvironmentBindingRef:
                    maxProperties: 0
                    pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
            - anyOf:
              - properties:
                  providerConfigRef:
                    maxProperties: 0
                    pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
              - properties:
                  kymaClusterRef:
                    maxProperties: 0
                    pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
            - anyOf:
              - properties:
                  kymaConnectionRef:
                    maxProperties: 0
                    pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
              - properties:
                  kymaEnvironmentBindingRef:
                    maxProperties: 0
                    pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
            - anyOf:
              - properties:
                  kymaConnectionRef:
                    maxProperties: 0
                    pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
              - properties:
                  kymaClusterRef:
                    maxProperties: 0
                    pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
            - anyOf:
              - properties:
                  kymaEnvironmentBindingRef:
                    maxProperties: 0
                    pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
              - properties:
                  kymaClusterRef:
                    maxProperties: 0
                    pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
            description: cluster runs the BTP operator. Omitted or empty, it is the
              cluster that Crossplane runs in.
            nullable: true
            pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
            properties:
              kymaClusterRef:
                description: kymaClusterRef names a KymaCluster, whose connection
                  is used.
                nullable: true
                pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                properties:
                  name:
                    anyOf:
                    - maxLength: 253
                    - pattern: \$\{\{
                    description: name of the resource.
                    minLength: 1
                    type: string
                required:
                - name
                x-kubernetes-preserve-unknown-fields: true
              kymaConnectionRef:
                description: kymaConnectionRef names a Secret that holds the cluster's
                  kubeconfig.
                nullable: true
                pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                properties:
                  kubeconfigKey:
                    description: kubeconfigKey is the Secret's key that holds the
                      kubeconfig. Defaults to kubeconfig.
                    nullable: true
                    type: string
                  secretRef:
                    description: secretRef names the Secret, in the cluster that Crossplane
                      runs in.
                    pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                    properties:
                      name:
                        anyOf:
                        - maxLength: 253
                        - pattern: \$\{\{
                        description: name of the resource.
                        minLength: 1
                        type: string
                      namespace:
                        anyOf:
                        - maxLength: 63
                        - pattern: \$\{\{
                        description: namespace of the resource. Defaults to the namespace
                          of what refers to it.
                        nullable: true
                        type: string
                    required:
                    - name
                    x-kubernetes-preserve-unknown-fields: true
                required:
                - secretRef
                x-kubernetes-preserve-unknown-fields: true
              kymaEnvironmentBindingRef:
                description: kymaEnvironmentBindingRef names a provider-btp KymaEnvironmentBinding,
                  whose rotating kubeconfig is used.
                nullable: true
                pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                properties:
                  name:
                    anyOf:
                    - maxLength: 253
                    - pattern: \$\{\{
                    description: name of the resource.
                    minLength: 1
                    type: string
                required:
                - name
                x-kubernetes-preserve-unknown-fields: true
              providerConfigRef:
                description: providerConfigRef names a provider-kubernetes ProviderConfig.
                nullable: true
                pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                properties:
                  kind:
                    description: 'kind matters only to a namespaced composite resource:
                      ProviderConfig, or the default ClusterProviderConfig.'
                    nullable: true
                    type: string
                  name:
                    anyOf:
                    - maxLength: 253
                    - pattern: \$\{\{
                    description: name of the ProviderConfig.
                    minLength: 1
                    type: string
                required:
                - name
                x-kubernetes-preserve-unknown-fields: true
            x-kubernetes-preserve-unknown-fields: true
          deletionProtection:
            description: 'deletionProtection keeps an instance from being deleted,
              and from being made anew if it is lost. Left out, an instance stays
              as protected as it is: only false, or the annotation kyma.fn.crossplane.io/allow-deletion
              on the composite resource, lifts the protection.'
            nullable: true
            pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
            x-kubernetes-preserve-unknown-fields: true
          deliveries:
            additionalProperties:
              nullable: true
              properties:
                allowPlaintext:
                  description: 'allowPlaintext permits credentials outside a Secret:
                    a Secret sent to another cluster, which passes through a provider-kubernetes
                    Object, or a secret-looking key in a ConfigMap or a field.'
                  nullable: true
                  pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  x-kubernetes-preserve-unknown-fields: true
                binding:
                  description: binding is the key of the binding whose Secret is delivered.
                    Set this or secretRef. No expressions.
                  not:
                    pattern: \$\{\{
                  nullable: true
                  type: string
                configMap:
                  allOf:
                  - anyOf:
                    - properties:
                        cluster:
                          maxProperties: 0
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                    - properties:
                        clusterSelector:
                          maxProperties: 0
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  description: configMap receives the keys.
                  nullable: true
                  pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  properties:
                    annotations:
                      additionalProperties:
                        nullable: true
                        type: string
                      description: annotations to set on the copy. Those that steer
                        Crossplane, Kubernetes or this function are refused.
                      nullable: true
                      pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                      x-kubernetes-preserve-unknown-fields: true
                    cluster:
                      allOf:
                      - anyOf:
                        - properties:
                            providerConfigRef:
                              maxProperties: 0
                              pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                        - properties:
                            kymaConnectionRef:
                              maxProperties: 0
                              pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                      - anyOf:
                        - properties:
                            providerConfigRef:
                              maxProperties: 0
                              pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                        - properties:
                            kymaEnvironmentBindingRef:
                              maxProperties: 0
                              pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                      - anyOf:
                        - properties:
                            providerConfigRef:
                              maxProperties: 0
                              pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                        - properties:
                            kymaClusterRef:
                              maxProperties: 0
                              pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                      - anyOf:
                        - properties:
                            kymaConnectionRef:
                              maxProperties: 0
                              pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                        - properties:
                            kymaEnvironmentBindingRef:
                              maxProperties: 0
                              pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                      - anyOf:
                        - properties:
                            kymaConnectionRef:
                              maxProperties: 0
                              pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                        - properties:
                            kymaClusterRef:
                              maxProperties: 0
                              pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                      - anyOf:
                        - properties:
                            kymaEnvironmentBindingRef:
                              maxProperties: 0
                              pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                        - properties:
                            kymaClusterRef:
                              maxProperties: 0
                              pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                      description: cluster receives the copy. Omitted, it is the cluster
                        that Crossplane runs in.
                      nullable: true
                      pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                      properties:
                        kymaClusterRef:
                          description: kymaClusterRef names a KymaCluster, whose connection
                            is used.
                          nullable: true
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                          properties:
                            name:
                              anyOf:
                              - maxLength: 253
                              - pattern: \$\{\{
                              description: name of the resource.
                              minLength: 1
                              type: string
                          required:
                          - name
                          x-kubernetes-preserve-unknown-fields: true
                        kymaConnectionRef:
                          description: kymaConnectionRef names a Secret that holds
                            the cluster's kubeconfig.
                          nullable: true
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                          properties:
                            kubeconfigKey:
                              description: kubeconfigKey is the Secret's key that
                                holds the kubeconfig. Defaults to kubeconfig.
                              nullable: true
                              type: string
                            secretRef:
                              description: secretRef names the Secret, in the cluster
                                that Crossplane runs in.
                              pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                              properties:
                                name:
                                  anyOf:
                                  - maxLength: 253
                                  - pattern: \$\{\{
                                  description: name of the resource.
                                  minLength: 1
                                  type: string
                                namespace:
                                  anyOf:
                                  - maxLength: 63
                                  - pattern: \$\{\{
                                  description: namespace of the resource. Defaults
                                    to the namespace of what refers to it.
                                  nullable: true
                                  type: string
                              required:
                              - name
                              x-kubernetes-preserve-unknown-fields: true
                          required:
                          - secretRef
                          x-kubernetes-preserve-unknown-fields: true
                        kymaEnvironmentBindingRef:
                          description: kymaEnvironmentBindingRef names a provider-btp
                            KymaEnvironmentBinding, whose rotating kubeconfig is used.
                          nullable: true
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                          properties:
                            name:
                              anyOf:
                              - maxLength: 253
                              - pattern: \$\{\{
                              description: name of the resource.
                              minLength: 1
                              type: string
                          required:
                          - name
                          x-kubernetes-preserve-unknown-fields: true
                        providerConfigRef:
                          description: providerConfigRef names a provider-kubernetes
                            ProviderConfig.
                          nullable: true
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                          properties:
                            kind:
                              description: 'kind matters only to a namespaced composite
                                resource: ProviderConfig, or the default ClusterProviderConfig.'
                              nullable: true
                              type: string
                            name:
                              anyOf:
                              - maxLength: 253
                              - pattern: \$\{\{
                              description: name of the ProviderConfig.
                              minLength: 1
                              type: string
                          required:
                          - name
                          x-kubernetes-preserve-unknown-fields: true
                      x-kubernetes-preserve-unknown-fields: true
                    clusterSelector:
                      description: clusterSelector sends a copy to every KymaCluster
                        whose labels match.
                      nullable: true
                      pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                      properties:
                        matchExpressions:
                          description: matchExpressions is a list of label selector
                            requirements. The requirements are ANDed.
                          items:
                            pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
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
                                  DoesNotExist, the values array must be empty. This
                                  array is replaced during a strategic merge patch.
                                items:
                                  type: string
                                nullable: true
                                pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                                x-kubernetes-preserve-unknown-fields: true
                            required:
                            - key
                            - operator
                            x-kubernetes-preserve-unknown-fields: true
                          nullable: true
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                          x-kubernetes-preserve-unknown-fields: true
                        matchLabels:
                          additionalProperties:
                            nullable: true
                            type: string
                          description: matchLabels is a map of {key,value} pairs.
                            A single {key,value} in the matchLabels map is equivalent
                            to an element of matchExpressions, whose key field is
                            "key", the operator is "In", and the values array contains
                            only "value". The requirements are ANDed.
                          nullable: true
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                          x-kubernetes-preserve-unknown-fields: true
                      x-kubernetes-preserve-unknown-fields: true
                    labels:
                      additionalProperties:
                        nullable: true
                        type: string
                      description: labels to set on the copy.
                      nullable: true
                      pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                      x-kubernetes-preserve-unknown-fields: true
                    name:
                      anyOf:
                      - maxLength: 253
                      - pattern: \$\{\{
                      description: name of the copy.
                      minLength: 1
                      type: string
                    namespace:
                      anyOf:
                      - maxLength: 63
                      - pattern: \$\{\{
                      description: namespace of the copy. It must exist. Defaults
                        to the namespace of the claim or of the composite resource.
                      nullable: true
                      type: string
                  required:
                  - name
                  x-kubernetes-preserve-unknown-fields: true
                credentialsSecretNamespace:
                  description: credentialsSecretNamespace is where a remote binding's
                    Secret is mirrored for the function to read. Defaults to crossplane-system,
                    or to the namespace of a namespaced composite resource.
                  nullable: true
                  type: string
                dependsOn:
                  description: dependsOn lists entries that are ready before the first
                    delivery is made. No expressions.
                  items:
                    not:
                      pattern: \$\{\{
                    type: string
                  nullable: true
                  type: array
                forEach:
                  description: forEach is a list or a map. The entry's expressions
                    read an element as each.value, and its key as each.key. An item
                    whose element leaves the collection is retired.
                  nullable: true
                  x-kubernetes-preserve-unknown-fields: true
                into:
                  description: into passes the credentials to a resource that an earlier
                    step desired. No expressions.
                  nullable: true
                  properties:
                    containers:
                      description: containers are the containers that receive env,
                        and may name init containers. Defaults to all but those.
                      items:
                        not:
                          pattern: \$\{\{
                        type: string
                      nullable: true
                      type: array
                    env:
                      additionalProperties:
                        not:
                          pattern: \$\{\{
                        nullable: true
                        type: string
                      description: env maps environment variables of a workload's
                        containers to keys. They are set as secretKeyRefs, with a
                        checksum on the pod template.
                      nullable: true
                      type: object
                    resource:
                      description: resource is its composition resource name.
                      not:
                        pattern: \$\{\{
                      type: string
                    values:
                      additionalProperties:
                        not:
                          pattern: \$\{\{
                        nullable: true
                        type: string
                      description: values maps field paths of the resource to keys.
                        In a provider-kubernetes Object, a path that starts outside
                        spec.forProvider.manifest is taken relative to the manifest.
                      nullable: true
                      type: object
                  required:
                  - resource
                  type: object
                key:
                  description: key is an expression that tells the items apart. Defaults
                    to a map's key, or to a list's element if that is no map or list
                    itself.
                  nullable: true
                  type: string
                keys:
                  additionalProperties:
                    nullable: true
                    type: string
                  description: keys maps each delivered key to a key of the source,
                    or to a path into a JSON value such as uaa.clientid. Defaults
                    to every key, byte for byte.
                  nullable: true
                  pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  x-kubernetes-preserve-unknown-fields: true
                pollInterval:
                  description: pollInterval overrides the input's.
                  nullable: true
                  type: string
                secret:
                  allOf:
                  - anyOf:
                    - properties:
                        cluster:
                          maxProperties: 0
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                    - properties:
                        clusterSelector:
                          maxProperties: 0
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  description: secret receives the keys.
                  nullable: true
                  pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  properties:
                    annotations:
                      additionalProperties:
                        nullable: true
                        type: string
                      description: annotations to set on the copy. Those that steer
                        Crossplane, Kubernetes or this function are refused.
                      nullable: true
                      pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                      x-kubernetes-preserve-unknown-fields: true
                    cluster:
                      allOf:
                      - anyOf:
                        - properties:
                            providerConfigRef:
                              maxProperties: 0
                              pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                        - properties:
                            kymaConnectionRef:
                              maxProperties: 0
                              pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                      - anyOf:
                        - properties:
                            providerConfigRef:
                              maxProperties: 0
                              pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                        - properties:
                            kymaEnvironmentBindingRef:
                              maxProperties: 0
                              pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                      - anyOf:
                        - properties:
                            providerConfigRef:
                              maxProperties: 0
                              pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                        - properties:
                            kymaClusterRef:
                              maxProperties: 0
                              pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                      - anyOf:
                        - properties:
                            kymaConnectionRef:
                              maxProperties: 0
                              pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                        - properties:
                            kymaEnvironmentBindingRef:
                              maxProperties: 0
                              pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                      - anyOf:
                        - properties:
                            kymaConnectionRef:
                              maxProperties: 0
                              pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                        - properties:
                            kymaClusterRef:
                              maxProperties: 0
                              pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                      - anyOf:
                        - properties:
                            kymaEnvironmentBindingRef:
                              maxProperties: 0
                              pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                        - properties:
                            kymaClusterRef:
                              maxProperties: 0
                              pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                      description: cluster receives the copy. Omitted, it is the cluster
                        that Crossplane runs in.
                      nullable: true
                      pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                      properties:
                        kymaClusterRef:
                          description: kymaClusterRef names a KymaCluster, whose connection
                            is used.
                          nullable: true
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                          properties:
                            name:
                              anyOf:
                              - maxLength: 253
                              - pattern: \$\{\{
                              description: name of the resource.
                              minLength: 1
                              type: string
                          required:
                          - name
                          x-kubernetes-preserve-unknown-fields: true
                        kymaConnectionRef:
                          description: kymaConnectionRef names a Secret that holds
                            the cluster's kubeconfig.
                          nullable: true
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                          properties:
                            kubeconfigKey:
                              description: kubeconfigKey is the Secret's key that
                                holds the kubeconfig. Defaults to kubeconfig.
                              nullable: true
                              type: string
                            secretRef:
                              description: secretRef names the Secret, in the cluster
                                that Crossplane runs in.
                              pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                              properties:
                                name:
                                  anyOf:
                                  - maxLength: 253
                                  - pattern: \$\{\{
                                  description: name of the resource.
                                  minLength: 1
                                  type: string
                                namespace:
                                  anyOf:
                                  - maxLength: 63
                                  - pattern: \$\{\{
                                  description: namespace of the resource. Defaults
                                    to the namespace of what refers to it.
                                  nullable: true
                                  type: string
                              required:
                              - name
                              x-kubernetes-preserve-unknown-fields: true
                          required:
                          - secretRef
                          x-kubernetes-preserve-unknown-fields: true
                        kymaEnvironmentBindingRef:
                          description: kymaEnvironmentBindingRef names a provider-btp
                            KymaEnvironmentBinding, whose rotating kubeconfig is used.
                          nullable: true
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                          properties:
                            name:
                              anyOf:
                              - maxLength: 253
                              - pattern: \$\{\{
                              description: name of the resource.
                              minLength: 1
                              type: string
                          required:
                          - name
                          x-kubernetes-preserve-unknown-fields: true
                        providerConfigRef:
                          description: providerConfigRef names a provider-kubernetes
                            ProviderConfig.
                          nullable: true
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                          properties:
                            kind:
                              description: 'kind matters only to a namespaced composite
                                resource: ProviderConfig, or the default ClusterProviderConfig.'
                              nullable: true
                              type: string
                            name:
                              anyOf:
                              - maxLength: 253
                              - pattern: \$\{\{
                              description: name of the ProviderConfig.
                              minLength: 1
                              type: string
                          required:
                          - name
                          x-kubernetes-preserve-unknown-fields: true
                      x-kubernetes-preserve-unknown-fields: true
                    clusterSelector:
                      description: clusterSelector sends a copy to every KymaCluster
                        whose labels match.
                      nullable: true
                      pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                      properties:
                        matchExpressions:
                          description: matchExpressions is a list of label selector
                            requirements. The requirements are ANDed.
                          items:
                            pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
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
                                  DoesNotExist, the values array must be empty. This
                                  array is replaced during a strategic merge patch.
                                items:
                                  type: string
                                nullable: true
                                pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                                x-kubernetes-preserve-unknown-fields: true
                            required:
                            - key
                            - operator
                            x-kubernetes-preserve-unknown-fields: true
                          nullable: true
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                          x-kubernetes-preserve-unknown-fields: true
                        matchLabels:
                          additionalProperties:
                            nullable: true
                            type: string
                          description: matchLabels is a map of {key,value} pairs.
                            A single {key,value} in the matchLabels map is equivalent
                            to an element of matchExpressions, whose key field is
                            "key", the operator is "In", and the values array contains
                            only "value". The requirements are ANDed.
                          nullable: true
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                          x-kubernetes-preserve-unknown-fields: true
                      x-kubernetes-preserve-unknown-fields: true
                    labels:
                      additionalProperties:
                        nullable: true
                        type: string
                      description: labels to set on the copy.
                      nullable: true
                      pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                      x-kubernetes-preserve-unknown-fields: true
                    name:
                      anyOf:
                      - maxLength: 253
                      - pattern: \$\{\{
                      description: name of the copy.
                      minLength: 1
                      type: string
                    namespace:
                      anyOf:
                      - maxLength: 63
                      - pattern: \$\{\{
                      description: namespace of the copy. It must exist. Defaults
                        to the namespace of the claim or of the composite resource.
                      nullable: true
                      type: string
                    serviceBinding:
                      description: 'serviceBinding lays the Secret out as servicebinding.io
                        asks: with the entries type and provider, and the Secret type
                        servicebinding.io/<type>.'
                      nullable: true
                      pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                      x-kubernetes-preserve-unknown-fields: true
                  required:
                  - name
                  x-kubernetes-preserve-unknown-fields: true
                secretRef:
                  description: secretRef names a Secret in the cluster that Crossplane
                    runs in.
                  nullable: true
                  pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  properties:
                    name:
                      anyOf:
                      - maxLength: 253
                      - pattern: \$\{\{
                      description: name of the resource.
                      minLength: 1
                      type: string
                    namespace:
                      anyOf:
                      - maxLength: 63
                      - pattern: \$\{\{
                      description: namespace of the resource. Defaults to the namespace
                        of what refers to it.
                      nullable: true
                      type: string
                  required:
                  - name
                  x-kubernetes-preserve-unknown-fields: true
                sourceKeys:
                  description: sourceKeys are the keys to read from the binding's
                    Secret. No other leaves its cluster. Defaults to the whole Secret.
                  items:
                    type: string
                  nullable: true
                  pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  x-kubernetes-preserve-unknown-fields: true
                when:
                  description: when is false, the entry counts as left out of the
                    input, and its copies are deleted. Defaults to true.
                  nullable: true
                  pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  x-kubernetes-preserve-unknown-fields: true
              type: object
            description: deliveries take credentials to workloads, by key.
            nullable: true
            type: object
          enforceGrants:
            description: enforceGrants holds all that the entries name to the grants
              of the claim's or the composite resource's namespace, as for a shipped
              kind. No expressions.
            nullable: true
            type: boolean
          instances:
            additionalProperties:
              nullable: true
              properties:
                adopt:
                  description: adopt takes over an existing resource that is someone
                    else's.
                  nullable: true
                  pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  x-kubernetes-preserve-unknown-fields: true
                annotations:
                  additionalProperties:
                    nullable: true
                    type: string
                  description: annotations to set on the resource.
                  nullable: true
                  pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  x-kubernetes-preserve-unknown-fields: true
                btpAccessCredentialsSecret:
                  description: btpAccessCredentialsSecret names the operator's Secret
                    for another subaccount.
                  nullable: true
                  type: string
                cluster:
                  allOf:
                  - anyOf:
                    - properties:
                        providerConfigRef:
                          maxProperties: 0
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                    - properties:
                        kymaConnectionRef:
                          maxProperties: 0
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  - anyOf:
                    - properties:
                        providerConfigRef:
                          maxProperties: 0
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                    - properties:
                        kymaEnvironmentBindingRef:
                          maxProperties: 0
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  - anyOf:
                    - properties:
                        providerConfigRef:
                          maxProperties: 0
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                    - properties:
                        kymaClusterRef:
                          maxProperties: 0
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  - anyOf:
                    - properties:
                        kymaConnectionRef:
                          maxProperties: 0
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                    - properties:
                        kymaEnvironmentBindingRef:
                          maxProperties: 0
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  - anyOf:
                    - properties:
                        kymaConnectionRef:
                          maxProperties: 0
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                    - properties:
                        kymaClusterRef:
                          maxProperties: 0
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  - anyOf:
                    - properties:
                        kymaEnvironmentBindingRef:
                          maxProperties: 0
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                    - properties:
                        kymaClusterRef:
                          maxProperties: 0
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  description: cluster runs the BTP operator. Omitted or empty, it
                    is the cluster that Crossplane runs in.
                  nullable: true
                  pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  properties:
                    kymaClusterRef:
                      description: kymaClusterRef names a KymaCluster, whose connection
                        is used.
                      nullable: true
                      pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                      properties:
                        name:
                          anyOf:
                          - maxLength: 253
                          - pattern: \$\{\{
                          description: name of the resource.
                          minLength: 1
                          type: string
                      required:
                      - name
                      x-kubernetes-preserve-unknown-fields: true
                    kymaConnectionRef:
                      description: kymaConnectionRef names a Secret that holds the
                        cluster's kubeconfig.
                      nullable: true
                      pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                      properties:
                        kubeconfigKey:
                          description: kubeconfigKey is the Secret's key that holds
                            the kubeconfig. Defaults to kubeconfig.
                          nullable: true
                          type: string
                        secretRef:
                          description: secretRef names the Secret, in the cluster
                            that Crossplane runs in.
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                          properties:
                            name:
                              anyOf:
                              - maxLength: 253
                              - pattern: \$\{\{
                              description: name of the resource.
                              minLength: 1
                              type: string
                            namespace:
                              anyOf:
                              - maxLength: 63
                              - pattern: \$\{\{
                              description: namespace of the resource. Defaults to
                                the namespace of what refers to it.
                              nullable: true
                              type: string
                          required:
                          - name
                          x-kubernetes-preserve-unknown-fields: true
                      required:
                      - secretRef
                      x-kubernetes-preserve-unknown-fields: true
                    kymaEnvironmentBindingRef:
                      description: kymaEnvironmentBindingRef names a provider-btp
                        KymaEnvironmentBinding, whose rotating kubeconfig is used.
                      nullable: true
                      pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                      properties:
                        name:
                          anyOf:
                          - maxLength: 253
                          - pattern: \$\{\{
                          description: name of the resource.
                          minLength: 1
                          type: string
                      required:
                      - name
                      x-kubernetes-preserve-unknown-fields: true
                    providerConfigRef:
                      description: providerConfigRef names a provider-kubernetes ProviderConfig.
                      nullable: true
                      pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                      properties:
                        kind:
                          description: 'kind matters only to a namespaced composite
                            resource: ProviderConfig, or the default ClusterProviderConfig.'
                          nullable: true
                          type: string
                        name:
                          anyOf:
                          - maxLength: 253
                          - pattern: \$\{\{
                          description: name of the ProviderConfig.
                          minLength: 1
                          type: string
                      required:
                      - name
                      x-kubernetes-preserve-unknown-fields: true
                  x-kubernetes-preserve-unknown-fields: true
                customTags:
                  description: customTags are added to the tags in the Secrets of
                    the instance's bindings.
                  items:
                    type: string
                  nullable: true
                  pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  x-kubernetes-preserve-unknown-fields: true
                dataCenter:
                  description: dataCenter picks one of several offerings that have
                    the same name.
                  nullable: true
                  type: string
                deletionPolicy:
                  anyOf:
                  - enum:
                    - Delete
                    - Orphan
                  - pattern: \$\{\{
                  description: deletionPolicy Orphan leaves the resource in the cluster
                    and in BTP when the entry or the composite resource goes. Defaults
                    to Delete.
                  nullable: true
                  type: string
                deletionProtection:
                  description: 'deletionProtection keeps an instance from being deleted,
                    and from being made anew if it is lost. Left out, an instance
                    stays as protected as it is: only false, or the annotation kyma.fn.crossplane.io/allow-deletion
                    on the composite resource, lifts the protection.'
                  nullable: true
                  pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  x-kubernetes-preserve-unknown-fields: true
                dependsOn:
                  description: dependsOn lists entries, such as mappings.db, that
                    are ready before this one is created and are deleted after it.
                    No expressions.
                  items:
                    not:
                      pattern: \$\{\{
                    type: string
                  nullable: true
                  type: array
                externalName:
                  description: externalName is the instance's name in BTP, of at most
                    100 characters. Defaults to its name in the cluster.
                  nullable: true
                  type: string
                forEach:
                  description: forEach is a list or a map. The entry's expressions
                    read an element as each.value, and its key as each.key. An item
                    whose element leaves the collection is retired.
                  nullable: true
                  x-kubernetes-preserve-unknown-fields: true
                key:
                  description: key is an expression that tells the items apart. Defaults
                    to a map's key, or to a list's element if that is no map or list
                    itself.
                  nullable: true
                  type: string
                labels:
                  additionalProperties:
                    nullable: true
                    type: string
                  description: labels to set on the resource.
                  nullable: true
                  pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  x-kubernetes-preserve-unknown-fields: true
                name:
                  description: name in the cluster. Defaults to the entry's key, or
                    in a loop to <entry's key>-<item's key>.
                  nullable: true
                  type: string
                namespace:
                  description: namespace in that cluster. Defaults to the namespace
                    of the claim or of the composite resource.
                  nullable: true
                  type: string
                observeOnly:
                  description: observeOnly reads an existing resource and never changes
                    or deletes it.
                  nullable: true
                  pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  x-kubernetes-preserve-unknown-fields: true
                parameters:
                  description: 'parameters go to the service broker. They are not
                    kept secret: pass passwords through parametersFrom.'
                  nullable: true
                  pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  x-kubernetes-preserve-unknown-fields: true
                parametersFrom:
                  description: parametersFrom adds top-level parameters from Secrets
                    in the instance's namespace.
                  items:
                    pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                    properties:
                      secretKeyRef:
                        description: secretKeyRef locates the JSON object.
                        pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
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
                        x-kubernetes-preserve-unknown-fields: true
                    required:
                    - secretKeyRef
                    x-kubernetes-preserve-unknown-fields: true
                  nullable: true
                  pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  x-kubernetes-preserve-unknown-fields: true
                pollInterval:
                  description: pollInterval is the longest that a change in a remote
                    cluster goes unnoticed, as a Go duration. Defaults to 1m.
                  nullable: true
                  type: string
                resourceName:
                  description: resourceName is the composition resource name. Set
                    it to that of a hand-written Object to take it over in place.
                    No expressions.
                  not:
                    pattern: \$\{\{
                  nullable: true
                  type: string
                serviceOfferingName:
                  description: serviceOfferingName is the service, such as hana-cloud.
                    It cannot change once the instance is provisioned.
                  nullable: true
                  type: string
                servicePlanID:
                  description: servicePlanID picks one of several plans that have
                    the same name.
                  nullable: true
                  type: string
                servicePlanName:
                  description: servicePlanName is the offering's plan. A change updates
                    the instance in place.
                  nullable: true
                  type: string
                shared:
                  description: shared lets other environments use the instance through
                    the plan reference-instance.
                  nullable: true
                  pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  x-kubernetes-preserve-unknown-fields: true
                watchParametersFromChanges:
                  description: watchParametersFromChanges updates the instance when
                    one of those Secrets changes.
                  nullable: true
                  pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  x-kubernetes-preserve-unknown-fields: true
                when:
                  description: when is false, the entry counts as left out of the
                    input, and what it created is retired. Defaults to true.
                  nullable: true
                  pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  x-kubernetes-preserve-unknown-fields: true
              type: object
            description: instances are BTP service instances, by key.
            nullable: true
            type: object
          kind:
            type: string
          mappings:
            additionalProperties:
              nullable: true
              properties:
                adminBinding:
                  description: adminBinding is the key of a binding of an admin-api-access
                    instance. No expressions.
                  not:
                    pattern: \$\{\{
                  nullable: true
                  type: string
                adminBindingRef:
                  description: adminBindingRef names a ServiceBinding of an admin-api-access
                    instance in the cluster.
                  nullable: true
                  pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  properties:
                    name:
                      anyOf:
                      - maxLength: 253
                      - pattern: \$\{\{
                      description: name of the resource.
                      minLength: 1
                      type: string
                    namespace:
                      anyOf:
                      - maxLength: 63
                      - pattern: \$\{\{
                      description: namespace of the resource. Defaults to the namespace
                        of what refers to it.
                      nullable: true
                      type: string
                  required:
                  - name
                  x-kubernetes-preserve-unknown-fields: true
                adminCredentialsSecretRef:
                  description: adminCredentialsSecretRef names a Secret with the admin
                    API's credentials in the cluster that Crossplane runs in. Any
                    known layout will do.
                  nullable: true
                  pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  properties:
                    key:
                      description: key holds the credentials as JSON. Omitted, all
                        keys are searched.
                      nullable: true
                      type: string
                    name:
                      anyOf:
                      - maxLength: 253
                      - pattern: \$\{\{
                      description: name of the resource.
                      minLength: 1
                      type: string
                    namespace:
                      anyOf:
                      - maxLength: 63
                      - pattern: \$\{\{
                      description: namespace of the resource. Defaults to the namespace
                        of what refers to it.
                      nullable: true
                      type: string
                  required:
                  - name
                  x-kubernetes-preserve-unknown-fields: true
                adminSecretKeys:
                  description: adminSecretKeys are the keys to read from a remote
                    admin binding's Secret. Defaults to the whole Secret.
                  items:
                    type: string
                  nullable: true
                  pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  x-kubernetes-preserve-unknown-fields: true
                allNamespaces:
                  description: allNamespaces maps the whole cluster instead of one
                    namespace.
                  nullable: true
                  pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  x-kubernetes-preserve-unknown-fields: true
                btpServiceInstanceRef:
                  description: btpServiceInstanceRef names the database's provider-btp
                    ServiceInstance.
                  nullable: true
                  pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  properties:
                    name:
                      anyOf:
                      - maxLength: 253
                      - pattern: \$\{\{
                      description: name of the resource.
                      minLength: 1
                      type: string
                  required:
                  - name
                  x-kubernetes-preserve-unknown-fields: true
                cloudFoundry:
                  allOf:
                  - anyOf:
                    - properties:
                        orgID:
                          maxProperties: 0
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                    - properties:
                        orgRef:
                          maxProperties: 0
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  - anyOf:
                    - required:
                      - orgID
                    - required:
                      - orgRef
                  - anyOf:
                    - properties:
                        spaceID:
                          maxProperties: 0
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                    - properties:
                        spaceRef:
                          maxProperties: 0
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  description: cloudFoundry maps an org or a space instead of a namespace.
                  nullable: true
                  pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  properties:
                    orgID:
                      description: orgID is the org's GUID.
                      nullable: true
                      type: string
                    orgRef:
                      description: orgRef names a provider-cloudfoundry Organization.
                      nullable: true
                      pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                      properties:
                        name:
                          anyOf:
                          - maxLength: 253
                          - pattern: \$\{\{
                          description: name of the resource.
                          minLength: 1
                          type: string
                      required:
                      - name
                      x-kubernetes-preserve-unknown-fields: true
                    spaceID:
                      description: spaceID is the space's GUID. Without a space, the
                        whole org is mapped.
                      nullable: true
                      type: string
                    spaceRef:
                      description: spaceRef names a provider-cloudfoundry Space.
                      nullable: true
                      pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                      properties:
                        name:
                          anyOf:
                          - maxLength: 253
                          - pattern: \$\{\{
                          description: name of the resource.
                          minLength: 1
                          type: string
                      required:
                      - name
                      x-kubernetes-preserve-unknown-fields: true
                  x-kubernetes-preserve-unknown-fields: true
                cluster:
                  allOf:
                  - anyOf:
                    - properties:
                        providerConfigRef:
                          maxProperties: 0
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                    - properties:
                        kymaConnectionRef:
                          maxProperties: 0
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  - anyOf:
                    - properties:
                        providerConfigRef:
                          maxProperties: 0
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                    - properties:
                        kymaEnvironmentBindingRef:
                          maxProperties: 0
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  - anyOf:
                    - properties:
                        providerConfigRef:
                          maxProperties: 0
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                    - properties:
                        kymaClusterRef:
                          maxProperties: 0
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  - anyOf:
                    - properties:
                        kymaConnectionRef:
                          maxProperties: 0
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                    - properties:
                        kymaEnvironmentBindingRef:
                          maxProperties: 0
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  - anyOf:
                    - properties:
                        kymaConnectionRef:
                          maxProperties: 0
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                    - properties:
                        kymaClusterRef:
                          maxProperties: 0
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  - anyOf:
                    - properties:
                        kymaEnvironmentBindingRef:
                          maxProperties: 0
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                    - properties:
                        kymaClusterRef:
                          maxProperties: 0
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  description: cluster runs the BTP operator. Omitted or empty, it
                    is the cluster that Crossplane runs in.
                  nullable: true
                  pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  properties:
                    kymaClusterRef:
                      description: kymaClusterRef names a KymaCluster, whose connection
                        is used.
                      nullable: true
                      pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                      properties:
                        name:
                          anyOf:
                          - maxLength: 253
                          - pattern: \$\{\{
                          description: name of the resource.
                          minLength: 1
                          type: string
                      required:
                      - name
                      x-kubernetes-preserve-unknown-fields: true
                    kymaConnectionRef:
                      description: kymaConnectionRef names a Secret that holds the
                        cluster's kubeconfig.
                      nullable: true
                      pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                      properties:
                        kubeconfigKey:
                          description: kubeconfigKey is the Secret's key that holds
                            the kubeconfig. Defaults to kubeconfig.
                          nullable: true
                          type: string
                        secretRef:
                          description: secretRef names the Secret, in the cluster
                            that Crossplane runs in.
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                          properties:
                            name:
                              anyOf:
                              - maxLength: 253
                              - pattern: \$\{\{
                              description: name of the resource.
                              minLength: 1
                              type: string
                            namespace:
                              anyOf:
                              - maxLength: 63
                              - pattern: \$\{\{
                              description: namespace of the resource. Defaults to
                                the namespace of what refers to it.
                              nullable: true
                              type: string
                          required:
                          - name
                          x-kubernetes-preserve-unknown-fields: true
                      required:
                      - secretRef
                      x-kubernetes-preserve-unknown-fields: true
                    kymaEnvironmentBindingRef:
                      description: kymaEnvironmentBindingRef names a provider-btp
                        KymaEnvironmentBinding, whose rotating kubeconfig is used.
                      nullable: true
                      pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                      properties:
                        name:
                          anyOf:
                          - maxLength: 253
                          - pattern: \$\{\{
                          description: name of the resource.
                          minLength: 1
                          type: string
                      required:
                      - name
                      x-kubernetes-preserve-unknown-fields: true
                    providerConfigRef:
                      description: providerConfigRef names a provider-kubernetes ProviderConfig.
                      nullable: true
                      pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                      properties:
                        kind:
                          description: 'kind matters only to a namespaced composite
                            resource: ProviderConfig, or the default ClusterProviderConfig.'
                          nullable: true
                          type: string
                        name:
                          anyOf:
                          - maxLength: 253
                          - pattern: \$\{\{
                          description: name of the ProviderConfig.
                          minLength: 1
                          type: string
                      required:
                      - name
                      x-kubernetes-preserve-unknown-fields: true
                  x-kubernetes-preserve-unknown-fields: true
                clusterIdConfigMapRef:
                  description: clusterIdConfigMapRef names the ConfigMap that holds
                    CLUSTER_ID. Defaults to sap-btp-operator-config in kyma-system.
                  nullable: true
                  pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  properties:
                    name:
                      anyOf:
                      - maxLength: 253
                      - pattern: \$\{\{
                      description: name of the resource.
                      minLength: 1
                      type: string
                    namespace:
                      anyOf:
                      - maxLength: 63
                      - pattern: \$\{\{
                      description: namespace of the resource. Defaults to the namespace
                        of what refers to it.
                      nullable: true
                      type: string
                  required:
                  - name
                  x-kubernetes-preserve-unknown-fields: true
                credentialsSecretNamespace:
                  anyOf:
                  - maxLength: 63
                  - pattern: \$\{\{
                  description: credentialsSecretNamespace is where the admin credentials
                    are kept for provider-hana. Defaults to crossplane-system, or
                    to the namespace of a namespaced composite resource.
                  nullable: true
                  type: string
                deletionPolicy:
                  anyOf:
                  - enum:
                    - Delete
                    - Orphan
                  - pattern: \$\{\{
                  description: deletionPolicy Orphan leaves the mapping in HANA Cloud
                    when the entry or the composite resource goes. Defaults to Delete.
                  nullable: true
                  type: string
                dependsOn:
                  description: dependsOn lists entries, such as mappings.db, that
                    are ready before this one is created and are deleted after it.
                    No expressions.
                  items:
                    not:
                      pattern: \$\{\{
                    type: string
                  nullable: true
                  type: array
                forEach:
                  description: forEach is a list or a map. The entry's expressions
                    read an element as each.value, and its key as each.key. An item
                    whose element leaves the collection is retired.
                  nullable: true
                  x-kubernetes-preserve-unknown-fields: true
                instance:
                  description: instance is the key of the database's instance. No
                    expressions.
                  not:
                    pattern: \$\{\{
                  nullable: true
                  type: string
                isDefault:
                  description: isDefault makes this the target's default database.
                    It cannot change.
                  nullable: true
                  pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  x-kubernetes-preserve-unknown-fields: true
                key:
                  description: key is an expression that tells the items apart. Defaults
                    to a map's key, or to a list's element if that is no map or list
                    itself.
                  nullable: true
                  type: string
                namespace:
                  description: namespace in that cluster. Defaults to the namespace
                    of the claim or of the composite resource.
                  nullable: true
                  type: string
                pollInterval:
                  description: pollInterval is the longest that a change in a remote
                    cluster goes unnoticed, as a Go duration. Defaults to 1m.
                  nullable: true
                  type: string
                providerConfigRef:
                  description: providerConfigRef is passed on to provider-hana's InstanceMapping.
                  nullable: true
                  pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  properties:
                    name:
                      anyOf:
                      - maxLength: 253
                      - pattern: \$\{\{
                      description: name of the resource.
                      minLength: 1
                      type: string
                  required:
                  - name
                  x-kubernetes-preserve-unknown-fields: true
                resourceName:
                  description: resourceName is the composition resource name. Set
                    it to that of a hand-written InstanceMapping to take it over in
                    place. No expressions.
                  not:
                    pattern: \$\{\{
                  nullable: true
                  type: string
                serviceInstanceID:
                  description: serviceInstanceID is the database's ID.
                  nullable: true
                  type: string
                serviceInstanceRef:
                  description: serviceInstanceRef names the database's ServiceInstance
                    in the cluster.
                  nullable: true
                  pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  properties:
                    name:
                      anyOf:
                      - maxLength: 253
                      - pattern: \$\{\{
                      description: name of the resource.
                      minLength: 1
                      type: string
                    namespace:
                      anyOf:
                      - maxLength: 63
                      - pattern: \$\{\{
                      description: namespace of the resource. Defaults to the namespace
                        of what refers to it.
                      nullable: true
                      type: string
                  required:
                  - name
                  x-kubernetes-preserve-unknown-fields: true
                subaccount:
                  allOf:
                  - anyOf:
                    - properties:
                        id:
                          maxProperties: 0
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                    - properties:
                        ref:
                          maxProperties: 0
                          pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  - anyOf:
                    - required:
                      - id
                    - required:
                      - ref
                  description: subaccount gives a subaccount API access instead of
                    mapping a namespace.
                  nullable: true
                  pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  properties:
                    id:
                      description: id is the subaccount's GUID.
                      nullable: true
                      type: string
                    ref:
                      description: ref names a provider-btp Subaccount.
                      nullable: true
                      pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                      properties:
                        name:
                          anyOf:
                          - maxLength: 253
                          - pattern: \$\{\{
                          description: name of the resource.
                          minLength: 1
                          type: string
                      required:
                      - name
                      x-kubernetes-preserve-unknown-fields: true
                  x-kubernetes-preserve-unknown-fields: true
                targetNamespace:
                  anyOf:
                  - maxLength: 63
                  - pattern: \$\{\{
                  description: targetNamespace is the namespace that may use the database.
                    Defaults to the database's namespace.
                  nullable: true
                  type: string
                when:
                  description: when is false, the entry counts as left out of the
                    input, and what it created is retired. Defaults to true.
                  nullable: true
                  pattern: ^\s*\$\{\{[\s\S]*\}\}\s*$
                  x-kubernetes-preserve-unknown-fields: true
              type: object
            description: mappings are HANA Cloud instance mappings, by key.
            nullable: true
            type: object
          metadata:
            type: object
          namespace:
            description: namespace in that cluster. Defaults to the namespace of the
              claim or of the composite resource.
            nullable: true
            type: string
          pollInterval:
            description: pollInterval is the longest that a change in a remote cluster
              goes unnoticed, as a Go duration. Defaults to 1m.
            nullable: true
            type: string
          status:
            description: status is merged into the composite resource's status. A
              field keeps its last value while its expression waits.
            nullable: true
            type: object
            x-kubernetes-preserve-unknown-fields: true
          wrap:
            description: wrap takes over the plain ServiceInstance and ServiceBinding
              manifests that earlier steps desired, as if they were entries. No expressions.
            nullable: true
            type: boolean
        type: object
    served: true
    storage: true
