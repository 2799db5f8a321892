{{- if .Values.catalogWorkspace.create }}
{{- if not .Values.catalogWorkspace.readers }}
{{- fail "catalogWorkspace.readers is required: list who may read the classes, as in [{kind: User, name: portal}]" }}
{{- end }}
{{- include "role" (dict
  "name" (printf "%s:reader" .Values.catalog.name)
  "rules" (list (dict "apiGroups" (list "kyma.fn.crossplane.io") "resources" (list "clusterinstanceclasses") "verbs" (list "get" "list" "watch")))
  "subjects" .Values.catalogWorkspace.readers "path" "catalogWorkspace.readers" "kinds" (list "User" "Group" "ServiceAccount")) }}
{{- end }}
