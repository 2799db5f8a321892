{{- if .Values.rbac.create }}
{{- range $export := list "tenant" "catalog" }}
{{- $values := index $.Values $export }}
{{- $own := dict "apiGroups" (list "apis.kcp.io") "resourceNames" (list $values.name) }}
{{- $read := list "get" "list" "watch" }}
{{- /* Only the tenant export's controller rewrites its export. */}}
{{- $onExport := ternary (concat $read (list "update" "patch")) $read (eq $export "tenant") }}

{{- include "role" (dict
  "name" (printf "%s:controller" $values.name)
  "rules" (list
    (merge (dict "resources" (list "apiexports") "verbs" $onExport) $own)
    (merge (dict "resources" (list "apiexports/content") "verbs" (concat $read (list "create" "update" "patch" "delete"))) $own)
    (merge (dict "resources" (list "apiexportendpointslices") "verbs" $read) $own))
  "subjects" $values.controllers "path" (printf "%s.controllers" $export) "kinds" (list "User" "ServiceAccount")) }}

{{- include "role" (dict
  "name" (printf "%s:bind" $values.name)
  "rules" (list (merge (dict "resources" (list "apiexports") "verbs" (list "bind")) $own))
  "subjects" $values.consumers "path" (printf "%s.consumers" $export) "kinds" (list "User" "Group" "ServiceAccount")) }}
{{- end }}
{{- end }}
