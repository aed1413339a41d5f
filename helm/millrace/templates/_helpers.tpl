{{- define "millrace.name" -}}
{{ printf "%s-operator" .Release.Name }}
{{- end }}

{{- define "millrace.image" -}}
{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
{{- end }}

{{- define "millrace.selector" -}}
app.kubernetes.io/name: millrace-operator
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "millrace.labels" -}}
{{ include "millrace.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- define "millrace.rules" -}}
# patch is for the finalizer.
- apiGroups: [millrace.dev]
  resources: [streamingjobs]
  verbs: [get, list, watch, patch]
- apiGroups: [millrace.dev]
  resources: [streamingjobs/status]
  verbs: [patch]
- apiGroups: [apps]
  resources: [statefulsets]
  verbs: [get, list, watch, create, patch, delete]
# delete is for pods that are stuck, as on a lost node.
- apiGroups: [""]
  resources: [pods]
  verbs: [list, watch, delete]
# Each job's token and program, fetched by name.
- apiGroups: [""]
  resources: [secrets]
  verbs: [get, create, update]
- apiGroups: [""]
  resources: [persistentvolumeclaims]
  verbs: [get, create]
- apiGroups: [""]
  resources: [events]
  verbs: [create]
{{- end }}
