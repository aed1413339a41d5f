{{- if and (gt (int .Values.replicas) 1) (not .Values.leaderElection) }}
{{- fail "More than one replica needs leaderElection: true." }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "millrace.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "millrace.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    type: RollingUpdate
    # With a lease, the old operator works until the new one is ready.
    rollingUpdate:
      maxSurge: {{ ternary 1 0 .Values.leaderElection }}
      maxUnavailable: {{ ternary 0 1 .Values.leaderElection }}
  selector:
    matchLabels: {{- include "millrace.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- merge (include "millrace.labels" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ include "millrace.name" . }}
      {{- include "millrace.pod" . | nindent 6 }}
      containers:
        - name: operator
          args: [operator]
          {{- include "millrace.container" . | nindent 10 }}
          env:
            - name: MILLRACE_SETTINGS
              {{- /* Kubernetes would expand $(NAME). */}}
              value: {{ include "millrace.settings" . | fromYaml | toJson | replace "$" "$$" | quote }}
            - name: MILLRACE_LOG_LEVEL
              value: {{ .Values.logs.level | quote }}
            - name: MILLRACE_LOG_FORMAT
              value: {{ .Values.logs.format }}
          ports:
            - name: metrics
              containerPort: 8080
          startupProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 300
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
            failureThreshold: 12
