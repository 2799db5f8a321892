{{/* Renders subjects. Takes subjects, the path of that value, and the kinds allowed. */}}
{{- define "subjects" -}}
{{- range $i, $subject := .subjects }}
{{- $at := printf "%s[%d]" $.path $i }}
{{- if not (kindIs "map" $subject) }}
{{- fail (printf "%s must have a kind and a name, as in {kind: User, name: api-syncagent}" $at) }}
{{- else if not (has $subject.kind $.kinds) }}
{{- fail (printf "%s.kind must be %s" $at (join " or " $.kinds)) }}
{{- end }}
- kind: {{ $subject.kind }}
  name: {{ required (printf "%s.name is required" $at) $subject.name | quote }}
{{- if eq $subject.kind "ServiceAccount" }}
  namespace: {{ required (printf "%s.namespace is required for a ServiceAccount" $at) $subject.namespace | quote }}
{{- else }}
  apiGroup: rbac.authorization.k8s.io
{{- end }}
{{- end }}
{{- end }}

{{/* Renders a ClusterRole, and its binding if it has subjects. Takes name and rules too. */}}
{{- define "role" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ .name | quote }}
rules:
{{ toYaml .rules }}
{{- if .subjects }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ .name | quote }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ .name | quote }}
subjects:
{{- include "subjects" . }}
{{- end }}
{{- end }}
