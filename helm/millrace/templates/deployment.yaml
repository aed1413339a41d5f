apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "millrace.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "millrace.labels" . | nindent 4 }}
spec:
  # Jobs run and recover without the operator, so one is enough.
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels: {{- include "millrace.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "millrace.labels" . | nindent 8 }}
    spec:
      serviceAccountName: {{ include "millrace.name" . }}
      enableServiceLinks: false
      {{- with .Values.imagePullSecrets }}
      imagePullSecrets: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with .Values.nodeSelector }}
      nodeSelector: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with .Values.tolerations }}
      tolerations: {{- toYaml . | nindent 8 }}
      {{- end }}
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: operator
          image: {{ include "millrace.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args: [operator]
          env:
            - name: MILLRACE_DEFAULT_IMAGE
              value: {{ include "millrace.image" . | quote }}
            - name: MILLRACE_NAMESPACES
              value: {{ join "," .Values.watchNamespaces | quote }}
            - name: MILLRACE_HANDOVER_TIMEOUT_SECONDS
              value: {{ .Values.handoverTimeoutSeconds | quote }}
            - name: MILLRACE_CLAIM_SIZE
              value: {{ .Values.defaults.claim.size | quote }}
            - name: MILLRACE_CLAIM_STORAGE_CLASS
              value: {{ .Values.defaults.claim.storageClassName | quote }}
            - name: MILLRACE_CLAIM_ACCESS_MODE
              value: {{ .Values.defaults.claim.accessMode | quote }}
          ports:
            - name: metrics
              containerPort: 8080
          startupProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 150
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
            failureThreshold: 12
          resources: {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
