{{- define "metadata" }}
metadata:
  name: {{ .Release.Name }}
  {{- if .Values.keep }}
  annotations: {helm.sh/resource-policy: keep}
  {{- end }}
{{- end }}
{{- if not .Values.moved }}
apiVersion: services.cloud.sap.com/v1
kind: ServiceInstance
{{- template "metadata" . }}
spec:
  serviceOfferingName: destination
  servicePlanName: lite
  parameters: {HTML5Runtime_enabled: true}
---
apiVersion: services.cloud.sap.com/v1
kind: ServiceBinding
{{- template "metadata" . }}
spec:
  serviceInstanceName: {{ .Release.Name }}
  credentialsRotationPolicy: {enabled: true}
{{- end }}
