# What a platform team would write without function-kyma: a claim that makes one Object.
# It checks no grant, looks for no earlier owner and orders no deletion.
apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata:
  name: xtemplatedinstances.example.org
spec:
  group: example.org
  names: {kind: XTemplatedInstance, plural: xtemplatedinstances}
  claimNames: {kind: TemplatedInstance, plural: templatedinstances}
  enforcedCompositionRef: {name: xtemplatedinstances.example.org}
  versions:
  - name: v1
    served: true
    referenceable: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              kymaClusterRef: {type: object, additionalProperties: {type: string}}
              forProvider: {type: object, additionalProperties: {type: string}}
          status:
            type: object
            properties:
              instanceID: {type: string}
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: xtemplatedinstances.example.org
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: XTemplatedInstance}
  mode: Pipeline
  pipeline:
  - step: template
    functionRef: {name: function-go-templating}
    input:
      apiVersion: gotemplating.fn.crossplane.io/v1beta1
      kind: GoTemplate
      source: Inline
      inline:
        template: |
          {{- $xr := .observed.composite.resource }}
          apiVersion: kubernetes.crossplane.io/v1alpha2
          kind: Object
          metadata:
            annotations:
              gotemplating.fn.crossplane.io/composition-resource-name: instance
              gotemplating.fn.crossplane.io/ready: "{{ (getResourceCondition "Ready" (dig "resources" "instance" dict .observed)).Status }}"
              crossplane.io/poll-interval: 1m0s
          spec:
            providerConfigRef: {name: {{ $xr.spec.kymaClusterRef.name }}}
            readiness: {policy: DeriveFromObject}
            watch: true
            forProvider:
              manifest:
                apiVersion: services.cloud.sap.com/v1
                kind: ServiceInstance
                metadata: {name: {{ $xr.spec.claimRef.name }}, namespace: {{ $xr.spec.forProvider.namespace }}}
                spec:
                  serviceOfferingName: {{ $xr.spec.forProvider.serviceOfferingName }}
                  servicePlanName: {{ $xr.spec.forProvider.servicePlanName }}
          ---
          apiVersion: example.org/v1
          kind: XTemplatedInstance
          status:
            instanceID: "{{ dig "resources" "instance" "resource" "status" "atProvider" "manifest" "status" "instanceID" "" .observed }}"
