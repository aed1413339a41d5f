# The operator's image, which is also the default for workers.
image:
  repository: millrace
  # Empty for the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent

# For the operator's pod. Workers use those of their namespace's default ServiceAccount.
imagePullSecrets: []

# Empty for the whole cluster. With a list, the operator gets rights in those namespaces only.
watchNamespaces: []

# How long each step of a handover, and the deletion of a job, may take.
handoverTimeoutSeconds: 300

defaults:
  # The claim that the operator creates for a job that names none.
  claim:
    size: 10Gi
    # Empty for the cluster's default class.
    storageClassName: ""
    # With ReadWriteOnce, a job's pods stay on one node.
    accessMode: ReadWriteOnce

resources:
  requests:
    cpu: 50m
    memory: 256Mi
  limits:
    memory: 256Mi

nodeSelector: {}
tolerations: []
