# What Kubernetes demands of every resource. JobSchema adds the spec and version from the CRD.
type: object
required: [apiVersion, metadata, spec]
properties:
  apiVersion: {type: string}
  kind: {type: string}
  status: {type: object, x-kubernetes-preserve-unknown-fields: true}
  metadata:
    type: object
    x-kubernetes-validations:
      - {rule: has(self.name) || has(self.generateName), message: give a name}
    properties:
      name:
        type: string
        maxLength: 253
        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
        description: Use lower-case letters, digits, dashes and dots.
      namespace:
        type: string
        maxLength: 63
        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?)?$
        description: Use lower-case letters, digits and dashes.
      labels:
        type: object
        additionalProperties:
          type: string
          maxLength: 63
          pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
      annotations: {type: object, additionalProperties: {type: string}}
      generateName: {type: string}
      finalizers: {type: array}
      ownerReferences: {type: array}
      managedFields: {type: array}
      uid: {type: string}
      resourceVersion: {type: string}
      generation: {type: integer}
      creationTimestamp: {type: string}
      deletionTimestamp: {type: string}
      deletionGracePeriodSeconds: {type: integer}
