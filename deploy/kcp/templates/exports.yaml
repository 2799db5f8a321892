{{- if .Values.apis.create }}
{{- if eq .Values.tenant.name .Values.catalog.name }}
{{- fail "tenant.name and catalog.name must differ" }}
{{- end }}
{{- range $export, $pins := .Files.Get "pins.yaml" | fromYaml }}
{{- $values := index $.Values $export }}

{{- $resources := dict }}
{{- range $key, $schema := $pins }}
{{- $_ := set $resources $key (dict "group" (dir $key) "name" (base $key) "schema" $schema "storage" (dict "crd" dict)) }}
{{- end }}

{{- $claims := list }}
{{- if eq $export "tenant" }}
{{- if $values.claimSecrets }}
{{- $claims = list (dict "group" "" "resource" "secrets" "verbs" (list "get" "list" "watch" "create" "update" "patch" "delete")) }}
{{- end }}

{{- /* api-syncagent swaps in its own schemas and adds its claims. An upgrade repeats what it wrote. */}}
{{- $live := lookup "apis.kcp.io/v1alpha2" "APIExport" "" $values.name }}
{{- range dig "spec" "resources" list $live }}
{{- if not (regexMatch "^h[0-9a-f]{10}\\." .schema) }}
{{- $_ := set $resources (printf "%s/%s" .group .name) . }}
{{- $claims = dig "spec" "permissionClaims" list $live }}
{{- end }}
{{- end }}
{{- end }}
---
apiVersion: apis.kcp.io/v1alpha2
kind: APIExport
metadata:
  name: {{ $values.name | quote }}
  annotations:
    # Without its export, no workspace could reach its claims any more.
    helm.sh/resource-policy: keep
spec:
  resources:
  {{- range $resources }}
  {{- list . | toYaml | nindent 2 }}
  {{- end }}
  {{- with $claims }}
  permissionClaims:
  {{- toYaml . | nindent 2 }}
  {{- end }}
  {{- with $values.identitySecretRef }}
  identity:
    secretRef:
      name: {{ required (printf "%s.identitySecretRef.name is required" $export) .name | quote }}
      namespace: {{ required (printf "%s.identitySecretRef.namespace is required" $export) .namespace | quote }}
  {{- end }}
{{- if $.Values.apis.endpointSlices }}
---
apiVersion: apis.kcp.io/v1alpha1
kind: APIExportEndpointSlice
metadata:
  name: {{ $values.name | quote }}
spec:
  export:
    name: {{ $values.name | quote }}
{{- end }}
{{- end }}
{{- end }}
