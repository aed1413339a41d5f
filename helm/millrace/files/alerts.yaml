# Prometheus rules. docs/operations.md says what to do about each.
groups:
  - name: millrace
    rules:
      - alert: MillraceOperatorDown
        expr: absent(up{job="millrace-operator"} == 1)
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: No Millrace operator is running. Jobs go on, but edits wait and their status is stale.
      - alert: MillraceOperatorBlind
        expr: millrace_operator_watching == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The Millrace operator cannot watch all of its namespaces. Its log says why.
      - alert: MillraceJobStalled
        expr: millrace_job_stalled == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.job_namespace }}/{{ $labels.job_name }} needs an edit. kubectl describe sj says which."
      - alert: MillraceJobNotReady
        expr: millrace_job_ready == 0 unless millrace_job_stalled == 1
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.job_namespace }}/{{ $labels.job_name }} has not been Ready for 15 minutes."
      - alert: MillraceCheckpointsSlow
        expr: rate(millrace_checkpoint_seconds_total[15m]) / rate(millrace_checkpoints_total[15m]) > 60
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The checkpoints of {{ $labels.job_namespace }}/{{ $labels.job_name }} take over a minute."
      - alert: MillraceJobBehind
        expr: |
          sum by (job_namespace, job_name, node) (millrace_source_backlog_records)
            > 300 * sum by (job_namespace, job_name, node) (rate(millrace_records_in_total[5m]))
          and
          sum by (job_namespace, job_name, node) (deriv(millrace_source_backlog_records[10m])) >= 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job_namespace }}/{{ $labels.job_name }} is over 5 minutes behind its input, and not catching up."
      - alert: MillraceAutoscalerLimited
        expr: millrace_job_autoscaler_limited == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job_namespace }}/{{ $labels.job_name }} is overloaded and does not grow. status.autoscaler says why."
      - alert: MillraceWatermarkStuck
        expr: |
          max by (job_namespace, job_name, node) (changes(millrace_watermark_timestamp_seconds[10m])) == 0
          and
          sum by (job_namespace, job_name, node) (rate(millrace_records_in_total[10m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Records reach node {{ $labels.node }} of {{ $labels.job_namespace }}/{{ $labels.job_name }}, but its event time stands still."
      - alert: MillraceLateRecords
        expr: sum by (job_namespace, job_name) (rate(millrace_late_records_total[5m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job_namespace }}/{{ $labels.job_name }} keeps dropping records that come behind the watermark."
      - alert: MillraceUnreadableRecords
        expr: sum by (job_namespace, job_name) (rate(millrace_unreadable_records_total[5m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job_namespace }}/{{ $labels.job_name }} keeps passing over input that it cannot read."
