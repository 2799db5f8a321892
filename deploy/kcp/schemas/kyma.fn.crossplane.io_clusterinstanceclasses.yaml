# Generated from apis/ by make generate.
apiVersion: apis.kcp.io/v1alpha1
kind: APIResourceSchema
metadata:
  annotations:
    helm.sh/resource-policy: keep
  name: h1a910eb614.clusterinstanceclasses.kyma.fn.crossplane.io
spec:
  group: kyma.fn.crossplane.io
  names:
    categories:
    - kyma
    kind: ClusterInstanceClass
    listKind: ClusterInstanceClassList
    plural: clusterinstanceclasses
    shortNames:
    - cic
    singular: clusterinstanceclass
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.description.short
      name: DESCRIPTION
      type: string
    - jsonPath: .status.variant
      name: VARIANT
      type: string
    - jsonPath: .status.revision
      name: REVISION
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=='ServicesReady')].reason
      name: REASON
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=='Ready')].status
      name: READY
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: AGE
      type: date
    name: v1alpha1
    schema:
      description: A ClusterInstanceClass is an entry of the service catalog. A ClassClaim
        names it and gets a Secret to bind.
      properties:
        spec:
          description: spec has exactly one of provisioner.services, provisioner.crossplane
            and pool. By default a change affects only the claims that are not bound
            yet.
          properties:
            claimUpdatePolicy:
              default: Manual
              description: claimUpdatePolicy Automatic moves every claim to the class
                as it is now. With Manual, a bound claim moves once its classRevision
                says so.
              enum:
              - Manual
              - Automatic
              type: string
            description:
              description: description presents the class in the catalog.
              properties:
                short:
                  description: short is the line that kubectl get prints.
                  maxLength: 200
                  type: string
              required:
              - short
              type: object
            pool:
              description: pool hands each claim one of the resources that exist.
              properties:
                fieldSelector:
                  description: fieldSelector picks members by any of their fields,
                    as in type=example.org/db,metadata.name!=spare.
                  type: string
                group:
                  description: group is the members' API group. Omitted, they are
                    Secrets.
                  type: string
                kind:
                  description: kind of the members. Defaults to Secret. Any other
                    kind must name its Secret in status.binding.name.
                  type: string
                labelSelector:
                  description: labelSelector picks members by their labels.
                  properties:
                    matchExpressions:
                      description: matchExpressions is a list of label selector requirements.
                        The requirements are ANDed.
                      items:
                        properties:
                          key:
                            description: key is the label key that the selector applies
                              to.
                            type: string
                          operator:
                            description: operator represents a key's relationship
                              to a set of values. Valid operators are In, NotIn, Exists
                              and DoesNotExist.
                            type: string
                          values:
                            description: values is an array of string values. If the
                              operator is In or NotIn, the values array must be non-empty.
                              If the operator is Exists or DoesNotExist, the values
                              array must be empty. This array is replaced during a
                              strategic merge patch.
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
                      description: matchLabels is a map of {key,value} pairs. A single
                        {key,value} in the matchLabels map is equivalent to an element
                        of matchExpressions, whose key field is "key", the operator
                        is "In", and the values array contains only "value". The requirements
                        are ANDed.
                      type: object
                  type: object
                  x-kubernetes-map-type: atomic
                namespace:
                  description: namespace of the members. Omitted, whoever can make
                    a matching resource in any namespace adds to the pool.
                  type: string
                version:
                  description: version of that kind. Defaults to the one that is stored.
                  type: string
              type: object
              x-kubernetes-validations:
              - message: set labelSelector or fieldSelector, or every resource of
                  the kind would be handed out
                rule: has(self.labelSelector) || has(self.fieldSelector)
            provisioner:
              description: provisioner makes something new for each claim.
              properties:
                crossplane:
                  description: crossplane makes a composite resource, whose spec is
                    the claim's parameters.
                  properties:
                    compositeResourceDefinition:
                      description: compositeResourceDefinition names the XRD. Its
                        composite resources must have spec.writeConnectionSecretToRef
                        or status.binding.name.
                      maxLength: 253
                      minLength: 1
                      type: string
                    compositionRef:
                      description: compositionRef names the Composition to use.
                      properties:
                        name:
                          description: name of the resource.
                          maxLength: 253
                          minLength: 1
                          type: string
                      required:
                      - name
                      type: object
                    compositionSelector:
                      description: compositionSelector picks the Composition by its
                        labels.
                      properties:
                        matchLabels:
                          additionalProperties:
                            type: string
                          description: matchLabels are the labels that the Composition
                            must have.
                          type: object
                      required:
                      - matchLabels
                      type: object
                    compositionUpdatePolicy:
                      description: compositionUpdatePolicy says whether the composite
                        resources follow new revisions of their Composition. Defaults
                        to the XRD's.
                      enum:
                      - Automatic
                      - Manual
                      type: string
                  required:
                  - compositeResourceDefinition
                  type: object
                  x-kubernetes-validations:
                  - message: set at most one of compositionRef and compositionSelector
                    rule: '!(has(self.compositionRef) && has(self.compositionSelector))'
                services:
                  description: services makes a stack of BTP services. It has the
                    fields of a Services input, whose expressions can also read parameters,
                    claim.name, claim.namespace and claim.id.
                  properties:
                    bindings:
                      description: bindings are BTP service bindings, by key.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    cluster:
                      description: cluster runs the BTP operator. Omitted, it is the
                        cluster that Crossplane runs in.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    deletionProtection:
                      description: 'deletionProtection is the default for the instances:
                        true, false or an expression. A claim with a protected instance
                        cannot be deleted.'
                      x-kubernetes-preserve-unknown-fields: true
                    deliveries:
                      description: deliveries take credentials elsewhere, by key.
                        Keys that start with claim are reserved.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    instances:
                      description: instances are BTP service instances, by key.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    mappings:
                      description: mappings are HANA Cloud instance mappings, by key.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    namespace:
                      description: namespace in that cluster. Defaults to the claim's.
                      type: string
                    parameterSchema:
                      description: parameterSchema is the OpenAPI v3 schema of a claim's
                        parameters, as in a CRD. Omitted, the class takes none.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    pollInterval:
                      description: pollInterval is the longest that a change in a
                        remote cluster goes unnoticed. Defaults to 1m.
                      type: string
                    publish:
                      description: publish picks the credentials that a claim gets.
                      properties:
                        binding:
                          description: binding is a key of bindings.
                          type: string
                      required:
                      - binding
                      type: object
                  required:
                  - publish
                  type: object
              type: object
              x-kubernetes-validations:
              - message: set exactly one of provisioner.services, provisioner.crossplane
                  and pool
                rule: has(self.services) != has(self.crossplane)
          type: object
          x-kubernetes-validations:
          - message: set exactly one of provisioner.services, provisioner.crossplane
              and pool
            rule: has(self.provisioner) != has(self.pool)
        status:
          description: status tells those who claim the class what it takes and gives.
          properties:
            claimParameters:
              description: claimParameters describes the parameters that a claim may
                set.
              properties:
                openAPIV3Schema:
                  description: openAPIV3Schema defaults and validates them.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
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
            instanceType:
              description: instanceType is the kind of resource that stands behind
                a claim.
              properties:
                group:
                  description: group is its API group, and empty for a Secret.
                  type: string
                kind:
                  description: kind is its kind.
                  type: string
                scope:
                  description: scope is that of a provisioner's XRD.
                  type: string
                version:
                  description: version is its API version.
                  type: string
                writesConnectionSecret:
                  description: writesConnectionSecret is true if the credentials come
                    through spec.writeConnectionSecretToRef, and not through status.binding.
                  type: boolean
              required:
              - kind
              - version
              type: object
            observedGeneration:
              description: observedGeneration is the generation that this status describes.
              format: int64
              type: integer
            revision:
              description: revision changes with what the class promises.
              type: string
            variant:
              description: variant is services, crossplane or pool.
              type: string
          type: object
      required:
      - spec
      type: object
    served: true
    storage: true
    subresources:
      status: {}
