apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: $NS
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: ClusterStack}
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
          {{- define "pods" -}}
          {selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: a}}, spec: {containers: [{name: app, image: example.org/app}]}}}
          {{- end -}}
          apiVersion: apps/v1
          kind: Deployment
          metadata:
            name: near
            namespace: $NS
            annotations: {gotemplating.fn.crossplane.io/composition-resource-name: near, gotemplating.fn.crossplane.io/ready: "True"}
          spec: {{ template "pods" }}
          {{- range $name, $namespace := dict "beside" "$NS" "far" "$NS-jobs" }}
          ---
          apiVersion: kubernetes.crossplane.io/v1alpha2
          kind: Object
          metadata:
            annotations: {gotemplating.fn.crossplane.io/composition-resource-name: {{ $name }}, gotemplating.fn.crossplane.io/ready: "True"}
          spec:
            providerConfigRef: {name: $NS}
            forProvider:
              manifest:
                apiVersion: apps/v1
                kind: Deployment
                metadata: {name: {{ $name }}, namespace: {{ $namespace }} }
                spec: {{ template "pods" }}
          {{- end }}
  - step: services
    functionRef: {name: function-kyma}
    input:
      apiVersion: kyma.fn.crossplane.io/v1beta1
      kind: Services
      cluster:
        providerConfigRef: {name: $NS}
      namespace: $NS
      pollInterval: 5s
      instances:
        db: {serviceOfferingName: postgresql-db, servicePlanName: standard}
      bindings:
        db: {instance: db, credentialsRotationPolicy: {enabled: true}}
      deliveries:
        near:
          binding: db
          secret: {name: copy, namespace: $NS}
          into:
            resource: near
            env: {PASSWORD: password}
        # The binding's own Secret is in this workload's namespace.
        beside:
          binding: db
          into:
            resource: beside
            env: {PASSWORD: password}
        # This one gets a Secret made for it.
        far:
          binding: db
          allowPlaintext: true
          into:
            resource: far
            env: {CLIENT_SECRET: uaa.clientsecret}
        settings:
          binding: db
          keys: {client: uaa.clientid}
          configMap:
            name: settings
            namespace: $NS-jobs
            cluster:
              providerConfigRef: {name: $NS}
---
apiVersion: example.org/v1
kind: ClusterStack
metadata:
  name: $NS
spec:
  crossplane:
    compositionRef: {name: $NS}
