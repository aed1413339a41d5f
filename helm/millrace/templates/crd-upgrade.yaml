{{- /* Helm installs crds/ once and never upgrades it. These exist only during an upgrade. */}}
{{- define "millrace.crdHook" -}}
helm.sh/hook: pre-upgrade
helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
{{- end }}
{{- if .Values.crds.upgrade }}
{{- $name := printf "%s-crds" .Release.Name }}
{{- $role := printf "%s-%s" $name .Release.Namespace }}
{{- $files := .Files.Glob "crds/*.yml" }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  annotations: {{- include "millrace.crdHook" . | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $role }}
  annotations: {{- include "millrace.crdHook" . | nindent 4 }}
rules:
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames:
      {{- range $files }}
      - {{ (toString . | fromYaml).metadata.name }}
      {{- end }}
    verbs: [get, create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $role }}
  annotations: {{- include "millrace.crdHook" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ $role }}
subjects:
  - kind: ServiceAccount
    name: {{ $name }}
    namespace: {{ .Release.Namespace | quote }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  annotations: {{- include "millrace.crdHook" . | nindent 4 }}
data: {{- $files.AsConfig | nindent 2 }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  annotations:
    {{- include "millrace.crdHook" . | nindent 4 }}
    helm.sh/hook-weight: "1"
spec:
  backoffLimit: 2
  template:
    {{- with .Values.podLabels }}
    metadata:
      labels: {{- toYaml . | nindent 8 }}
    {{- end }}
    spec:
      serviceAccountName: {{ $name }}
      restartPolicy: Never
      {{- include "millrace.pod" . | nindent 6 }}
      containers:
        - name: upgrade
          args: [operator, upgrade-crds, /crds]
          {{- include "millrace.container" . | nindent 10 }}
          volumeMounts:
            - {name: crds, mountPath: /crds}
      volumes:
        - name: crds
          configMap:
            name: {{ $name }}
{{- end }}
